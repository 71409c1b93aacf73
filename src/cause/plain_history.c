#include "cause/plain_history.h"

#include "doxygen/site.h"
#include "history/compare.h"

static void release_history(gb_plain_history *history)
{
	gb_edge_events_free(history->events);
	GB_RELEASE(&history->name_keys);
	gb_timeline_free(history->timeline);
	gb_sources_free(history->sources);
}

void gb_plain_histories_release(gb_plain_histories *all)
{
	release_history(&all->includes);
	release_history(&all->classes);
	for (size_t i = 0; i < all->spoiled.count; i++)
		release_history(&all->spoiled.items[i]);
	GB_RELEASE(&all->spoiled);
	gb_repo_free(all->twin);
}

int gb_plain_history_open(gb_plain_history *history, const gb_plain_histories *all)
{
	gb_source_options options = {.classes = history == &all->classes,
	                             .is_ignored = gb_is_doxygen_output_path,
	                             .doxygen.classes.shows_any_type = history == &all->classes};

	if (history->sources == NULL)
		GB_TRY(gb_sources_new(&history->sources,
		                      options.classes && all->twin != NULL ? all->twin : all->repo,
		                      &options));
	return history->timeline == NULL ? gb_timeline_new(&history->timeline, history->sources)
	                                 : GB_OK;
}

int gb_plain_history_read_events(gb_plain_history *history, const gb_plain_histories *all,
                                 gb_commit *tip, gb_error *err)
{
	if (history->events != NULL && history->events_tip == tip)
		return GB_OK;
	GB_TRY(gb_plain_history_open(history, all));
	gb_edge_events_free(history->events);
	history->events_tip = tip;
	return gb_edge_events_read(&history->events, history->timeline, tip, err);
}

static int move_commit(gb_commit **commit, gb_repo *repo, gb_error *err)
{
	return *commit != NULL && repo != NULL ? gb_commit_lookup(commit, repo, &(*commit)->id, err)
	                                       : GB_OK;
}

int gb_plain_to_classes(gb_source_span *span, const gb_plain_histories *all, gb_error *err)
{
	GB_TRY(move_commit(&span->old_sources, all->twin, err));
	GB_TRY(move_commit(&span->new_sources, all->twin, err));
	return move_commit(&span->history, all->twin, err);
}

int gb_plain_from_classes(gb_commit **commit, const gb_plain_histories *all, gb_error *err)
{
	return all->twin != NULL ? move_commit(commit, all->repo, err) : GB_OK;
}

int gb_plain_history_spoil(gb_plain_history *history, gb_plain_histories *all)
{
	GB_TRY(GB_PUSH(&all->spoiled, *history));
	*history = (gb_plain_history){0};
	return GB_OK;
}

int gb_plain_renames(gb_renames *out, gb_arena *paths, gb_plain_histories *all, gb_range ends,
                     bool directories, gb_error *err)
{
	int rc;

	GB_TRY(gb_plain_history_open(&all->includes, all));
	rc = gb_source_renames(out, paths, all->includes.timeline, ends, directories, err);
	if (rc < 0)
		GB_TRY(gb_plain_history_spoil(&all->includes, all));
	return rc;
}

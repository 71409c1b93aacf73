#include "api/internal.h"
#include "history/compare.h"
#include "history/log.h"

struct gb_changes {
	const gb_delta *delta;
	/* These hold the delta of a diff. */
	gb_source_view *view;
	gb_comparison comparison;
};

static int describe_delta(const gb_delta *delta, gb_repo *repo, gb_error *err)
{
	GB_TRY(gb_api_describe_edges(&delta->added, repo, err));
	return gb_api_describe_edges(&delta->removed, repo, err);
}

static int compare(gb_changes *changes, gb_repository *repository, const char *old_revision,
                   const char *new_revision, gb_error *err)
{
	gb_comparison *comparison = &changes->comparison;
	gb_delta *delta = &comparison->diff.delta;
	gb_commit *old_commit;
	gb_commit *new_commit;
	gb_timeline *timeline;

	GB_TRY(gb_api_resolve(&old_commit, repository, old_revision, err));
	GB_TRY(gb_api_resolve(&new_commit, repository, new_revision, err));
	GB_TRY(gb_session_timeline(&timeline, &repository->session, new_commit, err));
	changes->view = gb_session_hold_view(&repository->session);
	GB_TRY(gb_compare(comparison, timeline, old_commit, new_commit, GB_COMPARE_HISTORY, err));

	GB_TRY(
	    gb_credit_delta(delta, comparison->timeline, gb_comparison_range(comparison), NULL, err));
	changes->delta = delta;
	return describe_delta(delta, repository->session.repo, err);
}

int gb_repository_diff(gb_changes **out, gb_repository *repository, const char *old_revision,
                       const char *new_revision, gb_error *err)
{
	int rc = GB_ALLOCATED(*out = calloc(1, sizeof **out));

	if (rc == GB_OK)
		rc = compare(*out, repository, old_revision, new_revision, err);
	if (rc < 0) {
		gb_changes_free(*out);
		*out = NULL;
	}
	return gb_api_result(repository, rc, err);
}

void gb_changes_free(gb_changes *changes)
{
	if (changes == NULL)
		return;
	gb_comparison_release(&changes->comparison);
	gb_source_view_drop(changes->view);
	free(changes);
}

typedef struct log_listener {
	gb_repo *repo;
	gb_log_callback callback;
	void *context;
} log_listener;

static int pass_entry_on(void *context, const gb_log_entry *entry, gb_error *err)
{
	const log_listener *listener = context;
	const gb_changes changes = {.delta = &entry->delta};

	GB_TRY(gb_commit_describe(entry->commit, listener->repo, err));
	GB_TRY(describe_delta(&entry->delta, listener->repo, err));
	return listener->callback(listener->context, entry->commit, &changes) ? GB_OK : 1;
}

int gb_repository_log(gb_repository *repository, const char *range, bool first_parent,
                      gb_log_callback callback, void *context, gb_error *err)
{
	log_listener listener = {repository->session.repo, callback, context};
	gb_log_options options = {.first_parent = first_parent, .stops_early = true};
	gb_timeline *timeline;
	int rc;

	GB_STEP(gb_range_parse(&options.range, repository->session.repo, range != NULL ? range : "HEAD",
	                       err));
	GB_STEP(gb_session_timeline(&timeline, &repository->session, options.range.tip, err));
	rc = gb_log_walk(timeline, &options, pass_entry_on, &listener, err);
done:

	return gb_api_result(repository, rc, err);
}

size_t gb_changes_added_count(const gb_changes *changes)
{
	return changes->delta->added.count;
}

const gb_dependency *gb_changes_added(const gb_changes *changes, size_t index)
{
	return index < changes->delta->added.count ? &changes->delta->added.items[index] : NULL;
}

size_t gb_changes_removed_count(const gb_changes *changes)
{
	return changes->delta->removed.count;
}

const gb_dependency *gb_changes_removed(const gb_changes *changes, size_t index)
{
	return index < changes->delta->removed.count ? &changes->delta->removed.items[index] : NULL;
}

size_t gb_changes_renamed_count(const gb_changes *changes)
{
	return changes->delta->renamed.count;
}

const char *gb_changes_renamed_from(const gb_changes *changes, size_t index)
{
	return index < changes->delta->renamed.count ? changes->delta->renamed.items[index].from : NULL;
}

const char *gb_changes_renamed_to(const gb_changes *changes, size_t index)
{
	return index < changes->delta->renamed.count ? changes->delta->renamed.items[index].to : NULL;
}

size_t gb_changes_unknown_count(const gb_changes *changes)
{
	return changes->delta->unknown.count;
}

const char *gb_changes_unknown(const gb_changes *changes, size_t index)
{
	return index < changes->delta->unknown.count ? changes->delta->unknown.items[index] : NULL;
}

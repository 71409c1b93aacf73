#include "cause/explainer.h"

#include "cause/calls.h"
#include "cause/class_changes.h"
#include "cause/include_changes.h"
#include "doxygen/settings.h"
#include "graph/class_names.h"
#include "history/credit.h"
#include "util/path.h"

struct gb_explainer {
	const gb_doxygen_setup *setup;
	const gb_doxygen_settings *settings;
	gb_timeline *timeline; /* made when it is needed */
	gb_table span_keys;    /* pairs of commits, and a third for the plain history */
	GB_ARRAY(gb_include_changes) spans;
	gb_plain_histories *plain;
	gb_table input_keys; /* pairs of commits, which number the next */
	GB_ARRAY(bool) lacked_input;
	gb_call_explainer *calls;
};

int gb_explainer_new(gb_explainer **out, const gb_doxygen_setup *setup, gb_plain_histories *plain)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->settings = &setup->settings;
	(*out)->setup = setup;
	(*out)->plain = plain;
	return gb_call_explainer_new(&(*out)->calls, setup);
}

void gb_explainer_hand_over(gb_explainer *explainer, gb_explainer *next)
{
	if (next != NULL)
		next->timeline = explainer->timeline;
	else
		gb_timeline_free(explainer->timeline);
	explainer->timeline = NULL;
}

size_t gb_explainer_size(const gb_explainer *explainer)
{
	return explainer->timeline != NULL ? gb_timeline_node_count(explainer->timeline) +
	                                         gb_sources_name_count(explainer->setup->sources)
	                                   : 0;
}

void gb_explainer_free(gb_explainer *explainer)
{
	if (explainer == NULL)
		return;
	for (size_t i = 0; i < explainer->spans.count; i++)
		gb_include_changes_release(&explainer->spans.items[i]);
	GB_RELEASE(&explainer->spans);
	gb_table_release(&explainer->span_keys);
	gb_table_release(&explainer->input_keys);
	GB_RELEASE(&explainer->lacked_input);
	gb_call_explainer_free(explainer->calls);
	gb_timeline_free(explainer->timeline);
	free(explainer);
}

static int find_changes(gb_include_changes **out, gb_explainer *self, gb_timeline *timeline,
                        const gb_source_span *span, gb_error *err)
{
	const gb_commit *key[] = {span->old_sources, span->new_sources,
	                          timeline == self->plain->includes.timeline ? span->new_sources
	                                                                     : NULL};
	uint32_t id;

	GB_TRY(gb_table_add(&id, &self->span_keys, key, sizeof key));
	if (id == self->spans.count) {
		GB_TRY(GB_RESIZE(&self->spans, id + 1));
		GB_TRY(gb_include_changes_read(&self->spans.items[id], timeline, self->settings,
		                               span->old_sources, span->new_sources, err));
	}
	*out = &self->spans.items[id];
	return GB_OK;
}

/*
 * Credits the cause to the commit of the other history that made the same change, if there is one.
 * `moved` is the new name of an end, if the edge only took that; else NULL.
 */
static int credit_elsewhere(gb_cause *cause, gb_edge_events *events, const char *moved,
                            int64_t time, gb_error *err)
{
	gb_cause there = {0};

	GB_TRY(moved != NULL ? gb_edge_events_find_move(&there.include.commit, events, moved, time, err)
	                     : gb_edge_events_find(&there, events, cause, time, err));
	if (there.include.commit != NULL)
		cause->include.commit = there.include.commit;
	return GB_OK;
}

static const char *moved_end(const gb_cause *cause, const gb_cause *twin)
{
	const gb_dependency *moved = cause->removed ? &twin->include : &cause->include;

	return strcmp(cause->include.from, twin->include.from) != 0 ? moved->from : moved->to;
}

/* The edge may be older or younger than any include that the two revisions differ in. */
static int credit_directories(gb_commit **out, gb_explainer *self, gb_timeline *timeline,
                              const gb_source_span *span, const gb_cause_query *query,
                              const gb_cause *cause, gb_error *err)
{
	const gb_range range = {.base = span->old_sources, .tip = span->new_sources};
	gb_dependency edge = {0};
	gb_dependency *wanted = &edge;
	gb_subgraph nesting = {.kind = GB_QUERY_DIRECTORIES, .folded = true};
	gb_credit_options options = gb_credit_options_of(&nesting);
	gb_arena names = {0};
	uint32_t node;
	int rc;

	GB_STEP(GB_ALLOCATED(
	    edge.from = gb_named_directory(&names, self->settings, cause->include.from, query->from)));
	GB_STEP(GB_ALLOCATED(
	    edge.to = gb_named_directory(&names, self->settings, cause->include.to, query->to)));
	GB_STEP(gb_graph_new(&nesting.owned));
	GB_STEP(gb_graph_add_node(&node, nesting.owned, edge.from, 0));
	GB_STEP(gb_graph_add_node(&node, nesting.owned, edge.to, 0));
	GB_STEP(gb_graph_seal(nesting.owned));
	nesting.graph = nesting.owned;
	/* Includes of undocumented files make an older edge, which Doxygen did not draw. */
	if (!self->settings->extract_all)
		options.within = range;
	rc = gb_credit_changes(&(gb_edge_list){&wanted, 1, 1}, query->removed, timeline, range,
	                       &options, err);
done:
	*out = edge.commit;
	gb_graph_free(nesting.owned);
	gb_arena_release(&names);
	return rc;
}

static int explain_in(gb_causes *out, gb_explainer *explainer, gb_timeline *timeline,
                      const gb_source_span *span, const gb_cause_query *query, gb_error *err)
{
	gb_include_changes *changes;
	gb_ids selected = {0};
	gb_commit *directory_commit = NULL;
	int rc;

	GB_TRY(find_changes(&changes, explainer, timeline, span, err));
	GB_STEP(gb_include_changes_select(&selected, changes, explainer->settings, query));
	GB_STEP(gb_include_changes_credit(changes, &selected, timeline, err));
	if (span->history != NULL && selected.count > 0)
		GB_STEP(gb_plain_history_read_events(&explainer->plain->includes, explainer->plain,
		                                     span->history, err));
	for (size_t i = 0; i < selected.count && query->came_or_went && span->history == NULL; i++) {
		const gb_cause *cause = &changes->changes.items[selected.items[i]].cause;

		if (cause->removed != query->removed)
			continue;
		GB_STEP(
		    credit_directories(&directory_commit, explainer, timeline, span, query, cause, err));
		break;
	}
	for (size_t i = 0; i < selected.count; i++) {
		const gb_include_change *change = &changes->changes.items[selected.items[i]];
		gb_cause cause = change->cause;
		const char *moved = change->twin != GB_NONE
		                        ? moved_end(&cause, &changes->changes.items[change->twin].cause)
		                        : NULL;

		if (span->history != NULL)
			GB_STEP(credit_elsewhere(&cause, explainer->plain->includes.events, moved,
			                         span->new_sources->time, err));
		cause.directory_commit = directory_commit;
		GB_STEP(GB_PUSH(out, cause));
	}
done:
	GB_RELEASE(&selected);
	return rc;
}

/* Whether `older`, which may be NULL, lacks a folder of the INPUT that `newer` has. */
static int lacks_input(bool *out, gb_explainer *self, gb_commit *older, const gb_commit *newer,
                       gb_error *err)
{
	const gb_strings *paths = &self->settings->inputs.paths;
	gb_reader *reader = gb_repo_reader(self->setup->repo, 0);
	const gb_commit *key[] = {older, newer};
	uint32_t id = gb_table_find(&self->input_keys, key, sizeof key);

	*out = id != GB_NONE && self->lacked_input.items[id];
	if (id != GB_NONE)
		return GB_OK;
	for (size_t i = 0; older != NULL && i < paths->count && !*out; i++) {
		gb_entry before;
		gb_entry after;

		GB_TRY(gb_commit_load(older, self->setup->repo, err));
		GB_TRY(gb_tree_find(&before, reader, &older->tree, paths->items[i], err));
		GB_TRY(gb_tree_find(&after, reader, &newer->tree, paths->items[i], err));
		*out = before.kind == GB_ENTRY_ABSENT && after.kind == GB_ENTRY_TREE;
	}
	GB_TRY(GB_RESERVE(&self->lacked_input, self->lacked_input.count + 1));
	GB_TRY(gb_table_add(&id, &self->input_keys, key, sizeof key));
	return GB_PUSH(&self->lacked_input, *out);
}

/*
 * Seen through the Doxyfile, files that moved into its INPUT are new, and so are all their
 * includes. Across such a move the plain history answers, which reads every file.
 */
static int explain_includes(gb_causes *out, gb_explainer *self, const gb_source_span *span,
                            const gb_cause_query *query, gb_error *err)
{
	const size_t known = out->count;
	size_t first_answer;
	bool has_moved;

	GB_TRY(lacks_input(&has_moved, self, span->old_sources, span->new_sources, err));
	if (!has_moved && self->timeline == NULL)
		GB_TRY(gb_timeline_new(&self->timeline, self->setup->sources));
	if (!has_moved)
		GB_TRY(explain_in(out, self, self->timeline, span, query, err));
	for (size_t i = known; i < out->count && span->old_sources == NULL && !has_moved; i++) {
		const gb_commit *origin = out->items[i].include.commit;

		if (origin != NULL)
			GB_TRY(lacks_input(&has_moved, self, gb_first_parent(origin), origin, err));
	}
	if (!has_moved)
		return GB_OK;
	first_answer = out->count - known;
	GB_TRY(gb_plain_history_open(&self->plain->includes, self->plain));
	GB_TRY(explain_in(out, self, self->plain->includes.timeline, span, query, err));
	if (first_answer > 0 && out->count > known + first_answer) {
		out->count -= first_answer;
		memmove(out->items + known, out->items + known + first_answer,
		        (out->count - known) * sizeof *out->items);
	}
	return GB_OK;
}

static int add_if_it_was_there(gb_causes *out, gb_explainer *self, const gb_source_span *span,
                               const gb_cause_query *query, gb_error *err)
{
	gb_cause cause = {.include = {.from = query->from, .to = query->to}, .removed = query->removed};

	GB_TRY(gb_plain_history_open(&self->plain->includes, self->plain));
	GB_TRY(gb_includes_were_there(&cause.was_there, self->plain->includes.timeline, self->settings,
	                              span, query, err));
	return cause.was_there ? GB_PUSH(out, cause) : GB_OK;
}

static int explain_class(gb_causes *out, gb_explainer *self, gb_source_span *span,
                         const gb_cause_query *query, gb_error *err)
{
	gb_plain_history *history = &self->plain->classes;
	gb_class_change change;

	GB_TRY(gb_plain_history_open(history, self->plain));
	GB_TRY(gb_plain_to_classes(span, self->plain, err));
	GB_TRY(gb_class_change_find(&change, history->timeline, &history->name_keys, false, span, query,
	                            err));
	/* Some sites draw the types that are no class of the project too. */
	if (change.cause.include.from == NULL && query->kind == GB_CAUSE_OF_MEMBER)
		GB_TRY(gb_class_change_find(&change, history->timeline, &history->name_keys, true, span,
		                            query, err));
	if (change.cause.include.from == NULL)
		return GB_OK;
	if (span->history != NULL && !change.cause.was_there) {
		GB_TRY(gb_plain_history_read_events(history, self->plain, span->history, err));
		/* What one large commit shows as a rename, the detailed history may not know as one. */
		GB_TRY(
		    credit_elsewhere(&change.cause, history->events, NULL, span->new_sources->time, err));
		if (change.renamed != NULL)
			GB_TRY(credit_elsewhere(&change.cause, history->events, change.renamed,
			                        span->new_sources->time, err));
	}
	GB_TRY(gb_plain_from_classes(&change.cause.include.commit, self->plain, err));
	change.cause.include.to += *change.cause.include.to == GB_OTHER_TYPE_MARK;
	return GB_PUSH(out, change.cause);
}

/* What lies in a submodule may be there. */
static bool has_path(const void *context, const char *path)
{
	const gb_source_span *span = context;
	const gb_commit *const ends[] = {span->new_sources, span->old_sources};
	gb_buf above = {0};
	gb_error ignored; /* the same failure comes again when the tree is read */
	bool found = false;

	for (size_t i = 0; i < GB_COUNT_OF(ends) && ends[i] != NULL && !found; i++) {
		gb_buf_truncate(&above, 0);
		for (gb_buf_puts(&above, path); above.size > 0 && !found;
		     gb_buf_truncate(&above, gb_path_directory_size(above.data))) {
			gb_entry entry;

			found = gb_tree_find(&entry, gb_repo_reader(ends[i]->repo, 0), &ends[i]->tree,
			                     above.data, &ignored) == GB_OK &&
			        (path[above.size] == '\0' ? entry.kind != GB_ENTRY_ABSENT
			                                  : entry.kind == GB_ENTRY_SUBMODULE);
		}
	}
	gb_buf_release(&above);
	return found;
}

/* `/home/me/project/lib/src` means lib/src if the sources have that, and not src as well. */
static const char *without_machine_path(const char *name, const gb_explainer *self,
                                        const gb_source_span *span)
{
	const char *path = name != NULL && *name == '/'
	                       ? gb_path_of_display(NULL, self->settings, name, has_path, span)
	                       : NULL;

	return path != NULL ? path : name;
}

int gb_explain_between(gb_causes *out, gb_explainer *explainer, const gb_source_span *span,
                       const gb_cause_query *query, gb_error *err)
{
	const size_t known = out->count;

	if (query->kind == GB_CAUSE_OF_CALL) {
		GB_TRY(gb_explain_call(out, explainer->calls, span, query, err));
	} else if (gb_cause_query_is_of_classes(query)) {
		gb_source_span local = *span;

		GB_TRY(explain_class(out, explainer, &local, query, err));
	} else {
		gb_cause_query local = *query;

		local.from = without_machine_path(query->from, explainer, span);
		local.to = without_machine_path(query->to, explainer, span);
		GB_TRY(explain_includes(out, explainer, span, &local, err));
		if (out->count == known && query->asks_was_there && span->old_sources != NULL)
			GB_TRY(add_if_it_was_there(out, explainer, span, &local, err));
	}
	if (out->count > known && out->items[known].was_there && !query->asks_was_there)
		out->count = known;
	for (size_t i = known; i < out->count; i++)
		out->items[i].line_commit = out->items[i].removed ? span->old_sources : span->new_sources;
	return GB_OK;
}

static bool has_name(const void *events, const char *name)
{
	return gb_edge_events_know(events, name);
}

/* Only an edge that the tip still has can be told by the names of a picture. */
static int explain_class_at_tip(gb_causes *out, gb_explainer *self, gb_commit *tip, int64_t time,
                                const gb_cause_query *query, gb_error *err)
{
	gb_source_span span = {.new_sources = tip};
	gb_class_change change;

	GB_TRY(gb_plain_history_open(&self->plain->classes, self->plain));
	GB_TRY(gb_plain_to_classes(&span, self->plain, err));
	GB_TRY(gb_class_change_find(&change, self->plain->classes.timeline,
	                            &self->plain->classes.name_keys, false, &span, query, err));
	GB_TRY(gb_plain_from_classes(&change.cause.include.commit, self->plain, err));
	change.cause.line_commit = tip;
	return change.cause.include.commit != NULL && change.cause.include.commit->time <= time
	           ? GB_PUSH(out, change.cause)
	           : GB_OK;
}

int gb_explain_from_history(gb_causes *out, gb_explainer *explainer, gb_commit *tip, int64_t time,
                            const gb_cause_query *query, gb_error *err)
{
	const gb_doxygen_settings *settings = explainer->settings;
	gb_cause found = {0};
	gb_buf storage[2] = {{0}};
	const char *from;
	const char *to;
	int rc;

	if (gb_cause_query_is_of_classes(query) && !query->removed)
		return explain_class_at_tip(out, explainer, tip, time, query, err);
	if (query->kind != GB_CAUSE_OF_INCLUDE)
		return GB_OK;
	GB_TRY(gb_plain_history_read_events(&explainer->plain->includes, explainer->plain, tip, err));
	from = gb_path_of_display(&storage[0], settings, query->from, has_name,
	                          explainer->plain->includes.events);
	to = gb_path_of_display(&storage[1], settings, query->to, has_name,
	                        explainer->plain->includes.events);
	rc = storage[0].failed || storage[1].failed ? GB_ENOMEM : GB_OK;
	if (from != NULL && rc == GB_OK)
		rc = gb_edge_events_find(
		    &found, explainer->plain->includes.events,
		    &(gb_cause){.include = {.from = from, .to = to != NULL ? to : query->to},
		                .removed = query->removed},
		    time, err);
	if (found.include.from != NULL && rc == GB_OK)
		rc = GB_PUSH(out, found);
	gb_buf_release(&storage[0]);
	gb_buf_release(&storage[1]);
	return rc;
}

int gb_explain_or_warn(int rc, gb_repo *repo, const gb_error *err)
{
	if (rc >= 0 || rc == GB_ENOMEM)
		return rc;
	gb_warn(gb_repo_runtime(repo), "not every change is traced to its source commit: %s",
	        gb_error_text(err, rc));
	return GB_OK;
}

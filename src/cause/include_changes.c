#include "cause/include_changes.h"

#include "doxygen/plan.h"
#include "doxygen/settings.h"
#include "git/branches.h"
#include "history/compare.h"
#include "util/path.h"
#include "util/text.h"

typedef struct reading {
	gb_include_changes *out;
	const gb_doxygen_settings *settings;
	gb_comparison comparison;
	uint32_t *change_of_new_edge; /* set for the added ones */
} reading;

/* One side of the comparison. */
typedef struct side {
	const gb_graph *graph;
	const gb_graph *other;
	const uint32_t *in_other;
	gb_commit *commit;
	bool is_old;
} side;

/* Looks only in the file itself, which is where a \file nearly always stands. */
static int is_counted(bool *out, const reading *self, const side *at, uint32_t target,
                      gb_error *err)
{
	gb_reader *reader = gb_repo_reader(gb_timeline_repo(self->comparison.timeline), 0);
	const char *path = gb_graph_name(at->graph, target);
	gb_file_comments comments = {0};
	gb_object blob = {0};
	gb_entry entry;
	int rc;

	*out = !gb_graph_has_flag(at->graph, target, GB_NODE_EXTERNAL);
	if (!*out || self->settings->extract_all)
		return GB_OK;
	GB_TRY(gb_tree_find(&entry, reader, &at->commit->tree, path, err));
	if (entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	GB_TRY(gb_object_read(&blob, reader, &entry.id, GB_OBJECT_BLOB, path, err));
	rc = gb_file_comments_scan(&comments, blob.data, blob.size);
	*out = comments.found.count > 0;
	gb_file_comments_release(&comments);
	gb_object_release(&blob);
	return rc;
}

static int add_change(reading *self, const side *at, const gb_edge *edge, gb_error *err)
{
	gb_arena *strings = &self->out->strings;
	gb_include_change change = {
	    .cause = {.include = gb_graph_dependency(at->graph, edge), .removed = at->is_old},
	    .twin = GB_NONE};
	gb_dependency *include = &change.cause.include;

	GB_TRY(GB_ALLOCATED(include->from = gb_arena_strdup(strings, include->from)));
	GB_TRY(GB_ALLOCATED(include->to = gb_arena_strdup(strings, include->to)));
	if (edge->spelling != NULL)
		GB_TRY(GB_ALLOCATED(change.cause.spelling = gb_arena_strdup(strings, edge->spelling)));
	GB_TRY(is_counted(&change.counted, self, at, edge->to, err));
	return GB_PUSH(&self->out->changes, change);
}

/* The new side must come first: a removed include is then tied to its twin. */
static int add_side(reading *self, const side *at, gb_error *err)
{
	for (size_t i = 0; i < at->graph->edges.count; i++) {
		const gb_edge *edge = &at->graph->edges.items[i];
		const uint32_t index = (uint32_t)self->out->changes.count;
		const gb_edge *twin =
		    gb_graph_find_edge(at->other, at->in_other[edge->from], at->in_other[edge->to]);

		if (gb_graph_find_edge(at->other,
		                       gb_graph_find(at->other, gb_graph_name(at->graph, edge->from)),
		                       gb_graph_find(at->other, gb_graph_name(at->graph, edge->to))))
			continue;
		GB_TRY(add_change(self, at, edge, err));
		if (!at->is_old) {
			self->change_of_new_edge[i] = index + 1;
		} else if (twin != NULL && self->change_of_new_edge[twin - at->other->edges.items] > 0) {
			const uint32_t other = self->change_of_new_edge[twin - at->other->edges.items] - 1;

			self->out->changes.items[index].twin = other;
			self->out->changes.items[other].twin = index;
		}
	}
	return GB_OK;
}

/* An include that only moved with its file is credited to the move, on both sides. */
static int credit_changes(reading *self, gb_error *err)
{
	const gb_range range = gb_comparison_range(&self->comparison);
	gb_timeline *timeline = self->comparison.timeline;
	gb_include_change *changes = self->out->changes.items;
	gb_edge_list added = {0};
	gb_edge_list removed = {0};
	gb_edge_list moved = {0};
	int rc;

	for (size_t i = 0; i < self->out->changes.count; i++) {
		if (changes[i].twin == GB_NONE)
			GB_STEP(gb_edge_list_add(changes[i].cause.removed ? &removed : &added,
			                         &changes[i].cause.include, 1));
		else if (!changes[i].cause.removed)
			GB_STEP(GB_PUSH(&moved, &changes[i].cause.include));
	}
	GB_STEP(gb_credit_changes(&removed, true, timeline, range, NULL, err));
	GB_STEP(gb_credit_changes(&added, false, timeline, range, NULL, err));
	GB_STEP(gb_credit_changes(&moved, false, timeline, range,
	                          &(gb_credit_options){.same_names = true}, err));
	for (size_t i = 0; i < self->out->changes.count; i++) {
		if (changes[i].twin != GB_NONE && changes[i].cause.removed)
			changes[i].cause.include.commit = changes[changes[i].twin].cause.include.commit;
	}
done:
	GB_RELEASE(&added);
	GB_RELEASE(&removed);
	GB_RELEASE(&moved);
	return rc;
}

static int read_forwards(reading *self, gb_timeline *timeline, gb_commit *old_commit,
                         gb_commit *new_commit, gb_error *err)
{
	const gb_comparison *both = &self->comparison;

	GB_TRY(
	    gb_compare(&self->comparison, timeline, old_commit, new_commit, GB_COMPARE_HISTORY, err));
	self->change_of_new_edge = gb_calloc(both->new_graph->edges.count, sizeof(uint32_t));
	GB_TRY(GB_ALLOCATED(self->change_of_new_edge));
	GB_TRY(add_side(
	    self, &(side){both->new_graph, both->old_graph, both->diff.old_of_new, new_commit, false},
	    err));
	GB_TRY(add_side(
	    self, &(side){both->old_graph, both->new_graph, both->diff.new_of_old, old_commit, true},
	    err));
	self->out->uncredited = old_commit == NULL ? new_commit : NULL;
	return old_commit != NULL ? credit_changes(self, err) : GB_OK;
}

int gb_include_changes_credit(gb_include_changes *changes, const gb_ids *selected,
                              gb_timeline *timeline, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; changes->uncredited != NULL && i < selected->count; i++) {
		gb_dependency *include = &changes->changes.items[selected->items[i]].cause.include;

		if (include->commit == NULL)
			GB_STEP(GB_PUSH(&edges, include));
	}
	rc = edges.count > 0 ? gb_credit_changes(&edges, false, timeline,
	                                         (gb_range){.tip = changes->uncredited}, NULL, err)
	                     : GB_OK;
done:
	GB_RELEASE(&edges);
	return rc;
}

int gb_include_changes_read(gb_include_changes *out, gb_timeline *timeline,
                            const gb_doxygen_settings *settings, gb_commit *old_commit,
                            gb_commit *new_commit, gb_error *err)
{
	reading self = {.out = out, .settings = settings};
	bool backwards = false;
	int rc;

	if (old_commit == new_commit)
		return GB_OK;
	if (old_commit != NULL)
		GB_TRY(gb_is_ancestor(&backwards, gb_timeline_repo(timeline), new_commit, old_commit, err));
	rc = read_forwards(&self, timeline, backwards ? new_commit : old_commit,
	                   backwards ? old_commit : new_commit, err);
	for (size_t i = 0; backwards && i < out->changes.count; i++)
		out->changes.items[i].cause.removed = !out->changes.items[i].cause.removed;
	gb_comparison_release(&self.comparison);
	free(self.change_of_new_edge);
	return rc;
}

void gb_include_changes_release(gb_include_changes *changes)
{
	GB_RELEASE(&changes->changes);
	gb_arena_release(&changes->strings);
}

typedef struct matcher {
	const gb_doxygen_settings *settings;
	const gb_cause_query *query;
	bool loosely; /* the graphs name things by more or less than the settings say */
} matcher;

/* Whether a graph's `name` stands for the first `size` bytes of `path`. */
static bool is_named(const matcher *how, const char *path, size_t size, const char *name)
{
	size_t name_size;

	name = gb_below_root(how->settings, name);
	name_size = strlen(name);
	if (how->loosely)
		return gb_path_ends_with(path, size, name, name_size) ||
		       (*name == '/' && gb_path_ends_with(name, name_size, path, size));
	return name_size <= size && memcmp(path + size - name_size, name, name_size) == 0 &&
	       (name_size == size ||
	        gb_strip_from_path(how->settings, path) == path + size - name_size);
}

/* The size of the directory above `path` that `name` stands for, or 0. */
static size_t named_directory_size(const matcher *how, const char *path, const char *name)
{
	if (strstr(path, gb_path_basename(gb_below_root(how->settings, name))) == NULL)
		return 0;
	for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		if (is_named(how, path, (size_t)(slash - path), name))
			return (size_t)(slash - path);
	}
	return 0;
}

const char *gb_named_directory(gb_arena *names, const gb_doxygen_settings *settings,
                               const char *path, const char *name)
{
	const size_t size = named_directory_size(&(matcher){.settings = settings}, path, name);

	return gb_arena_copy(
	    names, path,
	    size > 0
	        ? size
	        : named_directory_size(&(matcher){.settings = settings, .loosely = true}, path, name));
}

/* A graph cannot tell an unresolved include from a file that has no page. */
static bool is_spelled(const gb_cause *cause, const char *name)
{
	const bool bracketed = *name == '<' && gb_ends_with(name, ">");
	const size_t size = strlen(name) - (bracketed ? 2 : 0);

	return cause->spelling != NULL && strlen(cause->spelling) == size &&
	       memcmp(cause->spelling, name + bracketed, size) == 0;
}

static bool stays_in_directory(const gb_dependency *include)
{
	const size_t size = gb_path_directory_size(include->to);

	return strncmp(include->from, include->to, size + 1) == 0;
}

static bool is_about(const matcher *how, const gb_include_change *change)
{
	const gb_dependency *include = &change->cause.include;
	const gb_cause_query *query = how->query;

	if (query->kind == GB_CAUSE_OF_ANYTHING)
		return true;
	if (query->kind == GB_CAUSE_OF_DIRECTORY)
		return change->counted && named_directory_size(how, include->from, query->from) > 0 &&
		       named_directory_size(how, include->to, query->to) > 0 &&
		       !stays_in_directory(include);
	return change->cause.removed == query->removed &&
	       is_named(how, include->from, strlen(include->from), query->from) &&
	       (is_named(how, include->to, strlen(include->to), query->to) ||
	        (how->loosely && is_spelled(&change->cause, query->to)));
}

/* Sets *any also for a move inside both directories, which changes no count and is left out. */
static int select_matching(gb_ids *out, bool *any, const gb_include_changes *changes,
                           const matcher *how)
{
	const char *elsewhere = ""; /* a file outside the directory; its changes stand together */

	for (uint32_t i = 0; i < changes->changes.count; i++) {
		const gb_include_change *change = &changes->changes.items[i];
		const char *from = change->cause.include.from;

		if (strcmp(from, elsewhere) == 0)
			continue;
		if (how->query->kind == GB_CAUSE_OF_DIRECTORY &&
		    named_directory_size(how, from, how->query->from) == 0)
			elsewhere = from;
		if (from == elsewhere || !is_about(how, change))
			continue;
		*any = true;
		if (change->twin == GB_NONE || !is_about(how, &changes->changes.items[change->twin]))
			GB_TRY(GB_PUSH(out, i));
	}
	return GB_OK;
}

int gb_include_changes_select(gb_ids *out, const gb_include_changes *changes,
                              const gb_doxygen_settings *settings, const gb_cause_query *query)
{
	const bool names_are_sure = query->kind == GB_CAUSE_OF_DIRECTORY && settings->path != NULL &&
	                            settings->full_path_names && *query->from != '/';
	bool any = false;

	GB_TRY(select_matching(out, &any, changes, &(matcher){settings, query, false}));
	if (any || names_are_sure)
		return GB_OK;
	return select_matching(out, &any, changes, &(matcher){settings, query, true});
}

/* A header that Doxygen does not read is drawn under its spelling. */
static bool leads_to(const matcher *how, const gb_dependency *include)
{
	const char *name = how->query->to;
	const size_t size = strlen(include->to);

	if (how->query->kind == GB_CAUSE_OF_DIRECTORY)
		return *include->to != '<' && named_directory_size(how, include->to, name) > 0 &&
		       !stays_in_directory(include);
	return is_named(how, include->to, size, name) ||
	       (how->loosely && *name == '<' && gb_ends_with(name, ">") &&
	        gb_path_ends_with(include->to, size, name + 1, strlen(name) - 2));
}

typedef struct census {
	size_t kept;
	size_t changed;
} census;

static void count_includes(census *out, const matcher *how, const gb_timeline *timeline,
                           const gb_commit *commit, const gb_commit *other)
{
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const char *path = gb_timeline_name(timeline, node);
		const bool is_meant = how->query->kind == GB_CAUSE_OF_DIRECTORY
		                          ? named_directory_size(how, path, how->query->from) > 0
		                          : is_named(how, path, strlen(path), how->query->from);
		const gb_version *file = is_meant ? gb_timeline_version(timeline, commit, node) : NULL;

		for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
			const gb_dependency include = gb_timeline_dependency(timeline, node, &file->arcs[i]);

			if (!leads_to(how, &include))
				continue;
			if (gb_version_find_arc(gb_timeline_version(timeline, other, node), file->arcs[i].to) !=
			    NULL)
				out->kept++;
			else
				out->changed++;
		}
	}
}

int gb_includes_were_there(bool *out, gb_timeline *timeline, const gb_doxygen_settings *settings,
                           const gb_source_span *span, const gb_cause_query *query, gb_error *err)
{
	gb_commit *ends[] = {span->old_sources, span->new_sources};
	census found = {0};

	GB_TRY(gb_timeline_visit(timeline, ends, GB_COUNT_OF(ends), true, err));
	for (int loosely = 0; loosely <= 1 && found.kept + found.changed == 0; loosely++) {
		count_includes(&found, &(matcher){settings, query, loosely}, timeline, ends[0], ends[1]);
		count_includes(&found, &(matcher){settings, query, loosely}, timeline, ends[1], ends[0]);
	}
	*out = found.kept > 0 && (found.changed == 0 || query->came_or_went);
	return GB_OK;
}

/*
 * Few commits change which directories depend on which. A look at the changed files finds those
 * few, and only for them are the changed parts of the directory graphs built and compared.
 */
#include "history/log/directories.h"

#include "history/identity.h"
#include "history/internal.h"

typedef struct rollup {
	const gb_timeline *timeline;
	uint32_t depth;
	gb_table chosen; /* the directories whose edges a graph gets */
} rollup;

static uint32_t directory_of(const rollup *self, uint32_t node)
{
	return gb_timeline_directory_of(self->timeline, node, self->depth);
}

static const gb_ids *files_in(const rollup *self, uint32_t directory)
{
	return gb_timeline_files_in(self->timeline, directory, (gb_grouping){.depth = self->depth});
}

static bool leads_into(const rollup *self, const gb_version *file, uint32_t directory)
{
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		if (directory_of(self, file->arcs[i].to) == directory)
			return true;
	}
	return false;
}

static bool depends(const rollup *self, const gb_commit *commit, uint32_t from, uint32_t to)
{
	const gb_ids *files = files_in(self, from);

	for (size_t i = 0; i < files->count; i++) {
		if (leads_into(self, gb_timeline_version(self->timeline, commit, files->items[i]), to))
			return true;
	}
	return false;
}

/* Whether a file has an edge between two directories that `other_commit` does not join. */
static bool has_lone_edge(const rollup *self, uint32_t node, const gb_version *file,
                          const gb_version *other_version, const gb_commit *other_commit)
{
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		const uint32_t from = directory_of(self, node);
		const uint32_t to = directory_of(self, file->arcs[i].to);

		if (to != GB_NONE && to != from && !leads_into(self, other_version, to) &&
		    !depends(self, other_commit, from, to))
			return true;
	}
	return false;
}

static bool may_change_directories(const rollup *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->before != NULL && change->after != NULL &&
		    directory_of(self, change->old_node) != directory_of(self, change->new_node))
			return true;
		if (gb_versions_share_targets(change->before, change->after))
			continue;
		if (has_lone_edge(self, change->new_node, change->after, change->before,
		                  gb_first_parent(commit)) ||
		    has_lone_edge(self, change->old_node, change->before, change->after, commit))
			return true;
	}
	return false;
}

static int choose(rollup *self, uint32_t directory)
{
	uint32_t id;

	return gb_table_add(&id, &self->chosen, &directory, sizeof directory);
}

static int add_file(gb_graph *graph, rollup *self, uint32_t directory, const gb_version *file,
                    bool onwards)
{
	const gb_table *names = &self->timeline->directory_names;
	gb_edge edge = {.count = 1};

	GB_TRY(gb_graph_add_node(&edge.from, graph, gb_table_key(names, directory),
	                         file->flags & GB_NODE_UNKNOWN));
	for (uint32_t i = 0; i < file->arc_count; i++) {
		const uint32_t to = directory_of(self, file->arcs[i].to);

		if (to == GB_NONE || to == directory)
			continue;
		GB_TRY(gb_graph_add_node(&edge.to, graph, gb_table_key(names, to), 0));
		GB_TRY(gb_graph_add_edge(graph, edge));
		if (onwards)
			GB_TRY(choose(self, to));
	}
	return GB_OK;
}

/* The edges that leave the chosen directories and, with `onwards`, all that those reach. */
static int build_graph(gb_graph **out, rollup *self, const gb_commit *commit, bool onwards)
{
	GB_TRY(gb_graph_new(out));
	for (uint32_t i = 0; i < gb_table_count(&self->chosen); i++) {
		const uint32_t *directory = (const void *)gb_table_key(&self->chosen, i);
		const gb_ids *files = files_in(self, *directory);

		for (size_t k = 0; k < files->count; k++) {
			const gb_version *file = gb_timeline_version(self->timeline, commit, files->items[k]);

			if (file != NULL)
				GB_TRY(add_file(*out, self, *directory, file, onwards));
		}
	}
	return gb_graph_seal(*out);
}

static int choose_changed(rollup *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		if (record->changes[i].before != NULL)
			GB_TRY(choose(self, directory_of(self, record->changes[i].old_node)));
		if (record->changes[i].after != NULL)
			GB_TRY(choose(self, directory_of(self, record->changes[i].new_node)));
	}
	return GB_OK;
}

static void take_name(const char **name, const gb_timeline *timeline)
{
	*name = gb_table_key(&timeline->directory_names,
	                     gb_table_find_string(&timeline->directory_names, *name));
}

/* Makes the delta outlive the graphs. */
static void take_names(gb_delta *delta, const gb_timeline *timeline, gb_commit *commit)
{
	for (size_t i = 0; i < delta->added.count + delta->removed.count; i++) {
		gb_dependency *edge = i < delta->added.count
		                          ? &delta->added.items[i]
		                          : &delta->removed.items[i - delta->added.count];

		take_name(&edge->from, timeline);
		take_name(&edge->to, timeline);
		edge->commit = commit;
	}
	for (size_t i = 0; i < delta->renamed.count; i++) {
		take_name(&delta->renamed.items[i].from, timeline);
		take_name(&delta->renamed.items[i].to, timeline);
	}
	for (size_t i = 0; i < delta->unknown.count; i++)
		take_name(&delta->unknown.items[i], timeline);
}

int gb_directory_delta(gb_delta *out, const gb_timeline *timeline, gb_commit *commit,
                       uint32_t depth)
{
	const gb_identity step = {gb_first_parent(commit), commit,
	                          *gb_timeline_file_map(timeline, commit)};
	rollup self = {.timeline = timeline, .depth = depth};
	gb_directory_renames moved = {0};
	gb_graph *before = NULL;
	gb_graph *after = NULL;
	gb_graph_diff diff = {0};
	int rc;

	gb_delta_release(out);
	if (!may_change_directories(&self, commit))
		return GB_OK;
	GB_STEP(choose_changed(&self, commit));
	GB_STEP(build_graph(&before, &self, step.old_commit, false));
	GB_STEP(build_graph(&after, &self, commit, false));
	GB_STEP(gb_identity_directories(&moved, timeline, &step, (gb_grouping){.depth = depth}));
	GB_STEP(gb_graph_diff_make(&diff, before, after, &moved.list));
	if (gb_delta_is_empty(&diff.delta))
		goto done;
	take_names(&diff.delta, timeline, commit);
	*out = diff.delta;
	diff.delta = (gb_delta){0};
done:
	gb_graph_diff_release(&diff);
	gb_directory_renames_release(&moved);
	gb_graph_free(before);
	gb_graph_free(after);
	gb_table_release(&self.chosen);
	return rc;
}

int gb_directories_behind(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit,
                          uint32_t depth, const gb_dependencies *edges)
{
	rollup self = {.timeline = timeline, .depth = depth};
	int rc;

	*out = NULL;
	for (size_t i = 0; i < edges->count; i++)
		GB_STEP(
		    choose(&self, gb_table_find_string(&timeline->directory_names, edges->items[i].to)));
	rc = build_graph(out, &self, commit, true);
done:
	gb_table_release(&self.chosen);
	return rc;
}

bool gb_directory_exists(const gb_timeline *timeline, const gb_commit *commit, uint32_t depth,
                         const char *name)
{
	const rollup self = {.timeline = timeline, .depth = depth};
	const gb_ids *files = files_in(&self, gb_table_find_string(&timeline->directory_names, name));

	for (size_t i = 0; i < files->count; i++) {
		if (gb_timeline_version(timeline, commit, files->items[i]) != NULL)
			return true;
	}
	return false;
}

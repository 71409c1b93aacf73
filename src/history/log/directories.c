/*
 * Few commits change which directories depend on which. A look at the changed files finds those
 * few, and only for them are the changed parts of the directory graphs built and compared.
 */
#include "graph/rollup.h"
#include "history/log/internal.h"
#include "history/moves.h"

static int file_under_directory(gb_directory_log *log, uint32_t node, gb_buf *name)
{
	uint32_t directory;

	gb_rollup_directory(name, gb_timeline_name(log->timeline, node), log->depth);
	GB_TRY(gb_buf_status(name));
	GB_TRY(gb_table_add_string(&directory, &log->names, name->data));
	GB_TRY(GB_RESIZE(&log->files, gb_table_count(&log->names)));
	log->directory_of.items[node] = directory;
	return GB_PUSH(&log->files.items[directory], node);
}

int gb_directory_log_update(gb_directory_log *log)
{
	gb_buf name = {0};
	int rc;

	for (uint32_t node = 0; node < gb_timeline_node_count(log->timeline); node++) {
		if (node == log->directory_of.count)
			GB_STEP(GB_PUSH(&log->directory_of, GB_NONE));
		if (log->directory_of.items[node] == GB_NONE &&
		    log->timeline->tracks.items[node].periods.count > 0)
			GB_STEP(file_under_directory(log, node, &name));
	}
	rc = GB_RESIZE(&log->counts, gb_table_count(&log->names));
done:
	gb_buf_release(&name);
	return rc;
}

static bool leads_into(const gb_directory_log *log, const gb_version *version, uint32_t directory)
{
	for (uint32_t i = 0; version != NULL && i < version->arc_count; i++) {
		if (log->directory_of.items[version->arcs[i].to] == directory)
			return true;
	}
	return false;
}

static bool depends(const gb_directory_log *log, const gb_commit *commit, uint32_t from,
                    uint32_t to)
{
	const gb_ids *files = &log->files.items[from];

	for (size_t i = 0; i < files->count; i++) {
		if (leads_into(log, gb_timeline_version(log->timeline, commit, files->items[i]), to))
			return true;
	}
	return false;
}

/* Whether a file has an edge between two directories that `other_commit` does not join. */
static bool has_lone_edge(const gb_directory_log *log, uint32_t node, const gb_version *version,
                          const gb_version *other_version, const gb_commit *other_commit)
{
	for (uint32_t i = 0; version != NULL && i < version->arc_count; i++) {
		const uint32_t from = log->directory_of.items[node];
		const uint32_t to = log->directory_of.items[version->arcs[i].to];

		if (to != GB_NONE && to != from && !leads_into(log, other_version, to) &&
		    !depends(log, other_commit, from, to))
			return true;
	}
	return false;
}

static bool may_change_directories(const gb_directory_log *log, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(log->timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];
		const bool in_both = change->before != NULL && change->after != NULL;

		if (in_both &&
		    log->directory_of.items[change->old_node] != log->directory_of.items[change->new_node])
			return true;
		if (in_both && change->before->arcs == change->after->arcs)
			continue;
		if (has_lone_edge(log, change->new_node, change->after, change->before,
		                  gb_first_parent(commit)) ||
		    has_lone_edge(log, change->old_node, change->before, change->after, commit))
			return true;
	}
	return false;
}

static int count_edges(gb_directory_log *log, uint32_t directory, const gb_version *version)
{
	for (uint32_t i = 0; i < version->arc_count; i++) {
		const uint32_t to = log->directory_of.items[version->arcs[i].to];

		if (to != GB_NONE && to != directory && log->counts.items[to]++ == 0)
			GB_TRY(GB_PUSH(&log->counted, to));
	}
	return GB_OK;
}

static int add_directory(gb_graph *graph, gb_directory_log *log, uint32_t directory,
                         const gb_commit *commit)
{
	const gb_ids *files = &log->files.items[directory];
	uint32_t from = GB_NONE;

	log->counted.count = 0;
	for (size_t i = 0; i < files->count; i++) {
		const gb_version *version = gb_timeline_version(log->timeline, commit, files->items[i]);

		if (version == NULL)
			continue;
		if (from == GB_NONE || gb_version_is_unknown(version))
			GB_TRY(gb_graph_add_node(&from, graph, gb_table_key(&log->names, directory),
			                         version->flags & GB_NODE_UNKNOWN));
		GB_TRY(count_edges(log, directory, version));
	}
	for (size_t i = 0; i < log->counted.count; i++) {
		gb_edge edge = {.from = from, .count = log->counts.items[log->counted.items[i]]};

		log->counts.items[log->counted.items[i]] = 0;
		GB_TRY(gb_graph_add_node(&edge.to, graph, gb_table_key(&log->names, log->counted.items[i]),
		                         0));
		GB_TRY(gb_graph_add_edge(graph, edge));
	}
	return GB_OK;
}

static int choose(gb_directory_log *log, uint32_t directory)
{
	uint32_t id;

	return gb_table_add(&id, &log->chosen, &directory, sizeof directory);
}

/*
 * The part of the commit's gb_rollup() that leaves the chosen directories and, with `onwards`, all
 * that they reach. Frees the old *out.
 */
static int build_graph(gb_graph **out, gb_directory_log *log, const gb_commit *commit, bool onwards)
{
	gb_graph_free(*out);
	GB_TRY(gb_graph_new(out));
	for (uint32_t i = 0; i < gb_table_count(&log->chosen); i++) {
		const uint32_t *directory = (const void *)gb_table_key(&log->chosen, i);

		GB_TRY(add_directory(*out, log, *directory, commit));
		for (size_t k = 0; k < log->counted.count && onwards; k++)
			GB_TRY(choose(log, log->counted.items[k]));
	}
	return gb_graph_seal(*out);
}

/* A later parent may know a changed directory by any other name, so there all are needed. */
static int choose_changed(gb_directory_log *log, const gb_commit *commit, bool first_parent)
{
	const gb_commit_record *record = gb_timeline_record_of(log->timeline, commit);

	gb_table_release(&log->chosen);
	for (size_t i = 0; i < record->change_count; i++) {
		if (record->changes[i].before != NULL)
			GB_TRY(choose(log, log->directory_of.items[record->changes[i].old_node]));
		if (record->changes[i].after != NULL)
			GB_TRY(choose(log, log->directory_of.items[record->changes[i].new_node]));
	}
	for (uint32_t i = 0; i < log->files.count && !first_parent && commit->parent_count > 1; i++)
		GB_TRY(choose(log, i));
	return GB_OK;
}

static int diff_with_parent(gb_graph_diff *out, gb_directory_log *log, const gb_graph *old_graph,
                            gb_commit *commit, uint32_t parent_number, gb_error *err)
{
	gb_node_renames renames;
	gb_delta named = {0};
	int rc;

	GB_STEP(gb_timeline_renames(&renames, log->timeline, commit, parent_number, err));
	GB_STEP(
	    gb_timeline_name_changes(&named, log->timeline, commit, &(gb_edge_changes){0}, &renames));
	GB_STEP(gb_directories_diff(out, old_graph, log->new_graph, &named.renamed, log->depth));
done:
	gb_delta_release(&named);
	return rc;
}

static const gb_edge *find_across(const gb_graph *other, const uint32_t *in_other, uint32_t from,
                                  uint32_t to)
{
	if (from == GB_NONE || to == GB_NONE)
		return NULL;
	return gb_graph_find_edge(other, in_other[from], in_other[to]);
}

/* The node of a later parent's graph for a directory of the first parent's. */
static uint32_t in_side(const char *name, const gb_directory_log *log, const gb_graph_diff *diff,
                        const gb_graph *side, const gb_graph_diff *side_diff)
{
	const uint32_t merged = diff->new_of_old[gb_graph_find(log->old_graph, name)];

	return merged != GB_NONE ? side_diff->old_of_new[merged] : gb_graph_find(side, name);
}

static void keep_what_holds_against(gb_graph_diff *diff, const gb_directory_log *log,
                                    const gb_graph *side, const gb_graph_diff *side_diff)
{
	gb_delta *delta = &diff->delta;
	size_t added = 0;
	size_t removed = 0;
	size_t renamed = 0;

	for (size_t i = 0; i < delta->added.count; i++) {
		if (find_across(side, side_diff->old_of_new,
		                gb_graph_find(log->new_graph, delta->added.items[i].from),
		                gb_graph_find(log->new_graph, delta->added.items[i].to)) == NULL)
			delta->added.items[added++] = delta->added.items[i];
	}
	for (size_t i = 0; i < delta->removed.count; i++) {
		const gb_dependency *edge = &delta->removed.items[i];

		if (gb_graph_find_edge(side, in_side(edge->from, log, diff, side, side_diff),
		                       in_side(edge->to, log, diff, side, side_diff)) != NULL)
			delta->removed.items[removed++] = *edge;
	}
	for (size_t i = 0; i < delta->renamed.count; i++) {
		if (gb_graph_find(side, delta->renamed.items[i].to) == GB_NONE)
			delta->renamed.items[renamed++] = delta->renamed.items[i];
	}
	delta->added.count = added;
	delta->removed.count = removed;
	delta->renamed.count = renamed;
}

static int keep_merges_own(gb_graph_diff *diff, gb_directory_log *log, gb_commit *merge,
                           gb_error *err)
{
	gb_graph *side = NULL;
	gb_graph_diff side_diff = {0};
	int rc = GB_OK;

	for (uint32_t i = 1; i < merge->parent_count && !gb_delta_is_empty(&diff->delta); i++) {
		gb_graph_diff_release(&side_diff);
		GB_STEP(build_graph(&side, log, merge->parents[i], false));
		GB_STEP(diff_with_parent(&side_diff, log, side, merge, i, err));
		keep_what_holds_against(diff, log, side, &side_diff);
	}
done:
	gb_graph_diff_release(&side_diff);
	gb_graph_free(side);
	return rc;
}

static int keep_name(const char **name, gb_directory_log *log)
{
	return GB_ALLOCATED(*name = gb_table_intern(&log->timeline->other_names, *name));
}

static int keep_edges(gb_dependencies *edges, gb_directory_log *log, gb_commit *commit)
{
	for (size_t i = 0; i < edges->count; i++) {
		GB_TRY(keep_name(&edges->items[i].from, log));
		GB_TRY(keep_name(&edges->items[i].to, log));
		edges->items[i].commit = commit;
	}
	return GB_OK;
}

/* Makes the delta outlive the graphs. */
static int keep_delta(gb_delta *delta, gb_directory_log *log, gb_commit *commit)
{
	for (size_t i = 0; i < delta->renamed.count; i++) {
		GB_TRY(keep_name(&delta->renamed.items[i].from, log));
		GB_TRY(keep_name(&delta->renamed.items[i].to, log));
	}
	for (size_t i = 0; i < delta->unknown.count; i++)
		GB_TRY(keep_name(&delta->unknown.items[i], log));
	GB_TRY(keep_edges(&delta->added, log, commit));
	return keep_edges(&delta->removed, log, commit);
}

int gb_directory_log_changes(gb_delta *out, gb_directory_log *log, gb_commit *commit,
                             bool first_parent, gb_error *err)
{
	gb_graph_diff diff = {0};
	int rc;

	gb_delta_release(out);
	if (!may_change_directories(log, commit))
		return GB_OK;
	GB_STEP(choose_changed(log, commit, first_parent));
	GB_STEP(build_graph(&log->old_graph, log, gb_first_parent(commit), false));
	GB_STEP(build_graph(&log->new_graph, log, commit, false));
	GB_STEP(diff_with_parent(&diff, log, log->old_graph, commit, 0, err));
	if (!first_parent)
		GB_STEP(keep_merges_own(&diff, log, commit, err));
	if (gb_delta_is_empty(&diff.delta))
		goto done;
	GB_STEP(keep_delta(&diff.delta, log, commit));
	*out = diff.delta;
	diff.delta = (gb_delta){0};
done:
	gb_graph_diff_release(&diff);
	return rc;
}

static int mark_one_side(gb_log_entry *entry, gb_directory_log *log, bool made)
{
	const gb_dependencies *edges = made ? &entry->delta.added : &entry->delta.removed;
	gb_graph **graph = made ? &log->new_graph : &log->old_graph;

	gb_table_release(&log->chosen);
	for (size_t i = 0; i < edges->count; i++)
		GB_TRY(choose(log, gb_table_find_string(&log->names, edges->items[i].to)));
	GB_TRY(build_graph(graph, log, made ? entry->commit : gb_first_parent(entry->commit), true));
	return gb_mark_cycles(entry, *graph, made, log->timeline);
}

int gb_mark_directory_cycles(gb_log_entry *entry, gb_directory_log *log)
{
	GB_TRY(mark_one_side(entry, log, true));
	return mark_one_side(entry, log, false);
}

void gb_directory_log_release(gb_directory_log *log)
{
	for (size_t i = 0; i < log->files.count; i++)
		GB_RELEASE(&log->files.items[i]);
	GB_RELEASE(&log->files);
	GB_RELEASE(&log->directory_of);
	GB_RELEASE(&log->counts);
	GB_RELEASE(&log->counted);
	gb_table_release(&log->names);
	gb_table_release(&log->chosen);
	gb_graph_free(log->old_graph);
	gb_graph_free(log->new_graph);
}

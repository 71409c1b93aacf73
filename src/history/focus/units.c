/*
 * Where conditions are evaluated, a header has the includes that any unit takes in it. A focused
 * timeline then preprocesses a few units, its roots, and reads only the files that they enter. That
 * settles whether a commit has an edge, by the first of these that applies:
 *
 *   1. A root takes it, so it is there.
 *   2. No line of the file can name the target, so it is not.
 *   3. The whole graph of that one commit tells. If it has the edge, a unit that takes it becomes
 *      a root; if no unit does, only the whole timeline can follow it.
 *
 * A macro can name any file, so here the live graph has all paths of the commit.
 */
#include "history/focus/units.h"

#include "graph/reach.h"
#include "history/focus.h"
#include "source/database.h"

#include <string.h>

enum {
	MOST_WHOLE_GRAPHS = 24, /* which cost about as much as a whole tour */
	MOST_TRIED_UNITS = 16
};

static uint32_t moment_before(const gb_focus *focus, uint32_t moment)
{
	return focus->runs.items[moment].first < moment ? moment - 1 : focus->runs.items[moment].base;
}

/* Puts the paths that differ on the way between the two moments. */
static int move_to(gb_timeline *timeline, uint32_t moment, gb_error *err)
{
	gb_focus *focus = timeline->focus;
	uint32_t ends[] = {focus->walked, moment};
	const gb_live_graph_update *update;

	while (ends[0] != ends[1]) {
		uint32_t *later = &ends[ends[1] > ends[0]];

		for (size_t i = focus->runs.items[*later - 1].end; i < focus->runs.items[*later].end; i++)
			GB_TRY(gb_focus_put(timeline, focus->changed.items[i], moment, true));
		*later = moment_before(focus, *later);
	}
	focus->walked = moment;
	GB_TRY(gb_live_graph_refresh(&update, timeline->live, err));
	GB_TRY(gb_focus_grow(timeline));
	for (size_t i = 0; i < update->files.count; i++)
		focus->paths.items[update->files.items[i]].was_entered = true;
	return GB_OK;
}

int gb_focus_add_root(gb_timeline *timeline, const gb_commit *commit, uint32_t unit, gb_error *err)
{
	const uint32_t moment = gb_timeline_record_of(timeline, commit)->moment;
	const gb_version *file = gb_timeline_version(timeline, commit, unit);
	const char *name = gb_timeline_name(timeline, unit);
	const gb_source_options *options = gb_sources_options(timeline->sources);

	if (!gb_path_is_unit(options, name) || !gb_path_is_always_source(options, name))
		return GB_EUNFOCUSED;
	if (timeline->focus->paths.items[unit].is_root)
		return GB_OK;
	timeline->focus->paths.items[unit].is_root = true;
	/* The live graph looks at a file again only if its content changes. */
	GB_TRY(move_to(timeline, moment, err));
	GB_TRY(gb_focus_put(timeline, unit, moment, false));
	GB_TRY(move_to(timeline, moment, err));
	GB_TRY(gb_live_graph_put_source(timeline->live, unit, &file->blob));
	return move_to(timeline, moment, err);
}

int gb_focus_walk(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                  uint32_t node, gb_error *err)
{
	const uint32_t moment = gb_timeline_record_of(timeline, commit)->moment;

	if (moment != timeline->focus->walked)
		GB_TRY(move_to(timeline, moment, err));
	GB_TRY(gb_timeline_keep_version(out, timeline, node));
	if (*out == NULL)
		*out = gb_timeline_version(timeline, commit, node);
	return GB_OK;
}

/* Returns 0 if neither a line of the file nor a command can make the edge. */
static int may_lead_to(gb_timeline *timeline, const gb_scan *scan, uint32_t to)
{
	const gb_database *database = gb_sources_options(timeline->sources)->database;
	const char *target = gb_timeline_name(timeline, to);
	const size_t brackets = gb_timeline_is_external(timeline, to);
	gb_focus *focus = timeline->focus;
	const char *path =
	    gb_arena_copy(&timeline->arena, target + brackets, strlen(target) - 2 * brackets);
	uint32_t wanted;
	uint32_t name;

	if (database != NULL && gb_database_adds_includes(database))
		return 1;
	GB_TRY(GB_ALLOCATED(path));
	GB_TRY(gb_focus_name(&wanted, focus, path));
	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *line = &scan->directives[i];

		if (line->kind != GB_DIRECTIVE_INCLUDE)
			continue;
		GB_TRY(gb_focus_name(&name, focus, gb_scan_text(scan, line)));
		if (name == wanted || (line->flags & GB_INCLUDE_COMPUTED) != 0 ||
		    focus->names.items[name].aliases.count > 0)
			return 1;
	}
	return 0;
}

static int read_whole_graph(gb_timeline *timeline, const gb_commit *commit, gb_error *err)
{
	gb_focus *focus = timeline->focus;

	if (focus->graph_commit == commit)
		return GB_OK;
	if (++focus->graph_count > MOST_WHOLE_GRAPHS)
		return GB_EUNFOCUSED;
	gb_graph_free(focus->graph);
	focus->graph_commit = NULL;
	GB_TRY(gb_sources_graph(&focus->graph, timeline->sources, commit, err));
	focus->graph_commit = commit;
	return GB_OK;
}

/* Tries the nearest units that reach the file and do not skip the edge. */
static int find_root(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                     const gb_edge *edge, gb_node_pair ends, gb_error *err)
{
	const gb_graph *graph = timeline->focus->graph;
	gb_reach reach = {0};
	unsigned tried = 0;
	int rc;

	GB_STEP(gb_reach_init(&reach, graph));
	gb_reach_run(&reach, &edge->from, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < reach.count && tried < MOST_TRIED_UNITS; i++) {
		const gb_node *unit = &graph->nodes.items[reach.nodes[i]];

		if ((unit->flags & GB_NODE_UNIT) == 0 || gb_skips_have(unit->skips, edge->from, edge->to))
			continue;
		tried++;
		GB_STEP(gb_focus_add_root(timeline, commit, gb_timeline_find(timeline, unit->name), err));
		GB_STEP(gb_focus_walk(out, timeline, commit, ends.key, err));
		if (gb_version_find_arc(*out, ends.value) != NULL)
			goto done;
	}
	rc = GB_EUNFOCUSED;
done:
	gb_reach_release(&reach);
	return rc;
}

int gb_focus_witness(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                     uint32_t from, uint32_t to, gb_error *err)
{
	const char *name = gb_timeline_name(timeline, from);
	const gb_graph *graph;
	const gb_edge *edge;
	const gb_scan *scan;
	int rc;

	GB_TRY(gb_focus_walk(out, timeline, commit, from, err));
	if (gb_version_find_arc(*out, to) != NULL)
		return GB_OK;
	GB_TRY(gb_sources_scan(&scan, timeline->sources, name, &(*out)->blob, err));
	if (scan->obstacle != GB_OBSTACLE_NONE)
		return GB_EUNFOCUSED;
	rc = to != GB_NONE ? may_lead_to(timeline, scan, to) : 0;
	if (rc != 1)
		return rc;
	GB_TRY(read_whole_graph(timeline, commit, err));
	graph = timeline->focus->graph;
	edge = gb_graph_find_edge(graph, gb_graph_find(graph, name),
	                          gb_graph_find(graph, gb_timeline_name(timeline, to)));
	return edge != NULL ? find_root(out, timeline, commit, edge, (gb_node_pair){from, to}, err)
	                    : GB_OK;
}

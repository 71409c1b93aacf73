/* The store of versions, and the questions about one commit's graph. */
#include "history/internal.h"

int gb_timeline_new(gb_timeline **out, gb_sources *sources)
{
	gb_timeline *timeline = calloc(1, sizeof *timeline);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(timeline));
	timeline->sources = sources;
	rc = gb_live_graph_new(&timeline->project, sources);
	if (rc < 0)
		free(timeline);
	else
		*out = timeline;
	return rc;
}

void gb_timeline_free(gb_timeline *timeline)
{
	if (timeline == NULL)
		return;
	for (size_t node = 0; node < timeline->tracks.count; node++)
		GB_RELEASE(&timeline->tracks.items[node].periods);
	GB_RELEASE(&timeline->tracks);
	GB_RELEASE(&timeline->records);
	GB_RELEASE(&timeline->scratch_arcs);
	GB_RELEASE(&timeline->merge_renames);
	gb_table_release(&timeline->versions);
	gb_table_release(&timeline->arc_lists);
	gb_table_release(&timeline->merge_sides);
	gb_table_release(&timeline->other_names);
	gb_arena_release(&timeline->arena);
	gb_live_graph_free(timeline->project);
	free(timeline);
}

gb_repo *gb_timeline_repo(const gb_timeline *timeline)
{
	return gb_sources_repo(timeline->sources);
}

gb_sources *gb_timeline_sources(const gb_timeline *timeline)
{
	return timeline->sources;
}

uint32_t gb_timeline_node_count(const gb_timeline *timeline)
{
	return (uint32_t)timeline->tracks.count;
}

const char *gb_timeline_name(const gb_timeline *timeline, uint32_t node)
{
	return gb_live_graph_node(timeline->project, node).name;
}

uint32_t gb_timeline_find(const gb_timeline *timeline, const char *name)
{
	return gb_live_graph_find(timeline->project, name);
}

bool gb_timeline_is_external(const gb_timeline *timeline, uint32_t node)
{
	const char *name = gb_timeline_name(timeline, node);

	return name[0] == '<' && timeline->tracks.items[node].periods.count == 0;
}

bool gb_timeline_has_listed(const gb_timeline *timeline, const gb_commit *commit)
{
	return commit->index < timeline->records.count &&
	       gb_timeline_record_of(timeline, commit)->listed;
}

static int compare_arcs(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_arc *)a)->to, ((const gb_arc *)b)->to);
}

const gb_arc *gb_version_find_arc(const gb_version *version, uint32_t to)
{
	if (version == NULL || version->arc_count == 0)
		return NULL;
	return bsearch(&(gb_arc){.to = to}, version->arcs, version->arc_count, sizeof(gb_arc),
	               compare_arcs);
}

static const gb_version *version_by_number(const gb_timeline *timeline, uint32_t number)
{
	return number != GB_NONE ? (const void *)gb_table_key(&timeline->versions, number) : NULL;
}

static int store_arcs(gb_version *version, gb_timeline *timeline, uint32_t node)
{
	const gb_edge *edges;
	const size_t count = gb_live_graph_edges_of(&edges, timeline->project, node);
	uint32_t list;

	if (count == 0)
		return GB_OK;
	GB_TRY(GB_RESIZE(&timeline->scratch_arcs, count));
	for (size_t i = 0; i < count; i++) {
		timeline->scratch_arcs.items[i] = (gb_arc){edges[i].to, edges[i].line, edges[i].flags};
		timeline->tracks.items[edges[i].to].included = true;
	}
	GB_SORT(&timeline->scratch_arcs, compare_arcs);
	GB_TRY(gb_table_add(&list, &timeline->arc_lists, timeline->scratch_arcs.items,
	                    count * sizeof(gb_arc)));
	version->arcs = (const void *)gb_table_key(&timeline->arc_lists, list);
	version->arc_count = (uint32_t)count;
	return GB_OK;
}

_Static_assert(sizeof(gb_version) == sizeof(void *) + 3 * sizeof(uint32_t) + sizeof(gb_oid),
               "a version is a table key, so it may have no padding");

static int store_version(uint32_t *number, gb_timeline *timeline, uint32_t node)
{
	const gb_node file = gb_live_graph_node(timeline->project, node);
	gb_version version = {.size = file.size, .flags = file.flags};

	*number = GB_NONE;
	if (!gb_live_graph_has(timeline->project, node) || (file.flags & GB_NODE_EXTERNAL) != 0)
		return GB_OK;
	version.blob = gb_live_graph_entry(timeline->project, node).id;
	GB_TRY(store_arcs(&version, timeline, node));
	return gb_table_add(number, &timeline->versions, &version, sizeof version);
}

int gb_timeline_record(gb_file_changes *changes, gb_timeline *timeline, uint32_t node)
{
	gb_track *track = &timeline->tracks.items[node];
	const size_t count = track->periods.count;
	const uint32_t before = count > 0 ? track->periods.items[count - 1].version : GB_NONE;
	uint32_t after;

	if (count > 0 && track->periods.items[count - 1].moment == timeline->moment)
		return GB_OK;
	GB_TRY(store_version(&after, timeline, node));
	if (after == before)
		return GB_OK;
	GB_TRY(GB_PUSH(&track->periods, (gb_period){timeline->moment, after}));
	return GB_PUSH(changes, (gb_file_change){.old_node = before != GB_NONE ? node : GB_NONE,
	                                         .new_node = after != GB_NONE ? node : GB_NONE,
	                                         .before = version_by_number(timeline, before),
	                                         .after = version_by_number(timeline, after)});
}

const gb_version *gb_timeline_version(const gb_timeline *timeline, const gb_commit *commit,
                                      uint32_t node)
{
	const gb_period *periods;
	uint32_t moment;
	size_t low = 0;
	size_t high;

	if (commit == NULL || node >= timeline->tracks.count)
		return NULL;
	moment = gb_timeline_record_of(timeline, commit)->moment;
	periods = timeline->tracks.items[node].periods.items;
	high = timeline->tracks.items[node].periods.count;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (periods[middle].moment <= moment)
			low = middle + 1;
		else
			high = middle;
	}
	return low > 0 ? version_by_number(timeline, periods[low - 1].version) : NULL;
}

const gb_file_change *gb_timeline_changes(size_t *count, const gb_timeline *timeline,
                                          const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);

	*count = record->change_count;
	return record->changes;
}

int gb_timeline_copy_file(gb_graph *graph, const gb_timeline *timeline, uint32_t node,
                          const gb_version *version)
{
	uint32_t from;

	GB_TRY(gb_graph_add_node(&from, graph, gb_timeline_name(timeline, node), version->flags));
	graph->nodes.items[from].size = version->size;
	for (uint32_t i = 0; i < version->arc_count; i++) {
		const gb_arc *arc = &version->arcs[i];
		gb_edge edge = {.from = from, .line = arc->line, .flags = arc->flags};

		GB_TRY(
		    gb_graph_add_node(&edge.to, graph, gb_timeline_name(timeline, arc->to),
		                      gb_timeline_is_external(timeline, arc->to) ? GB_NODE_EXTERNAL : 0));
		GB_TRY(gb_graph_add_edge(graph, edge));
	}
	return GB_OK;
}

int gb_timeline_graph(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit)
{
	int rc;

	GB_TRY(gb_graph_new(out));
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const gb_version *version = gb_timeline_version(timeline, commit, node);

		if (version != NULL)
			GB_STEP(gb_timeline_copy_file(*out, timeline, node, version));
	}
	rc = gb_graph_seal(*out);
done:
	if (rc < 0) {
		gb_graph_free(*out);
		*out = NULL;
	}
	return rc;
}

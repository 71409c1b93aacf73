/* The store of versions, and the questions about one commit's graph. */
#include "history/internal.h"

#include "graph/rollup.h"
#include "history/focus/store.h"

#include <string.h>

enum {
	FEW_ARCS = 64
};

int gb_timeline_new(gb_timeline **out, gb_sources *sources)
{
	gb_timeline *timeline = calloc(1, sizeof *timeline);
	int rc;

	*out = NULL;
	GB_TRY(GB_ALLOCATED(timeline));
	timeline->sources = sources;
	rc = gb_live_graph_new(&timeline->live, sources);
	if (rc < 0)
		free(timeline);
	else
		*out = timeline;
	return rc;
}

static void free_one(gb_timeline *timeline)
{
	if (timeline == NULL)
		return;
	for (size_t node = 0; node < timeline->tracks.count; node++)
		GB_RELEASE(&timeline->tracks.items[node].periods);
	for (size_t i = 0; i < timeline->directories.count; i++) {
		GB_RELEASE(&timeline->directories.items[i].own_files);
		GB_RELEASE(&timeline->directories.items[i].all_files);
	}
	GB_RELEASE(&timeline->directories);
	GB_RELEASE(&timeline->tracks);
	GB_RELEASE(&timeline->records);
	GB_RELEASE(&timeline->starts);
	GB_RELEASE(&timeline->scratch_arcs);
	GB_RELEASE(&timeline->maps);
	gb_id_map_release(&timeline->likeliest_files);
	gb_id_map_release(&timeline->alike_blobs);
	gb_table_release(&timeline->versions);
	gb_table_release(&timeline->arc_lists);
	gb_table_release(&timeline->map_keys);
	gb_table_release(&timeline->directory_names);
	gb_arena_release(&timeline->arena);
	gb_live_graph_free(timeline->live);
	gb_focus_free(timeline->focus);
	free(timeline);
}

void gb_timeline_free(gb_timeline *timeline)
{
	free_one(timeline != NULL ? timeline->focused : NULL);
	free_one(timeline);
}

gb_repo *gb_timeline_repo(const gb_timeline *timeline)
{
	return gb_sources_repo(timeline->sources);
}

gb_sources *gb_timeline_sources(const gb_timeline *timeline)
{
	return timeline->sources;
}

bool gb_timeline_is_of_classes(const gb_timeline *timeline)
{
	return gb_sources_options(timeline->sources)->classes;
}

uint32_t gb_timeline_node_count(const gb_timeline *timeline)
{
	return (uint32_t)timeline->tracks.count;
}

const char *gb_timeline_name(const gb_timeline *timeline, uint32_t node)
{
	return gb_live_graph_node(timeline->live, node).name;
}

uint32_t gb_timeline_find(const gb_timeline *timeline, const char *name)
{
	return gb_live_graph_find(timeline->live, name);
}

int gb_timeline_intern(uint32_t *node, gb_timeline *timeline, const char *name)
{
	GB_TRY(gb_live_graph_intern(node, timeline->live, name));
	if (timeline->focus != NULL)
		return gb_focus_grow(timeline);
	return GB_RESIZE(&timeline->tracks, gb_live_graph_size(timeline->live));
}

bool gb_timeline_is_external(const gb_timeline *timeline, uint32_t node)
{
	const char *name = gb_timeline_name(timeline, node);

	return name[0] == '<' && timeline->tracks.items[node].periods.count == 0;
}

typedef struct named_node {
	const char *name; /* first, for gb_compare_strings() */
	uint32_t node;
} named_node;

int gb_timeline_sort_by_name(gb_ids *nodes, const gb_timeline *timeline)
{
	named_node *sorted;
	size_t count = 0;

	GB_TRY(GB_ALLOCATED(sorted = gb_calloc(nodes->count, sizeof *sorted)));
	for (size_t i = 0; i < nodes->count; i++)
		if (nodes->items[i] != GB_NONE)
			sorted[count++] =
			    (named_node){gb_timeline_name(timeline, nodes->items[i]), nodes->items[i]};
	gb_sort(sorted, count, sizeof *sorted, gb_compare_strings);
	for (nodes->count = 0; nodes->count < count; nodes->count++)
		nodes->items[nodes->count] = sorted[nodes->count].node;
	free(sorted);
	return GB_OK;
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

const char *gb_version_file(const gb_version *version)
{
	return version != NULL && version->place != NULL ? version->place->file : NULL;
}

static const gb_relation_place *find_relation(const gb_version *version, const char *to)
{
	const gb_relation_place *at =
	    version != NULL && version->place != NULL ? version->place->relations : NULL;

	while (at != NULL && at->to != NULL && strcmp(at->to, to) != 0)
		at++;
	return at != NULL && at->to != NULL ? at : NULL;
}

const char *gb_version_base_spelling(const gb_version *version, const char *base)
{
	const gb_relation_place *found = find_relation(version, base);

	return found != NULL && found->alias != NULL ? found->alias : base;
}

void gb_version_locate(gb_dependency *edge, const gb_version *version)
{
	const gb_relation_place *found = find_relation(version, edge->to);

	edge->file = found != NULL ? found->file : gb_version_file(version);
	if (found != NULL)
		edge->line = edge->kind == GB_KIND_BASE ? found->base_line : found->member_line;
}

void gb_timeline_locate(gb_dependencies *edges, const gb_timeline *timeline,
                        const gb_commit *commit)
{
	for (size_t i = 0; i < edges->count; i++)
		gb_version_locate(&edges->items[i],
		                  gb_timeline_version(timeline, commit,
		                                      gb_timeline_find(timeline, edges->items[i].from)));
}

bool gb_versions_share_targets(const gb_version *a, const gb_version *b)
{
	if (a == NULL || b == NULL || a->arc_count != b->arc_count)
		return false;
	for (uint32_t i = 0; a->arcs != b->arcs && i < a->arc_count; i++) {
		if (a->arcs[i].to != b->arcs[i].to ||
		    ((a->arcs[i].flags ^ b->arcs[i].flags) & GB_EDGE_RELATIONS) != 0)
			return false;
	}
	return true;
}

gb_dependency gb_timeline_dependency(const gb_timeline *timeline, uint32_t from, const gb_arc *arc)
{
	return gb_dependency_of(gb_timeline_name(timeline, from), gb_timeline_name(timeline, arc->to),
	                        arc->line, arc->flags);
}

static const gb_version *version_by_number(const gb_timeline *timeline, uint32_t number)
{
	return number != GB_NONE ? (const void *)gb_table_key(&timeline->versions, number) : NULL;
}

static int store_arcs(gb_version *version, gb_timeline *timeline, uint32_t node)
{
	const gb_edge *edges;
	const size_t count = gb_live_graph_edges_of(&edges, timeline->live, node);
	uint32_t list;

	if (count == 0)
		return GB_OK;
	GB_TRY(GB_RESIZE(&timeline->scratch_arcs, count));
	/* A file has few edges, which qsort() would take longer to set about. */
	for (size_t i = 0; i < count; i++) {
		gb_arc *arcs = timeline->scratch_arcs.items;
		size_t at = i;

		for (; count <= FEW_ARCS && at > 0 && arcs[at - 1].to > edges[i].to; at--)
			arcs[at] = arcs[at - 1];
		arcs[at] = (gb_arc){edges[i].to, edges[i].line, edges[i].flags};
		timeline->tracks.items[edges[i].to].included = true;
	}
	if (count > FEW_ARCS)
		GB_SORT(&timeline->scratch_arcs, compare_arcs);
	GB_TRY(gb_table_add(&list, &timeline->arc_lists, timeline->scratch_arcs.items,
	                    count * sizeof(gb_arc)));
	version->arcs = (const void *)gb_table_key(&timeline->arc_lists, list);
	version->arc_count = (uint32_t)count;
	return GB_OK;
}

_Static_assert(sizeof(gb_version) == 3 * sizeof(void *) + 5 * sizeof(uint32_t) + sizeof(gb_oid),
               "a version is a table key, so it may have no padding");

static int store_version(uint32_t *number, gb_timeline *timeline, uint32_t node)
{
	const gb_node file = gb_live_graph_node(timeline->live, node);
	gb_version version = {.size = file.size, .flags = file.flags, .code = file.code};

	*number = GB_NONE;
	if (!gb_live_graph_has(timeline->live, node) ||
	    ((file.flags & GB_NODE_EXTERNAL) != 0 && !gb_timeline_is_of_classes(timeline)))
		return GB_OK;
	if (file.file != NULL) {
		const gb_class_place place = gb_live_graph_place(timeline->live, node);

		GB_TRY(gb_table_add(number, &timeline->arc_lists, &place, sizeof place));
		version.place = (const void *)gb_table_key(&timeline->arc_lists, *number);
	}
	version.blob = gb_live_graph_entry(timeline->live, node).id;
	GB_TRY(store_arcs(&version, timeline, node));
	if (file.skips != NULL) {
		GB_TRY(gb_table_add(number, &timeline->arc_lists, file.skips,
		                    gb_skips_size(file.skips->count)));
		version.skips = (const void *)gb_table_key(&timeline->arc_lists, *number);
	}
	return gb_table_add(number, &timeline->versions, &version, sizeof version);
}

int gb_timeline_keep_version(const gb_version **out, gb_timeline *timeline, uint32_t node)
{
	uint32_t number;

	GB_TRY(store_version(&number, timeline, node));
	*out = version_by_number(timeline, number);
	return GB_OK;
}

/* Enters the file in the directory of this name, and makes that its own. */
static int enter_directory(gb_timeline *timeline, uint32_t node, const char *name, size_t size)
{
	uint32_t *directory = &timeline->tracks.items[node].directory;
	const uint32_t parent = *directory;
	const uint32_t level = parent != GB_NONE ? timeline->directories.items[parent].level + 1 : 1;

	GB_TRY(gb_table_add(directory, &timeline->directory_names, name, size));
	if (*directory == timeline->directories.count)
		GB_TRY(GB_PUSH(&timeline->directories, (gb_directory){.parent = parent, .level = level}));
	return GB_PUSH(&timeline->directories.items[*directory].all_files, node);
}

static int enter_directories(gb_timeline *timeline, uint32_t node)
{
	const char *name = gb_timeline_name(timeline, node);
	uint32_t *directory = &timeline->tracks.items[node].directory;

	*directory = GB_NONE;
	for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
		GB_TRY(enter_directory(timeline, node, name, (size_t)(slash - name)));
	if (*directory == GB_NONE)
		GB_TRY(enter_directory(timeline, node, GB_ROOT_DIRECTORY, strlen(GB_ROOT_DIRECTORY)));
	return GB_PUSH(&timeline->directories.items[*directory].own_files, node);
}

uint32_t gb_timeline_directory_of(const gb_timeline *timeline, uint32_t node, uint32_t depth)
{
	uint32_t directory = timeline->tracks.items[node].directory;

	if (timeline->tracks.items[node].periods.count == 0)
		return GB_NONE;
	while (depth > 0 && timeline->directories.items[directory].level > depth)
		directory = timeline->directories.items[directory].parent;
	return directory;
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
	if (count == 0)
		GB_TRY(enter_directories(timeline, node));
	GB_TRY(GB_PUSH(&track->periods, (gb_period){timeline->moment, after}));
	GB_TRY(GB_PUSH(&timeline->starts, (gb_period_start){timeline->moment, node}));
	return GB_PUSH(changes, (gb_file_change){.old_node = before != GB_NONE ? node : GB_NONE,
	                                         .new_node = after != GB_NONE ? node : GB_NONE,
	                                         .before = version_by_number(timeline, before),
	                                         .after = version_by_number(timeline, after)});
}

int gb_timeline_take_over(gb_timeline *timeline, const gb_commit *commit)
{
	gb_file_changes changes = {0};
	int rc;

	if (!gb_timeline_is_unused(timeline) ||
	    !gb_sources_hand_over(&timeline->live, timeline->sources, commit))
		return GB_OK;
	timeline->position = commit;
	timeline->moment++;
	GB_STEP(GB_RESIZE(&timeline->tracks, gb_live_graph_size(timeline->live)));
	for (uint32_t node = 0; node < timeline->tracks.count; node++, changes.count = 0)
		GB_STEP(gb_timeline_record(&changes, timeline, node));
done:
	GB_RELEASE(&changes);
	return rc;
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
	if (timeline->focus != NULL) {
		const gb_version *entry = gb_focus_entry(timeline, moment, node);

		return entry != NULL && entry->flags == 0 ? entry : NULL;
	}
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

/* Adds a file and its edges, or only those that lead into a set. */
static int copy_file(gb_graph *graph, const gb_timeline *timeline, uint32_t node,
                     const gb_version *version, const gb_node_set *only)
{
	uint32_t from;

	if (version == NULL)
		return GB_OK;
	GB_TRY(gb_graph_add_node(&from, graph, gb_timeline_name(timeline, node), version->flags));
	graph->nodes.items[from].size = version->size;
	graph->nodes.items[from].code = version->code;
	GB_TRY(gb_graph_set_file(graph, from, gb_version_file(version)));
	for (uint32_t i = 0; i < version->arc_count; i++) {
		const gb_arc *arc = &version->arcs[i];
		gb_edge edge = {.from = from, .line = arc->line, .flags = arc->flags};

		if (only != NULL && !only->has.items[arc->to])
			continue;
		GB_TRY(
		    gb_graph_add_node(&edge.to, graph, gb_timeline_name(timeline, arc->to),
		                      gb_timeline_is_external(timeline, arc->to) ? GB_NODE_EXTERNAL : 0));
		GB_TRY(gb_graph_add_edge(graph, edge));
	}
	return GB_OK;
}

static inline const gb_version *file_at(gb_graph_at graph, uint32_t node)
{
	return graph.files != NULL ? graph.files[node]
	                           : gb_timeline_version(graph.timeline, graph.commit, node);
}

static int copy_skips(gb_graph *graph, gb_graph_at at)
{
	const uint32_t count = gb_timeline_node_count(at.timeline);
	uint32_t *numbers = NULL;
	int rc = GB_OK;

	for (uint32_t unit = 0; unit < count; unit++) {
		const gb_version *file = file_at(at, unit);

		if (file == NULL || file->skips == NULL)
			continue;
		if (numbers == NULL) {
			GB_TRY(GB_ALLOCATED(numbers = gb_calloc(count, sizeof *numbers)));
			for (uint32_t node = 0; node < count; node++)
				numbers[node] = gb_graph_find(graph, gb_timeline_name(at.timeline, node));
		}
		GB_STEP(gb_graph_set_skips(graph, numbers[unit], file->skips, numbers));
	}
done:
	free(numbers);
	return rc;
}

static int copy_files(gb_graph *graph, const gb_node_set *set, gb_graph_at at)
{
	const uint32_t count = set != NULL ? set->count : gb_timeline_node_count(at.timeline);

	for (uint32_t i = 0; i < count; i++) {
		const uint32_t node = set != NULL ? set->nodes.items[i] : i;

		GB_TRY(copy_file(graph, at.timeline, node, file_at(at, node), set));
	}
	return set == NULL ? copy_skips(graph, at) : GB_OK;
}

int gb_node_set_graph(gb_graph **out, const gb_node_set *set, gb_graph_at graph)
{
	GB_TRY(gb_graph_new(out));
	return gb_graph_finish(out, copy_files(*out, set, graph));
}

int gb_timeline_graph(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit)
{
	return gb_node_set_graph(out, NULL, (gb_graph_at){.timeline = timeline, .commit = commit});
}

void gb_node_set_spread(gb_node_set *set, gb_graph_at graph)
{
	for (uint32_t i = 0; i < set->count; i++) {
		const uint32_t node = set->nodes.items[i];
		const gb_version *file = file_at(graph, node);

		for (uint32_t arc = 0; file != NULL && arc < file->arc_count; arc++) {
			const uint32_t to = file->arcs[arc].to;

			if (set->has.items[to] || file_at(graph, to) == NULL ||
			    gb_skips_have(graph.skips, node, to))
				continue;
			gb_node_set_add(set, to);
			set->previous.items[to] = node;
		}
	}
}

int gb_offer_file(gb_candidates *out, const gb_timeline *timeline, uint32_t node,
                  const gb_version *version)
{
	return GB_PUSH(out, (gb_candidate){gb_timeline_name(timeline, node), version->blob, GB_NONE,
	                                   version->place, gb_timeline_is_of_classes(timeline)});
}

int gb_timeline_are_alike(gb_timeline *timeline, uint32_t node, const gb_version *a,
                          const gb_version *b, gb_error *err)
{
	const gb_oid key[] = {a->blob, b->blob};
	gb_id_map *known = &timeline->alike_blobs;
	const uint32_t answer = gb_id_map_get(known, (const char *)key, sizeof key);
	gb_pairing pairing = {0};
	int rc;

	if (answer != GB_NONE)
		return (int)answer;
	GB_STEP(gb_offer_file(&pairing.deleted, timeline, node, a));
	GB_STEP(gb_offer_file(&pairing.added, timeline, node, b));
	GB_STEP(gb_pairing_solve(&pairing, gb_timeline_repo(timeline), GB_ALL_WORKERS, err));
	/* One blob may hold many classes. */
	if (a->place == NULL)
		GB_STEP(gb_id_map_put(known, (const char *)key, sizeof key,
		                      pairing.added.items[0].partner != GB_NONE));
	rc = pairing.added.items[0].partner != GB_NONE;
done:
	gb_pairing_release(&pairing);
	return rc;
}

#include "graph/graph.h"

#include <string.h>

enum {
	FEW_EDGES = 32
};

int gb_graph_new(gb_graph **out)
{
	return GB_ALLOCATED(*out = calloc(1, sizeof **out));
}

void gb_graph_free(gb_graph *graph)
{
	if (graph == NULL)
		return;
	GB_RELEASE(&graph->nodes);
	GB_RELEASE(&graph->edges);
	free(graph->out_start);
	free(graph->in_start);
	free(graph->in_edges);
	free(graph->node_of_name);
	gb_table_release(&graph->names);
	gb_arena_release(&graph->spellings);
	free(graph);
}

int gb_graph_add_node(uint32_t *id, gb_graph *graph, const char *name, uint32_t flags)
{
	GB_TRY(gb_table_add_string(id, &graph->names, name));
	if (*id == graph->nodes.count)
		GB_TRY(GB_PUSH(&graph->nodes, (gb_node){.name = gb_table_key(&graph->names, *id)}));
	graph->nodes.items[*id].flags |= flags;
	return GB_OK;
}

int gb_graph_add_edge(gb_graph *graph, gb_edge edge)
{
	if (edge.spelling != NULL)
		GB_TRY(GB_ALLOCATED(edge.spelling = gb_arena_strdup(&graph->spellings, edge.spelling)));
	return GB_PUSH(&graph->edges, edge);
}

static int compare_skips(const void *left, const void *right)
{
	const gb_skip *a = left;
	const gb_skip *b = right;

	return a->from != b->from ? GB_COMPARE(a->from, b->from) : GB_COMPARE(a->to, b->to);
}

/* Most lists are short, and one is sorted for each unit behind an edited header. */
void gb_skips_sort(gb_skip *items, size_t count)
{
	if (count > 64) {
		gb_sort(items, count, sizeof *items, compare_skips);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		const gb_skip moved = items[i];
		size_t at = i;

		for (; at > 0 && compare_skips(&moved, &items[at - 1]) < 0; at--)
			items[at] = items[at - 1];
		items[at] = moved;
	}
}

void gb_skips_renumber(gb_skips *skips, const uint32_t *numbers)
{
	for (uint32_t i = 0; i < skips->count; i++)
		skips->items[i] = (gb_skip){numbers[skips->items[i].from], numbers[skips->items[i].to]};
	gb_skips_sort(skips->items, skips->count);
}

int gb_graph_set_skips(gb_graph *graph, uint32_t node, const gb_skips *skips,
                       const uint32_t *numbers)
{
	gb_skips *copy;

	if (skips == NULL)
		return GB_OK;
	GB_TRY(
	    GB_ALLOCATED(copy = gb_arena_copy(&graph->spellings, skips, gb_skips_size(skips->count))));
	if (numbers != NULL)
		gb_skips_renumber(copy, numbers);
	graph->nodes.items[node].skips = copy;
	return GB_OK;
}

int gb_graph_set_file(gb_graph *graph, uint32_t node, const char *file)
{
	if (file == NULL)
		return GB_OK;
	return GB_ALLOCATED(graph->nodes.items[node].file = gb_arena_strdup(&graph->spellings, file));
}

int gb_graph_copy_node(uint32_t *id, gb_graph *graph, const gb_node *node)
{
	GB_TRY(gb_graph_add_node(id, graph, node->name, node->flags));
	graph->nodes.items[*id].size = node->size;
	graph->nodes.items[*id].code = node->code;
	GB_TRY(gb_graph_set_file(graph, *id, node->file));
	return gb_graph_set_skips(graph, *id, node->skips, NULL);
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp(((const gb_node *)a)->name, ((const gb_node *)b)->name);
}

static int compare_edges(const void *left, const void *right)
{
	const gb_edge *a = left;
	const gb_edge *b = right;

	if (a->from != b->from)
		return GB_COMPARE(a->from, b->from);
	return a->line != b->line ? GB_COMPARE(a->line, b->line) : GB_COMPARE(a->to, b->to);
}

static int number_nodes_by_name(gb_graph *graph)
{
	GB_TRY(GB_ALLOCATED(graph->node_of_name = gb_calloc(graph->nodes.count, sizeof(uint32_t))));
	GB_SORT(&graph->nodes, compare_nodes);
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		graph->node_of_name[gb_table_find_string(&graph->names, gb_graph_name(graph, node))] = node;
	for (size_t i = 0; i < graph->edges.count; i++) {
		graph->edges.items[i].from = graph->node_of_name[graph->edges.items[i].from];
		graph->edges.items[i].to = graph->node_of_name[graph->edges.items[i].to];
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_TRY(
		    gb_graph_set_skips(graph, node, graph->nodes.items[node].skips, graph->node_of_name));
	return GB_OK;
}

/* By counting, and then each node's edges among themselves. */
static int sort_edges(gb_graph *graph)
{
	const size_t count = graph->edges.count;
	uint32_t *ends = gb_calloc(graph->nodes.count + 1, sizeof *ends);
	gb_edge *unsorted = gb_calloc(count, sizeof *unsorted);
	gb_edge *edges = graph->edges.items;
	int rc;

	GB_STEP(ends != NULL ? GB_ALLOCATED(unsorted) : GB_ENOMEM);
	for (size_t i = 0; i < count; i++) {
		unsorted[i] = edges[i];
		ends[edges[i].from + 1]++;
	}
	for (size_t node = 0; node < graph->nodes.count; node++)
		ends[node + 1] += ends[node];
	for (size_t i = 0; i < count; i++)
		edges[ends[unsorted[i].from]++] = unsorted[i];
	for (uint32_t node = 0, start = 0; node < gb_graph_size(graph); start = ends[node++])
		if (ends[node] > start + 1)
			gb_sort(edges + start, ends[node] - start, sizeof *edges, compare_edges);
done:
	free(ends);
	free(unsorted);
	return rc;
}

static int merge_repeated_edges(gb_graph *graph)
{
	uint32_t *last_edge_to = gb_calloc(graph->nodes.count, sizeof *last_edge_to);
	gb_edge *edges = graph->edges.items;
	bool line_moved = false;
	uint32_t kept = 0;

	GB_TRY(GB_ALLOCATED(last_edge_to));
	for (size_t i = 0; i < graph->edges.count; i++) {
		gb_edge edge = edges[i];
		gb_edge *twin = &edges[last_edge_to[edge.to]];

		if (kept == 0 || twin->from != edge.from || twin->to != edge.to) {
			last_edge_to[edge.to] = kept;
			edges[kept++] = edge;
			continue;
		}
		edge.count += twin->count;
		twin->count = edge.count;
		/* One sure include makes the edge sure. */
		twin->flags &= edge.flags | ~(uint32_t)GB_EDGE_GUESSED;
		edge.flags &= twin->flags | ~(uint32_t)GB_EDGE_GUESSED;
		if ((twin->flags & ~edge.flags & GB_EDGE_CONDITIONAL) != 0) {
			*twin = edge;
			line_moved = true;
		}
	}
	graph->edges.count = kept;
	if (line_moved)
		GB_SORT(&graph->edges, compare_edges);
	free(last_edge_to);
	return GB_OK;
}

static int index_edges(gb_graph *graph)
{
	const size_t size = graph->nodes.count;

	GB_TRY(GB_ALLOCATED(graph->out_start = gb_calloc(size + 1, sizeof(uint32_t))));
	GB_TRY(GB_ALLOCATED(graph->in_start = gb_calloc(size + 1, sizeof(uint32_t))));
	GB_TRY(GB_ALLOCATED(graph->in_edges = gb_calloc(graph->edges.count, sizeof(uint32_t))));
	for (size_t i = 0; i < graph->edges.count; i++) {
		graph->out_start[graph->edges.items[i].from + 1]++;
		graph->in_start[graph->edges.items[i].to]++;
	}
	for (size_t node = 0; node < size; node++) {
		graph->out_start[node + 1] += graph->out_start[node];
		graph->in_start[node + 1] += graph->in_start[node];
	}
	/* in_start holds the ends; filling backwards turns them into starts. */
	for (size_t i = graph->edges.count; i-- > 0;)
		graph->in_edges[--graph->in_start[graph->edges.items[i].to]] = (uint32_t)i;
	return GB_OK;
}

int gb_graph_seal(gb_graph *graph)
{
	GB_TRY(number_nodes_by_name(graph));
	GB_TRY(sort_edges(graph));
	GB_TRY(merge_repeated_edges(graph));
	return index_edges(graph);
}

int gb_graph_finish(gb_graph **graph, int rc)
{
	if (rc >= 0)
		rc = gb_graph_seal(*graph);
	if (rc < 0) {
		gb_graph_free(*graph);
		*graph = NULL;
	}
	return rc;
}

uint32_t gb_graph_find(const gb_graph *graph, const char *name)
{
	const uint32_t id = gb_table_find_string(&graph->names, name);

	return id != GB_NONE && graph->node_of_name != NULL ? graph->node_of_name[id] : id;
}

const gb_edge *gb_graph_find_edge(const gb_graph *graph, uint32_t from, uint32_t to)
{
	uint32_t low;
	uint32_t high;

	if (from == GB_NONE || to == GB_NONE)
		return NULL;
	/* A file's own edges lie together, and those into a popular header all over the graph. */
	if (graph->out_start[from + 1] - graph->out_start[from] <= FEW_EDGES) {
		for (uint32_t i = graph->out_start[from]; i < graph->out_start[from + 1]; i++)
			if (graph->edges.items[i].to == to)
				return &graph->edges.items[i];
		return NULL;
	}
	low = graph->in_start[to];
	high = graph->in_start[to + 1];
	while (low < high) {
		const uint32_t middle = low + (high - low) / 2;
		const gb_edge *edge = &graph->edges.items[graph->in_edges[middle]];

		if (edge->from == from)
			return edge;
		if (edge->from < from)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

gb_dependency gb_dependency_of(const char *from, const char *to, uint32_t line, uint32_t flags)
{
	return (gb_dependency){.from = from,
	                       .to = to,
	                       .line = line,
	                       .conditional = (flags & GB_EDGE_CONDITIONAL) != 0,
	                       .guessed = (flags & GB_EDGE_GUESSED) != 0,
	                       .kind = (flags & GB_EDGE_IMPORT) != 0   ? GB_KIND_IMPORT
	                               : (flags & GB_EDGE_EMBED) != 0  ? GB_KIND_EMBED
	                               : (flags & GB_EDGE_BASE) != 0   ? GB_KIND_BASE
	                               : (flags & GB_EDGE_MEMBER) != 0 ? GB_KIND_MEMBER
	                                                               : GB_KIND_INCLUDE};
}

gb_dependency gb_graph_dependency(const gb_graph *graph, const gb_edge *edge)
{
	gb_dependency named = gb_dependency_of(gb_graph_name(graph, edge->from),
	                                       gb_graph_name(graph, edge->to), edge->line, edge->flags);

	named.count = edge->count;
	named.file = graph->nodes.items[edge->from].file;
	return named;
}

int gb_dependencies_add_missing(gb_dependencies *out, gb_dependency edge, uint32_t flags,
                                const uint32_t *other_flags)
{
	const uint32_t missing = other_flags != NULL ? flags & ~*other_flags : flags;

	if ((flags & GB_EDGE_RELATIONS) == 0)
		return other_flags == NULL ? GB_PUSH(out, edge) : GB_OK;
	for (edge.kind = GB_KIND_BASE; edge.kind <= GB_KIND_MEMBER; edge.kind++) {
		if ((missing & gb_flag_of_kind(edge.kind)) != 0)
			GB_TRY(GB_PUSH(out, edge));
	}
	return GB_OK;
}

int gb_compare_dependencies(const void *left, const void *right)
{
	const gb_dependency *a = left;
	const gb_dependency *b = right;
	const int order = strcmp(a->from, b->from);

	return order != 0 ? order : strcmp(a->to, b->to);
}

int gb_compare_relations(const void *left, const void *right)
{
	const gb_dependency *a = left;
	const gb_dependency *b = right;
	const int order = gb_compare_dependencies(a, b);

	return order != 0 ? order : GB_COMPARE(a->kind, b->kind);
}

const gb_dependency *gb_dependencies_find(const gb_dependencies *sorted, const char *from,
                                          const char *to)
{
	const gb_dependency key = {.from = from, .to = to};
	const gb_dependency *found;

	if (sorted->count == 0)
		return NULL;
	found = bsearch(&key, sorted->items, sorted->count, sizeof key, gb_compare_dependencies);
	return found != NULL && found != sorted->items && gb_compare_dependencies(found - 1, &key) == 0
	           ? found - 1
	           : found;
}

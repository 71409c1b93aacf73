/* The external headers and directory dependencies that only one of the releases has. */
#include "commands/notes/release_pair.h"
#include "graph/cycles.h"
#include "graph/rollup.h"
#include "source/language.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* Of <boost/any.hpp> that is "<boost"; a header with no directory stands for itself. */
static size_t library_size(const char *external)
{
	return strcspn(external, "/");
}

static int add_library(gb_table *libraries, const char *external)
{
	uint32_t id;

	return GB_MIN(gb_table_add(&id, libraries, external, library_size(external)), GB_OK);
}

/*
 * Prefers an unconditional include to a conditional one, and then one in a public file.
 * NULL if the other release may have one too.
 */
static const gb_edge *best_include_of(const gb_release_side *side, uint32_t node)
{
	const gb_graph *graph = side->graph;
	const gb_edge *best = NULL;
	int best_rank = -1;

	for (uint32_t i = graph->in_start[node]; i < graph->in_start[node + 1]; i++) {
		const gb_edge *edge = &graph->edges.items[graph->in_edges[i]];
		const int rank =
		    ((edge->flags & GB_EDGE_CONDITIONAL) == 0 ? 2 : 0) + gb_side_ships(side, edge->from);

		if (gb_side_reads_alone(side, edge->from))
			return NULL;
		if (rank > best_rank && !gb_side_resolves_elsewhere(side, edge)) {
			best = edge;
			best_rank = rank;
		}
	}
	return best;
}

static int add_external(gb_added_or_removed *out, const gb_release_side *side, uint32_t node,
                        const gb_table *libraries)
{
	const char *name = gb_graph_name(side->graph, node);
	const gb_edge *edge = best_include_of(side, node);
	gb_external external = {.is_public = gb_reach_has(&side->reach, node)};
	char *spelling;

	if (edge == NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(spelling = strndup(name + 1, strlen(name) - 2)));
	external.edge = gb_graph_dependency(side->graph, edge);
	external.is_system = gb_is_system_header(spelling, strlen(spelling));
	external.minor = !external.is_system &&
	                 (gb_table_find(libraries, name, library_size(name)) != GB_NONE ||
	                  (*gb_path_extension(spelling) != '\0' && !gb_is_header_path(spelling)));
	free(spelling);
	return GB_PUSH(&out->externals, external);
}

static int compare_externals(const void *left, const void *right)
{
	const gb_external *a = left;
	const gb_external *b = right;
	int order = GB_COMPARE(a->minor, b->minor);

	order = order != 0 ? order : GB_COMPARE(a->is_system, b->is_system);
	order = order != 0 ? order : GB_COMPARE(b->is_public, a->is_public);
	order = order != 0 ? order : GB_COMPARE(a->edge.conditional, b->edge.conditional);
	return order != 0 ? order : strcmp(a->edge.to, b->edge.to);
}

/* The first header of a library speaks for the others. */
static int mark_repeated_libraries(gb_added_or_removed *out, gb_table *libraries)
{
	GB_SORT(&out->externals, compare_externals);
	for (size_t i = 0; i < out->externals.count; i++) {
		gb_external *external = &out->externals.items[i];
		const char *name = external->edge.to;

		if (external->is_system || external->minor)
			continue;
		external->minor = gb_table_find(libraries, name, library_size(name)) != GB_NONE;
		GB_TRY(add_library(libraries, name));
	}
	GB_SORT(&out->externals, compare_externals);
	return GB_OK;
}

/* An include of <src/gone.h> is a broken one, and names no other library. */
static int add_own_library(gb_table *libraries, const char *path)
{
	gb_buf spelling = {0};
	int rc;

	gb_buf_printf(&spelling, "<%s",
	              gb_starts_with(path, "include/") ? strchr(path, '/') + 1 : path);
	rc = spelling.failed ? GB_ENOMEM : add_library(libraries, spelling.data);
	gb_buf_release(&spelling);
	return rc;
}

static int find_externals(gb_added_or_removed *out, gb_release_side *side)
{
	const gb_graph *other = side->other->graph;
	gb_table libraries = {0};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(other); node++)
		if (gb_graph_has_flag(other, node, GB_NODE_EXTERNAL))
			GB_STEP(add_library(&libraries, gb_graph_name(other, node)));
	for (uint32_t node = 0; node < gb_graph_size(side->graph); node++)
		if (gb_is_header_node(side->graph, node))
			GB_STEP(add_own_library(&libraries, gb_graph_name(side->graph, node)));
	gb_reach_run(&side->reach, side->public_headers.items, side->public_headers.count, GB_FORWARD);
	for (uint32_t node = 0; node < gb_graph_size(side->graph); node++)
		if (gb_graph_has_flag(side->graph, node, GB_NODE_EXTERNAL) && side->twin[node] == GB_NONE)
			GB_STEP(add_external(out, side, node, &libraries));
	rc = mark_repeated_libraries(out, &libraries);
done:
	gb_table_release(&libraries);
	return rc;
}

typedef struct directory_edge {
	gb_dependency edge;

	bool is_public;
} directory_edge;

typedef struct directory_search {
	const gb_release_side *side;
	gb_graph *own;
	gb_graph *other;
	bool *settled; /* by edge of `own` */
	gb_buf name;
	GB_ARRAY(directory_edge) found;
} directory_search;

static uint32_t directory_of(directory_search *search, uint32_t file)
{
	if (gb_graph_has_flag(search->side->graph, file, GB_NODE_EXTERNAL))
		return GB_NONE;
	gb_rollup_directory(&search->name, gb_graph_name(search->side->graph, file), 0);
	return gb_graph_find(search->own, gb_buf_text(&search->name));
}

static const gb_edge *directory_edge_of(directory_search *search, const gb_edge *edge)
{
	const uint32_t from = directory_of(search, edge->from);

	return gb_graph_find_edge(search->own, from, directory_of(search, edge->to));
}

/* Only between directories that both releases have: a new directory's dependencies are no news. */
static int add_directory_edge(directory_search *search, const gb_edge *file_edge)
{
	const gb_edge *edge = directory_edge_of(search, file_edge);
	directory_edge found;
	uint32_t from;
	uint32_t to;

	if (edge == NULL || search->settled[edge - search->own->edges.items])
		return GB_OK;
	search->settled[edge - search->own->edges.items] = true;
	found = (directory_edge){gb_graph_dependency(search->own, edge),

	                         gb_side_ships(search->side, file_edge->from)};
	from = gb_graph_find(search->other, found.edge.from);
	to = gb_graph_find(search->other, found.edge.to);
	if (from == GB_NONE || to == GB_NONE || gb_graph_find_edge(search->other, from, to) != NULL)
		return GB_OK;
	return GB_PUSH(&search->found, found);
}

static int compare_directory_edges(const void *left, const void *right)
{
	const directory_edge *a = left;
	const directory_edge *b = right;
	int order = GB_COMPARE(b->is_public, a->is_public);

	order = order != 0 ? order : GB_COMPARE(b->edge.count, a->edge.count);
	return order != 0 ? order : gb_compare_dependencies(&a->edge, &b->edge);
}

static int keep_directory_edges(gb_added_or_removed *out, gb_notes *notes, directory_search *search)
{

	GB_SORT(&search->found, compare_directory_edges);
	for (size_t i = 0; i < search->found.count; i++) {
		gb_dependency edge = search->found.items[i].edge;

		GB_TRY(GB_ALLOCATED(edge.from = gb_arena_strdup(&notes->strings, edge.from)));
		GB_TRY(GB_ALLOCATED(edge.to = gb_arena_strdup(&notes->strings, edge.to)));
		GB_TRY(GB_PUSH(&out->directories, edge));
		out->public_directory_count += search->found.items[i].is_public ? 1 : 0;
	}
	return GB_OK;
}

static int find_directories(gb_added_or_removed *out, gb_notes *notes, const gb_release_side *side)
{
	const gb_graph *graph = side->graph;
	directory_search search = {.side = side};
	int rc;

	GB_STEP(gb_rollup(&search.own, graph, 0));
	GB_STEP(gb_rollup(&search.other, side->other->graph, 0));
	GB_STEP(GB_ALLOCATED(search.settled = gb_calloc(search.own->edges.count, sizeof(bool))));
	for (size_t i = 0; i < graph->edges.count; i++)
		if (gb_side_has_alone(side, &graph->edges.items[i]))
			GB_STEP(add_directory_edge(&search, &graph->edges.items[i]));
	GB_STEP(gb_buf_status(&search.name));
	rc = keep_directory_edges(out, notes, &search);
done:
	gb_graph_free(search.own);
	gb_graph_free(search.other);
	free(search.settled);
	gb_buf_release(&search.name);
	GB_RELEASE(&search.found);
	return rc;
}

int gb_notes_find_added_or_removed(gb_added_or_removed *out, gb_notes *notes, gb_release_side *side,
                                   gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	GB_STEP(find_externals(out, side));
	for (size_t i = 0; i < out->externals.count; i++)
		GB_STEP(GB_PUSH(&edges, &out->externals.items[i].edge));
	GB_STEP(gb_side_credit(side, notes, &edges, NULL, err));
	GB_STEP(find_directories(out, notes, side));
	edges.count = 0;
	GB_STEP(gb_edge_list_add(&edges, out->directories.items, out->directories.count));
	rc = gb_side_credit(side, notes, &edges, &(gb_credit_options){.directories = true}, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

/* The include cycles that only one of the releases has. */

typedef struct cycle_search {
	gb_release_side *side;
	const struct cycle_search *other;
	gb_components cycles;
	bool *is_news; /* by component */
} cycle_search;

/* The component of the other release that has the file, or GB_NONE. */
static uint32_t other_component(const cycle_search *own, uint32_t node)
{
	const uint32_t twin = own->side->twin[node];

	return twin != GB_NONE ? own->other->cycles.of_node[twin] : GB_NONE;
}

/* Whether the edge lies on a cycle here, and its files share none in the other release. */
static bool joins_anew(const cycle_search *own, const gb_edge *edge)
{
	const uint32_t before = other_component(own, edge->from);

	return gb_edge_is_in_cycle(&own->cycles, edge) &&
	       (before == GB_NONE || before != other_component(own, edge->to)) &&
	       gb_side_has_alone(own->side, edge);
}

static int find_news(cycle_search *own)
{
	const gb_graph *graph = own->side->graph;

	GB_TRY(GB_ALLOCATED(own->is_news = gb_calloc(own->cycles.count, sizeof *own->is_news)));
	for (size_t i = 0; i < graph->edges.count; i++)
		own->is_news[own->cycles.of_node[graph->edges.items[i].from]] |=
		    joins_anew(own, &graph->edges.items[i]);
	return GB_OK;
}

/* The one old component that had all of this one's files that are not new; else GB_NONE. */
static uint32_t forerunner_of(const cycle_search *after, uint32_t component)
{
	uint32_t found = GB_NONE;

	for (uint32_t i = after->cycles.start[component]; i < after->cycles.start[component + 1]; i++) {
		const uint32_t old = other_component(after, after->cycles.members[i]);

		if (old != GB_NONE && found != GB_NONE && old != found)
			return GB_NONE;
		found = old != GB_NONE ? old : found;
	}
	return found;
}

/* Where a new file took an old one's place in a cycle, that cycle neither came nor went. */
static void drop_successions(cycle_search *after, cycle_search *before)
{
	for (uint32_t component = 0; component < after->cycles.count; component++) {
		const uint32_t old = after->is_news[component] ? forerunner_of(after, component) : GB_NONE;

		if (old != GB_NONE && before->is_news[old])
			after->is_news[component] = before->is_news[old] = false;
	}
}

static bool is_wanted(void *context, const gb_edge *edge)
{
	const cycle_search *own = context;

	return own->is_news[own->cycles.of_node[edge->from]] && joins_anew(own, edge);
}

static bool is_changed(void *context, const gb_edge *edge)
{
	return gb_side_twin_edge(context, edge) == NULL;
}

static int add_cycles(gb_added_or_removed *out, const gb_notes *notes, cycle_search *own,
                      gb_error *err)
{
	const gb_cycle_query query = {.graph = own->side->graph,
	                              .range = gb_comparison_range(&notes->comparison),
	                              .removed = own->side->is_old,
	                              .changed = {is_changed, own->side},
	                              .wanted = {is_wanted, own}};

	return gb_credit_cycles(&out->cycles, &query, notes->comparison.timeline, err);
}

int gb_notes_find_cycles(gb_notes *notes, gb_release_pair *releases, gb_error *err)
{
	cycle_search before = {.side = &releases->before};
	cycle_search after = {.side = &releases->after, .other = &before};
	int rc;

	before.other = &after;
	GB_STEP(gb_components_find(&before.cycles, releases->before.graph, (gb_edge_filter){0}));
	GB_STEP(gb_components_find(&after.cycles, releases->after.graph, (gb_edge_filter){0}));
	GB_STEP(find_news(&before));
	GB_STEP(find_news(&after));
	drop_successions(&after, &before);
	GB_STEP(add_cycles(&notes->added, notes, &after, err));
	rc = add_cycles(&notes->removed, notes, &before, err);
done:
	gb_components_release(&before.cycles);
	gb_components_release(&after.cycles);
	free(before.is_news);
	free(after.is_news);
	return rc;
}

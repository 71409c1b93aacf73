/*
 * A directory edge can exist without being drawn: Doxygen draws one at the subject only for files
 * directly in it. But it shows a directory as a node of another's graph only if that one uses it.
 */
#include "commands/review/internal.h"
#include "util/path.h"

/* A claim under the names of the side that does not draw it. */
typedef struct wanted_edge {
	const gb_site_facts *site;
	const char *from;
	const char *to;
} wanted_edge;

/* Whether the graph has `path` or a directory above it as a node that does not hold the subject. */
static uint32_t node_above(const gb_doxygen_graph *generated, const char *path)
{
	for (uint32_t node = 0; node < gb_graph_size(generated->graph); node++) {
		const char *name = gb_graph_name(generated->graph, node);

		if (node != generated->root && gb_path_is_within(path, name))
			return node;
	}
	return GB_NONE;
}

/* Between two nodes that are not the subject, every edge is drawn. */
static bool would_be_drawn(wanted_edge wanted)
{
	for (size_t i = 0; i < wanted.site->graphs.count; i++) {
		const gb_doxygen_graph *generated = wanted.site->graphs.items[i];
		const uint32_t from = gb_graph_find(generated->graph, wanted.from);
		const uint32_t to = from != GB_NONE ? gb_graph_find(generated->graph, wanted.to) : GB_NONE;

		if (to != GB_NONE && from != generated->root && to != generated->root &&
		    generated->edges_known &&
		    (wanted.site->draws_outside_edges ||
		     gb_path_is_within(wanted.from, generated->subject)))
			return true;
	}
	return false;
}

/* The count from a directory to its own subdirectory takes in those of its other subdirectories. */
static gb_review_reason find_edge_to_subdirectory(const gb_doxygen_graph *own, uint32_t node,
                                                  bool has_subdirectories)
{
	const gb_graph *graph = own->graph;

	if (!own->edges_known)
		return GB_REASON_MAP_ONLY;
	for (uint32_t i = graph->in_start[node]; i < graph->in_start[node + 1]; i++)
		if (gb_path_is_within(gb_graph_name(graph, graph->edges.items[graph->in_edges[i]].from),
		                      own->subject))
			return GB_REASON_REDRAWN;
	return has_subdirectories ? GB_REASON_UNCONFIRMED : GB_REASON_NONE;
}

static bool has_guessed_names(const gb_doxygen_graph *generated)
{
	for (uint32_t node = 0; node < gb_graph_size(generated->graph); node++)
		if (generated->nodes[node].guessed)
			return true;
	return false;
}

static bool is_missing_directory(const gb_site *site, const gb_node_facts *here,
                                 const gb_node_facts *there)
{
	return !there->drawn && !here->guessed && gb_site_has_pages(site) &&
	       !gb_site_has_page(site, here->page);
}

gb_review_reason gb_find_directory_edge(const gb_site_review *self, gb_drawn_edge drawn)
{
	const gb_facts *facts = &self->facts[GB_FAMILY_DIRECTORIES];
	const gb_side there = gb_other_side(drawn.side);
	const gb_node_facts *from_here = gb_facts_node(facts, drawn.side, drawn.from);
	const gb_node_facts *to_here = gb_facts_node(facts, drawn.side, drawn.to);
	const gb_node_facts *from = gb_facts_node(facts, there, from_here->twin);
	const gb_node_facts *to = gb_facts_node(facts, there, to_here->twin);
	const wanted_edge wanted = {&facts->sides[there], gb_table_key(&facts->names, from_here->twin),
	                            gb_table_key(&facts->names, to_here->twin)};
	const gb_doxygen_graph *own = from->own[0];
	const uint32_t node = own != NULL ? gb_graph_find(own->graph, wanted.to) : GB_NONE;

	if (node != GB_NONE && !gb_path_is_within(wanted.to, wanted.from))
		return GB_REASON_REDRAWN;
	if (node != GB_NONE)
		return find_edge_to_subdirectory(own, node, to->red);
	if (would_be_drawn(wanted))
		return GB_REASON_NONE;
	if (from->unreadable)
		return GB_REASON_UNREADABLE;
	if (is_missing_directory(self->sites[there], from_here, from) ||
	    is_missing_directory(self->sites[there], to_here, to))
		return GB_REASON_NONE;
	if (own != NULL)
		return node_above(own, wanted.to) == GB_NONE && !to_here->guessed && !has_guessed_names(own)
		           ? GB_REASON_NONE
		           : GB_REASON_UNCONFIRMED;
	/* A directory that uses any other has a graph. */
	return from_here->own[0] != NULL && from->degrees[0] == 0 && !self->partial[there] &&
	               (wanted.site->kinds != 0 || gb_site_count(self->sites[there]) > 0)
	           ? GB_REASON_NONE
	           : GB_REASON_UNCONFIRMED;
}

#include "doxygen/doxygen_graph.h"

#include "graph/reach.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

static const struct {
	const char *name;
	gb_family family;
} kinds[GB_DOXYGEN_KINDS] = {[GB_DOXYGEN_DIRECTORY] = {"directory", GB_FAMILY_DIRECTORIES},
                             [GB_DOXYGEN_INCLUDES] = {"includes", GB_FAMILY_FILES},
                             [GB_DOXYGEN_INCLUDED_BY] = {"included-by", GB_FAMILY_FILES},
                             [GB_DOXYGEN_INHERITANCE] = {"inheritance", GB_FAMILY_CLASSES},
                             [GB_DOXYGEN_COLLABORATION] = {"collaboration", GB_FAMILY_CLASSES},
                             [GB_DOXYGEN_HIERARCHY] = {"hierarchy", GB_FAMILY_CLASSES},
                             [GB_DOXYGEN_CALLS] = {"call", GB_FAMILY_FUNCTIONS},
                             [GB_DOXYGEN_CALLERS] = {"caller", GB_FAMILY_FUNCTIONS},
                             [GB_DOXYGEN_OTHER] = {"other", GB_FAMILY_OTHER}},
  relations[GB_RELATIONS] = {[GB_RELATION_DIRECTORY] = {"directory", GB_FAMILY_DIRECTORIES},
                             [GB_RELATION_INCLUDE] = {"include", GB_FAMILY_FILES},
                             [GB_RELATION_BASE] = {"base", GB_FAMILY_CLASSES},
                             [GB_RELATION_MEMBER] = {"member", GB_FAMILY_CLASSES},
                             [GB_RELATION_TEMPLATE] = {"template", GB_FAMILY_CLASSES},
                             [GB_RELATION_CALL] = {"call", GB_FAMILY_FUNCTIONS},
                             [GB_RELATION_OTHER] = {"other", GB_FAMILY_OTHER}};

const char *gb_doxygen_graph_kind_name(gb_doxygen_graph_kind kind)
{
	return kinds[kind].name;
}

gb_family gb_doxygen_graph_family(gb_doxygen_graph_kind kind)
{
	return kinds[kind].family;
}

const char *gb_relation_name(gb_relation relation)
{
	return relations[relation].name;
}

gb_family gb_relation_family(gb_relation relation)
{
	return relations[relation].family;
}

static uint32_t shared_nodes(const gb_graph *a, const gb_graph *b)
{
	const gb_graph *smaller = gb_graph_size(a) <= gb_graph_size(b) ? a : b;
	const gb_graph *larger = smaller == a ? b : a;
	uint32_t count = 0;

	for (uint32_t node = 0; node < gb_graph_size(smaller); node++)
		count += gb_graph_find(larger, gb_graph_name(smaller, node)) != GB_NONE;
	return count;
}

/* Whether two graphs of one file name have one subject, which moved or got another label. */
static bool has_moved(const gb_doxygen_graph *a, const gb_doxygen_graph *b)
{
	if (gb_short_name_size(a->stem) > 0 && a->root != GB_NONE)
		return gb_doxygen_graph_family(a->kind) == GB_FAMILY_FUNCTIONS &&
		       strcmp(a->subject, b->subject) == 0 &&
		       gb_functions_share_page(&a->nodes[a->root], &b->nodes[b->root]);
	if (strcmp(a->stem, b->stem) != 0 || a->kind == GB_DOXYGEN_HIERARCHY)
		return false;
	return a->kind == GB_DOXYGEN_OTHER ||
	       (a->nodes[a->root].page[0] != '\0' &&
	        gb_doxygen_graph_family(a->kind) != GB_FAMILY_DIRECTORIES) ||
	       strcmp(gb_path_basename(a->subject), gb_path_basename(b->subject)) == 0;
}

uint64_t gb_doxygen_graph_pairing_score(const gb_doxygen_graph *a, const gb_doxygen_graph *b)
{
	enum {
		SAME_LAYOUT = 1,
		SHARED_NODE = 2,
		STEM_SHIFT = 40,
		SUBJECT_SHIFT = 41
	};
	bool same_subject;
	bool moved;
	uint64_t shared;

	if (a->kind != b->kind || !gb_doxygen_graph_is_read(a) || !gb_doxygen_graph_is_read(b) ||
	    a->leftover || b->leftover)
		return 0;
	same_subject = strcmp(a->subject, b->subject) == 0;
	moved = has_moved(a, b);
	if (!same_subject && !moved && a->root != GB_NONE)
		return 0;
	shared = shared_nodes(a->graph, b->graph);
	/* A class hierarchy must keep one class; a graph of another tool, most of its nodes. */
	if (!same_subject && !moved &&
	    (shared == 0 || (a->kind == GB_DOXYGEN_OTHER &&
	                     2 * shared <= GB_MAX(gb_graph_size(a->graph), gb_graph_size(b->graph)))))
		return 0;
	return (uint64_t)same_subject << SUBJECT_SHIFT | (uint64_t)moved << STEM_SHIFT |
	       shared * SHARED_NODE | (a->file->layout == b->file->layout ? SAME_LAYOUT : 0);
}

uint32_t gb_doxygen_graph_match_node(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                     uint32_t node)
{
	const uint32_t namesake = gb_graph_find(other->graph, gb_graph_name(self->graph, node));
	const gb_doxygen_graph_node *known = &self->nodes[node];
	const bool is_class = gb_doxygen_graph_family(self->kind) == GB_FAMILY_CLASSES;

	if (namesake != GB_NONE)
		return namesake;
	if (node == self->root)
		return other->root;
	for (uint32_t i = 0; known->page[0] != '\0' && i < gb_graph_size(other->graph); i++) {
		/* The instances of a template share its page. */
		if (is_class && !known->guessed && !other->nodes[i].guessed)
			continue;
		if (strcmp(other->nodes[i].page, known->page) == 0 && gb_page_is_stable(known->page) &&
		    gb_graph_find(self->graph, gb_graph_name(other->graph, i)) == GB_NONE)
			return i;
	}
	return GB_NONE;
}

size_t gb_short_name_size(const char *name)
{
	const size_t size = name[0] == 'a' ? 1 + strspn(name + 1, "0123456789") : 0;
	const char *rest = name + size;

	if (size < strlen("a00042") || size > strlen("a000000042"))
		return 0;
	/* A call graph adds its anchor, but a00042_8h is the long name of a00042.h. */
	return strchr(".#", *rest) != NULL || gb_starts_with(rest, "_a") || gb_starts_with(rest, "_ga")
	           ? size
	           : 0;
}

bool gb_page_is_stable(const char *page)
{
	return page[0] != '\0' && gb_short_name_size(page) == 0;
}

bool gb_functions_share_page(const gb_doxygen_graph_node *a, const gb_doxygen_graph_node *b)
{
	return strcmp(a->page + gb_short_name_size(a->page), b->page + gb_short_name_size(b->page)) ==
	           0 &&
	       strcmp(a->home, b->home) == 0;
}

const gb_edge *gb_doxygen_graph_match_edge(const gb_doxygen_graph *other,
                                           const gb_doxygen_graph *self, uint32_t edge)
{
	const gb_edge *known = &self->graph->edges.items[edge];

	return gb_graph_find_edge(other->graph, gb_doxygen_graph_match_node(other, self, known->from),
	                          gb_doxygen_graph_match_node(other, self, known->to));
}

bool gb_doxygen_graph_is_truncated(const gb_doxygen_graph *self)
{
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		if (self->nodes[node].red)
			return self->kind != GB_DOXYGEN_DIRECTORY;
	return false;
}

bool gb_doxygen_graph_may_hide_node(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                    uint32_t node)
{
	const gb_graph *graph = self->graph;

	if (!gb_doxygen_graph_is_read(other) ||
	    (other->nameless > 0 && self->nodes[node].page[0] == '\0'))
		return true;
	/* It can be hidden only behind a neighbour that is truncated, or is missing itself. */
	if (!gb_doxygen_graph_is_truncated(other))
		return false;
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		uint32_t neighbour;

		if (edge->from != node && edge->to != node)
			continue;
		neighbour =
		    gb_doxygen_graph_match_node(other, self, edge->from == node ? edge->to : edge->from);
		if (neighbour == GB_NONE || other->nodes[neighbour].red)
			return true;
	}
	return !self->edges_known;
}

bool gb_doxygen_graph_may_hide_edge(const gb_doxygen_graph *other, const gb_doxygen_graph *self,
                                    uint32_t edge)
{
	const gb_edge *known = &self->graph->edges.items[edge];
	uint32_t from;
	uint32_t to;

	if (!gb_doxygen_graph_is_read(other) || !other->edges_known)
		return true;
	from = gb_doxygen_graph_match_node(other, self, known->from);
	to = gb_doxygen_graph_match_node(other, self, known->to);
	if (other->kind == GB_DOXYGEN_DIRECTORY)
		return from == other->root && to != GB_NONE &&
		       !gb_path_is_within(gb_graph_name(other->graph, to), other->subject);
	if (other->nameless > 0 && (from == GB_NONE || to == GB_NONE) &&
	    self->nodes[from == GB_NONE ? known->from : known->to].page[0] == '\0')
		return true;
	if ((from != GB_NONE && (to != GB_NONE || other->nodes[from].all_out)) ||
	    (to != GB_NONE && other->nodes[to].all_in))
		return false;
	return (from != GB_NONE || gb_doxygen_graph_may_hide_node(other, self, known->from)) &&
	       (to != GB_NONE || gb_doxygen_graph_may_hide_node(other, self, known->to));
}

/*
 * Whether all of the node's edges are drawn. No red border proves that only for a linked node
 * outside a map: Doxygen never makes other nodes red, and a map has no colours. A root always has
 * all its neighbours, or Doxygen would have written no graph.
 */
static bool is_whole(const gb_doxygen_graph *self, uint32_t node)
{
	if (self->nodes[node].red || !self->edges_known)
		return false;
	return node == self->root ||
	       (self->file->format != GB_GRAPH_FILE_MAP && self->nodes[node].page[0] != '\0');
}

/* It has all bases of the root's ancestors and all subclasses of its descendants, but no more. */
static int mark_inheritance(gb_doxygen_graph *self)
{
	gb_reach reach;

	GB_TRY(gb_reach_init(&reach, self->graph));
	gb_reach_run(&reach, &self->root, 1, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		self->nodes[reach.nodes[i]].all_out = is_whole(self, reach.nodes[i]);
	gb_reach_run(&reach, &self->root, 1, GB_BACKWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		self->nodes[reach.nodes[i]].all_in = is_whole(self, reach.nodes[i]);
	gb_reach_release(&reach);
	return GB_OK;
}

int gb_doxygen_graph_mark_complete_nodes(gb_doxygen_graph *self)
{
	const gb_doxygen_graph_kind kind = self->kind;

	if (kind == GB_DOXYGEN_DIRECTORY)
		return GB_OK;
	for (uint32_t id = 0; id < gb_graph_size(self->graph); id++) {
		gb_doxygen_graph_node *node = &self->nodes[id];

		if (node->red || !self->edges_known)
			self->graph->nodes.items[id].flags |= GB_NODE_UNKNOWN;
		if (kind == GB_DOXYGEN_OTHER)
			node->all_out = node->all_in = self->edges_known;
		else if (kind == GB_DOXYGEN_HIERARCHY)
			node->all_in = self->edges_known; /* a tree has no node limit */
		else if (kind == GB_DOXYGEN_INCLUDED_BY || kind == GB_DOXYGEN_CALLERS)
			node->all_in = is_whole(self, id);
		else if (kind != GB_DOXYGEN_INHERITANCE)
			node->all_out = is_whole(self, id);
	}
	return kind == GB_DOXYGEN_INHERITANCE ? mark_inheritance(self) : GB_OK;
}

void gb_doxygen_graph_free(gb_doxygen_graph *self)
{
	if (self == NULL)
		return;
	gb_graph_free(self->graph);
	gb_arena_release(&self->arena);
	free(self);
}

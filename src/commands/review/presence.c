/*
 * An edge that the other site does not draw may still exist there. It is absent only if some graph
 * would have had to draw it. Say the new site draws b.h -> c.h, and the old graph of a.h does not:
 *
 *   in the old site                          the edge is
 *   some other graph draws it                redrawn: no change
 *   some graph draws all the edges of b.h    added
 *   there is no page for b.h or for c.h      added
 *   b.h has a red border wherever it is      unknown: truncated
 *
 * Directory edges have rules of their own. Doxygen draws an edge at the subject only for the files
 * directly in it, but it shows another directory as a node only if the subject uses it.
 */
#include "commands/review/presence.h"

#include "util/path.h"
#include "util/text.h"

/* A directory edge under the names of the side that does not draw it. */
typedef struct wanted_edge {
	const gb_site_facts *site;
	const char *from;
	const char *to;
} wanted_edge;

/* The node, other than the root, that is `path` or a directory above it; or GB_NONE. */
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

/* An edge to a subdirectory of the subject may be drawn from any directory within the subject. */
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

static gb_review_reason find_directory_edge(const gb_site_review *self, gb_drawn_edge drawn)
{
	const gb_facts *facts = &self->facts[GB_FAMILY_DIRECTORIES];
	const gb_side there = gb_other_side(drawn.side);
	const gb_node_facts *from_here = gb_facts_node(facts, drawn.side, drawn.from);
	const gb_node_facts *to_here = gb_facts_node(facts, drawn.side, drawn.to);
	const gb_node_facts *from = gb_facts_node(facts, there, from_here->twin);
	const gb_node_facts *to = gb_facts_node(facts, there, to_here->twin);
	const wanted_edge wanted = {&facts->sides[there], gb_facts_text(facts, from_here->twin),
	                            gb_facts_text(facts, to_here->twin)};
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

/* A node as each side knows it. */
typedef struct both_sides {
	const gb_node_facts *here;
	const gb_node_facts *there;
} both_sides;

static gb_facts *facts_of(gb_site_review *self, gb_drawn_edge drawn)
{
	return &self->facts[gb_relation_family(drawn.relation)];
}

static both_sides look_at(const gb_facts *facts, gb_side side, uint32_t name)
{
	const gb_node_facts *here = gb_facts_node(facts, side, name);

	return (both_sides){here, gb_facts_node(facts, gb_other_side(side), here->twin)};
}

static bool has_no_page(const gb_site_review *self, gb_side side, both_sides node)
{
	const gb_site *site = self->sites[gb_other_side(side)];

	return !node.there->drawn && !node.here->external && gb_page_is_stable(node.here->page) &&
	       gb_site_has_pages(site) &&
	       (node.here->reuses_page || !gb_site_has_page(site, node.here->page));
}

/* Whether `<spelling>` is how an include of `path` shows while Doxygen cannot resolve it. */
static bool spells(const char *spelling, const char *path)
{

	if (*spelling++ != '<' || path[0] == '<')
		return false;
	while (gb_starts_with(spelling, "../") || gb_starts_with(spelling, "./"))
		spelling = strchr(spelling, '/') + 1;
	return gb_path_ends_with(path, strlen(path), spelling, strcspn(spelling, ">"));
}

/* The same #include, resolved on one side only, as when a namesake makes it ambiguous. */
static bool is_resolved_otherwise(const gb_facts *facts, gb_drawn_edge drawn)
{
	const gb_side there = gb_other_side(drawn.side);
	const gb_doxygen_graph *own = look_at(facts, drawn.side, drawn.from).there->own[0];
	const char *target = gb_facts_text(facts, drawn.to);

	if (own == NULL || drawn.relation != GB_RELATION_INCLUDE)
		return false;
	for (uint32_t i = own->graph->out_start[own->root]; i < own->graph->out_start[own->root + 1];
	     i++) {
		const uint32_t name = gb_facts_name(facts, own, own->graph->edges.items[i].to);
		const char *other = gb_facts_text(facts, name);

		if ((spells(target, other) || spells(other, target)) &&
		    gb_facts_edge(facts, drawn.side, drawn.from, gb_facts_twin(facts, there, name)) == NULL)
			return true;
	}
	return false;
}

/* A template instance or a library's class brings its old edges along when it enters a graph. */
static bool enters_with_its_node(const gb_facts *facts, gb_drawn_edge drawn)
{
	const both_sides from = look_at(facts, drawn.side, drawn.from);

	if (facts->family != GB_FAMILY_CLASSES || from.there->drawn)
		return false;
	if (gb_page_is_stable(from.here->page))
		return gb_table_find_string(&facts->sides[gb_other_side(drawn.side)].pages,
		                            from.here->page) != GB_NONE;
	return from.here->page[0] == '\0' || (strchr(gb_facts_text(facts, drawn.from), '<') != NULL &&
	                                      from.here->own[0] == NULL && from.here->own[1] == NULL);
}

/* Recent versions of Doxygen draw many functions as calling themselves although they do not. */
static bool is_false_recursion(const gb_site_review *self, const gb_facts *facts,
                               gb_drawn_edge drawn)
{
	const gb_site_facts *site = &facts->sides[drawn.side];

	return drawn.relation == GB_RELATION_CALL && drawn.from == drawn.to &&
	       (self->recent_doxygen ||
	        (site->loops > 1 && 3 * (size_t)site->loops > site->edges.count));
}

static bool is_ruled_out(const gb_site_review *self, const gb_facts *facts, gb_drawn_edge drawn)
{
	const both_sides from = look_at(facts, drawn.side, drawn.from);
	const both_sides to = look_at(facts, drawn.side, drawn.to);
	const uint32_t relation = 1U << drawn.relation;
	const gb_doxygen_graph *own = from.there->own[0];

	if ((from.there->all_out & relation) != 0 &&
	    (from.there->names_all || to.here->page[0] != '\0'))
		return true;
	if ((to.there->all_in & relation) != 0 && (to.there->names_all || from.here->page[0] != '\0'))
		return true;
	/* Even a map without edges has every linked neighbour of its root. */
	if (own != NULL && gb_page_is_stable(to.here->page) && facts->family == GB_FAMILY_FILES &&
	    gb_facts_find_twin(facts, drawn.side, drawn.to, own) == GB_NONE)
		return true;
	return has_no_page(self, drawn.side, from) || has_no_page(self, drawn.side, to);
}

typedef struct root_edges {
	uint32_t edges;
	uint32_t present;
	uint32_t absent;
} root_edges;

static gb_relation first_relation(uint32_t relations)
{
	return relations != 0 ? (gb_relation)__builtin_ctz(relations) : GB_RELATION_MEMBER;
}

/* What the other side says of the edges at the root of a graph that it lacks. */
static root_edges count_root_edges(const gb_site_review *self, gb_side side,
                                   const gb_doxygen_graph *generated)
{
	const gb_facts *facts = &self->facts[gb_doxygen_graph_family(generated->kind)];
	const gb_graph *graph = generated->graph;
	const bool inward = gb_kind_shows_users(generated->kind);
	root_edges found = {0};

	if (!generated->edges_known)
		return (root_edges){.edges = gb_graph_size(graph) + generated->nameless - 1};
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];
		gb_drawn_edge drawn = {.side = side,
		                       .relation = first_relation(generated->edges[i].relations)};

		if ((inward ? edge->to : edge->from) != generated->root || edge->from == edge->to)
			continue;
		drawn.from = gb_facts_name(facts, generated, edge->from);
		drawn.to = gb_facts_name(facts, generated, edge->to);
		found.edges++;
		if (gb_facts_twin_edge(facts, side, drawn.from, drawn.to) != NULL)
			found.present++;
		else if (is_ruled_out(self, facts, drawn))
			found.absent++;
	}
	return found;
}

/* Whether the root is over half way to the node limit; it seldom doubles its neighbours at once. */
static bool is_near_limit(const gb_facts *facts, both_sides root, bool inward, uint32_t edges)
{
	return 2 * (GB_MAX(edges, root.there->degrees[inward]) + 1) > facts->least_limit;
}

static bool has_node_limit(gb_doxygen_graph_kind kind)
{
	return kind != GB_DOXYGEN_DIRECTORY && kind != GB_DOXYGEN_HIERARCHY && kind != GB_DOXYGEN_OTHER;
}

int gb_may_be_dropped(bool *out, gb_site_review *self, gb_side side,
                      const gb_doxygen_graph *generated, gb_error *err)
{
	const gb_facts *facts = &self->facts[gb_doxygen_graph_family(generated->kind)];
	gb_site *site = self->sites[gb_other_side(side)];
	const bool inward = gb_kind_shows_users(generated->kind);
	uint32_t listed = GB_NONE;
	both_sides root;
	root_edges edges;

	*out = false;
	if (!has_node_limit(generated->kind) || (gb_site_count(site) == 0 && !gb_site_has_pages(site)))
		return GB_OK;
	root = look_at(facts, side, gb_facts_name(facts, generated, generated->root));
	if (root.there->own[inward] != NULL || has_no_page(self, side, root) ||
	    (facts->family != GB_FAMILY_FILES && facts->sides[gb_other_side(side)].kinds == 0))
		return GB_OK;
	if (generated->kind == GB_DOXYGEN_INCLUDES && gb_page_is_stable(root.here->page))
		GB_TRY(gb_site_listed_includes(
		    &listed, site, root.there->drawn ? root.there->page : root.here->page, err));
	edges = count_root_edges(self, side, generated);
	if (listed != GB_NONE)
		*out = listed > 0;
	else
		*out = (edges.present > 0 || edges.absent == 0) &&
		       is_near_limit(facts, root, inward, edges.edges);
	return GB_OK;
}

/* Doxygen writes no graph without edges, so a missing one can mean that the last edge went. */
static int explain_missing_graph(gb_review_reason *out, gb_site_review *self, gb_drawn_edge drawn,
                                 gb_error *err)
{
	const gb_facts *facts = facts_of(self, drawn);
	const gb_side there = gb_other_side(drawn.side);
	const gb_doxygen_graph *own = gb_facts_node(facts, drawn.side, drawn.from)->own[0];
	const gb_site *site = self->sites[there];
	bool dropped;

	*out = GB_REASON_UNCONFIRMED;
	if (own == NULL || self->partial[there] ||
	    ((facts->sides[there].kinds & 1U << own->kind) == 0 &&
	     !(own->kind == GB_DOXYGEN_INCLUDES && gb_site_has_pages(site))))
		return GB_OK;
	GB_TRY(gb_may_be_dropped(&dropped, self, drawn.side, own, err));
	if (dropped)
		*out = GB_REASON_NODE_LIMIT;
	else if (!look_at(facts, drawn.side, drawn.from).there->has_edges[0])
		*out = GB_REASON_NONE;
	return GB_OK;
}

int gb_find_on_other_side(gb_review_reason *out, gb_site_review *self, gb_drawn_edge drawn,
                          gb_error *err)
{
	const gb_facts *facts = facts_of(self, drawn);
	const gb_edge_facts *edge = gb_facts_twin_edge(facts, drawn.side, drawn.from, drawn.to);
	const gb_node_facts *from = look_at(facts, drawn.side, drawn.from).there;
	/* Graphs that Doxygen no longer writes stay behind in many sites, with edges long gone. */
	const bool exists = edge != NULL && !drawn.ruled_out &&
	                    (edge->vague || (edge->relations & 1U << drawn.relation) != 0);

	if (exists || enters_with_its_node(facts, drawn) || is_resolved_otherwise(facts, drawn) ||
	    is_false_recursion(self, facts, drawn))
		*out = GB_REASON_REDRAWN;
	else if (drawn.relation == GB_RELATION_DIRECTORY)
		*out = find_directory_edge(self, drawn);
	else if (drawn.ruled_out || is_ruled_out(self, facts, drawn))
		*out = GB_REASON_NONE;
	else if (from->unreadable)
		*out = GB_REASON_UNREADABLE;
	else if (from->red)
		*out = GB_REASON_TRUNCATED;
	else if (from->own[0] != NULL)
		*out = GB_REASON_MAP_ONLY;
	else
		return explain_missing_graph(out, self, drawn, err);
	return GB_OK;
}

static void note_missing(gb_site_review *self, gb_side side, const gb_doxygen_graph *generated,
                         bool unreadable)
{
	gb_facts *facts = &self->facts[gb_doxygen_graph_family(generated->kind)];
	const gb_side there = gb_other_side(side);
	const bool inward = gb_kind_shows_users(generated->kind);
	const uint32_t name = gb_facts_name(facts, generated, generated->root);
	const both_sides root = look_at(facts, side, name);
	root_edges edges;

	if (unreadable) {
		gb_facts_node(facts, there, root.here->twin)->unreadable |= !inward;
		return;
	}
	/* Overloads share a name, and class graphs come and go with their settings. */
	if (root.there->own[inward] != NULL || facts->family != GB_FAMILY_FILES)
		return;
	edges = count_root_edges(self, side, generated);
	self->partial[there] |=
	    root.there->has_edges[inward] && !is_near_limit(facts, root, inward, edges.edges);
}

void gb_note_missing_graphs(gb_site_review *self)
{
	for (size_t i = 0; i < self->pairs.count; i++) {
		for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
			const gb_doxygen_graph *generated = self->pairs.items[i].generated[side];
			const gb_doxygen_graph *other = self->pairs.items[i].generated[gb_other_side(side)];

			if (generated != NULL && generated->root != GB_NONE && !generated->leftover &&
			    (other == NULL || !gb_doxygen_graph_is_read(other)))
				note_missing(self, side, generated, other != NULL);
		}
	}
}

#include "commands/review/judge.h"

#include "commands/review/pairing.h"
#include "commands/review/presence.h"
#include "commands/review/twins.h"
#include "util/text.h"

#include <xxhash.h>

static bool have_same_nodes(const gb_doxygen_graph *a, const gb_doxygen_graph *b)
{
	for (uint32_t node = 0; node < gb_graph_size(a->graph); node++)
		if (strcmp(gb_graph_name(a->graph, node), gb_graph_name(b->graph, node)) != 0)
			return false;
	return true;
}

bool gb_pair_is_alike(const gb_pair *pair)
{
	const gb_doxygen_graph *a = pair->generated[GB_OLD];
	const gb_doxygen_graph *b = pair->generated[GB_NEW];

	if (a == NULL || b == NULL || !gb_doxygen_graph_is_read(a) || !gb_doxygen_graph_is_read(b) ||
	    a->nameless != b->nameless || gb_graph_size(a->graph) != gb_graph_size(b->graph) ||
	    a->graph->edges.count != b->graph->edges.count || !have_same_nodes(a, b))
		return false;
	for (size_t i = 0; i < a->graph->edges.count; i++) {
		const gb_edge *before = &a->graph->edges.items[i];
		const gb_edge *after = &b->graph->edges.items[i];

		if (before->from != after->from || before->to != after->to ||
		    before->count != after->count || a->edges[i].relations != b->edges[i].relations)
			return false;
	}
	return true;
}

/* Sums of hashes, so that the order of the shapes does not count. */
typedef struct shape_hashes {
	uint64_t labels;
	uint64_t tooltips;
	uint64_t numbers;
	uint64_t truncated;
	bool has_doxygens_ids;
} shape_hashes;

static uint64_t hash_text(const char *text)
{
	return text[0] != '\0' ? XXH3_64bits(text, strlen(text)) : 0;
}

static shape_hashes hash_shapes(const gb_doxygen_graph *generated)
{
	shape_hashes sums = {0};

	for (size_t i = 0; i < generated->file->shapes.count; i++) {
		const gb_shape *shape = &generated->file->shapes.items[i];

		if (shape->type != GB_SHAPE_EDGE) {
			sums.labels += hash_text(shape->label);
			sums.tooltips += hash_text(shape->tooltip);
		}
		sums.numbers = sums.numbers * 31 + hash_text(shape->id) + hash_text(shape->name) +
		               hash_text(shape->href);
		sums.has_doxygens_ids |= gb_starts_with(shape->id, "Node0");
	}
	for (size_t i = 0; i < generated->graph->edges.count; i++)
		sums.labels += hash_text(generated->edges[i].label);
	for (uint32_t node = 0;
	     generated->kind != GB_DOXYGEN_DIRECTORY && node < gb_graph_size(generated->graph); node++)
		sums.truncated += generated->nodes[node].red;
	return sums;
}

/* A directory map has its counts as the tooltips of its edges. */
static uint64_t hash_counts(const gb_graph_file *map)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < map->shapes.count; i++)
		if (map->shapes.items[i].type == GB_SHAPE_EDGE)
			sum = sum * 31 + hash_text(map->shapes.items[i].tooltip);
	return sum;
}

static bool shows_everything(const gb_doxygen_graph *generated)
{
	return generated->nameless == 0 &&
	       (generated->edges_known ||
	        (gb_graph_size(generated->graph) <= 2 && generated->kind != GB_DOXYGEN_DIRECTORY));
}

/* A map that lacks edges or names is noise only if its DOT checksum or its layout is the same. */
static int is_unmoved(bool *out, gb_site_review *self, const gb_pair *pair, gb_error *err)
{
	const gb_graph_file *maps[2];
	bool has_pictures = true;
	bool same_picture;

	GB_TRY(gb_same_file(out, self, pair, GB_FILE_MD5, err));
	if (*out && gb_site_path(self->sites[GB_NEW], pair->graphs[GB_NEW], GB_FILE_MD5) != NULL)
		return GB_OK;
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_TRY(gb_site_graph_file(&maps[side], self->sites[side], pair->graphs[side], GB_FILE_MAP,
		                          err));
		has_pictures &=
		    gb_site_path(self->sites[side], pair->graphs[side], GB_FILE_PICTURE) != NULL;
	}
	GB_TRY(gb_same_file(&same_picture, self, pair, GB_FILE_PICTURE, err));
	*out = maps[GB_OLD] != NULL && maps[GB_NEW] != NULL &&
	       maps[GB_OLD]->layout == maps[GB_NEW]->layout && (same_picture || !has_pictures) &&
	       hash_counts(maps[GB_OLD]) == hash_counts(maps[GB_NEW]);
	return GB_OK;
}

static bool has_other_graphviz(const gb_graph_file *a, const gb_graph_file *b)
{
	return a->graphviz[0] != '\0' && b->graphviz[0] != '\0' &&
	       strcmp(a->graphviz, b->graphviz) != 0;
}

static gb_review_reason first_difference(const gb_site_review *self, const gb_doxygen_graph *a,
                                         const gb_doxygen_graph *b)
{
	const shape_hashes before = hash_shapes(a);
	const shape_hashes after = hash_shapes(b);
	const bool same_path = strcmp(a->stem, b->stem) == 0 && !self->folder_moved;

	if (a->file == b->file)
		return same_path ? GB_REASON_FORMATTING : GB_REASON_RENUMBERING;
	if (a->file->format != b->file->format)
		return GB_REASON_FORMATTING;
	if (before.truncated != after.truncated)
		return GB_REASON_TRUNCATED;
	if (self->doxygen_changed || has_other_graphviz(a->file, b->file) ||
	    before.has_doxygens_ids != after.has_doxygens_ids)
		return GB_REASON_TOOL;
	if (before.labels != after.labels)
		return GB_REASON_LABEL;
	if (before.tooltips != after.tooltips)
		return GB_REASON_TOOLTIP;
	if (a->file->layout != b->file->layout)
		return GB_REASON_LAYOUT;
	return before.numbers != after.numbers || !same_path ? GB_REASON_RENUMBERING
	                                                     : GB_REASON_FORMATTING;
}

static int explain_noise(gb_review_reason *out, gb_site_review *self, const gb_pair *pair,
                         gb_error *err)
{
	bool unmoved = true;

	if (!shows_everything(pair->generated[GB_OLD]) || !shows_everything(pair->generated[GB_NEW]))
		GB_TRY(is_unmoved(&unmoved, self, pair, err));
	*out = unmoved ? first_difference(self, pair->generated[GB_OLD], pair->generated[GB_NEW])
	               : GB_REASON_MAP_ONLY;
	return GB_OK;
}

typedef struct judgement {
	gb_site_review *review;
	const gb_facts *facts;
	const gb_pair *pair;
	gb_review_graph *graph;
	bool changed; /* in a way that is no edge */
	bool redrawn;
	gb_review_reason doubt;
} judgement;

/* NULL if that side lacks the graph or cannot read it. */
static const gb_doxygen_graph *readable_graph(const gb_pair *pair, gb_side side)
{
	const gb_doxygen_graph *generated = pair->generated[side];

	return generated != NULL && gb_doxygen_graph_is_read(generated) ? generated : NULL;
}

static const char *name_on(const judgement *self, gb_side wanted, gb_side side, uint32_t name)
{
	const gb_node_facts *node = gb_facts_node(self->facts, side, name);
	const gb_node_facts *twin = gb_facts_node(self->facts, gb_other_side(side), node->twin);
	const bool twin_is_better =
	    node->guessed && !twin->guessed && !gb_facts_is_renamed(self->facts, side, name);

	return gb_facts_text(self->facts, wanted != side || twin_is_better ? node->twin : name);
}

static gb_dependency edge_on(const judgement *self, gb_side wanted, gb_drawn_edge drawn,
                             uint32_t count)
{
	return (gb_dependency){.from = name_on(self, wanted, drawn.side, drawn.from),
	                       .to = name_on(self, wanted, drawn.side, drawn.to),
	                       .count = count};
}

static int add_count_change(judgement *self, gb_drawn_edge drawn, uint32_t count,
                            uint32_t other_count)
{
	if (count == other_count || count == 0 || other_count == 0)
		return GB_OK;
	return gb_add_change(
	    self->review->review, self->graph,
	    (gb_review_change){
	        .edge = edge_on(self, GB_NEW, drawn, drawn.side == GB_NEW ? count : other_count),
	        .relation = drawn.relation,
	        .verdict = GB_VERDICT_COUNT,
	        .old_count = drawn.side == GB_NEW ? other_count : count});
}

static int add_edge_change(judgement *self, gb_drawn_edge drawn, uint32_t count)
{
	const uint32_t twin = gb_facts_twin(self->facts, drawn.side, drawn.from);

	return gb_add_change(
	    self->review->review, self->graph,
	    (gb_review_change){
	        .edge = edge_on(self, drawn.side, drawn, count),
	        .relation = drawn.relation,
	        .verdict = drawn.side == GB_NEW ? GB_VERDICT_ADDED : GB_VERDICT_REMOVED,
	        .with_subject = !gb_facts_node(self->facts, gb_other_side(drawn.side), twin)->drawn});
}

static void raise_doubt(judgement *self, gb_review_reason reason)
{
	if (reason == GB_REASON_REDRAWN)
		self->redrawn = true;
	else if (self->doubt == GB_REASON_NONE || reason < self->doubt)
		self->doubt = reason;
}

/* Overloads share a name, so only the page says that a function is the same on both sides. */
static const gb_doxygen_graph_node *node_there(const judgement *self, gb_side side, uint32_t name)
{
	const gb_doxygen_graph *here = self->pair->generated[side];
	const gb_doxygen_graph *there = readable_graph(self->pair, gb_other_side(side));
	const uint32_t node =
	    there != NULL ? gb_facts_find_twin(self->facts, side, name, there) : GB_NONE;
	const uint32_t own = gb_graph_find(here->graph, gb_facts_text(self->facts, name));

	if (node == GB_NONE || there->nameless > 0 ||
	    (self->facts->family == GB_FAMILY_FUNCTIONS &&
	     !gb_functions_share_page(&here->nodes[own], &there->nodes[node])))
		return NULL;
	return &there->nodes[node];
}

static int look_on_other_side(gb_review_reason *out, judgement *self, gb_drawn_edge drawn,
                              gb_error *err)
{
	const gb_doxygen_graph *there = readable_graph(self->pair, gb_other_side(drawn.side));
	const gb_doxygen_graph_node *from = node_there(self, drawn.side, drawn.from);
	const gb_doxygen_graph_node *to = node_there(self, drawn.side, drawn.to);

	/* No other graph says anything about the graph of another tool. */
	if (drawn.relation == GB_RELATION_OTHER) {
		*out = there == NULL        ? GB_REASON_UNCONFIRMED
		       : there->edges_known ? GB_REASON_NONE
		                            : GB_REASON_MAP_ONLY;
		return GB_OK;
	}
	drawn.ruled_out = drawn.relation != GB_RELATION_TEMPLATE &&
	                  ((from != NULL && from->all_out) || (to != NULL && to->all_in));
	return gb_find_on_other_side(out, self->review, drawn, err);
}

/* An edge that this graph draws on one side only. */
static int judge_one_sided_edge(judgement *self, gb_drawn_edge drawn, uint32_t count, gb_error *err)
{
	const gb_side there = gb_other_side(drawn.side);
	const gb_edge_facts *elsewhere =
	    gb_facts_twin_edge(self->facts, drawn.side, drawn.from, drawn.to);
	const gb_doxygen_graph *other = readable_graph(self->pair, there);
	gb_review_reason reason;

	GB_TRY(look_on_other_side(&reason, self, drawn, err));
	if (reason == GB_REASON_NONE)
		return add_edge_change(self, drawn, count);
	/* A map that cannot show the edge has not redrawn anything. */
	if (reason != GB_REASON_REDRAWN || other == NULL ||
	    (other->edges_known && other->nameless == 0))
		raise_doubt(self, reason);
	if (elsewhere != NULL)
		return add_count_change(self, drawn, count, elsewhere->count);
	if (gb_site_count(self->review->sites[there]) == 0 ||
	    (other == NULL && drawn.relation == GB_RELATION_OTHER))
		return GB_OK;
	return gb_add_doubt(self->review->review,
	                    (gb_review_doubt){edge_on(self, drawn.side, drawn, count), drawn.relation,
	                                      drawn.side == GB_OLD, reason});
}

/* A map draws a base class and a member alike, but the inheritance graph beside it tells. */
static uint32_t relations_of(const judgement *self, gb_drawn_edge drawn, uint32_t shown)
{
	const uint32_t known = gb_facts_edge(self->facts, drawn.side, drawn.from, drawn.to)->relations;

	return shown != 0 ? shown : known != 0 ? known : 1U << GB_RELATION_MEMBER;
}

static int judge_edge(judgement *self, gb_side side, uint32_t index, gb_error *err)
{
	const gb_doxygen_graph *here = self->pair->generated[side];
	const gb_doxygen_graph *there = readable_graph(self->pair, gb_other_side(side));
	const gb_edge *edge = &here->graph->edges.items[index];
	gb_drawn_edge drawn = {.side = side,
	                       .from = gb_facts_name(self->facts, here, edge->from),
	                       .to = gb_facts_name(self->facts, here, edge->to)};
	const gb_edge *twin =
	    there == NULL ? NULL
	                  : gb_graph_find_edge(there->graph,
	                                       gb_facts_find_twin(self->facts, side, drawn.from, there),
	                                       gb_facts_find_twin(self->facts, side, drawn.to, there));
	uint32_t missing = relations_of(self, drawn, here->edges[index].relations);

	if (twin != NULL) {
		const uint32_t shared = there->edges[twin - there->graph->edges.items].relations;

		missing = shared == 0 || here->edges[index].relations == 0 ? 0 : missing & ~shared;
		GB_TRY(add_count_change(self, drawn, edge->count, twin->count));
	}
	for (drawn.relation = 0; drawn.relation < GB_RELATIONS; drawn.relation++)
		if ((missing & 1U << drawn.relation) != 0)
			GB_TRY(judge_one_sided_edge(self, drawn, edge->count, err));
	return GB_OK;
}

static uint32_t size_of(const gb_doxygen_graph *generated)
{
	return gb_graph_size(generated->graph) + generated->nameless;
}

/* A map has no red borders, so it counts as truncated if it may have reached the node limit. */
static bool may_be_truncated(const judgement *self, const gb_doxygen_graph *generated,
                             const gb_doxygen_graph *other)
{
	if (generated->kind == GB_DOXYGEN_DIRECTORY || generated->root == GB_NONE)
		return false;
	if (generated->file->format != GB_GRAPH_FILE_MAP)
		return gb_doxygen_graph_is_truncated(generated);
	return size_of(generated) >= size_of(other) && size_of(generated) >= self->facts->least_limit;
}

static int add_reach(judgement *self, gb_side side, const char *name)
{
	if (may_be_truncated(self, self->pair->generated[gb_other_side(side)],
	                     self->pair->generated[side])) {
		raise_doubt(self, GB_REASON_TRUNCATED);
		return GB_OK;
	}
	self->changed = true;
	return gb_add_reach(self->review->review, (gb_review_reach){.node = name,
	                                                            .subject = self->graph->subject,
	                                                            .removed = side == GB_OLD});
}

static bool has_edges(const gb_graph *graph, uint32_t node)
{
	return graph->out_start[node] < graph->out_start[node + 1] ||
	       graph->in_start[node] < graph->in_start[node + 1];
}

/* Notes a rename, and a node that came or went without an edge that would report it. */
static int judge_node(judgement *self, gb_side side, uint32_t node)
{
	const gb_doxygen_graph *here = self->pair->generated[side];
	const gb_doxygen_graph *there = readable_graph(self->pair, gb_other_side(side));
	const uint32_t name = gb_facts_name(self->facts, here, node);
	const bool in_both =
	    there != NULL && gb_facts_find_twin(self->facts, side, name, there) != GB_NONE;

	if (gb_facts_is_renamed(self->facts, side, name)) {
		self->changed = true;
		GB_TRY(
		    gb_add_rename(self->review->review,
		                  (gb_review_rename){self->facts->family, name_on(self, GB_OLD, side, name),
		                                     name_on(self, GB_NEW, side, name)}));
	}
	if (there == NULL || in_both || node == here->root ||
	    (has_edges(here->graph, node) && there->edges_known) ||
	    (there->file->format != here->file->format &&
	     (here->nodes[node].page[0] == '\0' || self->facts->family == GB_FAMILY_CLASSES)))
		return GB_OK;
	return add_reach(self, side, gb_facts_text(self->facts, name));
}

static int judge_side(judgement *self, gb_side side, gb_error *err)
{
	const gb_doxygen_graph *here = readable_graph(self->pair, side);
	const gb_doxygen_graph *there = readable_graph(self->pair, gb_other_side(side));

	if (here == NULL)
		return GB_OK;
	for (uint32_t edge = 0; edge < here->graph->edges.count; edge++)
		GB_TRY(judge_edge(self, side, edge, err));
	for (uint32_t node = 0; node < gb_graph_size(here->graph); node++)
		GB_TRY(judge_node(self, side, node));
	/* Older maps leave unlinked nodes out, so count them only within one version of Doxygen. */
	if (there != NULL && there->file->format == GB_GRAPH_FILE_MAP &&
	    here->nameless > there->nameless && !self->review->doxygen_changed)
		GB_TRY(add_reach(self, side, NULL));
	return GB_OK;
}

static void set_status(gb_review_graph *graph, gb_review_status status, gb_review_reason reason)
{
	graph->status = status;
	graph->reason = reason;
}

static int conclude_one_sided(judgement *self, gb_side side, gb_error *err)
{
	bool dropped;

	GB_TRY(gb_may_be_dropped(&dropped, self->review, side, self->pair->generated[side], err));
	if (dropped)
		set_status(self->graph, GB_REVIEW_UNKNOWN, GB_REASON_NODE_LIMIT);
	else
		set_status(self->graph, side == GB_NEW ? GB_REVIEW_ADDED : GB_REVIEW_REMOVED,
		           GB_REASON_NONE);
	return GB_OK;
}

static int conclude(judgement *self, gb_error *err)
{
	gb_review_reason reason = self->doubt;

	if (self->changed || self->graph->changes.count > 0) {
		set_status(self->graph, GB_REVIEW_CHANGED, GB_REASON_NONE);
		return GB_OK;
	}
	if (reason == GB_REASON_NONE)
		GB_TRY(explain_noise(&reason, self->review, self->pair, err));
	if (self->redrawn && reason < GB_REASON_UNREADABLE)
		reason = GB_REASON_REDRAWN;
	/* In the graph of another tool, the labels may be the content. */
	if (reason == GB_REASON_LABEL && self->graph->kind == GB_DOXYGEN_OTHER)
		set_status(self->graph, GB_REVIEW_CHANGED, GB_REASON_NONE);
	else
		set_status(self->graph, reason < GB_REASON_UNREADABLE ? GB_REVIEW_NOISE : GB_REVIEW_UNKNOWN,
		           reason);
	return GB_OK;
}

int gb_judge_pair(gb_review_graph *graph, gb_site_review *self, const gb_pair *pair,
                  bool has_broken_file, gb_error *err)
{
	judgement work = {.review = self,
	                  .facts = &self->facts[gb_doxygen_graph_family(graph->kind)],
	                  .pair = pair,
	                  .graph = graph,
	                  .doubt = has_broken_file ? GB_REASON_UNREADABLE : GB_REASON_NONE};

	if (pair->generated[pair->generated[GB_OLD] != NULL ? GB_OLD : GB_NEW]->leftover) {
		set_status(graph, GB_REVIEW_NOISE, GB_REASON_LEFTOVER);
		return GB_OK;
	}
	if (readable_graph(pair, GB_OLD) != pair->generated[GB_OLD] ||
	    readable_graph(pair, GB_NEW) != pair->generated[GB_NEW]) {
		set_status(graph, GB_REVIEW_UNKNOWN, GB_REASON_UNREADABLE);
		return GB_OK;
	}
	if (!gb_pair_is_alike(pair)) {
		GB_TRY(judge_side(&work, GB_OLD, err));
		GB_TRY(judge_side(&work, GB_NEW, err));
	}
	if (pair->generated[GB_OLD] == NULL || pair->generated[GB_NEW] == NULL)
		return conclude_one_sided(&work, pair->generated[GB_OLD] == NULL ? GB_NEW : GB_OLD, err);
	return conclude(&work, err);
}

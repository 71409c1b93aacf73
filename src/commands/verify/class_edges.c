/*
 * Macros, other languages and tag files give Doxygen classes and edges that are not read here, so a
 * difference alone proves nothing. It counts if it is read the other way in the sources that the
 * graphs were generated from. Failing that, only the plainest cases count: a base that is not
 * drawn, and a drawn base or member whose name is not in the class's text at all.
 */
#include "commands/verify/class_edges.h"

#include "source/classes/spelling.h"
#include "source/preprocess/token.h"

void gb_class_judge_release(gb_class_judge *judge)
{
	gb_class_index_release(&judge->now);
	gb_class_index_release(&judge->then);
	gb_name_store_free(judge->names);
	GB_RELEASE(&judge->drawn);
	gb_class_view_release(&judge->view);
}

static const char *name_in(const gb_class_index *index, uint32_t node)
{
	return gb_graph_name(index->classes.plan.graph, node);
}

/* The name of the class behind a drawn node, or NULL. */
static const char *known_name(const gb_class_judge *judge, const gb_drawn_class *drawn)
{
	if (drawn->now != GB_NONE)
		return name_in(&judge->now, drawn->now);
	return drawn->then != GB_NONE ? name_in(&judge->then, drawn->then) : NULL;
}

int gb_class_judge_take(gb_class_judge *judge, const gb_doxygen_graph *generated)
{
	judge->generated = generated;
	GB_TRY(GB_RESIZE(&judge->drawn, gb_graph_size(generated->graph)));
	for (uint32_t node = 0; node < judge->drawn.count; node++) {
		gb_drawn_class *drawn = &judge->drawn.items[node];
		const char *name;

		drawn->now = gb_class_index_identify(&judge->now, generated, node);
		drawn->then = gb_class_index_identify(&judge->then, generated, node);
		name = known_name(judge, drawn);
		drawn->words[0] = gb_class_word_of(gb_graph_name(generated->graph, node));
		drawn->words[1] = name != NULL ? gb_class_word_of(name) : drawn->words[0];
	}
	return GB_OK;
}

int gb_class_judge_is_gone(bool *out, const gb_class_judge *judge, uint32_t node, gb_error *err)
{
	const gb_drawn_class *drawn = &judge->drawn.items[node];
	const gb_names *names;
	const char *path;
	gb_entry entry;

	*out = drawn->now == GB_NONE && drawn->then != GB_NONE;
	if (!*out)
		return GB_OK;
	path = judge->then.classes.plan.graph->nodes.items[drawn->then].file;
	entry = gb_listing_find(&judge->setup->listing, path);
	if (entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	GB_TRY(gb_name_store_get(&names, judge->names, path, &entry.id, err));
	*out = !names->is_partial;
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *declaration = &names->declarations[i];

		if (declaration->kind == GB_DECLARED_CLASS && declaration->branch != GB_NONE &&
		    strcmp(declaration->name, drawn->words[1].text) == 0)
			*out = false;
	}
	return GB_OK;
}

static bool is_sure(const gb_class_judge *judge, uint32_t node)
{
	const gb_class known = gb_doxygen_class(&judge->now.classes, node);

	return !known.is_partial && !known.is_conditional;
}

static bool relates(const gb_class_index *index, uint32_t node, uint32_t flags,
                    const gb_drawn_class *target)
{
	return gb_class_index_relates(index, node, flags, &target->words[0]) ||
	       gb_class_index_relates(index, node, flags, &target->words[1]);
}

/* A map does not tell a base from a member. */
static uint32_t flags_of(uint32_t relations)
{
	if (relations == 0)
		return GB_EDGE_BASE | GB_EDGE_MEMBER;
	return ((relations & 1U << GB_RELATION_BASE) != 0 ? GB_EDGE_BASE : 0) |
	       ((relations & 1U << GB_RELATION_MEMBER) != 0 ? GB_EDGE_MEMBER : 0);
}

static bool has_word(const char *text, const char *end, gb_type_part word)
{
	for (const char *at = text; (at = memmem(at, (size_t)(end - at), word.start, word.size));
	     at++) {
		if ((at == text || !gb_is_identifier_byte(at[-1])) &&
		    (at + word.size == end || !gb_is_identifier_byte(at[word.size])))
			return true;
	}
	return false;
}

/* Whether the class's file has none of the words, and no comment that gives a class a base. */
static int lacks_words(bool *out, const gb_class_judge *judge, uint32_t node, const char *words,
                       gb_error *err)
{
	static const char *const commands[] = {"\\extends", "@extends", "\\implements", "@implements"};
	const gb_class known = gb_doxygen_class(&judge->now.classes, node);
	const gb_entry entry = gb_listing_find(&judge->setup->listing, known.file);
	gb_object blob = {0};

	*out = false;
	if (judge->setup->settings.macro_expansion || known.is_merged)
		return GB_OK;
	GB_TRY(gb_object_read(&blob, gb_repo_reader(judge->setup->repo, 0), &entry.id, GB_OBJECT_BLOB,
	                      known.file, err));
	*out = strlen(blob.data) == blob.size &&
	       gb_type_next_name(&(gb_type_part){0}, &(const char *){words});
	for (size_t i = 0; i < GB_COUNT_OF(commands); i++)
		*out = *out && strstr(blob.data, commands[i]) == NULL;
	for (gb_type_part word; *out && gb_type_next_name(&word, &words);)
		*out = !has_word(blob.data, blob.data + blob.size, word);
	gb_object_release(&blob);
	return GB_OK;
}

/* Whether the sources had the relation, and surely lack it now. */
static int was_removed(bool *out, const gb_class_judge *judge, const gb_edge *edge, uint32_t flags,
                       gb_error *err)
{
	const gb_drawn_class *from = &judge->drawn.items[edge->from];
	const gb_drawn_class *to = &judge->drawn.items[edge->to];

	*out = relates(&judge->then, from->then, flags, to) &&
	       (from->now == GB_NONE ||
	        (!relates(&judge->now, from->now, flags, to) && is_sure(judge, from->now)));
	if (*out && from->now == GB_NONE)
		GB_TRY(gb_class_judge_is_gone(out, judge, edge->from, err));
	if (*out && to->now == GB_NONE && to->then != GB_NONE)
		GB_TRY(gb_class_judge_is_gone(out, judge, edge->to, err));
	return GB_OK;
}

/* An instance keeps its arguments. */
static const char *reported_name(const gb_class_judge *judge, uint32_t node)
{
	const char *label = gb_graph_name(judge->generated->graph, node);
	const char *name = known_name(judge, &judge->drawn.items[node]);

	return name != NULL && (strchr(label, '<') == NULL || node == judge->generated->root) ? name
	                                                                                      : label;
}

static int add_extra(gb_stale_graph *stale, const gb_class_judge *judge, const gb_edge *edge,
                     uint32_t flags)
{
	return GB_PUSH(&stale->extra, gb_dependency_of(reported_name(judge, edge->from),
	                                               reported_name(judge, edge->to), 0, flags));
}

/* Of a map's edge, what it was when the graphs were generated. */
static int judge_drawn(gb_stale_graph *stale, const gb_class_judge *judge, size_t index,
                       uint32_t flags, gb_error *err)
{
	const gb_edge *edge = &judge->generated->graph->edges.items[index];
	const gb_drawn_class *from = &judge->drawn.items[edge->from];
	const gb_drawn_class *to = &judge->drawn.items[edge->to];
	const bool is_map = judge->generated->file->format == GB_GRAPH_FILE_MAP;
	bool is_extra;

	if (relates(&judge->now, from->now, flags, to) || (is_map && edge->from == edge->to))
		return GB_OK;
	GB_TRY(was_removed(&is_extra, judge, edge, flags, err));
	if (!is_extra && !is_map && from->now != GB_NONE && is_sure(judge, from->now) &&
	    judge->generated->nodes[edge->from].page[0] != '\0' &&
	    strchr(reported_name(judge, edge->from), '<') == NULL)
		GB_TRY(lacks_words(
		    &is_extra, judge, from->now,
		    flags == GB_EDGE_BASE ? to->words[0].text : judge->generated->edges[index].label, err));
	if (flags == (GB_EDGE_BASE | GB_EDGE_MEMBER) &&
	    !relates(&judge->then, from->then, GB_EDGE_BASE, to))
		flags = GB_EDGE_MEMBER;
	return is_extra ? add_extra(stale, judge, edge, flags) : GB_OK;
}

static int find_extra(gb_stale_graph *stale, const gb_class_judge *judge, gb_error *err)
{
	for (size_t i = 0; i < judge->generated->graph->edges.count; i++) {
		const uint32_t relations = judge->generated->edges[i].relations;
		const uint32_t flags = flags_of(relations);

		if (relations == 0)
			GB_TRY(judge_drawn(stale, judge, i, flags, err));
		if (relations != 0 && (flags & GB_EDGE_BASE) != 0)
			GB_TRY(judge_drawn(stale, judge, i, GB_EDGE_BASE, err));
		if (relations != 0 && (flags & GB_EDGE_MEMBER) != 0)
			GB_TRY(judge_drawn(stale, judge, i, GB_EDGE_MEMBER, err));
	}
	return GB_OK;
}

/* A box of the view as a node of the index's graph of all classes, and the class behind that. */
static uint32_t node_of_box(const gb_class_judge *judge, const gb_class_index *index, uint32_t box)
{
	return gb_graph_find(index->classes.plan.graph,
	                     gb_graph_name(judge->view.graph, judge->view.boxes.items[box].node));
}

static uint32_t class_of_box(const gb_class_judge *judge, const gb_class_index *index, uint32_t box)
{
	const uint32_t node = node_of_box(judge, index, box);

	return node != GB_NONE ? index->classes.plan.classes[node].origin : GB_NONE;
}

static gb_class_word word_of_box(const gb_class_judge *judge, uint32_t box)
{
	return gb_class_word_of(gb_graph_name(judge->view.graph, judge->view.boxes.items[box].node));
}

static bool is_called(const gb_drawn_class *drawn, const gb_class_word *word)
{
	return strcmp(drawn->words[0].text, word->text) == 0 ||
	       strcmp(drawn->words[1].text, word->text) == 0;
}

/* The drawn node of a box's class, or GB_NONE. */
static uint32_t find_drawn(const gb_class_judge *judge, const gb_class_index *index, uint32_t box)
{
	const uint32_t node = class_of_box(judge, index, box);

	for (uint32_t i = 0; node != GB_NONE && i < judge->drawn.count; i++) {
		if ((index == &judge->now ? judge->drawn.items[i].now : judge->drawn.items[i].then) == node)
			return i;
	}
	return GB_NONE;
}

/* Whether something that may be the arrow is drawn. Without edges, its far end must do. */
static bool may_be_drawn(const gb_class_judge *judge, const gb_class_arrow *arrow, bool is_below)
{
	const gb_doxygen_graph *generated = judge->generated;
	const char *alias = judge->view.boxes.items[arrow->to].alias;
	const gb_class_word from = word_of_box(judge, arrow->from);
	const gb_class_word to = word_of_box(judge, arrow->to);
	const gb_class_word written = alias != NULL ? gb_class_word_of(alias) : to;
	const uint32_t far = class_of_box(judge, &judge->now, is_below ? arrow->from : arrow->to);

	if (generated->file->format == GB_GRAPH_FILE_MAP &&
	    (far == GB_NONE || judge->now.classes.plan.classes[far].page == NULL ||
	     strcmp(from.text, to.text) == 0))
		return true;
	for (size_t i = 0; !generated->edges_known && i < judge->drawn.count; i++) {
		if (is_called(&judge->drawn.items[i], is_below ? &from : &to))
			return true;
	}
	for (size_t i = 0; i < generated->graph->edges.count; i++) {
		const gb_edge *edge = &generated->graph->edges.items[i];
		const gb_drawn_class *target = &judge->drawn.items[edge->to];

		if ((flags_of(generated->edges[i].relations) & arrow->flags) != 0 &&
		    is_called(&judge->drawn.items[edge->from], &from) &&
		    (is_called(target, &to) || is_called(target, &written)))
			return true;
	}
	return false;
}

static bool is_new(const gb_class_judge *judge, const gb_class_arrow *arrow)
{
	const gb_class_word word = word_of_box(judge, arrow->to);
	const gb_graph *then = judge->then.classes.plan.graph;
	const uint32_t from = class_of_box(judge, &judge->now, arrow->from);

	return then != NULL &&
	       !gb_class_index_relates(&judge->then, gb_graph_find(then, name_in(&judge->now, from)),
	                               arrow->flags, &word);
}

static bool is_plain(const gb_class_judge *judge, uint32_t box)
{
	const gb_class_box *shown = &judge->view.boxes.items[box];
	const uint32_t node = node_of_box(judge, &judge->now, box);

	return shown->alias == NULL &&
	       !gb_graph_has_flag(judge->view.graph, shown->node, GB_NODE_NO_PAGE | GB_NODE_INSTANCE) &&
	       strchr(judge->now.classes.plan.classes[node].label, '<') == NULL && is_sure(judge, node);
}

static int add_missing(gb_stale_graph *stale, const gb_class_judge *judge,
                       const gb_class_arrow *arrow)
{
	const gb_class known =
	    gb_doxygen_class(&judge->now.classes, node_of_box(judge, &judge->now, arrow->from));
	gb_dependency edge = gb_graph_dependency(judge->view.graph, arrow->edge);

	edge.kind = (arrow->flags & GB_EDGE_BASE) != 0 ? GB_KIND_BASE : GB_KIND_MEMBER;
	for (size_t i = 0; edge.kind == GB_KIND_MEMBER && i < known.edge_count; i++) {
		if (strcmp(gb_class_model_get(judge->now.classes.model, known.edges[i].to).name, edge.to) !=
		    0)
			continue;
		edge.file = known.sources[i].file;
		edge.line = known.sources[i].member_line;
	}
	return GB_PUSH(&stale->missing, edge);
}

static bool is_sure_arrow(const gb_class_judge *judge, const gb_class_arrow *arrow)
{
	const uint32_t to = node_of_box(judge, &judge->now, arrow->to);

	return (arrow->flags & GB_EDGE_INSTANCE) == 0 &&
	       is_sure(judge, node_of_box(judge, &judge->now, arrow->from)) &&
	       (to == GB_NONE || (arrow->flags & GB_EDGE_BASE) != 0 || is_sure(judge, to));
}

/* Without a Doxyfile it is not known which classes are documented. */
static bool is_missing(const gb_class_judge *judge, const gb_class_arrow *arrow)
{
	const gb_doxygen_graph *generated = judge->generated;
	const uint32_t from = find_drawn(judge, &judge->now, arrow->from);
	const uint32_t to = find_drawn(judge, &judge->now, arrow->to);
	const bool is_below = generated->kind == GB_DOXYGEN_HIERARCHY
	                          ? from == GB_NONE
	                          : judge->view.boxes.items[arrow->from].is_below;
	const uint32_t near = is_below ? to : from;
	const bool has_doxyfile = judge->setup->settings.path != NULL;

	if (near == GB_NONE || generated->nodes[near].red || (is_below && !has_doxyfile) ||
	    !is_sure_arrow(judge, arrow) || may_be_drawn(judge, arrow, is_below))
		return false;
	return is_new(judge, arrow) ||
	       (has_doxyfile && (arrow->flags & GB_EDGE_BASE) != 0 && from != GB_NONE &&
	        generated->edges_known && generated->nodes[from].all_out &&
	        is_plain(judge, arrow->from) && is_plain(judge, arrow->to));
}

static int fill_view(gb_class_judge *judge, const gb_class_index *index, uint32_t node)
{
	const gb_class_plan *plan = &index->classes.plan;
	gb_plan_graph graph = {.kind = judge->generated->kind, .subject = node};

	judge->view.boxes.count = judge->view.arrows.count = 0;
	if (node != GB_NONE && graph.kind == GB_DOXYGEN_HIERARCHY)
		graph.subject = gb_graph_find(plan->hierarchy, name_in(index, node));
	return graph.subject != GB_NONE ? gb_class_plan_view(&judge->view, plan, &graph) : GB_OK;
}

/* A map from before 1.9.7 has only linked classes, so its edges are those that the sources had. */
static int find_extra_nodes(gb_stale_graph *stale, gb_class_judge *judge, uint32_t root,
                            gb_error *err)
{
	bool *is_expected = gb_calloc(judge->drawn.count, sizeof *is_expected);
	int rc;

	GB_TRY(GB_ALLOCATED(is_expected));
	for (uint32_t box = 0; box < judge->view.boxes.count; box++) {
		const uint32_t node = find_drawn(judge, &judge->now, box);

		if (node != GB_NONE)
			is_expected[node] = true;
	}
	GB_STEP(fill_view(judge, &judge->then, judge->drawn.items[root].then));
	for (size_t i = 0; i < judge->view.arrows.count; i++) {
		const gb_class_arrow *arrow = &judge->view.arrows.items[i];
		const gb_edge edge = {.from = find_drawn(judge, &judge->then, arrow->from),
		                      .to = find_drawn(judge, &judge->then, arrow->to)};
		bool is_extra = false;

		if (edge.from != GB_NONE && edge.to != GB_NONE &&
		    !(is_expected[edge.from] && is_expected[edge.to]))
			GB_STEP(was_removed(&is_extra, judge, &edge, arrow->flags, err));
		if (is_extra)
			GB_STEP(add_extra(stale, judge, &edge, arrow->flags));
	}
done:
	free(is_expected);
	return rc;
}

int gb_class_judge_edges(gb_stale_graph *stale, gb_class_judge *judge, uint32_t node, gb_error *err)
{
	GB_TRY(fill_view(judge, &judge->now, judge->drawn.items[node].now));
	for (size_t i = 0; i < judge->view.arrows.count; i++) {
		if (is_missing(judge, &judge->view.arrows.items[i]))
			GB_TRY(add_missing(stale, judge, &judge->view.arrows.items[i]));
	}
	return judge->generated->edges_known ? find_extra(stale, judge, err)
	                                     : find_extra_nodes(stale, judge, node, err);
}

int gb_class_judge_absent(gb_stale_graph *stale, gb_class_judge *judge, const gb_plan_graph *graph)
{
	GB_TRY(gb_class_plan_view(&judge->view, &judge->now.classes.plan, graph));
	for (size_t i = 0; i < judge->view.arrows.count; i++) {
		const gb_class_arrow *arrow = &judge->view.arrows.items[i];

		if ((arrow->from == 0 || arrow->to == 0) && is_sure_arrow(judge, arrow) &&
		    is_new(judge, arrow))
			GB_TRY(add_missing(stale, judge, arrow));
	}
	return GB_OK;
}

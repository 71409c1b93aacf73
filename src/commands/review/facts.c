#include "commands/review/facts.h"

#include "doxygen/site/file_names.h"
#include "session/doxygen_setup.h"
#include "util/path.h"

enum {
	DEFAULT_NODE_LIMIT = 50
};

/* Two folders of one commit have different sources only if they are named after releases. */
static int find_sources_of(gb_site_review *self, gb_side side, gb_error *err)
{
	gb_provenance *found = &self->review->sources[side];
	gb_commit *docs = self->commits[side];

	if (docs != NULL && docs == self->commits[gb_other_side(side)])
		return gb_release_of_folder(&self->sources[side], docs, gb_site_folder(self->sites[side]),
		                            self->options, err);
	if (found->sources == NULL && self->options != NULL && self->options->finder != NULL)
		GB_TRY(gb_cause_finder_sources(found, self->options->finder, docs, err));
	else if (found->sources == NULL)
		GB_TRY(gb_generated_from(found, docs, self->options, err));
	self->sources[side] = found->sources;
	return GB_OK;
}

int gb_review_find_sources(gb_site_review *self)
{
	for (gb_side side = GB_OLD; side <= GB_NEW && !self->has_sought_sources; side++) {
		gb_error ignored = {0};

		if (gb_site_count(self->sites[GB_OLD]) > 0 &&
		    find_sources_of(self, side, &ignored) == GB_ENOMEM)
			return GB_ENOMEM;
	}
	self->has_sought_sources = true;
	return self->sources[GB_OLD] != NULL && self->sources[GB_NEW] != NULL;
}

/* Leaves *out alone if there is no Doxyfile, or it limits the depth too. */
static int read_node_limit(uint32_t *out, const gb_site_review *self, gb_side side)
{
	gb_doxygen_setup setup = {0};
	gb_doxygen_request request = {.doxyfile =
	                                  self->options != NULL ? self->options->doxyfile : NULL};
	gb_error ignored = {0};
	int rc;

	GB_STEP(
	    gb_doxygen_setup_start(&setup, self->sources[side]->repo, self->sources[side], &ignored));
	GB_STEP(gb_doxygen_setup_choose(&request, &setup, self->commits[side],
	                                gb_site_folder(self->sites[side]), &ignored));
	if (request.doxyfile == NULL)
		goto done;
	GB_STEP(gb_doxygen_setup_read(&setup, &request, &ignored));
	if (setup.settings.max_depth == 0)
		*out = setup.settings.max_nodes;
done:
	gb_doxygen_setup_release(&setup);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static bool has_truncated_graph(const gb_site_facts *site)
{
	for (size_t i = 0; i < site->graphs.count; i++)
		if (gb_doxygen_graph_is_truncated(site->graphs.items[i]))
			return true;
	return false;
}

static int raise_limit(gb_site_review *self, gb_facts *facts)
{
	int known;

	if (facts->family == GB_FAMILY_DIRECTORIES || facts->least_limit >= DEFAULT_NODE_LIMIT ||
	    has_truncated_graph(&facts->sides[GB_OLD]) || has_truncated_graph(&facts->sides[GB_NEW]))
		return GB_OK;
	GB_TRY(known = gb_review_find_sources(self));
	for (gb_side side = GB_OLD; known && side <= GB_NEW; side++)
		if (self->node_limits[side] == 0)
			GB_TRY(read_node_limit(&self->node_limits[side], self, side));
	facts->least_limit =
	    GB_MAX(facts->least_limit, GB_MIN(self->node_limits[GB_OLD], self->node_limits[GB_NEW]));
	return GB_OK;
}

/* The relations that a kind of graph would draw if they existed. */
static uint32_t relations_of_kind(gb_doxygen_graph_kind kind)
{
	const uint32_t members = 1U << GB_RELATION_MEMBER | 1U << GB_RELATION_TEMPLATE;

	return kind == GB_DOXYGEN_INHERITANCE || kind == GB_DOXYGEN_HIERARCHY ? ~members : ~0U;
}

uint32_t gb_facts_name(const gb_facts *facts, const gb_doxygen_graph *generated, uint32_t node)
{
	return gb_table_find_string(&facts->names, gb_graph_name(generated->graph, node));
}

const gb_edge_facts *gb_facts_edge(const gb_facts *facts, gb_side side, uint32_t from, uint32_t to)
{
	const uint32_t key[2] = {from, to};
	const uint32_t id = gb_table_find(&facts->sides[side].edge_keys, key, sizeof key);

	return id != GB_NONE ? &facts->sides[side].edges.items[id] : NULL;
}

const gb_edge_facts *gb_facts_twin_edge(const gb_facts *facts, gb_side side, uint32_t from,
                                        uint32_t to)
{
	return gb_facts_edge(facts, gb_other_side(side), gb_facts_twin(facts, side, from),
	                     gb_facts_twin(facts, side, to));
}

uint32_t gb_facts_find_twin(const gb_facts *facts, gb_side side, uint32_t name,
                            const gb_doxygen_graph *generated)
{
	return gb_graph_find(generated->graph, gb_facts_text(facts, gb_facts_twin(facts, side, name)));
}

static int add_node(uint32_t *name, gb_facts *facts, gb_side side,
                    const gb_doxygen_graph *generated, uint32_t node)
{
	const gb_doxygen_graph_node *drawn = &generated->nodes[node];
	gb_node_facts *known;
	uint32_t page;

	GB_TRY(gb_table_add_string(name, &facts->names, gb_graph_name(generated->graph, node)));
	for (gb_side each = GB_OLD; each <= GB_NEW && *name >= facts->sides[each].nodes.count; each++)
		GB_TRY(GB_PUSH(&facts->sides[each].nodes,
		               (gb_node_facts){.page = "", .tooltip = "", .twin = *name}));
	known = gb_facts_node(facts, side, *name);
	known->guessed = drawn->guessed && (known->guessed || !known->drawn);
	known->drawn = true;
	known->external |= gb_graph_has_flag(generated->graph, node, GB_NODE_EXTERNAL);
	known->red |= drawn->red;
	known->all_out |= drawn->all_out ? relations_of_kind(generated->kind) : 0;
	known->all_in |= drawn->all_in ? relations_of_kind(generated->kind) : 0;
	known->names_all |= (drawn->all_out || drawn->all_in) && generated->nameless == 0;
	if (drawn->tooltip[strspn(drawn->tooltip, " ")] != '\0')
		known->tooltip = drawn->tooltip;
	if (node == generated->root)
		known->own[gb_kind_shows_users(generated->kind)] = generated;
	else if (!generated->edges_known && facts->family == GB_FAMILY_FILES)
		known->has_edges[!gb_kind_shows_users(generated->kind)] = true;
	if (known->page[0] == '\0' && drawn->page[0] != '\0') {
		known->page = drawn->page;
		GB_TRY(gb_table_add_string(&page, &facts->sides[side].pages, drawn->page));
	}
	return GB_OK;
}

static int add_edge(gb_facts *facts, gb_side side, const uint32_t key[2],
                    const gb_doxygen_graph *generated, size_t index)
{
	gb_site_facts *site = &facts->sides[side];
	const gb_edge *edge = &generated->graph->edges.items[index];
	uint32_t id;

	GB_TRY(gb_table_add(&id, &site->edge_keys, key, 2 * sizeof *key));
	if (id == site->edges.count) {
		GB_TRY(GB_PUSH(&site->edges,
		               (gb_edge_facts){.from = key[0], .to = key[1], .count = edge->count}));
		gb_facts_node(facts, side, key[0])->degrees[0]++;
		gb_facts_node(facts, side, key[1])->degrees[1]++;
		site->loops += key[0] == key[1];
	}
	gb_facts_node(facts, side, key[0])->has_edges[0] = true;
	gb_facts_node(facts, side, key[1])->has_edges[1] = true;
	site->edges.items[id].relations |= generated->edges[index].relations;
	site->edges.items[id].vague |= generated->edges[index].relations == 0;
	if (generated->kind == GB_DOXYGEN_DIRECTORY)
		site->draws_outside_edges |=
		    !gb_path_is_within(gb_graph_name(generated->graph, edge->from), generated->subject);
	return GB_OK;
}

static int add_graph(gb_facts *facts, gb_side side, const gb_doxygen_graph *generated,
                     gb_ids *names)
{
	const gb_graph *graph = generated->graph;

	GB_TRY(GB_PUSH(&facts->sides[side].graphs, generated));
	facts->sides[side].kinds |= 1U << generated->kind;
	if (generated->kind != GB_DOXYGEN_HIERARCHY)
		facts->least_limit = GB_MAX(facts->least_limit, gb_graph_size(graph) + generated->nameless);
	GB_TRY(GB_RESIZE(names, gb_graph_size(graph)));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_TRY(add_node(&names->items[node], facts, side, generated, node));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const uint32_t key[2] = {names->items[graph->edges.items[i].from],
		                         names->items[graph->edges.items[i].to]};

		GB_TRY(add_edge(facts, side, key, generated, i));
	}
	return GB_OK;
}

/* Directory graphs are few, and any of them may draw an edge. */
static bool is_asked(gb_buf *page, const gb_site_review *self, gb_side side, uint32_t graph)
{
	if (self->only == NULL || graph == self->pairs.items[0].graphs[side] ||
	    gb_site_named_kind(self->sites[side], graph) == GB_DOXYGEN_DIRECTORY)
		return true;
	gb_buf_truncate(page, 0);
	gb_page_of_stem(page, gb_site_stem(self->sites[side], graph));
	return page->size > 0 && gb_table_find_string(&self->near, gb_buf_text(page)) != GB_NONE;
}

static int add_site(gb_facts *facts, gb_side side, const gb_site_review *self, gb_error *err)
{
	gb_site *site = self->sites[side];
	gb_buf page = {0};
	gb_ids graphs = {0};
	gb_ids names = {0};
	int rc;

	for (uint32_t graph = 0; graph < gb_site_count(site); graph++) {
		const gb_doxygen_graph_kind kind = gb_site_named_kind(site, graph);

		if ((kind == GB_DOXYGEN_OTHER || gb_doxygen_graph_family(kind) == facts->family) &&
		    is_asked(&page, self, side, graph))
			GB_STEP(GB_PUSH(&graphs, graph));
	}
	GB_STEP(gb_buf_status(&page));
	GB_STEP(gb_site_preload(site, &graphs, err));
	for (size_t i = 0; i < graphs.count; i++) {
		const gb_doxygen_graph *generated;

		GB_STEP(gb_site_graph(&generated, site, graphs.items[i], err));
		if (gb_doxygen_graph_is_read(generated) && !generated->leftover &&
		    gb_doxygen_graph_family(generated->kind) == facts->family)
			GB_STEP(add_graph(facts, side, generated, &names));
	}
done:
	gb_buf_release(&page);
	GB_RELEASE(&graphs);
	GB_RELEASE(&names);
	return rc;
}

int gb_facts_load(gb_site_review *self, gb_family family, gb_error *err)
{
	gb_facts *facts = &self->facts[family];

	facts->family = family;
	facts->loaded = true;
	GB_TRY(add_site(facts, GB_OLD, self, err));
	GB_TRY(add_site(facts, GB_NEW, self, err));
	return family != GB_FAMILY_OTHER ? raise_limit(self, facts) : GB_OK;
}

void gb_facts_release(gb_facts *facts)
{
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_RELEASE(&facts->sides[side].nodes);
		GB_RELEASE(&facts->sides[side].edges);
		GB_RELEASE(&facts->sides[side].graphs);
		gb_table_release(&facts->sides[side].edge_keys);
		gb_table_release(&facts->sides[side].pages);
	}
	gb_table_release(&facts->names);
}

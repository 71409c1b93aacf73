/* From the shapes of a graph file to the graph that they mean. */
#include "doxygen/site/graphs.h"

#include "doxygen/site/node_names.h"
#include "doxygen/site/pages.h"
#include "doxygen/site/short_names.h"
#include "util/text.h"

#include <ctype.h>

typedef struct named_edge {
	const char *from; /* both NULL if it has no place in the graph */
	const char *to;
} named_edge;

typedef struct builder {
	gb_site *site;
	gb_doxygen_graph *generated;
	const gb_shape *shapes;
	uint32_t count;
	bool is_map;
	bool sideways;
	const char *shown_on;
	gb_node_name root;
	gb_node_name *names; /* one for each shape, as are `edges` */
	named_edge *edges;
} builder;

static bool has_root(gb_doxygen_graph_kind kind)
{
	return kind != GB_DOXYGEN_HIERARCHY && kind != GB_DOXYGEN_OTHER;
}

/* Doxygen writes the root first. A map may have no area for it. */
static uint32_t find_root_shape(const builder *self)
{
	if (!has_root(self->generated->kind) || self->generated->kind == GB_DOXYGEN_DIRECTORY)
		return GB_NONE;
	for (uint32_t i = 0; i < self->count; i++)
		if (self->shapes[i].type == GB_SHAPE_NODE && (self->shapes[i].flags & GB_SHAPE_GREY) != 0)
			return i;
	for (uint32_t i = 0; i < self->count; i++) {
		const gb_shape *shape = &self->shapes[i];

		if (shape->type == GB_SHAPE_NODE)
			return !self->is_map ||
			               (shape->href[0] == '\0' &&
			                (!gb_starts_with(shape->id, "node") || strcmp(shape->id, "node1") == 0))
			           ? i
			           : GB_NONE;
	}
	return GB_NONE;
}

static int add_node(builder *self, const gb_node_name *node)
{
	uint32_t id;

	return gb_graph_add_node(&id, self->generated->graph, node->name,
	                         node->external ? GB_NODE_EXTERNAL : 0);
}

/* Without their pages, two directories of one name differ only in the hashes of their links. */
static int tell_apart(builder *self, uint32_t index)
{
	gb_node_name *node = &self->names[index];
	bool clashes = strcmp(node->name, self->root.name) == 0 && self->root.page[0] != '\0' &&
	               strcmp(node->page, self->root.page) != 0;

	if (!gb_is_directory_page(node->page) || strchr(node->name, '/') != NULL ||
	    gb_graph_find(self->generated->graph, node->name) == GB_NONE)
		return GB_OK;
	for (uint32_t i = 0; !clashes && i < index; i++)
		clashes = self->shapes[i].type == GB_SHAPE_NODE && self->names[i].name != NULL &&
		          strcmp(self->names[i].name, node->name) == 0 &&
		          strcmp(self->names[i].page, node->page) != 0;
	if (!clashes)
		return GB_OK;
	node->guessed = true;
	return GB_ALLOCATED(node->name = gb_arena_printf(&self->generated->arena, "%s (%.12s)",
	                                                 node->name, node->page));
}

static int add_nodes(builder *self, gb_error *err)
{
	gb_doxygen_graph *generated = self->generated;
	const uint32_t root_shape = find_root_shape(self);

	if (has_root(generated->kind))
		GB_TRY(add_node(self, &self->root));
	for (uint32_t i = 0; i < self->count; i++) {
		const gb_shape *shape = &self->shapes[i];
		gb_node_name *node = &self->names[i];
		const bool is_frame = shape->type == GB_SHAPE_CLUSTER;

		if (shape->type == GB_SHAPE_EDGE || (is_frame && generated->kind != GB_DOXYGEN_DIRECTORY))
			continue;
		if (i == root_shape)
			*node = self->root;
		else
			GB_TRY(gb_name_node(node, self->site, generated, shape, err));
		if (generated->kind == GB_DOXYGEN_DIRECTORY && node->name != NULL)
			GB_TRY(tell_apart(self, i));
		if (!is_frame && node->name != NULL)
			GB_TRY(add_node(self, node));
		generated->nameless += !is_frame && node->name == NULL;
	}
	return GB_OK;
}

static bool is_in_graph(const builder *self, const char *name)
{
	return name != NULL && gb_graph_find(self->generated->graph, name) != GB_NONE;
}

static bool is_path_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '/' || byte == '_' || byte == '-' || byte == '.';
}

/* Whether the heading has a path that is `name` or ends with it. */
static bool names_directory(const char *heading, const char *name)
{
	for (const char *at = heading; *name != '\0' && (at = strstr(at, name)) != NULL; at++)
		if ((at == heading || at[-1] == '/' || !is_path_byte(at[-1])) &&
		    !is_path_byte(at[strlen(name)]))
			return true;
	return false;
}

/* The longest node name in the heading. Its other words depend on the site's language. */
static const char *node_in_heading(const gb_graph *graph, const gb_buf *heading)
{
	const char *best = NULL;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		const char *name = gb_graph_name(graph, node);

		if (names_directory(gb_buf_text(heading), name) &&
		    (best == NULL || strlen(name) > strlen(best)))
			best = name;
	}
	return best;
}

static int find_ends_on_page(named_edge *out, const builder *self, const char *href, gb_error *err)
{
	gb_buf page = {0};
	gb_buf headings[2] = {{0}, {0}};
	int rc;

	gb_page_of_link(&page, href);
	GB_STEP(gb_buf_status(&page));
	GB_STEP(gb_site_edge_headings(headings, self->site, gb_buf_text(&page), err));
	out->from = node_in_heading(self->generated->graph, &headings[0]);
	out->to = node_in_heading(self->generated->graph, &headings[1]);
done:
	gb_buf_release(&page);
	gb_buf_release(&headings[0]);
	gb_buf_release(&headings[1]);
	return rc;
}

static int find_numbered(const char **out, const builder *self, uint32_t number, gb_error *err)
{
	const char *page;

	*out = NULL;
	GB_TRY(gb_site_page_of_number(&page, self->site, number, err));
	if (page != NULL && strcmp(page, self->root.page) == 0)
		*out = self->root.name;
	for (uint32_t i = 0; page != NULL && *out == NULL && i < self->count; i++)
		if (is_in_graph(self, self->names[i].name) && strcmp(self->names[i].page, page) == 0)
			*out = self->names[i].name;
	return GB_OK;
}

/* Not for a site of one file: guesses would make its text change with its layout. */
static int find_directory_ends(named_edge *out, const builder *self, const char *href,
                               gb_error *err)
{
	uint32_t numbers[2];

	if (!gb_edge_page_numbers(numbers, href) || self->site->place == GB_SITE_IN_MEMORY)
		return GB_OK;
	GB_TRY(find_ends_on_page(out, self, href, err));
	if (out->from != NULL && out->to != NULL && out->from != out->to)
		return GB_OK;
	GB_TRY(find_numbered(&out->from, self, numbers[0], err));
	return find_numbered(&out->to, self, numbers[1], err);
}

/* Only a sideways layout has an edge between two boxes that overlap in height. */
static bool is_sideways(const builder *self)
{
	for (uint32_t i = 0; i < self->count; i++) {
		const gb_shape *edge = &self->shapes[i];

		if (edge->tail != edge->head &&
		    self->shapes[edge->tail].box.top < self->shapes[edge->head].box.bottom &&
		    self->shapes[edge->head].box.top < self->shapes[edge->tail].box.bottom)
			return true;
	}
	return self->generated->kind == GB_DOXYGEN_HIERARCHY;
}

/*
 * Whether the edge is written from the dependency to the dependant. In a map, the ends of a class
 * edge are in the order of Doxygen's walk from the root, so only their positions tell.
 */
static bool runs_backwards(const builder *self, const gb_shape *edge)
{
	const gb_box tail = self->shapes[edge->tail].box;
	const gb_box head = self->shapes[edge->head].box;

	switch (self->generated->kind) {
	case GB_DOXYGEN_INCLUDED_BY:
	case GB_DOXYGEN_CALLERS:
		return true;
	case GB_DOXYGEN_COLLABORATION:
		return !self->is_map;
	case GB_DOXYGEN_INHERITANCE:
	case GB_DOXYGEN_HIERARCHY:
		return !self->is_map || (self->sideways ? tail.left < head.left : tail.top < head.top);
	case GB_DOXYGEN_OTHER:
		if (self->generated->file->undirected)
			return strcmp(self->names[edge->tail].name, self->names[edge->head].name) > 0;
		return (edge->flags & GB_SHAPE_BACK) != 0;
	default:
		return false;
	}
}

static uint32_t count_of(const builder *self, const gb_shape *edge)
{
	uint64_t count = 0;

	if (self->generated->kind != GB_DOXYGEN_DIRECTORY || (self->is_map && edge->box.right == 0) ||
	    !gb_parse_count(&count, self->is_map ? edge->tooltip : edge->label))
		return 0;
	return (uint32_t)GB_MIN(count, UINT32_MAX);
}

static int add_edge(builder *self, uint32_t index, gb_error *err)
{
	gb_doxygen_graph *generated = self->generated;
	const gb_shape *shape = &self->shapes[index];
	named_edge ends = {0};

	if (self->is_map && generated->kind == GB_DOXYGEN_DIRECTORY) {
		GB_TRY(find_directory_ends(&ends, self, shape->href, err));
		generated->edges_known &= ends.from != NULL && ends.to != NULL;
	} else if (shape->tail == GB_NONE) {
		generated->edges_known = false;
	} else if (self->names[shape->tail].name != NULL && self->names[shape->head].name != NULL) {
		const bool backwards = runs_backwards(self, shape);

		ends.from = self->names[backwards ? shape->head : shape->tail].name;
		ends.to = self->names[backwards ? shape->tail : shape->head].name;
	}
	if (ends.from == NULL || ends.to == NULL)
		return GB_OK;
	self->edges[index] = ends;
	return gb_graph_add_edge(generated->graph,
	                         (gb_edge){.from = gb_graph_find(generated->graph, ends.from),
	                                   .to = gb_graph_find(generated->graph, ends.to),
	                                   .count = count_of(self, shape)});
}

static int add_edges(builder *self, gb_error *err)
{
	gb_doxygen_graph *generated = self->generated;
	bool any = false;

	/* Of a Doxygen map whose name tells no kind, the direction of the edges is not known. */
	generated->edges_known = !self->is_map || generated->kind != GB_DOXYGEN_OTHER;
	if (!generated->edges_known)
		return GB_OK;
	self->sideways = self->is_map && is_sideways(self);
	for (uint32_t i = 0; i < self->count; i++) {
		if (self->shapes[i].type != GB_SHAPE_EDGE)
			continue;
		any = true;
		GB_TRY(add_edge(self, i, err));
	}
	if (self->is_map && !any && generated->kind != GB_DOXYGEN_DIRECTORY)
		generated->edges_known = false;
	return GB_OK;
}

static uint32_t relations_of(const builder *self, const gb_shape *edge)
{
	static const gb_relation of_family[] = {[GB_FAMILY_DIRECTORIES] = GB_RELATION_DIRECTORY,
	                                        [GB_FAMILY_FILES] = GB_RELATION_INCLUDE,
	                                        [GB_FAMILY_CLASSES] = GB_RELATION_BASE,
	                                        [GB_FAMILY_FUNCTIONS] = GB_RELATION_CALL,
	                                        [GB_FAMILY_OTHER] = GB_RELATION_OTHER};
	const gb_doxygen_graph_kind kind = self->generated->kind;

	if (kind == GB_DOXYGEN_COLLABORATION && self->is_map)
		return 0;
	/* With UML_LOOK no edge is dashed, but only those to base classes lack a label. */
	if (gb_doxygen_graph_family(kind) != GB_FAMILY_CLASSES ||
	    ((edge->flags & GB_SHAPE_DASHED) == 0 && edge->label[0] == '\0'))
		return 1U << of_family[gb_doxygen_graph_family(kind)];
	return kind == GB_DOXYGEN_COLLABORATION && edge->label[strspn(edge->label, " ")] != '<'
	           ? 1U << GB_RELATION_MEMBER
	           : 1U << GB_RELATION_TEMPLATE;
}

/* Member names come in hash order, and older versions put a space before each. */
static int add_to_label(gb_doxygen_graph *generated, gb_doxygen_graph_edge *edge, const char *lines)
{
	char *text = gb_arena_printf(&generated->arena, "%s\n%s", edge->label, lines);
	gb_strings words = {0};
	gb_buf joined = {0};
	char *rest;
	int rc;

	GB_STEP(GB_ALLOCATED(text));
	for (char *word = strtok_r(text, ",\n", &rest); word != NULL;
	     word = strtok_r(NULL, ",\n", &rest))
		if (word[strspn(word, " ")] != '\0')
			GB_STEP(GB_PUSH(&words, word + strspn(word, " ")));
	GB_SORT(&words, gb_compare_strings);
	for (size_t i = 0; i < words.count; i++)
		gb_buf_printf(&joined, "%s%s", i > 0 ? ", " : "", words.items[i]);
	GB_STEP(gb_buf_status(&joined));
	GB_STEP(GB_ALLOCATED(edge->label = gb_arena_strdup(&generated->arena, gb_buf_text(&joined))));
done:
	GB_RELEASE(&words);
	gb_buf_release(&joined);
	return rc;
}

static int describe_edge(builder *self, uint32_t index)
{
	/* Without a limit, many parallel edges would take quadratic time. */
	const size_t longest_label = 1000;
	gb_doxygen_graph *generated = self->generated;
	const gb_graph *graph = generated->graph;
	const gb_edge *edge = gb_graph_find_edge(graph, gb_graph_find(graph, self->edges[index].from),
	                                         gb_graph_find(graph, self->edges[index].to));
	gb_doxygen_graph_edge *details = &generated->edges[edge - graph->edges.items];
	const gb_shape *shape = &self->shapes[index];

	generated->meanings[index] = (uint32_t)(edge - graph->edges.items);
	details->relations |= relations_of(self, shape);
	if (shape->label[0] == '\0' || generated->kind == GB_DOXYGEN_DIRECTORY ||
	    strlen(details->label) > longest_label)
		return GB_OK;
	return add_to_label(generated, details, shape->label);
}

static void describe_node(builder *self, uint32_t index)
{
	gb_doxygen_graph *generated = self->generated;
	const uint32_t id = gb_graph_find(generated->graph, self->names[index].name);
	const gb_shape *shape = &self->shapes[index];
	gb_doxygen_graph_node *node = &generated->nodes[id];

	generated->meanings[index] = id;
	if (node->page[0] == '\0')
		node->page = self->names[index].page;
	if (shape->type == GB_SHAPE_CLUSTER) {
		node->red = true;
		return;
	}
	node->tooltip = shape->tooltip;
	node->guessed = self->names[index].guessed;
	if (self->names[index].home != NULL && node->page == self->names[index].page)
		node->home = self->names[index].home;
	node->red |= (shape->flags & GB_SHAPE_RED) != 0 && generated->kind != GB_DOXYGEN_OTHER;
}

static int describe(builder *self)
{
	gb_doxygen_graph *generated = self->generated;
	const gb_graph *graph = generated->graph;

	GB_TRY(GB_ALLOCATED(generated->nodes = gb_arena_alloc(&generated->arena, graph->nodes.count,
	                                                      sizeof *generated->nodes)));
	GB_TRY(GB_ALLOCATED(generated->edges = gb_arena_alloc(&generated->arena, graph->edges.count,
	                                                      sizeof *generated->edges)));
	GB_TRY(GB_ALLOCATED(generated->meanings =
	                        gb_arena_alloc(&generated->arena, self->count, sizeof(uint32_t))));
	for (size_t i = 0; i < graph->nodes.count; i++)
		generated->nodes[i] = (gb_doxygen_graph_node){.page = "", .tooltip = "", .home = ""};
	for (size_t i = 0; i < graph->edges.count; i++)
		generated->edges[i].label = "";
	generated->root = has_root(generated->kind) ? gb_graph_find(graph, self->root.name) : GB_NONE;
	if (generated->root != GB_NONE) {
		generated->nodes[generated->root].page = self->root.page;
		generated->nodes[generated->root].home = self->root.home != NULL ? self->root.home : "";
	}
	for (uint32_t i = 0; i < self->count; i++) {
		generated->meanings[i] = GB_NONE;
		if (self->edges[i].from != NULL)
			GB_TRY(describe_edge(self, i));
		else if (is_in_graph(self, self->names[i].name))
			describe_node(self, i);
	}
	return GB_OK;
}

/* The first class that derives from none. */
static const char *first_base(const gb_graph *graph)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (graph->out_start[node] == graph->out_start[node + 1])
			return gb_graph_name(graph, node);
	return gb_graph_size(graph) > 0 ? gb_graph_name(graph, 0) : "";
}

static int fill(builder *self, gb_error *err)
{
	gb_doxygen_graph *generated = self->generated;

	GB_TRY(gb_graph_new(&generated->graph));
	if (!gb_doxygen_graph_is_read(generated))
		return gb_graph_seal(generated->graph);
	GB_TRY(gb_name_root(&self->root, self->site, generated, self->shown_on, err));
	generated->subject = self->root.name;
	GB_TRY(add_nodes(self, err));
	GB_TRY(add_edges(self, err));
	GB_TRY(gb_graph_seal(generated->graph));
	GB_TRY(describe(self));
	if (generated->kind == GB_DOXYGEN_HIERARCHY)
		generated->subject = first_base(generated->graph);
	return gb_doxygen_graph_mark_complete_nodes(generated);
}

int gb_site_build_graph(gb_doxygen_graph **out, gb_site *site, uint32_t graph,
                        const gb_graph_file *parsed, gb_error *err)
{
	const char *stem = site->graphs.items[graph].stem;
	builder self = {.site = site,
	                .generated = calloc(1, sizeof(gb_doxygen_graph)),
	                .shapes = parsed->shapes.items,
	                .count = (uint32_t)parsed->shapes.count,
	                .is_map = parsed->format == GB_GRAPH_FILE_MAP,
	                .names = gb_calloc(parsed->shapes.count, sizeof(gb_node_name)),
	                .edges = gb_calloc(parsed->shapes.count, sizeof(named_edge))};
	gb_graph_place placement;
	int rc = GB_ENOMEM;

	if (self.generated != NULL && self.names != NULL && self.edges != NULL)
		rc = gb_site_place(&placement, site, graph, err);
	if (rc >= 0) {
		self.shown_on = placement.page;
		*self.generated = (gb_doxygen_graph){
		    .kind = placement.kind_is_known ? placement.kind : gb_kind_of_content(parsed, stem),
		    .leftover = placement.leftover,
		    .title = parsed->title,
		    .subject = stem,
		    .stem = stem,
		    .file = parsed,
		    .root = GB_NONE};
		rc = fill(&self, err);
	}
	free(self.names);
	free(self.edges);
	if (rc < 0)
		gb_doxygen_graph_free(self.generated);
	*out = rc < 0 ? NULL : self.generated;
	return rc;
}

int gb_site_graph(const gb_doxygen_graph **out, gb_site *site, uint32_t graph, gb_error *err)
{
	gb_doxygen_graph **generated = &site->graphs.items[graph].generated;
	const gb_graph_file *parsed;

	if (*generated == NULL) {
		GB_TRY(gb_site_best_file(&parsed, site, graph, err));
		GB_TRY(gb_site_build_graph(generated, site, graph, parsed, err));
	}
	*out = *generated;
	return GB_OK;
}

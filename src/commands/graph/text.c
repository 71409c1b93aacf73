/* A graph in a terminal: trees of files, directories or classes. */
#include "commands/graph/output.h"

#include "commands/graph/overview.h"
#include "git/worktree.h"
#include "graph/own_views.h"
#include "output/commit.h"
#include "output/edge.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

#define BRANCH "\xE2\x94\x9C\xE2\x94\x80\xE2\x94\x80 "
#define LAST_BRANCH "\xE2\x94\x94\xE2\x94\x80\xE2\x94\x80 "
#define TRUNK "\xE2\x94\x82   "
#define GAP "    "

enum {
	MOST_EDGES_IN_FULL = 100,
	MOST_PROJECT_EDGES_LISTED = 300,
	AUTHOR_WIDTH = 16,
	ORIGIN_WIDTH = GB_OID_SHORT_SIZE + sizeof " 2019-11-28 " - 1 + AUTHOR_WIDTH + 1
};

static gb_commit *origin_of(const gb_graph_result *result, const gb_edge *edge)
{
	const gb_graph *graph = result->subgraph->graph;

	return gb_result_origin(result, gb_graph_name(graph, edge->from),
	                        gb_graph_name(graph, edge->to));
}

static void write_author(const gb_writer *writer, const char *name)
{
	const size_t size = strlen(name);
	size_t characters = 0;
	size_t end = 0;

	for (uint32_t character; end < size && characters < AUTHOR_WIDTH; characters++)
		end += gb_utf8_next(&character, name + end, size - end);
	gb_write(writer, GB_STYLE_PLAIN, "%.*s%*s", (int)end, name,
	         (int)(AUTHOR_WIDTH - characters + 1), "");
}

/* The column before each line if origins were asked for: blank for a NULL `edge`. */
static int write_origin_column(const gb_writer *writer, const gb_graph_result *result,
                               const gb_edge *edge, gb_error *err)
{
	gb_commit *commit;

	if (result->origins == NULL)
		return GB_OK;
	commit = edge != NULL ? origin_of(result, edge) : NULL;
	if (commit == NULL) {
		gb_write(writer, GB_STYLE_PLAIN, "%-*s", ORIGIN_WIDTH, edge != NULL ? "(unknown)" : "");
		return GB_OK;
	}
	if (gb_commit_is_pending(writer->repo, commit)) {
		gb_write(writer, GB_STYLE_NOTICE, "%-*s", ORIGIN_WIDTH, "(" GB_NOT_COMMITTED ")");
		return GB_OK;
	}
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_write(writer, GB_STYLE_COMMIT, "%s", gb_oid_short(&commit->id).text);
	gb_write(writer, GB_STYLE_PLAIN, " %s ", gb_commit_date(commit, GB_DATE_DAY).text);
	write_author(writer, commit->details->author.name);
	return GB_OK;
}

/* What follows a name: its remarks, a shallow boundary. */
static void write_edge_notes(const gb_writer *writer, const gb_graph_result *result,
                             const gb_edge *edge)
{
	const gb_commit *origin = origin_of(result, edge);
	gb_dependency named = gb_graph_dependency(result->subgraph->graph, edge);
	gb_remarks remarks;

	/* All edges of such a graph are bases. */
	if (result->subgraph->kind == GB_QUERY_INHERITANCE)
		named.kind = GB_KIND_INCLUDE;
	remarks = gb_edge_remarks(&named);
	if ((edge->flags & GB_EDGE_MEMBER) != 0 && edge->spelling != NULL)
		gb_write(writer, GB_STYLE_FAINT, ": %s", edge->spelling);

	if (*remarks.text != '\0')
		gb_write(writer, named.guessed ? GB_STYLE_NOTICE : GB_STYLE_FAINT, "%s", remarks.text);
	if (origin != NULL && origin->boundary)
		gb_write(writer, GB_STYLE_NOTICE, " (or older: shallow boundary)");
}

enum {
	MAX_LEVELS = 16, /* a deeper branch goes on as a tree of its own */
	LINE_WIDTH = 100,
	LEVEL_WIDTH = 4
};

typedef struct level {
	uint32_t node;
	uint32_t next_edge;
	uint32_t entries_left;
} level;

typedef struct tree_writer {
	const gb_writer *writer;
	const gb_graph_result *result;
	gb_visible_part view;
	bool condensed;
	bool *opened; /* by node: its edges have been written */
	gb_ids tops;  /* the roots, then the branches that were too deep */
	level levels[MAX_LEVELS];
	size_t depth;
} tree_writer;

static bool is_home(const tree_writer *self, const gb_edge *edge)
{
	const uint32_t place = gb_visible_place(&self->view, gb_visible_child(&self->view, edge));

	return self->view.nodes.items[place].reached_by == edge;
}

/* What a lone root includes itself always stands in full. */
static bool is_gathered(const tree_writer *self, const gb_edge *edge)
{
	const uint32_t child = gb_visible_child(&self->view, edge);

	if (!self->condensed || !gb_visible_follows(&self->view, edge) ||
	    (self->result->subgraph->roots.count == 1 &&
	     gb_visible_place(&self->view, gb_visible_parent(&self->view, edge)) == 0))
		return false;
	return !is_home(self, edge) || gb_graph_has_flag(self->view.graph, child, GB_NODE_EXTERNAL);
}

static uint32_t count_followed(const tree_writer *self, uint32_t node)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < gb_visible_degree(&self->view, node); i++)
		count += gb_visible_follows(&self->view, gb_visible_edge(&self->view, node, i));
	return count;
}

static void open_level(tree_writer *self, uint32_t node)
{
	uint32_t gathered = 0;

	for (uint32_t i = 0; i < gb_visible_degree(&self->view, node); i++)
		gathered += is_gathered(self, gb_visible_edge(&self->view, node, i));
	self->opened[node] = true;
	self->levels[self->depth++] =
	    (level){node, 0, count_followed(self, node) - gathered + (gathered > 0)};
}

static void write_indent(const tree_writer *self, const char *last_piece)
{
	gb_write_style(self->writer, GB_STYLE_FAINT);
	for (size_t i = 0; i + 1 < self->depth; i++)
		gb_buf_puts(self->writer->out, self->levels[i].entries_left > 0 ? TRUNK : GAP);
	gb_buf_puts(self->writer->out, last_piece);
	gb_write_style(self->writer, GB_STYLE_PLAIN);
}

static void write_node_notes(const tree_writer *self, uint32_t node)
{
	if (gb_graph_has_flag(self->view.graph, node, GB_NODE_UNKNOWN))
		gb_write(self->writer, GB_STYLE_NOTICE, " (not readable)");
	else if (gb_graph_has_flag(self->view.graph, node, GB_NODE_CUT))
		gb_write(self->writer, GB_STYLE_FAINT, " ...");
}

static bool is_on_way(const tree_writer *self, uint32_t node)
{
	for (size_t i = 0; i < self->depth; i++) {
		if (self->levels[i].node == node)
			return true;
	}
	return false;
}

static int write_branch(tree_writer *self, const gb_edge *edge, gb_error *err)
{
	const uint32_t child = gb_visible_child(&self->view, edge);
	const bool external = gb_graph_has_flag(self->view.graph, child, GB_NODE_EXTERNAL);
	const bool opens = is_home(self, edge) && !self->opened[child];
	const bool last = --self->levels[self->depth - 1].entries_left == 0;

	GB_TRY(write_origin_column(self->writer, self->result, edge, err));
	write_indent(self, last ? LAST_BRANCH : BRANCH);
	gb_write(self->writer, external ? GB_STYLE_FAINT : GB_STYLE_PLAIN, "%s",
	         gb_graph_name(self->view.graph, child));
	write_edge_notes(self->writer, self->result, edge);
	if (count_followed(self, child) == 0) {
		write_node_notes(self, child);
	} else if (is_on_way(self, child)) {
		gb_write(self->writer, GB_STYLE_NOTICE, " (cycle)");
	} else if (opens && self->depth < MAX_LEVELS) {
		open_level(self, child);
	} else {
		gb_write(self->writer, GB_STYLE_FAINT,
		         self->opened[child] ? " (see above)" : " (see below)");
		if (opens)
			GB_TRY(GB_PUSH(&self->tops, child));
	}
	gb_buf_putc(self->writer->out, '\n');
	return GB_OK;
}

static void write_gathered_names(const tree_writer *self, size_t *column, bool external)
{
	const uint32_t node = self->levels[self->depth - 1].node;
	const size_t indent = self->depth * LEVEL_WIDTH + 1;

	for (uint32_t i = 0; i < gb_visible_degree(&self->view, node); i++) {
		const gb_edge *edge = gb_visible_edge(&self->view, node, i);
		const uint32_t child = gb_visible_child(&self->view, edge);
		const char *path = gb_graph_name(self->view.graph, child);
		const char *name = external ? path : gb_path_basename(path);
		const gb_dependency named = gb_graph_dependency(self->view.graph, edge);
		const gb_remarks marks = gb_edge_marks(&named);
		const size_t width = 1 + strlen(name) + strlen(marks.text);

		if (!is_gathered(self, edge) ||
		    gb_graph_has_flag(self->view.graph, child, GB_NODE_EXTERNAL) != external)
			continue;
		if (*column > 0 && indent + *column + width > LINE_WIDTH) {
			gb_buf_putc(self->writer->out, '\n');
			write_indent(self, GAP " ");
			*column = 0;
		}
		gb_write(self->writer, GB_STYLE_FAINT, " %s%s", name, marks.text);
		*column += width;
	}
}

static void write_gathered(tree_writer *self)
{
	size_t column = 0;

	self->levels[self->depth - 1].entries_left = 0;
	write_indent(self, LAST_BRANCH "+");
	write_gathered_names(self, &column, false);
	write_gathered_names(self, &column, true);
	gb_buf_putc(self->writer->out, '\n');
}

static int write_tree(tree_writer *self, uint32_t root, gb_error *err)
{
	GB_TRY(write_origin_column(self->writer, self->result, NULL, err));
	gb_write(self->writer, GB_STYLE_HEADING, "%s", gb_graph_name(self->view.graph, root));
	write_node_notes(self, root);
	gb_buf_putc(self->writer->out, '\n');
	open_level(self, root);
	while (self->depth > 0) {
		level *top = &self->levels[self->depth - 1];

		if (top->next_edge < gb_visible_degree(&self->view, top->node)) {
			const gb_edge *edge = gb_visible_edge(&self->view, top->node, top->next_edge++);

			if (gb_visible_follows(&self->view, edge) && !is_gathered(self, edge))
				GB_TRY(write_branch(self, edge, err));
			continue;
		}
		if (top->entries_left > 0)
			write_gathered(self);
		self->depth--;
	}
	return GB_OK;
}

static int write_tops(tree_writer *self, gb_error *err)
{
	for (size_t i = 0; i < self->tops.count; i++)
		GB_TRY(write_tree(self, self->tops.items[i], err));
	self->tops.count = 0;
	return GB_OK;
}

/* Each root's tree with its own edges. A file is listed again where its branch differs. */
static int write_own_trees(tree_writer *self, gb_own_views *views, gb_error *err)
{
	int found;

	while ((found = gb_own_views_next(views, &self->view, self->opened)) > 0) {
		GB_TRY(GB_PUSH(&self->tops, self->view.nodes.items[0].node));
		GB_TRY(write_tops(self, err));
	}
	return found;
}

/*
 * One tree for each root. A file's own edges stand once, where it is nearest to a root. `condensed`
 * gathers the other mentions, and external headers, in one entry under each file.
 */
static int write_trees(const gb_writer *writer, const gb_graph_result *result, bool condensed,
                       gb_error *err)
{
	tree_writer self = {.writer = writer, .result = result, .condensed = condensed};
	gb_own_views views = {0};
	int differ;
	int rc;

	GB_STEP(gb_subgraph_show_all(&self.view, result->subgraph));
	GB_STEP(GB_ALLOCATED(self.opened = gb_calloc(self.view.nodes.count, sizeof *self.opened)));
	GB_STEP(differ = gb_own_views_start(&views, result->subgraph, result->files));
	for (size_t i = 0; !differ && i < self.view.nodes.count && self.view.nodes.items[i].depth == 0;
	     i++)
		GB_STEP(GB_PUSH(&self.tops, self.view.nodes.items[i].node));
	rc = differ ? write_own_trees(&self, &views, err) : write_tops(&self, err);
done:
	gb_own_views_release(&views);
	gb_visible_release(&self.view);
	GB_RELEASE(&self.tops);
	free(self.opened);
	return rc;
}

/* The tree of each root that has edges in that direction, under a heading if one is given. */
static int write_class_trees(const gb_writer *writer, const gb_graph_result *result, bool backward,
                             const char *heading, gb_error *err)
{
	const gb_ids *roots = &result->subgraph->roots;
	tree_writer self = {.writer = writer, .result = result};
	int rc;

	GB_STEP(gb_visible_fill(&self.view, result->subgraph->graph, roots->items, roots->count,
	                        &(gb_visible_options){.backward = backward}));
	GB_STEP(
	    GB_ALLOCATED(self.opened = gb_calloc(gb_graph_size(self.view.graph), sizeof *self.opened)));
	for (size_t i = 0; i < roots->count; i++) {
		if (count_followed(&self, roots->items[i]) > 0 ||
		    (!backward && !result->subgraph->whole_project))
			GB_STEP(GB_PUSH(&self.tops, roots->items[i]));
	}
	if (heading != NULL && self.tops.count > 0) {
		gb_buf_puts(writer->out, writer->out->size > 0 ? "\n" : "");
		gb_write_line(writer, GB_STYLE_FAINT, "%s", heading);
	}
	rc = write_tops(&self, err);
done:
	gb_visible_release(&self.view);
	GB_RELEASE(&self.tops);
	free(self.opened);
	return rc;
}

static int write_classes(const gb_writer *writer, const gb_graph_result *result, gb_error *err)
{
	if (result->subgraph->kind == GB_QUERY_COLLABORATION)
		return write_class_trees(writer, result, false, NULL, err);
	if (!result->subgraph->whole_project)
		GB_TRY(write_class_trees(writer, result, false, "Base classes:", err));
	return write_class_trees(writer, result, true, "Derived classes:", err);
}

static int compare_uses(const void *left, const void *right)
{
	const gb_edge *a = left;
	const gb_edge *b = right;

	if (a->from != b->from)
		return GB_COMPARE(a->from, b->from);
	return a->count != b->count ? GB_COMPARE(b->count, a->count) : GB_COMPARE(a->to, b->to);
}

static int write_uses(const gb_writer *writer, const gb_graph_result *result, uint32_t directory,
                      const gb_edge *sorted, gb_error *err)
{
	const gb_graph *graph = result->subgraph->graph;
	const uint32_t end = graph->out_start[directory + 1];

	GB_TRY(write_origin_column(writer, result, NULL, err));
	gb_write_line(writer, GB_STYLE_HEADING, "%s", gb_graph_name(graph, directory));
	for (uint32_t i = graph->out_start[directory]; i < end; i++) {
		GB_TRY(write_origin_column(writer, result, &sorted[i], err));
		gb_write(writer, GB_STYLE_FAINT, i + 1 < end ? BRANCH : LAST_BRANCH);
		gb_write(writer, GB_STYLE_PLAIN, "%s (%u)", gb_graph_name(graph, sorted[i].to),
		         sorted[i].count);
		write_edge_notes(writer, result, &sorted[i]);
		gb_buf_putc(writer->out, '\n');
	}
	return GB_OK;
}

/* Each directory with what it uses, most first. */
static int write_directory_trees(const gb_writer *writer, const gb_graph_result *result,
                                 gb_error *err)
{
	const gb_graph *graph = result->subgraph->graph;
	const char *subject = result->subgraph->subject;
	gb_edge *sorted = gb_calloc(graph->edges.count, sizeof *sorted);
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(sorted));
	for (size_t i = 0; i < graph->edges.count; i++)
		sorted[i] = graph->edges.items[i];
	gb_sort(sorted, graph->edges.count, sizeof *sorted, compare_uses);
	for (uint32_t node = 0; node < gb_graph_size(graph) && rc == GB_OK; node++) {
		if (subject == NULL || gb_path_is_within(gb_graph_name(graph, node), subject))
			rc = write_uses(writer, result, node, sorted, err);
	}
	free(sorted);
	return rc;
}

static void write_totals(const gb_writer *writer, const gb_subgraph *subgraph)
{
	const gb_graph *graph = subgraph->graph;
	const size_t edges = graph->edges.count;
	size_t of_kind[GB_EDGE_KINDS] = {0};
	const bool classes = gb_query_is_of_classes(subgraph->kind);
	size_t external = 0;
	size_t own;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		external += gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL);
	own = graph->nodes.count - external;
	if (subgraph->kind == GB_QUERY_DIRECTORIES) {
		gb_write_line(writer, GB_STYLE_FAINT,
		              "%s director%s, %s dependenc%s; each number counts includes.",
		              gb_format_count(own).text, own == 1 ? "y" : "ies",
		              gb_format_count(edges).text, edges == 1 ? "y" : "ies");
		return;
	}
	gb_write(writer, GB_STYLE_FAINT, "%s %s", gb_format_count(own).text,
	         gb_nodes_noun(classes, own));
	if (external > 0 && classes)
		gb_write(writer, GB_STYLE_FAINT, ", %s from outside", gb_format_count(external).text);
	else if (external > 0)
		gb_write(writer, GB_STYLE_FAINT, ", %s external header%s", gb_format_count(external).text,
		         gb_plural(external));
	for (size_t i = 0; i < edges; i++)
		of_kind[gb_graph_dependency(graph, &graph->edges.items[i]).kind]++;
	for (gb_edge_kind kind = GB_KIND_INCLUDE; kind < GB_COUNT_OF(of_kind); kind++) {
		if (of_kind[kind] == 0 && (kind != GB_KIND_INCLUDE || edges > 0 || classes))
			continue;
		gb_write(writer, GB_STYLE_FAINT, ", %s %s%s", gb_format_count(of_kind[kind]).text,
		         gb_words_of(kind)->noun, gb_plural(of_kind[kind]));
	}
	gb_write_line(writer, GB_STYLE_FAINT, ".");
}

static void write_footer(const gb_writer *writer, const gb_graph_result *result, const char *hint)
{
	const size_t unresolved = gb_result_count_unresolved(result, GB_UNRESOLVED_AMBIGUOUS) +
	                          gb_result_count_unresolved(result, GB_UNRESOLVED_MACRO);

	gb_buf_putc(writer->out, '\n');
	write_totals(writer, result->subgraph);
	if (hint != NULL)
		gb_write_line(writer, GB_STYLE_FAINT, "%s", hint);

	if (result->subgraph->folded)
		gb_write_line(writer, GB_STYLE_FAINT,
		              "Smaller directories are folded into their parents; --full shows all.");
	if (unresolved > 0)
		gb_write_line(writer, GB_STYLE_NOTICE,
		              "%s include%s ambiguous or named by a macro; --unresolved lists %s.",
		              gb_format_count(unresolved).text, unresolved == 1 ? " is" : "s are",
		              unresolved == 1 ? "it" : "them");
	if (result->rebuilt != NULL)
		gb_write_rebuilt_summary(writer, result->rebuilt);
}

int gb_write_graph_text(const gb_writer *writer, const gb_graph_result *result, bool full,
                        gb_error *err)
{
	const gb_subgraph *subgraph = result->subgraph;
	const size_t edges = full || result->origins != NULL ? 0 : subgraph->graph->edges.count;
	const char *hint = NULL;

	if (subgraph->kind == GB_QUERY_DIRECTORIES) {
		GB_TRY(write_directory_trees(writer, result, err));
	} else if (gb_query_is_of_classes(subgraph->kind)) {
		GB_TRY(write_classes(writer, result, err));
	} else if (subgraph->whole_project && edges > MOST_PROJECT_EDGES_LISTED) {
		GB_TRY(gb_write_graph_overview(writer, subgraph));
		hint = "This is an overview: name a file or directory for its tree, or give --full.";
	} else {
		GB_TRY(write_trees(writer, result, edges > MOST_EDGES_IN_FULL, err));
		if (edges > MOST_EDGES_IN_FULL)
			hint = "After + stand files that are listed elsewhere, and external headers; --full "
			       "spells "
			       "them out.";
	}
	write_footer(writer, result, hint);
	return gb_buf_status(writer->out);
}

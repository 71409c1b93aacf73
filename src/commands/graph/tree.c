#include "commands/graph/tree.h"

#include "util/path.h"

#include <string.h>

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

	if (!self->condensed ||
	    (self->result->subgraph->roots.count == 1 &&
	     gb_visible_place(&self->view, gb_visible_parent(&self->view, edge)) == 0))
		return false;
	return !is_home(self, edge) || gb_graph_has_flag(self->view.graph, child, GB_NODE_EXTERNAL);
}

static void open_level(tree_writer *self, uint32_t node)
{
	const uint32_t degree = gb_visible_degree(&self->view, node);
	uint32_t gathered = 0;

	for (uint32_t i = 0; i < degree; i++)
		gathered += is_gathered(self, gb_visible_edge(&self->view, node, i));
	self->opened[node] = true;
	self->levels[self->depth++] = (level){node, 0, degree - gathered + (gathered > 0)};
}

static void write_indent(const tree_writer *self, const char *last_piece)
{
	gb_write_style(self->writer, GB_STYLE_FAINT);
	for (size_t i = 0; i + 1 < self->depth; i++)
		gb_buf_puts(self->writer->out,
		            self->levels[i].entries_left > 0 ? GB_TREE_TRUNK : GB_TREE_GAP);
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
	const bool last = --self->levels[self->depth - 1].entries_left == 0;

	GB_TRY(gb_write_origin_column(self->writer, self->result, edge, err));
	write_indent(self, last ? GB_TREE_LAST_BRANCH : GB_TREE_BRANCH);
	gb_write(self->writer, external ? GB_STYLE_FAINT : GB_STYLE_PLAIN, "%s",
	         gb_graph_name(self->view.graph, child));
	gb_write_edge_notes(self->writer, self->result, edge);
	if (gb_visible_degree(&self->view, child) == 0) {
		write_node_notes(self, child);
	} else if (is_on_way(self, child)) {
		gb_write(self->writer, GB_STYLE_NOTICE, " (cycle)");
	} else if (is_home(self, edge) && self->depth < MAX_LEVELS) {
		open_level(self, child);
	} else {
		gb_write(self->writer, GB_STYLE_FAINT,
		         self->opened[child] ? " (see above)" : " (see below)");
		if (is_home(self, edge))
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

		if (!is_gathered(self, edge) ||
		    gb_graph_has_flag(self->view.graph, child, GB_NODE_EXTERNAL) != external)
			continue;
		if (*column > 0 && indent + *column + 1 + strlen(name) > LINE_WIDTH) {
			gb_buf_putc(self->writer->out, '\n');
			write_indent(self, GB_TREE_GAP " ");
			*column = 0;
		}
		gb_write(self->writer, GB_STYLE_FAINT, " %s", name);
		*column += 1 + strlen(name);
	}
}

static void write_gathered(tree_writer *self)
{
	size_t column = 0;

	self->levels[self->depth - 1].entries_left = 0;
	write_indent(self, GB_TREE_LAST_BRANCH "+");
	write_gathered_names(self, &column, false);
	write_gathered_names(self, &column, true);
	gb_buf_putc(self->writer->out, '\n');
}

static int write_tree(tree_writer *self, uint32_t root, gb_error *err)
{
	GB_TRY(gb_write_origin_column(self->writer, self->result, NULL, err));
	gb_write(self->writer, GB_STYLE_HEADING, "%s", gb_graph_name(self->view.graph, root));
	write_node_notes(self, root);
	gb_buf_putc(self->writer->out, '\n');
	open_level(self, root);
	while (self->depth > 0) {
		level *top = &self->levels[self->depth - 1];

		if (top->next_edge < gb_visible_degree(&self->view, top->node)) {
			const gb_edge *edge = gb_visible_edge(&self->view, top->node, top->next_edge++);

			if (!is_gathered(self, edge))
				GB_TRY(write_branch(self, edge, err));
			continue;
		}
		if (top->entries_left > 0)
			write_gathered(self);
		self->depth--;
	}
	return GB_OK;
}

int gb_write_trees(const gb_writer *writer, const gb_graph_result *result, bool condensed,
                   gb_error *err)
{
	tree_writer self = {.writer = writer, .result = result, .condensed = condensed};
	int rc;

	GB_STEP(gb_subgraph_show_all(&self.view, result->subgraph));
	GB_STEP(GB_ALLOCATED(self.opened = gb_calloc(self.view.nodes.count, sizeof *self.opened)));
	for (size_t i = 0; i < self.view.nodes.count && self.view.nodes.items[i].depth == 0; i++)
		GB_STEP(GB_PUSH(&self.tops, self.view.nodes.items[i].node));
	for (size_t i = 0; i < self.tops.count; i++)
		GB_STEP(write_tree(&self, self.tops.items[i], err));
done:
	gb_visible_release(&self.view);
	GB_RELEASE(&self.tops);
	free(self.opened);
	return rc;
}

#include "commands/textconv/output.h"

#include "util/text.h"

const char *gb_relation_note(gb_relation relation)
{
	switch (relation) {
	case GB_RELATION_BASE:
		return " (base)";
	case GB_RELATION_MEMBER:
		return " (member)";
	case GB_RELATION_TEMPLATE:
		return " (template)";
	default:
		return "";
	}
}

static void write_heading(const gb_writer *writer, const gb_doxygen_graph *diagram)
{
	const char *kind = gb_doxygen_graph_kind_name(diagram->kind);

	if (diagram->kind == GB_DOXYGEN_OTHER)
		gb_write_line(writer, GB_STYLE_PLAIN, "graph%s%s",
		              diagram->subject == diagram->stem ? "" : " ",
		              diagram->subject == diagram->stem ? "" : diagram->subject);
	else if (diagram->kind == GB_DOXYGEN_HIERARCHY)
		gb_write_line(writer, GB_STYLE_PLAIN, "%s graph", kind);
	else
		gb_write_line(writer, GB_STYLE_PLAIN, "%s graph of %s", kind, diagram->subject);
}

static void write_edge(const gb_writer *writer, const gb_doxygen_graph *diagram, uint32_t index)
{
	const gb_edge *edge = &diagram->graph->edges.items[index];
	const gb_doxygen_graph_edge *details = &diagram->edges[index];

	gb_write(writer, GB_STYLE_PLAIN, "%s %s %s", gb_graph_name(diagram->graph, edge->from),
	         diagram->file->undirected ? "--" : "->", gb_graph_name(diagram->graph, edge->to));
	if (edge->count > 0)
		gb_write(writer, GB_STYLE_PLAIN, " (%u)", edge->count);
	for (gb_relation relation = 0; relation < GB_RELATIONS; relation++)
		if ((details->relations & 1U << relation) != 0)
			gb_buf_puts(writer->out, gb_relation_note(relation));
	if (diagram->kind == GB_DOXYGEN_OTHER && details->label[0] != '\0')
		gb_write(writer, GB_STYLE_PLAIN, " (%s)", details->label);
	gb_buf_putc(writer->out, '\n');
}

/* A node gets a line of its own only if no edge says all there is to say about it. */
static void write_node(const gb_writer *writer, const gb_doxygen_graph *diagram, uint32_t node)
{
	const gb_graph *graph = diagram->graph;
	const bool truncated = diagram->nodes[node].red && diagram->kind != GB_DOXYGEN_DIRECTORY;
	const bool alone = graph->out_start[node] == graph->out_start[node + 1] &&
	                   graph->in_start[node] == graph->in_start[node + 1];

	if (truncated || (alone && node != diagram->root))
		gb_write_line(writer, GB_STYLE_PLAIN, "%s%s", gb_graph_name(graph, node),
		              truncated ? " (truncated)" : "");
	for (uint32_t edge = graph->out_start[node]; edge < graph->out_start[node + 1]; edge++)
		write_edge(writer, diagram, edge);
}

/* A directory map has the counts, but names their ends by numbers that shift. */
static int write_loose_counts(const gb_writer *writer, const gb_graph_file *map)
{
	gb_ids counts = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < map->shapes.count; i++) {
		const gb_shape *shape = &map->shapes.items[i];
		uint64_t count;

		if (shape->type == GB_SHAPE_EDGE && shape->box.right > 0 &&
		    gb_parse_count(&count, shape->tooltip))
			GB_STEP(GB_PUSH(&counts, (uint32_t)count));
	}
	GB_SORT(&counts, gb_compare_ids);
	for (size_t i = 0; i < counts.count; i++)
		gb_write_line(writer, GB_STYLE_PLAIN, "an edge (%u)", counts.items[i]);
done:
	GB_RELEASE(&counts);
	return rc;
}

int gb_write_diagram_text(const gb_writer *writer, const gb_doxygen_graph *diagram)
{
	write_heading(writer, diagram);
	for (uint32_t node = 0; node < gb_graph_size(diagram->graph); node++)
		write_node(writer, diagram, node);
	if (diagram->nameless > 0)
		gb_write_line(writer, GB_STYLE_PLAIN, "%u node%s that a map does not name",
		              diagram->nameless, gb_plural(diagram->nameless));
	if (diagram->kind == GB_DOXYGEN_DIRECTORY && diagram->graph->edges.count == 0)
		GB_TRY(write_loose_counts(writer, diagram->file));
	return gb_buf_status(writer->out);
}

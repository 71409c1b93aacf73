#include "commands/graph/output.h"

#include "output/commit.h"
#include "output/pictures/captions.h"
#include "util/escape.h"

#include <string.h>

/* Inside quotes Mermaid still reads HTML, Markdown and its own entities and directives. */
static void put_text(gb_buf *out, const char *text)
{
	gb_buf clean = {0};

	gb_put_terminal(&clean, text);
	for (const char *at = gb_buf_text(&clean); *at != '\0'; at++) {
		const bool emphasis = *at == '_' && (at == clean.data || strchr(" /_", at[-1]) != NULL);

		if (emphasis || strchr("\"#$%&*:;<>[\\]`{|}", *at) != NULL)
			gb_buf_printf(out, "#%d;", *at);
		else
			gb_buf_putc(out, *at);
	}
	out->failed |= clean.failed;
	gb_buf_release(&clean);
}

static const char *class_of(const gb_layout_node *box, const gb_subgraph *shown)
{
	const bool is_start = box->role == GB_ROLE_ROOT || box->role == GB_ROLE_SUBJECT_NAME ||
	                      box->role == GB_ROLE_SUBJECT_DIRECTORY;

	if (gb_graph_has_flag(shown->graph, gb_graph_find(shown->graph, box->name),
	                      GB_NODE_CUT | GB_NODE_UNKNOWN))
		return ":::cut";
	if (box->role == GB_ROLE_EXTERNAL)
		return ":::external";
	return is_start && !shown->whole_project ? ":::root" : "";
}

static int put_origin(gb_buf *out, gb_commit *origin, const gb_writer *writer, gb_error *err)
{
	gb_buf text = {0};
	int rc;

	rc =
	    gb_write_commit(&(const gb_writer){.out = &text, .repo = writer->repo}, origin, false, err);
	put_text(out, gb_buf_text(&text));
	out->failed |= text.failed;
	gb_buf_release(&text);
	return rc;
}

static int put_edge(const gb_writer *writer, const gb_layout_input *picture,
                    const gb_layout_edge *arrow, const gb_graph_result *result, gb_error *err)
{
	gb_commit *origin =
	    gb_result_origin(result, gb_arrow_from(picture, arrow), gb_arrow_to(picture, arrow));
	gb_buf *out = writer->out;

	gb_buf_printf(out, "    n%u -->", (arrow->back ? arrow->head : arrow->tail) + 1);
	if (arrow->count != NULL || origin != NULL) {
		gb_buf_printf(out, "|\"%s%s", arrow->count != NULL ? arrow->count : "",
		              arrow->count != NULL && origin != NULL ? ", since " : "");
		if (origin != NULL)
			GB_TRY(put_origin(out, origin, writer, err));
		gb_buf_puts(out, "\"|");
	}
	gb_buf_printf(out, " n%u\n", (arrow->back ? arrow->tail : arrow->head) + 1);
	return GB_OK;
}

static const char *direction_of(const gb_layout_input *picture, const gb_graph_result *result)
{
	if (result->subgraph->kind == GB_QUERY_INCLUDED_BY)
		return picture->sideways ? "RL" : "BT";
	return picture->sideways ? "LR" : "TD";
}

int gb_write_graph_mermaid(const gb_writer *writer, const gb_layout_input *picture,
                           const gb_subgraph *shown, const gb_graph_result *result, gb_error *err)
{
	gb_buf *out = writer->out;

	gb_buf_printf(out, "flowchart %s\n", direction_of(picture, result));
	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_buf_printf(out, "    n%zu[\"", i + 1);
		put_text(out, picture->nodes.items[i].name);
		gb_buf_printf(out, "\"]%s\n", class_of(&picture->nodes.items[i], shown));
	}
	for (size_t i = 0; i < picture->edges.count; i++)
		GB_TRY(put_edge(writer, picture, &picture->edges.items[i], result, err));
	for (size_t i = 0; i < picture->edges.count; i++) {
		if (picture->edges.items[i].color != NULL)
			gb_buf_printf(out, "    linkStyle %zu stroke:%s,stroke-width:2px\n", i,
			              picture->edges.items[i].color);
	}
	gb_buf_puts(out, "    classDef root fill:#bfbfbf,stroke:#000,color:#000\n"
	                 "    classDef external fill:#fff,stroke:#bfbfbf,color:#000\n"
	                 "    classDef cut stroke:#f00,stroke-width:2px\n");
	return gb_buf_status(out);
}

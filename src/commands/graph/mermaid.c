/* A picture as a Mermaid flowchart. */
#include "commands/graph/output.h"

#include "git/worktree.h"
#include "output/commit.h"
#include "output/picture.h"
#include "util/escape.h"

#include <stdio.h>
#include <string.h>

enum {
	/* Mermaid draws nothing at all past 500 edges or 50,000 characters. */
	MERMAID_EDGES = 500,
	MERMAID_ROOM = 49000, /* for nodes and edges */
	MERMAID_LABEL = 1000
};

/* Inside quotes Mermaid still reads HTML, Markdown and its own entities and directives. */
static void put_text(gb_buf *out, const char *text)
{
	gb_buf clean = {0};

	gb_put_terminal(&clean, text);
	for (const char *at = gb_buf_text(&clean); *at != '\0'; at++) {
		const bool emphasis = *at == '_' && (at == clean.data || strchr(" /_", at[-1]) != NULL);

		if (at - clean.data >= MERMAID_LABEL && ((uint8_t)*at & 0xC0) != 0x80) {
			gb_buf_puts(out, "...");
			break;
		}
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
	const char *const words[] = {
	    arrow->count, arrow->kind != GB_KIND_INCLUDE ? gb_words_of(arrow->kind)->noun : NULL,
	    arrow->guessed ? "guessed" : NULL};
	gb_buf *out = writer->out;
	size_t count = 0;

	gb_buf_printf(out, "  n%u %s", (arrow->back ? arrow->head : arrow->tail) + 1,
	              arrow->guessed ? "-.->" : "-->");
	for (size_t i = 0; i < GB_COUNT_OF(words); i++) {
		if (words[i] != NULL)
			gb_buf_printf(out, "%s%s", count++ == 0 ? "|\"" : ", ", words[i]);
	}
	if (origin != NULL) {
		gb_buf_puts(out, count++ == 0                                 ? "|\""
		                 : gb_commit_is_pending(writer->repo, origin) ? ", "
		                                                              : ", since ");
		GB_TRY(put_origin(out, origin, writer, err));
	}
	gb_buf_puts(out, count > 0 ? "\"|" : "");
	gb_buf_printf(out, " n%u\n", (arrow->back ? arrow->tail : arrow->head) + 1);
	return GB_OK;
}

static const char *direction_of(const gb_layout_input *picture, const gb_graph_result *result)
{
	if (result->subgraph->kind == GB_QUERY_INCLUDED_BY ||
	    gb_query_is_of_classes(result->subgraph->kind))
		return picture->sideways ? "RL" : "BT";
	return picture->sideways ? "LR" : "TD";
}

typedef struct flow_node {
	uint32_t depth;
	size_t missing; /* of its edges, those that are not taken */
	bool taken;
} flow_node;

typedef struct flow_edge {
	uint32_t index;
	uint32_t count;
	uint32_t depth;
	bool taken;
} flow_edge;

/* The part of a picture that Mermaid can draw. */
typedef struct flowchart {
	const gb_writer *writer;
	const gb_layout_input *picture;
	const gb_subgraph *shown;
	const gb_graph_result *result;
	flow_node *nodes;
	flow_edge *edges;
	size_t node_count; /* that are taken */
	size_t edge_count;
	size_t size;
} flowchart;

static void put_node(const flowchart *chart, size_t index, bool is_cut)
{
	const gb_layout_node *box = &chart->picture->nodes.items[index];

	gb_buf_printf(chart->writer->out, "    n%zu[\"", index + 1);
	put_text(chart->writer->out, box->name);
	gb_buf_printf(chart->writer->out, "\"]%s\n", is_cut ? ":::cut" : class_of(box, chart->shown));
}

static void put_link_style(gb_buf *out, size_t number, const gb_layout_edge *arrow)
{
	if (arrow->color != NULL)
		gb_buf_printf(out, "    linkStyle %zu stroke:%s,stroke-width:2px\n", number, arrow->color);
}

/* Takes back what was written on trial since `start`, and reserves its room if there is enough. */
static bool reserve(flowchart *chart, size_t start)
{
	const size_t size = chart->writer->out->size - start;

	gb_buf_truncate(chart->writer->out, start);
	if (chart->size + size > MERMAID_ROOM)
		return false;
	chart->size += size;
	return true;
}

static int take_edge(flowchart *chart, flow_edge *edge, gb_error *err)
{
	const gb_layout_edge *arrow = &chart->picture->edges.items[edge->index];
	const uint32_t ends[] = {arrow->tail, arrow->head};
	gb_buf *out = chart->writer->out;
	const size_t start = out->size;

	GB_TRY(put_edge(chart->writer, chart->picture, arrow, chart->result, err));
	put_link_style(out, MERMAID_EDGES, arrow);
	for (size_t i = 0; i < GB_COUNT_OF(ends); i++) {
		if (!chart->nodes[ends[i]].taken) {
			put_node(chart, ends[i], false);
			gb_buf_puts(out, ":::cut");
		}
	}
	edge->taken = reserve(chart, start);
	chart->edge_count += edge->taken;
	for (size_t i = 0; edge->taken && i < GB_COUNT_OF(ends); i++) {
		chart->node_count += !chart->nodes[ends[i]].taken;
		chart->nodes[ends[i]].taken = true;
		chart->nodes[ends[i]].missing--;
	}
	return GB_OK;
}

static int compare_places(const void *left, const void *right)
{
	return GB_COMPARE(((const flow_edge *)left)->index, ((const flow_edge *)right)->index);
}

static int compare_importance(const void *left, const void *right)
{
	const flow_edge *a = left;
	const flow_edge *b = right;

	if (a->count != b->count)
		return GB_COMPARE(b->count, a->count);
	return a->depth != b->depth ? GB_COMPARE(a->depth, b->depth) : compare_places(a, b);
}

/* The heaviest first, and then the nearest to a start. */
static void rank_edges(flowchart *chart)
{
	const gb_layout_input *picture = chart->picture;
	bool nearer = true;

	for (size_t i = 0; i < picture->nodes.count; i++)
		chart->nodes[i].depth = picture->nodes.items[i].role == GB_ROLE_ROOT ? 0 : MERMAID_EDGES;
	while (nearer) {
		nearer = false;
		for (size_t i = 0; i < picture->edges.count; i++) {
			const uint32_t depth = chart->nodes[picture->edges.items[i].tail].depth + 1;
			flow_node *head = &chart->nodes[picture->edges.items[i].head];

			nearer |= depth < head->depth;
			head->depth = GB_MIN(head->depth, depth);
		}
	}
	for (uint32_t i = 0; i < picture->edges.count; i++) {
		const gb_layout_edge *arrow = &picture->edges.items[i];

		chart->edges[i] = (flow_edge){i, arrow->edge != NULL ? arrow->edge->count : 0,
		                              chart->nodes[arrow->tail].depth, false};
		chart->nodes[arrow->tail].missing++;
		chart->nodes[arrow->head].missing++;
	}
	gb_sort(chart->edges, picture->edges.count, sizeof *chart->edges, compare_importance);
}

/* Edges that bring a new node go first, so that no node is drawn as if it stood alone. */
static int choose_part(flowchart *chart, gb_error *err)
{
	const gb_layout_input *picture = chart->picture;

	rank_edges(chart);
	for (unsigned pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < picture->edges.count && chart->edge_count < MERMAID_EDGES; i++) {
			const gb_layout_edge *arrow = &picture->edges.items[chart->edges[i].index];

			if (!chart->edges[i].taken &&
			    (pass > 0 || !chart->nodes[arrow->tail].taken || !chart->nodes[arrow->head].taken))
				GB_TRY(take_edge(chart, &chart->edges[i], err));
		}
	}
	for (size_t i = 0; i < picture->nodes.count; i++) {
		const size_t start = chart->writer->out->size;

		if (chart->nodes[i].taken || chart->nodes[i].missing > 0)
			continue;
		put_node(chart, i, false);
		chart->nodes[i].taken = reserve(chart, start);
		chart->node_count += chart->nodes[i].taken;
	}
	gb_sort(chart->edges, picture->edges.count, sizeof *chart->edges, compare_places);
	return GB_OK;
}

/* In a box, since a reader of the drawing sees no comment. */
static void tell_left_out(const flowchart *chart)
{
	const gb_layout_input *picture = chart->picture;
	char text[200];

	if (chart->node_count == picture->nodes.count && chart->edge_count == picture->edges.count)
		return;
	snprintf(text, sizeof text, "%s of %s edges and %s of %s nodes are left out to fit Mermaid",
	         gb_format_count(picture->edges.count - chart->edge_count).text,
	         gb_format_count(picture->edges.count).text,
	         gb_format_count(picture->nodes.count - chart->node_count).text,
	         gb_format_count(picture->nodes.count).text);
	gb_buf_printf(chart->writer->out, "    limit[\"%s. The dot format has all.\"]:::cut\n", text);
	gb_warn(gb_repo_runtime(chart->writer->repo), "%s; --format dot has all", text);
}

int gb_write_graph_mermaid(const gb_writer *writer, const gb_layout_input *picture,
                           const gb_subgraph *shown, const gb_graph_result *result, gb_error *err)
{
	flowchart chart = {.writer = writer, .picture = picture, .shown = shown, .result = result};
	gb_buf *out = writer->out;
	int rc;

	gb_buf_printf(out, "flowchart %s\n", direction_of(picture, result));
	GB_STEP(GB_ALLOCATED(chart.nodes = gb_calloc(picture->nodes.count, sizeof *chart.nodes)));
	GB_STEP(GB_ALLOCATED(chart.edges = gb_calloc(picture->edges.count, sizeof *chart.edges)));
	GB_STEP(choose_part(&chart, err));
	for (size_t i = 0; i < picture->nodes.count; i++) {
		if (chart.nodes[i].taken)
			put_node(&chart, i, chart.nodes[i].missing > 0);
	}
	tell_left_out(&chart);
	for (size_t i = 0; i < picture->edges.count; i++) {
		if (chart.edges[i].taken)
			GB_STEP(put_edge(writer, picture, &picture->edges.items[i], result, err));
	}
	for (size_t i = 0, number = 0; i < picture->edges.count; i++) {
		if (chart.edges[i].taken)
			put_link_style(out, number++, &picture->edges.items[i]);
	}
	gb_buf_puts(out, "    classDef root fill:#bfbfbf,stroke:#000,color:#000\n"
	                 "    classDef external fill:#fff,stroke:#bfbfbf,color:#000\n"
	                 "    classDef cut stroke:#f00,stroke-width:2px\n");
	for (size_t i = 0; i < picture->legend.count; i++) {
		const gb_legend_entry *entry = &picture->legend.items[i];

		/* What has no sample tells of a limit. */
		if (entry->color == NULL && entry->sample == NULL)
			gb_buf_printf(out, "    %%%% %s\n", entry->text);
	}
	rc = gb_buf_status(out);
done:
	free(chart.nodes);
	free(chart.edges);
	return rc;
}

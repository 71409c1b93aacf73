#include "commands/graph/overview.h"

#include "graph/rollup.h"
#include "util/text.h"

#include <string.h>

enum {
	MOST_DIRECTORIES = 25,
	MOST_RANKED = 10,
	NAME_WIDTH = 34,
	LINE_WIDTH = 100
};

typedef struct ranked {
	uint32_t node;
	uint32_t score;
} ranked;

typedef GB_ARRAY(ranked) ranking;

static int compare_ranked(const void *left, const void *right)
{
	const ranked *a = left;
	const ranked *b = right;

	return a->score != b->score ? GB_COMPARE(b->score, a->score) : GB_COMPARE(a->node, b->node);
}

static int rank_by_size(ranking *out, const gb_graph *directories)
{
	for (uint32_t node = 0; node < gb_graph_size(directories); node++)
		GB_TRY(GB_PUSH(out, (ranked){node, directories->nodes.items[node].size}));
	GB_SORT(out, compare_ranked);
	return GB_OK;
}

/* The heaviest neighbours, as many as fit on the line. */
static int write_neighbours(const gb_writer *writer, const gb_visible_part *direction,
                            uint32_t directory, size_t column)
{
	ranking uses = {0};
	size_t shown = 0;
	int rc = GB_OK;

	for (uint32_t i = 0; i < gb_visible_degree(direction, directory); i++) {
		const gb_edge *edge = gb_visible_edge(direction, directory, i);

		GB_STEP(GB_PUSH(&uses, (ranked){gb_visible_child(direction, edge), edge->count}));
	}
	GB_SORT(&uses, compare_ranked);
	for (; shown < uses.count; shown++) {
		const char *name = gb_graph_name(direction->graph, uses.items[shown].node);
		const gb_number_text count = gb_format_count(uses.items[shown].score);

		column += strlen(name) + strlen(count.text) + strlen(",  ()");
		if (shown > 0 && column + strlen(", 99 more") > LINE_WIDTH)
			break;
		gb_write(writer, GB_STYLE_PLAIN, "%s%s (%s)", shown > 0 ? ", " : "  ", name, count.text);
	}
	if (shown < uses.count)
		gb_write(writer, GB_STYLE_FAINT, ", %zu more", uses.count - shown);
done:
	GB_RELEASE(&uses);
	return rc;
}

static int write_directories(const gb_writer *writer, const gb_graph *directories,
                             const ranking *sizes, bool backward)
{
	const gb_visible_part direction = {.graph = directories, .options.backward = backward};
	const size_t shown = GB_MIN(sizes->count, (size_t)MOST_DIRECTORIES);
	size_t width = strlen("Directory");

	for (size_t i = 0; i < shown; i++)
		width = GB_MAX(width, strlen(gb_graph_name(directories, sizes->items[i].node)));
	width = GB_MIN(width, (size_t)NAME_WIDTH);
	gb_write_line(writer, GB_STYLE_HEADING, "  Files  %-*s  %s", (int)width, "Directory",
	              backward ? "Included by" : "Includes from");
	for (size_t i = 0; i < shown; i++) {
		const uint32_t node = sizes->items[i].node;

		gb_write(writer, GB_STYLE_PLAIN, "%7s  %-*s", gb_format_count(sizes->items[i].score).text,
		         gb_visible_degree(&direction, node) > 0 ? (int)width : 0,
		         gb_graph_name(directories, node));
		GB_TRY(write_neighbours(writer, &direction, node, strlen("  Files  ") + width));
		gb_buf_putc(writer->out, '\n');
	}
	if (shown < sizes->count)
		gb_write_line(writer, GB_STYLE_FAINT, "%9sand %zu smaller", "", sizes->count - shown);
	return GB_OK;
}

static int write_top(const gb_writer *writer, const gb_graph *files, const char *heading,
                     const uint32_t *edge_start, bool external)
{
	ranking top = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const uint32_t edges = edge_start[node + 1] - edge_start[node];

		if (edges > 0 && gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) == external)
			GB_STEP(GB_PUSH(&top, (ranked){node, edges}));
	}
	GB_SORT(&top, compare_ranked);
	if (top.count > 0) {
		gb_buf_putc(writer->out, '\n');
		gb_write_line(writer, GB_STYLE_HEADING, "%s", heading);
	}
	for (size_t i = 0; i < GB_MIN(top.count, (size_t)MOST_RANKED); i++)
		gb_write_line(writer, GB_STYLE_PLAIN, "%7s  %s", gb_format_count(top.items[i].score).text,
		              gb_graph_name(files, top.items[i].node));
	if (top.count > MOST_RANKED)
		gb_write_line(writer, GB_STYLE_FAINT, "%9sand %s more", "",
		              gb_format_count(top.count - MOST_RANKED).text);
done:
	GB_RELEASE(&top);
	return rc;
}

int gb_write_graph_overview(const gb_writer *writer, const gb_subgraph *subgraph)
{
	const gb_graph *files = subgraph->graph;
	gb_graph *directories = NULL;
	ranking sizes = {0};
	int rc;

	GB_STEP(gb_fold(&directories, files, MOST_DIRECTORIES));
	GB_STEP(rank_by_size(&sizes, directories));
	GB_STEP(write_directories(writer, directories, &sizes, subgraph->kind == GB_QUERY_INCLUDED_BY));
	GB_STEP(write_top(writer, files, "Files included most often", files->in_start, false));
	GB_STEP(
	    write_top(writer, files, "External headers included most often", files->in_start, true));
	rc = write_top(writer, files, "Files with most includes", files->out_start, false);
done:
	gb_graph_free(directories);
	GB_RELEASE(&sizes);
	return rc;
}

#include "commands/graph/edge_table.h"

#include "commands/graph/step_output.h"
#include "history/credit.h"
#include "output/commit.h"
#include "output/edge.h"
#include "output/html.h"
#include "util/text.h"

#include <string.h>

typedef struct table {
	const gb_writer *writer;
	const gb_graph_result *result;
	const gb_graph_address *here;
	gb_query_kind kind; /* of the rows */
} table;

static void begin_table(const table *self)
{
	gb_html(self->writer,
	        "<div class=\"scroll\" tabindex=\"0\"><table class=\"data stacked sortable "
	        "edges\">\n<thead><tr><th>From</th>"
	        "<th>To</th><th class=\"number\">%s</th><th>Commit</th><th>Author</th><th>Date</th>"
	        "<th>Subject</th></tr></thead>\n<tbody>\n",
	        self->kind == GB_QUERY_DIRECTORIES ? "Includes" : "Line");
}

static void write_node(const table *self, const char *name)
{
	const gb_graph *files = self->result->files;
	const uint32_t node = gb_graph_find(files, name);
	const gb_graph_address there = gb_graph_address_of(
	    self->here, self->kind, name, node != GB_NONE ? files->nodes.items[node].file : NULL);

	gb_html(self->writer, "<code>");
	gb_html_graph_link(self->writer, &there, "", name);
	gb_html(self->writer, "</code>");
}

static void write_place(const table *self, const gb_dependency *edge)
{
	gb_graph_address behind = *self->here;

	if (self->kind == GB_QUERY_DIRECTORIES) {
		behind.from = edge->from;
		behind.to = edge->to;
		gb_html_graph_link(self->writer, &behind, " title=\"List the includes\"",
		                   gb_format_count(edge->count).text);
	} else if (edge->line > 0) {
		gb_html_link(self->writer,
		             (gb_link){.kind = GB_LINK_BLAME,
		                       .commit = &self->result->commit->id,
		                       .path = gb_dependency_file(edge),
		                       .line = edge->line},
		             gb_format_count(edge->line).text);
	}
}

static int write_cells(const table *self, const gb_dependency *edge, gb_error *err)
{
	const gb_writer *writer = self->writer;
	gb_dependency certain = *edge;

	certain.guessed = false;
	gb_html(writer, "<td class=\"from\">");
	write_node(self, edge->from);
	gb_html(writer, "</td><td class=\"to\">");
	write_node(self, edge->to);
	gb_html(writer, "<span class=\"faint\">%s</span>", gb_edge_remarks(&certain).text);
	if (edge->guessed)
		gb_html(writer, " <span class=\"badge notice\" title=\"Several files fit, and this is the "
		                "likeliest\">guessed</span>");
	gb_html(writer, "</td><td class=\"number\" data-label=\"%s\">",
	        self->kind == GB_QUERY_DIRECTORIES ? "includes" : "line");
	write_place(self, edge);
	if (edge->commit == NULL) {
		gb_html(writer, "</td><td colspan=\"4\" class=\"faint\">unknown</td></tr>\n");
		return GB_OK;
	}
	gb_html(writer, "</td><td class=\"short nowrap\">");
	GB_TRY(gb_html_commit(writer, edge->commit, err));
	gb_html(writer, "</td><td class=\"short author\">%s</td><td class=\"short nowrap\">%s</td>",
	        edge->commit->details->author.name, gb_commit_date(edge->commit, GB_DATE_DAY).text);
	gb_html(writer, "<td class=\"subject\" title=\"%s\">%s</td></tr>\n",
	        edge->commit->details->subject, edge->commit->details->subject);
	return GB_OK;
}

typedef struct row {
	const gb_dependency *edge;
	bool is_far; /* neither end is the subject */
} row;

static int compare_rows(const void *left, const void *right)
{
	const row *a = left;
	const row *b = right;
	const int order = strcmp(a->edge->from, b->edge->from);

	if (a->is_far != b->is_far)
		return GB_COMPARE(a->is_far, b->is_far);
	if (order != 0)
		return order;
	return a->edge->line != b->edge->line ? GB_COMPARE(a->edge->line, b->edge->line)
	                                      : GB_COMPARE(a->edge, b->edge);
}

int gb_write_edge_table(const gb_writer *writer, const gb_graph_result *result,
                        const gb_graph_address *here, gb_error *err)
{
	const table self = {writer, result, here, result->subgraph->kind};
	const gb_dependencies *edges = result->origins;
	const char *subject = result->subgraph->subject != NULL ? result->subgraph->subject : "";
	GB_ARRAY(row) rows = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < edges->count; i++) {
		const gb_dependency *edge = &edges->items[i];

		GB_STEP(GB_PUSH(&rows, (row){edge, strcmp(edge->from, subject) != 0 &&
		                                       strcmp(edge->to, subject) != 0}));
	}
	GB_SORT(&rows, compare_rows);
	begin_table(&self);
	for (size_t i = 0; i < rows.count; i++) {
		gb_html(writer, "<tr id=\"edge-%zu\">", (size_t)(rows.items[i].edge - edges->items));
		GB_STEP(write_cells(&self, rows.items[i].edge, err));
	}
	gb_html(writer, "</tbody></table></div>\n");
done:
	GB_RELEASE(&rows);
	return rc;
}

int gb_write_includes_behind(const gb_writer *writer, const gb_graph_result *result,
                             const gb_graph_address *here, gb_timeline *timeline, gb_error *err)
{
	const gb_graph_address plain = {.revision = here->revision, .depth = GB_NONE};
	const table self = {writer, result, &plain, GB_QUERY_INCLUDES};
	const gb_dependency arrow = {.from = here->from, .to = here->to};
	const gb_graph *graph = result->subgraph->graph;
	gb_dependencies includes = {0};
	gb_edge_list list = {0};
	int rc;

	if (gb_graph_find_edge(graph, gb_graph_find(graph, arrow.from),
	                       gb_graph_find(graph, arrow.to)) == NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "this graph has no arrow from '%s' to '%s'", arrow.from,
		               arrow.to);
	for (size_t i = 0; i < result->files->edges.count; i++) {
		const gb_dependency include =
		    gb_graph_dependency(result->files, &result->files->edges.items[i]);

		if (gb_is_behind_arrow(result->subgraph, &arrow, &include))
			GB_STEP(GB_PUSH(&includes, include));
	}
	GB_STEP(gb_edge_list_add(&list, includes.items, includes.count));
	GB_STEP(gb_credit_origins(&list, timeline, result->commit, NULL, err));
	gb_html(
	    writer,
	    "<section id=\"includes\"><h2>%zu include%s from <code>%s</code> to <code>%s</code></h2>\n",
	    includes.count, gb_plural(includes.count), arrow.from, arrow.to);
	begin_table(&self);
	for (size_t i = 0; i < includes.count; i++) {
		gb_html(writer, "<tr>");
		GB_STEP(write_cells(&self, &includes.items[i], err));
	}
	gb_html(writer, "</tbody></table></div></section>\n");
done:
	GB_RELEASE(&includes);
	GB_RELEASE(&list);
	return rc;
}

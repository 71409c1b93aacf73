#include "commands/graph/tree.h"

#include "output/commit.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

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

int gb_write_origin_column(const gb_writer *writer, const gb_graph_result *result,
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
	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_write(writer, GB_STYLE_COMMIT, "%s", gb_oid_short(&commit->id).text);
	gb_write(writer, GB_STYLE_PLAIN, " %s ",
	         gb_date_format(commit->details->author.date, GB_DATE_DAY).text);
	write_author(writer, commit->details->author.name);
	return GB_OK;
}

void gb_write_edge_notes(const gb_writer *writer, const gb_graph_result *result,
                         const gb_edge *edge)
{
	const gb_commit *origin = origin_of(result, edge);

	if ((edge->flags & GB_EDGE_CONDITIONAL) != 0)
		gb_write(writer, GB_STYLE_FAINT, " (conditional)");
	if (origin != NULL && origin->boundary)
		gb_write(writer, GB_STYLE_NOTICE, " (or older: shallow boundary)");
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

	GB_TRY(gb_write_origin_column(writer, result, NULL, err));
	gb_write_line(writer, GB_STYLE_HEADING, "%s", gb_graph_name(graph, directory));
	for (uint32_t i = graph->out_start[directory]; i < end; i++) {
		GB_TRY(gb_write_origin_column(writer, result, &sorted[i], err));
		gb_write(writer, GB_STYLE_FAINT, i + 1 < end ? GB_TREE_BRANCH : GB_TREE_LAST_BRANCH);
		gb_write(writer, GB_STYLE_PLAIN, "%s (%u)", gb_graph_name(graph, sorted[i].to),
		         sorted[i].count);
		gb_write_edge_notes(writer, result, &sorted[i]);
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
	gb_write(writer, GB_STYLE_FAINT, "%s file%s, ", gb_format_count(own).text, gb_plural(own));
	if (external > 0)
		gb_write(writer, GB_STYLE_FAINT, "%s external header%s, ", gb_format_count(external).text,
		         gb_plural(external));
	gb_write_line(writer, GB_STYLE_FAINT, "%s include%s.", gb_format_count(edges).text,
	              gb_plural(edges));
}

static void write_footer(const gb_writer *writer, const gb_graph_result *result, const char *hint)
{
	const size_t unresolved = result->unresolved != NULL ? result->unresolved->includes.count : 0;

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
}

int gb_write_graph_text(const gb_writer *writer, const gb_graph_result *result, bool full,
                        gb_error *err)
{
	const gb_subgraph *subgraph = result->subgraph;
	const size_t edges = full || result->origins != NULL ? 0 : subgraph->graph->edges.count;
	const char *hint = NULL;

	if (subgraph->kind == GB_QUERY_DIRECTORIES) {
		GB_TRY(write_directory_trees(writer, result, err));
	} else if (subgraph->whole_project && edges > MOST_PROJECT_EDGES_LISTED) {
		GB_TRY(gb_write_overview(writer, result));
		hint = "This is an overview: name a file or directory for its tree, or give --full.";
	} else {
		GB_TRY(gb_write_trees(writer, result, edges > MOST_EDGES_IN_FULL, err));
		if (edges > MOST_EDGES_IN_FULL)
			hint = "After + stand files that are listed elsewhere, and external headers; --full "
			       "spells "
			       "them out.";
	}
	write_footer(writer, result, hint);
	return gb_buf_status(writer->out);
}

void gb_write_unresolved_text(const gb_writer *writer, const gb_unresolved_list *unresolved)
{
	bool ambiguous = false;

	for (size_t i = 0; i < unresolved->includes.count; i++) {
		const gb_unresolved *include = &unresolved->includes.items[i];

		gb_write(writer, GB_STYLE_HEADING, "%s:%u:", include->file, include->line);
		gb_write_line(writer, GB_STYLE_PLAIN, " %s is %s", include->spelling,
		              include->reason == GB_UNRESOLVED_MACRO ? "a macro" : "ambiguous");
		for (size_t k = 0; k < include->candidate_count; k++)
			gb_write_line(writer, GB_STYLE_FAINT, "    %s", include->candidates[k]);
		ambiguous |= include->reason == GB_UNRESOLVED_AMBIGUOUS;
	}
	if (unresolved->includes.count == 0)
		gb_write_line(writer, GB_STYLE_PLAIN, "No include is ambiguous or named by a macro.");
	if (ambiguous) {
		gb_buf_putc(writer->out, '\n');
		gb_write_line(
		    writer, GB_STYLE_FAINT,
		    "-I DIR, --exclude GLOB or --compile-commands FILE settles what is ambiguous.");
	}
}

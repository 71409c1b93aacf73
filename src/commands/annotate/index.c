#include "commands/annotate/index.h"

#include "output/commit.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

typedef struct listed_file {
	const gb_blame_file *file;
	const gb_semantic_file *graph; /* or NULL */
	const char *problem;
	size_t stem_size; /* of the part of the path that the files of one graph share */
} listed_file;

typedef GB_ARRAY(listed_file) listed_files;

static size_t stem_size_of(const char *path)
{
	static const char plain[] = "_org.svg";

	return strlen(path) -
	       (gb_ends_with(path, plain) ? sizeof plain - 1 : strlen(gb_path_extension(path)) + 1);
}

static int compare_graphs(const listed_file *a, const listed_file *b)
{
	int order;

	if (a->graph == NULL || b->graph == NULL)
		return a->graph != b->graph ? GB_COMPARE(a->graph == NULL, b->graph == NULL)
		                            : strcmp(a->file->path, b->file->path);
	if (a->graph->kind != b->graph->kind)
		return GB_COMPARE(a->graph->kind, b->graph->kind);
	order = strcmp(a->graph->meanings.items[0].name, b->graph->meanings.items[0].name);
	if (order == 0)
		order = memcmp(a->file->path, b->file->path, GB_MIN(a->stem_size, b->stem_size));
	return order != 0 ? order : GB_COMPARE(a->stem_size, b->stem_size);
}

/* Of one graph the SVG comes first. */
static int compare_files(const void *left, const void *right)
{
	const listed_file *a = left;
	const listed_file *b = right;
	const int order = compare_graphs(a, b);

	if (order != 0 || a->graph == NULL)
		return order;
	return a->graph->format != b->graph->format ? GB_COMPARE(a->graph->format, b->graph->format)
	                                            : strcmp(a->file->path, b->file->path);
}

static gb_commit *newer(gb_commit *commit, const gb_blame_regions *regions)
{
	const gb_blame_region *newest = gb_blame_newest_region(regions, 1, UINT32_MAX);

	return newest != NULL && (commit == NULL || newest->source.commit->time > commit->time)
	           ? newest->source.commit
	           : commit;
}

static int write_commit_cell(const gb_writer *writer, gb_commit *commit, gb_error *err)
{
	gb_html(writer, "<td>");
	if (commit != NULL) {
		gb_html(writer, "%s ", gb_commit_date(commit, GB_DATE_DAY).text);
		GB_TRY(gb_html_commit(writer, commit, err));
		gb_html(writer, " <small>%s</small>", commit->details->author.name);
	}
	gb_html(writer, "</td>");
	return GB_OK;
}

static void write_page_link(const gb_writer *writer, const listed_file *listed, const char *label)
{
	gb_html(writer, "<a href=\"");
	gb_put_url_path(writer->out, listed->file->path);
	gb_html(writer, GB_BLAME_PAGE_SUFFIX "\">%s</a> ", label);
}

static int write_row(const gb_writer *writer, const listed_file *files, size_t count, gb_error *err)
{
	const gb_semantic_file *graph = files[0].graph;
	gb_commit *by_meaning = NULL;
	gb_commit *by_line = NULL;

	gb_html(writer, "<tr><td>");
	write_page_link(writer, files,
	                graph != NULL ? graph->meanings.items[0].name : files->file->path);
	gb_html(writer, "<small>%s ", graph != NULL ? files->file->path : files->problem);
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			write_page_link(writer, &files[i], files[i].file->path + files[i].stem_size);
		if (graph != NULL)
			by_meaning = newer(by_meaning, &files[i].graph->regions);
		by_line = newer(by_line, &files[i].file->regions);
	}
	gb_html(writer, "</small></td><td>%s</td>",
	        graph != NULL ? gb_doxygen_graph_kind_name(graph->kind) : "");
	GB_TRY(write_commit_cell(writer, by_meaning, err));
	GB_TRY(write_commit_cell(writer, by_line, err));
	gb_html(writer, "</tr>\n");
	return GB_OK;
}

static int write_rows(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	listed_files files = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < blame->lines.files.count; i++) {
		const gb_blame_file *file = &blame->lines.files.items[i];
		const gb_semantic_file *graph = gb_authorship_meanings(blame, i);

		GB_STEP(GB_PUSH(&files, (listed_file){file, graph, blame->semantic.files.items[i].problem,
		                                      graph != NULL ? stem_size_of(file->path) : 0}));
	}
	GB_SORT(&files, compare_files);
	for (size_t start = 0, end = 0; start < files.count; start = end) {
		while (end < files.count && compare_graphs(&files.items[start], &files.items[end]) == 0)
			end++;
		GB_STEP(write_row(writer, &files.items[start], end - start, err));
	}
done:
	GB_RELEASE(&files);
	return rc;
}

int gb_write_blame_index(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	const size_t count = blame->lines.files.count;

	GB_TRY(gb_commit_describe(blame->lines.commit, writer->repo, err));
	gb_html(writer, GB_BLAME_INDEX_MARK "\n<h1>Blame of %s %s</h1>\n<p class=\"lead\">At ",
	        gb_format_count(count).text, count == 1 ? "file" : "files");
	GB_TRY(gb_html_commit(writer, blame->lines.commit, err));
	gb_html(writer,
	        ", %s. A graph changes by meaning when a box, an arrow or a count does. It changes by "
	        "line also with each new layout or numbering.</p>\n"
	        "<input id=\"filter\" type=\"search\" aria-label=\"Filter\" placeholder=\"Filter by "
	        "name, kind, author or date\" hidden> <span id=\"shown\" role=\"status\"></span>\n"
	        "<div class=\"scroll\"><table class=\"data sortable "
	        "files\"><thead><tr><th>Graph</th><th>Kind</th>"
	        "<th class=\"number\">Changed by meaning</th><th class=\"number\">Changed by "
	        "line</th></tr></thead><tbody>\n",
	        gb_commit_date(blame->lines.commit, GB_DATE_DAY).text);
	GB_TRY(write_rows(writer, blame, err));
	gb_html(writer, "</tbody></table></div>\n");
	return GB_OK;
}

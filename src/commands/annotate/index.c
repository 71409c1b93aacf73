#include "commands/annotate/index.h"

#include "commands/blame/common.h"
#include "output/commit.h"

static gb_commit *newest_commit(const gb_blame_regions *regions)
{
	const gb_blame_region *newest = gb_blame_newest_region(regions, 1, UINT32_MAX);

	return newest != NULL ? newest->source.commit : NULL;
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

static int write_row(const gb_writer *writer, const gb_authorship *blame, size_t index,
                     gb_error *err)
{
	const gb_blame_file *file = &blame->lines.files.items[index];
	const gb_semantic_file *meanings = gb_authorship_meanings(blame, index);

	gb_html(writer, "<tr><td><a href=\"");
	gb_put_url_path(writer->out, file->path);
	gb_html(writer, GB_BLAME_PAGE_SUFFIX "\">");
	if (meanings != NULL)
		gb_html(writer, "%s <small>%s</small></a></td><td>%s</td>",
		        meanings->meanings.items[0].name, file->path,
		        gb_doxygen_graph_kind_name(meanings->kind));
	else
		gb_html(writer, "%s</a> <small>%s</small></td><td></td>", file->path,
		        blame->semantic.files.items[index].problem);
	GB_TRY(write_commit_cell(writer, meanings ? newest_commit(&meanings->regions) : NULL, err));
	GB_TRY(write_commit_cell(writer, newest_commit(&file->regions), err));
	gb_html(writer, "</tr>\n");
	return GB_OK;
}

typedef struct listed_file {
	size_t index;
	gb_doxygen_graph_kind kind;
	const char *name;
} listed_file;

static int compare_files(const void *left, const void *right)
{
	const listed_file *a = left;
	const listed_file *b = right;
	const int order = a->kind != b->kind ? GB_COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);

	return order != 0 ? order : GB_COMPARE(a->index, b->index);
}

static int write_rows(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	GB_ARRAY(listed_file) files = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < blame->lines.files.count; i++) {
		const gb_semantic_file *graph = gb_authorship_meanings(blame, i);

		GB_STEP(GB_PUSH(&files, graph != NULL
		                            ? (listed_file){i, graph->kind, graph->meanings.items[0].name}
		                            : (listed_file){i, GB_DOXYGEN_KINDS, ""}));
	}
	GB_SORT(&files, compare_files);
	for (size_t i = 0; i < files.count; i++)
		GB_STEP(write_row(writer, blame, files.items[i].index, err));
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
	gb_html(
	    writer,
	    ", %s. By meaning, a line is as old as the node, edge or count that it draws. By "
	    "text, it is as old as the last change of layout or numbering.</p>\n"
	    "<input id=\"filter\" type=\"search\" aria-label=\"Filter\" placeholder=\"Filter by "
	    "name, kind, author or date\" hidden> <span id=\"shown\" role=\"status\"></span>\n"
	    "<div class=\"scroll\"><table class=\"data files\"><thead><tr><th>Graph</th><th>Kind</th>"
	    "<th>Newest line by meaning</th><th>Newest line by text</th></tr></thead><tbody>\n",
	    gb_commit_date(blame->lines.commit, GB_DATE_DAY).text);
	GB_TRY(write_rows(writer, blame, err));
	gb_html(writer, "</tbody></table></div>\n");
	return GB_OK;
}

/*
 * One table holds both attributions: a cell's class says to which it belongs (l by line, m by
 * meaning), a row's class in which it is striped, and two radio buttons choose without a script.
 */

#include "assets.h"
#include "commands/blame/output.h"

#include <stdio.h>

const gb_asset gb_blame_assets[] = {{"blame.css", gb_asset_blame_css}, {NULL, NULL}};

typedef struct table {
	const gb_writer *writer;
	const gb_blame_section *section;
	const gb_blame_file *file;
	const gb_semantic_file *meanings; /* or NULL */
	gb_shown_text text;
	gb_buf scratch;
	size_t line_region; /* those of the present row */
	size_t meaning_region;
} table;

static const char *scratch_text(const table *view)
{
	view->writer->out->failed |= view->scratch.failed;
	return gb_buf_text(&view->scratch);
}

static void write_link(const gb_writer *writer, gb_link link, const char *label)
{
	gb_buf_putc(writer->out, ' ');
	gb_html_link(writer, link, label);
}

static void write_region_links(const table *view, const gb_blame_region *region)
{
	const gb_commit *commit = region->source.commit;
	const gb_commit *previous = region->previous.commit;
	gb_link link = {.kind = GB_LINK_DIFF, .commit = &commit->id, .path = region->source.path};

	write_link(view->writer, link, "[diff]");
	link.kind = GB_LINK_BLAME;
	if (commit != view->section->blame->lines.commit)
		write_link(view->writer, link, "[blame]");
	if (previous == NULL)
		return;
	link.commit = &previous->id;
	link.path = region->previous.path;
	link.child = previous == commit->parents[0] ? &commit->id : NULL;
	write_link(view->writer, link, "[blame^]");
}

static void write_commit(const gb_writer *writer, gb_commit *commit)
{
	gb_put_commit(writer, GB_AS_HTML,
	              (gb_commit_label){commit, GB_COMMIT_GITILES | GB_COMMIT_CARET, NULL, 0});
}

static void write_source_cells(const table *view, const char *view_class,
                               const gb_blame_region *region, uint32_t line)
{
	const gb_writer *writer = view->writer;
	gb_commit *commit = region->source.commit;

	if (line != region->start) {
		gb_html(writer, "<td class=\"%s\" colspan=\"4\"></td>", view_class);
		return;
	}
	gb_html(writer, "<td class=\"%s\">%s</td><td class=\"%s\">", view_class,
	        commit->details->author.name, view_class);
	write_commit(writer, commit);
	gb_html(writer, "</td><td class=\"%s\"><time>%s</time></td><td class=\"%s\">", view_class,
	        gb_commit_date(commit, GB_DATE_GITILES).text, view_class);
	if (writer->links != NULL)
		write_region_links(view, region);
	if (commit->boundary)
		gb_html(writer, " <span class=\"badge notice\" title=\"This shallow clone ends here; git "
		                "fetch --unshallow gets the rest\">or older: shallow boundary</span>");
	if (strcmp(region->source.path, view->file->path) != 0)
		gb_html(writer, " <span class=\"origin\" title=\"%s\"><bdi>%s</bdi></span>",
		        region->source.path, region->source.path);
	gb_html(writer, "</td>");
}

static void write_cause(table *view, const gb_cause *cause)
{
	gb_commit *commit = cause->include.commit;

	gb_buf_truncate(&view->scratch, 0);
	gb_put_cause(&view->scratch, cause);
	gb_html(view->writer, "<li><span class=\"%s\">%s</span>", cause->removed ? "removed" : "added",
	        scratch_text(view));
	if (commit != NULL) {
		gb_html(view->writer, " ");
		write_commit(view->writer, commit);
		gb_html(view->writer, " %s %s", gb_commit_date(commit, GB_DATE_DAY).text,
		        commit->details->author.name);
	}
	gb_html(view->writer, "</li>");
}

static void write_meaning_cell(table *view, uint32_t number)
{
	const gb_meaning *meaning = &view->meanings->meanings.items[number];
	const gb_causes *causes =
	    gb_authorship_causes(view->section->blame, view->section->file, number);

	gb_html(view->writer, "<td class=\"m meaning\"><b");
	if (meaning->type == GB_MEANING_EDGE)
		gb_html(view->writer, " title=\"%s -&gt; %s\"", meaning->edge.from, meaning->edge.to);
	else if (meaning->name != NULL)
		gb_html(view->writer, " title=\"%s\"", meaning->name);
	gb_buf_truncate(&view->scratch, 0);
	gb_put_meaning_history(&view->scratch, meaning);
	gb_html(view->writer, ">%s</b> %s", meaning->text, scratch_text(view));
	if (causes->count > 0) {
		gb_html(view->writer, " <details><summary>%zu %s</summary><ul>", causes->count,
		        causes->count == 1 ? "cause" : "causes");
		for (size_t i = 0; i < causes->count; i++)
			write_cause(view, &causes->items[i]);
		gb_html(view->writer, "</ul></details>");
	}
	gb_html(view->writer, "</td>");
}

static void write_row(table *view, uint32_t line)
{
	const gb_writer *writer = view->writer;
	const char *prefix = view->section->anchor_prefix;
	const gb_blame_region *meant = NULL;

	if (view->meanings != NULL) {
		meant = &view->meanings->regions.items[view->meaning_region];
		if (line >= meant->start + meant->count)
			meant = &view->meanings->regions.items[++view->meaning_region];
	}
	gb_html(writer, "<tr id=\"%s%u\" class=\"l%zu m%zu\">", prefix, line, view->line_region % 2,
	        view->meaning_region % 2);
	write_source_cells(view, "l", &view->file->regions.items[view->line_region], line);
	if (meant != NULL) {
		write_source_cells(view, "m", meant, line);
		if (line == meant->start)
			write_meaning_cell(view, view->meanings->region_meanings.items[view->meaning_region]);
		else
			gb_html(writer, "<td class=\"m\"></td>");
	}
	gb_html(writer, "<td class=\"line\"><a href=\"#%s%u\">%u</a></td><td class=\"text\">", prefix,
	        line, line);
	gb_put_shown_line(writer->out, GB_ESCAPE_XML, &view->text, line);
	gb_html(writer, "</td></tr>\n");
}

static void write_table(table *view)
{
	gb_html(view->writer,
	        "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"Lines of %s\">"
	        "<table class=\"blame%s\">\n",
	        view->file->path, view->meanings != NULL ? " both" : "");
	for (; view->line_region < view->file->regions.count; view->line_region++) {
		const gb_blame_region *region = &view->file->regions.items[view->line_region];

		for (uint32_t line = region->start; line < region->start + region->count; line++)
			write_row(view, line);
	}
	gb_html(view->writer, "</table></div>\n");
}

/* The boxes of a map lead from the picture to their lines. */
static void write_picture_map(const table *view)
{
	const char *prefix = view->section->anchor_prefix;

	gb_html(view->writer, "<map name=\"%smap\">", prefix);
	for (size_t i = 0; i < view->meanings->shapes.count; i++) {
		const gb_blamed_shape *shape = &view->meanings->shapes.items[i];
		const char *text = view->meanings->meanings.items[shape->meaning].text;

		if (shape->box.right <= shape->box.left)
			continue;
		gb_buf_printf(view->writer->out, "<area coords=\"%.0f,%.0f,%.0f,%.0f\"", shape->box.left,
		              shape->box.top, shape->box.right, shape->box.bottom);
		gb_html(view->writer, " href=\"#%s%u\" alt=\"%s\" title=\"%s\">", prefix,
		        shape->place.first_line, text, text);
	}
	gb_html(view->writer, "</map>");
}

static int write_inline_picture(const table *view, const char *attributes, gb_error *err)
{
	const char *path = view->meanings->picture_path;
	gb_object picture;

	GB_TRY(gb_object_read(&picture, gb_repo_reader(view->writer->repo, 0), &view->meanings->picture,
	                      GB_OBJECT_BLOB, path, err));
	gb_html_inline_image(view->writer, path, picture.data, picture.size, attributes);
	gb_object_release(&picture);
	return GB_OK;
}

static int write_picture(table *view, gb_error *err)
{
	const bool is_map = view->meanings->format == GB_GRAPH_FILE_MAP;

	gb_buf_truncate(&view->scratch, 0);
	if (is_map)
		gb_buf_printf(&view->scratch, " usemap=\"#%smap\"", view->section->anchor_prefix);
	gb_html(view->writer, "<figure class=\"picture\" tabindex=\"0\">");
	if (view->section->picture_href != NULL)
		gb_buf_printf(view->writer->out, "<img alt=\"The graph\"%s src=\"%s\">", scratch_text(view),
		              view->section->picture_href);
	else
		GB_TRY(write_inline_picture(view, scratch_text(view), err));
	if (is_map)
		write_picture_map(view);
	gb_html(view->writer, "</figure>\n");
	return GB_OK;
}

static void write_file_links(const table *view)
{
	const gb_writer *writer = view->writer;
	const gb_authorship *blame = view->section->blame;
	gb_link link = {.commit = &blame->lines.commit->id, .path = view->file->path};

	gb_html(writer, "<p class=\"blob\">");
	if (view->meanings != NULL)
		gb_html(writer, "%s graph of <b>%s</b><br>",
		        gb_doxygen_graph_kind_name(view->meanings->kind),
		        view->meanings->meanings.items[0].name);
	gb_html(writer, "blob: <code>%s</code>", gb_oid_hex(&view->file->entry.id).text);
	if (writer->links != NULL) {
		link.kind = GB_LINK_FILE;
		write_link(writer, link, "[file]");
		link.kind = GB_LINK_LOG;
		write_link(writer, link, "[log]");
		link.kind = GB_LINK_BLAME;
		write_link(writer, link, "[blame]");
	}
	if (view->section->copy_href != NULL)
		gb_html(writer, " <a href=\"%s\">[annotated copy]</a>", view->section->copy_href);
	gb_html(writer, "</p>\n");
	if (view->meanings == NULL && blame->semantic.files.count > 0)
		gb_html(writer, "<p class=\"note notice\">Blamed by line only: %s.</p>\n",
		        blame->semantic.files.items[view->section->file].problem);
}

int gb_write_blame_section(const gb_writer *writer, const gb_blame_section *section, gb_error *err)
{
	table view = {.writer = writer,
	              .section = section,
	              .file = &section->blame->lines.files.items[section->file],
	              .meanings = gb_authorship_meanings(section->blame, section->file)};
	int rc;

	GB_STEP(gb_shown_text_read(&view.text, view.file));
	write_file_links(&view);
	if (view.meanings != NULL && view.meanings->picture_path != NULL)
		GB_STEP(write_picture(&view, err));
	write_table(&view);
done:
	gb_shown_text_release(&view.text);
	gb_buf_release(&view.scratch);
	return rc;
}

void gb_write_blame_switch(const gb_writer *writer)
{
	gb_html(writer,
	        "<input type=\"radio\" name=\"by\" id=\"by-meaning\" checked>"
	        "<label for=\"by-meaning\" title=\"The commit that last changed the node or edge\">"
	        "By meaning</label>\n<input type=\"radio\" name=\"by\" id=\"by-line\">"
	        "<label for=\"by-line\" title=\"The commit that last changed the text, as git blame "
	        "has it\">By line</label>\n");
}

static int write_sections(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	const size_t count = blame->lines.files.count;
	char prefix[32] = "";

	if (blame->semantic.files.count > 0)
		gb_write_blame_switch(writer);
	for (size_t i = 0; i < count; i++) {
		const gb_blame_section section = {.blame = blame, .file = i, .anchor_prefix = prefix};

		if (count > 1) {
			snprintf(prefix, sizeof prefix, "f%zu-", i + 1);
			gb_html(writer, "<h2 id=\"f%zu\">%s</h2>\n", i + 1, blame->lines.files.items[i].path);
		}
		GB_TRY(gb_write_blame_section(writer, &section, err));
	}
	return GB_OK;
}

static void write_contents(const gb_writer *writer, const gb_blame *lines)
{
	gb_html(writer, "<h1>%zu files</h1>\n<details><summary>Contents</summary><ul>\n",
	        lines->files.count);
	for (size_t i = 0; i < lines->files.count; i++)
		gb_html(writer, "<li><a href=\"#f%zu\">%s</a></li>\n", i + 1, lines->files.items[i].path);
	gb_html(writer, "</ul></details>\n");
}

int gb_write_blame_html(const gb_writer *writer, const gb_authorship *blame, gb_error *err)
{
	const gb_blame *lines = &blame->lines;
	const gb_oid_text revision = gb_gitiles_id(lines->commit);
	const gb_crumb trail[] = {
	    {gb_repo_name(lines->repo), NULL}, {revision.text, NULL}, {NULL, NULL}};
	gb_page page = {.trail = trail, .assets = gb_blame_assets, .wide = true};
	gb_buf title = {0};
	int rc;

	if (lines->files.count == 1)
		gb_buf_printf(&title, "Blame - %s", lines->files.items[0].path);
	else
		gb_buf_printf(&title, "Blame - %zu files", lines->files.count);
	GB_STEP(gb_buf_status(&title));
	page.title = title.data;
	gb_html_begin(writer, &page);
	if (lines->files.count == 1)
		gb_html(writer, "<h1>%s</h1>\n", lines->files.items[0].path);
	else
		write_contents(writer, lines);
	GB_STEP(write_sections(writer, blame, err));
	gb_html_end(writer, &page);
done:
	gb_buf_release(&title);
	return rc;
}

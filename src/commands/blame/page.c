/*
 * One table holds both attributions: a cell's class says to which it belongs (l by line, m by
 * meaning), a row's class in which it is striped, and two radio buttons choose without a script.
 * blame.js keeps the choice in the address, and folds what stands before an SVG's first node.
 */

#include "commands/blame/figure.h"
#include "output/picture.h"
#include "util/path.h"

#include <stdio.h>

enum {
	FEWEST_FOLDED = 5,
	FEWEST_BESIDE = 4 /* lines, to have room for their cause beside them */
};

const gb_asset gb_blame_assets[] = {GB_PICTURE_ASSETS,
                                    {"blame.css", gb_asset_blame_css},
                                    {"blame.js", gb_asset_blame_js},
                                    {NULL, NULL}};

typedef struct table {
	const gb_writer *writer;
	const gb_blame_section *section;
	const gb_blame_file *file;
	const gb_semantic_file *meanings; /* or NULL */
	gb_shown_text text;
	gb_buf scratch;
	uint32_t first_open; /* the lines before it are folded; or 0 */
	size_t line_region;  /* those of the present row */
	size_t meaning_region;
	bool cause_is_beside; /* that of the present region fills the empty cells of its later rows */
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

void gb_write_served_link(const gb_writer *writer, gb_link link, bool by_line, const char *label)
{
	const uint32_t line = link.line;

	link.line = 0;
	gb_html(writer, " <a href=\"");
	gb_put_link(writer->out, writer->links, link);
	gb_html(writer, "%s", by_line ? "?by=line" : "");
	if (line > 0)
		gb_html(writer, "#%u", line);
	gb_html(writer, "\">%s</a>", label);
}

void gb_write_more_links(const gb_writer *writer, const gb_crumb *links)
{
	for (; links != NULL && links->label != NULL; links++)
		gb_html(writer, " <a href=\"%s\">%s</a>", links->href, links->label);
}

/* One of the two attributions of a row. */
typedef struct attribution {
	const gb_blame_region *region;
	bool by_line;
	uint32_t source_line;
	uint32_t earlier_line;
} attribution;

static void write_region_link(const table *view, const attribution *of, gb_link link,
                              const char *label)
{
	if (view->section->earlier != NULL) {
		gb_write_served_link(view->writer, link, of->by_line && view->meanings != NULL, label);
		return;
	}
	link.line = 0;
	write_link(view->writer, link, label);
}

static void write_region_links(const table *view, const attribution *of)
{
	const gb_blame_region *region = of->region;
	const gb_commit *commit = region->source.commit;
	const gb_commit *previous = region->previous.commit;
	gb_link link = {GB_LINK_DIFF, &commit->id, region->source.path, of->source_line, NULL};

	write_region_link(view, of, link, "[diff]");
	link.kind = GB_LINK_BLAME;
	if (commit != view->section->blame->lines.commit)
		write_region_link(view, of, link, "[blame]");
	if (previous == NULL)
		return;
	link.commit = &previous->id;
	link.path = region->previous.path;
	link.line = of->earlier_line;
	link.child = previous == commit->parents[0] ? &commit->id : NULL;
	write_region_link(view, of, link, "[blame^]");
}

static void write_commit(const gb_writer *writer, gb_commit *commit)
{
	gb_put_commit(writer, GB_AS_HTML,
	              (gb_commit_label){commit, GB_COMMIT_GITILES | GB_COMMIT_CARET, NULL, 0});
}

static void write_source_cells(const table *view, const attribution *of, uint32_t line)
{
	const gb_writer *writer = view->writer;
	const gb_blame_region *region = of->region;
	const char *view_class = of->by_line ? "l" : "m";
	gb_commit *commit = region->source.commit;

	if (line != region->start && line != view->first_open) {
		gb_html(writer, "<td class=\"%s\" colspan=\"4\"", view_class);
		if (of->by_line && of->earlier_line > 0)
			gb_html(writer, " data-was=\"%u\"", of->earlier_line);
		gb_html(writer, "></td>");
		return;
	}
	gb_html(writer, "<td class=\"%s author\">%s</td><td class=\"%s\">", view_class,
	        commit->details->author.name, view_class);
	write_commit(writer, commit);
	gb_html(writer, "</td><td class=\"%s\"><time>%s</time></td><td class=\"%s links\">", view_class,
	        gb_commit_date(commit, GB_DATE_GITILES).text, view_class);
	if (writer->links != NULL)
		write_region_links(view, of);
	if (commit->boundary)
		gb_html(writer, " <span class=\"badge notice\" title=\"This shallow clone ends here; git "
		                "fetch --unshallow gets the rest\">or older: shallow boundary</span>");
	if (strcmp(region->source.path, view->file->path) != 0)
		gb_html(writer,
		        " <span class=\"origin\" title=\"Its name then: %s\">as "
		        "<span><bdi>%s</bdi></span></span>",
		        region->source.path, region->source.path);
	gb_html(writer, "</td>");
}

void gb_html_cause(const gb_writer *writer, const gb_cause *cause, bool briefly)
{
	const gb_commit *commit = cause->line_commit;
	const char *path = gb_dependency_file(&cause->include);
	const gb_writer at_home =
	    commit != NULL ? gb_writer_for_commit(writer, commit) : (gb_writer){.out = writer->out};
	const char *to = cause->include.to;
	gb_buf label = {0};

	if (briefly && cause->include.file == NULL && *to != '<')
		to = gb_path_basename(to);
	gb_buf_printf(&label, "%s:%u", briefly ? gb_path_basename(path) : path, cause->include.line);
	gb_html(writer, "<span class=\"badge %s\">%s</span> ", cause->removed ? "removed" : "added",
	        cause->removed ? "-" : "+");
	gb_html_link(&at_home,
	             (gb_link){GB_LINK_FILE, commit != NULL ? &commit->id : NULL, path,
	                       cause->include.line, NULL},
	             gb_buf_text(&label));
	gb_html(writer, " %s %s%s%s", briefly ? "\u2192" : "->", to,
	        gb_edge_marks(&cause->include).text, cause->is_dated ? GB_SOURCES_DATED : "");
	writer->out->failed |= label.failed;
	gb_buf_release(&label);
}

static void write_cause(table *view, const gb_cause *cause)
{
	const gb_writer *writer = view->writer;
	gb_commit *commit = cause->include.commit;

	gb_html(writer, "<li>");
	gb_html_cause(writer, cause, false);
	if (commit != NULL) {
		gb_html(writer, " <span class=\"faint\">");
		gb_put_commit(writer, GB_AS_HTML,
		              (gb_commit_label){commit,
		                                GB_COMMIT_IN_FULL | GB_COMMIT_DATED | GB_COMMIT_BRIEF |
		                                    GB_COMMIT_GITILES | GB_COMMIT_CARET,
		                                NULL, 0});
		gb_html(writer, "</span>");
	}
	gb_html(writer, "</li>");
}

static const gb_causes *causes_of(const table *view, uint32_t number)
{
	return gb_authorship_causes(view->section->blame, view->section->file, number);
}

/* In a row of their own, where long paths have room. */
static void write_causes(table *view, uint32_t number, uint32_t line)
{
	const gb_causes *causes = causes_of(view, number);
	const gb_writer *writer = view->writer;
	size_t removed = 0;

	if (causes->count == 0 || view->cause_is_beside)
		return;
	for (size_t i = 0; i < causes->count; i++)
		removed += causes->items[i].removed;
	gb_html(writer, "<tr class=\"m m%zu\"><td class=\"causes\" colspan=\"7\">",
	        view->meaning_region % 2);
	if (causes->count > 1) {
		gb_html(writer, "<details id=\"%sc%u\"><summary>%zu causes", view->section->anchor_prefix,
		        line, causes->count);
		if (removed > 0 && removed < causes->count)
			gb_html(writer, ": %zu added, %zu removed", causes->count - removed, removed);
		gb_html(writer, "</summary>");
	}
	gb_html(writer, "<ul>");
	for (size_t i = 0; i < causes->count; i++)
		write_cause(view, &causes->items[i]);
	gb_buf_puts(writer->out,
	            causes->count > 1 ? "</ul></details></td></tr>\n" : "</ul></td></tr>\n");
}

static void write_meaning_cell(table *view, const gb_meaning *meaning)
{
	gb_html(view->writer, "<td class=\"m meaning\"><b");
	if (meaning->type == GB_MEANING_EDGE)
		gb_html(view->writer, " title=\"%s -&gt; %s\"", meaning->edge.from, meaning->edge.to);
	else if (meaning->name != NULL)
		gb_html(view->writer, " title=\"%s\"", meaning->name);
	gb_buf_truncate(&view->scratch, 0);
	gb_put_meaning_history(&view->scratch, meaning);
	gb_html(view->writer, ">%s</b> <span>%s</span></td>", meaning->text, scratch_text(view));
}

void gb_write_line_cells(const gb_writer *writer, const char *anchor_prefix,
                         const gb_shown_text *text, uint32_t line)
{
	gb_html(writer, "<td class=\"line\"><a href=\"#%s%u\">%u</a></td><td class=\"text\">",
	        anchor_prefix, line, line);
	gb_put_shown_line(writer->out, GB_ESCAPE_XML, text, line);
	gb_html(writer, "</td></tr>\n");
}

/* Returns the meaning if its region starts here, else GB_NONE. */
static uint32_t write_meaning_cells(table *view, uint32_t line)
{
	const gb_earlier_lines *earlier = view->section->earlier;
	const gb_blame_region *region = &view->meanings->regions.items[view->meaning_region];
	const uint32_t number = view->meanings->region_meanings.items[view->meaning_region];
	const attribution of = {region, false, region->line,
	                        earlier != NULL ? earlier->by_meaning.items[view->meaning_region] : 0};

	if (line == region->start)
		view->cause_is_beside =
		    region->count >= FEWEST_BESIDE && causes_of(view, number)->count == 1;
	if (view->cause_is_beside && line == region->start + 1) {
		gb_html(view->writer, "<td class=\"m causes\" colspan=\"5\" rowspan=\"%u\"><ul>",
		        region->count - 1);
		write_cause(view, &causes_of(view, number)->items[0]);
		gb_html(view->writer, "</ul></td>");
	}
	if (view->cause_is_beside && line != region->start)
		return GB_NONE;
	write_source_cells(view, &of, line);
	if (line != region->start) {
		gb_html(view->writer, "<td class=\"m\"></td>");
		return GB_NONE;
	}
	write_meaning_cell(view, &view->meanings->meanings.items[number]);
	return number;
}

static void write_row(table *view, uint32_t line)
{
	const gb_earlier_lines *earlier = view->section->earlier;
	const gb_blame_region *region = &view->file->regions.items[view->line_region];
	const attribution of = {region, true, region->line + (line - region->start),
	                        earlier != NULL ? earlier->by_line.items[line] : 0};
	const char *prefix = view->section->anchor_prefix;
	uint32_t meaning = GB_NONE;

	if (view->meanings != NULL) {
		const gb_blame_region *meant = &view->meanings->regions.items[view->meaning_region];

		view->meaning_region += line >= meant->start + meant->count;
	}
	if (line == view->first_open)
		gb_html(view->writer, "</tbody><tbody>\n");
	gb_html(view->writer, "<tr id=\"%s%u\" class=\"l%zu m%zu\">", prefix, line,
	        view->line_region % 2, view->meaning_region % 2);
	write_source_cells(view, &of, line);
	if (view->meanings != NULL)
		meaning = write_meaning_cells(view, line);
	gb_write_line_cells(view->writer, prefix, &view->text, line);
	if (meaning != GB_NONE)
		write_causes(view, meaning, line);
}

/* The line of the first node or edge, if much stands before it; else 0. */
static uint32_t first_open_line(const gb_semantic_file *meanings)
{
	const gb_blame_region *regions;

	if (meanings == NULL || meanings->regions.count < 2 || meanings->region_meanings.items[0] != 0)
		return 0;
	regions = meanings->regions.items;
	return regions[0].count >= FEWEST_FOLDED && meanings->region_meanings.items[1] != 0
	           ? regions[1].start
	           : 0;
}

static void write_table(table *view)
{
	view->first_open = first_open_line(view->meanings);
	gb_html(view->writer,
	        "<div class=\"lines\" role=\"region\" aria-label=\"Lines of %s\">"
	        "<table class=\"blame%s\">\n",
	        view->file->path, view->meanings != NULL ? " both" : "");
	if (view->first_open > 0)
		gb_html(view->writer,
		        "<tbody class=\"fold\" id=\"%stop\" data-what=\"lines before the first node\">",
		        view->section->anchor_prefix);
	for (; view->line_region < view->file->regions.count; view->line_region++) {
		const gb_blame_region *region = &view->file->regions.items[view->line_region];

		for (uint32_t line = region->start; line < region->start + region->count; line++)
			write_row(view, line);
	}
	gb_html(view->writer, "</table></div>\n");
}

static void write_file_links(const table *view)
{
	const gb_writer *writer = view->writer;
	const gb_authorship *blame = view->section->blame;
	gb_link link = {.commit = &blame->lines.commit->id, .path = view->file->path};

	gb_html(writer, "<p class=\"blob\">");
	if (view->meanings != NULL)
		gb_html(writer, "The %s graph of <b>%s</b><br>",
		        gb_doxygen_graph_kind_name(view->meanings->kind),
		        view->meanings->meanings.items[0].name);
	gb_html(writer, "blob: <code>%s</code>", gb_oid_hex(&view->file->entry.id).text);
	if (writer->links != NULL) {
		link.kind = GB_LINK_FILE;
		write_link(writer, link, "[file]");
		link.kind = GB_LINK_LOG;
		write_link(writer, link, "[log]");
		link.kind = GB_LINK_BLAME;
		if (view->section->earlier == NULL)
			write_link(writer, link, "[blame]");
	}
	gb_write_more_links(writer, view->section->links);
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

	GB_STEP(gb_shown_text_read(&view.text, &view.file->content));
	write_file_links(&view);
	if (view.meanings != NULL && view.meanings->picture_path != NULL)
		GB_STEP(gb_write_blame_figure(writer, section, err));
	write_table(&view);
done:
	gb_shown_text_release(&view.text);
	gb_buf_release(&view.scratch);
	return rc;
}

void gb_write_file_heading(const gb_writer *writer, const char *words, const char *path)
{
	gb_html(writer, "<h1><span class=\"faint\">%s</span> %s</h1>\n", words, path);
}

void gb_write_blame_switch(const gb_writer *writer)
{
	gb_html(writer,
	        "<input type=\"radio\" name=\"by\" id=\"by-meaning\" autocomplete=\"off\" checked>"
	        "<input type=\"radio\" name=\"by\" id=\"by-line\" autocomplete=\"off\">"
	        "<div class=\"switch\"><label for=\"by-meaning\">By meaning</label>"
	        "<label for=\"by-line\">By line</label>"
	        "<span class=\"m\">Who last changed the box or arrow that a line draws</span>"
	        "<span class=\"l\">Who last changed a line's text, as in git blame</span></div>\n");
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
		gb_write_file_heading(writer, "Blame of", lines->files.items[0].path);
	else
		write_contents(writer, lines);
	GB_STEP(write_sections(writer, blame, err));
	gb_html_end(writer, &page);
done:
	gb_buf_release(&title);
	return rc;
}

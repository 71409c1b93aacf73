/* A picture for each step of a series, and the index page that shows them all. */
#include "commands/graph/series_output.h"

#include "assets.h"
#include "commands/graph/output.h"
#include "commands/graph/step_output.h"
#include "output/commit.h"
#include "output/document.h"
#include "output/html.h"
#include "output/picture.h"
#include "util/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
	WORK_SHOWN = 3 /* commits in a row of the table */
};

#define INDEX_NAME "index.html"
/* By this an index page is known again. */
#define INDEX_MARK "id=\"graph-series\""

static int submit_step_picture(const gb_series *series, const gb_series_step *step, gb_error *err)
{
	const unsigned formats = GB_IMAGE_BIT(GB_IMAGE_SVG) | GB_IMAGE_BIT(GB_IMAGE_MAP) |
	                         (series->png ? GB_IMAGE_BIT(GB_IMAGE_PNG) : 0);
	/* A step to a tag spans many commits, so the tagged one need not have merged the change. */
	gb_commit *merge = series->by_tags ? NULL : step->station.commit;
	gb_step_picture drawn = {0};
	int rc;

	GB_STEP(gb_step_picture_make(&drawn, step, series->max_nodes, merge, series->writer, err));
	GB_STEP(gb_layout_finish_legend(&drawn.picture, &drawn.result));
	GB_STEP(gb_layout_link_to_doxygen(&drawn.picture, step->files));
	rc = gb_renderer_submit(series->renderer, &drawn.picture, formats, "", err);
done:
	gb_step_picture_release(&drawn);
	return rc;
}

static void write_count(const gb_writer *writer, const char *tone, const char *sign, size_t count)
{
	gb_html(writer, "<td class=\"number %s\">", tone);
	if (count > 0)
		gb_html(writer, "%s%zu", sign, count);
	gb_html(writer, "</td>");
}

/* The subject of a merge or a release seldom says who changed the graph, or why. */
static int write_work(const gb_writer *writer, const gb_commits *work, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};

	for (size_t i = 0; i < GB_MIN(work->count, WORK_SHOWN); i++) {
		gb_doc_begin(&doc, (gb_block){.kind = GB_BLOCK_ITEM});
		gb_doc_commit(&doc, work->items[i], NULL, GB_COMMIT_IN_FULL);
	}
	gb_doc_more(&doc, 0, work->count, WORK_SHOWN);
	return gb_doc_finish(&doc, GB_OK, err);
}

static int write_row(const gb_writer *writer, const gb_series_frame *frame, bool has_changed,
                     gb_error *err)
{
	gb_commit *commit = frame->station.commit;

	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_html(writer,
	        "<tr><td class=\"short nowrap\"><a href=\"#%s\">%s</a></td>"
	        "<td class=\"short nowrap\">%s</td>",
	        frame->name,
	        frame->station.tag != NULL ? frame->station.tag : gb_oid_short(&commit->id).text,
	        gb_commit_date(commit, GB_DATE_DAY).text);
	gb_html(writer, "<td class=\"number\" data-label=\"nodes\">%zu</td>", frame->nodes);
	write_count(writer, "added", "+", frame->added);
	write_count(writer, "removed", "\xE2\x88\x92", frame->removed);
	if (has_changed)
		write_count(writer, "notice", "", frame->changed);
	gb_buf_printf(writer->out, "<td class=\"brief\">%s</td>", frame->in_brief);
	gb_html(writer, "<td class=\"author\">%s</td><td>%s", commit->details->author.name,
	        commit->details->subject);
	GB_TRY(write_work(writer, &frame->work, err));
	gb_html(writer, "</td></tr>\n");
	return GB_OK;
}

static int write_table(const gb_writer *writer, const gb_series *series, const gb_query *query,
                       gb_error *err)
{
	bool has_changed = false;

	for (size_t i = 0; i < series->frames.count; i++)
		has_changed |= series->frames.items[i].changed > 0;
	gb_html(writer, "<div class=\"scroll\" tabindex=\"0\"><table class=\"data stacked sortable\">\n"
	                "<thead><tr><th>Revision</th><th>Date</th><th class=\"number\">Nodes</th>"
	                "<th class=\"number\">Added</th><th class=\"number\">Removed</th>");
	if (has_changed)
		gb_html(writer, "<th class=\"number\">%s</th>",
		        query->kind == GB_QUERY_DIRECTORIES ? "Changed" : "Renamed");
	gb_html(writer, "<th>%s</th><th>Author</th><th>Subject</th></tr></thead>\n<tbody>\n",
	        gb_query_is_of_classes(query->kind) ? "Edges" : "Includes");
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_TRY(write_row(writer, &series->frames.items[i], has_changed, err));
	gb_html(writer, "</tbody></table></div>\n");
	return GB_OK;
}

static int write_byline(const gb_writer *writer, gb_station station, gb_error *err)
{
	gb_html(writer, "<p class=\"faint\">");
	GB_TRY(gb_html_commit(writer, station.commit, err));
	gb_html(writer, " %s, %s</p>\n", station.commit->details->author.name,
	        gb_commit_date(station.commit, GB_DATE_DAY).text);
	return GB_OK;
}

static const char *section_id(const gb_series_frame *frame)
{
	return frame->name != NULL ? frame->name : "start";
}

static void begin_section(const gb_writer *writer, const gb_series *series, size_t index)
{
	const gb_series_frame *frames = series->frames.items;

	gb_html(writer, "<section id=\"%s\">\n<nav class=\"tabs\" aria-label=\"Steps\">",
	        section_id(&frames[index]));
	if (index + 1 < series->frames.count)
		gb_html(writer, "<a rel=\"prev\" href=\"#%s\">&larr; Previous</a>",
		        section_id(&frames[index + 1]));
	else
		gb_html(writer, "<a aria-hidden=\"true\">&larr; Previous</a>");
	if (index > 0)
		gb_html(writer, "<a rel=\"next\" href=\"#%s\">Next &rarr;</a>",
		        section_id(&frames[index - 1]));
	else
		gb_html(writer, "<a aria-hidden=\"true\">Next &rarr;</a>");
	gb_html(writer, "<a href=\"#content\">All steps</a></nav>\n");
}

static void write_picture(const gb_writer *writer, const gb_series_frame *frame)
{
	const char *svg = frame->images[GB_IMAGE_SVG];

	if (frame->failure != NULL) {
		gb_html(writer, "<p class=\"note notice\">There is no picture: %s.</p>\n", frame->failure);
		return;
	}
	gb_html_begin_picture(writer, svg, gb_svg_opening_part(svg, true));
	if (frame->name == NULL) {
		gb_html_inline_svg(writer, svg, frame->image_sizes[GB_IMAGE_SVG],
		                   "The graph at the start of the range");
	} else {
		gb_html(writer, "<img src=\"%s.svg\" loading=\"lazy\" alt=\"The graph, with this change\"",
		        frame->name);
		gb_html_picture_size(writer, svg);
		gb_html(writer, ">");
		gb_html(writer,
		        "<figcaption><a href=\"%s.svg\">The SVG, with tooltips</a> &middot; "
		        "<a href=\"%s.map\">image map</a></figcaption>",
		        frame->name, frame->name);
	}
	gb_html(writer, "</figure>\n");
}

static int write_section(const gb_writer *writer, const gb_series_frame *frame, gb_error *err)
{
	const gb_station station = frame->station;

	gb_html(writer, "<h2>%s%s%s</h2>\n", station.tag != NULL ? station.tag : "",
	        station.tag != NULL ? ": " : "", station.commit->details->subject);
	GB_TRY(write_byline(writer, station, err));
	gb_buf_puts(writer->out, frame->changes);
	write_picture(writer, frame);
	gb_html(writer, "</section>\n");
	return GB_OK;
}

static int write_start(const gb_writer *writer, const gb_series_frame *frame, gb_error *err)
{
	const gb_station station = frame->station;

	gb_html(writer, "<h2>At the start%s%s</h2>\n", station.tag != NULL ? ": " : "",
	        station.tag != NULL ? station.tag : "");
	if (station.commit != NULL)
		GB_TRY(write_byline(writer, station, err));
	if (frame->nodes > 0)
		write_picture(writer, frame);
	else
		gb_html(writer, "<p>The graph did not exist yet.</p>\n");
	gb_html(writer, "</section>\n");
	return GB_OK;
}

static int write_doubts(const gb_writer *writer, const gb_doubts *doubts, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};

	if (gb_doubts_exist(doubts))
		gb_doc_doubts(&doc, doubts, true);
	return gb_doc_finish(&doc, GB_OK, err);
}

static int write_body(const gb_writer *writer, const gb_series *series, const gb_query *query,
                      gb_error *err)
{
	const size_t count = series->frames.count - 1;

	gb_buf_puts(writer->out, "<p class=\"lead\" " INDEX_MARK ">");
	if (count == 0)
		gb_html(writer, "Nothing in <code>%s</code> changed this graph.</p>\n", series->range_name);
	else
		gb_html(writer, "%zu revision%s in <code>%s</code> changed this graph. Newest first.</p>\n",
		        count, gb_plural(count), series->range_name);
	GB_TRY(write_doubts(writer, series->doubts, err));
	if (count > 0)
		GB_TRY(write_table(writer, series, query, err));
	for (size_t i = 0; i < count; i++) {
		begin_section(writer, series, i);
		GB_TRY(write_section(writer, &series->frames.items[i], err));
	}
	begin_section(writer, series, count);
	return write_start(writer, &series->frames.items[count], err);
}

/* The index page. */
static int write_series_index(const gb_writer *writer, const gb_series *series,
                              const gb_query *query, gb_error *err)
{
	const gb_crumb trail[] = {{gb_repo_name(writer->repo), NULL}, {series->range_name, NULL}, {0}};
	const gb_asset assets[] = {
	    GB_PICTURE_ASSETS, GB_TABLE_ASSETS, {"series.css", gb_asset_series_css}, {0}};
	gb_page page = {.trail = trail, .assets = assets, .wide = true};
	gb_buf title = {0};
	int rc;

	gb_put_graph_title(&title, query);
	GB_STEP(gb_buf_status(&title));
	page.title = title.data;
	gb_html_begin(writer, &page);
	gb_html(writer, "<h1>%s</h1>\n", page.title);
	GB_STEP(write_body(writer, series, query, err));
	gb_html_end(writer, &page);
	rc = gb_buf_status(writer->out);
done:
	gb_buf_release(&title);
	return rc;
}

static int keep_images(void *context, const gb_rendering *rendering, gb_error *err)
{
	gb_series *series = context;
	gb_series_frame *frame = &series->frames.items[rendering->index];

	(void)err;
	if (rendering->failure != NULL)
		return GB_ALLOCATED(frame->failure = gb_arena_strdup(&series->arena, rendering->failure));
	for (size_t i = 0; i < GB_IMAGE_FORMAT_COUNT; i++) {
		const gb_buf *image = &rendering->images[i];

		frame->image_sizes[i] = image->size;
		GB_TRY(GB_ALLOCATED(frame->images[i] =
		                        gb_arena_copy(&series->arena, gb_buf_text(image), image->size)));
	}
	return GB_OK;
}

static int note_work(gb_series_frame *frame, const gb_dependencies *edges)
{
	for (size_t i = 0; i < edges->count; i++) {
		gb_commit *commit = edges->items[i].commit;
		bool known = commit == NULL || commit == frame->station.commit;

		for (size_t k = 0; k < frame->work.count && !known; k++)
			known = frame->work.items[k] == commit;
		if (!known)
			GB_TRY(GB_PUSH(&frame->work, commit));
	}
	return GB_OK;
}

static int describe_change(gb_series_frame *frame, gb_series *series, const gb_series_step *step,
                           gb_error *err)
{
	gb_buf html = {0};
	gb_writer writer = *series->writer;
	int rc;

	GB_TRY(gb_doubts_note_delta(series->doubts, &step->diff->delta, step->ends));
	GB_TRY(note_work(frame, &step->causes->added));
	GB_TRY(note_work(frame, &step->causes->removed));
	writer.out = &html;
	frame->added = step->diff->delta.added.count;
	frame->removed = step->diff->delta.removed.count;
	frame->changed = step->diff->delta.renamed.count + step->diff->recounted.count;
	GB_STEP(gb_write_step_changes(&writer, step, err));
	GB_STEP(GB_ALLOCATED(frame->changes = gb_arena_take(&series->arena, &html)));
	GB_STEP(gb_write_step_in_brief(&writer, step));
	rc = GB_ALLOCATED(frame->in_brief = gb_arena_take(&series->arena, &html));
done:
	gb_buf_release(&html);
	return rc;
}

static int add_frame(void *context, const gb_series_step *step, gb_error *err)
{
	gb_series *series = context;
	gb_series_frame frame = {.station = step->station, .nodes = step->after->graph->nodes.count};

	GB_TRY(GB_PUSH(&series->frames, frame));
	if (step->before != NULL)
		GB_TRY(describe_change(&series->frames.items[series->frames.count - 1], series, step, err));
	return submit_step_picture(series, step, err);
}

/* 007-1a2b3c4d, or 007-v1.2 when stepping by tags: they sort from old to new. */
static int name_frame(gb_series *series, size_t index)
{
	const size_t count = series->frames.count - 1;
	const int digits = snprintf(NULL, 0, "%03zu", count);
	gb_series_frame *frame = &series->frames.items[index];
	const gb_oid_text id = gb_oid_short(&frame->station.commit->id);
	char *name = gb_arena_printf(&series->arena, "%0*zu-%.100s", digits, count - index,
	                             series->by_tags && frame->station.tag != NULL ? frame->station.tag
	                                                                           : id.text);

	GB_TRY(GB_ALLOCATED(frame->name = name));
	for (; *name != '\0'; name++) {
		if (!isalnum((uint8_t)*name) && *name != '.' && *name != '-')
			*name = '_';
	}
	return GB_OK;
}

int gb_series_draw(gb_series *series, gb_timeline *timeline, gb_series_query *walk, gb_error *err)
{
	const gb_renderer_options options = {.jobs = gb_repo_runtime(series->writer->repo)->jobs,
	                                     .time_limit = series->time_limit,
	                                     .deliver = keep_images,
	                                     .context = series};

	series->by_tags = walk->by_tags;
	walk->visit = add_frame;
	walk->context = series;
	GB_TRY(gb_renderer_new(&series->renderer, &options));
	GB_TRY(gb_series_walk(timeline, walk, err));
	GB_TRY(gb_renderer_finish(series->renderer, err));
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_TRY(name_frame(series, i));
	return GB_OK;
}

int gb_series_check_folder(const char *path, gb_error *err)
{
	gb_buf name = {0};
	gb_buf page = {0};
	gb_error ignored;
	int rc;

	gb_buf_printf(&name, "%s/" INDEX_NAME, path);
	rc = gb_buf_status(&name);
	if (rc == GB_OK && gb_file_read(&page, name.data, &ignored) == GB_OK &&
	    strstr(gb_buf_text(&page), INDEX_MARK) == NULL)
		rc = GB_FAIL(err, GB_EINVALID,
		             "'%s' is another page and would be lost; give -o a new folder", name.data);
	gb_buf_release(&name);
	gb_buf_release(&page);
	return rc;
}

static int write_frame(const gb_series_frame *frame, const gb_folder *folder, gb_error *err)
{
	gb_buf name = {0};
	int rc = GB_OK;

	for (unsigned format = 0; format < GB_IMAGE_FORMAT_COUNT; format++) {
		if (frame->image_sizes[format] == 0)
			continue;
		gb_buf_truncate(&name, 0);
		gb_buf_printf(&name, "%s.%s", frame->name, gb_image_suffix((gb_image_format)format));
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_folder_write(folder, name.data, frame->images[format],
		                        frame->image_sizes[format], err));
	}
done:
	gb_buf_release(&name);
	return rc;
}

int gb_series_write(const gb_series *series, const gb_query *query, const gb_folder *folder,
                    gb_error *err)
{
	gb_buf page = {0};
	gb_writer writer = *series->writer;
	int rc;

	writer.out = &page;
	/* Another run may have filled it while the pictures were drawn. */
	GB_STEP(gb_series_check_folder(folder->path, err));
	GB_STEP(write_series_index(&writer, series, query, err));
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_STEP(write_frame(&series->frames.items[i], folder, err));
	rc = gb_folder_write(folder, INDEX_NAME, page.data, page.size, err);
done:
	gb_buf_release(&page);
	return rc;
}

int gb_write_series_text(const gb_series *series, const char *folder, gb_error *err)
{
	const gb_writer *writer = series->writer;
	const size_t count = series->frames.count - 1;
	gb_commit *start = series->frames.items[count].station.commit;

	if (count == 0)
		gb_write(writer, GB_STYLE_PLAIN, "Nothing in %s changed this graph", series->range_name);
	else
		gb_write(writer, GB_STYLE_PLAIN, "%s revision%s in %s changed this graph",
		         gb_format_count(count).text, gb_plural(count), series->range_name);
	gb_write_line(writer, GB_STYLE_PLAIN, "; see %s%s" INDEX_NAME, folder,
	              gb_ends_with(folder, "/") ? "" : "/");
	if (start == NULL || !start->boundary)
		return GB_OK;
	gb_write(writer, GB_STYLE_PLAIN, "It starts from ");
	GB_TRY(gb_write_commit(writer, start, false, err));
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

void gb_series_release(gb_series *series)
{
	gb_renderer_free(series->renderer);
	for (size_t i = 0; i < series->frames.count; i++)
		GB_RELEASE(&series->frames.items[i].work);
	GB_RELEASE(&series->frames);
	gb_arena_release(&series->arena);
}

#include "commands/graph/series_output.h"

#include "assets.h"
#include "output/commit.h"
#include "output/html.h"
#include "util/text.h"

static void put_title(gb_buf *out, const gb_query *query)
{
	static const char *const openings[] = {[GB_QUERY_INCLUDES] = "Includes of",
	                                       [GB_QUERY_INCLUDED_BY] = "Files that include",
	                                       [GB_QUERY_DIRECTORIES] = "Directory dependencies of"};

	gb_buf_puts(out, openings[query->kind]);
	for (size_t i = 0; i < query->paths.include.count; i++)
		gb_buf_printf(out, "%s %s", i > 0 ? "," : "", query->paths.include.items[i]);
	if (query->paths.include.count == 0)
		gb_buf_puts(out, " the project");
}

static void write_count(const gb_writer *writer, const char *tone, const char *sign, size_t count)
{
	gb_html(writer, "<td class=\"number %s\">", tone);
	if (count > 0)
		gb_html(writer, "%s%zu", sign, count);
	gb_html(writer, "</td>");
}

static int write_row(const gb_writer *writer, const gb_frame *frame, gb_error *err)
{
	gb_commit *commit = frame->station.commit;

	GB_TRY(gb_commit_describe(commit, writer->repo, err));
	gb_html(writer,
	        "<tr><td class=\"nowrap\"><a href=\"#%s\">%s</a></td><td class=\"nowrap\">%s</td>",
	        frame->name,
	        frame->station.tag != NULL ? frame->station.tag : gb_oid_short(&commit->id).text,
	        gb_date_format(commit->details->author.date, GB_DATE_DAY).text);
	gb_html(writer, "<td class=\"number\">%zu</td>", frame->nodes);
	write_count(writer, "added", "+", frame->added);
	write_count(writer, "removed", "\xE2\x88\x92", frame->removed);
	write_count(writer, "notice", "", frame->changed);
	gb_html(writer, "<td class=\"nowrap\">%s</td><td>%s</td></tr>\n", commit->details->author.name,
	        commit->details->subject);
	return GB_OK;
}

static int write_table(const gb_writer *writer, const gb_series *series, const gb_query *query,
                       gb_error *err)
{
	gb_html(writer,
	        "<div class=\"scroll\" tabindex=\"0\"><table class=\"data\">\n<thead><tr>"
	        "<th>Revision</th><th>Date</th><th class=\"number\">Nodes</th>"
	        "<th class=\"number\">Edges added</th><th class=\"number\">Removed</th>"
	        "<th class=\"number\">%s</th>"
	        "<th>Author</th><th>Subject</th></tr></thead>\n<tbody>\n",
	        query->kind == GB_QUERY_DIRECTORIES ? "Changed" : "Renamed");
	for (size_t i = 0; i + 1 < series->frames.count; i++)
		GB_TRY(write_row(writer, &series->frames.items[i], err));
	gb_html(writer, "</tbody></table></div>\n");
	return GB_OK;
}

static int write_byline(const gb_writer *writer, gb_station station, gb_error *err)
{
	gb_html(writer, "<p class=\"faint\">");
	GB_TRY(gb_html_commit(writer, station.commit, err));
	gb_html(writer, " %s, %s</p>\n", station.commit->details->author.name,
	        gb_date_format(station.commit->details->author.date, GB_DATE_DAY).text);
	return GB_OK;
}

static void write_picture(const gb_writer *writer, const gb_frame *frame)
{
	if (frame->failure != NULL) {
		gb_html(writer, "<p class=\"note notice\">There is no picture: %s.</p>\n", frame->failure);
		return;
	}
	gb_html(writer, "<figure class=\"picture\">");
	if (frame->name == NULL) {
		gb_html_inline_svg(writer, frame->images[GB_IMAGE_SVG], frame->image_sizes[GB_IMAGE_SVG],
		                   "The graph at the start of the range");
	} else {
		gb_html(writer, "<img src=\"%s.svg\" loading=\"lazy\" alt=\"The graph, with this change\">",
		        frame->name);
		gb_html(writer,
		        "<figcaption><a href=\"%s.svg\">Full size, with tooltips</a> &middot; "
		        "<a href=\"%s.map\">image map</a></figcaption>",
		        frame->name, frame->name);
	}
	gb_html(writer, "</figure>\n");
}

static int write_section(const gb_writer *writer, const gb_frame *frame, gb_error *err)
{
	const gb_station station = frame->station;

	gb_html(writer, "<section id=\"%s\">\n<h2>%s%s%s</h2>\n", frame->name,
	        station.tag != NULL ? station.tag : "", station.tag != NULL ? ": " : "",
	        station.commit->details->subject);
	GB_TRY(write_byline(writer, station, err));
	gb_buf_puts(writer->out, frame->changes);
	write_picture(writer, frame);
	gb_html(writer, "</section>\n");
	return GB_OK;
}

static int write_start(const gb_writer *writer, const gb_frame *frame, gb_error *err)
{
	const gb_station station = frame->station;

	gb_html(writer, "<section id=\"start\">\n<h2>At the start%s%s</h2>\n",
	        station.tag != NULL ? ": " : "", station.tag != NULL ? station.tag : "");
	if (station.commit != NULL)
		GB_TRY(write_byline(writer, station, err));
	if (frame->nodes > 0)
		write_picture(writer, frame);
	else
		gb_html(writer, "<p>The graph did not exist yet.</p>\n");
	gb_html(writer, "</section>\n");
	return GB_OK;
}

static int write_body(const gb_writer *writer, const gb_series *series, const gb_query *query,
                      gb_error *err)
{
	const size_t count = series->frames.count - 1;

	gb_buf_puts(writer->out, "<p class=\"lead\" " GB_SERIES_MARK ">");
	if (count == 0)
		gb_html(writer, "Nothing in <code>%s</code> changed this graph.</p>\n", series->range_name);
	else
		gb_html(writer, "%zu revision%s in <code>%s</code> changed this graph. Newest first.</p>\n",
		        count, gb_plural(count), series->range_name);
	if (count > 0)
		GB_TRY(write_table(writer, series, query, err));
	for (size_t i = 0; i < count; i++)
		GB_TRY(write_section(writer, &series->frames.items[i], err));
	return write_start(writer, &series->frames.items[count], err);
}

int gb_write_series_index(const gb_writer *writer, const gb_series *series, const gb_query *query,
                          gb_error *err)
{
	const gb_crumb trail[] = {{gb_repo_name(writer->repo), NULL}, {series->range_name, NULL}, {0}};
	const gb_asset assets[] = {{"series.css", gb_asset_series_css}, {0}};
	gb_page page = {.trail = trail, .assets = assets, .wide = true};
	gb_buf title = {0};
	int rc;

	put_title(&title, query);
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

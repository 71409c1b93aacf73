#include "assets.h"
#include "commands/review/outline.h"
#include "commands/review/pictures.h"
#include "output/commit.h"
#include "util/escape.h"

const gb_asset gb_review_assets[] = {{"review.css", gb_asset_review_css}, {0}};

typedef struct page_writer {
	const gb_writer *writer;
	const gb_review *review;
	const gb_review_view *view;
	gb_review_outline outline;
	gb_ids pictures;
	uint32_t *shown_in;
} page_writer;

static void write_summary(const page_writer *self)
{
	const gb_writer *writer = self->writer;

	gb_html(writer, "<h1>%s</h1>\n<div class=\"cards\">\n", gb_buf_text(&self->outline.headline));
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		if (self->review->totals[status] > 0)
			gb_html(
			    writer,
			    "<div class=\"card\"><strong>%s %s</strong><span class=\"faint\">%s</span></div>\n",
			    gb_format_count(self->review->totals[status]).text, gb_review_status_name(status),
			    gb_buf_text(&self->outline.details[status]));
	gb_html(writer, "</div>\n");
	if (self->outline.tools.size > 0)
		gb_html(writer, "<p class=\"note notice\">%s.</p>\n", gb_buf_text(&self->outline.tools));
}

/* Ends a cause. */
static int write_credit(const gb_writer *writer, gb_commit *commit, gb_error *err)
{
	if (commit != NULL) {
		GB_TRY(gb_html_commit(writer, commit, err));
		gb_html(writer, " by %s", commit->details->author.name);
	}
	gb_html(writer, "</div>");
	return GB_OK;
}

static int write_causes(page_writer *self, const gb_review_change *change, gb_error *err)
{
	const gb_writer *writer = self->writer;
	const bool folded = change->causes.count > 2;

	if (folded) {
		gb_html(writer, "<details><summary>");
		gb_review_put_causes(writer->out, change);
		gb_html(writer, "</summary>");
	}
	if (change->graphs == 0 && change->edge.commit != NULL) {
		gb_html(writer, "<div class=\"cause\">");
		GB_TRY(write_credit(writer, change->edge.commit, err));
	}
	for (size_t i = 0; i < change->causes.count; i++) {
		const gb_cause *cause = &change->causes.items[i];
		const gb_dependency *include = &cause->include;

		if (change->relation == GB_RELATION_INCLUDE)
			gb_html(writer, "<div class=\"cause\">");
		else
			gb_html(writer, "<div class=\"cause\"><code>%s:%u</code> %s <code>%s</code> ",
			        include->from, include->line,
			        cause->removed ? "no longer includes" : "now includes", include->to);
		GB_TRY(write_credit(writer, include->commit, err));
	}
	if (folded)
		gb_html(writer, "</details>");
	return GB_OK;
}

static void write_edge(const page_writer *self, const gb_review_change *change)
{
	const char *verdict = gb_review_verdict_name(change->verdict);

	gb_html(self->writer,
	        "<span class=\"badge %s\">%s</span> <code>%s</code> → <code>%s</code> <span "
	        "class=\"faint\">",
	        change->verdict == GB_VERDICT_COUNT ? "notice" : verdict, verdict, change->edge.from,
	        change->edge.to);
	gb_review_put_facts(self->writer->out, change);
	gb_html(self->writer, "</span>");
}

static void start_list(const page_writer *self, const char *title, const char *totals, size_t count)
{
	gb_html(self->writer,
	        "<details class=\"list\"%s><summary><h2>%s</h2> %s</summary>\n<ul class=\"changes\">\n",
	        count <= GB_REVIEW_SHORT_LIST ? " open" : "", title, totals);
}

static void end_list(const page_writer *self)
{
	gb_html(self->writer, "</ul></details>\n");
}

static int write_section(page_writer *self, const gb_review_section *section, gb_error *err)
{
	if (section->count == 0)
		return GB_OK;
	start_list(self, section->title, gb_buf_text(&section->totals), section->count);
	for (size_t i = 0; i < section->rows.count; i++) {
		const gb_review_change *change = section->rows.items[i];
		const uint32_t picture =
		    change->graphs > 0 ? self->shown_in[change - self->review->changes.items] : GB_NONE;

		gb_html(self->writer, "<li>");
		write_edge(self, change);
		if (picture != GB_NONE)
			gb_html(self->writer, " <a href=\"#graph-%u\">picture</a>", picture);
		GB_TRY(write_causes(self, change, err));
		gb_html(self->writer, "</li>\n");
	}
	end_list(self);
	return GB_OK;
}

static void write_renames(const page_writer *self)
{
	const gb_review *review = self->review;

	if (review->renames.count == 0)
		return;
	start_list(self, "Renamed or moved", gb_format_count(review->renames.count).text,
	           review->renames.count);
	for (size_t i = 0; i < review->renames.count; i++)
		gb_html(self->writer, "<li><code>%s</code> is now <code>%s</code></li>\n",
		        review->renames.items[i].from, review->renames.items[i].to);
	end_list(self);
}

static void put_code(gb_buf *out, const char *name)
{
	gb_buf_puts(out, "<code>");
	gb_put_xml(out, name);
	gb_buf_puts(out, "</code>");
}

static void write_list(const page_writer *self, const gb_review_list *list)
{
	if (list->count == 0)
		return;
	start_list(self, list->title, gb_format_count(list->count).text, list->count);
	for (size_t i = 0; i < list->rows.count; i++) {
		const gb_review_remark *remark = &list->rows.items[i];

		gb_html(self->writer, "<li>%s", gb_review_remark_verb(remark));
		gb_review_put_remark(self->writer->out, remark, remark->subject != NULL ? " " : ": ",
		                     put_code, gb_put_xml);
		gb_html(self->writer, "</li>\n");
	}
	end_list(self);
}

static int write_graph(page_writer *self, uint32_t index, gb_error *err)
{
	const gb_review_graph *graph = &self->review->graphs.items[index];
	const size_t shown = GB_MIN(graph->changes.count, GB_REVIEW_SHORT_LIST);

	gb_html(self->writer,
	        "<section class=\"graph\" id=\"graph-%u\"><h3><a href=\"#graph-%u\">%s</a> <span "
	        "class=\"faint\">%s graph</span></h3>\n<ul class=\"changes\">",
	        index, index, graph->subject, gb_doxygen_graph_kind_name(graph->kind));
	for (size_t i = 0; i < shown; i++) {
		gb_html(self->writer, "<li>");
		write_edge(self, &self->review->changes.items[graph->changes.items[i]]);
		gb_html(self->writer, "</li>\n");
	}
	if (shown < graph->changes.count)
		gb_html(self->writer, "<li>and %zu more</li>", graph->changes.count - shown);
	gb_html(self->writer, "</ul><div class=\"side-by-side\">\n");
	GB_TRY(
	    gb_review_write_picture(self->writer, self->review, graph, false, self->view->before, err));
	GB_TRY(
	    gb_review_write_picture(self->writer, self->review, graph, true, self->view->after, err));
	gb_html(self->writer, "</div></section>\n");
	return GB_OK;
}

static int write_pictures(page_writer *self, gb_error *err)
{
	size_t unseen = 0;

	if (self->pictures.count == 0)
		return GB_OK;
	for (size_t i = 0; i < self->review->changes.count; i++)
		unseen += self->shown_in[i] == GB_NONE;
	gb_html(self->writer,
	        "<h2>Before and after</h2>\n<p class=\"faint\">Each change is shown in one small "
	        "graph, where its edge is thick, and dotted if it was removed.");
	if (unseen > 0)
		gb_html(self->writer, " Pictures are left out for %s of the changes.",
		        gb_format_count(unseen).text);
	gb_html(self->writer, "</p>\n");
	for (size_t i = 0; i < self->pictures.count; i++)
		GB_TRY(write_graph(self, self->pictures.items[i], err));
	return GB_OK;
}

int gb_write_review_html(const gb_writer *writer, const gb_review *review,
                         const gb_review_page *page, gb_error *err)
{
	const gb_review_view whole = {
	    .before = page->view.before, .after = page->view.after, .all = true};
	page_writer self = {.writer = writer, .review = review, .view = &whole};
	gb_page shell = page->page;
	int rc;

	GB_STEP(gb_review_outline_make(&self.outline, review, &whole));
	GB_STEP(GB_ALLOCATED(self.shown_in = gb_calloc(review->changes.count, sizeof *self.shown_in)));
	GB_STEP(
	    gb_review_choose_pictures(&self.pictures, self.shown_in, review, page->most_pictures, err));
	shell.assets = gb_review_assets;
	shell.title = shell.title != NULL ? shell.title : gb_buf_text(&self.outline.headline);
	gb_html_begin(writer, &shell);
	write_summary(&self);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_STEP(write_section(&self, &self.outline.sections[i], err));
	write_renames(&self);
	for (size_t i = 0; i < GB_REVIEW_LISTS; i++)
		write_list(&self, &self.outline.lists[i]);
	if (self.outline.footnote.size > 0)
		gb_html(writer, "<p class=\"faint\">%s.</p>\n", gb_buf_text(&self.outline.footnote));
	GB_STEP(write_pictures(&self, err));
	gb_html_end(writer, &shell);
	rc = gb_buf_status(writer->out);
done:
	gb_review_outline_release(&self.outline);
	GB_RELEASE(&self.pictures);
	free(self.shown_in);
	return rc;
}

/* The page of a review: its document, and then graphs before and after with the changes marked. */
#include "commands/review/output.h"

#include "assets.h"
#include "commands/review/pages_output.h"
#include "commands/review/pictures.h"
#include "commands/review/ranking.h"
#include "commands/review/summary.h"
#include "doxygen/site/file_names.h"
#include "output/picture.h"
#include "util/text.h"

#include <string.h>

const gb_asset gb_review_assets[] = {
    {"review.css", gb_asset_review_css}, {"review.js", gb_asset_review_js}, GB_PICTURE_ASSETS, {0}};

typedef struct candidate {
	uint32_t graph;
	uint32_t rank; /* 0 for the most telling */
	size_t size;
} candidate;

static int compare_candidates(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	if (a->rank != b->rank)
		return GB_COMPARE(a->rank, b->rank);
	return a->size != b->size ? GB_COMPARE(a->size, b->size) : GB_COMPARE(a->graph, b->graph);
}

/* Edges that came or went, then counts, then graphs that have only one side. */
static int rate(candidate *out, const gb_review *review, uint32_t index, gb_error *err)
{
	const gb_review_graph *graph = &review->graphs.items[index];
	const gb_review_side *side = graph->after.path != NULL ? &graph->after : &graph->before;
	const gb_doxygen_graph *diagram;

	GB_TRY(gb_site_graph(&diagram, side->site, side->graph, err));
	*out =
	    (candidate){index, graph->status == GB_REVIEW_CHANGED ? 1 : 2, diagram->file->shapes.count};
	for (size_t i = 0; graph->status == GB_REVIEW_CHANGED && i < graph->changes.count; i++)
		if (review->changes.items[graph->changes.items[i]].verdict != GB_VERDICT_COUNT)
			out->rank = 0;
	return GB_OK;
}

static bool show_changes(uint32_t *shown_in, const gb_review *review, uint32_t index)
{
	const gb_ids *changes = &review->graphs.items[index].changes;
	bool any = false;

	for (size_t i = 0; i < changes->count; i++) {
		if (shown_in[changes->items[i]] == GB_NONE) {
			shown_in[changes->items[i]] = index;
			any = true;
		}
	}
	return any;
}

/* Appends up to `most` graphs, by index, so that each change is seen once and in a small graph.
 * `shown_in` has one item for each change: the graph that shows it, or GB_NONE. */
static int choose_pictures(gb_ids *out, uint32_t *shown_in, const gb_review *review, size_t most,
                           gb_error *err)
{
	GB_ARRAY(candidate) candidates = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < review->changes.count; i++)
		shown_in[i] = GB_NONE;
	for (uint32_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];
		/* A graph that only Doxygen changed comes last, and only where there is no limit. */
		const bool tells_of_sources =
		    graph->changes.count > 0 ||
		    (graph->status == GB_REVIEW_CHANGED && review->reaches.count > 0);
		candidate next;

		if (!tells_of_sources && (graph->status != GB_REVIEW_CHANGED || most != SIZE_MAX))
			continue;
		GB_STEP(rate(&next, review, i, err));
		if (!tells_of_sources)
			next.rank = UINT32_MAX;
		GB_STEP(GB_PUSH(&candidates, next));
	}
	GB_SORT(&candidates, compare_candidates);
	for (size_t i = 0; i < candidates.count && out->count < most; i++) {
		const uint32_t graph = candidates.items[i].graph;

		if (show_changes(shown_in, review, graph) || review->graphs.items[graph].changes.count == 0)
			GB_STEP(GB_PUSH(out, graph));
	}
done:
	GB_RELEASE(&candidates);
	return rc;
}

/* `elsewhere` is NULL, or the first picture of the page that has this one. */
static int write_graph(const gb_writer *writer, const gb_review *review, const gb_review_view *view,
                       uint32_t index, const size_t *elsewhere, gb_error *err)
{
	const gb_review_graph *graph = &review->graphs.items[index];
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};
	size_t count = graph->changes.count;

	gb_html(writer,
	        "<section class=\"graph\" id=\"graph-%u\"><h3><a href=\"#graph-%u\">%s</a> <span "
	        "class=\"faint\">%s graph</span></h3>\n",
	        index, index, graph->subject, gb_doxygen_graph_kind_name(graph->kind));
	for (size_t i = 0; i < GB_MIN(graph->changes.count, GB_REVIEW_SHORT_LIST); i++)
		gb_review_add_edge(&doc, &review->changes.items[graph->changes.items[i]], true);
	for (size_t i = 0; i < review->unseen.count; i++) {
		if (gb_review_graph_hides(graph, &review->unseen.items[i].edge) &&
		    count++ < GB_REVIEW_SHORT_LIST)
			gb_review_add_edge(&doc, &review->unseen.items[i], false);
	}
	gb_doc_more(&doc, 2, count, GB_REVIEW_SHORT_LIST);
	if (count == 0 && review->reaches.count == 0 && review->redrawn.count > 0)
		gb_doc_paragraph(&doc, GB_STYLE_FAINT,
		                 "Doxygen draws it otherwise; no change of the sources was found.");
	GB_TRY(gb_doc_finish(&doc, GB_OK, err));
	if (elsewhere != NULL)
		gb_html(writer,
		        "<p class=\"later\"><a href=\"?pictures=%zu#graph-%u\">Show the pictures</a></p>\n",
		        *elsewhere, index);
	else
		GB_TRY(gb_write_before_and_after(writer, review, graph, view, err));
	gb_html(writer, "</section>\n");
	return GB_OK;
}

static void write_pictures_heading(const gb_writer *writer, const gb_review *review,
                                   const uint32_t *shown_in)
{
	size_t unseen = 0;

	for (size_t i = 0; i < review->changes.count; i++)
		unseen += shown_in[i] == GB_NONE;
	gb_html(
	    writer,
	    "<h2 id=\"pictures\">Before and after</h2>\n<p class=\"faint\">Each change is shown in one "
	    "small graph. " GB_MARKS_EXPLAINED);
	if (unseen > 0)
		gb_html(writer, " Pictures are left out for %s of the changes.",
		        gb_format_count(unseen).text);
	gb_html(writer, "</p>\n");
}

static int write_pictures(const gb_writer *writer, const gb_review *review,
                          const gb_review_page *page, const gb_ids *pictures, gb_error *err)
{
	for (size_t i = 0; i < pictures->count; i++) {
		const bool is_here =
		    i >= page->first_picture && i - page->first_picture < page->most_pictures;
		const size_t first = i - i % GB_MAX(page->most_pictures, (size_t)1);

		GB_TRY(write_graph(writer, review, &page->view, pictures->items[i], is_here ? NULL : &first,
		                   err));
	}
	return GB_OK;
}

static bool has_pages_section(const gb_review_page *page)
{
	return page->view.pages != NULL ? gb_page_review_count(page->view.pages) > 0
	                                : page->links_the_rest;
}

static int write_pages(const gb_writer *writer, const gb_page_review *pages, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};

	gb_html(writer, "<section id=\"pages\">");
	if (pages == NULL)
		gb_html(writer, "<h2>The site's pages</h2>\n<p class=\"later\">"
		                "<a href=\"?pages=1#pages\">Compare their text</a></p>\n");
	else if (gb_page_review_count(pages) == 0)
		gb_html(writer, "<h2>No page differs</h2>\n");
	GB_TRY(
	    gb_doc_finish(&doc, pages != NULL ? gb_doc_add_pages(&doc, pages, SIZE_MAX) : GB_OK, err));
	gb_html(writer, "</section>\n");
	return GB_OK;
}

/* The lists of findings can be long, and what follows them would go unnoticed. */
static void put_contents(gb_buf *out, const gb_review_page *page, size_t pictures)
{
	if (pictures == 0)
		return;
	gb_buf_printf(out,
	              "<nav class=\"tabs\" aria-label=\"Further down\">"
	              "<a href=\"#pictures\">%s graph%s before and after &darr;</a>%s</nav>\n",
	              gb_format_count(pictures).text, gb_plural(pictures),
	              has_pages_section(page) ? "<a href=\"#pages\">Pages that differ &darr;</a>" : "");
}

int gb_write_review_html(const gb_writer *writer, const gb_review *review,
                         const gb_review_page *page, gb_error *err)
{
	const char *name = page->page.trail != NULL ? page->page.trail[0].label
	                   : review->commit != NULL ? gb_repo_name(review->commit->repo)
	                                            : NULL;
	gb_review_view whole = {
	    .before = page->view.before, .after = page->view.after, .repository = name, .all = true};
	uint32_t *shown_in = gb_calloc(review->changes.count, sizeof *shown_in);
	const gb_crumb trail[] = {{name, NULL}, {page->view.after, NULL}, {0}};
	gb_page shell = page->page;
	gb_buf headline = {0};
	gb_buf contents = {0};
	gb_ids pictures = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(shown_in));
	GB_STEP(choose_pictures(&pictures, shown_in, review,
	                        page->links_the_rest ? SIZE_MAX : page->most_pictures, err));
	gb_review_put_headline(&headline, review, &whole);
	if (name != NULL)
		gb_buf_printf(&headline, " - %s", name);
	GB_STEP(gb_buf_status(&headline));
	put_contents(&contents, page, pictures.count);
	GB_STEP(gb_buf_status(&contents));
	whole.contents = contents.data;
	if (shell.trail == NULL && name != NULL)
		shell.trail = trail;
	shell.assets = gb_review_assets;
	shell.title = shell.title != NULL ? shell.title : headline.data;
	gb_html_begin(writer, &shell);
	GB_STEP(gb_write_review(writer, GB_AS_HTML, review, &whole, shown_in, err));
	if (pictures.count > 0)
		write_pictures_heading(writer, review, shown_in);
	GB_STEP(write_pictures(writer, review, page, &pictures, err));
	if (page->view.pages != NULL || page->links_the_rest)
		GB_STEP(write_pages(writer, page->view.pages, err));
	gb_html_end(writer, &shell);
	rc = gb_buf_status(writer->out);
done:
	gb_buf_release(&headline);
	gb_buf_release(&contents);
	GB_RELEASE(&pictures);
	free(shown_in);
	return rc;
}

static void write_status(const gb_writer *writer, const gb_review_graph *graph)
{
	if (graph->status == GB_REVIEW_NOISE)
		gb_html(writer,
		        "<p class=\"note\">No dependency changed. The difference is noise: %s.</p>\n",
		        gb_review_reason_words(graph->reason));
	else if (graph->status == GB_REVIEW_UNKNOWN)
		gb_html(writer,
		        "<p class=\"note notice\">The graph does not tell whether a dependency changed: "
		        "%s.</p>\n",
		        gb_review_reason_words(graph->reason));
	else if (graph->status != GB_REVIEW_CHANGED)
		gb_html(writer, "<p>This commit %s the graph.</p>\n", gb_review_status_name(graph->status));
}

static int write_one_graph(const gb_writer *writer, const gb_review *review, gb_error *err)
{
	const gb_review_graph *graph = &review->graphs.items[0];
	const gb_review_view view = {.before = "", .after = "", .all = true, .one_graph = true};

	gb_html(writer, "<section class=\"graph-change\"><h2>The %s graph of <code>%s</code></h2>\n",
	        gb_doxygen_graph_kind_name(graph->kind),
	        graph->subject[0] != '\0' ? graph->subject : graph->title);
	write_status(writer, graph);
	GB_TRY(gb_write_before_and_after(writer, review, graph, &view, err));
	if (graph->status == GB_REVIEW_CHANGED)
		gb_html(writer, "<p class=\"faint\">" GB_MARKS_EXPLAINED "</p>\n");
	GB_TRY(gb_write_review(writer, GB_AS_HTML, review, &view, NULL, err));
	gb_html(writer, "</section>\n");
	return gb_buf_status(writer->out);
}

int gb_write_graph_file_change(const gb_writer *writer, gb_site_cache *cache,
                               gb_cause_finder *finder, gb_commit *commit, const char *path,
                               gb_error *err)
{
	gb_file_name name;
	gb_review *review;
	int rc;

	/* What came before the end of a shallow clone is unknown. */
	if (commit->boundary || !gb_file_name_parse(&name, path))
		return GB_OK;
	rc = gb_review_commit(&review, cache, finder, commit, path, err);
	if (rc == GB_OK && review->graphs.count > 0)
		rc = write_one_graph(writer, review, err);
	gb_review_free(review);
	return rc;
}

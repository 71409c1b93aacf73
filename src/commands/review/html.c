/* The page of a review: its document, and then graphs before and after with the changes marked. */
#include "commands/review/output.h"

#include "assets.h"
#include "commands/review/pages_output.h"
#include "commands/review/ranking.h"
#include "doxygen/annotation.h"
#include "output/picture.h"
#include "util/text.h"

#include <string.h>

const gb_asset gb_review_assets[] = {{"review.css", gb_asset_review_css}, GB_PICTURE_ASSETS, {0}};

enum {
	MOST_PICTURE_BYTES = 2 << 20
};

/* The changed edges are also thick, and dashed where removed, so that colour is not all. */
static const char marks_style[] =
    "<style>[data-review] path{stroke-width:3px}[data-review] text{font-weight:bold}"
    "[data-review=added] path,[data-review=added] polygon{stroke:#1a7f37}"
    "[data-review=removed] path,[data-review=removed] polygon{stroke:#cf222e}"
    "[data-review=removed] path{stroke-dasharray:2 4}"
    "[data-review=count] path,[data-review=count] polygon{stroke:#bf8700}</style>";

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
		candidate next;

		if (review->graphs.items[i].changes.count == 0 &&
		    (review->graphs.items[i].status != GB_REVIEW_CHANGED || review->reaches.count == 0))
			continue;
		GB_STEP(rate(&next, review, i, err));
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

/* Sets the verdict of each edge of the diagram that changed. */
static void find_verdicts(const char **verdicts, const gb_review *review,
                          const gb_review_graph *graph, const gb_graph *drawn, bool is_new)
{
	for (size_t i = 0; i < graph->changes.count; i++) {
		const gb_review_change *change = &review->changes.items[graph->changes.items[i]];
		const gb_edge *edge = gb_graph_find_edge(drawn, gb_graph_find(drawn, change->edge.from),
		                                         gb_graph_find(drawn, change->edge.to));

		if (edge != NULL && change->verdict != (is_new ? GB_VERDICT_REMOVED : GB_VERDICT_ADDED))
			verdicts[edge - drawn->edges.items] = gb_review_verdict_name(change->verdict);
	}
}

static void splice(gb_buf *out, const char *svg, size_t size, const gb_shape_marks *marks,
                   const char *const *verdicts)
{
	size_t done = 0;

	for (size_t i = 0; i < marks->count; i++) {
		const gb_place *place = &marks->items[i].shape->place;

		if (marks->items[i].edge == GB_NONE || verdicts[marks->items[i].edge] == NULL ||
		    place->tag_end > size)
			continue;
		gb_buf_add(out, svg + done, place->start - done);
		if (done == 0)
			gb_buf_puts(out, marks_style);
		gb_buf_add(out, svg + place->start, place->tag_end - place->start);
		gb_buf_printf(out, " data-review=\"%s\"", verdicts[marks->items[i].edge]);
		done = place->tag_end;
	}
	gb_buf_add(out, svg + done, size - done);
}

/* Replaces the SVG in `bytes` with a copy in which the changed edges stand out. */
static int mark_changes(gb_buf *bytes, const gb_review *review, const gb_review_graph *graph,
                        bool is_new, gb_file_role role, gb_error *err)
{
	const gb_review_side *side = is_new ? &graph->after : &graph->before;
	const char *svg = gb_buf_text(bytes);
	size_t size = bytes->size;
	gb_buf decoded = {0};
	gb_buf plain = {0};
	gb_buf marked = {0};
	gb_shape_marks marks = {0};
	const char **verdicts = NULL;
	const gb_doxygen_graph *diagram;
	int rc;

	GB_STEP(gb_site_graph(&diagram, side->site, side->graph, err));
	GB_STEP(gb_site_marks(&marks, side->site, side->graph, role, err));
	GB_STEP(GB_ALLOCATED(verdicts = gb_calloc(diagram->graph->edges.count, sizeof *verdicts)));
	GB_STEP(gb_text_decode(&svg, &size, &decoded));
	GB_STEP(gb_annotation_strip(&svg, &size, &plain));
	find_verdicts(verdicts, review, graph, diagram->graph, is_new);
	splice(&marked, svg, size, &marks, verdicts);
	gb_buf_truncate(bytes, 0);
	gb_buf_add(bytes, marked.data, marked.size);
	rc = marked.failed ? GB_ENOMEM : gb_buf_status(bytes);
done:
	free((void *)verdicts);
	GB_RELEASE(&marks);
	gb_buf_release(&decoded);
	gb_buf_release(&plain);
	gb_buf_release(&marked);
	return rc;
}

/* An interactive SVG needs its scripts, so its plain copy comes first. */
static int choose_file(gb_file_role *out, const gb_review_side *side, gb_error *err)
{
	static const gb_file_role roles[] = {GB_FILE_PLAIN_SVG, GB_FILE_SVG};

	for (size_t i = 0; i < GB_COUNT_OF(roles); i++) {
		const gb_graph_file *drawing;

		*out = roles[i];
		GB_TRY(gb_site_graph_file(&drawing, side->site, side->graph, *out, err));
		if (drawing != NULL && drawing->state == GB_GRAPH_FILE_READ)
			return GB_OK;
	}
	*out = GB_FILE_PICTURE;
	return GB_OK;
}

static int write_image(const gb_writer *writer, const gb_review *review,
                       const gb_review_graph *graph, bool is_new, gb_error *err)
{
	const gb_review_side *side = is_new ? &graph->after : &graph->before;
	const char *description = is_new ? "The graph after the change" : "The graph before the change";
	gb_buf bytes = {0};
	gb_file_role role;
	const char *path;
	int rc;

	GB_STEP(choose_file(&role, side, err));
	if ((path = gb_site_path(side->site, side->graph, role)) != NULL)
		GB_STEP(gb_site_file_bytes(&bytes, side->site, side->graph, role, err));
	if (path == NULL || bytes.size > MOST_PICTURE_BYTES) {
		gb_html(writer, "<p>%s</p>",
		        path == NULL ? "It has no picture." : "The picture is too large for this page.");
	} else if (role == GB_FILE_PICTURE) {
		gb_html_inline_image(writer, path, bytes.data, bytes.size, description);
	} else {
		GB_STEP(mark_changes(&bytes, review, graph, is_new, role, err));
		gb_html_inline_svg(writer, bytes.data, bytes.size, description);
	}
done:
	gb_buf_release(&bytes);
	return rc;
}

static int write_picture(const gb_writer *writer, const gb_review *review,
                         const gb_review_graph *graph, bool is_new, const char *label,
                         gb_error *err)
{
	gb_html(writer, "<div><h4>%s <span class=\"faint\">%s</span></h4>", is_new ? "After" : "Before",
	        label);
	if ((is_new ? graph->after : graph->before).path == NULL) {
		gb_html(writer, "<p class=\"faint\">There is no such graph.</p></div>\n");
		return GB_OK;
	}
	gb_html(writer, "<figure class=\"picture\" tabindex=\"0\">");
	GB_TRY(write_image(writer, review, graph, is_new, err));
	gb_html(writer, "</figure></div>\n");
	return GB_OK;
}

static int write_graph(const gb_writer *writer, const gb_review *review, const gb_review_view *view,
                       uint32_t index, gb_error *err)
{
	const gb_review_graph *graph = &review->graphs.items[index];
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};

	gb_html(writer,
	        "<section class=\"graph\" id=\"graph-%u\"><h3><a href=\"#graph-%u\">%s</a> <span "
	        "class=\"faint\">%s graph</span></h3>\n",
	        index, index, graph->subject, gb_doxygen_graph_kind_name(graph->kind));
	for (size_t i = 0; i < GB_MIN(graph->changes.count, GB_REVIEW_SHORT_LIST); i++)
		gb_review_add_edge(&doc, &review->changes.items[graph->changes.items[i]]);
	gb_doc_more(&doc, 2, graph->changes.count, GB_REVIEW_SHORT_LIST);
	GB_TRY(gb_doc_finish(&doc, GB_OK, err));
	gb_html(writer, "<div class=\"side-by-side\">\n");
	GB_TRY(write_picture(writer, review, graph, false, view->before, err));
	GB_TRY(write_picture(writer, review, graph, true, view->after, err));
	gb_html(writer, "</div></section>\n");
	return GB_OK;
}

static void write_pictures_heading(const gb_writer *writer, const gb_review *review,
                                   const uint32_t *shown_in)
{
	size_t unseen = 0;

	for (size_t i = 0; i < review->changes.count; i++)
		unseen += shown_in[i] == GB_NONE;
	gb_html(writer, "<h2>Before and after</h2>\n<p class=\"faint\">Each change is shown in one "
	                "small graph, where its edge is thick, and dotted if it was removed.");
	if (unseen > 0)
		gb_html(writer, " Pictures are left out for %s of the changes.",
		        gb_format_count(unseen).text);
	gb_html(writer, "</p>\n");
}

static int write_pages(const gb_writer *writer, const gb_page_review *pages, gb_error *err)
{
	gb_document doc = {.writer = writer, .format = GB_AS_HTML};

	return gb_doc_finish(&doc, gb_doc_add_pages(&doc, pages, SIZE_MAX), err);
}

int gb_write_review_html(const gb_writer *writer, const gb_review *review,
                         const gb_review_page *page, gb_error *err)
{
	const gb_review_view whole = {
	    .before = page->view.before, .after = page->view.after, .all = true};
	uint32_t *shown_in = gb_calloc(review->changes.count, sizeof *shown_in);
	gb_page shell = page->page;
	gb_buf headline = {0};
	gb_ids pictures = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(shown_in));
	GB_STEP(choose_pictures(&pictures, shown_in, review, page->most_pictures, err));
	gb_review_put_headline(&headline, review, &whole);
	GB_STEP(gb_buf_status(&headline));
	shell.assets = gb_review_assets;
	shell.title = shell.title != NULL ? shell.title : headline.data;
	gb_html_begin(writer, &shell);
	GB_STEP(gb_write_review(writer, GB_AS_HTML, review, &whole, shown_in, err));
	if (pictures.count > 0)
		write_pictures_heading(writer, review, shown_in);
	for (size_t i = 0; i < pictures.count; i++)
		GB_STEP(write_graph(writer, review, &whole, pictures.items[i], err));
	if (page->view.pages != NULL)
		GB_STEP(write_pages(writer, page->view.pages, err));
	gb_html_end(writer, &shell);
	rc = gb_buf_status(writer->out);
done:
	gb_buf_release(&headline);
	GB_RELEASE(&pictures);
	free(shown_in);
	return rc;
}

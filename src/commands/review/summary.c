#include "commands/review/summary.h"

#include <string.h>

static const char *const reason_words[GB_REASONS] = {
    [GB_REASON_REDRAWN] = "drawn otherwise",
    [GB_REASON_TOOL] = "tool version",
    [GB_REASON_LABEL] = "label",
    [GB_REASON_TOOLTIP] = "tooltip",
    [GB_REASON_LAYOUT] = "layout",
    [GB_REASON_RENUMBERING] = "renumbering",
    [GB_REASON_FORMATTING] = "formatting",
    [GB_REASON_LEFTOVER] = "left over from an earlier run",
    [GB_REASON_UNREADABLE] = "unreadable",
    [GB_REASON_TRUNCATED] = "may be truncated",
    [GB_REASON_NODE_LIMIT] = "perhaps dropped at the node limit",
    [GB_REASON_MAP_ONLY] = "a map that does not show everything",
    [GB_REASON_UNCONFIRMED] = "an edge that the other side may hide"};

const char *gb_review_reason_words(gb_review_reason reason)
{
	return reason_words[reason];
}

typedef struct share {
	size_t count;
	const char *word;
} share;

static int compare_shares(const void *left, const void *right)
{
	const share *a = left;
	const share *b = right;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : strcmp(a->word, b->word);
}

/* "layout (12), label (3)": the reasons or the kinds of the graphs that have that status. */
static void put_shares(gb_buf *out, const gb_review *review, gb_review_status status)
{
	const bool by_reason = status == GB_REVIEW_NOISE || status == GB_REVIEW_UNKNOWN;
	share shares[GB_REASONS + GB_DOXYGEN_KINDS] = {{0}};
	size_t count = 0;

	for (size_t i = 0; i < review->graphs.count; i++) {
		const gb_review_graph *graph = &review->graphs.items[i];
		const char *word =
		    by_reason ? reason_words[graph->reason] : gb_doxygen_graph_kind_name(graph->kind);
		size_t at = 0;

		if (graph->status != status)
			continue;
		while (at < count && shares[at].word != word)
			at++;
		count += at == count;
		shares[at] = (share){shares[at].count + 1, word};
	}
	gb_sort(shares, count, sizeof *shares, compare_shares);
	for (size_t i = 0; i < count; i++)
		gb_buf_printf(out, "%s%s (%s)", i > 0 ? ", " : "", shares[i].word,
		              gb_format_count(shares[i].count).text);
}

void gb_review_put_headline(gb_buf *out, const gb_review *review, const gb_review_view *view)
{
	const size_t total = review->graphs.count;
	const size_t noise = review->totals[GB_REVIEW_NOISE];

	if (total == 0) {
		gb_buf_printf(out, "No graph differs between %s and %s", view->before, view->after);
		return;
	}
	gb_buf_printf(out, "%s graph%s between %s and %s", gb_format_count(total).text,
	              total == 1 ? " differs" : "s differ", view->before, view->after);
	if (noise == total)
		gb_buf_puts(out, ": only noise");
	else if (noise > 0)
		gb_buf_printf(out, ": %zu%% noise", gb_noise_percent(noise, total));
}

static void put_tool(gb_buf *out, const char *tool, gb_review_versions versions)
{
	if (strcmp(versions.before, versions.after) != 0)
		gb_buf_printf(out, "%s%s changed from %s to %s", out->size > 0 ? ", and " : "", tool,
		              versions.before, versions.after);
}

/* Which repository and commit a page is about. */
static void add_subject(gb_document *doc, const char *repository, gb_commit *commit)
{
	if (commit == NULL || repository == NULL)
		return;
	gb_doc_paragraph(doc, GB_STYLE_PLAIN, "In %s, commit ", repository);
	gb_doc_commit(doc, commit, NULL, GB_COMMIT_IN_FULL | GB_COMMIT_DATED);
}

int gb_review_add_summary(gb_document *doc, const gb_review *review, const gb_review_view *view)
{
	const int width = (int)strlen(gb_format_count(review->graphs.count).text);
	gb_buf text = {0};
	int rc;

	gb_review_put_headline(&text, review, view);
	gb_doc_heading(doc, doc->format == GB_AS_HTML ? 1 : 3, "%s", gb_buf_text(&text));
	add_subject(doc, view->repository, review->commit);
	if (doc->format == GB_AS_MARKDOWN && review->graphs.count > 0) {
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ROW});
		gb_doc_cell(doc, width, GB_STYLE_PLAIN, "Graphs");
		gb_doc_cell(doc, 0, GB_STYLE_PLAIN, "Status");
		gb_doc_cell(doc, 0, GB_STYLE_PLAIN, "Of which");
	}
	if (doc->format == GB_AS_HTML) {
		gb_doc_flush(doc);
		gb_html(doc->writer, "<div class=\"cards\">\n");
	}
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++) {
		const gb_style style = status == GB_REVIEW_UNKNOWN ? GB_STYLE_NOTICE : GB_STYLE_PLAIN;
		const gb_number_text total = gb_format_count(review->totals[status]);

		if (review->totals[status] == 0)
			continue;
		gb_buf_truncate(&text, 0);
		put_shares(&text, review, status);
		if (doc->format == GB_AS_HTML) {
			gb_html(
			    doc->writer,
			    "<div class=\"card\"><strong>%s %s</strong><span class=\"faint\">%s</span></div>\n",
			    total.text, gb_review_status_name(status), gb_buf_text(&text));
			continue;
		}
		gb_doc_begin(doc, (gb_block){.kind = GB_BLOCK_ROW, .level = 2});
		gb_doc_cell(doc, width, style, total.text);
		gb_doc_cell(doc, -8, style, gb_review_status_name(status));
		gb_doc_cell(doc, 0, GB_STYLE_FAINT, gb_buf_text(&text));
	}
	if (doc->format == GB_AS_HTML)
		gb_html(doc->writer, "</div>\n");
	if (doc->format == GB_AS_HTML && review->totals[GB_REVIEW_NOISE] > 0)
		gb_doc_paragraph(doc, GB_STYLE_FAINT,
		                 "A graph is noise if its files differ and no dependency changed.");
	gb_buf_truncate(&text, 0);
	put_tool(&text, "Doxygen", review->doxygen);
	put_tool(&text, "Graphviz", review->graphviz);
	if (text.size > 0)
		gb_doc_paragraph(doc, GB_STYLE_NOTICE, "%s.", gb_buf_text(&text));
	if (review->new_folder != NULL && gb_doc_is_text(doc))
		gb_doc_paragraph(
		    doc, GB_STYLE_NOTICE,
		    "The graphs in '%s' are all new. To compare them with a folder: review REV:OLD REV:NEW",
		    review->new_folder[0] ? review->new_folder : ".");
	rc = gb_buf_status(&text);
	gb_buf_release(&text);
	return rc;
}

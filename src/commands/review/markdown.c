/* A pull-request comment: the summary in view, and every long list folded. */
#include "output/markdown.h"

#include "commands/review/outline.h"
#include "util/escape.h"

enum {
	MOST_UNFOLDED = 10,
	/* GitHub refuses a comment of more than 65,536 characters. */
	SIZE_BUDGET = 50000
};

static void put_sentence(const gb_writer *writer, const gb_buf *text)
{
	if (text->size == 0)
		return;
	gb_markdown_break(writer);
	gb_put_markdown(writer->out, gb_buf_text(text));
	gb_buf_puts(writer->out, ".\n");
}

static void write_summary(const gb_writer *writer, const gb_review *review,
                          const gb_review_outline *outline)
{
	gb_markdown_heading(writer, 3, "%s", gb_buf_text(&outline->headline));
	if (review->graphs.count > 0)
		gb_buf_puts(writer->out, "| Graphs | Status | Of which |\n|--:|---|---|\n");
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++)
		if (review->totals[status] > 0)
			gb_buf_printf(writer->out, "| %s | %s | %s |\n",
			              gb_format_count(review->totals[status]).text,
			              gb_review_status_name(status), gb_buf_text(&outline->details[status]));
	put_sentence(writer, &outline->tools);
}

static void put_arrow(const gb_writer *writer, const char *from, const char *arrow, const char *to)
{
	gb_put_markdown_code(writer->out, from);
	gb_buf_puts(writer->out, arrow);
	gb_put_markdown_code(writer->out, to);
}

static int write_cause(const gb_writer *writer, const gb_cause *cause, gb_error *err)
{
	const gb_dependency *include = &cause->include;

	gb_buf_printf(writer->out, "  - line %u of ", include->line);
	put_arrow(writer, include->from, cause->removed ? " no longer includes " : " now includes ",
	          include->to);
	GB_TRY(gb_markdown_credit(writer, include->commit, err));
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

static int write_change(const gb_writer *writer, const gb_review_change *change,
                        const gb_review_view *view, gb_error *err)
{
	static const char *const words[] = {"added ", "removed ", ""};
	const size_t causes = gb_review_causes_shown(change, view);

	gb_buf_printf(writer->out, "- %s", words[change->verdict]);
	gb_markdown_edge(writer, &(gb_dependency){.from = change->edge.from, .to = change->edge.to});
	gb_buf_puts(writer->out, ": ");
	gb_review_put_facts(writer->out, change);
	if (change->relation == GB_RELATION_INCLUDE)
		GB_TRY(gb_markdown_credit(writer, change->edge.commit, err));
	gb_review_put_summary(writer->out, change, view);
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < causes; i++)
		GB_TRY(write_cause(writer, &change->causes.items[i], err));
	if (causes > 0 && causes < change->causes.count)
		gb_buf_printf(writer->out, "  - and %zu more\n", change->causes.count - causes);
	return GB_OK;
}

static void start_list(const gb_writer *writer, const char *title, const char *totals, size_t rows)
{
	if (rows > MOST_UNFOLDED)
		gb_markdown_details_start(writer, "%s: %s", title, totals);
	else
		gb_markdown_heading(writer, 4, "%s: %s", title, totals);
}

static void end_list(const gb_writer *writer, size_t rows)
{
	if (rows > MOST_UNFOLDED)
		gb_markdown_details_end(writer);
}

static int write_section(const gb_writer *writer, const gb_review_section *section,
                         const gb_review_view *view, gb_error *err)
{
	size_t shown = 0;

	if (section->count == 0)
		return GB_OK;
	start_list(writer, section->title, gb_buf_text(&section->totals), section->rows.count);
	for (; shown < section->rows.count && (view->all || writer->out->size < SIZE_BUDGET); shown++)
		GB_TRY(write_change(writer, section->rows.items[shown], view, err));
	gb_markdown_more(writer, section->count, shown);
	end_list(writer, section->rows.count);
	return GB_OK;
}

static void write_renames(const gb_writer *writer, const gb_review *review, size_t most)
{
	const size_t shown = GB_MIN(review->renames.count, most);

	if (shown == 0)
		return;
	start_list(writer, "Renamed or moved", gb_format_count(review->renames.count).text, shown);
	for (size_t i = 0; i < shown; i++) {
		gb_buf_puts(writer->out, "- ");
		put_arrow(writer, review->renames.items[i].from, " is now ", review->renames.items[i].to);
		gb_buf_putc(writer->out, '\n');
	}
	gb_markdown_more(writer, review->renames.count, shown);
	end_list(writer, shown);
}

static void write_list(const gb_writer *writer, const gb_review_list *list)
{
	if (list->count == 0)
		return;
	start_list(writer, list->title, gb_format_count(list->count).text, list->rows.count);
	for (size_t i = 0; i < list->rows.count; i++) {
		const gb_review_remark *remark = &list->rows.items[i];

		gb_buf_printf(writer->out, "- %s", gb_review_remark_verb(remark));
		gb_review_put_remark(writer->out, remark, remark->subject != NULL ? " " : ": ",
		                     gb_put_markdown_code, gb_put_markdown);
		gb_buf_putc(writer->out, '\n');
	}
	gb_markdown_more(writer, list->count, list->rows.count);
	end_list(writer, list->rows.count);
}

static int write_outline(const gb_writer *writer, const gb_review_outline *outline, gb_error *err)
{
	write_summary(writer, outline->review, outline);
	write_renames(writer, outline->review, outline->short_list);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_TRY(write_section(writer, &outline->sections[i], outline->view, err));
	for (size_t i = 0; i < GB_REVIEW_LISTS; i++)
		write_list(writer, &outline->lists[i]);
	put_sentence(writer, &outline->footnote);
	return GB_OK;
}

int gb_write_review_markdown(const gb_writer *writer, const gb_review *review,
                             const gb_review_view *view, gb_error *err)
{
	return gb_review_outline_write(writer, review, view, write_outline, err);
}

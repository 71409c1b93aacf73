#include "util/text.h"
#include "cause/output.h"
#include "commands/review/outline.h"
#include "commands/textconv/output.h"
#include "output/commit.h"

#include <string.h>

static void write_summary(const gb_writer *writer, const gb_review *review,
                          const gb_review_outline *outline)
{
	const int width = (int)strlen(gb_format_count(review->graphs.count).text);

	gb_write_line(writer, GB_STYLE_HEADING, "%s", gb_buf_text(&outline->headline));
	for (gb_review_status status = 0; status < GB_REVIEW_STATUSES; status++) {
		if (review->totals[status] == 0)
			continue;
		gb_write(writer, status == GB_REVIEW_UNKNOWN ? GB_STYLE_NOTICE : GB_STYLE_PLAIN,
		         "  %*s %-8s ", width, gb_format_count(review->totals[status]).text,
		         gb_review_status_name(status));
		gb_write_line(writer, GB_STYLE_FAINT, "%s", gb_buf_text(&outline->details[status]));
	}
	if (outline->tools.size > 0)
		gb_write_line(writer, GB_STYLE_NOTICE, "%s.", gb_buf_text(&outline->tools));
	if (review->new_folder != NULL)
		gb_write_line(
		    writer, GB_STYLE_NOTICE,
		    "The graphs in '%s' are all new. To compare them with a folder: review REV:OLD REV:NEW",
		    review->new_folder[0] ? review->new_folder : ".");
}

/* `path` as seen from `directory`, if it lies below it. */
static const char *short_path(const char *path, const char *directory)
{
	const size_t size = strlen(directory);

	return gb_starts_with(path, directory) && path[size] == '/' ? path + size + 1 : path;
}

static int write_cause(const gb_writer *writer, const gb_review_change *change,
                       const gb_cause *cause, gb_error *err)
{
	const gb_dependency *include = &cause->include;
	gb_cause shortened = *cause;

	shortened.include.from = short_path(include->from, change->edge.from);
	shortened.include.to = short_path(include->to, change->edge.to);
	gb_buf_puts(writer->out, "      ");
	gb_write_cause(writer, &shortened);
	if (include->commit != NULL) {
		gb_buf_puts(writer->out, "  ");
		GB_TRY(gb_write_commit(writer, include->commit, false, err));
	}
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

static int write_change(const gb_writer *writer, const gb_review_change *change,
                        const gb_review_view *view, gb_error *err)
{
	static const gb_style styles[] = {GB_STYLE_ADDED, GB_STYLE_REMOVED, GB_STYLE_PLAIN};
	const size_t causes = gb_review_causes_shown(change, view);

	gb_write(writer, styles[change->verdict], "  %c %s -> %s", gb_review_sign(change),
	         change->edge.from, change->edge.to);
	gb_buf_puts(writer->out, "  ");
	gb_review_put_facts(writer->out, change);
	gb_review_put_summary(writer->out, change, view);
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < causes; i++)
		GB_TRY(write_cause(writer, change, &change->causes.items[i], err));
	if (causes > 0 && causes < change->causes.count)
		gb_write_line(writer, GB_STYLE_FAINT, "      and %zu more", change->causes.count - causes);
	return GB_OK;
}

/* Neighbouring includes of one commit share its line. */
static int write_credit(const gb_writer *writer, const gb_review_section *section, size_t row,
                        gb_error *err)
{
	const gb_review_change *change = section->rows.items[row];
	size_t first = row;

	if (change->relation != GB_RELATION_INCLUDE || change->edge.commit == NULL ||
	    (row + 1 < section->rows.count &&
	     section->rows.items[row + 1]->edge.commit == change->edge.commit))
		return GB_OK;
	while (first > 0 && section->rows.items[first - 1]->edge.commit == change->edge.commit)
		first--;
	gb_buf_puts(writer->out, "      ");
	if (first < row)
		gb_write(writer, GB_STYLE_FAINT, "these %zu: ", row - first + 1);
	GB_TRY(gb_write_commit(writer, change->edge.commit, true, err));
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

static void write_title(const gb_writer *writer, const char *title, const char *totals)
{
	gb_buf_putc(writer->out, '\n');
	gb_write(writer, GB_STYLE_HEADING, "%s", title);
	gb_write_line(writer, GB_STYLE_PLAIN, "%s%s", totals[0] != '\0' ? ": " : "", totals);
}

static void write_more(const gb_writer *writer, size_t count, size_t shown)
{
	if (count > shown)
		gb_write_line(writer, GB_STYLE_FAINT, "  and %s more (--all lists them)",
		              gb_format_count(count - shown).text);
}

static int write_section(const gb_writer *writer, const gb_review_section *section,
                         const gb_review_view *view, gb_error *err)
{
	if (section->count == 0)
		return GB_OK;
	write_title(writer, section->title, gb_buf_text(&section->totals));
	for (size_t i = 0; i < section->rows.count; i++) {
		GB_TRY(write_change(writer, section->rows.items[i], view, err));
		GB_TRY(write_credit(writer, section, i, err));
	}
	write_more(writer, section->count, section->rows.count);
	return GB_OK;
}

static void write_renames(const gb_writer *writer, const gb_review *review, size_t most)
{
	if (review->renames.count > 0)
		write_title(writer, "Renamed or moved", "");
	for (size_t i = 0; i < GB_MIN(review->renames.count, most); i++)
		gb_write_line(writer, GB_STYLE_PLAIN, "  %s => %s", review->renames.items[i].from,
		              review->renames.items[i].to);
	write_more(writer, review->renames.count, most);
}

static int write_list(const gb_writer *writer, const gb_review_list *list)
{
	gb_buf text = {0};
	int rc;

	if (list->count > 0)
		write_title(writer, list->title, "");
	for (size_t i = 0; i < list->rows.count; i++) {
		const gb_review_remark *remark = &list->rows.items[i];

		gb_buf_truncate(&text, 0);
		gb_review_put_remark(&text, remark, "  ", gb_buf_puts, gb_buf_puts);
		gb_write(writer,
		         remark->sign == '+'   ? GB_STYLE_ADDED
		         : remark->sign == '-' ? GB_STYLE_REMOVED
		                               : GB_STYLE_NOTICE,
		         "  %c ", remark->sign);
		gb_write_line(writer, GB_STYLE_PLAIN, "%s", gb_buf_text(&text));
	}
	write_more(writer, list->count, list->rows.count);
	rc = gb_buf_status(&text);
	gb_buf_release(&text);
	return rc;
}

static void write_doubts(const gb_writer *writer, const gb_review *review,
                         const gb_review_outline *outline, bool all)
{
	if (review->doubts.count == 0)
		return;
	gb_buf_putc(writer->out, '\n');
	gb_write_line(writer, GB_STYLE_FAINT, "%s%s", gb_buf_text(&outline->footnote),
	              all ? ":" : " (--all lists them)");
	for (size_t i = 0; all && i < review->doubts.count; i++) {
		const gb_review_doubt *doubt = &review->doubts.items[i];

		gb_write_line(writer, GB_STYLE_FAINT, "    %s -> %s%s  %s", doubt->edge.from,
		              doubt->edge.to, gb_relation_note(doubt->relation),
		              gb_review_doubt_text(doubt));
	}
}

static int write_outline(const gb_writer *writer, const gb_review_outline *outline, gb_error *err)
{
	write_summary(writer, outline->review, outline);
	write_renames(writer, outline->review, outline->short_list);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_TRY(write_section(writer, &outline->sections[i], outline->view, err));
	/* Skipped files are warnings here. */
	for (size_t i = 0; i < GB_REVIEW_LIST_SKIPPED; i++)
		GB_TRY(write_list(writer, &outline->lists[i]));
	write_doubts(writer, outline->review, outline, outline->view->all);
	if (outline->view->hint != NULL)
		gb_write_line(writer, GB_STYLE_FAINT, "%s", outline->view->hint);
	return GB_OK;
}

int gb_write_review_text(const gb_writer *writer, const gb_review *review,
                         const gb_review_view *view, gb_error *err)
{
	return gb_review_outline_write(writer, review, view, write_outline, err);
}

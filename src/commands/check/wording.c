#include "commands/check/wording.h"

#include "output/commit.h"
#include "util/text.h"

void gb_put_check_summary(gb_buf *out, const gb_check_result *result)
{
	const size_t count = result->violations.count;
	const gb_commit *base = result->range.base;
	const struct {
		size_t count;
		const char *name;
	} remarks[] = {{count - result->error_count, "with severity warning"},
	               {result->older_count, "older"},
	               {result->excused_count, "excused"}};
	bool opened = false;

	gb_buf_printf(out, "%s %s%s%s", count > 0 ? gb_format_count(count).text : "No",
	              base != NULL ? "new " : "",
	              result->rules->implied ? "include cycle" : "violation", gb_plural(count));
	if (base != NULL)
		gb_buf_printf(out, " since %s", gb_oid_short(&base->id).text);
	for (size_t i = 0; i < GB_COUNT_OF(remarks); i++) {
		if (remarks[i].count == 0)
			continue;
		gb_buf_printf(out, "%s%s %s", opened ? ", " : " (", gb_format_count(remarks[i].count).text,
		              remarks[i].name);
		opened = true;
	}
	gb_buf_puts(out, opened ? ")" : "");
}

static void write_other_files(const gb_writer *writer, const gb_strings *files, const char *indent)
{
	for (size_t i = 0; i < GB_MIN(files->count, GB_OTHER_FILES_SHOWN); i++)
		gb_write_line(writer, GB_STYLE_PLAIN, "%salso %s", indent, files->items[i]);
	if (files->count > GB_OTHER_FILES_SHOWN)
		gb_write_line(writer, GB_STYLE_PLAIN, "%sand %s more", indent,
		              gb_format_count(files->count - GB_OTHER_FILES_SHOWN).text);
}

int gb_write_violation_details(const gb_writer *writer, const gb_violation *violation,
                               const char *indent, gb_error *err)
{
	for (size_t i = 0; i < violation->route.count; i++) {
		const gb_dependency *hop = &violation->route.items[i];

		gb_write_line(writer, GB_STYLE_PLAIN, "%s%s:%u -> %s%s", indent, hop->from, hop->line,
		              hop->to, hop->conditional ? " (conditional)" : "");
	}
	write_other_files(writer, &violation->also, indent);
	if (violation->edge.commit != NULL) {
		/* A budget is used up by many commits, so the one named only added the largest part. */
		gb_buf_printf(writer->out, "%s%s ", indent,
		              violation->rule->kind == GB_RULE_BUDGET ? "largest part from" : "since");
		GB_TRY(gb_write_commit(writer, violation->edge.commit, true, err));
		gb_buf_putc(writer->out, '\n');
	}
	if (violation->rule->reason != NULL)
		gb_write_line(writer, GB_STYLE_FAINT, "%sreason: %s", indent, violation->rule->reason);
	return GB_OK;
}

int gb_violation_paragraph(gb_buf *out, gb_repo *repo, const gb_violation *violation, gb_error *err)
{
	const gb_writer plain = {.out = out, .repo = repo};

	gb_buf_truncate(out, 0);
	gb_write_line(&plain, GB_STYLE_PLAIN, "%s %s", violation->file, violation->message);
	GB_TRY(gb_write_violation_details(&plain, violation, "", err));
	GB_TRY(gb_buf_status(out));
	gb_buf_truncate(out, out->size - 1);
	return GB_OK;
}

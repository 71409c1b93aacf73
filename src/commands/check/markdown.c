#include "output/markdown.h"
#include "commands/check/wording.h"
#include "git/worktree.h"
#include "output/links.h"
#include "util/escape.h"

enum {
	/* Keeps a pull-request comment readable, and within what forges accept. */
	VIOLATIONS_SHOWN = 25
};

static void put_place(const gb_writer *writer, const gb_commit *tip, const char *file,
                      uint32_t line)
{
	const bool linked = writer->links != NULL && !gb_commit_is_pending(writer->repo, tip);
	gb_buf place = {0};

	gb_buf_puts(&place, file);
	if (line > 0)
		gb_buf_printf(&place, ":%u", line);
	writer->out->failed |= place.failed;
	gb_buf_puts(writer->out, linked && line > 0 ? "[" : "");
	gb_put_markdown_code(writer->out, gb_buf_text(&place));
	gb_buf_release(&place);
	if (!linked || line == 0)
		return;
	gb_buf_puts(writer->out, "](");
	gb_put_link(writer->out, writer->links,
	            (gb_link){.kind = GB_LINK_FILE, .commit = &tip->id, .path = file, .line = line});
	gb_buf_putc(writer->out, ')');
}

static void put_route(const gb_writer *writer, const gb_commit *tip, const gb_dependencies *route)
{
	gb_buf_puts(writer->out, "  - Route: ");
	for (size_t i = 0; i < route->count; i++) {
		put_place(writer, tip, route->items[i].from, route->items[i].line);
		gb_buf_puts(writer->out, " → ");
	}
	gb_put_markdown_code(writer->out, route->items[route->count - 1].to);
	gb_buf_putc(writer->out, '\n');
}

static void put_other_files(gb_buf *out, const gb_strings *files)
{
	for (size_t i = 0; i < GB_MIN(files->count, GB_OTHER_FILES_SHOWN); i++) {
		gb_buf_puts(out, i == 0 ? "  - Also: " : ", ");
		gb_put_markdown_code(out, files->items[i]);
	}
	if (files->count > GB_OTHER_FILES_SHOWN)
		gb_buf_printf(out, " and %s more",
		              gb_format_count(files->count - GB_OTHER_FILES_SHOWN).text);
	gb_buf_putc(out, '\n');
}

static int put_violation(const gb_writer *writer, const gb_commit *tip,
                         const gb_violation *violation, gb_error *err)
{
	gb_buf_puts(writer->out, "- ");
	put_place(writer, tip, violation->file, violation->edge.line);
	gb_buf_putc(writer->out, ' ');
	gb_put_markdown(writer->out, violation->message);
	GB_TRY(gb_markdown_credit(writer, violation->edge.commit, err));
	gb_buf_putc(writer->out, '\n');
	if (violation->route.count > 0)
		put_route(writer, tip, &violation->route);
	if (violation->also.count > 0)
		put_other_files(writer->out, &violation->also);
	return GB_OK;
}

static int put_rule(const gb_writer *writer, const gb_check_result *result, const gb_rule *rule,
                    gb_error *err)
{
	size_t count = 0;

	for (size_t i = 0; i < result->violations.count; i++) {
		if (result->violations.items[i].rule != rule || count++ >= VIOLATIONS_SHOWN)
			continue;
		if (count == 1) {
			gb_markdown_heading(writer, 4, "%s%s", rule->name, rule->warning ? " (warning)" : "");
			gb_buf_puts(writer->out, rule->reason != NULL ? "Reason: " : "");
			gb_put_markdown(writer->out, rule->reason != NULL ? rule->reason : "");
			gb_markdown_break(writer);
		}
		GB_TRY(put_violation(writer, result->range.tip, &result->violations.items[i], err));
	}
	gb_markdown_more(writer, count, VIOLATIONS_SHOWN);
	return GB_OK;
}

int gb_write_check_markdown(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_buf_puts(writer->out, "### ");
	gb_put_check_summary(writer->out, result);
	gb_buf_putc(writer->out, '\n');
	for (size_t i = 0; i < result->rules->rules.count; i++)
		GB_TRY(put_rule(writer, result, &result->rules->rules.items[i], err));
	if (result->warnings.count > 0)
		gb_markdown_heading(writer, 4, "Warnings");
	for (size_t i = 0; i < result->warnings.count; i++) {
		gb_buf_puts(writer->out, "- ");
		gb_put_markdown(writer->out, result->warnings.items[i]);
		gb_buf_putc(writer->out, '\n');
	}
	return GB_OK;
}

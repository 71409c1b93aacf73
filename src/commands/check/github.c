#include "commands/check/wording.h"
#include "util/escape.h"

#include <string.h>

/* The runner undoes percent-encoding of the characters that would end a message or a property. */
static void put_encoded(gb_buf *out, const char *text, const char *special)
{
	for (; *text != '\0'; text++) {
		if (strchr(special, *text) != NULL)
			gb_buf_printf(out, "%%%02X", (unsigned)*text);
		else
			gb_buf_putc(out, *text);
	}
}

static void put_value(gb_buf *out, const char *text, const char *special)
{
	gb_buf shown = {0};

	gb_put_terminal(&shown, text);
	out->failed |= shown.failed;
	put_encoded(out, gb_buf_text(&shown), special);
	gb_buf_release(&shown);
}

static void put_annotation(gb_buf *out, const gb_violation *violation, const char *paragraph)
{
	gb_buf_printf(out, "::%s file=", gb_rule_severity(violation->rule));
	put_value(out, violation->file, "%:,");
	if (violation->edge.line > 0)
		gb_buf_printf(out, ",line=%u", violation->edge.line);
	gb_buf_puts(out, ",title=");
	put_value(out, violation->rule->name, "%:,");
	gb_buf_puts(out, "::");
	put_encoded(out, paragraph, "%\n");
	gb_buf_putc(out, '\n');
}

int gb_write_check_github(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	gb_buf paragraph = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < result->violations.count; i++) {
		GB_STEP(
		    gb_violation_paragraph(&paragraph, writer->repo, &result->violations.items[i], err));
		put_annotation(writer->out, &result->violations.items[i], paragraph.data);
	}
	for (size_t i = 0; i < result->warnings.count; i++) {
		gb_buf_puts(writer->out, "::warning title=graphblame::");
		put_value(writer->out, result->warnings.items[i], "%");
		gb_buf_putc(writer->out, '\n');
	}
	gb_put_check_summary(writer->out, result);
	gb_buf_putc(writer->out, '\n');
done:
	gb_buf_release(&paragraph);
	return rc;
}

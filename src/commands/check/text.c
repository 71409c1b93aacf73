#include "commands/check/wording.h"

static int write_violation(const gb_writer *writer, const gb_violation *violation, gb_error *err)
{
	const gb_rule *rule = violation->rule;

	gb_write(writer, GB_STYLE_HEADING, "%s:", violation->file);
	if (violation->edge.line > 0)
		gb_write(writer, GB_STYLE_HEADING, "%u:", violation->edge.line);
	gb_write(writer, rule->warning ? GB_STYLE_NOTICE : GB_STYLE_REMOVED,
	         " %s:", gb_rule_severity(rule));
	gb_write_line(writer, GB_STYLE_PLAIN, " %s [%s]", violation->message, rule->name);
	return gb_write_violation_details(writer, violation, "    ", err);
}

int gb_write_check_text(const gb_writer *writer, const gb_check_result *result, gb_error *err)
{
	for (size_t i = 0; i < result->violations.count; i++)
		GB_TRY(write_violation(writer, &result->violations.items[i], err));
	gb_put_check_summary(writer->out, result);
	gb_buf_putc(writer->out, '\n');
	return GB_OK;
}

/* The sentences that the formats of `check` share. */
#ifndef GB_COMMANDS_CHECK_WORDING_H
#define GB_COMMANDS_CHECK_WORDING_H

#include "commands/check/output.h"

enum {
	GB_OTHER_FILES_SHOWN = 3
};

static inline const char *gb_rule_severity(const gb_rule *rule)
{
	return rule->warning ? "warning" : "error";
}

/* "2 new violations since 1a2b3c4d (5 older, 1 excused)": plain ASCII, without a line end. */
void gb_put_check_summary(gb_buf *out, const gb_check_result *result);

/* The route, the other files, the commit and the rule's reason: whole lines, after `indent`. */
int gb_write_violation_details(const gb_writer *writer, const gb_violation *violation,
                               const char *indent, gb_error *err);
/* Replaces `out` with the file, the message and the details, uncoloured and with no last newline.
 */
int gb_violation_paragraph(gb_buf *out, gb_repo *repo, const gb_violation *violation,
                           gb_error *err);

#endif

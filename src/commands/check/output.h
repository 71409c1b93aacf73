/* The writers of `check`. */
#ifndef GB_COMMANDS_CHECK_OUTPUT_H
#define GB_COMMANDS_CHECK_OUTPUT_H

#include "commands/check/check.h"
#include "output/doubts.h"
#include "output/writer.h"

/* Leaves the warnings out: they belong on standard error. */
int gb_write_check_text(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_json(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_markdown(const gb_writer *writer, const gb_check_result *result, gb_error *err);
int gb_write_check_sarif(const gb_writer *writer, const gb_check_result *result, gb_error *err);
/* GitHub Actions' workflow commands, which become annotations. */
int gb_write_check_github(const gb_writer *writer, const gb_check_result *result, gb_error *err);

static inline const char *gb_rule_severity(const gb_rule *rule)
{
	return rule->warning ? "warning" : "error";
}

static inline const char *gb_violation_severity(const gb_violation *violation)
{
	return gb_violation_is_warning(violation) ? "warning" : "error";
}

typedef struct gb_ranked_violation {
	const gb_violation *violation;
	unsigned tier; /* errors, then warnings by the rule's choice, then what may be no violation */
	size_t turn;   /* how many of its rule and tier come before it */
} gb_ranked_violation;

typedef GB_ARRAY(gb_ranked_violation) gb_ranking;

/* The most important first. Of more than the reader takes, the rules take turns, so each is seen.
 */
int gb_rank_violations(gb_ranking *out, const gb_check_result *result, size_t taken);

/* Counts the guesses behind the violations, and the includes that may mean a forbidden file. */
int gb_check_count_doubts(gb_doubts *doubts, const gb_check_result *result, gb_timeline *timeline,
                          gb_error *err);

/* Replaces `out` with the file, the message and the details, uncoloured and with no last newline.
 */
int gb_violation_paragraph(gb_buf *out, gb_repo *repo, const gb_violation *violation,
                           gb_error *err);

#endif

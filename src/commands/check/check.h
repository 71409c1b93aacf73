/* Holding a revision, or what a branch changed, to the rules. */
#ifndef GB_COMMANDS_CHECK_CHECK_H
#define GB_COMMANDS_CHECK_CHECK_H

#include "commands/check/rules.h"
#include "git/revision.h"
#include "history/timeline.h"

typedef struct gb_violation {
	const gb_rule *rule;
	/* From the file at fault to what it must not depend on; the commit made it a violation. */
	gb_dependency edge;
	const char *file;      /* where `edge.line` is: `edge.from`, or a stale graph */
	const char *message;   /* plain text that reads on from the file's name */
	gb_dependencies route; /* the includes one by one; empty if `edge` says it all */
	gb_strings also;       /* other files that break the rule for the same cause */
} gb_violation;

/* Borrows from the rules only. */
typedef struct gb_check_result {
	const gb_rules *rules;
	gb_range range;
	GB_ARRAY(gb_violation) violations; /* by rule, file and line */
	size_t error_count;                /* those whose rule is no mere warning */
	size_t older_count;                /* left out because the base has them too */
	size_t excused_count;
	GB_ARRAY(const gb_exception *) unused_exceptions;
	gb_strings warnings; /* about the rules themselves, unused exceptions included */
	gb_arena strings;
} gb_check_result;

/*
 * Without a base it finds all violations of the tip, which may be pending; with one, those that the
 * base does not have. Release `out` also after a failure.
 */
int gb_check(gb_check_result *out, gb_timeline *timeline, const gb_rules *rules, gb_range range,
             gb_error *err);
void gb_check_result_release(gb_check_result *result);

#endif

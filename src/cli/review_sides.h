/* What the arguments of `review` ask it to compare. */
#ifndef GB_CLI_REVIEW_SIDES_H
#define GB_CLI_REVIEW_SIDES_H

#include "cli/command.h"
#include "commands/review/review.h"

typedef struct cli_review_sides {
	gb_review_input inputs[2]; /* old, new */
	const char *labels[2];
	gb_pathspec paths; /* the caller releases them */
} cli_review_sides;

int cli_read_review_sides(cli_review_sides *out, cli_invocation *call, gb_error *err);

#endif

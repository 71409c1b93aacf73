/* The top of a review: how many graphs differ, and how. */
#ifndef GB_COMMANDS_REVIEW_SUMMARY_H
#define GB_COMMANDS_REVIEW_SUMMARY_H

#include "commands/review/output.h"

/* "layout", "may be truncated". */
const char *gb_review_reason_words(gb_review_reason reason);
/* Not escaped. */
void gb_review_put_headline(gb_buf *out, const gb_review *review, const gb_review_view *view);
int gb_review_add_summary(gb_document *doc, const gb_review *review, const gb_review_view *view);

#endif

/* Answers "which lines did this?" for sources seen through one Doxyfile, and keeps its work. */
#ifndef GB_CAUSE_EXPLAINER_H
#define GB_CAUSE_EXPLAINER_H

#include "cause/plain_history.h"
#include "cause/query.h"
#include "session/doxygen_setup.h"

typedef struct gb_explainer gb_explainer;

/* Borrows the setup, which must be open, and the histories. Answers last as long as all three. */
int gb_explainer_new(gb_explainer **out, const gb_doxygen_setup *setup, gb_plain_histories *plain);
void gb_explainer_free(gb_explainer *explainer);
/* Passes on its history of the setup's sources, which the next one's takes over; or frees it. */
void gb_explainer_hand_over(gb_explainer *explainer, gb_explainer *next);
/* How many names that history and those sources hold. */
size_t gb_explainer_size(const gb_explainer *explainer);

/* Appends the edges behind the change that differ between the two revisions. */
int gb_explain_between(gb_causes *out, gb_explainer *explainer, const gb_source_span *span,
                       const gb_cause_query *query, gb_error *err);

/* Appends the last time, up to `time`, that this very edge came or went in a history. */
int gb_explain_from_history(gb_causes *out, gb_explainer *explainer, gb_commit *tip, int64_t time,
                            const gb_cause_query *query, gb_error *err);

/*
 * A finding stands without its cause: turns the failure to explain it, as in a partial clone, into
 * a warning. Ask the explainer nothing more after one.
 */
int gb_explain_or_warn(int rc, gb_repo *repo, const gb_error *err);

#endif

/* The source line and commit behind a change in a call or caller graph. */
#ifndef GB_CAUSE_CALLS_H
#define GB_CAUSE_CALLS_H

#include "cause/query.h"
#include "session/doxygen_setup.h"
#include "source/names/functions.h"

typedef struct gb_call_explainer gb_call_explainer;

/* Reads nothing yet. Borrows the setup, whose `sources` may be others at each question. */
int gb_call_explainer_new(gb_call_explainer **out, const gb_doxygen_setup *setup);
void gb_call_explainer_free(gb_call_explainer *explainer);

/* An index that prefers the inputs of the setup, which it borrows. */
int gb_function_index_of_inputs(gb_function_index **out, const gb_doxygen_setup *setup);

/* Appends the cause, if the sources show one. Its strings live as long as the explainer. */
int gb_explain_call(gb_causes *out, gb_call_explainer *explainer, const gb_source_span *span,
                    const gb_cause_query *query, gb_error *err);

#endif

/* How every output words a weight, a change of it, and what is behind the change. */
#ifndef GB_OUTPUT_WEIGHT_H
#define GB_OUTPUT_WEIGHT_H

#include "graph/weigher.h"
#include "output/document.h"
#include "output/json.h"

/* +1.2 MB */
gb_number_text gb_format_growth(int64_t bytes);
/* 12%, 3.4% or 0.05%, of the part's size; empty if the whole is 0. */
gb_number_text gb_format_share(int64_t part, uint64_t whole);

/* These add to the last block. "rose 12%, from 1.0 MB to 1.1 MB", "fell ..." or "stayed at 1.0 MB".
 */
void gb_doc_weight_move(gb_document *doc, uint64_t before, uint64_t after);
/* "; a.h:3 now includes <regex>", "; a.h grew", or nothing. No "; " starts a line. */
void gb_doc_weight_cause(gb_document *doc, const gb_weight_change *change);
/* Marks the edge if it is the include of the change, which may be NULL. */
void gb_doc_weight_mark(gb_document *doc, const gb_weight_change *change,
                        const gb_dependency *edge);
/* "<a.h>, <b.h> and 3 more" */
void gb_doc_some_names(gb_document *doc, const gb_strings *names, size_t most);

/* Whether something that has no weight, or cannot be read, may undo the change. */
bool gb_weight_is_doubtful(const gb_weight_change *change);
/* Adds that to the last block, as sentences. */
void gb_doc_weight_doubts(gb_document *doc, const gb_weight_change *change);

/* Sets "existing", "include" and the other keys that explain a change. */
void gb_json_set_weight_cause(gb_json *json, json_t *object, const gb_weight_change *change);

#endif

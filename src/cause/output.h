/* The source lines behind a change in a graph. */
#ifndef GB_CAUSE_OUTPUT_H
#define GB_CAUSE_OUTPUT_H

#include "cause/provenance.h"
#include "cause/query.h"
#include "output/document.h"
#include "output/json.h"

/* "+ src/a.h:12 -> src/b.h", without the commit and without ending the line. */
void gb_write_cause(const gb_writer *writer, const gb_cause *cause);

/* The same as an item of a document. */
void gb_doc_cause(gb_document *doc, unsigned indent, const gb_cause *cause);
/* A new array of EDGE + {"change"}. */
json_t *gb_json_causes(gb_json *json, const gb_causes *causes);

/* Says that the sources were guessed by date, if they were. `after` is NULL for a single site. */
void gb_doc_dated_sources(gb_document *doc, const gb_provenance *before,
                          const gb_provenance *after);
/* Sets `key` to the commit, and "KEY_guessed_from" to the branch if the date chose it. */
void gb_json_sources(gb_json *json, json_t *object, const char *key,
                     const gb_provenance *provenance);

#endif

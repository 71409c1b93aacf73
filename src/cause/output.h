/* The includes behind a change in a graph. */
#ifndef GB_CAUSE_OUTPUT_H
#define GB_CAUSE_OUTPUT_H

#include "cause/cause.h"
#include "output/document.h"
#include "output/json.h"

/* "+ src/a.h:12 -> src/b.h", without the commit and without ending the line. */
void gb_write_cause(const gb_writer *writer, const gb_cause *cause);

/* The same as an item of a document. */
void gb_doc_cause(gb_document *doc, unsigned indent, const gb_cause *cause);
/* A new array of EDGE + {"change"}. */
json_t *gb_json_causes(gb_json *json, const gb_causes *causes);

#endif

/* Whether the costly includes can go, as `trim` would judge each by itself. */
#ifndef GB_COMMANDS_DRIFT_CURES_H
#define GB_COMMANDS_DRIFT_CURES_H

#include "commands/drift/result.h"
#include "output/document.h"

/* Judges the first `top` entries. If the names cannot be read, it warns and judges none. */
int gb_drift_find_cures(gb_drift *drift, gb_timeline *timeline, size_t top, gb_error *err);

/* The include that speaks for an entry: the one that saves most, else one that is left alone. */
const gb_costly_edge *gb_best_cure(const gb_drift *drift, const gb_costly_edge *entry);

/* As JSON has it: "remove", "used" or "left-alone"; NULL if it was not judged. */
const char *gb_cure_name(gb_cure_verdict verdict);

/* Adds "saves 1.2 MB, if 3 includes are added", or why it is left alone, to the last block. */
void gb_doc_cure_detail(gb_document *doc, const gb_cure *cure);

#endif

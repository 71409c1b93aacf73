/* The JSON that `diff` and `log` share. */
#ifndef GB_OUTPUT_CHANGES_JSON_H
#define GB_OUTPUT_CHANGES_JSON_H

#include "graph/diff.h"
#include "output/json.h"

/* Sets "added", "removed" and "renamed" in `object`, and "unknown" if any file is. */
void gb_json_set_delta(gb_json *json, json_t *object, const gb_delta *delta);

#endif

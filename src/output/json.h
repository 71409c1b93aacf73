/*
 * Building a JSON result with Jansson. A failure is remembered and later calls do nothing harmful,
 * NULL containers included, so a writer adds freely and gets the failure from gb_json_finish().
 */
#ifndef GB_OUTPUT_JSON_H
#define GB_OUTPUT_JSON_H

#include "graph/graph.h"
#include "output/writer.h"

#include <jansson.h>

typedef struct gb_json {
	const gb_writer *writer;
	json_t *root;    /* starts as {"schema": 1} */
	json_t *commits; /* joins the root at the end */
	int rc;
	gb_error err;
} gb_json;

void gb_json_start(gb_json *json, const gb_writer *writer);
/* Prints the result and frees it. */
int gb_json_finish(gb_json *json, gb_error *err);

/* Both take over `value` and return it borrowed, or NULL on failure. */
json_t *gb_json_set(gb_json *json, json_t *object, const char *key, json_t *value);
json_t *gb_json_append(gb_json *json, json_t *array, json_t *value);

/* New values. A NULL text or commit gives null; invalid UTF-8 is repaired. */
json_t *gb_json_text(const char *text);
json_t *gb_json_texts(gb_json *json, const gb_strings *texts);
json_t *gb_json_count(uint64_t count);
/* The id; the commit is described under "commits". A pending commit gives null. */
json_t *gb_json_commit(gb_json *json, gb_commit *commit);
/* An EDGE, and an array of them. */
json_t *gb_json_edge(gb_json *json, const gb_dependency *dependency);
json_t *gb_json_edges(gb_json *json, const gb_dependency *dependencies, size_t count);

/* Prints any value with Jansson's `flags`, escaping also what a terminal could act on. */
int gb_json_print(gb_buf *out, const json_t *value, size_t flags);

#endif

/*
 * Counts a file's code for weight, as C and as C++. It follows the #if branches with only the
 * toolchain's macros known, so `#ifdef _WIN32` is dead on Linux, and `#ifdef HAVE_ZLIB` counts.
 */
#ifndef GB_SOURCE_PREPROCESS_CODE_COUNTER_H
#define GB_SOURCE_PREPROCESS_CODE_COUNTER_H

#include "graph/graph.h"
#include "source/preprocess/condition.h"

/* Whether a name that `macros` lacks is surely undefined. */
typedef bool (*gb_absence_test)(const char *name, gb_macros *macros);

typedef struct gb_known_macros {
	gb_macros macros;
	gb_absence_test is_absent;
	gb_id_map truths; /* of conditions */
} gb_known_macros;

/* One thread's. */
typedef struct gb_code_counter {
	gb_known_macros known[GB_WEIGHED_LANGUAGES];
	gb_evaluator evaluator;
	GB_ARRAY(struct gb_counted_if) open_ifs;
	bool dead[GB_WEIGHED_LANGUAGES];
	gb_code_size size;
} gb_code_counter;

/* Borrows the texts of the #defines: the toolchain's for each language, and the user's for both. */
int gb_code_counter_new(gb_code_counter **out,
                        const gb_strings predefined[static GB_WEIGHED_LANGUAGES],
                        const gb_strings *given, gb_absence_test is_absent);
void gb_code_counter_free(gb_code_counter *counter);

void gb_code_counter_start(gb_code_counter *counter);
void gb_code_counter_add(gb_code_counter *counter, size_t bytes);

/* A condition, with what it is whatever the macros are. `text` is only read if that is unsure. */
typedef struct gb_counted_condition {
	gb_truth truth;
	const char *text;
	bool tests_name; /* `text` is the name of an #ifdef or #ifndef */
	bool negated;
} gb_counted_condition;

/* An #if is the first two in turn. */
int gb_code_counter_open(gb_code_counter *counter);
int gb_code_counter_branch(gb_code_counter *counter, gb_counted_condition condition);
void gb_code_counter_close(gb_code_counter *counter);

#endif

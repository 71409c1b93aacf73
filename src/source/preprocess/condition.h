/*
 * The expression of an #if, in three-valued logic: what cannot be known is GB_UNSURE, and spreads
 * only as far as it matters, so `0 && X` is false.
 */
#ifndef GB_SOURCE_PREPROCESS_CONDITION_H
#define GB_SOURCE_PREPROCESS_CONDITION_H

#include "source/preprocess/macros.h"

typedef struct gb_environment {
	gb_macros *macros; /* any other name is 0, unless `may_be_defined` says so */
	/* Answers `__has_include`, given GB_INCLUDE_ flags. If NULL, that is no operator. */
	int (*has_include)(gb_truth *out, void *context, const char *name, unsigned flags);
	bool (*may_be_defined)(void *context, uint32_t symbol); /* or NULL */
	void *context;
	bool calls_are_zero;  /* a call of what is no macro is 0, as it is to Doxygen */
	bool true_is_name;    /* and so 0, as it is to Doxygen where a macro brings it */
	bool words_are_names; /* `not` and `and` are no operators, as to Doxygen up to 1.9.2 */
} gb_environment;

/* Working memory for one thread. Start one at {0}. */
typedef struct gb_evaluator {
	gb_tokens tokens;
	GB_ARRAY(struct gb_value) values;
	GB_ARRAY(uint8_t) operators;
	gb_buf name;
} gb_evaluator;

/*
 * Without an environment every name is unknown. A malformed expression, a division by zero and a
 * call of what is no macro are GB_UNSURE; only memory or `has_include` can make it fail.
 */
int gb_evaluate(gb_truth *out, gb_evaluator *evaluator, const char *expression,
                const gb_environment *environment);
/* `#ifdef`, which also knows the operators that look like macros. */
gb_truth gb_is_defined(const gb_environment *environment, const char *name, size_t size);
void gb_evaluator_release(gb_evaluator *evaluator);

/* Turns `!defined(NAME)` into the NAME of an #ifndef; false for any other condition. */
bool gb_reduce_to_ifndef(gb_buf *condition);

#endif

/* The arithmetic of #if: 64 bits, signed or unsigned, or not known. */
#ifndef GB_SOURCE_PREPROCESS_VALUE_H
#define GB_SOURCE_PREPROCESS_VALUE_H

#include "source/preprocess/macros.h"

typedef struct gb_value {
	uint64_t bits;
	bool is_unsigned;
	bool unsure;
} gb_value;

#define GB_UNSURE_VALUE ((gb_value){.unsure = true})

typedef enum gb_operator {
	GB_OP_OPEN,     /* ( */
	GB_OP_QUESTION, /* a `?` whose `:` is still to come */
	GB_OP_COMMA,
	GB_OP_COLON,
	GB_OP_OR,
	GB_OP_AND,
	GB_OP_BIT_OR,
	GB_OP_BIT_XOR,
	GB_OP_BIT_AND,
	GB_OP_EQUAL,
	GB_OP_UNEQUAL,
	GB_OP_LESS,
	GB_OP_GREATER,
	GB_OP_AT_MOST,
	GB_OP_AT_LEAST,
	GB_OP_SHIFT_LEFT,
	GB_OP_SHIFT_RIGHT,
	GB_OP_ADD,
	GB_OP_SUBTRACT,
	GB_OP_MULTIPLY,
	GB_OP_DIVIDE,
	GB_OP_REMAINDER,
	GB_OP_PLUS, /* from here on they are unary */
	GB_OP_NEGATE,
	GB_OP_NOT,
	GB_OP_COMPLEMENT,
	GB_OP_COUNT
} gb_operator;

gb_value gb_value_of_truth(gb_truth truth);
gb_truth gb_value_truth(gb_value value);
/* Of a number or a character constant; unsure if it is no integer. */
gb_value gb_value_of_literal(const gb_token *token);

gb_value gb_value_unary(gb_operator op, gb_value a);
gb_value gb_value_binary(gb_operator op, gb_value a, gb_value b);
gb_value gb_value_choose(gb_value condition, gb_value a, gb_value b);

#endif

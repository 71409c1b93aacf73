/*
 * The expression of an #if: first its arithmetic, then a parser. That works by operator precedence
 * on two stacks, so that no nesting can exhaust the call stack.
 */
#include "source/preprocess/condition.h"

#include "source/preprocess/macros.h"
#include "source/preprocess/scan.h"
#include "util/text.h"

/* The arithmetic of #if: 64 bits, signed or unsigned, or not known. */

typedef struct gb_value {
	uint64_t bits;
	bool is_unsigned;
	bool unsure;
	bool is_bound; /* unsure, but no less than `bits`, which is small */
} gb_value;

#define UNSURE_VALUE ((gb_value){.unsure = true})

typedef enum operator_kind {
	OP_OPEN,     /* ( */
	OP_QUESTION, /* a `?` whose `:` is still to come */
	OP_COMMA,
	OP_COLON,
	OP_OR,
	OP_AND,
	OP_BIT_OR,
	OP_BIT_XOR,
	OP_BIT_AND,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_LESS,
	OP_GREATER,
	OP_AT_MOST,
	OP_AT_LEAST,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
	OP_PLUS, /* from here on they are unary */
	OP_NEGATE,
	OP_NOT,
	OP_COMPLEMENT,
	OP_COUNT
} operator_kind;

static gb_value value_of_truth(gb_truth truth)
{
	return (gb_value){.bits = truth == GB_TRUE, .unsure = truth == GB_UNSURE};
}

static gb_truth truth_of_value(gb_value value)
{
	if (value.is_bound && value.bits > 0)
		return GB_TRUE;
	return value.unsure ? GB_UNSURE : gb_truth_of(value.bits != 0);
}

static const char *read_digits(uint64_t *out, const char *at, const char *end, int base)
{
	for (; at < end && gb_hex_value(*at) >= 0 && gb_hex_value(*at) < base; at++)
		*out = *out * (uint64_t)base + (uint64_t)gb_hex_value(*at);
	return at;
}

static gb_value value_of_number(const char *at, const char *end)
{
	const int marker = end - at > 2 && at[0] == '0' ? at[1] | 0x20 : 0;
	const int base = marker == 'x' ? 16 : marker == 'b' ? 2 : at[0] == '0' ? 8 : 10;
	gb_value value = {0};

	at = read_digits(&value.bits, base == 16 || base == 2 ? at + 2 : at, end, base);
	while (at < end && *at == '\'')
		at = read_digits(&value.bits, at + 1, end, base);
	value.is_unsigned = value.bits > INT64_MAX;
	for (; at < end; at++) {
		if (strchr("uUlLzZ", *at) == NULL)
			return UNSURE_VALUE;
		value.is_unsigned |= (*at | 0x20) == 'u';
	}
	return value;
}

/* Reads what follows a backslash. */
static const char *read_escape(uint64_t *out, const char *at, const char *end)
{
	static const char letters[] = "abefnrtv";
	static const char codes[] = "\a\b\x1B\f\n\r\t\v";
	const char *letter = strchr(letters, *at);

	if (*at == 'x' || *at == 'u' || *at == 'U')
		return read_digits(out, at + 1, end, 16);
	if (*at >= '0' && *at <= '7')
		return read_digits(out, at, end - at > 3 ? at + 3 : end, 8);
	*out = (uint8_t)(letter != NULL ? codes[letter - letters] : *at);
	return at + 1;
}

static gb_value value_of_character(const char *at, const char *end)
{
	const bool plain = *at == '\'';
	gb_value value = {0};
	size_t count = 0;

	for (at = strchr(at, '\'') + 1; at < end - 1; count++) {
		uint64_t code = 0;

		if (*at == '\\')
			at = read_escape(&code, at + 1, end - 1);
		else
			code = (uint8_t)*at++;
		value.bits = value.bits << 8 | code;
	}
	/* Whether char is signed, and how wide wchar_t is, depends on the target. */
	value.unsure = count == 0 || count > 4 || (count == 1 ? plain && value.bits > 0x7F : !plain);
	return value;
}

static gb_value at_least(uint64_t bound)
{
	return (gb_value){.bits = bound, .unsure = true, .is_bound = bound <= INT32_MAX};
}

/* Of a number or a character constant; unsure if it is no integer. */
static gb_value value_of_literal(const gb_token *token)
{
	const char *end = token->text + token->size;

	if (gb_token_is_bound(token))
		return at_least(value_of_number(token->text, end - strlen(GB_OR_MORE)).bits);
	return token->kind == GB_TOKEN_NUMBER ? value_of_number(token->text, end)
	                                      : value_of_character(token->text, end);
}

static gb_value apply_unary(operator_kind op, gb_value a)
{
	if (op == OP_NOT)
		return value_of_truth(gb_truth_not(truth_of_value(a)));
	a.is_bound &= op == OP_PLUS;
	a.bits = op == OP_NEGATE ? 0 - a.bits : op == OP_COMPLEMENT ? ~a.bits : a.bits;
	return a;
}

static bool is_negative(gb_value value)
{
	return !value.is_unsigned && value.bits > INT64_MAX;
}

static uint64_t magnitude(gb_value value)
{
	return is_negative(value) ? 0 - value.bits : value.bits;
}

static uint64_t shift(gb_value a, gb_value distance, bool left)
{
	const uint64_t count = magnitude(distance);
	const uint64_t sign = is_negative(a) ? UINT64_MAX : 0;

	if (left != is_negative(distance))
		return count < 64 ? a.bits << count : 0;
	return count < 64 ? ((a.bits ^ sign) >> count) ^ sign : sign;
}

static uint64_t divide(operator_kind op, gb_value a, gb_value b)
{
	const uint64_t quotient = magnitude(a) / magnitude(b);
	const uint64_t signed_quotient = is_negative(a) != is_negative(b) ? 0 - quotient : quotient;

	return op == OP_DIVIDE ? signed_quotient : a.bits - signed_quotient * b.bits;
}

static gb_value compare(operator_kind op, gb_value a, gb_value b)
{
	const uint64_t bias = a.is_unsigned ? 0 : UINT64_C(1) << 63;
	const int order = GB_COMPARE(a.bits ^ bias, b.bits ^ bias);
	const bool holds = op == OP_EQUAL     ? order == 0
	                   : op == OP_UNEQUAL ? order != 0
	                   : op == OP_LESS    ? order < 0
	                   : op == OP_GREATER ? order > 0
	                   : op == OP_AT_MOST ? order <= 0
	                                      : order >= 0;

	return (gb_value){.bits = holds, .unsure = a.unsure};
}

/* Both operands have the result's type. */
static gb_value calculate(operator_kind op, gb_value a, gb_value b)
{
	switch (op) {
	case OP_BIT_OR:
		a.bits |= b.bits;
		return a;
	case OP_BIT_XOR:
		a.bits ^= b.bits;
		return a;
	case OP_BIT_AND:
		a.bits &= b.bits;
		return a;
	case OP_ADD:
		a.bits += b.bits;
		return a;
	case OP_SUBTRACT:
		a.bits -= b.bits;
		return a;
	case OP_MULTIPLY:
		a.bits *= b.bits;
		return a;
	case OP_DIVIDE:
	case OP_REMAINDER:
		a.unsure |= b.bits == 0;
		a.bits = b.bits != 0 ? divide(op, a, b) : 0;
		return a;
	default:
		return compare(op, a, b);
	}
}

static bool has_bound(gb_value value)
{
	return value.is_bound || (!value.unsure && value.bits <= INT32_MAX);
}

/* Enough for tests of versions, such as `__GNUC__ * 100 + __GNUC_MINOR__ >= 409`. */
static gb_value calculate_with_bounds(operator_kind op, gb_value a, gb_value b)
{
	const gb_value bounded = a.is_bound ? a : b;
	const gb_value other = a.is_bound ? b : a;
	const bool turns_at_equal = (op == OP_AT_LEAST || op == OP_LESS) == a.is_bound;
	const gb_value left = {.bits = a.bits};
	const gb_value right = {.bits = b.bits};

	if (!has_bound(a) || !has_bound(b))
		return UNSURE_VALUE;
	if (op == OP_ADD || op == OP_MULTIPLY)
		return at_least(calculate(op, left, right).bits);
	if (op == OP_SHIFT_LEFT && b.bits < 32)
		return at_least(a.bits << b.bits);
	if (op < OP_EQUAL || op > OP_AT_LEAST || other.is_bound)
		return UNSURE_VALUE;
	if (bounded.bits > other.bits ||
	    (bounded.bits == other.bits && op >= OP_LESS && turns_at_equal))
		return compare(op, left, right);
	return UNSURE_VALUE;
}

static gb_value apply_binary(operator_kind op, gb_value a, gb_value b)
{
	if (op == OP_COMMA)
		return b;
	if (op == OP_OR)
		return value_of_truth(gb_truth_or(truth_of_value(a), truth_of_value(b)));
	if (op == OP_AND)
		return value_of_truth(gb_truth_and(truth_of_value(a), truth_of_value(b)));
	if (a.is_bound || b.is_bound)
		return calculate_with_bounds(op, a, b);
	a.unsure |= b.unsure;
	if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
		a.bits = shift(a, b, op == OP_SHIFT_LEFT);
		return a;
	}
	a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
	return calculate(op, a, b);
}

static gb_value choose(gb_value condition, gb_value a, gb_value b)
{
	gb_value chosen = condition.bits != 0 ? a : b;

	chosen.is_bound &= !condition.unsure;
	chosen.is_unsigned = a.is_unsigned || b.is_unsigned;
	chosen.unsure |= condition.unsure && (a.unsure || b.unsure || a.bits != b.bits);
	return chosen;
}

static const struct {
	const char *text;
	const char *word; /* C++'s other spelling */
	unsigned precedence;
} operators[OP_COUNT] = {[OP_OPEN] = {"(", NULL, 0},          [OP_QUESTION] = {"?", NULL, 0},
                         [OP_COMMA] = {",", NULL, 1},         [OP_COLON] = {":", NULL, 2},
                         [OP_OR] = {"||", "or", 3},           [OP_AND] = {"&&", "and", 4},
                         [OP_BIT_OR] = {"|", "bitor", 5},     [OP_BIT_XOR] = {"^", "xor", 6},
                         [OP_BIT_AND] = {"&", "bitand", 7},   [OP_EQUAL] = {"==", NULL, 8},
                         [OP_UNEQUAL] = {"!=", "not_eq", 8},  [OP_LESS] = {"<", NULL, 9},
                         [OP_GREATER] = {">", NULL, 9},       [OP_AT_MOST] = {"<=", NULL, 9},
                         [OP_AT_LEAST] = {">=", NULL, 9},     [OP_SHIFT_LEFT] = {"<<", NULL, 10},
                         [OP_SHIFT_RIGHT] = {">>", NULL, 10}, [OP_ADD] = {"+", NULL, 11},
                         [OP_SUBTRACT] = {"-", NULL, 11},     [OP_MULTIPLY] = {"*", NULL, 12},
                         [OP_DIVIDE] = {"/", NULL, 12},       [OP_REMAINDER] = {"%", NULL, 12},
                         [OP_PLUS] = {"+", NULL, 13},         [OP_NEGATE] = {"-", NULL, 13},
                         [OP_NOT] = {"!", "not", 13},         [OP_COMPLEMENT] = {"~", "compl", 13}};

typedef struct parser {
	gb_evaluator *memory;
	const gb_environment *environment;
	size_t at;
} parser;

static bool words_are_names(const parser *self)
{
	return self->environment != NULL && self->environment->words_are_names;
}

/* The operator from `first` up to `end` that the token spells, or OP_COUNT. */
static operator_kind operator_of(const gb_token *token, operator_kind first, operator_kind end)
{
	for (operator_kind op = first; op < end && token->kind != GB_TOKEN_UNSURE; op++) {
		const char *text = token->kind == GB_TOKEN_NAME ? operators[op].word : operators[op].text;

		if (text != NULL && text[0] == token->text[0] && gb_token_is(token, text))
			return op;
	}
	return OP_COUNT;
}

static const gb_token *current(const parser *self)
{
	return self->at < self->memory->tokens.count ? &self->memory->tokens.items[self->at] : NULL;
}

static bool accept(parser *self, const char *text)
{
	const bool found = current(self) != NULL && gb_token_is(current(self), text);

	self->at += found;
	return found;
}

static bool is_has_include(const gb_environment *environment, const gb_token *name)
{
	return environment->has_include != NULL &&
	       (gb_token_is(name, "__has_include") || gb_token_is(name, "__has_include_next"));
}

gb_truth gb_is_defined(const gb_environment *environment, const char *name, size_t size)
{
	uint32_t symbol;

	if (environment == NULL)
		return GB_UNSURE;
	if (is_has_include(environment, &(gb_token){.text = name, .size = (uint32_t)size}))
		return GB_TRUE;
	symbol = gb_macros_consult(environment->macros, name, size);
	if (!gb_macros_mentioned(environment->macros, symbol) && environment->may_be_defined != NULL &&
	    symbol != GB_NONE && environment->may_be_defined(environment->context, symbol))
		return GB_UNSURE;
	return gb_macros_defined(environment->macros, symbol);
}

static int read_defined(gb_truth *out, parser *self)
{
	const bool enclosed = accept(self, "(");
	const gb_token *name = current(self);

	if (name == NULL || (name->kind != GB_TOKEN_NAME && name->kind != GB_TOKEN_UNSURE))
		return GB_EINVALID;
	self->at++;
	if (name->kind == GB_TOKEN_NAME)
		*out = gb_is_defined(self->environment, name->text, name->size);
	return !enclosed || accept(self, ")") ? GB_OK : GB_EINVALID;
}

/* Moves past the `)` of a call whose `(` has been read. */
static int skip_arguments(parser *self)
{
	for (size_t depth = 1; current(self) != NULL; self->at++) {
		depth += gb_token_is(current(self), "(");
		if (gb_token_is(current(self), ")") && --depth == 0) {
			self->at++;
			return GB_OK;
		}
	}
	return GB_EINVALID;
}

static int read_call(gb_truth *out, parser *self, const gb_token *name)
{
	gb_evaluator *memory = self->memory;
	bool angled = false;

	if (self->environment == NULL)
		return skip_arguments(self);
	if (self->environment->calls_are_zero)
		*out = GB_FALSE;
	if (is_has_include(self->environment, name) &&
	    gb_tokens_header_name(&memory->name, &angled, current(self),
	                          memory->tokens.count - self->at) > 0) {
		const unsigned flags = (angled ? GB_INCLUDE_ANGLED : 0U) |
		                       (gb_token_is(name, "__has_include") ? 0U : GB_INCLUDE_NEXT);

		GB_TRY(gb_buf_status(&memory->name));
		GB_TRY(self->environment->has_include(out, self->environment->context, memory->name.data,
		                                      flags));
	}
	return skip_arguments(self);
}

static int read_name(gb_truth *out, parser *self, const gb_token *name)
{
	*out = GB_UNSURE;
	if (gb_token_is(name, "defined"))
		return read_defined(out, self);
	if (accept(self, "("))
		return read_call(out, self, name);
	if (gb_token_is(name, "true") || gb_token_is(name, "false"))
		*out = gb_truth_of(name->text[0] == 't' &&
		                   (self->environment == NULL || !self->environment->true_is_name));
	else if (name->kind == GB_TOKEN_NAME &&
	         gb_is_defined(self->environment, name->text, name->size) != GB_UNSURE)
		*out = GB_FALSE;
	return GB_OK;
}

/* Reads prefix operators and opening parentheses, and then one value. */
static int read_operand(parser *self)
{
	const gb_token *token;
	gb_truth truth;

	while ((token = current(self)) != NULL) {
		const operator_kind op =
		    gb_token_is(token, "(") ? OP_OPEN : operator_of(token, OP_PLUS, OP_COUNT);

		self->at++;
		if (op == OP_COUNT || (token->kind == GB_TOKEN_NAME && words_are_names(self)))
			break;
		GB_TRY(GB_PUSH(&self->memory->operators, (uint8_t)op));
	}
	if (token == NULL || token->kind == GB_TOKEN_STRING || token->kind == GB_TOKEN_PUNCTUATOR)
		return GB_EINVALID;
	if (token->kind == GB_TOKEN_NUMBER || token->kind == GB_TOKEN_CHARACTER)
		return GB_PUSH(&self->memory->values, value_of_literal(token));
	GB_TRY(read_name(&truth, self, token));
	return GB_PUSH(&self->memory->values, value_of_truth(truth));
}

/* Applies the waiting operators of at least this precedence, which is above 0. */
static void reduce(gb_evaluator *memory, unsigned precedence)
{
	while (memory->operators.count > 0) {
		const operator_kind op = memory->operators.items[memory->operators.count - 1];
		const size_t arity = op >= OP_PLUS ? 1 : op == OP_COLON ? 3 : 2;
		gb_value *first;

		if (operators[op].precedence < precedence)
			return;
		memory->operators.count--;
		memory->values.count -= arity - 1;
		first = &memory->values.items[memory->values.count - 1];
		*first = arity == 1   ? apply_unary(op, first[0])
		         : arity == 2 ? apply_binary(op, first[0], first[1])
		                      : choose(first[0], first[1], first[2]);
	}
}

/* Finishes everything since the `(` or `?` that must be the innermost one open. */
static int close_group(gb_evaluator *memory, operator_kind opener)
{
	reduce(memory, 1);
	if (memory->operators.count == 0 ||
	    memory->operators.items[--memory->operators.count] != opener)
		return GB_EINVALID;
	return GB_OK;
}

static int read_infix(parser *self)
{
	const operator_kind op = operator_of(current(self), OP_QUESTION, OP_PLUS);

	self->at++;
	if (op == OP_COUNT)
		return GB_EINVALID;
	if (op == OP_COLON)
		GB_TRY(close_group(self->memory, OP_QUESTION));
	else
		reduce(self->memory, operators[op == OP_QUESTION ? OP_OR : op].precedence);
	return GB_PUSH(&self->memory->operators, (uint8_t)op);
}

static int parse(gb_truth *out, parser *self)
{
	gb_evaluator *memory = self->memory;

	for (;;) {
		GB_TRY(read_operand(self));
		while (accept(self, ")"))
			GB_TRY(close_group(memory, OP_OPEN));
		/* Old Doxygen takes what it has read so far where no operator follows. */
		if (current(self) == NULL ||
		    (words_are_names(self) && current(self)->kind != GB_TOKEN_PUNCTUATOR))
			break;
		GB_TRY(read_infix(self));
	}
	reduce(memory, 1);
	if (memory->operators.count > 0 && !words_are_names(self))
		return GB_EINVALID;
	*out = memory->operators.count > 0 ? GB_FALSE : truth_of_value(memory->values.items[0]);
	return GB_OK;
}

int gb_evaluate(gb_truth *out, gb_evaluator *evaluator, const char *expression,
                const gb_environment *environment)
{
	gb_arena pasted = {0};
	int rc;

	*out = GB_UNSURE;
	evaluator->tokens.count = 0;
	evaluator->values.count = 0;
	evaluator->operators.count = 0;
	rc = environment != NULL
	         ? gb_macros_expand(&evaluator->tokens, environment->macros, expression, &pasted)
	         : gb_tokenize(&evaluator->tokens, expression);
	if (rc >= 0)
		rc = parse(out, &(parser){.memory = evaluator, .environment = environment});
	gb_arena_release(&pasted);
	return rc == GB_EINVALID || rc == GB_ELIMIT ? GB_OK : rc;
}

void gb_evaluator_release(gb_evaluator *evaluator)
{
	GB_RELEASE(&evaluator->tokens);
	GB_RELEASE(&evaluator->values);
	GB_RELEASE(&evaluator->operators);
	gb_buf_release(&evaluator->name);
}

bool gb_reduce_to_ifndef(gb_buf *condition)
{
	const char *at = gb_buf_text(condition);
	const char *name;
	size_t size;

	at += strspn(at, "( ");
	if (*at++ != '!')
		return false;
	at += strspn(at, "( ");
	if (!gb_starts_with(at, "defined(") && !gb_starts_with(at, "defined "))
		return false;
	name = at + strlen("defined");
	name += strspn(name, "( ");
	size = gb_identifier_size(name);
	if (size == 0 || name[size + strspn(name + size, ") ")] != '\0')
		return false;
	memmove(condition->data, name, size);
	gb_buf_truncate(condition, size);
	return true;
}

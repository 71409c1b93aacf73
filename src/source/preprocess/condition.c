/* Operator precedence parsing on two stacks, so that no nesting can exhaust the call stack. */
#include "source/preprocess/condition.h"

#include "source/preprocess/scan.h"
#include "source/preprocess/value.h"

static const struct {
	const char *text;
	const char *word; /* C++'s other spelling */
	unsigned precedence;
} operators[GB_OP_COUNT] = {
    [GB_OP_OPEN] = {"(", NULL, 0},          [GB_OP_QUESTION] = {"?", NULL, 0},
    [GB_OP_COMMA] = {",", NULL, 1},         [GB_OP_COLON] = {":", NULL, 2},
    [GB_OP_OR] = {"||", "or", 3},           [GB_OP_AND] = {"&&", "and", 4},
    [GB_OP_BIT_OR] = {"|", "bitor", 5},     [GB_OP_BIT_XOR] = {"^", "xor", 6},
    [GB_OP_BIT_AND] = {"&", "bitand", 7},   [GB_OP_EQUAL] = {"==", NULL, 8},
    [GB_OP_UNEQUAL] = {"!=", "not_eq", 8},  [GB_OP_LESS] = {"<", NULL, 9},
    [GB_OP_GREATER] = {">", NULL, 9},       [GB_OP_AT_MOST] = {"<=", NULL, 9},
    [GB_OP_AT_LEAST] = {">=", NULL, 9},     [GB_OP_SHIFT_LEFT] = {"<<", NULL, 10},
    [GB_OP_SHIFT_RIGHT] = {">>", NULL, 10}, [GB_OP_ADD] = {"+", NULL, 11},
    [GB_OP_SUBTRACT] = {"-", NULL, 11},     [GB_OP_MULTIPLY] = {"*", NULL, 12},
    [GB_OP_DIVIDE] = {"/", NULL, 12},       [GB_OP_REMAINDER] = {"%", NULL, 12},
    [GB_OP_PLUS] = {"+", NULL, 13},         [GB_OP_NEGATE] = {"-", NULL, 13},
    [GB_OP_NOT] = {"!", "not", 13},         [GB_OP_COMPLEMENT] = {"~", "compl", 13}};

typedef struct parser {
	gb_evaluator *memory;
	const gb_environment *environment;
	size_t at;
} parser;

static bool words_are_names(const parser *self)
{
	return self->environment != NULL && self->environment->words_are_names;
}

/* The operator from `first` up to `end` that the token spells, or GB_OP_COUNT. */
static gb_operator operator_of(const gb_token *token, gb_operator first, gb_operator end)
{
	for (gb_operator op = first; op < end && token->kind != GB_TOKEN_UNSURE; op++) {
		const char *text = token->kind == GB_TOKEN_NAME ? operators[op].word : operators[op].text;

		if (text != NULL && text[0] == token->text[0] && gb_token_is(token, text))
			return op;
	}
	return GB_OP_COUNT;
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
	    environment->may_be_defined(environment->context, name, size))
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
		*out = gb_truth_of(name->text[0] == 't');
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
		const gb_operator op =
		    gb_token_is(token, "(") ? GB_OP_OPEN : operator_of(token, GB_OP_PLUS, GB_OP_COUNT);

		self->at++;
		if (op == GB_OP_COUNT || (token->kind == GB_TOKEN_NAME && words_are_names(self)))
			break;
		GB_TRY(GB_PUSH(&self->memory->operators, (uint8_t)op));
	}
	if (token == NULL || token->kind == GB_TOKEN_STRING || token->kind == GB_TOKEN_PUNCTUATOR)
		return GB_EINVALID;
	if (token->kind == GB_TOKEN_NUMBER || token->kind == GB_TOKEN_CHARACTER)
		return GB_PUSH(&self->memory->values, gb_value_of_literal(token));
	GB_TRY(read_name(&truth, self, token));
	return GB_PUSH(&self->memory->values, gb_value_of_truth(truth));
}

/* Applies the waiting operators of at least this precedence, which is above 0. */
static void reduce(gb_evaluator *memory, unsigned precedence)
{
	while (memory->operators.count > 0) {
		const gb_operator op = memory->operators.items[memory->operators.count - 1];
		const size_t arity = op >= GB_OP_PLUS ? 1 : op == GB_OP_COLON ? 3 : 2;
		gb_value *first;

		if (operators[op].precedence < precedence)
			return;
		memory->operators.count--;
		memory->values.count -= arity - 1;
		first = &memory->values.items[memory->values.count - 1];
		*first = arity == 1   ? gb_value_unary(op, first[0])
		         : arity == 2 ? gb_value_binary(op, first[0], first[1])
		                      : gb_value_choose(first[0], first[1], first[2]);
	}
}

/* Finishes everything since the `(` or `?` that must be the innermost one open. */
static int close_group(gb_evaluator *memory, gb_operator opener)
{
	reduce(memory, 1);
	if (memory->operators.count == 0 ||
	    memory->operators.items[--memory->operators.count] != opener)
		return GB_EINVALID;
	return GB_OK;
}

static int read_infix(parser *self)
{
	const gb_operator op = operator_of(current(self), GB_OP_QUESTION, GB_OP_PLUS);

	self->at++;
	if (op == GB_OP_COUNT)
		return GB_EINVALID;
	if (op == GB_OP_COLON)
		GB_TRY(close_group(self->memory, GB_OP_QUESTION));
	else
		reduce(self->memory, operators[op == GB_OP_QUESTION ? GB_OP_OR : op].precedence);
	return GB_PUSH(&self->memory->operators, (uint8_t)op);
}

static int parse(gb_truth *out, parser *self)
{
	gb_evaluator *memory = self->memory;

	for (;;) {
		GB_TRY(read_operand(self));
		while (accept(self, ")"))
			GB_TRY(close_group(memory, GB_OP_OPEN));
		/* Old Doxygen takes what it has read so far where no operator follows. */
		if (current(self) == NULL ||
		    (words_are_names(self) && current(self)->kind != GB_TOKEN_PUNCTUATOR))
			break;
		GB_TRY(read_infix(self));
	}
	reduce(memory, 1);
	if (memory->operators.count > 0 && !words_are_names(self))
		return GB_EINVALID;
	*out = memory->operators.count > 0 ? GB_FALSE : gb_value_truth(memory->values.items[0]);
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

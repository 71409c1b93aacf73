/*
 * Macro expansion. The input is a stack with the next token on top. Replacing a macro pushes an end
 * marker and then the replacement, and the macro is switched off until that marker is popped. A
 * name met while its macro is off is "painted", and never replaced. With `#define A B + 1` and
 * `#define B A`, and the top of the stack on the left:
 *
 *     A                        replace A, and switch it off
 *     B + 1 end(A)             replace B, and switch it off
 *     A end(B) + 1 end(A)      A is off, so it stays: the result is A + 1
 *
 * Only arguments recurse, to a fixed depth, and the total work is bounded.
 */
#include "source/preprocess/macros.h"

enum {
	DEEPEST_ARGUMENT = 200,
	LONGEST_PASTE = 4096,
	WORK_LIMIT = 4 * GB_MAX_TOKENS
};

typedef struct expander {
	gb_macros *macros;
	gb_arena *arena;
	size_t work; /* tokens handled so far */
	unsigned depth;
} expander;

typedef struct macro_call {
	gb_tokens parameters;
	bool variadic;
	gb_tokens body;
	gb_tokens arguments; /* all of them in a row */
	gb_ids starts;       /* where each begins, and then where the last ends */
	gb_tokens result;
} macro_call;

typedef struct token_span {
	const gb_token *first;
	size_t count;
} token_span;

static int expand(gb_tokens *out, expander *self, token_span input);

static int spend(expander *self, size_t work)
{
	self->work += work;
	return self->work > WORK_LIMIT ? GB_ELIMIT : GB_OK;
}

static int append(gb_tokens *out, expander *self, token_span span)
{
	GB_TRY(spend(self, span.count));
	for (size_t i = 0; i < span.count; i++)
		GB_TRY(GB_PUSH(out, span.first[i]));
	return GB_OK;
}

static int push_input(gb_tokens *stack, expander *self, token_span span)
{
	GB_TRY(spend(self, span.count + 1));
	for (size_t i = span.count; i-- > 0;)
		GB_TRY(GB_PUSH(stack, span.first[i]));
	return GB_OK;
}

static const gb_token *peek(expander *self, gb_tokens *stack)
{
	while (stack->count > 0 && stack->items[stack->count - 1].kind == GB_TOKEN_END)
		self->macros->symbols.items[stack->items[--stack->count].size].expanding = false;
	return stack->count > 0 ? &stack->items[stack->count - 1] : NULL;
}

static bool next_is(expander *self, gb_tokens *stack, const char *text)
{
	const gb_token *next = peek(self, stack);

	return next != NULL && gb_token_is(next, text);
}

/* Also gives the symbol of the macro that is to replace the token, or GB_NONE. */
static bool pop(gb_token *out, uint32_t *symbol, expander *self, gb_tokens *stack)
{
	if (peek(self, stack) == NULL)
		return false;
	*out = stack->items[--stack->count];
	*symbol = GB_NONE;
	if (out->kind == GB_TOKEN_NAME && !out->painted) {
		const uint32_t found = gb_macros_consult(self->macros, out->text, out->size);

		if (gb_macros_defined(self->macros, found) != GB_FALSE) {
			out->painted = self->macros->symbols.items[found].expanding;
			*symbol = out->painted ? GB_NONE : found;
		}
	}
	return true;
}

static int read_parameters(macro_call *call, const char **definition)
{
	gb_token token;
	bool after_name = false;

	for (++*definition; gb_token_next(&token, definition);) {
		if (gb_token_is(&token, ")"))
			return GB_OK;
		if (gb_token_is(&token, "...")) {
			call->variadic = true;
			if (!after_name)
				GB_TRY(gb_tokenize(&call->parameters, "__VA_ARGS__"));
		} else if (token.kind == GB_TOKEN_NAME) {
			GB_TRY(GB_PUSH(&call->parameters, token));
		}
		after_name = token.kind == GB_TOKEN_NAME;
	}
	return GB_EINVALID;
}

static int start_argument(macro_call *call)
{
	return GB_PUSH(&call->starts, (uint32_t)call->arguments.count);
}

static int end_arguments(macro_call *call)
{
	const size_t wanted = call->parameters.count;

	if (wanted == 0)
		return call->arguments.count == 0 ? GB_OK : GB_EINVALID;
	if (call->variadic && call->starts.count == wanted - 1)
		GB_TRY(start_argument(call));
	return call->starts.count == wanted ? start_argument(call) : GB_EINVALID;
}

static int read_arguments(macro_call *call, expander *self, gb_tokens *stack)
{
	size_t depth = 0;
	gb_token token;
	uint32_t symbol;

	stack->count--;
	GB_TRY(start_argument(call));
	while (pop(&token, &symbol, self, stack)) {
		const bool in_rest = call->variadic && call->starts.count >= call->parameters.count;

		if (depth == 0 && gb_token_is(&token, ")"))
			return end_arguments(call);
		if (depth == 0 && !in_rest && gb_token_is(&token, ",")) {
			GB_TRY(start_argument(call));
			continue;
		}
		depth += gb_token_is(&token, "(");
		depth -= gb_token_is(&token, ")");
		GB_TRY(append(&call->arguments, self, (token_span){&token, 1}));
	}
	return GB_EINVALID;
}

static token_span argument_at(const macro_call *call, size_t index)
{
	const uint32_t *starts = call->starts.items;
	const size_t count = starts[index + 1] - starts[index];

	return (token_span){count > 0 ? call->arguments.items + starts[index] : NULL, count};
}

/* Sets `out` to the argument that the body's token at `at` stands for, if it is a parameter. */
static bool find_argument(token_span *out, const macro_call *call, size_t at)
{
	for (size_t i = 0; at < call->body.count && i < call->parameters.count; i++) {
		const gb_token *name = &call->parameters.items[i];
		const gb_token *token = &call->body.items[at];

		if (name->size == token->size && memcmp(name->text, token->text, name->size) == 0) {
			*out = argument_at(call, i);
			return true;
		}
	}
	return false;
}

static bool body_has(const macro_call *call, size_t at, const char *text)
{
	return at < call->body.count && gb_token_is(&call->body.items[at], text);
}

/* Appends the tokens of a text that was put together, and releases it. */
static int add_built_text(gb_tokens *out, expander *self, gb_buf *text, bool unsure)
{
	const size_t first = out->count;
	const char *copy = NULL;
	int rc;

	GB_STEP(text->size > LONGEST_PASTE ? GB_ELIMIT : gb_buf_status(text));
	GB_STEP(spend(self, text->size / 16));
	GB_STEP(GB_ALLOCATED(copy = gb_arena_copy(self->arena, text->data, text->size)));
	GB_STEP(gb_tokenize(out, copy));
	if (unsure && out->count > first)
		out->items[first] = (gb_token){.text = "?", .size = 1, .kind = GB_TOKEN_UNSURE};
done:
	gb_buf_release(text);
	return rc;
}

static int stringize(gb_tokens *out, expander *self, token_span span)
{
	gb_buf text = {0};
	bool unsure = false;

	gb_buf_putc(&text, '"');
	for (size_t i = 0; i < span.count && text.size <= LONGEST_PASTE; i++) {
		const gb_token *token = &span.first[i];
		const bool quoted = token->kind == GB_TOKEN_STRING || token->kind == GB_TOKEN_CHARACTER;

		unsure |= gb_token_is_unknown(token);
		gb_buf_repeat(&text, ' ', i > 0 && token->spaced);
		for (uint32_t at = 0; at < token->size; at++) {
			gb_buf_repeat(&text, '\\', quoted && strchr("\"\\", token->text[at]) != NULL);
			gb_buf_putc(&text, token->text[at]);
		}
	}
	gb_buf_putc(&text, '"');
	return add_built_text(out, self, &text, unsure);
}

/* Joins the last token of `out` with the first of `span`, and appends the rest. */
static int paste(gb_tokens *out, expander *self, token_span span)
{
	const gb_token left = out->items[--out->count];
	gb_buf text = {0};

	gb_buf_repeat(&text, ' ', left.spaced);
	gb_buf_add(&text, left.text, left.size);
	gb_buf_add(&text, span.first->text, span.first->size);
	GB_TRY(add_built_text(out, self, &text,
	                      gb_token_is_unknown(&left) || gb_token_is_unknown(span.first)));
	return append(out, self, (token_span){span.first + 1, span.count - 1});
}

static bool has_rest(const macro_call *call)
{
	return call->variadic && argument_at(call, call->parameters.count - 1).count > 0;
}

/* Replaces each `__VA_OPT__(x)` of the body by x or by nothing. */
static void apply_va_opt(macro_call *call)
{
	size_t kept = 0;
	size_t depth = 0;

	for (size_t at = 0; at < call->body.count; at++) {
		if (depth == 0 && body_has(call, at, "__VA_OPT__") && body_has(call, at + 1, "(")) {
			depth = 1;
			at++;
			continue;
		}
		depth += depth > 0 && body_has(call, at, "(");
		if (depth > 0 && body_has(call, at, ")") && --depth == 0)
			continue;
		if (depth == 0 || has_rest(call))
			call->body.items[kept++] = call->body.items[at];
	}
	call->body.count = kept;
}

/* The right side of `##`. `operand` is where its left side begins in the result. */
static int substitute_pasted(macro_call *call, expander *self, size_t at, size_t operand)
{
	token_span span = {&call->body.items[at], 1};
	const bool is_argument = find_argument(&span, call, at);

	if (call->result.count <= operand)
		return append(&call->result, self, span);
	/* GNU's `, ## __VA_ARGS__` drops the comma if there is nothing after it. */
	if (is_argument && call->variadic && body_has(call, at - 2, ",")) {
		call->result.count -= span.count == 0;
		return append(&call->result, self, span);
	}
	return span.count > 0 ? paste(&call->result, self, span) : GB_OK;
}

static int substitute(macro_call *call, expander *self)
{
	gb_tokens *result = &call->result;
	size_t operand = 0;

	GB_TRY(spend(self, call->body.count * (1 + call->parameters.count / 16)));
	for (size_t at = 0; at < call->body.count; at++) {
		const bool spaced = call->body.items[at].spaced;
		token_span span = {&call->body.items[at], 1};

		if (body_has(call, at, "##") && at + 1 < call->body.count) {
			GB_TRY(substitute_pasted(call, self, ++at, operand));
			continue;
		}
		operand = result->count;
		if (body_has(call, at, "#") && find_argument(&span, call, at + 1)) {
			GB_TRY(stringize(result, self, span));
			at++;
		} else if (find_argument(&span, call, at) && !body_has(call, at + 1, "##")) {
			GB_TRY(expand(result, self, span));
		} else {
			GB_TRY(append(result, self, span));
		}
		if (result->count > operand)
			result->items[operand].spaced = spaced;
	}
	return GB_OK;
}

static int replace(gb_tokens *stack, expander *self, const gb_token *name, uint32_t symbol)
{
	const char *definition = self->macros->symbols.items[symbol].definition;
	macro_call call = {0};
	int rc;

	if (*definition == '(') {
		GB_STEP(read_parameters(&call, &definition));
		GB_STEP(read_arguments(&call, self, stack));
	}
	GB_STEP(gb_tokenize(&call.body, definition));
	if (call.variadic)
		apply_va_opt(&call);
	GB_STEP(substitute(&call, self));
	if (call.result.count > 0)
		call.result.items[0].spaced = name->spaced;
	GB_STEP(GB_PUSH(stack, (gb_token){.kind = GB_TOKEN_END, .size = symbol}));
	self->macros->symbols.items[symbol].expanding = true;
	rc = push_input(stack, self, (token_span){call.result.items, call.result.count});
done:
	GB_RELEASE(&call.parameters);
	GB_RELEASE(&call.body);
	GB_RELEASE(&call.arguments);
	GB_RELEASE(&call.starts);
	GB_RELEASE(&call.result);
	return rc;
}

static int copy_next(gb_tokens *out, expander *self, gb_tokens *stack)
{
	return peek(self, stack) != NULL ? GB_PUSH(out, stack->items[--stack->count]) : GB_OK;
}

/* Copies what follows `defined` or `__has_include` as it stands. */
static int copy_operand(gb_tokens *out, expander *self, gb_tokens *stack, const gb_token *word)
{
	const bool is_defined = gb_token_is(word, "defined");

	if (!is_defined && !gb_token_is(word, "__has_include") &&
	    !gb_token_is(word, "__has_include_next"))
		return GB_OK;
	if (next_is(self, stack, "("))
		GB_TRY(copy_next(out, self, stack));
	if (is_defined)
		return copy_next(out, self, stack);
	if (next_is(self, stack, "<"))
		while (peek(self, stack) != NULL && !next_is(self, stack, ">"))
			GB_TRY(copy_next(out, self, stack));
	return GB_OK;
}

static int expand_token(gb_tokens *out, expander *self, gb_tokens *stack, gb_token token,
                        uint32_t symbol)
{
	if (symbol != GB_NONE) {
		const gb_macro *macro = &self->macros->symbols.items[symbol];

		if (macro->unsure && !(self->macros->hopeful && macro->definition != NULL))
			token.kind = GB_TOKEN_UNSURE;
		else if (macro->definition[0] != '(' || next_is(self, stack, "("))
			return replace(stack, self, &token, symbol);
	}
	GB_TRY(GB_PUSH(out, token));
	return copy_operand(out, self, stack, &token);
}

static int expand(gb_tokens *out, expander *self, token_span input)
{
	gb_tokens stack = {0};
	gb_token token;
	uint32_t symbol;
	int rc = ++self->depth > DEEPEST_ARGUMENT ? GB_ELIMIT : push_input(&stack, self, input);

	while (rc >= 0 && pop(&token, &symbol, self, &stack))
		rc = expand_token(out, self, &stack, token, symbol);
	/* After a failure, the markers that are left still switch their macros on again. */
	while (peek(self, &stack) != NULL)
		stack.count--;
	self->depth--;
	GB_RELEASE(&stack);
	return rc;
}

int gb_macros_expand(gb_tokens *out, gb_macros *macros, const char *text, gb_arena *arena)
{
	expander self = {.macros = macros, .arena = arena};
	gb_tokens input = {0};
	int rc = gb_tokenize(&input, text);

	if (rc >= 0)
		rc = expand(out, &self, (token_span){input.items, input.count});
	GB_RELEASE(&input);
	macros->cut_short |= rc == GB_ELIMIT;
	return rc;
}

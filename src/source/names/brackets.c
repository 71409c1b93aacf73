/*
 * A `<` after a name is taken to open template arguments until a `;` or the end of the group around
 * it shows that it was a comparison. A bracket without a partner is a group of one token, except
 * that a brace reaches as far as it can.
 */
#include "source/names/internal.h"

typedef struct pairing {
	token *tokens;
	gb_ids *stack; /* two numbers for each open bracket: its position and the indent of its line */
	uint32_t braces;
	bool is_balanced;
} pairing;

static token *innermost(const pairing *state)
{
	return &state->tokens[state->stack->count > 0 ? state->stack->items[state->stack->count - 2]
	                                              : 0];
}

static void close_at(pairing *state, uint32_t last)
{
	state->braces -= innermost(state)->kind == '{';
	innermost(state)->last = last;
	state->stack->count -= 2;
}

static void drop_comparisons(pairing *state)
{
	while (innermost(state)->kind == '<')
		state->stack->count -= 2;
}

static bool is_spaced_out(const token *at)
{
	return (at[0].flags & at[1].flags & SPACED) != 0 && (at[1].flags & STARTS_LINE) == 0;
}

static bool may_open_arguments(const pairing *state, const token *at)
{
	if (at[-1].kind == T_TEMPLATE)
		return true;
	/* As in `enable_if<N < 3>`. */
	return at[-1].kind == T_NAME && !(innermost(state)->kind == '<' && is_spaced_out(at) &&
	                                  !is_spaced_out(innermost(state)));
}

static void close_brace(pairing *state, uint32_t at, uint32_t indent)
{
	state->is_balanced &= state->braces > 0;
	while (state->braces > 0) {
		if (innermost(state)->kind != '{') {
			state->is_balanced &= innermost(state)->kind == '<';
			state->stack->count -= 2;
		} else if (state->braces > 1 && state->stack->items[state->stack->count - 1] > indent) {
			close_at(state, at - 1);
		} else {
			close_at(state, at);
			return;
		}
	}
}

static uint32_t indent_of(const token *first)
{
	uint32_t indent = 0;

	while (first->line > 1 && (first->text[-1 - (ptrdiff_t)indent] == ' ' ||
	                           first->text[-1 - (ptrdiff_t)indent] == '\t'))
		indent++;
	return indent;
}

int gb_pair_brackets(bool *balanced, token_list *list, gb_ids *stack, bool by_indent)
{
	pairing state = {.tokens = list->items, .stack = stack, .is_balanced = true};
	uint32_t indent = 0;
	uint32_t last = 0;

	stack->count = 0;
	for (uint32_t i = 1; i < list->count; i++) {
		token *at = &list->items[i];
		const unsigned kind = at->kind;
		const bool is_indented = by_indent && kind != T_END && (at->flags & STARTS_LINE) != 0;

		at->last = i;
		last = kind != T_END ? i : last;
		indent = is_indented ? indent_of(at) : indent;
		if (kind == '(' || kind == '[' || kind == '{' ||
		    (kind == '<' && may_open_arguments(&state, at))) {
			GB_TRY(GB_PUSH(stack, i));
			GB_TRY(GB_PUSH(stack, indent));
			state.braces += kind == '{';
		} else if (kind == '>' && innermost(&state)->kind == '<') {
			close_at(&state, i);
		} else if (kind == ';' || kind == T_END) {
			drop_comparisons(&state);
		} else if (kind == ')' || kind == ']') {
			drop_comparisons(&state);
			if (innermost(&state)->kind == (kind == ')' ? '(' : '['))
				close_at(&state, i);
			else
				state.is_balanced = false;
		} else if (kind == '}') {
			close_brace(&state, i, is_indented ? indent : UINT32_MAX);
		}
	}
	*balanced = state.is_balanced && stack->count == 0;
	for (; stack->count > 0; stack->count -= 2)
		if (innermost(&state)->kind == '{')
			innermost(&state)->last = last;
	return GB_OK;
}

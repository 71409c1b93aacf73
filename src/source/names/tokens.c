/*
 * The branches of an #if follow each other in the code. That fails if each opens or closes the same
 * bracket, so once a branch leaves the brackets unbalanced, the later ones are left out of the
 * code. They are still among the tokens, and so is what they mention.
 */
#include "source/names/internal.h"

#include "source/preprocess/lexer.h"
#include "source/preprocess/sections.h"
#include "util/text.h"

enum {
	CLOSING_TOKENS = 4 /* so that looking ahead needs no check */
};

typedef struct open_branch {
	uint32_t outer;
	uint32_t latest; /* branch of this #if */
	int32_t depth;   /* of the brackets at the #if */
	size_t code_count;
	const char *guard; /* its condition, while it is an include guard */
	bool was_dead;
	bool was_left_out;
	bool is_taken;
} open_branch;

typedef struct tokenizer {
	gb_name_reader *reader;
	gb_lexer lexer;
	const gb_scan *scan;
	uint32_t scanned; /* the scan's directives before this one lie behind */
	const char *hidden_end;
	uint32_t branch;
	int32_t depth;
	int32_t parentheses;
	unsigned spacing; /* flags for the next token */
	unsigned pending; /* flags for the next token of the code */
	bool is_dead;
	bool is_left_out;
} tokenizer;

static void move_over_lines(tokenizer *state, const char *to)
{
	state->lexer.at = state->lexer.mark = to;
	gb_lexer_line(&state->lexer);
}

/* A comment about a file or a group does not document what follows it. */
static bool documents_next(const char *at, const char *end)
{
	static const char *const others[] = {"file", "defgroup", "addtogroup", "name ",    "{",
	                                     "}",    "cond",     "endcond",    "mainpage", "page"};

	for (const char *sign = "@\\"; *sign != '\0'; sign++)
		for (const char *next = at; (next = memchr(next, *sign, (size_t)(end - next))) != NULL;) {
			next++;
			for (size_t i = 0; next < end && i < GB_COUNT_OF(others); i++)
				if (*next == *others[i] && gb_span_starts_with(next, end, others[i]))
					return false;
		}
	return true;
}

static void read_comment(tokenizer *state, const char *at, const char *end)
{
	static const gb_strings no_sections = {0};
	token_list *code = &state->reader->code;
	bool in_block;

	if (state->is_dead || end - at < 4 ||
	    (at[2] != '!' && (at[2] != at[1] || at[3] == at[1] || at[3] == '/')))
		return;
	if (at[3] == '<')
		code->items[code->count - 1].flags |= BEFORE_DOCUMENTATION;
	else if (documents_next(at, end))
		state->pending |= AFTER_DOCUMENTATION;
	else if (at >= state->hidden_end) {
		const char *closed =
		    gb_hidden_section_end(&in_block, at, end, state->lexer.end, &no_sections);

		state->hidden_end = closed != NULL ? closed : at;
	}
}

/* Moves to the next token; false at the end of the text, or of the line in a directive. */
static bool find_token(tokenizer *state, bool in_directive)
{
	gb_lexer *lexer = &state->lexer;

	while (lexer->at < lexer->end) {
		const char *at = lexer->at;

		if (*at == '\n' || *at == '\r') {
			if (in_directive)
				return false;
			lexer->line += *at == '\n' || at + 1 == lexer->end || at[1] != '\n';
			lexer->counted = ++lexer->at;
			state->spacing |= STARTS_LINE;
		} else if ((uint8_t)*at <= ' ') {
			lexer->at++;
		} else if (*at == '/' || *at == '\\') {
			const char *next = gb_lexer_skip(at, at, lexer->end);

			if (next == at)
				return true;
			if (*at == '/' && !in_directive)
				read_comment(state, at, next);
			move_over_lines(state, next);
		} else {
			return true;
		}
		state->spacing |= SPACED;
	}
	return false;
}

/* The suffix of `5ms` or `2_km` is left for the next token, since a header declares it. */
static const char *past_number(const char *start, const char *end)
{
	const char *at = start;
	const char *suffix;

	while (at < end && *at != '_' &&
	       (gb_is_identifier_byte(*at) || *at == '.' ||
	        (*at == '\'' && at + 1 < end && gb_is_identifier_byte(at[1]))))
		at++;
	if (at - start > 1 && (start[1] | ' ') == 'x')
		return at;
	for (suffix = at; suffix[-1] >= 'a' && suffix[-1] <= 'z';)
		suffix--;
	for (const char *letter = suffix; letter < at; letter++)
		if (strchr("ulfzep", *letter) == NULL)
			return suffix;
	return at;
}

static unsigned read_punctuator(const char **at, const char *end)
{
	const char first = *(*at)++;
	const int second = *at < end ? (uint8_t) * *at : ' ';
	unsigned kind = (uint8_t)first;

	if (first == '.' && gb_span_starts_with(*at, end, "..")) {
		*at += 2;
		return T_ELLIPSIS;
	}
	if (first == second)
		kind = first == ':'                                   ? T_SCOPE
		       : first == '#'                                 ? T_PASTE
		       : first == '&'                                 ? T_AND
		       : first == '|'                                 ? T_OR
		       : first == '<' || first == '=' || first == '-' ? T_OTHER_OPERATOR
		                                                      : kind;
	else if (first == '-' && second == '>')
		kind = T_ARROW;
	else if (second == '=' && (first == '<' || first == '>' || first == '!'))
		kind = T_OTHER_OPERATOR;
	*at += kind != (uint8_t)first;
	return kind;
}

static bool is_literal_prefix(const char *at, const char *end)
{
	if (end - at > 3)
		return false;
	while (at < end && strchr("LuU8R", *at) != NULL)
		at++;
	return at == end;
}

/* Writes each field once, in place: copying a token just after narrow writes stalls the processor.
 */
static void read_token(token *out, tokenizer *state, unsigned flags)
{
	gb_lexer *lexer = &state->lexer;
	const char *const start = lexer->at;
	const char *const end = lexer->end;
	const char *at = start;
	unsigned kind = T_LITERAL;

	out->text = start;
	out->line = lexer->line;
	out->branch = state->branch;
	flags |= state->spacing | (start < state->hidden_end ? HIDDEN : 0U);
	state->spacing = 0;
	if (gb_is_digit(*at)) {
		at = past_number(at, end);
	} else {
		while (at < end && state->reader->is_word_byte[(uint8_t)*at])
			at++;
		if (at < end && (*at == '"' || *at == '\'') && is_literal_prefix(start, at)) {
			at = gb_lexer_skip(at, start, end);
			move_over_lines(state, at);
		} else if (at == start) {
			kind = read_punctuator(&at, end);
		} else {
			kind = gb_keywords_classify(&flags, state->reader, start, (size_t)(at - start));
		}
	}
	out->size = (uint32_t)(at - start);
	out->flags = flags & 0xFFFFFFU;
	out->kind = kind & 0xFFU;
	lexer->at = at;
}

static int add_token(token_list *list, token added)
{
	added.last = (uint32_t)list->count;
	return GB_PUSH(list, added);
}

static int add_end(tokenizer *state, token_list *list)
{
	return add_token(list, (token){.text = "",
	                               .line = state->lexer.line,
	                               .branch = GB_NONE,
	                               .flags = STARTS_LINE,
	                               .place = (uint32_t)state->reader->tokens.count - 1});
}

/* Only a guess that the brace opens a function's body: see `needs_bodies`. */
static void pass_over_body(tokenizer *state, token *brace)
{
	const char *partner;

	if (state->parentheses != 0 || (brace[-1].kind != ')' && brace[-1].kind != T_QUALIFIER) ||
	    (partner = gb_end_of_plain_body(brace->text, state->lexer.end)) == NULL)
		return;
	brace->flags |= PASSED_OVER;
	move_over_lines(state, partner);
}

static int read_code_token(tokenizer *state)
{
	gb_name_reader *reader = state->reader;
	token_list *code = &reader->code;
	token *found;

	if (code->count == code->capacity)
		GB_TRY(GB_RESERVE(code, code->count + 1));
	found = &code->items[code->count];
	read_token(found, state,
	           state->is_dead       ? GB_MENTION_DEAD
	           : state->is_left_out ? GB_MENTION_UNREAD
	                                : 0U);
	found->place = (uint32_t)reader->tokens.count;
	if (reader->depth == GB_NAMES_OF_EVERYTHING)
		GB_TRY(add_token(&reader->tokens, *found));
	if (state->is_dead)
		return GB_OK;
	if (state->is_left_out) {
		state->pending |= AFTER_GAP;
		return GB_OK;
	}
	if (state->pending != 0)
		found->flags |= state->pending & 0xFFFFU;
	state->pending = 0;
	state->depth +=
	    (found->kind == '{' || found->kind == '(') - (found->kind == '}' || found->kind == ')');
	state->parentheses += (found->kind == '(') - (found->kind == ')');
	found->last = (uint32_t)code->count++;
	if (found->kind == '{' && reader->passes_bodies)
		pass_over_body(state, found);
	return GB_OK;
}

/* Adds the rest of the directive to the tokens. */
static int read_rest(tokenizer *state, unsigned flags)
{
	token_list *tokens = &state->reader->tokens;

	GB_TRY(add_end(state, tokens));
	while (find_token(state, true)) {
		token found = {0};

		read_token(&found, state, flags);
		if ((flags & GB_MENTION_IN_CONDITION) != 0 && is_word(&found, "defined"))
			found.flags |= UNMENTIONED;
		GB_TRY(add_token(tokens, found));
	}
	return add_end(state, tokens);
}

static void skip_rest(tokenizer *state)
{
	gb_lexer_rest(&state->reader->text, &state->lexer);
	gb_buf_truncate(&state->reader->text, 0);
	move_over_lines(state, state->lexer.at);
}

static int read_define(tokenizer *state)
{
	gb_name_reader *reader = state->reader;
	const uint32_t first = (uint32_t)reader->tokens.count + 1;
	gb_declaration macro = {.kind = GB_DECLARED_MACRO,
	                        .type = "",
	                        .parameters = "",
	                        .flags = GB_DECLARED_DEFINITION,
	                        .parent = GB_NONE,
	                        .branch = state->branch,
	                        .first_mention = first};
	token *name;
	token *body;

	GB_TRY(read_rest(state, GB_MENTION_IN_MACRO));
	name = &reader->tokens.items[first];
	if (name->kind < T_NAME)
		return GB_OK;
	body = name + 1;
	if (body->kind == '(' && (body->flags & SPACED) == 0)
		while (body->kind != T_END && body[-1].kind != ')')
			body++;
	for (token *own = name; own < body; own++)
		own->flags |= UNMENTIONED;
	gb_spell(reader, name, name + 1);
	macro.name = gb_take_text(reader);
	gb_spell(reader, name + 1, body);
	macro.signature = gb_take_text(reader);
	macro.flags |= ((name->flags & HIDDEN) != 0 ? GB_DECLARED_HIDDEN : 0U) |
	               ((state->pending & AFTER_DOCUMENTATION) != 0 ? GB_DECLARED_DOCUMENTED : 0U);
	state->pending &= ~(unsigned)AFTER_DOCUMENTATION;
	macro.line = name->line;
	macro.last_line = state->lexer.line;
	macro.mention_count = (uint32_t)reader->tokens.count - 1;
	return GB_PUSH(&reader->macros, macro);
}

/* The scan lists each #if that stands in no dead branch. */
static bool next_if_is_guard(tokenizer *state)
{
	while (!state->is_dead && state->scanned < state->scan->count) {
		const gb_directive *directive = &state->scan->directives[state->scanned++];

		if (directive->kind == GB_DIRECTIVE_IF)
			return (directive->flags & GB_IF_GUARD) != 0;
	}
	return false;
}

/* `test` is what the directive's name has after "if": nothing, "def" or "ndef". */
static const char *read_condition(tokenizer *state, const char *test)
{
	gb_name_reader *reader = state->reader;
	gb_lexer ahead = state->lexer;
	gb_buf name = {0};

	if (*test == '\0') {
		gb_lexer_rest(&reader->text, &ahead);
	} else {
		gb_lexer_word(&name, &ahead);
		gb_buf_printf(&reader->text, "%sdefined(%s)", *test == 'n' ? "!" : "", gb_buf_text(&name));
		reader->failed |= name.failed;
		gb_buf_release(&name);
	}
	return gb_take_text(reader);
}

static int add_branch(tokenizer *state, open_branch *open, const char *condition)
{
	GB_TRY(
	    GB_PUSH(&state->reader->branches, (gb_name_branch){condition, open->outer, open->latest}));
	state->branch = open->latest = (uint32_t)state->reader->branches.count - 1;
	return GB_OK;
}

static int enter_branch(tokenizer *state, open_branch *open, const char *condition)
{
	gb_truth truth = GB_FALSE;

	state->branch = open->outer;
	if (open->was_dead || open->is_taken) {
		skip_rest(state);
	} else {
		GB_TRY(read_rest(state, GB_MENTION_IN_CONDITION));
		GB_TRY(gb_evaluate(&truth, &state->reader->evaluator, condition, NULL));
	}
	open->is_taken |= truth == GB_TRUE;
	state->is_dead = truth == GB_FALSE;
	return state->is_dead ? GB_OK : add_branch(state, open, condition);
}

static int read_if(tokenizer *state, const char *test)
{
	gb_name_reader *reader = state->reader;
	const char *condition = read_condition(state, test);
	open_branch *open;

	GB_TRY(GB_PUSH(&reader->open_branches, (open_branch){.outer = state->branch,
	                                                     .latest = GB_NONE,
	                                                     .depth = state->depth,
	                                                     .code_count = reader->code.count,
	                                                     .was_dead = state->is_dead,
	                                                     .was_left_out = state->is_left_out}));
	open = &reader->open_branches.items[reader->open_branches.count - 1];
	if (!next_if_is_guard(state))
		return enter_branch(state, open, condition);
	open->guard = condition;
	skip_rest(state);
	return GB_OK;
}

static int read_alternative(tokenizer *state, open_branch *open, const char *condition)
{
	if (open->guard != NULL)
		GB_TRY(add_branch(state, open, open->guard));
	open->guard = NULL;
	state->is_left_out |= state->depth != open->depth;
	if (!state->is_left_out && state->reader->code.count > open->code_count)
		state->pending |= STARTS_ALTERNATIVE;
	return enter_branch(state, open, condition);
}

static void read_endif(tokenizer *state)
{
	gb_name_reader *reader = state->reader;
	const open_branch *open = &reader->open_branches.items[--reader->open_branches.count];

	state->branch = open->outer;
	state->is_dead = open->was_dead;
	state->is_left_out = open->was_left_out;
	if (reader->code.count > open->code_count)
		state->pending &= ~(unsigned)STARTS_ALTERNATIVE;
}

static int read_directive(tokenizer *state)
{
	gb_name_reader *reader = state->reader;
	const size_t depth = reader->open_branches.count;
	open_branch *open = depth > 0 ? &reader->open_branches.items[depth - 1] : NULL;
	char name[16] = "";

	state->lexer.at++;
	state->spacing = 0;
	if (find_token(state, true)) {
		token word;

		read_token(&word, state, 0);
		memcpy(name, word.text, GB_MIN(word.size, sizeof name - 1));
	}
	if (gb_starts_with(name, "if"))
		return read_if(state, name + strlen("if"));
	if (open != NULL && gb_starts_with(name, "elif"))
		return read_alternative(state, open, read_condition(state, name + strlen("elif")));
	if (open != NULL && strcmp(name, "else") == 0)
		return read_alternative(state, open, "1");
	if (open != NULL && strcmp(name, "endif") == 0)
		read_endif(state);
	if (state->is_dead)
		name[0] = '\0';
	if (strcmp(name, "define") == 0)
		return read_define(state);
	if (gb_starts_with(name, "include") || strcmp(name, "import") == 0) {
		state->pending |= AFTER_INCLUDE;
		if (gb_lexer_header_name(&reader->text, &state->lexer) == 0)
			return read_rest(state, 0);
	} else if (strcmp(name, "undef") == 0 || strcmp(name, "pragma") == 0) {
		return read_rest(state, IN_PRAGMA);
	}
	skip_rest(state);
	return GB_OK;
}

/* C code may call something `class` or `private`, and a header does not say which language it is.
 */
static void find_names_among_keywords(token_list *list)
{
	for (token *word = list->items + 1; word < list->items + list->count - CLOSING_TOKENS; word++) {
		const unsigned before = word[-1].kind;
		const unsigned after = word[1].kind;

		if (word->kind < T_CLASS && word->kind != T_OPERATOR &&
		    !(word->kind == T_BUILT_IN_TYPE && is_word(word, "concept")))
			continue;
		if (after == ';' || after == ')' || before == T_STRUCT ||
		    (word->kind != T_OPERATOR &&
		     (((after == ',' || after == '=') && before != '<' && before != ',') || after == '.' ||
		      (after == '[' && word[2].kind != '[') || (after == T_ARROW && before != ')') ||
		      (word->kind != T_TEMPLATE && (before == '.' || before == T_ARROW) &&
		       word->kind != T_TYPENAME)))) {
			word->kind = T_NAME;
			word->flags &= ~(unsigned)UNMENTIONED & 0xFFFFFU;
		}
	}
}

int gb_read_tokens(gb_name_reader *reader, const char *bytes, size_t size, const gb_scan *scan)
{
	tokenizer state = {.reader = reader,
	                   .lexer = {.at = bytes, .end = bytes + size, .counted = bytes, .line = 1},
	                   .scan = scan,
	                   .hidden_end = bytes,
	                   .branch = GB_NONE,
	                   .spacing = STARTS_LINE};

	GB_TRY(add_end(&state, &reader->tokens));
	GB_TRY(add_end(&state, &reader->code));
	while (find_token(&state, false))
		GB_TRY(*state.lexer.at == '#' && (state.spacing & STARTS_LINE) != 0
		           ? read_directive(&state)
		           : read_code_token(&state));
	reader->is_partial |= reader->open_branches.count > 0 || (state.pending & AFTER_GAP) != 0;
	for (size_t i = 0; i < CLOSING_TOKENS; i++) {
		GB_TRY(add_end(&state, &reader->tokens));
		GB_TRY(add_end(&state, &reader->code));
	}
	find_names_among_keywords(&reader->tokens);
	find_names_among_keywords(&reader->code);
	return GB_OK;
}

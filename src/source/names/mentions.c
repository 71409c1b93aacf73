#include "source/names/internal.h"

#include "util/text.h"

static uint32_t past_arguments(const token *tokens, uint32_t at)
{
	return tokens[at].kind == '<' && tokens[at].last > at ? past(tokens, at) : at;
}

static bool is_mentioned(const token *at)
{
	return at->kind >= T_NAME &&
	       ((at->flags & UNMENTIONED) == 0 || (at->flags & GB_MENTION_MAY_DECLARE) != 0);
}

static bool is_one_of(const token *at, const char *kinds)
{
	return at->kind != T_END && at->kind < T_LITERAL && strchr(kinds, (int)at->kind) != NULL;
}

static bool is_operator_word(const token *at)
{
	static const char *const words[] = {"new", "delete", "co_return", "co_yield", "co_await", "and",
	                                    "or",  "not",    "xor",       "bitand",   "emit"};

	for (size_t i = 0; i < GB_COUNT_OF(words); i++)
		if (is_word(at, words[i]))
			return true;
	return false;
}

/* Whether the word declares something, as `b` does in `A b;` and may do in `(A *b)`. */
static unsigned local_flags(const token *word)
{
	const token *type = word - 1;
	bool has_operators = false;

	type -= type->kind == T_ELLIPSIS;
	if (type->kind == T_TYPENAME || type->kind == T_CLASS || type->kind == T_USING)
		return is_one_of(word + 1, ",>=") ? GB_MENTION_LOCAL : 0U;
	if (is_word(type, "goto"))
		return GB_MENTION_LOCAL;
	if (!is_one_of(word + 1, "=;,)({[:>") || (gb_looks_like_macro(word) && word[1].kind != '='))
		return 0;
	for (; is_one_of(type, "*&") || type->kind == T_AND || type->kind == T_QUALIFIER ||
	       type->kind == T_ELLIPSIS;
	     type--)
		has_operators |= type->kind != T_QUALIFIER;
	if (type->kind == T_BUILT_IN_TYPE)
		return GB_MENTION_LOCAL;
	if (type->kind == '>')
		return ((type->flags & SPACED) == 0 || type[-1].kind == '>') &&
		               (has_operators || (word->flags & SPACED) != 0)
		           ? GB_MENTION_MAYBE_LOCAL
		           : 0U;
	if (type->kind != T_NAME || is_operator_word(type))
		return 0;
	if (!has_operators)
		return gb_looks_like_macro(type) ? GB_MENTION_MAYBE_LOCAL : GB_MENTION_LOCAL;
	/* An operator has blanks on both sides or on none, and a declarator's on one. */
	return word[1].kind == '=' ||
	               (word[1].kind != '(' && ((type[1].flags ^ word->flags) & SPACED) != 0)
	           ? GB_MENTION_MAYBE_LOCAL
	           : 0U;
}

static bool has_more_arguments(const token *tokens, uint32_t open)
{
	for (uint32_t at = open + 1; at < tokens[open].last; at = past(tokens, at))
		if (tokens[at].kind == ',')
			return true;
	return false;
}

/* The last token of the attribute that starts at `at`, or 0. */
static uint32_t attribute_end(const token *tokens, uint32_t at)
{
	if (tokens[at].kind == '[' && tokens[at + 1].kind == '[')
		return tokens[at].last;
	if (tokens[at + 1].kind != '(')
		return 0;
	return (tokens[at].kind == T_ATTRIBUTE
	            ? tokens[at].text[1] == '_'
	            : tokens[at].kind == T_NAME && gb_looks_like_macro(&tokens[at]) &&
	                  gb_word_contains(&tokens[at], "_ATTRIBUTE"))
	           ? tokens[at + 1].last
	           : 0;
}

/* What is no word and needs a header all the same; or NULL. */
static const char *needed_by(const token *tokens, uint32_t at)
{
	if (tokens[at].kind == T_OTHER_OPERATOR &&
	    gb_span_starts_with(tokens[at].text, tokens[at].text + 2, "<=") &&
	    tokens[at + 1].kind == '>')
		return "<=>";
	if (tokens[at].kind == '{' && at > 3 && tokens[at - 1].kind == '=' &&
	    is_word(&tokens[at - 3 -
	                    (at > 4 && (tokens[at - 3].kind == '&' || tokens[at - 3].kind == T_AND))],
	            "auto"))
		return "{}";
	return tokens[at].kind == '{' && tokens[past(tokens, at)].kind == ')' &&
	               tokens[at - 1].kind == ':'
	           ? "{}"
	           : NULL;
}

static int add_mention(gb_name_reader *reader, uint32_t at, bool in_attribute)
{
	token *tokens = reader->tokens.items;
	const token *before = &tokens[at - 1];
	gb_mention mention = {.flags = (tokens[at].flags & MENTION_FLAGS) | local_flags(&tokens[at]) |
	                               (in_attribute ? GB_MENTION_IN_ATTRIBUTE : 0U),
	                      .line = tokens[at].line,
	                      .branch = tokens[at].branch};

	if (before->kind == T_TEMPLATE || before->kind == '~')
		before--;
	if (before->kind == '.' || before->kind == T_ARROW)
		mention.flags |= GB_MENTION_MEMBER;
	if (tokens[at - 1].kind == T_SCOPE)
		gb_buf_puts(&reader->text, "::");
	for (;;) {
		uint32_t next;

		gb_buf_add(&reader->text, tokens[at].text, tokens[at].size);
		at = past_arguments(tokens, at + 1);
		if (tokens[at].kind != T_SCOPE || tokens[at - 1].kind > T_NAME ||
		    ((tokens[at].flags & SPACED) != 0 && (tokens[at + 1].flags & SPACED) == 0))
			break;
		next = at + (tokens[at + 1].kind == T_TEMPLATE ? 2 : 1);
		if (tokens[next].kind != T_NAME || !is_mentioned(&tokens[next]))
			break;
		gb_buf_puts(&reader->text, "::");
		tokens[next].flags |= UNMENTIONED;
		at = next;
	}
	if (tokens[at].kind == '(')
		mention.flags |=
		    GB_MENTION_CALLED | (has_more_arguments(tokens, at) ? GB_MENTION_MORE_ARGUMENTS : 0U);
	if (before->kind == T_PASTE || tokens[at].kind == T_PASTE)
		mention.flags |= GB_MENTION_PASTED;
	mention.name = gb_take_text(reader);
	return GB_PUSH(&reader->mentions, mention);
}

int gb_read_mentions(gb_name_reader *reader)
{
	token *tokens = reader->tokens.items;
	const bool is_wanted = reader->depth == GB_NAMES_OF_EVERYTHING;
	bool is_balanced;

	if (is_wanted)
		GB_TRY(gb_pair_brackets(&is_balanced, &reader->tokens, &reader->open_brackets, false));
	/* From here on, a token's place is the number of mentions before it. */
	for (uint32_t at = 0, attribute = 0; at < reader->tokens.count; at++) {
		tokens[at].place = (uint32_t)reader->mentions.count;
		if (!is_wanted || tokens[at].kind == T_END)
			continue;
		if (is_mentioned(&tokens[at]))
			GB_TRY(add_mention(reader, at, at <= attribute || (tokens[at].flags & IN_PRAGMA) != 0));
		else if (needed_by(tokens, at) != NULL)
			GB_TRY(GB_PUSH(&reader->mentions, (gb_mention){.name = needed_by(tokens, at),
			                                               .line = tokens[at].line,
			                                               .branch = tokens[at].branch}));
		attribute = GB_MAX(attribute, attribute_end(tokens, at));
	}
	for (size_t i = 0; i < reader->declarations.count; i++) {
		gb_declaration *declaration = &reader->declarations.items[i];
		const size_t end = GB_MIN((size_t)declaration->mention_count + 1, reader->tokens.count - 1);

		declaration->first_mention = tokens[GB_MIN(declaration->first_mention, end)].place;
		declaration->mention_count = tokens[end].place - declaration->first_mention;
	}
	return GB_OK;
}

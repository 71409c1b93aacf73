#include "source/names/internal.h"

static uint32_t past_arguments(const token *tokens, uint32_t at)
{
	return tokens[at].kind == '<' && tokens[at].last > at ? past(tokens, at) : at;
}

static bool is_mentioned(const token *at)
{
	return at->kind >= T_NAME &&
	       ((at->flags & UNMENTIONED) == 0 || (at->flags & GB_MENTION_MAY_DECLARE) != 0);
}

static int add_mention(gb_name_reader *reader, uint32_t at)
{
	token *tokens = reader->tokens.items;
	const token *before = &tokens[at - 1];
	gb_mention mention = {.flags = tokens[at].flags & MENTION_FLAGS,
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
		mention.flags |= GB_MENTION_CALLED;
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
	for (uint32_t at = 0; at < reader->tokens.count; at++) {
		tokens[at].place = (uint32_t)reader->mentions.count;
		if (is_wanted && is_mentioned(&tokens[at]))
			GB_TRY(add_mention(reader, at));
	}
	for (size_t i = 0; i < reader->declarations.count; i++) {
		gb_declaration *declaration = &reader->declarations.items[i];
		const size_t end = GB_MIN((size_t)declaration->mention_count + 1, reader->tokens.count - 1);

		declaration->first_mention = tokens[GB_MIN(declaration->first_mention, end)].place;
		declaration->mention_count = tokens[end].place - declaration->first_mention;
	}
	return GB_OK;
}

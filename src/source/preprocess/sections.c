#include "source/preprocess/sections.h"

#include "source/preprocess/condition.h"
#include "util/portable.h"

/* Past the next \cond or \endcond (also spelled with @), or NULL. */
static const char *next_command(bool *closes, const char *at, const char *end)
{
	const char *const start = at;
	const size_t size = strlen("cond");

	for (; (at = memmem(at, (size_t)(end - at), "cond", size)) != NULL; at += size) {
		const char *word;

		*closes = at - start >= 3 && memcmp(at - 3, "end", 3) == 0;
		word = *closes ? at - 3 : at;
		if (word == start || (word[-1] != '\\' && word[-1] != '@'))
			continue;
		if (word - start >= 2 && (word[-2] == '\\' || word[-2] == '@'))
			continue;
		if (at + size == end ||
		    (*closes ? !gb_is_identifier_byte(at[size]) : (uint8_t)at[size] <= ' '))
			return at + size;
	}
	return NULL;
}

static bool is_label_byte(char byte)
{
	return gb_is_identifier_byte(byte) || byte == '.' || byte == '-';
}

static bool is_listed(const gb_strings *labels, const char *label, size_t size)
{
	for (size_t i = 0; i < labels->count; i++)
		if (strlen(labels->items[i]) == size && memcmp(labels->items[i], label, size) == 0)
			return true;
	return false;
}

/* The guard is labels joined by !, && and ||. With 0 and 1 in their place, it is an #if. */
static bool is_enabled(const char *at, const char *end, const gb_strings *enabled)
{
	gb_evaluator evaluator = {0};
	gb_buf guard = {0};
	gb_truth truth = GB_FALSE;

	while (at < end && (is_label_byte(*at) || (*at != '\0' && strchr("!()&| \t", *at) != NULL))) {
		const char *label = at;

		while (at < end && is_label_byte(*at))
			at++;
		if (at == label)
			gb_buf_putc(&guard, *at++);
		else
			gb_buf_puts(&guard, is_listed(enabled, label, (size_t)(at - label)) ? "1" : "0");
	}
	if (gb_evaluate(&truth, &evaluator, gb_buf_text(&guard), NULL) < 0)
		truth = GB_FALSE;
	gb_evaluator_release(&evaluator);
	gb_buf_release(&guard);
	return truth == GB_TRUE;
}

static bool follows_block_opener(const char *at, const char *comment)
{
	while (at - comment >= 2 && (at[-2] != '/' || (at[-1] != '*' && at[-1] != '/')))
		at--;
	return at[-1] == '*';
}

const char *gb_hidden_section_end(bool *in_block, const char *comment, const char *comment_end,
                                  const char *end, const gb_strings *enabled)
{
	const char *at = comment;
	bool closes;

	do
		at = next_command(&closes, at, comment_end);
	while (at != NULL && (closes || is_enabled(at, comment_end, enabled)));
	if (at == NULL)
		return NULL;
	for (size_t depth = 1; depth > 0 && at != NULL; depth = closes ? depth - 1 : depth + 1)
		at = next_command(&closes, at, end);
	*in_block = at != NULL && follows_block_opener(at, comment);
	return at != NULL ? at : end;
}

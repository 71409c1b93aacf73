#include "git/blame/match.h"

#include "git/internal.h"

enum {
	TAIL_BLOCK = 1024
};

/*
 * How much of the common end git keeps from its diff: whole blocks, less the part of a line that
 * they start with. It decides between equally short diffs of repetitive text.
 */
static size_t common_tail(const gb_object *a, const gb_object *b)
{
	const size_t shorter = GB_MIN(a->size, b->size);
	const char *a_end = a->data + a->size;
	const char *b_end = b->data + b->size;
	const char *newline;
	size_t tail = 0;

	while (tail + TAIL_BLOCK <= shorter &&
	       memcmp(a_end - tail - TAIL_BLOCK, b_end - tail - TAIL_BLOCK, TAIL_BLOCK) == 0)
		tail += TAIL_BLOCK;
	newline = memchr(a_end - tail, '\n', tail);
	return newline != NULL ? (size_t)(a_end - newline) - 1 : 0;
}

/* A side of a hunk that has no lines names the line before it. */
static uint32_t first_line(int start, int count)
{
	return (uint32_t)(count > 0 ? start - 1 : start);
}

/* Ends the open match at the hunk, and opens one after it. */
static int on_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *payload)
{
	gb_matches *matches = payload;
	gb_match *open = &matches->items[matches->count - 1];
	const uint32_t line = first_line(hunk->new_start, hunk->new_lines);
	const uint32_t old_line = first_line(hunk->old_start, hunk->old_lines);

	(void)delta;
	open->count = line - open->line;
	return GB_PUSH(matches, (gb_match){line + (uint32_t)hunk->new_lines,
	                                   old_line + (uint32_t)hunk->old_lines, INT32_MAX}) < 0
	           ? GIT_EUSER
	           : 0;
}

int gb_match_unchanged(gb_matches *out, const gb_text_pair *texts, gb_error *err)
{
	const size_t tail = common_tail(texts->old_text, texts->new_text);
	git_diff_options options;
	int status;

	git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
	options.context_lines = 0;
	options.flags = GIT_DIFF_INDENT_HEURISTIC | GIT_DIFF_FORCE_TEXT;
	if (texts->ignore_whitespace)
		options.flags |= GIT_DIFF_IGNORE_WHITESPACE;
	GB_TRY(GB_PUSH(out, (gb_match){0, 0, INT32_MAX}));
	status = git_diff_buffers(texts->old_text->data, texts->old_text->size - tail, NULL,
	                          texts->new_text->data, texts->new_text->size - tail, NULL, &options,
	                          NULL, NULL, on_hunk, NULL, out);
	if (status == GIT_EUSER)
		return GB_ENOMEM;
	return status < 0 ? GB_FAIL_GIT(err, "cannot compare two versions of a file") : GB_OK;
}

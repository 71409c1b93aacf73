#include "output/comment.h"

#include "output/writer.h"
#include "util/array.h"
#include "util/text.h"

#include <string.h>

enum {
	LONGEST_LINE = 4000,
	LONGEST_NAME = 200, /* in a line that is too long */
	NOTE_SIZE = 200     /* without its advice */
};

#define FOLD_START "<details>"
#define FOLD_END "</details>"
#define MORE_START "- and "

/* Every line here ends in a newline. */
static const char *next_line(const char *line)
{
	return strchr(line, '\n') + 1;
}

static void put_lines(gb_buf *out, const char *start, const char *end)
{
	gb_buf_add(out, start, (size_t)(end - start));
}

/* Lines that are too long. */

static bool continues_character(char byte)
{
	return ((uint8_t)byte & 0xC0) == 0x80;
}

/* Copies the code span at `at`, without the middle of a long name, and returns its end. */
static const char *put_short_code(gb_buf *out, const char *at, const char *line_end)
{
	const size_t fence = strspn(at, "`");
	const char *end = at + fence;
	const char *head = at + fence + LONGEST_NAME / 2;
	const char *tail;

	while (end < line_end && strspn(end, "`") != fence)
		end += GB_MAX(strspn(end, "`"), 1);
	if ((size_t)(end - at) <= fence + LONGEST_NAME) {
		end = GB_MIN(end + fence, line_end);
		put_lines(out, at, end);
		return end;
	}
	for (tail = end - LONGEST_NAME / 2; continues_character(*tail);)
		tail++;
	while (continues_character(*head))
		head--;
	end = GB_MIN(end + fence, line_end);
	put_lines(out, at, head);
	gb_buf_puts(out, "…");
	put_lines(out, tail, end);
	return end;
}

/* Of an escape, an entity or a character. */
static size_t token_size(const char *at)
{
	size_t size = *at == '\\' && at[1] != '\n' ? 2 : *at == '&' ? strcspn(at, ";\n") : 1;

	size += *at == '&' && at[size] == ';';
	while (continues_character(at[size]))
		size++;
	return size;
}

/* Drops the links, shortens the names, and cuts what is still too much. */
static void put_short_line(gb_buf *out, const char *at, const char *end)
{
	const size_t limit = out->size + LONGEST_LINE;

	while (at < end) {
		const size_t before = out->size;

		if (*at == '[') {
			at++;
		} else if (gb_starts_with(at, "](")) {
			at += strcspn(at, ")\n") + 1;
		} else if (*at == '`') {
			at = put_short_code(out, at, end);
		} else {
			gb_buf_add(out, at, token_size(at));
			at += token_size(at);
		}
		if (out->size > limit) {
			gb_buf_truncate(out, before);
			gb_buf_puts(out, "…");
			break;
		}
	}
	gb_buf_putc(out, '\n');
}

static void shorten_lines(gb_buf *out, const char *text)
{
	while (*text != '\0') {
		const size_t size = strcspn(text, "\n");

		if (size > LONGEST_LINE) {
			put_short_line(out, text, text + size);
		} else {
			gb_buf_add(out, text, size);
			gb_buf_putc(out, '\n');
		}
		text += size + (text[size] != '\0');
	}
}

/* Lists. */

static bool is_item(const char *line)
{
	return gb_starts_with(line, "- ");
}

/* With the items nested in it. */
static const char *item_end(const char *item)
{
	do
		item = next_line(item);
	while (*item == ' ');
	return item;
}

/* 1, or the number in "and 1,234 more". */
static size_t item_count(const char *item)
{
	size_t count = 0;

	if (!gb_starts_with(item, MORE_START))
		return 1;
	for (item += strlen(MORE_START); strchr("0123456789,", *item) != NULL; item++)
		count = *item == ',' ? count : count * 10 + (size_t)(*item - '0');
	return gb_starts_with(item, " more") ? count : 1;
}

/* Each list keeps its first item, and those that end within `share` bytes. */
static void put_shares(gb_buf *out, const char *at, const char *end, size_t share)
{
	gb_buf_truncate(out, 0);
	while (at < end) {
		const char *start = at;
		size_t left_out = 0;

		at = is_item(at) ? item_end(at) : next_line(at);
		while (is_item(start) && is_item(at) && (size_t)(item_end(at) - start) <= share)
			at = item_end(at);
		put_lines(out, start, at);
		for (; is_item(start) && is_item(at); at = item_end(at))
			left_out += item_count(at);
		if (left_out > 0)
			gb_buf_printf(out, MORE_START "%s more\n", gb_format_count(left_out).text);
	}
}

/* Parts and sections. */

static bool starts_part(const char *line)
{
	return gb_starts_with(line, "## ");
}

static bool starts_section(const char *line)
{
	return *line == '#' || gb_starts_with(line, FOLD_START);
}

static size_t count_lines(const char *at, bool (*counts)(const char *line))
{
	size_t count = 0;

	for (; *at != '\0'; at = next_line(at))
		count += counts(at);
	return count;
}

/* The end of the parts that fit whole, or else of the first. */
static const char *end_of_parts(const char *text, size_t room)
{
	const char *end = NULL;
	const char *at = text;

	for (; *at != '\0'; at = next_line(at)) {
		if (at > text && starts_part(at) && (end == NULL || (size_t)(at - text) <= room))
			end = at;
	}
	return end != NULL && (size_t)(at - text) > room ? end : at;
}

/* Cuts before a section, or within one that is too large by itself. Returns how many went. */
static size_t drop_last_sections(gb_buf *text, size_t room)
{
	const char *start = gb_buf_text(text);
	const char *section = start;
	const char *at = start;
	bool in_fold = false;
	size_t dropped;

	if (text->size <= room)
		return 0;
	for (; (size_t)(next_line(at) - start) <= room; at = next_line(at)) {
		section = starts_section(at) ? at : section;
		in_fold = gb_starts_with(at, FOLD_START) || (in_fold && !gb_starts_with(at, FOLD_END));
	}
	if ((size_t)(section - start) > room / 2 && !starts_section(at)) {
		at = section;
		in_fold = false;
	}
	dropped = count_lines(at, starts_section);
	gb_buf_truncate(text, (size_t)(at - start));
	gb_buf_puts(text, in_fold ? "\n" FOLD_END "\n" : "");
	return dropped;
}

static void put_note(gb_buf *out, size_t sections, const char *advice)
{
	gb_buf_repeat(out, '\n', !gb_ends_with(gb_buf_text(out), "\n\n"));
	gb_buf_puts(out, "Shortened to fit a comment: ");
	if (sections > 0)
		gb_buf_printf(out, "%s more section%s left out.", gb_format_count(sections).text,
		              sections == 1 ? " is" : "s are");
	else
		gb_buf_puts(out, "the ends of long lists and lines are left out.");
	gb_buf_printf(out, " %s\n", advice);
}

int gb_fit_comment(gb_buf *markdown, size_t room, const char *advice)
{
	gb_buf whole = {0};
	const char *end;
	size_t dropped;
	size_t share;
	int rc;

	if (markdown->size <= room)
		return gb_buf_status(markdown);
	room -= GB_MIN(room, NOTE_SIZE + strlen(advice));
	shorten_lines(&whole, markdown->data);
	GB_STEP(gb_buf_status(&whole));
	end = end_of_parts(gb_buf_text(&whole), room);
	GB_BISECT(share, room,
	          (put_shares(markdown, gb_buf_text(&whole), end, share + 1), markdown->size <= room));
	put_shares(markdown, gb_buf_text(&whole), end, share);
	GB_STEP(gb_buf_status(markdown));
	dropped = drop_last_sections(markdown, room) + count_lines(end, starts_part);
	put_note(markdown, dropped, advice);
	rc = gb_buf_status(markdown);
done:
	gb_buf_release(&whole);
	return rc;
}

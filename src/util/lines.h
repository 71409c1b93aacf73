/* A text cut into lines as git cuts it: only a line feed ends one, and the last may lack it. */
#ifndef GB_UTIL_LINES_H
#define GB_UTIL_LINES_H

#include "util/array.h"

typedef struct gb_lines {
	const char *text; /* borrowed */
	uint32_t *starts; /* one more than `count`: the last is the size of the text */
	uint32_t count;
} gb_lines;

/* `size` is below 4 GiB. */
int gb_lines_split(gb_lines *out, const char *text, size_t size);
/* Accepts {0}. */
void gb_lines_release(gb_lines *lines);

/* Lines count from 0 here. */
static inline const char *gb_line_text(const gb_lines *lines, uint32_t line)
{
	return lines->text + lines->starts[line];
}

/* Without the line feed. */
static inline size_t gb_line_size(const gb_lines *lines, uint32_t line)
{
	const uint32_t end = lines->starts[line + 1];

	return end - lines->starts[line] - (lines->text[end - 1] == '\n');
}

/* The line that holds the byte at `offset`; `count` for the end of the text. */
uint32_t gb_line_at(const gb_lines *lines, size_t offset);

#endif

#include "util/lines.h"

#include <string.h>

int gb_lines_split(gb_lines *out, const char *text, size_t size)
{
	gb_ids starts = {0};
	int rc = GB_PUSH(&starts, 0);

	*out = (gb_lines){0};
	for (size_t at = 0; at < size && rc == GB_OK;) {
		const char *newline = memchr(text + at, '\n', size - at);

		at = newline != NULL ? (size_t)(newline - text) + 1 : size;
		rc = GB_PUSH(&starts, (uint32_t)at);
	}
	if (rc < 0)
		GB_RELEASE(&starts);
	else
		*out = (gb_lines){text, starts.items, (uint32_t)starts.count - 1};
	return rc;
}

void gb_lines_release(gb_lines *lines)
{
	free(lines->starts);
	*lines = (gb_lines){0};
}

uint32_t gb_line_at(const gb_lines *lines, size_t offset)
{
	size_t line;

	GB_BISECT(line, lines->count, lines->starts[line + 1] <= offset);
	return (uint32_t)line;
}

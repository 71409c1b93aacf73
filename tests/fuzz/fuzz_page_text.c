/* Any two pages give whole lines, and a page never differs from itself. A form feed parts them. */
#include "target.h"

#include "commands/review/excerpt.h"
#include "doxygen/page_text.h"

#include <stdlib.h>
#include <string.h>

static void compare(gb_page_text pages[2], bool any_version, bool must_be_equal)
{
	gb_arena strings = {0};
	gb_excerpt excerpt;

	for (size_t side = 0; side < 2; side++) {
		const gb_buf *lines = &pages[side].lines;

		if (gb_page_text_parse(&pages[side], any_version) != GB_OK ||
		    strlen(gb_buf_text(lines)) != lines->size ||
		    (lines->size > 0 && lines->data[lines->size - 1] != '\n') ||
		    strstr(gb_buf_text(lines), "\n\n") != NULL)
			abort();
	}
	if (gb_excerpt_make(&excerpt, &strings,
	                    (const gb_buf *const[]){&pages[0].lines, &pages[1].lines}) != GB_OK ||
	    (must_be_equal && (excerpt.only_moved || excerpt.counts[0] + excerpt.counts[1] > 0)))
		abort();
	gb_arena_release(&strings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	const char *second = size > 0 ? memchr(text, '\f', size) : NULL;
	const size_t first_size = second != NULL ? (size_t)(second - text) : size;
	gb_page_text pages[2] = {{0}};

	if (gb_page_text_open(&pages[0], text, first_size) != GB_OK ||
	    gb_page_text_open(&pages[1], second != NULL ? second : text,
	                      second != NULL ? size - first_size : size) != GB_OK ||
	    gb_page_text_simplify_differences(pages) < (second == NULL))
		abort();
	compare(pages, false, second == NULL);
	if (gb_page_text_simplify(&pages[0]) != GB_OK || gb_page_text_simplify(&pages[1]) != GB_OK)
		abort();
	compare(pages, true, second == NULL);
	gb_page_text_release(&pages[0]);
	gb_page_text_release(&pages[1]);
	return 0;
}

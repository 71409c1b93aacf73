/* Taking annotations out never adds a byte and never moves a line. */
#include "target.h"

#include "doxygen/annotation.h"

#include <stdlib.h>

static size_t count_line_feeds(const char *text, size_t size)
{
	size_t count = 0;

	for (size_t i = 0; i < size; i++)
		count += text[i] == '\n';
	return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	size_t stripped_size = size;
	gb_buf storage = {0};

	if (gb_annotation_strip(&text, &stripped_size, &storage) == GB_OK &&
	    (stripped_size > size ||
	     count_line_feeds(text, stripped_size) != count_line_feeds((const char *)data, size)))
		abort();
	gb_buf_release(&storage);
	return 0;
}

/* The \file comments of a source. */
#include "doxygen/comments.h"
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	gb_file_comments comments = {.javadoc_autobrief = true};

	if (gb_file_comments_scan(&comments, (const char *)data, size) < 0)
		abort();
	for (size_t i = 0; i < comments.found.count; i++) {
		const gb_file_comment *comment = &comments.found.items[i];

		if (strchr(comment->name, '\n') != NULL || strchr(comment->brief, '\n') != NULL)
			abort();
	}
	gb_file_comments_release(&comments);
	return 0;
}

/* How likely it is that one file became another, by content and name. */
#ifndef GB_HISTORY_LIKENESS_H
#define GB_HISTORY_LIKENESS_H

#include "git/similarity.h"

typedef struct gb_likeness {
	const char *path; /* borrowed */
	gb_signature whole;
	gb_signature code; /* what follows the opening comments */
	bool is_class;
} gb_likeness;

int gb_likeness_make(gb_likeness *out, const char *path, const char *bytes, size_t size);
/*
 * Of the class on these lines of a file; `path` is its name with slashes. Its own name and the
 * layout do not count, and its code is its body.
 */
int gb_likeness_of_class(gb_likeness *out, const char *path, const char *bytes, size_t size,
                         uint32_t first_line, uint32_t last_line);
/* Accepts {0}. */
void gb_likeness_release(gb_likeness *likeness);

/* 0 if the two cannot be one file; otherwise, the higher the likelier. */
uint32_t gb_likeness_rank(const gb_likeness *before, const gb_likeness *after);

#endif

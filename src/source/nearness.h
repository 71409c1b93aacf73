/* Which of several files whose paths end alike an include most likely means. */
#ifndef GB_SOURCE_NEARNESS_H
#define GB_SOURCE_NEARNESS_H

#include <stdbool.h>
#include <stddef.h>

/* In the order of importance. */
typedef struct gb_nearness {
	bool excluded; /* the caller's to set */
	size_t shared; /* the length of the folder that it shares with the includer */
	unsigned unlikeliness;
	size_t depth;
	bool is_foreign; /* among vendored code, examples or tests that the includer is not part of */
} gb_nearness;

/* The last `spelled_size` bytes of `path` are what the include spells. */
gb_nearness gb_nearness_of(const char *includer, const char *path, size_t spelled_size);
/* Below 0 if `a` is the nearer. */
int gb_compare_nearness(const gb_nearness *a, const gb_nearness *b);

#endif

/* Growing arrays of any type. Start one at {0}. Pushing may move the items. */
#ifndef GB_UTIL_ARRAY_H
#define GB_UTIL_ARRAY_H

#include "util/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The id or index that stands for "none". */
#define GB_NONE UINT32_MAX

#define GB_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define GB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GB_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define GB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define GB_ARRAY(type)                                                                             \
	struct {                                                                                       \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
		size_t count;                                                                              \
		size_t capacity;                                                                           \
	}

typedef GB_ARRAY(uint32_t) gb_ids;
typedef GB_ARRAY(const char *) gb_strings; /* borrows its strings */

/* These three yield GB_OK or GB_ENOMEM. RESIZE fills new items with zeros. */
#define GB_RESERVE(array, needed)                                                                  \
	((needed) <= (array)->capacity                                                                 \
	     ? GB_OK                                                                                   \
	     : gb_array_grow(&(array)->items, &(array)->capacity, (needed), sizeof *(array)->items))
#define GB_PUSH(array, ...)                                                                        \
	(GB_RESERVE((array), (array)->count + 1) < 0                                                   \
	     ? GB_ENOMEM                                                                               \
	     : ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, GB_OK))
#define GB_RESIZE(array, new_count)                                                                \
	gb_array_resize(&(array)->items, &(array)->count, &(array)->capacity, (new_count),             \
	                sizeof *(array)->items)

#define GB_SORT(array, compare)                                                                    \
	gb_sort((array)->items, (array)->count, sizeof *(array)->items, (compare))
#define GB_RELEASE(array)                                                                          \
	(free((void *)(array)->items), (array)->items = NULL, (array)->count = 0, (array)->capacity = 0)

/*
 * Binary search: sets the size_t `at` to the first index below `count` for which `is_before`, an
 * expression in `at`, is false; or to `count`.
 */
#define GB_BISECT(at, count, is_before)                                                            \
	do {                                                                                           \
		size_t low_ = 0;                                                                           \
		for (size_t high_ = (count); low_ < high_;) {                                              \
			(at) = low_ + (high_ - low_) / 2;                                                      \
			if (is_before)                                                                         \
				low_ = (at) + 1;                                                                   \
			else                                                                                   \
				high_ = (at);                                                                      \
		}                                                                                          \
		(at) = low_;                                                                               \
	} while (0)

int gb_array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);
int gb_array_resize(void *items_address, size_t *count, size_t *capacity, size_t new_count,
                    size_t item_size);

/* calloc for which NULL always means failure, even with a count of 0. */
void *gb_calloc(size_t count, size_t item_size);

/* qsort that accepts an empty array. Not stable: make `compare` a total order. */
void gb_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *));
int gb_compare_strings(const void *a, const void *b);
int gb_compare_ids(const void *a, const void *b);
/* Several times as fast as gb_sort(). It may enlarge the array's capacity, and so fail. */
int gb_sort_ids(gb_ids *ids);
/* A stable counting sort of `order`, a permutation of the indexes of `keys`, which are below
 * `key_count`. `starts` gets where each key begins, and then the end. */
int gb_sort_by_key(gb_ids *order, gb_ids *starts, const gb_ids *keys, size_t key_count);

#endif

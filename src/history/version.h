/* The version in the name of a tag: v1.8.2, curl-7_10-pre3, 20240116.rc1, OpenSSL_1_1_1a. */
#ifndef GB_HISTORY_VERSION_H
#define GB_HISTORY_VERSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gb_tag_version {
	const char *name;   /* borrowed */
	size_t prefix_size; /* of what names the product; 0 for "v", "release-" and the like */
	uint64_t numbers[6];
	size_t count;       /* of the numbers; 0 if the name has no version */
	int stage;          /* below 0 for a pre-release: alpha before beta before rc */
	const char *suffix; /* what follows the numbers and the stage */
} gb_tag_version;

gb_tag_version gb_tag_version_parse(const char *name);

/* Orders by numbers, stage and suffix. The prefix does not count, and 1.2 equals 1.2.0. */
int gb_tag_version_compare(const gb_tag_version *a, const gb_tag_version *b);

/* 0 if both number one product in one way: not so for v1.2 and py-1.2, or v1.2 and v2024.1. */
int gb_tag_version_compare_schemes(const gb_tag_version *a, const gb_tag_version *b);

/* Whether one is a patch release of the other: 1.8.0 and 1.8.3, or 20240116.0 and 20240116.2. */
bool gb_tag_version_same_series(const gb_tag_version *a, const gb_tag_version *b);

#endif

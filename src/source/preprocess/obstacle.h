/* What git may hold under a source's name in place of its text. */
#ifndef GB_SOURCE_PREPROCESS_OBSTACLE_H
#define GB_SOURCE_PREPROCESS_OBSTACLE_H

#include <stddef.h>

typedef enum gb_obstacle {
	GB_OBSTACLE_NONE,
	GB_OBSTACLE_BINARY,
	GB_OBSTACLE_ABSENT, /* from here on it is a source all the same */
	GB_OBSTACLE_SIGNED  /* from here on, the formats that their first bytes give away */
} gb_obstacle;

/* Judges by the first bytes, so gives only the signed formats. */
gb_obstacle gb_obstacle_of(const char *bytes, size_t size);
/* What the file is, such as "a Git LFS pointer". */
const char *gb_obstacle_name(gb_obstacle obstacle);

#endif

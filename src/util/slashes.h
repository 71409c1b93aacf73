/* Paths as Windows spells them. */
#ifndef GB_UTIL_SLASHES_H
#define GB_UTIL_SLASHES_H

#include <string.h>

/* Turns every backslash into a slash. Accepts NULL, the data of an empty gb_buf. */
static inline void gb_forward_slashes(char *path)
{
	while (path != NULL && (path = strchr(path, '\\')) != NULL)
		*path = '/';
}

#endif

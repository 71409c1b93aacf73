/* Repository paths: separated by `/`, with none at either end. The root is "". */
#ifndef GB_UTIL_PATH_H
#define GB_UTIL_PATH_H

#include "util/buf.h"

const char *gb_path_basename(const char *path);
/* The length of the directory part, without its slash; 0 at the root. */
size_t gb_path_directory_size(const char *path);
/* What follows the base name's last dot, or "". */
const char *gb_path_extension(const char *path);
/* Whether `path` is `directory` or lies below it. */
bool gb_path_is_within(const char *path, const char *directory);
/* Whether `end` is the last few whole components of `path`. */
bool gb_path_ends_with(const char *path, size_t size, const char *end, size_t end_size);
/* The length of the whole components in which both paths end. */
size_t gb_path_shared_end_size(const char *a, const char *b);
/* Whether `external` is a <spelling> that `path` ends in. */
bool gb_path_is_spelled(const char *path, const char *external);

/*
 * Sets `out` to `relative` as seen from the first `base_size` bytes of `base`, without `.`, `..`
 * or doubled slashes. False if that leaves the repository.
 */
bool gb_path_join(gb_buf *out, const char *base, size_t base_size, const char *relative);

/* Turns every backslash into a slash. Accepts NULL, the data of an empty gb_buf. */
void gb_forward_slashes(char *path);

#endif

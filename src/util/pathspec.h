/*
 * Path patterns as git spells them, relative to the repository's root. A pattern matches the file
 * it names and everything below the directory it names, and `*` also matches slashes.
 */
#ifndef GB_UTIL_PATHSPEC_H
#define GB_UTIL_PATHSPEC_H

#include "util/array.h"

/* Borrows its strings. {0} selects everything. */
typedef struct gb_pathspec {
	gb_strings include;
	gb_strings exclude;
} gb_pathspec;

bool gb_pattern_has_wildcard(const char *pattern);
bool gb_pattern_matches(const char *pattern, const char *path);
bool gb_patterns_match(const gb_strings *patterns, const char *path);

bool gb_pathspec_is_empty(const gb_pathspec *spec);
bool gb_pathspec_matches(const gb_pathspec *spec, const char *path);
/* False only if nothing below `directory` can match, so that a walk may skip it. */
bool gb_pathspec_may_match_below(const gb_pathspec *spec, const char *directory);
void gb_pathspec_release(gb_pathspec *spec);

#endif

/*
 * A list of patterns for nodes, as rules spell it: `include/, !include/detail/,
 * <boost/config.hpp>`. A pattern in angle brackets matches only external headers, any other only
 * repository paths.
 */
#ifndef GB_GRAPH_PATTERN_H
#define GB_GRAPH_PATTERN_H

#include "util/arena.h"
#include "util/pathspec.h"

/* The trimmed text up to `separator`, or NULL when out of memory. *rest is NULL after the last. */
char *gb_next_part(gb_arena *strings, const char **rest, char separator);

/* Appends the patterns of one comma-separated value; those after `!` go to `exclude`. */
int gb_patterns_parse(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err);

bool gb_node_pattern_matches(const char *pattern, const char *name);
bool gb_node_patterns_match(const gb_strings *patterns, const char *name);
/* With no positive pattern, every repository path that is not excluded is selected. */
bool gb_patterns_select(const gb_pathspec *patterns, const char *name);

#endif

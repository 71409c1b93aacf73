/*
 * The one matcher for paths and for the names of nodes; docs/sources.md is its manual.
 *
 * gb_pattern_parse() takes the marks off a spelling such as `:(top,exclude)src/x`. What remains is
 * a *plain* pattern, which is what the other functions take unless they say otherwise.
 */
#ifndef GB_GRAPH_PATTERN_H
#define GB_GRAPH_PATTERN_H

#include "graph/graph.h"
#include "util/arena.h"
#include "util/buf.h"

typedef struct gb_pattern {
	const char *plain; /* the end of the spelling */
	bool negated;
	bool from_root;
} gb_pattern;

/* GB_EUNSUPPORTED for git's magic words other than `top` and `exclude`. */
int gb_pattern_parse(gb_pattern *out, const char *spelling, gb_error *err);

/* Borrows its strings. {0} selects everything. */
typedef struct gb_pathspec {
	gb_strings include;
	gb_strings exclude;
} gb_pathspec;

bool gb_pattern_has_wildcard(const char *pattern);
/* Matches the file that it names and all below the directory; `*` also matches slashes. */
bool gb_pattern_matches(const char *pattern, const char *path);
bool gb_patterns_match(const gb_strings *patterns, const char *path);

int gb_pathspec_add(gb_pathspec *spec, gb_pattern pattern);
bool gb_pathspec_is_empty(const gb_pathspec *spec);
bool gb_pathspec_matches(const gb_pathspec *spec, const char *path);
/* The same for a class, which its file stands for too. `file` may be NULL. */
bool gb_pathspec_matches_class(const gb_pathspec *spec, const char *name, const char *file);
/* False only if nothing below `directory` can match, so that a walk may skip it. */
bool gb_pathspec_may_match_below(const gb_pathspec *spec, const char *directory);
void gb_pathspec_release(gb_pathspec *spec);

/* The trimmed text up to `separator`, or NULL when out of memory. *rest is NULL after the last. */
char *gb_next_part(gb_arena *strings, const char **rest, char separator);
/* Appends a rule's value: spellings from the root, separated by commas. */
int gb_patterns_parse(gb_pathspec *out, gb_arena *strings, const char *value, gb_error *err);

/*
 * For the names of nodes: a pattern in angle brackets matches only external headers, and any other
 * only paths. A single pattern may have GB_ALL_BUT before it.
 */
#define GB_ALL_BUT ":!"
bool gb_node_pattern_matches(const char *pattern, const char *name);
bool gb_node_patterns_match(const gb_strings *patterns, const char *name);
/* With no positive pattern, every path that is not excluded is selected, but no external header. */
bool gb_patterns_select(const gb_pathspec *patterns, const char *name);

/*
 * The search of `--to`, where a pattern may start at any component of a path or of a header's
 * spelling. Takes spellings; one that does not parse matches nothing.
 */
bool gb_search_finds(const gb_strings *spellings, const char *name);
/* Whether a negation among the spellings rules the name out. */
bool gb_search_excludes(const gb_strings *spellings, const char *name);

bool gb_pattern_matches_a_node(const char *pattern, const gb_graph *graph);
/* For a pattern that matches no node: sets `out` to a similar one that does, or returns false. */
bool gb_pattern_suggest(gb_buf *out, const char *pattern, const gb_graph *graph);

#endif

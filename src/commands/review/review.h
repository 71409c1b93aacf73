/*
 * What a regeneration of committed graphs really changed. Two sites are compared at a time, in
 * layers that each use only those before them:
 *
 *   findings.c   the result
 *   facts.c      what all the graphs of each site show together
 *   pairing.c    which folder and graph of the old side is which of the new
 *   twins.c      which name of the old side is which of the new
 *   presence.c   whether an edge that one side draws exists on the other
 *   judge.c      the changes that each pair of graphs shows, and its status
 */
#ifndef GB_COMMANDS_REVIEW_REVIEW_H
#define GB_COMMANDS_REVIEW_REVIEW_H

#include "commands/review/findings.h"
#include "git/revision.h"
#include "graph/pattern.h"

/*
 * `paths` picks graphs by their files or their subjects, and may be NULL. The review keeps its
 * sites open: free it after making the next one, and what they share is parsed once.
 */
int gb_review_run(gb_review **out, gb_site_cache *cache, gb_review_input before,
                  gb_review_input after, const gb_pathspec *paths, gb_error *err);

/* Likewise, but without the graphs whose file names say that they draw classes or functions. */
int gb_review_paths(gb_review **out, gb_site_cache *cache, gb_review_input before,
                    gb_review_input after, gb_error *err);

/* Sets `unseen`, `redrawn` and the `causes` of the changes, for a review of two commits. */
int gb_review_find_causes(gb_review *review, gb_cause_finder *finder, gb_commit *before,
                          gb_commit *after, bool skips_directories, gb_error *err);

/*
 * What a commit changed since its first parent, with the causes unless `finder` is NULL. `only` is
 * NULL, or the path of one graph's file: then only that graph is judged, and only the graphs of the
 * nodes at its changes are read. Free `out` also after a failure.
 */
int gb_review_commit(gb_review **out, gb_site_cache *cache, gb_cause_finder *finder,
                     gb_commit *commit, const char *only, gb_error *err);

/* Whether the include is at the root of this graph, which is a map that cannot show it. */
bool gb_review_graph_hides(const gb_review_graph *graph, const gb_dependency *include);

/* Whether one side has any graph that `paths` picks. */
int gb_review_has_graphs(bool *out, gb_site_cache *cache, gb_review_input input,
                         const gb_pathspec *paths, gb_error *err);

/*
 * Appends the commits along first parents that touch a file named as Doxygen names graphs, newest
 * first. Nothing is parsed.
 */
int gb_review_regenerations(gb_commits *out, gb_repo *repo, gb_range range, gb_error *err);

#endif

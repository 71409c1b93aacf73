/*
 * What a header includes for someone who includes nothing else and sets no macro: the preprocessor
 * starts with the toolchain's macros, even the built-in profile's, and those that the options give.
 * Only the files that a walk enters are read.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_DEFAULT_BUILD_H
#define GB_SOURCE_LIVE_GRAPH_DEFAULT_BUILD_H

#include "git/commit.h"
#include "source/options.h"

typedef struct gb_default_build gb_default_build;

/* Borrows `options`, which must not be Doxygen's, and `graph`, which they made from `commit`. */
int gb_default_build_new(gb_default_build **out, gb_repo *repo, const gb_source_options *options,
                         const gb_commit *commit, const gb_graph *graph, gb_error *err);
void gb_default_build_free(gb_default_build *build);

typedef struct gb_taken_edges {
	gb_ids sure;
	gb_ids unsure; /* their branch rests on what cannot be known; one may be in both lists */
	gb_ids
	    beyond; /* nodes that it reaches by an include that is no edge, as when a macro names it */
} gb_taken_edges;

/* *out lasts until the next call. `language` is that of a header whose name does not say. */
int gb_default_build_walk(const gb_taken_edges **out, gb_default_build *build, uint32_t header,
                          gb_weighed_as language, gb_error *err);

#endif

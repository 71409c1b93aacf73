/*
 * The origin of an edge is found as blame finds a line's: while some parent has the edge, under
 * that parent's file names, go to the first such parent. History is read only as far back as
 * needed.
 */
#ifndef GB_HISTORY_ORIGIN_H
#define GB_HISTORY_ORIGIN_H

#include "history/timeline.h"

typedef struct gb_origin_options {
	/*
	 * Or NULL. What `base` reaches is not searched: an edge that comes from there is credited to
	 * the oldest commit on its way that renamed one of its ends or merged it in, else to none.
	 */
	gb_commit *base;
	bool first_parent;
	/* Or NULL. A parent has edge number `index` only if this holds too, under the parent's names.
	 */
	bool (*counts)(void *context, size_t index, const char *from, const char *to);
	void *context;
} gb_origin_options;

/*
 * Sets the `commit` of each edge, given by its names in `tip`. It is NULL for an edge that `tip`
 * lacks, that is not committed yet, or whose trail ends at an unreadable file. A commit with
 * `boundary` set means "this one or older". `options` may be NULL.
 */
int gb_origins_find(gb_dependency *edges, size_t count, gb_timeline *timeline, gb_commit *tip,
                    const gb_origin_options *options, gb_error *err);

/* Appends all edges of `graph`, which is `tip`'s or a part of it, in its order, with origins. */
int gb_origins_of_graph(gb_dependencies *out, const gb_graph *graph, gb_timeline *timeline,
                        gb_commit *tip, gb_error *err);

#endif

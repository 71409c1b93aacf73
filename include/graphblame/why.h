/* How one file reaches another, and since when: the answers of `graphblame why`. */
#ifndef GRAPHBLAME_WHY_H
#define GRAPHBLAME_WHY_H

#include "graphblame/snapshot.h"

typedef struct gb_explanation gb_explanation;

/*
 * Finds the `most_routes` shortest routes of includes, from 1 to 1000. `from` and `to` are files or
 * directories, by their path or the unique end of it, or patterns; `to` may be <external>.
 * GB_ENOTFOUND for an unknown revision or name; GB_EINVALID for an ambiguous name.
 */
GB_API int gb_repository_why(gb_explanation **out, gb_repository *repository, const char *revision,
                             const char *from, const char *to, size_t most_routes, gb_error *err);
GB_API void gb_explanation_free(gb_explanation *explanation);

/* The two ends, in full. */
GB_API const char *gb_explanation_from(const gb_explanation *explanation);
GB_API const char *gb_explanation_to(const gb_explanation *explanation);

/* Routes count from 0, the shortest first. There are none if `to` is out of reach. */
GB_API size_t gb_explanation_route_count(const gb_explanation *explanation);
GB_API bool gb_explanation_has_more_routes(const gb_explanation *explanation);
/* A route's edges count from 0, starting at `from`. Each has the commit that added it. */
GB_API size_t gb_explanation_route_length(const gb_explanation *explanation, size_t route);
GB_API const gb_dependency *gb_explanation_route_edge(const gb_explanation *explanation,
                                                      size_t route, size_t edge);

/*
 * The commit since which `to` has been within reach without a break, along first parents. NULL if
 * it is out of reach, or if an unreadable file hides the answer.
 */
GB_API const gb_commit *gb_explanation_since(const gb_explanation *explanation);
/* The same or, if that is a merge, the commit of its branch that completed the route. */
GB_API const gb_commit *gb_explanation_completed_by(const gb_explanation *explanation);

/* The fewest edges that must all go to cut every route. They count from 0. */
GB_API size_t gb_explanation_cut_count(const gb_explanation *explanation);
GB_API const gb_dependency *gb_explanation_cut(const gb_explanation *explanation, size_t index);

/* Without a route: how many includes or files on the way are unknown, and so may hide one. */
GB_API size_t gb_explanation_unfollowed_count(const gb_explanation *explanation);

#endif

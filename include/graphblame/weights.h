/*
 * What the build weighs, and which commits changed that: the answers of `graphblame drift`. The
 * weight of a translation unit is an estimate of the non-blank bytes that the compiler gets after
 * preprocessing, and a project's is the sum over its units.
 */
#ifndef GRAPHBLAME_WEIGHTS_H
#define GRAPHBLAME_WEIGHTS_H

#include "graphblame/snapshot.h"

typedef struct gb_weighing gb_weighing;

/* Weighs one revision, with the profile that sources.toolchain names or else the built-in one. */
GB_API int gb_repository_weigh(gb_weighing **out, gb_repository *repository, const char *revision,
                               gb_error *err);
GB_API void gb_weighing_free(gb_weighing *weighing);

GB_API uint64_t gb_weighing_total(const gb_weighing *weighing);
/* The name of the toolchain profile. */
GB_API const char *gb_weighing_toolchain(const gb_weighing *weighing);
/* The graph that was weighed. It numbers the nodes and edges below. */
GB_API const gb_snapshot *gb_weighing_graph(const gb_weighing *weighing);

/* Whether the node is a translation unit, and so part of the total. */
GB_API bool gb_weighing_node_is_unit(const gb_weighing *weighing, size_t node);
/* False for a file that could not be scanned, and for an external header that the profile lacks. */
GB_API bool gb_weighing_node_is_weighed(const gb_weighing *weighing, size_t node);
/* The weight of a file or an external header, as if it were compiled by itself. */
GB_API uint64_t gb_weighing_node_weight(const gb_weighing *weighing, size_t node);
/* The weight that units read only through the edge, and would be spared without it. */
GB_API uint64_t gb_weighing_edge_weight(const gb_weighing *weighing, size_t edge);

/* The external headers that some unit reads and the profile lacks. They count from 0, by name. */
GB_API size_t gb_weighing_unweighed_count(const gb_weighing *weighing);
GB_API const char *gb_weighing_unweighed(const gb_weighing *weighing, size_t index);

/* The commits that changed the project's weight. */
typedef struct gb_weight_steps gb_weight_steps;

/*
 * Follows `range` along first parents. It is REV for all of that history, A..B, or A...B from the
 * merge base. A root commit is no step.
 */
GB_API int gb_repository_drift(gb_weight_steps **out, gb_repository *repository, const char *range,
                               gb_error *err);
GB_API void gb_weight_steps_free(gb_weight_steps *steps);

/* Steps count from 0, the largest rise first and the largest saving last. */
GB_API size_t gb_weight_steps_count(const gb_weight_steps *steps);
GB_API const gb_commit *gb_weight_steps_commit(const gb_weight_steps *steps, size_t step);
/* The commit's change of the weight, and the weight after it. */
GB_API int64_t gb_weight_steps_change(const gb_weight_steps *steps, size_t step);
GB_API uint64_t gb_weight_steps_total(const gb_weight_steps *steps, size_t step);
/* The part of the change that fell on units which were there before and after. */
GB_API int64_t gb_weight_steps_existing(const gb_weight_steps *steps, size_t step);
/*
 * The include that explains most: an added one if the weight rose, and a removed one if it fell.
 * In a merge it has the commit of a branch. NULL if none does.
 */
GB_API const gb_dependency *gb_weight_steps_include(const gb_weight_steps *steps, size_t step);
/* The file whose own code explains more than any include; or NULL. */
GB_API const char *gb_weight_steps_edited(const gb_weight_steps *steps, size_t step);

#endif

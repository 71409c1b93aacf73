/*
 * Which includes can go, judged without a compiler from what files declare and name. Every #if
 * branch and every file counts, whatever the sources' macros and exclusions; those only decide
 * which includes are offered, and their weights.
 */
#ifndef GB_TRIM_TRIM_H
#define GB_TRIM_TRIM_H

#include "graph/pattern.h"
#include "trim/project.h"
#include "trim/removal.h"

/* Its results borrow their names from it. */
typedef struct gb_trimmer gb_trimmer;

/*
 * Sources are read when a verdict needs them. Those that `other`, which may be NULL, has read by
 * now are borrowed from it. Weights are 0 unless the sources were opened for weighing.
 */
int gb_trimmer_open(gb_trimmer **out, gb_sources *sources, const gb_commit *commit,
                    const gb_trimmer *other, gb_error *err);
void gb_trimmer_free(gb_trimmer *trimmer);
const gb_trim_project *gb_trimmer_project(const gb_trimmer *trimmer);

/*
 * Judges one include by itself. Returns 1 and fills `out`, whose additions the caller releases, or
 * 0 if the file uses the include or has none such. After a failure the trimmer can only be freed.
 */
int gb_trimmer_judge(gb_removal *out, gb_trimmer *trimmer, const char *from, const char *to,
                     gb_error *err);

typedef GB_ARRAY(gb_removal) gb_removals;

typedef struct gb_trim_options {
	const gb_pathspec *paths; /* the files to remove includes from; NULL for all */
	size_t most;              /* removals; 0 for all */
	bool weighs_doubtful;
} gb_trim_options;

/* Both lists have the heaviest first. */
typedef struct gb_trim_plan {
	gb_removals removals; /* one patch: their weights add up to the whole saving */
	gb_removals doubtful; /* each weighed alone, if at all */
	size_t left_out;      /* could go too, but for `most` */
	uint64_t before;      /* the weight of the project */
	uint64_t after;
} gb_trim_plan;

/* Call it last: it leaves the trimmer's project trimmed. Release `out` also after a failure. */
int gb_trimmer_plan(gb_trim_plan *out, gb_trimmer *trimmer, const gb_trim_options *options,
                    gb_error *err);
void gb_trim_plan_release(gb_trim_plan *plan);

#endif

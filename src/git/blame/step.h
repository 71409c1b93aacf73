/* One step of the walk: the suspects that a commit changed pass to its parents what those had. */
#ifndef GB_GIT_BLAME_STEP_H
#define GB_GIT_BLAME_STEP_H

#include "git/blame.h"
#include "git/blame/suspect.h"

/* Start one at {0} and set the first four. */
typedef struct gb_blame_step {
	gb_blame *blame;
	const gb_blame_options *options;
	gb_commit *commit;
	uint32_t parent_count; /* of those that are followed, which are loaded */

	gb_caseload changed; /* afterwards each holds only the lines that are the commit's own */
	/* For each of `changed`, its file in each parent; without a path where there is none. */
	GB_ARRAY(gb_suspect) earlier;
} gb_blame_step;

/* Takes out of `caseload` the suspects that differ from the first parent's, and settles them. */
int gb_blame_step_run(gb_blame_step *step, gb_caseload *caseload, gb_error *err);
void gb_blame_step_release(gb_blame_step *step);

static inline gb_suspect *gb_blame_step_earlier(const gb_blame_step *step, size_t suspect)
{
	return step->earlier.items + suspect * step->parent_count;
}

#endif

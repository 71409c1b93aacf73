/* What a regeneration changed besides its graphs: the text of its pages, and its other files. */
#ifndef GB_COMMANDS_REVIEW_PAGES_H
#define GB_COMMANDS_REVIEW_PAGES_H

#include "commands/review/excerpt.h"
#include "commands/review/files.h"
#include "graph/pattern.h"

typedef struct gb_reviewed_page {
	gb_review_status status;
	const char *path;     /* the new side's, unless it lacks the page */
	const char *old_path; /* NULL if the old side lacks it */
	const char *title;    /* or "" */
	const char *problem;  /* of an unknown page */
	gb_excerpt excerpt;   /* of a changed one */
} gb_reviewed_page;

/* Start one at {0}. */
typedef struct gb_page_review {
	GB_ARRAY(gb_reviewed_page) pages; /* all but the noise, by path */
	size_t totals[GB_REVIEW_STATUSES];
	size_t files[GB_PARTS]; /* how many differ */
	gb_arena strings[GB_MAX_JOBS];
} gb_page_review;

/* `repo` may be NULL if both sides are on disk. `paths` picks files. Release `out` in any case. */
int gb_page_review_run(gb_page_review *out, gb_repo *repo, const gb_runtime *runtime,
                       const gb_review_input inputs[2], const gb_pathspec *paths, gb_error *err);
void gb_page_review_release(gb_page_review *review);

/* How many pages differ. */
size_t gb_page_review_count(const gb_page_review *review);

#endif

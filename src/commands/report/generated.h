/* The data about committed graphs: their regenerations, newest first, and where to read more. */
#ifndef GB_COMMANDS_REPORT_GENERATED_H
#define GB_COMMANDS_REPORT_GENERATED_H

#include "commands/report/data.h"
#include "commands/review/review.h"

/* Start one at {0}, and release it also after a failure. */
typedef struct gb_regenerations {
	gb_commits commits;
	gb_site_cache *cache; /* NULL until they are listed */
	gb_review *review;    /* the latest, which the next shares parsed files with */
	json_t *rows;         /* of those reviewed so far, without their commits */
	size_t graphs;        /* that differ, over those */
	size_t noise;
} gb_regenerations;

/* Does nothing the second time. */
int gb_regenerations_list(gb_regenerations *self, gb_repo *repo, gb_range docs, gb_error *err);
void gb_regenerations_release(gb_regenerations *self);

/* For a folder: as many as fit, with the pages of their reviews, and the blame pages. */
int gb_report_write_generated(gb_report_site *site, gb_error *err);
/*
 * For a server: the first `least` regenerations, and as many more as were reviewed before or make
 * up a short piece of work. `folders` are the sites at the tip.
 */
int gb_report_write_some_generated(gb_report_site *site, gb_regenerations *regenerations,
                                   size_t least, const gb_strings *folders, gb_error *err);

#endif

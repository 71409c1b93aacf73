/* The source line and commit behind a change in a committed graph. */
#ifndef GB_CAUSE_CAUSE_H
#define GB_CAUSE_CAUSE_H

#include "cause/provenance.h"
#include "cause/query.h"

/* Keeps the source graphs that it has built, so ask one finder for all changes. */
typedef struct gb_cause_finder gb_cause_finder;

/* Reads nothing yet. Copies `options`. */
int gb_cause_finder_new(gb_cause_finder **out, gb_repo *repo, const gb_cause_options *options);
void gb_cause_finder_free(gb_cause_finder *finder);
const gb_cause_options *gb_cause_finder_options(const gb_cause_finder *finder);
/* Whether sources could not be read. From then on it finds nothing. */
bool gb_cause_finder_has_given_up(const gb_cause_finder *finder);

/* As gb_generated_from(), and remembered. */
int gb_cause_finder_sources(gb_provenance *out, gb_cause_finder *finder, gb_commit *docs,
                            gb_error *err);

/* As gb_source_renames(), through the finder of the options if they have one. They may be NULL. */
int gb_cause_find_renames(gb_renames *out, gb_arena *paths, const gb_cause_options *options,
                          gb_range sources, bool directories, gb_error *err);

/*
 * Appends the edges that came or went and so made the change; none if the sources are not
 * found or do not explain it. Their strings live as long as the finder. Sources that cannot be
 * read are a warning.
 */
int gb_cause_find(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                  gb_error *err);

/* It may use the repository and the finder, but ask nothing about classes. */
typedef struct gb_cause_job {
	int (*run)(void *context, gb_error *err);
	void *context;
	bool is_long; /* it likely outlasts the reading, which then leaves it a core */
} gb_cause_job;

/*
 * Runs `job`. If there are several cores, it meanwhile reads the classes that questions between
 * these commits of the documentation will need. That changes no answer.
 */
int gb_cause_read_classes_during(gb_cause_finder *finder, const gb_range *docs, size_t count,
                                 gb_cause_job job, gb_error *err);

#endif

/*
 * What a report is made from, and the values of its data files, which report-data.js describes.
 * In them, names and commits are indexes into two lists. All parts of a folder share the lists,
 * which grow as they are written. A part that is served has its own, and marks each index as one.
 */
#ifndef GB_COMMANDS_REPORT_DATA_H
#define GB_COMMANDS_REPORT_DATA_H

#include "commands/check/check.h"
#include "commands/drift/drift.h"
#include "draw/render.h"
#include "output/doubts.h"
#include "output/html.h"
#include "output/json.h"

typedef struct gb_report {
	const char *title;
	const char *spelling; /* of the range */
	const char *dates;    /* "since 2024-01-01", or NULL */
	gb_range range;
	gb_timeline *timeline;
	const gb_drift *drift;
	const gb_doubts *doubts;
	const gb_check_result *check; /* NULL if there are no rules */
	gb_range docs;                /* the history of the committed graphs; may have no tip */
} gb_report;

typedef struct gb_report_site {
	const gb_report *report;
	const gb_writer *writer;
	const gb_folder *folder; /* NULL for one part that is served: it goes to `writer`, uncapped */
	const char *version;     /* of a served report */
	gb_json json;            /* remembers a failure while values are built */
	gb_table names;
	gb_table commit_ids;
	gb_commits commits;
	json_t *name_marks; /* when served: the value for each index, so that it is made once */
	json_t *commit_marks;
	bool has_graphs; /* committed ones */

	bool draws_whole; /* a served picture has all its boxes, not only the chief ones */
	gb_renderer *renderer;
	json_t *pictures;      /* the list of those that were drawn */
	json_t *sent_pictures; /* what is known of each before its layout */
} gb_report_site;

void gb_report_site_release(gb_report_site *site);

/* How many of something to give: `cap` in a folder, and all when served. */
static inline size_t gb_report_cap(const gb_report_site *site, size_t cap)
{
	return site->folder != NULL ? cap : SIZE_MAX;
}

/* New values. */
json_t *gb_report_name(gb_report_site *site, const char *name);
json_t *gb_report_names(gb_report_site *site, const gb_strings *names);
json_t *gb_report_commit(gb_report_site *site, gb_commit *commit);
json_t *gb_report_pair(gb_report_site *site, const char *from, const char *to);
/* A pair that also tells whether the edge is guessed, and its kind. */
json_t *gb_report_include(gb_report_site *site, const gb_dependency *edge);
json_t *gb_report_edge(gb_report_site *site, const gb_dependency *edge);
json_t *gb_report_edges(gb_report_site *site, const gb_dependencies *edges);
/* With control characters spelled out, as everywhere else. NULL gives null. */
json_t *gb_report_text(const char *text);

/* Sets "added", "removed" and "renamed". */
void gb_report_set_delta(gb_report_site *site, json_t *object, const gb_delta *delta);

/* Writes data/PART.js, data/PART-NUMBER.js or the served part, and frees `value`. */
int gb_report_write(gb_report_site *site, const char *part, json_t *value, gb_error *err);
int gb_report_write_numbered(gb_report_site *site, const char *part, size_t number, json_t *value,
                             gb_error *err);

/* The same for a value that the caller has printed, as one too large to hold. It frees nothing. */
int gb_report_write_printed(gb_report_site *site, const char *part, const gb_buf *value,
                            gb_error *err);

/* Writes the two lists of a folder. Call it last, since all the views add to them. */
int gb_report_write_lists(gb_report_site *site, gb_error *err);

#endif

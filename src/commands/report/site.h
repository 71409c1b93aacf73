/*
 * What the parts of the report share. assets/report-data.js describes the data that they write,
 * in which names and commits are indexes of two lists that grow meanwhile.
 */
#ifndef GB_COMMANDS_REPORT_SITE_H
#define GB_COMMANDS_REPORT_SITE_H

#include "commands/report/report.h"
#include "draw/render.h"
#include "output/html.h"
#include "output/json.h"

typedef struct gb_report_site {
	const gb_report *report;
	const gb_writer *writer;
	const gb_folder *folder;
	gb_json json; /* remembers a failure while values are built */
	gb_table names;
	gb_table commit_ids;
	gb_commits commits;
	bool has_graphs; /* committed ones */

	gb_renderer *renderer;
	json_t *pictures;      /* the list of those that were drawn */
	json_t *sent_pictures; /* what is known of each before its layout */
} gb_report_site;

/* New values. */
json_t *gb_report_name(gb_report_site *site, const char *name);
json_t *gb_report_names(gb_report_site *site, const gb_strings *names);
json_t *gb_report_commit(gb_report_site *site, gb_commit *commit);
json_t *gb_report_pair(gb_report_site *site, const char *from, const char *to);
json_t *gb_report_edge(gb_report_site *site, const gb_dependency *edge);
json_t *gb_report_edges(gb_report_site *site, const gb_dependencies *edges);
/* With control characters spelled out, as everywhere else. NULL gives null. */
json_t *gb_report_text(const char *text);

/* Sets "added", "removed" and "renamed". */
void gb_report_set_delta(gb_report_site *site, json_t *object, const gb_delta *delta);

/* Writes data/PART.js, or data/PART-NUMBER.js, and frees `value`. */
int gb_report_write(gb_report_site *site, const char *part, json_t *value, gb_error *err);
int gb_report_write_numbered(gb_report_site *site, const char *part, size_t number, json_t *value,
                             gb_error *err);

int gb_report_write_overview(gb_report_site *site, gb_error *err);
int gb_report_write_files(gb_report_site *site, gb_error *err);
int gb_report_write_history(gb_report_site *site, gb_error *err);
/* Gives the directory graphs of all the slider's stops in one, with their counts summed. */
int gb_report_write_directories(gb_graph **all_stops, gb_report_site *site, gb_error *err);
int gb_report_write_pictures(gb_report_site *site, const gb_graph *all_stops, gb_error *err);
int gb_report_write_generated(gb_report_site *site, gb_error *err);
/* Sets "blame" in `object`. `newest` is the newest regeneration, or NULL. */
int gb_report_write_blame(gb_report_site *site, json_t *object, gb_commit *newest, gb_error *err);
/* Last, since all the others add to the lists. */
int gb_report_write_lists(gb_report_site *site, gb_error *err);

int gb_report_draw(gb_report_site *site, const gb_layout_input *picture, const char *kind,
                   const char *subject, gb_error *err);
int gb_report_draw_directories(gb_report_site *site, const gb_graph *all_stops, gb_error *err);

/* The hidden folder that a report is written into before it replaces the earlier one. */
typedef struct gb_report_draft {
	gb_folder destination;
	gb_buf path;
	gb_folder folder;
} gb_report_draft;

int gb_report_draft_open(gb_report_draft *out, const char *path, gb_error *err);
int gb_report_draft_publish(const gb_report_draft *draft, gb_error *err);
/* Removes what was not published. Call it also after a failed open. */
void gb_report_draft_close(gb_report_draft *draft);

#endif

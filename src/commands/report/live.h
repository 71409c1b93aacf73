/*
 * A report that stays in memory and makes each part when it is asked for, without a folder's caps.
 * A part holds its own names and commits, so it means the same whatever was asked before it.
 * Parts of two reports fit together if they name the same version.
 */
#ifndef GB_COMMANDS_REPORT_LIVE_H
#define GB_COMMANDS_REPORT_LIVE_H

#include "git/range_iterator.h"
#include "output/writer.h"
#include "session/session.h"

typedef struct gb_live_report gb_live_report;

/* Borrowed for as long as the report lives. */
typedef struct gb_live_report_options {
	const char *title;
	const char *spelling; /* of the range */
	gb_range range;
	gb_range docs;    /* the history of the committed graphs */
	gb_strings sites; /* the folders at its tip */
} gb_live_report_options;

/* Reads the history. Free *out also after a failure. */
int gb_live_report_open(gb_live_report **out, gb_session *session,
                        const gb_live_report_options *options, gb_error *err);
void gb_live_report_free(gb_live_report *live);

/* The parts are those of report-data.js. */
typedef struct gb_report_part {
	const char *name;
	size_t number;       /* of a snapshot, or how many regenerations are wanted at least */
	const char *kind;    /* of a picture */
	const char *subject; /* of a picture, as the page shows it */
	bool is_whole;       /* of a picture: with all boxes */
} gb_report_part;

/* Prints one part as JSON. GB_ENOTFOUND if there is no such part. */
int gb_live_report_write(const gb_writer *writer, gb_live_report *live, const gb_report_part *part,
                         gb_error *err);
int gb_live_report_write_csv(const gb_writer *writer, const gb_live_report *live, gb_error *err);

#endif

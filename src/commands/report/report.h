/* The static site of `report`. */
#ifndef GB_COMMANDS_REPORT_REPORT_H
#define GB_COMMANDS_REPORT_REPORT_H

#include "commands/check/check.h"
#include "commands/drift/drift.h"
#include "output/writer.h"

typedef struct gb_report {
	const char *title;
	const char *spelling; /* of the range */
	gb_range range;
	gb_timeline *timeline;
	const gb_drift *drift;
	const gb_check_result *check; /* NULL if there are no rules */
	gb_range docs;                /* the history of the committed graphs */
} gb_report;

/* GB_EINVALID unless the folder is absent, empty or an earlier report. */
int gb_report_check_folder(const char *path, gb_error *err);

/*
 * Writes the site beside what the folder holds, and only then replaces an earlier report with it.
 * `writer` gives the repository and the links; nothing is written to it.
 */
int gb_write_report(const gb_writer *writer, const gb_report *report, const char *path,
                    gb_error *err);

#endif

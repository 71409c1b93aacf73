/* The static site of `report`. */
#ifndef GB_COMMANDS_REPORT_REPORT_H
#define GB_COMMANDS_REPORT_REPORT_H

#include "commands/report/data.h"

/* GB_EINVALID unless the folder is absent, empty or an earlier report. */
int gb_report_check_folder(const char *path, gb_error *err);

/*
 * Writes the site beside what the folder holds, and only then replaces an earlier report with it.
 * `writer` gives the repository and the links; nothing is written to it.
 */
int gb_write_report(const gb_writer *writer, const gb_report *report, const char *path,
                    gb_error *err);

#endif

/* The blame pages of a report's folder: for as many graph files as fit, the most telling first. */
#ifndef GB_COMMANDS_REPORT_BLAME_PAGES_H
#define GB_COMMANDS_REPORT_BLAME_PAGES_H

#include "commands/report/data.h"

/* Sets "blame" in `object`. `newest` is the newest regeneration, or NULL. */
int gb_report_add_blame(gb_report_site *site, json_t *object, gb_commit *newest, gb_error *err);

#endif

/* Each writes the data of one part of the report. */
#ifndef GB_COMMANDS_REPORT_VIEWS_H
#define GB_COMMANDS_REPORT_VIEWS_H

#include "commands/report/data.h"

int gb_report_write_overview(gb_report_site *site, gb_error *err);
int gb_report_write_files(gb_report_site *site, gb_error *err);
int gb_report_write_history(gb_report_site *site, gb_error *err);
/* Gives the directory graphs of all the slider's stops in one, with their counts summed. */
int gb_report_write_directories(gb_graph **all_stops, gb_report_site *site, gb_error *err);
int gb_report_write_pictures(gb_report_site *site, const gb_graph *all_stops, gb_error *err);
int gb_report_write_generated(gb_report_site *site, gb_error *err);

#endif

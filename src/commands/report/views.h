/* Each writes the data of one part of the report. */
#ifndef GB_COMMANDS_REPORT_VIEWS_H
#define GB_COMMANDS_REPORT_VIEWS_H

#include "commands/report/data.h"

int gb_report_write_overview(gb_report_site *site, gb_error *err);
int gb_report_write_files(gb_report_site *site, gb_error *err);
int gb_report_write_history(gb_report_site *site, gb_error *err);

/* The stops of the directory view. Start one at {0}; the first call that needs a member makes it.
 */
typedef struct gb_report_slider {
	gb_tags stops;    /* one that is no release has no name */
	gb_graph *joined; /* the directory graphs of all stops in one, with their counts summed */
} gb_report_slider;

int gb_report_slider_join(gb_report_slider *slider, const gb_report_site *site, gb_error *err);
void gb_report_slider_release(gb_report_slider *slider);
int gb_report_write_directories(gb_report_site *site, gb_report_slider *slider, gb_error *err);
/* GB_ENOTFOUND past the last stop. */
int gb_report_write_snapshot(gb_report_site *site, gb_report_slider *slider, size_t index,
                             gb_error *err);

/* Those that a folder holds, and their list. */
int gb_report_write_pictures(gb_report_site *site, gb_report_slider *slider, gb_error *err);
/* For a server. `shown` is a name as the page has it; with nothing to draw, the value is null. */
int gb_report_write_directory_picture(gb_report_site *site, gb_report_slider *slider,
                                      const char *shown, gb_error *err);
int gb_report_write_file_picture(gb_report_site *site, const char *shown, bool backward,
                                 gb_error *err);

#endif

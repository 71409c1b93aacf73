/* Reading the history that a report is made from. */
#ifndef GB_COMMANDS_REPORT_MEASURE_H
#define GB_COMMANDS_REPORT_MEASURE_H

#include "commands/report/data.h"
#include "session/session.h"

/* Holds what a report points to. Start one at {0}, and release it also after a failure. */
typedef struct gb_report_findings {
	gb_source_view *view;
	gb_rules rules;
	gb_check_result check;
	gb_drift drift;
} gb_report_findings;

/* Fills in the timeline, the drift, the doubts and the check of a report that has its range. */
int gb_report_measure(gb_report_findings *out, gb_report *report, gb_doubts *doubts,
                      gb_session *session, gb_error *err);
void gb_report_findings_release(gb_report_findings *findings);

#endif

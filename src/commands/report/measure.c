#include "commands/report/measure.h"

int gb_report_measure(gb_report_findings *out, gb_report *report, gb_doubts *doubts,
                      gb_session *session, gb_error *err)
{
	const gb_drift_wanted wanted = {.sections = GB_DRIFT_EVERYTHING, .top = SIZE_MAX};
	const gb_pathspec all = {0};

	GB_TRY(gb_rules_parse(&out->rules, &session->config, err));
	if (!session->given.weighs)
		gb_session_close_view(session);
	session->given.weighs = true;
	GB_TRY(gb_session_timeline(&report->timeline, session, report->range.tip, err));
	out->view = gb_session_hold_view(session);
	GB_TRY(gb_drift_measure(&out->drift, report->timeline, report->range, &all, wanted, err));
	report->drift = &out->drift;
	if (!out->rules.implied) {
		GB_TRY(gb_check(&out->check, report->timeline, &out->rules,
		                (gb_range){.tip = report->range.tip}, err));
		report->check = &out->check;
	}
	report->doubts = doubts;
	GB_TRY(gb_drift_note_doubts(doubts, &out->drift, &all));
	return gb_doubts_resolve(doubts, report->timeline, err);
}

void gb_report_findings_release(gb_report_findings *findings)
{
	gb_check_result_release(&findings->check);
	gb_rules_release(&findings->rules);
	gb_drift_release(&findings->drift);
	gb_source_view_drop(findings->view);
}

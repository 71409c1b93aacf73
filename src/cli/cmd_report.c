#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/report/measure.h"
#include "commands/report/pages_branch.h"
#include "commands/report/report.h"
#include "git/range_iterator.h"
#include "util/text.h"

#include <time.h>

static const cli_option options[] = {
    {"docs", 0, "RANGE", "take the committed graphs from this branch or range, such as gh-pages",
     NULL},
    {"title", 0, "NAME", "call the project this (default: the repository's folder)", NULL},
    {0}};

static const cli_example examples[] = {
    {"report -o report", "the whole history; then open report/index.html"},
    {"report v1.0..v2.0 -o report", "what happened between two releases"},
    {"report --since '2 years ago' -o report", "recent commits"},
    {"report --docs gh-pages -o report", "with the graphs that another branch publishes"},
    {0}};

/* A page is read long after "2 years ago" was typed. */
static void put_date(gb_buf *out, const char *word, int64_t seconds)
{
	const time_t time = (time_t)seconds;
	struct tm local;
	char day[32];

	if (seconds != 0 && localtime_r(&time, &local) != NULL &&
	    strftime(day, sizeof day, "%Y-%m-%d", &local) > 0)
		gb_buf_printf(out, "%s%s %s", out->size > 0 ? " " : "", word, day);
}

/* Graphs that are all too new or too old are no reason to refuse the rest of the report. */
static int narrow_to_dates(gb_report *report, gb_buf *dates, cli_invocation *call, gb_error *err)
{
	const char *docs = cli_value(call, "docs");
	int64_t since;
	int64_t until;
	int rc;

	GB_TRY(cli_narrow_to_dates(&report->range, call, err));
	GB_TRY(cli_read_dates(&since, &until, call, err));
	put_date(dates, until != 0 ? "from" : "since", since);
	put_date(dates, since != 0 ? "to" : "until", until);
	GB_TRY(gb_buf_status(dates));
	report->dates = dates->size > 0 ? dates->data : NULL;
	if (docs == NULL)
		report->docs = report->range;
	if (docs == NULL || report->dates == NULL)
		return GB_OK;
	rc = gb_line_within_dates(&report->docs, call->session.repo, since, until, err);
	if (rc == GB_ENOTFOUND)
		report->docs = (gb_range){0};
	else
		GB_TRY(rc);
	if (report->docs.base == report->docs.tip)
		gb_warn(&call->session.runtime, "'%s' has no commit %s, so the report has no %s", docs,
		        report->dates, report->docs.tip != NULL ? "regenerations" : "committed graphs");
	return GB_OK;
}

static int read_arguments(gb_report *report, gb_buf *dates, cli_invocation *call, gb_error *err)
{
	const char *docs = cli_value(call, "docs");
	const char *title = cli_value(call, "title");

	GB_TRY(cli_read_arguments(call, err));
	if (!gb_pathspec_is_empty(&call->paths))
		return CLI_FAIL_USAGE(call, err, "report takes no paths; leave files out with --exclude");
	report->title = title != NULL ? title : gb_repo_name(call->session.repo);
	report->spelling = call->revisions[0].spelling;
	report->range = call->revisions[0].range;
	if (docs != NULL)
		GB_TRY(gb_range_resolve(&report->docs, call->session.repo, docs, err));
	return narrow_to_dates(report, dates, call, err);
}

static int suggest_docs_branch(const cli_invocation *call, const gb_report *report, gb_error *err)
{
	gb_tag branch = {0};

	if (!cli_given(call, "docs"))
		GB_TRY(gb_report_find_pages_branch(&branch, call->session.repo, err));
	if (branch.commit != NULL && branch.commit != report->docs.tip)
		gb_write_line(&call->writer, GB_STYLE_FAINT, "To add the graphs published on %s: --docs %s",
		              branch.name, branch.name);
	return GB_OK;
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_report_findings findings = {0};
	gb_buf dates = {0};
	gb_report report = {0};
	int rc;

	GB_STEP(read_arguments(&report, &dates, call, err));
	GB_STEP(gb_report_check_folder(call->output_path, err));
	GB_STEP(gb_session_links(&call->writer.links, &call->session, err));
	GB_STEP(gb_report_measure(&findings, &report, &call->doubts, &call->session, err));
	GB_STEP(gb_write_report(&call->writer, &report, call->output_path, err));
	gb_write_line(&call->writer, GB_STYLE_PLAIN, "Wrote the report. Open %s%sindex.html",
	              call->output_path, gb_ends_with(call->output_path, "/") ? "" : "/");
	rc = suggest_docs_branch(call, &report, err);
done:
	gb_report_findings_release(&findings);
	gb_buf_release(&dates);
	return rc;
}

const cli_command cli_report_command = {
    .name = "report",
    .group = CLI_GROUP_AUDIT,
    .position = 4,
    .summary = "all of it as a static site",
    .usage = "[RANGE] -o DIR",
    .description =
        "Writes a site to explore and to send to others: the project's weight over time, the "
        "commits that added and saved most, the costliest includes and headers, cycles, rule "
        "violations, the directory graph with a slider over releases, and each file's includes and "
        "history. Where graphs are committed, it adds their regenerations and blame pages.\n\n"
        "The site works from file:// and on any static host, and loads nothing from elsewhere. DIR "
        "must be new, empty or an earlier report.",
    .options = {options, cli_date_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_LINE,
    .output = CLI_OUTPUT_FOLDER,
    .run = run};

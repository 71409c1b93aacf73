#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/drift/output.h"

enum {
	DEFAULT_TOP = 5
};

static const cli_option options[] = {
    {"top", 'n', "N", "show N entries of each list in the text (default 5; 0 for all)", NULL},
    {"section", 0, "trend|jumps|headers|edges|cycles", "give only this section; may be repeated",
     NULL},
    {0}};

static const cli_example examples[] = {
    {"drift", "what grew over the whole history"},
    {"drift v1.0..v2.0 -- include", "the same for the public headers, between two releases"},
    {"drift --section jumps -o jumps.csv", "every jump, for a spreadsheet"},
    {0}};

static int read_view(gb_drift_view *view, const cli_invocation *call, gb_error *err)
{
	static const char *const sections[] = {"trend", "jumps", "headers", "edges", "cycles"};
	gb_strings given = {0};
	uint32_t top = DEFAULT_TOP;
	int rc;

	GB_STEP(cli_number(&top, call, "top", err));
	GB_STEP(cli_values(&given, call, "section"));
	view->top = top > 0 ? top : SIZE_MAX;
	view->sections = given.count > 0 ? 0 : GB_DRIFT_EVERYTHING;
	for (size_t i = 0; i < given.count; i++) {
		for (unsigned bit = 0; bit < GB_COUNT_OF(sections); bit++)
			view->sections |= strcmp(given.items[i], sections[bit]) == 0 ? 1U << bit : 0;
	}
done:
	GB_RELEASE(&given);
	return rc;
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_drift *drift, gb_drift_view view, gb_error *err);
} formats[] = {{{"text", 0}, gb_write_drift_text},
               {{"json", 0}, gb_write_drift_json},
               {{"csv", 0}, gb_write_drift_csv}};

static int warn_if_backwards(cli_invocation *call, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	if (range.base == NULL || range.base == range.tip)
		return GB_OK;
	rc = gb_range_commits(&commits, call->session.repo, range, true, err);
	if (rc == GB_OK && commits.count == 0)
		gb_warn(&call->session.runtime, "the range holds no commit; the older revision goes first");
	GB_RELEASE(&commits);
	return rc;
}

static int run(cli_invocation *call, gb_error *err)
{
	const gb_range *range = &call->revisions[0].range;
	gb_timeline *timeline;
	gb_drift drift = {0};
	gb_drift_view view;
	int rc;

	GB_STEP(read_view(&view, call, err));
	GB_STEP(cli_read_arguments(call, err));
	GB_STEP(warn_if_backwards(call, *range, err));
	GB_STEP(gb_session_timeline(&timeline, &call->session, range->tip, err));
	GB_STEP(gb_drift_measure(&drift, timeline, *range, &call->paths, err));
	GB_STEP(gb_require_paths_in_history(timeline, &call->paths, *range, err));
	GB_STEP(gb_drift_note_doubts(&call->doubts, &drift, &call->paths));
	GB_STEP(gb_doubts_resolve(&call->doubts, timeline, err));
	rc = formats[call->format].write(&call->writer, &drift, view, err);
done:
	gb_drift_release(&drift);
	return rc;
}

const cli_command cli_drift_command = {
    .name = "drift",
    .group = CLI_GROUP_SOURCES,
    .position = 5,
    .summary = "what grew, and which commits did it",
    .usage = "[RANGE] [-- PATH...]",
    .description =
        "Follows a range along first parents and shows the trend of files, edges, cycles and the "
        "bytes that all translation units pull in; the jumps, each with its commit and the include "
        "responsible; the headers whose reach grew or shrank most; and, at the end of the range, "
        "the costliest includes and each cycle with the commit that closed it.\n\n"
        "A file's reach is the number of repository files that it includes, directly or not. Jumps "
        "are ranked by the growth of the reach times the translation units that reach the file. "
        "With PATH, only those files count, also under their earlier names. A...B starts at the "
        "merge base, as in git diff.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_source_options},
    .examples = examples,
    .revisions = CLI_LINE,
    .run = run};

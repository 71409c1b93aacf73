#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/drift/output.h"

enum {
	DEFAULT_TOP = 5
};

static const cli_option options[] = {
    {"top", 'n', "N", "show N entries of every list in the text (0 for all)", NULL},
    {"section", 0, "steps|edges|rebuilds|units|headers|cycles|trend|jumps",
     "give only this section; may be repeated", NULL},
    {0}};

static const cli_example examples[] = {
    {"drift", "the verdict on the last year, and the heaviest commits of all time"},
    {"drift --since '2 years ago' --exclude '*_test.cc'", "recent commits, without the tests"},
    {"drift v1.0..v2.0 -- include", "the public headers, between two releases"},
    {"drift --section steps -o steps.csv", "every commit's change, for a spreadsheet"},
    {0}};

static int read_sections(unsigned *out, const cli_invocation *call)
{
	static const char *const names[] = {"trend",  "jumps", "headers",  "edges",
	                                    "cycles", "steps", "rebuilds", "units"};
	gb_strings given = {0};
	const int rc = cli_values(&given, call, "section");

	*out = 0;
	for (size_t i = 0; i < given.count; i++) {
		for (unsigned bit = 0; bit < GB_COUNT_OF(names); bit++)
			*out |= strcmp(given.items[i], names[bit]) == 0 ? 1U << bit : 0;
	}
	GB_RELEASE(&given);
	return rc;
}

static int read_wanted(gb_drift_wanted *wanted, const cli_invocation *call, gb_error *err)
{
	const bool is_text = call->format == 0;
	uint32_t top = DEFAULT_TOP;
	unsigned sections;

	GB_TRY(cli_number(&top, call, "top", err));
	GB_TRY(read_sections(&sections, call));
	wanted->is_brief = is_text && sections == 0 && !cli_given(call, "top");
	if (sections == 0)
		sections = wanted->is_brief ? GB_DRIFT_SUMMARY : GB_DRIFT_EVERYTHING;
	/* A reader is better served by the exact steps. */
	if (is_text && (sections & GB_DRIFT_JUMPS) != 0)
		sections = (sections & ~(unsigned)GB_DRIFT_JUMPS) | GB_DRIFT_STEPS;
	wanted->has_verdict = is_text;
	wanted->sections = sections;
	wanted->top = is_text && top > 0 ? top : SIZE_MAX;
	return GB_OK;
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_drift *drift, gb_drift_wanted wanted,
	             gb_error *err);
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
	gb_range *range = &call->revisions[0].range;
	gb_timeline *timeline;
	gb_drift drift = {0};
	gb_drift_wanted wanted;
	int rc;

	GB_STEP(read_wanted(&wanted, call, err));
	GB_STEP(cli_read_arguments(call, err));
	GB_STEP(warn_if_backwards(call, *range, err));
	GB_STEP(cli_narrow_to_dates(range, call, err));
	call->session.given.weighs = true;
	GB_STEP(gb_session_timeline(&timeline, &call->session, range->tip, err));
	GB_STEP(gb_drift_measure(&drift, timeline, *range, &call->paths, wanted, err));
	GB_STEP(gb_require_paths_in_history(timeline, &call->paths, *range, err));
	GB_STEP(gb_drift_note_doubts(&call->doubts, &drift, &call->paths));
	GB_STEP(gb_doubts_resolve(&call->doubts, timeline, err));
	rc = formats[call->format].write(&call->writer, &drift, wanted, err);
done:
	gb_drift_release(&drift);
	return rc;
}

const cli_command cli_drift_command = {
    .name = "drift",
    .group = CLI_GROUP_SOURCES,
    .position = 5,
    .summary = "what made the build heavier, and which commits did it",
    .usage = "[RANGE] [-- PATH...]",
    .description =
        "A translation unit's weight is the bytes that the compiler gets after preprocessing, "
        "external headers included, and the project's is their sum. drift follows a range along "
        "first parents. It says how the weight moved, which commits added and saved most and "
        "through which include, which includes cost most now, which headers caused most "
        "recompiling, and who closed each cycle.\n\n"
        "The text fits one screen; --top or --section gives more. With PATH, only those files "
        "count, also under their earlier names. A...B starts at the merge base, as in git diff.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_date_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_LINE,
    .run = run};

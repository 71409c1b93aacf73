#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/log/output.h"

static const cli_option options[] = {
    {"first-parent", 0, NULL, "follow only first parents; a merge then has all that it brought",
     NULL},
    {"author", 0, "REGEX", "only commits by a matching name or address; may be repeated", NULL},
    {"max-count", 'n', "N", "stop after N commits", NULL},
    {0}};

static int read_options(gb_log_options *out, cli_invocation *call, gb_error *err)
{
	GB_TRY(cli_read_kind(&out->directories, &out->depth, call, err));
	GB_TRY(cli_read_targets(&out->targets, call, err));
	GB_TRY(cli_values(&out->authors, call, "author"));
	GB_TRY(cli_read_dates(&out->since, &out->until, call, err));
	GB_TRY(cli_number(&out->limit, call, "max-count", err));
	GB_TRY(cli_read_arguments(call, err));
	out->mark_cycles = !call->session.given.classes;
	out->range = call->revisions[0].range;
	if (cli_given(call, "max-count") && out->limit == 0)
		out->range = (gb_range){.base = out->range.tip, .tip = out->range.tip};
	return GB_OK;
}

static int write_text(cli_invocation *call, gb_timeline *timeline, const gb_log_options *log,
                      gb_error *err)
{
	return gb_write_log_text(&call->writer, &call->doubts, timeline, log, cli_flag(call, "all"),
	                         err);
}

static int write_json(cli_invocation *call, gb_timeline *timeline, const gb_log_options *log,
                      gb_error *err)
{
	return gb_write_log_json(&call->writer, &call->doubts, timeline, log, err);
}

static const struct {
	cli_format format;
	int (*write)(cli_invocation *call, gb_timeline *timeline, const gb_log_options *log,
	             gb_error *err);
} formats[] = {{{"text", 0}, write_text}, {{"json", 0}, write_json}};

static int run(cli_invocation *call, gb_error *err)
{
	gb_log_options log = {.first_parent = cli_flag(call, "first-parent")};
	gb_timeline *timeline;
	int rc;

	GB_STEP(read_options(&log, call, err));
	call->session.given.omits_skips = true;
	GB_STEP(gb_session_timeline(&timeline, &call->session, log.range.tip, err));
	if (call->session.given.classes)
		GB_STEP(cli_read_classes(call, &log.targets, timeline, log.range, true, err));
	log.paths = call->paths;
	GB_STEP(formats[call->format].write(call, timeline, &log, err));
	GB_STEP(gb_doubts_resolve(&call->doubts, timeline, err));
	/* With a limit, a path may belong to history that was not read. */
	if (!call->session.given.classes && (log.limit == 0 || log.paths.include.count == 1))
		rc = gb_require_paths_in_history(timeline, &log.paths, log.range, err);
done:
	GB_RELEASE(&log.authors);
	GB_RELEASE(&log.targets);
	return rc;
}

static const cli_example examples[] = {
    {"log -n 10", "the last ten commits that changed dependencies"},
    {"log -- include/core/Types.h", "one header's includes over time, through its renames"},
    {"log --to boost", "who began and who stopped using boost"},
    {"log --first-parent --kind dirs v1.0..", "directory dependencies that came or went"},
    {"log --kind classes -- Parser", "the bases and member types of a class over time"},
    {0}};

const cli_command cli_log_command = {
    .name = "log",
    .group = CLI_GROUP_SOURCES,
    .position = 3,
    .summary = "the commits that changed dependencies",
    .usage = "[RANGE] [-- PATH...]",
    .description =
        "Lists the commits that added or removed an edge of the include graph or renamed one of "
        "its files, newest first, and marks those that make or break a cycle. A merge appears only "
        "for what none of its parents had. PATH picks the files whose includes are shown, and "
        "follows them through renames. With --kind classes, the edges are bases and the types of "
        "members, and a PATH may be a class.\n\n"
        "RANGE has the commits that git rev-list lists: REV, A..B, A...B, REV^!, REV^@ or "
        "REV^-N.\n\n"
        "A pattern of --to matches from any component of a path or spelling on, so `boost` finds "
        "<boost/any.hpp> and third-party/boost/any.hpp. In angle brackets it matches only headers "
        "outside the repository.",
    .formats = CLI_FORMATS(formats),
    .options = {cli_date_options, options, cli_change_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_COMMITS,
    .run = run};

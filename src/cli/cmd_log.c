#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/log/output.h"
#include "util/date_parsing.h"

#include <time.h>

static const cli_option options[] = {
    {"first-parent", 0, NULL, "follow only first parents; a merge then has all that it brought",
     NULL},
    {"author", 0, "REGEX", "only commits by a matching name or address; may be repeated", NULL},
    {"since", 0, "DATE", "only commits since 2024-05-01, '3 weeks ago' or the like", NULL},
    {"until", 0, "DATE", "only commits until then", NULL},
    {"max-count", 'n', "N", "stop after N commits", NULL},
    {0}};

static int read_time(int64_t *out, cli_invocation *call, const char *name, gb_error *err)
{
	const char *text = cli_value(call, name);

	if (text != NULL && !gb_date_parse(out, text, time(NULL), strcmp(name, "until") == 0))
		return CLI_FAIL_USAGE(call, err,
		                      "--%s takes a date such as 2024-05-01 or '3 weeks ago', not '%s'",
		                      name, text);
	return GB_OK;
}

static int read_options(gb_log_options *out, const cli_changes *changes, cli_invocation *call,
                        gb_error *err)
{
	const cli_arguments *arguments = &changes->arguments;

	*out = (gb_log_options){.first_parent = cli_flag(call, "first-parent"),
	                        .directories = changes->directories,
	                        .depth = changes->depth,
	                        .mark_cycles = true,
	                        .paths = arguments->paths,
	                        .targets = changes->targets};
	GB_TRY(cli_values(&out->authors, call, "author"));
	GB_TRY(read_time(&out->since, call, "since", err));
	GB_TRY(read_time(&out->until, call, "until", err));
	GB_TRY(cli_number(&out->limit, call, "max-count", err));
	GB_TRY(gb_range_parse(&out->range, call->repo,
	                      arguments->revision_count > 0 ? arguments->revisions[0] : "HEAD", err));
	if (cli_given(call, "max-count") && out->limit == 0)
		out->range = (gb_range){.base = out->range.tip, .tip = out->range.tip};
	return GB_OK;
}

static int run(cli_invocation *call, gb_error *err)
{
	cli_changes changes;
	gb_log_options log = {0};
	int rc;

	GB_STEP(cli_changes_read(&changes, call, 1, err));
	GB_STEP(read_options(&log, &changes, call, err));
	GB_STEP(cli_changes_open(&changes, call, log.range.tip, err));
	GB_STEP(
	    cli_format_is(call, "json")
	        ? gb_write_log_json(&call->writer, changes.timeline, &log, err)
	        : gb_write_log_text(&call->writer, changes.timeline, &log, cli_flag(call, "all"), err));
	/* With a limit, a path may belong to history that was not read. */
	if (log.limit == 0 || log.paths.include.count == 1)
		GB_STEP(cli_changes_check_paths(&changes, log.range.base, log.range.tip, err));
done:
	GB_RELEASE(&log.authors);
	cli_changes_release(&changes);
	return rc;
}

static const cli_example examples[] = {
    {"log -n 10", "the last ten commits that changed dependencies"},
    {"log -- include/core/Types.h", "one header's includes over time, through its renames"},
    {"log --to boost", "who began and who stopped using boost"},
    {"log --first-parent --kind dirs v1.0..", "directory dependencies that came or went"},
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
        "follows them through renames.\n\n"
        "A pattern of --to matches from any component of a path or spelling on, so `boost` finds "
        "<boost/any.hpp> and third-party/boost/any.hpp. In angle brackets it matches only headers "
        "outside the repository.",
    .formats = "text|json",
    .options = {options, cli_change_options, cli_source_options},
    .examples = examples,
    .run = run};

#include "cli/blaming.h"
#include "cli/options.h"
#include "commands/blame/output.h"

#include <unistd.h>

static int narrow_files(gb_blame *lines, const cli_invocation *call, gb_error *err)
{
	gb_strings ranges = {0};
	int rc = cli_values(&ranges, call, "lines");

	for (size_t i = 0; i < lines->files.count && rc == GB_OK; i++)
		rc = gb_blame_narrow(&lines->files.items[i], &ranges, err);
	GB_RELEASE(&ranges);
	return rc;
}

static int require_a_graph(const gb_authorship *blame, gb_error *err)
{
	for (size_t i = 0; i < blame->lines.files.count; i++) {
		if (gb_authorship_meanings(blame, i) != NULL)
			return GB_OK;
	}
	return GB_FAIL(err, GB_EINVALID, "cannot read '%s' as a graph (%s); leave out --semantic",
	               blame->lines.files.items[0].path, blame->semantic.files.items[0].problem);
}

/* Leaves *out alone unless git's configuration has the key. */
static int read_git_flag(bool *out, const cli_invocation *call, const char *key, gb_error *err)
{
	const char *value;

	GB_TRY(gb_repo_setting(&value, call->session.repo, key, err));
	if (value != NULL && !gb_parse_boolean(out, value))
		return GB_FAIL(err, GB_EINVALID, "git's %s takes true or false, not '%s'", key, value);
	return GB_OK;
}

static int read_marks(uint32_t *out, const cli_invocation *call, gb_error *err)
{
	bool guessed = false;
	bool unmatched = false;

	GB_TRY(read_git_flag(&guessed, call, "blame.markIgnoredLines", err));
	GB_TRY(read_git_flag(&unmatched, call, "blame.markUnblamableLines", err));
	*out = (guessed ? GB_BLAME_GUESSED : 0U) | (unmatched ? GB_BLAME_UNMATCHED : 0U);
	return GB_OK;
}

static int write_text(const cli_invocation *call, const gb_authorship *blame, gb_error *err)
{
	uint32_t marks;

	GB_TRY(read_marks(&marks, call, err));
	return gb_write_blame_text(&call->writer, blame, marks);
}

static int write_porcelain_lines(const cli_invocation *call, const gb_authorship *blame,
                                 bool every_line, gb_error *err)
{
	gb_porcelain_options options = {.every_line = every_line,
	                                .escape = call->output_path == NULL && isatty(STDOUT_FILENO),
	                                .quote_path = true};

	GB_TRY(read_git_flag(&options.show_root, call, "blame.showRoot", err));
	GB_TRY(read_git_flag(&options.quote_path, call, "core.quotePath", err));
	GB_TRY(read_marks(&options.marks, call, err));
	return gb_write_blame_porcelain(&call->writer, blame, &options);
}

static int write_porcelain(const cli_invocation *call, const gb_authorship *blame, gb_error *err)
{
	return write_porcelain_lines(call, blame, false, err);
}

static int write_line_porcelain(const cli_invocation *call, const gb_authorship *blame,
                                gb_error *err)
{
	return write_porcelain_lines(call, blame, true, err);
}

static int write_json(const cli_invocation *call, const gb_authorship *blame, gb_error *err)
{
	return gb_write_blame_json(&call->writer, blame, err);
}

static int write_html(const cli_invocation *call, const gb_authorship *blame, gb_error *err)
{
	return gb_write_blame_html(&call->writer, blame, err);
}

static int write_gitiles_json(const cli_invocation *call, const gb_authorship *blame, gb_error *err)
{
	(void)err;
	return gb_write_blame_gitiles_json(&call->writer, blame);
}

static const struct {
	cli_format format;
	int (*write)(const cli_invocation *call, const gb_authorship *blame, gb_error *err);
} formats[] = {{{"text", 0}, write_text},           {{"json", 0}, write_json},
               {{"html", CLI_LINKS}, write_html},   {{"gitiles-json", 0}, write_gitiles_json},
               {{"porcelain", 0}, write_porcelain}, {{"line-porcelain", 0}, write_line_porcelain}};

static int choose_format(cli_invocation *call, gb_error *err)
{
	const char *format = cli_flag(call, "line-porcelain") ? "line-porcelain" : "porcelain";

	if (!cli_flag(call, format))
		return GB_OK;
	if (cli_given(call, "format") && !cli_value_is(call, "format", format))
		return CLI_FAIL_USAGE(call, err, "--%s and --format %s exclude each other", format,
		                      cli_format_name(call));
	cli_select_format(call, format);
	return GB_OK;
}

static int check_request(cli_invocation *call, const gb_blame *lines, gb_error *err)
{
	const bool semantic = cli_flag(call, "semantic");

	for (const cli_option *option = cli_blame_cause_options; option->name != NULL; option++) {
		if (!semantic && cli_given(call, option->name))
			return CLI_FAIL_USAGE(call, err, "--%s needs --semantic", option->name);
	}
	if (formats[call->format].write == write_gitiles_json && lines->files.count > 1)
		return GB_FAIL(err, GB_EINVALID,
		               "gitiles-json describes one file, not %zu; use --format json",
		               lines->files.count);
	if (semantic && formats[call->format].write != write_html &&
	    (cli_given(call, "ignore-rev") || cli_given(call, "ignore-revs-file")))
		gb_warn(&call->session.runtime,
		        "ignored commits count only for blame by line, not by meaning");
	return GB_OK;
}

/* Only a page shows both. */
static cli_blame_depth depth_of(const cli_invocation *call)
{
	if (!cli_flag(call, "semantic"))
		return CLI_BLAME_LINES;
	return formats[call->format].write == write_html ? CLI_BLAME_BOTH : CLI_BLAME_MEANINGS;
}

static int run(cli_invocation *call, gb_error *err)
{
	gb_authorship blame;
	int rc;

	GB_TRY(choose_format(call, err));
	GB_STEP(cli_open_blame(&blame, call, err));
	GB_STEP(check_request(call, &blame.lines, err));
	GB_STEP(narrow_files(&blame.lines, call, err));
	GB_STEP(cli_blame(&blame, depth_of(call), call, err));
	if (cli_flag(call, "semantic"))
		GB_STEP(require_a_graph(&blame, err));
	GB_STEP(formats[call->format].write(call, &blame, err));
done:
	gb_authorship_release(&blame);
	return rc;
}

static const cli_option options[] = {
    {"semantic", 0, NULL, "credit the commit that last changed the node or edge that a line draws",
     NULL},
    {"lines", 'L', "RANGE", "only these lines, as in git: 10,20 or 10,+5 or /regex/ or :function",
     NULL},
    {"porcelain", 'p', NULL, "git's format for programs", NULL},
    {"line-porcelain", 0, NULL, "the same, with the commit described on every line", NULL},
    {0}};

static const cli_example examples[] = {
    {"blame src/main.c", "who wrote each line of a file"},
    {"blame --format json v2.0 -- docs/html", "every graph file of a release, in one pass"},
    {"blame --semantic docs/html/main_8c__incl.svg", "who added each node and edge"},
    {"blame -L 10,20 -o blame.html src/main.c", "some lines as a page with links"},
    {0}};

const cli_command cli_blame_command = {
    .name = "blame",
    .group = CLI_GROUP_GENERATED,
    .position = 1,
    .summary = "who wrote each line, or each node and edge of a graph file",
    .usage = "[REV] [--] PATH...",
    .description =
        "Shows the author, commit and date of each line, exactly as git blame finds them, for any "
        "number of files in one pass over the history. A folder stands for the .map, .svg and .dot "
        "files below it, and a quoted pattern for every text file that it matches.\n\n"
        "In a generated graph, that mostly dates the last time a box moved. With --semantic each "
        "line goes to the commit in which its node or edge appeared or its count changed, and the "
        "#include behind that change is named with its own commit.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_blame_options, cli_blame_cause_options},
    .examples = examples,
    .bang_is_name = true,
    .run = run};

#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/verify/output.h"
#include "commands/verify/verify.h"

static const cli_option options[] = {
    {"sources", 0, "REV", "the sources to compare with; by default those that REV holds or names",
     NULL},
    CLI_SOURCES_REPO_OPTION,
    {"all", 0, NULL, "list every stale graph and edge, not only the first few", NULL},
    {0}};

static const cli_example examples[] = {
    {"verify", "are the graphs committed at HEAD still true?"},
    {"verify gh-pages --sources main", "is the published documentation behind main?"},
    {"verify v2.0 --doxyfile docs/Doxyfile -- docs/html", "one release, Doxyfile and folder"},
    {0}};

static int read_options(gb_verify_options *out, cli_invocation *call, gb_error *err)
{
	gb_doxygen_request request;

	if (cli_given(call, "compile-commands"))
		return CLI_FAIL_USAGE(call, err, "verify follows the Doxyfile, not --compile-commands");
	GB_TRY(cli_read_doxygen_request(&request, call, err));
	out->working_directory = request.working_directory;
	out->version = request.version;
	GB_TRY(cli_read_arguments(call, err));
	out->docs = call->revisions[0].range.tip;
	return cli_read_cause_options(&out->origin, call, err);
}

static int write_text(const cli_invocation *call, const gb_verification *result, gb_error *err)
{
	return gb_write_verification(&call->writer, result, cli_flag(call, "all"), err);
}

static int write_json(const cli_invocation *call, const gb_verification *result, gb_error *err)
{
	return gb_write_verification_json(&call->writer, result, err);
}

static const struct {
	cli_format format;
	int (*write)(const cli_invocation *call, const gb_verification *result, gb_error *err);
} formats[] = {{{"text", 0}, write_text}, {{"json", 0}, write_json}};

static int run(cli_invocation *call, gb_error *err)
{
	gb_source_options sources = {0};
	gb_verify_options verify = {.paths = &call->paths, .source_options = &sources};
	gb_verification result = {0};
	gb_commit *newest;
	int rc;

	GB_STEP(read_options(&verify, call, err));
	newest = verify.origin.sources != NULL ? verify.origin.sources : verify.docs;
	GB_STEP(gb_source_settings_read(&sources, newest->repo, &call->session.given, newest, err));
	GB_STEP(gb_verify(&result, call->session.repo, &verify, err));
	GB_STEP(formats[call->format].write(call, &result, err));
	rc = result.stale.count > 0 ? CLI_FINDINGS : GB_OK;
done:
	gb_verification_release(&result);
	gb_source_options_release(&sources);
	return rc;
}

const cli_command cli_verify_command = {
    .name = "verify",
    .group = CLI_GROUP_AUDIT,
    .position = 1,
    .summary = "check that the committed graphs are true to the sources",
    .usage = "[REV] [--sources REV] [--doxyfile [REV:]PATH] [-- PATH...]",
    .description =
        "Compares the include, directory, class and call graphs that REV has committed with those "
        "that Doxygen would draw from the sources. It lists each stale graph, its missing and "
        "extra edges, and the commit and source line behind them. The exit status is 1 if any "
        "graph is stale.\n\n"
        "The sources are taken from REV, or from the commit or tag that its message or the site's "
        "folder names. Otherwise they are guessed: the default branch as it was when the graphs "
        "were committed. The Doxyfile is "
        "found among the sources or the pages. What Doxygen hid by its limits is not stale. "
        "Class and call graphs are stale only where the sources prove it; those that the C and C++ "
        "sources do not show are counted as unchecked.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_doxygen_options, cli_source_options},
    .examples = examples,
    .run = run};

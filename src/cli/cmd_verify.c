#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/verify/output.h"
#include "commands/verify/verify.h"
#include "git/revision.h"

static const cli_option options[] = {
    {"sources", 0, "REV", "the sources to compare with; by default those that REV holds or names",
     NULL},
    {"all", 0, NULL, "list every stale graph and edge, not only the first few", NULL},
    CLI_DOXYGEN_VERSION_OPTION,
    CLI_DOXYGEN_DIR_OPTION,
    {0}};

static const cli_example examples[] = {
    {"verify", "are the graphs committed at HEAD still true?"},
    {"verify gh-pages --sources main", "is the published documentation behind main?"},
    {"verify v2.0 --doxyfile docs/Doxyfile -- docs/html", "one release, Doxyfile and folder"},
    {0}};

static int read_options(gb_verify_options *out, cli_invocation *call, const char *revision,
                        gb_error *err)
{
	gb_doxygen_request request;

	if (cli_given(call, "compile-commands"))
		return CLI_FAIL_USAGE(call, err, "verify follows the Doxyfile, not --compile-commands");
	GB_TRY(cli_read_doxygen_request(&request, call, err));
	out->doxyfile = request.doxyfile;
	out->working_directory = request.working_directory;
	out->version = request.version;
	if (cli_given(call, "sources"))
		GB_TRY(gb_revision_resolve(&out->sources, call->repo, cli_value(call, "sources"), err));
	return gb_revision_resolve(&out->docs, call->repo, revision != NULL ? revision : "HEAD", err);
}

static int run(cli_invocation *call, gb_error *err)
{
	cli_arguments arguments = {0};
	gb_source_options sources = {0};
	gb_verify_options verify = {.paths = &arguments.paths, .source_options = &sources};
	gb_verification result = {0};
	int rc;

	GB_STEP(cli_split_arguments(&arguments, call, 1, err));
	GB_STEP(read_options(&verify, call, arguments.revisions[0], err));
	GB_STEP(cli_read_source_options(&sources, call,
	                                verify.sources != NULL ? verify.sources : verify.docs, err));
	GB_STEP(gb_verify(&result, call->repo, &verify, err));
	if (cli_format_is(call, "json"))
		GB_STEP(gb_write_verification_json(&call->writer, &result, err));
	else
		GB_STEP(gb_write_verification(&call->writer, &result, cli_flag(call, "all"), err));
	rc = result.stale.count > 0 ? CLI_FINDINGS : GB_OK;
done:
	gb_verification_release(&result);
	gb_source_options_release(&sources);
	gb_pathspec_release(&arguments.paths);
	return rc;
}

const cli_command cli_verify_command = {
    .name = "verify",
    .group = CLI_GROUP_AUDIT,
    .position = 1,
    .summary = "check that the committed graphs are true to the sources",
    .usage = "[REV] [--sources REV] [--doxyfile PATH] [-- PATH...]",
    .description =
        "Compares the include, included-by and directory graphs that REV has committed with those "
        "that Doxygen would draw from the sources. It lists each stale graph, its missing and "
        "extra "
        "edges, and the commit and #include line behind them. The exit status is 1 if any graph is "
        "stale.\n\n"
        "The sources are those in REV, or the commit or tag that its message or the site's folder "
        "names. The Doxyfile is found among them. What Doxygen hid by its limits is not stale. "
        "Class "
        "and call graphs cannot be rebuilt from includes and are counted as unchecked.",
    .formats = "text|json",
    .options = {options, cli_source_options},
    .examples = examples,
    .run = run};

#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/calibrate/profile.h"

static const cli_option options[] = {
    {"compiler", 0, "CMD", "the compiler to run, with its flags; by default c++", NULL}, {0}};

static const cli_example examples[] = {
    {"calibrate -o toolchain.json", "measure c++ and the libraries that HEAD includes"},
    {"calibrate --compiler 'clang++ -std=c++20 -isystem /usr/include/eigen3' -o toolchain.json",
     "another compiler, standard and library"},
    {0}};

/* NULL outside a repository, and in one that has no commit yet. */
static int read_project(gb_graph **out, cli_invocation *call, gb_error *err)
{
	gb_sources *sources;
	gb_commit *tip;
	int rc;

	if (cli_given(call, "toolchain"))
		return CLI_FAIL_USAGE(call, err, "calibrate reads no profile; -o FILE names the new one");
	if (call->session.repo == NULL && call->arguments.count > 0)
		return CLI_FAIL_USAGE(call, err, "there is no repository here to find '%s' in",
		                      call->arguments.items[0]);
	if (call->session.repo == NULL)
		return GB_OK;
	rc = cli_read_revisions(call, err);
	if (rc < 0)
		return rc == GB_ENOTFOUND && call->arguments.count == 0 ? GB_OK : rc;
	tip = call->revisions[0].range.tip;
	call->session.given.ignores_toolchain = true;
	GB_TRY(gb_session_sources(&sources, &call->session, tip, err));
	return gb_sources_graph(out, sources, tip, err);
}

static int run(cli_invocation *call, gb_error *err)
{
	const char *command = cli_value(call, "compiler");
	gb_calibration calibration = {0};
	gb_graph *graph = NULL;
	int rc;

	GB_STEP(read_project(&graph, call, err));
	GB_STEP(gb_calibrate(&calibration, command != NULL ? command : "c++", graph,
	                     &call->session.runtime, err));
	GB_STEP(gb_write_profile(call->writer.out, &calibration));
	rc = gb_calibration_warn(&calibration, &call->session.runtime);
done:
	gb_calibration_release(&calibration);
	gb_graph_free(graph);
	return rc;
}

const cli_command cli_calibrate_command = {
    .name = "calibrate",
    .group = CLI_GROUP_SOURCES,
    .position = 8,
    .summary = "measure your compiler and libraries, for exact weights",
    .usage = "[REV] [--compiler CMD] [-o FILE]",
    .description =
        "Preprocesses the standard and system headers, and every external header that REV "
        "includes, "
        "and writes a toolchain profile: what each header weighs, and the compiler's macros. "
        "Commit it and name it in sources.toolchain, or give it with --toolchain, and every "
        "machine gets the same weights.\n\n"
        "It runs only CMD, without a shell, and takes no compiler or flag from the repository. "
        "Headers that it cannot measure are named; give their folders to the compiler, with -I in "
        "CMD.",
    .options = {options, cli_source_options},
    .examples = examples,
    .repository_optional = true,
    .run = run};

#include "cli/blaming.h"

#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "session/ignored_commits.h"

const cli_option cli_blame_options[] = {
    {"ignore-whitespace", 'w', NULL, "look past changes of whitespace within lines", NULL},
    {"first-parent", 0, NULL, "credit a merge with all that it brought", NULL},
    {"ignore-rev", 0, "REV", "look past this commit; may be repeated", NULL},
    {"ignore-revs-file", 0, "FILE",
     "look past the commits listed in FILE; an empty name cancels blame.ignoreRevsFile", NULL},
    {0}};

const cli_option cli_blame_cause_options[] = {
    {"sources", 0, "REV", "look for causes in this history of the sources", NULL},
    CLI_SOURCES_REPO_OPTION,
    {"doxyfile", 0, "[REV:]PATH", "the Doxyfile that the graphs were made with",
     "sources.doxyfile"},
    {"no-causes", 0, NULL, "do not look for the includes behind each change", NULL},
    {0}};

int cli_open_blame(gb_authorship *out, cli_invocation *call, gb_error *err)
{
	*out = (gb_authorship){0};
	GB_TRY(cli_read_arguments(call, err));
	/* A lone word is the path, even if a branch has that name too. */
	if (call->separator == SIZE_MAX && call->arguments.count == 1 && call->revision_count == 1) {
		call->separator = 0;
		GB_TRY(cli_read_arguments(call, err));
	}
	if (gb_pathspec_is_empty(&call->paths))
		return CLI_FAIL_USAGE(call, err, "%s needs a file, or a folder of graphs",
		                      call->command->name);
	return gb_blame_open(&out->lines, call->session.repo, call->revisions[0].range.tip,
	                     &call->paths, err);
}

static int read_options(gb_blame_options *out, const gb_blame *lines, cli_invocation *call,
                        gb_error *err)
{
	gb_strings lists = {0};
	gb_strings revisions = {0};
	int rc;

	out->ignore_whitespace = cli_flag(call, "ignore-whitespace");
	out->first_parent = cli_flag(call, "first-parent");
	GB_STEP(cli_values(&lists, call, "ignore-revs-file"));
	GB_STEP(gb_session_ignore_lists(out, &call->session, lines, &lists, err));
	GB_STEP(cli_values(&revisions, call, "ignore-rev"));
	for (size_t i = 0; i < revisions.count; i++)
		GB_STEP(gb_blame_ignore_revision(out, call->session.repo, revisions.items[i], err));
done:
	GB_RELEASE(&lists);
	GB_RELEASE(&revisions);
	return rc;
}

static int add_meanings(gb_authorship *blame, cli_invocation *call, gb_error *err)
{
	gb_cause_options options = {0};
	int rc;

	GB_TRY(cli_read_cause_options(&options, call, err));
	rc = gb_authorship_add_meanings(blame, cli_flag(call, "first-parent"), &options, err);
	if (rc < 0 || cli_flag(call, "no-causes"))
		return rc;
	rc = gb_authorship_add_causes(blame, &options, err);
	if (rc < 0 && rc != GB_ENOMEM)
		gb_error_prefix(err, "cannot find the causes (--no-causes goes without)");
	return rc;
}

int cli_blame(gb_authorship *blame, cli_blame_depth depth, cli_invocation *call, gb_error *err)
{
	gb_blame_options options = {0};
	int rc;

	GB_STEP(read_options(&options, &blame->lines, call, err));
	if (depth == CLI_BLAME_MEANINGS)
		blame->line_options = &options;
	else
		GB_STEP(gb_blame_run(&blame->lines, &options, err));
	if (depth != CLI_BLAME_LINES)
		rc = add_meanings(blame, call, err);
done:
	blame->line_options = NULL;
	gb_table_release(&options.ignored);
	return rc;
}

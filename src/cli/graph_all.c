#include "cli/graph_all.h"

#include "cli/arguments.h"
#include "cli/doxygen_options.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/graph/regenerate.h"
#include "commands/graph/regenerate_output.h"
#include "git/revision.h"
#include "util/text.h"

const cli_option cli_graph_all_options[] = {
    {"all", 0, NULL, "write every graph into -o DIR, under Doxygen's names", NULL},
    CLI_DOXYGEN_VERSION_OPTION,
    CLI_DOXYGEN_DIR_OPTION,
    {0}};

static unsigned chosen_kinds(const cli_invocation *call)
{
	if (!cli_given(call, "kind"))
		return 0;
	if (cli_value_is(call, "kind", "dirs"))
		return 1U << GB_DOXYGEN_DIRECTORY;
	return 1U << (cli_value_is(call, "kind", "includes") ? GB_DOXYGEN_INCLUDES
	                                                     : GB_DOXYGEN_INCLUDED_BY);
}

static int read_options(gb_regenerate_options *out, cli_invocation *call, gb_error *err)
{
	static const char *const other_forms[] = {"blame", "tags", "unresolved"};

	for (size_t i = 0; i < GB_COUNT_OF(other_forms); i++) {
		if (cli_given(call, other_forms[i]))
			return CLI_FAIL_USAGE(call, err, "--all does not go with --%s", other_forms[i]);
	}
	if (cli_given(call, "compile-commands") && cli_value(call, "doxyfile") != NULL)
		return CLI_FAIL_USAGE(call, err, "a Doxyfile and --compile-commands cannot both apply");
	if (call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "--all needs a folder to write into: -o DIR");
	if (cli_given(call, "format") && !cli_is_choice("svg|map|png|text|json", call->format))
		return CLI_FAIL_USAGE(call, err, "--all writes svg or png, each with its map, not %s",
		                      call->format);
	*out = (gb_regenerate_options){.folder = call->output_path,
	                               .kinds = chosen_kinds(call),
	                               .max_nodes = GB_NONE,
	                               .depth = GB_NONE,
	                               .no_external = cli_flag(call, "no-external"),
	                               .png = cli_value_is(call, "format", "png")};
	call->output_path = NULL;
	GB_TRY(cli_number(&out->max_nodes, call, "max-nodes", err));
	GB_TRY(cli_number(&out->depth, call, "depth", err));
	GB_TRY(cli_number(&out->time_limit, call, "time-limit", err));
	return cli_read_doxygen_request(&out->doxygen, call, err);
}

static int report(cli_invocation *call, const gb_regeneration *result, const char *folder,
                  gb_error *err)
{
	if (result->failed > 0)
		return GB_FAIL(err, GB_EDRAW,
		               "%zu graph%s could not be drawn, and the rest are in '%s'; lower "
		               "--max-nodes or raise --time-limit",
		               result->failed, gb_plural(result->failed), folder);
	if (cli_format_is(call, "json"))
		return gb_write_regeneration_json(&call->writer, result, err);
	gb_write_regeneration(&call->writer, result, folder);
	return GB_OK;
}

int cli_graph_all(cli_invocation *call, gb_error *err)
{
	gb_regenerate_options options;
	gb_source_options sources = {0};
	cli_arguments arguments = {0};
	gb_regeneration result;
	int rc;

	GB_TRY(read_options(&options, call, err));
	GB_STEP(cli_split_arguments(&arguments, call, 1, err));
	GB_STEP(gb_revision_resolve(&options.commit, call->repo,
	                            arguments.revision_count > 0 ? arguments.revisions[0] : "HEAD",
	                            err));
	GB_STEP(cli_read_source_options(&sources, call, options.commit, err));
	options.source_options = &sources;
	options.subjects = &arguments.paths;
	GB_STEP(gb_regenerate(&result, call->repo, &options, err));
	rc = report(call, &result, options.folder, err);
done:
	gb_source_options_release(&sources);
	gb_pathspec_release(&arguments.paths);
	return rc;
}

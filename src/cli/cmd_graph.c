#include "cli/graph_all.h"
#include "cli/graph_one.h"
#include "cli/graph_range.h"
#include "cli/options.h"
#include "cli/source_options.h"

static int dispatch(cli_invocation *call, cli_graph_request *request, gb_error *err)
{
	gb_range range;

	GB_TRY(gb_range_resolve(&range, call->repo, request->revision, err));
	/* With --tags, a single revision stands for all that led to it. */
	if (range.base != NULL || cli_flag(call, "tags"))
		return cli_graph_range(call, request, range, err);
	return cli_graph_one(call, request, range.tip, err);
}

static int run(cli_invocation *call, gb_error *err)
{
	cli_graph_request request;
	int rc;

	if (cli_flag(call, "all"))
		return cli_graph_all(call, err);
	for (const cli_option *option = cli_graph_all_options; option->name != NULL; option++) {
		if (cli_given(call, option->name) && strcmp(option->name, "all") != 0)
			gb_warn(&call->runtime, "--%s does nothing without --all", option->name);
	}
	rc = cli_read_graph_request(&request, call, err);
	if (rc == GB_OK)
		rc = dispatch(call, &request, err);
	gb_pathspec_release(&request.query.paths);
	return rc;
}

static const cli_option options[] = {
    {"kind", 0, "includes|included-by|dirs", "which graph; the default is includes", NULL},
    {"blame", 0, NULL, "show the commit that added each edge", NULL},
    {"depth", 0, "N", "follow N steps at most, or fold all directories to N levels; 0 is no limit",
     NULL},
    {"max-nodes", 0, "N", "the most nodes in a picture: 50 by default, 0 for all", NULL},
    {"no-external", 0, NULL, "leave out headers that are not in the repository", NULL},
    {"full", 0, NULL, "do not condense a large tree or fold directories", NULL},
    {"unresolved", 0, NULL, "list the includes that are ambiguous or named by a macro", NULL},
    {"tags", 0, NULL, "for a range, step from tag to tag instead of by commit", NULL},
    {"time-limit", 0, "SECONDS", "give up on a picture after this long; the default is 60", NULL},
    {0}};

static const cli_example examples[] = {
    {"graph -- src/main.c", "all that a file includes, as a tree"},
    {"graph v1.0 --kind included-by -o users.svg -- include/api.h",
     "a picture of what included a header in v1.0"},
    {"graph --kind dirs -o dirs.png", "how the project's directories depend on each other"},
    {"graph --blame --depth 1 -- include/api.h", "who added each of a header's includes"},
    {"graph v1.0..v2.0 -o steps -- include/api.h", "one picture for each commit that changed it"},
    {"graph --all -o html --doxyfile Doxyfile", "every graph, as Doxygen would draw it"},
    {0}};

const cli_command cli_graph_command = {
    .name = "graph",
    .group = CLI_GROUP_SOURCES,
    .position = 0,
    .summary = "the include or directory graph of any revision",
    .usage = "[REV] [-- PATH...]\nOLD..NEW -o DIR [--tags] -- PATH\n[REV] --all -o DIR",
    .description =
        "Builds a graph from the sources in a revision, without a checkout. PATH is a file, a "
        "directory, a pattern, or an external header such as '<vector>'; without one the graph is "
        "the whole project's.\n\n"
        "Text is a tree. Pictures look like Doxygen's and stop at --max-nodes; a red border marks "
        "a node that has more. JSON and DOT are complete.\n\n"
        "With a range, it writes an SVG and a map for each commit that changed the graph, with the "
        "change highlighted, and an index page. With --all, it writes every graph under the name "
        "that Doxygen gives it.",
    .formats = "text|svg|map|png|dot|mermaid|json",
    .options = {options, cli_graph_all_options, cli_source_options},
    .examples = examples,
    .output = CLI_OUTPUT_FILE,
    .run = run};

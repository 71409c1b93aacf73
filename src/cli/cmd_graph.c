#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/graph/output.h"
#include "commands/graph/regenerate.h"
#include "commands/graph/selection.h"
#include "commands/graph/series_output.h"
#include "commands/graph/unresolved.h"
#include "draw/dot.h"
#include "draw/render.h"
#include "graph/subgraph.h"
#include "util/text.h"

enum {
	READABLE_DIRECTORY_COUNT = 20
};

/* What is asked for, and all that is made for one revision. */
typedef struct graph_run {
	cli_invocation *call;
	const struct graph_format *format;
	uint32_t max_nodes; /* of a picture; 0 for no limit */
	uint32_t time_limit;
	gb_graph_selection graph;
	gb_subgraph shown; /* what fits the picture */
	gb_layout_input picture;
} graph_run;

enum {
	PICTURE = 1U << 0,      /* it is written from `picture` */
	FOR_PROGRAMS = 1U << 1, /* so it is complete unless a limit is given */
	IN_SERIES = 1U << 2,    /* a range can be written so */
	WITH_ALL = 1U << 3      /* and so can --all, or its summary */
};

typedef struct graph_format {
	cli_format format;
	int (*write)(graph_run *run, gb_error *err);
	unsigned uses;
} graph_format;

static bool is_format(const graph_run *run, unsigned use)
{
	return (run->format->uses & use) != 0;
}

static int check_combination(const cli_invocation *call, const gb_query *query, gb_error *err)
{
	const gb_pathspec *paths = &query->paths;

	if (cli_flag(call, "units") &&
	    (query->kind != GB_QUERY_INCLUDED_BY || paths->include.count == 0))
		return CLI_FAIL_USAGE(call, err, "--units goes with --kind included-by and a path");
	if (query->kind != GB_QUERY_DIRECTORIES || gb_pathspec_is_empty(paths))
		return GB_OK;
	if (paths->include.count != 1 || paths->exclude.count > 0)
		return CLI_FAIL_USAGE(call, err, "--kind dirs takes one directory, or none for all");
	if (cli_given(call, "depth"))
		gb_warn(&call->session.runtime, "--depth does nothing for the graph of one directory");
	return GB_OK;
}

static int read_classes(cli_invocation *call, gb_error *err)
{
	const cli_revision *revision = call->revisions;
	gb_timeline *timeline;

	if (cli_flag(call, "unresolved"))
		return CLI_FAIL_USAGE(call, err,
		                      "--unresolved lists includes, and does not go with classes");
	GB_TRY(gb_session_timeline(&timeline, &call->session, revision->range.tip, err));
	return cli_read_classes(call, NULL, timeline, revision->range,
	                        revision->is_range || cli_flag(call, "tags"), err);
}

static int read_request(graph_run *out, cli_invocation *call, gb_error *err)
{
	gb_query *query = &out->graph.query;
	gb_strings *starts = &query->paths.include;

	if (cli_value(call, "kind") != NULL)
		GB_TRY(gb_query_kind_parse(&query->kind, cli_value(call, "kind"), err));
	if (cli_flag(call, "units") && !cli_given(call, "kind"))
		query->kind = GB_QUERY_INCLUDED_BY;
	call->session.given.classes = gb_query_is_of_classes(query->kind);
	GB_TRY(cli_read_arguments(call, err));
	if (call->session.given.classes)
		GB_TRY(read_classes(call, err));
	out->max_nodes = is_format(out, FOR_PROGRAMS) ? 0 : GB_DEFAULT_MAX_NODES;
	out->graph.revision = call->revisions[0].spelling;
	out->graph.result.commit = call->revisions[0].range.tip;
	query->paths = call->paths;
	if (starts->count == 1 && starts->items[0][0] == '\0')
		starts->count = 0;
	query->no_external = cli_flag(call, "no-external");
	GB_TRY(cli_number(&query->depth, call, "depth", err));
	GB_TRY(cli_number(&out->max_nodes, call, "max-nodes", err));
	GB_TRY(cli_number(&out->time_limit, call, "time-limit", err));
	return check_combination(call, query, err);
}

/* As gb_graph_selection_check_paths(), but a pattern in place of a directory is a mistake of usage.
 */
static int check_paths(graph_run *run, gb_error *err)
{
	const gb_strings *paths = &run->graph.query.paths.include;

	if (run->graph.query.kind == GB_QUERY_DIRECTORIES && paths->count == 1 &&
	    !gb_graph_selection_names_something(&run->graph, paths->items[0], true) &&
	    gb_graph_selection_names_something(&run->graph, paths->items[0], false))
		return CLI_FAIL_USAGE(run->call, err, "--kind dirs takes a directory, not '%s'",
		                      paths->items[0]);
	return gb_graph_selection_check_paths(&run->graph, err);
}

/* A large project's directories are only readable when folded, unless a program reads them. */
static uint32_t directories_to_show(const graph_run *run)
{
	const cli_invocation *call = run->call;

	if (cli_given(call, "depth") || cli_flag(call, "full") ||
	    (is_format(run, FOR_PROGRAMS) && !is_format(run, PICTURE)))
		return 0;
	if (is_format(run, PICTURE) && (cli_given(call, "max-nodes") || run->max_nodes == 0))
		return run->max_nodes;
	return READABLE_DIRECTORY_COUNT;
}

static int select_graph(graph_run *run, gb_error *err)
{
	gb_graph_selection *graph = &run->graph;

	GB_TRY(gb_graph_selection_read(graph, err));
	GB_TRY(check_paths(run, err));
	if (gb_graph_size(graph->files) == 0)
		gb_warn(&run->call->session.runtime, "%s has no %s", graph->revision,
		        run->call->session.given.classes ? "class" : "C or C++ file that is read");
	graph->query.fold_to = directories_to_show(run);
	GB_TRY(gb_graph_selection_take(graph, err));
	if (graph->subgraph.roots.count == 0 && !graph->subgraph.whole_project)
		return GB_FAIL(err, GB_ENOTFOUND, "all that the paths name is left out; name others");
	return GB_OK;
}

static int find_origins(graph_run *run, const gb_subgraph *part, gb_error *err)
{
	return cli_flag(run->call, "blame")
	           ? gb_graph_selection_find_origins(&run->graph, part, NULL, err)
	           : GB_OK;
}

static int write_text(graph_run *run, gb_error *err)
{
	const cli_invocation *call = run->call;

	if (cli_flag(call, "unresolved")) {
		gb_write_unresolved_text(&call->writer, &run->graph.unresolved, cli_flag(call, "full"));
		return GB_OK;
	}
	if (cli_flag(call, "units")) {
		gb_write_rebuilt_names(&call->writer, &run->graph.rebuilt);
		return GB_OK;
	}
	GB_TRY(find_origins(run, &run->graph.subgraph, err));
	return gb_write_graph_text(&call->writer, &run->graph.result, cli_flag(call, "full"), err);
}

static int write_json(graph_run *run, gb_error *err)
{
	GB_TRY(find_origins(run, &run->graph.subgraph, err));
	return gb_write_graph_json(&run->call->writer, &run->graph.result, err);
}

static int render(graph_run *run, gb_image_format format, gb_error *err)
{
	gb_error cause = {{0}};
	const int rc =
	    gb_layout_render(run->call->writer.out, &run->picture, format, run->time_limit, &cause);

	return rc < 0 ? GB_FAIL(err, rc, "%s; try a lower --max-nodes, or --format dot",
	                        gb_error_text(&cause, rc))
	              : rc;
}

static int write_svg(graph_run *run, gb_error *err)
{
	return render(run, GB_IMAGE_SVG, err);
}

static int write_map(graph_run *run, gb_error *err)
{
	GB_TRY(gb_layout_link_to_doxygen(&run->picture, run->graph.files));
	return render(run, GB_IMAGE_MAP, err);
}

static int write_png(graph_run *run, gb_error *err)
{
	return render(run, GB_IMAGE_PNG, err);
}

static int write_dot(graph_run *run, gb_error *err)
{
	(void)err;
	return gb_layout_write_dot(run->call->writer.out, &run->picture, NULL);
}

static int write_mermaid(graph_run *run, gb_error *err)
{
	return gb_write_graph_mermaid(&run->call->writer, &run->picture, &run->shown,
	                              &run->graph.result, err);
}

static const graph_format formats[] = {
    {{"text", 0}, write_text, WITH_ALL},
    {{"svg", CLI_LINKS}, write_svg, PICTURE | IN_SERIES | WITH_ALL},
    {{"map", CLI_LINKS}, write_map, PICTURE | IN_SERIES | WITH_ALL},
    {{"png", CLI_LINKS | CLI_BINARY}, write_png, PICTURE | IN_SERIES | WITH_ALL},
    {{"dot", CLI_LINKS}, write_dot, PICTURE | FOR_PROGRAMS},
    {{"mermaid", CLI_LINKS}, write_mermaid, PICTURE},
    {{"json", 0}, write_json, FOR_PROGRAMS | WITH_ALL}};

static void warn_of_gaps(const graph_run *run)
{
	const size_t total = run->graph.subgraph.graph->nodes.count;
	const size_t macros = gb_result_count_unresolved(&run->graph.result, GB_UNRESOLVED_MACRO);

	if (run->shown.graph->nodes.count < total)
		gb_warn(&run->call->session.runtime,
		        "the picture shows %zu of %s nodes; --max-nodes raises the limit",
		        run->shown.graph->nodes.count, gb_format_count(total).text);
	if (macros > 0)
		gb_warn(&run->call->session.runtime,
		        "includes that are named by a macro: %s; --unresolved lists them",
		        gb_format_count(macros).text);
}

/* The option that asks for a list in place of the graph, or NULL. */
static const char *list_option(const cli_invocation *call)
{
	return cli_flag(call, "unresolved") ? "unresolved" : cli_flag(call, "units") ? "units" : NULL;
}

static int write_one(graph_run *run, gb_error *err)
{
	cli_invocation *call = run->call;
	const bool directories = run->graph.query.kind == GB_QUERY_DIRECTORIES;

	if (list_option(call) != NULL && is_format(run, PICTURE))
		return CLI_FAIL_USAGE(call, err, "--%s gives a list, as text or json, not as %s",
		                      list_option(call), cli_format_name(call));
	call->session.given.weighs = run->graph.query.kind == GB_QUERY_INCLUDED_BY &&
	                             run->graph.query.paths.include.count > 0 &&
	                             !is_format(run, PICTURE);
	GB_TRY(select_graph(run, err));
	if (!is_format(run, PICTURE)) {
		GB_TRY(gb_unresolved_count_doubts(&call->doubts, &run->graph.unresolved,
		                                  &run->graph.subgraph));
		return run->format->write(run, err);
	}
	GB_TRY(gb_subgraph_cut(&run->shown, &run->graph.subgraph, run->max_nodes, NULL));
	GB_TRY(gb_unresolved_count_doubts(&call->doubts, &run->graph.unresolved, &run->shown));
	/* Which includes stand behind a directory's edge depends on all the other directories. */
	GB_TRY(find_origins(run, directories ? &run->graph.subgraph : &run->shown, err));
	GB_TRY(gb_layout_of_result(&run->picture, &run->shown, &run->graph.result, &call->writer, err));
	GB_TRY(gb_layout_finish_legend(&run->picture, &run->graph.result));
	GB_TRY(run->format->write(run, err));
	warn_of_gaps(run);
	return GB_OK;
}

static int check_series_options(const graph_run *run, gb_error *err)
{
	const cli_invocation *call = run->call;

	if (cli_flag(call, "worktree"))
		return CLI_FAIL_USAGE(call, err,
		                      "--tags steps through revisions, and does not go with --worktree");
	if (call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "%s gives many pictures and needs a folder: -o DIR",
		                      cli_flag(call, "tags") ? "--tags" : "a range");
	if (cli_given(call, "format") && !is_format(run, IN_SERIES))
		return CLI_FAIL_USAGE(call, err, "a range is drawn as svg, map and png, not as %s",
		                      cli_format_name(call));
	if (cli_flag(call, "blame") || list_option(call) != NULL)
		return CLI_FAIL_USAGE(call, err, "--%s takes one revision, not a range",
		                      cli_flag(call, "blame") ? "blame" : list_option(call));
	return gb_series_check_folder(call->output_path, err);
}

static int report_failures(const cli_invocation *call, const gb_series *series, gb_error *err)
{
	size_t failed = 0;

	for (size_t i = series->frames.count; i-- > 0;) {
		const gb_series_frame *frame = &series->frames.items[i];

		if (frame->failure == NULL)
			continue;
		gb_warn(&call->session.runtime, "%s: %s", frame->name != NULL ? frame->name : "start",
		        frame->failure);
		failed++;
	}
	if (failed == 0)
		return GB_OK;
	return GB_FAIL(err, GB_EDRAW,
	               "cannot draw %zu picture%s; the rest are written; try a lower --max-nodes",
	               failed, gb_plural(failed));
}

static int write_series(graph_run *run, gb_error *err)
{
	cli_invocation *call = run->call;
	gb_series_query query = {.range = call->revisions[0].range,
	                         .by_tags = cli_flag(call, "tags"),
	                         .query = &run->graph.query};
	gb_series series = {.writer = &call->writer,
	                    .doubts = &call->doubts,
	                    .range_name = run->graph.revision,
	                    .max_nodes = run->max_nodes,
	                    .time_limit = run->time_limit,
	                    .png = run->format->write == write_png};
	gb_timeline *timeline;
	gb_folder folder = {0};
	gb_error complaint = {{0}};
	int verdict;
	int rc;

	GB_STEP(check_series_options(run, err));
	GB_STEP(gb_session_links(&call->writer.links, &call->session, err));
	GB_STEP(gb_graph_selection_read(&run->graph, err));
	/* A path that the newest revision lacks is a mistake only if no older one had it. */
	verdict = check_paths(run, &complaint);
	GB_STEP(gb_session_timeline(&timeline, &call->session, run->graph.result.commit, err));
	GB_STEP(gb_series_draw(&series, timeline, &query, err));
	if (verdict < 0 && series.frames.count == 1 && series.frames.items[0].nodes == 0) {
		*err = complaint;
		GB_STEP(verdict);
	}
	GB_STEP(gb_doubts_resolve(&call->doubts, timeline, err));
	GB_STEP(gb_folder_open(&folder, call->output_path, err));
	GB_STEP(gb_series_write(&series, &run->graph.query, &folder, err));
	GB_STEP(gb_write_series_text(&series, call->output_path, err));
	call->output_path = NULL;
	rc = report_failures(call, &series, err);
done:
	gb_folder_close(&folder);
	gb_series_release(&series);
	return rc;
}

static unsigned chosen_kinds(const cli_invocation *call)
{
	if (!cli_given(call, "kind"))
		return 0;
	if (cli_value_is(call, "kind", "dirs"))
		return 1U << GB_DOXYGEN_DIRECTORY;
	if (cli_value_is(call, "kind", "inheritance"))
		return 1U << GB_DOXYGEN_INHERITANCE;
	if (cli_value_is(call, "kind", "collaboration"))
		return 1U << GB_DOXYGEN_COLLABORATION;
	return 1U << (cli_value_is(call, "kind", "includes") ? GB_DOXYGEN_INCLUDES
	                                                     : GB_DOXYGEN_INCLUDED_BY);
}

static int read_all_options(gb_regenerate_options *out, cli_invocation *call, gb_error *err)
{
	static const char *const other_forms[] = {"blame", "tags", "unresolved", "units"};

	for (size_t i = 0; i < GB_COUNT_OF(other_forms); i++) {
		if (cli_given(call, other_forms[i]))
			return CLI_FAIL_USAGE(call, err, "--all does not go with --%s", other_forms[i]);
	}
	if (cli_given(call, "compile-commands") && cli_value(call, "doxyfile") != NULL)
		return CLI_FAIL_USAGE(call, err, "a Doxyfile and --compile-commands cannot both apply");
	if (call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "--all needs a folder to write into: -o DIR");
	if (cli_given(call, "format") && (formats[call->format].uses & WITH_ALL) == 0)
		return CLI_FAIL_USAGE(call, err, "--all writes svg or png, each with its map, not %s",
		                      cli_format_name(call));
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

static int write_summary(cli_invocation *call, const gb_regeneration *result, const char *folder,
                         gb_error *err)
{
	if (result->failed > 0)
		return GB_FAIL(err, GB_EDRAW,
		               "%zu graph%s could not be drawn, and the rest are in '%s'; lower "
		               "--max-nodes or raise --time-limit",
		               result->failed, gb_plural(result->failed), folder);
	if (formats[call->format].write == write_json)
		return gb_write_regeneration_json(&call->writer, result, err);
	gb_write_regeneration(&call->writer, result, folder);
	return GB_OK;
}

static int write_all(cli_invocation *call, gb_error *err)
{
	gb_regenerate_options options;
	gb_source_options sources;
	gb_regeneration result;
	int rc;

	GB_TRY(read_all_options(&options, call, err));
	GB_TRY(cli_read_arguments(call, err));
	GB_TRY(cli_require_single(&call->revisions[0], err));
	options.commit = call->revisions[0].range.tip;
	options.source_options = &sources;
	options.subjects = &call->paths;
	GB_STEP(gb_source_settings_read(&sources, call->session.repo, &call->session.given,
	                                options.commit, err));
	GB_STEP(gb_regenerate(&result, call->session.repo, &options, err));
	rc = write_summary(call, &result, options.folder, err);
done:
	gb_source_options_release(&sources);
	return rc;
}

static int run(cli_invocation *call, gb_error *err)
{
	graph_run self = {
	    .call = call, .format = &formats[call->format], .graph.session = &call->session};
	int rc;

	if (cli_flag(call, "all"))
		return write_all(call, err);
	for (const cli_option *option = cli_doxygen_options; option->name != NULL; option++) {
		if (cli_given(call, option->name))
			gb_warn(&call->session.runtime, "--%s does nothing without --all", option->name);
	}
	GB_TRY(read_request(&self, call, err));
	/* With --tags, a single revision stands for all that led to it. */
	rc = call->revisions[0].is_range || cli_flag(call, "tags") ? write_series(&self, err)
	                                                           : write_one(&self, err);
	gb_layout_release(&self.picture);
	gb_subgraph_release(&self.shown);
	gb_graph_selection_release(&self.graph);
	return rc;
}

static const cli_option options[] = {
    {"kind", 0, "includes|included-by|dirs|inheritance|collaboration",
     "which graph; the default is includes", NULL},
    {"worktree", 0, NULL, "read the files on disk in place of a revision", NULL},
    {"blame", 0, NULL, "show the commit that added each edge", NULL},
    {"depth", 0, "N", "follow N steps at most, or fold all directories to N levels; 0 is no limit",
     NULL},
    {"max-nodes", 0, "N", "the most nodes in a picture: 50 by default, 0 for all", NULL},
    {"no-external", 0, NULL, "leave out headers that are not in the repository", NULL},
    {"full", 0, NULL, "do not condense a large tree, fold directories or cut lists", NULL},
    {"unresolved", 0, NULL, "list the includes that are guessed, ambiguous, generated or macros",
     NULL},
    {"units", 0, NULL, "list only the translation units that a change of PATH would rebuild", NULL},
    {"tags", 0, NULL, "for a range, step from tag to tag instead of by commit", NULL},
    {"time-limit", 0, "SECONDS", "give up on a picture after this long; the default is 60", NULL},
    {"all", 0, NULL, "write every graph into -o DIR, under Doxygen's names", NULL},
    {0}};

static const cli_example examples[] = {
    {"graph -- src/main.c", "all that a file includes, as a tree"},
    {"graph v1.0 --kind included-by -o users.svg -- include/api.h",
     "a picture of what included a header in v1.0"},
    {"graph --units -- include/api.h", "the units that a change of a header would rebuild"},
    {"graph --kind dirs -o dirs.png", "how the project's directories depend on each other"},
    {"graph --kind inheritance --blame -- Shape",
     "a class's bases and derived classes, with their commits"},
    {"graph --blame --depth 1 -- include/api.h", "who added each of a header's includes"},
    {"graph --worktree -- src/main.c", "what it includes with your uncommitted edits"},
    {"graph v1.0..v2.0 -o steps -- include/api.h", "one picture for each commit that changed it"},
    {"graph --all -o html --doxyfile Doxyfile", "every graph, as Doxygen would draw it"},
    {0}};

const cli_command cli_graph_command = {
    .name = "graph",
    .group = CLI_GROUP_SOURCES,
    .position = 0,
    .summary = "the include, directory or class graph of any revision",
    .usage =
        "[REV | --worktree] [-- PATH...]\nOLD..NEW -o DIR [--tags] -- PATH\n[REV] --all -o DIR",
    .description =
        "Builds a graph from the sources in a revision, without a checkout. PATH is a file, a "
        "directory, a pattern, or an external header such as '<vector>'; without one the graph is "
        "the whole project's. With --worktree it reads the files on disk, also untracked ones that "
        "git does not ignore. For an inheritance or collaboration graph, PATH may be a class, such "
        "as Circle or geo::Circle.\n\n"
        "Text is a tree. Pictures look like Doxygen's and stop at --max-nodes; a red border marks "
        "a node that has more. JSON and DOT are complete.\n\n"
        "With a range, it writes an SVG and a map for each commit that changed the graph, with the "
        "change highlighted, and an index page. With --all, it writes every graph under the name "
        "that Doxygen gives it.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_doxygen_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_LINE,
    .output = CLI_OUTPUT_FILE,
    .run = run};

#include "cli/arguments.h"
#include "cli/forge.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/graph/output.h"
#include "commands/graph/regenerate.h"
#include "commands/graph/regenerate_output.h"
#include "commands/graph/series_output.h"
#include "draw/dot.h"
#include "draw/render.h"
#include "git/revision.h"
#include "git/tree.h"
#include "graph/rollup.h"
#include "graph/subgraph.h"
#include "history/excerpt_origins.h"
#include "source/sources.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

enum {
	CLI_DEFAULT_MAX_NODES = 50
};

typedef struct cli_graph_request {
	const char *revision; /* as spelled */
	gb_query query;
	uint32_t max_nodes; /* of a picture; 0 for no limit */
	uint32_t time_limit;
} cli_graph_request;

enum {
	MOST_SUGGESTIONS = 3
};

/* <vector> is the same from any folder. */
static const char *without_prefix(const char *path, const char *prefix)
{
	const size_t size = strlen(prefix);

	if (size > 0 && gb_path_is_within(path, prefix) && gb_starts_with(path + size, "/<") &&
	    gb_ends_with(path, ">"))
		return path + size + 1;
	return path;
}

static int check_combination(const cli_invocation *call, const gb_query *query, gb_error *err)
{
	const gb_pathspec *paths = &query->paths;

	if (query->kind != GB_QUERY_DIRECTORIES || gb_pathspec_is_empty(paths))
		return GB_OK;
	if (paths->include.count != 1 || paths->exclude.count > 0)
		return CLI_FAIL_USAGE(call, err, "--kind dirs takes one directory, or none for all");
	if (cli_given(call, "depth"))
		gb_warn(&call->runtime, "--depth does nothing for the graph of one directory");
	return GB_OK;
}

static int cli_read_graph_request(cli_graph_request *out, cli_invocation *call, gb_error *err)
{
	gb_query *query = &out->query;
	gb_strings *starts = &query->paths.include;
	cli_arguments arguments;

	*out = (cli_graph_request){.max_nodes = cli_format_is(call, "dot") ? 0 : CLI_DEFAULT_MAX_NODES};
	GB_TRY(cli_split_arguments(&arguments, call, 1, err));
	out->revision = arguments.revision_count > 0 ? arguments.revisions[0] : "HEAD";
	query->paths = arguments.paths;
	for (size_t i = 0; i < starts->count; i++)
		starts->items[i] = without_prefix(starts->items[i], call->prefix);
	if (starts->count == 1 && starts->items[0][0] == '\0')
		starts->count = 0;
	if (cli_value_is(call, "kind", "included-by"))
		query->kind = GB_QUERY_INCLUDED_BY;
	if (cli_value_is(call, "kind", "dirs"))
		query->kind = GB_QUERY_DIRECTORIES;
	query->no_external = cli_flag(call, "no-external");
	GB_TRY(cli_number(&query->depth, call, "depth", err));
	GB_TRY(cli_number(&out->max_nodes, call, "max-nodes", err));
	GB_TRY(cli_number(&out->time_limit, call, "time-limit", err));
	return check_combination(call, query, err);
}

static bool names_something(const char *pattern, const gb_graph *files, bool literally)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);

		if (gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) && (literally || pattern[0] != '<'))
			continue;
		if (literally ? gb_path_is_within(name, pattern) : gb_pattern_matches(pattern, name))
			return true;
	}
	return false;
}

/* The size of the start of `name` that ends in the component `wanted`, in any case; or 0. */
static size_t find_component(const char *name, const char *wanted)
{
	const size_t size = strlen(wanted);

	for (const char *at = name;; at++) {
		const size_t component = strcspn(at, "/");

		if (component == size && strncasecmp(at, wanted, size) == 0)
			return (size_t)(at - name) + size;
		at += component;
		if (*at == '\0')
			return 0;
	}
}

static int find_namesakes(gb_table *out, const gb_graph *files, const char *path)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);
		const size_t size = strlen(name);
		const bool external = gb_graph_has_flag(files, node, GB_NODE_EXTERNAL);
		const size_t found =
		    external ? (size == strlen(path) + 2 && gb_starts_with(name + 1, path) ? size : 0)
		             : find_component(name, gb_path_basename(path));
		uint32_t id;

		if (found > 0)
			GB_TRY(gb_table_add(&id, out, name, found));
	}
	return GB_OK;
}

static int fail_unknown(const char *path, const char *revision, const gb_graph *files,
                        gb_error *err)
{
	gb_table namesakes = {0};
	gb_buf advice = {0};
	uint32_t count;
	int rc;

	GB_STEP(find_namesakes(&namesakes, files, path));
	count = gb_table_count(&namesakes);
	gb_buf_puts(&advice, count > 0 ? "did you mean " : "check the path, or name another revision");
	for (uint32_t i = 0; i < GB_MIN(count, MOST_SUGGESTIONS); i++)
		gb_buf_printf(&advice, "%s'%s'",
		              i == 0           ? ""
		              : i + 1 == count ? " or "
		                               : ", ",
		              gb_table_key(&namesakes, i));
	if (count > MOST_SUGGESTIONS)
		gb_buf_printf(&advice, " or one of %u more", count - MOST_SUGGESTIONS);
	gb_buf_puts(&advice, count > 0 ? "?" : "");
	rc = GB_FAIL(err, GB_ENOTFOUND, "no file or directory '%s' in %s; %s", path, revision,
	             gb_buf_text(&advice));
done:
	gb_table_release(&namesakes);
	gb_buf_release(&advice);
	return rc;
}

static int explain(const char *path, const char *revision, const gb_graph *files,
                   const gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, gb_repo_reader(gb_sources_repo(sources), 0), &commit->tree, path,
	                    err));
	if (entry.kind == GB_ENTRY_ABSENT && path[0] == '<')
		return GB_FAIL(err, GB_ENOTFOUND, "nothing in %s includes an external header '%s'",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT && gb_pattern_has_wildcard(path))
		return GB_FAIL(err, GB_ENOTFOUND, "no source file in %s matches '%s'; check the pattern",
		               revision, path);
	if (entry.kind == GB_ENTRY_ABSENT)
		return fail_unknown(path, revision, files, err);
	if (entry.kind == GB_ENTRY_SUBMODULE)
		return GB_FAIL(err, GB_EINVALID, "'%s' is a submodule; run graphblame inside it", path);
	if (gb_sources_excludes(sources, path))
		return GB_FAIL(err, GB_EINVALID, "'%s' is excluded; check --exclude and .graphblame", path);
	if (entry.kind == GB_ENTRY_TREE)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' holds no C or C++ file that is read; name another directory", path);
	return GB_FAIL(err, GB_EINVALID,
	               "'%s' is not read as C or C++ and nothing includes it; name a source or header",
	               path);
}

/* For the directory graph, a file stands for its directory. */
static int widen_to_directory(const char **path, cli_invocation *call, const gb_graph *files)
{
	gb_buf directory = {0};

	if (gb_graph_find(files, *path) == GB_NONE)
		return GB_OK;
	gb_rollup_directory(&directory, *path, 0);
	*path = gb_arena_take(&call->arena, &directory);
	return GB_ALLOCATED(*path);
}

static int cli_check_graph_paths(cli_graph_request *request, cli_invocation *call,
                                 const gb_graph *files, const gb_sources *sources,
                                 const gb_commit *commit, gb_error *err)
{
	const bool directories = request->query.kind == GB_QUERY_DIRECTORIES;
	gb_strings *paths = &request->query.paths.include;

	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->items[i];

		if (names_something(path, files, directories))
			continue;
		if (directories && names_something(path, files, false))
			return CLI_FAIL_USAGE(call, err, "--kind dirs takes a directory, not '%s'", path);
		return explain(path, request->revision, files, sources, commit, err);
	}
	return directories && paths->count == 1 ? widen_to_directory(&paths->items[0], call, files)
	                                        : GB_OK;
}

enum {
	READABLE_DIRECTORY_COUNT = 20
};

/* All that one run owns. */
typedef struct graph_run {
	cli_invocation *call;
	cli_graph_request *request;
	gb_sources *sources;
	gb_graph *files;
	gb_subgraph subgraph;
	gb_unresolved_list unresolved;
	gb_dependencies origins;
	gb_graph_result result;
} graph_run;

static bool wants_picture(const cli_invocation *call)
{
	return !cli_format_is(call, "text") && !cli_format_is(call, "json");
}

/* A large project's directories are only readable when folded, unless a program reads them. */
static uint32_t directories_to_show(const graph_run *run)
{
	const cli_invocation *call = run->call;

	if (cli_given(call, "depth") || cli_flag(call, "full") || cli_format_is(call, "json"))
		return 0;
	if (wants_picture(call) && (cli_given(call, "max-nodes") || run->request->max_nodes == 0))
		return run->request->max_nodes;
	return READABLE_DIRECTORY_COUNT;
}

static bool concerns(const gb_subgraph *subgraph, const gb_unresolved *include)
{
	if (subgraph->whole_project)
		return true;
	if (subgraph->kind == GB_QUERY_DIRECTORIES)
		return gb_path_is_within(include->file, subgraph->subject);
	/* It may be a dependant that the graph lacks. */
	for (size_t i = 0; subgraph->kind == GB_QUERY_INCLUDED_BY && i < include->candidate_count;
	     i++) {
		if (gb_graph_find(subgraph->graph, include->candidates[i]) != GB_NONE)
			return true;
	}
	return gb_graph_find(subgraph->graph, include->file) != GB_NONE;
}

static int find_unresolved(graph_run *run, gb_error *err)
{
	gb_unresolved_list *list = &run->unresolved;
	size_t kept = 0;

	GB_TRY(gb_sources_unresolved(list, run->sources, run->result.commit, err));
	for (size_t i = 0; i < list->includes.count; i++) {
		if (concerns(&run->subgraph, &list->includes.items[i]))
			list->includes.items[kept++] = list->includes.items[i];
	}
	list->includes.count = kept;
	run->result.unresolved = list;
	return GB_OK;
}

static int select_graph(graph_run *run, gb_error *err)
{
	gb_graph_result *result = &run->result;

	GB_TRY(cli_open_sources(&run->sources, run->call, result->commit, err));
	GB_TRY(gb_sources_graph(&run->files, run->sources, result->commit, err));
	GB_TRY(cli_check_graph_paths(run->request, run->call, run->files, run->sources, result->commit,
	                             err));
	if (gb_graph_size(run->files) == 0)
		gb_warn(&run->call->runtime, "%s has no C or C++ file that is read",
		        run->request->revision);
	run->request->query.fold_to = directories_to_show(run);
	GB_TRY(gb_subgraph_take(&run->subgraph, run->files, &run->request->query));
	if (run->subgraph.roots.count == 0 && !run->subgraph.whole_project)
		return GB_FAIL(err, GB_ENOTFOUND, "all that the paths name is left out; name others");
	result->subgraph = &run->subgraph;
	result->files = run->files;
	return find_unresolved(run, err);
}

static int find_origins(graph_run *run, const gb_subgraph *part, gb_error *err)
{
	gb_timeline *timeline;
	int rc;

	if (!cli_flag(run->call, "blame"))
		return GB_OK;
	GB_TRY(gb_timeline_new(&timeline, run->sources));
	rc = gb_subgraph_origins(&run->origins, part, run->files, timeline, run->result.commit, err);
	run->result.origins = &run->origins;
	gb_timeline_free(timeline);
	return rc;
}

static int write_picture(graph_run *run, gb_layout_input *picture, const gb_subgraph *shown,
                         gb_error *err)
{
	const cli_invocation *call = run->call;
	const gb_image_format format = cli_format_is(call, "png")   ? GB_IMAGE_PNG
	                               : cli_format_is(call, "map") ? GB_IMAGE_MAP
	                                                            : GB_IMAGE_SVG;
	gb_error cause = {{0}};
	int rc;

	if (cli_format_is(call, "mermaid"))
		return gb_write_graph_mermaid(&call->writer, picture, shown, &run->result, err);
	if (cli_format_is(call, "dot"))
		return gb_layout_write_dot(call->writer.out, picture, NULL);
	if (format == GB_IMAGE_MAP)
		GB_TRY(gb_layout_link_to_doxygen(picture, run->files));
	rc = gb_layout_render(call->writer.out, picture, format, run->request->time_limit, &cause);
	return rc < 0 ? GB_FAIL(err, rc, "%s; try a lower --max-nodes, or --format dot",
	                        gb_error_text(&cause, rc))
	              : rc;
}

static void warn_of_gaps(const graph_run *run, const gb_subgraph *shown)
{
	const size_t total = run->subgraph.graph->nodes.count;
	const size_t unresolved = run->unresolved.includes.count;

	if (shown->graph->nodes.count < total)
		gb_warn(&run->call->runtime,
		        "the picture shows %zu of %s nodes; --max-nodes raises the limit",
		        shown->graph->nodes.count, gb_format_count(total).text);
	if (unresolved > 0)
		gb_warn(&run->call->runtime,
		        "includes that are ambiguous or named by a macro: %s; --unresolved lists them",
		        gb_format_count(unresolved).text);
}

static int draw(graph_run *run, gb_error *err)
{
	gb_subgraph shown;
	gb_layout_input picture = {0};
	int rc;

	GB_STEP(gb_subgraph_cut(&shown, &run->subgraph, run->request->max_nodes, NULL));
	/* Which includes stand behind a directory's edge depends on all the other directories. */
	GB_STEP(find_origins(run, shown.kind == GB_QUERY_DIRECTORIES ? &run->subgraph : &shown, err));
	GB_STEP(cli_load_links(run->call, err));
	GB_STEP(gb_layout_of_result(&picture, &shown, &run->result, &run->call->writer, err));
	GB_STEP(gb_layout_note_cuts(&picture, &run->result));
	GB_STEP(write_picture(run, &picture, &shown, err));
	warn_of_gaps(run, &shown);
done:
	gb_layout_release(&picture);
	gb_subgraph_release(&shown);
	return rc;
}

static int write_graph(graph_run *run, gb_error *err)
{
	const cli_invocation *call = run->call;

	if (wants_picture(call))
		return draw(run, err);
	if (cli_format_is(call, "text") && cli_flag(call, "unresolved")) {
		gb_write_unresolved_text(&call->writer, &run->unresolved);
		return GB_OK;
	}
	GB_TRY(find_origins(run, &run->subgraph, err));
	if (cli_format_is(call, "json"))
		return gb_write_graph_json(&call->writer, &run->result, err);
	return gb_write_graph_text(&call->writer, &run->result, cli_flag(call, "full"), err);
}

static int cli_graph_one(cli_invocation *call, cli_graph_request *request, gb_commit *commit,
                         gb_error *err)
{
	graph_run run = {.call = call, .request = request, .result.commit = commit};
	int rc;

	if (cli_flag(call, "unresolved") && wants_picture(call))
		return CLI_FAIL_USAGE(call, err, "--unresolved gives a list, as text or json, not as %s",
		                      call->format);
	rc = select_graph(&run, err);
	if (rc == GB_OK)
		rc = write_graph(&run, err);
	GB_RELEASE(&run.origins);
	gb_unresolved_list_release(&run.unresolved);
	gb_subgraph_release(&run.subgraph);
	gb_graph_free(run.files);
	gb_sources_free(run.sources);
	return rc;
}

static int check_options(const cli_invocation *call, gb_error *err)
{
	if (call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "%s gives many pictures and needs a folder: -o DIR",
		                      cli_flag(call, "tags") ? "--tags" : "a range");
	if (cli_given(call, "format") && !cli_is_choice("svg|map|png", call->format))
		return CLI_FAIL_USAGE(call, err, "a range is drawn as svg, map and png, not as %s",
		                      call->format);
	if (cli_flag(call, "blame") || cli_flag(call, "unresolved"))
		return CLI_FAIL_USAGE(call, err, "--%s takes one revision, not a range",
		                      cli_flag(call, "blame") ? "blame" : "unresolved");
	return gb_series_check_folder(call->output_path, err);
}

/* A path that the newest revision lacks may still have existed: `*complaint` waits for that. */
static int check_paths(int *verdict, gb_error *complaint, cli_invocation *call,
                       cli_graph_request *request, gb_sources *sources, const gb_commit *tip,
                       gb_error *err)
{
	gb_graph *files;

	GB_TRY(gb_sources_graph(&files, sources, tip, err));
	*verdict = cli_check_graph_paths(request, call, files, sources, tip, complaint);
	gb_graph_free(files);
	return GB_OK;
}

static int report_failures(const cli_invocation *call, const gb_series *series, gb_error *err)
{
	size_t failed = 0;

	for (size_t i = series->frames.count; i-- > 0;) {
		const gb_frame *frame = &series->frames.items[i];

		if (frame->failure == NULL)
			continue;
		gb_warn(&call->runtime, "%s: %s", frame->name != NULL ? frame->name : "start",
		        frame->failure);
		failed++;
	}
	if (failed == 0)
		return GB_OK;
	return GB_FAIL(err, GB_EDRAW,
	               "cannot draw %zu picture%s; the rest are written; try a lower --max-nodes",
	               failed, gb_plural(failed));
}

static int cli_graph_range(cli_invocation *call, cli_graph_request *request, gb_range range,
                           gb_error *err)
{
	gb_series_query evolution = {
	    .range = range, .by_tags = cli_flag(call, "tags"), .query = &request->query};
	gb_series series = {.writer = &call->writer,
	                    .range_name = request->revision,
	                    .max_nodes = request->max_nodes,
	                    .time_limit = request->time_limit,
	                    .png = cli_format_is(call, "png")};
	gb_sources *sources = NULL;
	gb_timeline *timeline = NULL;
	gb_folder folder = {0};
	gb_error complaint = {{0}};
	int verdict;
	int rc;

	GB_STEP(check_options(call, err));
	GB_STEP(cli_load_links(call, err));
	GB_STEP(cli_open_sources(&sources, call, range.tip, err));
	GB_STEP(check_paths(&verdict, &complaint, call, request, sources, range.tip, err));
	GB_STEP(gb_timeline_new(&timeline, sources));
	GB_STEP(gb_series_draw(&series, timeline, &evolution, err));
	if (verdict < 0 && series.frames.count == 1 && series.frames.items[0].nodes == 0) {
		*err = complaint;
		GB_STEP(verdict);
	}
	GB_STEP(gb_folder_open(&folder, call->output_path, err));
	GB_STEP(gb_series_write(&series, &request->query, &folder, err));
	GB_STEP(gb_write_series_text(&series, call->output_path, err));
	call->output_path = NULL;
	rc = report_failures(call, &series, err);
done:
	gb_folder_close(&folder);
	gb_series_release(&series);
	gb_timeline_free(timeline);
	gb_sources_free(sources);
	return rc;
}

static const cli_option cli_graph_all_options[] = {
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

static int cli_graph_all(cli_invocation *call, gb_error *err)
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

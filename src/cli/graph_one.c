#include "cli/graph_one.h"

#include "cli/forge.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/graph/output.h"
#include "draw/dot.h"
#include "draw/render.h"
#include "history/excerpt_origins.h"
#include "util/path.h"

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

int cli_graph_one(cli_invocation *call, cli_graph_request *request, gb_commit *commit,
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

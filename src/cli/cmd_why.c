#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/why/output.h"
#include "git/revision.h"
#include "session/worktree.h"

enum {
	DEFAULT_ROUTES = 3
};

static int read_arguments(gb_why_query *out, cli_invocation *call, gb_error *err)
{
	const gb_strings *words = &call->arguments;
	uint32_t routes = DEFAULT_ROUTES;

	if (words->count < 2 || words->count > 3)
		return CLI_FAIL_USAGE(call, err, "why takes FROM, TO and at most one revision");
	GB_TRY(cli_number(&routes, call, "routes", err));
	if (routes == 0 || routes > GB_WHY_MOST_ROUTES)
		return CLI_FAIL_USAGE(call, err, "--routes must be from 1 to %d", GB_WHY_MOST_ROUTES);
	out->most_routes = routes;
	if (words->count > 2)
		GB_TRY(cli_refuse_beside_worktree(call, words->items[2], err));
	if (cli_flag(call, "worktree"))
		return gb_session_worktree(&out->commit, &call->session, err);
	return gb_revision_resolve(&out->commit, call->session.repo,
	                           words->count > 2 ? words->items[2] : "HEAD", err);
}

/* A "yes" rests on the edges that it shows, and a "no" on all that was searched. */
static int qualify(gb_why *why, cli_invocation *call, gb_timeline *timeline, gb_error *err)
{
	const gb_why_query *query = why->query;

	call->doubts.subject = query->from.name;
	if (why->routes.count == 0)
		GB_TRY(
		    gb_doubts_note_reach(&call->doubts, query->graph, &query->from.nodes, query->commit));
	for (size_t i = 0; i <= why->routes.count; i++) {
		gb_dependencies *edges = i < why->routes.count ? &why->routes.items[i] : &why->cut;

		gb_credit_uncommitted(edges, timeline, query->commit);
		GB_TRY(gb_doubts_note(&call->doubts, edges->items, edges->count, query->commit));
	}
	return gb_doubts_resolve(&call->doubts, timeline, err);
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_why *why, gb_error *err);
} formats[] = {{{"text", 0}, gb_write_why_text}, {{"json", 0}, gb_write_why_json}};

static int run(cli_invocation *call, gb_error *err)
{
	gb_timeline *timeline;
	gb_sources *sources;
	gb_graph *graph = NULL;
	gb_why_query query = {0};
	gb_why why = {0};
	int rc;

	GB_STEP(read_arguments(&query, call, err));
	GB_STEP(gb_session_sources(&sources, &call->session, query.commit, err));
	GB_STEP(gb_sources_graph(&graph, sources, query.commit, err));
	query.graph = graph;
	GB_STEP(gb_endpoint_read(&query.from, &call->session, graph, call->arguments.items[0], err));
	GB_STEP(gb_endpoint_read(&query.to, &call->session, graph, call->arguments.items[1], err));
	GB_STEP(gb_session_timeline(&timeline, &call->session, query.commit, err));
	GB_STEP(gb_why_find(&why, timeline, &query, err));
	GB_STEP(qualify(&why, call, timeline, err));
	GB_STEP(formats[call->format].write(&call->writer, &why, err));
	rc = cli_flag(call, "exit-code") && why.routes.count > 0 ? CLI_FINDINGS : GB_OK;
done:
	gb_why_release(&why);
	GB_RELEASE(&query.from.nodes);
	GB_RELEASE(&query.to.nodes);
	gb_graph_free(graph);
	return rc;
}

static const cli_option options[] = {
    {"worktree", 0, NULL, "read the files on disk in place of a revision", NULL},
    {"routes", 'n', "N", "show the N shortest routes instead of 3", NULL},
    {"exit-code", 0, NULL, "exit with 1 if FROM reaches TO", NULL},
    {0}};

static const cli_example examples[] = {
    {"why Network.hpp '<iostream>'", "how a header pulls in a standard one, and since when"},
    {"why include src v2.0", "how one directory reached another in a release"},
    {"why --worktree api.h '<regex>'", "whether your uncommitted edit cut every route"},
    {"why -n 10 src/core '<boost/*>'", "the ten shortest routes to any Boost header"},
    {0}};

const cli_command cli_why_command = {
    .name = "why",
    .group = CLI_GROUP_SOURCES,
    .position = 4,
    .summary = "how one file reaches another, and since when",
    .usage = "FROM TO [REV | --worktree]",
    .description =
        "Shows the shortest routes of includes from FROM to TO, and the commit that added each "
        "include. It also names the commit since which there has always been a route, and the "
        "fewest includes that must go to cut every route.\n\n"
        "FROM and TO are files or directories, by their path or by the unique end of it, or "
        "patterns. TO may be an external header in angle brackets.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_source_options},
    .examples = examples,
    .run = run};

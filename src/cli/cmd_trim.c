#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/trim/result.h"
#include "session/public_headers.h"
#include "trim/last_use.h"

enum {
	SHOWN_BY_DEFAULT = 10
};

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_trim_result *result, gb_error *err);
} formats[] = {{{"text", 0}, gb_write_trim_text},
               {{"json", 0}, gb_write_trim_json},
               {{"patch", 0}, gb_write_trim_patch}};

static int require_paths(cli_invocation *call, const gb_trim_result *result, gb_sources *sources,
                         gb_error *err)
{
	const gb_graph *graph = result->project->shown;

	for (size_t i = 0; i < call->paths.include.count; i++)
		if (!gb_pattern_matches_a_node(call->paths.include.items[i], graph))
			return gb_explain_absent_path(call->paths.include.items[i], graph, sources,
			                              result->commit, call->revisions[0].spelling, err);
	return GB_OK;
}

static int mark_public(gb_trim_result *result, cli_invocation *call, gb_error *err)
{
	const gb_graph *graph = result->project->shown;
	gb_removals *const lists[] = {&result->plan.removals, &result->plan.doubtful};
	gb_public_headers headers = {0};
	gb_visibility *visibilities = NULL;
	int rc;

	GB_STEP(cli_pattern_values(&headers.patterns, call, "public", err));
	GB_STEP(gb_visibilities_find(&visibilities, &headers, call->session.repo, result->commit, graph,
	                             err));
	for (size_t i = 0; i < GB_COUNT_OF(lists); i++)
		for (size_t j = 0; j < lists[i]->count; j++) {
			const uint32_t file = gb_graph_find(graph, lists[i]->items[j].edge.from);

			lists[i]->items[j].is_public = visibilities[file] != GB_VISIBILITY_PRIVATE &&
			                               !gb_graph_has_flag(graph, file, GB_NODE_UNIT);
		}
done:
	free(visibilities);
	gb_public_headers_release(&headers);
	return rc;
}

/* What can go is worth knowing even where history cannot be read, as in a partial clone. */
static int add_history(gb_trim_result *result, cli_invocation *call, gb_error *err)
{
	gb_removal *removals = result->plan.removals.items;
	const size_t count = GB_MIN(result->plan.removals.count, result->most_shown);
	const gb_removals *doubtful = &result->plan.doubtful;
	gb_timeline *timeline;
	int rc;

	GB_TRY(gb_session_timeline(&timeline, &call->session, result->commit, err));
	for (size_t i = 0; i < count; i++)
		GB_TRY(gb_doubts_note(&call->doubts, &removals[i].edge, 1, result->commit));
	for (size_t i = 0; i < doubtful->count; i++)
		if (result->shows_doubtful || doubtful->items[i].doubt == GB_TRIM_GUESSED)
			GB_TRY(gb_doubts_note(&call->doubts, &doubtful->items[i].edge, 1, result->commit));
	GB_TRY(gb_doubts_resolve(&call->doubts, timeline, err));
	rc = gb_credit_unused(removals, count, timeline, result->commit, err);
	if (rc != GB_EGIT)
		return rc;
	gb_warn(&call->session.runtime, "the history of these includes is unknown: %s",
	        gb_error_text(err, rc));
	return GB_OK;
}

static int run(cli_invocation *call, gb_error *err)
{
	const bool is_patch = formats[call->format].write == gb_write_trim_patch;
	gb_trim_result result = {.shows_doubtful = cli_flag(call, "all") && !is_patch};
	gb_trimmer *trimmer = NULL;
	gb_sources *sources;
	uint32_t most = 0;
	int rc;

	GB_STEP(cli_number(&most, call, "top", err));
	call->session.given.reads_excluded = true;
	GB_STEP(cli_read_arguments(call, err));
	result.commit = call->revisions[0].range.tip;
	result.most_shown = call->format == 0 && !cli_given(call, "top") && !result.shows_doubtful
	                        ? SHOWN_BY_DEFAULT
	                        : SIZE_MAX;
	call->session.given.weighs = true;
	GB_STEP(gb_session_sources(&sources, &call->session, result.commit, err));
	GB_STEP(gb_trimmer_open(&trimmer, sources, result.commit, NULL, err));
	result.project = gb_trimmer_project(trimmer);
	GB_STEP(require_paths(call, &result, sources, err));
	GB_STEP(gb_trimmer_plan(&result.plan, trimmer,
	                        &(gb_trim_options){&call->paths, most, result.shows_doubtful}, err));
	GB_STEP(gb_edits_make(&result.edits, &result.strings, &result.plan.removals, result.project));
	GB_STEP(mark_public(&result, call, err));
	if (!is_patch)
		GB_STEP(add_history(&result, call, err));
	rc = formats[call->format].write(&call->writer, &result, err);
done:
	gb_trim_plan_release(&result.plan);
	GB_RELEASE(&result.edits);
	gb_arena_release(&result.strings);
	gb_trimmer_free(trimmer);
	return rc;
}

static const cli_option options[] = {
    {"top", 'n', "N", "remove only the N heaviest (0 for all)", NULL},
    {"all", 0, NULL, "list every removal in full, and why others are left alone", NULL},
    {"worktree", 0, NULL, "read the files on disk in place of a revision", NULL},
    {"public", 0, "PATH",
     "the public headers, by default those in include/, or else all; may be repeated",
     "sources.public"},
    {0}};

static const cli_example examples[] = {
    {"trim", "the includes that can go, heaviest first"},
    {"trim -n 5 --format patch | git apply", "remove the five heaviest"},
    {"trim --worktree -- src/core", "those of one folder, with your uncommitted edits"},
    {"trim --all -- include/api.h", "also why the others are left alone"},
    {0}};

const cli_command cli_trim_command = {
    .name = "trim",
    .group = CLI_GROUP_SOURCES,
    .position = 6,
    .summary = "the includes that can go, what each saves, and the patch",
    .usage = "[REV | --worktree] [-- PATH...]",
    .description =
        "Lists the includes whose files use nothing of them, heaviest first: what each saves, who "
        "added it, since when it is unused, and which includes other files need once it is gone. "
        "It needs no build, and leaves an include alone when in doubt.\n\n"
        "--format patch gives the whole change for git apply; trim itself edits no file. With "
        "PATH, "
        "includes are removed from those files only, though others may gain one.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_source_options},
    .examples = examples,
    .revisions = CLI_ONE_REVISION,
    .run = run};

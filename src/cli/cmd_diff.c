#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/diff/output.h"
#include "git/worktree.h"
#include "output/picture.h"

static const cli_option options[] = {
    {"staged", 0, NULL, "compare with what is staged instead of the working tree", NULL},
    {"no-blame", 0, NULL, "read only the two revisions, and name no commits", NULL},
    {"max-nodes", 0, "N", "the most nodes of the SVG", NULL},
    {"exit-code", 0, NULL, "exit with 1 if a dependency changed", NULL},
    {0}};

/* A NULL tip stands for files that are not committed yet. */
static int read_ends(gb_range *ends, const char **title, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = call->revisions;
	const bool staged = cli_flag(call, "staged");

	if (staged && (call->revision_count == 2 || given->is_range))
		return CLI_FAIL_USAGE(call, err, "--staged goes with one revision at most");
	if (call->revision_count == 2) {
		*ends = (gb_range){.base = given[0].range.tip, .tip = given[1].range.tip};
		*title =
		    gb_arena_printf(&call->session.arena, "%s..%s", given[0].spelling, given[1].spelling);
	} else if (given->is_range) {
		*ends = given->range;
		*title = given->spelling;
	} else if (gb_repo_workdir(call->session.repo) == NULL) {
		return GB_FAIL(err, GB_EINVALID,
		               "a bare repository has no working tree to compare with; name two "
		               "revisions, as in: graphblame diff %s HEAD",
		               call->revision_count > 0 ? given->spelling : "HEAD~");
	} else {
		*ends = (gb_range){.base = given->range.tip};
		*title = gb_arena_printf(&call->session.arena, "%s to the %s", given->spelling,
		                         staged ? "staged files" : "working tree");
	}
	return GB_ALLOCATED(*title);
}

static int open_ends(gb_timeline **out, gb_range *ends, cli_invocation *call, gb_error *err)
{
	gb_sources *sources;
	gb_commit *head;
	gb_error ignored;

	if (ends->tip != NULL)
		return gb_session_timeline(out, &call->session, ends->tip, err);
	if (call->revision_count == 0 ||
	    gb_revision_resolve(&head, call->session.repo, "HEAD", &ignored) < 0)
		head = ends->base;
	GB_TRY(gb_session_sources(&sources, &call->session, head, err));
	GB_TRY(gb_session_timeline(out, &call->session, head, err));
	return gb_pending_commit(&ends->tip, call->session.repo,
	                         cli_flag(call, "staged") ? GB_PENDING_STAGED : GB_PENDING_WORKTREE,
	                         gb_sources_may_read, sources, err);
}

static int write_text(const cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	return gb_write_diff_text(&call->writer, view, err);
}

static int write_json(const cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	return gb_write_diff_json(&call->writer, view, err);
}

static int write_markdown(const cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	return gb_write_diff_markdown(&call->writer, view, err);
}

static int write_picture(const cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	gb_change_picture picture = {.title = view->title,
	                             .old_graph = view->difference->old_graph,
	                             .new_graph = view->difference->new_graph,
	                             .diff = &view->difference->diff};

	GB_TRY(cli_number(&picture.max_nodes, call, "max-nodes", err));
	return gb_write_change_picture(&call->writer, &picture, err);
}

static const struct {
	cli_format format;
	int (*write)(const cli_invocation *call, const gb_diff_view *view, gb_error *err);
} formats[] = {{{"text", 0}, write_text},
               {{"json", 0}, write_json},
               {{"markdown", CLI_LINKS}, write_markdown},
               {{"svg", CLI_LINKS}, write_picture}};

static int run(cli_invocation *call, gb_error *err)
{
	gb_diff_options wanted = {.trees_only = cli_flag(call, "no-blame")};
	gb_diff_result difference = {0};
	gb_diff_view view = {.difference = &difference, .all = cli_flag(call, "all")};
	gb_timeline *timeline;
	gb_range ends;
	int rc;

	GB_STEP(cli_read_kind(&wanted.directories, &wanted.depth, call, err));
	GB_STEP(cli_read_targets(&wanted.targets, call, err));
	GB_STEP(cli_read_arguments(call, err));
	GB_STEP(read_ends(&ends, &view.title, call, err));
	call->session.given.weighs = wanted.weighs =
	    formats[call->format].write != write_picture && !call->session.given.classes;
	GB_STEP(open_ends(&timeline, &ends, call, err));
	GB_STEP(call->session.given.classes
	            ? cli_read_classes(call, &wanted.targets, timeline, ends, false, err)
	            : gb_require_paths_in_history(timeline, &call->paths, ends, err));
	wanted.paths = call->paths;
	view.has_paths = call->paths.include.count > 0;
	GB_STEP(gb_diff_make(&difference, timeline, ends.base, ends.tip, &wanted, err));
	GB_STEP(gb_diff_note_doubts(&call->doubts, &difference, wanted.depth));
	GB_STEP(gb_doubts_resolve(&call->doubts, timeline, err));
	GB_STEP(formats[call->format].write(call, &view, err));
	if (cli_flag(call, "exit-code") && gb_diff_has_changes(&difference))
		rc = CLI_FINDINGS;
done:
	gb_diff_release(&difference);
	GB_RELEASE(&wanted.targets);
	return rc;
}

static const cli_example examples[] = {
    {"diff v1.0 v2.0", "what a release changed, and who changed it"},
    {"diff", "what your uncommitted work changes"},
    {"diff --format markdown main...HEAD", "a branch's changes, for a pull request"},
    {"diff --kind dirs v1.0 v2.0", "directory dependencies and their counts"},
    {"diff --kind classes v1.0 v2.0", "bases and member types that came or went"},
    {"diff -o change.svg HEAD~ HEAD -- include", "a picture of a change to the public headers"},
    {0}};

const cli_command cli_diff_command = {
    .name = "diff",
    .group = CLI_GROUP_SOURCES,
    .position = 2,
    .summary = "dependencies added and removed, and by which commit",
    .usage = "[OLD [NEW]] [-- PATH...]\nBASE...NEW [-- PATH...]",
    .description =
        "Compares the include graphs of two revisions, and names the commit that added or removed "
        "each edge. Without NEW it compares with the working tree, and OLD is HEAD when left out. "
        "BASE...NEW shows what NEW did since the two parted. PATH picks the files whose includes "
        "are compared. With --kind classes, the edges are bases and the types of members, and a "
        "PATH may be a class.\n\n"
        "One line gives the change of the project's weight, which is the bytes that the compiler "
        "gets, and the include that caused most of it.\n\n"
        "REV^! and REV^- compare a commit with its first parent, and REV^-N with its Nth.\n\n"
        "Renames are listed apart: a moved file or a respelled include is no change of "
        "dependencies. A large change is shown as a digest, the most widely included files first; "
        "JSON always has every edge.",
    .formats = CLI_FORMATS(formats),
    .options = {cli_change_options, options, cli_source_options},
    .examples = examples,
    .revisions = CLI_TWO_ENDS,
    .run = run};

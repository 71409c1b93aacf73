#include "cli/forge.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/diff/output.h"
#include "git/revision.h"
#include "git/worktree.h"
#include "output/pictures/change.h"
#include "util/text.h"

static const cli_option options[] = {
    {"staged", 0, NULL, "compare with what is staged instead of the working tree", NULL},
    {"no-blame", 0, NULL, "read only the two revisions, and name no commits", NULL},
    {"max-nodes", 0, "N", "the most nodes of the SVG", NULL},
    {"exit-code", 0, NULL, "exit with 1 if a dependency changed", NULL},
    {0}};

/* A NULL `tip` stands for files that are not committed yet. */
typedef struct sides {
	gb_range range;
	const char *title;
} sides;

static bool is_range(const char *spelling)
{
	return (spelling[0] != ':' && strstr(spelling, "..") != NULL) || gb_ends_with(spelling, "^!") ||
	       gb_ends_with(spelling, "^-");
}

static int resolve_sides(sides *out, cli_invocation *call, const cli_arguments *arguments,
                         gb_error *err)
{
	const char *first = arguments->revision_count > 0 ? arguments->revisions[0] : "HEAD";
	const bool staged = cli_flag(call, "staged");

	if (staged && (arguments->revision_count == 2 || is_range(first)))
		return CLI_FAIL_USAGE(call, err, "--staged goes with one revision at most");
	if (arguments->revision_count == 2) {
		GB_TRY(gb_revision_resolve(&out->range.base, call->repo, first, err));
		GB_TRY(gb_revision_resolve(&out->range.tip, call->repo, arguments->revisions[1], err));
		out->title = gb_arena_printf(&call->arena, "%s..%s", first, arguments->revisions[1]);
	} else if (is_range(first)) {
		GB_TRY(gb_range_resolve(&out->range, call->repo, first, err));
		out->title = first;
	} else {
		GB_TRY(gb_revision_resolve(&out->range.base, call->repo, first, err));
		if (gb_repo_workdir(call->repo) == NULL)
			return GB_FAIL(err, GB_EINVALID,
			               "a bare repository has no working tree to compare with; name two "
			               "revisions, as in: graphblame diff %s HEAD",
			               arguments->revision_count > 0 ? first : "HEAD~");
		out->title = gb_arena_printf(&call->arena, "%s to the %s", first,
		                             staged ? "staged files" : "working tree");
	}
	return GB_ALLOCATED(out->title);
}

static int open_sides(sides *both, cli_changes *changes, cli_invocation *call, gb_error *err)
{
	gb_commit *head;
	gb_error ignored;

	if (both->range.tip != NULL)
		return cli_changes_open(changes, call, both->range.tip, err);
	if (gb_revision_resolve(&head, call->repo, "HEAD", &ignored) < 0)
		head = both->range.base;
	GB_TRY(cli_changes_open(changes, call, head, err));
	return gb_pending_commit(&both->range.tip, call->repo,
	                         cli_flag(call, "staged") ? GB_PENDING_STAGED : GB_PENDING_WORKTREE,
	                         gb_sources_may_read, changes->sources, err);
}

static int write_picture(cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	gb_change_picture picture = {.title = view->title,
	                             .old_graph = view->difference->old_graph,
	                             .new_graph = view->difference->new_graph,
	                             .diff = &view->difference->diff};

	GB_TRY(cli_number(&picture.max_nodes, call, "max-nodes", err));
	return gb_write_change_picture(&call->writer, &picture, err);
}

static int write_difference(cli_invocation *call, const gb_diff_view *view, gb_error *err)
{
	if (cli_format_is(call, "text"))
		return gb_write_diff_text(&call->writer, view, err);
	if (cli_format_is(call, "json"))
		return gb_write_diff_json(&call->writer, view, err);
	GB_TRY(cli_load_links(call, err));
	if (cli_format_is(call, "markdown"))
		return gb_write_diff_markdown(&call->writer, view, err);
	return write_picture(call, view, err);
}

static int run(cli_invocation *call, gb_error *err)
{
	cli_changes changes;
	sides both = {0};
	gb_diff_result difference = {0};
	int rc;

	GB_STEP(cli_changes_read(&changes, call, 2, err));
	GB_STEP(resolve_sides(&both, call, &changes.arguments, err));
	GB_STEP(open_sides(&both, &changes, call, err));
	GB_STEP(cli_changes_check_paths(&changes, both.range.base, both.range.tip, err));
	GB_STEP(gb_diff_make(&difference, changes.timeline, both.range.base, both.range.tip,
	                     &(gb_diff_options){.paths = changes.arguments.paths,
	                                        .targets = changes.targets,
	                                        .directories = changes.directories,
	                                        .depth = changes.depth,
	                                        .trees_only = cli_flag(call, "no-blame")},
	                     err));
	GB_STEP(write_difference(call,
	                         &(gb_diff_view){&difference, both.title, cli_flag(call, "all"),
	                                         changes.arguments.paths.include.count > 0},
	                         err));
	if (cli_flag(call, "exit-code") && gb_diff_has_changes(&difference))
		rc = CLI_FINDINGS;
done:
	gb_diff_release(&difference);
	cli_changes_release(&changes);
	return rc;
}

static const cli_example examples[] = {
    {"diff v1.0 v2.0", "what a release changed, and who changed it"},
    {"diff", "what your uncommitted work changes"},
    {"diff --format markdown main...HEAD", "a branch's changes, for a pull request"},
    {"diff --kind dirs v1.0 v2.0", "directory dependencies and their counts"},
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
        "are compared.\n\n"
        "Renames are listed apart: a moved file or a respelled include is no change of "
        "dependencies. A large change is shown as a digest, the most widely included files first; "
        "JSON always has every edge.",
    .formats = "text|json|markdown|svg",
    .options = {cli_change_options, options, cli_source_options},
    .examples = examples,
    .run = run};

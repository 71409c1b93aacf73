#include "cli/arguments.h"
#include "cli/options.h"
#include "cli/shared_options.h"
#include "commands/check/output.h"
#include "git/worktree.h"
#include "session/worktree.h"
#include "util/text.h"

/* The files on disk stand at the end of the range, so only its base may be named. */
static int extend_to_worktree(gb_range *range, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = &call->revisions[0];
	gb_commit *base = given->is_range ? range->base : range->tip;

	if (given->is_range && !gb_ends_with(given->spelling, ".."))
		return CLI_FAIL_USAGE(
		    call, err, "--worktree stands in place of the end of '%s'; give only BASE or BASE...",
		    given->spelling);
	GB_TRY(gb_session_worktree(&range->tip, &call->session, err));
	return gb_merge_base(&range->base, call->session.repo, base, range->tip, err);
}

static int resolve_range(gb_range *out, cli_invocation *call, gb_error *err)
{
	const cli_revision *given = &call->revisions[0];

	if (call->arguments.count > 1 || call->separator < call->arguments.count)
		return CLI_FAIL_USAGE(call, err, "check takes one revision or BASE...REV, and no paths");
	if (call->arguments.count > 0 && cli_flag(call, "staged"))
		return CLI_FAIL_USAGE(call, err, "--staged compares with HEAD and takes no revision");
	/* To git this is HEAD...HEAD, which always passes. In CI it is an unset variable. */
	if (call->arguments.count > 0 && gb_starts_with(call->arguments.items[0], ".."))
		return CLI_FAIL_USAGE(call, err, "'%s' names no base", call->arguments.items[0]);
	GB_TRY(cli_read_revisions(call, err));
	*out = given->range;
	if (cli_flag(call, "worktree"))
		return call->revision_count > 0 ? extend_to_worktree(out, call, err) : GB_OK;
	if (out->base != NULL)
		GB_TRY(gb_merge_base(&out->base, call->session.repo, out->base, out->tip, err));
	if (out->base == out->tip)
		gb_warn(&call->session.runtime, "'%s' holds no commit, so nothing in it can be new",
		        given->spelling);
	return GB_OK;
}

static bool wants_nothing(void *context, const char *path)
{
	(void)context, (void)path;
	return false;
}

static int resolve_staged(gb_range *out, cli_invocation *call, gb_error *err)
{
	if (cli_flag(call, "worktree"))
		return CLI_FAIL_USAGE(call, err, "give --staged or --worktree, not both");
	GB_TRY(gb_pending_commit(&out->tip, call->session.repo, GB_PENDING_STAGED, wants_nothing, NULL,
	                         err));
	return gb_commit_parent(&out->base, out->tip, 0, call->session.repo, err);
}

static const struct {
	cli_format format;
	int (*write)(const gb_writer *writer, const gb_check_result *result, gb_error *err);
} formats[] = {{{"text", 0}, gb_write_check_text},
               {{"json", 0}, gb_write_check_json},
               {{"markdown", CLI_LINKS}, gb_write_check_markdown},
               {{"sarif", 0}, gb_write_check_sarif},
               {{"github", 0}, gb_write_check_github}};

static int run(cli_invocation *call, gb_error *err)
{
	gb_check_result result = {0};
	gb_timeline *timeline;
	gb_rules rules;
	gb_range range = {0};
	int rc;

	GB_STEP(gb_rules_parse(&rules, &call->session.config, err));
	GB_STEP(cli_read_doxygen_request(&rules.doxygen, call, err));
	GB_STEP(cli_flag(call, "staged") && call->arguments.count == 0
	            ? resolve_staged(&range, call, err)
	            : resolve_range(&range, call, err));
	GB_STEP(gb_session_timeline(&timeline, &call->session, range.tip, err));
	GB_STEP(gb_check(&result, timeline, &rules, range, err));
	for (size_t i = 0; i < result.warnings.count; i++)
		gb_warn(&call->session.runtime, "%s", result.warnings.items[i]);
	GB_STEP(gb_check_count_doubts(&call->doubts, &result, timeline, err));
	GB_STEP(formats[call->format].write(&call->writer, &result, err));
	rc = result.error_count > 0 ? CLI_FINDINGS : GB_OK;
done:
	gb_check_result_release(&result);
	gb_rules_release(&rules);
	return rc;
}

static const cli_option options[] = {
    {"staged", 0, NULL, "check what the staged changes introduce, for a pre-commit hook", NULL},
    {"worktree", 0, NULL, "check the files on disk or, with BASE, what they add to it", NULL},
    {0}};

static const cli_example examples[] = {
    {"check", "every violation in HEAD"},
    {"check origin/main...HEAD", "only what this branch introduced"},
    {"check --staged", "what the next commit would introduce"},
    {"check --worktree origin/main", "what this branch and your uncommitted edits introduce"},
    {"check -o graphblame.sarif", "for a code-scanning service"},
    {0}};

const cli_command cli_check_command = {
    .name = "check",
    .group = CLI_GROUP_AUDIT,
    .position = 2,
    .summary = "hold a revision or a branch to the rules, for CI",
    .usage = "[REV | BASE...REV]\n--worktree [BASE]\n--staged",
    .description =
        "Checks the [rule \"NAME\"] sections of .graphblame: forbidden dependencies, layers, "
        "cycles, allowed external headers, budgets, and fresh committed graphs. With no rules it "
        "checks for include cycles.\n\n"
        "With BASE...REV it reports only what the branch introduced since the merge base, so a "
        "project with old violations can use it at once. Each violation names its file and line "
        "and the commit that made it. One that rests on a guessed include is only a warning.\n\n"
        "The exit status is 1 for violations, and 2 for an unknown key, a malformed rule or a "
        "missing merge base.",
    .formats = CLI_FORMATS(formats),
    .options = {options, cli_doxygen_options, cli_source_options},
    .examples = examples,
    .revisions = CLI_TWO_ENDS,
    .strict_config = true,
    .run = run};

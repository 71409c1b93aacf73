#include "cli/arguments.h"

#include "cli/options.h"
#include "session/classes.h"
#include "session/worktree.h"

static size_t most_revisions(const cli_invocation *call)
{
	return call->command->revisions == CLI_TWO_ENDS ? 2 : 1;
}

static int parse_revision(cli_revision *out, cli_invocation *call, const char *word, gb_error *err)
{
	GB_TRY(gb_range_parse(&out->range, call->session.repo, word, err));
	out->spelling = word;
	out->is_range = !gb_range_is_revision(out->range);
	return GB_OK;
}

/* Turns the leading "B ^A" or "^A B" into "A..B". */
static int join_negated_revision(cli_invocation *call)
{
	gb_strings *words = &call->arguments;
	size_t negated;

	if (GB_MIN(words->count, call->separator) < 2 ||
	    (*words->items[0] == '^') == (*words->items[1] == '^'))
		return GB_OK;
	negated = *words->items[1] == '^';
	if (gb_session_is_evident_path(&call->session, words->items[negated]))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(words->items[0] =
	                        gb_arena_printf(&call->session.arena, "%s..%s",
	                                        words->items[negated] + 1, words->items[1 - negated])));
	words->count--;
	for (size_t i = 1; i < words->count; i++)
		words->items[i] = words->items[i + 1];
	call->separator -= call->separator != SIZE_MAX;
	return GB_OK;
}

/* In a shallow clone an unfetched revision is likelier, and its message has the cure. */
static bool could_be_path(const cli_invocation *call, const char *word)
{
	return strpbrk(word, "~^") == NULL && strstr(word, "..") == NULL &&
	       strstr(word, "@{") == NULL && !gb_repo_is_shallow(call->session.repo);
}

static bool could_be_class(const cli_invocation *call, const char *word)
{
	return call->session.given.classes && strpbrk(word, "~^./@-") == NULL &&
	       (*word < '0' || *word > '9');
}

/* Without `--`, a mistyped revision must not pass for a path that matches nothing. */
static int take_leading_revisions(cli_invocation *call, gb_error *err)
{
	while (call->revision_count < GB_MIN(most_revisions(call), call->arguments.count)) {
		const char *word = call->arguments.items[call->revision_count];
		cli_revision *revision = &call->revisions[call->revision_count];
		const int rc = word[0] == ':' && !gb_session_may_be_search(&call->session, word)
		                   ? GB_ENOTFOUND
		                   : parse_revision(revision, call, word, err);
		gb_commit *head;

		if (rc == GB_ENOTFOUND &&
		    (gb_session_is_evident_path(&call->session, word) || could_be_class(call, word)))
			break;
		if (rc == GB_ENOTFOUND && could_be_path(call, word) &&
		    gb_revision_resolve(&head, call->session.repo, "HEAD", err) == GB_OK)
			gb_error_format(
			    err, "unknown revision or path '%s'; a path that is not in HEAD goes after --",
			    word);
		GB_TRY(rc);
		call->revision_count++;
	}
	return GB_OK;
}

static bool has_surplus_revision(cli_invocation *call)
{
	const size_t most = most_revisions(call);
	gb_range range;
	gb_error ignored;

	if (call->separator != SIZE_MAX)
		return call->separator > most;
	return call->revision_count == most && call->arguments.count > most &&
	       !gb_session_is_evident_path(&call->session, call->arguments.items[most]) &&
	       gb_range_parse(&range, call->session.repo, call->arguments.items[most], &ignored) ==
	           GB_OK;
}

int cli_refuse_beside_worktree(const cli_invocation *call, const char *revision, gb_error *err)
{
	if (!cli_flag(call, "worktree"))
		return GB_OK;
	return CLI_FAIL_USAGE(
	    call, err, "--worktree stands in place of a revision; give it or '%s', not both", revision);
}

static int take_default_revision(cli_invocation *call, gb_error *err)
{
	if (!cli_flag(call, "worktree"))
		return parse_revision(call->revisions, call, "HEAD", err);
	call->revisions[0].spelling = "the working tree";
	return gb_session_worktree(&call->revisions[0].range.tip, &call->session, err);
}

static int take_revisions(cli_invocation *call, gb_error *err)
{
	const cli_revisions takes = call->command->revisions;

	call->revision_count = 0;
	if (takes != CLI_ONE_REVISION)
		GB_TRY(join_negated_revision(call));
	if (call->separator == SIZE_MAX)
		GB_TRY(take_leading_revisions(call, err));
	if (has_surplus_revision(call))
		return CLI_FAIL_USAGE(call, err, "'%s' is one revision too many%s",
		                      call->arguments.items[most_revisions(call)],
		                      takes == CLI_COMMITS || takes == CLI_LINE ? " (a range is OLD..NEW)"
		                                                                : "");
	if (call->separator != SIZE_MAX)
		call->revision_count = call->separator;
	for (size_t i = 0; call->separator != SIZE_MAX && i < call->separator; i++)
		GB_TRY(parse_revision(&call->revisions[i], call, call->arguments.items[i], err));
	if (call->revision_count == 0)
		return take_default_revision(call, err);
	/* A command that compares takes it as the other end. */
	return takes == CLI_TWO_ENDS
	           ? GB_OK
	           : cli_refuse_beside_worktree(call, call->revisions[0].spelling, err);
}

int cli_require_single(const cli_revision *revision, gb_error *err)
{
	return revision->is_range
	           ? GB_FAIL(err, GB_EINVALID, "'%s' is a range; give a single revision here",
	                     revision->spelling)
	           : GB_OK;
}

static int fit_to_command(cli_revision *revision, cli_invocation *call, gb_error *err)
{
	const cli_revisions takes = call->command->revisions;
	gb_range *range = &revision->range;

	if (takes == CLI_ONE_REVISION || call->revision_count == 2)
		return cli_require_single(revision, err);
	if (takes != CLI_COMMITS)
		GB_TRY(gb_range_find_ends(range, call->session.repo, revision->spelling, err));
	if (takes != CLI_TWO_ENDS || range->kind != GB_RANGE_ALONE)
		return GB_OK;
	/* git diff would compare with all parents at once, and that takes more than two ends. */
	if (range->tip->parent_count > 1)
		gb_warn(&call->session.runtime,
		        "'%s' is a merge, and is compared with its first parent; graphblame log shows what "
		        "no parent had",
		        revision->spelling);
	range->kind = GB_RANGE_SINCE;
	return GB_OK;
}

static int add_path(cli_invocation *call, const char *given, gb_error *err)
{
	gb_pattern pattern = {0};

	GB_TRY(given[0] == '!' && call->command->bang_is_name
	           ? gb_session_path(&pattern.plain, &call->session, given, err)
	           : gb_session_pattern(&pattern, &call->session, given, err));
	return gb_pathspec_add(&call->paths, pattern);
}

int cli_read_arguments(cli_invocation *call, gb_error *err)
{
	GB_TRY(take_revisions(call, err));
	for (size_t i = 0; i < call->revision_count; i++)
		GB_TRY(fit_to_command(&call->revisions[i], call, err));
	for (size_t i = call->revision_count; i < call->arguments.count && !call->session.given.classes;
	     i++)
		GB_TRY(add_path(call, call->arguments.items[i], err));
	return GB_OK;
}

int cli_read_classes(cli_invocation *call, gb_strings *targets, gb_timeline *timeline,
                     gb_range range, bool searches_history, gb_error *err)
{
	gb_session *session = &call->session;
	gb_pattern pattern;

	for (size_t i = call->revision_count; i < call->arguments.count; i++) {
		GB_TRY(gb_session_class(&pattern, session, timeline, range, searches_history,
		                        call->arguments.items[i], err));
		GB_TRY(gb_pathspec_add(&call->paths, pattern));
	}
	for (size_t i = 0; targets != NULL && i < targets->count; i++) {
		GB_TRY(gb_session_class(&pattern, session, timeline, range, searches_history,
		                        targets->items[i], err));
		if (strpbrk(pattern.plain, "/.") != NULL && strchr(pattern.plain, '<') == NULL)
			return CLI_FAIL_USAGE(call, err, "--to takes classes here, not the path '%s'",
			                      targets->items[i]);
		GB_TRY(GB_ALLOCATED(targets->items[i] =
		                        gb_arena_printf(&session->arena, "%s%s", pattern.negated ? "!" : "",
		                                        pattern.plain)));
	}
	return GB_OK;
}

int cli_read_revisions(cli_invocation *call, gb_error *err)
{
	call->separator = call->arguments.count;
	return cli_read_arguments(call, err);
}

int cli_revision_value(gb_commit **out, cli_invocation *call, const char *name, gb_error *err)
{
	const char *spelling = cli_value(call, name);

	*out = NULL;
	return spelling != NULL ? gb_revision_resolve(out, call->session.repo, spelling, err) : GB_OK;
}

int cli_path_value(const char **out, cli_invocation *call, const char *name, gb_error *err)
{
	*out = cli_value(call, name);
	return cli_given(call, name) ? gb_session_path(out, &call->session, *out, err) : GB_OK;
}

static int add_value(gb_pathspec *out, gb_session *session, const char *value, bool configured,
                     gb_error *err)
{
	gb_pattern pattern;

	GB_TRY(configured ? gb_pattern_parse(&pattern, value, err)
	                  : gb_session_pattern(&pattern, session, value, err));
	if (configured)
		GB_TRY(gb_session_root_path(&pattern.plain, session, pattern.plain, err));
	return gb_pathspec_add(out, pattern);
}

int cli_pattern_values(gb_pathspec *out, cli_invocation *call, const char *name, gb_error *err)
{
	gb_strings values = {0};
	size_t given = 0;
	int rc;

	for (size_t i = 0; i < call->given.count; i++)
		given += strcmp(call->given.items[i].option->name, name) == 0;
	GB_STEP(cli_values(&values, call, name));
	for (size_t i = 0; i < values.count; i++)
		GB_STEP(add_value(out, &call->session, values.items[i], i >= given, err));
done:
	GB_RELEASE(&values);
	return rc;
}

#include "cli/arguments.h"

#include "cli/options.h"
#include "git/revision.h"
#include "git/tree.h"
#include "util/path.h"
#include "util/text.h"

#include <unistd.h>

/* The part of an absolute path below the working tree, or NULL. */
static const char *below_workdir(cli_invocation *call, const char *absolute)
{
	const char *workdir = call->repo != NULL ? gb_repo_workdir(call->repo) : NULL;
	char *head = workdir != NULL ? gb_arena_strdup(&call->arena, absolute) : NULL;

	/* The way to the working tree may pass through links, but links inside it are not followed. */
	for (size_t end = 1; head != NULL && end <= strlen(absolute); end++) {
		char *real;
		bool is_workdir;

		if (absolute[end] != '/' && absolute[end] != '\0')
			continue;
		head[end] = '\0';
		real = realpath(head, NULL);
		head[end] = absolute[end];
		is_workdir =
		    real != NULL && strlen(real) + 1 == strlen(workdir) && gb_starts_with(workdir, real);
		free(real);
		if (is_workdir)
			return absolute + end;
	}
	return NULL;
}

static int join_path(const char **out, cli_invocation *call, const char *base, const char *given,
                     gb_error *err)
{
	const char *relative = given[0] == '/' ? below_workdir(call, given) : given;
	gb_buf path = {0};
	int rc;

	if (relative == NULL ||
	    !gb_path_join(&path, base, given[0] == '/' ? 0 : strlen(base), relative))
		GB_STEP(GB_FAIL(err, GB_EINVALID, "'%s' is outside the repository; give a path inside it",
		                given));
	GB_STEP(gb_buf_status(&path));
	rc = GB_ALLOCATED(*out = gb_arena_strdup(&call->arena, gb_buf_text(&path)));
done:
	gb_buf_release(&path);
	return rc;
}

static bool take_prefix(const char **text, const char *prefix)
{
	const bool found = gb_starts_with(*text, prefix);

	*text += found ? strlen(prefix) : 0;
	return found;
}

int cli_repository_path(const char **out, cli_invocation *call, const char *given, gb_error *err)
{
	const bool from_root = take_prefix(&given, ":/") || take_prefix(&given, ":(top)");

	if (gb_starts_with(given, ":("))
		return GB_FAIL(err, GB_EUNSUPPORTED,
		               "the pathspec magic in '%s' is not supported; :/ and :! are", given);
	return join_path(out, call, from_root ? "" : call->prefix, given, err);
}

int cli_path_values(gb_strings *out, cli_invocation *call, const char *name, gb_error *err)
{
	const size_t first = out->count;
	size_t first_configured = first;

	for (size_t i = 0; i < call->given.count; i++)
		first_configured += strcmp(call->given.items[i].option->name, name) == 0;
	GB_TRY(cli_values(out, call, name));
	for (size_t i = first; i < out->count; i++) {
		if (i < first_configured)
			GB_TRY(cli_repository_path(&out->items[i], call, out->items[i], err));
		else
			GB_TRY(join_path(&out->items[i], call, "", out->items[i] + strspn(out->items[i], "/"),
			                 err));
	}
	return GB_OK;
}

static int add_path(gb_pathspec *paths, cli_invocation *call, const char *given, gb_error *err)
{
	const bool excluded =
	    take_prefix(&given, ":!") || take_prefix(&given, ":^") || take_prefix(&given, ":(exclude)");
	const char *path;

	GB_TRY(cli_repository_path(&path, call, given, err));
	return excluded ? GB_PUSH(&paths->exclude, path) : GB_PUSH(&paths->include, path);
}

/* Whether a word that names no revision is clearly meant as a path. */
static bool is_evident_path(cli_invocation *call, const char *word)
{
	gb_commit *head;
	const char *path;
	gb_entry entry;
	gb_error ignored;

	if (word[0] == ':' || gb_pattern_has_wildcard(word) ||
	    (gb_repo_workdir(call->repo) != NULL && access(word, F_OK) == 0))
		return true;
	return cli_repository_path(&path, call, word, &ignored) == GB_OK &&
	       gb_revision_resolve(&head, call->repo, "HEAD", &ignored) == GB_OK &&
	       gb_tree_find(&entry, gb_repo_reader(call->repo, 0), &head->tree, path, &ignored) ==
	           GB_OK &&
	       entry.kind != GB_ENTRY_ABSENT;
}

/* In a shallow clone an unfetched revision is likelier, and its message has the cure. */
static bool could_be_path(const cli_invocation *call, const char *word)
{
	return strpbrk(word, "~^") == NULL && strstr(word, "..") == NULL &&
	       !gb_repo_is_shallow(call->repo);
}

/* Without `--`, a mistyped revision must not pass for a path that matches nothing. */
static int count_leading_revisions(size_t *out, cli_invocation *call, size_t most, gb_error *err)
{
	for (*out = 0; *out < GB_MIN(most, call->arguments.count); ++*out) {
		const char *word = call->arguments.items[*out];
		gb_range range;
		const int rc =
		    word[0] == ':' ? GB_ENOTFOUND : gb_range_parse(&range, call->repo, word, err);

		if (rc == GB_OK)
			continue;
		if (rc == GB_ENOTFOUND && is_evident_path(call, word))
			break;
		if (rc == GB_ENOTFOUND && could_be_path(call, word) &&
		    gb_revision_resolve(&range.tip, call->repo, "HEAD", err) == GB_OK)
			gb_error_format(
			    err, "unknown revision or path '%s'; a path that is not in HEAD goes after --",
			    word);
		return rc;
	}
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
	if (is_evident_path(call, words->items[negated]))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(words->items[0] =
	                        gb_arena_printf(&call->arena, "%s..%s", words->items[negated] + 1,
	                                        words->items[1 - negated])));
	words->count--;
	for (size_t i = 1; i < words->count; i++)
		words->items[i] = words->items[i + 1];
	call->separator -= call->separator != SIZE_MAX;
	return GB_OK;
}

static bool is_surplus_revision(cli_invocation *call, size_t index)
{
	gb_range range;
	gb_error ignored;

	return index > 0 && index < call->arguments.count &&
	       !is_evident_path(call, call->arguments.items[index]) &&
	       gb_range_parse(&range, call->repo, call->arguments.items[index], &ignored) == GB_OK;
}

int cli_split_arguments(cli_arguments *out, cli_invocation *call, size_t most_revisions,
                        gb_error *err)
{
	const bool takes_range = strstr(call->command->usage, "[RANGE]") != NULL;
	size_t count;
	int rc = GB_OK;

	*out = (cli_arguments){0};
	most_revisions = GB_MIN(most_revisions, GB_COUNT_OF(out->revisions));
	if (takes_range)
		GB_TRY(join_negated_revision(call));
	count = call->separator;
	if (count == SIZE_MAX) {
		GB_TRY(count_leading_revisions(&count, call, most_revisions, err));
		count += count == most_revisions && is_surplus_revision(call, count);
	}
	if (count > most_revisions)
		return CLI_FAIL_USAGE(call, err, "'%s' is one revision too many%s",
		                      call->arguments.items[most_revisions],
		                      takes_range ? " (a range is OLD..NEW)" : "");
	for (; out->revision_count < count; out->revision_count++)
		out->revisions[out->revision_count] = call->arguments.items[out->revision_count];
	for (size_t i = count; rc == GB_OK && i < call->arguments.count; i++)
		rc = add_path(&out->paths, call, call->arguments.items[i], err);
	if (rc < 0)
		gb_pathspec_release(&out->paths);
	return rc;
}

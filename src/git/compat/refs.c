/* Refs and the names of objects, from libgit2 where it is right and otherwise from git. */
#include "git/internal.h"
#include "util/text.h"

static int explain_unresolved(const char *name, int code, gb_error *err)
{
	if (code == GIT_EAMBIGUOUS)
		return GB_FAIL(err, GB_EINVALID, "the id '%s' is ambiguous; give more of its digits", name);
	if (code != GIT_ENOTFOUND && code != GIT_EINVALIDSPEC && code != GIT_EUNBORNBRANCH)
		return GB_FAIL_GIT(err, "cannot read the revision '%s' (run git fsck)", name);
	return GB_FAIL(err, GB_ENOTFOUND, "git branch -a and git tag list the names");
}

static int ask_git(gb_oid *out, gb_repo *repo, const char *name, gb_error *err)
{
	const char *const arguments[] = {
	    "-c", "core.disambiguate=committish", "rev-parse", "--verify", name, NULL};
	gb_process git = {0};
	const char *complaint;
	int rc;

	if (*name == '-')
		return explain_unresolved(name, GIT_ENOTFOUND, err);
	GB_STEP(gb_git_ask(&git, repo, arguments, err));
	if (git.status == 0 && gb_oid_parse(out, gb_buf_text(&git.output))) {
		if ((complaint = gb_git_complaint(&git, "warning: ")) != NULL)
			gb_warn(&repo->runtime, "%s", complaint);
	} else if (strstr(gb_buf_text(&git.errors), " is ambiguous\n") != NULL) {
		rc = explain_unresolved(name, GIT_EAMBIGUOUS, err);
	} else if ((complaint = gb_git_complaint(&git, "fatal: ")) != NULL &&
	           !gb_starts_with(complaint, "Needed a single")) {
		rc = GB_FAIL(err, GB_ENOTFOUND, "%s", complaint);
	} else {
		rc = strstr(name, ":/") == name || strstr(name, "^{/") != NULL
		         ? GB_FAIL(err, GB_ENOTFOUND, "no commit's message matches")
		         : explain_unresolved(name, GIT_ENOTFOUND, err);
	}
done:
	gb_process_release(&git);
	return rc;
}

/* libgit2 creates a reflog that it is asked to read and does not find. */
static bool lacks_reflog(gb_repo *repo, const char *name)
{
	const char *mark = strstr(name, "@{");
	git_reference *reference = NULL;
	char *owner;
	bool lacks;

	if (mark == NULL || mark[2] == 'u')
		return false;
	owner = mark > name ? strndup(name, (size_t)(mark - name)) : strdup("HEAD");
	lacks = owner == NULL || git_reference_dwim(&reference, repo->git, owner) < 0 ||
	        git_reference_has_log(repo->git, git_reference_name(reference)) != 1 ||
	        git_reference_has_log(repo->git, "HEAD") != 1;
	git_reference_free(reference);
	free(owner);
	return lacks;
}

/* Gives libgit2's code. Refs and ids are not left to its parser, which refuses odd commits. */
static int ask_libgit2(git_oid *out, gb_repo *repo, const char *name)
{
	const size_t size = strlen(name);
	git_reference *reference = NULL;
	git_object *object = NULL;
	git_oid prefix;
	int code;

	if (size > 0 && !repo->only_git_reads_refs &&
	    git_reference_dwim(&reference, repo->git, name) == 0) {
		*out = *git_reference_target(reference);
		git_reference_free(reference);
		return 0;
	}
	if (size >= GIT_OID_MINPREFIXLEN && git_oid_fromstrn(&prefix, name, size) == 0)
		return git_odb_exists_prefix(out, repo->readers[0].odb, &prefix, size);
	/* :PATH is a file of the index, which it reports as a fault of its own. */
	if (name[0] == ':' && name[1] != '/')
		return GIT_ENOTFOUND;
	code = lacks_reflog(repo, name) ? GIT_ENOTFOUND : git_revparse_single(&object, repo->git, name);
	if (code == 0)
		*out = *git_object_id(object);
	git_object_free(object);
	return code;
}

/* Reflogs, searches, the output of `git describe`, and refs of a worktree. */
static bool is_for_git(const gb_repo *repo, const char *name)
{
	gb_oid id;

	if (repo->only_git_reads_refs)
		return strlen(name) != GB_OID_HEX_SIZE || !gb_oid_parse(&id, name);
	return strchr(name, '{') != NULL || gb_starts_with(name, ":/") || strstr(name, "-g") != NULL ||
	       strstr(name, "worktree") != NULL;
}

int gb_compat_find_object(gb_oid *out, gb_repo *repo, const char *name, gb_error *err)
{
	git_oid found;
	int code;

	if (repo->git_can_read && is_for_git(repo, name))
		return ask_git(out, repo, name, err);
	code = ask_libgit2(&found, repo, name);
	if (code == GIT_EAMBIGUOUS && repo->git_can_read)
		return ask_git(out, repo, name, err);
	if (code < 0)
		return explain_unresolved(name, code, err);
	*out = gb_from_git_oid(&found);
	return GB_OK;
}

static int add_ref(gb_refs *out, gb_arena *names, const char *name, gb_oid id)
{
	const gb_ref ref = {gb_arena_strdup(names, name), id};

	GB_TRY(GB_ALLOCATED(ref.name));
	return GB_PUSH(out, ref);
}

static int list_with_git(gb_refs *out, gb_arena *names, gb_repo *repo, const char *prefix,
                         gb_error *err)
{
	const char *const arguments[] = {"for-each-ref", "--format=%(objectname)%(refname)", prefix,
	                                 NULL};
	gb_process git = {0};
	char *rest = NULL;
	gb_oid id;
	int rc;

	GB_STEP(gb_git_ask(&git, repo, arguments, err));
	if (git.status != 0) {
		const char *complaint = gb_git_complaint(&git, "fatal: ");

		GB_STEP(GB_FAIL(err, GB_EGIT, "cannot read the refs: %s",
		                complaint != NULL ? complaint : "git failed"));
	}
	for (char *line = git.output.size > 0 ? strtok_r(git.output.data, "\n", &rest) : NULL;
	     line != NULL; line = strtok_r(NULL, "\n", &rest))
		if (gb_oid_parse(&id, line) && gb_starts_with(line + GB_OID_HEX_SIZE, prefix))
			GB_STEP(add_ref(out, names, line + GB_OID_HEX_SIZE + strlen(prefix), id));
done:
	gb_process_release(&git);
	return rc;
}

int gb_compat_list_refs(gb_refs *out, gb_arena *names, gb_repo *repo, const char *prefix,
                        gb_error *err)
{
	const char *pattern = gb_arena_printf(names, "%s*", prefix);
	git_reference_iterator *iterator;
	const char *name;
	git_oid id;
	int rc = GB_OK;

	if (repo->only_git_reads_refs)
		return list_with_git(out, names, repo, prefix, err);
	GB_TRY(GB_ALLOCATED(pattern));
	if (git_reference_iterator_glob_new(&iterator, repo->git, pattern) < 0)
		return GB_FAIL_GIT(err, "cannot read the refs");
	while (rc == GB_OK && git_reference_next_name(&name, iterator) == 0)
		if (git_reference_name_to_id(&id, repo->git, name) == 0)
			rc = add_ref(out, names, name + strlen(prefix), gb_from_git_oid(&id));
	git_reference_iterator_free(iterator);
	return rc;
}

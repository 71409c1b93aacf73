#include "git/revision.h"

#include "git/internal.h"
#include "util/buf.h"
#include "util/portable.h"
#include "util/text.h"

#define TAG_REFS "refs/tags/"
enum {
	DEEPEST_TAG = 64
};

static const char *deepen_hint(const gb_repo *repo)
{
	return repo->shallow
	           ? "; this is a shallow clone, so fetch more with: git fetch --unshallow --tags"
	           : "";
}

static int explain_unresolved(const gb_repo *repo, const char *name, int code, gb_error *err)
{
	if (code == GIT_EAMBIGUOUS)
		return GB_FAIL(err, GB_EINVALID, "the id '%s' is ambiguous; give more of its digits", name);
	if (code != GIT_ENOTFOUND && code != GIT_EINVALIDSPEC && code != GIT_EUNBORNBRANCH)
		return GB_FAIL_GIT(err, "cannot read the revision '%s' (run git fsck)", name);
	if (strcmp(name, "HEAD") == 0)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "the current branch has no commits yet; commit first, or name a revision");
	return GB_FAIL(err, GB_ENOTFOUND, "unknown revision '%s'%s", name,
	               repo->shallow ? deepen_hint(repo)
	                             : "; git branch -a and git tag list the names");
}

/* Gives libgit2's code. Refs and ids are not left to its parser, which refuses odd commits. */
static int find_object(git_oid *out, gb_repo *repo, git_odb *odb, const char *name)
{
	const size_t size = strlen(name);
	git_reference *reference = NULL;
	git_object *object = NULL;
	git_oid prefix;
	int code = size > 0 ? git_reference_dwim(&reference, repo->git, name) : GIT_ENOTFOUND;

	if (code == 0) {
		*out = *git_reference_target(reference);
		git_reference_free(reference);
		return 0;
	}
	if (size >= GIT_OID_MINPREFIXLEN && git_oid_fromstrn(&prefix, name, size) == 0)
		return git_odb_exists_prefix(out, odb, &prefix, size);
	code = git_revparse_single(&object, repo->git, name);
	if (code == 0)
		*out = *git_object_id(object);
	git_object_free(object);
	return code;
}

static int peel_to_commit(gb_oid *id, gb_repo *repo, git_odb *odb, const char *name, gb_error *err)
{
	git_object_t type = GIT_OBJECT_TAG;

	for (int depth = 0; type == GIT_OBJECT_TAG && depth < DEEPEST_TAG; depth++) {
		git_odb_object *object;
		git_oid storage;
		const int code = git_odb_read(&object, odb, gb_to_git_oid(&storage, id));
		const char *text;

		if (code < 0)
			return gb_fail_unreadable(repo, code, id, name, err);
		type = git_odb_object_type(object);
		text = git_odb_object_data(object);
		if (type == GIT_OBJECT_TAG &&
		    !(gb_starts_with(text, "object ") && gb_oid_parse(id, text + strlen("object "))))
			type = GIT_OBJECT_INVALID;
		git_odb_object_free(object);
	}
	return type == GIT_OBJECT_COMMIT ? GB_OK
	                                 : GB_FAIL(err, GB_ENOTFOUND, "'%s' is not a commit", name);
}

static int resolve_name(gb_commit **out, gb_repo *repo, const char *name, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(repo, 0);
	git_oid found;
	gb_oid id;
	int code;

	code = find_object(&found, repo, reader->odb, name);
	if (code < 0)
		return explain_unresolved(repo, name, code, err);
	id = gb_from_git_oid(&found);
	GB_TRY(peel_to_commit(&id, repo, reader->odb, name, err));
	return gb_commit_lookup(out, repo, &id, err);
}

/* Where the trailing run of ~N and ^N starts. */
static size_t steps_start(const char *spelling)
{
	size_t start = strlen(spelling);

	for (size_t at = start; at > 0 && strchr("~^0123456789", spelling[at - 1]) != NULL; at--)
		if (spelling[at - 1] == '~' || spelling[at - 1] == '^')
			start = at - 1;
	return spelling[0] == ':' || start == 0 ? strlen(spelling) : start;
}

/* Walks our own parents, since libgit2's ignore grafts and replace refs. */
static int take_steps(gb_commit **commit, gb_repo *repo, const char *spelling, const char *steps,
                      gb_error *err)
{
	while (*steps != '\0' && *commit != NULL) {
		const bool by_generation = *steps++ == '~';
		char *end;
		unsigned long count = strtoul(steps, &end, 10);

		count = end == steps ? 1 : GB_MIN(count, UINT32_MAX);
		steps = end;
		if (!by_generation && count > 0)
			GB_TRY(gb_commit_parent(commit, *commit, (uint32_t)count - 1, repo, err));
		for (; by_generation && count > 0 && *commit != NULL; count--)
			GB_TRY(gb_commit_parent(commit, *commit, 0, repo, err));
	}
	if (*commit == NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "unknown revision '%s': there is no such ancestor%s",
		               spelling, deepen_hint(repo));
	return GB_OK;
}

/* NULL if there are none. In `:/text` they belong to the text. */
static const char *find_dots(const char *spelling)
{
	return spelling[0] != ':' ? strstr(spelling, "..") : NULL;
}

/* The trailing ^!, ^@, ^- or ^-N, or NULL. */
static const char *find_parent_suffix(const char *spelling)
{
	const char *caret = strrchr(spelling, '^');

	if (caret == NULL || caret == spelling)
		return NULL;
	if (caret[1] == '-')
		return caret[2 + strspn(caret + 2, "0123456789")] == '\0' ? caret : NULL;
	return strcmp(caret, "^!") == 0 || strcmp(caret, "^@") == 0 ? caret : NULL;
}

int gb_revision_resolve(gb_commit **out, gb_repo *repo, const char *spelling, gb_error *err)
{
	const size_t name_size = steps_start(spelling);
	char *name;
	int rc;

	if (find_dots(spelling) != NULL || find_parent_suffix(spelling) != NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "'%s' is a range; give a single revision here", spelling);
	GB_TRY(GB_ALLOCATED(name = strndup(spelling, name_size)));
	rc = resolve_name(out, repo, strcmp(name, "@") == 0 ? "HEAD" : name, err);
	free(name);
	return rc < 0 ? rc : take_steps(out, repo, spelling, spelling + name_size, err);
}

static int resolve_side(gb_commit **out, gb_repo *repo, const char *spelling, size_t size,
                        gb_error *err)
{
	char *side = size > 0 ? strndup(spelling, size) : strdup("HEAD");
	const int rc = side != NULL ? gb_revision_resolve(out, repo, side, err) : GB_ENOMEM;

	free(side);
	return rc;
}

static int refuse_cut_parent(const gb_repo *repo, const char *spelling, gb_error *err)
{
	return GB_FAIL(err, GB_ENOTFOUND, "the parent in '%s' is unknown%s", spelling,
	               deepen_hint(repo));
}

static int parse_parent_suffix(gb_range *out, gb_repo *repo, const char *spelling,
                               const char *suffix, gb_error *err)
{
	const unsigned long number = suffix[2] != '\0' ? strtoul(suffix + 2, NULL, 10) : 1;

	GB_TRY(resolve_side(&out->tip, repo, spelling, (size_t)(suffix - spelling), err));
	if (suffix[1] == '!') {
		out->kind = GB_RANGE_ALONE;
		return gb_commit_parent(&out->base, out->tip, 0, repo, err);
	}
	if (out->tip->boundary)
		return refuse_cut_parent(repo, spelling, err);
	if (suffix[1] == '@' && out->tip->parent_count == 1)
		return gb_commit_parent(&out->tip, out->tip, 0, repo, err);
	if (suffix[1] == '@') {
		out->kind = GB_RANGE_PARENTS;
		return GB_OK;
	}
	if (number == 0 || number > out->tip->parent_count)
		return GB_FAIL(err, GB_ENOTFOUND, "unknown revision '%s': there is no such parent",
		               spelling);
	return gb_commit_parent(&out->base, out->tip, (uint32_t)number - 1, repo, err);
}

int gb_range_parse(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err)
{
	const char *dots = find_dots(spelling);
	const char *suffix = find_parent_suffix(spelling);
	const char *tip;

	*out = (gb_range){0};
	if (dots == NULL)
		return suffix != NULL ? parse_parent_suffix(out, repo, spelling, suffix, err)
		                      : gb_revision_resolve(&out->tip, repo, spelling, err);
	out->kind = dots[2] == '.' ? GB_RANGE_SYMMETRIC : GB_RANGE_SINCE;
	tip = dots + (dots[2] == '.' ? 3 : 2);
	if (dots == spelling && *tip == '\0')
		return GB_FAIL(err, GB_ENOTFOUND, "the range '%s' names no revision", spelling);
	GB_TRY(resolve_side(&out->base, repo, spelling, (size_t)(dots - spelling), err));
	return resolve_side(&out->tip, repo, tip, strlen(tip), err);
}

int gb_range_find_ends(gb_range *range, gb_repo *repo, const char *spelling, gb_error *err)
{
	if (range->kind == GB_RANGE_PARENTS)
		return GB_FAIL(err, GB_EINVALID,
		               "'%s' names %u parents, not one line of history; give REV or OLD..NEW",
		               spelling, range->tip->parent_count);
	if (range->kind == GB_RANGE_ALONE && range->tip->boundary)
		return refuse_cut_parent(repo, spelling, err);
	if (range->kind != GB_RANGE_SYMMETRIC)
		return GB_OK;
	range->kind = GB_RANGE_SINCE;
	return gb_merge_base(&range->base, repo, range->base, range->tip, err);
}

int gb_range_resolve(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err)
{
	GB_TRY(gb_range_parse(out, repo, spelling, err));
	return gb_range_find_ends(out, repo, spelling, err);
}

static int compare_tags(const void *left, const void *right)
{
	const gb_tag *a = left;
	const gb_tag *b = right;

	return a->commit->time != b->commit->time ? GB_COMPARE(a->commit->time, b->commit->time)
	                                          : gb_compare_numbered(a->name, b->name);
}

int gb_tags_list(gb_tags *out, gb_repo *repo, gb_error *err)
{
	git_reference_iterator *iterator;
	const char *name;
	int rc = GB_OK;

	if (git_reference_iterator_glob_new(&iterator, repo->git, TAG_REFS "*") < 0)
		return GB_FAIL_GIT(err, "cannot list the tags");
	while (git_reference_next_name(&name, iterator) == 0) {
		gb_tag tag = {.name = gb_arena_strdup(&repo->arena, name + strlen(TAG_REFS))};

		GB_STEP(GB_ALLOCATED(tag.name));
		rc = resolve_name(&tag.commit, repo, name, err);
		/* A tag may name a blob or a tree. */
		GB_STEP(rc == GB_OK ? GB_PUSH(out, tag) : rc == GB_ENOTFOUND ? GB_OK : rc);
	}
	GB_SORT(out, compare_tags);
done:
	git_reference_iterator_free(iterator);
	return rc;
}

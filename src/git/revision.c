#include "git/revision.h"

#include "git/internal.h"
#include "util/buf.h"
#include "util/portable.h"
#include "util/text.h"

#include <xxhash.h>

enum {
	DEEPEST_TAG = 64
};

static const char *deepen_hint(const gb_repo *repo)
{
	return repo->shallow
	           ? "; this is a shallow clone, so fetch more with: git fetch --unshallow --tags"
	           : "";
}

/* `err` holds the reason. */
static int explain_unknown(const gb_repo *repo, const char *name, gb_error *err)
{
	const gb_error reason = *err;

	if (strcmp(name, "HEAD") == 0)
		return GB_FAIL(err, GB_ENOTFOUND,
		               "the current branch has no commits yet; commit first, or name a revision");
	if (repo->shallow && strstr(name, "@{") == NULL)
		return GB_FAIL(err, GB_ENOTFOUND, "unknown revision '%s'%s", name, deepen_hint(repo));
	return GB_FAIL(err, GB_ENOTFOUND, "unknown revision '%s'; %s", name, reason.message);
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

static int commit_of(gb_commit **out, gb_repo *repo, gb_oid id, const char *name, gb_error *err)
{
	GB_TRY(peel_to_commit(&id, repo, gb_repo_reader(repo, 0)->odb, name, err));
	return gb_commit_lookup(out, repo, &id, err);
}

static int resolve_name(gb_commit **out, gb_repo *repo, const char *name, gb_error *err)
{
	gb_oid id;
	const int rc = gb_compat_find_object(&id, repo, name, err);

	if (rc < 0)
		return rc == GB_ENOTFOUND ? explain_unknown(repo, name, err) : rc;
	return commit_of(out, repo, id, name, err);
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

/* NULL if there are none. In braces they belong to a text or a date. */
static const char *find_dots(const char *spelling)
{
	for (const char *at = spelling; *at != '\0'; at++) {
		if (at[0] == '.' && at[1] == '.')
			return at;
		if (strchr("^@", at[0]) != NULL && at[1] == '{' && strchr(at, '}') != NULL)
			at = strchr(at, '}');
	}
	return NULL;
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

	if (spelling[0] != ':' && (find_dots(spelling) != NULL || find_parent_suffix(spelling) != NULL))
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

static int parse_range(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err)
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

/* As in git, dots in `:/text` make a range if both sides name something. */
int gb_range_parse(gb_range *out, gb_repo *repo, const char *spelling, gb_error *err)
{
	const int rc = parse_range(out, repo, spelling, err);

	if (rc != GB_ENOTFOUND || spelling[0] != ':' || find_dots(spelling) == NULL)
		return rc;
	*out = (gb_range){0};
	return gb_revision_resolve(&out->tip, repo, spelling, err);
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

static int list_named(gb_tags *out, gb_repo *repo, const char *prefix, gb_error *err)
{
	gb_refs refs = {0};
	int rc;

	GB_STEP(gb_compat_list_refs(&refs, &repo->arena, repo, prefix, err));
	for (size_t i = 0; i < refs.count; i++) {
		gb_tag tag = {.name = refs.items[i].name};

		rc = commit_of(&tag.commit, repo, refs.items[i].id, tag.name, err);
		/* A tag may name a blob or a tree. */
		GB_STEP(rc == GB_OK ? GB_PUSH(out, tag) : rc == GB_ENOTFOUND ? GB_OK : rc);
	}
	GB_SORT(out, compare_tags);
done:
	GB_RELEASE(&refs);
	return rc;
}

int gb_tags_list(gb_tags *out, gb_repo *repo, gb_error *err)
{
	return list_named(out, repo, "refs/tags/", err);
}

int gb_branches_list(gb_tags *out, gb_repo *repo, gb_error *err)
{
	GB_TRY(list_named(out, repo, "refs/heads/", err));
	return list_named(out, repo, "refs/remotes/", err);
}

int gb_refs_digest(uint64_t *out, gb_repo *repo, gb_error *err)
{
	gb_refs refs = {0};
	gb_arena names = {0};
	gb_ref head = {.name = "HEAD"};
	int rc = gb_compat_find_object(&head.id, repo, head.name, err);

	GB_STEP(rc == GB_OK ? GB_PUSH(&refs, head) : rc == GB_ENOTFOUND ? GB_OK : rc);
	GB_STEP(gb_compat_list_refs(&refs, &names, repo, "refs/", err));
	/* A sum, since packing the refs changes their order. */
	*out = 0;
	for (size_t i = 0; i < refs.count; i++) {
		const gb_ref *ref = &refs.items[i];

		*out += XXH3_64bits_withSeed(&ref->id, sizeof ref->id,
		                             XXH3_64bits(ref->name, strlen(ref->name)));
	}
done:
	GB_RELEASE(&refs);
	gb_arena_release(&names);
	return rc;
}

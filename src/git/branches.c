#include "git/branches.h"

#include "git/internal.h"

static const char *const usual_names[] = {"main", "master", "trunk", "develop"};

typedef struct branch_search {
	gb_tags *out;
	gb_repo *repo;
	gb_refs local;
	gb_refs remote;
} branch_search;

int gb_is_ancestor(bool *out, gb_repo *repo, gb_commit *ancestor, gb_commit *descendant,
                   gb_error *err)
{
	gb_commit *base = NULL;
	const int rc = gb_merge_base(&base, repo, ancestor, descendant, err);

	*out = rc == GB_OK && base == ancestor;
	return rc == GB_ENOTFOUND ? GB_OK : rc;
}

static const gb_oid *find_id(const gb_refs *refs, const char *name)
{
	for (size_t i = 0; i < refs->count; i++) {
		if (strcmp(refs->items[i].name, name) == 0)
			return &refs->items[i].id;
	}
	return NULL;
}

/* The branch at `id`, by a usual name if it has several; or NULL. */
static const char *find_name(const gb_refs *refs, const gb_oid *id)
{
	for (size_t i = 0; i < GB_COUNT_OF(usual_names); i++) {
		const gb_oid *usual = find_id(refs, usual_names[i]);

		if (usual != NULL && gb_oid_equal(usual, id))
			return usual_names[i];
	}
	for (size_t i = 0; i < refs->count; i++) {
		if (gb_oid_equal(&refs->items[i].id, id) && strcmp(refs->items[i].name, "HEAD") != 0)
			return refs->items[i].name;
	}
	return NULL;
}

static int add_named(branch_search *self, const char *name, gb_error *err)
{
	const gb_oid *local_id = find_id(&self->local, name);
	const gb_oid *remote_id = find_id(&self->remote, name);
	gb_tag local = {.name = name};
	gb_tag remote = {0};
	bool is_local = remote_id == NULL;

	if (local_id != NULL)
		GB_TRY(gb_commit_lookup(&local.commit, self->repo, local_id, err));
	if (remote_id != NULL) {
		GB_TRY(gb_commit_lookup(&remote.commit, self->repo, remote_id, err));
		GB_TRY(GB_ALLOCATED(remote.name = gb_arena_printf(&self->repo->arena, "origin/%s", name)));
	}
	if (local_id != NULL && remote_id != NULL)
		GB_TRY(gb_is_ancestor(&is_local, self->repo, remote.commit, local.commit, err));
	if (local_id == NULL && remote_id == NULL)
		return GB_OK;
	return GB_PUSH(self->out, is_local ? local : remote);
}

static int add_head(branch_search *self, const char *head, const gb_refs *refs, gb_error *err)
{
	gb_tag tip = {.name = head};
	const int rc = gb_revision_resolve(&tip.commit, self->repo, head, err);
	const char *name;

	if (rc < 0)
		return rc == GB_ENOTFOUND ? GB_OK : rc;
	name = find_name(refs, &tip.commit->id);
	return name != NULL ? add_named(self, name, err) : GB_PUSH(self->out, tip);
}

int gb_default_branches(gb_tags *out, gb_repo *repo, gb_error *err)
{
	branch_search self = {.out = out, .repo = repo};
	const bool is_bare = gb_repo_workdir(repo) == NULL;
	int rc;

	GB_STEP(gb_compat_list_refs(&self.local, &repo->arena, repo, "refs/heads/", err));
	GB_STEP(gb_compat_list_refs(&self.remote, &repo->arena, repo, "refs/remotes/origin/", err));
	if (find_id(&self.remote, "HEAD") != NULL)
		GB_STEP(add_head(&self, "refs/remotes/origin/HEAD", &self.remote, err));
	if (is_bare)
		GB_STEP(add_head(&self, "HEAD", &self.local, err));
	for (size_t i = 0; i < GB_COUNT_OF(usual_names); i++)
		GB_STEP(add_named(&self, usual_names[i], err));
	if (!is_bare)
		rc = add_head(&self, "HEAD", &self.local, err);
done:
	GB_RELEASE(&self.local);
	GB_RELEASE(&self.remote);
	return rc;
}

static int add_newest_first(gb_tags *out, int (*list)(gb_tags *, gb_repo *, gb_error *),
                            gb_repo *repo, gb_error *err)
{
	gb_tags refs = {0};
	int rc = list(&refs, repo, err);

	for (size_t i = refs.count; rc == GB_OK && i-- > 0;)
		rc = GB_PUSH(out, refs.items[i]);
	GB_RELEASE(&refs);
	return rc;
}

int gb_onward_refs_start(gb_onward_refs *out, gb_commit *commit, gb_error *err)
{
	gb_tag head = {.name = "HEAD"};
	gb_error unborn;

	*out = (gb_onward_refs){.commit = commit};
	if (gb_revision_resolve(&head.commit, commit->repo, head.name, &unborn) == GB_OK) {
		/* What lies beyond HEAD is other people's work. */
		if (head.commit == commit)
			return GB_OK;
		GB_TRY(GB_PUSH(&out->refs, head));
	}
	GB_TRY(gb_default_branches(&out->refs, commit->repo, err));
	GB_TRY(add_newest_first(&out->refs, gb_branches_list, commit->repo, err));
	out->first_tag = out->refs.count;
	return add_newest_first(&out->refs, gb_tags_list, commit->repo, err);
}

int gb_onward_refs_next(gb_commit **tip, gb_onward_refs *onward, gb_error *err)
{
	bool contains = false;

	while (!contains && onward->next < onward->refs.count) {
		*tip = onward->refs.items[onward->next++].commit;
		if (*tip != onward->commit)
			GB_TRY(gb_is_ancestor(&contains, (*tip)->repo, onward->commit, *tip, err));
	}
	if (!contains)
		*tip = NULL;
	return GB_OK;
}

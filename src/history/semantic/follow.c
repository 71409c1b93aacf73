/* The walk of semantic blame. Trails travel by folder, so a commit that leaves it alone is free. */
#include "history/semantic/fact_group.h"

#include "git/queue.h"

typedef struct folder_groups {
	const char *folder; /* interned */
	gb_fact_groups groups;
} folder_groups;

typedef GB_ARRAY(folder_groups) folder_list;

typedef struct walk {
	gb_repo *repo;
	gb_site_cache *cache;
	gb_table *strings;
	const gb_semantic_options *options;
	gb_commit_queue queue;
	GB_ARRAY(folder_list) waiting; /* by commit; not empty while the commit is in the queue */
} walk;

/* A party at a commit that changed its folder. */
typedef struct step {
	walk *history;
	gb_commit *commit;
	folder_groups *here;
	GB_ARRAY(gb_earlier_sites) parents;
	GB_ARRAY(gb_graph_version) versions; /* for each parent, for each group */
	gb_ids nodes;                        /* of the present group, in the present parent */
} step;

static int groups_at(folder_groups **out, walk *history, gb_commit *commit, const char *folder)
{
	folder_list *folders;

	GB_TRY(GB_ALLOCATED(folder = gb_table_intern(history->strings, folder)));
	if (commit->index >= history->waiting.count)
		GB_TRY(GB_RESIZE(&history->waiting, (size_t)commit->index + 1));
	folders = &history->waiting.items[commit->index];
	if (folders->count == 0)
		GB_TRY(gb_commit_queue_push(&history->queue, commit));
	for (size_t i = 0; i < folders->count; i++) {
		*out = &folders->items[i];
		if ((*out)->folder == folder)
			return GB_OK;
	}
	GB_TRY(GB_PUSH(folders, (folder_groups){.folder = folder}));
	*out = &folders->items[folders->count - 1];
	return GB_OK;
}

/* Empties `group`. It will be looked for in the folder of `site`. */
static int send_group(walk *history, gb_commit *commit, const gb_site *site, gb_fact_group *group)
{
	folder_groups *here;
	int rc = GB_OK;

	if (group->facts.count == 0)
		goto done;
	GB_STEP(groups_at(&here, history, commit, gb_site_folder(site)));
	GB_STEP(GB_PUSH(&here->groups, *group));
	*group = (gb_fact_group){0};
done:
	gb_fact_group_release(group);
	return rc;
}

static int send_folder(walk *history, gb_commit *commit, folder_groups *from)
{
	folder_groups *to;

	GB_TRY(groups_at(&to, history, commit, from->folder));
	if (to->groups.count < from->groups.count) {
		const gb_fact_groups larger = from->groups;

		from->groups = to->groups;
		to->groups = larger;
	}
	for (; from->groups.count > 0; from->groups.count--)
		GB_TRY(GB_PUSH(&to->groups, from->groups.items[from->groups.count - 1]));
	return GB_OK;
}

static gb_graph_version *version_in(const step *self, size_t parent, size_t group)
{
	return &self->versions.items[parent * self->here->groups.count + group];
}

/* Finds the groups whose files the parent has unchanged, and reads the others' on all threads. */
static int match_files(step *self, size_t parent, gb_error *err)
{
	gb_earlier_sites *earlier = &self->parents.items[parent];
	gb_ids changed = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < self->here->groups.count; i++) {
		const gb_fact_group *group = &self->here->groups.items[i];
		uint32_t namesake;
		bool identical;

		if (group->facts.count == 0)
			continue;
		GB_STEP(gb_earlier_is_identical(&identical, &namesake, earlier, &group->version, err));
		if (identical)
			*version_in(self, parent, i) = group->version;
		else if (namesake != GB_NONE)
			GB_STEP(GB_PUSH(&changed, namesake));
	}
	GB_STEP(gb_site_preload(earlier->same->site, &changed, err));
done:
	GB_RELEASE(&changed);
	return rc;
}

static int note_previous(step *self, gb_fact_group *group, size_t parent,
                         const gb_graph_version *version)
{
	if (group->previous.commit != NULL)
		return GB_OK;
	group->previous.commit = self->commit->parents[parent];
	group->previous.path =
	    gb_table_intern(self->history->strings, gb_fact_group_path(group, version));
	return GB_ALLOCATED(group->previous.path);
}

static int match_nodes(step *self, size_t parent, size_t index, gb_error *err)
{
	return gb_earlier_match_nodes(&self->nodes, &self->parents.items[parent],
	                              version_in(self, parent, index),
	                              self->here->groups.items[index].version.generated, err);
}

static int pass_shown(step *self, size_t parent, size_t index, gb_error *err)
{
	gb_fact_group *group = &self->here->groups.items[index];
	gb_graph_version *version = version_in(self, parent, index);
	gb_fact_group next;
	int rc;

	if (group->facts.count > 0 && version->held == NULL)
		GB_TRY(
		    gb_earlier_find(version, &self->parents.items[parent], group->version.generated, err));
	if (version->held == NULL)
		return GB_OK;
	GB_TRY(match_nodes(self, parent, index, err));
	next = gb_fact_group_start(group->role, *version);
	GB_STEP(gb_fact_group_pass_shown(&next, group, &self->nodes));
	if (group->facts.count > 0)
		GB_STEP(note_previous(self, group, parent, version));
	GB_STEP(send_group(self->history, self->commit->parents[parent], version->held->site, &next));
done:
	gb_fact_group_release(&next);
	return rc;
}

static int pass_hidden(step *self, size_t parent, size_t index, gb_error *err)
{
	gb_fact_group *group = &self->here->groups.items[index];
	const gb_graph_version *version = version_in(self, parent, index);
	gb_fact_group next;
	int rc;

	if (group->facts.count == 0 || version->held == NULL)
		return GB_OK;
	GB_TRY(match_nodes(self, parent, index, err));
	next = gb_fact_group_start(group->role, group->version);
	next.hidden_before = group->hidden_before != NULL ? group->hidden_before : self->commit;
	next.previous = group->previous;
	GB_STEP(gb_fact_group_pass_hidden(&next, group, version->generated, &self->nodes));
	GB_STEP(send_group(self->history, self->commit->parents[parent], version->held->site, &next));
done:
	gb_fact_group_release(&next);
	return rc;
}

static int pass_to_parent(step *self, uint32_t parent, gb_error *err)
{
	const gb_earlier_sites earlier = {.repo = self->history->repo,
	                                  .cache = self->history->cache,
	                                  .options = self->history->options,
	                                  .commit = self->commit,
	                                  .parent = self->commit->parents[parent],
	                                  .folder = self->here->folder};

	GB_TRY(GB_PUSH(&self->parents, earlier));
	GB_TRY(gb_earlier_sites_open(&self->parents.items[parent], err));
	GB_TRY(match_files(self, parent, err));
	for (size_t i = 0; i < self->here->groups.count; i++)
		GB_TRY(pass_shown(self, parent, i, err));
	return GB_OK;
}

static int pass_to_parents(step *self, uint32_t parent_count, gb_error *err)
{
	const gb_fact_groups *groups = &self->here->groups;

	GB_TRY(GB_RESIZE(&self->versions, groups->count * parent_count));
	for (uint32_t parent = 0; parent < parent_count; parent++)
		GB_TRY(pass_to_parent(self, parent, err));
	for (size_t i = 0; i < groups->count; i++) {
		for (uint32_t parent = 0; parent < parent_count; parent++)
			GB_TRY(pass_hidden(self, parent, i, err));
		if (groups->items[i].facts.count > 0)
			GB_TRY(
			    gb_fact_group_settle(&groups->items[i], self->commit, self->history->strings, err));
	}
	return GB_OK;
}

static int is_unchanged(walk *history, const gb_commit *commit, const char *folder, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(history->repo, 0);
	gb_entry now;
	gb_entry before;

	GB_TRY(gb_tree_find(&now, reader, &commit->tree, folder, err));
	GB_TRY(gb_tree_find(&before, reader, &commit->parents[0]->tree, folder, err));
	return gb_oid_equal(&now.id, &before.id);
}

static int visit_folder(walk *history, gb_commit *commit, folder_groups *here, gb_error *err)
{
	const uint32_t parent_count = gb_followed_parents(commit, history->options->first_parent);
	step self = {.history = history, .commit = commit, .here = here};
	int unchanged = false;
	int rc;

	for (uint32_t parent = 0; parent < parent_count; parent++)
		GB_TRY(gb_commit_load(commit->parents[parent], history->repo, err));
	if (parent_count > 0)
		GB_TRY(unchanged = is_unchanged(history, commit, here->folder, err));
	if (unchanged)
		return send_folder(history, commit->parents[0], here);
	rc = pass_to_parents(&self, parent_count, err);
	for (size_t i = 0; i < self.parents.count; i++)
		gb_earlier_sites_release(&self.parents.items[i]);
	GB_RELEASE(&self.parents);
	GB_RELEASE(&self.versions);
	GB_RELEASE(&self.nodes);
	return rc;
}

static void release_folders(folder_list *folders)
{
	for (size_t i = 0; i < folders->count; i++)
		gb_fact_groups_release(&folders->items[i].groups);
	GB_RELEASE(folders);
}

static int visit(walk *history, gb_commit *commit, gb_error *err)
{
	folder_list folders = history->waiting.items[commit->index];
	int rc = GB_OK;

	history->waiting.items[commit->index] = (folder_list){0};
	for (size_t i = 0; i < folders.count && rc == GB_OK; i++)
		rc = visit_folder(history, commit, &folders.items[i], err);
	release_folders(&folders);
	return rc;
}

int gb_fact_groups_follow(gb_fact_groups *groups, gb_site_cache *cache, const gb_blame *lines,
                          const gb_semantic_options *options, gb_table *strings, gb_error *err)
{
	walk history = {.repo = lines->repo, .cache = cache, .strings = strings, .options = options};
	gb_commit *commit;
	int rc = GB_OK;

	for (size_t i = 0; i < groups->count; i++)
		GB_STEP(send_group(&history, lines->commit, groups->items[i].version.held->site,
		                   &groups->items[i]));
	for (size_t visited = 0; (commit = gb_commit_queue_pop(&history.queue)) != NULL; visited++) {
		gb_progress(gb_repo_runtime(lines->repo), "Following graphs", visited, 0);
		GB_STEP(visit(&history, commit, err));
	}
done:
	for (size_t i = 0; i < history.waiting.count; i++)
		release_folders(&history.waiting.items[i]);
	GB_RELEASE(&history.waiting);
	gb_commit_queue_release(&history.queue);
	return rc;
}

/*
 * A pack stores the versions of a folder as deltas of each other, and libgit2 keeps only a few of
 * those at hand. So the pairs are compared level by level: first all roots, then all versions of
 * each top folder, and so on, newest first. Each version is then unpacked once, from its neighbour.
 */
#include "git/tree_changes.h"

#include "util/portable.h"
#include "util/runtime.h"

#include <string.h>

enum {
	/* Deeper folders are compared whole, which also finds a tree that contains itself. */
	SEPARATE_LEVELS = 8,
	SHORTEST_BATCH = 32,
	LONGEST_BATCH = 512,
	MANY_CHANGES = 100000,
	MOST_DIFFERS = 8 /* each keeps its recent trees, and all share one small cache of deltas */
};

typedef struct differ {
	bool (*is_ignored)(const char *path);
	gb_table paths;
	gb_ids common_paths; /* by those: the number in the result's table, or GB_NONE */
	gb_tree_change_list found;
	uint32_t pair; /* in hand */
} differ;

/* What one folder gave. */
typedef struct slice {
	uint32_t worker;
	uint32_t start;
	uint32_t end;
} slice;

typedef struct search {
	gb_tree_changes *out;
	gb_repo *repo;
	unsigned level;
	gb_tree_change_list folders; /* of this level */
	gb_ids order;                /* of those, by path */
	GB_ARRAY(slice) slices;      /* in that order */
	differ differs[MOST_DIFFERS];
} search;

static int note_entry(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	differ *mine = context;
	uint32_t id;

	(void)err;
	if (mine->is_ignored != NULL && before->kind != GB_ENTRY_TREE && after->kind != GB_ENTRY_TREE &&
	    mine->is_ignored(path))
		return GB_OK;
	GB_TRY(gb_table_add_string(&id, &mine->paths, path));
	return GB_PUSH(&mine->found, (gb_tree_change){id, mine->pair, *before, *after});
}

static int compare_folder(void *context, size_t index, unsigned worker, gb_error *err)
{
	search *self = context;
	const gb_tree_change *folder = &self->folders.items[self->order.items[index]];
	differ *mine = &self->differs[worker];
	const size_t start = mine->found.count;

	if (worker == 0)
		gb_progress(gb_repo_runtime(self->repo), "comparing trees", index, self->folders.count);
	mine->pair = folder->pair;
	mine->is_ignored = self->out->is_ignored;
	GB_TRY(gb_folder_diff(gb_repo_reader(self->repo, worker),
	                      (gb_folder_pair){gb_table_key(&self->out->paths, folder->path),
	                                       folder->before, folder->after,
	                                       self->level < SEPARATE_LEVELS},
	                      &(gb_tree_visitor){.visit = note_entry, .context = mine}, err));
	self->slices.items[index] = (slice){worker, (uint32_t)start, (uint32_t)mine->found.count};
	return GB_OK;
}

static int keep_change(search *self, differ *owner, gb_tree_change change)
{
	uint32_t *common;

	while (owner->common_paths.count <= change.path)
		GB_TRY(GB_PUSH(&owner->common_paths, GB_NONE));
	common = &owner->common_paths.items[change.path];
	if (*common == GB_NONE)
		GB_TRY(gb_table_add_string(common, &self->out->paths,
		                           gb_table_key(&owner->paths, change.path)));
	change.path = *common;
	if (change.before.kind == GB_ENTRY_TREE || change.after.kind == GB_ENTRY_TREE)
		return GB_PUSH(&self->folders, change);
	return self->out->all.count < GB_NONE ? GB_PUSH(&self->out->all, change) : GB_ENOMEM;
}

/* By the number of the path or, unless that is NULL, by its rank. */
static int sort_by_path(gb_ids *order, gb_tree_changes *out, const gb_tree_change_list *list,
                        const uint32_t *ranks)
{
	gb_ids keys = {0};
	int rc;

	GB_STEP(GB_RESIZE(order, list->count));
	GB_STEP(GB_RESIZE(&keys, list->count));
	for (uint32_t i = 0; i < list->count; i++) {
		order->items[i] = i;
		keys.items[i] = ranks != NULL ? ranks[list->items[i].path] : list->items[i].path;
	}
	rc = gb_sort_by_key(order, &out->starts, &keys, gb_table_count(&out->paths));
done:
	GB_RELEASE(&keys);
	return rc;
}

/* Replaces the folders by those of the next level. */
static int compare_level(search *self, gb_error *err)
{
	const unsigned jobs = GB_MIN(gb_repo_runtime(self->repo)->jobs, MOST_DIFFERS);
	const size_t count = self->folders.count;
	const size_t batch = GB_MIN(GB_MAX(count / jobs / 8, SHORTEST_BATCH), LONGEST_BATCH);
	size_t found = 0;

	GB_TRY(sort_by_path(&self->order, self->out, &self->folders, NULL));
	GB_TRY(GB_RESIZE(&self->slices, count));
	GB_TRY(gb_parallel_for(count, batch, jobs, compare_folder, self, err));
	self->folders.count = 0;
	for (size_t i = 0; i < MOST_DIFFERS; i++)
		found += self->differs[i].found.count;
	/* Growing step by step would leave several copies in the process's memory. */
	GB_TRY(GB_RESERVE(&self->out->all, self->out->all.count + found));
	if (found >= MANY_CHANGES)
		gb_return_free_memory();
	for (size_t i = 0; i < count; i++) {
		differ *owner = &self->differs[self->slices.items[i].worker];

		for (size_t at = self->slices.items[i].start; at < self->slices.items[i].end; at++)
			GB_TRY(keep_change(self, owner, owner->found.items[at]));
	}
	for (size_t i = 0; i < MOST_DIFFERS; i++)
		self->differs[i].found.count = 0;
	return GB_OK;
}

typedef struct numbered_path {
	const char *text; /* first, for gb_compare_strings() */
	uint32_t number;
} numbered_path;

static int sort_changes(gb_tree_changes *out, size_t pair_count)
{
	const uint32_t count = gb_table_count(&out->paths);
	numbered_path *paths = gb_calloc(count, sizeof *paths);
	gb_ids keys = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(paths));
	GB_STEP(GB_RESIZE(&keys, count));
	for (uint32_t i = 0; i < count; i++)
		paths[i] = (numbered_path){gb_table_key(&out->paths, i), i};
	gb_sort(paths, count, sizeof *paths, gb_compare_strings);
	for (uint32_t i = 0; i < count; i++)
		keys.items[paths[i].number] = i;
	GB_STEP(sort_by_path(&out->order, out, &out->all, keys.items));
	GB_STEP(GB_RESIZE(&keys, out->all.count));
	for (size_t i = 0; i < keys.count; i++)
		keys.items[i] = out->all.items[i].pair;
	rc = gb_sort_by_key(&out->order, &out->starts, &keys, pair_count);
done:
	free(paths);
	GB_RELEASE(&keys);
	return rc;
}

int gb_tree_changes_find(gb_tree_changes *out, gb_repo *repo, const gb_tree_pair *pairs,
                         size_t count, gb_error *err)
{
	search self = {.out = out, .repo = repo};
	uint32_t root;
	int rc;

	GB_STEP(gb_table_add_string(&root, &out->paths, ""));
	for (uint32_t i = (uint32_t)count; i-- > 0;)
		GB_STEP(GB_PUSH(&self.folders, (gb_tree_change){root, i, gb_root_entry(pairs[i].before),
		                                                gb_root_entry(pairs[i].after)}));
	for (; self.folders.count > 0; self.level++)
		GB_STEP(compare_level(&self, err));
	rc = sort_changes(out, count);
done:
	for (size_t i = 0; i < MOST_DIFFERS; i++) {
		gb_table_release(&self.differs[i].paths);
		GB_RELEASE(&self.differs[i].common_paths);
		GB_RELEASE(&self.differs[i].found);
	}
	GB_RELEASE(&self.folders);
	GB_RELEASE(&self.order);
	GB_RELEASE(&self.slices);
	return rc;
}

void gb_tree_changes_release(gb_tree_changes *changes)
{
	gb_table_release(&changes->paths);
	GB_RELEASE(&changes->all);
	GB_RELEASE(&changes->order);
	GB_RELEASE(&changes->starts);
}

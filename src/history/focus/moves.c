/*
 * When a focused timeline needs a commit's renames, which history/identity.h then finds. A name
 * that a commit with one parent leaves in place is one file. One that a merge leaves in place with
 * other content is one file too, unless it came or went on the merged branches, or a merge there
 * has it as no parent does while one parent lacks it. So the merge of a subtree, whose parent lacks
 * nearly every name, counts only for the files that it edits. That is told by diffs that enter only
 * the folders of the files asked about.
 */
#include "history/focus.h"

#include "git/range_iterator.h"
#include "history/focus/pairs.h"
#include "history/focus/store.h"
#include "history/identity.h"
#include "util/runtime.h"

#include <string.h>

enum {
	SHORTEST_STRIDE = 16,
	SHORTEST_BATCH = 16
};

int gb_focus_read(gb_timeline *timeline, gb_commit *const *commits, size_t count, gb_error *err)
{
	return (timeline->focus != NULL ? gb_timeline_visit : gb_history_read)(timeline, commits, count,
	                                                                       true, err);
}

/*
 * Each stride unpacks the chains of deltas of its folders anew. A whole timeline must also take its
 * live graph there, so it makes still fewer.
 */
size_t gb_focus_stride(const gb_timeline *timeline, size_t distance)
{
	if (timeline->focus != NULL)
		return distance + SHORTEST_STRIDE;
	return GB_MIN(distance, SIZE_MAX / 4) * 3 + SHORTEST_STRIDE;
}

bool gb_focus_has_read(const gb_timeline *timeline, const gb_commit *commit)
{
	return gb_timeline_has_listed(timeline, commit) &&
	       (timeline->focus != NULL || gb_timeline_record_of(timeline, commit)->followed);
}

typedef struct difference {
	uint32_t parents; /* how many the path differs from */
	bool is_in_kind;
} difference;

typedef struct folder_search {
	const gb_table *folders;
	gb_table came_or_went;
	uint32_t parent_count; /* of the commit in hand, and at least 1 */
	gb_table differing;    /* its paths that differ from the first parent, which number the next */
	GB_ARRAY(difference) differences;
	bool is_at_first;
} folder_search;

typedef struct branch_search {
	gb_repo *repo;
	gb_commits commits;
	folder_search workers[GB_MAX_JOBS];
} branch_search;

static bool is_searched(void *context, const char *folder)
{
	return gb_table_find_string(((const folder_search *)context)->folders, folder) != GB_NONE;
}

static int note_path(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	folder_search *mine = context;
	difference found = {1, before->kind != after->kind};
	uint32_t id;

	(void)err;
	if (mine->parent_count > 1 && mine->is_at_first) {
		GB_TRY(gb_table_add_string(&id, &mine->differing, path));
		GB_TRY(GB_RESIZE(&mine->differences, gb_table_count(&mine->differing)));
		mine->differences.items[id] = found;
	} else if (mine->parent_count > 1) {
		id = gb_table_find_string(&mine->differing, path);
		if (id == GB_NONE)
			return GB_OK;
		mine->differences.items[id].parents++;
		mine->differences.items[id].is_in_kind |= found.is_in_kind;
		found = mine->differences.items[id];
	}
	return found.is_in_kind && found.parents >= mine->parent_count
	           ? gb_table_add_string(&id, &mine->came_or_went, path)
	           : GB_OK;
}

static int search_commit(void *context, size_t index, unsigned worker, gb_error *err)
{
	branch_search *self = context;
	const gb_commit *commit = self->commits.items[index];
	folder_search *mine = &self->workers[worker];
	int rc = GB_OK;

	mine->parent_count = GB_MAX(commit->parent_count, 1);
	for (uint32_t i = 0; i < mine->parent_count; i++) {
		mine->is_at_first = i == 0;
		GB_STEP(gb_tree_diff(gb_repo_reader(self->repo, worker), &commit->tree,
		                     i < commit->parent_count ? &commit->parents[i]->tree : NULL,
		                     &(gb_tree_visitor){is_searched, note_path, mine}, err));
		if (mine->differences.count == 0)
			break;
	}
done:
	gb_table_release(&mine->differing);
	GB_RELEASE(&mine->differences);
	return rc;
}

static int search_branches(gb_focus *focus, gb_commit *merge, gb_repo *repo, gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(repo)->jobs;
	branch_search self = {.repo = repo};
	uint32_t id;
	int rc;

	for (unsigned i = 0; i < jobs; i++)
		self.workers[i].folders = &focus->folders;
	focus->merge = NULL;
	gb_table_release(&focus->came_or_went);
	GB_STEP(gb_range_commits(&self.commits, repo,
	                         (gb_range){.base = merge->parents[0], .tip = merge}, false, err));
	GB_STEP(self.commits.count > 0 ? GB_OK : GB_FAIL_CIRCULAR_HISTORY(err));
	GB_STEP(gb_parallel_for(self.commits.count,
	                        GB_MAX(self.commits.count / GB_MAX(jobs, 1) / 2, SHORTEST_BATCH), jobs,
	                        search_commit, &self, err));
	for (unsigned i = 0; i < jobs; i++)
		for (uint32_t k = 0; k < gb_table_count(&self.workers[i].came_or_went); k++)
			GB_STEP(gb_table_add_string(&id, &focus->came_or_went,
			                            gb_table_key(&self.workers[i].came_or_went, k)));
	focus->merge = merge;
	focus->folder_count = gb_table_count(&focus->folders);
done:
	for (unsigned i = 0; i < jobs; i++)
		gb_table_release(&self.workers[i].came_or_went);
	GB_RELEASE(&self.commits);
	return rc;
}

static int came_or_went(gb_timeline *timeline, gb_commit *merge, uint32_t node, gb_error *err)
{
	gb_focus *focus = timeline->focus;
	const char *path = gb_timeline_name(timeline, node);
	uint32_t id;

	for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
		GB_TRY(gb_table_add(&id, &focus->folders, path, (size_t)(slash - path)));
	if (focus->merge != merge || focus->folder_count != gb_table_count(&focus->folders))
		GB_TRY(search_branches(focus, merge, gb_timeline_repo(timeline), err));
	return gb_table_find_string(&focus->came_or_went, path) != GB_NONE;
}

/* For a merge of which it is unknown whether its branches count. Mostly that makes no difference.
 */
static int refuse_reused_sources(gb_timeline *timeline, gb_commit *merge, gb_error *err)
{
	const gb_file_map *map;

	GB_TRY(gb_history_read(timeline, &merge, 1, true, err));
	map = gb_timeline_file_map(timeline, merge);
	for (size_t i = 0; i < map->reused_count; i++) {
		const gb_version *file = gb_timeline_version(timeline, merge, map->reused[i]);
		const int is_certain = gb_focus_is_certain(timeline, map->reused[i], file);

		if (is_certain != 0)
			return is_certain < 0 ? is_certain : GB_EUNFOCUSED;
	}
	return GB_OK;
}

/* As on a whole timeline, a merge that adds, deletes and rewires no file renames none. */
static int changes_graph(gb_timeline *timeline, gb_commit *merge, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, merge);
	bool may_rewire = record->moves_unlisted; /* a file that is not read here */
	int found = 0;

	for (size_t i = 0; found == 0 && i < record->change_count; i++) {
		const gb_file_change change = record->changes[i];

		if (change.old_node != change.new_node)
			found = change.after != NULL
			            ? gb_focus_is_certain(timeline, change.new_node, change.after)
			            : gb_focus_is_certain(timeline, change.old_node, change.before);
	}
	if (found == 0 && gb_focus_is_partial(timeline))
		return GB_EUNFOCUSED;
	for (size_t i = 0; found == 0 && i < record->change_count; i++) {
		gb_file_change change = record->changes[i];

		if (change.old_node == change.new_node)
			found = gb_focus_is_certain(timeline, change.new_node, change.after);
		may_rewire |= found == 0;
		if (found != 1)
			continue;
		GB_TRY(gb_focus_version(&change.after, timeline, merge, change.new_node, err));
		GB_TRY(gb_focus_version(&change.before, timeline, merge->parents[0], change.new_node, err));
		found = !gb_versions_share_targets(change.before, change.after);
	}
	return found == 0 && may_rewire ? refuse_reused_sources(timeline, merge, err) : found;
}

static bool is_in_doubt(const gb_timeline *timeline, const gb_commit *merge, uint32_t node)
{
	return timeline->focus != NULL && merge->parent_count > 1 &&
	       gb_timeline_record_of(timeline, merge)->followed &&
	       timeline->focus->paths.items[node].is_in_doubt;
}

int gb_focus_may_have_moved(gb_timeline *timeline, gb_commit *commit, uint32_t node, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	const gb_version *before = gb_timeline_version(timeline, gb_first_parent(commit), node);
	const gb_version *after = gb_timeline_version(timeline, commit, node);
	int rc;

	if (before == after || before == NULL || after == NULL)
		return before != after;
	if (commit->parent_count > 1 && (rc = gb_focus_is_certain(timeline, node, after)) != 1)
		return rc < 0 ? rc : 1;
	if (is_in_doubt(timeline, commit, node))
		return 1;
	if (record->followed || commit->parent_count == 1)
		return gb_file_map_follow(&record->files, node, false) != node ||
		       gb_file_map_follow(&record->files, node, true) != node;
	rc = came_or_went(timeline, commit, node, err);
	if (rc == 1)
		rc = changes_graph(timeline, commit, err);
	return rc == 0 ? is_in_doubt(timeline, commit, node) : rc;
}

/* A target's older name matters only if the file had an edge to it. */
static int target_may_have_moved(gb_timeline *timeline, gb_commit *commit, uint32_t from,
                                 uint32_t to, gb_error *err)
{
	const gb_version *before;
	int found = gb_focus_may_have_moved(timeline, commit, to, err);

	if (found != 1 || gb_focus_is_partial(timeline))
		return found;
	GB_TRY(gb_focus_version(&before, timeline, commit->parents[0], from, err));
	found = 0;
	for (uint32_t i = 0; found == 0 && before != NULL && i < before->arc_count; i++)
		found = gb_focus_may_have_moved(timeline, commit, before->arcs[i].to, err);
	return found;
}

/* Between two commits, a whole timeline loses sight of a file for as long as nothing includes it.
 */
int gb_focus_vouch(const gb_timeline *timeline, const gb_commit *old_commit,
                   const gb_commit *new_commit, uint32_t node)
{
	const gb_version *before = gb_timeline_version(timeline, old_commit, node);
	const gb_version *after = gb_timeline_version(timeline, new_commit, node);
	int is_certain;

	if (timeline->focus == NULL || after == NULL || before == after)
		return GB_OK;
	if (timeline->focus->paths.items[node].is_in_doubt)
		return GB_EUNFOCUSED;
	if (before == NULL || gb_timeline_is_step(timeline, old_commit, new_commit))
		return GB_OK;
	GB_TRY(is_certain = gb_focus_is_certain(timeline, node, after));
	return is_certain == 1 ? GB_OK : GB_EUNFOCUSED;
}

int gb_focus_follow(gb_timeline *timeline, gb_commit *commit, uint32_t from, uint32_t to,
                    gb_error *err)
{
	int moved;

	if (timeline->focus == NULL || commit->parent_count == 0)
		return GB_OK;
	moved = gb_focus_may_have_moved(timeline, commit, from, err);
	if (moved == 0 && to != GB_NONE)
		moved = target_may_have_moved(timeline, commit, from, to, err);
	if (moved != 1)
		return moved;
	GB_TRY(commit->parent_count == 1 ? gb_focus_pair_commits(timeline, &commit, 1, err)
	                                 : gb_history_read(timeline, &commit, 1, true, err));
	GB_TRY(gb_focus_vouch(timeline, commit->parents[0], commit, from));
	return gb_focus_vouch(timeline, commit->parents[0], commit, to);
}

/*
 * At a merge a trace goes to the parent that the file was taken from. So two traces of one file may
 * leave a range at different commits, and under different names:
 *
 *     A - 1: a.h => b.h - F - OLD - M      M calls the file c.h. Its trace leaves OLD..M at F,
 *      \                   \     / /       as b.h. OLD took the file from 2, so its trace passes
 *       \                   x --/-'        F by, and leaves F..OLD at A, as a.h.
 *        2: a.h => d.h --------'
 *
 * Traces without a partner therefore go on in rounds, each through the commits that only one of
 * two traces reaches. Two are one file if they come to one commit under one name, and two files if
 * they stand there under two names.
 */
#include "history/trace.h"

#include "git/revision.h"
#include "history/focus/pairs.h"
#include "history/subtrees.h"
#include "util/path.h"

#include <string.h>

typedef struct tracer {
	gb_timeline *timeline;
	const gb_marked_range *range;
} tracer;

static uint32_t count_holders(const gb_timeline *timeline, const gb_commit *merge, uint32_t node)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < merge->parent_count; i++)
		count += gb_timeline_version(timeline, merge->parents[i], node) != NULL;
	return count;
}

static gb_commit *parent_with_same(const gb_timeline *timeline, const gb_commit *merge,
                                   uint32_t node)
{
	const gb_version *merged = gb_timeline_version(timeline, merge, node);

	for (uint32_t i = 0; i < merge->parent_count; i++) {
		if (gb_versions_share_content(gb_timeline_version(timeline, merge->parents[i], node),
		                              merged))
			return merge->parents[i];
	}
	return NULL;
}

/* Whether the merge has the file as no parent does, under a name that some parent lacks. */
static bool is_open(const gb_timeline *timeline, const gb_commit *merge, uint32_t node)
{
	return gb_timeline_version(timeline, merge, node) != NULL &&
	       parent_with_same(timeline, merge, node) == NULL &&
	       count_holders(timeline, merge, node) < merge->parent_count;
}

/* What the files on one side of a pairing have. */
typedef struct file_traits {
	gb_table blobs;
	gb_table base_names;
} file_traits;

/* The two sides of a merge's own renames, among the names in which it differs from a parent. */
typedef struct own_renames {
	gb_timeline *timeline;
	const gb_commit *merge;
	const gb_commit *parent;
	gb_ids names;
	gb_pairing pairing;
	file_traits added;
	file_traits deleted;
} own_renames;

static const char *base_name_of(const own_renames *self, uint32_t node)
{
	return gb_path_basename(gb_timeline_name(self->timeline, node));
}

static bool has_blob(const file_traits *side, const gb_version *file)
{
	return gb_table_find(&side->blobs, &file->blob, sizeof file->blob) != GB_NONE;
}

static bool has_base_name(const file_traits *side, const own_renames *self, uint32_t node)
{
	return gb_table_find_string(&side->base_names, base_name_of(self, node)) != GB_NONE;
}

static int offer(own_renames *self, bool is_added, uint32_t node)
{
	const gb_version *file =
	    gb_timeline_version(self->timeline, is_added ? self->merge : self->parent, node);
	file_traits *side = is_added ? &self->added : &self->deleted;
	uint32_t id;

	GB_TRY(gb_table_add(&id, &side->blobs, &file->blob, sizeof file->blob));
	GB_TRY(gb_table_add_string(&id, &side->base_names, base_name_of(self, node)));
	return gb_offer_file(is_added ? &self->pairing.added : &self->pairing.deleted, self->timeline,
	                     node, file);
}

/* Returns 1 if the parent's file may have left its name, which the merge may give to another. */
static int may_have_left(const own_renames *self, uint32_t node, gb_error *err)
{
	const gb_version *before = gb_timeline_version(self->timeline, self->parent, node);
	const gb_version *after = gb_timeline_version(self->timeline, self->merge, node);
	int is_alike;

	if (before == NULL || gb_versions_share_content(before, after))
		return 0;
	if (after == NULL || has_blob(&self->added, before) ||
	    count_holders(self->timeline, self->merge, node) < self->merge->parent_count)
		return 1;
	if (!has_base_name(&self->added, self, node))
		return 0;
	GB_TRY(is_alike = gb_timeline_are_alike(self->timeline, node, before, after, err));
	return is_alike == 0;
}

/* The files that another parent moved show which directories moved. */
static bool may_have_been_moved(const own_renames *self, uint32_t node)
{
	const gb_version *after = gb_timeline_version(self->timeline, self->merge, node);

	return after != NULL && !gb_timeline_is_of_classes(self->timeline) &&
	       gb_timeline_version(self->timeline, self->parent, node) == NULL &&
	       (has_blob(&self->deleted, after) || has_base_name(&self->deleted, self, node)) &&
	       !is_open(self->timeline, self->merge, node);
}

static int offer_own_files(own_renames *self, gb_error *err)
{
	const gb_ids *names = &self->names;
	int has_left;

	for (size_t i = 0; i < names->count; i++) {
		if (is_open(self->timeline, self->merge, names->items[i]))
			GB_TRY(offer(self, true, names->items[i]));
	}
	for (size_t i = 0; i < names->count; i++) {
		GB_TRY(has_left = may_have_left(self, names->items[i], err));
		if (has_left == 1)
			GB_TRY(offer(self, false, names->items[i]));
	}
	for (size_t i = 0; i < names->count; i++) {
		if (may_have_been_moved(self, names->items[i]))
			GB_TRY(offer(self, true, names->items[i]));
	}
	return GB_OK;
}

static void release_traits(file_traits *side)
{
	gb_table_release(&side->blobs);
	gb_table_release(&side->base_names);
}

/* What the merge itself renamed, as git does with a new file in a directory that moved. */
static int find_own_renames(gb_file_map *out, gb_timeline *timeline, const gb_commit *merge,
                            uint32_t parent_number, gb_error *err)
{
	own_renames self = {
	    .timeline = timeline, .merge = merge, .parent = merge->parents[parent_number]};
	const gb_map_key key = {parent_number, merge->index, true};
	int rc;

	if (gb_timeline_recall_map(out, timeline, key))
		return GB_OK;
	GB_STEP(gb_timeline_differing(&self.names, timeline, self.parent, merge));
	GB_STEP(offer_own_files(&self, err));
	GB_STEP(gb_timeline_solve(&self.pairing, timeline, self.parent, merge, err));
	GB_STEP(gb_timeline_keep_map(out, timeline, &self.pairing, &(gb_ids){0}));
	rc = gb_timeline_remember_map(timeline, key, out);
done:
	GB_RELEASE(&self.names);
	release_traits(&self.added);
	release_traits(&self.deleted);
	gb_pairing_release(&self.pairing);
	return rc;
}

/* Of the parents' files, gives the index of the one most like the merge's, if any is like it. */
static int find_likeliest(uint32_t *out, gb_timeline *timeline, const gb_traces *files,
                          gb_trace merged, bool are_renamed, gb_error *err)
{
	const uint32_t key[] = {merged.commit->index, merged.node, are_renamed};
	gb_pairing pairing = {0};
	int rc;

	*out = gb_id_map_get(&timeline->likeliest_files, (const char *)key, sizeof key);
	if (*out != GB_NONE)
		return GB_OK;
	for (size_t i = 0; i <= files->count; i++) {
		const gb_trace file = i < files->count ? files->items[i] : merged;

		GB_STEP(gb_offer_file(i < files->count ? &pairing.deleted : &pairing.added, timeline,
		                      file.node, gb_timeline_version(timeline, file.commit, file.node)));
	}
	GB_STEP(gb_pairing_solve(&pairing, gb_timeline_repo(timeline), GB_ALL_WORKERS, err));
	*out = GB_MIN(pairing.added.items[0].partner, (uint32_t)files->count);
	rc = gb_id_map_put(&timeline->likeliest_files, (const char *)key, sizeof key, *out);
done:
	gb_pairing_release(&pairing);
	return rc;
}

/* Lists the parents' files of the same name or, with `renamed`, those that the merge gave it. */
static int list_sources(gb_traces *out, gb_timeline *timeline, gb_trace merged, bool renamed,
                        gb_error *err)
{
	for (uint32_t i = 0; i < merged.commit->parent_count; i++) {
		gb_trace file = {merged.commit->parents[i], merged.node, GB_TRACE_GOES_ON};
		gb_file_map own = {0};

		if (renamed)
			GB_TRY(find_own_renames(&own, timeline, merged.commit, i, err));
		file.node = gb_file_map_follow(&own, merged.node, false);
		if (renamed ? file.node != merged.node
		            : gb_timeline_version(timeline, file.commit, file.node) != NULL)
			GB_TRY(GB_PUSH(out, file));
	}
	return GB_OK;
}

/*
 * Gives the parent's file that the merge took, with no commit if there is none. A name is trusted
 * if every parent has it and it neither came nor went; else the content has a say.
 */
static int choose_source(gb_trace *out, const tracer *self, gb_trace merged, gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	gb_traces namesakes = {0};
	gb_traces renamed = {0};
	uint32_t best = 0;
	bool is_lacked;
	int rc;

	*out = merged;
	out->commit = parent_with_same(timeline, merged.commit, merged.node);
	if (out->commit != NULL)
		return GB_OK;
	GB_STEP(list_sources(&namesakes, timeline, merged, false, err));
	is_lacked = namesakes.count < merged.commit->parent_count;
	if (namesakes.count > 0 &&
	    (is_lacked || timeline->tracks.items[merged.node].mark == self->range->mark))
		GB_STEP(find_likeliest(&best, timeline, &namesakes, merged, false, err));
	if (namesakes.count > 0)
		*out = namesakes.items[best < namesakes.count ? best : 0];
	if (best < namesakes.count || !is_lacked)
		goto done;
	GB_STEP(list_sources(&renamed, timeline, merged, true, err));
	if (renamed.count > 1)
		GB_STEP(find_likeliest(&best, timeline, &renamed, merged, true, err));
	if (renamed.count > 0)
		*out = renamed.items[best < renamed.count ? best : 0];
done:
	GB_RELEASE(&namesakes);
	GB_RELEASE(&renamed);
	return rc;
}

/* A deleted file that comes back unchanged, as by a revert, is the same: gives its last holder. */
static gb_commit *last_holder(const tracer *self, gb_commit *commit, uint32_t node,
                              const gb_version *returned)
{
	const gb_timeline *timeline = self->timeline;
	const gb_commit *remover = NULL;

	if (timeline->tracks.items[node].vacated != self->range->mark)
		return NULL;
	for (; commit != NULL && gb_timeline_version(timeline, commit, node) == NULL;
	     commit = gb_first_parent(commit)) {
		if (gb_timeline_record_of(timeline, commit)->mark != self->range->mark)
			return NULL;
		remover = commit;
	}
	return remover != NULL &&
	               gb_versions_share_content(gb_timeline_version(timeline, commit, node),
	                                         returned) &&
	               gb_file_map_follow(gb_timeline_file_map(timeline, remover), node, true) == node
	           ? commit
	           : NULL;
}

int gb_trace_back(gb_trace *trace, gb_timeline *timeline, const gb_marked_range *range,
                  gb_error *err)
{
	const tracer self = {timeline, range};
	const uint32_t start = trace->node;

	while (trace->end == GB_TRACE_GOES_ON &&
	       gb_timeline_record_of(timeline, trace->commit)->mark == range->mark) {
		gb_commit *child = gb_marked_range_skip(range, timeline, trace->commit, trace->node);
		gb_trace earlier = {gb_first_parent(child), trace->node, GB_TRACE_GOES_ON};

		trace->commit = child;
		if (child->parent_count > 1) {
			GB_TRY(choose_source(&earlier, &self, *trace, err));
		} else {
			earlier.node =
			    gb_file_map_follow(gb_timeline_file_map(timeline, child), trace->node, false);
			if (earlier.commit != NULL &&
			    gb_timeline_version(timeline, earlier.commit, earlier.node) == NULL)
				earlier.commit = last_holder(&self, earlier.commit, earlier.node,
				                             gb_timeline_version(timeline, child, earlier.node));
		}
		gb_focus_pass_doubt(timeline, trace->node, start);
		if (gb_timeline_version(timeline, earlier.commit, earlier.node) != NULL)
			*trace = earlier;
		else
			trace->end = child->boundary ? GB_TRACE_UNKNOWN : GB_TRACE_BORN;
	}
	return GB_OK;
}

/* Appends the commits of the range, or returns 1 if one end is of a subtree with a large host. */
static int list_unless_subtree(gb_commits *out, gb_timeline *timeline, gb_range range,
                               gb_error *err)
{
	const int is_subtree = gb_subtree_and_host(timeline, range.base, range.tip, err);

	return is_subtree != 0 ? is_subtree
	                       : gb_range_commits(out, gb_timeline_repo(timeline), range, false, err);
}

static int read_as_range(gb_marked_range *range, gb_timeline *timeline, const gb_commits *commits,
                         gb_error *err)
{
	GB_TRY(gb_timeline_visit(timeline, commits->items, commits->count, false, err));
	return gb_marked_range_set(range, timeline, commits->items, commits->count);
}

int gb_trace_towards(gb_trace *trace, gb_timeline *timeline, gb_marked_range *range,
                     gb_commit *other, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	GB_STEP(list_unless_subtree(&commits, timeline, (gb_range){.base = other, .tip = trace->commit},
	                            err));
	if (rc == 1)
		trace->end = GB_TRACE_UNKNOWN;
	GB_STEP(read_as_range(range, timeline, &commits, err));
	rc = gb_trace_back(trace, timeline, range, err);
done:
	GB_RELEASE(&commits);
	return rc;
}

/* A file of the pairing, with its trace. */
typedef struct member {
	gb_trace trace;
	gb_oid blob; /* there */
	bool is_added;
	uint32_t index;
} member;

typedef GB_ARRAY(member) members;

typedef struct meeting {
	gb_pairing *pairing;
	gb_timeline *timeline;
	gb_marked_range *range;
} meeting;

static const gb_candidate *file_of(const meeting *self, const member *one)
{
	return &(one->is_added ? &self->pairing->added : &self->pairing->deleted)->items[one->index];
}

static bool is_searching(const meeting *self, const member *one)
{
	return one->trace.end == GB_TRACE_GOES_ON && file_of(self, one)->partner == GB_NONE;
}

static int compare_places(const void *left, const void *right)
{
	const member *a = left;
	const member *b = right;

	return a->is_added != b->is_added ? GB_COMPARE(a->is_added, b->is_added)
	                                  : GB_COMPARE(a->index, b->index);
}

/* One name and one content are one file in any two commits, which saves most further rounds. */
static int compare_files(const member *a, const member *b)
{
	return a->trace.node != b->trace.node ? GB_COMPARE(a->trace.node, b->trace.node)
	                                      : memcmp(&a->blob, &b->blob, sizeof a->blob);
}

static int compare_members(const void *left, const void *right)
{
	const int order = compare_files(left, right);

	return order != 0 ? order : compare_places(left, right);
}

static void join_equal(const meeting *self, members *group)
{
	for (size_t i = 0; i < group->count; i++) {
		member *one = &group->items[i];

		one->blob = gb_timeline_version(self->timeline, one->trace.commit, one->trace.node)->blob;
	}
	GB_SORT(group, compare_members);
	for (size_t i = 1, first = 0; i < group->count; i++) {
		const member *one = &group->items[i];

		if (compare_files(&group->items[first], one) != 0)
			first = i;
		else if (one->is_added && !group->items[first].is_added)
			gb_pairing_join(self->pairing, group->items[first++].index, one->index);
	}
}

/* Takes the added files that stand at `fork`, and the deleted ones that do not, a round further. */
static int take_round(members *out, const meeting *self, const members *group, gb_commit *fork,
                      gb_error *err)
{
	gb_commits commits = {0};
	gb_table others = {0};
	uint32_t id;
	int rc = GB_OK;

	for (size_t i = 0; i < group->count; i++) {
		const member *one = &group->items[i];

		if (!is_searching(self, one) || one->is_added != (one->trace.commit == fork))
			continue;
		GB_STEP(GB_PUSH(out, *one));
		if (!one->is_added)
			GB_STEP(gb_table_add(&id, &others, &one->trace.commit->index, sizeof(uint32_t)));
		if (!one->is_added && rc == 1)
			GB_STEP(list_unless_subtree(&commits, self->timeline,
			                            (gb_range){one->trace.commit, fork, GB_RANGE_SYMMETRIC},
			                            err));
	}
	if (commits.count == 0)
		out->count = 0;
	GB_STEP(read_as_range(self->range, self->timeline, &commits, err));
	for (size_t i = 0; i < out->count; i++)
		GB_STEP(gb_trace_back(&out->items[i].trace, self->timeline, self->range, err));
done:
	GB_RELEASE(&commits);
	gb_table_release(&others);
	return rc;
}

static int meet(const meeting *self, members *group, uint32_t round, gb_error *err)
{
	gb_table forks = {0};
	members next = {0};
	uint32_t id;
	int rc = GB_OK;

	join_equal(self, group);
	GB_SORT(group, compare_places);
	for (size_t i = 0; i < group->count && round < GB_MOST_TRACE_ROUNDS; i++) {
		gb_commit *fork = group->items[i].trace.commit;

		if (!group->items[i].is_added || !is_searching(self, &group->items[i]))
			continue;
		GB_STEP(gb_table_add(&id, &forks, &fork->index, sizeof fork->index));
		if (rc == 0)
			continue;
		next.count = 0;
		GB_STEP(take_round(&next, self, group, fork, err));
		GB_STEP(meet(self, &next, round + 1, err));
	}
done:
	gb_table_release(&forks);
	GB_RELEASE(&next);
	return rc;
}

int gb_traces_join(gb_pairing *pairing, const gb_traces *of_deleted, const gb_traces *of_added,
                   gb_timeline *timeline, gb_marked_range *range, gb_error *err)
{
	members group = {0};
	int rc;

	if (of_deleted->count == 0 || of_added->count == 0)
		return GB_OK;
	for (uint32_t i = 0; i < of_deleted->count; i++)
		GB_STEP(GB_PUSH(&group, (member){.trace = of_deleted->items[i], .index = i}));
	for (uint32_t i = 0; i < of_added->count; i++)
		GB_STEP(
		    GB_PUSH(&group, (member){.trace = of_added->items[i], .is_added = true, .index = i}));
	rc = meet(&(meeting){pairing, timeline, range}, &group, 0, err);
done:
	GB_RELEASE(&group);
	return rc;
}

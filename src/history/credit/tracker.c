/*
 * A directory edge lasts as long as any include stands behind it. One such include is kept as its
 * witness, and the directory is searched for another only when that one goes.
 */
#include "history/credit/tracker.h"

#include "git/worktree.h"
#include "graph/rollup.h"
#include "history/focus.h"
#include "history/internal.h"
#include "util/path.h"

#include <string.h>

gb_edge_tracker gb_track_open(gb_timeline *timeline, const gb_edge_list *edges,
                              const gb_credit_options *options)
{
	for (size_t i = 0; i < edges->count; i++)
		edges->items[i]->commit = NULL;
	return (gb_edge_tracker){.timeline = timeline,
	                         .edges = edges,
	                         .options = options != NULL ? *options : (gb_credit_options){0}};
}

void gb_track_close(gb_edge_tracker *tracker)
{
	gb_directory_renames_release(&tracker->moved);
	gb_buf_release(&tracker->scratch);
	GB_RELEASE(&tracker->read);
}

void gb_track_credit(const gb_edge_tracker *tracker, uint32_t index, gb_commit *commit)
{
	if (commit != NULL && !tracker->options.names_pending &&
	    gb_commit_is_pending(gb_timeline_repo(tracker->timeline), commit))
		commit = NULL;
	tracker->edges->items[index]->commit = commit;
}

static gb_grouping grouping_of(const gb_edge_tracker *self)
{
	return (gb_grouping){self->options.depth, self->options.nesting != NULL};
}

static const char *directory_name(const gb_edge_tracker *self, uint32_t directory)
{
	return gb_table_key(&self->timeline->directory_names, directory);
}

static bool is_within(const gb_timeline *timeline, uint32_t file, uint32_t directory)
{
	return directory != GB_NONE &&
	       gb_timeline_directory_of(timeline, file, timeline->directories.items[directory].level) ==
	           directory;
}

/* Whether the file counts for the directory that is called `name` in the list. */
static bool stands_for(gb_edge_tracker *self, uint32_t directory, const char *name, uint32_t file)
{
	const gb_timeline *timeline = self->timeline;

	if (self->options.nesting == NULL)
		return directory != GB_NONE &&
		       gb_timeline_directory_of(timeline, file, self->options.depth) == directory;
	if (!is_within(timeline, file, directory))
		return false;
	/* A subdirectory that is a node itself keeps its files. */
	for (uint32_t below = gb_timeline_directory_of(timeline, file, 0); below != directory;
	     below = timeline->directories.items[below].parent) {
		gb_buf_truncate(&self->scratch, 0);
		gb_buf_printf(&self->scratch, "%s%s", name,
		              directory_name(self, below) + strlen(directory_name(self, directory)));
		if (gb_graph_find(self->options.nesting->graph, gb_buf_text(&self->scratch)) != GB_NONE)
			return false;
	}
	return true;
}

/* The edges of a graph's subject count what starts in its subdirectories too. */
static bool may_start_at(gb_edge_tracker *self, const gb_tracked_edge *edge, uint32_t file)
{
	const gb_subgraph *nesting = self->options.nesting;
	const gb_dependency *named = self->edges->items[edge->index];

	if (nesting == NULL || nesting->subject == NULL || nesting->roots.count == 0 ||
	    strcmp(named->from, gb_graph_name(nesting->graph, nesting->roots.items[0])) != 0)
		return stands_for(self, edge->from.directory, named->from, file);
	return is_within(self->timeline, file, edge->from.directory) &&
	       !stands_for(self, edge->to.directory, named->to, file);
}

static bool counts(const gb_edge_tracker *self, const gb_tracked_edge *edge, const gb_arc *arc)
{
	const gb_dependency *named = self->edges->items[edge->index];
	gb_dependency found = gb_timeline_dependency(self->timeline, edge->from.node, arc);

	if (!gb_arc_is(arc, named->kind))
		return false;
	if (self->options.directories) {
		found.from = directory_name(self, edge->from.directory);
		found.to = directory_name(self, edge->to.directory);
	}
	if (self->options.same_names && gb_compare_dependencies(named, &found) != 0)
		return false;
	return self->options.counts == NULL ||
	       self->options.counts(self->options.context, edge->index, &found);
}

static int look_for_include(gb_tracked_edge *edge, const gb_edge_tracker *self,
                            const gb_commit *commit, gb_error *err)
{
	const gb_version *file = NULL;
	const gb_arc *arc;
	int is_certain;

	if (edge->from.lost == NULL)
		GB_TRY(gb_focus_edge(&file, self->timeline, commit, edge->from.node,
		                     edge->to.lost == NULL ? edge->to.node : GB_NONE, err));
	arc = edge->to.lost == NULL ? gb_version_find_arc(file, edge->to.node) : NULL;
	if (arc != NULL && counts(self, edge, arc))
		edge->presence = GB_PRESENT;
	else
		edge->presence = gb_version_is_unknown(file) ? GB_UNKNOWABLE : GB_ABSENT;
	if (edge->presence == GB_ABSENT)
		return GB_OK;
	is_certain = gb_focus_is_certain(self->timeline, edge->from.node, file);
	return is_certain == 0 ? GB_EUNFOCUSED : is_certain;
}

/* An unreadable file hides the answer only if `other`, where the edge comes from, has it otherwise.
 */
static void try_witness(gb_tracked_edge *edge, gb_edge_tracker *self, uint32_t node,
                        const gb_commit *commit, const gb_commit *other)
{
	const gb_version *file = gb_timeline_version(self->timeline, commit, node);

	if (edge->presence == GB_PRESENT || file == NULL || !may_start_at(self, edge, node))
		return;
	edge->from.node = node;
	if (gb_version_is_unknown(file) && file != gb_timeline_version(self->timeline, other, node))
		edge->presence = GB_UNKNOWABLE;
	for (uint32_t i = 0; i < file->arc_count && edge->presence != GB_PRESENT; i++) {
		edge->to.node = file->arcs[i].to;
		if (stands_for(self, edge->to.directory, self->edges->items[edge->index]->to,
		               edge->to.node) &&
		    counts(self, edge, &file->arcs[i]))
			edge->presence = GB_PRESENT;
	}
}

static int look_for_witness(gb_tracked_edge *edge, gb_edge_tracker *self, const gb_commit *commit,
                            const gb_commit *other)
{
	const gb_ids *files;

	edge->presence = GB_ABSENT;
	if (edge->from.directory == GB_NONE || edge->to.directory == GB_NONE)
		return GB_OK;
	files = gb_timeline_files_in(self->timeline, edge->from.directory, grouping_of(self));
	try_witness(edge, self, edge->from.node, commit, other);
	for (size_t i = 0; i < files->count && edge->presence != GB_PRESENT; i++)
		try_witness(edge, self, files->items[i], commit, other);
	return gb_buf_status(&self->scratch);
}

static int look(gb_tracked_edge *edge, gb_edge_tracker *self, const gb_commit *commit,
                const gb_commit *other, gb_error *err)
{
	int found;

	if (self->options.directories)
		return look_for_witness(edge, self, commit, other);
	GB_TRY(look_for_include(edge, self, commit, err));
	if (edge->presence != GB_PRESENT || self->options.holds == NULL)
		return GB_OK;
	self->read.count = 0;
	GB_TRY(found = self->options.holds(
	           &self->read, self->options.context,
	           (gb_edge_at){edge->index, self->timeline, commit, edge->from.node, edge->to.node},
	           err));
	edge->presence = (gb_presence)found;
	return GB_OK;
}

static gb_tracked_end end_named(const gb_edge_tracker *self, const char *name)
{
	if (self->options.directories)
		return (gb_tracked_end){GB_NONE, NULL,
		                        gb_table_find_string(&self->timeline->directory_names, name)};
	return (gb_tracked_end){gb_timeline_find(self->timeline, name), NULL, GB_NONE};
}

int gb_track_resume(gb_tracked_edge *out, gb_edge_tracker *tracker, uint32_t index,
                    const gb_dependency *names, const gb_commit *commit, gb_error *err)
{
	uint32_t target;

	/* A focused timeline has not met an outside header yet. */
	if (gb_timeline_is_focused(tracker->timeline))
		GB_TRY(gb_timeline_intern(&target, tracker->timeline, names->to));
	*out = (gb_tracked_edge){index, GB_ABSENT, end_named(tracker, names->from),
	                         end_named(tracker, names->to)};
	return look(out, tracker, commit, commit, err);
}

int gb_track_start(gb_tracked_edge *out, gb_edge_tracker *tracker, uint32_t index,
                   const gb_commit *commit, gb_error *err)
{
	return gb_track_resume(out, tracker, index, tracker->edges->items[index], commit, err);
}

/* A deleted file that comes back unchanged, as by a revert, is the same file. */
static void follow_file(gb_tracked_end *end, const gb_timeline *timeline, const gb_identity *step,
                        bool forward)
{
	const gb_commit *here = forward ? step->old_commit : step->new_commit;
	const gb_commit *there = forward ? step->new_commit : step->old_commit;
	const uint32_t node = gb_file_map_follow(&step->files, end->node, forward);
	const gb_version *file;

	if (end->lost != NULL) {
		file = gb_timeline_version(timeline, there, end->node);
		if (file != NULL && gb_oid_equal(&file->blob, &end->lost->blob))
			end->lost = NULL;
		return;
	}
	file = gb_timeline_version(timeline, here, end->node);
	if (file != NULL && gb_timeline_version(timeline, there, node) == NULL)
		end->lost = file;
	else if (file != NULL)
		end->node = node;
}

static void follow_directory(gb_tracked_end *end, const gb_edge_tracker *self, bool forward)
{
	const char *name;

	if (end->directory == GB_NONE)
		return;
	name = gb_directory_renames_follow(&self->moved, directory_name(self, end->directory), forward);
	end->directory =
	    name != NULL ? gb_table_find_string(&self->timeline->directory_names, name) : GB_NONE;
}

static int follow_directories(gb_tracked_edge *edge, gb_edge_tracker *self, const gb_identity *step,
                              bool forward, gb_error *err)
{
	if (self->moved_between.old_commit != step->old_commit ||
	    self->moved_between.new_commit != step->new_commit) {
		gb_directory_renames_release(&self->moved);
		self->moved_between = *step;
		GB_TRY(gb_directories_moved(&self->moved, self->timeline, step, grouping_of(self), err));
	}
	follow_directory(&edge->from, self, forward);
	follow_directory(&edge->to, self, forward);
	return GB_OK;
}

int gb_track_across(gb_tracked_edge *edge, gb_edge_tracker *tracker, const gb_identity *step,
                    bool forward, gb_error *err)
{
	const gb_commit *here = forward ? step->old_commit : step->new_commit;
	const gb_commit *there = forward ? step->new_commit : step->old_commit;
	const gb_file_change *changes;
	size_t count;

	if (!tracker->options.directories) {
		follow_file(&edge->from, tracker->timeline, step, forward);
		follow_file(&edge->to, tracker->timeline, step, forward);
		return look(edge, tracker, there, here, err);
	}
	GB_TRY(follow_directories(edge, tracker, step, forward, err));
	if (edge->presence != GB_ABSENT || !forward || here != gb_first_parent(there))
		return look(edge, tracker, there, here, err);
	/* Only a file that the commit changed can bring the edge back. */
	changes = gb_timeline_changes(&count, tracker->timeline, there);
	for (size_t i = 0; i < count; i++)
		try_witness(edge, tracker, changes[i].new_node, there, here);
	return gb_buf_status(&tracker->scratch);
}

static bool is_unchanged(const gb_timeline *timeline, uint32_t node, const gb_commit *a,
                         const gb_commit *b)
{
	const gb_version *in_a = gb_timeline_version(timeline, a, node);
	const gb_version *in_b = gb_timeline_version(timeline, b, node);

	return in_a == in_b || gb_versions_share_content(in_a, in_b);
}

/* Returns 1 if the merge's first parent may have moved the branch's file, and reused its name. */
static int may_be_reused(const gb_edge_tracker *self, uint32_t node, const gb_commit *merge,
                         const gb_commit *branch, gb_error *err)
{
	const gb_version *merged = gb_timeline_version(self->timeline, merge, node);
	const gb_version *own = gb_timeline_version(self->timeline, branch, node);
	int is_alike;

	if (self->options.directories || merged == NULL || own == NULL ||
	    gb_versions_share_content(merged, own) ||
	    gb_timeline_version(self->timeline, gb_first_parent(merge), node) == NULL)
		return 0;
	GB_TRY(is_alike = gb_timeline_are_alike(self->timeline, node, own, merged, err));
	return is_alike == 0;
}

static bool has_moved(const gb_identity *step, uint32_t node)
{
	const uint32_t later = gb_file_map_follow(&step->files, node, true);

	return later != node && later != GB_NONE;
}

int gb_track_back(gb_tracked_edge *edge, gb_edge_tracker *tracker, gb_commit *commit,
                  gb_commit *ancestor, bool trusts_names, gb_error *err)
{
	gb_timeline *timeline = tracker->timeline;
	const uint32_t from = edge->from.node;
	const uint32_t to = edge->to.node;
	gb_tracked_edge by_name = *edge;
	gb_identity step;
	int is_doubted = 0;

	GB_TRY(look(&by_name, tracker, ancestor, commit, err));
	trusts_names = trusts_names && by_name.presence == GB_PRESENT;
	if (trusts_names)
		GB_TRY(is_doubted = may_be_reused(tracker, from, commit, ancestor, err));
	if (trusts_names && is_doubted == 0)
		GB_TRY(is_doubted = may_be_reused(tracker, to, commit, ancestor, err));
	if ((trusts_names && is_doubted == 0) ||
	    (!tracker->options.directories && is_unchanged(timeline, from, commit, ancestor) &&
	     is_unchanged(timeline, to, commit, ancestor))) {
		*edge = by_name;
		return GB_OK;
	}
	GB_TRY(gb_identity_across(&step, timeline, ancestor, commit, err));
	GB_TRY(gb_focus_vouch(timeline, ancestor, commit, from));
	GB_TRY(gb_focus_vouch(timeline, ancestor, commit, to));
	/* Both lines may have made a file of that name, of which the merge kept one. */
	if (!trusts_names || has_moved(&step, from) || has_moved(&step, to))
		return gb_track_across(edge, tracker, &step, false, err);
	return look(edge, tracker, ancestor, commit, err);
}

/*
 * A visit of a focused timeline. It plans one tree diff for each commit, along first parents from
 * a commit that is known, makes the diffs on every core, and notes what they found.
 */
#include "history/focus/store.h"

#include "git/tree_changes.h"
#include "history/focus/pairs.h"

/* A diff between a commit that has a moment by then, and another. NULL is the empty tree. */
typedef struct step {
	const gb_commit *known;
	const gb_commit *other;
	const gb_commit *listed; /* the one of the two whose changes these are, or NULL */
} step;

typedef struct visit {
	gb_timeline *timeline;
	gb_repo *repo;
	uint32_t wanted;  /* marks the commits that are to be listed, */
	gb_table reached; /* and this has the indexes of those that a step leads to */
	GB_ARRAY(step) steps;
	gb_tree_changes found; /* from the known commit to the other; the last step first */
	gb_ids node_of_path;   /* by the paths of those */
	gb_file_changes changes;
} visit;

static bool is_known(const visit *self, const gb_commit *commit)
{
	return gb_timeline_record_of(self->timeline, commit)->moment != 0 ||
	       gb_table_find(&self->reached, &commit->index, sizeof commit->index) != GB_NONE;
}

static int add_step(visit *self, const gb_commit *known, const gb_commit *other,
                    const gb_commit *listed)
{
	uint32_t id;

	if (other != NULL) {
		GB_TRY(gb_table_add(&id, &self->reached, &other->index, sizeof other->index));
		self->timeline->position = other;
	}
	return GB_PUSH(&self->steps, (step){.known = known, .other = other, .listed = listed});
}

/* Goes down first parents for as long as they are wanted, so that their moments make one run. */
static int plan_line(visit *self, const gb_commit *commit)
{
	while (commit != NULL && gb_timeline_record_of(self->timeline, commit)->mark == self->wanted) {
		const gb_commit *parent = gb_first_parent(commit);

		gb_timeline_record_of(self->timeline, commit)->mark = 0;
		if (!is_known(self, commit) && parent != NULL && is_known(self, parent)) {
			GB_TRY(add_step(self, parent, commit, commit));
			return GB_OK;
		}
		if (!is_known(self, commit))
			GB_TRY(add_step(self, self->timeline->position, commit, NULL));
		GB_TRY(add_step(self, commit, parent, commit));
		commit = parent;
	}
	return GB_OK;
}

static int plan(visit *self, gb_commit *const *commits, size_t count, bool first_parent,
                gb_error *err)
{
	gb_timeline *timeline = self->timeline;
	gb_commit *parent;

	for (size_t i = 0; i < count; i++)
		for (uint32_t k = 0; k < gb_followed_parents(commits[i], first_parent); k++)
			GB_TRY(gb_commit_parent(&parent, commits[i], k, self->repo, err));
	GB_TRY(GB_RESIZE(&timeline->records, gb_commit_count(self->repo)));
	self->wanted = ++timeline->mark;
	for (size_t i = 0; i < count; i++)
		if (!gb_timeline_has_listed(timeline, commits[i]))
			gb_timeline_record_of(timeline, commits[i])->mark = self->wanted;
	for (size_t i = 0; i < count; i++) {
		GB_TRY(plan_line(self, commits[i]));
		for (uint32_t k = 1; k < gb_followed_parents(commits[i], first_parent); k++) {
			if (!is_known(self, commits[i]->parents[k]))
				GB_TRY(add_step(self, commits[i], commits[i]->parents[k], NULL));
			GB_TRY(plan_line(self, commits[i]->parents[k]));
		}
	}
	return GB_OK;
}

static int diff_steps(visit *self, gb_error *err)
{
	const size_t count = self->steps.count;
	gb_tree_pair *pairs = gb_calloc(count, sizeof *pairs);
	int rc;

	GB_TRY(GB_ALLOCATED(pairs));
	for (size_t i = 0; i < count; i++) {
		const step *one = &self->steps.items[count - 1 - i];

		pairs[i] = (gb_tree_pair){one->known != NULL ? &one->known->tree : NULL,
		                          one->other != NULL ? &one->other->tree : NULL};
	}
	self->found.is_ignored = gb_sources_options(self->timeline->sources)->is_ignored;
	gb_repo_set_long_read(self->repo, count >= GB_LONG_READ);
	GB_STEP(gb_tree_changes_find(&self->found, self->repo, pairs, count, err));
	GB_STEP(GB_RESIZE(&self->node_of_path, gb_table_count(&self->found.paths)));
	for (uint32_t i = 0; i < self->node_of_path.count; i++)
		GB_STEP(gb_timeline_intern(&self->node_of_path.items[i], self->timeline,
		                           gb_table_key(&self->found.paths, i)));
done:
	gb_repo_set_long_read(self->repo, false);
	free(pairs);
	return rc;
}

/* A submodule's commit cannot matter, nor an excluded file's content. */
static int number_version(uint32_t *out, gb_timeline *timeline, uint32_t node,
                          const gb_entry *entry)
{
	gb_version version = {.flags = entry->kind == GB_ENTRY_SYMLINK ? GB_VERSION_LINK : 0};

	*out = GB_NONE;
	if (entry->kind == GB_ENTRY_ABSENT)
		return GB_OK;
	if (entry->kind == GB_ENTRY_SUBMODULE)
		version.flags = GB_VERSION_SUBMODULE;
	else if (entry->kind == GB_ENTRY_FILE && timeline->focus->paths.items[node].is_excluded)
		version.flags = GB_VERSION_EXCLUDED;
	else
		version.blob = entry->id;
	return gb_table_add(out, &timeline->versions, &version, sizeof version);
}

static int add_event(gb_focus *focus, uint32_t name, uint32_t node, uint32_t moment)
{
	gb_periods *events = &focus->names.items[name].events;
	const uint32_t previous = gb_focus_look_up(focus, events, moment);

	GB_TRY(GB_PUSH(&focus->events, (gb_path_event){node, previous != GB_NONE ? previous : 0}));
	return GB_PUSH(events, (gb_period){moment, (uint32_t)focus->events.count});
}

/* A link that cannot be read fails where the live graph meets it. */
static int add_alias(gb_timeline *timeline, uint32_t name, const gb_oid *link)
{
	gb_focus *focus = timeline->focus;
	gb_object target;
	gb_error ignored;
	uint32_t alias;
	int rc = gb_object_read(&target, gb_repo_reader(gb_timeline_repo(timeline), 0), link,
	                        GB_OBJECT_BLOB, NULL, &ignored);

	if (rc < 0)
		return rc == GB_ENOMEM ? rc : GB_OK;
	rc = gb_focus_name(&alias, focus, target.data);
	gb_object_release(&target);
	GB_TRY(rc);
	for (size_t i = 0; i < focus->names.items[name].aliases.count; i++)
		if (focus->names.items[name].aliases.items[i] == alias)
			return GB_OK;
	return GB_PUSH(&focus->names.items[name].aliases, alias);
}

static bool is_detour(const gb_entry *entry)
{
	return entry->kind == GB_ENTRY_SYMLINK || entry->kind == GB_ENTRY_SUBMODULE;
}

static bool moves_detour(const gb_tree_change *found)
{
	return (is_detour(&found->before) || is_detour(&found->after)) &&
	       (found->before.kind != GB_ENTRY_SUBMODULE || found->after.kind != GB_ENTRY_SUBMODULE);
}

/* Enters the other side of a difference at the newest moment. */
static int add_period(gb_timeline *timeline, uint32_t node, uint32_t version,
                      const gb_tree_change *found)
{
	uint32_t name;

	GB_TRY(GB_PUSH(&timeline->tracks.items[node].periods, (gb_period){timeline->moment, version}));
	if (timeline->focus->evaluates) {
		GB_TRY(GB_PUSH(&timeline->focus->changed, node));
		timeline->focus->runs.items[timeline->moment].end++;
	}
	if (found->before.kind == found->after.kind && !moves_detour(found))
		return GB_OK;
	GB_TRY(gb_focus_name_of_node(&name, timeline, node));
	GB_TRY(add_event(timeline->focus, name, node, timeline->moment));
	if (moves_detour(found))
		GB_TRY(add_event(timeline->focus, GB_NAME_OF_DETOURS, node, timeline->moment));
	return found->after.kind == GB_ENTRY_SYMLINK ? add_alias(timeline, name, &found->after.id)
	                                             : GB_OK;
}

static int add_moment(gb_timeline *timeline, uint32_t base, const gb_commit *commit)
{
	gb_focus *focus = timeline->focus;
	const gb_moment_run run =
	    base > 0 && base == timeline->moment
	        ? focus->runs.items[base]
	        : (gb_moment_run){timeline->moment + 1, base, focus->changed.count};

	GB_TRY(GB_PUSH(&focus->runs, run));
	gb_timeline_record_of(timeline, commit)->moment = ++timeline->moment;
	return GB_OK;
}

static int add_change(visit *self, uint32_t node, const gb_version *before, const gb_version *after)
{
	if (before == NULL && after == NULL)
		return GB_OK;
	return GB_PUSH(&self->changes, (gb_file_change){before != NULL ? node : GB_NONE,
	                                                after != NULL ? node : GB_NONE, before, after});
}

static int take_difference(visit *self, const step *one, const gb_tree_change *found, bool is_new)
{
	gb_timeline *timeline = self->timeline;
	const uint32_t node = self->node_of_path.items[found->path];
	const gb_version *known = NULL;
	const gb_version *other = NULL;
	uint32_t version;

	GB_TRY(number_version(&version, timeline, node, &found->after));
	if (is_new)
		GB_TRY(add_period(timeline, node, version, found));
	if (one->listed == NULL)
		return GB_OK;
	gb_timeline_record_of(timeline, one->listed)->moves_unlisted |=
	    moves_detour(found) ||
	    (timeline->focus->paths.items[node].is_excluded && found->before.kind != found->after.kind);
	if (found->before.kind == GB_ENTRY_FILE)
		known = gb_timeline_version(timeline, one->known, node);
	if (found->after.kind == GB_ENTRY_FILE && !timeline->focus->paths.items[node].is_excluded)
		other = (const void *)gb_table_key(&timeline->versions, version);
	return one->listed == one->known ? add_change(self, node, other, known)
	                                 : add_change(self, node, known, other);
}

static int take_step(visit *self, size_t index)
{
	const step *one = &self->steps.items[index];
	const size_t pair = self->steps.count - 1 - index;
	gb_timeline *timeline = self->timeline;
	const bool is_new =
	    one->other != NULL && gb_timeline_record_of(timeline, one->other)->moment == 0;
	gb_commit_record *record;

	if (is_new)
		GB_TRY(add_moment(
		    timeline, one->known != NULL ? gb_timeline_record_of(timeline, one->known)->moment : 0,
		    one->other));
	self->changes.count = 0;
	for (size_t i = 0; i < gb_tree_change_count(&self->found, pair); i++)
		GB_TRY(take_difference(self, one, gb_tree_change_at(&self->found, pair, i), is_new));
	if (one->listed == NULL)
		return GB_OK;
	record = gb_timeline_record_of(timeline, one->listed);
	record->listed = true;
	record->is_step = one->listed->parent_count <= 1;
	record->followed = one->listed->parent_count == 0;
	record->change_count = self->changes.count;
	return GB_ALLOCATED(record->changes =
	                        gb_arena_copy(&timeline->arena, self->changes.items,
	                                      self->changes.count * sizeof *self->changes.items));
}

int gb_focus_visit(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                   bool first_parent, gb_error *err)
{
	visit self = {.timeline = timeline, .repo = gb_timeline_repo(timeline)};
	int rc;

	GB_STEP(GB_RESERVE(&self.changes, 1));
	GB_STEP(plan(&self, commits, count, first_parent, err));
	if (self.steps.count > 0)
		GB_STEP(diff_steps(&self, err));
	for (size_t i = 0; i < self.steps.count; i++)
		GB_STEP(take_step(&self, i));
	if (!first_parent)
		rc = gb_focus_pair_commits(timeline, commits, count, err);
done:
	gb_tree_changes_release(&self.found);
	GB_RELEASE(&self.node_of_path);
	gb_table_release(&self.reached);
	GB_RELEASE(&self.steps);
	GB_RELEASE(&self.changes);
	return rc;
}

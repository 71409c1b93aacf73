/* Who put an include under a condition. To the history that is the same edge, so no change. */
#include "commands/notes/release_pair.h"
#include "git/revision.h"

static bool is_named(const gb_timeline *timeline, uint32_t node, const char *name)
{
	return node != GB_NONE && strcmp(gb_timeline_name(timeline, node), name) == 0;
}

static bool adds_condition(const gb_timeline *timeline, const gb_commit *commit,
                           const gb_loss *loss)
{
	const uint32_t target = gb_timeline_find(timeline, loss->cause.to);
	size_t count;
	const gb_file_change *change = gb_timeline_changes(&count, timeline, commit);

	for (; count > 0; count--, change++) {
		const gb_arc *before = gb_version_find_arc(change->before, target);
		const gb_arc *after = gb_version_find_arc(change->after, target);

		if (before != NULL && after != NULL &&
		    (after->flags & ~before->flags & GB_EDGE_CONDITIONAL) != 0 &&
		    (is_named(timeline, change->old_node, loss->cause.from) ||
		     is_named(timeline, change->new_node, loss->culprit)))
			return true;
	}
	return false;
}

/* The newest that did it, and a merge only if no other did. */
static gb_commit *find_commit(const gb_timeline *timeline, const gb_commits *commits,
                              const gb_loss *loss)
{
	gb_commit *merge = NULL;

	for (size_t i = 0; i < commits->count; i++) {
		if (!adds_condition(timeline, commits->items[i], loss))
			continue;
		if (commits->items[i]->parent_count <= 1)
			return commits->items[i];
		merge = commits->items[i];
	}
	return merge;
}

int gb_notes_credit_conditions(gb_notes *notes, gb_error *err)
{
	gb_timeline *timeline = notes->comparison.timeline;
	const gb_range range = {notes->comparison.old_commit, notes->comparison.new_commit};
	gb_commits commits = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < notes->losses.count; i++) {
		gb_loss *loss = &notes->losses.items[i];

		if (loss->kind != GB_LOSS_NOW_CONDITIONAL || loss->cause.commit != NULL)
			continue;
		if (commits.count == 0) {
			GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline), range, false, err));
			GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, true, err));
		}
		loss->cause.commit = find_commit(timeline, &commits, loss);
	}
done:
	GB_RELEASE(&commits);
	return rc;
}

/*
 * Which commits two tips reach. Marks spread from both, newest commit first, and a commit that
 * gains a mark is visited again. The spreading stops once nothing open is left and a margin of
 * further commits, against wrong clocks, has changed nothing that was open.
 */
#include "git/queue.h"
#include "git/revision.h"

enum {
	FROM_BASE = 1,
	FROM_TIP = 2,
	BELOW_COMMON = 4,
	REACH_MARKS = 7,
	QUEUED = 8
};
enum {
	CLOCK_SKEW_MARGIN = 200
};

typedef struct spread {
	gb_repo *repo;
	bool first_parent;       /* for the tip's mark */
	uint8_t closing_mark;    /* a commit with this mark is no longer open */
	GB_ARRAY(uint8_t) marks; /* by commit index */
	gb_commit_queue queue;
	size_t open_in_queue;
	gb_commits reached_from_tip;
} spread;

static uint8_t marks_of(const spread *state, const gb_commit *commit)
{
	return commit->index < state->marks.count ? state->marks.items[commit->index] : 0;
}

static bool is_open_in_queue(const spread *state, uint8_t marks)
{
	return (marks & (QUEUED | state->closing_mark)) == QUEUED;
}

static void set_marks(spread *state, const gb_commit *commit, uint8_t marks)
{
	state->open_in_queue -= is_open_in_queue(state, state->marks.items[commit->index]);
	state->open_in_queue += is_open_in_queue(state, marks);
	state->marks.items[commit->index] = marks;
}

static int mark(spread *state, gb_commit *commit, uint8_t added, gb_error *err)
{
	const uint8_t before = marks_of(state, commit);

	if ((added & ~before) == 0)
		return GB_OK;
	GB_TRY(gb_commit_load(commit, state->repo, err));
	GB_TRY(GB_RESIZE(&state->marks, gb_commit_count(state->repo)));
	set_marks(state, commit, before | added | QUEUED);
	if ((added & ~before & FROM_TIP) != 0)
		GB_TRY(GB_PUSH(&state->reached_from_tip, commit));
	return (before & QUEUED) != 0 ? GB_OK : gb_commit_queue_push(&state->queue, commit);
}

static int spread_marks(spread *state, gb_commit *base, gb_commit *tip, gb_error *err)
{
	int64_t oldest_open = INT64_MAX;
	unsigned margin = CLOCK_SKEW_MARGIN;
	gb_commit *commit;

	GB_TRY(mark(state, tip, FROM_TIP, err));
	if (base != NULL)
		GB_TRY(mark(state, base, FROM_BASE, err));
	while (margin > 0 && (commit = gb_commit_queue_pop(&state->queue)) != NULL) {
		uint8_t marks = marks_of(state, commit) & REACH_MARKS;

		set_marks(state, commit, marks);
		if ((marks & state->closing_mark) == 0)
			oldest_open = GB_MIN(oldest_open, commit->time);
		if (marks == (FROM_BASE | FROM_TIP))
			marks |= BELOW_COMMON;
		for (uint32_t i = 0; i < commit->parent_count; i++)
			GB_TRY(mark(state, commit->parents[i],
			            i > 0 && state->first_parent ? marks & FROM_BASE : marks, err));
		margin = state->open_in_queue > 0 || commit->time >= oldest_open ? CLOCK_SKEW_MARGIN
		                                                                 : margin - 1;
		gb_progress(gb_repo_runtime(state->repo), "reading commits", state->reached_from_tip.count,
		            0);
	}
	return GB_OK;
}

static void release_spread(spread *state)
{
	GB_RELEASE(&state->marks);
	gb_commit_queue_release(&state->queue);
	GB_RELEASE(&state->reached_from_tip);
}

int gb_merge_base(gb_commit **out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err)
{
	spread state = {.repo = repo, .closing_mark = BELOW_COMMON};
	int rc;

	*out = NULL;
	GB_STEP(spread_marks(&state, a, b, err));
	for (size_t i = 0; i < state.reached_from_tip.count; i++) {
		gb_commit *commit = state.reached_from_tip.items[i];

		if ((marks_of(&state, commit) & REACH_MARKS) == (FROM_BASE | FROM_TIP) &&
		    (*out == NULL || commit->time > (*out)->time))
			*out = commit;
	}
	if (*out == NULL)
		rc = GB_FAIL(err, GB_ENOTFOUND, "%s and %s have no merge base%s", gb_oid_short(&a->id).text,
		             gb_oid_short(&b->id).text,
		             gb_repo_is_shallow(repo)
		                 ? " in this shallow clone; deepen it with: git fetch --unshallow"
		                 : ": they share no history");
done:
	release_spread(&state);
	return rc;
}

static bool is_in_range(const spread *state, const gb_commit *commit)
{
	return (marks_of(state, commit) & (FROM_BASE | FROM_TIP)) == FROM_TIP;
}

/* Appends the range in order, and counts down `waiting`, each commit's unlisted children. */
static int list_children_first(gb_commits *out, spread *state, gb_commit *tip, uint32_t *waiting)
{
	gb_commit *commit;

	gb_commit_queue_release(&state->queue);
	if (is_in_range(state, tip) && waiting[tip->index] == 0)
		GB_TRY(gb_commit_queue_push(&state->queue, tip));
	while ((commit = gb_commit_queue_pop(&state->queue)) != NULL) {
		GB_TRY(GB_PUSH(out, commit));
		for (uint32_t i = 0; i < gb_followed_parents(commit, state->first_parent); i++)
			if (--waiting[commit->parents[i]->index] == 0 && is_in_range(state, commit->parents[i]))
				GB_TRY(gb_commit_queue_push(&state->queue, commit->parents[i]));
	}
	return GB_OK;
}

int gb_range_commits(gb_commits *out, gb_repo *repo, gb_range range, bool first_parent,
                     gb_error *err)
{
	spread state = {.repo = repo, .first_parent = first_parent, .closing_mark = FROM_BASE};
	size_t expected = out->count;
	uint32_t *waiting = NULL;
	int rc;

	GB_STEP(spread_marks(&state, range.base, range.tip, err));
	GB_STEP(GB_ALLOCATED(waiting = gb_calloc(gb_commit_count(repo), sizeof *waiting)));
	for (size_t i = 0; i < state.reached_from_tip.count; i++) {
		const gb_commit *commit = state.reached_from_tip.items[i];

		if (!is_in_range(&state, commit))
			continue;
		expected++;
		for (uint32_t k = 0; k < gb_followed_parents(commit, state.first_parent); k++)
			waiting[commit->parents[k]->index]++;
	}
	GB_STEP(list_children_first(out, &state, range.tip, waiting));
	if (out->count != expected)
		rc = GB_FAIL(err, GB_EGIT,
		             "a replace ref or graft makes a commit its own ancestor; see git replace -l");
done:
	free(waiting);
	release_spread(&state);
	return rc;
}

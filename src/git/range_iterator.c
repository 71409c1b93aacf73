/*
 * Merge bases, and the commits of a range.
 *
 *     A---B---C---M   tip        base..tip is M, C and E.
 *          \     /               base...tip is F, M, C and E.
 *           D---E                Their merge base is D.
 *            \
 *             F      base
 *
 * Marking finds which of two ends reach a commit. Each end's mark spreads to the parents, newest
 * commit first, and a commit that gains a mark is visited again. Here D, B and A get both marks,
 * and B and A also BELOW_COMMON, which leaves D as the merge base. Marking stops once only settled
 * commits are queued and a margin of further commits, against wrong clocks, has changed nothing.
 *
 * Listing explores from the tips, skips what the marks exclude, and counts each commit's children.
 * A commit is ready once all its children are given, and the newest ready commit goes next.
 */
#include "git/range_iterator.h"

#include "git/commits_ahead.h"

enum {
	FROM_BASE = 1,
	FROM_TIP = 2,
	BELOW_COMMON = 4,
	REACH_MARKS = 7,
	QUEUED = 8
};
enum {
	CLOCK_SKEW_MARGIN = 200,
	LAZY_LOOK_AHEAD = 1000
};

typedef struct spread {
	gb_repo *repo;
	bool first_parent;    /* for the tip's mark */
	uint8_t closing_mark; /* a commit with this mark is settled; the others are open */
	uint8_t opening_mark; /* or 0; one without this mark is settled too */
	gb_reach_marks marks;
	gb_commit_queue queue;
	size_t open_in_queue;
	gb_commits reached_from_tip;
} spread;

/* First parents are too few among their neighbours in the pack. */
static int load(gb_commit *commit, gb_repo *repo, bool first_parent, gb_error *err)
{
	return (first_parent ? gb_commit_load : gb_commit_load_among_many)(commit, repo, err);
}

static uint8_t marks_of(const spread *state, const gb_commit *commit)
{
	return commit->index < state->marks.count ? state->marks.items[commit->index] : 0;
}

static bool is_open(const spread *state, uint8_t marks)
{
	return (marks & (state->opening_mark | state->closing_mark)) == state->opening_mark;
}

static bool is_open_in_queue(const spread *state, uint8_t marks)
{
	return (marks & QUEUED) != 0 && is_open(state, marks);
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
	GB_TRY(load(commit, state->repo, state->first_parent, err));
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
	GB_TRY(mark(state, base, FROM_BASE, err));
	while (margin > 0 && (commit = gb_commit_queue_pop(&state->queue)) != NULL) {
		uint8_t marks = marks_of(state, commit) & REACH_MARKS;

		set_marks(state, commit, marks);
		if (is_open(state, marks))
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

static int list_common(gb_commits *out, spread state, gb_commit *a, gb_commit *b, gb_error *err)
{
	int rc;

	out->count = 0;
	GB_STEP(spread_marks(&state, a, b, err));
	for (size_t i = 0; i < state.reached_from_tip.count; i++) {
		gb_commit *commit = state.reached_from_tip.items[i];

		if ((marks_of(&state, commit) & REACH_MARKS) == (FROM_BASE | FROM_TIP))
			GB_STEP(GB_PUSH(out, commit));
	}
done:
	release_spread(&state);
	return rc;
}

static int find_common(gb_commit **out, spread state, gb_commit *a, gb_commit *b, gb_error *err)
{
	gb_commits all = {0};
	int rc;

	*out = NULL;
	GB_STEP(list_common(&all, state, a, b, err));
	for (size_t i = 0; i < all.count; i++)
		if (*out == NULL || all.items[i]->time > (*out)->time)
			*out = all.items[i];
	if (*out == NULL)
		rc = GB_FAIL(err, GB_ENOTFOUND, "%s and %s have no merge base%s", gb_oid_short(&a->id).text,
		             gb_oid_short(&b->id).text,
		             gb_repo_is_shallow(state.repo)
		                 ? " in this shallow clone; deepen it with: git fetch --unshallow"
		                 : ": they share no history");
done:
	GB_RELEASE(&all);
	return rc;
}

int gb_merge_bases(gb_commits *out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err)
{
	return list_common(out, (spread){.repo = repo, .closing_mark = BELOW_COMMON}, a, b, err);
}

int gb_merge_base(gb_commit **out, gb_repo *repo, gb_commit *a, gb_commit *b, gb_error *err)
{
	return find_common(out, (spread){.repo = repo, .closing_mark = BELOW_COMMON}, a, b, err);
}

int gb_branch_start(gb_commit **out, gb_repo *repo, gb_commit *trunk, gb_commit *branch,
                    gb_error *err)
{
	return find_common(
	    out, (spread){.repo = repo, .closing_mark = BELOW_COMMON, .opening_mark = FROM_TIP}, trunk,
	    branch, err);
}

static int mark_ends(gb_range_iterator *self, gb_range range, gb_error *err)
{
	const bool symmetric = range.kind == GB_RANGE_SYMMETRIC;
	spread state = {.repo = self->repo,
	                .first_parent = self->first_parent && !symmetric,
	                .closing_mark = symmetric ? BELOW_COMMON : FROM_BASE};
	const int rc = spread_marks(&state, range.base, range.tip, err);

	self->reach = state.marks;
	state.marks = (gb_reach_marks){0};
	release_spread(&state);
	return rc;
}

static bool is_excluded(const gb_range_iterator *self, const gb_commit *commit)
{
	const uint8_t wanted = self->kind == GB_RANGE_SYMMETRIC ? FROM_BASE | FROM_TIP : FROM_BASE;

	return commit->index < self->reach.count &&
	       (self->reach.items[commit->index] & wanted) == wanted;
}

static uint32_t followed_parents(const gb_range_iterator *self, const gb_commit *commit)
{
	return self->kind == GB_RANGE_ALONE ? 0 : gb_followed_parents(commit, self->first_parent);
}

static int meet(gb_range_iterator *self, gb_commit *commit, gb_error *err)
{
	GB_TRY(load(commit, self->repo, self->first_parent, err));
	GB_TRY(GB_RESIZE(&self->marks, gb_commit_count(self->repo)));
	if (self->marks.items[commit->index].met || is_excluded(self, commit))
		return GB_OK;
	self->marks.items[commit->index].met = true;
	return gb_commit_queue_push(&self->met, commit);
}

static int explore(gb_range_iterator *self, const gb_commit *commit, gb_error *err)
{
	if (self->marks.items[commit->index].explored)
		return GB_OK;
	self->marks.items[commit->index].explored = true;
	self->explored++;
	for (uint32_t i = 0; i < followed_parents(self, commit); i++) {
		GB_TRY(meet(self, commit->parents[i], err));
		self->marks.items[commit->parents[i]->index].children++;
	}
	return GB_OK;
}

static int explore_ahead(gb_range_iterator *self, gb_error *err)
{
	const gb_commit *commit;

	while (self->explored - self->given < self->look_ahead &&
	       (commit = gb_commit_queue_pop(&self->met)) != NULL) {
		GB_TRY(explore(self, commit, err));
		if (self->look_ahead == SIZE_MAX)
			gb_progress(gb_repo_runtime(self->repo), "reading commits", self->explored, 0);
	}
	return GB_OK;
}

static int queue_if_ready(gb_range_iterator *self, gb_commit *commit)
{
	gb_range_mark *mark = &self->marks.items[commit->index];

	if (!mark->met || mark->ready || mark->children > 0)
		return GB_OK;
	mark->ready = true;
	return gb_commit_queue_push(&self->ready, commit);
}

int gb_range_iterator_start(gb_range_iterator *out, gb_repo *repo, gb_range range,
                            bool first_parent, bool lazy, gb_error *err)
{
	const bool from_both = range.kind == GB_RANGE_SYMMETRIC && range.base != NULL;
	gb_commit *ends[] = {from_both ? range.base : range.tip, range.tip};
	const bool from_parents = range.kind == GB_RANGE_PARENTS;
	gb_commit **tips = from_parents ? range.tip->parents : ends;
	const size_t tip_count = from_parents ? range.tip->parent_count : GB_COUNT_OF(ends);
	const bool is_one_line = first_parent && !from_parents;

	*out = (gb_range_iterator){
	    .repo = repo, .kind = range.kind, .first_parent = first_parent, .look_ahead = SIZE_MAX};
	if (lazy && range.base == NULL)
		out->look_ahead = is_one_line ? 0 : LAZY_LOOK_AHEAD;
	if (range.base != NULL && range.kind != GB_RANGE_ALONE)
		GB_TRY(mark_ends(out, range, err));
	for (size_t i = 0; i < tip_count; i++)
		GB_TRY(meet(out, tips[i], err));
	GB_TRY(explore_ahead(out, err));
	for (size_t i = 0; i < tip_count; i++)
		GB_TRY(queue_if_ready(out, tips[i]));
	return GB_OK;
}

int gb_range_iterator_next(gb_commit **out, gb_range_iterator *iterator, gb_error *err)
{
	GB_TRY(explore_ahead(iterator, err));
	*out = gb_commit_queue_pop(&iterator->ready);
	if (*out == NULL && iterator->given < iterator->explored)
		return GB_FAIL(
		    err, GB_EGIT,
		    "a replace ref or graft makes a commit its own ancestor; see git replace -l");
	if (*out == NULL)
		return GB_OK;
	GB_TRY(explore(iterator, *out, err));
	iterator->given++;
	for (uint32_t i = 0; i < followed_parents(iterator, *out); i++) {
		iterator->marks.items[(*out)->parents[i]->index].children--;
		GB_TRY(queue_if_ready(iterator, (*out)->parents[i]));
	}
	return GB_OK;
}

void gb_range_iterator_release(gb_range_iterator *iterator)
{
	GB_RELEASE(&iterator->reach);
	GB_RELEASE(&iterator->marks);
	gb_commit_queue_release(&iterator->met);
	gb_commit_queue_release(&iterator->ready);
}

int gb_range_commits(gb_commits *out, gb_repo *repo, gb_range range, bool first_parent,
                     gb_error *err)
{
	gb_range_iterator iterator;
	gb_commit *commit;
	int rc;

	GB_STEP(gb_range_iterator_start(&iterator, repo, range, first_parent, false, err));
	while ((rc = gb_range_iterator_next(&commit, &iterator, err)) == GB_OK && commit != NULL)
		GB_STEP(GB_PUSH(out, commit));
done:
	gb_range_iterator_release(&iterator);
	return rc;
}

int gb_line_within_dates(gb_range *range, gb_repo *repo, int64_t since, int64_t until,
                         gb_error *err)
{
	gb_commits line = {0};
	size_t first = 0;
	size_t end;
	int rc;

	GB_STEP(gb_range_commits(&line, repo, *range, true, err));
	if (line.count == 0)
		goto done;
	while (until != 0 && first < line.count && line.items[first]->time > until)
		first++;
	if (first == line.count)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND, "no commit is that old"));
	/* From the old end, so that one commit with a slow clock does not cut the line short. */
	for (end = line.count; since != 0 && end > first && line.items[end - 1]->time < since;)
		end--;
	*range = (gb_range){.base = end < line.count ? line.items[end] : range->base,
	                    .tip = line.items[first]};
done:
	GB_RELEASE(&line);
	return rc;
}

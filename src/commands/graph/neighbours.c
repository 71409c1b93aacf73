#include "commands/graph/neighbours.h"

#include "git/branches.h"

enum {
	FIRST_STRETCH = 16,
	/* A series runs backwards, so going forwards pays for every step of the last stretch. */
	LONGEST_FORWARD_STRETCH = 128
};

typedef struct search {
	gb_neighbour *found;
	const gb_commit *start;
	bool is_forward;
	gb_query query;
	const char *subject; /* as it is called where the next stretch begins */
} search;

static int keep_name(const char **out, const search *self, const char *name)
{
	return name != NULL ? GB_ALLOCATED(*out = gb_arena_strdup(self->found->strings, name)) : GB_OK;
}

static int note_step(void *context, const gb_series_step *step, gb_error *err)
{
	search *self = context;

	(void)err;
	if (step->station.commit == self->start)
		return keep_name(&self->subject, self, step->before->subject);
	self->found->commit = step->station.commit;
	GB_TRY(keep_name(&self->found->subject, self, step->after->subject));
	return self->is_forward ? GB_OK : GB_SERIES_STOP;
}

static int walk(search *self, gb_timeline *timeline, const gb_commits *line, gb_error *err)
{
	const gb_series_query series = {.line = line,
	                                .without_causes = true,
	                                .query = &self->query,
	                                .visit = note_step,
	                                .context = self};

	if (self->query.paths.include.count == 1 && self->subject != NULL)
		self->query.paths.include.items = &self->subject;
	return line->count > 1 ? gb_series_walk(timeline, &series, err) : GB_OK;
}

/* Sets `line` to the commit and up to `most` first parents. It ends in NULL at a root. */
static int list_line(gb_commits *line, gb_commit *commit, size_t most, gb_repo *repo, gb_error *err)
{
	line->count = 0;
	GB_TRY(GB_PUSH(line, commit));
	while (line->count <= most && commit != NULL && !commit->boundary) {
		GB_TRY(gb_commit_parent(&commit, commit, 0, repo, err));
		GB_TRY(GB_PUSH(line, commit));
	}
	return GB_OK;
}

int gb_find_previous_change(gb_neighbour *out, gb_timeline *timeline, gb_commit *commit,
                            const gb_query *query, gb_error *err)
{
	search self = {.found = out, .start = commit, .query = *query};
	gb_commits line = {0};
	int rc = GB_OK;

	for (size_t size = FIRST_STRETCH; out->commit == NULL && commit != NULL && !commit->boundary;
	     size *= 2) {
		GB_STEP(list_line(&line, commit, size, gb_timeline_repo(timeline), err));
		GB_STEP(walk(&self, timeline, &line, err));
		commit = line.items[line.count - 1];
	}
done:
	GB_RELEASE(&line);
	return rc;
}

static int find_tip(gb_commit **out, gb_commit *commit, gb_error *err)
{
	gb_onward_refs onward;
	int rc = gb_onward_refs_start(&onward, commit, err);

	if (rc == GB_OK)
		rc = gb_onward_refs_next(out, &onward, err);
	GB_RELEASE(&onward.refs);
	return rc;
}

/* The first parents of the tip that contain the commit, newest first, but for the commit itself. */
static int list_later(gb_commits *out, gb_commit *commit, gb_repo *repo, gb_error *err)
{
	size_t low = 0;
	gb_commit *tip = NULL;

	GB_TRY(find_tip(&tip, commit, err));
	if (tip == NULL)
		return GB_OK;
	GB_TRY(gb_range_commits(out, repo, (gb_range){.base = commit, .tip = tip}, true, err));
	while (low < out->count) {
		const size_t middle = low + (out->count - low) / 2;
		bool contains;

		GB_TRY(gb_is_ancestor(&contains, repo, commit, out->items[middle], err));
		if (contains)
			low = middle + 1;
		else
			out->count = middle;
	}
	return GB_OK;
}

int gb_find_next_change(gb_neighbour *out, gb_timeline *timeline, gb_commit *commit,
                        const gb_query *query, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);
	search self = {.found = out, .is_forward = true, .query = *query};
	gb_commits later = {0};
	gb_commits line = {0};
	int rc;

	GB_STEP(list_later(&later, commit, repo, err));
	for (size_t size = FIRST_STRETCH; out->commit == NULL && later.count > 0;
	     size = GB_MIN(2 * size, (size_t)LONGEST_FORWARD_STRETCH)) {
		const size_t taken = GB_MIN(size, later.count);

		later.count -= taken;
		GB_STEP(list_line(&line, later.items[later.count], taken, repo, err));
		GB_STEP(walk(&self, timeline, &line, err));
	}
done:
	GB_RELEASE(&later);
	GB_RELEASE(&line);
	return rc;
}

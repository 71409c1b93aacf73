#include "history/milestones.h"

#include "git/tree.h"

enum {
	UNSEEN,
	OPEN, /* its parents are being looked at */
	UNRELATED,
	FIRST_POSITION
};

enum {
	NAMES_COMPARED = 100
};

typedef struct placer {
	gb_repo *repo;
	const gb_commits *line;
	int64_t oldest_time;
	gb_ids contained; /* by commit: FIRST_POSITION plus the newest position that it contains */
	gb_commits stack;
} placer;

static int cover_new_commits(placer *self)
{
	return GB_RESIZE(&self->contained, gb_commit_count(self->repo));
}

static int open_commit(placer *self, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_commit_load(commit, self->repo, err));
	GB_TRY(cover_new_commits(self));
	self->contained.items[commit->index] = commit->time < self->oldest_time ? UNRELATED : OPEN;
	for (uint32_t i = 0; commit->time >= self->oldest_time && i < commit->parent_count; i++) {
		if (self->contained.items[commit->parents[i]->index] == UNSEEN)
			GB_TRY(GB_PUSH(&self->stack, commit->parents[i]));
	}
	return GB_OK;
}

static void close_commit(placer *self, const gb_commit *commit)
{
	uint32_t newest = UNRELATED;

	for (uint32_t i = 0; i < commit->parent_count; i++)
		newest = GB_MAX(newest, self->contained.items[commit->parents[i]->index]);
	self->contained.items[commit->index] = newest;
}

static int explore(placer *self, gb_commit *start, gb_error *err)
{
	GB_TRY(GB_PUSH(&self->stack, start));
	while (self->stack.count > 0) {
		gb_commit *commit = self->stack.items[self->stack.count - 1];

		if (self->contained.items[commit->index] == UNSEEN) {
			GB_TRY(open_commit(self, commit, err));
			continue;
		}
		if (self->contained.items[commit->index] == OPEN)
			close_commit(self, commit);
		self->stack.count--;
	}
	return GB_OK;
}

static int place_by_history(gb_milestones *out, placer *self, gb_tag tag)
{
	const size_t position = self->contained.items[tag.commit->index] - (size_t)FIRST_POSITION;

	if (self->line->items[position] == tag.commit)
		return GB_PUSH(out, (gb_milestone){tag, position, GB_PLACED_EXACTLY});
	/* What contains the whole line came after it, and so did a later release of another branch. */
	if (position + 1 == self->line->count ||
	    tag.commit->time > self->line->items[self->line->count - 1]->time)
		return GB_OK;
	return GB_PUSH(out, (gb_milestone){tag, position, GB_PLACED_AT_FORK});
}

/* Whether most names at the top of the tag's tree are in the commit's too: the same project. */
static int resembles(bool *out, gb_repo *repo, const gb_commit *tagged, const gb_commit *commit,
                     gb_error *err)
{
	gb_reader *reader = gb_repo_reader(repo, 0);
	gb_object tree = {0};
	gb_tree_cursor cursor;
	long balance = 0;
	int rc;

	GB_STEP(gb_object_read(&tree, reader, &tagged->tree, GB_OBJECT_TREE, NULL, err));
	cursor = (gb_tree_cursor){.next = tree.data, .end = tree.data + tree.size};
	for (unsigned i = 0; i < NAMES_COMPARED && gb_tree_next(&cursor) > 0; i++) {
		gb_entry entry;

		GB_STEP(gb_tree_find(&entry, reader, &commit->tree, cursor.name, err));
		balance += entry.kind != GB_ENTRY_ABSENT ? 1 : -1;
	}
	*out = balance > 0;
done:
	gb_object_release(&tree);
	return rc;
}

/* Author dates survive a rebase, and counting them is not misled by a few that are out of order. */
static int place_by_date(gb_milestones *out, const placer *self, gb_tag tag, gb_error *err)
{
	const gb_commits *line = self->line;
	size_t earlier = 0;
	bool is_alike = false;

	if (line->items[0]->parent_count > 0 || line->items[0]->boundary)
		return GB_OK;
	for (size_t i = 0; i < line->count; i++) {
		GB_TRY(gb_commit_describe(line->items[i], self->repo, err));
		earlier += line->items[i]->details->author.date.seconds <= tag.commit->time;
	}
	if (earlier > 0 && earlier < line->count)
		GB_TRY(resembles(&is_alike, self->repo, tag.commit, line->items[earlier - 1], err));
	return is_alike ? GB_PUSH(out, (gb_milestone){tag, earlier - 1, GB_PLACED_BY_DATE}) : GB_OK;
}

/* The best of a position comes first: v1.0 before v1.0-rc2 on one commit, and before v1.0.1. */
static int compare_releases(const void *left, const void *right)
{
	const gb_milestone *a = left;
	const gb_milestone *b = right;

	if (a->position != b->position)
		return GB_COMPARE(a->position, b->position);
	if (a->placement != b->placement)
		return GB_COMPARE(a->placement, b->placement);
	if (strlen(a->tag.name) != strlen(b->tag.name))
		return GB_COMPARE(strlen(a->tag.name), strlen(b->tag.name));
	return strcmp(a->tag.name, b->tag.name);
}

static void keep_best(gb_milestones *releases)
{
	size_t kept = 0;

	GB_SORT(releases, compare_releases);
	for (size_t i = 0; i < releases->count; i++) {
		if (kept == 0 || releases->items[kept - 1].position != releases->items[i].position)
			releases->items[kept++] = releases->items[i];
	}
	releases->count = kept;
}

int gb_milestones_place(gb_milestones *out, gb_repo *repo, const gb_commits *line, gb_error *err)
{
	placer self = {.repo = repo, .line = line, .oldest_time = INT64_MAX};
	gb_tags tags = {0};
	int rc;

	GB_STEP(gb_tags_list(&tags, repo, err));
	GB_STEP(cover_new_commits(&self));
	for (size_t i = 0; i < line->count; i++) {
		self.contained.items[line->items[i]->index] = FIRST_POSITION + (uint32_t)i;
		self.oldest_time = GB_MIN(self.oldest_time, line->items[i]->time);
	}
	for (size_t i = 0; i < tags.count; i++) {
		GB_STEP(explore(&self, tags.items[i].commit, err));
		if (self.contained.items[tags.items[i].commit->index] >= FIRST_POSITION)
			GB_STEP(place_by_history(out, &self, tags.items[i]));
		else
			GB_STEP(place_by_date(out, &self, tags.items[i], err));
	}
	keep_best(out);
done:
	GB_RELEASE(&tags);
	GB_RELEASE(&self.contained);
	GB_RELEASE(&self.stack);
	return rc;
}

const char *gb_placement_name(gb_placement placement)
{
	static const char *const names[] = {"exact", "fork", "date"};

	return names[placement];
}

/*
 * Each tagged commit is first given a position on the line, and then all are put in order.
 *
 *                 v1.0.1  v1.0.2                  Position: v1.0 is at B. v1.0.1 and v1.0.2 fork
 *                  o-------o                      there. v1.1 forks at D. v1.1.1 was cut from an
 *                 /                               older commit, and forks at C.
 *     A----------B--------C--------D-------E
 *               v1.0       \        \             Order: v1.0, v1.0.1, v1.0.2, v1.1, v1.1.1
 *                           o        o
 *                         v1.1.1    v1.1
 *
 * Versions alone cannot give the order: projects change their prefix, go from dates to numbers, and
 * have tags with no version. So each release gets a slot, and versions decide within a slot. The
 * slot is its position, but a release off the line moves up to the slot of the version before it
 * in the same scheme: v1.1.1 moves from C to D.
 */
#include "history/releases.h"

#include "git/tree.h"
#include "history/version.h"
#include "util/buf.h"
#include "util/portable.h"
#include "util/text.h"

#include <fnmatch.h>
#include <string.h>

enum {
	NAMES_COMPARED = 100,
	NAMES_IN_A_WARNING = 8
};

/*
 * How far along the line a commit's history goes. From ON_LINE up there are two values for each
 * position; the second means that it also has work of the default branch that the line lacks.
 */
enum {
	UNSEEN,
	OPEN, /* its parents are being looked at */
	UNRELATED,
	ON_LINE
};

typedef enum reachability {
	FROM_NEITHER,
	FROM_TIP,
	FROM_BASE
} reachability;

typedef struct candidate {
	gb_release release;
	gb_tag_version version;
	bool is_late; /* on another branch, and made after the tip */
} candidate;

typedef struct lister {
	gb_releases *out;
	gb_repo *repo;
	gb_range range;
	bool tip_is_head;
	bool needs_version; /* for a tag on another branch to be a release */
	int64_t oldest_time;
	gb_ids progress; /* by commit */
	gb_ids reached;  /* by commit: a reachability */
	gb_commits stack;
	GB_ARRAY(candidate) candidates;
	gb_strings later, unversioned, unrelated; /* the tags that are left out */
} lister;

/* Groups by commit, with the commit's name first: v1.0 rather than nightly, 1.0-rc2 or foo-1.0. */
static int compare_names(const void *left, const void *right)
{
	const gb_tag *a = left;
	const gb_tag *b = right;
	gb_tag_version first, second;

	if (a->commit != b->commit)
		return GB_COMPARE(a->commit->index, b->commit->index);
	first = gb_tag_version_parse(a->name);
	second = gb_tag_version_parse(b->name);
	if ((first.count == 0) != (second.count == 0))
		return first.count == 0 ? 1 : -1;
	if (first.stage != second.stage)
		return GB_COMPARE(second.stage, first.stage);
	if ((first.count > 1) != (second.count > 1))
		return first.count > 1 ? -1 : 1; /* a bare v1 often moves along with v1.x */
	if (gb_ends_with(a->name, ".x") != gb_ends_with(b->name, ".x"))
		return gb_ends_with(a->name, ".x") ? 1 : -1; /* the name of a series */
	if (strlen(a->name) != strlen(b->name))
		return GB_COMPARE(strlen(a->name), strlen(b->name));
	return gb_compare_numbered(a->name, b->name);
}

static int list_tags(lister *self, const char *match, gb_error *err)
{
	gb_tags *tags = &self->out->tags;
	size_t kept = 0;

	GB_TRY(gb_tags_list(tags, self->repo, err));
	for (size_t i = 0; i < tags->count; i++) {
		if (match == NULL || fnmatch(match, tags->items[i].name, 0) == 0)
			tags->items[kept++] = tags->items[i];
		self->needs_version |= match == NULL && gb_tag_version_parse(tags->items[i].name).count > 0;
	}
	tags->count = kept;
	GB_SORT(tags, compare_names);
	return GB_OK;
}

static int cover_new_commits(lister *self)
{
	GB_TRY(GB_RESIZE(&self->reached, gb_commit_count(self->repo)));
	return GB_RESIZE(&self->progress, gb_commit_count(self->repo));
}

/* Leaves the commits of the range on the stack, newest first. */
static int walk(lister *self, gb_range range, bool first_parent, gb_error *err)
{
	self->stack.count = 0;
	GB_TRY(gb_range_commits(&self->stack, self->repo, range, first_parent, err));
	return cover_new_commits(self);
}

static int list_line(lister *self, gb_error *err)
{
	gb_commits *line = &self->out->line;
	gb_commit *start = self->range.tip;

	GB_TRY(walk(self, self->range, true, err));
	if (self->stack.count > 0)
		GB_TRY(
		    gb_commit_parent(&start, self->stack.items[self->stack.count - 1], 0, self->repo, err));
	self->out->has_start = start != NULL;
	if (start != NULL)
		GB_TRY(GB_PUSH(line, start));
	while (self->stack.count > 0)
		GB_TRY(GB_PUSH(line, self->stack.items[--self->stack.count]));
	GB_TRY(cover_new_commits(self));
	for (size_t i = 0; i < line->count; i++) {
		self->progress.items[line->items[i]->index] = ON_LINE + 2 * (uint32_t)i;
		self->oldest_time = GB_MIN(self->oldest_time, line->items[i]->time);
	}
	return GB_OK;
}

static int mark_reached(lister *self, gb_range range, reachability mark, gb_error *err)
{
	GB_TRY(walk(self, range, false, err));
	for (size_t i = 0; i < self->stack.count; i++)
		self->reached.items[self->stack.items[i]->index] = mark;
	return GB_OK;
}

static int mark_ends(lister *self, gb_error *err)
{
	gb_commit *base = self->range.base;
	gb_commit *start = self->out->line.items[0];

	GB_TRY(mark_reached(self, self->range, FROM_TIP, err));
	if (base == NULL)
		return GB_OK;
	if (!self->out->has_start)
		return mark_reached(self, (gb_range){.base = NULL, .tip = base}, FROM_BASE, err);
	self->reached.items[start->index] = FROM_BASE;
	return mark_reached(self, (gb_range){.base = start, .tip = base}, FROM_BASE, err);
}

/* Seen from a topic or a stable branch, the default branch's later tags are not its releases. */
static int mark_default_branch(lister *self, gb_error *err)
{
	static const char *const names[] = {"refs/remotes/origin/HEAD", "refs/heads/main",
	                                    "refs/heads/master",        "refs/heads/trunk",
	                                    "refs/remotes/origin/main", "refs/remotes/origin/master"};
	gb_commit *branch = NULL;
	const gb_commit *first, *fork;
	int rc = GB_ENOTFOUND;

	for (size_t i = 0; rc == GB_ENOTFOUND && i < GB_COUNT_OF(names); i++)
		rc = gb_revision_resolve(&branch, self->repo, names[i], err);
	if (rc < 0)
		return rc == GB_ENOTFOUND ? GB_OK : rc;
	GB_TRY(walk(self, (gb_range){.base = self->range.tip, .tip = branch}, true, err));
	if (self->stack.count == 0)
		return GB_OK;
	first = self->stack.items[self->stack.count - 1];
	fork = gb_first_parent(first);
	if (fork != NULL && self->progress.items[fork->index] >= ON_LINE)
		self->progress.items[first->index] = self->progress.items[fork->index] + 1;
	return GB_OK;
}

static int open_commit(lister *self, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_commit_load(commit, self->repo, err));
	GB_TRY(cover_new_commits(self));
	self->progress.items[commit->index] = commit->time < self->oldest_time ? UNRELATED : OPEN;
	for (uint32_t i = 0; commit->time >= self->oldest_time && i < commit->parent_count; i++) {
		if (self->progress.items[commit->parents[i]->index] == UNSEEN)
			GB_TRY(GB_PUSH(&self->stack, commit->parents[i]));
	}
	return GB_OK;
}

/* Sets the progress of `start`, which is the greatest of its parents'. */
static int explore(lister *self, gb_commit *start, gb_error *err)
{
	self->stack.count = 0;
	GB_TRY(GB_PUSH(&self->stack, start));
	while (self->stack.count > 0) {
		gb_commit *commit = self->stack.items[self->stack.count - 1];
		uint32_t *own = &self->progress.items[commit->index];

		if (*own == UNSEEN) {
			GB_TRY(open_commit(self, commit, err));
			continue;
		}
		if (*own == OPEN) {
			*own = UNRELATED;
			for (uint32_t i = 0; i < commit->parent_count; i++)
				*own = GB_MAX(*own, self->progress.items[commit->parents[i]->index]);
		}
		self->stack.count--;
	}
	return GB_OK;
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

/*
 * For releases that were exported to a history of their own, or left behind by a rewrite. Author
 * dates survive a rebase, and counting them is not misled by a few that are out of order.
 */
static int place_by_date(bool *placed, gb_release *release, const lister *self, gb_error *err)
{
	const gb_commits *line = &self->out->line;
	const gb_commit *tagged = release->tag.commit;
	size_t earlier = 0;

	for (size_t i = 0; i < line->count; i++) {
		GB_TRY(gb_commit_describe(line->items[i], self->repo, err));
		earlier += line->items[i]->details->author.date.seconds <= tagged->time;
	}
	if (earlier == 0)
		return GB_OK;
	release->position = earlier - 1;
	release->placement = GB_PLACED_BY_DATE;
	return resembles(placed, self->repo, tagged, line->items[earlier - 1], err);
}

static int leave_out(gb_strings *names, const gb_release *release)
{
	GB_TRY(GB_PUSH(names, release->tag.name));
	for (size_t i = 0; i < release->alias_count; i++)
		GB_TRY(GB_PUSH(names, release->aliases[i].name));
	return GB_OK;
}

/* What follows a tip that the user chose is outside the range, so it needs no warning. */
static int leave_out_as_later(lister *self, const gb_release *release)
{
	return self->tip_is_head ? leave_out(&self->later, release) : GB_OK;
}

static int place(lister *self, gb_release release, gb_error *err)
{
	const gb_commits *line = &self->out->line;
	const gb_commit *commit = release.tag.commit;
	const reachability reached = self->reached.items[commit->index];
	const uint32_t progress = self->progress.items[commit->index];
	const bool starts_at_root = line->items[0]->parent_count == 0 && !line->items[0]->boundary;
	const gb_tag_version version = gb_tag_version_parse(release.tag.name);
	bool placed = progress >= ON_LINE;

	release.in_range = reached != FROM_BASE;
	release.position = placed ? (progress - ON_LINE) / 2 : 0;
	if (line->items[release.position] != commit)
		release.placement = GB_PLACED_AT_FORK;
	if (!placed && starts_at_root)
		GB_TRY(place_by_date(&placed, &release, self, err));
	if (!placed && reached != FROM_TIP)
		return starts_at_root || self->range.base == NULL ? leave_out(&self->unrelated, &release)
		                                                  : GB_OK;
	if (reached == FROM_NEITHER) {
		if (release.position + 1 == line->count ||
		    (progress >= ON_LINE && (progress - ON_LINE) % 2 == 1))
			return leave_out_as_later(self, &release);
		if (self->needs_version && version.count == 0)
			return leave_out(&self->unversioned, &release);
	}
	release.slot = release.position;
	return GB_PUSH(&self->candidates,
	               (candidate){release, version,
	                           reached == FROM_NEITHER && commit->time > self->range.tip->time});
}

/* The release whose first name is the tag at `index`. */
static gb_release release_at(const gb_tags *tags, size_t index)
{
	gb_release release = {.tag = tags->items[index], .aliases = &tags->items[index + 1]};

	while (++index < tags->count && tags->items[index].commit == release.tag.commit)
		release.alias_count++;
	return release;
}

static int place_all(lister *self, gb_error *err)
{
	const gb_tags *tags = &self->out->tags;

	for (size_t i = 0; i < tags->count; i++) {
		const gb_release release = release_at(tags, i);

		i += release.alias_count;
		GB_TRY(explore(self, release.tag.commit, err));
		GB_TRY(place(self, release, err));
	}
	return GB_OK;
}

static int compare_versions(const candidate *a, const candidate *b)
{
	const int order = gb_tag_version_compare(&a->version, &b->version);

	if (order != 0)
		return order;
	if (a->release.tag.commit->time != b->release.tag.commit->time)
		return GB_COMPARE(a->release.tag.commit->time, b->release.tag.commit->time);
	return gb_compare_numbered(a->release.tag.name, b->release.tag.name);
}

static int compare_by_scheme(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;
	const int order = gb_tag_version_compare_schemes(&a->version, &b->version);

	return order != 0 ? order : compare_versions(a, b);
}

/* The release on the line comes before the branches that start from it. */
static int compare_by_slot(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;
	const bool a_exact = a->release.placement == GB_PLACED_EXACTLY;
	const bool b_exact = b->release.placement == GB_PLACED_EXACTLY;

	if (a->release.slot != b->release.slot)
		return GB_COMPARE(a->release.slot, b->release.slot);
	return a_exact != b_exact ? GB_COMPARE(b_exact, a_exact) : compare_versions(a, b);
}

static void put_in_order(lister *self)
{
	candidate *items = self->candidates.items;

	GB_SORT(&self->candidates, compare_by_scheme);
	for (size_t i = 1; i < self->candidates.count; i++) {
		if (items[i].release.placement != GB_PLACED_EXACTLY && items[i].version.count > 0 &&
		    gb_tag_version_compare_schemes(&items[i - 1].version, &items[i].version) == 0)
			items[i].release.slot = GB_MAX(items[i].release.slot, items[i - 1].release.slot);
	}
	GB_SORT(&self->candidates, compare_by_slot);
}

/*
 * A range has the releases that existed at its tip. HEAD stands for the present, so its newest
 * releases count also when they were made on their branch after its last commit.
 */
static int drop_later(lister *self)
{
	candidate *items = self->candidates.items;
	size_t newest = 0; /* one past the last that is not late */
	size_t kept = 0;
	bool past_tip = false;

	for (size_t i = 0; i < self->candidates.count; i++)
		newest = items[i].is_late ? newest : i + 1;
	for (size_t i = 0; i < self->candidates.count; i++) {
		const gb_commit *commit = items[i].release.tag.commit;

		if (past_tip || (items[i].is_late && (i < newest || !self->tip_is_head)))
			GB_TRY(leave_out(&self->later, &items[i].release));
		else
			items[kept++] = items[i];
		past_tip |= commit == self->range.tip;
	}
	self->candidates.count = kept;
	return GB_OK;
}

/* v1.9.0 follows v1.8.4 if v1.8.5 was made after it. */
static gb_tag find_previous(const lister *self, size_t index)
{
	const candidate *items = self->candidates.items;
	const gb_release *release = &items[index].release;

	for (size_t i = index; i-- > 0;) {
		const gb_release *other = &items[i].release;

		if (!other->in_range && other->tag.commit != self->range.base)
			continue;
		if (other->tag.commit->time <= release->tag.commit->time || i == 0 ||
		    other->placement == GB_PLACED_EXACTLY || !other->in_range)
			return other->tag;
	}
	return (gb_tag){NULL, self->range.base};
}

static int fill_list(lister *self)
{
	candidate *items = self->candidates.items;
	const gb_tag_version *series = NULL;
	bool before_base = false;

	for (size_t i = self->candidates.count; i-- > 0;) {
		const gb_commit *commit = items[i].release.tag.commit;

		items[i].release.in_range &= !before_base || self->reached.items[commit->index] == FROM_TIP;
		before_base |= commit == self->range.base;
	}
	for (size_t i = 0; i < self->candidates.count; i++) {
		gb_release release = items[i].release;
		const gb_tag_version *version = &items[i].version;

		release.previous = find_previous(self, i);
		if (version->count == 0 || version->stage < 0)
			release.kind = GB_RELEASE_PREVIEW;
		else if (series != NULL && gb_tag_version_same_series(series, version))
			release.kind = GB_RELEASE_PATCH;
		else
			series = version;
		GB_TRY(GB_PUSH(&self->out->list, release));
	}
	return GB_OK;
}

int gb_warn_left_out(const gb_runtime *runtime, const gb_strings *tags, const char *reason)
{
	gb_buf names = {0};
	int rc;

	for (size_t i = 0; i < GB_MIN(tags->count, (size_t)NAMES_IN_A_WARNING); i++)
		gb_buf_printf(&names, "%s%s", i > 0 ? ", " : "", tags->items[i]);
	if (tags->count > NAMES_IN_A_WARNING)
		gb_buf_printf(&names, " and %zu more", tags->count - NAMES_IN_A_WARNING);
	rc = names.failed ? GB_ENOMEM : GB_OK;
	if (rc == GB_OK && tags->count > 0)
		gb_warn(runtime, "%zu %s left out, %s: %s", tags->count,
		        tags->count == 1 ? "tag is" : "tags are", reason, names.data);
	gb_buf_release(&names);
	return rc;
}

static int compare_tag_names(const void *left, const void *right)
{
	return gb_compare_numbered(*(const char *const *)left, *(const char *const *)right);
}

static int warn(const lister *self, gb_strings *names, const char *reason)
{
	GB_SORT(names, compare_tag_names);
	return gb_warn_left_out(gb_repo_runtime(self->repo), names, reason);
}

int gb_releases_list(gb_releases *out, gb_repo *repo, gb_range range, gb_release_options options,
                     gb_error *err)
{
	lister self = {.out = out, .repo = repo, .range = range, .oldest_time = INT64_MAX};
	gb_commit *head;
	int rc;

	*out = (gb_releases){0};
	self.tip_is_head = gb_revision_resolve(&head, repo, "HEAD", err) == GB_OK && head == range.tip;
	GB_STEP(list_tags(&self, options.match, err));
	GB_STEP(list_line(&self, err));
	if (out->tags.count == 0)
		goto done;
	GB_STEP(mark_ends(&self, err));
	GB_STEP(mark_default_branch(&self, err));
	GB_STEP(place_all(&self, err));
	put_in_order(&self);
	GB_STEP(drop_later(&self));
	GB_STEP(fill_list(&self));
	if (options.quiet)
		goto done;
	GB_STEP(warn(&self, &self.later, "as later than the end of the range"));
	GB_STEP(warn(&self, &self.unversioned, "as on another branch and without a version"));
	GB_STEP(warn(&self, &self.unrelated,
	             gb_repo_is_shallow(repo) ? "as not connected to this shallow history"
	                                      : "as unrelated to this history"));
done:
	GB_RELEASE(&self.progress);
	GB_RELEASE(&self.reached);
	GB_RELEASE(&self.stack);
	GB_RELEASE(&self.candidates);
	GB_RELEASE(&self.later);
	GB_RELEASE(&self.unversioned);
	GB_RELEASE(&self.unrelated);
	return rc;
}

int gb_releases_list_all(gb_releases *out, gb_repo *repo, gb_error *err)
{
	lister self = {.out = out, .repo = repo};
	int rc;

	*out = (gb_releases){0};
	GB_STEP(list_tags(&self, NULL, err));
	for (size_t i = 0; i < out->tags.count; i++) {
		gb_release release = release_at(&out->tags, i);

		i += release.alias_count;
		release.placement = GB_PLACED_BY_DATE;
		release.slot = (size_t)GB_MAX(release.tag.commit->time, 0);
		GB_STEP(GB_PUSH(&self.candidates,
		                (candidate){release, gb_tag_version_parse(release.tag.name), false}));
	}
	put_in_order(&self);
	rc = fill_list(&self);
done:
	GB_RELEASE(&self.candidates);
	return rc;
}

void gb_releases_release(gb_releases *releases)
{
	GB_RELEASE(&releases->line);
	GB_RELEASE(&releases->list);
	GB_RELEASE(&releases->tags);
}

const char *gb_placement_name(gb_placement placement)
{
	static const char *const names[] = {"exact", "fork", "date"};

	return names[placement];
}

/*
 * A whole timeline pairs the files of the graph: the sources, and what they include. A focused one
 * cannot tell whether table.txt is included. So it pairs only the sources, among which a Makefile
 * must neither take a partner nor bear witness to a move. It then tries all files together. One
 * that fares otherwise there is *in doubt*, and a search that must follow it takes the whole
 * timeline. The graph may hold only some of the other files, and those may show a directory's move
 * that all together hide. So where one of them comes or goes, a new file is in doubt too if it has
 * the base name of a deleted one.
 *
 * Neither kind pairs a file that only leaves or joins the graph, and stays in the tree.
 */
#include "history/focus/pairs.h"

#include "git/tree.h"
#include "history/focus/store.h"
#include "util/path.h"

enum {
	LARGEST_OTHER_FILE = 1 << 22
};

typedef enum file_kind {
	SOURCE, /* or any file that is known to be in the graph */
	OTHER,
	IGNORED
} file_kind;

/* One list of a pairing, and the part of it that is being paired. */
typedef struct side {
	gb_candidates *all;
	gb_ids kinds;  /* by file */
	gb_ids places; /* of the part's files in `all` */
} side;

static int kind_in_whole_graph(const gb_timeline *timeline, const gb_candidate *file,
                               const gb_commit *other, gb_error *err)
{
	gb_entry entry;

	if (gb_timeline_version(timeline, other, gb_timeline_find(timeline, file->path)) != NULL)
		return SOURCE;
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(gb_timeline_repo(timeline), 0), &other->tree,
	                    file->path, err));
	return entry.kind == GB_ENTRY_FILE && file->partner == GB_NONE ? IGNORED : SOURCE;
}

/* `other` is the commit of the other side. */
static int classify(side *self, const gb_timeline *timeline, const gb_commit *other, gb_error *err)
{
	for (size_t i = 0; i < self->all->count; i++) {
		const gb_candidate *file = &self->all->items[i];
		int kind;

		GB_TRY(kind = gb_sources_is_source(timeline->sources, file->path, &file->blob));
		if (kind == 1)
			kind = SOURCE;
		else if (timeline->focus == NULL)
			GB_TRY(kind = kind_in_whole_graph(timeline, file, other, err));
		else
			kind = gb_sources_may_read(timeline->sources, file->path) ? OTHER : IGNORED;
		GB_TRY(GB_PUSH(&self->kinds, (uint32_t)kind));
	}
	return GB_OK;
}

static bool has_other(const side *self)
{
	for (size_t i = 0; i < self->all->count; i++)
		if (self->kinds.items[i] == OTHER)
			return true;
	return false;
}

/* A file that nothing may include must not fail the search by being absent, or slow it by size. */
static int drop_unreadable(side *self, gb_repo *repo)
{
	for (size_t i = 0; i < self->all->count; i++) {
		const gb_candidate *file = &self->all->items[i];
		gb_error ignored;
		size_t size;
		int rc;

		if (self->kinds.items[i] != OTHER || file->partner != GB_NONE)
			continue;
		rc = gb_object_size(&size, gb_repo_reader(repo, 0), &file->blob, NULL, &ignored);
		if (rc == GB_ENOMEM)
			return rc;
		if (rc < 0 || size > LARGEST_OTHER_FILE)
			self->kinds.items[i] = IGNORED;
	}
	return GB_OK;
}

static int take_file(gb_candidates *part, side *self, uint32_t place)
{
	GB_TRY(GB_PUSH(part, self->all->items[place]));
	return GB_PUSH(&self->places, place);
}

/* The pairs that are known go along, since they show which directories moved. */
static int take_part(gb_pairing *part, side *deleted, side *added, file_kind last)
{
	deleted->places.count = added->places.count = 0;
	for (uint32_t i = 0; i < deleted->all->count; i++) {
		const uint32_t partner = deleted->all->items[i].partner;

		if (deleted->kinds.items[i] > last)
			continue;
		GB_TRY(take_file(&part->deleted, deleted, i));
		if (partner == GB_NONE)
			continue;
		GB_TRY(take_file(&part->added, added, partner));
		gb_pairing_join(part, (uint32_t)part->deleted.count - 1, (uint32_t)part->added.count - 1);
	}
	for (uint32_t i = 0; i < added->all->count; i++)
		if (added->kinds.items[i] <= last && added->all->items[i].partner == GB_NONE)
			GB_TRY(take_file(&part->added, added, i));
	return GB_OK;
}

/* Pairs the files of the kinds up to `last`. Gives each deleted file's partner, or GB_NONE. */
static int solve_part(gb_ids *out, side *deleted, side *added, file_kind last, gb_repo *repo,
                      gb_error *err)
{
	gb_pairing part = {0};
	int rc;

	for (size_t i = 0; i < deleted->all->count; i++)
		GB_STEP(GB_PUSH(out, deleted->all->items[i].partner));
	GB_STEP(take_part(&part, deleted, added, last));
	GB_STEP(gb_pairing_solve(&part, repo, GB_ALL_WORKERS, err));
	for (size_t i = 0; i < deleted->places.count; i++)
		if (part.deleted.items[i].partner < added->places.count)
			out->items[deleted->places.items[i]] =
			    added->places.items[part.deleted.items[i].partner];
done:
	gb_pairing_release(&part);
	return rc;
}

static bool *doubt_of(const gb_timeline *timeline, const gb_candidate *file)
{
	return &timeline->focus->paths.items[gb_timeline_find(timeline, file->path)].is_in_doubt;
}

static void put_in_doubt(const gb_timeline *timeline, const gb_candidates *files, uint32_t index)
{
	if (index != GB_NONE)
		*doubt_of(timeline, &files->items[index]) = true;
}

static void doubt_unpaired(const gb_timeline *timeline, const gb_candidates *files)
{
	for (size_t i = 0; i < files->count; i++)
		*doubt_of(timeline, &files->items[i]) |= files->items[i].partner == GB_NONE;
}

static void doubt_partners(const gb_timeline *timeline, const gb_pairing *pairing)
{
	for (size_t i = 0; i < pairing->deleted.count; i++)
		if (*doubt_of(timeline, &pairing->deleted.items[i]))
			put_in_doubt(timeline, &pairing->added, pairing->deleted.items[i].partner);
}

static int doubt_namesakes(const gb_timeline *timeline, const gb_pairing *pairing)
{
	const gb_candidates *deleted = &pairing->deleted;
	const gb_candidates *added = &pairing->added;
	gb_table names = {0};
	uint32_t id;
	int rc = GB_OK;

	for (size_t i = 0; i < deleted->count; i++)
		if (deleted->items[i].partner == GB_NONE)
			GB_STEP(gb_table_add_string(&id, &names, gb_path_basename(deleted->items[i].path)));
	for (uint32_t i = 0; i < added->count; i++)
		if (added->items[i].partner == GB_NONE &&
		    gb_table_find_string(&names, gb_path_basename(added->items[i].path)) != GB_NONE)
			put_in_doubt(timeline, added, i);
done:
	gb_table_release(&names);
	return GB_MIN(rc, GB_OK);
}

int gb_focus_doubts_source(const gb_timeline *timeline, uint32_t node, const gb_version *version)
{
	if (timeline->focus == NULL || !timeline->focus->paths.items[node].is_in_doubt)
		return 0;
	return gb_sources_is_source(timeline->sources, gb_timeline_name(timeline, node),
	                            &version->blob);
}

void gb_focus_spread_doubt(const gb_timeline *timeline, const gb_pairing *pairing,
                           const gb_candidates *born, bool is_one_kept)
{
	bool has_partner = is_one_kept;

	if (timeline->focus == NULL)
		return;
	for (size_t i = 0; !has_partner && i < pairing->added.count; i++)
		has_partner = pairing->added.items[i].partner != GB_NONE &&
		              *doubt_of(timeline, &pairing->added.items[i]);
	if (!has_partner)
		return;
	doubt_unpaired(timeline, &pairing->added);
	doubt_unpaired(timeline, born);
}

void gb_focus_pass_doubt(const gb_timeline *timeline, uint32_t earlier, uint32_t later)
{
	if (timeline->focus != NULL && timeline->focus->paths.items[earlier].is_in_doubt)
		timeline->focus->paths.items[later].is_in_doubt = true;
}

int gb_timeline_solve(gb_pairing *pairing, const gb_timeline *timeline, const gb_commit *old_commit,
                      const gb_commit *new_commit, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(timeline);
	side deleted = {.all = &pairing->deleted};
	side added = {.all = &pairing->added};
	gb_ids of_sources = {0};
	gb_ids of_all = {0};
	int rc;

	if (gb_timeline_is_of_classes(timeline) || gb_pairing_is_trivial(pairing))
		return gb_pairing_solve(pairing, repo, GB_ALL_WORKERS, err);
	GB_STEP(classify(&deleted, timeline, new_commit, err));
	GB_STEP(classify(&added, timeline, old_commit, err));
	GB_STEP(drop_unreadable(&deleted, repo));
	GB_STEP(drop_unreadable(&added, repo));
	GB_STEP(solve_part(&of_sources, &deleted, &added, SOURCE, repo, err));
	if (has_other(&deleted) || has_other(&added))
		GB_STEP(solve_part(&of_all, &deleted, &added, OTHER, repo, err));
	for (uint32_t i = 0; i < of_sources.count; i++) {
		if (of_sources.items[i] != GB_NONE)
			gb_pairing_join(pairing, i, of_sources.items[i]);
		if (i >= of_all.count || of_all.items[i] == of_sources.items[i])
			continue;
		put_in_doubt(timeline, deleted.all, i);
		put_in_doubt(timeline, added.all, of_sources.items[i]);
		put_in_doubt(timeline, added.all, of_all.items[i]);
	}
	if (timeline->focus != NULL)
		doubt_partners(timeline, pairing);
	if (of_all.count > 0)
		rc = doubt_namesakes(timeline, pairing);
done:
	GB_RELEASE(&of_sources);
	GB_RELEASE(&of_all);
	GB_RELEASE(&deleted.kinds);
	GB_RELEASE(&deleted.places);
	GB_RELEASE(&added.kinds);
	GB_RELEASE(&added.places);
	return rc;
}

/* A file that gave way to a link, or took its place, has neither left nor joined the tree. */
static int pair_commit(gb_timeline *timeline, const gb_commit *commit, gb_error *err)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	const uint32_t parent = gb_timeline_record_of(timeline, commit->parents[0])->moment;
	gb_pairing pairing = {0};
	gb_file_map map;
	int rc;

	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->before != NULL &&
		    gb_focus_entry(timeline, record->moment, change->old_node) == NULL)
			GB_STEP(gb_offer_file(&pairing.deleted, timeline, change->old_node, change->before));
		if (change->after != NULL && gb_focus_entry(timeline, parent, change->new_node) == NULL)
			GB_STEP(gb_offer_file(&pairing.added, timeline, change->new_node, change->after));
	}
	GB_STEP(gb_timeline_solve(&pairing, timeline, commit->parents[0], commit, err));
	GB_STEP(gb_timeline_keep_map(&map, timeline, &pairing, &(gb_ids){0}));
	rc = gb_timeline_set_map(timeline, commit, &map);
done:
	gb_pairing_release(&pairing);
	return rc;
}

int gb_focus_pair_commits(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                          gb_error *err)
{
	for (size_t i = 0; i < count; i++)
		if (commits[i]->parent_count == 1 && !gb_timeline_record_of(timeline, commits[i])->followed)
			GB_TRY(pair_commit(timeline, commits[i], err));
	return GB_OK;
}

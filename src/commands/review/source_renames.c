/* Where both sides' sources are known, their content tells a rename that the graphs cannot. */
#include "commands/review/internal.h"
#include "git/tree.h"
#include "history/renames.h"
#include "source/language.h"
#include "util/path.h"

typedef struct source_changes {
	gb_pairing pairing;
	gb_arena paths;
} source_changes;

/* The names of both sides, chained by base name. */
typedef struct namesakes {
	gb_table base_names;
	gb_ids first;
	gb_ids next;
} namesakes;

bool gb_names_path(const char *name, const char *path)
{
	return name[0] == '/' ? gb_path_ends_with(name, strlen(name), path, strlen(path))
	                      : gb_path_ends_with(path, strlen(path), name, strlen(name));
}

static bool has_unmatched(const gb_facts *facts, gb_side side)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++)
		if (gb_facts_is_unmatched(facts, side, name))
			return true;
	return false;
}

static int note_file(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                     gb_error *err)
{
	source_changes *self = context;
	const bool deleted = before->kind == GB_ENTRY_FILE;

	(void)err;
	if (deleted == (after->kind == GB_ENTRY_FILE) || gb_file_type_of(path) == NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(path = gb_arena_strdup(&self->paths, path)));
	return deleted ? GB_PUSH(&self->pairing.deleted, (gb_candidate){path, before->id, GB_NONE})
	               : GB_PUSH(&self->pairing.added, (gb_candidate){path, after->id, GB_NONE});
}

static int pair_sources(source_changes *self, const gb_site_review *review, gb_error *err)
{
	GB_TRY(gb_tree_diff(gb_repo_reader(review->repo, 0), &review->sources[GB_OLD]->tree,
	                    &review->sources[GB_NEW]->tree, &(gb_tree_visitor){NULL, note_file, self},
	                    err));
	return gb_pairing_solve(&self->pairing, review->repo, GB_ALL_WORKERS, err);
}

static int chain_names(namesakes *self, const gb_facts *facts)
{
	GB_TRY(GB_RESIZE(&self->next, gb_table_count(&facts->names)));
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		uint32_t id;

		GB_TRY(gb_table_add_string(&id, &self->base_names,
		                           gb_path_basename(gb_table_key(&facts->names, name))));
		if (id == self->first.count)
			GB_TRY(GB_PUSH(&self->first, GB_NONE));
		self->next.items[name] = self->first.items[id];
		self->first.items[id] = name;
	}
	return GB_OK;
}

/* The fullest name that this side draws for `path`, or GB_NONE. */
static uint32_t name_of(const namesakes *self, const gb_facts *facts, gb_side side,
                        const char *path)
{
	const uint32_t id = gb_table_find_string(&self->base_names, gb_path_basename(path));
	uint32_t best = GB_NONE;

	for (uint32_t name = id != GB_NONE ? self->first.items[id] : GB_NONE; name != GB_NONE;
	     name = self->next.items[name]) {
		const char *text = gb_table_key(&facts->names, name);

		if (gb_facts_node(facts, side, name)->drawn && gb_names_path(text, path) &&
		    (best == GB_NONE || strlen(text) > strlen(gb_table_key(&facts->names, best))))
			best = name;
	}
	return best;
}

/* The new side may still draw the old name: Doxygen deletes none of its earlier files. */
static void join_pairs(gb_facts *facts, const namesakes *names, const gb_pairing *pairing)
{
	for (size_t i = 0; i < pairing->deleted.count; i++) {
		const gb_candidate *deleted = &pairing->deleted.items[i];
		uint32_t before;
		uint32_t after;

		if (deleted->partner == GB_NONE)
			continue;
		before = name_of(names, facts, GB_OLD, deleted->path);
		after = name_of(names, facts, GB_NEW, pairing->added.items[deleted->partner].path);
		if (before != GB_NONE && after != GB_NONE && gb_facts_is_unmatched(facts, GB_NEW, after) &&
		    gb_facts_node(facts, GB_OLD, before)->twin == before)
			gb_facts_join(facts, before, after);
	}
}

int gb_facts_follow_sources(gb_site_review *self, gb_facts *facts)
{
	source_changes files = {0};
	namesakes names = {0};
	gb_error unreadable = {0};
	int rc = has_unmatched(facts, GB_NEW) ? gb_review_find_sources(self) : 0;

	if (rc <= 0)
		return rc;
	GB_STEP(pair_sources(&files, self, &unreadable));
	GB_STEP(chain_names(&names, facts));
	join_pairs(facts, &names, &files.pairing);
done:
	gb_pairing_release(&files.pairing);
	gb_arena_release(&files.paths);
	gb_table_release(&names.base_names);
	GB_RELEASE(&names.first);
	GB_RELEASE(&names.next);
	/* Without the sources, the graphs still have their own evidence. */
	return rc == GB_ENOMEM ? rc : GB_OK;
}

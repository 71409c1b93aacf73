/*
 * Where an added file came from, by git's rules, so that blame crosses renames where git's does.
 * Among the files that the commit deletes, the source is the first of these that exists:
 *
 * 1. one with the same content (a twin), if possible with the same base name (a namesake);
 * 2. the only namesake, if it is at least 75% similar (see similarity.h);
 * 3. the most similar one, if it is at least 50% similar. A namesake wins a tie.
 *
 * Say a commit adds new/log.c and deletes old/log.c and trace.c. If old/log.c is 80% similar it is
 * the source, even if trace.c is 90% similar. At 70% the second rule fails, and trace.c wins.
 */
#include "git/blame/renames.h"

#include "git/read_order.h"
#include "git/similarity.h"
#include "util/path.h"
#include "util/runtime.h"

enum {
	SLOT_COUNT = 4,
	MOST_TWINS = 100,        /* git looks no further among identical files for a namesake */
	BATCH_SOURCES = 1 << 12, /* signatures held at once */
	NEIGHBOURS = 32          /* neighbours are often deltas of each other: one thread reads them */
};

static const uint32_t several = GB_NONE - 1;

typedef struct source {
	const char *path;
	gb_entry entry;
	uint32_t name;      /* the number of its base name */
	uint32_t next_twin; /* the next source with this content, or GB_NONE */
} source;

typedef struct candidate {
	uint32_t rank; /* by score, then by having the same base name; 0 in a free slot */
	uint32_t source;
} candidate;

typedef struct target {
	gb_suspect *file;
	uint32_t name; /* GB_NONE if no source has its base name */
	uint32_t found;
	gb_signature signature;
	candidate slots[SLOT_COUNT];
	unsigned weakest;
} target;

typedef struct search {
	gb_repo *repo;
	gb_arena arena;
	GB_ARRAY(source) sources;
	gb_table names;
	gb_ids only_namesake; /* by name: a source, or `several` */
	gb_table contents;
	gb_ids first_twin; /* by content */
	GB_ARRAY(target) targets;
	gb_ids open;       /* the targets that are compared with every source */
	gb_ids open_sizes; /* ascending */

	/* The batch of sources being scored. */
	size_t batch_start;
	gb_signature *signatures;
	gb_similarity_index index;
	uint32_t *scores; /* a row for each worker */
} search;

static int add_if_deleted(void *context, const char *path, const gb_entry *before,
                          const gb_entry *after, gb_error *err)
{
	search *find = context;
	source deleted = {.entry = *before};

	(void)err;
	if (after->kind != GB_ENTRY_ABSENT)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(deleted.path = gb_arena_strdup(&find->arena, path)));
	return GB_PUSH(&find->sources, deleted);
}

/* Goes backwards, so that each chain of twins is in tree order. */
static int index_sources(search *find)
{
	for (uint32_t i = (uint32_t)find->sources.count; i-- > 0;) {
		source *deleted = &find->sources.items[i];
		uint32_t content;
		int is_new;

		GB_TRY(is_new = gb_table_add_string(&deleted->name, &find->names,
		                                    gb_path_basename(deleted->path)));
		GB_TRY(GB_RESIZE(&find->only_namesake, gb_table_count(&find->names)));
		find->only_namesake.items[deleted->name] = is_new ? i : several;
		GB_TRY(is_new =
		           gb_table_add(&content, &find->contents, &deleted->entry.id, sizeof(gb_oid)));
		GB_TRY(GB_RESIZE(&find->first_twin, gb_table_count(&find->contents)));
		deleted->next_twin = is_new ? GB_NONE : find->first_twin.items[content];
		find->first_twin.items[content] = i;
	}
	return GB_OK;
}

static uint32_t find_twin(const search *find, const target *added)
{
	const uint32_t content = gb_table_find(&find->contents, &added->file->entry.id, sizeof(gb_oid));
	uint32_t twin = content != GB_NONE ? find->first_twin.items[content] : GB_NONE;
	uint32_t first = GB_NONE;

	for (unsigned seen = 0; twin != GB_NONE && seen < MOST_TWINS;
	     twin = find->sources.items[twin].next_twin) {
		if (find->sources.items[twin].entry.kind != added->file->entry.kind)
			continue;
		if (find->sources.items[twin].name == added->name)
			return twin;
		if (seen++ == 0)
			first = twin;
	}
	return first;
}

static bool is_comparable_with_any(size_t size, const uint32_t *sizes, size_t count)
{
	size_t at;

	GB_BISECT(at, count, (size_t)sizes[at] * 2 < size);
	return at < count && gb_sizes_comparable(sizes[at], size);
}

/* Leaves the signature empty if the source cannot score against a file of one of these sizes. */
static int sign_source(gb_signature *out, const source *deleted, const uint32_t *sizes,
                       size_t size_count, gb_reader *reader, gb_error *err)
{
	gb_object text;
	size_t size;
	int rc;

	if (deleted->entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	GB_TRY(gb_object_size(&size, reader, &deleted->entry.id, deleted->path, err));
	if (!is_comparable_with_any(size, sizes, size_count))
		return GB_OK;
	GB_TRY(gb_object_read(&text, reader, &deleted->entry.id, GB_OBJECT_BLOB, deleted->path, err));
	rc = gb_signature_make(out, text.data, text.size);
	gb_object_release(&text);
	return rc;
}

/* The two quick ways to a source. */
static int try_twin_and_namesake(void *context, size_t index, unsigned worker, gb_error *err)
{
	search *find = context;
	target *added = &find->targets.items[index];
	gb_reader *reader = gb_repo_reader(find->repo, worker);
	gb_signature signature = {0};
	uint32_t namesake;

	added->name = gb_table_find_string(&find->names, gb_path_basename(added->file->path));
	added->found = find_twin(find, added);
	if (added->found != GB_NONE || added->file->entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	GB_TRY(gb_suspect_read(added->file, reader, err));
	GB_TRY(gb_signature_make(&added->signature, added->file->text.data, added->file->text.size));
	namesake = added->name != GB_NONE ? find->only_namesake.items[added->name] : several;
	if (namesake == several)
		return GB_OK;
	GB_TRY(sign_source(&signature, &find->sources.items[namesake], &added->signature.size, 1,
	                   reader, err));
	if (gb_similarity(&signature, &added->signature) >= GB_SCORE_NAMESAKE)
		added->found = namesake;
	gb_signature_release(&signature);
	return GB_OK;
}

static const gb_oid *batch_source_id(void *context, size_t index)
{
	const search *find = context;

	return &find->sources.items[find->batch_start + index].entry.id;
}

static int sign_batch_source(void *context, size_t index, unsigned worker, gb_error *err)
{
	search *find = context;

	return sign_source(&find->signatures[index], &find->sources.items[find->batch_start + index],
	                   find->open_sizes.items, find->open_sizes.count,
	                   gb_repo_reader(find->repo, worker), err);
}

static uint32_t rank_of(uint32_t score, bool is_namesake)
{
	return 1 + 2 * score + is_namesake;
}

/*
 * git keeps four candidates: a better one replaces the first of the weakest, and in the end the
 * first of the best wins. Even hopeless candidates so affect which of two equal ones is chosen.
 */
static void consider(target *added, candidate next)
{
	if (next.rank <= added->slots[added->weakest].rank)
		return;
	added->slots[added->weakest] = next;
	added->weakest = 0;
	for (unsigned slot = 1; slot < SLOT_COUNT; slot++) {
		if (added->slots[slot].rank < added->slots[added->weakest].rank)
			added->weakest = slot;
	}
}

static uint32_t winner(const target *added)
{
	candidate best = {rank_of(GB_SCORE_RENAME, false) - 1, GB_NONE};

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		if (added->slots[slot].rank > best.rank)
			best = added->slots[slot];
	}
	return best.source;
}

static int score_target(void *context, size_t index, unsigned worker, gb_error *err)
{
	search *find = context;
	target *added = &find->targets.items[find->open.items[index]];
	uint32_t *scores = find->scores + worker * find->index.source_count;

	(void)err;
	gb_similarity_index_score(scores, &find->index, &added->signature);
	for (size_t i = 0; i < find->index.source_count; i++) {
		const uint32_t number = (uint32_t)(find->batch_start + i);
		const bool is_namesake = find->sources.items[number].name == added->name;

		consider(added, (candidate){rank_of(scores[i], is_namesake), number});
	}
	added->found = winner(added);
	return GB_OK;
}

static int score_batch(search *find, size_t count, gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(find->repo)->jobs;
	int rc;

	GB_TRY(GB_ALLOCATED(find->signatures = gb_calloc(count, sizeof *find->signatures)));
	GB_STEP(GB_ALLOCATED(find->scores = gb_calloc(count * jobs, sizeof *find->scores)));
	GB_STEP(gb_parallel_read(
	    find->repo, &(gb_reading_loop){count, batch_source_id, sign_batch_source, find}, err));
	GB_STEP(gb_similarity_index_build(&find->index, find->signatures, count));
	GB_STEP(gb_parallel_for(find->open.count, NEIGHBOURS, jobs, score_target, find, err));
done:
	gb_similarity_index_release(&find->index);
	for (size_t i = 0; i < count; i++)
		gb_signature_release(&find->signatures[i]);
	free(find->signatures);
	free(find->scores);
	return rc;
}

static int try_every_source(search *find, gb_error *err)
{
	for (uint32_t i = 0; i < find->targets.count; i++) {
		const target *added = &find->targets.items[i];

		if (added->found != GB_NONE || added->signature.span_count == 0)
			continue;
		GB_TRY(GB_PUSH(&find->open, i));
		GB_TRY(GB_PUSH(&find->open_sizes, added->signature.size));
	}
	GB_SORT(&find->open_sizes, gb_compare_ids);
	for (; find->open.count > 0 && find->batch_start < find->sources.count;
	     find->batch_start += BATCH_SOURCES)
		GB_TRY(
		    score_batch(find, GB_MIN(find->sources.count - find->batch_start, BATCH_SOURCES), err));
	return GB_OK;
}

static int answer(const gb_rename_queries *queries, search *find, gb_table *paths, gb_error *err)
{
	GB_TRY(index_sources(find));
	for (size_t i = 0; i < queries->count; i++)
		GB_TRY(GB_PUSH(&find->targets, (target){.file = queries->items[i].added}));
	GB_TRY(gb_parallel_for(queries->count, NEIGHBOURS, gb_repo_runtime(find->repo)->jobs,
	                       try_twin_and_namesake, find, err));
	GB_TRY(try_every_source(find, err));
	for (size_t i = 0; i < find->targets.count; i++) {
		const uint32_t found = find->targets.items[i].found;
		gb_suspect *out = queries->items[i].source;

		if (found == GB_NONE)
			continue;
		GB_TRY(GB_ALLOCATED(out->path = gb_table_intern(paths, find->sources.items[found].path)));
		out->entry = find->sources.items[found].entry;
	}
	return GB_OK;
}

int gb_blame_find_renames(const gb_rename_queries *queries, gb_repo *repo, const gb_commit *parent,
                          const gb_commit *commit, gb_table *paths, gb_error *err)
{
	search find = {.repo = repo};
	const gb_tree_visitor visitor = {.visit = add_if_deleted, .context = &find};
	int rc = gb_tree_diff(gb_repo_reader(repo, 0), &parent->tree, &commit->tree, &visitor, err);

	if (rc == GB_OK && find.sources.count > 0)
		rc = answer(queries, &find, paths, err);
	for (size_t i = 0; i < find.targets.count; i++)
		gb_signature_release(&find.targets.items[i].signature);
	GB_RELEASE(&find.targets);
	GB_RELEASE(&find.open);
	GB_RELEASE(&find.open_sizes);
	GB_RELEASE(&find.first_twin);
	GB_RELEASE(&find.only_namesake);
	GB_RELEASE(&find.sources);
	gb_table_release(&find.contents);
	gb_table_release(&find.names);
	gb_arena_release(&find.arena);
	return rc;
}

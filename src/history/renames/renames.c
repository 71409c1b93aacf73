#include "history/renames/internal.h"

#include "util/parallel.h"

enum {
	LONGEST_TAIL = 4, /* components of a path that are compared */
	READ_BATCH = 16
};

typedef struct solver {
	gb_pairing *pairing;
	gb_repo *repo;
	unsigned jobs;
	unsigned first_worker;
	gb_likeness *likenesses; /* of the deleted files, then of the added ones */
} solver;

/* An unpaired candidate under the key that one pass joins on. */
typedef struct keyed {
	gb_oid blob; /* zero in a pass that ignores content */
	const char *tail;
	const char *path;
	uint32_t index;
} keyed;

typedef GB_ARRAY(keyed) keyed_list;

typedef enum pass {
	PASS_IDENTICAL,
	PASS_CLOSE_NAMESAKES,
	PASS_NAMESAKES
} pass;

void gb_pairing_join(gb_pairing *pairing, uint32_t deleted, uint32_t added)
{
	pairing->deleted.items[deleted].partner = added;
	pairing->added.items[added].partner = deleted;
}

void gb_pairing_release(gb_pairing *pairing)
{
	GB_RELEASE(&pairing->deleted);
	GB_RELEASE(&pairing->added);
}

static const char *path_tail(const char *path, unsigned components)
{
	const char *at = path + strlen(path);

	while (components > 0 && at > path && (at[-1] != '/' || --components > 0))
		at--;
	return at;
}

static int compare_keys(const keyed *a, const keyed *b)
{
	const int order = memcmp(&a->blob, &b->blob, sizeof a->blob);

	return order != 0 ? order : strcmp(a->tail, b->tail);
}

static int compare_keyed(const void *a, const void *b)
{
	const int order = compare_keys(a, b);

	return order != 0 ? order : strcmp(((const keyed *)a)->path, ((const keyed *)b)->path);
}

static int list_unpaired(keyed_list *out, const gb_candidates *files, pass kind, unsigned tail)
{
	for (uint32_t i = 0; i < files->count; i++) {
		const gb_candidate *file = &files->items[i];

		if (file->partner == GB_NONE)
			GB_TRY(GB_PUSH(out, (keyed){kind == PASS_IDENTICAL ? file->blob : (gb_oid){{0}},
			                            path_tail(file->path, tail), file->path, i}));
	}
	GB_SORT(out, compare_keyed);
	return GB_OK;
}

static bool has_twin(const keyed_list *list, size_t i)
{
	return (i > 0 && compare_keys(&list->items[i - 1], &list->items[i]) == 0) ||
	       (i + 1 < list->count && compare_keys(&list->items[i], &list->items[i + 1]) == 0);
}

/* `contested` says that another file has the same key. */
static bool accepts(const solver *self, pass kind, const keyed *deleted, const keyed *added,
                    bool contested)
{
	const gb_likeness *before;
	const gb_likeness *after;

	if (kind == PASS_IDENTICAL)
		return !contested || deleted->tail[0] != '\0';
	before = &self->likenesses[deleted->index];
	after = &self->likenesses[self->pairing->deleted.count + added->index];
	if (kind == PASS_CLOSE_NAMESAKES)
		return !contested && gb_similarity(&before->code, &after->code) >= GB_SCORE_NAMESAKE;
	return gb_likeness_rank(before, after) > 0;
}

/* Files with one key meet in path order, which a move of their directories keeps. */
static int join_on_tail(solver *self, pass kind, unsigned tail)
{
	keyed_list deleted = {0};
	keyed_list added = {0};
	int rc;

	GB_STEP(list_unpaired(&deleted, &self->pairing->deleted, kind, tail));
	GB_STEP(list_unpaired(&added, &self->pairing->added, kind, tail));
	for (size_t d = 0, a = 0; d < deleted.count && a < added.count;) {
		const int order = compare_keys(&deleted.items[d], &added.items[a]);

		if (order == 0 && accepts(self, kind, &deleted.items[d], &added.items[a],
		                          has_twin(&deleted, d) || has_twin(&added, a)))
			gb_pairing_join(self->pairing, deleted.items[d].index, added.items[a].index);
		d += order <= 0;
		a += order >= 0;
	}
done:
	GB_RELEASE(&deleted);
	GB_RELEASE(&added);
	return rc;
}

static int join_namesakes(solver *self, pass kind)
{
	for (unsigned tail = LONGEST_TAIL; tail > 0; tail--)
		GB_TRY(join_on_tail(self, kind, tail));
	return GB_OK;
}

static int read_likeness(void *context, size_t index, unsigned worker, gb_error *err)
{
	const solver *self = context;
	const gb_candidates *deleted = &self->pairing->deleted;
	const gb_candidate *file = index < deleted->count
	                               ? &deleted->items[index]
	                               : &self->pairing->added.items[index - deleted->count];
	gb_object blob;
	int rc;

	if (file->partner != GB_NONE)
		return GB_OK;
	GB_TRY(gb_object_read(&blob, gb_repo_reader(self->repo, self->first_worker + worker),
	                      &file->blob, GB_OBJECT_BLOB, file->path, err));
	rc = gb_likeness_make(&self->likenesses[index], file->path, blob.data, blob.size);
	gb_object_release(&blob);
	return rc;
}

static bool has_unpaired(const gb_candidates *files)
{
	for (size_t i = 0; i < files->count; i++) {
		if (files->items[i].partner == GB_NONE)
			return true;
	}
	return false;
}

static int pair_changed_files(solver *self, gb_error *err)
{
	gb_pairing *pairing = self->pairing;
	const size_t count = pairing->deleted.count + pairing->added.count;
	int rc;

	GB_TRY(GB_ALLOCATED(self->likenesses = gb_calloc(count, sizeof *self->likenesses)));
	GB_STEP(gb_parallel_for(count, READ_BATCH, self->jobs, read_likeness, self, err));
	GB_STEP(join_namesakes(self, PASS_CLOSE_NAMESAKES));
	GB_STEP(gb_pair_by_likeness(pairing, self->likenesses,
	                            self->likenesses + pairing->deleted.count, self->jobs, err));
	GB_STEP(join_namesakes(self, PASS_NAMESAKES));
	GB_STEP(gb_pair_by_directory(pairing));
done:
	for (size_t i = 0; i < count; i++)
		gb_likeness_release(&self->likenesses[i]);
	free(self->likenesses);
	return rc;
}

int gb_pairing_solve(gb_pairing *pairing, gb_repo *repo, uint32_t worker, gb_error *err)
{
	solver self = {.pairing = pairing,
	               .repo = repo,
	               .jobs = worker == GB_ALL_WORKERS ? gb_repo_runtime(repo)->jobs : 1,
	               .first_worker = worker == GB_ALL_WORKERS ? 0 : worker};

	if (gb_pairing_is_trivial(pairing))
		return GB_OK;
	GB_TRY(join_namesakes(&self, PASS_IDENTICAL));
	GB_TRY(join_on_tail(&self, PASS_IDENTICAL, 0));
	if (!has_unpaired(&pairing->deleted) || !has_unpaired(&pairing->added))
		return GB_OK;
	return pair_changed_files(&self, err);
}

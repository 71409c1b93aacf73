#include "history/renames.h"

#include "history/likeness.h"
#include "history/moves.h"
#include "source/live_graph/live_graph.h"
#include "util/buf.h"
#include "util/runtime.h"

/*
 * Pairing by likeness without scoring every pair. An added file is scored only against the few
 * deleted ones with which it shares the most *rare* lines, so the cost follows the number of files,
 * not its square. Lines that a crowd of deleted files share say nothing about any one of them.
 */

enum {
	CROWD = 64,
	SHORTLIST = 8,
	SCORE_BATCH = 16
};

typedef struct posting {
	uint32_t hash;
	uint32_t deleted;
	uint32_t bytes;
} posting;

typedef struct match {
	uint32_t rank; /* 0 in an empty slot */
	uint32_t closeness;
	uint32_t deleted;
	uint32_t added;
} match;

typedef struct tally {
	gb_ids bytes;   /* by deleted file; all zeros between two added files */
	gb_ids touched; /* where it is not zero */
} tally;

typedef struct search {
	gb_pairing *pairing;
	const gb_likeness *deleted;
	const gb_likeness *added;
	GB_ARRAY(posting) postings; /* by hash */
	GB_ARRAY(match) matches;    /* SHORTLIST for each added file */
	tally tallies[GB_MAX_JOBS];
} search;

static int compare_postings(const void *left, const void *right)
{
	const posting *a = left;
	const posting *b = right;

	return a->hash != b->hash ? GB_COMPARE(a->hash, b->hash) : GB_COMPARE(a->deleted, b->deleted);
}

static int index_deleted_files(search *self)
{
	for (uint32_t d = 0; d < self->pairing->deleted.count; d++) {
		const gb_signature *code = &self->deleted[d].code;

		if (self->pairing->deleted.items[d].partner != GB_NONE)
			continue;
		for (uint32_t i = 0; i < code->span_count; i++)
			GB_TRY(
			    GB_PUSH(&self->postings, (posting){code->spans[i].hash, d, code->spans[i].bytes}));
	}
	GB_SORT(&self->postings, compare_postings);
	return GB_OK;
}

static size_t first_posting(const search *self, uint32_t hash)
{
	size_t low = 0;
	size_t high = self->postings.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (self->postings.items[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int count_span(tally *shared, const search *self, gb_hashed_span span)
{
	const posting *postings = self->postings.items;
	const size_t count = self->postings.count;
	size_t i = first_posting(self, span.hash);

	if (i + CROWD < count && postings[i + CROWD].hash == span.hash)
		return GB_OK;
	for (; i < count && postings[i].hash == span.hash; i++) {
		if (shared->bytes.items[postings[i].deleted] == 0)
			GB_TRY(GB_PUSH(&shared->touched, postings[i].deleted));
		shared->bytes.items[postings[i].deleted] +=
		    GB_MAX(GB_MIN(span.bytes, postings[i].bytes), 1);
	}
	return GB_OK;
}

/* The best first. */
static int compare_matches(const void *left, const void *right)
{
	const match *a = left;
	const match *b = right;

	if (a->rank != b->rank)
		return GB_COMPARE(b->rank, a->rank);
	if (a->closeness != b->closeness)
		return GB_COMPARE(b->closeness, a->closeness);
	return a->added != b->added ? GB_COMPARE(a->added, b->added)
	                            : GB_COMPARE(a->deleted, b->deleted);
}

static void keep_if_better(match shortlist[SHORTLIST], match candidate)
{
	size_t slot = SHORTLIST;

	for (; slot > 0 && compare_matches(&candidate, &shortlist[slot - 1]) < 0; slot--) {
		if (slot < SHORTLIST)
			shortlist[slot] = shortlist[slot - 1];
	}
	if (slot < SHORTLIST)
		shortlist[slot] = candidate;
}

/* How many bytes two paths share at their start and at their end. */
static uint32_t closeness(const char *a, const char *b)
{
	const size_t a_size = strlen(a);
	const size_t b_size = strlen(b);
	uint32_t start = 0;
	uint32_t end = 0;

	while (a[start] != '\0' && a[start] == b[start])
		start++;
	while (start + end < GB_MIN(a_size, b_size) && a[a_size - end - 1] == b[b_size - end - 1])
		end++;
	return start + end;
}

static void fill_shortlist(match shortlist[SHORTLIST], tally *shared, const search *self,
                           uint32_t added)
{
	const gb_likeness *after = &self->added[added];

	for (size_t i = 0; i < shared->touched.count; i++) {
		const uint32_t deleted = shared->touched.items[i];
		const gb_likeness *before = &self->deleted[deleted];
		const uint64_t share = (uint64_t)shared->bytes.items[deleted] * GB_SCORE_FULL /
		                       GB_MAX(before->code.size, after->code.size);

		keep_if_better(shortlist, (match){1 + (uint32_t)share, closeness(before->path, after->path),
		                                  deleted, added});
		shared->bytes.items[deleted] = 0;
	}
	shared->touched.count = 0;
}

static int score_added_file(void *context, size_t index, unsigned worker, gb_error *err)
{
	search *self = context;
	const gb_likeness *after = &self->added[index];
	match *shortlist = &self->matches.items[index * SHORTLIST];
	tally *shared = &self->tallies[worker];

	(void)err;
	if (self->pairing->added.items[index].partner != GB_NONE)
		return GB_OK;
	GB_TRY(GB_RESIZE(&shared->bytes, self->pairing->deleted.count));
	for (uint32_t i = 0; i < after->code.span_count; i++)
		GB_TRY(count_span(shared, self, after->code.spans[i]));
	fill_shortlist(shortlist, shared, self, (uint32_t)index);
	for (size_t i = 0; i < SHORTLIST && shortlist[i].rank > 0; i++)
		shortlist[i].rank = gb_likeness_rank(&self->deleted[shortlist[i].deleted], after);
	return GB_OK;
}

static void join_best_first(search *self)
{
	GB_SORT(&self->matches, compare_matches);
	for (size_t i = 0; i < self->matches.count && self->matches.items[i].rank > 0; i++) {
		const match *best = &self->matches.items[i];

		if (self->pairing->deleted.items[best->deleted].partner == GB_NONE &&
		    self->pairing->added.items[best->added].partner == GB_NONE)
			gb_pairing_join(self->pairing, best->deleted, best->added);
	}
}

static int pair_by_likeness(gb_pairing *pairing, const gb_likeness *deleted,
                            const gb_likeness *added, unsigned jobs, gb_error *err)
{
	search self = {.pairing = pairing, .deleted = deleted, .added = added};
	int rc;

	GB_STEP(index_deleted_files(&self));
	GB_STEP(GB_RESIZE(&self.matches, pairing->added.count * SHORTLIST));
	GB_STEP(gb_parallel_for(pairing->added.count, SCORE_BATCH, jobs, score_added_file, &self, err));
	join_best_first(&self);
done:
	for (unsigned i = 0; i < jobs; i++) {
		GB_RELEASE(&self.tallies[i].bytes);
		GB_RELEASE(&self.tallies[i].touched);
	}
	GB_RELEASE(&self.postings);
	GB_RELEASE(&self.matches);
	return rc;
}

/* A short header whose guard and includes all name its directory keeps hardly a line in a move. */

enum {
	LEAST_WITNESSES = 2 /* files that must have made the same move */
};

typedef struct evidence {
	gb_moves moves;
	gb_table sources;       /* the directories that moved */
	gb_strings destination; /* for each, where most of its files went */
	gb_table added_paths;   /* numbered like the pairing's list */
} evidence;

static int gather(evidence *out, const gb_pairing *pairing)
{
	uint32_t id;

	for (size_t i = 0; i < pairing->added.count; i++) {
		const gb_candidate *added = &pairing->added.items[i];

		GB_TRY(gb_table_add_string(&id, &out->added_paths, added->path));
		if (added->partner != GB_NONE)
			GB_TRY(gb_moves_count_rename(
			    NULL, &out->moves,
			    (gb_rename){pairing->deleted.items[added->partner].path, added->path}));
	}
	gb_moves_sort(&out->moves);
	for (size_t i = 0; i < out->moves.list.count; i++) {
		const gb_directory_move *move = &out->moves.list.items[i];

		if (move->files < LEAST_WITNESSES)
			break;
		GB_TRY(gb_table_add_string(&id, &out->sources, move->from));
		if (id == out->destination.count)
			GB_TRY(GB_PUSH(&out->destination, move->to));
	}
	return GB_OK;
}

/* Tries the file's own directory first, then those above it. */
static void follow_move(gb_pairing *pairing, uint32_t deleted, const evidence *known, gb_buf *moved)
{
	const char *path = pairing->deleted.items[deleted].path;

	for (size_t size = strlen(path); size-- > 0;) {
		const uint32_t source = size == 0 || path[size - 1] == '/'
		                            ? gb_table_find(&known->sources, path, size)
		                            : GB_NONE;
		uint32_t added;

		if (source >= known->destination.count)
			continue;
		gb_buf_truncate(moved, 0);
		gb_buf_printf(moved, "%s%s", known->destination.items[source], path + size);
		added = gb_table_find_string(&known->added_paths, gb_buf_text(moved));
		if (added != GB_NONE && pairing->added.items[added].partner == GB_NONE) {
			gb_pairing_join(pairing, deleted, added);
			return;
		}
	}
}

static int pair_by_directory(gb_pairing *pairing)
{
	evidence known = {0};
	gb_buf moved = {0};
	int rc;

	GB_STEP(gather(&known, pairing));
	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		if (pairing->deleted.items[i].partner == GB_NONE)
			follow_move(pairing, i, &known, &moved);
	}
	rc = gb_buf_status(&moved);
done:
	gb_buf_release(&moved);
	gb_moves_release(&known.moves);
	gb_table_release(&known.sources);
	GB_RELEASE(&known.destination);
	gb_table_release(&known.added_paths);
	return rc;
}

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
	gb_reader *reader = gb_repo_reader(self->repo, self->first_worker + worker);
	gb_object blob;
	int rc;

	if (file->partner != GB_NONE)
		return GB_OK;
	rc = gb_object_read(&blob, reader, &file->blob, GB_OBJECT_BLOB,
	                    file->is_class ? file->place->file : file->path, err);
	if (rc == GB_EGIT && gb_blob_is_too_large_for_clone(reader, &file->blob))
		return GB_OK;
	GB_TRY(rc);
	rc = file->is_class
	         ? gb_likeness_of_class(&self->likenesses[index], file->path, blob.data, blob.size,
	                                file->place->first_line, file->place->last_line)
	         : gb_likeness_make(&self->likenesses[index], file->path, blob.data, blob.size);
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
	GB_STEP(pair_by_likeness(pairing, self->likenesses, self->likenesses + pairing->deleted.count,
	                         self->jobs, err));
	GB_STEP(join_namesakes(self, PASS_NAMESAKES));
	GB_STEP(pair_by_directory(pairing));
done:
	for (size_t i = 0; i < count; i++)
		gb_likeness_release(&self->likenesses[i]);
	free(self->likenesses);
	return rc;
}

/* Spells an instance with the new names of the classes in it. `old_names` numbers the deleted. */
static void respell(gb_buf *out, const char *name, const gb_pairing *pairing,
                    const gb_id_map *old_names)
{
	gb_buf_truncate(out, 0);
	for (size_t size; *name != '\0'; name += size) {
		uint32_t index;

		size = GB_MAX(strcspn(name, "<>,*&() "), 1);
		index = gb_id_map_get(old_names, name, size);
		if (index != GB_NONE && pairing->deleted.items[index].partner != GB_NONE)
			gb_buf_puts(out, pairing->added.items[pairing->deleted.items[index].partner].path);
		else
			gb_buf_add(out, name, size);
	}
}

static int index_names(gb_id_map *out, const gb_candidates *classes)
{
	for (uint32_t i = 0; i < classes->count; i++)
		GB_TRY(gb_id_map_put(out, classes->items[i].path, strlen(classes->items[i].path), i));
	return GB_OK;
}

static int pair_instances(gb_pairing *pairing)
{
	gb_id_map old_names = {0};
	gb_id_map new_names = {0};
	gb_buf name = {0};
	int rc;

	GB_STEP(index_names(&old_names, &pairing->deleted));
	GB_STEP(index_names(&new_names, &pairing->added));
	for (uint32_t i = 0; i < pairing->deleted.count; i++) {
		uint32_t added;

		if (pairing->deleted.items[i].partner != GB_NONE ||
		    strchr(pairing->deleted.items[i].path, '<') == NULL)
			continue;
		respell(&name, pairing->deleted.items[i].path, pairing, &old_names);
		added = gb_id_map_get(&new_names, gb_buf_text(&name), name.size);
		if (added != GB_NONE && pairing->added.items[added].partner == GB_NONE)
			gb_pairing_join(pairing, i, added);
	}
	rc = gb_buf_status(&name);
done:
	gb_id_map_release(&old_names);
	gb_id_map_release(&new_names);
	gb_buf_release(&name);
	return rc;
}

/* Lists the unpaired classes that have a text, under their names as paths: a::B is a/B. */
static int list_as_paths(gb_candidates *out, gb_ids *indexes, gb_arena *paths,
                         const gb_candidates *classes)
{
	for (uint32_t i = 0; i < classes->count; i++) {
		gb_candidate item = classes->items[i];
		char *path;

		if (item.partner != GB_NONE || item.place == NULL || item.place->first_line == 0)
			continue;
		GB_TRY(GB_ALLOCATED(path = gb_arena_strdup(paths, item.path)));
		for (char *at = path; (at = strstr(at, "::")) != NULL;) {
			*at++ = '/';
			memmove(at, at + 1, strlen(at));
		}
		item.path = path;
		GB_TRY(GB_PUSH(out, item));
		GB_TRY(GB_PUSH(indexes, i));
	}
	return GB_OK;
}

static int pair_classes(solver self, gb_error *err)
{
	gb_pairing *classes = self.pairing;
	gb_pairing texts = {0};
	gb_ids deleted = {0};
	gb_ids added = {0};
	gb_arena paths = {0};
	int rc;

	self.pairing = &texts;
	GB_STEP(list_as_paths(&texts.deleted, &deleted, &paths, &classes->deleted));
	GB_STEP(list_as_paths(&texts.added, &added, &paths, &classes->added));
	if (!gb_pairing_is_trivial(&texts))
		GB_STEP(pair_changed_files(&self, err));
	for (size_t i = 0; i < deleted.count; i++) {
		if (texts.deleted.items[i].partner < added.count)
			gb_pairing_join(classes, deleted.items[i], added.items[texts.deleted.items[i].partner]);
	}
	rc = pair_instances(classes);
done:
	gb_pairing_release(&texts);
	GB_RELEASE(&deleted);
	GB_RELEASE(&added);
	gb_arena_release(&paths);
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
	if (pairing->added.items[0].is_class)
		return pair_classes(self, err);
	GB_TRY(join_namesakes(&self, PASS_IDENTICAL));
	GB_TRY(join_on_tail(&self, PASS_IDENTICAL, 0));
	if (!has_unpaired(&pairing->deleted) || !has_unpaired(&pairing->added))
		return GB_OK;
	return pair_changed_files(&self, err);
}

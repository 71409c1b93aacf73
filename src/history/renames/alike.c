/*
 * Pairing by likeness without scoring every pair. An added file is scored only against the few
 * deleted ones with which it shares the most *rare* lines, so the cost follows the number of files,
 * not its square. Lines that a crowd of deleted files share say nothing about any one of them.
 */
#include "history/renames/internal.h"

#include "util/parallel.h"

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

static int count_span(tally *shared, const search *self, gb_span span)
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

int gb_pair_by_likeness(gb_pairing *pairing, const gb_likeness *deleted, const gb_likeness *added,
                        unsigned jobs, gb_error *err)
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

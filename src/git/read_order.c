#include "git/read_order.h"

#include "git/pack_order.h"

enum {
	FEWEST_ORDERED = 32, /* fewer are not worth opening the indexes */
	BATCHES_PER_JOB = 16
};

typedef struct ranked_item {
	uint64_t rank;
	size_t index;
} ranked_item;

typedef struct ordered_loop {
	const gb_reading_loop *loop;
	GB_ARRAY(ranked_item) items;
} ordered_loop;

static int compare_items(const void *left, const void *right)
{
	const ranked_item *a = left;
	const ranked_item *b = right;

	return a->rank != b->rank ? GB_COMPARE(a->rank, b->rank) : GB_COMPARE(a->index, b->index);
}

static int run_item(void *context, size_t index, unsigned worker, gb_error *err)
{
	const ordered_loop *self = context;

	return self->loop->body(self->loop->context, self->items.items[index].index, worker, err);
}

int gb_parallel_read(gb_repo *repo, const gb_reading_loop *loop, gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(repo)->jobs;
	const size_t batch = loop->count / jobs / BATCHES_PER_JOB;
	ordered_loop self = {.loop = loop};
	int rc;

	if (loop->count < FEWEST_ORDERED)
		return gb_parallel_for(loop->count, batch, jobs, loop->body, loop->context, err);
	GB_TRY(GB_RESIZE(&self.items, loop->count));
	for (size_t i = 0; i < loop->count; i++) {
		const gb_oid *id = loop->object(loop->context, i);

		self.items.items[i] = (ranked_item){id != NULL ? gb_object_rank(repo, id) : 0, i};
	}
	GB_SORT(&self.items, compare_items);
	rc = gb_parallel_for(loop->count, batch, jobs, run_item, &self, err);
	GB_RELEASE(&self.items);
	return rc;
}

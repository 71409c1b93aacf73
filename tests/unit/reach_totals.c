/* The totals of a changing random graph against a search from every root. */
#include "graph/reach_totals.h"
#include "support/harness.h"

#include <string.h>

enum {
	NODES = 300,
	MOST_TARGETS = 6,
	MOST_SKIPS = 24,
	STEPS = 150
};

typedef struct file {
	gb_ids targets;
	gb_skips *skips;
	uint32_t size;
	uint32_t roles;
} file;

typedef struct world {
	uint64_t seed;
	uint32_t skipping; /* of four roots */
	file files[NODES];
	gb_reach_totals totals;
} world;

static void put(world *self, uint32_t node)
{
	const file *one = &self->files[node];
	const gb_outline outline = {one->targets.items, one->skips->count > 0 ? one->skips : NULL,
	                            (uint32_t)one->targets.count, one->size, one->roles};

	assert_ok(gb_reach_totals_put(&self->totals, node, outline), NULL);
}

/* Most edges lead down, and many to the bottom. */
static void add_target(world *self, uint32_t node)
{
	gb_ids *targets = &self->files[node].targets;
	const uint32_t kind = test_random(&self->seed, 40);
	const uint32_t to = test_random(&self->seed, kind == 0   ? GB_MIN(node + 30, (uint32_t)NODES)
	                                             : kind < 15 ? node / 16 + 1
	                                                         : node + 1);

	if (targets->count == MOST_TARGETS ||
	    gb_outline_has(&(gb_outline){.targets = targets->items, .count = (uint32_t)targets->count},
	                   to))
		return;
	assert_ok(GB_PUSH(targets, to), NULL);
	GB_SORT(targets, gb_compare_ids);
}

/* Skips one more edge below the root, or one fewer. A skip may outlast its edge. */
static void change_skips(world *self, uint32_t root)
{
	gb_skips *skips = self->files[root].skips;
	gb_skip skip = {root, root};

	if (root % 4 >= self->skipping)
		return;
	for (uint32_t left = 1 + test_random(&self->seed, 3); left > 0; left--) {
		const gb_ids *targets = &self->files[skip.to].targets;

		if (targets->count > 0)
			skip = (gb_skip){skip.to,
			                 targets->items[test_random(&self->seed, (uint32_t)targets->count)]};
	}
	if (skips->count < MOST_SKIPS && !gb_skips_have(skips, skip.from, skip.to))
		skips->items[skips->count++] = skip;
	else
		skips->items[0] = skips->items[--skips->count];
	gb_skips_sort(skips->items, skips->count);
}

static void edit(world *self, uint32_t node)
{
	file *one = &self->files[node];
	const uint32_t kind = test_random(&self->seed, 10);

	if (kind < 4) {
		add_target(self, node);
	} else if (kind < 6 && one->targets.count > 0) {
		one->targets.items[0] = one->targets.items[--one->targets.count];
		GB_SORT(&one->targets, gb_compare_ids);
	} else if (kind == 6) {
		one->size = test_random(&self->seed, 100);
	} else if (kind == 7) {
		one->roles = test_random(&self->seed, 4);
	} else {
		change_skips(self, node);
	}
	put(self, node);
}

static uint64_t search(bool reached[NODES], const world *self, uint32_t root, uint32_t node)
{
	const file *one = &self->files[node];
	uint64_t sum = one->size;

	reached[node] = true;
	for (size_t i = 0; i < one->targets.count; i++) {
		if (!reached[one->targets.items[i]] &&
		    !gb_skips_have(self->files[root].skips, node, one->targets.items[i]))
			sum += search(reached, self, root, one->targets.items[i]);
	}
	return sum;
}

static void assert_true_totals(world *self, const uint32_t *asked, size_t count)
{
	uint32_t sources[NODES] = {0};
	uint64_t behind[NODES] = {0};
	uint64_t told[NODES] = {0};
	uint64_t total = 0;

	for (uint32_t root = 0; root < NODES; root++) {
		const uint32_t roles = self->files[root].roles;
		bool reached[NODES] = {false};
		const uint64_t sum = roles != 0 ? search(reached, self, root, root) : 0;

		assert_int_equal(self->totals.sums.items[root], sum);
		total += (roles & GB_ROLE_COUNTED) != 0 ? sum : 0;
		for (uint32_t node = 0; roles != 0 && node < NODES; node++) {
			sources[node] += reached[node] && (roles & GB_ROLE_COUNTED) != 0;
			behind[node] += reached[node] && (roles & GB_ROLE_UNIT) != 0 ? sum : 0;
		}
	}
	assert_int_equal(self->totals.total, total);
	assert_memory_equal(self->totals.sources[GB_NEW].items, sources, sizeof sources);
	assert_ok(gb_reach_totals_behind(told, &self->totals, asked, count), NULL);
	for (size_t i = 0; i < count; i++)
		assert_int_equal(told[i], behind[asked[i]]);
}

static void release(world *self)
{
	for (uint32_t node = 0; node < NODES; node++) {
		GB_RELEASE(&self->files[node].targets);
		free(self->files[node].skips);
	}
	gb_reach_totals_release(&self->totals);
}

static void follow(uint64_t seed)
{
	world self = {.seed = seed, .skipping = seed % 5, .totals = {.keeps_sums = true}};
	uint32_t edited[NODES];

	assert_ok(gb_reach_totals_reserve(&self.totals, NODES), NULL);
	for (uint32_t node = 0; node < NODES; node++) {
		self.files[node] = (file){.skips = calloc(1, gb_skips_size(MOST_SKIPS)),
		                          .size = node,
		                          .roles = node > NODES / 2 ? GB_ROLE_UNIT | GB_ROLE_COUNTED : 0};
		assert_non_null(self.files[node].skips);
		for (uint32_t left = test_random(&self.seed, MOST_TARGETS); left > 0; left--)
			add_target(&self, node);
		change_skips(&self, node);
		put(&self, node);
	}
	for (uint32_t step = 0; step < STEPS; step++) {
		const uint32_t count = step % 50 == 49 ? NODES : 1 + test_random(&self.seed, 5);

		for (uint32_t i = 0; i < count; i++)
			edit(&self, edited[i] = test_random(&self.seed, NODES));
		assert_ok(gb_reach_totals_update(&self.totals), NULL);
		assert_true_totals(&self, edited, count);
	}
	release(&self);
}

static void totals_follow_every_edit(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= 15; seed++)
		follow(seed);
}

/* Three chains: one that comes and goes, one that ends in the hub, and one for the other roots. */
static void switch_chain(uint32_t roots_behind_hub)
{
	const uint32_t hub = 100;
	const uint32_t other_chain = 120;
	const uint32_t first_root = 150;
	world self = {.totals = {.keeps_sums = true}};

	assert_ok(gb_reach_totals_reserve(&self.totals, NODES), NULL);
	for (uint32_t node = 0; node < NODES; node++) {
		const uint32_t top = node < first_root + roots_behind_hub ? other_chain : first_root;

		self.files[node] = (file){.skips = calloc(1, gb_skips_size(0)),
		                          .size = node,
		                          .roles = node >= first_root ? GB_ROLE_UNIT | GB_ROLE_COUNTED : 0};
		assert_non_null(self.files[node].skips);
		if (node != 0 && node != other_chain)
			assert_ok(GB_PUSH(&self.files[node].targets, (node < first_root ? node : top) - 1),
			          NULL);
		put(&self, node);
	}
	for (uint32_t step = 0; step < 3; step++) {
		self.files[hub].targets.count = step % 2;
		put(&self, hub);
		assert_ok(gb_reach_totals_update(&self.totals), NULL);
		assert_true_totals(&self, &hub, 1);
	}
	release(&self);
}

/* The number of roots decides between searching, flowing up and descending. */
static void totals_follow_more_nodes_than_a_mask_has_bits(void **state)
{
	(void)state;
	for (uint32_t roots = 1; roots < 150; roots += 12)
		switch_chain(roots);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
	    cmocka_unit_test(totals_follow_every_edit),
	    cmocka_unit_test(totals_follow_more_nodes_than_a_mask_has_bits)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "draw/cycles.h"

/* The search is quadratic, and a larger picture has no readable order anyway. */
enum {
	MOST_NODES = 300
};

typedef struct balance {
	uint64_t entering; /* from nodes that are not placed yet */
	uint64_t leaving;
	bool placed;
	uint32_t position;
} balance;

static bool belongs_higher(const balance *a, const balance *b)
{
	return a->entering * (b->leaving + 1) < b->entering * (a->leaving + 1);
}

static uint32_t find_highest(const balance *nodes, size_t count)
{
	uint32_t best = GB_NONE;

	for (uint32_t node = 0; node < count; node++) {
		if (!nodes[node].placed && (best == GB_NONE || belongs_higher(&nodes[node], &nodes[best])))
			best = node;
	}
	return best;
}

static void place(const gb_layout_input *picture, balance *nodes, uint32_t node)
{
	nodes[node].placed = true;
	for (size_t i = 0; i < picture->edges.count; i++) {
		const gb_layout_edge *arrow = &picture->edges.items[i];

		if (arrow->tail == node)
			nodes[arrow->head].entering -= arrow->edge->count;
		if (arrow->head == node)
			nodes[arrow->tail].leaving -= arrow->edge->count;
	}
}

/* What stands above all cycles goes last, or the walk would enter them at the bottom. */
static void find_positions(balance *nodes, const gb_layout_input *picture)
{
	uint32_t first = 0;
	uint32_t last = (uint32_t)picture->nodes.count;

	for (size_t i = 0; i < picture->edges.count; i++) {
		const gb_layout_edge *arrow = &picture->edges.items[i];

		nodes[arrow->tail].leaving += arrow->edge->count;
		nodes[arrow->head].entering += arrow->edge->count;
	}
	while (first < last) {
		const uint32_t node = find_highest(nodes, picture->nodes.count);

		nodes[node].position = first == 0 && nodes[node].entering == 0 ? --last : first++;
		place(picture, nodes, node);
	}
}

static int compare_numbers(const void *a, const void *b)
{
	return GB_COMPARE(((const gb_layout_node *)a)->number, ((const gb_layout_node *)b)->number);
}

int gb_layout_order_by_weight(gb_layout_input *picture)
{
	const size_t count = picture->nodes.count;
	balance *nodes;

	if (count > MOST_NODES)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(nodes = gb_calloc(count, sizeof *nodes)));
	find_positions(nodes, picture);
	for (size_t i = 0; i < count; i++)
		picture->nodes.items[i].number = nodes[i].position + 1;
	GB_SORT(&picture->nodes, compare_numbers);
	for (size_t i = 0; i < picture->edges.count; i++) {
		picture->edges.items[i].tail = nodes[picture->edges.items[i].tail].position;
		picture->edges.items[i].head = nodes[picture->edges.items[i].head].position;
	}
	free(nodes);
	return GB_OK;
}

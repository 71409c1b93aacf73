/*
 * A directory map names the ends of an edge only by Doxygen's numbers, as in
 * dir_000003_000001.html. Without the SVG or that page, the maps together still tell which
 * directory has which number. Four rules narrow each number's candidates, the surest first:
 *
 *   1. The directory is a node of every map that the number occurs in.
 *   2. No two numbers are one directory.
 *   3. An edge's count stands next to its arrowhead.
 *   4. Graphviz writes an edge after its ends, so the node just before it is one of them.
 *
 * If the edge 3 -> 1 is in a map of {app, core} and 1 -> 2 in a map of {core, util}, rule 1 makes 1
 * core. Rule 2 then leaves app for 3 and util for 2.
 */
#include "doxygen/site/pages.h"

#include <math.h>
#include <stdio.h>

typedef struct number {
	gb_ids candidates; /* pages */
	uint32_t last_map;
} number;

typedef struct edge_clue {
	uint32_t ends[2];   /* numbers: the dependant, and what it uses */
	uint32_t neighbour; /* the page of the node just before, or GB_NONE */
	uint32_t nearest;   /* the page of the node that is clearly nearest to the count, or GB_NONE */
} edge_clue;

typedef struct puzzle {
	gb_table pages;
	gb_table values; /* of the numbers; it numbers `numbers` */
	GB_ARRAY(number) numbers;
	GB_ARRAY(edge_clue) clues;
	gb_ids map_pages; /* of each shape of the present map, and last its subject */
	bool progress;
} puzzle;

static bool holds(const gb_ids *ids, uint32_t id)
{
	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i] == id)
			return true;
	return false;
}

static int add_page(puzzle *self, gb_buf *page)
{
	uint32_t id = GB_NONE;
	int rc = gb_buf_status(page);

	if (rc >= 0 && page->size > 0)
		rc = gb_table_add_string(&id, &self->pages, page->data);
	gb_buf_release(page);
	return rc < 0 ? rc : GB_PUSH(&self->map_pages, id);
}

static int meet_number(uint32_t *id, puzzle *self, uint32_t value, uint32_t map)
{
	const int is_new = gb_table_add(id, &self->values, &value, sizeof value);
	gb_ids *candidates;
	size_t kept = 0;

	GB_TRY(is_new);
	GB_TRY(GB_RESIZE(&self->numbers, gb_table_count(&self->values)));
	candidates = &self->numbers.items[*id].candidates;
	for (size_t i = 0; is_new && i < self->map_pages.count; i++)
		if (self->map_pages.items[i] != GB_NONE && !holds(candidates, self->map_pages.items[i]))
			GB_TRY(GB_PUSH(candidates, self->map_pages.items[i]));
	if (!is_new && self->numbers.items[*id].last_map != map) {
		for (size_t i = 0; i < candidates->count; i++)
			if (holds(&self->map_pages, candidates->items[i]))
				candidates->items[kept++] = candidates->items[i];
		candidates->count = kept;
	}
	self->numbers.items[*id].last_map = map;
	return GB_OK;
}

static float distance(gb_box label, gb_box node)
{
	const float x = (label.left + label.right) / 2;
	const float y = (label.top + label.bottom) / 2;

	return hypotf(fmaxf(fmaxf(node.left - x, x - node.right), 0),
	              fmaxf(fmaxf(node.top - y, y - node.bottom), 0));
}

static uint32_t nearest_page(const puzzle *self, const gb_graph_file *map, gb_box label)
{
	/* labeldistance = 1.5 is 20 pixels from the arrow's tip. */
	const float reach = 24;
	uint32_t nearest = GB_NONE;

	for (size_t i = 0; i < map->shapes.count; i++) {
		if (map->shapes.items[i].type != GB_SHAPE_NODE ||
		    distance(label, map->shapes.items[i].box) > reach)
			continue;
		if (nearest != GB_NONE)
			return GB_NONE;
		nearest = self->map_pages.items[i];
	}
	return nearest;
}

static int read_map(puzzle *self, const gb_graph_file *map, const char *stem, uint32_t graph)
{
	gb_buf page = {0};
	uint32_t neighbour = GB_NONE;

	self->map_pages.count = 0;
	for (size_t i = 0; i < map->shapes.count; i++) {
		if (map->shapes.items[i].type == GB_SHAPE_NODE)
			gb_page_of_link(&page, map->shapes.items[i].href);
		GB_TRY(add_page(self, &page));
	}
	gb_page_of_stem(&page, stem);
	GB_TRY(add_page(self, &page));
	for (size_t i = 0; i < map->shapes.count; i++) {
		const gb_shape *shape = &map->shapes.items[i];
		edge_clue clue = {.neighbour = neighbour};
		uint32_t values[2];

		if (shape->type == GB_SHAPE_NODE)
			neighbour = self->map_pages.items[i];
		if (shape->box.right == 0 || !gb_edge_page_numbers(values, shape->href))
			continue;
		GB_TRY(meet_number(&clue.ends[0], self, values[0], graph));
		GB_TRY(meet_number(&clue.ends[1], self, values[1], graph));
		clue.nearest = nearest_page(self, map, shape->box);
		GB_TRY(GB_PUSH(&self->clues, clue));
		neighbour = GB_NONE;
	}
	return GB_OK;
}

static void settle(puzzle *self, gb_ids *candidates, uint32_t page)
{
	if (candidates->count > 1 && holds(candidates, page)) {
		candidates->items[0] = page;
		candidates->count = 1;
		self->progress = true;
	}
}

static int eliminate(puzzle *self)
{
	bool *taken = gb_calloc(gb_table_count(&self->pages), sizeof *taken);

	GB_TRY(GB_ALLOCATED(taken));
	for (size_t i = 0; i < self->numbers.count; i++)
		if (self->numbers.items[i].candidates.count == 1)
			taken[self->numbers.items[i].candidates.items[0]] = true;
	for (size_t i = 0; i < self->numbers.count; i++) {
		gb_ids *candidates = &self->numbers.items[i].candidates;
		size_t kept = 0;

		if (candidates->count <= 1)
			continue;
		for (size_t j = 0; j < candidates->count; j++)
			if (!taken[candidates->items[j]])
				candidates->items[kept++] = candidates->items[j];
		self->progress |= kept < candidates->count;
		candidates->count = kept;
	}
	free(taken);
	return GB_OK;
}

/*
 * Rules 3 and 4. The node before an edge is not always one of its ends, since the subject has no
 * area. So it is taken as the dependant only once the other end is known to be another node.
 */
static void follow_clue(puzzle *self, const edge_clue *clue, bool by_order)
{
	gb_ids *from = &self->numbers.items[clue->ends[0]].candidates;
	gb_ids *to = &self->numbers.items[clue->ends[1]].candidates;

	if (!by_order)
		settle(self, to, clue->nearest);
	else if (to->count == 1 && to->items[0] != clue->neighbour)
		settle(self, from, clue->neighbour);
}

/* The surer steps first: a weaker one runs only when they are stuck. */
static int solve(puzzle *self)
{
	do {
		self->progress = false;
		GB_TRY(eliminate(self));
		for (int by_order = 0; by_order < 2 && !self->progress; by_order++)
			for (size_t i = 0; i < self->clues.count; i++)
				follow_clue(self, &self->clues.items[i], by_order);
	} while (self->progress);
	return GB_OK;
}

typedef struct number_text {
	char text[16];
} number_text;

static number_text spell(uint32_t value)
{
	number_text out;

	snprintf(out.text, sizeof out.text, "%u", value);
	return out;
}

static int remember_solution(gb_site *site, const puzzle *self)
{
	for (uint32_t i = 0; i < self->numbers.count; i++) {
		const gb_ids *candidates = &self->numbers.items[i].candidates;
		uint32_t value;

		memcpy(&value, gb_table_key(&self->values, i), sizeof value);
		if (candidates->count == 1)
			GB_TRY(gb_site_remember(site, &site->page_of_number, spell(value).text,
			                        gb_table_key(&self->pages, candidates->items[0])));
	}
	return GB_OK;
}

static int learn_numbers(gb_site *site, gb_error *err)
{
	/* Keeps the quadratic steps small; no real directory has so many neighbours. */
	const size_t most_areas = 5000;
	puzzle self = {0};
	int rc;

	for (uint32_t graph = 0; graph < site->graphs.count; graph++) {
		const gb_graph_file *map = NULL;

		if (site->graphs.items[graph].named_kind == GB_DOXYGEN_DIRECTORY)
			GB_STEP(gb_site_graph_file(&map, site, graph, GB_FILE_MAP, err));
		if (map != NULL && map->shapes.count <= most_areas)
			GB_STEP(read_map(&self, map, site->graphs.items[graph].stem, graph));
	}
	GB_STEP(solve(&self));
	GB_STEP(remember_solution(site, &self));
	site->numbers_known = true;
done:
	for (size_t i = 0; i < self.numbers.count; i++)
		GB_RELEASE(&self.numbers.items[i].candidates);
	GB_RELEASE(&self.numbers);
	GB_RELEASE(&self.clues);
	GB_RELEASE(&self.map_pages);
	gb_table_release(&self.pages);
	gb_table_release(&self.values);
	return rc;
}

int gb_site_page_of_number(const char **out, gb_site *site, uint32_t value, gb_error *err)
{
	if (!site->numbers_known)
		GB_TRY(learn_numbers(site, err));
	*out = gb_site_recall(site, &site->page_of_number, spell(value).text);
	return GB_OK;
}

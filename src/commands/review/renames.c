/*
 * A rename is no dependency change. A name that only the old site has is one that only the new site
 * has if they share a page, or if they alone have exactly the same neighbours.
 */
#include "commands/review/internal.h"
#include "util/path.h"

#include <xxhash.h>

typedef struct candidate {
	uint64_t key;
	gb_side side;
	uint32_t name;
} candidate;

typedef GB_ARRAY(candidate) candidates;

typedef struct neighbourhood {
	uint64_t hash;
	uint32_t edges;
} neighbourhood;

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return XXH3_64bits_withSeed(text, strlen(text), seed);
}

bool gb_facts_is_unmatched(const gb_facts *facts, gb_side side, uint32_t name)
{
	const gb_node_facts *node = gb_facts_node(facts, side, name);

	return node->drawn && !node->external && node->twin == name &&
	       !gb_facts_node(facts, gb_other_side(side), name)->drawn;
}

void gb_facts_join(gb_facts *facts, uint32_t old_name, uint32_t new_name)
{
	gb_facts_node(facts, GB_OLD, old_name)->twin = new_name;
	gb_facts_node(facts, GB_NEW, new_name)->twin = old_name;
}

static int compare_candidates(const void *left, const void *right)
{
	const candidate *a = left;
	const candidate *b = right;

	return a->key != b->key ? GB_COMPARE(a->key, b->key) : GB_COMPARE(a->side, b->side);
}

static const char *last_component(const char *name)
{
	const char *last = gb_path_basename(name);

	for (const char *at = name; *at != '\0' && *at != '<'; at++)
		if (at[0] == ':' && at[1] == ':')
			last = at + 2;
	return last;
}

/* Many classes have the same base and members, so their neighbours alone prove too little. */
static bool is_convincing(const gb_facts *facts, const uint32_t names[2], uint32_t edges)
{
	const char *old_name = gb_table_key(&facts->names, names[GB_OLD]);
	const char *new_name = gb_table_key(&facts->names, names[GB_NEW]);
	const char *brief = gb_facts_node(facts, GB_OLD, names[GB_OLD])->tooltip;

	if (strcmp(last_component(old_name), last_component(new_name)) == 0)
		return facts->family != GB_FAMILY_CLASSES ||
		       strcmp(gb_facts_node(facts, GB_OLD, names[GB_OLD])->page,
		              gb_facts_node(facts, GB_NEW, names[GB_NEW])->page) != 0;
	if (edges >= 2 && brief[0] != '\0' &&
	    strcmp(brief, gb_facts_node(facts, GB_NEW, names[GB_NEW])->tooltip) == 0)
		return facts->family != GB_FAMILY_CLASSES ||
		       (!strchr(old_name, '<') && !strchr(new_name, '<'));
	return edges >= 3 && facts->family == GB_FAMILY_FILES &&
	       strcmp(gb_path_extension(old_name), gb_path_extension(new_name)) == 0;
}

/* Joins the names that are the only two with their key. */
static void join_unique(gb_facts *facts, candidates *list, const neighbourhood *around)
{
	GB_SORT(list, compare_candidates);
	for (size_t start = 0, end = 0; start < list->count; start = end) {
		const candidate *first = &list->items[start];
		uint32_t names[2];

		while (end < list->count && list->items[end].key == first->key)
			end++;
		if (end - start != 2 || first[0].side == first[1].side)
			continue;
		names[GB_OLD] = first[0].name;
		names[GB_NEW] = first[1].name;
		if (around != NULL && !is_convincing(facts, names, around[first->name].edges))
			continue;
		gb_facts_join(facts, names[GB_OLD], names[GB_NEW]);
	}
	list->count = 0;
}

static int key_by_page(candidates *list, const gb_facts *facts, gb_side side)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const char *page = gb_facts_node(facts, side, name)->page;

		if (gb_facts_is_unmatched(facts, side, name) && gb_page_is_stable(page))
			GB_TRY(GB_PUSH(list, (candidate){hash_text(page, 0), side, name}));
	}
	return GB_OK;
}

/* The instances of a template share its page, so a class's page only confirms a guess. */
static void undo_instances(gb_facts *facts)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		gb_node_facts *before = gb_facts_node(facts, GB_OLD, name);
		gb_node_facts *after = gb_facts_node(facts, GB_NEW, before->twin);

		if (before->twin != name && !before->guessed && !after->guessed &&
		    (strchr(gb_table_key(&facts->names, name), '<') ||
		     strchr(gb_table_key(&facts->names, before->twin), '<'))) {
			after->twin = before->twin;
			before->twin = name;
		}
	}
}

/* A neighbour that may itself be renamed counts by what a move would leave of its name. */
static void add_neighbour(neighbourhood *around, const gb_facts *facts, gb_side side, uint32_t name,
                          uint32_t neighbour, bool outward)
{
	const uint32_t newer = side == GB_OLD ? gb_facts_node(facts, side, neighbour)->twin : neighbour;
	const char *text = gb_table_key(&facts->names, newer);

	if (!gb_facts_is_unmatched(facts, side, name))
		return;
	if (gb_facts_is_unmatched(facts, side, neighbour))
		text = facts->family == GB_FAMILY_FILES ? "" : last_component(text);
	around[name].hash += hash_text(text, outward);
	around[name].edges++;
}

static void add_neighbours(neighbourhood *around, const gb_facts *facts, gb_side side,
                           uint32_t from, uint32_t to)
{
	add_neighbour(around, facts, side, from, to, true);
	add_neighbour(around, facts, side, to, from, false);
}

/* A map without edges still says which nodes its root leads to. */
static void add_map_neighbours(neighbourhood *around, const gb_facts *facts, gb_side side,
                               const gb_doxygen_graph *generated)
{
	const uint32_t root = gb_facts_name(facts, generated, generated->root);

	for (uint32_t node = 0; node < gb_graph_size(generated->graph); node++)
		if (node != generated->root)
			add_neighbours(around, facts, side, root, gb_facts_name(facts, generated, node));
}

static void hash_neighbourhoods(neighbourhood *around, const gb_facts *facts, gb_side side)
{
	const gb_site_facts *site = &facts->sides[side];

	for (size_t i = 0; i < site->edges.count; i++)
		add_neighbours(around, facts, side, site->edges.items[i].from, site->edges.items[i].to);
	for (size_t i = 0; i < site->graphs.count; i++) {
		const gb_doxygen_graph *generated = site->graphs.items[i];
		const uint32_t root =
		    generated->root != GB_NONE ? gb_facts_name(facts, generated, generated->root) : GB_NONE;

		if (root != GB_NONE && site->edges.count == 0)
			add_map_neighbours(around, facts, side, generated);
		/* Of the neighbours that a map does not name, it still says that there are some. */
		if (root != GB_NONE && generated->nameless > 0 &&
		    gb_facts_is_unmatched(facts, side, root)) {
			around[root].hash += hash_text("", generated->kind);
			around[root].edges++;
		}
	}
}

static int key_by_neighbours(candidates *list, const gb_site_review *review, const gb_facts *facts,
                             gb_side side, const neighbourhood *around, bool by_name)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const char *page = gb_facts_node(facts, side, name)->page;
		const char *last = last_component(gb_table_key(&facts->names, name));
		/* One whose page is still there was not renamed: it only left the graphs. */
		const bool stays = facts->family != GB_FAMILY_FUNCTIONS && gb_page_is_stable(page) &&
		                   gb_site_has_page(review->sites[gb_other_side(side)], page);

		if (gb_facts_is_unmatched(facts, side, name) && page[0] != '\0' && !stays &&
		    (around[name].edges > 0 || facts->family == GB_FAMILY_DIRECTORIES))
			GB_TRY(GB_PUSH(
			    list, (candidate){hash_text(by_name ? last : "", around[name].hash), side, name}));
	}
	return GB_OK;
}

bool gb_facts_is_renamed(const gb_facts *facts, gb_side side, uint32_t name)
{
	const gb_node_facts *node = gb_facts_node(facts, side, name);
	const gb_node_facts *twin = gb_facts_node(facts, gb_other_side(side), node->twin);
	const bool same_page = strcmp(node->page, twin->page) == 0;
	const bool is_path = facts->family == GB_FAMILY_FILES || facts->family == GB_FAMILY_DIRECTORIES;

	if (node->twin == name || node->built_elsewhere)
		return false;
	if (node->guessed || twin->guessed)
		return !same_page && strcmp(last_component(gb_table_key(&facts->names, name)),
		                            last_component(gb_table_key(&facts->names, node->twin))) != 0;
	return is_path || !same_page;
}

int gb_facts_find_renames(gb_site_review *self, gb_facts *facts)
{
	/* A name that is unmatched is so on one side only, so both sides can share this. */
	neighbourhood *around = gb_calloc(gb_table_count(&facts->names), sizeof *around);
	candidates list = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(around));
	if (facts->family == GB_FAMILY_FILES || facts->family == GB_FAMILY_DIRECTORIES)
		GB_STEP(gb_facts_find_moves(facts));
	if (facts->family == GB_FAMILY_FILES)
		GB_STEP(gb_facts_follow_sources(self, facts));
	GB_STEP(key_by_page(&list, facts, GB_OLD));
	GB_STEP(key_by_page(&list, facts, GB_NEW));
	join_unique(facts, &list, NULL);
	if (facts->family == GB_FAMILY_CLASSES)
		undo_instances(facts);
	hash_neighbourhoods(around, facts, GB_OLD);
	hash_neighbourhoods(around, facts, GB_NEW);
	for (int by_name = 1; by_name >= 0; by_name--) {
		GB_STEP(key_by_neighbours(&list, self, facts, GB_OLD, around, by_name));
		GB_STEP(key_by_neighbours(&list, self, facts, GB_NEW, around, by_name));
		join_unique(facts, &list, around);
	}
done:
	free(around);
	GB_RELEASE(&list);
	return rc;
}

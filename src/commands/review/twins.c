/*
 * A name that only one site draws is unmatched. Four kinds of evidence make twins of an old and a
 * new unmatched name, the surest first. Only the first needs the sources.
 *
 *   1. The sources, whose history shows that a file or a directory moved.
 *   2. Moved trees. Names with the same base name vote for the prefixes in which they differ:
 *      src/a.h, lib/a.h and src/io/b.h, lib/io/b.h are two votes for src/ -> lib/. A prefix with
 *      two votes or more is applied to every name. If it is absolute and covers most names, only
 *      the folder of the build changed, and nothing was renamed.
 *   3. The page. The two names, and no others, link to the same page.
 *   4. The neighbours. The two names, and no others, have exactly the same edges:
 *
 *        old:  main.c -> util.h  -> <stdio.h>, log.h
 *        new:  main.c -> tools.h -> <stdio.h>, log.h      util.h became tools.h
 *
 *      Few edges prove little: see is_convincing().
 */
#include "commands/review/twins.h"

#include "cause/cause.h"
#include "util/path.h"
#include "util/text.h"

#include <xxhash.h>

static bool is_unmatched(const gb_facts *facts, gb_side side, uint32_t name)
{
	const gb_node_facts *node = gb_facts_node(facts, side, name);

	return node->drawn && !node->external && node->twin == name &&
	       !gb_facts_node(facts, gb_other_side(side), name)->drawn;
}

static void make_twins(gb_facts *facts, uint32_t old_name, uint32_t new_name)
{
	gb_facts_node(facts, GB_OLD, old_name)->twin = new_name;
	gb_facts_node(facts, GB_NEW, new_name)->twin = old_name;
}

enum {
	MOST_MOVES = 32
};

/* The names of both sides, chained by base name. */
typedef struct namesakes {
	gb_table base_names;
	gb_ids first;
	gb_ids next;
} namesakes;

static int chain_names(namesakes *self, const gb_facts *facts)
{
	GB_TRY(GB_RESIZE(&self->next, gb_table_count(&facts->names)));
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		uint32_t id;

		GB_TRY(gb_table_add_string(&id, &self->base_names,
		                           gb_path_basename(gb_facts_text(facts, name))));
		if (id == self->first.count)
			GB_TRY(GB_PUSH(&self->first, GB_NONE));
		self->next.items[name] = self->first.items[id];
		self->first.items[id] = name;
	}
	return GB_OK;
}

static uint32_t first_namesake(const namesakes *self, const char *path)
{
	const uint32_t id = gb_table_find_string(&self->base_names, gb_path_basename(path));

	return id != GB_NONE ? self->first.items[id] : GB_NONE;
}

/* The one unmatched whole name that this side has with the base name of `path`, or GB_NONE. */
static uint32_t only_namesake(const namesakes *self, const gb_facts *facts, gb_side side,
                              const char *path)
{
	uint32_t found = GB_NONE;

	for (uint32_t name = first_namesake(self, path); name != GB_NONE;
	     name = self->next.items[name]) {
		if (!is_unmatched(facts, side, name) || gb_facts_node(facts, side, name)->guessed)
			continue;
		if (found != GB_NONE)
			return GB_NONE;
		found = name;
	}
	return found;
}

typedef struct move_votes {
	gb_table prefixes; /* the old and the new, each with its NUL */
	gb_ids votes;
	gb_buf text;
} move_votes;

/* Votes for the two prefixes that remain when the paths' common end is cut off. */
static int vote(move_votes *self, const char *before, const char *after)
{
	const size_t shared = gb_path_shared_end_size(before, after);
	const size_t sizes[2] = {strlen(before) - shared, strlen(after) - shared};
	uint32_t id;

	gb_buf_truncate(&self->text, 0);
	gb_buf_printf(&self->text, "%.*s%c%.*s", (int)sizes[0], before, '\0', (int)sizes[1], after);
	GB_TRY(gb_buf_status(&self->text));
	GB_TRY(gb_table_add(&id, &self->prefixes, self->text.data, self->text.size));
	GB_TRY(GB_RESIZE(&self->votes, gb_table_count(&self->prefixes)));
	self->votes.items[id]++;
	return GB_OK;
}

static int count_votes(move_votes *self, const gb_facts *facts, const namesakes *names)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const char *path = gb_facts_text(facts, name);
		uint32_t after;

		if (!is_unmatched(facts, GB_OLD, name) || only_namesake(names, facts, GB_OLD, path) != name)
			continue;
		after = only_namesake(names, facts, GB_NEW, path);
		if (after != GB_NONE)
			GB_TRY(vote(self, path, gb_facts_text(facts, after)));
	}
	return GB_OK;
}

/* The name that `name` has after the move, or GB_NONE. Both prefixes are "" or end in a slash. */
static uint32_t moved_name(const gb_facts *facts, uint32_t name, const char *from, const char *to,
                           gb_buf *text)
{
	const char *path = gb_facts_text(facts, name);
	const size_t size = strlen(from);

	if (size > 0 && strlen(path) == size - 1 && gb_starts_with(from, path))
		return to[0] != '\0' ? gb_table_find(&facts->names, to, strlen(to) - 1) : GB_NONE;
	if (!gb_starts_with(path, from))
		return GB_NONE;
	gb_buf_truncate(text, 0);
	gb_buf_printf(text, "%s%s", to, path + size);
	return gb_table_find_string(&facts->names, gb_buf_text(text));
}

static void apply_move(gb_facts *facts, const char *from, gb_buf *text, bool is_build_folder)
{
	const char *to = from + strlen(from) + 1;

	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const uint32_t twin =
		    is_unmatched(facts, GB_OLD, name) ? moved_name(facts, name, from, to, text) : GB_NONE;

		if (twin == GB_NONE || !is_unmatched(facts, GB_NEW, twin))
			continue;
		make_twins(facts, name, twin);
		gb_facts_node(facts, GB_OLD, name)->built_elsewhere =
		    is_build_folder && (from[0] == '/' || to[0] == '/');
		gb_facts_node(facts, GB_NEW, twin)->built_elsewhere =
		    gb_facts_node(facts, GB_OLD, name)->built_elsewhere;
	}
}

/* How many paths have edges, on the side with fewer. The folders above a build have none. */
static uint32_t count_paths(const gb_facts *facts)
{
	uint32_t counts[2] = {0};

	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
			const gb_node_facts *node = gb_facts_node(facts, side, name);

			counts[side] += !node->external && (node->has_edges[0] || node->has_edges[1]);
		}
	}
	return GB_MIN(counts[GB_OLD], counts[GB_NEW]);
}

static int match_moved_trees(gb_facts *facts, move_votes *self)
{
	for (int round = 0; round < MOST_MOVES && self->votes.count > 0; round++) {
		uint32_t best = 0;

		for (uint32_t i = 1; i < self->votes.count; i++)
			best = self->votes.items[i] > self->votes.items[best] ? i : best;
		if (self->votes.items[best] < 2)
			break;
		apply_move(facts, gb_table_key(&self->prefixes, best), &self->text,
		           round == 0 && 2 * self->votes.items[best] > count_paths(facts));
		GB_TRY(gb_buf_status(&self->text));
		self->votes.items[best] = 0;
	}
	return GB_OK;
}

bool gb_names_path(const char *name, const char *path)
{
	return name[0] == '/' ? gb_path_ends_with(name, strlen(name), path, strlen(path))
	                      : gb_path_ends_with(path, strlen(path), name, strlen(name));
}

static bool has_unmatched(const gb_facts *facts, gb_side side)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++)
		if (is_unmatched(facts, side, name))
			return true;
	return false;
}

/* The fullest name that this side draws for `path`, or GB_NONE. */
static uint32_t name_of(const namesakes *self, const gb_facts *facts, gb_side side,
                        const char *path)
{
	uint32_t best = GB_NONE;

	for (uint32_t name = first_namesake(self, path); name != GB_NONE;
	     name = self->next.items[name]) {
		const char *text = gb_facts_text(facts, name);

		if (gb_facts_node(facts, side, name)->drawn && gb_names_path(text, path) &&
		    (best == GB_NONE || strlen(text) > strlen(gb_facts_text(facts, best))))
			best = name;
	}
	return best;
}

/* Whether no old name means this new one: there was none, or its file has moved away. */
static bool is_vacant(const gb_facts *facts, uint32_t name)
{
	return is_unmatched(facts, GB_NEW, name) || (gb_facts_twin(facts, GB_NEW, name) == name &&
	                                             gb_facts_twin(facts, GB_OLD, name) != name);
}

/* Whether the file has left its old name for the path of one that `old_sources` had. */
static bool replaces_file(const gb_facts *facts, const uint32_t names[2], const char *path,
                          const gb_commit *old_sources)
{
	gb_error ignored; /* the renames were found in that tree */
	gb_entry entry;

	return is_unmatched(facts, GB_OLD, names[GB_OLD]) &&
	       gb_facts_twin(facts, GB_NEW, names[GB_NEW]) == names[GB_NEW] &&
	       gb_tree_find(&entry, gb_repo_reader(old_sources->repo, 0), &old_sources->tree, path,
	                    &ignored) == GB_OK &&
	       entry.kind == GB_ENTRY_FILE;
}

/*
 * The new side may still draw the old name: Doxygen deletes none of its earlier files. Returns
 * whether it joined any, which may leave a name to another file.
 */
static bool join_pairs(gb_facts *facts, const namesakes *names, const gb_renames *renames,
                       const gb_commit *old_sources)
{
	bool has_joined = false;

	for (size_t i = 0; i < renames->count; i++) {
		const uint32_t before = name_of(names, facts, GB_OLD, renames->items[i].from);
		const uint32_t after = name_of(names, facts, GB_NEW, renames->items[i].to);

		if (before == GB_NONE || after == GB_NONE ||
		    gb_facts_twin(facts, GB_OLD, before) != before ||
		    !(is_vacant(facts, after) ||
		      replaces_file(facts, (uint32_t[]){before, after}, renames->items[i].to, old_sources)))
			continue;
		make_twins(facts, before, after);
		has_joined = true;
	}
	return has_joined;
}

static int match_by_sources(gb_site_review *self, gb_facts *facts, const namesakes *names)
{
	gb_renames renames = {0};
	gb_arena paths = {0};
	gb_error unreadable = {0};
	const bool directories = facts->family == GB_FAMILY_DIRECTORIES;
	const int sides = has_unmatched(facts, GB_OLD) + has_unmatched(facts, GB_NEW);
	int rc = sides > (directories ? 1 : 0) ? gb_review_find_sources(self) : 0;

	if (rc <= 0)
		return rc;
	rc = gb_cause_find_renames(
	    &renames, &paths, self->options,
	    (gb_range){.base = self->sources[GB_OLD], .tip = self->sources[GB_NEW]}, directories,
	    &unreadable);
	while (rc == GB_OK && join_pairs(facts, names, &renames, self->sources[GB_OLD]))
		continue;
	GB_RELEASE(&renames);
	gb_arena_release(&paths);
	/* Without the sources, the graphs still have their own evidence. */
	return rc == GB_ENOMEM ? rc : GB_OK;
}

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
	const char *old_name = gb_facts_text(facts, names[GB_OLD]);
	const char *new_name = gb_facts_text(facts, names[GB_NEW]);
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
		make_twins(facts, names[GB_OLD], names[GB_NEW]);
	}
	list->count = 0;
}

static int key_by_page(candidates *list, const gb_facts *facts, gb_side side)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const char *page = gb_facts_node(facts, side, name)->page;

		if (is_unmatched(facts, side, name) && gb_page_is_stable(page))
			GB_TRY(GB_PUSH(list, (candidate){hash_text(page, 0), side, name}));
	}
	return GB_OK;
}

/* Parts the twins that are different instances of a template, which all share its page. */
static void undo_instances(gb_facts *facts)
{
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		gb_node_facts *before = gb_facts_node(facts, GB_OLD, name);
		gb_node_facts *after = gb_facts_node(facts, GB_NEW, before->twin);

		if (before->twin != name && !before->guessed && !after->guessed &&
		    (strchr(gb_facts_text(facts, name), '<') ||
		     strchr(gb_facts_text(facts, before->twin), '<'))) {
			after->twin = before->twin;
			before->twin = name;
		}
	}
}

/*
 * A neighbour that may be renamed too counts only by its last component, or if a file not by name.
 */
static void add_neighbour(neighbourhood *around, const gb_facts *facts, gb_side side, uint32_t name,
                          uint32_t neighbour, bool outward)
{
	const uint32_t newer = side == GB_OLD ? gb_facts_twin(facts, side, neighbour) : neighbour;
	const char *text = gb_facts_text(facts, newer);

	if (!is_unmatched(facts, side, name))
		return;
	if (is_unmatched(facts, side, neighbour))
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
		/* A map does not name its unlinked nodes, but that the root has some is evidence too. */
		if (root != GB_NONE && generated->nameless > 0 && is_unmatched(facts, side, root)) {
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
		const char *last = last_component(gb_facts_text(facts, name));
		/* One whose page is still there was not renamed: it only left the graphs. */
		const bool stays = facts->family != GB_FAMILY_FUNCTIONS && gb_page_is_stable(page) &&
		                   gb_site_has_page(review->sites[gb_other_side(side)], page);

		if (is_unmatched(facts, side, name) && page[0] != '\0' && !stays &&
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

	if (node->twin == name || node->built_elsewhere)
		return false;
	if (node->guessed || twin->guessed)
		return !same_page && strcmp(last_component(gb_facts_text(facts, name)),
		                            last_component(gb_facts_text(facts, node->twin))) != 0;
	return gb_family_has_paths(facts->family) || !same_page;
}

/* A page is named after a file's base name, so a new file can get the page of one that moved. */
static int mark_reused_pages(gb_facts *facts, gb_side side)
{
	const gb_side there = gb_other_side(side);
	gb_table left = {0};
	uint32_t id;
	int rc = GB_OK;

	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		const gb_node_facts *node = gb_facts_node(facts, there, name);

		if (node->twin != name &&
		    strcmp(node->page, gb_facts_node(facts, side, node->twin)->page) != 0)
			GB_STEP(gb_table_add_string(&id, &left, node->page));
	}
	for (uint32_t name = 0; name < gb_table_count(&facts->names); name++) {
		gb_node_facts *node = gb_facts_node(facts, side, name);

		node->reuses_page =
		    is_unmatched(facts, side, name) && gb_table_find_string(&left, node->page) != GB_NONE;
	}
done:
	gb_table_release(&left);
	return rc;
}

int gb_facts_find_renames(gb_site_review *self, gb_facts *facts)
{
	/* A name that is unmatched is so on one side only, so both sides can share this. */
	neighbourhood *around = gb_calloc(gb_table_count(&facts->names), sizeof *around);
	candidates list = {0};
	namesakes names = {0};
	move_votes votes = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(around));
	if (gb_family_has_paths(facts->family)) {
		GB_STEP(chain_names(&names, facts));
		/* What the sources pair votes too. */
		GB_STEP(count_votes(&votes, facts, &names));
		GB_STEP(match_by_sources(self, facts, &names));
		GB_STEP(match_moved_trees(facts, &votes));
	}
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
	for (gb_side side = GB_OLD; side <= GB_NEW && facts->family == GB_FAMILY_FILES; side++)
		GB_STEP(mark_reused_pages(facts, side));
done:
	free(around);
	GB_RELEASE(&list);
	gb_table_release(&names.base_names);
	GB_RELEASE(&names.first);
	GB_RELEASE(&names.next);
	gb_table_release(&votes.prefixes);
	GB_RELEASE(&votes.votes);
	gb_buf_release(&votes.text);
	return rc;
}

/*
 * Graphs are paired by kind and subject. File names are weak evidence: a second config.h turns
 * config_8h__incl.svg into app_2config_8h__incl.svg, and SHORT_NAMES numbers every file anew. Each
 * pass takes only what the ones before it left:
 *
 *   1. the same file name and content; these are never parsed
 *   2. the same file name and subject
 *   3. the same subject; among overloads, those that share the most nodes
 *   4. the same file name, where the subject moved or a side cannot be read
 *   5. for graphs without a root, such as the class hierarchy, those that share the most nodes
 *
 * Pass 3 pairs the two graphs of app/config.h above. The graph of lib/config.h remains: added.
 * The leftovers of earlier runs take no part, and count only where their files come or go.
 */
#include "commands/review/pairing.h"

#include "util/path.h"
#include "util/text.h"

/* The tree that the folders of this side are seen from. */
static int tree_of(const gb_oid **out, gb_entry *storage, gb_repo *repo, gb_review_input input,
                   gb_error *err)
{
	*out = input.commit != NULL ? &input.commit->tree : NULL;
	if (input.commit == NULL || input.folder == NULL)
		return GB_OK;
	GB_TRY(gb_tree_find(storage, gb_repo_reader(repo, 0), *out, input.folder, err));
	if (storage->kind != GB_ENTRY_TREE)
		return GB_FAIL(err, GB_ENOTFOUND, "commit %s has no folder '%s'",
		               gb_oid_short(&input.commit->id).text, input.folder);
	*out = &storage->id;
	return GB_OK;
}

static int list_folders(gb_table *out, gb_repo *repo, const gb_review_input inputs[2],
                        gb_error *err)
{
	const gb_oid *trees[2];
	gb_entry entries[2];

	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_TRY(tree_of(&trees[side], &entries[side], repo, inputs[side], err));
		if (inputs[side].commit == NULL && inputs[side].folder != NULL)
			GB_TRY(gb_site_folders_on_disk(out, inputs[side].folder, err));
	}
	if (trees[GB_OLD] == NULL && trees[GB_NEW] == NULL)
		return GB_OK;
	return gb_site_folders(out, repo, trees[GB_OLD], trees[GB_NEW], err);
}

static int open_site(gb_review *review, gb_site_cache *cache, gb_review_input input,
                     const char *below, gb_error *err)
{
	const char *base = input.folder != NULL ? input.folder : "";
	const bool slash = base[0] != '\0' && below[0] != '\0' && !gb_ends_with(base, "/");
	const char *folder = gb_arena_printf(&review->arena, "%s%s%s", base, slash ? "/" : "", below);
	gb_site **site;

	GB_TRY(GB_ALLOCATED(folder));
	GB_TRY(GB_PUSH(&review->sites, NULL));
	site = &review->sites.items[review->sites.count - 1];
	if (input.commit == NULL && input.folder != NULL)
		return gb_site_open_on_disk(site, cache, folder, err);
	return gb_site_open(site, cache, input.commit != NULL ? &input.commit->tree : NULL, folder,
	                    err);
}

static uint32_t count_named(const gb_site *site)
{
	uint32_t count = 0;

	for (uint32_t graph = 0; graph < gb_site_count(site); graph++)
		count += gb_site_named_kind(site, graph) != GB_DOXYGEN_OTHER;
	return count;
}

/* Whether only `site` has graphs. Icons that stayed behind in `other` do not count. */
static bool has_graphs_alone(const gb_site *site, const gb_site *other)
{
	return gb_site_count(site) > 0 &&
	       (gb_site_count(other) == 0 || (count_named(site) > 0 && count_named(other) == 0));
}

static uint32_t shared_stems(const gb_site *a, const gb_site *b)
{
	uint32_t count = 0;

	for (uint32_t graph = 0; graph < gb_site_count(a); graph++)
		count += gb_site_find_stem(b, gb_site_stem(a, graph)) != GB_NONE;
	return count;
}

/* Pairs a folder that lost all its graphs with the new folder that has most of their names. */
static void follow_move(gb_site **sites, size_t count, size_t left)
{
	size_t best = left;
	uint32_t best_score = 0;
	gb_site *swapped;

	for (size_t i = 0; i < count; i += 2) {
		uint32_t score;

		if (!has_graphs_alone(sites[i + GB_NEW], sites[i + GB_OLD]))
			continue;
		score = shared_stems(sites[left + GB_OLD], sites[i + GB_NEW]) +
		        (count_named(sites[left + GB_OLD]) > 0 && count_named(sites[i + GB_NEW]) > 0);
		if (score > best_score) {
			best = i;
			best_score = score;
		}
	}
	swapped = sites[left + GB_NEW];
	sites[left + GB_NEW] = sites[best + GB_NEW];
	sites[best + GB_NEW] = swapped;
}

int gb_review_open_sites(gb_review *review, gb_site_cache *cache, const gb_review_input inputs[2],
                         const char *only, gb_error *err)
{
	gb_table folders = {0};
	uint32_t id;
	int rc;

	GB_STEP(only != NULL ? gb_table_add(&id, &folders, only, gb_site_folder_size(only))
	                     : list_folders(&folders, gb_site_cache_repo(cache), inputs, err));
	for (uint32_t i = 0; i < gb_table_count(&folders); i++)
		for (gb_side side = GB_OLD; side <= GB_NEW; side++)
			GB_STEP(open_site(review, cache, inputs[side], gb_table_key(&folders, i), err));
	for (size_t i = 0; i < review->sites.count; i += 2)
		if (has_graphs_alone(review->sites.items[i + GB_OLD], review->sites.items[i + GB_NEW]))
			follow_move(review->sites.items, review->sites.count, i);
done:
	gb_table_release(&folders);
	return rc;
}

/* A graph that has no partner yet. */
typedef struct unpaired_graph {
	gb_side side;
	uint32_t graph;
	const gb_doxygen_graph *generated;
} unpaired_graph;

typedef struct scored_pair {
	uint64_t score;
	uint32_t graphs[2];
} scored_pair;

/* In place of a partner. */
#define LEFTOVER (GB_NONE - 1)
#define LEFT_OUT (GB_NONE - 2)

typedef struct pairing {
	gb_site_review *review;
	uint32_t *partners[2];
	GB_ARRAY(unpaired_graph) unpaired;
	GB_ARRAY(scored_pair) scored;
} pairing;

int gb_same_file(bool *out, gb_site_review *self, const gb_pair *pair, gb_file_role role,
                 gb_error *err)
{
	gb_oid ids[2];

	for (gb_side side = GB_OLD; side <= GB_NEW; side++)
		GB_TRY(gb_site_file_id(&ids[side], self->sites[side], pair->graphs[side], role, err));
	*out = gb_oid_equal(&ids[GB_OLD], &ids[GB_NEW]);
	return GB_OK;
}

static const char *path_in_site(const gb_site *site, uint32_t graph)
{
	const char *path = gb_site_main_path(site, graph) + strlen(gb_site_folder(site));

	return path + (path[0] == '/');
}

/* The .md5 file is left out: it changes with ids and order in the DOT text. */
static int have_same_files(bool *out, gb_site_review *self, const gb_pair *pair, gb_error *err)
{
	*out = true;
	for (gb_file_role role = 0; *out && role < GB_FILE_MD5; role++)
		GB_TRY(gb_same_file(out, self, pair, role, err));
	return GB_OK;
}

static void join(pairing *self, uint32_t old_graph, uint32_t new_graph)
{
	self->partners[GB_OLD][old_graph] = new_graph;
	self->partners[GB_NEW][new_graph] = old_graph;
}

static bool are_free(const pairing *self, const uint32_t graphs[2])
{
	return graphs[GB_NEW] != GB_NONE && self->partners[GB_OLD][graphs[GB_OLD]] == GB_NONE &&
	       self->partners[GB_NEW][graphs[GB_NEW]] == GB_NONE;
}

static gb_pair namesakes(const pairing *self, uint32_t old_graph)
{
	gb_site *const *sites = self->review->sites;

	return (gb_pair){
	    .graphs = {old_graph,
	               gb_site_find_stem(sites[GB_NEW], gb_site_stem(sites[GB_OLD], old_graph))}};
}

static int pair_identical(pairing *self, gb_error *err)
{
	for (uint32_t graph = 0; graph < gb_site_count(self->review->sites[GB_OLD]); graph++) {
		const gb_pair pair = namesakes(self, graph);
		bool same = false;

		if (are_free(self, pair.graphs))
			GB_TRY(have_same_files(&same, self->review, &pair, err));
		if (same)
			join(self, graph, pair.graphs[GB_NEW]);
	}
	return GB_OK;
}

static int read_unpaired(pairing *self, gb_side side, gb_error *err)
{
	gb_site *site = self->review->sites[side];
	gb_ids graphs = {0};
	int rc;

	for (uint32_t graph = 0; graph < gb_site_count(site); graph++)
		if (self->partners[side][graph] == GB_NONE)
			GB_STEP(GB_PUSH(&graphs, graph));
	GB_STEP(gb_site_preload(site, &graphs, err));
	for (size_t i = 0; i < graphs.count; i++) {
		unpaired_graph found = {.side = side, .graph = graphs.items[i]};

		GB_STEP(gb_site_graph(&found.generated, site, found.graph, err));
		GB_STEP(GB_PUSH(&self->unpaired, found));
	}
done:
	GB_RELEASE(&graphs);
	return rc;
}

static int read_pair(gb_pair *pair, gb_site_review *review, gb_error *err)
{
	for (gb_side side = GB_OLD; side <= GB_NEW; side++)
		if (pair->graphs[side] != GB_NONE)
			GB_TRY(gb_site_graph(&pair->generated[side], review->sites[side], pair->graphs[side],
			                     err));
	return GB_OK;
}

static int pair_namesakes(pairing *self, bool same_subject, gb_error *err)
{
	for (uint32_t graph = 0; graph < gb_site_count(self->review->sites[GB_OLD]); graph++) {
		gb_pair pair = namesakes(self, graph);
		const gb_doxygen_graph *const *both = pair.generated;

		if (!are_free(self, pair.graphs))
			continue;
		GB_TRY(read_pair(&pair, self->review, err));
		if (!gb_doxygen_graph_is_read(both[GB_OLD]) || !gb_doxygen_graph_is_read(both[GB_NEW])
		        ? !same_subject
		        : (gb_short_name_size(both[GB_OLD]->stem) == 0 || both[GB_OLD]->root == GB_NONE) &&
		              gb_doxygen_graph_pairing_score(both[GB_OLD], both[GB_NEW]) > 0 &&
		              (!same_subject ||
		               (both[GB_OLD]->subject[0] != '\0' &&
		                strcmp(both[GB_OLD]->subject, both[GB_NEW]->subject) == 0)))
			join(self, graph, pair.graphs[GB_NEW]);
	}
	return GB_OK;
}

static int compare_scores(const void *left, const void *right)
{
	const scored_pair *a = left;
	const scored_pair *b = right;

	if (a->score != b->score)
		return GB_COMPARE(b->score, a->score);
	return a->graphs[GB_OLD] != b->graphs[GB_OLD]
	           ? GB_COMPARE(a->graphs[GB_OLD], b->graphs[GB_OLD])
	           : GB_COMPARE(a->graphs[GB_NEW], b->graphs[GB_NEW]);
}

/* The best scores first. The limit keeps a crowd of overloads from taking quadratic memory. */
static int pair_group(pairing *self, const unpaired_graph *group, size_t count)
{
	const size_t most_per_graph = 2000;

	self->scored.count = 0;
	for (size_t i = 0; i < count; i++) {
		const size_t first = self->scored.count;

		for (size_t j = 0; group[i].side == GB_OLD && j < count; j++) {
			scored_pair next = {.graphs = {group[i].graph, group[j].graph}};

			if (group[j].side == GB_NEW && self->scored.count - first < most_per_graph &&
			    are_free(self, next.graphs) &&
			    (next.score =
			         gb_doxygen_graph_pairing_score(group[i].generated, group[j].generated)) > 0)
				GB_TRY(GB_PUSH(&self->scored, next));
		}
	}
	GB_SORT(&self->scored, compare_scores);
	for (size_t i = 0; i < self->scored.count; i++)
		if (are_free(self, self->scored.items[i].graphs))
			join(self, self->scored.items[i].graphs[GB_OLD], self->scored.items[i].graphs[GB_NEW]);
	return GB_OK;
}

static int compare_subjects(const void *left, const void *right)
{
	const gb_doxygen_graph *a = ((const unpaired_graph *)left)->generated;
	const gb_doxygen_graph *b = ((const unpaired_graph *)right)->generated;

	return a->kind != b->kind ? GB_COMPARE(a->kind, b->kind) : strcmp(a->subject, b->subject);
}

/* Graphs of one kind and subject; or, for the kinds without a root, of one kind. */
static int pair_groups(pairing *self, bool same_subject)
{
	unpaired_graph *unpaired = self->unpaired.items;
	size_t kept = 0;

	for (size_t i = 0; i < self->unpaired.count; i++)
		if (self->partners[unpaired[i].side][unpaired[i].graph] == GB_NONE &&
		    gb_doxygen_graph_is_read(unpaired[i].generated) &&
		    (same_subject || unpaired[i].generated->root == GB_NONE))
			unpaired[kept++] = unpaired[i];
	self->unpaired.count = kept;
	GB_SORT(&self->unpaired, compare_subjects);
	for (size_t start = 0, end = 0; start < kept; start = end) {
		while (end < kept &&
		       (same_subject ? compare_subjects(&unpaired[start], &unpaired[end]) == 0
		                     : unpaired[start].generated->kind == unpaired[end].generated->kind))
			end++;
		GB_TRY(pair_group(self, unpaired + start, end - start));
	}
	return GB_OK;
}

static int keep_if_different(gb_site_review *review, gb_pair pair, gb_error *err)
{
	bool same = false;

	if (pair.graphs[GB_OLD] != GB_NONE && pair.graphs[GB_NEW] != GB_NONE && !review->folder_moved &&
	    strcmp(path_in_site(review->sites[GB_OLD], pair.graphs[GB_OLD]),
	           path_in_site(review->sites[GB_NEW], pair.graphs[GB_NEW])) == 0)
		GB_TRY(have_same_files(&same, review, &pair, err));
	if (same)
		return GB_OK;
	GB_TRY(read_pair(&pair, review, err));
	return GB_PUSH(&review->pairs, pair);
}

static int set_leftovers_aside(pairing *self, gb_side side, gb_error *err)
{
	for (uint32_t graph = 0; graph < gb_site_count(self->review->sites[side]); graph++) {
		const gb_family family =
		    gb_doxygen_graph_family(gb_site_named_kind(self->review->sites[side], graph));
		bool leftover;

		self->partners[side][graph] = LEFT_OUT;
		if (self->review->paths_only && family != GB_FAMILY_OTHER && !gb_family_has_paths(family))
			continue;
		GB_TRY(gb_site_is_leftover(&leftover, self->review->sites[side], graph, err));
		self->partners[side][graph] = leftover ? LEFTOVER : GB_NONE;
	}
	return GB_OK;
}

/* Every graph of the new site, and those of the old that have no partner. */
static int keep_pairs(pairing *self, gb_side side, gb_error *err)
{
	gb_site *const *sites = self->review->sites;
	const gb_side there = gb_other_side(side);

	for (uint32_t graph = 0; graph < gb_site_count(sites[side]); graph++) {
		uint32_t partner = self->partners[side][graph];
		gb_pair pair = {0};

		if (partner == LEFT_OUT)
			continue;
		if (partner == LEFTOVER &&
		    gb_site_find_stem(sites[there], gb_site_stem(sites[side], graph)) == GB_NONE)
			partner = GB_NONE;
		pair.graphs[side] = graph;
		pair.graphs[there] = partner;
		if (partner == GB_NONE || (side == GB_NEW && partner != LEFTOVER))
			GB_TRY(keep_if_different(self->review, pair, err));
	}
	return GB_OK;
}

static int pair_all(pairing *self, gb_error *err)
{
	gb_site_review *review = self->review;

	GB_TRY(pair_identical(self, err));
	GB_TRY(read_unpaired(self, GB_OLD, err));
	GB_TRY(read_unpaired(self, GB_NEW, err));
	GB_TRY(pair_namesakes(self, true, err));
	GB_TRY(pair_groups(self, true));
	GB_TRY(pair_namesakes(self, false, err));
	GB_TRY(pair_groups(self, false));
	if (review->folder_moved && !review->paths_only)
		GB_TRY(gb_site_preload(review->sites[GB_NEW], NULL, err));
	GB_TRY(keep_pairs(self, GB_NEW, err));
	return keep_pairs(self, GB_OLD, err);
}

/* Unless files are numbered, a graph without a namesake pairs only with one that has none. */
static int find_partner(gb_pair *pair, gb_site_review *self, gb_side side, gb_error *err)
{
	const gb_doxygen_graph *generated = pair->generated[side];
	gb_site *here = self->sites[side];
	gb_site *there = self->sites[gb_other_side(side)];
	uint32_t *partner = &pair->graphs[gb_other_side(side)];
	uint64_t best = 0;

	if (gb_site_find_stem(there, generated->stem) != GB_NONE ||
	    gb_short_name_size(generated->stem) > 0 || generated->kind == GB_DOXYGEN_HIERARCHY)
		return gb_site_counterpart(partner, there, generated, err);
	for (uint32_t graph = 0; graph < gb_site_count(there); graph++) {
		const gb_doxygen_graph *other;

		if (gb_site_named_kind(there, graph) != generated->kind ||
		    gb_site_find_stem(here, gb_site_stem(there, graph)) != GB_NONE)
			continue;
		GB_TRY(gb_site_graph(&other, there, graph, err));
		if (gb_doxygen_graph_pairing_score(generated, other) > best) {
			best = gb_doxygen_graph_pairing_score(generated, other);
			*partner = graph;
		}
	}
	return GB_OK;
}

/* The pages of the root, and of the nodes and the ends of edges that the other side lacks. */
static int add_near_pages(gb_table *near, const gb_doxygen_graph *here,
                          const gb_doxygen_graph *there)
{
	uint32_t id;

	for (uint32_t node = 0; here != NULL && node < gb_graph_size(here->graph); node++) {
		if (there == NULL || node == here->root ||
		    gb_doxygen_graph_match_node(there, here, node) == GB_NONE)
			GB_TRY(gb_table_add_string(&id, near, here->nodes[node].page));
	}
	for (uint32_t i = 0; here != NULL && there != NULL && i < here->graph->edges.count; i++) {
		const gb_edge *edge = &here->graph->edges.items[i];

		if (gb_doxygen_graph_match_edge(there, here, i) != NULL)
			continue;
		GB_TRY(gb_table_add_string(&id, near, here->nodes[edge->from].page));
		GB_TRY(gb_table_add_string(&id, near, here->nodes[edge->to].page));
	}
	return GB_OK;
}

static int pair_one_graph(gb_site_review *self, gb_error *err)
{
	const gb_side side =
	    gb_site_find_path(NULL, self->sites[GB_NEW], self->only) != GB_NONE ? GB_NEW : GB_OLD;
	gb_pair pair = {.graphs = {GB_NONE, GB_NONE}};

	pair.graphs[side] = gb_site_find_path(NULL, self->sites[side], self->only);
	if (pair.graphs[side] == GB_NONE)
		return GB_OK;
	GB_TRY(read_pair(&pair, self, err));
	GB_TRY(find_partner(&pair, self, side, err));
	GB_TRY(read_pair(&pair, self, err));
	GB_TRY(add_near_pages(&self->near, pair.generated[GB_OLD], pair.generated[GB_NEW]));
	GB_TRY(add_near_pages(&self->near, pair.generated[GB_NEW], pair.generated[GB_OLD]));
	return keep_if_different(self, pair, err);
}

int gb_pair_graphs(gb_site_review *self, gb_error *err)
{
	pairing work = {.review = self};
	int rc;

	if (self->only != NULL)
		return pair_one_graph(self, err);
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		const uint32_t count = gb_site_count(self->sites[side]);

		GB_STEP(GB_ALLOCATED(work.partners[side] = gb_calloc(count, sizeof(uint32_t))));
		GB_STEP(set_leftovers_aside(&work, side, err));
	}
	rc = pair_all(&work, err);
done:
	free(work.partners[GB_OLD]);
	free(work.partners[GB_NEW]);
	GB_RELEASE(&work.unpaired);
	GB_RELEASE(&work.scored);
	return rc;
}

/* The new site's graph of the same subject, if that subject only moved to another folder. */
static const gb_doxygen_graph *graph_after_move(const gb_site_review *self,
                                                const gb_doxygen_graph *generated)
{
	const gb_facts *facts = &self->facts[gb_doxygen_graph_family(generated->kind)];
	const gb_doxygen_graph *moved;

	if (generated->root == GB_NONE || generated->leftover || !gb_family_has_paths(facts->family))
		return NULL;
	moved = gb_facts_node(
	            facts, GB_NEW,
	            gb_facts_twin(facts, GB_OLD, gb_facts_name(facts, generated, generated->root)))
	            ->own[gb_kind_shows_users(generated->kind)];
	return moved != NULL && strcmp(gb_path_basename(moved->subject),
	                               gb_path_basename(generated->subject)) == 0
	           ? moved
	           : NULL;
}

int gb_pair_moved_graphs(gb_site_review *self)
{
	gb_pair *pairs = self->pairs.items;
	gb_table new_graphs = {0};
	gb_ids added = {0};
	size_t kept = 0;
	int rc = GB_OK;

	/* The graphs of the new site come first. */
	for (size_t i = 0; i < self->pairs.count; i++) {
		const gb_doxygen_graph *moved = pairs[i].generated[GB_NEW] == NULL
		                                    ? graph_after_move(self, pairs[i].generated[GB_OLD])
		                                    : NULL;
		uint32_t id = gb_table_find(&new_graphs, (const void *)&moved, sizeof moved);

		if (id < added.count && pairs[added.items[id]].generated[GB_OLD] == NULL) {
			pairs[added.items[id]].generated[GB_OLD] = pairs[i].generated[GB_OLD];
			pairs[added.items[id]].graphs[GB_OLD] = pairs[i].graphs[GB_OLD];
			continue;
		}
		if (pairs[i].generated[GB_OLD] == NULL) {
			GB_STEP(gb_table_add(&id, &new_graphs, (const void *)&pairs[i].generated[GB_NEW],
			                     sizeof moved));
			GB_STEP(GB_PUSH(&added, (uint32_t)kept));
		}
		pairs[kept++] = pairs[i];
	}
	self->pairs.count = kept;
done:
	gb_table_release(&new_graphs);
	GB_RELEASE(&added);
	return rc;
}

/* Which folders hold graphs, and which folder of the old side is which of the new. */
#include "commands/review/internal.h"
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

/* Icons may stay behind when the graphs move. */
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

/* A folder that lost all its graphs goes with the new one that has most of their names. */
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
                         gb_error *err)
{
	gb_table folders = {0};
	int rc;

	GB_STEP(list_folders(&folders, gb_site_cache_repo(cache), inputs, err));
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

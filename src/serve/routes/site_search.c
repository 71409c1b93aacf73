#include "serve/routes/site_search.h"

#include "doxygen/site.h"
#include "util/portable.h"

enum {
	COST_OF_READING = 4096, /* beside the tree's size */
	COST_OF_VISITING = 64
};

typedef enum content {
	CONTENT_UNKNOWN,
	CONTENT_NO_SITE,
	CONTENT_GRAPHS, /* without a home page */
	CONTENT_SITE
} content;

typedef struct folder {
	const char *name;
	gb_oid id;
	uint32_t parent; /* GB_NONE for the top */
	uint32_t tree;
	bool leads_to_site;
} folder;

typedef GB_ARRAY(folder) folder_list;

static void spend(gb_site_search *search, uint64_t cost)
{
	search->budget -= GB_MIN(cost, search->budget);
}

bool gb_tree_is_site(const char **home_page, const gb_object *tree)
{
	static const char *const names[] = {"index.html", "index.xhtml"};
	gb_tree_cursor cursor = {.next = tree->data, .end = tree->data + tree->size};
	bool has_style = false;
	bool has_graphs = false;

	*home_page = NULL;
	while (gb_tree_next(&cursor) > 0) {
		if (cursor.entry.kind != GB_ENTRY_FILE)
			continue;
		for (size_t i = 0; i < GB_COUNT_OF(names) && *home_page == NULL; i++)
			*home_page = strcmp(cursor.name, names[i]) == 0 ? names[i] : NULL;
		has_style |= strcmp(cursor.name, "doxygen.css") == 0;
		has_graphs = has_graphs || gb_is_doxygen_graph_path(cursor.name);
	}
	return has_graphs || (has_style && *home_page != NULL);
}

/* Tells whether the folder is a site, and else queues the folders in it. */
static int read_folder(folder_list *queue, gb_arena *names, gb_site_search *search, uint32_t index,
                       gb_error *err)
{
	const folder self = queue->items[index];
	const char *home_page;
	gb_tree_cursor cursor;
	gb_object tree;
	int rc = GB_OK;

	GB_TRY(gb_object_read(&tree, gb_repo_reader(search->repo, 0), &self.id, GB_OBJECT_TREE,
	                      self.name, err));
	spend(search, tree.size + COST_OF_READING);
	if (gb_tree_is_site(&home_page, &tree)) {
		search->contents.items[self.tree] = home_page != NULL ? CONTENT_SITE : CONTENT_GRAPHS;
		goto done;
	}
	cursor = (gb_tree_cursor){.next = tree.data, .end = tree.data + tree.size};
	while ((rc = gb_tree_next(&cursor)) > 0) {
		folder child = {.id = cursor.entry.id, .parent = index};

		if (cursor.entry.kind == GB_ENTRY_TREE) {
			GB_STEP(GB_ALLOCATED(child.name = gb_arena_strdup(names, cursor.name)));
			GB_STEP(GB_PUSH(queue, child));
		}
	}
	if (rc < 0)
		GB_STEP(GB_FAIL(err, rc, "the tree %s is malformed", gb_oid_hex(&self.id).text));
done:
	gb_object_release(&tree);
	return rc;
}

static int add_site(gb_found_sites *out, gb_site_search *search, folder_list *queue, uint32_t index)
{
	gb_found_site site = {"", search->contents.items[queue->items[index].tree] == CONTENT_SITE};

	for (; index != GB_NONE; index = queue->items[index].parent) {
		folder *at = &queue->items[index];

		at->leads_to_site = true;
		if (at->parent != GB_NONE)
			GB_TRY(GB_ALLOCATED(site.folder =
			                        gb_arena_printf(&search->paths, "%s%s%s", at->name,
			                                        *site.folder != '\0' ? "/" : "", site.folder)));
	}
	return GB_PUSH(out, site);
}

static int compare_sites(const void *left, const void *right)
{
	const gb_found_site *a = left;
	const gb_found_site *b = right;

	return gb_compare_numbered(a->folder, b->folder);
}

int gb_site_search_run(gb_found_sites *out, gb_site_search *search, const gb_commit *commit,
                       gb_error *err)
{
	const folder top = {.name = "", .id = commit->tree, .parent = GB_NONE};
	folder_list queue = {0};
	gb_arena names = {0};
	int rc;

	out->count = 0;
	GB_STEP(GB_PUSH(&queue, top));
	for (uint32_t i = 0; i < queue.count && search->budget > 0; i++) {
		uint32_t tree;

		spend(search, COST_OF_VISITING);
		GB_STEP(gb_table_add(&tree, &search->trees, &queue.items[i].id, sizeof(gb_oid)));
		GB_STEP(GB_RESIZE(&search->contents, gb_table_count(&search->trees)));
		queue.items[i].tree = tree;
		if (search->contents.items[tree] == CONTENT_UNKNOWN)
			GB_STEP(read_folder(&queue, &names, search, i, err));
		if (search->contents.items[tree] >= CONTENT_GRAPHS)
			GB_STEP(add_site(out, search, &queue, i));
	}
	for (size_t i = 0; i < queue.count && search->budget > 0; i++) {
		if (!queue.items[i].leads_to_site)
			search->contents.items[queue.items[i].tree] = CONTENT_NO_SITE;
	}
	GB_SORT(out, compare_sites);
done:
	GB_RELEASE(&queue);
	gb_arena_release(&names);
	return rc;
}

void gb_site_search_release(gb_site_search *search)
{
	gb_table_release(&search->trees);
	GB_RELEASE(&search->contents);
	gb_arena_release(&search->paths);
}

#include "commands/verify/identify.h"

#include "source/language.h"
#include "util/path.h"

static int add_name(gb_id_map *index, const char *name, uint32_t target)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &index->keys, name));
	if (id == index->values.count)
		return GB_PUSH(&index->values, target);
	if (index->values.items[id] != target)
		index->values.items[id] = GB_NONE;
	return GB_OK;
}

static uint32_t find_name(const gb_id_map *index, const char *name)
{
	return name != NULL ? gb_id_map_get(index, name, strlen(name)) : GB_NONE;
}

/* With and without case folding: the default of CASE_SENSE_NAMES depends on the machine. */
static int add_pages(gb_site_check *check, gb_buf *name, uint32_t node)
{
	gb_naming naming = check->setup.settings.naming;

	naming.subdirectories = false;
	for (int fold = 0; fold < 2; fold++) {
		naming.fold_case = fold == 1;
		gb_buf_truncate(name, 0);
		gb_page_name(name, &naming, check->plan.files[node].short_name, GB_PAGE_FILE);
		GB_TRY(gb_buf_status(name));
		GB_TRY(add_name(&check->pages, gb_buf_text(name), node));
	}
	return GB_OK;
}

static int add_bracketed(gb_site_check *check, gb_buf *name, const char *label, uint32_t node)
{
	gb_buf_truncate(name, 0);
	gb_buf_printf(name, "<%s>", label);
	GB_TRY(gb_buf_status(name));
	return add_name(&check->displays, name->data, node);
}

/* A file without a page looks like an unresolved include, under any of its labels. */
static int add_labels(gb_site_check *check, gb_buf *name, uint32_t node)
{
	const gb_graph *drawn = check->plan.drawn;

	for (uint32_t i = drawn->in_start[node]; i < drawn->in_start[node + 1]; i++) {
		const char *spelling = drawn->edges.items[drawn->in_edges[i]].spelling;

		if (spelling != NULL)
			GB_TRY(add_bracketed(check, name, spelling, node));
	}
	return add_bracketed(check, name, check->plan.files[node].display, node);
}

int gb_site_check_index(gb_site_check *check)
{
	const gb_plan *plan = &check->plan;
	gb_buf name = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(plan->drawn); node++) {
		if (plan->files[node].display == NULL)
			continue;
		GB_STEP(add_name(&check->displays, plan->files[node].display, node));
		GB_STEP(add_pages(check, &name, node));
		if (plan->files[node].page == NULL)
			GB_STEP(add_labels(check, &name, node));
	}
	for (uint32_t id = 0; id < plan->directories.count; id++) {
		GB_STEP(add_name(&check->directory_pages, plan->directories.items[id].page.text, id));
		GB_STEP(add_name(&check->directory_paths, plan->directories.items[id].path, id));
	}
done:
	gb_buf_release(&name);
	return rc;
}

void gb_site_check_release_index(gb_site_check *check)
{
	gb_id_map_release(&check->pages);
	gb_id_map_release(&check->displays);
	gb_id_map_release(&check->directory_pages);
	gb_id_map_release(&check->directory_paths);
}

static bool is_indexed(const void *index, const char *name)
{
	return find_name(index, name) != GB_NONE;
}

static bool is_node(const void *graph, const char *name)
{
	return gb_graph_find(graph, name) != GB_NONE;
}

/* The only path of the tree that ends with `name`, or NULL. */
static const char *find_by_end(const gb_listing *listing, const char *name)
{
	const char *found = NULL;

	for (uint32_t id = 0; id < gb_table_count(&listing->paths); id++) {
		const char *path = gb_table_key(&listing->paths, id);

		if (!gb_path_ends_with(path, strlen(path), name, strlen(name)))
			continue;
		if (found != NULL)
			return NULL;
		found = path;
	}
	return found;
}

/* The page comes first: it stays when a file moves, and a move is no change of dependencies. */
int gb_site_check_identify(uint32_t *out, const gb_site_check *check,
                           const gb_doxygen_graph *generated, uint32_t node)
{
	const bool is_directory = generated->kind == GB_DOXYGEN_DIRECTORY;
	const gb_doxygen_settings *settings = &check->setup.settings;
	const char *name = gb_graph_name(generated->graph, node);
	gb_buf storage = {0};
	int rc;

	*out = find_name(is_directory ? &check->directory_pages : &check->pages,
	                 generated->nodes[node].page);
	/* The end of an absolute path into a submodule may well be a path of the project too. */
	if (*out == GB_NONE && name[0] == '/' && gb_site_check_is_outside(check, name))
		return GB_OK;
	if (*out == GB_NONE && is_directory) {
		const gb_id_map *paths = &check->directory_paths;

		*out = find_name(paths, gb_path_of_display(&storage, settings, name, is_indexed, paths));
	} else if (*out == GB_NONE) {
		const gb_graph *drawn = check->plan.drawn;
		const char *path = gb_path_of_display(&storage, settings, name, is_node, drawn);

		if (path == NULL && strchr(name, '/') != NULL && !settings->full_path_names)
			path = find_by_end(&check->setup.listing, name);
		*out = path != NULL ? gb_graph_find(drawn, path) : find_name(&check->displays, name);
	}
	rc = gb_buf_status(&storage);
	gb_buf_release(&storage);
	return rc;
}

static bool is_listed(const void *listing, const char *path)
{
	return gb_listing_has(listing, path);
}

bool gb_site_check_has_path(const gb_site_check *check, const char *display)
{
	gb_buf storage = {0};
	const bool found = gb_path_of_display(&storage, &check->setup.settings, display, is_listed,
	                                      &check->setup.listing) != NULL;

	gb_buf_release(&storage);
	return found;
}

/*
 * Finds the folders that the titles start from. Base names alone, for files of several folders or
 * beside directory graphs, mean FULL_PATH_NAMES = NO.
 */
static int infer_stripping(gb_site_check *check, gb_error *err)
{
	gb_doxygen_settings *settings = &check->setup.settings;
	gb_table starts = {0};
	bool has_paths = false;
	bool has_directories = false;
	int rc = GB_OK;

	for (size_t i = 0; i < check->graphs.count; i++) {
		const gb_doxygen_graph *generated;
		const char *path = NULL;
		uint32_t id;

		GB_STEP(gb_site_graph(&generated, check->site, check->graphs.items[i], err));
		has_paths |= strchr(generated->title, '/') != NULL;
		has_directories |= generated->kind == GB_DOXYGEN_DIRECTORY;
		if (!generated->leftover && !gb_listing_has(&check->setup.listing, generated->subject))
			path = find_by_end(&check->setup.listing, generated->subject);
		if (path != NULL)
			GB_STEP(
			    gb_table_add(&id, &starts, path, strlen(path) - strlen(generated->subject) - 1));
	}
	settings->full_path_names = has_paths || gb_table_count(&starts) < (has_directories ? 1U : 2U);
	if (gb_table_count(&starts) == 0 || !settings->full_path_names)
		goto done;
	GB_STEP(GB_ALLOCATED(settings->working_directory = gb_arena_strdup(&settings->doxyfile.strings,
	                                                                   gb_table_key(&starts, 0))));
	rc = GB_PUSH(&settings->strip_from_path, settings->working_directory);
done:
	gb_table_release(&starts);
	return rc;
}

/* A file that has an include graph was read as C or C++, whatever its extension. */
static int infer_extension(gb_doxygen_settings *settings, const char *path)
{
	const char *extension = gb_path_extension(path);
	const char *pattern;
	const char *mapping;

	if (*extension == '\0' || gb_doxygen_preprocesses(path) ||
	    gb_inputs_mapped_language(&settings->inputs, path) != NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(pattern = gb_arena_printf(&settings->doxyfile.strings, "*.%s", extension)));
	GB_TRY(
	    GB_ALLOCATED(mapping = gb_arena_printf(&settings->doxyfile.strings, "%s=C++", extension)));
	GB_TRY(GB_PUSH(&settings->inputs.patterns, pattern));
	return GB_PUSH(&settings->inputs.languages, mapping);
}

static int infer_from_node(gb_table *folders, gb_table *seen, gb_doxygen_setup *setup,
                           const gb_doxygen_graph *generated, uint32_t node)
{
	const char *name = gb_graph_name(generated->graph, node);
	gb_buf storage = {0};
	const char *path;
	uint32_t id;
	int rc;

	if (node == generated->root && generated->kind == GB_DOXYGEN_INCLUDES)
		GB_TRY(infer_extension(&setup->settings, name));
	if ((rc = gb_table_add_string(&id, seen, name)) <= 0)
		return rc;
	path = gb_path_of_display(&storage, &setup->settings, name, is_listed, &setup->listing);
	if (path == NULL && !setup->settings.full_path_names)
		path = find_by_end(&setup->listing, name);
	rc = gb_buf_status(&storage);
	if (rc == GB_OK && path != NULL)
		rc = gb_table_add(&id, folders, path,
		                  generated->kind == GB_DOXYGEN_DIRECTORY ? strlen(path)
		                                                          : gb_path_directory_size(path));
	gb_buf_release(&storage);
	return rc;
}

static int use_folders(gb_doxygen_settings *settings, const gb_table *folders)
{
	if (gb_table_count(folders) == 0)
		return GB_OK;
	settings->inputs.paths.count = 0;
	settings->inputs.recursive = false;
	for (uint32_t id = 0; id < gb_table_count(folders); id++) {
		const char *folder =
		    gb_arena_strdup(&settings->doxyfile.strings, gb_table_key(folders, id));

		GB_TRY(GB_ALLOCATED(folder));
		GB_TRY(GB_PUSH(&settings->inputs.paths, folder));
	}
	return GB_OK;
}

int gb_site_check_infer_settings(gb_site_check *check, gb_error *err)
{
	gb_doxygen_setup *setup = &check->setup;
	gb_table folders = {0};
	gb_table seen = {0};
	int rc;

	setup->settings.extract_all = !gb_site_has_undocumented_files(check->site);
	GB_STEP(infer_stripping(check, err));
	for (size_t i = 0; i < check->graphs.count; i++) {
		const gb_doxygen_graph *generated;

		GB_STEP(gb_site_graph(&generated, check->site, check->graphs.items[i], err));
		for (uint32_t node = 0; !generated->leftover && node < gb_graph_size(generated->graph);
		     node++)
			GB_STEP(infer_from_node(&folders, &seen, setup, generated, node));
	}
	rc = use_folders(&setup->settings, &folders);
done:
	gb_table_release(&folders);
	gb_table_release(&seen);
	return rc;
}

/* Whether the path is a link, lies in a submodule or holds one. */
static bool leads_outside(const void *listing, const char *path)
{
	const gb_listing *files = listing;

	for (size_t size = 1; size <= strlen(path); size++) {
		const uint32_t id = path[size] == '/' || path[size] == '\0'
		                        ? gb_table_find(&files->paths, path, size)
		                        : GB_NONE;

		if (id != GB_NONE && (files->entries.items[id].kind == GB_ENTRY_SUBMODULE ||
		                      files->entries.items[id].kind == GB_ENTRY_SYMLINK))
			return true;
	}
	if (*path == '\0' || gb_listing_find(files, path).kind != GB_ENTRY_TREE)
		return false;
	for (uint32_t id = 0; id < files->entries.count; id++)
		if (files->entries.items[id].kind == GB_ENTRY_SUBMODULE &&
		    gb_path_is_within(gb_table_key(&files->paths, id), path))
			return true;
	return false;
}

bool gb_site_check_is_outside(const gb_site_check *check, const char *display)
{
	gb_buf storage = {0};
	const bool found = gb_path_of_display(&storage, &check->setup.settings, display, leads_outside,
	                                      &check->setup.listing) != NULL;

	gb_buf_release(&storage);
	return found;
}

/* Also true if that cannot be told. */
static bool was_committed(const void *context, const char *path)
{
	const gb_site_check *check = context;
	gb_error ignored = {0};
	gb_entry entry;

	return gb_tree_find(&entry, gb_repo_reader(check->setup.repo, 0), &check->generated_from->tree,
	                    path, &ignored) < 0 ||
	       entry.kind != GB_ENTRY_ABSENT;
}

/* The unresolved include that is spelled like an end of `name`, or GB_NONE. */
static uint32_t find_spelling(gb_buf *text, const gb_graph *drawn, const char *name)
{
	uint32_t found = GB_NONE;

	for (const char *end = name; found == GB_NONE && end != NULL; end = strchr(end, '/')) {
		end += *end == '/';
		gb_buf_truncate(text, 0);
		gb_buf_printf(text, "<%s>", end);
		found = gb_graph_find(drawn, gb_buf_text(text));
	}
	return found;
}

int gb_site_check_find_uncommitted(uint32_t *out, const gb_site_check *check,
                                   const gb_doxygen_graph *generated, uint32_t node)
{
	const char *name = gb_graph_name(generated->graph, node);
	gb_buf text = {0};
	int rc;

	*out = GB_NONE;
	if (generated->kind == GB_DOXYGEN_DIRECTORY ||
	    gb_graph_has_flag(generated->graph, node, GB_NODE_EXTERNAL))
		return GB_OK;
	if (gb_site_check_is_outside(check, name) ||
	    (check->generated_from != NULL && !gb_site_check_has_path(check, name) &&
	     gb_path_of_display(&text, &check->setup.settings, name, was_committed, check) == NULL))
		*out = find_spelling(&text, check->plan.drawn, name);
	rc = gb_buf_status(&text);
	gb_buf_release(&text);
	return rc;
}

void gb_site_check_skip(const gb_site_check *check, const char *path, const char *obstacle)
{
	enum {
		MOST_WARNINGS = 10
	};

	if (check->out->unreadable++ < MOST_WARNINGS)
		gb_warn(gb_repo_runtime(check->setup.repo), "'%s' is not checked: it is %s", path,
		        obstacle);
}

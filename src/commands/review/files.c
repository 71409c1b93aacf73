#include "commands/review/files.h"

#include "doxygen/site/file_names.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

typedef struct lister {
	gb_review_files *files;
	size_t side; /* that is being listed alone */
	gb_table folders;
	GB_ARRAY(bool) is_site; /* by folder */
	gb_buf name;
	gb_buf bytes;
} lister;

static bool is_on_disk(const gb_review_files *files, size_t side)
{
	return files->inputs[side].commit == NULL && files->inputs[side].folder != NULL;
}

int gb_review_file_path(gb_buf *out, const gb_review_files *files, size_t side, const char *name)
{
	const char *base = files->inputs[side].folder != NULL ? files->inputs[side].folder : "";

	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "%s%s%s", base,
	              base[0] != '\0' && name[0] != '\0' && !gb_ends_with(base, "/") ? "/" : "", name);
	return gb_buf_status(out);
}

int gb_review_file_read(gb_buf *out, const gb_review_files *files, size_t side,
                        const gb_review_file *file, unsigned worker, gb_error *err)
{
	gb_object blob = {0};
	gb_buf path = {0};
	int rc;

	gb_buf_truncate(out, 0);
	if (is_on_disk(files, side)) {
		GB_STEP(gb_review_file_path(&path, files, side, file->name));
		rc = gb_file_read(out, path.data, err);
	} else {
		GB_STEP(gb_object_read(&blob, gb_repo_reader(files->repo, worker), &file->entries[side].id,
		                       GB_OBJECT_BLOB, file->name, err));
		gb_buf_add(out, blob.data, blob.size);
		rc = gb_buf_status(out);
	}
done:
	gb_object_release(&blob);
	gb_buf_release(&path);
	return rc;
}

bool gb_is_numbered_page(const char *name)
{
	const char *base = gb_path_basename(name);
	const size_t digits = base[0] == 'a' ? strspn(base + 1, "0123456789") : 0;
	uint32_t numbers[2];

	return gb_is_page_path(name) && ((digits >= 5 && strchr("._-", base[1 + digits]) != NULL) ||
	                                 gb_edge_page_numbers(numbers, base));
}

bool gb_is_index_page(const char *name)
{
	static const char *const indexes[] = {"annotated", "classes",          "files",
	                                      "functions", "globals",          "hierarchy",
	                                      "inherits",  "namespacemembers", "namespaces"};
	const char *base = gb_path_basename(name);

	/* The page of a file such as functions.h has an escaped dot. */
	for (size_t i = 0; i < GB_COUNT_OF(indexes); i++)
		if (gb_starts_with(base, indexes[i]) && strchr("._", base[strlen(indexes[i])]) != NULL)
			return strstr(base, "_8") == NULL;
	return false;
}

/* The entry of a name on a side that is a commit's. */
static int find_entry(gb_entry *out, lister *self, size_t side, const char *name, gb_error *err)
{
	const gb_review_files *files = self->files;

	*out = (gb_entry){0};
	if (files->inputs[side].commit == NULL)
		return GB_OK;
	GB_TRY(gb_review_file_path(&self->bytes, files, side, name));
	return gb_tree_find(out, gb_repo_reader(files->repo, 0), &files->inputs[side].commit->tree,
	                    gb_buf_text(&self->bytes), err);
}

static int add_file(gb_review_file **out, gb_review_files *files, const char *name)
{
	uint32_t id;

	GB_TRY(gb_table_add_string(&id, &files->names, name));
	if (id == files->list.count)
		GB_TRY(GB_PUSH(&files->list, (gb_review_file){.name = gb_table_key(&files->names, id)}));
	*out = &files->list.items[id];
	return GB_OK;
}

static int add_difference(void *context, const char *path, const gb_entry *before,
                          const gb_entry *after, gb_error *err)
{
	gb_review_file *file;

	(void)err;
	GB_TRY(add_file(&file, ((lister *)context)->files, path));
	file->entries[0] = *before;
	file->entries[1] = *after;
	file->differs = true;
	return GB_OK;
}

static int add_to_side(void *context, const char *path, const gb_entry *before,
                       const gb_entry *after, gb_error *err)
{
	lister *self = context;
	gb_review_file *file;

	(void)before, (void)err;
	GB_TRY(add_file(&file, self->files, path));
	file->entries[self->side] = *after;
	return GB_OK;
}

/* A file that cannot be read differs. Two files on disk are compared without hashing them. */
static int compare_with_disk(void *context, size_t index, unsigned worker, gb_error *err)
{
	const gb_review_files *files = context;
	gb_review_file *file = &files->list.items[index];
	const size_t disk = is_on_disk(files, 0) ? 0 : 1;
	gb_buf bytes[2] = {{0}};
	gb_oid id;
	int rc;

	file->differs = true;
	if (file->entries[0].kind != file->entries[1].kind)
		return GB_OK;
	GB_STEP(gb_review_file_read(&bytes[0], files, disk, file, worker, err));
	if (is_on_disk(files, 1 - disk)) {
		GB_STEP(gb_review_file_read(&bytes[1], files, 1 - disk, file, worker, err));
		file->differs = bytes[0].size != bytes[1].size ||
		                memcmp(gb_buf_text(&bytes[0]), gb_buf_text(&bytes[1]), bytes[0].size) != 0;
	} else {
		GB_STEP(gb_blob_id(&id, gb_buf_text(&bytes[0]), bytes[0].size, err));
		file->differs = !gb_oid_equal(&id, &file->entries[1 - disk].id);
	}
done:
	gb_buf_release(&bytes[0]);
	gb_buf_release(&bytes[1]);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static int list_sides(lister *self, gb_error *err)
{
	gb_review_files *files = self->files;
	const gb_tree_visitor alone = {.visit = add_to_side, .context = self};
	const gb_oid *trees[2];
	gb_entry tops[2];

	for (size_t side = 0; side < 2; side++) {
		GB_TRY(find_entry(&tops[side], self, side, "", err));
		trees[side] = tops[side].kind == GB_ENTRY_TREE ? &tops[side].id : NULL;
	}
	if (!is_on_disk(files, 0) && !is_on_disk(files, 1))
		return gb_tree_diff(gb_repo_reader(files->repo, 0), trees[0], trees[1],
		                    &(gb_tree_visitor){.visit = add_difference, .context = self}, err);
	for (self->side = 0; self->side < 2; self->side++)
		GB_TRY(is_on_disk(files, self->side)
		           ? gb_site_walk_disk(files->inputs[self->side].folder, &alone, err)
		           : gb_tree_diff(gb_repo_reader(files->repo, 0), NULL, trees[self->side], &alone,
		                          err));
	return gb_parallel_for(files->list.count, 16, files->runtime->jobs, compare_with_disk, files,
	                       err);
}

/* The size of the folder of the site that a file would be part of. */
static size_t site_size(const char *name)
{
	const size_t size = gb_site_folder_size(name);
	const size_t search = strlen("search");

	return gb_path_ends_with(name, size, "search", search) ? size - search - (size > search) : size;
}

static gb_site_part part_of(const char *name)
{
	const char *extension = gb_path_extension(name);
	gb_file_name parsed;

	if (site_size(name) != gb_site_folder_size(name) ||
	    gb_starts_with(gb_path_basename(name), "searchdata."))
		return GB_PART_SEARCH;
	if (gb_is_page_path(name))
		return GB_PART_PAGE;
	if (gb_file_name_parse(&parsed, name))
		return gb_site_is_graph_file(name) || gb_site_kind_of_path(name) != GB_DOXYGEN_OTHER ||
		               parsed.role == GB_FILE_MAP || parsed.role == GB_FILE_MD5
		           ? GB_PART_GRAPH
		           : GB_PART_IMAGE;
	if (strcmp(extension, "js") == 0)
		return GB_PART_SCRIPT;
	return strcmp(extension, "css") == 0 ? GB_PART_STYLE : GB_PART_OTHER;
}

/* Whether either side has a file in the folder that only Doxygen writes. */
static int has_doxygens_files(bool *out, lister *self, const char *folder, gb_error *err)
{
	static const char *const names[] = {"dynsections.js", "graph_legend.html", "tab_b.gif"};

	for (size_t i = 0; i < 2 * GB_COUNT_OF(names) && !*out; i++) {
		gb_entry entry;

		gb_buf_truncate(&self->name, 0);
		gb_buf_printf(&self->name, "%s%s%s", folder, folder[0] != '\0' ? "/" : "", names[i / 2]);
		GB_TRY(gb_buf_status(&self->name));
		GB_TRY(find_entry(&entry, self, i % 2, self->name.data, err));
		*out = entry.kind == GB_ENTRY_FILE ||
		       gb_table_find_string(&self->files->names, self->name.data) != GB_NONE;
	}
	return GB_OK;
}

static bool is_written_by_doxygen(lister *self, const gb_review_file *file)
{
	const size_t side = file->entries[1].kind == GB_ENTRY_FILE;
	gb_error unreadable;

	return gb_review_file_read(&self->bytes, self->files, side, file, 0, &unreadable) == GB_OK &&
	       strstr(gb_buf_text(&self->bytes), "<!-- Generated by Doxygen ") != NULL;
}

/* A folder is a site if it has Doxygen's own files, or a graph or page of Doxygen's differs in it.
 */
static int place_file(lister *self, gb_review_file *file, gb_error *err)
{
	const size_t size = site_size(file->name);
	bool *is_site;

	GB_TRY(gb_table_add(&file->site, &self->folders, file->name, size));
	if (file->site == self->is_site.count) {
		GB_TRY(GB_PUSH(&self->is_site, false));
		GB_TRY(has_doxygens_files(&self->is_site.items[file->site], self,
		                          gb_table_key(&self->folders, file->site), err));
	}
	is_site = &self->is_site.items[file->site];
	file->part = part_of(file->name);
	if (file->part == GB_PART_PAGE && file->entries[0].kind != GB_ENTRY_FILE &&
	    file->entries[1].kind != GB_ENTRY_FILE)
		file->part = GB_PART_OTHER;
	if (!*is_site && file->part == GB_PART_GRAPH)
		*is_site = gb_site_kind_of_path(file->name) != GB_DOXYGEN_OTHER;
	else if (!*is_site && file->part == GB_PART_PAGE && file->differs)
		*is_site = is_written_by_doxygen(self, file);
	return GB_OK;
}

static int add_numbered_page(void *context, const char *path, const gb_entry *before,
                             const gb_entry *after, gb_error *err)
{
	lister *self = context;
	const size_t size = self->name.size;
	gb_review_file *file;

	(void)before, (void)err;
	if (after->kind != GB_ENTRY_FILE || !gb_is_numbered_page(path) || site_size(path) > 0)
		return GB_OK;
	gb_buf_printf(&self->name, "%s%s", size > 0 ? "/" : "", path);
	GB_TRY(gb_buf_status(&self->name));
	GB_TRY(add_file(&file, self->files, self->name.data));
	gb_buf_truncate(&self->name, size);
	if (file->differs || file->entries[1].kind == GB_ENTRY_FILE)
		return GB_OK;
	file->entries[0] = file->entries[1] = *after;
	file->site = gb_table_find(&self->folders, gb_buf_text(&self->name), size);
	return GB_OK;
}

/* A deploy that deletes nothing leaves a renumbered page behind, where no tree diff shows it. */
static int add_numbered_pages(lister *self, gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = add_numbered_page, .context = self};
	const size_t count = self->files->list.count;
	gb_table searched = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < count; i++) {
		const gb_review_file file = self->files->list.items[i];
		const char *folder = gb_table_key(&self->folders, file.site);
		gb_entry site;
		uint32_t id;

		if (file.part != GB_PART_PAGE || !gb_is_numbered_page(file.name) ||
		    gb_table_find_string(&searched, folder) != GB_NONE)
			continue;
		GB_STEP(gb_table_add_string(&id, &searched, folder));
		GB_STEP(find_entry(&site, self, 1, folder, err));
		gb_buf_truncate(&self->name, 0);
		gb_buf_puts(&self->name, folder);
		if (site.kind == GB_ENTRY_TREE)
			GB_STEP(
			    gb_tree_diff(gb_repo_reader(self->files->repo, 0), NULL, &site.id, &visitor, err));
	}
done:
	gb_table_release(&searched);
	return rc;
}

int gb_review_files_list(gb_review_files *files, gb_error *err)
{
	lister self = {.files = files};
	int rc;

	GB_STEP(list_sides(&self, err));
	for (size_t i = 0; i < files->list.count; i++)
		GB_STEP(place_file(&self, &files->list.items[i], err));
	for (size_t i = 0; i < files->list.count; i++)
		if (!self.is_site.items[files->list.items[i].site])
			files->list.items[i].part = GB_PART_OUTSIDE;
	if (!is_on_disk(files, 0) && !is_on_disk(files, 1))
		GB_STEP(add_numbered_pages(&self, err));
done:
	gb_table_release(&self.folders);
	GB_RELEASE(&self.is_site);
	gb_buf_release(&self.name);
	gb_buf_release(&self.bytes);
	return rc;
}

void gb_review_files_release(gb_review_files *files)
{
	GB_RELEASE(&files->list);
	gb_table_release(&files->names);
}

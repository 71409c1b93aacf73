#include "doxygen/site/files.h"

#include "git/read_order.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

enum {
	BATCH = 16
};

typedef struct cache_key {
	gb_oid id;
	uint8_t format;
} cache_key;

int gb_site_cache_new(gb_site_cache **out, gb_repo *repo, const gb_runtime *runtime)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->repo = repo;
	(*out)->runtime = runtime;
	return GB_OK;
}

void gb_site_cache_free(gb_site_cache *cache)
{
	if (cache == NULL)
		return;
	gb_table_release(&cache->keys);
	GB_RELEASE(&cache->held);
	free(cache);
}

gb_repo *gb_site_cache_repo(const gb_site_cache *cache)
{
	return cache->repo;
}

/* The bytes of a file, wherever it is. */
typedef struct file_content {
	const char *bytes;
	size_t size;
	gb_object object;
	gb_buf buffer;
} file_content;

static int open_content(file_content *out, const gb_site *site, const gb_site_file *file,
                        unsigned worker, gb_error *err)
{
	*out = (file_content){.bytes = site->bytes, .size = site->size};
	if (site->place == GB_SITE_IN_GIT) {
		GB_TRY(gb_object_read(&out->object, gb_repo_reader(site->cache->repo, worker), &file->id,
		                      GB_OBJECT_BLOB, file->path, err));
		out->bytes = out->object.data;
		out->size = out->object.size;
	} else if (site->place == GB_SITE_ON_DISK) {
		GB_TRY(gb_file_read(&out->buffer, file->path, err));
		out->bytes = gb_buf_text(&out->buffer);
		out->size = out->buffer.size;
	}
	return GB_OK;
}

static void close_content(file_content *content)
{
	gb_object_release(&content->object);
	gb_buf_release(&content->buffer);
}

int gb_site_read_file(gb_buf *out, gb_site *site, uint32_t file, gb_error *err)
{
	file_content content;
	const int rc = open_content(&content, site, &site->files.items[file], 0, err);

	gb_buf_truncate(out, 0);
	if (rc >= 0)
		gb_buf_add(out, content.bytes, content.size);
	close_content(&content);
	return rc < 0 ? rc : gb_buf_status(out);
}

int gb_site_read_page(gb_buf *out, gb_site *site, const char *page, const char *suffix,
                      gb_error *err)
{
	uint32_t file;

	gb_buf_truncate(out, 0);
	gb_buf_printf(out, "%s%s", page, suffix);
	GB_TRY(gb_buf_status(out));
	file = gb_id_map_get(&site->file_of_page, gb_buf_text(out), out->size);
	gb_buf_truncate(out, 0);
	return file != GB_NONE ? gb_site_read_file(out, site, file, err) : GB_OK;
}

int gb_site_file_bytes(gb_buf *out, gb_site *site, uint32_t graph, gb_file_role role, gb_error *err)
{
	return gb_site_read_file(out, site, site->graphs.items[graph].files[role], err);
}

/* A file too large to read gets an id of its own, made from its path. */
static int ensure_id(gb_site *site, gb_site_file *file, gb_error *err)
{
	file_content content;
	int rc;

	if (site->place == GB_SITE_IN_GIT || !gb_oid_is_zero(&file->id))
		return GB_OK;
	rc = open_content(&content, site, file, 0, err);
	if (rc == GB_ELIMIT)
		rc = gb_blob_id(&file->id, file->path, strlen(file->path), err);
	else if (rc >= 0)
		rc = gb_blob_id(&file->id, content.bytes, content.size, err);
	close_content(&content);
	return rc;
}

int gb_site_file_id(gb_oid *out, gb_site *site, uint32_t graph, gb_file_role role, gb_error *err)
{
	const uint32_t file = site->graphs.items[graph].files[role];

	*out = (gb_oid){{0}};
	if (file == GB_NONE)
		return GB_OK;
	GB_TRY(ensure_id(site, &site->files.items[file], err));
	*out = site->files.items[file].id;
	return GB_OK;
}

static gb_graph_file_format format_of(const gb_site_file *file)
{
	gb_graph_file_format format = GB_GRAPH_FILE_SVG;

	gb_graph_file_format_of(&format, file->path);
	return format;
}

/* Takes the file's place in the cache. Returns 1 if it is the only holder, and so must parse. */
static int hold(gb_site *site, gb_site_file *file, gb_error *err)
{
	gb_site_cache *cache = site->cache;
	cache_key key;
	uint32_t id;

	if (file->held != GB_NONE)
		return 0;
	GB_TRY(ensure_id(site, file, err));
	key = (cache_key){file->id, (uint8_t)format_of(file)};
	GB_TRY(GB_RESIZE(&cache->held, gb_table_count(&cache->keys) + 1));
	GB_TRY(gb_table_add(&id, &cache->keys, &key, sizeof key));
	file->held = id;
	return cache->held.items[id].holders++ == 0;
}

static void release_cached_files(gb_site *site)
{
	for (size_t i = 0; i < site->files.count; i++) {
		const uint32_t id = site->files.items[i].held;
		gb_cached_file *held = id != GB_NONE ? &site->cache->held.items[id] : NULL;

		if (held != NULL && --held->holders == 0) {
			gb_graph_file_free(held->parsed);
			held->parsed = NULL;
		}
	}
}

static int parse_file(gb_site *site, const gb_site_file *file, unsigned worker, gb_error *err)
{
	gb_graph_file **parsed = &site->cache->held.items[file->held].parsed;
	file_content content;
	int rc = open_content(&content, site, file, worker, err);

	if (rc == GB_ELIMIT)
		rc = gb_graph_file_read(parsed, format_of(file), "", GB_MAX_FILE_SIZE);
	else if (rc >= 0)
		rc = gb_graph_file_read(parsed, format_of(file), content.bytes, content.size);
	close_content(&content);
	return rc;
}

int gb_site_graph_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_file_role role,
                       gb_error *err)
{
	const uint32_t index = site->graphs.items[graph].files[role];
	gb_site_file *file;

	*out = NULL;
	if (index == GB_NONE || role > GB_FILE_MAP)
		return GB_OK;
	file = &site->files.items[index];
	GB_TRY(hold(site, file, err));
	if (site->cache->held.items[file->held].parsed == NULL)
		GB_TRY(parse_file(site, file, 0, err));
	*out = site->cache->held.items[file->held].parsed;
	return GB_OK;
}

typedef struct preload {
	gb_site *site;
	gb_ids files;
} preload;

static int parse_one(void *context, size_t index, unsigned worker, gb_error *err)
{
	const preload *job = context;

	return parse_file(job->site, &job->site->files.items[job->files.items[index]], worker, err);
}

static const gb_oid *queued_id(void *context, size_t index)
{
	const preload *job = context;

	return &job->site->files.items[job->files.items[index]].id;
}

static int queue_graph(preload *job, uint32_t graph, bool every_file, gb_error *err)
{
	for (size_t role = 0; role <= GB_FILE_MAP; role++) {
		const uint32_t file = job->site->graphs.items[graph].files[role];
		int must_parse;

		if (file == GB_NONE)
			continue;
		GB_TRY(must_parse = hold(job->site, &job->site->files.items[file], err));
		if (must_parse)
			GB_TRY(GB_PUSH(&job->files, file));
		if (!every_file)
			break;
	}
	return GB_OK;
}

static int preload_graphs(gb_site *site, const gb_ids *graphs, bool every_file, gb_error *err)
{
	const size_t count = graphs != NULL ? graphs->count : site->graphs.count;
	preload job = {.site = site};
	int rc;

	for (uint32_t i = 0; i < count; i++)
		GB_STEP(queue_graph(&job, graphs != NULL ? graphs->items[i] : i, every_file, err));
	if (site->place == GB_SITE_IN_GIT && job.files.count > BATCH)
		rc = gb_parallel_read(site->cache->repo,
		                      &(gb_reading_loop){job.files.count, queued_id, parse_one, &job}, err);
	else
		rc = gb_parallel_for(job.files.count, BATCH, site->cache->runtime->jobs, parse_one, &job,
		                     err);
done:
	GB_RELEASE(&job.files);
	return rc;
}

int gb_site_preload(gb_site *site, const gb_ids *graphs, gb_error *err)
{
	return preload_graphs(site, graphs, false, err);
}

int gb_site_preload_files(gb_site *site, const gb_ids *graphs, gb_error *err)
{
	return preload_graphs(site, graphs, true, err);
}

int gb_site_preload_kind(gb_ids *out, gb_site *site, gb_doxygen_graph_kind kind, gb_error *err)
{
	for (uint32_t graph = 0; graph < site->graphs.count; graph++) {
		const gb_doxygen_graph_kind named = site->graphs.items[graph].named_kind;

		if (named == kind || named == GB_DOXYGEN_OTHER)
			GB_TRY(GB_PUSH(out, graph));
	}
	return gb_site_preload(site, out, err);
}

/* A link to a file is that file. A link to a folder is passed over, so the walk cannot loop. */
static gb_entry_kind kind_on_disk(DIR *directory, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type == DT_REG)
		return GB_ENTRY_FILE;
	if (fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
	    S_ISDIR(status.st_mode))
		return entry->d_name[0] == '.' ? GB_ENTRY_ABSENT : GB_ENTRY_TREE;
	return fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode)
	           ? GB_ENTRY_FILE
	           : GB_ENTRY_ABSENT;
}

typedef struct disk_walk {
	const char *root;
	const gb_tree_visitor *visitor;
	gb_strings folders;
	gb_strings files;
	gb_arena arena;
} disk_walk;

static int list_folder(disk_walk *walk, const char *folder, gb_error *err)
{
	const char *full =
	    gb_arena_printf(&walk->arena, "%s%s%s", walk->root, *folder ? "/" : "", folder);
	DIR *directory;
	int rc = GB_OK;

	GB_TRY(GB_ALLOCATED(full));
	if ((directory = opendir(full)) == NULL)
		return GB_FAIL_ERRNO(err, "cannot read the folder '%s'", full);
	for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
		const gb_entry_kind kind = kind_on_disk(directory, entry);
		const char *path =
		    gb_arena_printf(&walk->arena, "%s%s%s", folder, *folder ? "/" : "", entry->d_name);

		GB_STEP(GB_ALLOCATED(path));
		if (kind == GB_ENTRY_FILE)
			GB_STEP(GB_PUSH(&walk->files, path));
		else if (kind == GB_ENTRY_TREE &&
		         (walk->visitor->enter == NULL || walk->visitor->enter(NULL, path)))
			GB_STEP(GB_PUSH(&walk->folders, path));
	}
done:
	closedir(directory);
	return rc;
}

int gb_site_walk_disk(const char *root, const gb_tree_visitor *visitor, gb_error *err)
{
	const gb_entry absent = {.kind = GB_ENTRY_ABSENT};
	const gb_entry file = {.kind = GB_ENTRY_FILE};
	disk_walk walk = {.root = root, .visitor = visitor};
	int rc;

	GB_STEP(GB_PUSH(&walk.folders, ""));
	for (size_t i = 0; i < walk.folders.count; i++)
		GB_STEP(list_folder(&walk, walk.folders.items[i], err));
	GB_SORT(&walk.files, gb_compare_strings);
	for (size_t i = 0; i < walk.files.count; i++)
		GB_STEP(visitor->visit(visitor->context, walk.files.items[i], &absent, &file, err));
done:
	GB_RELEASE(&walk.folders);
	GB_RELEASE(&walk.files);
	gb_arena_release(&walk.arena);
	return rc;
}

static int add_folder(void *folders, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	uint32_t id;

	(void)err;
	if ((before->kind == GB_ENTRY_FILE || after->kind == GB_ENTRY_FILE) && gb_makes_a_graph(path))
		GB_TRY(gb_table_add(&id, folders, path, gb_site_folder_size(path)));
	return GB_OK;
}

int gb_site_folders(gb_table *out, gb_repo *repo, const gb_oid *before, const gb_oid *after,
                    gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = add_folder, .context = out};

	return gb_tree_diff(gb_repo_reader(repo, 0), before, after, &visitor, err);
}

int gb_site_folders_on_disk(gb_table *out, const char *folder, gb_error *err)
{
	return gb_site_walk_disk(folder, &(gb_tree_visitor){.visit = add_folder, .context = out}, err);
}

/* Only into CREATE_SUBDIRS' dX and dX/dYY. */
static bool enter_subdirectory(void *context, const char *directory)
{
	(void)context;
	return directory[0] == 'd' && gb_hex_value(directory[1]) >= 0 &&
	       (directory[2] == '\0' || (directory[2] == '/' && strlen(directory) == strlen("d0/d00")));
}

static int add_file(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                    gb_error *err)
{
	gb_site *site = context;
	const size_t folder_size = strlen(site->folder);
	const bool needs_slash = folder_size > 0 && site->folder[folder_size - 1] != '/';
	const bool is_page = gb_is_page_path(path);
	gb_file_name name;
	char *full;

	(void)before, (void)err;
	if (after->kind != GB_ENTRY_FILE || gb_site_folder_size(path) > 0 ||
	    !(is_page || gb_file_name_parse(&name, path)))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(full = gb_arena_alloc(&site->arena, folder_size + strlen(path) + 2, 1)));
	memcpy(full, site->folder, folder_size);
	full[folder_size] = '/';
	memcpy(full + folder_size + needs_slash, path, strlen(path) + 1);
	return GB_PUSH(
	    &site->files,
	    (gb_site_file){.path = full, .id = after->id, .held = GB_NONE, .is_page = is_page});
}

static int add_graph(gb_site *site, const char *path, gb_file_name name)
{
	const uint32_t index = (uint32_t)site->graphs.count;
	const size_t size = name.stem_end - name.stem_start;
	gb_site_entry graph = {.stem = gb_arena_copy(&site->arena, path + name.stem_start, size)};

	GB_TRY(GB_ALLOCATED(graph.stem));
	graph.named_kind = gb_kind_of_stem(graph.stem, size);
	for (size_t role = 0; role < GB_FILE_ROLES; role++)
		graph.files[role] = GB_NONE;
	GB_TRY(GB_PUSH(&site->graphs, graph));
	GB_TRY(gb_id_map_put(&site->graph_of_path, path, name.stem_end, index));
	return gb_id_map_put(&site->graph_of_stem, graph.stem, size, index);
}

/* A lone picture is a graph only among pages: those for RTF or LaTeX repeat the site's. */
static int sort_files(gb_site *site)
{
	gb_file_name name;

	for (uint32_t file = 0; file < site->files.count; file++) {
		const char *base = gb_path_basename(site->files.items[file].path);

		if (site->files.items[file].is_page)
			GB_TRY(gb_id_map_put(&site->file_of_page, base, strcspn(base, "."), file));
	}
	for (uint32_t file = 0; file < site->files.count; file++) {
		const char *path = site->files.items[file].path;
		const bool has_pages = site->file_of_page.values.count > 0;

		if (!site->files.items[file].is_page &&
		    (has_pages ? gb_makes_a_graph : gb_site_is_graph_file)(path) &&
		    gb_file_name_parse(&name, path) &&
		    gb_id_map_get(&site->graph_of_path, path, name.stem_end) == GB_NONE)
			GB_TRY(add_graph(site, path, name));
	}
	for (uint32_t file = 0; file < site->files.count; file++) {
		const char *path = site->files.items[file].path;
		const uint32_t graph = !site->files.items[file].is_page && gb_file_name_parse(&name, path)
		                           ? gb_id_map_get(&site->graph_of_path, path, name.stem_end)
		                           : GB_NONE;

		if (graph < site->graphs.count)
			site->graphs.items[graph].files[name.role] = file;
	}
	return GB_OK;
}

static int start_site(gb_site **out, gb_site_cache *cache, gb_site_storage place,
                      const char *folder)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->cache = cache;
	(*out)->place = place;
	return GB_ALLOCATED((*out)->folder = gb_arena_strdup(&(*out)->arena, folder));
}

static int finish_site(gb_site **site, int rc)
{
	if (rc >= 0)
		rc = sort_files(*site);
	if (rc < 0) {
		gb_site_free(*site);
		*site = NULL;
	}
	return rc;
}

static int list_tree(gb_site *site, const gb_oid *tree, gb_error *err)
{
	const gb_tree_visitor visitor = {enter_subdirectory, add_file, site};
	gb_reader *reader = gb_repo_reader(site->cache->repo, 0);
	gb_entry entry;

	GB_TRY(gb_tree_find(&entry, reader, tree, site->folder, err));
	return entry.kind == GB_ENTRY_TREE ? gb_tree_diff(reader, NULL, &entry.id, &visitor, err)
	                                   : GB_OK;
}

int gb_site_open(gb_site **out, gb_site_cache *cache, const gb_oid *tree, const char *folder,
                 gb_error *err)
{
	const int rc = start_site(out, cache, GB_SITE_IN_GIT, folder);

	return finish_site(out, rc < 0 || tree == NULL ? rc : list_tree(*out, tree, err));
}

int gb_site_open_on_disk(gb_site **out, gb_site_cache *cache, const char *folder, gb_error *err)
{
	const int rc = start_site(out, cache, GB_SITE_ON_DISK, folder);
	const gb_tree_visitor visitor = {enter_subdirectory, add_file, *out};
	struct stat status;

	if (rc < 0 || (stat(folder, &status) != 0 && errno == ENOENT))
		return finish_site(out, rc);
	return finish_site(out, gb_site_walk_disk(folder, &visitor, err));
}

int gb_site_open_file(gb_site **out, gb_site_cache *cache, const char *name, const char *bytes,
                      size_t size, gb_error *err)
{
	const gb_entry file = {.kind = GB_ENTRY_FILE};
	int rc = start_site(out, cache, GB_SITE_IN_MEMORY, "");

	if (rc >= 0) {
		(*out)->bytes = bytes;
		(*out)->size = size;
		rc = add_file(*out, gb_path_basename(name), NULL, &file, err);
	}
	return finish_site(out, rc);
}

void gb_site_free(gb_site *site)
{
	if (site == NULL)
		return;
	for (size_t i = 0; i < site->graphs.count; i++)
		gb_doxygen_graph_free(site->graphs.items[i].generated);
	release_cached_files(site);
	GB_RELEASE(&site->files);
	GB_RELEASE(&site->graphs);
	GB_RELEASE(&site->texts);
	for (size_t kind = 0; kind < GB_DOXYGEN_KINDS; kind++)
		GB_RELEASE(&site->keys[kind]);
	gb_id_map_release(&site->graph_of_path);
	gb_id_map_release(&site->graph_of_stem);
	gb_id_map_release(&site->file_of_page);
	gb_id_map_release(&site->name_of_page);
	gb_id_map_release(&site->label_of_page);
	gb_id_map_release(&site->page_of_number);
	gb_table_release(&site->short_pages.fresh);
	GB_RELEASE(&site->short_pages.is_read);
	gb_id_map_release(&site->short_pages.page_of_stem);
	gb_buf_release(&site->short_pages.file_list);
	gb_buf_release(&site->short_pages.hierarchy);
	gb_arena_release(&site->arena);
	free(site);
}

const char *gb_site_folder(const gb_site *site)
{
	return site->folder;
}

uint32_t gb_site_count(const gb_site *site)
{
	return (uint32_t)site->graphs.count;
}

const char *gb_site_path(const gb_site *site, uint32_t graph, gb_file_role role)
{
	const uint32_t file = site->graphs.items[graph].files[role];

	return file != GB_NONE ? site->files.items[file].path : NULL;
}

const char *gb_site_main_path(const gb_site *site, uint32_t graph)
{
	static const gb_file_role roles[] = {GB_FILE_SVG, GB_FILE_PLAIN_SVG, GB_FILE_MAP, GB_FILE_DOT,
	                                     GB_FILE_PICTURE};
	const char *path = NULL;

	for (size_t i = 0; path == NULL && i < GB_COUNT_OF(roles); i++)
		path = gb_site_path(site, graph, roles[i]);
	return path;
}

uint32_t gb_site_find_path(gb_file_role *role, const gb_site *site, const char *path)
{
	gb_file_name name;
	const uint32_t graph = gb_file_name_parse(&name, path)
	                           ? gb_id_map_get(&site->graph_of_path, path, name.stem_end)
	                           : GB_NONE;
	const char *found = graph != GB_NONE ? gb_site_path(site, graph, name.role) : NULL;

	if (found == NULL || strcmp(found, path) != 0)
		return GB_NONE;
	if (role != NULL)
		*role = name.role;
	return graph;
}

const char *gb_site_stem(const gb_site *site, uint32_t graph)
{
	return site->graphs.items[graph].stem;
}

uint32_t gb_site_find_stem(const gb_site *site, const char *stem)
{
	return gb_id_map_get(&site->graph_of_stem, stem, strlen(stem));
}

gb_doxygen_graph_kind gb_site_named_kind(const gb_site *site, uint32_t graph)
{
	return site->graphs.items[graph].named_kind;
}

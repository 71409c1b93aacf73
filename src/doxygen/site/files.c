/* Reading and parsing a site's files, each distinct blob once. */
#include "doxygen/site/internal.h"
#include "util/file.h"
#include "util/parallel.h"

#include <xxhash.h>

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
	cache_key key = {.format = (uint8_t)format_of(file)};
	uint32_t id;

	if (file->held != GB_NONE)
		return 0;
	GB_TRY(ensure_id(site, file, err));
	key.id = file->id;
	GB_TRY(GB_RESIZE(&cache->held, gb_table_count(&cache->keys) + 1));
	GB_TRY(gb_table_add(&id, &cache->keys, &key, sizeof key));
	file->held = id;
	return cache->held.items[id].holders++ == 0;
}

void gb_site_release_files(gb_site *site)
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

int gb_site_drawing(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_file_role role,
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
	rc = gb_parallel_for(job.files.count, BATCH, site->cache->runtime->jobs, parse_one, &job, err);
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

static uint64_t hash_of_links(const gb_graph_file *parsed)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < parsed->shapes.count; i++) {
		const gb_shape *shape = &parsed->shapes.items[i];

		if (shape->type == GB_SHAPE_NODE && shape->href[0] != '\0')
			sum += XXH3_64bits(shape->href, strlen(shape->href));
	}
	return sum;
}

/* DOT text that an earlier run left behind does not have the links of the map beside it. */
static int is_stale(bool *out, gb_site *site, uint32_t graph, const gb_graph_file *dot,
                    gb_error *err)
{
	const gb_graph_file *map;

	GB_TRY(gb_site_drawing(&map, site, graph, GB_FILE_MAP, err));
	*out = map != NULL && map->state == GB_GRAPH_FILE_READ &&
	       site->graphs.items[graph].named_kind != GB_DOXYGEN_OTHER &&
	       hash_of_links(map) != hash_of_links(dot);
	return GB_OK;
}

int gb_site_best_file(const gb_graph_file **out, gb_site *site, uint32_t graph, gb_error *err)
{
	*out = NULL;
	for (gb_file_role role = 0; role <= GB_FILE_MAP; role++) {
		const gb_graph_file *parsed;
		bool stale = false;

		GB_TRY(gb_site_drawing(&parsed, site, graph, role, err));
		if (parsed == NULL)
			continue;
		if (parsed->state == GB_GRAPH_FILE_READ && role == GB_FILE_DOT)
			GB_TRY(is_stale(&stale, site, graph, parsed, err));
		if (parsed->state == GB_GRAPH_FILE_READ && !stale) {
			*out = parsed;
			break;
		}
		if (*out == NULL)
			*out = parsed;
	}
	return *out != NULL ? GB_OK : GB_FAIL(err, GB_EINVALID, "a graph has no file");
}

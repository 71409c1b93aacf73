#include "source/cache.h"

#include "git/pack_order.h"
#include "source/macro_kinds.h"
#include "source/preprocess/code_counter.h"
#include "source/toolchain.h"
#include "util/runtime.h"
#include "util/table.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
	SMALLEST_BATCH = 16,
	LARGEST_BATCH = 1024,
	BATCHES_PER_JOB = 16,
	LARGEST_SAMPLE = 1 << 20
};

typedef struct blob_key {
	gb_oid id;
	bool plain_c;
} blob_key;

typedef struct request {
	const char *path;
	uint32_t blob;
	uint32_t path_number;
	uint64_t rank;
	bool is_sample;
	bool is_likely_small; /* as another version was */
} request;

typedef GB_ARRAY(request) requests;

struct gb_scan_cache {
	gb_repo *repo;
	size_t users;
	const gb_source_options *source_options;
	gb_scan_options options;
	gb_table ids;
	GB_ARRAY(gb_scanned_blob) blobs; /* numbered by `ids` */
	gb_table records;
	pthread_mutex_t records_lock;
	gb_table warned; /* the paths that a warning has named */
	gb_table paths;
	requests requests;
	gb_ids group_starts; /* among those, of each path's */
	gb_scanner scanners[GB_MAX_JOBS];
	gb_code_counter *counters[GB_MAX_JOBS]; /* made when first needed */
	gb_strings definitions;                 /* the user's, as texts of a #define */
	gb_arena arena;
	atomic_bool *small_paths; /* by `paths`, while reading ahead */
	gb_side_job side_job;     /* likewise, until it has run */
	int side_rc;
};

void gb_scan_cache_use_options(gb_scan_cache *cache, const gb_source_options *options)
{
	cache->source_options = options;
	cache->options = (gb_scan_options){.everything = gb_source_options_evaluate(options),
	                                   .doxygen_version = options->doxygen.version};
	if (gb_source_options_are_doxygens(options))
		cache->options.sections = &options->doxygen.enabled_sections;
}

int gb_scan_cache_new(gb_scan_cache **out, gb_repo *repo, const gb_source_options *options)
{
	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	(*out)->repo = repo;
	(*out)->users = 1;
	gb_scan_cache_use_options(*out, options);
	pthread_mutex_init(&(*out)->records_lock, NULL);
	for (size_t i = 0; options->weighs && i < options->defines.count; i++) {
		const char *definition = gb_macro_from_option(&(*out)->arena, options->defines.items[i]);

		GB_TRY(GB_ALLOCATED(definition));
		GB_TRY(GB_PUSH(&(*out)->definitions, definition));
	}
	return GB_OK;
}

void gb_scan_cache_free(gb_scan_cache *cache)
{
	if (cache == NULL || --cache->users > 0)
		return;
	for (size_t i = 0; i < GB_MAX_JOBS; i++) {
		gb_scanner_release(&cache->scanners[i]);
		gb_code_counter_free(cache->counters[i]);
	}
	GB_RELEASE(&cache->definitions);
	gb_arena_release(&cache->arena);
	gb_table_release(&cache->ids);
	gb_table_release(&cache->records);
	gb_table_release(&cache->warned);
	gb_table_release(&cache->paths);
	GB_RELEASE(&cache->blobs);
	GB_RELEASE(&cache->requests);
	GB_RELEASE(&cache->group_starts);
	pthread_mutex_destroy(&cache->records_lock);
	free(cache);
}

void gb_scan_cache_share(gb_scan_cache **unused, gb_scan_cache *other)
{
	const gb_scan_options *a = &(*unused)->options;
	const gb_scan_options *b = &other->options;

	if (a->sections == NULL || b->sections == NULL || a->sections->count + b->sections->count > 0 ||
	    a->doxygen_version != b->doxygen_version || (*unused)->source_options->weighs ||
	    other->source_options->weighs)
		return;
	gb_scan_cache_free(*unused);
	*unused = other;
	other->users++;
}

/* Returns 1 if the blob is new. One that serves as C and as C++ is scanned as each. */
static int number_blob(request *wanted, gb_scan_cache *cache, const char *path, const gb_oid *blob)
{
	const blob_key key = {*blob, !gb_path_may_use_modules(cache->source_options, path)};
	const int added = gb_table_add(&wanted->blob, &cache->ids, &key, sizeof key);

	if (added == 1)
		GB_TRY(GB_PUSH(&cache->blobs, (gb_scanned_blob){0}));
	return added;
}

static const blob_key *key_of(const gb_scan_cache *cache, uint32_t blob)
{
	return (const blob_key *)gb_table_key(&cache->ids, blob);
}

static int keep_record(const gb_scan **out, gb_scan_cache *cache, const gb_buf *record)
{
	uint32_t id;
	int rc;

	pthread_mutex_lock(&cache->records_lock);
	rc = gb_table_add(&id, &cache->records, record->data, record->size);
	if (rc >= 0)
		*out = (const gb_scan *)gb_table_key(&cache->records, id);
	pthread_mutex_unlock(&cache->records_lock);
	return rc;
}

static int scan_blob(gb_scan_cache *cache, request wanted, unsigned worker, gb_error *err)
{
	static const gb_scan absent = {.obstacle = GB_OBSTACLE_ABSENT};
	gb_reader *reader = gb_repo_reader(cache->repo, worker);
	const blob_key *key = key_of(cache, wanted.blob);
	const gb_oid *id = &key->id;
	gb_scan_options options = cache->options;
	gb_scanned_blob *blob = &cache->blobs.items[wanted.blob];
	gb_scanner *scanner = &cache->scanners[worker];
	gb_object object = {0};
	const gb_scan *scan;
	size_t size = 0;
	int rc;

	if (cache->source_options->weighs && cache->counters[worker] == NULL)
		GB_TRY(gb_code_counter_new(&cache->counters[worker],
		                           cache->source_options->toolchain->macros, &cache->definitions,
		                           gb_macro_is_platform_mark));
	if (wanted.is_sample)
		GB_TRY(gb_object_size(&size, reader, id, wanted.path, err));
	if (size > LARGEST_SAMPLE)
		return GB_OK;
	rc = wanted.is_likely_small
	         ? gb_blob_read_small(&object, reader, id, wanted.path, err)
	         : gb_object_read(&object, reader, id, GB_OBJECT_BLOB, wanted.path, err);
	if (rc == GB_EGIT && gb_blob_is_too_large_for_clone(reader, id)) {
		blob->scan = &absent;
		return GB_OK;
	}
	GB_STEP(rc);
	blob->size = (uint32_t)object.size;
	options.plain_c = key->plain_c;
	options.counter = cache->counters[worker];
	rc = gb_scan_bytes(&scan, scanner, object.data, object.size, options, err);
	if (rc == GB_ELIMIT) {
		const gb_error cause = *err;

		gb_error_format(err, "cannot scan '%s': %s; leave the file out with --exclude", wanted.path,
		                cause.message);
	}
	if (options.counter != NULL)
		blob->code = options.counter->size;
	if (rc >= 0)
		rc = keep_record(&blob->scan, cache, &scanner->record);
done:
	gb_object_release(&object);
	return rc;
}

int gb_scan_cache_announce(gb_scan_cache *cache, const char *path, const gb_oid *blob)
{
	const gb_path_reading reading = gb_path_reading_of(cache->source_options, path);
	request wanted = {.is_sample = reading == GB_PATH_SAMPLED};
	int added;

	if (reading == GB_PATH_UNREAD)
		return 0;
	GB_TRY(added = number_blob(&wanted, cache, path, blob));
	if (added == 1) {
		GB_TRY(gb_table_add_string(&wanted.path_number, &cache->paths, path));
		wanted.path = gb_table_key(&cache->paths, wanted.path_number);
		GB_TRY(GB_PUSH(&cache->requests, wanted));
	}
	return 1;
}

static int compare_requests(const void *left, const void *right)
{
	const request *a = left;
	const request *b = right;

	return a->rank != b->rank ? GB_COMPARE(a->rank, b->rank) : GB_COMPARE(a->blob, b->blob);
}

/* From the end: git makes deltas among files whose names end alike, such as one that moved. */
static int compare_names(const void *left, const void *right)
{
	const char *a = *(const char *const *)left;
	const char *b = *(const char *const *)right;
	size_t a_size = strlen(a);
	size_t b_size = strlen(b);

	while (a_size > 0 && b_size > 0 && a[a_size - 1] == b[b_size - 1])
		a_size--, b_size--;
	return a_size > 0 && b_size > 0 ? GB_COMPARE(a[a_size - 1], b[b_size - 1])
	                                : GB_COMPARE(a_size, b_size);
}

/* Brings the requests of each path together, and notes where they start. */
static int group_by_path(gb_scan_cache *cache)
{
	const uint32_t count = gb_table_count(&cache->paths);
	gb_strings sorted = {0};
	gb_ids places = {0};
	gb_ids keys = {0};
	gb_ids order = {0};
	requests grouped = {0};
	int rc;

	GB_STEP(GB_RESIZE(&places, count));
	for (uint32_t i = 0; i < count; i++)
		GB_STEP(GB_PUSH(&sorted, gb_table_key(&cache->paths, i)));
	GB_SORT(&sorted, compare_names);
	for (uint32_t i = 0; i < count; i++)
		places.items[gb_table_find_string(&cache->paths, sorted.items[i])] = i;
	for (uint32_t i = 0; i < cache->requests.count; i++) {
		GB_STEP(GB_PUSH(&keys, places.items[cache->requests.items[i].path_number]));
		GB_STEP(GB_PUSH(&order, i));
	}
	GB_STEP(gb_sort_by_key(&order, &cache->group_starts, &keys, count));
	GB_STEP(GB_RESERVE(&grouped, order.count));
	while (grouped.count < order.count)
		GB_STEP(GB_PUSH(&grouped, cache->requests.items[order.items[grouped.count]]));
	GB_RELEASE(&cache->requests);
	cache->requests = grouped;
done:
	GB_RELEASE(&sorted);
	GB_RELEASE(&places);
	GB_RELEASE(&keys);
	GB_RELEASE(&order);
	return rc;
}

static int rank_request(void *context, size_t index, unsigned worker, gb_error *err)
{
	gb_scan_cache *cache = context;
	request *wanted = &cache->requests.items[index];

	(void)worker, (void)err;
	wanted->rank = gb_object_rank(cache->repo, &key_of(cache, wanted->blob)->id);
	return GB_OK;
}

static int sort_group(void *context, size_t index, unsigned worker, gb_error *err)
{
	gb_scan_cache *cache = context;
	const uint32_t *start = &cache->group_starts.items[index];

	(void)worker, (void)err;
	gb_sort(cache->requests.items + start[0], start[1] - start[0], sizeof(request),
	        compare_requests);
	return GB_OK;
}

static int sort_requests(gb_scan_cache *cache, gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(cache->repo)->jobs;
	const bool by_path = gb_packs_go_by_path(cache->repo);

	if (by_path)
		GB_TRY(group_by_path(cache));
	/* With one version of each path, the order is known by now. */
	if (by_path && cache->requests.count == gb_table_count(&cache->paths))
		return GB_OK;
	GB_TRY(gb_parallel_for(cache->requests.count, LARGEST_BATCH, jobs, rank_request, cache, err));
	if (by_path)
		return gb_parallel_for(gb_table_count(&cache->paths), LARGEST_BATCH, jobs, sort_group,
		                       cache, err);
	GB_SORT(&cache->requests, compare_requests);
	return GB_OK;
}

static void run_side_job(gb_scan_cache *cache)
{
	const gb_side_job job = cache->side_job;

	cache->side_job.run = NULL;
	if (job.run != NULL)
		cache->side_rc = job.run(job.context, job.err);
}

static int serve_request(void *context, size_t index, unsigned worker, gb_error *err)
{
	gb_scan_cache *cache = context;
	request wanted = cache->requests.items[index];
	const gb_scanned_blob *blob = &cache->blobs.items[wanted.blob];
	atomic_bool *is_small = &cache->small_paths[wanted.path_number];
	int rc;

	if (worker == 0)
		run_side_job(cache);
	if (worker == 0 && cache->requests.count > LARGEST_BATCH)
		gb_progress(gb_repo_runtime(cache->repo), "scanning sources", index, cache->requests.count);
	if (blob->scan != NULL)
		return GB_OK;
	wanted.is_likely_small = atomic_load_explicit(is_small, memory_order_relaxed);
	rc = scan_blob(cache, wanted, worker, err);
	if (blob->scan != NULL && blob->size <= LARGEST_SAMPLE)
		atomic_store_explicit(is_small, true, memory_order_relaxed);
	return wanted.is_sample && rc != GB_ENOMEM ? GB_OK : rc;
}

int gb_scan_cache_read_ahead(gb_scan_cache *cache, gb_error *err)
{
	const unsigned jobs = gb_repo_runtime(cache->repo)->jobs;
	const size_t share = cache->requests.count / ((size_t)jobs * BATCHES_PER_JOB);
	int rc;

	if (cache->requests.count == 0)
		return GB_OK;
	GB_TRY(sort_requests(cache, err));
	GB_TRY(GB_ALLOCATED(cache->small_paths =
	                        gb_calloc(gb_table_count(&cache->paths), sizeof *cache->small_paths)));
	rc =
	    gb_parallel_for(cache->requests.count, GB_MIN(GB_MAX(share, SMALLEST_BATCH), LARGEST_BATCH),
	                    jobs, serve_request, cache, err);
	GB_RELEASE(&cache->requests);
	gb_table_release(&cache->paths);
	free(cache->small_paths);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

int gb_scan_cache_read_ahead_during(gb_scan_cache *cache, gb_side_job job)
{
	gb_error ignored;
	int rc;

	cache->side_job = job;
	rc = gb_scan_cache_read_ahead(cache, &ignored);
	run_side_job(cache);
	return rc < 0 ? rc : cache->side_rc;
}

int gb_scan_cache_get(gb_scanned_blob *out, gb_scan_cache *cache, const char *path,
                      const gb_oid *blob, gb_error *err)
{
	request wanted = {.path = path};

	GB_TRY(number_blob(&wanted, cache, path, blob));
	if (cache->blobs.items[wanted.blob].scan == NULL)
		GB_TRY(scan_blob(cache, wanted, 0, err));
	*out = cache->blobs.items[wanted.blob];
	return GB_OK;
}

int gb_scan_cache_sample(gb_scanned_blob *out, gb_scan_cache *cache, const char *path,
                         const gb_oid *blob)
{
	request wanted = {.path = path, .is_sample = true};
	const gb_scanned_blob *known;
	gb_error ignored;

	GB_TRY(number_blob(&wanted, cache, path, blob));
	known = &cache->blobs.items[wanted.blob];
	if (known->scan == NULL && scan_blob(cache, wanted, 0, &ignored) == GB_ENOMEM)
		return GB_ENOMEM;
	*out = known->scan != NULL && known->size <= LARGEST_SAMPLE ? *known : (gb_scanned_blob){0};
	return GB_OK;
}

int gb_scan_cache_warn(gb_scan_cache *cache, const char *path, gb_obstacle obstacle)
{
	uint32_t id;
	const int is_new = gb_table_add_string(&id, &cache->warned, path);

	if (is_new == 1)
		gb_warn(gb_repo_runtime(cache->repo), "'%s' is %s, so its includes are unknown", path,
		        gb_obstacle_name(obstacle));
	return is_new;
}

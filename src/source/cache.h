/* The scans of blobs, by id. Versions of a file that have the same directives share one record. */
#ifndef GB_SOURCE_CACHE_H
#define GB_SOURCE_CACHE_H

#include "git/repo.h"
#include "graph/graph.h"
#include "source/options.h"
#include "source/preprocess/scan.h"

typedef struct gb_scan_cache gb_scan_cache;

typedef struct gb_scanned_blob {
	const gb_scan *scan; /* lasts as long as the cache */
	uint32_t size;
	gb_code_size code;
} gb_scanned_blob;

/* Borrows `options`. */
int gb_scan_cache_new(gb_scan_cache **out, gb_repo *repo, const gb_source_options *options);
void gb_scan_cache_free(gb_scan_cache *cache);
/* Replaces an unused cache by the other, unless their options may scan a blob differently. */
void gb_scan_cache_share(gb_scan_cache **unused, gb_scan_cache *other);
/* Each user of a shared cache gives it its options when its turn comes. */
void gb_scan_cache_use_options(gb_scan_cache *cache, const gb_source_options *options);

/* Returns 0 for a path that is read only if something includes it, and else 1. */
int gb_scan_cache_announce(gb_scan_cache *cache, const char *path, const gb_oid *blob);
/* Scans what was announced. A blob that cannot be read fails only when it is asked for. */
int gb_scan_cache_read_ahead(gb_scan_cache *cache, gb_error *err);

typedef struct gb_side_job {
	int (*run)(void *context, gb_error *err);
	void *context;
	gb_error *err;
} gb_side_job;

/* The same, while the calling thread first does a job that does not use the cache. */
int gb_scan_cache_read_ahead_during(gb_scan_cache *cache, gb_side_job job);
/* Scans the blob now if need be. `path` serves the message. */
int gb_scan_cache_get(gb_scanned_blob *out, gb_scan_cache *cache, const char *path,
                      const gb_oid *blob, gb_error *err);

/* The same for a file that may be anything: leaves {0} if it is large or cannot be read. */
int gb_scan_cache_sample(gb_scanned_blob *out, gb_scan_cache *cache, const char *path,
                         const gb_oid *blob);

/* Warns that the file's includes are unknown, once for each path. */
int gb_scan_cache_warn(gb_scan_cache *cache, const char *path, gb_obstacle obstacle);

#endif

/*
 * Unpacked trees and blobs, for work that reads one history several times with different options.
 * Unpacking is most of what a read costs, and libgit2 keeps no blobs.
 */
#ifndef GB_GIT_OBJECT_CACHE_H
#define GB_GIT_OBJECT_CACHE_H

#include "git/repo.h"

typedef struct gb_object_cache gb_object_cache;

/* It starts again empty whenever it would hold more than `limit` bytes. */
int gb_object_cache_new(gb_object_cache **out, size_t limit);
/* Accepts NULL. */
void gb_object_cache_free(gb_object_cache *cache);

/*
 * From now on all readers go through that cache, or through none for NULL. Returns the one before.
 * Not within a loop.
 */
gb_object_cache *gb_repo_use_cache(gb_repo *repo, gb_object_cache *cache);

#endif

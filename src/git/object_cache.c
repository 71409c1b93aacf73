#include "git/object_cache.h"

#include "git/internal.h"

#include <pthread.h>

enum {
	OVERHEAD = 160,    /* bytes for each object, beside its content */
	LARGEST_SHARE = 16 /* no object takes more than one part in so many */
};

struct gb_object_cache {
	pthread_mutex_t lock;
	gb_table ids; /* numbers the next */
	GB_ARRAY(git_odb_object *) objects;
	size_t size;
	size_t limit;
};

int gb_object_cache_new(gb_object_cache **out, size_t limit)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->limit = limit;
	pthread_mutex_init(&(*out)->lock, NULL);
	return GB_OK;
}

static void empty(gb_object_cache *cache)
{
	for (size_t i = 0; i < cache->objects.count; i++)
		git_odb_object_free(cache->objects.items[i]);
	GB_RELEASE(&cache->objects);
	gb_table_release(&cache->ids);
	cache->size = 0;
}

void gb_object_cache_free(gb_object_cache *cache)
{
	if (cache == NULL)
		return;
	empty(cache);
	pthread_mutex_destroy(&cache->lock);
	free(cache);
}

gb_object_cache *gb_repo_use_cache(gb_repo *repo, gb_object_cache *cache)
{
	gb_object_cache *before = repo->object_cache;

	repo->object_cache = cache;
	return before;
}

git_odb_object *gb_object_cache_find(gb_object_cache *cache, const gb_oid *id)
{
	git_odb_object *found = NULL;
	uint32_t number;

	if (cache == NULL)
		return NULL;
	pthread_mutex_lock(&cache->lock);
	number = gb_table_find(&cache->ids, id, sizeof *id);
	if (number != GB_NONE)
		git_odb_object_dup(&found, cache->objects.items[number]);
	pthread_mutex_unlock(&cache->lock);
	return found;
}

void gb_object_cache_offer(gb_object_cache *cache, const gb_oid *id, git_odb_object *object)
{
	const size_t size = git_odb_object_size(object) + OVERHEAD;
	uint32_t number;

	if (cache == NULL || size > cache->limit / LARGEST_SHARE)
		return;
	pthread_mutex_lock(&cache->lock);
	if (cache->size + size > cache->limit)
		empty(cache);
	if (GB_RESERVE(&cache->objects, cache->objects.count + 1) == GB_OK &&
	    gb_table_add(&number, &cache->ids, id, sizeof *id) == 1) {
		git_odb_object_dup(&cache->objects.items[cache->objects.count++], object);
		cache->size += size;
	}
	pthread_mutex_unlock(&cache->lock);
}

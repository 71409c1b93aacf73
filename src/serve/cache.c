#include "serve/cache.h"

#include <string.h>

enum {
	MOST_BYTES = 64 << 20,
	MOST_ENTRIES = 2000
};

static size_t size_of(const gb_buf *request, const gb_response *response)
{
	return request->size + response->headers.size + response->body.size;
}

static bool copy_response(gb_response *out, const gb_response *response)
{
	gb_response_release(out);
	out->status = response->status;
	gb_buf_add(&out->headers, gb_buf_text(&response->headers), response->headers.size);
	gb_buf_add(&out->body, gb_buf_text(&response->body), response->body.size);
	return !out->headers.failed && !out->body.failed;
}

static gb_cached_response take(gb_response_cache *cache, size_t index)
{
	gb_cached_response *place = &cache->entries.items[index];
	const gb_cached_response entry = *place;

	memmove(place, place + 1, (--cache->entries.count - index) * sizeof *place);
	return entry;
}

static void forget(gb_response_cache *cache, size_t index)
{
	gb_cached_response entry = take(cache, index);

	cache->size -= size_of(&entry.request, &entry.response);
	gb_buf_release(&entry.request);
	gb_response_release(&entry.response);
}

bool gb_response_cache_find(gb_response *out, gb_response_cache *cache, const gb_buf *request,
                            uint64_t refs)
{
	for (size_t i = cache->entries.count; refs == cache->refs && i-- > 0;) {
		const gb_buf *known = &cache->entries.items[i].request;

		if (known->size == request->size && memcmp(known->data, request->data, known->size) == 0) {
			const gb_cached_response entry = take(cache, i);

			cache->entries.items[cache->entries.count++] = entry;
			return copy_response(out, &entry.response);
		}
	}
	return false;
}

void gb_response_cache_add(gb_response_cache *cache, const gb_buf *request, uint64_t refs,
                           const gb_response *response)
{
	const size_t size = size_of(request, response);
	gb_cached_response entry = {0};

	if (refs != cache->refs)
		gb_response_cache_release(cache);
	cache->refs = refs;
	if (size > MOST_BYTES / 2)
		return;
	while (cache->entries.count > 0 &&
	       (cache->size + size > MOST_BYTES || cache->entries.count == MOST_ENTRIES))
		forget(cache, 0);
	gb_buf_add(&entry.request, request->data, request->size);
	if (!entry.request.failed && copy_response(&entry.response, response) &&
	    GB_PUSH(&cache->entries, entry) == GB_OK) {
		cache->size += size;
		return;
	}
	gb_buf_release(&entry.request);
	gb_response_release(&entry.response);
}

void gb_response_cache_release(gb_response_cache *cache)
{
	while (cache->entries.count > 0)
		forget(cache, cache->entries.count - 1);
	GB_RELEASE(&cache->entries);
}

#include "serve/cache.h"

static void free_response(void *response)
{
	gb_response_release(response);
	free(response);
}

static const gb_recent_kind responses = {
    .most_values = 2000, .most_bytes = 64 << 20, .free_value = free_response};

static size_t size_of(const gb_response *response)
{
	return response->headers.size + response->body.size;
}

static bool copy_response(gb_response *out, const gb_response *response)
{
	gb_response_release(out);
	out->status = response->status;
	gb_buf_add(&out->headers, gb_buf_text(&response->headers), response->headers.size);
	gb_buf_add(&out->body, gb_buf_text(&response->body), response->body.size);
	return !out->headers.failed && !out->body.failed;
}

bool gb_response_cache_find(gb_response *out, gb_response_cache *cache, const gb_buf *request,
                            uint64_t refs)
{
	gb_response *known = refs == cache->refs ? gb_recent_take(&cache->responses, request) : NULL;

	return known != NULL &&
	       gb_recent_put(&cache->responses, &responses, request, known, size_of(known)) == GB_OK &&
	       copy_response(out, known);
}

void gb_response_cache_add(gb_response_cache *cache, const gb_buf *request, uint64_t refs,
                           const gb_response *response)
{
	gb_response *copy;

	if (refs != cache->refs)
		gb_response_cache_release(cache);
	cache->refs = refs;
	if (size_of(response) > responses.most_bytes / 2 || (copy = calloc(1, sizeof *copy)) == NULL)
		return;
	if (copy_response(copy, response))
		gb_recent_put(&cache->responses, &responses, request, copy, size_of(copy));
	else
		free_response(copy);
}

void gb_response_cache_release(gb_response_cache *cache)
{
	gb_recent_release(&cache->responses, &responses);
}

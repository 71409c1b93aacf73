/* The responses that took history to make, for as long as no ref moves. Start one at {0}. */
#ifndef GB_SERVE_CACHE_H
#define GB_SERVE_CACHE_H

#include "serve/routes/message.h"
#include "util/array.h"

typedef struct gb_cached_response {
	gb_buf request;
	gb_response response;
} gb_cached_response;

typedef struct gb_response_cache {
	GB_ARRAY(gb_cached_response) entries; /* the one used last comes last */
	uint64_t refs;                        /* their digest when the entries were made */
	size_t size;
} gb_response_cache;

/* Makes `out` a copy of the response, if there is one. */
bool gb_response_cache_find(gb_response *out, gb_response_cache *cache, const gb_buf *request,
                            uint64_t refs);
/* Keeps a copy if there is room, and forgets those that were not used for longest. */
void gb_response_cache_add(gb_response_cache *cache, const gb_buf *request, uint64_t refs,
                           const gb_response *response);
void gb_response_cache_release(gb_response_cache *cache);

#endif

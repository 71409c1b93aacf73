/* The responses that took history to make, for as long as no ref moves. Start one at {0}. */
#ifndef GB_SERVE_CACHE_H
#define GB_SERVE_CACHE_H

#include "serve/routes/message.h"
#include "serve/routes/recent.h"

typedef struct gb_response_cache {
	gb_recent responses; /* by request */
	uint64_t refs;       /* their digest when the responses were made */
} gb_response_cache;

/* Makes `out` a copy of the response, if there is one. */
bool gb_response_cache_find(gb_response *out, gb_response_cache *cache, const gb_buf *request,
                            uint64_t refs);
/* Keeps a copy if there is room, and forgets those that were not used for longest. */
void gb_response_cache_add(gb_response_cache *cache, const gb_buf *request, uint64_t refs,
                           const gb_response *response);
void gb_response_cache_release(gb_response_cache *cache);

#endif

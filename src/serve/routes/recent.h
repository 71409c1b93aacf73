/* Values by key, of which those that were not used for longest make room for new ones. */
#ifndef GB_SERVE_ROUTES_RECENT_H
#define GB_SERVE_ROUTES_RECENT_H

#include "util/array.h"
#include "util/buf.h"

typedef struct gb_recent_kind {
	size_t most_values;
	size_t most_bytes;
	void (*free_value)(void *value);
} gb_recent_kind;

typedef struct gb_recent_entry {
	gb_buf key;
	void *value;
	size_t size;
} gb_recent_entry;

/* Start one at {0}. */
typedef struct gb_recent {
	GB_ARRAY(gb_recent_entry) entries; /* the one put last comes last */
	size_t size;
} gb_recent;

/* Gives the value to the caller, who puts it back after use; or NULL. */
void *gb_recent_take(gb_recent *recent, const gb_buf *key);
/* Keeps the value however large it is, until the next call. A failure frees it. */
int gb_recent_put(gb_recent *recent, const gb_recent_kind *kind, const gb_buf *key, void *value,
                  size_t size);
void gb_recent_release(gb_recent *recent, const gb_recent_kind *kind);

#endif

/* Every path of a tree, directories too: what a Doxyfile's paths are looked up in. */
#ifndef GB_DOXYGEN_LISTING_H
#define GB_DOXYGEN_LISTING_H

#include "git/tree.h"
#include "util/table.h"

/* Start one at {0}. */
typedef struct gb_listing {
	gb_table paths; /* in tree order, after "" */
	GB_ARRAY(gb_entry) entries;
} gb_listing;

int gb_listing_read(gb_listing *out, gb_reader *reader, const gb_oid *tree, gb_error *err);
/* Adds a path and the directories above it. */
int gb_listing_add(gb_listing *listing, const char *path, const gb_entry *entry);
void gb_listing_release(gb_listing *listing);

/* GB_ENTRY_ABSENT if there is no such path. A directory has no id. */
gb_entry gb_listing_find(const gb_listing *listing, const char *path);

static inline bool gb_listing_has(const gb_listing *listing, const char *path)
{
	return gb_listing_find(listing, path).kind != GB_ENTRY_ABSENT;
}

#endif

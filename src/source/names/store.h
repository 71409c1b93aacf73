/* The names of blobs, read once each. Blobs whose names are the same share them. */
#ifndef GB_SOURCE_NAMES_STORE_H
#define GB_SOURCE_NAMES_STORE_H

#include "git/repo.h"
#include "source/names/names.h"

typedef struct gb_name_store gb_name_store;

int gb_name_store_new(gb_name_store **out, gb_repo *repo, gb_names_depth depth);
void gb_name_store_free(gb_name_store *store);
/* Call before reading: see class_macros.h. */
void gb_name_store_expand_classes(gb_name_store *store);

/* What is announced is read by the second, on all cores. A failure shows only when it is asked for.
 */
int gb_name_store_announce(gb_name_store *store, const char *path, const gb_oid *blob);
int gb_name_store_read_ahead(gb_name_store *store, gb_error *err);

/* Reads the blob now if need be. *out lasts as long as the store. */
int gb_name_store_get(const gb_names **out, gb_name_store *store, const char *path,
                      const gb_oid *blob, gb_error *err);

#endif

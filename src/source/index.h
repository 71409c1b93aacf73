/*
 * The paths of a changing tree, for the resolver. A name or <spelling> keeps its number.
 *
 * A path's keys are its last one, two and three components in lower case: src/Util/log.h has
 * "log.h", "util/log.h" and "src/util/log.h". Each key has a bucket of the present paths with that
 * key, so the bucket of a spelling holds every file that the include can mean. A template such as
 * log.h.in has the keys of its product.
 *
 * A header also has scoped keys, for its name anywhere below each of its first few folders:
 * "src//log.h" and "src/util//log.h". An answer that rests on one component alone watches such a
 * key, and is left in peace when other components get a log.h.
 *
 * Symbolic links and submodules are called detours, since a path through one leads elsewhere.
 */
#ifndef GB_SOURCE_INDEX_H
#define GB_SOURCE_INDEX_H

#include "git/tree.h"
#include "util/buf.h"
#include "util/table.h"

enum {
	GB_KEYS_PER_PATH = 3,
	GB_SCOPES_PER_PATH = 4,
	GB_DETOUR_ENDS = 4096
};

typedef struct gb_indexed_path {
	gb_entry entry;
	const char *link_target; /* of a symbolic link that is followed; borrowed */
	uint64_t folder_digest;  /* its share of the index's */
	bool excluded;
	bool input_is_known; /* Doxygen's patterns are costly, so they are asked once */
	bool is_input;
	bool is_template;
	uint8_t end_count;  /* how many of the keys, the first, are not scoped */
	uint32_t key_count; /* 0 until it is present for the first time */
	uint32_t keys[GB_KEYS_PER_PATH + GB_SCOPES_PER_PATH];
	uint32_t slots[GB_KEYS_PER_PATH]; /* its place in each bucket's `nodes` */
} gb_indexed_path;

/* Both lists are in no order. */
typedef struct gb_bucket {
	gb_ids nodes; /* empty for a scoped key */
	gb_ids templates;
	uint32_t version; /* changes with the lists */
} gb_bucket;

/* Start one at {0}. */
typedef struct gb_index {
	gb_table names;
	GB_ARRAY(gb_indexed_path) paths; /* numbered by `names` */
	gb_table keys;
	GB_ARRAY(gb_bucket) buckets; /* numbered by `keys` */
	gb_ids detours;              /* the links and submodules */
	gb_ids folder_links;         /* the links that lead to no file */
	uint64_t folder_digest;      /* of those and the submodules */
	gb_ids turned;               /* the detours that changed this digest in the last review */
	uint8_t detour_ends[GB_DETOUR_ENDS]; /* set for each path that has been a detour, and others */
	gb_table parents;                    /* the folders that have, or once had, an include folder */
	gb_ids include_folders; /* numbered by `parents`: a bit for each of gb_include_folders */
	gb_buf key;
	gb_buf product;
	gb_buf path;
	gb_buf rest;
} gb_index;

int gb_index_intern(uint32_t *out, gb_index *index, const char *name);
/* Returns 1 if that can change where includes lead, and 0 if only a file's content changed. */
int gb_index_set(gb_index *index, uint32_t node, const gb_entry *entry, const char *link_target);
/* Call after the changes. Lists in `turned` the folder links and submodules that changed. */
int gb_index_review_detours(gb_index *index);
void gb_index_release(gb_index *index);

/* The key of the last `components` of a path, or of all if it has fewer. */
int gb_index_key(uint32_t *out, gb_index *index, const char *path, unsigned components);

/*
 * The narrowest key of the files called `name` anywhere below the first `size` bytes of `path`,
 * which are whole components.
 */
int gb_index_scoped_key(uint32_t *out, gb_index *index, const char *path, size_t size,
                        const char *name);

/* The part of a bucket that an include of `spelling` can name. */
const gb_ids *gb_index_namesakes(const gb_index *index, uint32_t key, const char *spelling);

/* A bit for each of gb_include_folders that may lie directly in the folder. */
uint32_t gb_index_include_folders(const gb_index *index, const char *folder, size_t size);

typedef struct gb_path_target {
	uint32_t file; /* what the path leads to, or GB_NONE */
	bool via_link;
	bool via_file_link; /* so the file may have another name */
	bool in_submodule;
} gb_path_target;

/* Follows links, in any component. */
int gb_index_locate(gb_path_target *out, gb_index *index, const char *path);

static inline const char *gb_index_name(const gb_index *index, uint32_t node)
{
	return gb_table_key(&index->names, node);
}

#endif

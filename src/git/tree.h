/* Trees, read raw: far faster than libgit2's parsed trees and diffs. Nothing here recurses. */
#ifndef GB_GIT_TREE_H
#define GB_GIT_TREE_H

#include "git/repo.h"

typedef enum gb_entry_kind {
	GB_ENTRY_ABSENT,
	GB_ENTRY_FILE,
	GB_ENTRY_SYMLINK,
	GB_ENTRY_TREE,
	GB_ENTRY_SUBMODULE
} gb_entry_kind;

typedef struct gb_entry {
	gb_entry_kind kind;
	gb_oid id;
} gb_entry;

/* Steps through the bytes of one tree: start at {data, data + size}. */
typedef struct gb_tree_cursor {
	const char *next;
	const char *end;
	const char *name; /* of the present entry; NUL-terminated */
	size_t name_size;
	gb_entry entry;
} gb_tree_cursor;

/* 1 at an entry, 0 at the end, GB_EGIT if the bytes are malformed. */
int gb_tree_next(gb_tree_cursor *cursor);

/* A path that is not there gives GB_OK and GB_ENTRY_ABSENT; "" gives the tree itself. */
int gb_tree_find(gb_entry *out, gb_reader *reader, const gb_oid *tree, const char *path,
                 gb_error *err);

typedef struct gb_tree_visitor {
	/* Whether to go into a directory; NULL goes into all. */
	bool (*enter)(void *context, const char *directory);
	/* Never called for a tree. One side may be absent. `path` lasts for the call. */
	int (*visit)(void *context, const char *path, const gb_entry *before, const gb_entry *after,
	             gb_error *err);
	void *context;
} gb_tree_visitor;

/*
 * Visits the entries that differ, in tree order, which is bytewise by path. NULL stands for the
 * empty tree, so a NULL `before` lists `after`. A change of the executable bit is no difference.
 */
int gb_tree_diff(gb_reader *reader, const gb_oid *before, const gb_oid *after,
                 const gb_tree_visitor *visitor, gb_error *err);

static inline gb_entry gb_root_entry(const gb_oid *tree)
{
	return tree != NULL ? (gb_entry){GB_ENTRY_TREE, *tree} : (gb_entry){0};
}

typedef struct gb_folder_pair {
	const char *path;
	gb_entry before; /* each a tree or absent */
	gb_entry after;
	bool is_flat; /* its folders are visited like files, and not entered */
} gb_folder_pair;

/* gb_tree_diff() within one folder. */
int gb_folder_diff(gb_reader *reader, gb_folder_pair folder, const gb_tree_visitor *visitor,
                   gb_error *err);

/* Whether an entry differs whose path `counts`. */
int gb_trees_differ_in(bool *out, gb_reader *reader, const gb_oid *before, const gb_oid *after,
                       bool (*counts)(const char *path), gb_error *err);

#endif

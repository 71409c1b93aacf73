/* What differs in each of many pairs of trees, found far quicker than pair by pair. */
#ifndef GB_GIT_TREE_CHANGES_H
#define GB_GIT_TREE_CHANGES_H

#include "git/tree.h"
#include "util/table.h"

/* NULL stands for the empty tree. */
typedef struct gb_tree_pair {
	const gb_oid *before;
	const gb_oid *after;
} gb_tree_pair;

typedef struct gb_tree_change {
	uint32_t path; /* in `paths` */
	uint32_t pair;
	gb_entry before;
	gb_entry after;
} gb_tree_change;

typedef GB_ARRAY(gb_tree_change) gb_tree_change_list;

/* Start one at {0}. */
typedef struct gb_tree_changes {
	bool (*is_ignored)(const char *path); /* may be set: files to leave out; any thread asks */
	gb_table paths;
	gb_tree_change_list all;
	gb_ids order;  /* of `all`: by pair, then as gb_tree_diff() visits them */
	gb_ids starts; /* of each pair in `order`, and one more */
} gb_tree_changes;

/* Give the oldest pair first. Release `out` also after a failure. */
int gb_tree_changes_find(gb_tree_changes *out, gb_repo *repo, const gb_tree_pair *pairs,
                         size_t count, gb_error *err);
void gb_tree_changes_release(gb_tree_changes *changes);

static inline size_t gb_tree_change_count(const gb_tree_changes *changes, size_t pair)
{
	return changes->starts.items[pair + 1] - changes->starts.items[pair];
}

static inline gb_tree_change *gb_tree_change_at(const gb_tree_changes *changes, size_t pair,
                                                size_t i)
{
	return &changes->all.items[changes->order.items[changes->starts.items[pair] + i]];
}

#endif

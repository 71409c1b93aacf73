/*
 * The walks that are kept, and the counts that they add to files and includes. A walk counts its
 * own steps once, however many others link to it.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_COUNTS_H
#define GB_SOURCE_LIVE_GRAPH_COUNTS_H

#include "source/live_graph/walked_files.h"

static inline gb_kept_walk *gb_kept_walk_at(const gb_walker *walker, uint32_t id)
{
	return &walker->walks.items[id];
}

static inline bool gb_visit_is_current(const gb_walker *walker, gb_walker_visit visit)
{
	return gb_kept_walk_at(walker, visit.walk)->serial == visit.serial;
}

/* An empty walk of the present kind. May move the others. */
int gb_kept_walk_new(uint32_t *out, gb_walker *walker, uint32_t file, bool is_root);
/* Gives an empty walk the walker's steps and links from these on, and counts them. */
int gb_kept_walk_fill(gb_walker *walker, uint32_t id, size_t first_step, size_t first_link);
/* Uncounts them. It remembers its links, and what they lead to stays until the next sweep. */
int gb_kept_walk_empty(gb_walker *walker, uint32_t id);
int gb_kept_walk_delete(gb_walker *walker, uint32_t id);
/* No run will find this shared walk any more. */
void gb_kept_walk_unlist(gb_walker *walker, uint32_t id);
/* Deletes the shared walks to which nothing links. */
int gb_walks_sweep(gb_walker *walker);

/* Returns 1 if the walker's links would close a cycle as those of this emptied walk, else 0. */
int gb_kept_walk_would_loop(gb_walker *walker, uint32_t id);

/* Each adds to `ids`, and drops its repeats: all that they link to, or all that link to them. */
int gb_walks_add_below(gb_ids *ids, gb_walker *walker);
int gb_walks_add_above(gb_ids *ids, gb_walker *walker);

#endif

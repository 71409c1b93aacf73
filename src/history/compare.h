/* Two revisions: their graphs, and which node of the one is which of the other. */
#ifndef GB_HISTORY_COMPARE_H
#define GB_HISTORY_COMPARE_H

#include "history/credit.h"
#include "history/directories.h"
#include "history/timeline.h"

typedef struct gb_comparison {
	gb_timeline *timeline;
	gb_commit *old_commit;
	gb_commit *new_commit;
	gb_graph *old_graph; /* whole and sealed */
	gb_graph *new_graph;
	gb_graph_diff diff;   /* its edges have no commits until they are credited */
	gb_identity identity; /* {0} if the renames were found by content alone */
} gb_comparison;

typedef enum gb_compare_depth {
	GB_COMPARE_TREES,  /* reads the two commits only, and finds renames by likeness */
	GB_COMPARE_HISTORY /* follows each file through the commits between them */
} gb_compare_depth;

/*
 * The commits need not be related. `old_commit` may be NULL for the empty graph, and `new_commit`
 * may be pending. Release `out` also after a failure.
 */
int gb_compare(gb_comparison *out, gb_timeline *timeline, gb_commit *old_commit,
               gb_commit *new_commit, gb_compare_depth depth, gb_error *err);
void gb_comparison_release(gb_comparison *comparison);

/*
 * Fills an empty `out` with the source files that moved from the range's base to its tip, without
 * making their graphs. With `directories` it gives those, if commits lie between the two.
 * The names are kept in `paths`.
 */
int gb_source_renames(gb_renames *out, gb_arena *paths, gb_timeline *timeline, gb_range ends,
                      bool directories, gb_error *err);

/* Fills an empty `out` with the directories that moved. */
int gb_comparison_directories(gb_directory_renames *out, const gb_comparison *comparison,
                              gb_grouping grouping, gb_error *err);

static inline gb_range gb_comparison_range(const gb_comparison *comparison)
{
	return (gb_range){.base = comparison->old_commit, .tip = comparison->new_commit};
}

#endif

/* The parts of gb_log_walk() that have files of their own. */
#ifndef GB_HISTORY_LOG_INTERNAL_H
#define GB_HISTORY_LOG_INTERNAL_H

#include "history/internal.h"
#include "history/log.h"

/* Keeps of a merge's changes against its first parent those that hold against every parent. */
int gb_merge_own_changes(gb_edge_changes *changes, gb_timeline *timeline, const gb_commit *merge,
                         gb_error *err);
void gb_merge_own_renames(gb_renames *renames, const gb_timeline *timeline, const gb_commit *merge);

/* Scratch space for finding the cycles of files. Start one at {0}. */
typedef struct gb_cycle_probe {
	gb_ids stamps; /* by node */
	uint32_t stamp;
	gb_ids reached;
} gb_cycle_probe;

int gb_mark_file_cycles(gb_log_entry *entry, gb_cycle_probe *probe, gb_timeline *timeline);
void gb_cycle_probe_release(gb_cycle_probe *probe);

/* Marks one loop for each tangle of `graph` that the entry's added, or removed, edges lie in. */
int gb_mark_cycles(gb_log_entry *entry, const gb_graph *graph, bool made, gb_timeline *timeline);

/* The timeline's files by directory. Start one with `timeline` and `depth`. */
typedef struct gb_directory_log {
	gb_timeline *timeline;
	uint32_t depth;
	gb_table names;
	GB_ARRAY(gb_ids) files; /* by directory */
	gb_ids directory_of;    /* by node; GB_NONE for what was never a file of the graph */
	gb_ids counts;          /* by directory; all zeros between uses */
	gb_ids counted;

	gb_table chosen; /* the directories whose edges a graph gets */

	/* Of the commit in hand. */
	gb_graph *old_graph;
	gb_graph *new_graph;
} gb_directory_log;

/* Call after each visit. */
int gb_directory_log_update(gb_directory_log *log);
/* Replaces `out` with the directory edges that came or went. */
int gb_directory_log_changes(gb_delta *out, gb_directory_log *log, gb_commit *commit,
                             bool first_parent, gb_error *err);
int gb_mark_directory_cycles(gb_log_entry *entry, gb_directory_log *log);
void gb_directory_log_release(gb_directory_log *log);

#endif

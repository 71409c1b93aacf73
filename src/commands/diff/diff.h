/* The answer of `diff`: a comparison, by file or by directory, selected and credited. */
#ifndef GB_COMMANDS_DIFF_DIFF_H
#define GB_COMMANDS_DIFF_DIFF_H

#include "graph/pattern.h"
#include "history/weight.h"

typedef struct gb_diff_options {
	gb_pathspec paths; /* as in a gb_selection */
	gb_strings targets;
	bool directories;
	uint32_t depth;  /* of those directories, as for gb_rollup() */
	bool weighs;     /* the sources were opened for that */
	bool trees_only; /* reads nothing between the two commits, and so credits nobody */
} gb_diff_options;

/* Why an edge may have no commit, beside its being uncommitted or in an unreadable file. */
typedef enum gb_credit_gap {
	GB_GAP_NONE,
	GB_GAP_DIVERGED, /* the old commit has history that the new one lacks */
	GB_GAP_SHALLOW   /* the clone lacks the history between them */
} gb_credit_gap;

typedef struct gb_diff_result {
	gb_comparison files; /* or classes */
	bool classes;
	bool directories;
	gb_graph *old_directories; /* only then */
	gb_graph *new_directories;

	/* Of the kind that was asked for. The lists of `diff` hold only what was selected. */
	const gb_graph *old_graph;
	const gb_graph *new_graph;
	gb_graph_diff diff;

	gb_weight_change weight; /* of the whole project, whatever is selected; if it was asked for */

	bool credited;
	gb_credit_gap gap;
} gb_diff_result;

/* Release `out` also after a failure. */
int gb_diff_make(gb_diff_result *out, gb_timeline *timeline, gb_commit *old_commit,
                 gb_commit *new_commit, const gb_diff_options *options, gb_error *err);
void gb_diff_release(gb_diff_result *difference);

/* Renames alone are no change of dependencies. */
bool gb_diff_has_changes(const gb_diff_result *difference);

#endif

/* What a reader wants to know first of a change that is too large to read edge by edge. */
#ifndef GB_OUTPUT_CHANGES_DIGEST_H
#define GB_OUTPUT_CHANGES_DIGEST_H

#include "history/moves.h"
#include "output/changes/groups.h"

/* How much of each list is shown. */
enum {
	GB_DIGEST_FILES = 20,
	GB_DIGEST_EDGES = 8, /* of one file */
	GB_DIGEST_ROWS = 8
};

typedef struct gb_tally_row {
	const char *name;
	size_t files;
} gb_tally_row;

typedef struct gb_tally {
	GB_ARRAY(gb_tally_row) rows; /* most files first */
	size_t files;
	size_t edges;
	gb_table names;
} gb_tally;

typedef struct gb_digest {
	gb_groups kept;     /* those with the most dependants first */
	gb_tally gained;    /* by what the kept files began to include */
	gb_tally dropped;   /* and stopped including */
	gb_tally new_files; /* by directory */
	gb_tally deleted_files;
} gb_digest;

/* Without `new_graph` the kept files stay by name. Release `out` also after a failure. */
int gb_digest_make(gb_digest *out, const gb_groups *groups, const gb_graph *new_graph);
void gb_digest_release(gb_digest *digest);

/* Start one at {0}, and release its `moves`. */
typedef struct gb_rename_summary {
	gb_moves moves;
	size_t shown; /* how many of the renames they stand for */
} gb_rename_summary;

/*
 * Gives `most` moves at most. If there are more renames than that, files that moved together become
 * one move between two prefixes such as "a/" and "b/c/", and the largest moves are kept.
 */
int gb_summarise_renames(gb_rename_summary *out, const gb_renames *renames, size_t most);

#endif

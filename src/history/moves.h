/*
 * What renamed files say about their directories. A commit renames a directory if most of the files
 * that left the old one, and that entered the new one, went that way, and if the old one is gone or
 * all its files went that way.
 */
#ifndef GB_HISTORY_MOVES_H
#define GB_HISTORY_MOVES_H

#include "graph/diff.h"

typedef struct gb_directory_move {
	const char *from;
	const char *to;
	uint32_t files;
} gb_directory_move;

/* Counts how many files went from one place to another. Start one at {0}. */
typedef struct gb_moves {
	GB_ARRAY(gb_directory_move) list;
	gb_table pairs; /* "from\0to", which the list borrows */
} gb_moves;

/* Counts one file. *out, which may be NULL, is the move's index until the list is sorted. */
int gb_moves_count(uint32_t *out, gb_moves *moves, const char *from, size_t from_size,
                   const char *to, size_t to_size);

/*
 * Counts a rename for what is left of its paths without their common end: a/x/f.h -> b/c/x/f.h
 * counts for "a/" -> "b/c/". If the base name changes, nothing is counted and *out is GB_NONE.
 */
int gb_moves_count_rename(uint32_t *out, gb_moves *moves, gb_rename rename);

/* Most files first. Nothing may be counted afterwards. */
void gb_moves_sort(gb_moves *moves);
void gb_moves_release(gb_moves *moves);

/* Which files a directory stands for. */
typedef struct gb_grouping {
	uint32_t depth; /* its own and, at this depth, all below it: as for gb_rollup() */
	bool nested;    /* all below it, at any depth */
} gb_grouping;

/* Start one at {0}. */
typedef struct gb_directory_renames {
	gb_renames list;
	gb_moves moves; /* lends the names */
} gb_directory_renames;

/* How many files a directory stands for in the old revision or in the new one. */
typedef uint32_t (*gb_file_counter)(const void *context, const char *directory, bool in_new);

/*
 * A directory became a new one if most of the files that moved out of the one, and into the other,
 * went that way, and if it is gone or all its files went that way.
 */
int gb_directory_renames_find(gb_directory_renames *out, const gb_renames *file_renames,
                              gb_grouping grouping, gb_file_counter count_files,
                              const void *context);

/* The directory's name in the other revision; NULL if another directory has that name there. */
const char *gb_directory_renames_follow(const gb_directory_renames *renames, const char *name,
                                        bool forward);
void gb_directory_renames_release(gb_directory_renames *renames);

#endif

/*
 * A suspect is one version of a file with the lines that it may have introduced. The suspects that
 * wait at one commit form a set. A commit that leaves most of them alone hands the whole set to its
 * parent, so a step of the walk costs what the commit changed, not what is blamed.
 */
#ifndef GB_GIT_BLAME_SUSPECT_H
#define GB_GIT_BLAME_SUSPECT_H

#include "git/blame/match.h"
#include "git/tree.h"
#include "util/table.h"

/* Lines of a blamed file from `start` on, which stand at `line` in the suspect. Both count from 0.
 */
typedef struct gb_chunk {
	uint32_t file;
	uint32_t start;
	uint32_t line;
	uint32_t count;
	uint32_t flags;
} gb_chunk;

typedef struct gb_suspect {
	const char *path; /* borrowed */
	gb_entry entry;
	gb_object text;            /* {0} while not read */
	GB_ARRAY(gb_chunk) chunks; /* in no order; they may overlap in `line` */
} gb_suspect;

void gb_suspect_release(gb_suspect *suspect);
int gb_suspect_read(gb_suspect *suspect, gb_reader *reader, gb_error *err);

/* Moves all lines, or those that `matches` cover, which then gain `flags`. */
int gb_suspect_pass_all(gb_suspect *to, gb_suspect *from);
int gb_suspect_pass_matched(gb_suspect *to, gb_suspect *from, const gb_matches *matches,
                            uint32_t flags);

/* Start one at {0}. */
typedef struct gb_suspect_set {
	gb_table paths;                /* numbers `suspects` */
	gb_table directories;          /* every folder above a path */
	GB_ARRAY(gb_suspect) suspects; /* one without chunks was removed */
	size_t present;
} gb_suspect_set;

/* Both empty their second argument. A suspect without chunks is only released. */
int gb_suspect_set_add(gb_suspect_set *set, gb_suspect *suspect);
int gb_suspect_set_merge(gb_suspect_set *set, gb_suspect_set *other);

/* The number of the suspect at `path`, or GB_NONE. */
uint32_t gb_suspect_set_find(const gb_suspect_set *set, const char *path);
gb_suspect gb_suspect_set_remove(gb_suspect_set *set, uint32_t number);
void gb_suspect_set_release(gb_suspect_set *set);

#endif

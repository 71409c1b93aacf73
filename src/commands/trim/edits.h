/* The lines that a plan removes and adds, file by file. */
#ifndef GB_COMMANDS_TRIM_EDITS_H
#define GB_COMMANDS_TRIM_EDITS_H

#include "trim/trim.h"

/* Includes of one sort stand together. */
typedef enum gb_include_sort {
	GB_SORT_SYSTEM,   /* <stdio.h> */
	GB_SORT_STANDARD, /* <vector> */
	GB_SORT_ANGLED,
	GB_SORT_QUOTED
} gb_include_sort;

typedef struct gb_edit {
	uint32_t file;
	uint32_t line; /* the first to remove, or the one after which to add; that may be 0 */
	uint32_t last_line;
	uint32_t size;                /* of a removal, as gb_include_line has it */
	const char *spelling;         /* of an addition; NULL for a removal */
	const gb_include_line *model; /* whose indentation an addition takes; or NULL */
	gb_include_sort sort;
	bool starts_group; /* the file has none of its sort, so an empty line sets it apart */
} gb_edit;

typedef GB_ARRAY(gb_edit) gb_edits;

/* Gives each addition its spelling, in `strings`, and its line. `out` is by file, then line. */
int gb_edits_make(gb_edits *out, gb_arena *strings, gb_removals *removals,
                  const gb_trim_project *project);

#endif

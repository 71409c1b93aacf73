/*
 * One walk of the preprocessor, and what walks leave behind in each file. walks.h says which are
 * run.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKER_H
#define GB_SOURCE_LIVE_GRAPH_WALKER_H

#include "source/live_graph/files.h"
#include "source/preprocess/condition.h"
#include "source/preprocess/program.h"

typedef enum gb_root_kind {
	GB_ROOT_UNIT,
	GB_ROOT_OTHER,
	GB_ROOT_KINDS
} gb_root_kind;

/* One way in which one include was resolved. */
typedef struct gb_resolved_include {
	uint32_t directive; /* GB_NONE for an include that the command line forces */
	uint32_t next;      /* 1 + another resolution of that directive, or 0 */
	gb_include include; /* `search` is the last that gave this answer */
	gb_resolution resolution;
	bool seems_generated;
	uint32_t walks[GB_ROOT_KINDS][2]; /* how many follow it: [1] in an unsure branch */
} gb_resolved_include;

/* That a walk entered a file (`resolved` is GB_NONE) or followed one of its includes. */
typedef struct gb_walker_step {
	uint32_t file;
	uint32_t resolved; /* twice its index in the file, plus 1 if the branch is unsure */
} gb_walker_step;

typedef GB_ARRAY(gb_walker_step) gb_walker_steps;

/* A walk that entered a file. It is current if its root still has that serial number. */
typedef struct gb_walker_visit {
	uint32_t root;
	uint32_t serial;
} gb_walker_visit;

typedef struct gb_walked_file {
	/* These hold during the run `run` of the macros. */
	uint64_t run;
	uint32_t entries;
	bool once;

	/* Its `scan` is NULL until it is entered. An include's `next` is 1 + its first resolution. */
	gb_program program;
	GB_ARRAY(gb_resolved_include) resolutions;
	uint32_t first_forced;            /* 1 + the first, or 0 */
	uint32_t walks[GB_ROOT_KINDS];    /* that enter it */
	GB_ARRAY(gb_walker_visit) visits; /* of those walks, and maybe of dropped ones */

	gb_root_kind root_kind;
	uint32_t serial;       /* how many walks of its own were dropped */
	gb_walker_steps steps; /* of its own walk; none unless it is a root */
} gb_walked_file;

typedef struct gb_walker {
	gb_live_files *live;
	GB_ARRAY(gb_walked_file) files; /* by node */
	gb_walker_steps steps;          /* of the last walk */

	gb_macros macros;
	gb_evaluator evaluator;
	gb_table texts;         /* the names that macros gave */
	gb_strings definitions; /* of the options */
	gb_arena arena;
	gb_strings predefined;
	const gb_search_path *search;
	bool
	    lacks_header; /* this run included one that the build generates, whose macros are unknown */
	GB_ARRAY(struct gb_walker_frame) frames;
	GB_ARRAY(struct gb_branching) branchings;
} gb_walker;

/* `walker` starts at {0}. */
int gb_walker_init(gb_walker *walker, gb_live_files *live);
/* Gives `files` an entry for every node. */
int gb_walker_grow(gb_walker *walker);
/* Sets `steps`. The `walks` counts are the caller's to keep. */
int gb_walker_run(gb_walker *walker, uint32_t root, gb_error *err);
/* Gives an entered file its present scan. Returns 1 if every walk would go as it went, else 0. */
int gb_walker_adopt_scan(gb_walker *walker, uint32_t node);
void gb_walker_release(gb_walker *walker);

/* For a file that no walk passes through any more. */
void gb_walked_file_forget(gb_walked_file *file);

#endif

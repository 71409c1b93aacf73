/* What walks of the preprocessor leave behind in each file: its program, and where its includes
 * led. */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKED_FILES_H
#define GB_SOURCE_LIVE_GRAPH_WALKED_FILES_H

#include "source/live_graph/build_files.h"
#include "source/predefined.h"
#include "source/preprocess/condition.h"

typedef enum gb_root_kind {
	GB_ROOT_UNIT,
	GB_ROOT_OTHER,
	GB_ROOT_KINDS
} gb_root_kind;

/* One way in which one include was resolved, or a file to which it led through the build's. */
typedef struct gb_resolved_include {
	uint32_t directive; /* GB_NONE for an include that the command line forces */
	uint32_t next;      /* 1 + another resolution of that directive, or 0 */
	gb_include include; /* `search` is the last that gave this answer */
	const char *folder; /* of its site, likewise */
	gb_resolution resolution;
	gb_include_site target;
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
	gb_file_run state;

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
	gb_build_files build;
	gb_table texts;       /* the names that macros gave, and predefined macros */
	gb_table warnings;    /* that were given */
	gb_flags definitions; /* of the options */
	gb_arena arena;
	gb_predefined implied; /* by those, if there is no database */
	gb_predefined language;
	GB_ARRAY(struct gb_preset) presets;
	gb_id_map preset_lists; /* where each starts */

	/* Of the present run. */
	const gb_search_path *search;
	unsigned exactness;   /* GB_INCLUDE_EXACT, unless the command is borrowed */
	bool lacks_header;    /* it included a generated or unreadable one, whose macros are unknown */
	bool left_repository; /* it included any header that was not read */
	bool runs_away;
	uint8_t settled_marks; /* by a toolchain profile, as GB_MARK_ flags */
	uint32_t reentries;
	uint32_t recursions; /* the frames whose file was open already */
	GB_ARRAY(struct gb_frame) frames;
	GB_ARRAY(struct gb_branching) branchings;
} gb_walker;

/* Gives `files` an entry for every node. */
int gb_walker_grow(gb_walker *walker);
/* Loads a file, and gives it a complete program. */
int gb_walker_prepare(gb_walker *walker, uint32_t node, gb_error *err);
/* Gives an entered file its present scan. Returns 1 if every walk would go as it went, else 0. */
int gb_walker_adopt_scan(gb_walker *walker, uint32_t node);

/* Both set `out` to an index into the includer's resolutions, among those of `instruction`. */
int gb_walker_resolve(uint32_t *out, gb_walker *walker, gb_instruction *instruction,
                      const gb_include *include, const char *folder);
int gb_walker_keep_answer(uint32_t *out, gb_walker *walker, gb_instruction *instruction,
                          const gb_include *include, const gb_found_include *found);

/* For a file that no walk passes through any more. */
void gb_walked_file_forget(gb_walked_file *file);

#endif

/* The walker's state, and what walks leave behind in each file: its program, and where its includes
 * led. */
#ifndef GB_SOURCE_LIVE_GRAPH_WALKED_FILES_H
#define GB_SOURCE_LIVE_GRAPH_WALKED_FILES_H

#include "source/compilation.h"
#include "source/live_graph/build_files.h"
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

/* A walk that entered a file or links to another. It is current if that still has the serial. */
typedef struct gb_walker_visit {
	uint32_t walk;
	uint32_t serial;
} gb_walker_visit;

typedef GB_ARRAY(gb_walker_visit) gb_walker_visits;

/* What a header and all that it includes mean to the rest of a run, if they can be shared. */
typedef struct gb_walk_effects {
	uint32_t searched;    /* the most of any gb_resolution */
	bool lacks_header;    /* as in gb_walker */
	bool left_repository; /* likewise */
} gb_walk_effects;

/* The walk of a root, or a shared walk (sharing.c). */
typedef struct gb_kept_walk {
	uint32_t *links; /* the shared walks that it uses; its steps follow in the same block */
	uint32_t link_count;
	uint32_t step_count;
	uint64_t stamp; /* of the last search that met it */
	bool is_root;
	bool is_listed;  /* in its file, for new runs to find */
	bool is_mixed;   /* a root with several commands */
	uint8_t kind;    /* a gb_root_kind */
	uint32_t serial; /* how often it was emptied */
	uint32_t file;   /* GB_NONE once it is deleted */

	/* Of a shared walk. */
	uint32_t user_count;
	gb_walk_effects effects;
	const gb_search_path *search;
	uint64_t linked_in;                /* the last run whose root links to it */
	gb_walker_visits users;            /* those that link to it, and maybe stale ones */
	uint32_t root;                     /* of the run that made it, which gives its context again */
	const gb_compilation *compilation; /* likewise */
} gb_kept_walk;

static inline const gb_walker_step *gb_kept_walk_steps(const gb_kept_walk *walk)
{
	return (const void *)(walk->links + walk->link_count);
}

typedef struct gb_listed_walk {
	uint32_t context;
	uint32_t walk;
} gb_listed_walk;

typedef struct gb_walked_file {
	gb_file_run state;

	/* Its `scan` is NULL until it is entered. An include's `next` is 1 + its first resolution. */
	gb_program program;
	GB_ARRAY(gb_resolved_include) resolutions;
	uint32_t first_forced;         /* 1 + the first, or 0 */
	uint32_t walks[GB_ROOT_KINDS]; /* that enter it */
	gb_walker_visits visits;       /* of those walks, and maybe stale ones */
	GB_ARRAY(gb_listed_walk) shared;
	bool is_shareable; /* as far as its macros go */
	bool is_never_shared;

	uint32_t own_walk; /* 1 + that of which it is the root, or 0 */
	uint32_t serial;   /* how many walks of its own were dropped */
} gb_walked_file;

#define GB_NO_DOUBT SIZE_MAX

/* A file being read. */
typedef struct gb_frame {
	gb_instruction *instructions;
	uint32_t count;
	uint32_t at;
	uint32_t file;          /* for a file of the build, the nearest node below it */
	gb_build_file *built;   /* or NULL */
	gb_instruction *origin; /* the include in `file` that led to `built`; NULL in a unity source */
	const char *folder;     /* as in gb_include_site */
	size_t doubt;           /* the mark of a doubt that ends with it, or GB_NO_DOUBT */
	bool unsure;            /* of the present branch; each file starts sure */
	bool blind;             /* every condition is unknown */

	bool is_shareable; /* so far; the rest matters only while it is */
	size_t first_step;
	size_t first_link;
	gb_walk_effects effects;
} gb_frame;

typedef struct gb_sharing {
	bool is_on;
	uint32_t context; /* of the present run */
	gb_table contexts;
	uint64_t retirements;
	GB_ARRAY(struct gb_macro_use) uses; /* by symbol */
	GB_ARRAY(struct gb_macro_tester) testers;
	gb_ids retiring;
} gb_sharing;

typedef struct gb_walker {
	gb_live_files *live;
	GB_ARRAY(gb_walked_file) files; /* by node */
	gb_walker_steps steps;          /* of the last walk, without those of its `links` */
	gb_ids links;

	GB_ARRAY(gb_kept_walk) walks;
	gb_ids free_walks;
	gb_ids unlinked; /* shared walks that may have no user */
	gb_ids stale;
	gb_ids filled; /* the shared walks that this update has made or repeated */
	gb_ids found;  /* scratch */
	uint64_t stamp;
	gb_sharing sharing;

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
	gb_root_kind kind;
	uint32_t root;
	const gb_compilation *compilation; /* or NULL */
	const gb_search_path *search;
	gb_ids preset_starts; /* of the lists that it began with */
	unsigned exactness;   /* GB_INCLUDE_EXACT, unless the command is borrowed */
	bool lacks_header;    /* it included a generated or unreadable one, whose macros are unknown */
	bool left_repository; /* it included any header that was not read */
	bool runs_away;
	uint8_t settled_marks; /* by a toolchain profile, as GB_MARK_ flags */
	uint32_t reentries;
	uint32_t recursions; /* the frames whose file was open already */
	GB_ARRAY(gb_frame) frames;
	GB_ARRAY(struct gb_branching) branchings;
} gb_walker;

static inline bool gb_walker_is_doxygens(const gb_walker *self)
{
	return gb_source_options_are_doxygens(self->live->options);
}

static inline gb_frame *gb_frames_top(const gb_walker *self)
{
	return &self->frames.items[self->frames.count - 1];
}

static inline void gb_walker_add_effects(gb_walker *self, gb_frame *to, gb_walk_effects effects)
{
	to->effects.searched = GB_MAX(to->effects.searched, effects.searched);
	to->effects.lacks_header |= effects.lacks_header;
	to->effects.left_repository |= effects.left_repository;
	self->lacks_header |= effects.lacks_header;
	self->left_repository |= effects.left_repository;
}

/* Gives `files` an entry for every node. */
int gb_walker_grow(gb_walker *walker);
/* Loads a file, and gives it a complete program. Returns 1 if that is new. */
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
void gb_kept_walk_release(gb_kept_walk *walk);

#endif

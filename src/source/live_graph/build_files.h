/*
 * Resolving an include among both the files of a revision and those that a build has put on disk.
 * The second kind are no nodes, and are taken to stay as they are.
 */
#ifndef GB_SOURCE_LIVE_GRAPH_BUILD_FILES_H
#define GB_SOURCE_LIVE_GRAPH_BUILD_FILES_H

#include "source/live_graph/files.h"
#include "source/preprocess/program.h"

/* What the present run of the preprocessor has done with a file. */
typedef struct gb_file_run {
	uint64_t run; /* of the macros; the rest holds during it */
	uint32_t entries;
	uint32_t guard; /* the symbol that it defined as one, or GB_NONE */
	uint32_t depth; /* how many times it is open */
	bool once;
	bool doubted;  /* it was entered only from unsure branches */
	bool is_spent; /* it met a limit, and is not entered again */
} gb_file_run;

/* A repository file that a file of the build includes, maybe through others of the build. */
typedef struct gb_lent_include {
	uint32_t node;
	const char *spelling;
	bool unsure;
} gb_lent_include;

typedef struct gb_build_file {
	const char *real;
	const char *folder;
	const gb_scan *scan; /* NULL until it is loaded */
	bool is_unreadable;  /* then its scan is empty */
	bool is_wrapper;     /* CMake's, around precompiled headers */
	gb_program program;
	gb_file_run state;
	GB_ARRAY(gb_lent_include) lent; /* in that run */
} gb_build_file;

/* Set `live`, and start the rest at zero. */
typedef struct gb_build_files {
	gb_live_files *live;
	gb_table names;                         /* pairs of a real folder and a spelling */
	GB_ARRAY(struct gb_build_place) places; /* where each leads */
	gb_table reals;
	GB_ARRAY(gb_build_file *) files; /* numbered by `reals` */
	bool is_off_path;                /* the present search tries folders that nothing watches */
	gb_scanner scanner;
	gb_buf text;
	gb_arena arena;
} gb_build_files;

/* Where an include stands, if the includer's path does not say it. */
typedef struct gb_include_site {
	gb_build_file *file; /* it is in this file, which the includer includes; or NULL */
	const char *folder;  /* the real folder through which its file was opened; or NULL */
} gb_include_site;

typedef struct gb_found_include {
	gb_resolution resolution; /* for a file of the build, a <spelling> */
	gb_include_site site;     /* of the includes in what was found */
	bool seems_generated;     /* if nothing was found: the build may yet make it */
} gb_found_include;

/* gb_live_files_resolve() with the build in view. */
int gb_build_files_resolve(gb_found_include *out, gb_build_files *self, const gb_include *include,
                           gb_include_site site);
/* The file at a real path, with its scan. */
int gb_build_files_load(gb_build_file **out, gb_build_files *self, const char *real);
void gb_build_files_release(gb_build_files *self);

#endif

/* A revision's Doxyfile, and the sources as Doxygen sees them through it. */
#ifndef GB_SESSION_DOXYGEN_SETUP_H
#define GB_SESSION_DOXYGEN_SETUP_H

#include "doxygen/plan.h"
#include "git/config.h"
#include "source/sources.h"

#define GB_KEY_DOXYGEN_VERSION "doxygen.version"
#define GB_KEY_DOXYGEN_DIRECTORY "doxygen.directory"

typedef struct gb_doxygen_request {
	const char *doxyfile;          /* PATH or REV:PATH; NULL for the defaults */
	const char *working_directory; /* NULL to work it out */
	gb_doxygen_version version;    /* 0 for the Doxyfile's own */
	gb_commit *home;               /* that has the Doxyfile, once it is chosen */
} gb_doxygen_request;

/* Leaves the request alone if `text` is NULL. */
int gb_doxygen_request_version(gb_doxygen_request *request, const char *text, gb_error *err);

/* Made in the three steps below. Release it after any of them, failed or not. */
typedef struct gb_doxygen_setup {
	gb_repo *repo;
	gb_commit *commit;
	gb_listing listing;
	gb_doxygen_settings settings;
	gb_sources *sources;
	gb_graph *includes; /* the commit's graph, once there is a plan */
	gb_arena strings;
} gb_doxygen_setup;

/* Lists the commit's files. */
int gb_doxygen_setup_start(gb_doxygen_setup *out, gb_repo *repo, gb_commit *commit, gb_error *err);
/*
 * Settles the Doxyfile of the site in `folder` of the commit `pages`: the one that the request
 * names, else the likeliest, else none. It may lie with the sources or with the pages. Afterwards
 * `doxyfile` is a path in `home`, and lives as long as the setup. GB_ENOTFOUND if neither commit
 * has the PATH that was named.
 */
int gb_doxygen_setup_choose(gb_doxygen_request *request, gb_doxygen_setup *setup, gb_commit *pages,
                            const char *folder, gb_error *err);
/* Reads the settings. It does not warn: see gb_doxygen_warn(). */
int gb_doxygen_setup_read(gb_doxygen_setup *setup, const gb_doxygen_request *request,
                          gb_error *err);
/*
 * Opens the sources in Doxygen's dialect. `extra`, which may be NULL, adds
 * include paths, macros and exclusions, and must outlive the setup.
 */
int gb_doxygen_setup_open(gb_doxygen_setup *setup, const gb_source_options *extra);
/* Whether the sources of either give the same includes. */
bool gb_doxygen_setups_read_alike(const gb_doxygen_setup *one, const gb_doxygen_setup *other);
void gb_doxygen_setup_release(gb_doxygen_setup *setup);

/* Call it once. The plan borrows from the setup. */
int gb_doxygen_setup_plan(gb_plan *out, gb_doxygen_setup *setup, bool needs_briefs, gb_error *err);

/* Passes on the first few of the settings' warnings, and counts the rest. */
void gb_doxygen_warn(const gb_runtime *runtime, const gb_strings *warnings);

/*
 * For a command that only wants the sources: makes `options` follow a Doxyfile, and warns.
 * `config`, which may be NULL, can give the version and the working directory.
 */
int gb_doxyfile_source_options(gb_source_options *options, gb_repo *repo, gb_commit *commit,
                               const char *doxyfile, const gb_config *config, gb_error *err);

#endif

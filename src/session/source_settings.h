/* From what a user says about the sources, on a command line or in .graphblame, to the sources. */
#ifndef GB_SESSION_SOURCE_SETTINGS_H
#define GB_SESSION_SOURCE_SETTINGS_H

#include "git/config.h"
#include "source/sources.h"

#define GB_KEY_INCLUDE_PATH "sources.includePath"
#define GB_KEY_DEFINE "sources.define"
#define GB_KEY_EXCLUDE "sources.exclude"
#define GB_KEY_COMPILE_COMMANDS "sources.compileCommands"
#define GB_KEY_DOXYFILE "sources.doxyfile"
#define GB_KEY_TOOLCHAIN "sources.toolchain"

/* Borrows its strings. */
typedef struct gb_source_settings {
	gb_strings include_path;      /* from the repository's root */
	gb_strings excludes;          /* likewise */
	gb_strings defines;           /* NAME or NAME=VALUE */
	const char *compile_commands; /* a file on disk, or the folder that holds it; or NULL */
	const char *doxyfile;         /* a repository path, or NULL */
	const char *toolchain;        /* a profile on disk, or NULL */
	bool ignores_toolchain;       /* the config's is not read, as it is about to be made */
	bool weighs;                  /* weights will be asked for */
	bool omits_skips;             /* what a unit reaches will not */
	bool classes;                 /* the graph is to be that of classes */
	bool reads_excluded;          /* files left out of the graph matter all the same */
	const gb_config *config;      /* whose [sources] adds to the above; or NULL */
} gb_source_settings;

/*
 * `commit` is the newest revision that will be asked for: a Doxyfile is read from it, and paths are
 * checked against it.
 */
int gb_sources_open(gb_sources **out, gb_repo *repo, const gb_source_settings *settings,
                    gb_commit *commit, gb_error *err);

/* Whether that commit makes a difference to the sources. */
bool gb_source_settings_vary_by_commit(const gb_source_settings *settings);

/* The options behind that, short of the Doxyfile. Release them also after a failure. */
int gb_source_settings_read(gb_source_options *out, gb_repo *repo,
                            const gb_source_settings *settings, gb_commit *commit, gb_error *err);

#endif

/* A revision's Doxyfile, and the sources as Doxygen sees them through it. */
#ifndef GB_AUDIT_DOXYGEN_SETUP_H
#define GB_AUDIT_DOXYGEN_SETUP_H

#include "doxygen/settings.h"
#include "source/sources.h"

typedef struct gb_doxygen_request {
	const char *doxyfile;          /* a repository path; NULL for the defaults */
	const char *working_directory; /* NULL to work it out */
	gb_doxygen_version version;    /* 0 for the Doxyfile's own */
} gb_doxygen_request;

/* `listing` is that of `commit`. Warns of nothing. Release `out` also after a failure. */
int gb_doxygen_settings_load(gb_doxygen_settings *out, gb_repo *repo, const gb_commit *commit,
                             const gb_listing *listing, const gb_doxygen_request *request,
                             gb_error *err);

/* Passes on the first few of the settings' warnings, and counts the rest. */
void gb_doxygen_warn(const gb_runtime *runtime, const gb_strings *warnings);

/* Switches `options` to Doxygen's dialect. They borrow from the settings. */
int gb_doxygen_settings_apply(gb_source_options *options, const gb_doxygen_settings *settings);

/* All three in one, for a command that only wants the sources. `options` then own the settings. */
int gb_doxyfile_source_options(gb_source_options *options, gb_repo *repo, gb_commit *commit,
                               const char *doxyfile, gb_error *err);

#endif

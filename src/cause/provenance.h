/* Which sources a commit's documentation was generated from. */
#ifndef GB_CAUSE_PROVENANCE_H
#define GB_CAUSE_PROVENANCE_H

#include "git/branches.h"
#include "session/doxygen_setup.h"

#define GB_NAME_THE_SOURCES                                                                        \
	"name the sources with --sources REV, or with --sources-repo DIR if they are in another "      \
	"repository"

/* What the user said of the sources. Functions take NULL for nothing. */
typedef struct gb_cause_options {
	gb_repo *repo;        /* --sources-repo, or NULL for that of the documentation */
	gb_commit *sources;   /* --sources, or NULL; it may share no history with the documentation */
	const char *doxyfile; /* --doxyfile, as PATH or REV:PATH; or NULL to look for one */
	struct gb_cause_finder
	    *finder; /* or NULL: one with these options, whose work is to be shared */
} gb_cause_options;

typedef struct gb_provenance {
	gb_commit *sources;   /* NULL if they are not found */
	const char *dated_on; /* NULL, or the branch from which they were guessed by date */
	gb_oid absent;        /* a commit that the message names and the repository lacks; or zero */
} gb_provenance;

/*
 * The newest commit at or before `docs` that changed a graph, or that is a deploy of another
 * commit. NULL if `docs` is NULL.
 */
int gb_last_regeneration(gb_commit **out, gb_commit *docs, const gb_cause_options *options,
                         gb_error *err);

/*
 * The sources of the last regeneration at or before `docs`, which may be NULL: the commit or tag
 * that its message names, else the regeneration itself if it holds them, else the commit that
 * --sources or the default branch had at its date.
 */
int gb_generated_from(gb_provenance *out, gb_commit *docs, const gb_cause_options *options,
                      gb_error *err);

/* The commit of the tag that a component of the site's folder is named after, or NULL. */
int gb_release_of_folder(gb_commit **out, gb_commit *docs, const char *folder,
                         const gb_cause_options *options, gb_error *err);

/*
 * The sources that a site should agree with: --sources, else the release of its folder, else those
 * that `docs` names or holds, else those that it was generated from. A --sources that has next to
 * none of the site's files is refused, since every graph would seem to be left over.
 */
int gb_sources_of_site(gb_provenance *out, gb_commit *docs, const char *folder,
                       const gb_cause_options *options, gb_error *err);

/*
 * The nearest Doxyfile may be that of a bundled library. If the one that the setup has read selects
 * next to none of the site's files, this warns and puts the defaults of `version` in its place.
 */
int gb_drop_foreign_doxyfile(gb_doxygen_setup *setup, const gb_commit *docs, const char *folder,
                             gb_doxygen_version version, gb_error *err);

#endif

/* Whether the committed include and directory graphs are true to the sources. */
#ifndef GB_COMMANDS_VERIFY_VERIFY_H
#define GB_COMMANDS_VERIFY_VERIFY_H

#include "cause/cause.h"
#include "doxygen/version.h"
#include "util/pathspec.h"

typedef struct gb_verify_options {
	gb_commit *docs;               /* may be pending */
	gb_commit *sources;            /* NULL: those that `docs` holds or names */
	const char *doxyfile;          /* NULL: look for one in the sources */
	const char *working_directory; /* Doxygen's; NULL to work it out */
	gb_doxygen_version version;    /* 0: from the committed output, else from the Doxyfile */
	const gb_pathspec *paths;      /* which graph files; NULL for all */
	const struct gb_source_options *source_options; /* -I, -D and --exclude; or NULL */
} gb_verify_options;

typedef enum gb_staleness {
	GB_STALE_EDGES,    /* it draws other edges or counts than the sources give */
	GB_STALE_OBSOLETE, /* Doxygen would no longer write it */
	GB_STALE_ABSENT    /* Doxygen would write it, and it is not committed */
} gb_staleness;

/* Each edge has the commit that made it wrong, where known. A wrong count is in both lists. */
typedef struct gb_stale_graph {
	const char *path;    /* the SVG's where there is one */
	const char *kind;    /* "includes", "included-by" or "directory" */
	const char *subject; /* the file or directory that it is the graph of */
	gb_staleness staleness;
	const char *reason;      /* why it is obsolete, said of the subject; or NULL */
	gb_dependencies missing; /* in the sources, not in the graph */
	gb_dependencies extra;   /* in the graph, not in the sources */
	gb_causes causes;        /* the includes behind both */
	gb_commit *commit;       /* the earliest of its edges' commits, or NULL */
} gb_stale_graph;

/* A folder whose graphs were compared. */
typedef struct gb_verified_site {
	const char *folder;
	gb_commit *sources;
	gb_commit
	    *later_sources;   /* those that it was generated from, if `sources` are older; or NULL */
	const char *doxyfile; /* NULL if there is none */
	gb_doxygen_version version;
	bool version_is_assumed; /* neither the user nor the site's pages gave it */
	size_t checked;
	size_t stale;
} gb_verified_site;

typedef struct gb_verification {
	size_t checked;    /* committed graphs compared, stale ones too */
	size_t unchecked;  /* class, call and other graphs, which includes cannot give */
	size_t unreadable; /* include and directory graphs that could not be compared */
	GB_ARRAY(gb_verified_site) sites;
	GB_ARRAY(gb_stale_graph) stale; /* by path */
	gb_table strings;
} gb_verification;

/* GB_ENOTFOUND if there is no committed graph or no source. Release `out` also after a failure. */
int gb_verify(gb_verification *out, gb_repo *repo, const gb_verify_options *options, gb_error *err);
void gb_verification_release(gb_verification *verification);

/* The edge of `missing` or `extra` that has the same ends, or NULL. */
gb_dependency *gb_find_same_edge(const gb_dependencies *sorted, const gb_dependency *edge);

#endif

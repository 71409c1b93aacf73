/* The result of a verification: the sites that were compared, and their stale graphs. */
#ifndef GB_COMMANDS_VERIFY_FINDINGS_H
#define GB_COMMANDS_VERIFY_FINDINGS_H

#include "cause/cause.h"
#include "doxygen/version.h"

typedef enum gb_staleness {
	GB_STALE_EDGES,    /* it draws other edges or counts than the sources give */
	GB_STALE_OBSOLETE, /* Doxygen would no longer write it */
	GB_STALE_ABSENT    /* Doxygen would write it, and it is not committed */
} gb_staleness;

/* Each edge has the commit that made it wrong, where known. A wrong count is in both lists. */
typedef struct gb_stale_graph {
	const char *path;    /* the SVG's where there is one */
	const char *kind;    /* as gb_doxygen_graph_kind_name() gives it */
	const char *subject; /* what it is the graph of */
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
	gb_provenance provenance;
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
	size_t unchecked;  /* about what the C and C++ sources do not show */
	size_t unreadable; /* graphs that could not be compared */
	GB_ARRAY(gb_verified_site) sites;
	GB_ARRAY(gb_stale_graph) stale; /* by path */
	gb_table strings;
} gb_verification;

void gb_verification_release(gb_verification *verification);
void gb_stale_graph_release(gb_stale_graph *stale);

/* Takes over `stale` on success, with its names copied and its edges sorted. */
int gb_verification_add(gb_verification *out, gb_stale_graph *stale);

/* The edge of `missing` or `extra` that has the same ends, or NULL. */
gb_dependency *gb_find_same_edge(const gb_dependencies *sorted, const gb_dependency *edge);

/* Replaces the names with copies that last as long as the verification. */
int gb_verification_keep(gb_verification *verification, const char **text);
int gb_verification_keep_edge(gb_verification *verification, gb_dependency *edge);

#endif

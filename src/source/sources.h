/*
 * The C and C++ sources of a repository, seen with one set of options: the way from a commit to its
 * include graph. Each blob is scanned once, whichever revisions are asked for. It belongs to one
 * thread and uses the repository's jobs itself.
 */
#ifndef GB_SOURCE_SOURCES_H
#define GB_SOURCE_SOURCES_H

#include "git/commit.h"
#include "graph/graph.h"
#include "source/options.h"

typedef struct gb_sources gb_sources;

/* Takes over `options`, also on failure, and leaves {0} there. NULL stands for the defaults. */
int gb_sources_new(gb_sources **out, gb_repo *repo, gb_source_options *options);
void gb_sources_free(gb_sources *sources);

gb_repo *gb_sources_repo(const gb_sources *sources);
const gb_source_options *gb_sources_options(const gb_sources *sources);

/*
 * The sealed graph of a loaded commit, or the empty graph for NULL. The caller frees it; it borrows
 * nothing. A call costs the copy plus the difference from the commit of the call before.
 * A missing blob or one past a limit is an error; a binary one is a GB_NODE_UNKNOWN and a warning.
 */
int gb_sources_graph(gb_graph **out, gb_sources *sources, const gb_commit *commit, gb_error *err);

typedef enum gb_unresolved_reason {
	GB_UNRESOLVED_AMBIGUOUS, /* several files fit equally well; the edge goes to <spelling> */
	GB_UNRESOLVED_MACRO      /* `#include NAME`; there is no edge */
} gb_unresolved_reason;

typedef struct gb_unresolved {
	const char *file;
	uint32_t line;
	gb_unresolved_reason reason;
	const char *spelling;          /* without quotes or brackets */
	const char *const *candidates; /* of an ambiguous include, sorted */
	size_t candidate_count;
} gb_unresolved;

/* Start one at {0}. */
typedef struct gb_unresolved_list {
	GB_ARRAY(gb_unresolved) includes; /* by file, then line */
	gb_arena strings;
} gb_unresolved_list;

/* The includes of a commit that lead to no certain file. Cheap after that commit's graph. */
int gb_sources_unresolved(gb_unresolved_list *out, gb_sources *sources, const gb_commit *commit,
                          gb_error *err);
void gb_unresolved_list_release(gb_unresolved_list *list);

/* Whether a file of this name is scanned even if nothing includes it. Any thread may ask. */
bool gb_sources_scans(const gb_sources *sources, const char *path);
bool gb_sources_excludes(const gb_sources *sources, const char *path);
/* Whether its content can matter at all; the `wanted` of gb_pending_commit(), given the sources. */
bool gb_sources_may_read(void *sources, const char *path);

/*
 * Reading ahead, for walks over history: announce blobs in any order, newest first if possible, and
 * then have them all scanned, in parallel and grouped by path. Blobs that are known or that
 * gb_sources_scans() denies are ignored. What was not announced is read when it is needed.
 */
int gb_sources_announce(gb_sources *sources, const char *path, const gb_oid *blob);
int gb_sources_read_ahead(gb_sources *sources, gb_error *err);

#endif

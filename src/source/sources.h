/*
 * The C and C++ sources of a repository, read with one set of options. It gives the include graph
 * of any commit. Each blob is scanned once, whichever revisions are asked for. It belongs to one
 * thread and uses the repository's jobs itself.
 */
#ifndef GB_SOURCE_SOURCES_H
#define GB_SOURCE_SOURCES_H

#include "git/commit.h"
#include "graph/graph.h"
#include "graph/weight.h"
#include "source/live_graph/live_graph.h"
#include "source/options.h"

typedef struct gb_sources gb_sources;

/* Takes over `options`, also on failure, and leaves {0} there. NULL stands for the defaults. */
int gb_sources_new(gb_sources **out, gb_repo *repo, gb_source_options *options);
void gb_sources_free(gb_sources *sources);
/*
 * New sources share the scans of those whose turn it is, if their options give the same. From then
 * on each must take its turn before it is used.
 */
void gb_sources_share_scans(gb_sources *unused, gb_sources *other);
void gb_sources_take_turn(gb_sources *sources);

/* A live graph of its own for the caller, which borrows `sources` and shares its scans. */
int gb_live_graph_new(gb_live_graph **out, gb_sources *sources);

gb_repo *gb_sources_repo(const gb_sources *sources);
const gb_source_options *gb_sources_options(const gb_sources *sources);

/* Of sources that were opened for weighing. */
const gb_outside_weights *gb_sources_outside(const gb_sources *sources);
const char *gb_sources_toolchain_name(const gb_sources *sources);

/*
 * The sealed graph of a loaded commit, or the empty graph for NULL. The caller frees it; it borrows
 * nothing. A call costs the copy plus the difference from the commit of the call before.
 * A missing blob or one past a limit is an error; one that is binary, encrypted or a pointer is a
 * GB_NODE_UNKNOWN and a warning.
 */
int gb_sources_graph(gb_graph **out, gb_sources *sources, const gb_commit *commit, gb_error *err);

/*
 * Exchanges an unused live graph for the one that made the last of those graphs, and returns true,
 * if that was of this commit. The next graph is then made anew.
 */
bool gb_sources_hand_over(gb_live_graph **unused, gb_sources *sources, const gb_commit *commit);

/* How many paths and outside headers those graphs have met. */
size_t gb_sources_name_count(const gb_sources *sources);

/* The includes of a commit that lead to no certain file. Cheap after that commit's graph. */
int gb_sources_unresolved(gb_unresolved_list *out, gb_sources *sources, const gb_commit *commit,
                          gb_error *err);

bool gb_sources_excludes(const gb_sources *sources, const char *path);
/* Whether its content can matter at all; the `wanted` of gb_pending_commit(), given the sources. */
bool gb_sources_may_read(void *sources, const char *path);

/* The directives of one blob, whatever its name. They last as long as the sources. */
int gb_sources_scan(const gb_scan **out, gb_sources *sources, const char *path, const gb_oid *blob,
                    gb_error *err);
/* Returns 1 if the file is a node even if nothing includes it. Reads it only if its name leaves
 * doubt. */
int gb_sources_is_source(gb_sources *sources, const char *path, const gb_oid *blob);

/*
 * Reading ahead, for walks over history: announce blobs in any order, newest first if possible, and
 * then have them all scanned, in parallel and grouped by path. Blobs that are known or that
 * are no sources are ignored. What was not announced is read when it is needed. Announcing returns
 * 0 if no blob of that path is read ahead, and else 1.
 */
int gb_sources_announce(gb_sources *sources, const char *path, const gb_oid *blob);
int gb_sources_read_ahead(gb_sources *sources, gb_error *err);

#endif

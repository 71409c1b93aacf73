/*
 * The include graph at every commit. One live graph tours the commits, moving by tree diffs, and
 * each stop is a *moment*. A node records a new version only at a moment that changes it:
 *
 *   moment    0    1    2    3    4
 *   a.h       v0 ------ v1 ----------
 *   b.c       v0 - v1 ----------- gone
 *
 * So time and memory follow the changes, and any visited commit can be asked about afterwards.
 * Nodes are numbered by name for the timeline's whole life, and their names live as long as it
 * does.
 */
#ifndef GB_HISTORY_TIMELINE_H
#define GB_HISTORY_TIMELINE_H

#include "git/commit.h"
#include "graph/diff.h"
#include "graph/node_set.h"

typedef struct gb_timeline gb_timeline;
struct gb_sources;

/* Borrows `sources`. Reads nothing yet. Keep one for a whole command: it remembers its work. */
int gb_timeline_new(gb_timeline **out, struct gb_sources *sources);
void gb_timeline_free(gb_timeline *timeline);
gb_repo *gb_timeline_repo(const gb_timeline *timeline);
struct gb_sources *gb_timeline_sources(const gb_timeline *timeline);

/* Whether the nodes are classes. What is said of files below then holds for those. */
bool gb_timeline_is_of_classes(const gb_timeline *timeline);

/* Grows with each visit. */
uint32_t gb_timeline_node_count(const gb_timeline *timeline);
const char *gb_timeline_name(const gb_timeline *timeline, uint32_t node);
/* The node, or GB_NONE if no visit has met that name. */
uint32_t gb_timeline_find(const gb_timeline *timeline, const char *name);
/* Numbers a name that no visit may have met. */
int gb_timeline_intern(uint32_t *node, gb_timeline *timeline, const char *name);
bool gb_timeline_is_external(const gb_timeline *timeline, uint32_t node);

/* For a choice that must not depend on which commits were visited first. Drops GB_NONE. */
int gb_timeline_sort_by_name(gb_ids *nodes, const gb_timeline *timeline);

/* An edge, kept by the node that it leaves. */
typedef struct gb_arc {
	uint32_t to;
	uint32_t line;
	uint32_t flags; /* GB_EDGE_... */
} gb_arc;

/* Whether it stands for an edge of that kind; an include may be of any. Accepts NULL. */
static inline bool gb_arc_is(const gb_arc *arc, gb_edge_kind kind)
{
	return arc != NULL && (gb_flag_of_kind(kind) & ~arc->flags) == 0;
}

/* A file or a class of the graph at some moment. External headers have no versions. */
typedef struct gb_version {
	const gb_arc *arcs;                 /* by `to`, each once */
	const gb_skips *skips;              /* or NULL; equal ones are one */
	const struct gb_class_place *place; /* of a class of the project; else NULL */
	uint32_t arc_count;
	uint32_t size;  /* in bytes */
	uint32_t flags; /* GB_NODE_... */
	gb_code_size code;
	gb_oid blob;
} gb_version;

/* Accepts NULL. */
const gb_arc *gb_version_find_arc(const gb_version *version, uint32_t to);

static inline bool gb_version_is_unknown(const gb_version *version)
{
	return version != NULL && (version->flags & GB_NODE_UNKNOWN) != 0;
}

/* The file that defines a class; NULL for any other version, and for NULL. */
const char *gb_version_file(const gb_version *version);

/* The alias under which a class writes that base, or else the base's name. */
const char *gb_version_base_spelling(const gb_version *version, const char *base);
/* Gives an edge of this version, if that is a class, the file and the line of its kind. */
void gb_version_locate(gb_dependency *edge, const gb_version *version);

/* Whether both files exist and are one blob. */
static inline bool gb_versions_share_content(const gb_version *a, const gb_version *b)
{
	return a != NULL && b != NULL && gb_oid_equal(&a->blob, &b->blob);
}

/* Whether both files exist and lead to the same nodes, on whichever lines. */
bool gb_versions_share_targets(const gb_version *a, const gb_version *b);

gb_dependency gb_timeline_dependency(const gb_timeline *timeline, uint32_t from, const gb_arc *arc);

/* gb_version_locate() for edges of a visited commit. */
void gb_timeline_locate(gb_dependencies *edges, const gb_timeline *timeline,
                        const gb_commit *commit);

/* A file that differs between two commits. A renamed file is one change. */
typedef struct gb_file_change {
	uint32_t old_node;        /* GB_NONE for a new file */
	uint32_t new_node;        /* GB_NONE for a deleted file */
	const gb_version *before; /* NULL likewise */
	const gb_version *after;
} gb_file_change;

typedef GB_ARRAY(gb_file_change) gb_file_changes;

typedef struct gb_node_pair {
	uint32_t key;
	uint32_t value;
} gb_node_pair;

/* Which file of an old commit is which file of a new one. With {0}, each name is one file. */
typedef struct gb_file_map {
	const gb_node_pair *new_of_old; /* the renames, sorted */
	const gb_node_pair *old_of_new;
	size_t rename_count;
	const uint32_t *reused; /* the names that stand for different files in the two, sorted */
	size_t reused_count;
} gb_file_map;

bool gb_file_map_reuses(const gb_file_map *map, uint32_t node);
/* The name that the file would have in the other commit; GB_NONE if another file has it there. */
uint32_t gb_file_map_follow(const gb_file_map *map, uint32_t node, bool forward);

/*
 * Reads loaded commits and their parents, or only their first parents. One call for many commits is
 * far quicker than many calls. The questions below are for visited commits only. A merge has no
 * renames yet: gb_history_read() finds them, and is what commands call.
 */
int gb_timeline_visit(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                      bool first_parent, gb_error *err);

/* Reads loaded commits for gb_timeline_version() alone: neither their parents nor their renames. */
int gb_timeline_look_at(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                        gb_error *err);

/* An unused timeline takes the live graph of its sources, if that stands at the commit. */
int gb_timeline_take_over(gb_timeline *timeline, const gb_commit *commit);

/* NULL if the graph of `commit` has no such file. A NULL commit has the empty graph. */
const gb_version *gb_timeline_version(const gb_timeline *timeline, const gb_commit *commit,
                                      uint32_t node);

/*
 * The files whose content, name or edges differ from the first parent's; all files if there is no
 * parent. For commits that were listed in a visit. Lives as long as the timeline.
 */
const gb_file_change *gb_timeline_changes(size_t *count, const gb_timeline *timeline,
                                          const gb_commit *commit);

/* The renames behind those changes. */
const gb_file_map *gb_timeline_file_map(const gb_timeline *timeline, const gb_commit *commit);

/* The changes as edges and renames, each edge credited to `commit`. Empties `out` first. */
int gb_timeline_delta(gb_delta *out, const gb_timeline *timeline, gb_commit *commit);

/*
 * What a file of a listed commit is called in its first parent or, with `from_parent`, the other
 * way round. NULL if it is not there.
 */
const char *gb_timeline_counterpart(const gb_timeline *timeline, const gb_commit *commit,
                                    const char *name, bool from_parent);

/* As gb_sources_unresolved(), but a timeline that is in use moves its own live graph there. */
struct gb_unresolved_list;
int gb_timeline_unresolved(struct gb_unresolved_list *out, gb_timeline *timeline,
                           const gb_commit *commit, gb_error *err);

/* The whole sealed graph, without spellings. Costs its size; the caller frees it. */
int gb_timeline_graph(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit);

/* The graph of one commit: a table of its files by node or, without one, the timeline's. */
typedef struct gb_graph_at {
	const gb_version *const *files;
	const gb_timeline *timeline;
	const gb_commit *commit;
	const gb_skips *skips; /* of the unit that a search starts from; or NULL */
} gb_graph_at;

/* Adds the files that the set reaches, nearest first. */
void gb_node_set_spread(gb_node_set *set, gb_graph_at graph);

/* The files of the set and the edges between them, as a sealed graph that the caller frees. */
int gb_node_set_graph(gb_graph **out, const gb_node_set *set, gb_graph_at graph);

#endif

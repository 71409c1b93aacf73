/* What the files of this folder share. Nothing outside it includes this. */
#ifndef GB_HISTORY_INTERNAL_H
#define GB_HISTORY_INTERNAL_H

#include "history/renames.h"
#include "history/timeline.h"
#include "source/live_graph.h"

/* From `moment` on, a node has this version: a number in the timeline's table, or GB_NONE. */
typedef struct gb_period {
	uint32_t moment;
	uint32_t version;
} gb_period;

typedef struct gb_track {
	GB_ARRAY(gb_period) periods; /* oldest first */
	bool included;               /* at some moment */
} gb_track;

typedef struct gb_node_pair {
	uint32_t key;
	uint32_t value;
} gb_node_pair;

/* The renames from a parent to its child, sorted both ways. {0} has none. */
typedef struct gb_node_renames {
	const gb_node_pair *new_of_old;
	const gb_node_pair *old_of_new;
	size_t count;
} gb_node_renames;

typedef struct gb_commit_record {
	uint32_t moment; /* 0 until visited */
	bool listed;     /* only then are the rest set */
	gb_file_change *changes;
	size_t change_count;
	gb_node_renames renames; /* from the first parent */
} gb_commit_record;

struct gb_timeline {
	gb_sources *sources;
	gb_live_graph *project;    /* the working state */
	const gb_commit *position; /* whose tree it holds; NULL at first */
	uint32_t moment;

	GB_ARRAY(gb_track) tracks;          /* by node */
	GB_ARRAY(gb_commit_record) records; /* by the commit's index */
	gb_table versions;                  /* equal ones are one, and so are equal lists of arcs */
	gb_table arc_lists;
	GB_ARRAY(gb_arc) scratch_arcs;

	gb_table merge_sides; /* (commit index, parent number), which numbers the next */
	GB_ARRAY(gb_node_renames) merge_renames;
	gb_table other_names; /* that results borrow and that are not those of nodes */
	gb_arena arena;
};

/* Whether the commit was listed in a visit, so that its changes are known. */
bool gb_timeline_has_listed(const gb_timeline *timeline, const gb_commit *commit);

/* Notes the node's version in the working state; appends to `changes` if it is another. */
int gb_timeline_record(gb_file_changes *changes, gb_timeline *timeline, uint32_t node);

/* Offers a tree's entry for pairing, if it is a file that left or joined the tree and the graph. */
int gb_timeline_offer(gb_pairing *pairing, const gb_timeline *timeline, const gb_commit *parent,
                      const gb_commit *commit, uint32_t node, const gb_entry *before,
                      const gb_entry *after);
/* Turns the deletions and additions of a commit that the pairing joined into renames. */
int gb_timeline_adopt(gb_timeline *timeline, const gb_commit *commit, const gb_pairing *pairing);

/* The renames from a visited parent of a listed commit. Later parents are compared on demand. */
int gb_timeline_renames(gb_node_renames *out, gb_timeline *timeline, const gb_commit *commit,
                        uint32_t parent_number, gb_error *err);
/* Each gives the node itself unless it was renamed. */
uint32_t gb_renamed_to(const gb_node_renames *renames, uint32_t old_node);
uint32_t gb_renamed_from(const gb_node_renames *renames, uint32_t new_node);

typedef enum gb_presence {
	GB_ABSENT,
	GB_PRESENT,
	GB_UNKNOWABLE /* the file could not be read */
} gb_presence;

/* Looks for an edge in a parent of `commit`, and changes its ends to that parent's names. */
int gb_timeline_in_parent(gb_presence *out, gb_edge *edge, gb_timeline *timeline,
                          const gb_commit *commit, uint32_t parent_number, gb_error *err);

/* A delta by node. Start one at {0}. */
typedef struct gb_edge_changes {
	gb_edges added;
	gb_edges removed;
	gb_ids unknown;
} gb_edge_changes;

/* What a listed commit changed against its first parent. Empties `out` first. */
int gb_timeline_edge_changes(gb_edge_changes *out, const gb_timeline *timeline,
                             const gb_commit *commit);
void gb_edge_changes_release(gb_edge_changes *changes);

/* Gives both their names. Empties `out` first. */
int gb_timeline_name_changes(gb_delta *out, const gb_timeline *timeline, gb_commit *commit,
                             const gb_edge_changes *changes, const gb_node_renames *renames);

/* Adds a file and its edges to a graph that is being built. */
int gb_timeline_copy_file(gb_graph *graph, const gb_timeline *timeline, uint32_t node,
                          const gb_version *version);

static inline const gb_commit_record *gb_timeline_record_of(const gb_timeline *timeline,
                                                            const gb_commit *commit)
{
	return &timeline->records.items[commit->index];
}

static inline bool gb_version_is_unknown(const gb_version *version)
{
	return version != NULL && (version->flags & GB_NODE_UNKNOWN) != 0;
}

#define GB_FAIL_CIRCULAR_HISTORY(err)                                                              \
	GB_FAIL((err), GB_EGIT, "a commit is its own ancestor; check `git replace -l` and info/grafts")

#endif

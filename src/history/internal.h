/* How the timeline is stored. Only the files of this folder include this. */
#ifndef GB_HISTORY_INTERNAL_H
#define GB_HISTORY_INTERNAL_H

#include "history/moves.h"
#include "history/renames.h"
#include "history/timeline.h"
#include "source/sources.h"

/* From `moment` on, a node has this version: a number in the timeline's table, or GB_NONE. */
typedef struct gb_period {
	uint32_t moment;
	uint32_t version;
} gb_period;

typedef GB_ARRAY(gb_period) gb_periods;

/* A node began a period then. */
typedef struct gb_period_start {
	uint32_t moment;
	uint32_t node;
} gb_period_start;

typedef struct gb_track {
	gb_periods periods; /* oldest first */
	uint32_t directory; /* set with the first period */
	uint32_t mark;
	uint32_t vacated; /* a mark too */
	bool included;    /* at some moment */
} gb_track;

/* A directory that has held a file of the graph at some moment. */
typedef struct gb_directory {
	uint32_t parent; /* GB_NONE at the top, and for GB_ROOT_DIRECTORY */
	uint32_t level;  /* how many components its name has */
	gb_ids own_files;
	gb_ids all_files; /* with those below it */
} gb_directory;

typedef struct gb_commit_record {
	uint32_t moment; /* 0 until visited */
	uint32_t mark;
	uint32_t place;      /* in the marked range, if it has that mark */
	bool listed;         /* only then are the rest set */
	bool followed;       /* `files` is known, and `changes` agrees with it */
	bool is_step;        /* it counts as having no parent but the first */
	bool moves_unlisted; /* on a focused timeline: a link, a submodule or an excluded file */
	gb_file_change *changes;
	size_t change_count;
	gb_file_map files; /* from the first parent */
	const gb_file_map
	    *step_files; /* of a merge, if its branches are not read; NULL for no renames */
} gb_commit_record;

struct gb_timeline {
	gb_sources *sources;
	gb_live_graph *live;
	struct gb_focus *focus;    /* of a focused timeline; else NULL */
	gb_timeline *focused;      /* of a whole one, once it is asked for */
	const gb_commit *position; /* whose tree the live graph holds; NULL at first */
	bool pairs_merges;         /* visits set `step_files` */
	uint32_t moment;
	uint32_t mark;                      /* the last value given out for marking tracks or records */
	GB_ARRAY(gb_track) tracks;          /* by node */
	GB_ARRAY(gb_commit_record) records; /* by the commit's index */
	GB_ARRAY(gb_period_start) starts;   /* oldest first; none on a focused timeline */
	gb_table versions;                  /* equal ones are one, and so are equal lists of arcs */
	gb_table arc_lists;
	GB_ARRAY(gb_arc) scratch_arcs;
	gb_table directory_names; /* numbers the next */
	GB_ARRAY(gb_directory) directories;
	gb_table map_keys; /* numbers the next */
	GB_ARRAY(gb_file_map) maps;
	gb_id_map likeliest_files; /* of the parents, for a file of a merge; see history/trace.c */
	gb_id_map alike_blobs;     /* 1 or 0 for two of them; see gb_timeline_are_alike() */
	gb_arena arena;
};

static inline gb_commit_record *gb_timeline_record_of(const gb_timeline *timeline,
                                                      const gb_commit *commit)
{
	return &timeline->records.items[commit->index];
}

/* Whether the commit was listed in a visit, so that its changes are known. */
static inline bool gb_timeline_has_listed(const gb_timeline *timeline, const gb_commit *commit)
{
	return commit->index < timeline->records.count &&
	       gb_timeline_record_of(timeline, commit)->listed;
}

/* Whether no commit that is to be read lies between the two. */
static inline bool gb_timeline_is_step(const gb_timeline *timeline, const gb_commit *old_commit,
                                       const gb_commit *new_commit)
{
	return old_commit == gb_first_parent(new_commit) &&
	       (new_commit->parent_count <= 1 ||
	        (gb_timeline_has_listed(timeline, new_commit) &&
	         gb_timeline_record_of(timeline, new_commit)->is_step));
}

static inline bool gb_timeline_is_unused(const gb_timeline *timeline)
{
	return timeline->focus == NULL && gb_live_graph_size(timeline->live) == 0;
}

/* Notes the node's version in the live graph; appends to `changes` if it is another. */
int gb_timeline_record(gb_file_changes *changes, gb_timeline *timeline, uint32_t node);

/* Only stores the version that the node has in the live graph. */
int gb_timeline_keep_version(const gb_version **out, gb_timeline *timeline, uint32_t node);

int gb_offer_file(gb_candidates *out, const gb_timeline *timeline, uint32_t node,
                  const gb_version *version);

/* Returns 1 if two versions under one name are as alike as those of a renamed file. */
int gb_timeline_are_alike(gb_timeline *timeline, uint32_t node, const gb_version *a,
                          const gb_version *b, gb_error *err);

/* Appends the nodes whose versions differ between two visited commits, sorted by name. */
int gb_timeline_differing(gb_ids *out, const gb_timeline *timeline, const gb_commit *old_commit,
                          const gb_commit *new_commit);

/* Stores the pairs of a pairing and the reused names, which it sorts. */
int gb_timeline_keep_map(gb_file_map *out, gb_timeline *timeline, const gb_pairing *pairing,
                         gb_ids *reused);

typedef struct gb_map_key {
	uint32_t old_commit; /* its index; for a merge's own renames, its number among the parents */
	uint32_t new_commit;
	uint32_t is_merges_own;
} gb_map_key;

bool gb_timeline_recall_map(gb_file_map *out, const gb_timeline *timeline, gb_map_key key);
int gb_timeline_remember_map(gb_timeline *timeline, gb_map_key key, const gb_file_map *map);

/* Turns the changes of a listed commit, which go by name until then, into changes of files. */
int gb_timeline_set_map(gb_timeline *timeline, const gb_commit *commit, const gb_file_map *map);

/* Makes a merge count as one step, unless its branch was read. Its visit had `pairs_merges`. */
int gb_timeline_skip_branches(gb_timeline *timeline, const gb_commit *merge);

/* Appends the renames of a map by name. */
int gb_timeline_name_renames(gb_renames *out, const gb_timeline *timeline, const gb_file_map *map);

/* The file's directory, cut to `depth` components unless that is 0; GB_NONE for what is no file. */
uint32_t gb_timeline_directory_of(const gb_timeline *timeline, uint32_t node, uint32_t depth);

/* The nodes that have been files which the directory stands for. */
static inline const gb_ids *gb_timeline_files_in(const gb_timeline *timeline, uint32_t directory,
                                                 gb_grouping grouping)
{
	static const gb_ids none = {0};
	const gb_directory *item = &timeline->directories.items[directory];

	if (grouping.depth > 0 && item->level > grouping.depth)
		return &none;
	return grouping.nested || item->level == grouping.depth ? &item->all_files : &item->own_files;
}

#define GB_FAIL_CIRCULAR_HISTORY(err)                                                              \
	GB_FAIL((err), GB_EGIT, "a commit is its own ancestor; check `git replace -l` and info/grafts")

#endif

/* What a focused timeline keeps beside the tracks. */
#ifndef GB_HISTORY_FOCUS_STORE_H
#define GB_HISTORY_FOCUS_STORE_H

#include "history/internal.h"

/* The flags of a version that is never in the graph. gb_timeline_version() gives NULL for it. */
enum {
	GB_VERSION_EXCLUDED = 1U << 28,
	GB_VERSION_LINK = 1U << 29,
	GB_VERSION_SUBMODULE = 1U << 30
};

/* The name that stands for all links and submodules, which any include may pass through. */
enum {
	GB_NAME_OF_DETOURS = 0
};

/* The moments from `first` on follow each other, and `first` follows `base`, or nothing if 0. */
typedef struct gb_moment_run {
	uint32_t first;
	uint32_t base;
	size_t end; /* of this moment's own part of `changed` */
} gb_moment_run;

/* A path came, went or changed its kind. Events are numbered from 1. */
typedef struct gb_path_event {
	uint32_t node;
	uint32_t previous; /* of that name, as seen from its moment; or 0 */
} gb_path_event;

/* The last component of paths and spellings, in lower case; of a template, that of its product. */
typedef struct gb_base_name {
	gb_periods events; /* with the number of an event in place of a version */
	uint32_t applied;  /* the last event that the live graph has seen, or 0 */
	gb_ids aliases;    /* the names to which links of this name have led */
	gb_ids watchers;   /* the files that have spelled it; of the detours, all that were asked for */
	uint32_t mark;
} gb_base_name;

typedef struct gb_focused_path {
	bool is_excluded;
	bool is_in_doubt; /* see focus/pairs.c */
	bool is_root;     /* these two are for focus/units.c */
	bool was_entered;
	uint32_t name;             /* 0 until it is needed */
	uint32_t moment;           /* at which it was last asked for, or 0, */
	const gb_version *version; /* and the answer */
} gb_focused_path;

typedef struct gb_focus {
	GB_ARRAY(gb_moment_run) runs;    /* by moment */
	GB_ARRAY(gb_focused_path) paths; /* by node */
	GB_ARRAY(gb_path_event) events;
	gb_table base_names; /* numbers the next */
	GB_ARRAY(gb_base_name) names;
	gb_table watches; /* the pairs of name and watcher, against repeats */
	gb_ids wanted;    /* the names that the file in hand needs */
	uint32_t held;    /* 1 + the one file whose content the live graph has, or 0 */
	gb_buf text;

	bool evaluates;  /* conditions; the next five serve that */
	gb_ids changed;  /* the nodes that got a period, moment by moment */
	uint32_t walked; /* the moment that the live graph holds */
	gb_graph *graph; /* the last whole graph that was needed, */
	const gb_commit *graph_commit;
	unsigned graph_count; /* and how many were */

	gb_table folders;       /* in which branches are searched for paths that came or went */
	const gb_commit *merge; /* whose branches were searched last, */
	uint32_t folder_count;  /* in how many of those, */
	gb_table came_or_went;  /* and the paths found */
} gb_focus;

/* What the last period before the moment holds, along its runs; GB_NONE if there is none. */
uint32_t gb_focus_look_up(const gb_focus *focus, const gb_periods *periods, uint32_t moment);
/* As gb_timeline_version(), but what is never in the graph has a version too. */
const gb_version *gb_focus_entry(const gb_timeline *timeline, uint32_t moment, uint32_t node);

/* Gives the live graph the path as it is at the moment; a file with or without its content. */
int gb_focus_put(gb_timeline *timeline, uint32_t node, uint32_t moment, bool with_content);

int gb_focus_name(uint32_t *out, gb_focus *focus, const char *path);
int gb_focus_name_of_node(uint32_t *out, gb_timeline *timeline, uint32_t node);
/* Gives the tracks and the paths an entry for every node. */
int gb_focus_grow(gb_timeline *timeline);
void gb_focus_free(gb_focus *focus);

/* gb_timeline_visit(). With `first_parent` the renames are left for gb_focus_follow(). */
int gb_focus_visit(gb_timeline *timeline, gb_commit *const *commits, size_t count,
                   bool first_parent, gb_error *err);

#endif

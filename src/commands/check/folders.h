/* Files in the folders that a rule chooses, and the graph of those folders. */
#ifndef GB_COMMANDS_CHECK_FOLDERS_H
#define GB_COMMANDS_CHECK_FOLDERS_H

#include "graph/pattern.h"
#include "graph/reach.h"

/* {0} gives each file to its own folder. */
typedef struct gb_folder_choice {
	uint32_t depth;       /* as for gb_rollup(), unless there are patterns */
	gb_pathspec patterns; /* each folder that one matches stands for all below it */
	bool with_root;       /* beside those, the files at the root are a folder */
} gb_folder_choice;

static inline bool gb_folders_are_named(const gb_folder_choice *choice)
{
	return choice->patterns.include.count > 0 || choice->with_root;
}

/* Appends patterns as gb_patterns_parse() does; `.` is the root's own files. */
int gb_folder_choice_parse(gb_folder_choice *out, gb_arena *strings, const char *value,
                           gb_error *err);

/*
 * The length of the deepest folder above `path` that the patterns name, or 0. A pattern that ends
 * otherwise than in a star may name the file itself.
 */
size_t gb_named_folder_size(const gb_pathspec *patterns, const char *path);
/* Sets `out` to the folder of a node's name. False if it has none. */
bool gb_folder_of(gb_buf *out, const gb_folder_choice *choice, const char *name);

typedef struct gb_folder_graph {
	gb_graph *graph;   /* sealed, with counts and guesses as gb_rollup() has them */
	uint32_t *of_file; /* or GB_NONE */
} gb_folder_graph;

/* Of the includes that the filter accepts. Release `out` also after a failure. */
int gb_folder_graph_make(gb_folder_graph *out, const gb_graph *files,
                         const gb_folder_choice *choice, gb_edge_filter filter);
/* Leaves {0}. */
void gb_folder_graph_release(gb_folder_graph *folders);

/* The edge between the folders of an include's two files, or NULL. */
static inline const gb_edge *gb_folder_edge_of(const gb_folder_graph *folders,
                                               const gb_edge *include)
{
	return gb_graph_find_edge(folders->graph, folders->of_file[include->from],
	                          folders->of_file[include->to]);
}

#endif

/*
 * The graph of one directory, as Doxygen defines it: the directory, its subdirectories, and what
 * they use. A far target is shown as its highest directory that does not contain the subject.
 * An edge's count takes in everything below both ends.
 *
 * Add the directories and the file pairs once, then ask for any number of graphs.
 */
#ifndef GB_GRAPH_DIRECTORIES_H
#define GB_GRAPH_DIRECTORIES_H

#include "graph/graph.h"

/* A node flag in the graphs made here. */
enum {
	GB_NODE_HAS_SUBDIRECTORIES = 1U << 8
};

typedef struct gb_directories gb_directories;

int gb_directories_new(gb_directories **out);
void gb_directories_free(gb_directories *directories);

/* Finds or adds the directory named by the first `size` > 0 bytes of `path`, and its ancestors. */
int gb_directories_add(uint32_t *id, gb_directories *directories, const char *path, size_t size);
/* Counts one pair of files, given by the directories that hold them. */
int gb_directories_add_pair(gb_directories *directories, uint32_t from, uint32_t to);
/* Adds every file and edge of a graph. Files at the root belong to GB_ROOT_DIRECTORY. */
int gb_directories_add_graph(gb_directories *directories, const gb_graph *files);

/* Ids run from 0 to the count, parents before their children. */
uint32_t gb_directories_count(const gb_directories *directories);
/* The id, or GB_NONE. */
uint32_t gb_directories_find(const gb_directories *directories, const char *path);
const char *gb_directories_path(const gb_directories *directories, uint32_t id);
/* Whether any pair was counted for it as the dependant. */
bool gb_directories_uses_any(const gb_directories *directories, uint32_t id);

typedef enum gb_directory_rule {
	/* Edges start at the subject and its subdirectories: Doxygen from 1.9.3. */
	GB_DIRECTORY_RULE_INSIDE,
	/*
	 * Edges start at every node, and the first pair added for an edge at the subject decides
	 * whether it is drawn: Doxygen up to 1.9.2.
	 */
	GB_DIRECTORY_RULE_FIRST_PAIR
} gb_directory_rule;

/* Gives a sealed graph whose nodes are named by path. */
int gb_directories_graph(gb_graph **out, const gb_directories *directories, uint32_t subject,
                         gb_directory_rule rule);

#endif

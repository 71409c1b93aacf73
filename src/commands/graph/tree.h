/* The parts of a graph's text. */
#ifndef GB_COMMANDS_GRAPH_TREE_H
#define GB_COMMANDS_GRAPH_TREE_H

#include "commands/graph/output.h"

#define GB_TREE_BRANCH "\xE2\x94\x9C\xE2\x94\x80\xE2\x94\x80 "
#define GB_TREE_LAST_BRANCH "\xE2\x94\x94\xE2\x94\x80\xE2\x94\x80 "
#define GB_TREE_TRUNK "\xE2\x94\x82   "
#define GB_TREE_GAP "    "

/*
 * One tree for each root. A file's own edges stand once, where it is nearest to a root. `condensed`
 * gathers the other mentions, and external headers, in one entry under each file.
 */
int gb_write_trees(const gb_writer *writer, const gb_graph_result *result, bool condensed,
                   gb_error *err);
/* For a project too large to list: its directories, and the files that matter most. */
int gb_write_overview(const gb_writer *writer, const gb_graph_result *result);

/* The column before each line if origins were asked for: blank for a NULL `edge`. */
int gb_write_origin_column(const gb_writer *writer, const gb_graph_result *result,
                           const gb_edge *edge, gb_error *err);
/* What follows a name: "(conditional)", a shallow boundary. */
void gb_write_edge_notes(const gb_writer *writer, const gb_graph_result *result,
                         const gb_edge *edge);

#endif

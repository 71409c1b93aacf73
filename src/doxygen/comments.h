/* The `\file` and `\dir` comments of a source, which document a file and switch graphs on or off.
 */
#ifndef GB_DOXYGEN_COMMENTS_H
#define GB_DOXYGEN_COMMENTS_H

#include "util/arena.h"
#include "util/array.h"

/* What a command such as \includegraph or \hideincludegraph says about one graph. */
typedef enum gb_graph_switch {
	GB_SWITCH_UNSET,
	GB_SWITCH_SHOW,
	GB_SWITCH_HIDE
} gb_graph_switch;

typedef struct gb_file_comment {
	bool is_directory;
	const char *name;  /* the argument; "" means the file that it stands in, or its folder */
	const char *brief; /* as plain text; may be "" */
	gb_graph_switch include_graph;
	gb_graph_switch included_by_graph;
	gb_graph_switch directory_graph;
} gb_file_comment;

/* Start one at {0}, and set the two options. */
typedef struct gb_file_comments {
	bool javadoc_autobrief;
	bool qt_autobrief;
	GB_ARRAY(gb_file_comment) found;
	gb_arena strings;
} gb_file_comments;

int gb_file_comments_scan(gb_file_comments *comments, const char *bytes, size_t size);
void gb_file_comments_release(gb_file_comments *comments);

#endif

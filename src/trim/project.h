/*
 * The files of one commit with every include that any configuration may take, as a graph in which
 * includes can be removed and added. An include that may mean several files leads to each. The
 * standard headers are nodes too, with the includes that the standard promises.
 */
#ifndef GB_TRIM_PROJECT_H
#define GB_TRIM_PROJECT_H

#include "graph/cycles.h"
#include "graph/node_set.h"
#include "source/names/preamble.h"
#include "source/names/reader.h"
#include "source/sources.h"
#include "source/standard_names.h"

typedef struct gb_trim_edge {
	uint32_t to;
	uint32_t line;  /* of an added edge: it stands right after this line at the latest */
	uint32_t flags; /* GB_EDGE_, as the sources give them */
	const gb_include_line
	    *include; /* or, of an added edge, the one that it stands beside; or NULL */
	bool is_firm; /* every configuration takes it, and to this file */
	bool is_weighed;
	bool is_added;
	bool is_removed;
} gb_trim_edge;

typedef struct gb_trim_file {
	const gb_names *names; /* empty for an outside header */
	gb_preamble preamble;
	gb_oid blob;
	GB_ARRAY(gb_trim_edge) edges; /* by line */
	gb_ids includers;             /* that ever had an edge to it */
	uint32_t shown;               /* its node in the sources' own graph, or GB_NONE */
	uint32_t standard;            /* its number among the standard headers, or GB_NONE */
	bool is_outside;
	bool is_nested;        /* something includes it within a declaration */
	bool is_placed;        /* something includes it after code, or wraps the include */
	bool is_below_wrapped; /* a wrapped include of a project's file leads to it */
	bool is_read_as_c;
} gb_trim_file;

/* Whose names and preambles have been read. */
typedef enum gb_trim_extent {
	GB_TRIM_NO_FILES,
	GB_TRIM_INCLUDED_FILES,
	GB_TRIM_ALL_FILES
} gb_trim_extent;

typedef struct gb_trim_project {
	gb_repo *repo;
	gb_trim_extent extent;
	gb_graph *shown; /* the sources' own graph */
	gb_graph *graph; /* numbers the files; its edges are those before any change */
	gb_trim_file *files;
	gb_components components;
	gb_standard_names standard;
	gb_ids standard_nodes;                /* by standard header */
	gb_name_reader *readers[GB_MAX_JOBS]; /* they own the texts of the names */
	gb_arena arenas[GB_MAX_JOBS];
} gb_trim_project;

/* Makes the graphs. Release `out` also after a failure. */
int gb_trim_project_open(gb_trim_project *out, gb_sources *sources, const gb_commit *commit,
                         gb_error *err);
/* Spares it the reading of the files that another commit has too. `other` must outlast its use. */
void gb_trim_project_borrow(gb_trim_project *project, const gb_trim_project *other);
/* Reads those files, and gives every file its edges as they are before any change. */
int gb_trim_project_read(gb_trim_project *project, gb_trim_extent extent, gb_error *err);
void gb_trim_project_release(gb_trim_project *project);

static inline const char *gb_trim_name(const gb_trim_project *project, uint32_t file)
{
	return gb_graph_name(project->graph, file);
}

static inline bool gb_trim_is_included(const gb_trim_project *project, uint32_t file)
{
	return project->graph->in_start[file] < project->graph->in_start[file + 1];
}

static inline bool gb_trim_in_one_cycle(const gb_trim_project *project, uint32_t a, uint32_t b)
{
	return project->components.of_node[a] == project->components.of_node[b];
}

/* An outside header whose names are not known. */
static inline bool gb_trim_is_foreign(const gb_trim_file *file)
{
	return file->is_outside && file->standard == GB_NONE;
}

/* An outside header looks after itself. */
static inline bool gb_trim_is_wrapped(const gb_trim_project *project, const gb_trim_edge *edge)
{
	return edge->include != NULL && edge->include->is_wrapped &&
	       !project->files[edge->to].is_outside;
}

/* The edge, removed or not; or NULL. */
gb_trim_edge *gb_trim_find_edge(const gb_trim_project *project, uint32_t from, uint32_t to);
int gb_trim_add_edge(gb_trim_project *project, uint32_t from, gb_trim_edge edge);
/* Takes back the last such call for these two files. */
void gb_trim_drop_edge(gb_trim_project *project, uint32_t from, uint32_t to);

/* What one file reads, and from which of its lines on. Start one at {0}. */
typedef struct gb_reading {
	gb_node_set files; /* the file itself comes first, at line 0 */
	gb_ids lines;      /* by file */
} gb_reading;

typedef struct gb_reading_query {
	uint32_t file;
	bool is_firm;                 /* only what every configuration reads */
	bool is_original;             /* as it was before any change */
	const gb_include_line *taken; /* or NULL: one of its includes that counts as firm */
} gb_reading_query;

int gb_reading_find(gb_reading *out, const gb_trim_project *project, gb_reading_query query);
void gb_reading_release(gb_reading *reading);

/* GB_NONE if it is not read. */
static inline uint32_t gb_reading_line(const gb_reading *reading, uint32_t file)
{
	return reading->files.has.items[file] ? reading->lines.items[file] : GB_NONE;
}

#endif

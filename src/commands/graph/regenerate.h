/* Every include, directory and class graph of a revision, written as Doxygen writes them. */
#ifndef GB_COMMANDS_GRAPH_REGENERATE_H
#define GB_COMMANDS_GRAPH_REGENERATE_H

#include "doxygen/doxygen_graph.h"
#include "graph/pattern.h"
#include "output/writer.h"
#include "session/doxygen_setup.h"

typedef struct gb_regenerate_options {
	gb_commit *commit;
	const char *folder;
	/* Without a version, that of the committed output is taken before the Doxyfile's. */
	gb_doxygen_request doxygen;
	gb_source_options *source_options; /* taken over if there is no Doxyfile; or NULL */
	const gb_pathspec *subjects;       /* the files and directories to draw; NULL for all */
	unsigned kinds; /* 1U << gb_doxygen_graph_kind; 0 for those that the Doxyfile has switched on */
	/* These replace the Doxyfile's limits unless they are GB_NONE; 0 lifts one. */
	uint32_t max_nodes;
	uint32_t depth;
	bool no_external;
	bool png; /* in place of SVG */
	uint32_t time_limit;
} gb_regenerate_options;

typedef struct gb_regeneration {
	gb_doxygen_version version;
	size_t written[GB_DOXYGEN_KINDS];
	size_t switched_off; /* by the Doxyfile */
	size_t too_big;      /* Doxygen draws no graph whose subject alone fills the node limit */
	size_t failed;       /* in the layout; each has had a warning */
} gb_regeneration;

int gb_regenerate(gb_regeneration *out, gb_repo *repo, const gb_regenerate_options *options,
                  gb_error *err);

/* What has been written. */
void gb_write_regeneration(const gb_writer *writer, const gb_regeneration *result,
                           const char *folder);
int gb_write_regeneration_json(const gb_writer *writer, const gb_regeneration *result,
                               gb_error *err);

#endif

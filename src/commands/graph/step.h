/* One step in the life of a graph, as a part of the index page. */
#ifndef GB_COMMANDS_GRAPH_STEP_H
#define GB_COMMANDS_GRAPH_STEP_H

#include "commands/graph/series.h"
#include "draw/render.h"
#include "output/commit.h"
#include "output/writer.h"

/* The changes, as an HTML list. */
int gb_write_step_changes(const gb_writer *writer, const gb_series_step *step, gb_error *err);

#endif

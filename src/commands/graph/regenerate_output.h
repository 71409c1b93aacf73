/* What `graph --all` has written. */
#ifndef GB_COMMANDS_GRAPH_REGENERATE_OUTPUT_H
#define GB_COMMANDS_GRAPH_REGENERATE_OUTPUT_H

#include "commands/graph/regenerate.h"
#include "output/writer.h"

void gb_write_regeneration(const gb_writer *writer, const gb_regeneration *result,
                           const char *folder);
int gb_write_regeneration_json(const gb_writer *writer, const gb_regeneration *result,
                               gb_error *err);

#endif

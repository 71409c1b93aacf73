#ifndef GB_DOXYGEN_SITE_GRAPHS_H
#define GB_DOXYGEN_SITE_GRAPHS_H

#include "doxygen/site/files.h"

/* The graph as this one of its files has it. The caller frees it. */
int gb_site_build_graph(gb_doxygen_graph **out, gb_site *site, uint32_t graph,
                        const gb_graph_file *parsed, gb_error *err);

#endif

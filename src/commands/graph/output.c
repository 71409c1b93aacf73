#include "commands/graph/output.h"

#include "graph/overlay.h"

gb_commit *gb_result_origin(const gb_graph_result *result, const char *from, const char *to)
{
	const gb_dependency *edge =
	    result->origins != NULL ? gb_dependencies_find(result->origins, from, to) : NULL;

	return edge != NULL ? edge->commit : NULL;
}

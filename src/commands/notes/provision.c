#include "commands/notes/provision.h"

#include <string.h>

enum {
	LONGEST_TYPEDEF = 32
};

/* An evaluated graph has every unit's edges without a mark, so only the walk counts there. */
static bool is_taken(const gb_header_provision *self, const gb_edge *edge, bool surely)
{
	if (!self->is_walked)
		return !surely || (edge->flags & GB_EDGE_CONDITIONAL) == 0;
	return self->taken[surely][edge - self->side->graph->edges.items] == self->stamp ||
	       (edge->flags & (GB_EDGE_IMPORT | GB_EDGE_CONDITIONAL)) == GB_EDGE_IMPORT;
}

static bool may_be_taken(void *context, const gb_edge *edge)
{
	return is_taken(context, edge, false);
}

static bool is_surely_taken(void *context, const gb_edge *edge)
{
	return is_taken(context, edge, true);
}

int gb_header_provision_open(gb_header_provision *out, const gb_release_side *side,
                             gb_sources *sources)
{
	const gb_graph *graph = side->graph;
	const bool is_evaluated = gb_source_options_evaluate(gb_sources_options(sources));

	*out = (gb_header_provision){.side = side, .sources = sources};
	out->lead_of_c = gb_lead_of_c(side->is_old ? side->other->graph : graph);
	GB_TRY(gb_reach_init(&out->ever, graph));
	GB_TRY(gb_reach_init(&out->maybe, graph));
	GB_TRY(gb_reach_init(&out->sure, graph));
	GB_TRY(gb_reach_init(&out->doubtful, graph));
	out->maybe.filter = (gb_edge_filter){may_be_taken, out};
	out->sure.filter = (gb_edge_filter){is_surely_taken, out};
	for (size_t i = 0; i < 2; i++)
		GB_TRY(GB_ALLOCATED(out->taken[i] = gb_calloc(graph->edges.count, sizeof(uint32_t))));
	for (size_t i = 0; i < graph->edges.count; i++)
		if (is_evaluated || (graph->edges.items[i].flags & GB_EDGE_CONDITIONAL) != 0)
			GB_TRY(GB_PUSH(&out->starts, graph->edges.items[i].from));
	gb_reach_run(&out->doubtful, out->starts.items, out->starts.count, GB_BACKWARD);
	return GB_OK;
}

void gb_header_provision_release(gb_header_provision *self)
{
	gb_reach_release(&self->ever);
	gb_reach_release(&self->maybe);
	gb_reach_release(&self->sure);
	gb_reach_release(&self->doubtful);
	gb_default_build_free(self->build);
	free(self->taken[0]);
	free(self->taken[1]);
	GB_RELEASE(&self->starts);
	GB_RELEASE(&self->parts);
}

bool gb_header_provision_has_conditions(const gb_header_provision *self, uint32_t file)
{
	return gb_reach_has(&self->doubtful, file) &&
	       !gb_source_options_are_doxygens(gb_sources_options(self->sources));
}

static int walk(gb_header_provision *self, uint32_t header, gb_error *err)
{
	const gb_release_side *side = self->side;
	const gb_taken_edges *edges;

	if (self->build == NULL)
		GB_TRY(gb_default_build_new(&self->build, gb_sources_repo(self->sources),
		                            gb_sources_options(self->sources), side->commit, side->graph,
		                            err));
	GB_TRY(gb_default_build_walk(&edges, self->build, header, self->language, err));
	for (size_t i = 0; i < edges->unsure.count; i++)
		self->taken[0][edges->unsure.items[i]] = self->stamp;
	for (size_t i = 0; i < edges->sure.count; i++)
		self->taken[0][edges->sure.items[i]] = self->taken[1][edges->sure.items[i]] = self->stamp;
	/* What is reached without an edge is not lost, but its loss would have no cause to name. */
	for (size_t i = 0; !side->is_old && i < edges->beyond.count; i++)
		GB_TRY(GB_PUSH(&self->starts, edges->beyond.items[i]));
	return GB_OK;
}

int gb_header_provision_run(gb_header_provision *self, uint32_t header, gb_error *err)
{
	gb_ids *starts = &self->starts;

	self->stamp++;
	self->language = gb_own_language(self->side->graph->nodes.items[header].flags, self->lead_of_c);
	self->is_walked = gb_header_provision_has_conditions(self, header);
	starts->count = 0;
	GB_TRY(GB_PUSH(starts, header));
	if (self->is_walked)
		GB_TRY(walk(self, header, err));
	gb_reach_run(&self->ever, starts->items, starts->count, GB_FORWARD);
	gb_reach_run(&self->maybe, starts->items, starts->count, GB_FORWARD);
	gb_reach_run(&self->sure, starts->items, starts->count, GB_FORWARD);
	return GB_OK;
}

static bool is_promised(const gb_header_provision *self, const gb_standard_names *standard,
                        uint32_t wanted)
{
	for (uint32_t id = 0; id < standard->headers.count; id++) {
		const gb_ids *includes = &standard->headers.items[id].includes;

		for (size_t i = 0; i < includes->count; i++) {
			const uint32_t node =
			    includes->items[i] == wanted
			        ? gb_graph_find(self->side->graph, gb_table_key(&standard->header_names, id))
			        : GB_NONE;

			if (node != GB_NONE && gb_reach_has(&self->maybe, node))
				return true;
		}
	}
	return false;
}

static int mark_parts(gb_header_provision *self, const gb_outside_headers *outside)
{
	GB_TRY(GB_RESIZE(&self->parts, GB_MAX(self->parts.count, outside->sizes.count)));
	for (uint32_t i = 0; i < self->maybe.count; i++) {
		const char *name = gb_graph_name(self->side->graph, self->maybe.nodes[i]);
		const gb_ids *parts = *name == '<' ? gb_outside_parts(outside, name) : NULL;

		for (size_t k = 0; parts != NULL && k < parts->count; k++)
			self->parts.items[parts->items[k]] = self->stamp;
	}
	self->part_stamp = self->stamp;
	return GB_OK;
}

int gb_header_provision_brings(bool *out, gb_header_provision *self,
                               const gb_standard_names *standard, const char *header)
{
	/* A profile lists only files with code, so it cannot tell whether these arrive. */
	static const char without_code[] = "<climits><limits.h><cfloat><float.h><stdarg.h><version>"
	                                   "<ciso646><cstdalign><cstdbool><features.h><stacktrace>";
	const gb_outside_headers *outside = &gb_sources_outside(self->sources)->as[self->language];
	const uint32_t id = gb_table_find_string(&standard->header_names, header);
	const gb_ids *parts = id != GB_NONE ? gb_outside_parts(outside, header) : NULL;
	uint64_t sizes[2] = {0}; /* of what is missing, and of what is there */

	*out = id != GB_NONE && is_promised(self, standard, id);
	if (*out || parts == NULL || parts->count == 0 || strstr(without_code, header) != NULL)
		return GB_OK;
	if (self->part_stamp != self->stamp)
		GB_TRY(mark_parts(self, outside));
	for (size_t i = 0; i < parts->count; i++)
		sizes[self->parts.items[parts->items[i]] == self->stamp] +=
		    outside->sizes.items[parts->items[i]];
	/* The order of includes can move a typedef from one of the toolchain's files to another. */
	*out = sizes[0] == 0 || (sizes[0] <= LONGEST_TYPEDEF && sizes[0] * 1000 < sizes[1]);
	return GB_OK;
}

#include "history/semantic/fact_group.h"

gb_fact_group gb_fact_group_start(gb_file_role role, gb_graph_version version)
{
	version.held->holders++;
	return (gb_fact_group){.role = role, .version = version};
}

void gb_fact_group_release(gb_fact_group *group)
{
	gb_held_site_drop(group->version.held);
	GB_RELEASE(&group->facts);
	*group = (gb_fact_group){0};
}

void gb_fact_groups_release(gb_fact_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		gb_fact_group_release(&groups->items[i]);
	GB_RELEASE(groups);
}

static gb_file_role role_in(const gb_fact_group *group, const gb_graph_version *version)
{
	const gb_site *site = version->held->site;
	gb_file_role role = group->role;

	if (gb_site_path(site, version->graph, role) == NULL)
		gb_site_find_path(&role, site, gb_site_main_path(site, version->graph));
	return role;
}

const char *gb_fact_group_path(const gb_fact_group *group, const gb_graph_version *version)
{
	return gb_site_path(version->held->site, version->graph, role_in(group, version));
}

/* The fact's node or edge in `earlier`, or GB_NONE. */
static uint32_t find_element(const gb_fact *fact, const gb_doxygen_graph *earlier,
                             const gb_doxygen_graph *generated, const gb_ids *nodes)
{
	const gb_edge *edge;

	if (!gb_doxygen_graph_is_read(earlier))
		return GB_NONE;
	if (fact->type == GB_FACT_GRAPH)
		return fact->element;
	if (fact->type == GB_FACT_NODE)
		return nodes->items[fact->element];
	edge = &generated->graph->edges.items[fact->element];
	edge = gb_graph_find_edge(earlier->graph, nodes->items[edge->from], nodes->items[edge->to]);
	return edge != NULL ? (uint32_t)(edge - earlier->graph->edges.items) : GB_NONE;
}

int gb_fact_group_pass_shown(gb_fact_group *to, gb_fact_group *from, const gb_ids *nodes)
{
	const gb_doxygen_graph *earlier = to->version.generated;
	size_t kept = 0;

	for (size_t i = 0; i < from->facts.count; i++) {
		const gb_fact fact = from->facts.items[i];
		uint32_t element = find_element(&fact, earlier, from->version.generated, nodes);

		if (element != GB_NONE && fact.type == GB_FACT_COUNT) {
			const uint32_t count = earlier->graph->edges.items[element].count;

			if (count == fact.meaning->edge.count) {
				fact.meaning->old_count = 0;
			} else {
				element = GB_NONE;
				if (fact.meaning->old_count == 0)
					fact.meaning->old_count = count;
			}
		}
		if (element != GB_NONE)
			GB_TRY(GB_PUSH(&to->facts, (gb_fact){fact.type, element, fact.meaning}));
		else
			from->facts.items[kept++] = fact;
	}
	from->facts.count = kept;
	return GB_OK;
}

static bool may_hide(const gb_fact *fact, const gb_doxygen_graph *earlier,
                     const gb_doxygen_graph *generated, const gb_ids *nodes)
{
	if (!gb_doxygen_graph_is_read(earlier))
		return true;
	if (find_element(fact, earlier, generated, nodes) != GB_NONE)
		return false;
	return fact->type == GB_FACT_NODE
	           ? gb_doxygen_graph_may_hide_node(earlier, generated, fact->element)
	           : gb_doxygen_graph_may_hide_edge(earlier, generated, fact->element);
}

int gb_fact_group_pass_hidden(gb_fact_group *to, gb_fact_group *from,
                              const gb_doxygen_graph *earlier, const gb_ids *nodes)
{
	size_t kept = 0;

	for (size_t i = 0; i < from->facts.count; i++) {
		const gb_fact fact = from->facts.items[i];

		if (may_hide(&fact, earlier, from->version.generated, nodes))
			GB_TRY(GB_PUSH(&to->facts, fact));
		else
			from->facts.items[kept++] = fact;
	}
	from->facts.count = kept;
	return GB_OK;
}

/* The first line that draws each node, and after those each edge; 0 where none does. */
static int find_lines(gb_ids *out, const gb_fact_group *group, gb_error *err)
{
	const gb_graph_version *version = &group->version;
	const gb_graph *graph = version->generated->graph;
	gb_shape_marks marks = {0};
	int rc;

	GB_STEP(GB_RESIZE(out, graph->nodes.count + graph->edges.count + 1));
	GB_STEP(
	    gb_site_marks(&marks, version->held->site, version->graph, role_in(group, version), err));
	for (size_t i = marks.count; i-- > 0;) {
		const gb_shape_mark *mark = &marks.items[i];

		if (mark->edge != GB_NONE)
			out->items[graph->nodes.count + mark->edge] = mark->shape->place.first_line;
		else if (mark->node != GB_NONE)
			out->items[mark->node] = mark->shape->place.first_line;
	}
done:
	GB_RELEASE(&marks);
	return rc;
}

static int settle_fact(const gb_fact *fact, gb_first_seen seen, const gb_graph *graph,
                       const gb_ids *lines, gb_table *strings)
{
	gb_meaning *meaning = fact->meaning;
	const gb_edge *edge;

	if (fact->type != GB_FACT_GRAPH)
		seen.line =
		    lines->items[fact->element + (fact->type == GB_FACT_NODE ? 0 : graph->nodes.count)];
	seen.line = GB_MAX(seen.line, 1);
	if (fact->type != GB_FACT_COUNT)
		meaning->since = seen;
	if (fact->type == GB_FACT_EDGE && meaning->edge.count > 0)
		return GB_OK;
	meaning->changed = seen;
	if (meaning->type != GB_MEANING_EDGE)
		return GB_OK;
	edge = &graph->edges.items[fact->element];
	meaning->from_then = gb_table_intern(strings, gb_graph_name(graph, edge->from));
	meaning->to_then = gb_table_intern(strings, gb_graph_name(graph, edge->to));
	return meaning->from_then != NULL && meaning->to_then != NULL ? GB_OK : GB_ENOMEM;
}

int gb_fact_group_settle(const gb_fact_group *group, gb_commit *commit, gb_table *strings,
                         gb_error *err)
{
	const bool hidden = group->hidden_before != NULL;
	gb_first_seen seen = {.source.commit = hidden ? group->hidden_before : commit,
	                      .previous = group->previous,
	                      .or_older = hidden};
	gb_ids lines = {0};
	int rc;

	seen.source.path = gb_table_intern(strings, gb_fact_group_path(group, &group->version));
	GB_STEP(GB_ALLOCATED(seen.source.path));
	GB_STEP(find_lines(&lines, group, err));
	for (size_t i = 0; i < group->facts.count; i++)
		GB_STEP(settle_fact(&group->facts.items[i], seen, group->version.generated->graph, &lines,
		                    strings));
done:
	GB_RELEASE(&lines);
	return rc;
}

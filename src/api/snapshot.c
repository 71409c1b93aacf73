#include "api/internal.h"

#include "output/edge.h"

int gb_api_snapshot(gb_snapshot **out, gb_sources *sources, gb_commit *commit, gb_error *err)
{
	const gb_graph *graph;

	GB_TRY(GB_ALLOCATED(*out = calloc(1, sizeof **out)));
	GB_TRY(gb_sources_graph(&(*out)->graph, sources, commit, err));
	graph = (*out)->graph;
	for (size_t i = 0; i < graph->edges.count; i++)
		GB_TRY(GB_PUSH(&(*out)->edges, gb_graph_dependency(graph, &graph->edges.items[i])));
	return GB_OK;
}

int gb_repository_graph(gb_snapshot **out, gb_repository *repository, const char *revision,
                        gb_error *err)
{
	gb_sources *sources;
	gb_commit *commit;
	int rc;

	*out = NULL;
	GB_STEP(gb_api_resolve(&commit, repository, revision, err));
	GB_STEP(gb_session_sources(&sources, &repository->session, commit, err));
	rc = gb_api_snapshot(out, sources, commit, err);
done:
	if (rc < 0) {
		gb_snapshot_free(*out);
		*out = NULL;
	}
	return gb_api_result(repository, rc, err);
}

void gb_snapshot_free(gb_snapshot *snapshot)
{
	if (snapshot == NULL)
		return;
	gb_graph_free(snapshot->graph);
	GB_RELEASE(&snapshot->edges);
	free(snapshot);
}

size_t gb_snapshot_node_count(const gb_snapshot *snapshot)
{
	return snapshot->graph->nodes.count;
}

static gb_node node_at(const gb_snapshot *snapshot, size_t node)
{
	return node < snapshot->graph->nodes.count ? snapshot->graph->nodes.items[node] : (gb_node){0};
}

const char *gb_snapshot_node_name(const gb_snapshot *snapshot, size_t node)
{
	return node_at(snapshot, node).name;
}

bool gb_snapshot_node_is_external(const gb_snapshot *snapshot, size_t node)
{
	return (node_at(snapshot, node).flags & GB_NODE_EXTERNAL) != 0;
}

bool gb_snapshot_node_is_unknown(const gb_snapshot *snapshot, size_t node)
{
	return (node_at(snapshot, node).flags & GB_NODE_UNKNOWN) != 0;
}

size_t gb_snapshot_edge_count(const gb_snapshot *snapshot)
{
	return snapshot->edges.count;
}

const gb_dependency *gb_snapshot_edge(const gb_snapshot *snapshot, size_t edge)
{
	return edge < snapshot->edges.count ? &snapshot->edges.items[edge] : NULL;
}

const char *gb_dependency_from(const gb_dependency *dependency)
{
	return dependency->from;
}

const char *gb_dependency_to(const gb_dependency *dependency)
{
	return dependency->to;
}

size_t gb_dependency_line(const gb_dependency *dependency)
{
	return dependency->line;
}

bool gb_dependency_is_conditional(const gb_dependency *dependency)
{
	return dependency->conditional;
}

bool gb_dependency_is_guessed(const gb_dependency *dependency)
{
	return dependency->guessed;
}

const char *gb_dependency_relation(const gb_dependency *dependency)
{
	return gb_words_of(dependency->kind)->noun;
}

const gb_commit *gb_dependency_commit(const gb_dependency *dependency)
{
	return dependency->commit;
}

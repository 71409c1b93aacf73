/* A project's life, and the questions that it answers once settled. */
#include "source/live_graph.h"

#include "source/internal.h"
#include "source/walks.h"

int gb_live_graph_new(gb_live_graph **out, gb_sources *sources)
{
	gb_live_graph *project = calloc(1, sizeof *project);

	*out = NULL;
	GB_TRY(GB_ALLOCATED(project));
	project->sources = sources;
	project->resolver = (gb_resolver){.index = &project->index, .options = &sources->options};
	if (gb_source_options_evaluate(&sources->options) &&
	    gb_walks_new(&project->walks, project) < 0) {
		gb_live_graph_free(project);
		return GB_ENOMEM;
	}
	*out = project;
	return GB_OK;
}

void gb_live_graph_free(gb_live_graph *project)
{
	if (project == NULL)
		return;
	gb_walks_free(project->walks);
	for (size_t i = 0; i < project->files.count; i++) {
		free(project->files.items[i].edges);
		GB_RELEASE(&project->files.items[i].links);
	}
	for (size_t i = 0; i < project->past.count; i++)
		free(project->past.items[i].edges);
	for (size_t i = 0; i < project->watchers.count; i++)
		GB_RELEASE(&project->watchers.items[i]);
	gb_index_release(&project->index);
	gb_resolver_release(&project->resolver);
	gb_table_release(&project->link_targets);
	gb_table_release(&project->watches);
	GB_RELEASE(&project->files);
	GB_RELEASE(&project->watchers);
	GB_RELEASE(&project->fragile);
	GB_RELEASE(&project->pending);
	GB_RELEASE(&project->dirty);
	GB_RELEASE(&project->included_only);
	GB_RELEASE(&project->past);
	GB_RELEASE(&project->links);
	GB_RELEASE(&project->new_edges);
	GB_RELEASE(&project->delta.added);
	GB_RELEASE(&project->delta.removed);
	GB_RELEASE(&project->delta.files);
	free(project);
}

int gb_live_graph_grow(gb_live_graph *project)
{
	const size_t count = project->index.paths.count;

	return project->files.count < count ? GB_RESIZE(&project->files, count) : GB_OK;
}

int gb_live_graph_intern(uint32_t *node, gb_live_graph *project, const char *name)
{
	GB_TRY(gb_index_intern(node, &project->index, name));
	return gb_live_graph_grow(project);
}

int gb_live_graph_put_node(gb_live_graph *project, uint32_t node, const gb_entry *entry)
{
	gb_live_file *file = gb_live_file_at(project, node);
	const bool listed = file->is_pending;

	file->pending = *entry;
	file->is_pending = true;
	return listed ? GB_OK : GB_PUSH(&project->pending, node);
}

static int put_path(gb_live_graph *project, const char *path, const gb_entry *entry)
{
	uint32_t node;

	GB_TRY(gb_live_graph_intern(&node, project, path));
	return gb_live_graph_put_node(project, node, entry);
}

static int put_change(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	(void)before;
	(void)err;
	return put_path(context, path, after);
}

int gb_live_graph_put_diff(gb_live_graph *project, const gb_oid *before, const gb_oid *after,
                           gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = put_change, .context = project};

	return gb_tree_diff(gb_repo_reader(project->sources->repo, 0), before, after, &visitor, err);
}

int gb_live_graph_settle(const gb_live_graph_update **out, gb_live_graph *project, gb_error *err)
{
	GB_TRY(gb_live_graph_apply_pending(project, err));
	if (project->walks != NULL)
		GB_TRY(gb_walks_update(project->walks, err));
	GB_TRY(gb_live_graph_refresh_edges(project, err));
	if (out != NULL) {
		GB_TRY(gb_live_graph_make_delta(project));
		*out = &project->delta;
	}
	for (; project->past.count > 0; project->past.count--) {
		const gb_past_file *past = &project->past.items[project->past.count - 1];

		gb_live_file_at(project, past->node)->past = 0;
		free(past->edges);
	}
	return GB_OK;
}

uint32_t gb_live_graph_find(const gb_live_graph *project, const char *name)
{
	return gb_table_find_string(&project->index.names, name);
}

uint32_t gb_live_graph_size(const gb_live_graph *project)
{
	return (uint32_t)project->files.count;
}

bool gb_live_graph_has(const gb_live_graph *project, uint32_t node)
{
	const gb_live_file *file = gb_live_file_at(project, node);

	return file->member || file->users > 0;
}

gb_node gb_live_graph_node(const gb_live_graph *project, uint32_t node)
{
	const gb_live_file *file = gb_live_file_at(project, node);
	const char *name = gb_live_graph_name(project, node);

	if (file->member)
		return (gb_node){.name = name, .flags = file->flags, .size = file->size};
	return (gb_node){.name = name, .flags = name[0] == '<' ? GB_NODE_EXTERNAL : 0};
}

gb_entry gb_live_graph_entry(const gb_live_graph *project, uint32_t node)
{
	return project->index.paths.items[node].entry;
}

size_t gb_live_graph_edges_of(const gb_edge **out, const gb_live_graph *project, uint32_t node)
{
	*out = gb_live_file_at(project, node)->edges;
	return gb_live_file_at(project, node)->edge_count;
}

static int fill_graph(gb_graph *graph, uint32_t *numbers, const gb_live_graph *project)
{
	for (uint32_t node = 0; node < gb_live_graph_size(project); node++) {
		const gb_node described = gb_live_graph_node(project, node);

		if (!gb_live_graph_has(project, node))
			continue;
		GB_TRY(gb_graph_add_node(&numbers[node], graph, described.name, described.flags));
		graph->nodes.items[numbers[node]].size = described.size;
	}
	for (uint32_t node = 0; node < gb_live_graph_size(project); node++) {
		const gb_live_file *file = gb_live_file_at(project, node);

		for (uint32_t i = 0; i < file->edge_count; i++) {
			gb_edge edge = file->edges[i];

			edge.from = numbers[edge.from];
			edge.to = numbers[edge.to];
			GB_TRY(gb_graph_add_edge(graph, edge));
		}
	}
	return gb_graph_seal(graph);
}

int gb_live_graph_graph(gb_graph **out, const gb_live_graph *project)
{
	uint32_t *numbers = gb_calloc(gb_live_graph_size(project), sizeof *numbers);
	gb_graph *graph = NULL;
	int rc;

	GB_STEP(GB_ALLOCATED(numbers));
	GB_STEP(gb_graph_new(&graph));
	GB_STEP(fill_graph(graph, numbers, project));
done:
	if (rc < 0)
		gb_graph_free(graph);
	*out = rc < 0 ? NULL : graph;
	free(numbers);
	return rc;
}

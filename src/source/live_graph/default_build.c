#include "source/live_graph/default_build.h"

#include "git/tree.h"
#include "source/live_graph/walker.h"

struct gb_default_build {
	gb_source_options options; /* a shallow copy */
	gb_live_files files;
	gb_walker walker;
	const gb_graph *graph;
	gb_ids nodes; /* by file: 0 until asked for, then 2 + its node in `graph`; 1 if it has none */
	gb_taken_edges taken;
};

static int put_file(void *context, const char *path, const gb_entry *before, const gb_entry *after,
                    gb_error *err)
{
	uint32_t node;

	(void)before;
	(void)err;
	GB_TRY(gb_live_files_intern(&node, context, path));
	return gb_live_files_put(context, node, after);
}

int gb_default_build_new(gb_default_build **out, gb_repo *repo, const gb_source_options *options,
                         const gb_commit *commit, const gb_graph *graph, gb_error *err)
{
	gb_default_build *self;

	GB_TRY(GB_ALLOCATED(*out = self = calloc(1, sizeof *self)));
	self->graph = graph;
	self->options = *options;
	self->options.weighs = false;
	self->options.is_default_build = true;
	self->files =
	    (gb_live_files){.repo = repo,
	                    .options = &self->options,
	                    .resolver = {.index = &self->files.index, .options = &self->options}};
	GB_TRY(gb_scan_cache_new(&self->files.cache, repo, &self->options));
	GB_TRY(gb_walker_init(&self->walker, &self->files));
	GB_TRY(gb_tree_diff(gb_repo_reader(repo, 0), NULL, &commit->tree,
	                    &(gb_tree_visitor){.visit = put_file, .context = &self->files}, err));
	return gb_live_files_apply_pending(&self->files, err);
}

void gb_default_build_free(gb_default_build *build)
{
	gb_scan_cache *cache;

	if (build == NULL)
		return;
	cache = build->files.cache;
	gb_walker_release(&build->walker);
	gb_live_files_release(&build->files);
	gb_scan_cache_free(cache);
	GB_RELEASE(&build->nodes);
	GB_RELEASE(&build->taken.sure);
	GB_RELEASE(&build->taken.unsure);
	GB_RELEASE(&build->taken.beyond);
	free(build);
}

static uint32_t node_of(gb_default_build *self, uint32_t file)
{
	if (file == GB_NONE)
		return GB_NONE;
	if (self->nodes.items[file] == 0)
		self->nodes.items[file] =
		    gb_graph_find(self->graph, gb_live_file_name(&self->files, file)) + 2;
	return self->nodes.items[file] - 2;
}

static int take_step(gb_default_build *self, gb_walker_step step)
{
	const gb_walked_file *file = &self->walker.files.items[step.file];
	const uint32_t to = node_of(self, file->resolutions.items[step.resolved / 2].resolution.node);
	const gb_edge *edge = gb_graph_find_edge(self->graph, node_of(self, step.file), to);
	gb_ids *edges = step.resolved % 2 == 0 ? &self->taken.sure : &self->taken.unsure;

	if (edge != NULL)
		return GB_PUSH(edges, (uint32_t)(edge - self->graph->edges.items));
	return to != GB_NONE ? GB_PUSH(&self->taken.beyond, to) : GB_OK;
}

int gb_default_build_walk(const gb_taken_edges **out, gb_default_build *build, uint32_t header,
                          gb_weighed_as language, gb_error *err)
{
	const gb_walker_steps *steps = &build->walker.steps;
	uint32_t root;

	*out = &build->taken;
	build->taken.sure.count = build->taken.unsure.count = build->taken.beyond.count = 0;
	build->options.headers_are_cxx = language == GB_WEIGHED_AS_CXX;
	GB_TRY(gb_live_files_intern(&root, &build->files, gb_graph_name(build->graph, header)));
	GB_TRY(gb_walker_grow(&build->walker));
	GB_TRY(gb_walker_run(&build->walker, root, err));
	GB_TRY(GB_RESIZE(&build->nodes, build->files.files.count));
	for (size_t i = 0; i < steps->count; i++)
		if (steps->items[i].resolved != GB_NONE)
			GB_TRY(take_step(build, steps->items[i]));
	return GB_OK;
}

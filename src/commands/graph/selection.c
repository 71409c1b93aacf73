#include "commands/graph/selection.h"

#include "commands/graph/unresolved.h"
#include "graph/rollup.h"
#include "history/credit.h"
#include "output/picture.h"
#include "session/paths.h"
#include "session/worktree.h"
#include "util/path.h"

#include <string.h>

int gb_query_kind_parse(gb_query_kind *out, const char *name, gb_error *err)
{
	for (*out = GB_QUERY_INCLUDES; *out <= GB_QUERY_COLLABORATION; ++*out) {
		if (strcmp(name, gb_query_kind_name(*out)) == 0)
			return GB_OK;
	}
	return GB_FAIL(
	    err, GB_EINVALID,
	    "there is no kind '%s'; use includes, included-by, dirs, inheritance or collaboration",
	    name);
}

int gb_graph_selection_read(gb_graph_selection *self, gb_error *err)
{
	GB_TRY(gb_session_sources(&self->sources, self->session, self->result.commit, err));
	return gb_sources_graph(&self->files, self->sources, self->result.commit, err);
}

bool gb_graph_selection_names_something(const gb_graph_selection *self, const char *pattern,
                                        bool literally)
{
	const gb_graph *files = self->files;

	for (uint32_t node = 0; node < gb_graph_size(files); node++) {
		const char *name = gb_graph_name(files, node);

		if (gb_graph_has_flag(files, node, GB_NODE_EXTERNAL) && (literally || pattern[0] != '<'))
			continue;
		if (literally ? gb_path_is_within(name, pattern) : gb_pattern_matches(pattern, name))
			return true;
	}
	return false;
}

int gb_graph_selection_check_paths(gb_graph_selection *self, gb_error *err)
{
	const bool directories = self->query.kind == GB_QUERY_DIRECTORIES;
	const gb_strings *paths = &self->query.paths.include;
	gb_buf directory = {0};

	for (size_t i = 0; i < paths->count && !gb_query_is_of_classes(self->query.kind); i++) {
		if (!gb_graph_selection_names_something(self, paths->items[i], directories))
			return gb_explain_absent_path(paths->items[i], self->files, self->sources,
			                              self->result.commit, self->revision, err);
	}
	if (!directories || paths->count != 1 || gb_graph_find(self->files, paths->items[0]) == GB_NONE)
		return GB_OK;
	gb_rollup_directory(&directory, paths->items[0], 0);
	return GB_ALLOCATED(paths->items[0] = gb_arena_take(&self->strings, &directory));
}

int gb_graph_selection_take(gb_graph_selection *self, gb_error *err)
{
	gb_graph_result *result = &self->result;

	GB_TRY(gb_subgraph_take(&self->subgraph, self->files, &self->query));
	result->subgraph = &self->subgraph;
	result->files = self->files;
	if (self->session->given.weighs && self->subgraph.roots.count > 0) {
		GB_TRY(gb_rebuilt_find(&self->rebuilt, self->files, &self->subgraph,
		                       gb_sources_outside(self->sources)));
		result->rebuilt = &self->rebuilt;
	}
	GB_TRY(gb_sources_unresolved(&self->unresolved, self->sources, result->commit, err));
	gb_unresolved_keep(&self->unresolved, &self->subgraph);
	result->unresolved = &self->unresolved;
	return GB_OK;
}

static int credit_drawn(gb_graph_selection *self, const gb_graph *graph,
                        const gb_layout_input *drawn, gb_timeline *timeline,
                        const gb_credit_options *options, gb_error *err)
{
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < drawn->edges.count; i++) {
		const gb_layout_edge *arrow = &drawn->edges.items[i];
		const gb_edge *edge =
		    gb_graph_find_edge(graph, gb_graph_find(graph, gb_arrow_from(drawn, arrow)),
		                       gb_graph_find(graph, gb_arrow_to(drawn, arrow)));

		if (edge != NULL)
			GB_STEP(gb_dependencies_add_missing(&self->origins, gb_graph_dependency(graph, edge),
			                                    edge->flags, NULL));
	}
	GB_STEP(gb_edge_list_add(&edges, self->origins.items, self->origins.count));
	rc = gb_credit_origins(&edges, timeline, self->result.commit, options, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

int gb_graph_selection_find_origins(gb_graph_selection *self, const gb_subgraph *part,
                                    const gb_layout_input *drawn, gb_error *err)
{
	const gb_credit_options options = gb_credit_options_of(part);
	gb_commit *commit = self->result.commit;
	gb_timeline *timeline;

	GB_TRY(gb_session_timeline(&timeline, self->session, commit, err));
	self->result.origins = &self->origins;
	GB_TRY(drawn != NULL
	           ? credit_drawn(self, part->graph, drawn, timeline, &options, err)
	           : gb_credit_graph(&self->origins, part->graph, timeline, commit, &options, err));
	gb_credit_uncommitted(&self->origins, timeline, commit);
	GB_SORT(&self->origins, gb_compare_relations);
	return GB_OK;
}

void gb_graph_selection_release(gb_graph_selection *self)
{
	GB_RELEASE(&self->origins);
	gb_rebuilt_release(&self->rebuilt);
	gb_unresolved_list_release(&self->unresolved);
	gb_subgraph_release(&self->subgraph);
	gb_graph_free(self->files);
	gb_arena_release(&self->strings);
}

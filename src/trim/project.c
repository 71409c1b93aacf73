#include "trim/project.h"

#include "git/pack_order.h"
#include "git/repo.h"
#include "git/tree_changes.h"
#include "graph/reach.h"
#include "source/language.h"
#include "util/text.h"

#include <string.h>

enum {
	BATCH = 32
};

static const gb_names no_names = {0};
static const gb_names unread_names = {.is_partial = true};

static bool has_edge_on_line(const gb_graph *graph, const char *file, uint32_t line)
{
	const uint32_t node = graph != NULL ? gb_graph_find(graph, file) : GB_NONE;

	if (node == GB_NONE)
		return false;
	for (uint32_t i = graph->out_start[node]; i < graph->out_start[node + 1]; i++)
		if (graph->edges.items[i].line == line)
			return true;
	return false;
}

static int add_named_edge(gb_graph *out, const char *from, const char *to, gb_edge edge)
{
	GB_TRY(gb_graph_add_node(&edge.from, out, from, 0));
	GB_TRY(gb_graph_add_node(&edge.to, out, to, to[0] == '<' ? GB_NODE_EXTERNAL : 0U));
	return gb_graph_add_edge(out, edge);
}

static int add_possible_edges(gb_graph *out, const gb_unresolved *include, gb_arena *strings)
{
	const gb_edge edge = {.line = include->line, .flags = GB_EDGE_CONDITIONAL | GB_EDGE_GUESSED};
	const char *name;

	if (include->reason == GB_UNRESOLVED_MACRO) {
		GB_TRY(GB_ALLOCATED(name = gb_arena_printf(strings, "<%s>", include->spelling)));
		return add_named_edge(out, include->file, name, edge);
	}
	for (size_t i = 0; include->reason != GB_UNRESOLVED_GENERATED && i < include->candidate_count;
	     i++)
		if (include->chosen == NULL || strcmp(include->chosen, include->candidates[i]) != 0)
			GB_TRY(add_named_edge(out, include->file, include->candidates[i], edge));
	return GB_OK;
}

/* Adds what the sources give, but for the lines that `earlier`, which may be NULL, has resolved. */
static int add_graph(gb_graph *out, const gb_graph *graph, const gb_graph *earlier,
                     gb_sources *sources, const gb_commit *commit, gb_error *err)
{
	gb_unresolved_list unresolved = {0};
	gb_ids nodes = {0};
	int rc;

	GB_TRY(GB_RESIZE(&nodes, gb_graph_size(graph)));
	for (uint32_t node = 0; node < nodes.count; node++)
		GB_STEP(gb_graph_add_node(&nodes.items[node], out, gb_graph_name(graph, node),
		                          graph->nodes.items[node].flags));
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		if (!has_edge_on_line(earlier, gb_graph_name(graph, edge->from), edge->line))
			GB_STEP(gb_graph_add_edge(out, (gb_edge){.from = nodes.items[edge->from],
			                                         .to = nodes.items[edge->to],
			                                         .line = edge->line,
			                                         .flags = edge->flags}));
	}
	GB_STEP(gb_sources_unresolved(&unresolved, sources, commit, err));
	for (size_t i = 0; i < unresolved.includes.count; i++) {
		const gb_unresolved *include = &unresolved.includes.items[i];

		if (!has_edge_on_line(earlier, include->file, include->line))
			GB_STEP(add_possible_edges(out, include, &unresolved.strings));
	}
done:
	gb_unresolved_list_release(&unresolved);
	GB_RELEASE(&nodes);
	return rc;
}

/* Macros, exclusions and suffixes hide includes and files that must go on compiling all the same.
 */
static int add_hidden(gb_trim_project *self, gb_sources *sources, const gb_commit *commit,
                      const gb_tree_changes *tree, gb_error *err)
{
	const gb_source_options *given = gb_sources_options(sources);
	gb_source_options options = {0};
	gb_sources *plain = NULL;
	gb_graph *graph = NULL;
	int rc;

	for (size_t i = 0; i < tree->all.count && !options.reads_inputs; i++)
		options.reads_inputs =
		    gb_is_generator_input(gb_table_key(&tree->paths, tree->all.items[i].path));
	if (!gb_source_options_evaluate(given) && given->excludes.count == 0 && !options.reads_inputs)
		return GB_OK;
	for (size_t i = 0; i < given->include_path.count; i++)
		GB_STEP(GB_PUSH(&options.include_path, given->include_path.items[i]));
	GB_STEP(gb_sources_new(&plain, gb_sources_repo(sources), &options));
	GB_STEP(gb_sources_graph(&graph, plain, commit, err));
	GB_STEP(add_graph(self->graph, graph, self->shown, plain, commit, err));
done:
	gb_graph_free(graph);
	gb_sources_free(plain);
	gb_source_options_release(&options);
	return rc;
}

static int make_graph(gb_trim_project *self, gb_sources *sources, const gb_commit *commit,
                      const gb_tree_changes *tree, gb_error *err)
{
	const gb_table *names = &self->standard.header_names;

	GB_TRY(gb_sources_graph(&self->shown, sources, commit, err));
	GB_TRY(gb_graph_new(&self->graph));
	GB_TRY(add_graph(self->graph, self->shown, NULL, sources, commit, err));
	GB_TRY(add_hidden(self, sources, commit, tree, err));
	for (uint32_t i = 0, id; i < gb_table_count(names); i++) {
		const gb_ids *promised = &self->standard.headers.items[i].includes;

		GB_TRY(gb_graph_add_node(&id, self->graph, gb_table_key(names, i), GB_NODE_EXTERNAL));
		for (size_t j = 0; j < promised->count; j++)
			GB_TRY(add_named_edge(self->graph, gb_table_key(names, i),
			                      gb_table_key(names, promised->items[j]), (gb_edge){0}));
	}
	GB_TRY(gb_graph_seal(self->graph));
	return gb_components_find(&self->components, self->graph, (gb_edge_filter){0});
}

static int list_files(gb_trim_project *self, const gb_tree_changes *tree)
{
	GB_TRY(GB_ALLOCATED(self->files = gb_calloc(gb_graph_size(self->graph), sizeof *self->files)));
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++) {
		gb_trim_file *file = &self->files[node];

		file->is_outside = gb_graph_has_flag(self->graph, node, GB_NODE_EXTERNAL);
		file->shown = gb_graph_find(self->shown, gb_trim_name(self, node));
		file->standard =
		    gb_table_find_string(&self->standard.header_names, gb_trim_name(self, node));
		file->names = file->is_outside ? &no_names : &unread_names;
		if (file->standard != GB_NONE)
			self->standard_nodes.items[file->standard] = node;
	}
	for (size_t i = 0; i < tree->all.count; i++) {
		const gb_tree_change *found = &tree->all.items[i];
		const uint32_t node = gb_graph_find(self->graph, gb_table_key(&tree->paths, found->path));

		if (node != GB_NONE && found->after.kind == GB_ENTRY_FILE &&
		    !gb_graph_has_flag(self->graph, node, GB_NODE_UNKNOWN))
			self->files[node].blob = found->after.id;
	}
	return GB_OK;
}

typedef struct unread_file {
	uint64_t rank;
	uint32_t node;
} unread_file;

static int compare_unread(const void *left, const void *right)
{
	const unread_file *a = left;
	const unread_file *b = right;

	return a->rank != b->rank ? GB_COMPARE(a->rank, b->rank) : GB_COMPARE(a->node, b->node);
}

typedef struct file_work {
	gb_trim_project *project;
	GB_ARRAY(unread_file) unread;
	gb_scanner scanners[GB_MAX_JOBS];
} file_work;

static int read_file(void *context, size_t index, unsigned worker, gb_error *err)
{
	file_work *work = context;
	gb_trim_project *project = work->project;
	const uint32_t node = work->unread.items[index].node;
	gb_trim_file *file = &project->files[node];
	gb_object blob = {0};
	gb_names names;
	int rc;

	if (worker == 0)
		gb_progress(gb_repo_runtime(project->repo), "reading names", index, work->unread.count);
	if (project->readers[worker] == NULL)
		GB_TRY(gb_name_reader_new(&project->readers[worker], GB_NAMES_OF_EVERYTHING));
	GB_TRY(gb_object_read(&blob, gb_repo_reader(project->repo, worker), &file->blob, GB_OBJECT_BLOB,
	                      gb_trim_name(project, node), err));
	GB_STEP(gb_preamble_read(&file->preamble, &project->arenas[worker], &work->scanners[worker],
	                         blob.data, blob.size, err));
	GB_STEP(gb_names_read(&names, project->readers[worker], blob.data, blob.size));
	rc = gb_names_copy(&file->names, &project->arenas[worker], names);
done:
	gb_object_release(&blob);
	return rc;
}

static int read_files(gb_trim_project *self, gb_error *err)
{
	const gb_graph *graph = self->graph;
	file_work work = {.project = self};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (self->files[node].names == &unread_names && !gb_oid_is_zero(&self->files[node].blob) &&
		    (self->extent == GB_TRIM_ALL_FILES || gb_trim_is_included(self, node)))
			GB_STEP(
			    GB_PUSH(&work.unread,
			            (unread_file){gb_object_rank(self->repo, &self->files[node].blob), node}));
	GB_SORT(&work.unread, compare_unread);
	rc = gb_parallel_for(work.unread.count, BATCH, gb_repo_runtime(self->repo)->jobs, read_file,
	                     &work, err);
done:
	for (size_t i = 0; i < GB_MAX_JOBS; i++)
		gb_scanner_release(&work.scanners[i]);
	GB_RELEASE(&work.unread);
	return rc;
}

static bool is_within_declaration(const gb_names *names, uint32_t line)
{
	for (uint32_t i = 0; i < names->declaration_count; i++)
		if (names->declarations[i].line < line && line < names->declarations[i].last_line)
			return true;
	return false;
}

static int copy_edge(gb_trim_project *self, const gb_edge *edge)
{
	const gb_trim_file *file = &self->files[edge->from];
	const gb_edge *weighed =
	    gb_graph_find_edge(self->shown, file->shown, self->files[edge->to].shown);
	const gb_include_line *include = gb_preamble_include(&file->preamble, edge->line);

	if (include != NULL && include->is_after_code && is_within_declaration(file->names, edge->line))
		self->files[edge->to].is_nested = true;
	if (include != NULL && (include->is_wrapped || include->is_after_code))
		self->files[edge->to].is_placed = true;
	return gb_trim_add_edge(
	    self, edge->from,
	    (gb_trim_edge){.to = edge->to,
	                   .line = edge->line,
	                   .flags = weighed != NULL ? weighed->flags : edge->flags,
	                   .include = include,
	                   .is_firm =
	                       file->is_outside ||
	                       (include != NULL && (edge->flags & GB_EDGE_GUESSED) == 0 &&
	                        (include->flags & (GB_INCLUDE_CONDITIONAL | GB_INCLUDE_COMPUTED)) == 0),
	                   .is_weighed = weighed != NULL});
}

static bool is_read_in_c(void *context, const gb_edge *edge)
{
	(void)context;
	return (edge->flags & GB_EDGE_DEAD_IN_C) == 0;
}

static int mark_c(gb_trim_project *self)
{
	gb_reach reach = {0};
	gb_ids units = {0};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		if (gb_graph_has_flag(self->graph, node, GB_NODE_PLAIN_C))
			GB_STEP(GB_PUSH(&units, node));
	GB_STEP(gb_reach_init(&reach, self->graph));
	reach.filter.accepts = is_read_in_c;
	gb_reach_run(&reach, units.items, units.count, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		self->files[reach.nodes[i]].is_read_as_c = true;
done:
	gb_reach_release(&reach);
	GB_RELEASE(&units);
	return rc;
}

int gb_trim_project_open(gb_trim_project *out, gb_sources *sources, const gb_commit *commit,
                         gb_error *err)
{
	gb_tree_changes tree = {0};
	int rc;

	*out = (gb_trim_project){.repo = gb_sources_repo(sources)};
	GB_TRY(gb_standard_names_load(&out->standard));
	GB_TRY(GB_RESIZE(&out->standard_nodes, out->standard.headers.count));
	GB_STEP(gb_tree_changes_find(&tree, out->repo, &(gb_tree_pair){NULL, &commit->tree}, 1, err));
	GB_STEP(make_graph(out, sources, commit, &tree, err));
	GB_STEP(list_files(out, &tree));
	rc = mark_c(out);
done:
	gb_tree_changes_release(&tree);
	return rc;
}

void gb_trim_project_borrow(gb_trim_project *project, const gb_trim_project *other)
{
	for (uint32_t node = 0; node < gb_graph_size(project->graph); node++) {
		const uint32_t same = gb_graph_find(other->graph, gb_trim_name(project, node));
		gb_trim_file *file = &project->files[node];

		if (same != GB_NONE && gb_oid_equal(&file->blob, &other->files[same].blob)) {
			file->names = other->files[same].names;
			file->preamble = other->files[same].preamble;
		}
	}
}

static int mark_wrapped(gb_trim_project *self)
{
	gb_reach reach = {0};
	gb_ids wrapped = {0};
	int rc;

	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++)
		for (size_t i = 0; i < self->files[node].edges.count; i++)
			if (gb_trim_is_wrapped(self, &self->files[node].edges.items[i]))
				GB_STEP(GB_PUSH(&wrapped, self->files[node].edges.items[i].to));
	GB_STEP(gb_reach_init(&reach, self->graph));
	gb_reach_run(&reach, wrapped.items, wrapped.count, GB_FORWARD);
	for (uint32_t i = 0; i < reach.count; i++)
		self->files[reach.nodes[i]].is_below_wrapped = true;
done:
	gb_reach_release(&reach);
	GB_RELEASE(&wrapped);
	return rc;
}

int gb_trim_project_read(gb_trim_project *project, gb_trim_extent extent, gb_error *err)
{
	const gb_graph *graph = project->graph;

	project->extent = extent;
	GB_TRY(read_files(project, err));
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		project->files[node].edges.count = project->files[node].includers.count = 0;
	for (size_t i = 0; i < graph->edges.count; i++)
		if ((graph->edges.items[i].flags & GB_EDGE_EMBED) == 0)
			GB_TRY(copy_edge(project, &graph->edges.items[i]));
	return mark_wrapped(project);
}

void gb_trim_project_release(gb_trim_project *project)
{
	for (uint32_t i = 0; project->files != NULL && i < gb_graph_size(project->graph); i++) {
		GB_RELEASE(&project->files[i].edges);
		GB_RELEASE(&project->files[i].includers);
	}
	free(project->files);
	gb_graph_free(project->shown);
	gb_graph_free(project->graph);
	gb_components_release(&project->components);
	gb_standard_names_release(&project->standard);
	GB_RELEASE(&project->standard_nodes);
	for (size_t i = 0; i < GB_MAX_JOBS; i++) {
		gb_name_reader_free(project->readers[i]);
		gb_arena_release(&project->arenas[i]);
	}
}

gb_trim_edge *gb_trim_find_edge(const gb_trim_project *project, uint32_t from, uint32_t to)
{
	const gb_trim_file *file = &project->files[from];

	for (size_t i = 0; i < file->edges.count; i++)
		if (file->edges.items[i].to == to)
			return &file->edges.items[i];
	return NULL;
}

int gb_trim_add_edge(gb_trim_project *project, uint32_t from, gb_trim_edge edge)
{
	gb_trim_file *file = &project->files[from];
	size_t at = file->edges.count;

	GB_TRY(GB_PUSH(&project->files[edge.to].includers, from));
	GB_TRY(GB_PUSH(&file->edges, edge));
	for (; at > 0 && file->edges.items[at - 1].line > edge.line; at--)
		file->edges.items[at] = file->edges.items[at - 1];
	file->edges.items[at] = edge;
	return GB_OK;
}

void gb_trim_drop_edge(gb_trim_project *project, uint32_t from, uint32_t to)
{
	gb_trim_file *file = &project->files[from];
	size_t kept = 0;

	for (size_t i = 0; i < file->edges.count; i++)
		if (file->edges.items[i].to != to || !file->edges.items[i].is_added)
			file->edges.items[kept++] = file->edges.items[i];
	file->edges.count = kept;
	project->files[to].includers.count--;
}

static bool exists(const gb_trim_edge *edge, gb_reading_query query)
{
	return query.is_original ? !edge->is_added : !edge->is_removed;
}

/* Within a cycle a guard may cut the reading short, so nothing that comes that way is firm. */
static bool is_firm_start(const gb_trim_project *project, const gb_trim_edge *edge,
                          gb_reading_query query)
{
	const gb_include_line *includes = project->files[query.file].preamble.includes;

	if (gb_trim_in_one_cycle(project, query.file, edge->to))
		return false;
	return edge->is_firm ||
	       (query.taken != NULL && edge->include != NULL && (edge->flags & GB_EDGE_GUESSED) == 0 &&
	        query.taken - includes >= edge->include->branch_begin &&
	        query.taken - includes < edge->include->branch_end);
}

int gb_reading_find(gb_reading *out, const gb_trim_project *project, gb_reading_query query)
{
	const gb_trim_file *file = &project->files[query.file];
	gb_node_set *set = &out->files;

	GB_TRY(gb_node_set_reserve(set, gb_graph_size(project->graph)));
	GB_TRY(GB_RESIZE(&out->lines, gb_graph_size(project->graph)));
	gb_node_set_clear(set);
	gb_node_set_add(set, query.file);
	out->lines.items[query.file] = 0;
	for (size_t i = 0; i < file->edges.count; i++) {
		const gb_trim_edge *start = &file->edges.items[i];
		uint32_t next = set->count;

		if (exists(start, query) && (!query.is_firm || is_firm_start(project, start, query)))
			gb_node_set_add(set, start->to);
		for (; next < set->count; next++) {
			const gb_trim_file *read = &project->files[set->nodes.items[next]];

			out->lines.items[set->nodes.items[next]] = start->line;
			for (size_t j = 0; j < read->edges.count; j++)
				if (exists(&read->edges.items[j], query) &&
				    (!query.is_firm || read->edges.items[j].is_firm))
					gb_node_set_add(set, read->edges.items[j].to);
		}
	}
	return GB_OK;
}

void gb_reading_release(gb_reading *reading)
{
	gb_node_set_release(&reading->files);
	GB_RELEASE(&reading->lines);
}

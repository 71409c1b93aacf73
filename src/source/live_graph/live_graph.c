/*
 * An update costs what the change can affect, not the size of the tree. It has three steps:
 *
 * 1. files.c enters the new entries and marks files dirty: those whose directives changed, and
 *    those with an include that may now mean another file. To find the second kind, each includer
 *    watches the key (see source/index.h) of every spelling that it has resolved.
 * 2. If conditions are evaluated, walks.c preprocesses again the translation units that pass
 *    through a dirty file. That may make more files dirty.
 * 3. edges.c makes the edges of the dirty files again.
 *
 * For example, src/a.c has `#include "log.h"`, which resolved to lib/log.h, so a.c watches the key
 * "log.h". A commit adds src/log.h. That path has the same key, so a.c is dirty though it did not
 * change, and its edge moves to src/log.h. Files that never spelled "log.h" are not looked at.
 */
#include "source/live_graph/live_graph.h"

#include "source/live_graph/edges.h"
#include "source/live_graph/skips.h"

struct gb_live_graph {
	gb_live_files files;
	gb_walker walker; /* unused unless conditions are evaluated */
	gb_edge_maker edges;
	gb_unit_skips skips;
	gb_live_graph_update update;
	gb_live_classes classes; /* in place of all those, if it has a store */
};

static bool is_of_classes(const gb_live_graph *live)
{
	return live->classes.store != NULL;
}

int gb_live_graph_open(gb_live_graph **out, gb_repo *repo, const gb_source_options *options,
                       gb_scan_cache *cache, gb_name_store *names)
{
	gb_live_graph *live = calloc(1, sizeof *live);

	*out = NULL;
	GB_TRY(GB_ALLOCATED(live));
	live->files = (gb_live_files){.repo = repo,
	                              .options = options,
	                              .cache = cache,
	                              .resolver = {.index = &live->files.index, .options = options}};
	live->classes = (gb_live_classes){.options = options, .store = names};
	live->edges.live = &live->files;
	live->edges.walker = gb_source_options_evaluate(options) ? &live->walker : NULL;
	if (gb_walker_init(&live->walker, &live->files) < 0) {
		gb_live_graph_free(live);
		return GB_ENOMEM;
	}
	*out = live;
	return GB_OK;
}

void gb_live_graph_free(gb_live_graph *live)
{
	if (live == NULL)
		return;
	gb_live_classes_release(&live->classes);
	gb_edge_maker_release(&live->edges);
	gb_unit_skips_release(&live->skips);
	gb_walker_release(&live->walker);
	gb_live_files_release(&live->files);
	GB_RELEASE(&live->update.files);
	free(live);
}

int gb_live_graph_intern(uint32_t *node, gb_live_graph *live, const char *name)
{
	return is_of_classes(live) ? gb_live_classes_intern(node, &live->classes, name)
	                           : gb_live_files_intern(node, &live->files, name);
}

int gb_live_graph_put_node(gb_live_graph *live, uint32_t node, const gb_entry *entry)
{
	if (is_of_classes(live))
		return gb_live_classes_put(&live->classes, node, entry);
	return gb_live_files_put(&live->files, node, entry);
}

int gb_live_graph_put_source(gb_live_graph *live, uint32_t node, const gb_oid *blob)
{
	gb_live_file_at(&live->files, node)->is_given_as_source = true;
	return gb_live_files_put(&live->files, node, &(gb_entry){GB_ENTRY_FILE, *blob});
}

void gb_live_graph_read_on_demand(gb_live_graph *live)
{
	live->files.reads_on_demand = true;
}

static int put_change(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	gb_live_graph *live = context;
	uint32_t node;

	(void)before;
	(void)err;
	if (live->files.options->is_ignored != NULL && live->files.options->is_ignored(path))
		return GB_OK;
	GB_TRY(gb_live_graph_intern(&node, live, path));
	if (after->kind == GB_ENTRY_FILE && !is_of_classes(live))
		GB_TRY(gb_scan_cache_announce(live->files.cache, path, &after->id));
	return gb_live_graph_put_node(live, node, after);
}

int gb_live_graph_put_diff(gb_live_graph *live, const gb_oid *before, const gb_oid *after,
                           gb_error *err)
{
	const gb_tree_visitor visitor = {.visit = put_change, .context = live};

	return gb_tree_diff(gb_repo_reader(live->files.repo, 0), before, after, &visitor, err);
}

int gb_live_graph_refresh(const gb_live_graph_update **out, gb_live_graph *live, gb_error *err)
{
	live->update.files.count = 0;
	if (out != NULL)
		*out = &live->update;
	if (is_of_classes(live))
		return gb_live_classes_refresh(&live->update.files, &live->classes, err);
	GB_TRY(gb_live_files_apply_pending(&live->files, err));
	if (live->edges.walker != NULL)
		GB_TRY(gb_walks_update(&live->walker, err));
	GB_TRY(gb_edge_maker_run(&live->edges, err));
	if (live->edges.walker != NULL && !gb_source_options_are_doxygens(live->files.options)) {
		GB_TRY(gb_walker_grow(&live->walker));
		if (!live->files.options->omits_skips)
			GB_TRY(gb_unit_skips_update(&live->update.files, &live->skips, &live->walker));
	}
	return gb_live_files_end_update(out != NULL ? &live->update.files : NULL, &live->files);
}

uint32_t gb_live_graph_find(const gb_live_graph *live, const char *name)
{
	return gb_table_find_string(
	    is_of_classes(live) ? &live->classes.names : &live->files.index.names, name);
}

uint32_t gb_live_graph_size(const gb_live_graph *live)
{
	return (uint32_t)(is_of_classes(live) ? live->classes.nodes.count : live->files.files.count);
}

bool gb_live_graph_has(const gb_live_graph *live, uint32_t node)
{
	if (is_of_classes(live))
		return live->classes.nodes.items[node].exists;
	return gb_live_file_at(&live->files, node)->in_graph ||
	       gb_live_file_at(&live->files, node)->users > 0;
}

static gb_node file_node(const gb_live_graph *live, uint32_t node)
{
	const gb_live_file *file = gb_live_file_at(&live->files, node);
	const char *name = gb_live_file_name(&live->files, node);

	if (file->in_graph)
		return (gb_node){.name = name,
		                 .flags = file->flags,
		                 .size = file->size,
		                 .code = file->size > 0 ? file->blob.code : (gb_code_size){{0}},
		                 .skips = node < live->skips.of_node.count ? live->skips.of_node.items[node]
		                                                           : NULL};
	return (gb_node){.name = name, .flags = name[0] == '<' ? GB_NODE_EXTERNAL : 0};
}

gb_node gb_live_graph_node(const gb_live_graph *live, uint32_t node)
{
	return is_of_classes(live) ? live->classes.nodes.items[node].node : file_node(live, node);
}

gb_class_place gb_live_graph_place(const gb_live_graph *live, uint32_t node)
{
	return is_of_classes(live) ? live->classes.nodes.items[node].place : (gb_class_place){0};
}

gb_entry gb_live_graph_entry(const gb_live_graph *live, uint32_t node)
{
	if (is_of_classes(live))
		return live->classes.nodes.items[node].entry;
	return live->files.index.paths.items[node].entry;
}

size_t gb_live_graph_edges_of(const gb_edge **out, const gb_live_graph *live, uint32_t node)
{
	if (is_of_classes(live)) {
		*out = live->classes.nodes.items[node].edges.items;
		return live->classes.nodes.items[node].edges.count;
	}
	*out = gb_live_file_at(&live->files, node)->edges;
	return gb_live_file_at(&live->files, node)->edge_count;
}

static int fill_graph(gb_graph *graph, uint32_t *numbers, const gb_live_graph *live)
{
	for (uint32_t node = 0; node < gb_live_graph_size(live); node++) {
		const gb_node described = gb_live_graph_node(live, node);

		if (!gb_live_graph_has(live, node))
			continue;
		GB_TRY(gb_graph_add_node(&numbers[node], graph, described.name, described.flags));
		graph->nodes.items[numbers[node]].size = described.size;
		graph->nodes.items[numbers[node]].code = described.code;
		GB_TRY(gb_graph_set_file(graph, numbers[node], described.file));
	}
	for (uint32_t node = 0; node < gb_live_graph_size(live); node++) {
		const gb_edge *edges;
		const size_t count = gb_live_graph_edges_of(&edges, live, node);

		GB_TRY(gb_graph_set_skips(graph, numbers[node], gb_live_graph_node(live, node).skips,
		                          numbers));
		for (size_t i = 0; i < count; i++) {
			gb_edge edge = edges[i];

			edge.from = numbers[edge.from];
			edge.to = numbers[edge.to];
			GB_TRY(gb_graph_add_edge(graph, edge));
		}
	}
	return GB_OK;
}

int gb_live_graph_graph(gb_graph **out, const gb_live_graph *live)
{
	uint32_t *numbers;
	int rc;

	GB_TRY(gb_graph_new(out));
	numbers = gb_calloc(gb_live_graph_size(live), sizeof *numbers);
	rc = numbers != NULL ? fill_graph(*out, numbers, live) : GB_ENOMEM;
	free(numbers);
	return gb_graph_finish(out, rc);
}

/* Includes with the same candidates share one list, as there may be thousands of both. */
typedef struct listing {
	gb_unresolved_list *out;
	gb_table candidates; /* numbers the next */
	GB_ARRAY(gb_strings) names;
} listing;

static int name_candidates(gb_strings *out, gb_arena *strings, const gb_live_graph *live)
{
	const gb_ids *candidates = &live->files.resolver.candidates;
	const char **names = gb_arena_alloc(strings, candidates->count, sizeof *names);

	GB_TRY(GB_ALLOCATED(out->items = names));
	for (size_t i = 0; i < candidates->count; i++)
		names[i] = gb_live_file_name(&live->files, candidates->items[i]);
	gb_sort(names, candidates->count, sizeof *names, gb_compare_strings);
	for (size_t i = 0; i < candidates->count; i++)
		if (i == 0 || strcmp(names[i], names[out->count - 1]) != 0)
			GB_TRY(GB_ALLOCATED(names[out->count++] = gb_arena_strdup(strings, names[i])));
	return GB_OK;
}

static int list_candidates(gb_unresolved *out, listing *self, gb_live_graph *live,
                           const gb_include *include)
{
	const gb_ids *candidates = &live->files.resolver.candidates;
	gb_resolution resolution;
	uint32_t id;

	GB_TRY(gb_live_files_resolve(&resolution, &live->files, include));
	GB_TRY(gb_table_add(&id, &self->candidates, candidates->items,
	                    candidates->count * sizeof *candidates->items));
	if (id == self->names.count) {
		GB_TRY(GB_PUSH(&self->names, (gb_strings){0}));
		GB_TRY(name_candidates(&self->names.items[id], &self->out->strings, live));
	}
	out->candidates = self->names.items[id].items;
	out->candidate_count = self->names.items[id].count;
	return GB_OK;
}

static gb_unresolved_reason reason_of(const gb_counted_include *counted)
{
	if (counted->ambiguous)
		return GB_UNRESOLVED_AMBIGUOUS;
	if (counted->guessed)
		return GB_UNRESOLVED_GUESSED;
	return counted->generated ? GB_UNRESOLVED_GENERATED : GB_UNRESOLVED_MACRO;
}

static int list_include(listing *self, gb_live_graph *live, const gb_counted_include *counted)
{
	gb_unresolved_list *out = self->out;
	gb_unresolved entry = {
	    .file = gb_arena_strdup(&out->strings,
	                            gb_live_file_name(&live->files, counted->include.includer)),
	    .line = counted->line,
	    .reason = reason_of(counted),
	    .spelling = gb_arena_strdup(&out->strings, counted->include.spelling)};

	if (entry.file == NULL || entry.spelling == NULL)
		return GB_ENOMEM;
	if (counted->guessed)
		GB_TRY(GB_ALLOCATED(entry.chosen = gb_arena_strdup(
		                        &out->strings, gb_live_file_name(&live->files, counted->node))));
	if (entry.reason != GB_UNRESOLVED_MACRO)
		GB_TRY(list_candidates(&entry, self, live, &counted->include));
	return GB_PUSH(&out->includes, entry);
}

static int compare_entries(const void *left, const void *right)
{
	const gb_unresolved *a = left;
	const gb_unresolved *b = right;
	const int order = strcmp(a->file, b->file);

	if (order != 0)
		return order;
	return a->line != b->line ? GB_COMPARE(a->line, b->line) : strcmp(a->spelling, b->spelling);
}

int gb_live_graph_unresolved(gb_unresolved_list *out, gb_live_graph *live)
{
	listing self = {.out = out};
	int rc = GB_OK;

	for (uint32_t node = 0; node < live->files.files.count; node++) {
		const gb_live_file *file = gb_live_file_at(&live->files, node);

		if (!file->in_graph || !file->doubtful)
			continue;
		GB_STEP(gb_edge_maker_list_includes(&live->edges, node));
		for (size_t i = 0; i < live->edges.includes.count; i++)
			if (gb_include_is_doubtful(&live->edges.includes.items[i]))
				GB_STEP(list_include(&self, live, &live->edges.includes.items[i]));
	}
	GB_SORT(&out->includes, compare_entries);
done:
	gb_table_release(&self.candidates);
	GB_RELEASE(&self.names);
	return rc;
}

void gb_unresolved_list_release(gb_unresolved_list *list)
{
	GB_RELEASE(&list->includes);
	gb_arena_release(&list->strings);
}

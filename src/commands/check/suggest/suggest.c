/*
 * Guessed includes count as real here, and so does each file that an ambiguous one may mean:
 * otherwise the rules would pass with warnings.
 */
#include "commands/check/suggest/suggest.h"

#include "commands/check/folders.h"
#include "commands/check/suggest/draft.h"
#include "graph/cycles.h"
#include "graph/rollup.h"
#include "graph/weight.h"
#include "output/writer.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* What keeps the file short enough to read. */
enum {
	MOST_FOLDERS = 30,
	MOST_FOLDER_EXCEPTIONS = 8,
	MOST_FILE_EXCEPTIONS = 4,
	MOST_EXEMPT_FILES = 8,
	/* So many new units of average weight are no alarm. */
	UNITS_IN_FLOOR = 3
};

typedef struct survey {
	gb_draft draft;
	const gb_config *settings;
	gb_graph *files;
	gb_dependencies possible; /* what ambiguous and guessed includes may mean instead */
	gb_strings folder_choice; /* the value of acyclicFolders */
	gb_folder_graph folders;
} survey;

static bool is_root(const char *folder)
{
	return strcmp(folder, GB_ROOT_DIRECTORY) == 0;
}

static int find_possible(survey *self, const gb_unresolved_list *unresolved)
{
	for (size_t i = 0; i < unresolved->includes.count; i++) {
		const gb_unresolved *include = &unresolved->includes.items[i];

		for (size_t k = 0;
		     include->reason != GB_UNRESOLVED_GENERATED && k < include->candidate_count; k++)
			if (include->chosen == NULL || strcmp(include->candidates[k], include->chosen) != 0)
				GB_TRY(GB_PUSH(&self->possible, (gb_dependency){.from = include->file,
				                                                .to = include->candidates[k]}));
	}
	return GB_OK;
}

static int name_folders(survey *self, const gb_graph *shown)
{
	for (uint32_t node = 0; node < gb_graph_size(shown); node++) {
		const char *name = gb_graph_name(shown, node);
		const char *pattern = is_root(name) ? GB_ROOT_DIRECTORY : "*";

		GB_TRY(GB_PUSH(&self->folder_choice, pattern));
		for (const char *end = name; (end = strchr(end, '/')) != NULL; end++) {
			GB_TRY(GB_ALLOCATED(
			    pattern = gb_arena_copy(&self->draft.strings, name, (size_t)(end - name))));
			GB_TRY(GB_ALLOCATED(pattern = gb_draft_pattern(&self->draft, pattern, "/*")));
			GB_TRY(GB_PUSH(&self->folder_choice, pattern));
		}
	}
	return gb_draft_shorten(&self->folder_choice, &self->draft, SIZE_MAX);
}

/* Every folder of a small project, and of a large one those that its picture would show. */
static int choose_folders(survey *self, uint32_t most, gb_error *err)
{
	gb_folder_choice choice = {0};
	gb_graph *shown = NULL;
	int rc;

	self->folder_choice.count = 0;
	gb_folder_graph_release(&self->folders);
	GB_STEP(gb_fold(&shown, self->files, most));
	GB_STEP(rc == 1 ? name_folders(self, shown) : GB_OK);
	for (size_t i = 0; i < self->folder_choice.count; i++)
		GB_STEP(gb_folder_choice_parse(&choice, &self->draft.strings, self->folder_choice.items[i],
		                               err));
	if (self->folder_choice.count == 0)
		GB_STEP(GB_PUSH(&self->folder_choice, "true"));
	rc = gb_folder_graph_make(&self->folders, self->files, &choice, (gb_edge_filter){0});
done:
	gb_graph_free(shown);
	gb_pathspec_release(&choice.patterns);
	return rc;
}

static bool has_inner_folder(const gb_graph *folders, const char *folder)
{
	for (uint32_t node = 0; node < gb_graph_size(folders); node++)
		if (strcmp(gb_graph_name(folders, node), folder) != 0 &&
		    (is_root(folder) || gb_path_is_within(gb_graph_name(folders, node), folder)))
			return true;
	return false;
}

/* With `own_files`, it leaves out what lies in inner folders. NULL when out of memory. */
static const char *folder_pattern(gb_draft *draft, const char *folder, bool own_files)
{
	const char *pattern;

	if (is_root(folder))
		return own_files ? "*, !*/" : "*";
	pattern = gb_draft_pattern(draft, folder, "/");
	if (pattern == NULL || !own_files)
		return pattern;
	return gb_arena_printf(&draft->strings, "%s, !%s*/", pattern, pattern);
}

/* Whether the folder's pattern, which may have a `?`, matches no file outside it. */
static int can_be_named(bool *out, survey *self, const char *folder)
{
	const char *pattern;

	GB_TRY(GB_ALLOCATED(pattern = gb_draft_pattern(&self->draft, folder, "/")));
	*out = true;
	for (uint32_t file = 0; strchr(pattern, '?') != NULL && file < gb_graph_size(self->files);
	     file++) {
		const char *name = gb_graph_name(self->files, file);

		*out &= gb_path_is_within(name, folder) || !gb_node_pattern_matches(pattern, name);
	}
	return GB_OK;
}

/* The deepest of the folders above a path, as a layer's longest pattern would decide. */
static uint32_t folder_above(const gb_graph *folders, const char *path)
{
	if (*path == '<')
		return GB_NONE;
	for (size_t size = strlen(path); size-- > 0;) {
		const uint32_t id =
		    path[size] == '/' ? gb_table_find(&folders->names, path, size) : GB_NONE;

		if (id != GB_NONE)
			return folders->node_of_name != NULL ? folders->node_of_name[id] : id;
	}
	return gb_graph_find(folders, GB_ROOT_DIRECTORY);
}

static int add_use(gb_graph *folders, gb_dependency include)
{
	const gb_edge edge = {.from = folder_above(folders, include.from),
	                      .to = folder_above(folders, include.to)};

	if (edge.from == edge.to || edge.from == GB_NONE || edge.to == GB_NONE)
		return GB_OK;
	return gb_graph_add_edge(folders, edge);
}

/* A node's `size` is the number of its files that lie in inner folders. */
static int fill_layer_graph(gb_graph *out, survey *self)
{
	for (uint32_t node = 0; node < gb_graph_size(self->folders.graph); node++) {
		const char *folder = gb_graph_name(self->folders.graph, node);
		bool is_named;
		uint32_t id;

		GB_TRY(can_be_named(&is_named, self, folder));
		if (is_named)
			GB_TRY(gb_graph_add_node(&id, out, folder, 0));
	}
	for (uint32_t file = 0; file < gb_graph_size(self->files); file++) {
		const char *name = gb_graph_name(self->files, file);
		const uint32_t node = folder_above(out, name);
		const char *folder = node != GB_NONE ? gb_graph_name(out, node) : NULL;

		if (folder != NULL && gb_path_directory_size(name) > (is_root(folder) ? 0 : strlen(folder)))
			out->nodes.items[node].size++;
	}
	for (size_t i = 0; i < self->files->edges.count; i++)
		GB_TRY(add_use(out, gb_graph_dependency(self->files, &self->files->edges.items[i])));
	for (size_t i = 0; i < self->possible.count; i++)
		GB_TRY(add_use(out, self->possible.items[i]));
	return GB_OK;
}

/* Each part stands just above what it uses. What nothing uses stands on top, free to use all. */
static uint32_t find_heights(uint32_t *heights, const gb_components *parts, const gb_graph *graph)
{
	uint32_t top = 0;

	for (uint32_t i = 0; i < gb_graph_size(graph); i++) {
		const uint32_t node = parts->members[i];
		const uint32_t part = parts->of_node[node];

		for (uint32_t k = graph->out_start[node]; k < graph->out_start[node + 1]; k++) {
			const uint32_t used = parts->of_node[graph->edges.items[k].to];

			heights[part] = GB_MAX(heights[part], used != part ? heights[used] + 1 : 0);
		}
		top = GB_MAX(top, heights[part]);
	}
	for (uint32_t part = 0; part < parts->count; part++) {
		bool is_used = false;

		for (size_t i = 0; i < graph->edges.count && !is_used; i++)
			is_used = parts->of_node[graph->edges.items[i].to] == part &&
			          parts->of_node[graph->edges.items[i].from] != part;
		heights[part] = is_used ? heights[part] : top;
	}
	return top;
}

static int write_layer(gb_draft *draft, const gb_graph *graph, const gb_components *parts,
                       const uint32_t *heights, uint32_t height)
{
	const char *separator = "";

	gb_buf_puts(draft->out, "\tlayer =");
	for (uint32_t first = 0; first < gb_graph_size(graph); first++) {
		const uint32_t part = parts->of_node[first];

		if (heights[part] != height || parts->members[parts->start[part]] != first)
			continue;
		for (uint32_t i = parts->start[part]; i < parts->start[part + 1]; i++) {
			const gb_node *folder = &graph->nodes.items[parts->members[i]];
			const char *pattern =
			    folder_pattern(draft, folder->name,
			                   gb_component_size(parts, part) == 1 && folder->size == 0 &&
			                       has_inner_folder(graph, folder->name));

			GB_TRY(GB_ALLOCATED(pattern));
			gb_draft_item(draft, separator, pattern);
			separator = ",";
		}
		separator = " |";
	}
	gb_buf_putc(draft->out, '\n');
	return GB_OK;
}

static int write_layers(survey *self)
{
	gb_components parts = {0};
	uint32_t *heights = NULL;
	gb_graph *graph;
	int rc;

	GB_TRY(gb_graph_new(&graph));
	GB_STEP(gb_graph_finish(&graph, fill_layer_graph(graph, self)));
	GB_STEP(gb_components_find(&parts, graph, (gb_edge_filter){0}));
	if (parts.count < 2)
		goto done;
	GB_STEP(GB_ALLOCATED(heights = gb_calloc(parts.count, sizeof *heights)));
	gb_buf_puts(self->draft.out,
	            "\n# Top first: a folder may include those below it, and none beside it (|).\n");
	if (parts.cycles.count > 0)
		gb_buf_puts(self->draft.out,
		            "# Folders that are joined by commas include each other today.\n");
	gb_buf_puts(self->draft.out, "[rule \"layers\"]\n");
	for (uint32_t height = find_heights(heights, &parts, graph) + 1; height-- > 0;)
		GB_STEP(write_layer(&self->draft, graph, &parts, heights, height));
done:
	free(heights);
	gb_components_release(&parts);
	gb_graph_free(graph);
	return rc;
}

typedef struct untangling {
	const gb_graph *graph;
	bool *kept; /* by edge */
} untangling;

static bool is_kept(void *context, const gb_edge *edge)
{
	const untangling *self = context;

	return self->kept[edge - self->graph->edges.items];
}

static int compare_by_count(const void *left, const void *right)
{
	const gb_edge *a = *(const gb_edge *const *)left;
	const gb_edge *b = *(const gb_edge *const *)right;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : GB_COMPARE(a, b);
}

/*
 * Marks edges without which there is no cycle: taking the strongest first, each that would close
 * one. The caller frees *out, also after a failure.
 */
static int find_back_edges(bool **out, const gb_graph *graph)
{
	untangling state = {graph, gb_calloc(graph->edges.count, sizeof(bool))};
	gb_components tangles = {0};
	gb_route order = {0};
	gb_reach reach = {0};
	int rc;

	*out = gb_calloc(graph->edges.count, sizeof(bool));
	GB_STEP(*out != NULL && state.kept != NULL ? GB_OK : GB_ENOMEM);
	GB_STEP(gb_components_find(&tangles, graph, (gb_edge_filter){0}));
	GB_STEP(gb_reach_init(&reach, graph));
	reach.filter = (gb_edge_filter){is_kept, &state};
	for (size_t i = 0; i < graph->edges.count; i++)
		if (gb_edge_is_in_cycle(&tangles, &graph->edges.items[i]))
			GB_STEP(GB_PUSH(&order, &graph->edges.items[i]));
	gb_sort((void *)order.items, order.count, sizeof(gb_edge *), compare_by_count);
	for (size_t i = 0; i < order.count; i++) {
		const size_t index = (size_t)(order.items[i] - graph->edges.items);

		gb_reach_run(&reach, &order.items[i]->to, 1, GB_FORWARD);
		(*out)[index] = gb_reach_has(&reach, order.items[i]->from);
		state.kept[index] = !(*out)[index];
	}
done:
	free(state.kept);
	gb_components_release(&tangles);
	GB_RELEASE(&order);
	gb_reach_release(&reach);
	return rc;
}

static int tolerate(gb_tolerated_list *out, survey *self, const gb_edge *include)
{
	gb_tolerated item = {.include = gb_graph_dependency(self->files, include)};

	GB_TRY(GB_ALLOCATED(item.from = gb_draft_pattern(&self->draft, item.include.from, "")));
	GB_TRY(GB_ALLOCATED(item.to = gb_draft_pattern(&self->draft, item.include.to, "")));
	return GB_PUSH(out, item);
}

static int write_file_cycles(survey *self, gb_error *err)
{
	gb_tolerated_list old = {0};
	bool *is_back;
	int rc;

	GB_STEP(find_back_edges(&is_back, self->files));
	for (size_t i = 0; i < self->files->edges.count; i++)
		if (is_back[i])
			GB_STEP(tolerate(&old, self, &self->files->edges.items[i]));
	gb_buf_puts(self->draft.out, "\n# No new cycle between files.\n"
	                             "[rule \"no-cycles\"]\n\tacyclic = true\n");
	rc = gb_draft_exceptions(&self->draft, "no-cycles", &old, MOST_FILE_EXCEPTIONS, err);
done:
	free(is_back);
	GB_RELEASE(&old);
	return rc;
}

static int write_folder_cycles(survey *self, gb_error *err)
{
	const gb_graph *folders = self->folders.graph;
	gb_tolerated_list old = {0};
	const char **patterns;
	bool *is_back;
	int rc;

	if (gb_graph_size(folders) < 2)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(patterns = (const char **)gb_arena_alloc(
	                        &self->draft.strings, gb_graph_size(folders), sizeof *patterns)));
	GB_STEP(find_back_edges(&is_back, folders));
	for (uint32_t node = 0; node < gb_graph_size(folders); node++) {
		const char *name = gb_graph_name(folders, node);

		GB_STEP(GB_ALLOCATED(
		    name = folder_pattern(&self->draft, name, has_inner_folder(folders, name))));
		patterns[node] = name;
	}
	for (size_t i = 0; i < self->files->edges.count; i++) {
		const gb_edge *include = &self->files->edges.items[i];
		const gb_edge *edge = gb_folder_edge_of(&self->folders, include);

		if (edge != NULL && is_back[edge - folders->edges.items])
			GB_STEP(GB_PUSH(&old, (gb_tolerated){gb_graph_dependency(self->files, include),
			                                     patterns[edge->from], patterns[edge->to], false}));
	}
	gb_buf_puts(self->draft.out,
	            "\n# No new cycle between folders.\n[rule \"no-folder-cycles\"]\n");
	gb_draft_list(&self->draft, "acyclicFolders", &self->folder_choice);
	rc = gb_draft_exceptions(&self->draft, "no-folder-cycles", &old, MOST_FOLDER_EXCEPTIONS, err);
done:
	free(is_back);
	GB_RELEASE(&old);
	return rc;
}

/* Folders that are tangled with their inner ones take many exceptions; larger ones take fewer. */
static int find_readable_folders(survey *self, gb_error *err)
{
	const size_t size = self->draft.out->size;

	for (uint32_t most = MOST_FOLDERS;; most = most * 2 / 3) {
		self->draft.exceptions = 0;
		GB_TRY(choose_folders(self, most, err));
		GB_TRY(write_folder_cycles(self, err));
		gb_buf_truncate(self->draft.out, size);
		if (self->draft.exceptions <= MOST_FOLDER_EXCEPTIONS + 2 || most < 4)
			return GB_OK;
	}
}

static bool matches_a_header(const gb_graph *files, const char *pattern)
{
	for (uint32_t node = 0; node < gb_graph_size(files); node++)
		if (gb_is_header_node(files, node) &&
		    gb_node_pattern_matches(pattern, gb_graph_name(files, node)))
			return true;
	return false;
}

/* Those of sources.public that a rule can list, or else the usual folders. */
static int find_public(gb_strings *out, const survey *self)
{
	for (size_t i = 0; i < self->settings->settings.count; i++) {
		const gb_setting *setting = &self->settings->settings.items[i];

		if (gb_setting_is(setting, "sources.public") && *setting->value != '\0' &&
		    strpbrk(setting->value, ",|<>#;\"\\!:\n") == NULL &&
		    matches_a_header(self->files, setting->value))
			GB_TRY(GB_PUSH(out, setting->value));
	}
	if (out->count == 0 && matches_a_header(self->files, "include/"))
		return GB_PUSH(out, "include/");
	/* One that lies deeper than libs/x/include is some bundled library's. */
	for (uint32_t node = 0; out->count == 0 && node < gb_graph_size(self->files); node++) {
		const char *name = gb_graph_name(self->files, node);

		if (gb_node_pattern_matches("*/include/", name) &&
		    !gb_pattern_matches("*/*/*/include/", name))
			GB_TRY(GB_PUSH(out, "*/include/"));
	}
	return GB_OK;
}

/* An exception for what an include only may mean would count as stale, so those are left out. */
static int list_private(gb_strings *out, survey *self, const gb_strings *open,
                        const gb_pathspec *from)
{
	gb_strings exempt = {0};
	const char *pattern;
	int rc;

	GB_STEP(GB_PUSH(out, "*"));
	for (size_t i = 0; i < self->possible.count; i++) {
		const gb_dependency *include = &self->possible.items[i];

		if (!gb_patterns_select(from, include->from) || gb_patterns_select(from, include->to))
			continue;
		GB_STEP(GB_ALLOCATED(pattern = gb_draft_pattern(&self->draft, include->to, "")));
		GB_STEP(GB_PUSH(&exempt, pattern));
	}
	GB_STEP(gb_draft_shorten(&exempt, &self->draft, MOST_EXEMPT_FILES));
	for (size_t i = 0; i < open->count + exempt.count; i++) {
		pattern = i < open->count ? open->items[i] : exempt.items[i - open->count];
		GB_STEP(GB_ALLOCATED(pattern = gb_arena_printf(&self->draft.strings, "!%s", pattern)));
		GB_STEP(GB_PUSH(out, pattern));
	}
done:
	GB_RELEASE(&exempt);
	return rc;
}

static int write_public_headers(survey *self, gb_error *err)
{
	gb_tolerated_list old = {0};
	gb_strings open = {0};
	gb_strings hidden = {0};
	gb_pathspec from = {0};
	gb_pathspec to = {0};
	int rc;

	GB_STEP(find_public(&open, self));
	if (open.count == 0)
		goto done;
	GB_STEP(gb_draft_parse(&from, &self->draft, &open, err));
	GB_STEP(list_private(&hidden, self, &open, &from));
	GB_STEP(gb_draft_parse(&to, &self->draft, &hidden, err));
	for (size_t i = 0; i < self->files->edges.count; i++) {
		const gb_edge *include = &self->files->edges.items[i];

		if (gb_patterns_select(&from, gb_graph_name(self->files, include->from)) &&
		    gb_patterns_select(&to, gb_graph_name(self->files, include->to)))
			GB_STEP(tolerate(&old, self, include));
	}
	gb_buf_puts(self->draft.out,
	            "\n# Public headers include no private file.\n[rule \"public-headers\"]\n");
	gb_draft_list(&self->draft, "from", &open);
	gb_draft_list(&self->draft, "forbid", &hidden);
	rc = gb_draft_exceptions(&self->draft, "public-headers", &old, MOST_FILE_EXCEPTIONS, err);
done:
	GB_RELEASE(&old);
	GB_RELEASE(&open);
	GB_RELEASE(&hidden);
	gb_pathspec_release(&from);
	gb_pathspec_release(&to);
	return rc;
}

static int write_budget(survey *self, gb_sources *sources)
{
	const uint64_t step = 100000;
	gb_weights weights;
	const int rc = gb_weigh(&weights, self->files, gb_sources_outside(sources));

	if (rc >= 0 && weights.units > 0)
		gb_buf_printf(
		    self->draft.out,
		    "\n# The compiler reads %s in %s unit%s. One branch may add 2%%, or the floor.\n"
		    "[rule \"build-weight\"]\n\tmaxWeightGrowth = 2%%\n\tgrowthFloor = %llu kB\n",
		    gb_format_bytes(weights.total).text, gb_format_count(weights.units).text,
		    gb_plural(weights.units),
		    (unsigned long long)((weights.total / weights.units * UNITS_IN_FLOOR / step + 1) *
		                         step / 1000));
	gb_weights_release(&weights);
	return rc;
}

int gb_suggest_rules(gb_buf *out, gb_sources *sources, const gb_commit *commit,
                     const gb_config *settings, const gb_strings *binaries, gb_error *err)
{
	survey self = {.draft.out = out, .settings = settings};
	gb_unresolved_list unresolved = {0};
	int rc;

	GB_STEP(gb_sources_graph(&self.files, sources, commit, err));
	if (gb_graph_size(self.files) == 0)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND, "there is no C or C++ file to suggest rules for"));
	GB_STEP(gb_sources_unresolved(&unresolved, sources, commit, err));
	GB_STEP(find_possible(&self, &unresolved));
	gb_buf_puts(out,
	            "# Rules for 'graphblame check', made from the sources as they stand.\n"
	            "# The exceptions are what breaks them today: remove each once it is mended.\n");
	if (self.possible.count > 0)
		gb_buf_puts(
		    out,
		    "# Some includes could mean several files. With -I DIR, tighter rules may come out.\n");
	gb_draft_settings(&self.draft, settings);
	if (binaries->count > 0) {
		gb_buf_puts(out, "\n# These are binary, so their includes cannot be read.\n[sources]\n");
		for (size_t i = 0; i < binaries->count; i++)
			gb_buf_printf(out, "\texclude = %s\n", binaries->items[i]);
	}
	GB_STEP(find_readable_folders(&self, err));
	GB_STEP(write_layers(&self));
	GB_STEP(write_budget(&self, sources));
	GB_STEP(write_public_headers(&self, err));
	GB_STEP(write_file_cycles(&self, err));
	rc = write_folder_cycles(&self, err);
done:
	gb_graph_free(self.files);
	gb_unresolved_list_release(&unresolved);
	GB_RELEASE(&self.possible);
	GB_RELEASE(&self.folder_choice);
	gb_folder_graph_release(&self.folders);
	gb_arena_release(&self.draft.strings);
	return rc;
}

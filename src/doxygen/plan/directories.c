/*
 * Doxygen's directories, their numbers, and the edges between them.
 *
 * A folder at or above a STRIP_FROM_PATH entry is no directory to Doxygen, so its directories form
 * a forest. A page is named by the hash of the path below the folder that holds the whole forest.
 * The key of a directory is that path, with INNER_SLASH for each slash that ends no directory:
 *
 *   STRIP_FROM_PATH = lib/src lib/include
 *
 *   folder           key                      page
 *   lib/src          (no directory)
 *   lib/src/io       src<INNER_SLASH>io       dir_<md5 of "src/io/">
 *   lib/src/io/net   src<INNER_SLASH>io/net   dir_<md5 of "src/io/net/">
 *
 * The page of an edge, dir_000003_000001, is named by the numbers of its ends. Before 1.9.3
 * directories are numbered as Doxygen meets them in its list of files; since then, in the order of
 * their last components.
 */
#include "doxygen/plan/directories.h"

#include "util/path.h"
#include "util/table.h"
#include "util/text.h"

#include <strings.h>

#define INNER_SLASH '\x01'

typedef struct placed_file {
	uint32_t rank;
	const char *path;
	uint32_t node;
	size_t top; /* where the first directory starts in the path */
	const char *first_namesake;
} placed_file;

typedef GB_ARRAY(placed_file) placed_files;

static size_t find_top(const gb_doxygen_settings *settings, const char *path)
{
	size_t top = 0;

	for (size_t i = 0; i < settings->strip_from_path.count; i++) {
		const char *prefix = settings->strip_from_path.items[i];

		for (size_t at = 0; path[at] != '\0'; at++) {
			if (path[at] == '/' && (prefix[at] == '/' || prefix[at] == '\0'))
				top = GB_MAX(top, at + 1);
			if (path[at] != prefix[at])
				break;
		}
	}
	return top;
}

static bool has_directory(const placed_file *file)
{
	return gb_path_directory_size(file->path) > file->top;
}

static int compare_paths(const char *a, const char *b)
{
	const int order = strcasecmp(a, b);

	return order != 0 ? order : strcmp(a, b);
}

static int compare_with_namesakes(const void *left, const void *right)
{
	const placed_file *a = left;
	const placed_file *b = right;
	const int order = compare_paths(a->first_namesake, b->first_namesake);

	return order != 0 ? order : GB_COMPARE(a->rank, b->rank);
}

/* Doxygen meets directories as it goes through its files, each followed by its namesakes. */
static int place_files(placed_files *out, gb_plan *plan)
{
	const gb_doxygen_settings *settings = plan->settings;
	gb_id_map firsts = {0};
	int rc = GB_OK;

	for (uint32_t rank = 0; rank < plan->found.count; rank++) {
		const uint32_t node = plan->found.items[rank];
		const char *path = gb_graph_name(plan->includes, node);
		const char *name = gb_path_basename(plan->files[node].short_name);
		placed_file file = {rank, path, node, find_top(settings, path), name};

		if (settings->version < GB_DOXYGEN(1, 8, 12) && gb_is_documentation_path(path))
			continue;
		if (*settings->root_name != '\0')
			GB_STEP(GB_ALLOCATED(
			    file.path = gb_arena_printf(&plan->strings, "%s/%s", settings->root_name, path)));
		GB_STEP(gb_id_map_put(&firsts, name, strlen(name), node));
		if (settings->full_path_names)
			file.first_namesake =
			    gb_graph_name(plan->includes, gb_id_map_get(&firsts, name, strlen(name)));
		GB_STEP(GB_PUSH(out, file));
	}
	GB_SORT(out, compare_with_namesakes);
done:
	gb_id_map_release(&firsts);
	return rc;
}

/* The length, slash included, of the folder that holds every top directory. */
static size_t forest_size(const placed_files *files)
{
	const char *first = NULL;
	size_t size = 0;

	for (size_t i = 0; i < files->count; i++) {
		const placed_file *file = &files->items[i];

		if (!has_directory(file))
			continue;
		size = first != NULL ? GB_MIN(size, file->top) : file->top;
		first = first != NULL ? first : file->path;
		while (size > 0 && (first[size - 1] != '/' || strncmp(first, file->path, size) != 0))
			size--;
	}
	return size;
}

static int link_to_parent(gb_plan_directory *directory, gb_plan *plan, const char *key)
{
	directory->parent = GB_NONE;
	if (gb_path_directory_size(key) == 0)
		return GB_OK;
	GB_TRY(gb_directories_add(&directory->parent, plan->tree, key, gb_path_directory_size(key)));
	plan->directories.items[directory->parent].has_subdirectories = true;
	return GB_OK;
}

/* Describes the directories that the tree has gained for this file. */
static int describe_new_directories(gb_plan *plan, const placed_file *file, size_t forest)
{
	for (size_t id = plan->directories.count; id < gb_directories_count(plan->tree); id++) {
		const char *key = gb_directories_path(plan->tree, (uint32_t)id);
		const char *path = gb_arena_copy(&plan->strings, file->path, forest + strlen(key));
		gb_plan_directory directory = {.number = (uint32_t)id};

		GB_TRY(GB_ALLOCATED(path));
		directory.path = gb_below_root(plan->settings, path);
		directory.page = gb_directory_page_name(path + forest);
		directory.display = plan->settings->full_path_names
		                        ? gb_strip_from_path(plan->settings, path)
		                        : gb_path_basename(path);
		GB_TRY(link_to_parent(&directory, plan, key));
		GB_TRY(GB_PUSH(&plan->directories, directory));
	}
	return GB_OK;
}

/* Sets the directory of each file that has one. */
static int add_directories(uint32_t *directory_of, gb_plan *plan, const placed_files *files)
{
	const size_t forest = forest_size(files);
	gb_buf key = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < files->count; i++) {
		const placed_file *file = &files->items[i];
		const size_t end = gb_path_directory_size(file->path);

		if (!has_directory(file))
			continue;
		gb_buf_truncate(&key, 0);
		for (size_t at = forest; at < end; at++)
			gb_buf_putc(&key, (char)(at < file->top && file->path[at] == '/' ? INNER_SLASH
			                                                                 : file->path[at]));
		GB_STEP(gb_buf_status(&key));
		GB_STEP(gb_directories_add(&directory_of[file->node], plan->tree, key.data, key.size));
		GB_STEP(describe_new_directories(plan, file, forest));
	}
done:
	gb_buf_release(&key);
	return rc;
}

typedef struct ranked_directory {
	const char *path;
	uint32_t id;
} ranked_directory;

static int compare_ranks(const void *left, const void *right)
{
	const ranked_directory *a = left;
	const ranked_directory *b = right;
	const int order = strcasecmp(gb_path_basename(a->path), gb_path_basename(b->path));

	return order != 0 ? order : compare_paths(a->path, b->path);
}

/* Sets each directory's place in the order of last components, in which Doxygen counts pairs. */
static int rank_directories(gb_ids *ranks, const gb_plan *plan)
{
	const size_t count = plan->directories.count;
	ranked_directory *sorted;

	GB_TRY(GB_RESIZE(ranks, count));
	GB_TRY(GB_ALLOCATED(sorted = gb_calloc(count, sizeof *sorted)));
	for (uint32_t id = 0; id < count; id++)
		sorted[id] = (ranked_directory){plan->directories.items[id].path, id};
	gb_sort(sorted, count, sizeof *sorted, compare_ranks);
	for (uint32_t rank = 0; rank < count; rank++)
		ranks->items[sorted[rank].id] = rank;
	free(sorted);
	return GB_OK;
}

static int count_pairs(gb_plan *plan, const uint32_t *directory_of, const gb_ids *ranks)
{
	for (size_t i = 0; i < plan->includes->edges.count; i++) {
		const gb_edge *edge = &plan->includes->edges.items[i];
		const uint32_t from = directory_of[edge->from];

		if (from != GB_NONE && directory_of[edge->to] != GB_NONE &&
		    plan->files[edge->to].documented)
			GB_TRY(GB_PUSH(&plan->pairs,
			               (gb_plan_pair){ranks->items[from], from, directory_of[edge->to]}));
	}
	GB_SORT(&plan->pairs, gb_compare_ids);
	for (size_t i = 0; i < plan->pairs.count; i++)
		GB_TRY(gb_directories_add_pair(plan->tree, plan->pairs.items[i].from,
		                               plan->pairs.items[i].to));
	return GB_OK;
}

static int add_graphs(gb_plan *plan, const gb_ids *ranks)
{
	const gb_doxygen_version version = plan->settings->version;
	const bool is_new = version >= GB_DOXYGEN(1, 9, 3);

	for (uint32_t id = 0; id < ranks->count; id++) {
		gb_plan_directory *directory = &plan->directories.items[id];
		const bool has_parent = directory->parent != GB_NONE;
		gb_plan_graph graph = {.kind = GB_DOXYGEN_DIRECTORY, .subject = id};

		if (is_new)
			directory->number = ranks->items[id];
		if (!gb_directories_uses_any(plan->tree, id) && !(is_new && has_parent) &&
		    version >= GB_DOXYGEN(1, 8, 9))
			continue;
		graph.switched_off = !plan->settings->directory_graphs;
		graph.name = gb_arena_printf(&plan->strings, "%s_dep", directory->page.text);
		GB_TRY(GB_ALLOCATED(graph.name));
		GB_TRY(GB_PUSH(&plan->graphs, graph));
	}
	return GB_OK;
}

/* Doxygen compares with the end of the absolute path, and takes the first directory that fits. */
static uint32_t find_named(const gb_plan *plan, const char *name)
{
	const gb_plan_directory *directories = plan->directories.items;
	uint32_t found = GB_NONE;

	for (uint32_t id = 0; id < plan->directories.count; id++) {
		const char *path = directories[id].path;

		if (*name == '/' && strcmp(name + 1, path) == 0)
			return id;
		if (gb_ends_with(path, name) &&
		    (found == GB_NONE || directories[id].number < directories[found].number))
			found = id;
	}
	return found;
}

static void apply_switches(gb_plan *plan)
{
	for (size_t i = 0; i < plan->switches.count; i++) {
		const uint32_t directory = find_named(plan, plan->switches.items[i].name);

		for (size_t j = 0; j < plan->graphs.count; j++) {
			gb_plan_graph *graph = &plan->graphs.items[j];

			if (graph->kind == GB_DOXYGEN_DIRECTORY && graph->subject == directory)
				graph->switched_off = plan->switches.items[i].choice == GB_SWITCH_HIDE;
		}
	}
}

int gb_plan_add_directories(gb_plan *plan)
{
	const uint32_t size = gb_graph_size(plan->includes);
	uint32_t *directory_of = gb_calloc(size, sizeof *directory_of);
	placed_files files = {0};
	gb_ids ranks = {0};
	int rc;

	GB_TRY(GB_ALLOCATED(directory_of));
	for (uint32_t node = 0; node < size; node++)
		directory_of[node] = GB_NONE;
	GB_STEP(gb_directories_new(&plan->tree));
	GB_STEP(place_files(&files, plan));
	GB_STEP(add_directories(directory_of, plan, &files));
	GB_STEP(rank_directories(&ranks, plan));
	GB_STEP(count_pairs(plan, directory_of, &ranks));
	GB_STEP(add_graphs(plan, &ranks));
	apply_switches(plan);
done:
	free(directory_of);
	GB_RELEASE(&files);
	GB_RELEASE(&ranks);
	return rc;
}

const gb_plan_directory *gb_plan_directory_of(const gb_plan *plan, const char *key)
{
	return &plan->directories.items[gb_directories_find(plan->tree, key)];
}

const char *gb_plan_directory_id(gb_arena *strings, const char *key)
{
	char *path = gb_arena_strdup(strings, key);

	if (path == NULL)
		return NULL;
	for (char *slash = strchr(path, INNER_SLASH); slash != NULL; slash = strchr(slash, INNER_SLASH))
		*slash = '/';
	return gb_arena_strdup(strings, gb_directory_page_name(path).text);
}

/* With DIR_GRAPH_MAX_DEPTH above 1, a graph opens the subject's subdirectories too. */
typedef struct use {
	gb_edge edge;
	bool from_direct; /* some pair starts in `from` itself */
	bool to_direct;
	bool both_direct;
} use;

typedef struct nesting {
	const gb_plan *plan;
	const char *subject;
	gb_graph *graph;
	gb_table ends;
	GB_ARRAY(use) uses;
} nesting;

static size_t levels_below(const char *subject, const char *key)
{
	size_t levels = 0;

	for (key += strlen(subject); *key != '\0'; key++)
		levels += *key == '/';
	return levels;
}

bool gb_plan_opens(const gb_plan *plan, const char *subject, const char *key)
{
	return gb_path_is_within(key, subject) && gb_plan_directory_of(plan, key)->has_subdirectories &&
	       levels_below(subject, key) < plan->settings->directory_depth;
}

static int add_nodes(nesting *self, const gb_graph *plain)
{
	const gb_plan *plan = self->plan;
	uint32_t node;

	for (uint32_t id = 0; id < plan->directories.count; id++) {
		const char *key = gb_directories_path(plan->tree, id);
		const bool is_inside = gb_path_is_within(key, self->subject) &&
		                       levels_below(self->subject, key) <= plan->settings->directory_depth;

		if (is_inside || gb_graph_find(plain, key) != GB_NONE)
			GB_TRY(gb_graph_add_node(
			    &node, self->graph, key,
			    plan->directories.items[id].has_subdirectories ? GB_NODE_HAS_SUBDIRECTORIES : 0));
	}
	return GB_OK;
}

static int count_use(nesting *self, uint32_t from, uint32_t to, bool from_direct, bool to_direct)
{
	const uint32_t key[] = {from, to};
	uint32_t id;
	use *counted;

	GB_TRY(gb_table_add(&id, &self->ends, key, sizeof key));
	if (id == self->uses.count)
		GB_TRY(GB_PUSH(&self->uses, (use){.edge = {.from = from, .to = to}}));
	counted = &self->uses.items[id];
	counted->edge.count++;
	counted->from_direct |= from_direct;
	counted->to_direct |= to_direct;
	counted->both_direct |= from_direct && to_direct;
	return GB_OK;
}

static uint32_t parent_of(const gb_plan *plan, uint32_t directory)
{
	return plan->directories.items[directory].parent;
}

/* A pair counts for every two drawn directories above its ends, except towards an ancestor. */
static int count_pair(nesting *self, const gb_plan_pair *pair)
{
	const gb_directories *tree = self->plan->tree;

	if (gb_path_is_within(gb_directories_path(tree, pair->from),
	                      gb_directories_path(tree, pair->to)))
		return GB_OK;
	for (uint32_t from = pair->from; from != GB_NONE; from = parent_of(self->plan, from)) {
		const char *source = gb_directories_path(tree, from);
		const uint32_t tail = gb_graph_find(self->graph, source);

		if (!gb_path_is_within(source, self->subject))
			break;
		for (uint32_t to = pair->to; tail != GB_NONE && to != GB_NONE;
		     to = parent_of(self->plan, to)) {
			const char *target = gb_directories_path(tree, to);
			const uint32_t head = gb_graph_find(self->graph, target);

			if (head != GB_NONE && !gb_path_is_within(source, target))
				GB_TRY(count_use(self, tail, head, from == pair->from, to == pair->to));
		}
	}
	return GB_OK;
}

/* An opened directory is an end of an edge only for the files directly in it. */
static bool is_use_drawn(const nesting *self, const use *counted)
{
	const bool from_open =
	    gb_plan_opens(self->plan, self->subject, gb_graph_name(self->graph, counted->edge.from));
	const bool to_open =
	    gb_plan_opens(self->plan, self->subject, gb_graph_name(self->graph, counted->edge.to));

	if (from_open)
		return to_open ? counted->both_direct : counted->from_direct;
	return !to_open || counted->to_direct;
}

static int nested_graph(gb_graph **out, const gb_plan *plan, uint32_t directory,
                        const gb_graph *plain)
{
	nesting self = {.plan = plan, .subject = gb_directories_path(plan->tree, directory)};
	int rc;

	GB_STEP(gb_graph_new(&self.graph));
	GB_STEP(add_nodes(&self, plain));
	for (size_t i = 0; i < plan->pairs.count; i++)
		GB_STEP(count_pair(&self, &plan->pairs.items[i]));
	for (size_t i = 0; i < self.uses.count; i++) {
		if (is_use_drawn(&self, &self.uses.items[i]))
			GB_STEP(gb_graph_add_edge(self.graph, self.uses.items[i].edge));
	}
	GB_STEP(gb_graph_seal(self.graph));
	*out = self.graph;
	self.graph = NULL;
done:
	gb_graph_free(self.graph);
	gb_table_release(&self.ends);
	GB_RELEASE(&self.uses);
	return rc;
}

int gb_plan_directory_graph(gb_graph **out, const gb_plan *plan, uint32_t directory)
{
	const gb_directory_rule rule = plan->settings->version >= GB_DOXYGEN(1, 9, 3)
	                                   ? GB_DIRECTORY_RULE_INSIDE
	                                   : GB_DIRECTORY_RULE_FIRST_PAIR;
	gb_graph *plain;
	int rc;

	*out = NULL;
	if (plan->settings->directory_depth == 1)
		return gb_directories_graph(out, plan->tree, directory, rule);
	GB_TRY(gb_directories_graph(&plain, plan->tree, directory, rule));
	rc = nested_graph(out, plan, directory, plain);
	gb_graph_free(plain);
	return rc;
}

/*
 * Doxygen counts a pair of files for every pair of their ancestors, but a graph can only show two
 * kinds: those where one side is a child of the deepest common ancestor, and a parent with its
 * child. Only these are kept, so a pair costs its depth and not the square of it.
 */
#include "graph/directories.h"

#include "graph/rollup.h"
#include "util/path.h"

#include <string.h>

typedef struct directory {
	uint32_t parent; /* GB_NONE at the top, as at the end of each list */
	uint32_t level;  /* 1 at the top */
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t first_use;
	bool uses_any;
} directory;

typedef struct use {
	uint32_t target;
	uint32_t count;
	uint32_t next;
	bool first_is_direct; /* the pair starts in the using directory itself */
	bool any_is_direct;
} use;

struct gb_directories {
	gb_table paths;
	GB_ARRAY(directory) items;
	gb_table use_ends;
	GB_ARRAY(use) uses;
};

int gb_directories_new(gb_directories **out)
{
	return GB_ALLOCATED(*out = calloc(1, sizeof **out));
}

void gb_directories_free(gb_directories *directories)
{
	if (directories == NULL)
		return;
	gb_table_release(&directories->paths);
	gb_table_release(&directories->use_ends);
	GB_RELEASE(&directories->items);
	GB_RELEASE(&directories->uses);
	free(directories);
}

static uint32_t parent_of(const gb_directories *directories, uint32_t id)
{
	return directories->items.items[id].parent;
}

static uint32_t level_of(const gb_directories *directories, uint32_t id)
{
	return id != GB_NONE ? directories->items.items[id].level : 0;
}

static int add_child(gb_directories *directories, uint32_t parent)
{
	directory child = {.parent = parent,
	                   .level = level_of(directories, parent) + 1,
	                   .first_child = GB_NONE,
	                   .next_sibling = GB_NONE,
	                   .first_use = GB_NONE};

	if (parent != GB_NONE) {
		child.next_sibling = directories->items.items[parent].first_child;
		directories->items.items[parent].first_child = (uint32_t)directories->items.count;
	}
	return GB_PUSH(&directories->items, child);
}

int gb_directories_add(uint32_t *id, gb_directories *directories, const char *path, size_t size)
{
	*id = gb_table_find(&directories->paths, path, size);
	if (*id != GB_NONE)
		return GB_OK;
	for (size_t end = 1; end <= size; end++) {
		const uint32_t parent = *id;

		if (end < size && path[end] != '/')
			continue;
		GB_TRY(gb_table_add(id, &directories->paths, path, end));
		if (*id == directories->items.count)
			GB_TRY(add_child(directories, parent));
	}
	return GB_OK;
}

static int count_use(gb_directories *directories, uint32_t source, uint32_t target, bool direct)
{
	const uint32_t ends[] = {source, target};
	uint32_t *first = &directories->items.items[source].first_use;
	uint32_t id;

	GB_TRY(gb_table_add(&id, &directories->use_ends, ends, sizeof ends));
	if (id == directories->uses.count) {
		GB_TRY(GB_PUSH(&directories->uses,
		               (use){.target = target, .next = *first, .first_is_direct = direct}));
		*first = id;
	}
	directories->uses.items[id].count++;
	directories->uses.items[id].any_is_direct |= direct;
	return GB_OK;
}

/* Where the ways down to two directories part. */
typedef struct fork_point {
	uint32_t common;    /* the deepest shared ancestor, or GB_NONE */
	uint32_t from_side; /* its child on the way to `from`; GB_NONE if it is `from` itself */
	uint32_t to_side;
} fork_point;

static fork_point find_fork(const gb_directories *directories, uint32_t from, uint32_t to)
{
	fork_point found = {GB_NONE, GB_NONE, GB_NONE};

	while (from != to) {
		if (level_of(directories, from) >= level_of(directories, to)) {
			found.from_side = from;
			from = parent_of(directories, from);
		} else {
			found.to_side = to;
			to = parent_of(directories, to);
		}
	}
	found.common = from;
	return found;
}

int gb_directories_add_pair(gb_directories *directories, uint32_t from, uint32_t to)
{
	const fork_point at = find_fork(directories, from, to);
	const bool upward = at.to_side == GB_NONE;

	if (from == to)
		return GB_OK;
	for (uint32_t up = from; up != GB_NONE; up = parent_of(directories, up))
		directories->items.items[up].uses_any |= !upward || level_of(directories, up) > 1;
	if (upward)
		return GB_OK;
	for (uint32_t up = from; up != at.common; up = parent_of(directories, up))
		GB_TRY(count_use(directories, up, at.to_side, up == from));
	for (uint32_t up = to; at.from_side != GB_NONE && up != at.to_side;
	     up = parent_of(directories, up))
		GB_TRY(count_use(directories, at.from_side, up, at.from_side == from));
	for (uint32_t up = at.to_side; level_of(directories, up) > 1; up = parent_of(directories, up)) {
		const uint32_t parent = parent_of(directories, up);

		GB_TRY(count_use(directories, parent, up, parent == from));
	}
	return GB_OK;
}

int gb_directories_add_graph(gb_directories *directories, const gb_graph *files)
{
	uint32_t *home = gb_calloc(files->nodes.count, sizeof *home);
	gb_buf name = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(home));
	for (uint32_t file = 0; file < gb_graph_size(files); file++) {
		home[file] = GB_NONE;
		if (gb_graph_has_flag(files, file, GB_NODE_EXTERNAL))
			continue;
		gb_rollup_directory(&name, gb_graph_name(files, file), 0);
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_directories_add(&home[file], directories, name.data, name.size));
	}
	for (size_t i = 0; i < files->edges.count; i++) {
		const gb_edge *edge = &files->edges.items[i];

		if (home[edge->from] != GB_NONE && home[edge->to] != GB_NONE)
			GB_STEP(gb_directories_add_pair(directories, home[edge->from], home[edge->to]));
	}
done:
	gb_buf_release(&name);
	free(home);
	return rc;
}

uint32_t gb_directories_count(const gb_directories *directories)
{
	return gb_table_count(&directories->paths);
}

uint32_t gb_directories_find(const gb_directories *directories, const char *path)
{
	return gb_table_find_string(&directories->paths, path);
}

const char *gb_directories_path(const gb_directories *directories, uint32_t id)
{
	return gb_table_key(&directories->paths, id);
}

bool gb_directories_uses_any(const gb_directories *directories, uint32_t id)
{
	return directories->items.items[id].uses_any;
}

static int add_node(gb_graph *graph, const gb_directories *directories, uint32_t id)
{
	const bool is_parent = directories->items.items[id].first_child != GB_NONE;
	uint32_t node;

	return gb_graph_add_node(&node, graph, gb_directories_path(directories, id),
	                         is_parent ? GB_NODE_HAS_SUBDIRECTORIES : 0);
}

/* The subject is node 0, and the first `*inside` nodes are it and its subdirectories. */
static int add_nodes(uint32_t *inside, gb_graph *graph, const gb_directories *directories,
                     uint32_t subject)
{
	const directory *items = directories->items.items;
	const char *path = gb_directories_path(directories, subject);

	GB_TRY(add_node(graph, directories, subject));
	for (uint32_t id = items[subject].first_child; id != GB_NONE; id = items[id].next_sibling)
		GB_TRY(add_node(graph, directories, id));
	*inside = gb_graph_size(graph);
	for (uint32_t id = items[subject].first_use; id != GB_NONE;
	     id = directories->uses.items[id].next) {
		const uint32_t target = directories->uses.items[id].target;
		const uint32_t parent = items[target].parent;

		if (parent == GB_NONE || gb_path_is_within(path, gb_directories_path(directories, parent)))
			GB_TRY(add_node(graph, directories, target));
	}
	return GB_OK;
}

static int add_edges_from(gb_graph *graph, const gb_directories *directories, uint32_t from,
                          gb_directory_rule rule)
{
	const uint32_t source = gb_directories_find(directories, gb_graph_name(graph, from));

	for (uint32_t id = directories->items.items[source].first_use; id != GB_NONE;
	     id = directories->uses.items[id].next) {
		const use *used = &directories->uses.items[id];
		const uint32_t to = gb_graph_find(graph, gb_directories_path(directories, used->target));
		const bool direct =
		    rule == GB_DIRECTORY_RULE_INSIDE ? used->any_is_direct : used->first_is_direct;

		if (to != GB_NONE && (direct || (from != 0 && to != 0)))
			GB_TRY(
			    gb_graph_add_edge(graph, (gb_edge){.from = from, .to = to, .count = used->count}));
	}
	return GB_OK;
}

int gb_directories_graph(gb_graph **out, const gb_directories *directories, uint32_t subject,
                         gb_directory_rule rule)
{
	gb_graph *graph;
	uint32_t sources;
	int rc;

	*out = NULL;
	GB_TRY(gb_graph_new(&graph));
	GB_STEP(add_nodes(&sources, graph, directories, subject));
	if (rule == GB_DIRECTORY_RULE_FIRST_PAIR)
		sources = gb_graph_size(graph);
	for (uint32_t from = 0; from < sources; from++)
		GB_STEP(add_edges_from(graph, directories, from, rule));
	GB_STEP(gb_graph_seal(graph));
	*out = graph;
	graph = NULL;
done:
	gb_graph_free(graph);
	return rc;
}

/*
 * The graph of directories, and folding it until it is small enough to read. Folding starts with
 * the top directories and opens the largest into their subdirectories while the nodes fit. With
 * room for four nodes and these numbers of files:
 *
 *     src/a 40, src/b 30, src/c/x 5, src/c/y 5, docs 2
 *
 * it starts from src and docs and opens src. src/c stays closed, and stands for x and y.
 */
#include "graph/rollup.h"

#include "util/path.h"

#include <string.h>

void gb_rollup_directory(gb_buf *out, const char *path, uint32_t depth)
{
	const size_t whole = gb_path_directory_size(path);
	size_t size = 0;

	for (uint32_t passed = 0; size < whole; size++) {
		if (path[size] == '/' && ++passed == depth)
			break;
	}
	gb_buf_truncate(out, 0);
	if (size == 0)
		gb_buf_puts(out, GB_ROOT_DIRECTORY);
	else
		gb_buf_add(out, path, size);
}

static int add_directories(uint32_t *directory_of, gb_graph *directories, const gb_graph *files,
                           uint32_t depth)
{
	gb_buf name = {0};
	int rc = GB_OK;

	for (uint32_t file = 0; file < gb_graph_size(files); file++) {
		directory_of[file] = GB_NONE;
		if (gb_graph_has_flag(files, file, GB_NODE_EXTERNAL))
			continue;
		gb_rollup_directory(&name, gb_graph_name(files, file), depth);
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_graph_add_node(&directory_of[file], directories, gb_buf_text(&name),
		                          files->nodes.items[file].flags & GB_NODE_UNKNOWN));
		directories->nodes.items[directory_of[file]].size++;
	}
done:
	gb_buf_release(&name);
	return rc;
}

int gb_rollup(gb_graph **out, const gb_graph *files, uint32_t depth)
{
	uint32_t *directory_of;
	int rc;

	GB_TRY(gb_graph_new(out));
	GB_STEP(GB_ALLOCATED(directory_of = gb_calloc(files->nodes.count, sizeof *directory_of)));
	GB_STEP(add_directories(directory_of, *out, files, depth));
	for (size_t i = 0; i < files->edges.count; i++) {
		const uint32_t from = directory_of[files->edges.items[i].from];
		const uint32_t to = directory_of[files->edges.items[i].to];

		if (from != to && from != GB_NONE && to != GB_NONE)
			GB_STEP(gb_graph_add_edge(
			    *out, (gb_edge){.from = from,
			                    .to = to,
			                    .count = 1,
			                    .flags = files->edges.items[i].flags & GB_EDGE_GUESSED}));
	}
done:
	free(directory_of);
	return gb_graph_finish(out, rc);
}

typedef struct folder {
	uint32_t parent; /* GB_NONE at the top; otherwise a lower number */
	uint32_t children;
	uint32_t own_files;
	uint32_t files; /* with those below it */
	bool open;
	uint32_t node; /* that stands for its files in the result */
} folder;

typedef struct tree {
	gb_table paths;
	GB_ARRAY(folder) folders;
	uint32_t files;
	uint32_t shown; /* the nodes that the open folders give */
} tree;

static int add_folder(tree *self, const gb_node *directory)
{
	const size_t size = strlen(directory->name);
	uint32_t id = GB_NONE;

	self->files += directory->size;
	for (size_t end = 1; end <= size; end++) {
		const uint32_t parent = id;

		if (end < size && directory->name[end] != '/')
			continue;
		GB_TRY(gb_table_add(&id, &self->paths, directory->name, end));
		if (id == self->folders.count) {
			GB_TRY(GB_PUSH(&self->folders, (folder){.parent = parent}));
			++*(parent != GB_NONE ? &self->folders.items[parent].children : &self->shown);
		}
		self->folders.items[id].files += directory->size;
		self->folders.items[id].own_files += end == size ? directory->size : 0;
	}
	return GB_OK;
}

static bool is_shown(const tree *self, const folder *candidate)
{
	return candidate->parent == GB_NONE || self->folders.items[candidate->parent].open;
}

static int compare_by_files(const void *left, const void *right)
{
	const folder *a = *(folder *const *)left;
	const folder *b = *(folder *const *)right;

	return a->files != b->files ? GB_COMPARE(b->files, a->files) : GB_COMPARE(a, b);
}

static int open_largest(tree *self, uint32_t max_nodes)
{
	folder **order = gb_calloc(self->folders.count, sizeof *order);

	GB_TRY(GB_ALLOCATED(order));
	for (size_t i = 0; i < self->folders.count; i++)
		order[i] = &self->folders.items[i];
	gb_sort((void *)order, self->folders.count, sizeof *order, compare_by_files);
	for (size_t i = 0; i < self->folders.count && order[i]->files > self->files / max_nodes; i++) {
		const uint32_t after = self->shown + order[i]->children - (order[i]->own_files == 0);
		const bool dominates = order[i]->files - order[i]->own_files > self->files / 3 * 2;

		order[i]->open = is_shown(self, order[i]) && (after <= max_nodes || dominates);
		if (order[i]->open)
			self->shown = after;
	}
	free((void *)order);
	return GB_OK;
}

static int add_nodes(gb_graph *folded, tree *self)
{
	for (uint32_t id = 0; id < self->folders.count; id++) {
		folder *item = &self->folders.items[id];

		if (!is_shown(self, item))
			item->node = self->folders.items[item->parent].node;
		else if (!item->open || item->own_files > 0)
			GB_TRY(gb_graph_add_node(&item->node, folded, gb_table_key(&self->paths, id), 0));
	}
	return GB_OK;
}

static uint32_t node_for(const tree *self, const gb_graph *directories, uint32_t directory)
{
	const uint32_t id = gb_table_find_string(&self->paths, gb_graph_name(directories, directory));

	return id < self->folders.count ? self->folders.items[id].node : GB_NONE;
}

static int merge(gb_graph *folded, const tree *self, const gb_graph *directories)
{
	for (uint32_t directory = 0; directory < gb_graph_size(directories); directory++) {
		gb_node *node = &folded->nodes.items[node_for(self, directories, directory)];

		node->size += directories->nodes.items[directory].size;
		node->flags |= directories->nodes.items[directory].flags;
	}
	for (size_t i = 0; i < directories->edges.count; i++) {
		gb_edge edge = directories->edges.items[i];

		edge.from = node_for(self, directories, edge.from);
		edge.to = node_for(self, directories, edge.to);
		if (edge.from != edge.to)
			GB_TRY(gb_graph_add_edge(folded, edge));
	}
	return gb_graph_seal(folded);
}

int gb_fold(gb_graph **out, const gb_graph *files, uint32_t max_nodes)
{
	gb_graph *directories;
	gb_graph *folded = NULL;
	tree self = {0};
	int rc;

	GB_TRY(gb_rollup(out, files, 0));
	directories = *out;
	if (max_nodes == 0 || gb_graph_size(directories) <= max_nodes)
		return 0;
	*out = NULL;
	for (uint32_t node = 0; node < gb_graph_size(directories); node++)
		GB_STEP(add_folder(&self, &directories->nodes.items[node]));
	GB_STEP(open_largest(&self, max_nodes));
	GB_STEP(gb_graph_new(&folded));
	GB_STEP(add_nodes(folded, &self));
	GB_STEP(merge(folded, &self, directories));
	rc = gb_graph_size(folded) < gb_graph_size(directories);
	*out = folded;
	folded = NULL;
done:
	gb_graph_free(folded);
	gb_graph_free(directories);
	gb_table_release(&self.paths);
	GB_RELEASE(&self.folders);
	return rc;
}

#include "graph/rollup.h"

#include "util/path.h"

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
	uint32_t *directory_of = gb_calloc(files->nodes.count, sizeof *directory_of);
	gb_graph *directories = NULL;
	int rc;

	*out = NULL;
	GB_STEP(GB_ALLOCATED(directory_of));
	GB_STEP(gb_graph_new(&directories));
	GB_STEP(add_directories(directory_of, directories, files, depth));
	for (size_t i = 0; i < files->edges.count; i++) {
		const uint32_t from = directory_of[files->edges.items[i].from];
		const uint32_t to = directory_of[files->edges.items[i].to];

		if (from != to && from != GB_NONE && to != GB_NONE)
			GB_STEP(gb_graph_add_edge(directories, (gb_edge){.from = from, .to = to, .count = 1}));
	}
	GB_STEP(gb_graph_seal(directories));
	*out = directories;
	directories = NULL;
done:
	gb_graph_free(directories);
	free(directory_of);
	return rc;
}

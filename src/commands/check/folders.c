#include "commands/check/folders.h"

#include "graph/rollup.h"
#include "util/text.h"

#include <limits.h>
#include <string.h>

int gb_folder_choice_parse(gb_folder_choice *out, gb_arena *strings, const char *value,
                           gb_error *err)
{
	for (const char *rest = value; rest != NULL;) {
		char *part;

		GB_TRY(GB_ALLOCATED(part = gb_next_part(strings, &rest, ',')));
		/* With its slash, a pattern would match what lies in the folder and not the folder. */
		for (size_t size = strlen(part); *part != '!' && size > 1 && part[size - 1] == '/';)
			part[--size] = '\0';
		if (strcmp(part, GB_ROOT_DIRECTORY) == 0)
			out->with_root = true;
		else
			GB_TRY(gb_patterns_parse(&out->patterns, strings, part, err));
	}
	return GB_OK;
}

static size_t first_match_size(const char *pattern, const char *path)
{
	char folder[PATH_MAX];

	if (!gb_node_pattern_matches(pattern, path))
		return 0;
	for (size_t size = 0; path[size] != '\0' && size < sizeof folder; size++) {
		folder[size] = '\0';
		if (path[size] == '/' && gb_pattern_matches(pattern, folder))
			return size;
		folder[size] = path[size];
	}
	return gb_ends_with(pattern, "*") ? 0 : strlen(path);
}

size_t gb_named_folder_size(const gb_pathspec *patterns, const char *path)
{
	size_t deepest = 0;

	for (size_t i = 0; i < patterns->include.count; i++) {
		const size_t size = first_match_size(patterns->include.items[i], path);

		deepest = GB_MAX(deepest, size);
	}
	return gb_node_patterns_match(&patterns->exclude, path) ? 0 : deepest;
}

bool gb_folder_of(gb_buf *out, const gb_folder_choice *choice, const char *name)
{
	if (*name == '<' || gb_node_patterns_match(&choice->patterns.exclude, name))
		return false;
	if (!gb_folders_are_named(choice) || (choice->with_root && strchr(name, '/') == NULL)) {
		gb_rollup_directory(out, name, choice->depth);
		return true;
	}
	gb_buf_truncate(out, 0);
	gb_buf_add(out, name, gb_named_folder_size(&choice->patterns, name));
	return out->size > 0;
}

static int fill(gb_folder_graph *out, gb_strings *names, const gb_graph *files,
                const gb_folder_choice *choice, gb_edge_filter filter)
{
	gb_buf name = {0};
	int rc = GB_OK;

	for (uint32_t file = 0; file < gb_graph_size(files); file++) {
		out->of_file[file] = GB_NONE;
		if (gb_folder_of(&name, choice, gb_graph_name(files, file)))
			GB_STEP(gb_graph_add_node(&out->of_file[file], out->graph, gb_buf_text(&name), 0));
	}
	GB_STEP(gb_buf_status(&name));
	for (uint32_t folder = 0; folder < gb_graph_size(out->graph); folder++)
		GB_STEP(GB_PUSH(names, gb_graph_name(out->graph, folder)));
	for (size_t i = 0; i < files->edges.count; i++) {
		const gb_edge *include = &files->edges.items[i];
		const gb_edge edge = {.from = out->of_file[include->from],
		                      .to = out->of_file[include->to],
		                      .count = 1,
		                      .flags = include->flags & GB_EDGE_GUESSED};

		if (edge.from != edge.to && edge.from != GB_NONE && edge.to != GB_NONE &&
		    gb_edge_filter_accepts(filter, include))
			GB_STEP(gb_graph_add_edge(out->graph, edge));
	}
done:
	gb_buf_release(&name);
	return rc;
}

int gb_folder_graph_make(gb_folder_graph *out, const gb_graph *files,
                         const gb_folder_choice *choice, gb_edge_filter filter)
{
	gb_strings names = {0}; /* by the folders' numbers before sealing */
	int rc;

	*out = (gb_folder_graph){0};
	GB_TRY(GB_ALLOCATED(out->of_file = gb_calloc(files->nodes.count, sizeof *out->of_file)));
	GB_TRY(gb_graph_new(&out->graph));
	rc = gb_graph_finish(&out->graph, fill(out, &names, files, choice, filter));
	for (uint32_t file = 0; rc >= 0 && file < gb_graph_size(files); file++)
		if (out->of_file[file] < names.count)
			out->of_file[file] = gb_graph_find(out->graph, names.items[out->of_file[file]]);
	GB_RELEASE(&names);
	return rc;
}

void gb_folder_graph_release(gb_folder_graph *folders)
{
	gb_graph_free(folders->graph);
	free(folders->of_file);
	*folders = (gb_folder_graph){0};
}

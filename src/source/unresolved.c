/* The list of includes that lead to no certain file. */
#include "source/internal.h"

static int list_candidates(gb_unresolved *out, gb_arena *strings, gb_live_graph *project,
                           const gb_include *include)
{
	const gb_ids *candidates = &project->resolver.candidates;
	gb_resolution resolution;
	const char **names;

	GB_TRY(gb_live_graph_resolve(&resolution, project, include));
	GB_TRY(GB_ALLOCATED(names = gb_arena_alloc(strings, candidates->count, sizeof *names)));
	for (size_t i = 0; i < candidates->count; i++)
		names[i] = gb_live_graph_name(project, candidates->items[i]);
	gb_sort(names, candidates->count, sizeof *names, gb_compare_strings);
	for (size_t i = 0; i < candidates->count; i++)
		if (i == 0 || strcmp(names[i], names[out->candidate_count - 1]) != 0)
			GB_TRY(
			    GB_ALLOCATED(names[out->candidate_count++] = gb_arena_strdup(strings, names[i])));
	out->candidates = names;
	return GB_OK;
}

static int list_link(gb_unresolved_list *out, gb_live_graph *project,
                     const gb_counted_include *link)
{
	gb_unresolved entry = {
	    .file = gb_arena_strdup(&out->strings, gb_live_graph_name(project, link->include.includer)),
	    .line = link->line,
	    .reason = link->ambiguous ? GB_UNRESOLVED_AMBIGUOUS : GB_UNRESOLVED_MACRO,
	    .spelling = gb_arena_strdup(&out->strings, link->include.spelling)};

	if (entry.file == NULL || entry.spelling == NULL)
		return GB_ENOMEM;
	if (link->ambiguous)
		GB_TRY(list_candidates(&entry, &out->strings, project, &link->include));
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

int gb_live_graph_unresolved(gb_unresolved_list *out, gb_live_graph *project)
{
	for (uint32_t node = 0; node < gb_live_graph_size(project); node++) {
		const gb_live_file *file = gb_live_file_at(project, node);

		if (!file->member || !file->doubtful)
			continue;
		GB_TRY(gb_live_graph_link(project, node));
		for (size_t i = 0; i < project->links.count; i++)
			if (gb_include_is_doubtful(&project->links.items[i]))
				GB_TRY(list_link(out, project, &project->links.items[i]));
	}
	GB_SORT(&out->includes, compare_entries);
	return GB_OK;
}

void gb_unresolved_list_release(gb_unresolved_list *list)
{
	GB_RELEASE(&list->includes);
	gb_arena_release(&list->strings);
}

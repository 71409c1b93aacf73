/* The last step of settling: compare the files that were touched with what they were. */
#include "source/internal.h"

/* Appends the edges of `a` whose target is none of `b`'s. */
static int subtract(gb_edges *out, gb_live_graph *project, const gb_edge *a, size_t a_count,
                    const gb_edge *b, size_t b_count)
{
	const uint64_t in_b = ++project->marks;

	for (size_t i = 0; i < b_count; i++)
		gb_live_file_at(project, b[i].to)->mark = in_b;
	for (size_t i = 0; i < a_count; i++)
		if (gb_live_file_at(project, a[i].to)->mark != in_b)
			GB_TRY(GB_PUSH(out, a[i]));
	return GB_OK;
}

static bool has_same_edges(const gb_past_file *past, const gb_live_file *file)
{
	if (past->edge_count != file->edge_count)
		return false;
	for (uint32_t i = 0; i < file->edge_count; i++) {
		const gb_edge *a = &past->edges[i];
		const gb_edge *b = &file->edges[i];

		if (a->to != b->to || a->line != b->line || a->flags != b->flags ||
		    (a->spelling != b->spelling && strcmp(a->spelling, b->spelling) != 0))
			return false;
	}
	return true;
}

static int compare_file(gb_live_graph *project, const gb_past_file *past)
{
	const gb_live_file *file = gb_live_file_at(project, past->node);
	const bool relinked = past->replaced && !has_same_edges(past, file);
	gb_live_graph_update *delta = &project->delta;

	if (relinked) {
		GB_TRY(subtract(&delta->added, project, file->edges, file->edge_count, past->edges,
		                past->edge_count));
		GB_TRY(subtract(&delta->removed, project, past->edges, past->edge_count, file->edges,
		                file->edge_count));
	}
	if (relinked || past->member != file->member ||
	    (file->member && (past->flags != file->flags || past->size != file->size)))
		return GB_PUSH(&delta->files, past->node);
	return GB_OK;
}

int gb_live_graph_make_delta(gb_live_graph *project)
{
	project->delta.added.count = 0;
	project->delta.removed.count = 0;
	project->delta.files.count = 0;
	for (size_t i = 0; i < project->past.count; i++)
		GB_TRY(compare_file(project, &project->past.items[i]));
	return GB_OK;
}

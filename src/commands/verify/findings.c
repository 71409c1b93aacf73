#include "commands/verify/findings.h"

int gb_verification_keep(gb_verification *verification, const char **text)
{
	if (*text == NULL)
		return GB_OK;
	return GB_ALLOCATED(*text = gb_table_intern(&verification->strings, *text));
}

int gb_verification_keep_edge(gb_verification *verification, gb_dependency *edge)
{
	GB_TRY(gb_verification_keep(verification, &edge->file));
	GB_TRY(gb_verification_keep(verification, &edge->from));
	GB_TRY(gb_verification_keep(verification, &edge->file));
	return gb_verification_keep(verification, &edge->to);
}

static int keep_edges(gb_verification *out, gb_dependencies *edges)
{
	GB_SORT(edges, gb_compare_dependencies);
	for (size_t i = 0; i < edges->count; i++)
		GB_TRY(gb_verification_keep_edge(out, &edges->items[i]));
	return GB_OK;
}

int gb_verification_add(gb_verification *out, gb_stale_graph *stale)
{
	GB_TRY(gb_verification_keep(out, &stale->path));
	GB_TRY(gb_verification_keep(out, &stale->subject));
	GB_TRY(keep_edges(out, &stale->missing));
	GB_TRY(keep_edges(out, &stale->extra));
	GB_TRY(GB_PUSH(&out->stale, *stale));
	*stale = (gb_stale_graph){0};
	return GB_OK;
}

gb_dependency *gb_find_same_edge(const gb_dependencies *sorted, const gb_dependency *edge)
{
	/* Only a directory edge can be in both lists as one edge, drawn with another count. */
	if (sorted->count == 0 || edge->count == 0)
		return NULL;
	return bsearch(edge, sorted->items, sorted->count, sizeof *edge, gb_compare_dependencies);
}

void gb_stale_graph_release(gb_stale_graph *stale)
{
	GB_RELEASE(&stale->missing);
	GB_RELEASE(&stale->extra);
	GB_RELEASE(&stale->causes);
}

void gb_verification_release(gb_verification *verification)
{
	for (size_t i = 0; i < verification->stale.count; i++)
		gb_stale_graph_release(&verification->stale.items[i]);
	GB_RELEASE(&verification->stale);
	GB_RELEASE(&verification->sites);
	gb_table_release(&verification->strings);
}

#include "output/pictures/change.h"

#include "output/pictures/captions.h"

static gb_mark mark_of(uint32_t flags, gb_mark otherwise)
{
	if ((flags & GB_OVERLAY_ADDED) != 0)
		return GB_MARK_ADDED;
	if ((flags & GB_OVERLAY_REMOVED) != 0)
		return GB_MARK_REMOVED;
	return (flags & GB_OVERLAY_CHANGED) != 0 ? GB_MARK_CHANGED : otherwise;
}

static int mark_node(gb_layout_node *box, gb_layout_input *picture, const gb_graph *overlay,
                     const gb_graph_pair *change)
{
	const char **tooltip = &box->anchor.tooltip;

	box->mark =
	    mark_of(overlay->nodes.items[gb_graph_find(overlay, box->name)].flags, GB_MARK_NONE);
	if (box->mark == GB_MARK_CHANGED)
		return gb_caption_add(tooltip, picture, "was %s",
		                      gb_graph_pair_old_name(change, box->name));
	if (box->mark == GB_MARK_REMOVED)
		box->anchor.url = NULL;
	if (box->mark == GB_MARK_NONE)
		return GB_OK;
	return gb_caption_add(tooltip, picture, "%s", box->mark == GB_MARK_ADDED ? "added" : "removed");
}

static int show_old_count(gb_layout_edge *arrow, gb_layout_input *picture,
                          const gb_graph_pair *change)
{
	const gb_graph *graph = change->old_graph;
	const gb_edge *before = gb_graph_find_edge(
	    graph, gb_graph_find(graph, gb_graph_pair_old_name(change, gb_arrow_from(picture, arrow))),
	    gb_graph_find(graph, gb_graph_pair_old_name(change, gb_arrow_to(picture, arrow))));

	if (before == NULL)
		return GB_OK;
	return GB_ALLOCATED(arrow->count = gb_arena_printf(&picture->strings, "%u\xE2\x86\x92%u",
	                                                   before->count, arrow->edge->count));
}

static int mark_edge(gb_layout_edge *arrow, gb_layout_input *picture, const gb_graph_pair *change,
                     const gb_writer *writer, gb_error *err)
{
	const gb_delta *delta = &change->diff->delta;
	const char *from = gb_arrow_from(picture, arrow);
	const char *to = gb_arrow_to(picture, arrow);
	const gb_dependency *listed;
	bool added;

	arrow->mark = mark_of(arrow->edge->flags, GB_MARK_CONTEXT);
	if (arrow->mark == GB_MARK_CHANGED)
		GB_TRY(show_old_count(arrow, picture, change));
	GB_TRY(gb_caption_edge(arrow, picture));
	added = arrow->mark == GB_MARK_ADDED;
	if (!added && arrow->mark != GB_MARK_REMOVED)
		return GB_OK;
	listed = added ? gb_dependencies_find(&delta->added, from, to)
	               : gb_dependencies_find(&delta->removed, gb_graph_pair_old_name(change, from),
	                                      gb_graph_pair_old_name(change, to));
	if (listed == NULL || listed->commit == NULL)
		return gb_caption_add(&arrow->anchor.tooltip, picture, "%s", added ? "added" : "removed");
	return gb_caption_commit(&arrow->anchor, picture, writer, added ? "added by" : "removed by",
	                         listed->commit, err);
}

static int add_legend(gb_layout_input *picture)
{
	const char *texts[] = {[GB_MARK_ADDED] = "added",
	                       [GB_MARK_REMOVED] = "removed",
	                       [GB_MARK_CHANGED] = "renamed",
	                       [GB_MARK_CONTEXT] = "unchanged"};
	bool used[GB_COUNT_OF(texts)] = {false};
	bool renamed = false;

	for (size_t i = 0; i < picture->edges.count; i++)
		used[picture->edges.items[i].mark] = true;
	for (size_t i = 0; i < picture->nodes.count; i++)
		renamed |= picture->nodes.items[i].mark == GB_MARK_CHANGED;
	if (used[GB_MARK_CHANGED])
		texts[GB_MARK_CHANGED] = renamed ? "renamed, or count changed" : "count changed";
	for (size_t i = 0; i < picture->nodes.count; i++)
		used[picture->nodes.items[i].mark] = true;
	for (gb_mark mark = GB_MARK_ADDED; mark <= GB_MARK_CONTEXT; mark++) {
		if (used[mark])
			GB_TRY(GB_PUSH(&picture->legend, (gb_legend_entry){.text = texts[mark], .mark = mark}));
	}
	return GB_OK;
}

int gb_layout_mark_change(gb_layout_input *picture, const gb_graph *overlay,
                          const gb_graph_pair *change, const gb_writer *writer, gb_error *err)
{
	picture->counts = GB_COUNTS_MIDWAY;
	for (size_t i = 0; i < picture->nodes.count; i++)
		GB_TRY(mark_node(&picture->nodes.items[i], picture, overlay, change));
	for (size_t i = 0; i < picture->edges.count; i++)
		GB_TRY(mark_edge(&picture->edges.items[i], picture, change, writer, err));
	return add_legend(picture);
}

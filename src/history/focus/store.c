/*
 * A focused timeline has no live graph to take along, so it need not go from one commit to the next
 * in time. Each moment is a difference from any earlier one, as a rule from a child's:
 *
 *     moment   1    2    3    4         5    6
 *     commit   tip  c    M    b         z    y        5 is made from 3, as z is a parent of M.
 *
 * A lookup at 6 tries the run 5 to 6, and then 1 to 3.
 */
#include "history/focus/store.h"

#include "source/language.h"

#include <string.h>

uint32_t gb_focus_look_up(const gb_focus *focus, const gb_periods *periods, uint32_t moment)
{
	size_t end = periods->count;

	while (moment > 0 && end > 0) {
		const gb_moment_run run = focus->runs.items[moment];
		size_t at = end;

		if (periods->items[end - 1].moment > moment)
			GB_BISECT(at, end, periods->items[at].moment <= moment);
		if (at > 0 && periods->items[at - 1].moment >= run.first)
			return periods->items[at - 1].version;
		end = at;
		moment = run.base;
	}
	return GB_NONE;
}

const gb_version *gb_focus_entry(const gb_timeline *timeline, uint32_t moment, uint32_t node)
{
	const uint32_t number =
	    gb_focus_look_up(timeline->focus, &timeline->tracks.items[node].periods, moment);

	return number != GB_NONE ? (const void *)gb_table_key(&timeline->versions, number) : NULL;
}

int gb_focus_put(gb_timeline *timeline, uint32_t node, uint32_t moment, bool with_content)
{
	const gb_version *version = gb_focus_entry(timeline, moment, node);
	gb_entry entry = {.kind = version != NULL ? GB_ENTRY_FILE : GB_ENTRY_ABSENT};

	if (version != NULL && version->flags == GB_VERSION_SUBMODULE)
		entry.kind = GB_ENTRY_SUBMODULE;
	else if (version != NULL && version->flags == GB_VERSION_LINK)
		entry = (gb_entry){GB_ENTRY_SYMLINK, version->blob};
	else if (version != NULL && with_content)
		entry.id = version->blob;
	return gb_live_graph_put_node(timeline->live, node, &entry);
}

int gb_focus_name(uint32_t *out, gb_focus *focus, const char *path)
{
	gb_buf *text = &focus->text;
	size_t end = strlen(path);
	size_t start;

	while (end > 0 && strchr("/\\", path[end - 1]) != NULL)
		end--;
	for (start = end; start > 0 && strchr("/\\", path[start - 1]) == NULL;)
		start--;
	if (!gb_is_template_path(text, path + start)) {
		gb_buf_truncate(text, 0);
		gb_buf_add(text, path + start, end - start);
	}
	GB_TRY(gb_buf_status(text));
	for (size_t i = 0; i < text->size; i++)
		if (text->data[i] >= 'A' && text->data[i] <= 'Z')
			text->data[i] |= 0x20;
	GB_TRY(gb_table_add(out, &focus->base_names, gb_buf_text(text), text->size));
	return *out < focus->names.count ? GB_OK : GB_PUSH(&focus->names, (gb_base_name){0});
}

int gb_focus_name_of_node(uint32_t *out, gb_timeline *timeline, uint32_t node)
{
	uint32_t *name = &timeline->focus->paths.items[node].name;

	if (*name == 0)
		GB_TRY(gb_focus_name(name, timeline->focus, gb_live_graph_node(timeline->live, node).name));
	*out = *name;
	return GB_OK;
}

int gb_focus_grow(gb_timeline *timeline)
{
	gb_focus *focus = timeline->focus;

	while (focus->paths.count < gb_live_graph_size(timeline->live)) {
		const char *name = gb_live_graph_node(timeline->live, (uint32_t)focus->paths.count).name;

		GB_TRY(GB_PUSH(&timeline->tracks, (gb_track){0}));
		GB_TRY(GB_PUSH(&focus->paths, (gb_focused_path){.is_excluded = gb_sources_excludes(
		                                                    timeline->sources, name)}));
	}
	return GB_OK;
}

void gb_focus_free(gb_focus *focus)
{
	if (focus == NULL)
		return;
	for (size_t i = 0; i < focus->names.count; i++) {
		GB_RELEASE(&focus->names.items[i].events);
		GB_RELEASE(&focus->names.items[i].aliases);
		GB_RELEASE(&focus->names.items[i].watchers);
	}
	GB_RELEASE(&focus->names);
	GB_RELEASE(&focus->runs);
	GB_RELEASE(&focus->paths);
	GB_RELEASE(&focus->events);
	GB_RELEASE(&focus->wanted);
	GB_RELEASE(&focus->changed);
	gb_graph_free(focus->graph);
	gb_table_release(&focus->base_names);
	gb_table_release(&focus->watches);
	gb_table_release(&focus->folders);
	gb_table_release(&focus->came_or_went);
	gb_buf_release(&focus->text);
	free(focus);
}

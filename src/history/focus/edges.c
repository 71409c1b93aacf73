/*
 * One file's edges at one commit. An include can only mean a path that ends in the same name, or
 * what a link leads to. So before the live graph is given the file, it is brought up to date for
 * the names that the file spells, and for links and submodules. Those paths go in without their
 * content. All its other paths stay as they were, or absent, which no answer can show.
 *
 * The events of a name form a tree, as the moments do. Only the paths on the way from the event
 * that was applied last to the commit's are put in again.
 */
#include "history/focus.h"

#include "history/focus/units.h"

enum {
	/* Beyond both of these, following each file on its own costs more than one tour for all. */
	FEW_FILES = 200,
	PATHS_PER_FILE = 40,
	MOST_EVALUATED_FILES = 100
};

static int open_focus(gb_timeline *timeline)
{
	uint32_t name;

	GB_TRY(GB_ALLOCATED(timeline->focus = calloc(1, sizeof *timeline->focus)));
	GB_TRY(GB_RESIZE(&timeline->focus->runs, 1));
	timeline->focus->evaluates = gb_source_options_evaluate(gb_sources_options(timeline->sources));
	if (timeline->focus->evaluates)
		gb_live_graph_read_on_demand(timeline->live);
	return gb_focus_name(&name, timeline->focus, "");
}

static size_t most_files(const gb_sources *sources)
{
	if (gb_source_options_evaluate(gb_sources_options(sources)))
		return MOST_EVALUATED_FILES;
	return GB_MAX(FEW_FILES, gb_sources_name_count(sources) / PATHS_PER_FILE);
}

int gb_focus_choose(gb_timeline **out, gb_timeline *whole, size_t file_count)
{
	const gb_source_options *options = gb_sources_options(whole->sources);

	*out = whole;
	if (whole->focus != NULL || options->classes || gb_source_options_are_doxygens(options) ||
	    file_count > most_files(whole->sources))
		return GB_OK;
	if (whole->focused == NULL) {
		GB_TRY(gb_timeline_new(&whole->focused, whole->sources));
		GB_TRY(open_focus(whole->focused));
	}
	*out = whole->focused;
	return GB_OK;
}

bool gb_timeline_is_focused(const gb_timeline *timeline)
{
	return timeline->focus != NULL;
}

static int want(gb_timeline *timeline, uint32_t name)
{
	gb_focus *focus = timeline->focus;

	if (focus->names.items[name].mark == timeline->mark)
		return GB_OK;
	focus->names.items[name].mark = timeline->mark;
	return GB_PUSH(&focus->wanted, name);
}

/* A detour is put in with its namesakes, so that each name's paths are all of one moment. */
static int apply_events(gb_timeline *timeline, uint32_t name, uint32_t moment)
{
	gb_focus *focus = timeline->focus;
	gb_base_name *item = &focus->names.items[name];
	const uint32_t last = gb_focus_look_up(focus, &item->events, moment);
	uint32_t ends[] = {item->applied, last != GB_NONE ? last : 0};

	item->applied = ends[1];
	while (ends[0] != ends[1]) {
		uint32_t *later = &ends[ends[1] > ends[0]];
		const gb_path_event event = focus->events.items[*later - 1];

		*later = event.previous;
		GB_TRY(name == GB_NAME_OF_DETOURS ? want(timeline, focus->paths.items[event.node].name)
		                                  : gb_focus_put(timeline, event.node, moment, false));
	}
	return GB_OK;
}

static int watch(gb_focus *focus, uint32_t name, uint32_t node)
{
	const uint32_t pair[] = {name, node};
	uint32_t id;
	const int added = gb_table_add(&id, &focus->watches, pair, sizeof pair);

	return added == 1 ? GB_PUSH(&focus->names.items[name].watchers, node) : added;
}

static int want_spelled_names(gb_timeline *timeline, uint32_t node, const gb_scan *scan)
{
	gb_focus *focus = timeline->focus;
	uint32_t name;

	timeline->mark++;
	focus->wanted.count = 0;
	GB_TRY(want(timeline, GB_NAME_OF_DETOURS));
	for (uint32_t i = 0; i < scan->count; i++) {
		GB_TRY(gb_focus_name(&name, focus, gb_scan_text(scan, &scan->directives[i])));
		GB_TRY(want(timeline, name));
	}
	for (size_t i = 0; i < focus->wanted.count; i++) {
		const gb_ids *aliases = &focus->names.items[focus->wanted.items[i]].aliases;

		GB_TRY(watch(focus, focus->wanted.items[i], node));
		for (size_t k = 0; k < aliases->count; k++)
			GB_TRY(want(timeline, aliases->items[k]));
	}
	GB_TRY(gb_focus_name_of_node(&name, timeline, node));
	return want(timeline, name);
}

static int scan_file(const gb_scan **out, gb_timeline *timeline, uint32_t node, const gb_oid *blob,
                     gb_error *err)
{
	GB_TRY(gb_sources_scan(out, timeline->sources, gb_timeline_name(timeline, node), blob, err));
	for (uint32_t i = 0; i < (*out)->count; i++)
		if ((*out)->directives[i].kind == GB_DIRECTIVE_INCLUDE &&
		    ((*out)->directives[i].flags & GB_INCLUDE_NAMED) != 0)
			return GB_EUNFOCUSED;
	return GB_OK;
}

static int resolve_file(const gb_version **out, gb_timeline *timeline, uint32_t node,
                        const gb_oid *blob, uint32_t moment, gb_error *err)
{
	gb_focus *focus = timeline->focus;
	const gb_scan *scan;

	GB_TRY(scan_file(&scan, timeline, node, blob, err));
	GB_TRY(want_spelled_names(timeline, node, scan));
	if (focus->held != 0)
		GB_TRY(gb_live_graph_put_node(timeline->live, focus->held - 1,
		                              &(gb_entry){.kind = GB_ENTRY_FILE}));
	for (size_t i = 0; i < focus->wanted.count; i++)
		GB_TRY(apply_events(timeline, focus->wanted.items[i], moment));
	focus->held = node + 1;
	GB_TRY(gb_live_graph_put_source(timeline->live, node, blob));
	GB_TRY(gb_live_graph_refresh(NULL, timeline->live, err));
	GB_TRY(gb_focus_grow(timeline));
	return gb_timeline_keep_version(out, timeline, node);
}

int gb_focus_version(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                     uint32_t node, gb_error *err)
{
	gb_focus *focus = timeline->focus;
	const gb_scan *scan;
	uint32_t moment;

	*out = gb_timeline_version(timeline, commit, node);
	if (*out == NULL || focus == NULL)
		return GB_OK;
	if (focus->evaluates) {
		GB_TRY(scan_file(&scan, timeline, node, &(*out)->blob, err));
		GB_TRY(watch(focus, GB_NAME_OF_DETOURS, node));
		return gb_focus_walk(out, timeline, commit, node, err);
	}
	moment = gb_timeline_record_of(timeline, commit)->moment;
	if (focus->paths.items[node].moment == moment) {
		*out = focus->paths.items[node].version;
		return GB_OK;
	}
	GB_TRY(resolve_file(out, timeline, node, &(*out)->blob, moment, err));
	focus->paths.items[node].moment = moment;
	focus->paths.items[node].version = *out;
	return GB_OK;
}

bool gb_focus_is_partial(const gb_timeline *timeline)
{
	return timeline->focus != NULL && timeline->focus->evaluates;
}

int gb_focus_edge(const gb_version **out, gb_timeline *timeline, const gb_commit *commit,
                  uint32_t from, uint32_t to, gb_error *err)
{
	GB_TRY(gb_focus_version(out, timeline, commit, from, err));
	if (*out == NULL || !gb_focus_is_partial(timeline))
		return GB_OK;
	return gb_focus_witness(out, timeline, commit, from, to, err);
}

int gb_focus_start_from(gb_timeline *timeline, const gb_commit *commit, uint32_t node,
                        gb_error *err)
{
	return gb_focus_is_partial(timeline) ? gb_focus_add_root(timeline, commit, node, err) : GB_OK;
}

int gb_focus_is_certain(const gb_timeline *timeline, uint32_t node, const gb_version *version)
{
	if (timeline->focus == NULL)
		return 1;
	return gb_sources_is_source(timeline->sources, gb_timeline_name(timeline, node),
	                            &version->blob);
}

static int add_watchers(gb_ids *out, const gb_focus *focus, uint32_t name)
{
	const gb_ids *watchers = &focus->names.items[name].watchers;

	for (size_t i = 0; i < watchers->count; i++)
		GB_TRY(GB_PUSH(out, watchers->items[i]));
	return GB_OK;
}

int gb_focus_touched(gb_ids *out, const gb_timeline *timeline, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(timeline, commit);
	const gb_focus *focus = timeline->focus;
	bool touches_all = record->moves_unlisted;

	out->count = 0;
	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];
		const uint32_t ends[] = {change->old_node, change->new_node};

		if (change->new_node != GB_NONE)
			GB_TRY(GB_PUSH(out, change->new_node));
		touches_all |= gb_focus_is_partial(timeline) &&
		               (ends[0] != ends[1] || focus->paths.items[ends[0]].was_entered);
		for (size_t k = 0; focus != NULL && ends[0] != ends[1] && k < GB_COUNT_OF(ends); k++)
			if (ends[k] != GB_NONE && focus->paths.items[ends[k]].name != GB_NAME_OF_DETOURS)
				GB_TRY(add_watchers(out, focus, focus->paths.items[ends[k]].name));
	}
	return touches_all && focus != NULL ? add_watchers(out, focus, GB_NAME_OF_DETOURS) : GB_OK;
}

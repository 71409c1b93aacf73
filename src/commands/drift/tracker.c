/*
 * graph/reach_totals.h keeps the sources and the bytes. Cycles are found again only around a
 * rewired file that was in one, or that now reaches one of its own dependants.
 */
#include "commands/drift/tracker.h"

#include "graph/cycles.h"
#include "graph/reach.h"

/* A step that rewires more than this, and more than an eighth of all files, is measured afresh. */
enum {
	MANY_FILES = 64
};

/* `sign` is 1 or -1. */
static void count_file(gb_tracker *self, uint32_t node, const gb_version *file, int sign)
{
	self->has_skips |= file != NULL && file->skips != NULL;
	if (file == NULL || !self->tracked[node].selected)
		return;
	self->totals.files += (uint64_t)sign;
	self->totals.units += (uint64_t)sign * gb_version_is_unit(file);
	self->totals.edges += (uint64_t)sign * file->arc_count;
}

static int put_outline(gb_tracker *self, uint32_t node)
{
	const gb_version *file = node != GB_NONE ? self->walk.files[node] : NULL;

	if (node == GB_NONE || !self->keeps_reach)
		return GB_OK;
	if (file == NULL)
		return gb_reach_totals_put(&self->reaches, node, (gb_outline){0});
	self->targets.count = 0;
	for (uint32_t i = 0; i < file->arc_count; i++) {
		if (self->walk.files[file->arcs[i].to] != NULL)
			GB_TRY(GB_PUSH(&self->targets, file->arcs[i].to));
	}
	return gb_reach_totals_put(
	    &self->reaches, node,
	    (gb_outline){.targets = self->targets.items,
	                 .skips = file->skips,
	                 .count = (uint32_t)self->targets.count,
	                 .size = self->tracked[node].selected ? file->size : 0,
	                 .roles = gb_version_is_unit(file) ? GB_ROLE_COUNTED : 0});
}

static int count_sources(gb_tracker *self)
{
	GB_TRY(gb_reach_totals_update(&self->reaches));
	self->totals.bytes = self->reaches.total;
	return GB_OK;
}

static uint32_t node_of(const gb_tracker *self, const gb_graph *graph, uint32_t graph_node)
{
	return gb_timeline_find(self->walk.timeline, gb_graph_name(graph, graph_node));
}

static void forget_cycle(gb_tracker *self, uint32_t node)
{
	self->totals.cycles -= self->tracked[node].counts_cycle;
	self->tracked[node].counts_cycle = self->tracked[node].in_cycle = false;
}

static int mark_cycles(gb_tracker *self, const gb_graph *graph)
{
	gb_components components;

	GB_TRY(gb_components_find(&components, graph, (gb_edge_filter){0}));
	for (size_t i = 0; i < components.cycles.count; i++) {
		const uint32_t cycle = components.cycles.items[i];
		bool counted = false;

		for (uint32_t k = components.start[cycle]; k < components.start[cycle + 1]; k++) {
			gb_tracked_file *file = &self->tracked[node_of(self, graph, components.members[k])];

			file->in_cycle = true;
			file->counts_cycle = file->selected && !counted;
			counted |= file->selected;
		}
		self->totals.cycles += counted;
	}
	gb_components_release(&components);
	return GB_OK;
}

/* With all that the tangled files reach, each cycle lies wholly inside or wholly outside. */
static int find_cycles_again(gb_tracker *self)
{
	const gb_graph_at now = {.files = self->walk.files, .timeline = self->walk.timeline};
	gb_graph *graph;
	int rc;

	if (self->tangled.count == 0)
		return GB_OK;
	gb_node_set_spread(&self->tangled, now);
	for (uint32_t i = 0; i < self->tangled.count; i++)
		forget_cycle(self, self->tangled.nodes.items[i]);
	GB_TRY(gb_node_set_graph(&graph, &self->tangled, now));
	rc = mark_cycles(self, graph);
	gb_graph_free(graph);
	return rc;
}

static void set_first_reach(gb_tracker *self, uint32_t node, uint64_t reach)
{
	if (self->tracked[node].first_commit != NULL)
		return;
	self->tracked[node].first_commit = self->walk.commit;
	self->tracked[node].first_reach = (uint32_t)reach;
	self->tracked[node].first_node = node;
}

static int measure_afresh(gb_tracker *self)
{
	gb_graph *graph = NULL;
	uint64_t *reach = NULL;
	int rc;

	GB_STEP(gb_timeline_graph(&graph, self->walk.timeline, self->walk.commit));
	if (self->keeps_reach)
		GB_STEP(gb_reach_measure(&reach, graph, GB_MEASURE_FILES));
	for (uint32_t node = 0; node < self->walk.node_count; node++)
		forget_cycle(self, node);
	for (uint32_t i = 0; reach != NULL && i < gb_graph_size(graph); i++) {
		if (!gb_graph_has_flag(graph, i, GB_NODE_EXTERNAL))
			set_first_reach(self, node_of(self, graph, i), reach[i]);
	}
	rc = mark_cycles(self, graph);
done:
	free(reach);
	gb_graph_free(graph);
	return rc;
}

static void follow_rewiring(gb_tracker *self, uint32_t node)
{
	const gb_ids *dependants = &self->walk.dependants[node];
	const gb_version *file = self->walk.files[node];

	if (self->keeps_reach && file != NULL && self->tracked[node].first_commit == NULL) {
		gb_node_set_reach(&self->after, self->walk.files, node, file->skips);
		set_first_reach(self, node, self->after.count - 1);
	}
	if (dependants->count > 0)
		gb_node_set_reach(&self->after, self->walk.files, node, NULL);
	for (size_t i = 0; i < dependants->count; i++) {
		if (self->after.has.items[dependants->items[i]])
			gb_node_set_add(&self->tangled, node);
	}
	if (!self->tracked[node].in_cycle)
		return;
	gb_node_set_reach(&self->before, self->old_files, node, NULL);
	for (uint32_t i = 0; i < self->before.count; i++) {
		if (self->tracked[self->before.nodes.items[i]].in_cycle)
			gb_node_set_add(&self->tangled, self->before.nodes.items[i]);
	}
}

/* Files may swap names in one commit, so all are read before any is written. */
static int carry_over_renames(gb_tracker *self)
{
	const gb_forward_walk *walk = &self->walk;
	gb_tracked_file *old = gb_calloc(walk->change_count, sizeof *old);

	GB_TRY(GB_ALLOCATED(old));
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].old_node != GB_NONE)
			old[i] = self->tracked[walk->changes[i].old_node];
	}
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].new_node == GB_NONE)
			continue;
		self->tracked[walk->changes[i].new_node].first_commit = old[i].first_commit;
		self->tracked[walk->changes[i].new_node].first_reach = old[i].first_reach;
		self->tracked[walk->changes[i].new_node].first_node = old[i].first_node;
	}
	free(old);
	return GB_OK;
}

static void note_changes(gb_tracker *self)
{
	const gb_forward_walk *walk = &self->walk;

	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->before == NULL)
			continue;
		count_file(self, change->old_node, change->before, -1);
		self->tracked[change->old_node].new_node = change->new_node;
		if (!gb_versions_share_targets(change->before, walk->files[change->old_node]))
			gb_node_set_add(&self->rewired, change->old_node);
	}
	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->after == NULL)
			continue;
		if (change->old_node != change->new_node)
			self->tracked[change->new_node].selected = self->arrivals.items[--self->arrivals.count];
		count_file(self, change->new_node, change->after, 1);
		self->tracked[change->new_node].old_node = change->old_node;
		if (change->old_node != change->new_node)
			gb_node_set_add(&self->rewired, change->new_node);
	}
}

static void settle(gb_tracker *self, uint32_t node)
{
	if (node == GB_NONE)
		return;
	self->old_files[node] = self->walk.files[node];
	self->tracked[node].new_node = self->tracked[node].old_node = node;
}

static void leave_step(gb_tracker *self)
{
	for (size_t i = 0; i < self->walk.change_count; i++) {
		settle(self, self->walk.changes[i].old_node);
		settle(self, self->walk.changes[i].new_node);
	}
	gb_node_set_clear(&self->rewired);

	gb_node_set_clear(&self->tangled);
}

static int update_totals(gb_tracker *self)
{
	note_changes(self);
	GB_TRY(carry_over_renames(self));
	for (size_t i = 0; i < self->walk.change_count; i++) {
		const gb_file_change *change = &self->walk.changes[i];

		GB_TRY(put_outline(self, change->new_node));
		if (change->old_node != change->new_node)
			GB_TRY(put_outline(self, change->old_node));
	}
	GB_TRY(count_sources(self));
	if (self->rewired.count > MANY_FILES && self->rewired.count > self->walk.file_count / 8)
		return measure_afresh(self);

	for (uint32_t i = 0; i < self->rewired.count; i++)
		follow_rewiring(self, self->rewired.nodes.items[i]);
	return find_cycles_again(self);
}

int gb_tracker_next(gb_tracker *tracker)
{
	int stepped;

	leave_step(tracker);
	stepped = gb_forward_walk_next(&tracker->walk);
	if (stepped > 0)
		GB_TRY(update_totals(tracker));
	return stepped;
}

/* Goes back through the steps, so that a file is selected under its earlier names too. */
static int select_files(gb_tracker *self, const gb_pathspec *paths)
{
	const gb_timeline *timeline = self->walk.timeline;
	gb_tracked_file *tracked = self->tracked;

	for (uint32_t node = 0; node < self->walk.node_count; node++)
		tracked[node].selected = gb_pathspec_matches(paths, gb_timeline_name(timeline, node));
	for (size_t step = self->walk.commits.count; step-- > 0;) {
		size_t count;
		const gb_file_change *changes =
		    gb_timeline_changes(&count, timeline, self->walk.commits.items[step]);
		size_t arrival = self->arrivals.count;

		for (size_t i = count; i-- > 0;) {
			const uint32_t node = changes[i].new_node;

			if (node == GB_NONE || node == changes[i].old_node)
				continue;
			GB_TRY(GB_PUSH(&self->arrivals, tracked[node].selected));
			tracked[node].selected = gb_pathspec_matches(paths, gb_timeline_name(timeline, node));
		}
		for (size_t i = count; i-- > 0;) {
			if (changes[i].new_node != GB_NONE && changes[i].new_node != changes[i].old_node &&
			    self->arrivals.items[arrival++] && changes[i].old_node != GB_NONE)
				tracked[changes[i].old_node].selected = true;
		}
	}
	return GB_OK;
}

int gb_tracker_start(gb_tracker *out, gb_timeline *timeline, gb_range range,
                     const gb_pathspec *paths, bool keeps_reach, gb_error *err)
{
	gb_node_set *sets[] = {&out->rewired, &out->tangled, &out->before, &out->after, &out->other};
	uint32_t count;

	*out = (gb_tracker){.keeps_reach = keeps_reach};
	GB_TRY(gb_forward_walk_start(&out->walk, timeline, range, err));
	count = out->walk.node_count;
	for (size_t i = 0; i < GB_COUNT_OF(sets); i++)
		GB_TRY(gb_node_set_reserve(sets[i], gb_timeline_node_count(timeline)));
	GB_TRY(GB_ALLOCATED(out->old_files = gb_calloc(count, sizeof *out->old_files)));
	GB_TRY(GB_ALLOCATED(out->tracked = gb_calloc(count, sizeof *out->tracked)));
	GB_TRY(gb_reach_totals_reserve(&out->reaches, keeps_reach ? count : 0));
	GB_TRY(select_files(out, paths));
	for (uint32_t node = 0; node < count; node++) {
		settle(out, node);
		count_file(out, node, out->walk.files[node], 1);
		GB_TRY(put_outline(out, node));
	}
	GB_TRY(count_sources(out));
	return measure_afresh(out);
}

void gb_tracker_release(gb_tracker *tracker)
{
	gb_forward_walk_release(&tracker->walk);
	free((void *)tracker->old_files);
	free(tracker->tracked);
	gb_reach_totals_release(&tracker->reaches);
	GB_RELEASE(&tracker->targets);
	GB_RELEASE(&tracker->arrivals);
	gb_node_set_release(&tracker->rewired);

	gb_node_set_release(&tracker->tangled);
	gb_node_set_release(&tracker->before);
	gb_node_set_release(&tracker->after);
	gb_node_set_release(&tracker->other);
}

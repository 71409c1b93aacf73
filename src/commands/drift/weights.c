#include "commands/drift/weights.h"

#include "source/sources.h"

static bool selects_only_headers(const gb_pathspec *paths, const gb_graph *graph)
{
	if (paths->include.count == 0)
		return false;
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (gb_graph_has_flag(graph, node, GB_NODE_UNIT) &&
		    gb_pathspec_matches(paths, gb_graph_name(graph, node)))
			return false;
	}
	return true;
}

bool gb_weight_walk_counts(const gb_weight_walk *self, uint32_t node)
{
	const gb_version *file = self->tracker->walk.files[node];

	return file != NULL && self->tracker->tracked[node].selected &&
	       (self->weighs_headers || gb_version_is_unit(file));
}

static int add_slot(gb_weight_walk *self, uint32_t node)
{
	GB_TRY(gb_weigher_add_slot(&self->slots.items[node], self->weigher));
	return GB_RESIZE(&self->rebuilds, (size_t)self->slots.items[node] + 1);
}

/* Every file has its slot by now, so a target without one is an outside header. */
static int put_outside_targets(gb_weight_walk *self, const gb_version *file)
{
	for (uint32_t i = 0; i < file->arc_count; i++) {
		const uint32_t node = file->arcs[i].to;

		if (self->slots.items[node] != GB_NONE)
			continue;
		GB_TRY(add_slot(self, node));
		GB_TRY(
		    gb_weigher_put(self->weigher, self->slots.items[node],
		                   &(gb_node){.name = gb_timeline_name(self->tracker->walk.timeline, node),
		                              .flags = GB_NODE_EXTERNAL},
		                   NULL, false));
	}
	return GB_OK;
}

static int put_file(gb_weight_walk *self, uint32_t node)
{
	const gb_version *file = self->tracker->walk.files[node];

	GB_TRY(put_outside_targets(self, file));
	for (uint32_t i = 0; i < file->arc_count; i++)
		GB_TRY(gb_weigher_add_edge(self->weigher, self->slots.items[file->arcs[i].to],
		                           file->arcs[i].flags));
	return gb_weigher_put(self->weigher, self->slots.items[node],
	                      &(gb_node){.name = gb_timeline_name(self->tracker->walk.timeline, node),
	                                 .flags = file->flags,
	                                 .code = file->code,
	                                 .skips = file->skips},
	                      self->slots.items, gb_weight_walk_counts(self, node));
}

int gb_weight_walk_start(gb_weight_walk *out, const gb_tracker *tracker, const gb_graph *tip,
                         const gb_pathspec *paths)
{
	const gb_forward_walk *walk = &tracker->walk;

	*out = (gb_weight_walk){.tracker = tracker, .weighs_headers = selects_only_headers(paths, tip)};
	GB_TRY(gb_weigher_new(&out->weigher, gb_sources_outside(gb_timeline_sources(walk->timeline)),
	                      gb_lead_of_c(tip)));
	for (uint32_t node = 0; node < walk->node_count; node++) {
		GB_TRY(GB_PUSH(&out->slots, GB_NONE));
		if (walk->files[node] != NULL)
			GB_TRY(add_slot(out, node));
	}
	for (uint32_t node = 0; node < walk->node_count; node++) {
		if (walk->files[node] != NULL)
			GB_TRY(put_file(out, node));
	}
	return gb_weigher_update(out->weigher);
}

/* Files may swap names in one commit, so all slots are taken before any is given. */
static int move_slots(gb_weight_walk *self)
{
	const gb_forward_walk *walk = &self->tracker->walk;

	self->scratch.count = 0;
	for (size_t i = 0; i < walk->change_count; i++) {
		const uint32_t node = walk->changes[i].old_node;

		GB_TRY(GB_PUSH(&self->scratch, node != GB_NONE ? self->slots.items[node] : GB_NONE));
		if (node != GB_NONE)
			self->slots.items[node] = GB_NONE;
	}
	for (size_t i = 0; i < walk->change_count; i++) {
		const uint32_t node = walk->changes[i].new_node;
		const uint32_t slot = self->scratch.items[i];

		if (node == GB_NONE)
			GB_TRY(gb_weigher_put(self->weigher, slot, NULL, NULL, false));
		else if (slot == GB_NONE)
			GB_TRY(add_slot(self, node));
		else
			self->slots.items[node] = slot;
	}
	return GB_OK;
}

static int put_change(gb_weight_walk *self, const gb_file_change *change)
{
	const gb_tracker *tracker = self->tracker;
	const gb_ids *dependants = &tracker->walk.dependants[change->new_node];

	/* An unchanged include leads to another file if that has taken over the name. */
	if (change->old_node != change->new_node && tracker->old_files[change->new_node] != NULL) {
		for (size_t i = 0; i < dependants->count; i++)
			GB_TRY(put_file(self, dependants->items[i]));
	}
	return put_file(self, change->new_node);
}

static int count_rebuilds(gb_weight_walk *self)
{
	const gb_forward_walk *walk = &self->tracker->walk;
	gb_ids *edited = &self->scratch;

	edited->count = self->rebuilt.count = 0;
	for (size_t i = 0; i < walk->change_count; i++) {
		const gb_file_change *change = &walk->changes[i];

		if (change->before != NULL && change->after != NULL && !gb_version_is_unit(change->after) &&
		    !gb_oid_equal(&change->before->blob, &change->after->blob))
			GB_TRY(GB_PUSH(edited, self->slots.items[change->new_node]));
	}
	GB_TRY(GB_RESIZE(&self->rebuilt, edited->count));
	GB_TRY(gb_weigher_rebuilt(self->rebuilt.items, self->weigher, edited->items, edited->count));
	for (size_t i = 0; i < edited->count; i++) {
		self->rebuilds.items[edited->items[i]].changes++;
		self->rebuilds.items[edited->items[i]].weight += self->rebuilt.items[i];
	}
	return GB_OK;
}

static void complete_include(gb_weight_change *change, const gb_tracker *tracker)
{
	const gb_timeline *timeline = tracker->walk.timeline;
	const uint32_t from = gb_timeline_find(timeline, change->include.from);
	const gb_version *file =
	    (gb_weight_growth(change) > 0 ? tracker->walk.files : tracker->old_files)[from];

	change->include = gb_timeline_dependency(
	    timeline, from, gb_version_find_arc(file, gb_timeline_find(timeline, change->include.to)));
}

int gb_weight_walk_step(gb_weight_change *out, gb_weight_walk *self)
{
	const gb_forward_walk *walk = &self->tracker->walk;

	GB_TRY(move_slots(self));
	for (size_t i = 0; i < walk->change_count; i++) {
		if (walk->changes[i].new_node != GB_NONE)
			GB_TRY(put_change(self, &walk->changes[i]));
	}
	GB_TRY(gb_weigher_update(self->weigher));
	if (out == NULL)
		return GB_OK;
	GB_TRY(gb_weigher_explain(out, self->weigher));
	if (out->include.from != NULL)
		complete_include(out, self->tracker);
	return self->counts_rebuilds ? count_rebuilds(self) : GB_OK;
}

void gb_weight_walk_release(gb_weight_walk *self)
{
	gb_weigher_free(self->weigher);
	GB_RELEASE(&self->slots);
	GB_RELEASE(&self->rebuilds);
	GB_RELEASE(&self->scratch);
	GB_RELEASE(&self->rebuilt);
}

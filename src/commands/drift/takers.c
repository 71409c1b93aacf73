#include "commands/drift/takers.h"

/* An edge from a file that a header reaches on both sides to one that it reaches on only one. */
typedef struct entrance {
	uint32_t reader; /* the present node of `edge.from` */
	gb_skip edge;    /* in the nodes of the side that has it */
} entrance;

typedef struct change {
	gb_changed_header header;
	bool grew;
	size_t first, end; /* its entrances */
} change;

typedef struct counter {
	gb_tracker *tracker;
	GB_ARRAY(change) changes;
	GB_ARRAY(entrance) entrances;
} counter;

static const gb_version *old_file(const gb_tracker *tracker, const gb_commit *since, uint32_t node)
{
	if (node == GB_NONE)
		return NULL;
	return since != NULL ? gb_timeline_version(tracker->walk.timeline, since, node)
	                     : tracker->old_files[node];
}

/* Over many steps a file is looked for under its present name, and then under its first. */
static uint32_t old_node(const gb_tracker *tracker, const gb_commit *since, uint32_t node)
{
	if (since == NULL)
		return tracker->tracked[node].old_node;
	return old_file(tracker, since, node) != NULL ? node : tracker->tracked[node].first_node;
}

static bool was_reached(const gb_tracker *tracker, const gb_commit *since, uint32_t node)
{
	const uint32_t old = old_node(tracker, since, node);

	return old != GB_NONE && tracker->before.has.items[old];
}

/* Sets `before` and `after` to the two reaches, and `other` to the old nodes of the kept files. */
static void compare_reaches(gb_tracker *tracker, const gb_changed_header *header)
{
	const gb_commit *since = header->since;

	gb_node_set_reach(&tracker->after, tracker->walk.files, header->node, NULL);
	gb_node_set_clear(&tracker->before);
	gb_node_set_add(&tracker->before, old_node(tracker, since, header->node));
	gb_node_set_spread(&tracker->before,
	                   (gb_graph_at){.files = since == NULL ? tracker->old_files : NULL,
	                                 .timeline = tracker->walk.timeline,
	                                 .commit = since});
	gb_node_set_clear(&tracker->other);
	for (uint32_t i = 0; i < tracker->after.count; i++) {
		if (was_reached(tracker, since, tracker->after.nodes.items[i]))
			gb_node_set_add(&tracker->other,
			                old_node(tracker, since, tracker->after.nodes.items[i]));
	}
}

static int add_entrances(counter *self, const change *of, uint32_t reader)
{
	const gb_tracker *tracker = self->tracker;
	const gb_commit *since = of->header.since;
	const uint32_t from = of->grew ? reader : old_node(tracker, since, reader);
	const gb_version *file = of->grew ? tracker->walk.files[from] : old_file(tracker, since, from);

	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		const uint32_t to = file->arcs[i].to;

		if (of->grew ? tracker->after.has.items[to] && !was_reached(tracker, since, to)
		             : tracker->before.has.items[to] && !tracker->other.has.items[to])
			GB_TRY(GB_PUSH(&self->entrances, (entrance){reader, {from, to}}));
	}
	return GB_OK;
}

static int add_change(counter *self, const gb_changed_header *header)
{
	gb_tracker *tracker = self->tracker;
	change added = {.header = *header, .first = self->entrances.count};

	compare_reaches(tracker, header);
	added.grew = tracker->after.count > tracker->before.count;
	for (uint32_t i = 0; i < tracker->after.count; i++) {
		if (was_reached(tracker, header->since, tracker->after.nodes.items[i]))
			GB_TRY(add_entrances(self, &added, tracker->after.nodes.items[i]));
	}
	added.end = self->entrances.count;
	return added.end > added.first ? GB_PUSH(&self->changes, added) : GB_OK;
}

/* `after` is the unit's reach. */
static bool takes(const counter *self, const change *of, uint32_t unit)
{
	const gb_tracker *tracker = self->tracker;
	const gb_commit *since = of->header.since;
	const gb_version *file = of->grew ? tracker->walk.files[unit]
	                                  : old_file(tracker, since, old_node(tracker, since, unit));

	for (size_t i = of->first; i < of->end; i++) {
		const entrance *way = &self->entrances.items[i];

		if (tracker->after.has.items[way->reader] &&
		    (file == NULL || !gb_skips_have(file->skips, way->edge.from, way->edge.to)))
			return true;
	}
	return false;
}

static void discount_unit(const counter *self, uint32_t unit)
{
	gb_tracker *tracker = self->tracker;

	gb_node_set_reach(&tracker->after, tracker->walk.files, unit, tracker->walk.files[unit]->skips);
	for (size_t i = 0; i < self->changes.count; i++) {
		const change *each = &self->changes.items[i];

		if (tracker->after.has.items[each->header.node] && !takes(self, each, unit))
			--*each->header.sources;
	}
}

int gb_count_takers(const gb_changed_headers *headers, gb_tracker *tracker)
{
	gb_node_set *behind = &tracker->other;
	counter self = {.tracker = tracker};
	int rc = GB_OK;

	if (!tracker->has_skips)
		return GB_OK;
	for (size_t i = 0; i < headers->count; i++)
		GB_STEP(add_change(&self, &headers->items[i]));
	gb_node_set_clear(behind);
	for (size_t i = 0; i < self.changes.count; i++)
		gb_node_set_add(behind, self.changes.items[i].header.node);
	for (uint32_t i = 0; i < behind->count; i++) {
		const uint32_t node = behind->nodes.items[i];
		const gb_ids *dependants = &tracker->walk.dependants[node];

		if (gb_version_is_unit(tracker->walk.files[node]))
			discount_unit(&self, node);
		for (size_t k = 0; k < dependants->count; k++)
			gb_node_set_add(behind, dependants->items[k]);
	}
done:
	GB_RELEASE(&self.changes);
	GB_RELEASE(&self.entrances);
	return rc;
}

int gb_note_changed_header(gb_changed_headers *headers, const gb_tracker *tracker,
                           gb_reach_change *reach, const gb_commit *since)
{
	const uint32_t node = gb_timeline_find(tracker->walk.timeline, reach->file);

	if (reach->before == reach->after || gb_version_is_unit(tracker->walk.files[node]))
		return GB_OK;
	return GB_PUSH(headers, (gb_changed_header){node, since, &reach->sources});
}

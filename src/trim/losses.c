/*
 * A file G that reads the removed include F -> T does so through one of its own includes, the
 * *carrier*. G has *lost* what T leads to, but for the routes that pass a file which G surely reads
 * no later than the carrier. If it surely reads that file further down, the loss holds only up to
 * that line.
 *
 * Files are mended from F upwards, so what a header gains serves its includers. A file that loses
 * nothing ends the search there.
 */
#include "trim/losses.h"

#include "trim/mending.h"

#include <string.h>
#include <strings.h>

static int lose(gb_losses *self, const gb_loss_place *at, uint32_t file, uint32_t from)
{
	const uint32_t line = GB_MIN(gb_reading_line(&self->firm, file),
	                             from != GB_NONE ? self->safe_after.items[from] : GB_NONE);

	if (line <= at->carrier.line ||
	    (self->lost.has.items[file] && line <= self->safe_after.items[file]))
		return GB_OK;
	gb_node_set_add(&self->lost, file);
	self->lost.previous.items[file] = from;
	self->safe_after.items[file] = line;
	return GB_PUSH(&self->pending, file);
}

static int find_lost(gb_losses *self, gb_loss_place *at)
{
	GB_TRY(gb_reading_find(
	    &self->firm, self->project,
	    (gb_reading_query){.file = at->file, .is_firm = true, .taken = at->carrier.include}));
	at->is_firm =
	    at->file == self->from ||
	    (self->removed.is_firm && gb_reading_line(&self->firm, self->from) <= at->carrier.line);
	gb_node_set_clear(&self->lost);
	self->pending.count = 0;
	GB_TRY(lose(self, at, self->to, GB_NONE));
	for (size_t next = 0; next < self->pending.count; next++) {
		const uint32_t from = self->pending.items[next];
		const gb_trim_file *file = gb_losses_file(self, from);

		for (size_t i = 0; i < file->edges.count; i++)
			if (!file->edges.items[i].is_removed)
				GB_TRY(lose(self, at, file->edges.items[i].to, from));
	}
	return GB_OK;
}

static bool is_named_for(const gb_losses *self, const char *macro, uint32_t header)
{
	return gb_trim_is_foreign(gb_losses_file(self, header)) &&
	       strncasecmp(gb_trim_name(self->project, header) + 1, macro, strcspn(macro, "_")) == 0;
}

/* A file that sets ZSTD_X and then includes <zstd.h> affects only those who need that library. */
static bool may_reach_library(const gb_losses *self, const gb_file_needs *needs, uint32_t lost)
{
	const char *macro = self->symbols->files[lost].loose_switch;
	const gb_trim_file *file = gb_losses_file(self, lost);
	bool is_for_itself = false;

	for (size_t i = 0; i < file->edges.count; i++)
		is_for_itself |= is_named_for(self, macro, file->edges.items[i].to);
	for (size_t i = 0; is_for_itself && i < needs->met.count; i++)
		if (needs->met.items[i].provider != GB_NONE &&
		    !self->lost.has.items[needs->met.items[i].provider] &&
		    is_named_for(self, macro, needs->met.items[i].provider))
			return true;
	return !is_for_itself;
}

static void check_effects(gb_losses *self, const gb_loss_place *at, const gb_file_needs *needs)
{
	if (self->lost.count > 0 && gb_oid_is_zero(&gb_losses_file(self, at->file)->blob))
		gb_losses_doubt(self, GB_TRIM_UNREAD, at->file, NULL);
	if (self->lost.count > 0 && self->symbols->files[at->file].may_be_computed)
		gb_losses_doubt(self, GB_TRIM_COMPUTED, at->file, NULL);
	for (uint32_t i = 0; i < self->lost.count; i++) {
		const uint32_t lost = self->lost.nodes.items[i];
		const gb_file_traits *traits = &self->symbols->files[lost];

		if (self->safe_after.items[lost] != GB_NONE)
			gb_losses_check_route(self, lost);
		if (traits->effect != GB_TRIM_SURE)
			gb_losses_doubt(self, traits->effect, lost, traits->effect_name);
		else if (traits->loose_switch != NULL && needs->reads_foreign &&
		         may_reach_library(self, needs, lost))
			gb_losses_doubt(self, GB_TRIM_EFFECT, lost, traits->loose_switch);
	}
}

static bool has_lost_below_wrapped(const gb_losses *self, const gb_node_set *files)
{
	for (uint32_t i = 0; i < files->count; i++)
		if (self->lost.has.items[files->nodes.items[i]] &&
		    gb_losses_file(self, files->nodes.items[i])->is_below_wrapped)
			return true;
	return false;
}

/* A header may be included early so that its guard keeps it out of a later `namespace {`. */
static int check_later_wrapping(gb_losses *self, const gb_loss_place *at)
{
	const gb_node_set *read = &self->read_now.files;

	if (self->removal->doubt != GB_TRIM_SURE || !has_lost_below_wrapped(self, &self->lost))
		return GB_OK;
	GB_TRY(gb_reading_find(&self->read_now, self->project, (gb_reading_query){.file = at->file}));
	for (uint32_t i = 0; i < read->count; i++) {
		const gb_trim_file *file = gb_losses_file(self, read->nodes.items[i]);

		for (size_t j = 0; j < file->edges.count; j++) {
			const gb_trim_edge *edge = &file->edges.items[j];

			if (edge->is_removed || !gb_trim_is_wrapped(self->project, edge) ||
			    (i == 0 ? edge->line : gb_reading_line(&self->read_now, read->nodes.items[i])) <=
			        at->carrier.line)
				continue;
			GB_TRY(
			    gb_reading_find(&self->other, self->project, (gb_reading_query){.file = edge->to}));
			if (has_lost_below_wrapped(self, &self->other.files)) {
				gb_losses_doubt(self, GB_TRIM_WRAPPED, edge->to, NULL);
				return GB_OK;
			}
		}
	}
	return GB_OK;
}

/* Returns whether anything stays lost. */
static int mend(gb_losses *self, gb_loss_place at)
{
	const gb_file_needs *needs;

	GB_TRY(find_lost(self, &at));
	if (self->lost.count == 0)
		return false;
	GB_TRY(gb_needs_of(&needs, self->needs, at.file));
	for (size_t i = 0; i < needs->met.count && !self->is_used; i++) {
		const gb_need need = needs->met.items[i]; /* a copy, since pinning moves the list */
		int added = 1;

		/* Another route may need another include. */
		while (added > 0 && need.line > at.carrier.line &&
		       self->removal->additions.count < GB_MOST_ADDITIONS) {
			const size_t before = self->removal->additions.count;

			GB_TRY(added = gb_mend_need(self, &at, &need));
			if (self->removal->additions.count > before)
				GB_TRY(find_lost(self, &at));
		}
	}
	/* An addition to this file stands beside the carrier, but one to its includers cannot. */
	if (self->lost.count > 0 && gb_trim_is_wrapped(self->project, &at.carrier))
		self->wrapped = at.carrier.to;
	check_effects(self, &at, needs);
	GB_TRY(check_later_wrapping(self, &at));
	return self->lost.count > 0;
}

static int push_component(gb_ids *heap, uint32_t component)
{
	size_t at = heap->count;

	GB_TRY(GB_PUSH(heap, component));
	for (; at > 0 && component < heap->items[(at - 1) / 2]; at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = component;
	return GB_OK;
}

static uint32_t pop_component(gb_ids *heap)
{
	const uint32_t lowest = heap->items[0];
	const uint32_t last = heap->items[--heap->count];
	size_t at = 0;

	for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
		child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
		if (last <= heap->items[child])
			break;
		heap->items[at] = heap->items[child];
	}
	heap->items[at] = last;
	return lowest;
}

static int queue_includers(gb_losses *self, uint32_t file)
{
	const gb_ids *includers = &gb_losses_file(self, file)->includers;

	gb_node_set_add(&self->affected, file);
	for (size_t i = 0; i < includers->count; i++) {
		const uint32_t includer = includers->items[i];

		if (self->queued.has.items[includer])
			continue;
		gb_node_set_add(&self->queued, includer);
		self->queued.previous.items[includer] = (uint32_t)self->queue.count;
		GB_TRY(GB_PUSH(&self->queue, includer));
		GB_TRY(push_component(&self->waiting, self->project->components.of_node[includer]));
	}
	return GB_OK;
}

/* Of the files that wait, one that includes none of the others. */
static uint32_t take_lowest(gb_losses *self)
{
	const gb_components *components = &self->project->components;
	const uint32_t lowest = pop_component(&self->waiting);
	uint32_t *places = self->queued.previous.items;
	gb_ids *queue = &self->queue;
	uint32_t best = GB_NONE;
	uint32_t file;

	for (uint32_t i = components->start[lowest]; i < components->start[lowest + 1]; i++)
		if (self->queued.has.items[components->members[i]])
			best = GB_MIN(best, places[components->members[i]]);
	file = queue->items[best];
	queue->items[best] = queue->items[--queue->count];
	places[queue->items[best]] = best;
	places[file] = GB_NONE;
	return file;
}

static int mend_includer(gb_losses *self, uint32_t node)
{
	const gb_trim_file *file = gb_losses_file(self, node);
	bool loses = false;
	int64_t done = -1;

	for (size_t i = 0; i < file->edges.count; i++) {
		const gb_trim_edge edge = file->edges.items[i];
		int lost;

		/* Within a cycle, any member may turn out to lead to the removed include. */
		if (edge.is_removed || (int64_t)edge.line < done ||
		    !(self->affected.has.items[edge.to] ||
		      gb_trim_in_one_cycle(self->project, node, edge.to)))
			continue;
		GB_TRY(lost = mend(self, (gb_loss_place){node, edge, false}));
		loses |= lost > 0;
		done = edge.line;
	}
	return loses ? queue_includers(self, node) : GB_OK;
}

static int start(gb_losses *self)
{
	const uint32_t count = gb_graph_size(self->project->graph);
	gb_node_set *const sets[] = {&self->affected, &self->queued, &self->lost,
	                             &self->firmly_brought};
	gb_node_set *brought = &self->firmly_brought;

	for (size_t i = 0; i < GB_COUNT_OF(sets); i++) {
		GB_TRY(gb_node_set_reserve(sets[i], count));
		gb_node_set_clear(sets[i]);
	}
	self->queue.count = self->waiting.count = self->pinned.count = 0;
	gb_node_set_add(&self->queued, self->from);
	gb_node_set_add(brought, self->to);
	for (uint32_t next = 0; next < brought->count; next++) {
		const gb_trim_file *file = gb_losses_file(self, brought->nodes.items[next]);

		for (size_t i = 0; i < file->edges.count; i++)
			if (file->edges.items[i].is_firm && !file->edges.items[i].is_removed)
				gb_node_set_add(brought, file->edges.items[i].to);
	}
	return GB_RESIZE(&self->safe_after, count);
}

int gb_losses_remove(gb_losses *self, gb_removal *out, uint32_t from, uint32_t to)
{
	gb_trim_edge *edge = gb_trim_find_edge(self->project, from, to);
	int lost;

	edge->is_removed = true;
	self->removal = out;
	self->is_used = false;
	self->wrapped = GB_NONE;
	self->from = from;
	self->to = to;
	self->removed = *edge;
	GB_TRY(start(self));
	GB_TRY(lost = mend(self, (gb_loss_place){from, self->removed, true}));
	if (lost > 0)
		GB_TRY(queue_includers(self, from));
	while (self->queue.count > 0 && !self->is_used &&
	       (self->weighs_doubtful || out->doubt == GB_TRIM_SURE))
		GB_TRY(mend_includer(self, take_lowest(self)));
	if (out->additions.count >= GB_MOST_ADDITIONS)
		gb_losses_doubt(self, GB_TRIM_NO_GAIN, from, NULL);
	return !self->is_used;
}

void gb_losses_undo(gb_losses *self)
{
	const gb_graph *graph = self->project->graph;

	for (size_t i = self->removal->additions.count; i-- > 0;) {
		const gb_dependency *edge = &self->removal->additions.items[i].edge;

		gb_trim_drop_edge(self->project, gb_graph_find(graph, edge->from),
		                  gb_graph_find(graph, edge->to));
	}
	while (self->pinned.count > 0)
		gb_needs_unpin(self->needs, self->pinned.items[--self->pinned.count]);
	gb_trim_find_edge(self->project, self->from, self->to)->is_removed = false;
}

void gb_losses_release(gb_losses *self)
{
	gb_node_set_release(&self->affected);
	gb_node_set_release(&self->queued);
	gb_node_set_release(&self->lost);
	gb_node_set_release(&self->firmly_brought);
	GB_RELEASE(&self->queue);
	GB_RELEASE(&self->waiting);
	GB_RELEASE(&self->pending);
	GB_RELEASE(&self->safe_after);
	gb_reading_release(&self->firm);
	gb_reading_release(&self->other);
	gb_reading_release(&self->read_now);
	GB_RELEASE(&self->relied_on);
	GB_RELEASE(&self->pinned);
}

#include "commands/drift/drift.h"

#include "commands/drift/takers.h"
#include "graph/cycles.h"
#include "history/credit.h"

/* The jumps of one step, and the include that is responsible for each. */

/* One end of a step, seen for one file. */
typedef struct side {
	const gb_version *const *files;
	uint32_t node;
	const gb_node_set *reach;
	bool is_new;
} side;

static uint32_t across(const gb_tracker *tracker, const side *here, uint32_t node)
{
	return here->is_new ? tracker->tracked[node].old_node : tracker->tracked[node].new_node;
}

static bool is_kept(const gb_tracker *tracker, const side *here, const side *there,
                    const gb_arc *arc)
{
	const uint32_t target = across(tracker, here, arc->to);

	return target != GB_NONE && gb_version_find_arc(there->files[there->node], target) != NULL;
}

static const gb_arc *first_changed_arc(const gb_tracker *tracker, const side *here,
                                       const side *there)
{
	const gb_version *file = here->files[here->node];
	const gb_arc *first = NULL;

	for (uint32_t i = 0; i < file->arc_count; i++) {
		if ((first == NULL || file->arcs[i].line < first->line) &&
		    !is_kept(tracker, here, there, &file->arcs[i]))
			first = &file->arcs[i];
	}
	return first;
}

/* How many files the arc leads to that the file does not reach on the other side. */
static uint32_t difference_through(gb_tracker *tracker, const side *here, const side *there,
                                   const gb_arc *arc)
{
	uint32_t count = 0;

	gb_node_set_reach(&tracker->other, here->files, arc->to, here->files[here->node]->skips);
	for (uint32_t i = 0; i < tracker->other.count; i++) {
		const uint32_t node = across(tracker, here, tracker->other.nodes.items[i]);

		count += node == GB_NONE || !there->reach->has.items[node];
	}
	return count;
}

/* The arc, among the kept or among the changed, that explains more than *most; or NULL. */
static const gb_arc *heaviest_arc(uint32_t *most, gb_tracker *tracker, const side *here,
                                  const side *there, bool kept)
{
	const gb_version *file = here->files[here->node];
	const gb_arc *best = NULL;

	for (uint32_t i = 0; i < file->arc_count; i++) {
		const gb_arc *arc = &file->arcs[i];
		uint32_t count;

		if (is_kept(tracker, here, there, arc) != kept)
			continue;
		count = difference_through(tracker, here, there, arc);
		if (count > *most || (count == *most && best != NULL && arc->line < best->line)) {
			*most = count;
			best = arc;
		}
	}
	return best;
}

static void set_include(gb_jump *jump, const gb_tracker *tracker, const side *here,
                        const side *there, const gb_arc *arc)
{
	jump->include = gb_timeline_dependency(tracker->walk.timeline, here->node, arc);
	if (is_kept(tracker, here, there, arc))
		jump->change = GB_INCLUDE_KEPT;
	else
		jump->change = here->is_new ? GB_INCLUDE_ADDED : GB_INCLUDE_REMOVED;
}

/* `larger` is the side on which the file reaches more. */
static void find_responsible(gb_jump *jump, gb_tracker *tracker, const side *larger,
                             const side *smaller)
{
	const uint32_t difference = larger->reach->count - smaller->reach->count;
	uint32_t most = 0;
	const gb_arc *changed = heaviest_arc(&most, tracker, larger, smaller, false);
	const gb_arc *kept =
	    most < difference ? heaviest_arc(&most, tracker, larger, smaller, true) : NULL;

	if (kept != NULL || changed != NULL)
		set_include(jump, tracker, larger, smaller, kept != NULL ? kept : changed);
}

/* Whether the unit takes an edge here that it skips there. */
static bool takes_skipped_edge(const gb_tracker *tracker, const side *here, const side *there)
{
	const gb_skips *skipped = there->files[there->node]->skips;
	const gb_skips *skips = here->files[here->node]->skips;

	for (uint32_t i = 0; skipped != NULL && skipped != skips && i < skipped->count; i++) {
		const uint32_t from = across(tracker, there, skipped->items[i].from);
		const uint32_t to = across(tracker, there, skipped->items[i].to);

		if (from != GB_NONE && to != GB_NONE && here->files[from] != NULL &&
		    gb_version_find_arc(here->files[from], to) != NULL && !gb_skips_have(skips, from, to) &&
		    (here->reach == NULL || here->reach->has.items[from]))
			return true;
	}
	return false;
}

static bool switches_edges(const gb_tracker *tracker, side old, side new, bool has_reaches)
{
	if (!has_reaches)
		old.reach = new.reach = NULL;
	return takes_skipped_edge(tracker, &new, &old) || takes_skipped_edge(tracker, &old, &new);
}

static int add_jump(gb_drift *drift, gb_tracker *tracker, const gb_file_change *change,
                    size_t position)
{
	const side old = {tracker->old_files, change->old_node, &tracker->before, false};
	const side new = {tracker->walk.files, change->new_node, &tracker->after, true};
	const gb_arc *added = first_changed_arc(tracker, &new, &old);
	const gb_arc *removed = first_changed_arc(tracker, &old, &new);
	gb_jump jump = {.commit = tracker->walk.commit, .position = position};

	if (added != NULL)
		set_include(&jump, tracker, &new, &old, added);
	else if (removed != NULL)
		set_include(&jump, tracker, &old, &new, removed);
	else if (!switches_edges(tracker, old, new, false))
		return GB_OK;
	gb_node_set_reach(&tracker->before, old.files, old.node, change->before->skips);
	gb_node_set_reach(&tracker->after, new.files, new.node, change->after->skips);
	if (added == NULL && removed == NULL &&
	    (old.reach->count == new.reach->count || !switches_edges(tracker, old, new, true)))
		return GB_OK;
	jump.reach = (gb_reach_change){.file = gb_timeline_name(tracker->walk.timeline, new.node),
	                               .before = tracker->before.count - 1,
	                               .after = tracker->after.count - 1,
	                               .sources = tracker->tracked[new.node].sources};
	/* The importers of a module that switches edges have jumps of their own. */
	if (added == NULL && removed == NULL)
		jump.reach.sources = 1;
	if (jump.reach.after > jump.reach.before)
		find_responsible(&jump, tracker, &new, &old);
	else if (jump.reach.after < jump.reach.before)
		find_responsible(&jump, tracker, &old, &new);
	return GB_PUSH(&drift->jumps, jump);
}

static bool is_known(const gb_version *file)
{
	return file != NULL && (file->flags & GB_NODE_UNKNOWN) == 0;
}

/* A unit's reach is its own already. */
static int note_header(gb_changed_headers *headers, const gb_tracker *tracker,
                       gb_reach_change *reach, const gb_commit *since)
{
	const uint32_t node = gb_timeline_find(tracker->walk.timeline, reach->file);

	if (reach->before == reach->after || gb_version_is_unit(tracker->walk.files[node]))
		return GB_OK;
	return GB_PUSH(headers, (gb_changed_header){node, since, &reach->sources});
}

static int add_jumps(gb_drift *drift, gb_tracker *tracker, size_t position)
{
	const size_t first = drift->jumps.count;
	gb_changed_headers headers = {0};
	int rc;

	for (size_t i = 0; i < tracker->walk.change_count; i++) {
		const gb_file_change *change = &tracker->walk.changes[i];

		if (is_known(change->before) && is_known(change->after) &&
		    tracker->tracked[change->new_node].selected)
			GB_TRY(add_jump(drift, tracker, change, position));
	}
	for (size_t i = first; i < drift->jumps.count; i++)
		GB_STEP(note_header(&headers, tracker, &drift->jumps.items[i].reach, NULL));
	rc = gb_count_takers(&headers, tracker);
done:
	GB_RELEASE(&headers);
	return rc;
}

static int credit_commit(gb_jump *jumps, size_t count, gb_timeline *timeline, gb_error *err)
{
	const gb_range step = {.base = gb_first_parent(jumps->commit), .tip = jumps->commit};
	gb_edge_list added = {0};
	gb_edge_list removed = {0};
	int rc;

	for (size_t i = 0; i < count; i++) {
		if (jumps[i].change != GB_INCLUDE_KEPT)
			GB_STEP(gb_edge_list_add(jumps[i].change == GB_INCLUDE_ADDED ? &added : &removed,
			                         &jumps[i].include, 1));
	}
	GB_STEP(gb_credit_changes(&removed, true, timeline, step, NULL, err));
	rc = gb_credit_changes(&added, false, timeline, step, NULL, err);
done:
	GB_RELEASE(&added);
	GB_RELEASE(&removed);
	return rc;
}

static int credit_jumps(gb_drift *drift, gb_timeline *timeline, gb_error *err)
{
	gb_jump *jumps = drift->jumps.items;

	for (size_t first = 0, end = 0; first < drift->jumps.count; first = end) {
		while (end < drift->jumps.count && jumps[end].commit == jumps[first].commit)
			end++;
		GB_TRY(credit_commit(jumps + first, end - first, timeline, err));
	}
	return GB_OK;
}

/* The state at the end of the range: drifted headers, costly edges and cycles. */

typedef struct survey {
	gb_drift *drift;
	gb_tracker *tracker;
	const gb_graph *graph;
	const gb_tracked_file **tracked; /* by node of the graph */
	gb_edge_cost *costs;
	gb_components components;
} survey;

static int compare_headers(const void *left, const void *right)
{
	const gb_reach_change *a = &((const gb_drifted_header *)left)->reach;
	const gb_reach_change *b = &((const gb_drifted_header *)right)->reach;

	if (gb_reach_growth(a) != gb_reach_growth(b))
		return GB_COMPARE(gb_reach_growth(b), gb_reach_growth(a));
	if (a->sources != b->sources)
		return GB_COMPARE(gb_reach_cost(b), gb_reach_cost(a));
	return strcmp(a->file, b->file);
}

static int list_files(survey *self)
{
	gb_changed_headers headers = {0};
	uint64_t *reach;
	int rc;

	GB_STEP(gb_reach_measure(&reach, self->graph, GB_MEASURE_FILES));
	for (uint32_t node = 0; node < gb_graph_size(self->graph); node++) {
		const gb_tracked_file *file = self->tracked[node];
		const char *name = gb_graph_name(self->graph, node);
		const gb_reach_change change = {name, file->first_reach, (uint32_t)reach[node],
		                                file->sources};

		if (!file->selected || gb_graph_has_flag(self->graph, node, GB_NODE_EXTERNAL))
			continue;
		if (gb_graph_has_flag(self->graph, node, GB_NODE_UNKNOWN))
			GB_STEP(GB_PUSH(&self->drift->unread, name));
		else if (change.before != change.after &&
		         !gb_graph_has_flag(self->graph, node, GB_NODE_UNIT))
			GB_STEP(
			    GB_PUSH(&self->drift->headers, (gb_drifted_header){change, file->first_commit}));
	}
	for (size_t i = 0; i < self->drift->headers.count; i++) {
		gb_drifted_header *header = &self->drift->headers.items[i];

		GB_STEP(note_header(&headers, self->tracker, &header->reach, header->since));
	}
	GB_STEP(gb_count_takers(&headers, self->tracker));
	GB_SORT(&self->drift->headers, compare_headers);
done:
	GB_RELEASE(&headers);
	free(reach);
	return rc;
}

static int compare_costly(const void *left, const void *right)
{
	const gb_costly_edge *a = left;
	const gb_costly_edge *b = right;

	if (a->cost.bytes != b->cost.bytes)
		return GB_COMPARE(b->cost.bytes, a->cost.bytes);
	return gb_compare_dependencies(&a->edge, &b->edge);
}

static int list_costly_edges(survey *self, gb_error *err)
{
	const gb_forward_walk *walk = &self->tracker->walk;
	gb_drift *drift = self->drift;
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < self->graph->edges.count; i++) {
		const gb_edge *edge = &self->graph->edges.items[i];

		if (self->costs[i].bytes > 0 && self->tracked[edge->from]->selected)
			GB_STEP(GB_PUSH(&drift->costly, (gb_costly_edge){gb_graph_dependency(self->graph, edge),
			                                                 self->costs[i]}));
	}
	GB_SORT(&drift->costly, compare_costly);
	for (size_t i = 0; i < drift->costly.count; i++)
		GB_STEP(GB_PUSH(&edges, &drift->costly.items[i].edge));
	rc = gb_credit_origins(&edges, walk->timeline, walk->commit, NULL, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

/* Takes over the loop if a file of its cycle is selected. */
static int add_cycle(survey *self, gb_dependencies *loop)
{
	const uint32_t component =
	    self->components.of_node[gb_graph_find(self->graph, loop->items[0].from)];
	const uint32_t *members = self->components.members + self->components.start[component];
	const uint32_t size = gb_component_size(&self->components, component);
	gb_drift_cycle *cycle;
	bool selected = false;

	for (uint32_t i = 0; i < size; i++)
		selected |= self->tracked[members[i]]->selected;
	if (!selected)
		return GB_OK;
	GB_TRY(GB_PUSH(&self->drift->cycles, (gb_drift_cycle){.loop = *loop}));
	*loop = (gb_dependencies){0};
	cycle = &self->drift->cycles.items[self->drift->cycles.count - 1];
	for (uint32_t i = 0; i < size; i++)
		GB_TRY(GB_PUSH(&cycle->files, gb_graph_name(self->graph, members[i])));
	return GB_OK;
}

static int compare_cycles(const void *left, const void *right)
{
	const gb_strings *a = &((const gb_drift_cycle *)left)->files;
	const gb_strings *b = &((const gb_drift_cycle *)right)->files;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : strcmp(a->items[0], b->items[0]);
}

static int list_cycles(survey *self, gb_error *err)
{
	const gb_forward_walk *walk = &self->tracker->walk;
	const gb_cycle_query query = {.graph = self->graph, .range.tip = walk->commit};
	gb_loops loops = {0};
	int rc;

	GB_STEP(gb_credit_cycles(&loops, &query, walk->timeline, err));
	for (size_t i = 0; i < loops.count; i++)
		GB_STEP(add_cycle(self, &loops.items[i]));
	GB_SORT(&self->drift->cycles, compare_cycles);
done:
	gb_loops_release(&loops);

	return rc;
}

static int describe_end(gb_drift *drift, gb_tracker *tracker, gb_error *err)
{
	const gb_timeline *timeline = tracker->walk.timeline;
	const unsigned jobs = gb_repo_runtime(gb_timeline_repo(timeline))->jobs;
	survey self = {.drift = drift, .tracker = tracker};
	int rc;

	GB_STEP(gb_timeline_graph(&drift->graph, timeline, tracker->walk.commit));
	self.graph = drift->graph;
	GB_STEP(GB_ALLOCATED(self.tracked = gb_calloc(self.graph->nodes.count, sizeof *self.tracked)));

	for (uint32_t node = 0; node < gb_graph_size(self.graph); node++)
		self.tracked[node] =
		    &tracker->tracked[gb_timeline_find(timeline, gb_graph_name(self.graph, node))];
	GB_STEP(gb_edge_costs(&self.costs, self.graph, jobs, err));
	GB_STEP(gb_components_find(&self.components, self.graph, (gb_edge_filter){0}));

	GB_STEP(list_files(&self));
	GB_STEP(list_costly_edges(&self, err));
	rc = list_cycles(&self, err);
done:
	free((void *)self.tracked);

	free(self.costs);
	gb_components_release(&self.components);

	return rc;
}

static int list_line(gb_drift *drift, const gb_forward_walk *walk)
{
	if (walk->commit != NULL)
		GB_TRY(GB_PUSH(&drift->line, walk->commit));
	for (size_t i = 0; i < walk->commits.count; i++)
		GB_TRY(GB_PUSH(&drift->line, walk->commits.items[i]));
	drift->steps = walk->commits.count;
	return GB_OK;
}

static int add_points(gb_drift *drift, const gb_drift_totals *totals, size_t position)
{
	gb_drift_point point = {.commit = drift->line.items[position], .totals = *totals};

	for (size_t i = 0; i < drift->releases.list.count; i++) {
		const gb_release *release = &drift->releases.list.items[i];

		if (drift->releases.line.items[release->slot] == point.commit) {
			point.release = release;
			GB_TRY(GB_PUSH(&drift->trend, point));
		}
	}
	if (point.release != NULL)
		return GB_OK;
	if (position > 0 && position + 1 < drift->line.count &&
	    (drift->jumps.count == 0 ||
	     drift->jumps.items[drift->jumps.count - 1].position < position) &&
	    memcmp(totals, &drift->trend.items[drift->trend.count - 1].totals, sizeof *totals) == 0)
		return GB_OK;
	return GB_PUSH(&drift->trend, point);
}

static int follow_line(gb_drift *drift, gb_tracker *tracker, gb_error *err)
{
	gb_repo *repo = gb_timeline_repo(tracker->walk.timeline);

	for (size_t position = 0; position < drift->line.count; position++) {
		gb_progress(gb_repo_runtime(repo), "measuring commits", position, drift->line.count);
		if (tracker->walk.commit != drift->line.items[position]) {
			GB_TRY(gb_tracker_next(tracker));
			GB_TRY(add_jumps(drift, tracker, position));
		}
		GB_TRY(add_points(drift, &tracker->totals, position));
	}
	for (size_t i = 0; i < drift->trend.count; i++)
		GB_TRY(gb_commit_describe(drift->trend.items[i].commit, repo, err));
	return GB_OK;
}

/* Growth breaks ties, so that a project without translation units still gets a ranking. */
static int compare_jumps(const void *left, const void *right)
{
	const gb_jump *a = left;
	const gb_jump *b = right;

	if (gb_reach_cost(&a->reach) != gb_reach_cost(&b->reach))
		return GB_COMPARE(gb_reach_cost(&b->reach), gb_reach_cost(&a->reach));
	if (gb_reach_growth(&a->reach) != gb_reach_growth(&b->reach))
		return GB_COMPARE(gb_reach_growth(&b->reach), gb_reach_growth(&a->reach));
	if (a->position != b->position)
		return GB_COMPARE(b->position, a->position);
	return strcmp(a->reach.file, b->reach.file);
}

int gb_drift_measure(gb_drift *out, gb_timeline *timeline, gb_range range, const gb_pathspec *paths,
                     gb_error *err)
{
	gb_tracker tracker;
	int rc;

	*out = (gb_drift){.tip = range.tip};
	GB_STEP(gb_tracker_start(&tracker, timeline, range, paths, err));
	GB_STEP(list_line(out, &tracker.walk));
	GB_STEP(gb_releases_list(&out->releases, gb_timeline_repo(timeline), range,
	                         (gb_release_options){0}, err));
	GB_STEP(follow_line(out, &tracker, err));
	GB_STEP(describe_end(out, &tracker, err));
	GB_STEP(credit_jumps(out, timeline, err));
	GB_SORT(&out->jumps, compare_jumps);
done:
	gb_tracker_release(&tracker);
	return rc;
}

void gb_drift_release(gb_drift *drift)
{
	for (size_t i = 0; i < drift->cycles.count; i++) {
		GB_RELEASE(&drift->cycles.items[i].files);
		GB_RELEASE(&drift->cycles.items[i].loop);
	}
	GB_RELEASE(&drift->line);
	gb_releases_release(&drift->releases);
	GB_RELEASE(&drift->trend);
	GB_RELEASE(&drift->jumps);
	GB_RELEASE(&drift->headers);
	GB_RELEASE(&drift->costly);
	GB_RELEASE(&drift->cycles);
	GB_RELEASE(&drift->unread);
	gb_graph_free(drift->graph);
	drift->graph = NULL;
}

bool gb_drift_has_files(const gb_drift *drift)
{
	for (size_t i = 0; i < drift->trend.count; i++) {
		if (drift->trend.items[i].totals.files > 0)
			return true;
	}
	return false;
}

const char *gb_jump_cause_name(gb_jump_cause change)
{
	static const char *const names[] = {"added", "removed", "kept"};

	return names[change];
}

/*
 * Steps back through the commits that changed dependencies, keeping one route as a witness. Only
 * when a step breaks the witness is the graph searched for another.
 */
#include "commands/why/since.h"

#include "graph/pattern.h"
#include "history/log.h"
#include "util/path.h"
#include "util/text.h"

typedef struct end {
	const char *pattern; /* covers whatever has such a name at the time; or NULL */
	uint32_t matched;    /* the nodes below this have been tried against it */
	gb_ids nodes;
} end;

typedef struct mark {
	uint32_t search; /* the last that came here */
	uint32_t previous;
} mark;

typedef struct walk {
	gb_timeline *timeline;
	end from;
	end to;
	bool from_is_inner;
	gb_ids witness; /* nodes, from the last to the first */
	gb_ids queue;
	GB_ARRAY(mark) marks;
	uint32_t search;
	bool met_unknown;
	gb_commit *since;
	gb_arena strings;
} walk;

static int start_end(end *out, const walk *self, const gb_endpoint *given)
{
	if (given->is_group) {
		out->pattern = given->name;
		return GB_OK;
	}
	return GB_PUSH(&out->nodes, gb_timeline_find(self->timeline, given->name));
}

static int match_new_nodes(end *group, const gb_timeline *timeline)
{
	for (; group->pattern != NULL && group->matched < gb_timeline_node_count(timeline);
	     group->matched++)
		if (gb_node_pattern_matches(group->pattern, gb_timeline_name(timeline, group->matched)))
			GB_TRY(GB_PUSH(&group->nodes, group->matched));
	return GB_OK;
}

/* Gives each file the name that it has in the commit's parent, or GB_NONE if it is new. */
static void step_names_back(gb_ids *nodes, const gb_timeline *timeline, const gb_commit *commit)
{
	size_t count;
	const gb_file_change *changes = gb_timeline_changes(&count, timeline, commit);

	for (size_t i = 0; i < nodes->count; i++) {
		for (size_t k = 0; nodes->items[i] != GB_NONE && k < count; k++) {
			if (changes[k].new_node == nodes->items[i]) {
				nodes->items[i] = changes[k].old_node;
				break;
			}
		}
	}
}

static bool has_files(const end *group, const gb_timeline *timeline, const gb_commit *commit)
{
	for (size_t i = 0; i < group->nodes.count; i++)
		if (gb_timeline_is_external(timeline, group->nodes.items[i]) ||
		    gb_timeline_version(timeline, commit, group->nodes.items[i]) != NULL)
			return true;
	return false;
}

/* The directory that the commit moved to the group's, as a whole; or NULL. */
static int find_former_directory(const char **out, walk *self, const end *group,
                                 const gb_commit *commit)
{
	size_t count;
	const gb_file_change *change = gb_timeline_changes(&count, self->timeline, commit);

	for (*out = NULL; count > 0; count--, change++) {
		const char *name;
		const char *old_name;

		if (change->old_node == GB_NONE || change->new_node == GB_NONE)
			continue;
		name = gb_timeline_name(self->timeline, change->new_node);
		old_name = gb_timeline_name(self->timeline, change->old_node);
		if (!gb_path_is_within(name, group->pattern) ||
		    !gb_ends_with(old_name, name + strlen(group->pattern)))
			continue;
		return GB_ALLOCATED(
		    *out = gb_arena_copy(&self->strings, old_name,
		                         strlen(old_name) - strlen(name + strlen(group->pattern))));
	}
	return GB_OK;
}

/* Before a directory existed it is the one that became it, or else the files that were put in it.
 */
static int step_group_back(walk *self, end *group, const gb_commit *commit)
{
	end former = {0};
	int rc;

	GB_STEP(match_new_nodes(group, self->timeline));
	if (has_files(group, self->timeline, commit->parents[0]))
		goto done;
	GB_STEP(find_former_directory(&former.pattern, self, group, commit));
	GB_STEP(match_new_nodes(&former, self->timeline));
	if (former.pattern != NULL && !has_files(&former, self->timeline, commit)) {
		GB_RELEASE(&group->nodes);
		*group = former;
		return GB_OK;
	}
	for (size_t i = 0; i < group->nodes.count; i++)
		if (gb_timeline_version(self->timeline, commit, group->nodes.items[i]) == NULL)
			group->nodes.items[i] = GB_NONE;
	group->pattern = NULL;
done:
	GB_RELEASE(&former.nodes);
	return rc;
}

static int step_end_back(walk *self, end *group, const gb_commit *commit)
{
	if (group->pattern != NULL)
		GB_TRY(step_group_back(self, group, commit));
	if (group->pattern == NULL)
		step_names_back(&group->nodes, self->timeline, commit);
	return GB_OK;
}

static bool covers(const end *group, const gb_timeline *timeline, uint32_t node)
{
	if (group->pattern != NULL)
		return gb_node_pattern_matches(group->pattern, gb_timeline_name(timeline, node));
	for (size_t i = 0; i < group->nodes.count; i++)
		if (group->nodes.items[i] == node)
			return true;
	return false;
}

static bool is_source(const walk *self, uint32_t node)
{
	return covers(&self->from, self->timeline, node) &&
	       (self->from_is_inner || !covers(&self->to, self->timeline, node));
}

static bool is_target(const walk *self, uint32_t node)
{
	return covers(&self->to, self->timeline, node) &&
	       (!self->from_is_inner || !covers(&self->from, self->timeline, node));
}

static bool witness_holds(const walk *self, const gb_commit *commit)
{
	const uint32_t *nodes = self->witness.items;

	if (self->witness.count == 0 || nodes[0] == GB_NONE)
		return false;
	for (size_t i = 1; i < self->witness.count; i++)
		if (nodes[i] == GB_NONE ||
		    gb_version_find_arc(gb_timeline_version(self->timeline, commit, nodes[i]),
		                        nodes[i - 1]) == NULL)
			return false;
	return is_target(self, nodes[0]) && is_source(self, nodes[self->witness.count - 1]);
}

static int enqueue(walk *self, uint32_t node, uint32_t previous)
{
	if (self->marks.items[node].search == self->search)
		return GB_OK;
	self->marks.items[node] = (mark){self->search, previous};
	return GB_PUSH(&self->queue, node);
}

static int start_search(walk *self)
{
	GB_TRY(GB_RESIZE(&self->marks, gb_timeline_node_count(self->timeline)));
	self->search++;
	self->met_unknown = false;
	self->witness.count = self->queue.count = 0;
	for (size_t i = 0; i < self->from.nodes.count; i++)
		if (self->from.nodes.items[i] != GB_NONE && is_source(self, self->from.nodes.items[i]))
			GB_TRY(enqueue(self, self->from.nodes.items[i], GB_NONE));
	return GB_OK;
}

/* Leaves the witness empty if there is no route. */
static int find_witness(walk *self, const gb_commit *commit)
{
	GB_TRY(start_search(self));
	for (size_t next = 0; next < self->queue.count; next++) {
		uint32_t node = self->queue.items[next];
		const gb_version *file = gb_timeline_version(self->timeline, commit, node);

		if (is_target(self, node)) {
			for (; node != GB_NONE; node = self->marks.items[node].previous)
				GB_TRY(GB_PUSH(&self->witness, node));
			return GB_OK;
		}
		if (file == NULL)
			continue;
		self->met_unknown |= (file->flags & GB_NODE_UNKNOWN) != 0;
		for (uint32_t i = 0; i < file->arc_count; i++)
			GB_TRY(enqueue(self, file->arcs[i].to, node));
	}
	return GB_OK;
}

static int step_back(void *context, const gb_log_entry *entry, gb_error *err)
{
	walk *self = context;
	gb_commit *commit = entry->commit;

	(void)err;
	self->since = commit;
	if (commit->boundary || commit->parent_count == 0)
		return 1;
	GB_TRY(step_end_back(self, &self->from, commit));
	GB_TRY(step_end_back(self, &self->to, commit));
	step_names_back(&self->witness, self->timeline, commit);
	if (!witness_holds(self, commit->parents[0]))
		GB_TRY(find_witness(self, commit->parents[0]));
	if (self->witness.count > 0 || self->met_unknown)
		self->since = NULL;
	return self->witness.count > 0 ? GB_OK : 1;
}

int gb_reachable_since(gb_commit **out, gb_timeline *timeline, const gb_why_query *query,
                       gb_error *err)
{
	const gb_log_options options = {
	    .range = {.tip = query->commit}, .first_parent = true, .stops_early = true};
	walk self = {.timeline = timeline, .from_is_inner = gb_why_from_is_inner(query)};
	int rc;

	GB_STEP(gb_timeline_visit(timeline, &query->commit, 1, true, err));
	GB_STEP(start_end(&self.from, &self, &query->from));
	GB_STEP(start_end(&self.to, &self, &query->to));
	GB_STEP(gb_log_walk(timeline, &options, step_back, &self, err));
	*out = self.since;
done:
	GB_RELEASE(&self.from.nodes);
	GB_RELEASE(&self.to.nodes);
	GB_RELEASE(&self.witness);
	GB_RELEASE(&self.queue);
	GB_RELEASE(&self.marks);
	gb_arena_release(&self.strings);
	return GB_MIN(rc, GB_OK);
}

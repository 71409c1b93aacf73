/*
 * Steps back through the commits that changed dependencies, keeping one route as a witness. Only
 * when a step breaks the witness is the graph searched for another.
 */
#include "commands/why/since.h"

#include "graph/pattern.h"
#include "history/credit.h"
#include "history/directories.h"
#include "history/log.h"

enum {
	STOP = 1
};

typedef struct end {
	const char *pattern; /* covers whatever has such a name at the time; or NULL */
	uint32_t matched;    /* the nodes below this have been tried against it */
	gb_ids nodes;
} end;

typedef struct walk {
	gb_timeline *timeline;
	end from;
	end to;
	bool from_is_inner;
	gb_ids witness; /* nodes, from the last to the first */
	gb_node_set reached;
	bool met_unknown;
	gb_why *why;
	gb_dependencies route; /* the witness in the commit in hand */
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

/* Gives each file the node that it has in the commit's first parent, or GB_NONE if it is new. */
static void step_names_back(gb_ids *nodes, const gb_timeline *timeline, const gb_commit *commit)
{
	for (size_t i = 0; i < nodes->count; i++) {
		uint32_t *node = &nodes->items[i];

		if (gb_timeline_version(timeline, commit, *node) == NULL)
			continue;
		*node = gb_file_map_follow(gb_timeline_file_map(timeline, commit), *node, false);
		if (gb_timeline_version(timeline, commit->parents[0], *node) == NULL)
			*node = GB_NONE;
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

/* The directory that the commit moved to the group's; or NULL. */
static int find_former_directory(const char **out, walk *self, const char *name, gb_commit *commit,
                                 gb_error *err)
{
	gb_directory_renames moved = {0};
	gb_identity step;
	const char *former;
	int rc;

	*out = NULL;
	GB_STEP(gb_identity_between(&step, self->timeline, commit->parents[0], commit, err));
	GB_STEP(
	    gb_directories_moved(&moved, self->timeline, &step, (gb_grouping){.nested = true}, err));
	former = gb_directory_renames_follow(&moved, name, false);
	if (former != NULL && former != name)
		rc = GB_ALLOCATED(*out = gb_arena_strdup(&self->strings, former));
done:
	gb_directory_renames_release(&moved);
	return rc;
}

/* Before a directory existed it is the one that became it, or else the files that were put in it.
 */
static int step_group_back(walk *self, end *group, gb_commit *commit, gb_error *err)
{
	GB_TRY(match_new_nodes(group, self->timeline));
	if (has_files(group, self->timeline, commit->parents[0]))
		return GB_OK;
	GB_TRY(find_former_directory(&group->pattern, self, group->pattern, commit, err));
	if (group->pattern != NULL) {
		group->nodes.count = group->matched = 0;
		return match_new_nodes(group, self->timeline);
	}
	for (size_t i = 0; i < group->nodes.count; i++)
		if (gb_timeline_version(self->timeline, commit, group->nodes.items[i]) == NULL)
			group->nodes.items[i] = GB_NONE;
	return GB_OK;
}

static int step_end_back(walk *self, end *group, gb_commit *commit, gb_error *err)
{
	if (group->pattern != NULL)
		GB_TRY(step_group_back(self, group, commit, err));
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
	const gb_version *start;

	if (self->witness.count == 0 || nodes[0] == GB_NONE)
		return false;
	start = gb_timeline_version(self->timeline, commit, nodes[self->witness.count - 1]);
	for (size_t i = 1; i < self->witness.count; i++)
		if (start == NULL || gb_skips_have(start->skips, nodes[i], nodes[i - 1]) ||
		    gb_version_find_arc(gb_timeline_version(self->timeline, commit, nodes[i]),
		                        nodes[i - 1]) == NULL)
			return false;
	return is_target(self, nodes[0]) && is_source(self, nodes[self->witness.count - 1]);
}

static int take_witness(walk *self, uint32_t target, uint32_t includer)
{
	GB_TRY(GB_PUSH(&self->witness, target));
	for (uint32_t node = includer; node != GB_NONE; node = self->reached.previous.items[node])
		GB_TRY(GB_PUSH(&self->witness, node));
	return GB_OK;
}

/* Searches on from the files in `reached`, and empties it. */
static int search(walk *self, const gb_commit *commit, const gb_skips *skips)
{
	gb_node_set *reached = &self->reached;

	gb_node_set_spread(reached,
	                   (gb_graph_at){.timeline = self->timeline, .commit = commit, .skips = skips});
	for (uint32_t i = 0; i < reached->count && self->witness.count == 0; i++) {
		const uint32_t node = reached->nodes.items[i];
		const gb_version *file = gb_timeline_version(self->timeline, commit, node);

		self->met_unknown |= gb_version_is_unknown(file);
		for (uint32_t k = 0; file != NULL && k < file->arc_count && self->witness.count == 0; k++)
			if (is_target(self, file->arcs[k].to) && !gb_skips_have(skips, node, file->arcs[k].to))
				GB_TRY(take_witness(self, file->arcs[k].to, node));
	}
	gb_node_set_clear(reached);
	return GB_OK;
}

/* Leaves the witness empty if there is no route. A unit that skips edges is searched alone. */
static int find_witness(walk *self, const gb_commit *commit)
{
	GB_TRY(gb_node_set_reserve(&self->reached, gb_timeline_node_count(self->timeline)));
	self->met_unknown = false;
	self->witness.count = 0;
	for (int alone = 0; alone <= 1; alone++) {
		for (size_t i = 0; i < self->from.nodes.count && self->witness.count == 0; i++) {
			const uint32_t node = self->from.nodes.items[i];
			const gb_version *file = gb_timeline_version(self->timeline, commit, node);

			if (file == NULL || (file->skips != NULL) != alone || !is_source(self, node))
				continue;
			gb_node_set_add(&self->reached, node);
			if (alone)
				GB_TRY(search(self, commit, file->skips));
		}
		GB_TRY(search(self, commit, NULL));
	}
	return GB_OK;
}

/* Keeps a shortest route of a merge, in case its first parent turns out to have none. */
static int keep_route(walk *self, const gb_commit *merge)
{
	GB_TRY(match_new_nodes(&self->from, self->timeline));
	GB_TRY(find_witness(self, merge));
	for (size_t i = self->witness.count; i-- > 1;)
		GB_TRY(GB_PUSH(
		    &self->route,
		    (gb_dependency){.from = gb_timeline_name(self->timeline, self->witness.items[i]),
		                    .to = gb_timeline_name(self->timeline, self->witness.items[i - 1])}));
	return GB_OK;
}

/* Of the route's includes that the merge brought, the one that landed last; else the merge. */
static int credit_route(walk *self, const gb_log_entry *merge, gb_error *err)
{
	gb_landing landing = {.repo = gb_timeline_repo(self->timeline),
	                      .range = {.base = merge->commit->parents[0], .tip = merge->commit}};
	gb_dependencies *route = &self->route;
	gb_commit *latest;
	size_t kept = 0;
	int rc;

	for (size_t i = 0; i < route->count; i++) {
		if (gb_dependencies_find(&merge->delta.added, route->items[i].from, route->items[i].to))
			route->items[kept++] = route->items[i];
	}
	route->count = kept;
	rc = gb_credit_route(&latest, route, self->timeline, &landing, err);
	self->why->completed_by = latest != NULL ? latest : merge->commit;
	gb_landing_release(&landing);
	return rc;
}

static int step_back(void *context, const gb_log_entry *entry, gb_error *err)
{
	walk *self = context;
	gb_commit *commit = entry->commit;

	self->route.count = 0;
	if (!commit->boundary && commit->parent_count > 0) {
		if (commit->parent_count > 1 && entry->delta.added.count > 0)
			GB_TRY(keep_route(self, commit));
		GB_TRY(step_end_back(self, &self->from, commit, err));
		GB_TRY(step_end_back(self, &self->to, commit, err));
		step_names_back(&self->witness, self->timeline, commit);
		if (!witness_holds(self, commit->parents[0]))
			GB_TRY(find_witness(self, commit->parents[0]));
		if (self->witness.count > 0 || self->met_unknown)
			return self->witness.count > 0 ? GB_OK : STOP;
	}
	self->why->since = self->why->completed_by = commit;
	if (commit->parent_count > 1)
		GB_TRY(credit_route(self, entry, err));
	return STOP;
}

int gb_why_find_since(gb_why *why, gb_timeline *timeline, gb_error *err)
{
	const gb_why_query *query = why->query;
	const gb_log_options options = {.range = {.tip = query->commit},
	                                .first_parent = true,
	                                .uncredited = true,
	                                .every_commit = true,
	                                .stops_early = true};
	walk self = {.timeline = timeline, .from_is_inner = gb_why_from_is_inner(query), .why = why};
	int rc;

	GB_STEP(gb_timeline_visit(timeline, &query->commit, 1, true, err));
	GB_STEP(start_end(&self.from, &self, &query->from));
	GB_STEP(start_end(&self.to, &self, &query->to));
	rc = gb_log_walk(timeline, &options, step_back, &self, err);
done:
	GB_RELEASE(&self.from.nodes);
	GB_RELEASE(&self.to.nodes);
	GB_RELEASE(&self.witness);
	GB_RELEASE(&self.route);
	gb_node_set_release(&self.reached);
	gb_arena_release(&self.strings);
	return GB_MIN(rc, GB_OK);
}

/*
 * Steps back along first parents, keeping one route as a witness. Only when a step breaks the
 * witness is the graph searched for another, and only until one is found. On a focused timeline
 * (history/focus.h) the files that this search enters are the only ones read.
 */
#include "commands/why/since.h"

#include "git/range_iterator.h"
#include "graph/pattern.h"
#include "history/credit.h"
#include "history/directories.h"
#include "history/focus.h"

enum {
	STOP = 1
};

typedef struct end {
	const char *pattern; /* covers whatever has such a name at the time; or NULL */
	uint32_t matched;    /* the nodes below this have been tried against it */
	gb_ids nodes;
} end;

typedef struct ends {
	end from;
	end to;
} ends;

typedef struct walk {
	gb_timeline *timeline;
	ends now;
	ends at_merge; /* as they were at the last merge */
	bool from_is_inner;
	gb_ids witness; /* nodes, from the last to the first */
	gb_ids touched;
	gb_node_set reached;
	gb_ids next; /* the includes of the file in hand */
	bool met_unknown;
	gb_why *why;
	gb_arena strings;
} walk;

/* A focused timeline has not met an outside header yet. */
static int start_end(end *out, const walk *self, const gb_endpoint *given)
{
	uint32_t node;

	if (given->is_group) {
		out->pattern = given->name;
		return GB_OK;
	}
	GB_TRY(gb_timeline_intern(&node, self->timeline, given->name));
	return GB_PUSH(&out->nodes, node);
}

static int copy_end(end *out, const end *given)
{
	out->pattern = given->pattern;
	out->matched = given->matched;
	out->nodes.count = 0;
	for (size_t i = 0; i < given->nodes.count; i++)
		GB_TRY(GB_PUSH(&out->nodes, given->nodes.items[i]));
	return GB_OK;
}

static int match_new_nodes(end *group, const gb_timeline *timeline)
{
	for (; group->pattern != NULL && group->matched < gb_timeline_node_count(timeline);
	     group->matched++)
		if (gb_node_pattern_matches(group->pattern, gb_timeline_name(timeline, group->matched)))
			GB_TRY(GB_PUSH(&group->nodes, group->matched));
	return GB_OK;
}

/* The node that a file has in the commit's first parent, or GB_NONE if it is new. */
static uint32_t name_before(const gb_timeline *timeline, const gb_commit *commit, uint32_t node)
{
	if (gb_timeline_version(timeline, commit, node) == NULL)
		return node;
	node = gb_file_map_follow(gb_timeline_file_map(timeline, commit), node, false);
	return gb_timeline_version(timeline, commit->parents[0], node) != NULL ? node : GB_NONE;
}

static int follow(uint32_t *node, gb_timeline *timeline, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_focus_follow(timeline, commit, *node, GB_NONE, err));
	*node = name_before(timeline, commit, *node);
	return GB_OK;
}

typedef enum content {
	NO_FILES,
	OTHER_FILES, /* which are in the graph only if something includes them */
	GRAPH_FILES
} content;

static int content_of(const end *group, const gb_timeline *timeline, const gb_commit *commit)
{
	int found = NO_FILES;

	for (size_t i = 0; i < group->nodes.count && found != GRAPH_FILES; i++) {
		const uint32_t node = group->nodes.items[i];
		const gb_version *file = gb_timeline_version(timeline, commit, node);
		int is_certain = gb_timeline_is_external(timeline, node);

		if (file != NULL)
			GB_TRY(is_certain = gb_focus_is_certain(timeline, node, file));
		found = is_certain == 1 ? GRAPH_FILES : file != NULL ? OTHER_FILES : found;
	}
	return found;
}

/* Which directory became which is counted over all files of the graph. */
static int refuse_moved_files(const end *group, gb_timeline *timeline, gb_commit *commit,
                              gb_error *err)
{
	for (size_t i = 0; i < group->nodes.count; i++) {
		uint32_t node = group->nodes.items[i];

		GB_TRY(follow(&node, timeline, commit, err));
		if (node != GB_NONE && node != group->nodes.items[i])
			return GB_EUNFOCUSED;
	}
	return GB_OK;
}

/* Gives the group the directory that the commit moved to its own, or else no pattern. */
static int find_former_directory(end *group, walk *self, gb_commit *commit, gb_error *err)
{
	const char *name = group->pattern;
	gb_directory_renames moved = {0};
	gb_identity step;
	const char *former;
	int rc;

	group->pattern = NULL;
	if (gb_timeline_is_focused(self->timeline))
		return refuse_moved_files(group, self->timeline, commit, err);
	GB_STEP(gb_identity_between(&step, self->timeline, commit->parents[0], commit, err));
	GB_STEP(
	    gb_directories_moved(&moved, self->timeline, &step, (gb_grouping){.nested = true}, err));
	former = gb_directory_renames_follow(&moved, name, false);
	if (former != NULL && former != name)
		rc = GB_ALLOCATED(group->pattern = gb_arena_strdup(&self->strings, former));
done:
	gb_directory_renames_release(&moved);
	return rc;
}

/* Before a directory existed it is the one that became it, or else the files that were put in it.
 */
static int step_group_back(walk *self, end *group, gb_commit *commit, gb_error *err)
{
	int before;

	GB_TRY(match_new_nodes(group, self->timeline));
	GB_TRY(before = content_of(group, self->timeline, commit->parents[0]));
	if (before == GRAPH_FILES)
		return GB_OK;
	/* If none of those is in the graph, no route is found through them, and the search ends. */
	if (before == OTHER_FILES)
		return refuse_moved_files(group, self->timeline, commit, err);
	GB_TRY(find_former_directory(group, self, commit, err));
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
	for (size_t i = 0; group->pattern == NULL && i < group->nodes.count; i++)
		GB_TRY(follow(&group->nodes.items[i], self->timeline, commit, err));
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
	return covers(&self->now.from, self->timeline, node) &&
	       (self->from_is_inner || !covers(&self->now.to, self->timeline, node));
}

static bool is_target(const walk *self, uint32_t node)
{
	return covers(&self->now.to, self->timeline, node) &&
	       (!self->from_is_inner || !covers(&self->now.from, self->timeline, node));
}

static bool is_witness_touched(const walk *self)
{
	for (size_t i = 0; i < self->touched.count; i++)
		for (size_t k = 0; k < self->witness.count; k++)
			if (self->touched.items[i] == self->witness.items[k])
				return true;
	return false;
}

/* Returns 1 if the commit has each include of the witness, and its first file takes them. */
static int has_witness(walk *self, const gb_commit *commit, gb_error *err)
{
	const uint32_t *nodes = self->witness.items;
	const gb_skips *skips = NULL;

	for (size_t i = self->witness.count; i-- > 1;) {
		const gb_version *file;

		if (i + 1 == self->witness.count &&
		    gb_timeline_version(self->timeline, commit, nodes[i]) != NULL)
			GB_TRY(gb_focus_start_from(self->timeline, commit, nodes[i], err));
		GB_TRY(gb_focus_version(&file, self->timeline, commit, nodes[i], err));
		if (gb_version_find_arc(file, nodes[i - 1]) == NULL)
			return 0;
		if (i + 1 == self->witness.count) {
			const int is_certain = gb_focus_is_certain(self->timeline, nodes[i], file);

			if (is_certain != 1)
				return is_certain;
			skips = file->skips;
		}
		if (gb_skips_have(skips, nodes[i], nodes[i - 1]))
			return 0;
	}
	return 1;
}

/* Returns 1 if the witness is a route of the first parent too. Any will do, so names are trusted.
 */
static int step_witness_back(walk *self, const gb_commit *commit, gb_error *err)
{
	gb_ids *witness = &self->witness;
	int holds = witness->count > 0;

	GB_TRY(gb_focus_touched(&self->touched, self->timeline, commit));
	if (is_witness_touched(self)) {
		for (size_t i = 0; i < witness->count; i++)
			witness->items[i] = name_before(self->timeline, commit, witness->items[i]);
		GB_TRY(holds = has_witness(self, commit->parents[0], err));
	}
	return holds == 1 && is_target(self, witness->items[0]) &&
	       is_source(self, witness->items[witness->count - 1]);
}

static int take_witness(walk *self, uint32_t target, uint32_t includer)
{
	GB_TRY(GB_PUSH(&self->witness, target));
	for (uint32_t node = includer; node != GB_NONE; node = self->reached.previous.items[node])
		GB_TRY(GB_PUSH(&self->witness, node));
	return GB_OK;
}

/* Takes the includes by name, so that the route does not depend on how the nodes are numbered. */
static int enter_file(walk *self, const gb_commit *commit, uint32_t node, const gb_skips *skips,
                      gb_error *err)
{
	gb_node_set *reached = &self->reached;
	const gb_version *file;

	GB_TRY(gb_focus_version(&file, self->timeline, commit, node, err));
	GB_TRY(gb_node_set_reserve(reached, gb_timeline_node_count(self->timeline)));
	self->met_unknown |= gb_version_is_unknown(file);
	self->next.count = 0;
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		if (!gb_skips_have(skips, node, file->arcs[i].to))
			GB_TRY(GB_PUSH(&self->next, file->arcs[i].to));
	}
	GB_TRY(gb_timeline_sort_by_name(&self->next, self->timeline));
	for (size_t i = 0; i < self->next.count; i++) {
		const uint32_t to = self->next.items[i];
		const gb_version *target = gb_timeline_version(self->timeline, commit, to);
		int is_read = target != NULL;

		if (is_target(self, to))
			return take_witness(self, to, node);
		if (is_read && (gb_version_find_arc(file, to)->flags & GB_EDGE_EMBED) != 0)
			GB_TRY(is_read = gb_focus_is_certain(self->timeline, to, target));
		if (is_read == 0 || reached->has.items[to])
			continue;
		gb_node_set_add(reached, to);
		reached->previous.items[to] = node;
	}
	return GB_OK;
}

/* Searches on from the files in `reached`, and empties it. */
static int search(walk *self, const gb_commit *commit, const gb_skips *skips, gb_error *err)
{
	for (uint32_t i = 0; i < self->reached.count && self->witness.count == 0; i++)
		GB_TRY(enter_file(self, commit, self->reached.nodes.items[i], skips, err));
	gb_node_set_clear(&self->reached);
	return GB_OK;
}

typedef enum start_kind {
	START_PLAIN,
	START_ALONE,    /* a unit that skips edges */
	START_UNCERTAIN /* it may not be in the graph */
} start_kind;

static int search_from(walk *self, const gb_commit *commit, start_kind kind, gb_error *err)
{
	const gb_ids *nodes = &self->now.from.nodes;

	/* A new start may give the others new skips, so all come first. */
	for (size_t i = 0; kind == START_PLAIN && i < nodes->count; i++)
		if (gb_timeline_version(self->timeline, commit, nodes->items[i]) != NULL &&
		    is_source(self, nodes->items[i]))
			GB_TRY(gb_focus_start_from(self->timeline, commit, nodes->items[i], err));
	for (size_t i = 0; i < nodes->count && self->witness.count == 0; i++) {
		const uint32_t node = nodes->items[i];
		const gb_version *file = gb_timeline_version(self->timeline, commit, node);
		int is_certain;

		if (file == NULL || !is_source(self, node))
			continue;
		GB_TRY(is_certain = gb_focus_is_certain(self->timeline, node, file));
		if (gb_focus_is_partial(self->timeline)) {
			GB_TRY(gb_focus_version(&file, self->timeline, commit, node, err));
			GB_TRY(gb_node_set_reserve(&self->reached, gb_timeline_node_count(self->timeline)));
		}
		if (kind != (is_certain == 0       ? START_UNCERTAIN
		             : file->skips != NULL ? START_ALONE
		                                   : START_PLAIN))
			continue;
		gb_node_set_add(&self->reached, node);
		if (kind == START_ALONE)
			GB_TRY(search(self, commit, file->skips, err));
	}
	return search(self, commit, NULL, err);
}

/* Whether a route from a file that is no source counts, only the whole timeline can say. */
static int refuse_uncertain_route(walk *self, const gb_commit *commit, gb_error *err)
{
	const bool met_unknown = self->met_unknown;

	GB_TRY(search_from(self, commit, START_UNCERTAIN, err));
	self->met_unknown = met_unknown;
	return self->witness.count > 0 ? GB_EUNFOCUSED : GB_OK;
}

/* Leaves the witness empty if there is no route. Unless it is to be `exact`, any will do. */
static int find_witness(walk *self, const gb_commit *commit, bool exact, gb_error *err)
{
	GB_TRY(match_new_nodes(&self->now.from, self->timeline));
	GB_TRY(gb_timeline_sort_by_name(&self->now.from.nodes, self->timeline));
	GB_TRY(gb_node_set_reserve(&self->reached, gb_timeline_node_count(self->timeline)));
	self->met_unknown = false;
	self->witness.count = 0;
	if (exact)
		GB_TRY(refuse_uncertain_route(self, commit, err));
	GB_TRY(search_from(self, commit, START_PLAIN, err));
	GB_TRY(search_from(self, commit, START_ALONE, err));
	return exact || self->witness.count > 0 ? GB_OK : refuse_uncertain_route(self, commit, err);
}

/* Lists the includes of a shortest route of the merge that its first parent lacks. */
static int list_brought(gb_dependencies *out, walk *self, gb_commit *merge, gb_error *err)
{
	gb_timeline *timeline = self->timeline;

	GB_TRY(copy_end(&self->now.from, &self->at_merge.from));
	GB_TRY(copy_end(&self->now.to, &self->at_merge.to));
	GB_TRY(find_witness(self, merge, true, err));
	for (size_t i = self->witness.count; i-- > 1;) {
		const uint32_t from = self->witness.items[i];
		const uint32_t to = self->witness.items[i - 1];
		const gb_version *before;
		const int is_certain =
		    gb_focus_is_certain(timeline, from, gb_timeline_version(timeline, merge, from));

		if (is_certain != 1)
			return is_certain < 0 ? is_certain : GB_EUNFOCUSED;
		GB_TRY(gb_focus_follow(timeline, merge, from, to, err));
		GB_TRY(gb_focus_edge(&before, timeline, merge->parents[0],
		                     name_before(timeline, merge, from), name_before(timeline, merge, to),
		                     err));
		if (gb_version_find_arc(before, name_before(timeline, merge, to)) == NULL)
			GB_TRY(GB_PUSH(out, (gb_dependency){.from = gb_timeline_name(timeline, from),
			                                    .to = gb_timeline_name(timeline, to)}));
	}
	return GB_OK;
}

/* Of the route's includes that the merge brought, the one that landed last; else the merge. */
static int credit_route(walk *self, gb_commit *merge, gb_error *err)
{
	gb_landing landing = {.repo = gb_timeline_repo(self->timeline),
	                      .range = {.base = merge->parents[0], .tip = merge}};
	gb_dependencies route = {0};
	gb_commit *latest;
	int rc;

	GB_STEP(list_brought(&route, self, merge, err));
	GB_STEP(gb_credit_route(&latest, &route, self->timeline, &landing, err));
	self->why->completed_by = latest != NULL ? latest : merge;
done:
	gb_landing_release(&landing);
	GB_RELEASE(&route);
	return rc;
}

static int step_back(walk *self, gb_commit *commit, gb_error *err)
{
	int holds;

	if (commit->parent_count > 1) {
		GB_TRY(copy_end(&self->at_merge.from, &self->now.from));
		GB_TRY(copy_end(&self->at_merge.to, &self->now.to));
	}
	if (commit->parent_count > 0) {
		GB_TRY(step_end_back(self, &self->now.from, commit, err));
		GB_TRY(step_end_back(self, &self->now.to, commit, err));
		GB_TRY(holds = step_witness_back(self, commit, err));
		if (holds == 0)
			GB_TRY(find_witness(self, commit->parents[0], false, err));
		if (self->witness.count > 0 || self->met_unknown)
			return self->witness.count > 0 ? GB_OK : STOP;
	}
	self->why->since = self->why->completed_by = commit;
	if (commit->parent_count > 1)
		GB_TRY(credit_route(self, commit, err));
	return STOP;
}

static int walk_line(walk *self, gb_range_iterator *line, gb_error *err)
{
	gb_commits stride = {0};
	gb_commit *commit;
	int rc;

	GB_STEP(gb_range_iterator_next(&commit, line, err));
	for (size_t distance = 0; rc == GB_OK && commit != NULL; distance += stride.count) {
		const size_t most = gb_focus_has_read(self->timeline, commit)
		                        ? 1
		                        : gb_focus_stride(self->timeline, distance);

		for (stride.count = 0; commit != NULL && stride.count < most;) {
			GB_STEP(GB_PUSH(&stride, commit));
			GB_STEP(gb_range_iterator_next(&commit, line, err));
		}
		if (most > 1)
			GB_STEP(gb_focus_read(self->timeline, stride.items, stride.count, err));
		for (size_t i = 0; rc == GB_OK && i < stride.count; i++)
			rc = step_back(self, stride.items[i], err);
	}
done:
	GB_RELEASE(&stride);
	return GB_MIN(rc, GB_OK);
}

static int find_since(gb_why *why, gb_timeline *timeline, gb_error *err)
{
	const gb_why_query *query = why->query;
	walk self = {.timeline = timeline, .from_is_inner = gb_why_from_is_inner(query), .why = why};
	gb_range_iterator line;
	int rc;

	why->since = why->completed_by = NULL;
	GB_STEP(gb_range_iterator_start(&line, gb_timeline_repo(timeline),
	                                (gb_range){.tip = query->commit}, true, true, err));
	GB_STEP(gb_timeline_visit(timeline, &query->commit, 1, true, err));
	GB_STEP(start_end(&self.now.from, &self, &query->from));
	GB_STEP(start_end(&self.now.to, &self, &query->to));
	GB_STEP(find_witness(&self, query->commit, false, err));
	rc = walk_line(&self, &line, err);
done:
	gb_range_iterator_release(&line);
	GB_RELEASE(&self.now.from.nodes);
	GB_RELEASE(&self.now.to.nodes);
	GB_RELEASE(&self.at_merge.from.nodes);
	GB_RELEASE(&self.at_merge.to.nodes);
	GB_RELEASE(&self.witness);
	GB_RELEASE(&self.touched);
	GB_RELEASE(&self.next);
	gb_node_set_release(&self.reached);
	gb_arena_release(&self.strings);
	return rc;
}

int gb_why_find_since(gb_why *why, gb_timeline *timeline, gb_error *err)
{
	const gb_commit *parent = gb_first_parent(why->query->commit);
	gb_timeline *chosen = timeline;
	int rc;

	if (parent == NULL || !gb_focus_has_read(timeline, parent))
		GB_TRY(gb_focus_choose(&chosen, timeline, why->query->from.nodes.count));
	rc = find_since(why, chosen, err);
	return rc == GB_EUNFOCUSED ? find_since(why, timeline, err) : rc;
}

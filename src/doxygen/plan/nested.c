/*
 * Directory graphs under DIR_GRAPH_MAX_DEPTH above 1, where subdirectories are opened up too.
 * The directories outside the subject are those of the plain graph.
 */
#include "doxygen/plan.h"

#include "util/path.h"

typedef struct use {
	gb_edge edge;
	bool from_direct; /* some pair starts in `from` itself */
	bool to_direct;
	bool both_direct;
} use;

typedef struct nesting {
	const gb_plan *plan;
	const char *subject;
	gb_graph *graph;
	gb_table ends;
	GB_ARRAY(use) uses;
} nesting;

static size_t levels_below(const char *subject, const char *key)
{
	size_t levels = 0;

	for (key += strlen(subject); *key != '\0'; key++)
		levels += *key == '/';
	return levels;
}

bool gb_plan_opens(const gb_plan *plan, const char *subject, const char *key)
{
	return gb_path_is_within(key, subject) && gb_plan_directory_of(plan, key)->has_subdirectories &&
	       levels_below(subject, key) < plan->settings->directory_depth;
}

static int add_nodes(nesting *self, const gb_graph *plain)
{
	const gb_plan *plan = self->plan;
	uint32_t node;

	for (uint32_t id = 0; id < plan->directories.count; id++) {
		const char *key = gb_directories_path(plan->tree, id);
		const bool is_inside = gb_path_is_within(key, self->subject) &&
		                       levels_below(self->subject, key) <= plan->settings->directory_depth;

		if (is_inside || gb_graph_find(plain, key) != GB_NONE)
			GB_TRY(gb_graph_add_node(
			    &node, self->graph, key,
			    plan->directories.items[id].has_subdirectories ? GB_NODE_HAS_SUBDIRECTORIES : 0));
	}
	return GB_OK;
}

static int count_use(nesting *self, uint32_t from, uint32_t to, bool from_direct, bool to_direct)
{
	const uint32_t key[] = {from, to};
	uint32_t id;
	use *counted;

	GB_TRY(gb_table_add(&id, &self->ends, key, sizeof key));
	if (id == self->uses.count)
		GB_TRY(GB_PUSH(&self->uses, (use){.edge = {.from = from, .to = to}}));
	counted = &self->uses.items[id];
	counted->edge.count++;
	counted->from_direct |= from_direct;
	counted->to_direct |= to_direct;
	counted->both_direct |= from_direct && to_direct;
	return GB_OK;
}

static uint32_t parent_of(const gb_plan *plan, uint32_t directory)
{
	return plan->directories.items[directory].parent;
}

/* A pair counts for every two drawn directories above its ends, except towards an ancestor. */
static int count_pair(nesting *self, const gb_plan_pair *pair)
{
	const gb_directories *tree = self->plan->tree;

	if (gb_path_is_within(gb_directories_path(tree, pair->from),
	                      gb_directories_path(tree, pair->to)))
		return GB_OK;
	for (uint32_t from = pair->from; from != GB_NONE; from = parent_of(self->plan, from)) {
		const char *source = gb_directories_path(tree, from);
		const uint32_t tail = gb_graph_find(self->graph, source);

		if (!gb_path_is_within(source, self->subject))
			break;
		for (uint32_t to = pair->to; tail != GB_NONE && to != GB_NONE;
		     to = parent_of(self->plan, to)) {
			const char *target = gb_directories_path(tree, to);
			const uint32_t head = gb_graph_find(self->graph, target);

			if (head != GB_NONE && !gb_path_is_within(source, target))
				GB_TRY(count_use(self, tail, head, from == pair->from, to == pair->to));
		}
	}
	return GB_OK;
}

/* An opened directory stands for its own files only, at either end. */
static bool is_drawn(const nesting *self, const use *counted)
{
	const bool from_open =
	    gb_plan_opens(self->plan, self->subject, gb_graph_name(self->graph, counted->edge.from));
	const bool to_open =
	    gb_plan_opens(self->plan, self->subject, gb_graph_name(self->graph, counted->edge.to));

	if (from_open)
		return to_open ? counted->both_direct : counted->from_direct;
	return !to_open || counted->to_direct;
}

int gb_plan_nested_graph(gb_graph **out, const gb_plan *plan, uint32_t directory,
                         const gb_graph *plain)
{
	nesting self = {.plan = plan, .subject = gb_directories_path(plan->tree, directory)};
	int rc;

	GB_STEP(gb_graph_new(&self.graph));
	GB_STEP(add_nodes(&self, plain));
	for (size_t i = 0; i < plan->pairs.count; i++)
		GB_STEP(count_pair(&self, &plan->pairs.items[i]));
	for (size_t i = 0; i < self.uses.count; i++) {
		if (is_drawn(&self, &self.uses.items[i]))
			GB_STEP(gb_graph_add_edge(self.graph, self.uses.items[i].edge));
	}
	GB_STEP(gb_graph_seal(self.graph));
	*out = self.graph;
	self.graph = NULL;
done:
	gb_graph_free(self.graph);
	gb_table_release(&self.ends);
	GB_RELEASE(&self.uses);
	return rc;
}

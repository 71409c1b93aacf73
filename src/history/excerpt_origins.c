/*
 * A directory edge lasts as long as any include stands behind it. So it is as old as the oldest of
 * them, and older still if others stood behind it just before that one came. An include
 * stands behind it only while its files are in the two directories, which may have been renamed.
 */
#include "history/excerpt_origins.h"

#include "history/directory_trail.h"
#include "history/origin.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

typedef enum progress {
	WAITING, /* its commit may not be the oldest yet */
	SEARCHING,
	SETTLED
} progress;

typedef struct ends {
	gb_directory_trail from;
	gb_directory_trail to;
} ends;

typedef struct trace {
	progress state;
	bool leaves_subject;
	ends credited; /* at the edge's commit */
	ends round;    /* at the commit whose parents are being searched */
	ends sought;   /* in the one being searched */
	bool in_round;
} trace;

typedef struct search {
	gb_directory_tracker tracker;
	gb_dependencies *edges; /* numbered as in the subgraph's graph */
	trace *traces;          /* likewise */

	/* The includes behind the edges being searched. One may stand behind two. */
	gb_dependencies includes;
	gb_ids edge_of_include;
} search;

/* The subject's edges count what starts in its subdirectories too. */
static bool starts_behind(search *self, const trace *edge, const char *file)
{
	if (!edge->leaves_subject)
		return gb_trail_holds(&self->tracker, edge->sought.from, file);
	return gb_path_is_within(file, gb_trail_prefix(edge->sought.from)) &&
	       !gb_trail_holds(&self->tracker, edge->sought.to, file);
}

static bool stands_behind(void *context, size_t include, const char *from, const char *to)
{
	search *self = context;
	const trace *edge = &self->traces[self->edge_of_include.items[include]];

	return starts_behind(self, edge, from) && gb_trail_holds(&self->tracker, edge->sought.to, to);
}

static uint32_t first_node_from(const gb_graph *files, const char *name)
{
	uint32_t low = 0;

	for (uint32_t high = gb_graph_size(files); low < high;) {
		const uint32_t middle = low + (high - low) / 2;

		if (strcmp(gb_graph_name(files, middle), name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int add_includes_of(search *self, uint32_t edge, const gb_graph *files, uint32_t file)
{
	for (uint32_t i = files->out_start[file]; i < files->out_start[file + 1]; i++) {
		const gb_edge *include = &files->edges.items[i];

		if (gb_graph_has_flag(files, include->to, GB_NODE_EXTERNAL) ||
		    !gb_trail_holds(&self->tracker, self->traces[edge].sought.to,
		                    gb_graph_name(files, include->to)))
			continue;
		GB_TRY(GB_PUSH(&self->edge_of_include, edge));
		GB_TRY(GB_PUSH(&self->includes, gb_graph_dependency(files, include)));
	}
	return GB_OK;
}

static int find_includes(search *self, const gb_graph *files)
{
	self->includes.count = self->edge_of_include.count = 0;
	for (uint32_t edge = 0; edge < self->edges->count; edge++) {
		const char *prefix;

		if (!self->traces[edge].in_round)
			continue;
		prefix = gb_trail_prefix(self->traces[edge].sought.from);
		for (uint32_t file = first_node_from(files, prefix);
		     file < gb_graph_size(files) && gb_starts_with(gb_graph_name(files, file), prefix);
		     file++)
			if (starts_behind(self, &self->traces[edge], gb_graph_name(files, file)))
				GB_TRY(add_includes_of(self, edge, files, file));
	}
	return GB_OK;
}

static bool is_older(const gb_commit *a, const gb_commit *b)
{
	return a->boundary != b->boundary ? a->boundary : a->time < b->time;
}

/* Each edge of the round that `commit` has goes to the oldest origin of its includes there. */
static int search_in(search *self, const gb_graph *files, gb_commit *commit, gb_error *err)
{
	const gb_origin_options options = {.counts = stands_behind, .context = self};

	GB_TRY(find_includes(self, files));
	GB_TRY(gb_origins_find(self->includes.items, self->includes.count, self->tracker.timeline,
	                       commit, &options, err));
	for (size_t i = 0; i < self->includes.count; i++) {
		trace *edge = &self->traces[self->edge_of_include.items[i]];
		gb_commit **oldest = &self->edges->items[self->edge_of_include.items[i]].commit;
		gb_commit *origin = self->includes.items[i].commit;

		if (origin != NULL && (edge->state == SEARCHING || is_older(origin, *oldest))) {
			*oldest = origin;
			edge->credited = edge->sought;
			edge->state = WAITING;
		}
	}
	return gb_buf_status(&self->tracker.scratch);
}

static int name_ends_in_parent(search *self, gb_commit *commit, uint32_t number, gb_error *err)
{
	for (trace *edge = self->traces; edge < self->traces + self->edges->count; edge++) {
		if (!edge->in_round)
			continue;
		edge->sought = edge->round;
		GB_TRY(gb_trail_follow(&edge->sought.from, &self->tracker, commit, number, err));
		GB_TRY(gb_trail_follow(&edge->sought.to, &self->tracker, commit, number, err));
	}
	return GB_OK;
}

static int search_parents(search *self, gb_commit *commit, gb_error *err)
{
	gb_timeline *timeline = self->tracker.timeline;

	GB_TRY(gb_timeline_visit(timeline, &commit, 1, false, err));
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		gb_commit *parent;
		gb_graph *files;
		int rc;

		GB_TRY(gb_commit_parent(&parent, commit, i, gb_timeline_repo(timeline), err));
		GB_TRY(name_ends_in_parent(self, commit, i, err));
		GB_TRY(gb_timeline_graph(&files, timeline, parent));
		rc = search_in(self, files, parent, err);
		gb_graph_free(files);
		GB_TRY(rc);
	}
	return GB_OK;
}

/* Settles what the last round did not move, and starts on the edges of the newest commit left. */
static gb_commit *start_round(search *self)
{
	gb_commit *newest = NULL;

	for (size_t i = 0; i < self->edges->count; i++) {
		gb_commit *commit = self->edges->items[i].commit;

		if (self->traces[i].state == SEARCHING)
			self->traces[i].state = SETTLED;
		if (self->traces[i].state == WAITING && (newest == NULL || is_older(newest, commit)))
			newest = commit;
	}
	for (size_t i = 0; i < self->edges->count; i++) {
		trace *edge = &self->traces[i];

		edge->in_round = edge->state == WAITING && self->edges->items[i].commit == newest;
		edge->state = edge->in_round ? SEARCHING : edge->state;
		edge->round = edge->credited;
	}
	return newest;
}

static int credit_directories(gb_dependencies *out, const gb_subgraph *subgraph,
                              const gb_graph *files, gb_timeline *timeline, gb_commit *tip,
                              gb_error *err)
{
	const gb_graph *directories = subgraph->graph;
	search self = {.tracker = {.subgraph = subgraph, .timeline = timeline}, .edges = out};
	int rc;

	GB_TRY(GB_ALLOCATED(self.traces = gb_calloc(directories->edges.count, sizeof *self.traces)));
	for (size_t i = 0; i < directories->edges.count; i++) {
		const gb_edge *edge = &directories->edges.items[i];
		const gb_dependency named = gb_graph_dependency(directories, edge);

		GB_STEP(GB_PUSH(out, named));
		self.traces[i] = (trace){.state = SEARCHING,
		                         .in_round = true,
		                         .leaves_subject = subgraph->subject != NULL &&
		                                           edge->from == subgraph->roots.items[0],
		                         .sought = {{named.from, named.from}, {named.to, named.to}}};
	}
	GB_STEP(search_in(&self, files, tip, err));
	for (gb_commit *commit; (commit = start_round(&self)) != NULL;)
		GB_STEP(search_parents(&self, commit, err));
done:
	GB_RELEASE(&self.includes);
	GB_RELEASE(&self.edge_of_include);
	gb_directory_tracker_release(&self.tracker);
	free(self.traces);
	return rc;
}

int gb_subgraph_origins(gb_dependencies *out, const gb_subgraph *subgraph, const gb_graph *files,
                        gb_timeline *timeline, gb_commit *tip, gb_error *err)
{
	if (subgraph->kind == GB_QUERY_DIRECTORIES)
		GB_TRY(credit_directories(out, subgraph, files, timeline, tip, err));
	else
		GB_TRY(gb_origins_of_graph(out, subgraph->graph, timeline, tip, err));
	GB_SORT(out, gb_compare_dependencies);
	return GB_OK;
}

/*
 * A directory edge lasts as long as any include stands behind it. So it is as old as the oldest of
 * them, and older still if others stood behind it just before that one came.
 */
#include "history/excerpt_origins.h"

#include "graph/rollup.h"
#include "history/origin.h"
#include "util/path.h"

typedef enum progress {
	WAITING, /* its commit may not be the oldest yet */
	SEARCHING,
	SETTLED
} progress;

typedef struct search {
	const gb_excerpt *excerpt;
	gb_timeline *timeline;
	gb_dependencies *edges; /* numbered as in the excerpt's graph */
	progress *states;

	/* The includes behind the edges being searched. One may stand behind two. */
	gb_dependencies includes;
	gb_ids edge_of_include;
} search;

/* The node that stands for the file, or GB_NONE. */
static int find_holder(uint32_t *out, gb_buf *path, const gb_excerpt *excerpt, const char *file)
{
	const bool holds_subdirectories = excerpt->subject != NULL || excerpt->folded;

	gb_rollup_directory(path, file, holds_subdirectories ? 0 : excerpt->depth);
	GB_TRY(gb_buf_status(path));
	do {
		*out = gb_graph_find(excerpt->graph, path->data);
		gb_buf_truncate(path, gb_path_directory_size(path->data));
	} while (*out == GB_NONE && holds_subdirectories && path->size > 0);
	return GB_OK;
}

static int find_holders(gb_ids *holders, const gb_excerpt *excerpt, const gb_graph *files)
{
	gb_buf path = {0};
	int rc;

	GB_STEP(GB_RESIZE(holders, files->nodes.count));
	for (uint32_t file = 0; file < gb_graph_size(files); file++) {
		holders->items[file] = GB_NONE;
		if (!gb_graph_has_flag(files, file, GB_NODE_EXTERNAL))
			GB_STEP(find_holder(&holders->items[file], &path, excerpt, gb_graph_name(files, file)));
	}
done:
	gb_buf_release(&path);
	return rc;
}

static int add_include(search *self, uint32_t from, uint32_t to, gb_dependency include)
{
	const gb_graph *directories = self->excerpt->graph;
	const gb_edge *edge = gb_graph_find_edge(directories, from, to);

	if (edge == NULL || self->states[edge - directories->edges.items] != SEARCHING)
		return GB_OK;
	GB_TRY(GB_PUSH(&self->edge_of_include, (uint32_t)(edge - directories->edges.items)));
	return GB_PUSH(&self->includes, include);
}

static int find_includes(search *self, const gb_graph *files)
{
	const char *subject = self->excerpt->subject;
	gb_ids holders = {0};
	int rc;

	self->includes.count = self->edge_of_include.count = 0;
	GB_STEP(find_holders(&holders, self->excerpt, files));
	for (size_t i = 0; i < files->edges.count; i++) {
		const gb_dependency include = gb_graph_dependency(files, &files->edges.items[i]);
		const uint32_t from = holders.items[files->edges.items[i].from];
		const uint32_t to = holders.items[files->edges.items[i].to];

		GB_STEP(add_include(self, from, to, include));
		/* The subject's edges count what starts in its subdirectories too. */
		if (subject != NULL && from != to && gb_path_is_within(include.from, subject))
			GB_STEP(add_include(self, self->excerpt->roots.items[0], to, include));
	}
done:
	GB_RELEASE(&holders);
	return rc;
}

static bool is_older(const gb_commit *a, const gb_commit *b)
{
	return a->boundary != b->boundary ? a->boundary : a->time < b->time;
}

/* Each edge being searched that `commit` has goes to the oldest origin of its includes there. */
static int search_in(search *self, const gb_graph *files, gb_commit *commit, gb_error *err)
{
	GB_TRY(find_includes(self, files));
	if (self->includes.count == 0)
		return GB_OK;
	GB_TRY(gb_origins_find(self->includes.items, self->includes.count, self->timeline, commit, NULL,
	                       err));
	for (size_t i = 0; i < self->includes.count; i++) {
		const uint32_t edge = self->edge_of_include.items[i];
		gb_commit **oldest = &self->edges->items[edge].commit;
		gb_commit *origin = self->includes.items[i].commit;

		if (origin != NULL && (self->states[edge] == SEARCHING || is_older(origin, *oldest))) {
			*oldest = origin;
			self->states[edge] = WAITING;
		}
	}
	return GB_OK;
}

static int search_parents(search *self, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_timeline_visit(self->timeline, &commit, 1, false, err));
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		gb_commit *parent;
		gb_graph *files;
		int rc;

		GB_TRY(gb_commit_parent(&parent, commit, i, gb_timeline_repo(self->timeline), err));
		GB_TRY(gb_timeline_graph(&files, self->timeline, parent));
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

		if (self->states[i] == SEARCHING)
			self->states[i] = SETTLED;
		if (self->states[i] == WAITING && (newest == NULL || is_older(newest, commit)))
			newest = commit;
	}
	for (size_t i = 0; i < self->edges->count; i++) {
		if (self->states[i] == WAITING && self->edges->items[i].commit == newest)
			self->states[i] = SEARCHING;
	}
	return newest;
}

static int credit_directories(gb_dependencies *out, const gb_excerpt *excerpt,
                              const gb_graph *files, gb_timeline *timeline, gb_commit *tip,
                              gb_error *err)
{
	const gb_graph *directories = excerpt->graph;
	search self = {.excerpt = excerpt, .timeline = timeline, .edges = out};
	int rc;

	GB_TRY(GB_ALLOCATED(self.states = gb_calloc(directories->edges.count, sizeof *self.states)));
	for (size_t i = 0; i < directories->edges.count; i++) {
		GB_STEP(GB_PUSH(out, gb_graph_dependency(directories, &directories->edges.items[i])));
		self.states[i] = SEARCHING;
	}
	GB_STEP(search_in(&self, files, tip, err));
	for (gb_commit *commit; (commit = start_round(&self)) != NULL;)
		GB_STEP(search_parents(&self, commit, err));
done:
	GB_RELEASE(&self.includes);
	GB_RELEASE(&self.edge_of_include);
	free(self.states);
	return rc;
}

int gb_excerpt_origins(gb_dependencies *out, const gb_excerpt *excerpt, const gb_graph *files,
                       gb_timeline *timeline, gb_commit *tip, gb_error *err)
{
	if (excerpt->kind == GB_QUERY_DIRECTORIES)
		GB_TRY(credit_directories(out, excerpt, files, timeline, tip, err));
	else
		GB_TRY(gb_origins_of_graph(out, excerpt->graph, timeline, tip, err));
	GB_SORT(out, gb_compare_dependencies);
	return GB_OK;
}

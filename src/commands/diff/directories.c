#include "commands/diff/internal.h"
#include "graph/rollup.h"
#include "history/origin.h"

/* The file edges behind a list of directory edges. */
typedef struct backing {
	const gb_diff_result *difference;
	uint32_t depth;
	gb_dependencies *directory_edges;
	gb_dependencies file_edges;
	gb_ids owners; /* for each file edge, the index of its directory edge */
	gb_buf from;
	gb_buf to;
} backing;

static int set_directories(backing *self, const char *from, const char *to)
{
	gb_rollup_directory(&self->from, from, self->depth);
	gb_rollup_directory(&self->to, to, self->depth);
	GB_TRY(gb_buf_status(&self->from));
	return gb_buf_status(&self->to);
}

static int find_file_edges(backing *self, const gb_graph *files)
{
	const gb_dependencies *wanted = self->directory_edges;

	for (size_t i = 0; i < files->edges.count && wanted->count > 0; i++) {
		const gb_dependency edge = gb_graph_dependency(files, &files->edges.items[i]);
		const gb_dependency *owner;

		if (gb_graph_has_flag(files, files->edges.items[i].to, GB_NODE_EXTERNAL))
			continue;
		GB_TRY(set_directories(self, edge.from, edge.to));
		owner = bsearch(&(gb_dependency){.from = self->from.data, .to = self->to.data},
		                wanted->items, wanted->count, sizeof *owner, gb_compare_dependencies);
		if (owner == NULL)
			continue;
		GB_TRY(GB_PUSH(&self->file_edges, edge));
		GB_TRY(GB_PUSH(&self->owners, (uint32_t)(owner - wanted->items)));
	}
	return GB_OK;
}

static bool is_same_directory(const gb_diff_result *difference, const char *then, const char *now)
{
	const uint32_t old_node =
	    difference->diff.old_of_new[gb_graph_find(difference->new_graph, now)];

	return strcmp(then, now) == 0 ||
	       (old_node != GB_NONE &&
	        strcmp(then, gb_graph_name(difference->old_graph, old_node)) == 0);
}

static bool joins_its_directories(void *context, size_t index, const char *from, const char *to)
{
	backing *self = context;
	const gb_dependency *owner = &self->directory_edges->items[self->owners.items[index]];

	return set_directories(self, from, to) == GB_OK &&
	       is_same_directory(self->difference, self->from.data, owner->from) &&
	       is_same_directory(self->difference, self->to.data, owner->to);
}

static int hand_credit_up(backing *self, bool to_oldest)
{
	for (size_t i = 0; i < self->file_edges.count; i++) {
		gb_commit *commit = self->file_edges.items[i].commit;
		gb_commit **credit = &self->directory_edges->items[self->owners.items[i]].commit;

		if (commit != NULL && (*credit == NULL || (commit->time < (*credit)->time) == to_oldest))
			*credit = commit;
	}
	/* While one file edge's removal is unknown or uncommitted, the last removal is too. */
	for (size_t i = 0; i < self->file_edges.count && !to_oldest; i++) {
		if (self->file_edges.items[i].commit == NULL)
			self->directory_edges->items[self->owners.items[i]].commit = NULL;
	}
	GB_TRY(gb_buf_status(&self->from));
	return gb_buf_status(&self->to);
}

static int credit_side(gb_diff_result *difference, uint32_t depth, bool added, gb_error *err)
{
	const gb_comparison *files = &difference->files;
	gb_delta *delta = &difference->diff.delta;
	backing self = {.difference = difference,
	                .depth = depth,
	                .directory_edges = added ? &delta->added : &delta->removed};
	const gb_origin_options options = {
	    .base = files->old_commit, .counts = joins_its_directories, .context = &self};
	int rc;

	GB_STEP(find_file_edges(&self, added ? files->new_graph : files->old_graph));
	GB_STEP(added ? gb_origins_find(self.file_edges.items, self.file_edges.count, files->timeline,
	                                files->new_commit, &options, err)
	              : gb_credit_removed(self.file_edges.items, self.file_edges.count, files, err));
	GB_STEP(hand_credit_up(&self, added));
done:
	GB_RELEASE(&self.file_edges);
	GB_RELEASE(&self.owners);
	gb_buf_release(&self.from);
	gb_buf_release(&self.to);
	return rc;
}

int gb_credit_directories(gb_diff_result *difference, uint32_t depth, gb_error *err)
{
	GB_TRY(credit_side(difference, depth, false, err));
	return credit_side(difference, depth, true, err);
}

/*
 * Within one commit, the files that moved say which directory became which. Further apart, a
 * directory that only one end has is traced back along the commits, to a parent that has it.
 *
 * Few commits change which directories depend on which. A look at the changed files finds those
 * few, and only for them are the changed parts of the directory graphs built and compared.
 */
#include "history/directories.h"

#include "git/revision.h"
#include "history/subtrees.h"
#include "history/trace.h"

typedef struct census {
	const gb_timeline *timeline;
	gb_grouping grouping;
	gb_identity ends;
} census;

static uint32_t find_directory(const gb_timeline *timeline, const char *name)
{
	return gb_table_find_string(&timeline->directory_names, name);
}

/* Tries the file at *place in the directory's list first, and leaves there the one it found. */
static bool has_file(const census *self, uint32_t directory, const gb_commit *commit, size_t *place)
{
	const gb_ids *files = gb_timeline_files_in(self->timeline, directory, self->grouping);

	for (size_t i = 0; i < files->count; i++) {
		const size_t at = (*place + i) % files->count;

		if (gb_timeline_version(self->timeline, commit, files->items[at]) != NULL) {
			*place = at;
			return true;
		}
	}
	return false;
}

bool gb_directory_exists(const gb_timeline *timeline, const gb_commit *commit, gb_grouping grouping,
                         const char *name)
{
	return has_file(&(census){.timeline = timeline, .grouping = grouping},
	                find_directory(timeline, name), commit, &(size_t){0});
}

static uint32_t count_files(const void *context, const char *name, bool in_new)
{
	const census *self = context;
	const gb_commit *commit = in_new ? self->ends.new_commit : self->ends.old_commit;
	const gb_ids *files =
	    gb_timeline_files_in(self->timeline, find_directory(self->timeline, name), self->grouping);
	uint32_t count = 0;

	for (size_t i = 0; i < files->count; i++)
		count += gb_timeline_version(self->timeline, commit, files->items[i]) != NULL;
	return count;
}

static int find_moves_by_files(gb_directory_renames *out, const census *self)
{
	gb_renames renames = {0};
	int rc = gb_timeline_name_renames(&renames, self->timeline, &self->ends.files);

	if (rc == GB_OK)
		rc = gb_directory_renames_find(out, &renames, self->grouping, count_files, self);
	GB_RELEASE(&renames);
	return rc;
}

/* Takes a directory that the one parent lacks to its name there; GB_NONE if it is new. */
static int step_back(uint32_t *directory, const census *self, gb_commit *commit)
{
	const gb_timeline *timeline = self->timeline;
	const census step = {
	    .timeline = timeline,
	    .grouping = self->grouping,
	    .ends = {gb_first_parent(commit), commit, *gb_timeline_file_map(timeline, commit)}};
	const char *name = gb_table_key(&timeline->directory_names, *directory);
	gb_directory_renames moved = {0};
	const int rc = find_moves_by_files(&moved, &step);
	const char *former = gb_directory_renames_follow(&moved, name, false);

	*directory = former != NULL && former != name ? find_directory(timeline, former) : GB_NONE;
	gb_directory_renames_release(&moved);
	return rc;
}

/* A directory of one end, as it stands in a visited commit. */
typedef struct directory_trace {
	uint32_t start;     /* its name at that end */
	uint32_t directory; /* GB_NONE once it is known to be none of the other end's */
	gb_commit *commit;
} directory_trace;

typedef GB_ARRAY(directory_trace) directory_traces;

/*
 * Takes a directory to the name that it has where it leaves the range, or in a merge that made it;
 * or to GB_NONE if another commit made it.
 */
static int trace(directory_trace *one, const census *self, const gb_table *range)
{
	size_t place = 0;

	while (one->directory != GB_NONE &&
	       gb_table_find(range, &one->commit->index, sizeof(uint32_t)) != GB_NONE) {
		gb_commit *commit = one->commit;
		uint32_t number = 0;

		while (number < commit->parent_count &&
		       !has_file(self, one->directory, commit->parents[number], &place))
			number++;
		if (number < commit->parent_count) {
			one->commit = commit->parents[number];
		} else if (commit->parent_count > 1 || commit->boundary) {
			break;
		} else {
			GB_TRY(step_back(&one->directory, self, commit));
			one->commit = gb_first_parent(commit);
		}
	}
	return GB_OK;
}

/* Gives the indexes of the commits that only one of the two reaches and, if it `reads`, visits
 * them. */
static int list_between(gb_table *out, gb_timeline *timeline, gb_commit *a, gb_commit *b,
                        bool reads, gb_error *err)
{
	gb_commits commits = {0};
	uint32_t id;
	int rc;

	gb_table_release(out);
	GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline),
	                         (gb_range){a, b, GB_RANGE_SYMMETRIC}, false, err));
	if (reads)
		GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, false, err));
	for (size_t i = 0; i < commits.count; i++)
		GB_STEP(gb_table_add(&id, out, &commits.items[i]->index, sizeof(uint32_t)));
done:
	GB_RELEASE(&commits);
	return rc;
}

typedef struct move_search {
	census census;
	gb_timeline *timeline;
	gb_table range;        /* the commits that only one end reaches */
	directory_traces gone; /* of the directories that only the old end has */
	gb_ids old_of_source;  /* by the name where a trace of the old end leaves: 1 + its own, or 0 */
	gb_directory_renames by_files;
} move_search;

/* As files do in history/trace.c, the traces go on below the range. Gives a name of the old end. */
static int trace_further(uint32_t *out, const move_search *self, directory_trace added,
                         gb_error *err)
{
	directory_traces gone = {0};
	gb_table range = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < self->gone.count; i++)
		if (self->old_of_source.items[self->gone.items[i].directory] > 0)
			GB_STEP(GB_PUSH(&gone, self->gone.items[i]));
	for (int round = 0; round < GB_MOST_TRACE_ROUNDS && gone.count > 0 && *out == GB_NONE;
	     round++) {
		const directory_trace *last = &gone.items[gone.count - 1];
		size_t kept = 0;

		GB_STEP(gb_subtree_and_host(self->timeline, last->commit, added.commit, err));
		if (rc == 1)
			break;
		GB_STEP(list_between(&range, self->timeline, last->commit, added.commit, true, err));
		GB_STEP(trace(&added, &self->census, &range));
		for (size_t i = 0; i < gone.count && added.directory != GB_NONE; i++) {
			directory_trace *one = &gone.items[i];

			GB_STEP(trace(one, &self->census, &range));
			if (one->directory == added.directory)
				*out = one->start;
			if (one->directory != GB_NONE && one->commit != added.commit &&
			    gb_table_find(&range, &one->commit->index, sizeof(uint32_t)) == GB_NONE)
				gone.items[kept++] = *one;
		}
		gone.count = kept;
	}
done:
	GB_RELEASE(&gone);
	gb_table_release(&range);
	return GB_MIN(rc, GB_OK);
}

static bool has_moved(const gb_directory_renames *renames, const char *name)
{
	const char *later = gb_directory_renames_follow(renames, name, true);

	return later != NULL && later != name;
}

/* Where the traces of the two ends do not meet, the files of the ends decide. */
static int add_move(gb_directory_renames *out, move_search *self, directory_trace added,
                    gb_error *err)
{
	const gb_table *names = &self->timeline->directory_names;
	const char *name = gb_table_key(names, added.start);
	const char *former = gb_directory_renames_follow(&self->by_files, name, false);
	uint32_t old = self->old_of_source.items[added.directory] - 1;
	directory_trace kept = {.commit = self->census.ends.new_commit};

	self->old_of_source.items[added.directory] = 0;
	if (old == GB_NONE &&
	    gb_table_find(&self->range, &added.commit->index, sizeof(uint32_t)) == GB_NONE)
		GB_TRY(trace_further(&old, self, added, err));
	if (old != GB_NONE)
		former = gb_table_key(names, old);
	if (former == NULL || former == name || has_moved(out, former))
		return GB_OK;
	/* A merge may have kept the directory beside the one that it became. */
	kept.start = kept.directory = find_directory(self->timeline, former);
	if (has_file(&self->census, kept.directory, kept.commit, &(size_t){0})) {
		GB_TRY(trace(&kept, &self->census, &self->range));
		if (kept.directory == added.directory)
			return GB_OK;
	}
	return GB_PUSH(&out->list, (gb_rename){gb_table_key(names, kept.start), name});
}

static int find_moves_by_tracing(gb_directory_renames *out, move_search *self, gb_error *err)
{
	const census *ends = &self->census;
	gb_commit *old_commit = ends->ends.old_commit;
	gb_commit *new_commit = ends->ends.new_commit;

	GB_TRY(list_between(&self->range, self->timeline, old_commit, new_commit, false, err));
	GB_TRY(GB_RESIZE(&self->old_of_source, gb_table_count(&self->timeline->directory_names)));
	GB_TRY(find_moves_by_files(&self->by_files, ends));
	for (uint32_t directory = 0; directory < self->old_of_source.count; directory++) {
		directory_trace one = {directory, directory, old_commit};

		if (!has_file(ends, directory, old_commit, &(size_t){0}))
			continue;
		GB_TRY(trace(&one, ends, &self->range));
		if (one.directory == GB_NONE)
			continue;
		self->old_of_source.items[one.directory] = directory + 1;
		if (!has_file(ends, directory, new_commit, &(size_t){0}))
			GB_TRY(GB_PUSH(&self->gone, one));
	}
	for (uint32_t directory = 0; directory < self->old_of_source.count; directory++) {
		directory_trace one = {directory, directory, new_commit};

		if (!has_file(ends, directory, new_commit, &(size_t){0}) ||
		    has_file(ends, directory, old_commit, &(size_t){0}))
			continue;
		GB_TRY(trace(&one, ends, &self->range));
		if (one.directory != GB_NONE)
			GB_TRY(add_move(out, self, one, err));
	}
	return GB_OK;
}

int gb_directories_moved(gb_directory_renames *out, gb_timeline *timeline,
                         const gb_identity *identity, gb_grouping grouping, gb_error *err)
{
	move_search self = {.census = {timeline, grouping, *identity}, .timeline = timeline};
	int rc;

	if (identity->files.rename_count == 0)
		return GB_OK;
	if (gb_timeline_is_step(timeline, identity->old_commit, identity->new_commit))
		return find_moves_by_files(out, &self.census);
	rc = find_moves_by_tracing(out, &self, err);
	gb_table_release(&self.range);
	GB_RELEASE(&self.gone);
	GB_RELEASE(&self.old_of_source);
	gb_directory_renames_release(&self.by_files);
	return rc;
}

typedef struct rollup {
	const gb_timeline *timeline;
	uint32_t depth;
	gb_table chosen; /* the directories whose edges a graph gets */
} rollup;

static uint32_t directory_of(const rollup *self, uint32_t node)
{
	return gb_timeline_directory_of(self->timeline, node, self->depth);
}

static const gb_ids *files_in(const rollup *self, uint32_t directory)
{
	return gb_timeline_files_in(self->timeline, directory, (gb_grouping){.depth = self->depth});
}

static bool leads_into(const rollup *self, const gb_version *file, uint32_t directory)
{
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		if (directory_of(self, file->arcs[i].to) == directory)
			return true;
	}
	return false;
}

static bool depends(const rollup *self, const gb_commit *commit, uint32_t from, uint32_t to)
{
	const gb_ids *files = files_in(self, from);

	for (size_t i = 0; i < files->count; i++) {
		if (leads_into(self, gb_timeline_version(self->timeline, commit, files->items[i]), to))
			return true;
	}
	return false;
}

/* Whether a file has an edge between two directories that `other_commit` does not join. */
static bool has_lone_edge(const rollup *self, uint32_t node, const gb_version *file,
                          const gb_version *other_version, const gb_commit *other_commit)
{
	for (uint32_t i = 0; file != NULL && i < file->arc_count; i++) {
		const uint32_t from = directory_of(self, node);
		const uint32_t to = directory_of(self, file->arcs[i].to);

		if (to != GB_NONE && to != from && !leads_into(self, other_version, to) &&
		    !depends(self, other_commit, from, to))
			return true;
	}
	return false;
}

static bool may_change_directories(const rollup *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		const gb_file_change *change = &record->changes[i];

		if (change->before != NULL && change->after != NULL &&
		    directory_of(self, change->old_node) != directory_of(self, change->new_node))
			return true;
		if (gb_versions_share_targets(change->before, change->after))
			continue;
		if (has_lone_edge(self, change->new_node, change->after, change->before,
		                  gb_first_parent(commit)) ||
		    has_lone_edge(self, change->old_node, change->before, change->after, commit))
			return true;
	}
	return false;
}

static int choose(rollup *self, uint32_t directory)
{
	uint32_t id;

	return gb_table_add(&id, &self->chosen, &directory, sizeof directory);
}

static int add_file(gb_graph *graph, rollup *self, uint32_t directory, const gb_version *file,
                    bool onwards)
{
	const gb_table *names = &self->timeline->directory_names;
	gb_edge edge = {.count = 1};

	GB_TRY(gb_graph_add_node(&edge.from, graph, gb_table_key(names, directory),
	                         file->flags & GB_NODE_UNKNOWN));
	for (uint32_t i = 0; i < file->arc_count; i++) {
		const uint32_t to = directory_of(self, file->arcs[i].to);

		if (to == GB_NONE || to == directory)
			continue;
		GB_TRY(gb_graph_add_node(&edge.to, graph, gb_table_key(names, to), 0));
		edge.flags = file->arcs[i].flags & GB_EDGE_GUESSED;
		GB_TRY(gb_graph_add_edge(graph, edge));
		if (onwards)
			GB_TRY(choose(self, to));
	}
	return GB_OK;
}

/* The edges that leave the chosen directories and, with `onwards`, all that those reach. */
static int build_graph(gb_graph **out, rollup *self, const gb_commit *commit, bool onwards)
{
	GB_TRY(gb_graph_new(out));
	for (uint32_t i = 0; i < gb_table_count(&self->chosen); i++) {
		const uint32_t *directory = (const void *)gb_table_key(&self->chosen, i);
		const gb_ids *files = files_in(self, *directory);

		for (size_t k = 0; k < files->count; k++) {
			const gb_version *file = gb_timeline_version(self->timeline, commit, files->items[k]);

			if (file != NULL)
				GB_TRY(add_file(*out, self, *directory, file, onwards));
		}
	}
	return gb_graph_seal(*out);
}

static int choose_changed(rollup *self, const gb_commit *commit)
{
	const gb_commit_record *record = gb_timeline_record_of(self->timeline, commit);

	for (size_t i = 0; i < record->change_count; i++) {
		if (record->changes[i].before != NULL)
			GB_TRY(choose(self, directory_of(self, record->changes[i].old_node)));
		if (record->changes[i].after != NULL)
			GB_TRY(choose(self, directory_of(self, record->changes[i].new_node)));
	}
	return GB_OK;
}

static void take_name(const char **name, const gb_timeline *timeline)
{
	*name = gb_table_key(&timeline->directory_names, find_directory(timeline, *name));
}

/* Makes the delta outlive the graphs. */
static void take_names(gb_delta *delta, const gb_timeline *timeline, gb_commit *commit)
{
	for (size_t i = 0; i < delta->added.count + delta->removed.count; i++) {
		gb_dependency *edge = i < delta->added.count
		                          ? &delta->added.items[i]
		                          : &delta->removed.items[i - delta->added.count];

		take_name(&edge->from, timeline);
		take_name(&edge->to, timeline);
		edge->commit = commit;
	}
	for (size_t i = 0; i < delta->renamed.count; i++) {
		take_name(&delta->renamed.items[i].from, timeline);
		take_name(&delta->renamed.items[i].to, timeline);
	}
	for (size_t i = 0; i < delta->unknown.count; i++)
		take_name(&delta->unknown.items[i], timeline);
}

int gb_directory_delta(gb_delta *out, gb_timeline *timeline, gb_commit *commit, uint32_t depth,
                       gb_error *err)
{
	const gb_identity step = {gb_first_parent(commit), commit,
	                          *gb_timeline_file_map(timeline, commit)};
	rollup self = {.timeline = timeline, .depth = depth};
	gb_directory_renames moved = {0};
	gb_graph *before = NULL;
	gb_graph *after = NULL;
	gb_graph_diff diff = {0};
	int rc;

	gb_delta_release(out);
	if (!may_change_directories(&self, commit))
		return GB_OK;
	GB_STEP(choose_changed(&self, commit));
	GB_STEP(build_graph(&before, &self, step.old_commit, false));
	GB_STEP(build_graph(&after, &self, commit, false));
	GB_STEP(gb_directories_moved(&moved, timeline, &step, (gb_grouping){.depth = depth}, err));
	GB_STEP(gb_graph_diff_make(&diff, before, after, &moved.list));
	if (gb_delta_is_empty(&diff.delta))
		goto done;
	take_names(&diff.delta, timeline, commit);
	*out = diff.delta;
	diff.delta = (gb_delta){0};
done:
	gb_graph_diff_release(&diff);
	gb_directory_renames_release(&moved);
	gb_graph_free(before);
	gb_graph_free(after);
	gb_table_release(&self.chosen);
	return rc;
}

int gb_directories_behind(gb_graph **out, const gb_timeline *timeline, const gb_commit *commit,
                          uint32_t depth, const gb_dependencies *edges)
{
	rollup self = {.timeline = timeline, .depth = depth};
	int rc;

	*out = NULL;
	for (size_t i = 0; i < edges->count; i++)
		GB_STEP(choose(&self, find_directory(timeline, edges->items[i].to)));
	rc = build_graph(out, &self, commit, true);
done:
	gb_table_release(&self.chosen);
	return rc;
}

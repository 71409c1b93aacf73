#include "commands/graph/series.h"

#include "graph/overlay.h"
#include "history/compare.h"
#include "history/releases.h"
#include "source/sources.h"

#include <string.h>

enum {
	START_AGAIN = 1
};

typedef struct snapshot {
	const gb_commit *commit;
	gb_graph *files;
	gb_subgraph subgraph;
} snapshot;

typedef struct walker {
	gb_timeline *timeline;
	const gb_series_query *series;
	GB_ARRAY(gb_station) stations; /* newest first; the last is where the range starts from */
	gb_query query;                /* with the path as it is named at the present station */
	const char *subject;           /* what the query's one path points to */
	gb_arena names;
	snapshot present; /* of this station, or of a later one with the same subgraph */
	bool seen;        /* the path has existed at a station so far */

	/* What the whole project changed on the way to the present station. */
	gb_delta own_delta;
	gb_comparison comparison;
	const gb_delta *delta;
	gb_directory_renames moved;
} walker;

static void release_snapshot(snapshot *taken)
{
	gb_subgraph_release(&taken->subgraph);
	gb_graph_free(taken->files);
	*taken = (snapshot){0};
}

static int take_snapshot(snapshot *out, const walker *self, const gb_commit *commit, gb_error *err)
{
	if (out->files != NULL && out->commit == commit)
		return GB_OK;
	release_snapshot(out);
	out->commit = commit;
	GB_TRY(gb_sources_graph(&out->files, gb_timeline_sources(self->timeline), commit, err));
	return gb_subgraph_take(&out->subgraph, out->files, &self->query);
}

static int read_delta(walker *self, size_t at, gb_error *err)
{
	const gb_station *stations = self->stations.items;

	if (!self->series->by_tags) {
		self->delta = &self->own_delta;
		return gb_timeline_delta(&self->own_delta, self->timeline, stations[at].commit);
	}
	gb_comparison_release(&self->comparison);
	self->delta = &self->comparison.diff.delta;
	return gb_compare(&self->comparison, self->timeline, stations[at + 1].commit,
	                  stations[at].commit, GB_COMPARE_HISTORY, err);
}

static bool is_involved(const walker *self, const char *name, const char *file)
{
	return gb_graph_find(self->present.subgraph.graph, name) != GB_NONE ||
	       gb_pathspec_matches_class(&self->query.paths, name, file);
}

static bool any_involved(const walker *self, const gb_dependencies *edges)
{
	const bool forward = self->query.kind != GB_QUERY_INCLUDED_BY;
	const bool backward = !forward || self->query.kind == GB_QUERY_INHERITANCE;

	for (size_t i = 0; i < edges->count; i++) {
		const gb_dependency *edge = &edges->items[i];

		if ((forward && is_involved(self, edge->from, edge->file)) ||
		    (backward && is_involved(self, edge->to, NULL)))
			return true;
	}
	return false;
}

/* Spares most commits the building of two graphs. */
static bool may_matter(const walker *self)
{
	const gb_renames *renamed = &self->delta->renamed;

	for (size_t i = 0; i < renamed->count; i++) {
		if (self->query.kind == GB_QUERY_DIRECTORIES ||
		    is_involved(self, renamed->items[i].from, NULL) ||
		    is_involved(self, renamed->items[i].to, NULL))
			return true;
	}
	return any_involved(self, &self->delta->added) || any_involved(self, &self->delta->removed);
}

static int find_moved_directories(walker *self, size_t at, gb_error *err)
{
	const gb_credit_options options = gb_credit_options_of(&self->present.subgraph);
	const bool nested = !options.directories || options.nesting != NULL;
	const gb_grouping grouping = {nested ? 0 : options.depth, nested};
	gb_identity step;

	gb_directory_renames_release(&self->moved);
	if (self->delta->renamed.count == 0)
		return GB_OK;
	if (self->series->by_tags)
		return gb_comparison_directories(&self->moved, &self->comparison, grouping, err);
	GB_TRY(gb_identity_between(&step, self->timeline, self->stations.items[at + 1].commit,
	                           self->stations.items[at].commit, err));
	return gb_directories_moved(&self->moved, self->timeline, &step, grouping, err);
}

/* Gives the subject the name that it has across the step. Returns 1 if that is another. */
static int follow(walker *self, bool forward)
{
	const gb_renames *renamed = &self->delta->renamed;
	const char *name;

	if (self->subject == NULL)
		return 0;
	name = gb_directory_renames_follow(&self->moved, self->subject, forward);
	for (size_t i = 0; i < renamed->count; i++) {
		if (strcmp(self->subject, forward ? renamed->items[i].from : renamed->items[i].to) == 0)
			name = forward ? renamed->items[i].to : renamed->items[i].from;
	}
	if (name == NULL || name == self->subject)
		return 0;
	GB_TRY(GB_ALLOCATED(self->subject = gb_arena_strdup(&self->names, name)));
	return 1;
}

static int pick_causes(gb_dependencies *causes, const walker *self, const gb_series_step *step,
                       gb_range range, gb_dependencies *edges, gb_error *err)
{
	const bool removed = edges == &step->diff->delta.removed;
	const gb_credit_options options = gb_credit_options_of(removed ? step->before : step->after);
	const gb_dependencies *real = removed ? &self->delta->removed : &self->delta->added;
	gb_edge_list picked = {0};
	int rc;

	for (size_t i = 0; i < edges->count; i++) {
		gb_dependency *edge = &edges->items[i];

		if (options.directories || gb_dependencies_find(real, edge->from, edge->to) != NULL)
			GB_STEP(GB_PUSH(&picked, edge));
	}
	GB_STEP(gb_credit_changes(&picked, removed, self->timeline, range, &options, err));
	for (size_t i = 0; i < picked.count; i++)
		GB_STEP(GB_PUSH(causes, *picked.items[i]));
done:
	GB_RELEASE(&picked);
	return rc;
}

static int report(walker *self, size_t at, const snapshot *before, gb_error *err)
{
	gb_graph_diff diff = {0};
	gb_delta causes = {0};
	const gb_range range = {.base = self->stations.items[at + 1].commit,
	                        .tip = self->stations.items[at].commit};
	const gb_series_step step = {.station = self->stations.items[at],
	                             .files = self->present.files,
	                             .after = &self->present.subgraph,
	                             .before = &before->subgraph,
	                             .ends = range,
	                             .diff = &diff,
	                             .causes = &causes,
	                             .project = self->delta};
	int rc;

	GB_STEP(gb_graph_diff_make(&diff, step.before->graph, step.after->graph,
	                           self->query.kind == GB_QUERY_DIRECTORIES ? &self->moved.list
	                                                                    : &self->delta->renamed));
	if (!self->series->without_causes) {
		GB_STEP(pick_causes(&causes.added, self, &step, range, &diff.delta.added, err));
		GB_STEP(pick_causes(&causes.removed, self, &step, range, &diff.delta.removed, err));
	}
	if (!gb_delta_is_empty(&diff.delta) || diff.recounted.count > 0)
		rc = self->series->visit(self->series->context, &step, err);
done:
	gb_delta_release(&causes);
	gb_graph_diff_release(&diff);
	return rc;
}

static int step_back(walker *self, size_t at, gb_error *err)
{
	gb_commit *newer = self->stations.items[at].commit;
	gb_commit *older = self->stations.items[at + 1].commit;
	snapshot before = {0};
	int rc;

	GB_TRY(read_delta(self, at, err));
	if (!may_matter(self))
		return GB_OK;
	GB_TRY(take_snapshot(&self->present, self, newer, err));
	self->seen |= self->present.subgraph.roots.count > 0;
	GB_TRY(find_moved_directories(self, at, err));
	/* The name that was given is an old one: the walk has to start from the newer. */
	if (!self->seen && (rc = follow(self, true)) != 0)
		return rc < 0 ? rc : START_AGAIN;
	GB_TRY(follow(self, false));
	GB_STEP(take_snapshot(&before, self, older, err));
	rc = report(self, at, &before, err);
done:
	release_snapshot(&self->present);
	self->present = before;
	return rc;
}

static int walk_back(walker *self, gb_error *err)
{
	const size_t last = self->stations.count - 1;

	release_snapshot(&self->present);
	GB_TRY(take_snapshot(&self->present, self, self->stations.items[0].commit, err));
	for (size_t at = 0; at < last; at++) {
		const int rc = step_back(self, at, err);

		if (rc != GB_OK)
			return rc;
		gb_progress(gb_repo_runtime(gb_timeline_repo(self->timeline)), "drawing", at + 1, last);
	}
	if (self->series->line != NULL)
		return GB_OK;
	GB_TRY(take_snapshot(&self->present, self, self->stations.items[last].commit, err));
	return self->series->visit(self->series->context,
	                           &(const gb_series_step){.station = self->stations.items[last],
	                                                   .files = self->present.files,
	                                                   .after = &self->present.subgraph},
	                           err);
}

static int add_station(walker *self, const gb_releases *releases, gb_commit *commit)
{
	gb_station station = {.commit = commit};

	for (size_t i = 0; i < releases->list.count; i++) {
		if (releases->list.items[i].tag.commit == commit)
			station.tag = releases->list.items[i].tag.name;
	}
	return GB_PUSH(&self->stations, station);
}

static int list_stations(walker *self, gb_error *err)
{
	const gb_range range = self->series->range;
	const bool by_tags = self->series->by_tags;
	gb_releases releases;
	gb_commit *start;
	int rc;

	GB_STEP(gb_releases_list(&releases, gb_timeline_repo(self->timeline), range,
	                         (gb_release_options){.quiet = !by_tags}, err));
	start = releases.line.items[0];
	if (!start->boundary && !releases.has_start)
		start = NULL;
	if (by_tags && start != range.tip && (start == NULL || !start->boundary))
		start = range.base;
	for (size_t i = releases.line.count; i-- > 0 && releases.line.items[i] != start;) {
		if (!by_tags || releases.line.items[i] == range.tip)
			GB_STEP(add_station(self, &releases, releases.line.items[i]));
	}
	for (size_t i = releases.list.count; by_tags && i-- > 0;) {
		const gb_release *release = &releases.list.items[i];
		gb_commit *commit = release->tag.commit;

		if (release->in_range && commit != range.tip && !commit->boundary)
			GB_STEP(add_station(self, &releases, commit));
	}
	rc = add_station(self, &releases, start);
done:
	gb_releases_release(&releases);
	return rc;
}

static int visit_stations(const walker *self, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	for (size_t i = 0; i + 1 < self->stations.count; i++)
		GB_STEP(GB_PUSH(&commits, self->stations.items[i].commit));
	rc = gb_history_read(self->timeline, commits.items, commits.count, true, err);
done:
	GB_RELEASE(&commits);
	return rc;
}

int gb_series_walk(gb_timeline *timeline, const gb_series_query *series, gb_error *err)
{
	walker self = {.timeline = timeline, .series = series, .query = *series->query};
	int rc;

	if (self.query.paths.include.count == 1) {
		self.subject = self.query.paths.include.items[0];
		self.query.paths.include.items = &self.subject;
	}
	for (size_t i = 0; series->line != NULL && i < series->line->count; i++)
		GB_STEP(GB_PUSH(&self.stations, (gb_station){.commit = series->line->items[i]}));
	if (series->line == NULL)
		GB_STEP(list_stations(&self, err));
	if (!series->by_tags)
		GB_STEP(visit_stations(&self, err));
	do
		rc = walk_back(&self, err);
	while (rc == START_AGAIN);
done:
	release_snapshot(&self.present);
	gb_comparison_release(&self.comparison);
	gb_delta_release(&self.own_delta);
	gb_directory_renames_release(&self.moved);
	gb_arena_release(&self.names);
	GB_RELEASE(&self.stations);
	return GB_MIN(rc, GB_OK);
}

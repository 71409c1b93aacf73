#include "api/internal.h"
#include "commands/drift/drift.h"
#include "source/sources.h"

struct gb_weighing {
	gb_source_view *view;
	const gb_sources *sources;
	gb_snapshot *snapshot;
	gb_weights weights;
	gb_edge_cost *edges;
};

struct gb_weight_steps {
	gb_source_view *view;
	gb_drift drift;
};

/* A toolchain's macros can change the graph, so weights have sources of their own. */
static void swap_sources(gb_repository *repository)
{
	gb_source_view *other = repository->other_view;

	repository->other_view = repository->session.view;
	repository->session.view = other;
	repository->session.given.weighs = !repository->session.given.weighs;
}

static int end_weighing(gb_repository *repository, int rc, gb_error *err)
{
	rc = gb_api_result(repository, rc, err);
	swap_sources(repository);
	return rc;
}

static int weigh(gb_weighing *self, gb_repository *repository, const char *revision, gb_error *err)
{
	gb_session *session = &repository->session;
	const gb_outside_weights *outside;
	gb_sources *sources;
	gb_commit *commit;

	GB_TRY(gb_api_resolve(&commit, repository, revision, err));
	GB_TRY(gb_session_sources(&sources, session, commit, err));
	self->view = gb_session_hold_view(session);
	self->sources = sources;
	outside = gb_sources_outside(sources);
	GB_TRY(gb_api_snapshot(&self->snapshot, sources, commit, err));
	GB_TRY(gb_weigh(&self->weights, self->snapshot->graph, outside));
	return gb_edge_weights(&self->edges, self->snapshot->graph, outside, session->runtime.jobs,
	                       err);
}

int gb_repository_weigh(gb_weighing **out, gb_repository *repository, const char *revision,
                        gb_error *err)
{
	int rc = GB_ALLOCATED(*out = calloc(1, sizeof **out));

	swap_sources(repository);
	if (rc == GB_OK)
		rc = weigh(*out, repository, revision, err);
	if (rc < 0) {
		gb_weighing_free(*out);
		*out = NULL;
	}
	return end_weighing(repository, rc, err);
}

void gb_weighing_free(gb_weighing *weighing)
{
	if (weighing == NULL)
		return;
	free(weighing->edges);
	gb_weights_release(&weighing->weights);
	gb_snapshot_free(weighing->snapshot);
	gb_source_view_drop(weighing->view);
	free(weighing);
}

uint64_t gb_weighing_total(const gb_weighing *weighing)
{
	return weighing->weights.total;
}

const char *gb_weighing_toolchain(const gb_weighing *weighing)
{
	return gb_sources_toolchain_name(weighing->sources);
}

const gb_snapshot *gb_weighing_graph(const gb_weighing *weighing)
{
	return weighing->snapshot;
}

static bool has_node(const gb_weighing *weighing, size_t node)
{
	return node < gb_snapshot_node_count(weighing->snapshot);
}

bool gb_weighing_node_is_unit(const gb_weighing *weighing, size_t node)
{
	return has_node(weighing, node) &&
	       gb_graph_has_flag(weighing->snapshot->graph, (uint32_t)node, GB_NODE_UNIT);
}

bool gb_weighing_node_is_weighed(const gb_weighing *weighing, size_t node)
{
	return has_node(weighing, node) && gb_node_is_weighed(weighing->snapshot->graph, (uint32_t)node,
	                                                      gb_sources_outside(weighing->sources));
}

uint64_t gb_weighing_node_weight(const gb_weighing *weighing, size_t node)
{
	return has_node(weighing, node) ? weighing->weights.of_node[node] : 0;
}

uint64_t gb_weighing_edge_weight(const gb_weighing *weighing, size_t edge)
{
	return edge < gb_snapshot_edge_count(weighing->snapshot) ? weighing->edges[edge].bytes : 0;
}

size_t gb_weighing_unweighed_count(const gb_weighing *weighing)
{
	return weighing->weights.unweighed.count;
}

const char *gb_weighing_unweighed(const gb_weighing *weighing, size_t index)
{
	const gb_ids *nodes = &weighing->weights.unweighed;

	return index < nodes->count ? gb_snapshot_node_name(weighing->snapshot, nodes->items[index])
	                            : NULL;
}

static int find_steps(gb_weight_steps *self, gb_session *session, const char *spelling,
                      gb_error *err)
{
	const gb_drift_wanted wanted = {.sections = GB_DRIFT_STEPS, .top = SIZE_MAX};
	gb_timeline *timeline;
	gb_range range;

	GB_TRY(gb_range_resolve(&range, session->repo, spelling, err));
	GB_TRY(gb_session_timeline(&timeline, session, range.tip, err));
	self->view = gb_session_hold_view(session);
	GB_TRY(gb_drift_measure(&self->drift, timeline, range, &(const gb_pathspec){0}, wanted, err));
	for (size_t i = 0; i < self->drift.steps.count; i++) {
		const gb_step *step = &self->drift.steps.items[i];

		GB_TRY(gb_api_describe(step->commit, session->repo, err));
		GB_TRY(gb_api_describe(step->change.include.commit, session->repo, err));
	}
	return GB_OK;
}

int gb_repository_drift(gb_weight_steps **out, gb_repository *repository, const char *range,
                        gb_error *err)
{
	int rc = GB_ALLOCATED(*out = calloc(1, sizeof **out));

	swap_sources(repository);
	if (rc == GB_OK)
		rc = find_steps(*out, &repository->session, range != NULL ? range : "HEAD", err);
	if (rc < 0) {
		gb_weight_steps_free(*out);
		*out = NULL;
	}
	return end_weighing(repository, rc, err);
}

void gb_weight_steps_free(gb_weight_steps *steps)
{
	if (steps == NULL)
		return;
	gb_drift_release(&steps->drift);
	gb_source_view_drop(steps->view);
	free(steps);
}

size_t gb_weight_steps_count(const gb_weight_steps *steps)
{
	return steps->drift.steps.count;
}

static const gb_step *step_at(const gb_weight_steps *steps, size_t step)
{
	static const gb_step none;

	return step < steps->drift.steps.count ? &steps->drift.steps.items[step] : &none;
}

const gb_commit *gb_weight_steps_commit(const gb_weight_steps *steps, size_t step)
{
	return step_at(steps, step)->commit;
}

int64_t gb_weight_steps_change(const gb_weight_steps *steps, size_t step)
{
	return gb_weight_growth(&step_at(steps, step)->change);
}

uint64_t gb_weight_steps_total(const gb_weight_steps *steps, size_t step)
{
	return step_at(steps, step)->change.after;
}

int64_t gb_weight_steps_existing(const gb_weight_steps *steps, size_t step)
{
	return step_at(steps, step)->change.existing;
}

const gb_dependency *gb_weight_steps_include(const gb_weight_steps *steps, size_t step)
{
	const gb_dependency *include = &step_at(steps, step)->change.include;

	return include->from != NULL ? include : NULL;
}

const char *gb_weight_steps_edited(const gb_weight_steps *steps, size_t step)
{
	return step_at(steps, step)->change.edited;
}

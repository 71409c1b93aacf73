/* The includes and commits that made graphs stale. */
#include "commands/verify/internal.h"

#include "cause/explainer.h"
#include "cause/provenance.h"

enum {
	/* A regeneration may have passed a graph over, so earlier ones are tried too. */
	MOST_REGENERATIONS = 4
};

typedef struct cause_search {
	gb_site_check *check;
	gb_explainer *explainer;
	gb_commit *sources;
	gb_commit *next_docs; /* where the search for an earlier regeneration goes on */
	gb_commits bases;     /* the sources of the regenerations found so far, newest first */
	gb_causes found;
	bool searches_history; /* for an include that did not change since the last regeneration */
} cause_search;

/* The sources of the nth regeneration back, or NULL. */
static int find_base(gb_commit **out, cause_search *self, size_t number, gb_error *err)
{
	gb_repo *repo = self->check->setup.repo;

	while (self->bases.count <= number && self->next_docs != NULL) {
		gb_provenance provenance;
		gb_commit *regeneration;

		GB_TRY(gb_last_regeneration(&regeneration, repo, self->next_docs, err));
		GB_TRY(gb_provenance_of(&provenance, repo, regeneration, err));
		GB_TRY(GB_PUSH(&self->bases, provenance.sources));
		GB_TRY(gb_commit_parent(&self->next_docs, regeneration, 0, repo, err));
	}
	*out = number < self->bases.count ? self->bases.items[number] : NULL;
	return GB_OK;
}

static int64_t net_change(const gb_causes *causes)
{
	int64_t net = 0;

	for (size_t i = 0; i < causes->count; i++)
		net += causes->items[i].removed ? -1 : 1;
	return net;
}

static int try_base(cause_search *self, size_t number, const gb_cause_query *query, gb_error *err)
{
	gb_source_span span = {.new_sources = self->sources};

	self->found.count = 0;
	GB_TRY(find_base(&span.old_sources, self, number, err));
	if (span.old_sources == NULL)
		return GB_OK;
	return gb_explain_between(&self->found, self->explainer, &span, query, err);
}

/*
 * `growth` is the sources' count less the graph's, and the causes must account for all of it,
 * unless the edge is on one side only: that can be Doxygen's rule for drawing it.
 */
static int find_causes(cause_search *self, const gb_cause_query *query, int64_t growth,
                       bool is_recount, gb_error *err)
{
	for (size_t number = 0; number < MOST_REGENERATIONS; number++) {
		GB_TRY(try_base(self, number, query, err));
		if (net_change(&self->found) == growth ||
		    (number == 0 && !is_recount && self->found.count > 0))
			return GB_OK;
		if (!self->searches_history)
			break;
		if (query->kind == GB_CAUSE_OF_INCLUDE)
			return gb_explain_from_history(&self->found, self->explainer, self->sources, INT64_MAX,
			                               query, err);
	}
	self->found.count = 0;
	return GB_OK;
}

static gb_commit *earlier(gb_commit *a, gb_commit *b)
{
	return a == NULL || (b != NULL && b->time < a->time) ? b : a;
}

static int explain_edge(cause_search *self, gb_stale_graph *stale, gb_dependency *edge,
                        bool is_extra, uint32_t other_count, gb_error *err)
{
	const gb_cause_query query = {.kind =
	                                  edge->count > 0 ? GB_CAUSE_OF_DIRECTORY : GB_CAUSE_OF_INCLUDE,
	                              .from = edge->from,
	                              .to = edge->to,
	                              .removed = is_extra};
	const int64_t surplus = (int64_t)GB_MAX(edge->count, 1) - other_count;

	GB_TRY(find_causes(self, &query, is_extra ? -surplus : surplus, other_count > 0, err));
	for (size_t i = 0; i < self->found.count; i++) {
		gb_cause cause = self->found.items[i];

		if (query.kind == GB_CAUSE_OF_INCLUDE && !is_extra) {
			cause.include = *edge; /* under today's names and line */
			cause.include.commit = self->found.items[i].include.commit;
		}
		edge->commit = earlier(edge->commit, cause.include.commit);
		GB_TRY(gb_verification_keep_edge(self->check->out, &cause.include));
		GB_TRY(gb_verification_keep(self->check->out, &cause.spelling));
		GB_TRY(GB_PUSH(&stale->causes, cause));
	}
	stale->commit = earlier(stale->commit, edge->commit);
	return GB_OK;
}

static int explain_graph(cause_search *self, gb_stale_graph *stale, gb_error *err)
{
	self->searches_history = stale->staleness != GB_STALE_ABSENT;
	for (size_t i = 0; i < stale->missing.count; i++) {
		gb_dependency *edge = &stale->missing.items[i];
		gb_dependency *drawn = gb_find_same_edge(&stale->extra, edge);

		GB_TRY(explain_edge(self, stale, edge, false, drawn != NULL ? drawn->count : 0, err));
		if (drawn != NULL)
			drawn->commit = edge->commit;
	}
	for (size_t i = 0; i < stale->extra.count; i++) {
		gb_dependency *edge = &stale->extra.items[i];

		if (gb_find_same_edge(&stale->missing, edge) == NULL)
			GB_TRY(explain_edge(self, stale, edge, true, 0, err));
	}
	return GB_OK;
}

static int note_older_sources(cause_search *self, gb_verified_site *site, gb_error *err)
{
	gb_commit *base;
	bool is_older = false;

	GB_TRY(find_base(&base, self, 0, err));
	if (base != NULL && base != self->sources)
		GB_TRY(gb_is_ancestor(&is_older, self->check->setup.repo, self->sources, base, err));
	site->later_sources = is_older ? base : NULL;
	return GB_OK;
}

static void warn_if_cut_off(const gb_site_check *check, size_t first)
{
	for (size_t i = first; i < check->out->stale.count; i++) {
		const gb_stale_graph *stale = &check->out->stale.items[i];

		if (stale->commit == NULL && stale->missing.count + stale->extra.count > 0) {
			gb_warn(gb_repo_runtime(check->setup.repo),
			        "the commits behind some stale graphs lie beyond the cut of this shallow "
			        "clone; deepen it with: git fetch --unshallow");
			return;
		}
	}
}

int gb_site_check_explain(gb_site_check *check, gb_verified_site *site, size_t first, gb_error *err)
{
	cause_search self = {.check = check, .sources = site->sources};
	gb_commit *release;
	int rc;

	if (first == check->out->stale.count)
		return GB_OK;
	GB_STEP(gb_release_of_folder(&release, check->setup.repo, site->folder, err));
	if (release != NULL)
		GB_STEP(GB_PUSH(&self.bases, release));
	else
		self.next_docs = check->options->docs;
	GB_STEP(gb_explainer_new(&self.explainer, &check->setup));
	GB_STEP(note_older_sources(&self, site, err));
	for (size_t i = first; i < check->out->stale.count; i++)
		GB_STEP(explain_graph(&self, &check->out->stale.items[i], err));
	if (gb_repo_is_shallow(check->setup.repo))
		warn_if_cut_off(check, first);
done:
	gb_explainer_free(self.explainer);
	GB_RELEASE(&self.bases);
	GB_RELEASE(&self.found);
	return gb_explain_or_warn(rc, check->setup.repo, err);
}

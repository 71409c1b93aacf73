#include "cause/cause.h"

#include "cause/class_changes.h"
#include "cause/explainer.h"
#include "doxygen/site.h"
#include "git/object_cache.h"
#include "git/worktree.h"

enum {
	LONGEST_LAG = 14 * 24 * 60 * 60,
	CACHE_SIZE = 192 << 20,
	MOST_NAMES = 60000 /* in all open views; each takes one or two kilobytes */
};

/* The sources as one version of the Doxyfile sees them. */
typedef struct viewpoint {
	gb_oid doxyfile; /* zero if there is none */
	gb_doxygen_setup setup;
	gb_explainer *explainer;
} viewpoint;

/* What is known of one commit of the documentation; each part is found when first needed. */
typedef struct commit_notes {
	bool has_provenance;
	gb_provenance provenance;
	bool has_ancestry;
	bool is_in_given; /* --sources reaches its sources */
	viewpoint *view;
} commit_notes;

struct gb_cause_finder {
	gb_repo *repo; /* of the sources */
	gb_cause_options options;
	GB_ARRAY(commit_notes) notes; /* by the commit's index */
	GB_ARRAY(viewpoint *) views;
	viewpoint *open_view; /* whose turn it is */
	viewpoint classes;    /* without a setup: no Doxyfile bears on their causes */
	gb_plain_histories plain;
	gb_object_cache *objects; /* each view and each of those reads the same sources */
	bool reads_more_than_classes;
	bool has_given_up;
};

int gb_cause_finder_new(gb_cause_finder **out, gb_repo *repo, const gb_cause_options *options)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->repo = options->repo != NULL ? options->repo : repo;
	(*out)->options = *options;
	(*out)->plain.repo = (*out)->repo;
	GB_TRY(gb_explainer_new(&(*out)->classes.explainer, &(*out)->classes.setup, &(*out)->plain));
	return gb_object_cache_new(&(*out)->objects, CACHE_SIZE);
}

void gb_cause_finder_free(gb_cause_finder *finder)
{
	if (finder == NULL)
		return;
	for (size_t i = 0; i < finder->views.count; i++) {
		gb_explainer_free(finder->views.items[i]->explainer);
		gb_doxygen_setup_release(&finder->views.items[i]->setup);
		free(finder->views.items[i]);
	}
	gb_explainer_free(finder->classes.explainer);
	GB_RELEASE(&finder->views);
	GB_RELEASE(&finder->notes);
	gb_plain_histories_release(&finder->plain);
	gb_object_cache_free(finder->objects);
	free(finder);
}

const gb_cause_options *gb_cause_finder_options(const gb_cause_finder *finder)
{
	return &finder->options;
}

bool gb_cause_finder_has_given_up(const gb_cause_finder *finder)
{
	return finder->has_given_up;
}

static int find_notes(commit_notes **out, gb_cause_finder *self, const gb_commit *commit)
{
	if (commit->index >= self->notes.count)
		GB_TRY(GB_RESIZE(&self->notes, (size_t)commit->index + 1));
	*out = &self->notes.items[commit->index];
	return GB_OK;
}

int gb_cause_finder_sources(gb_provenance *out, gb_cause_finder *finder, gb_commit *docs,
                            gb_error *err)
{
	gb_object_cache *outer;
	commit_notes *notes;
	int rc = GB_OK;

	*out = (gb_provenance){0};
	if (docs == NULL)
		return GB_OK;
	GB_TRY(find_notes(&notes, finder, docs));
	outer = gb_repo_use_cache(finder->repo, finder->objects);
	if (!notes->has_provenance)
		rc = gb_generated_from(&notes->provenance, docs, &finder->options, err);
	gb_repo_use_cache(finder->repo, outer);
	GB_TRY(rc);
	notes->has_provenance = true;
	*out = notes->provenance;
	return GB_OK;
}

int gb_cause_find_renames(gb_renames *out, gb_arena *paths, const gb_cause_options *options,
                          gb_range sources, bool directories, gb_error *err)
{
	gb_cause_finder *finder = options != NULL ? options->finder : NULL;
	gb_plain_histories own = {.repo = sources.tip->repo};
	gb_object_cache *outer = gb_repo_use_cache(own.repo, finder != NULL ? finder->objects : NULL);
	int rc;

	rc = gb_plain_renames(out, paths, finder != NULL ? &finder->plain : &own, sources, directories,
	                      err);
	gb_repo_use_cache(own.repo, outer);
	gb_plain_histories_release(&own);
	return rc;
}

/* Takes over the setup, which has been started. */
static int add_view(viewpoint **out, gb_cause_finder *self, gb_doxygen_setup *setup,
                    const gb_doxygen_request *request, const gb_commit *docs, const gb_oid *id,
                    gb_error *err)
{
	viewpoint *view;

	GB_TRY(GB_RESERVE(&self->views, self->views.count + 1));
	GB_TRY(GB_ALLOCATED(view = gb_calloc(1, sizeof *view)));
	self->views.items[self->views.count++] = view;
	view->setup = *setup;
	*setup = (gb_doxygen_setup){0};
	view->doxyfile = *id;
	GB_TRY(gb_doxygen_setup_read(&view->setup, request, err));
	if (request->doxyfile != NULL && self->options.doxyfile == NULL)
		GB_TRY(gb_drop_foreign_doxyfile(&view->setup, docs, "", 0, err));
	gb_listing_release(&view->setup.listing);
	*out = view;
	return gb_explainer_new(&view->explainer, &view->setup, &self->plain);
}

/* The open view, if any, whose sources would serve this one too. */
static viewpoint *find_alike(const gb_cause_finder *self, const viewpoint *view)
{
	for (size_t i = 0; i < self->views.count; i++) {
		viewpoint *other = self->views.items[i];

		if (other->setup.sources != NULL &&
		    gb_doxygen_setups_read_alike(&other->setup, &view->setup))
			return other;
	}
	return NULL;
}

static int open_sources(gb_cause_finder *self, viewpoint *view)
{
	gb_source_options options = {.is_ignored = gb_is_doxygen_output_path};
	viewpoint *alike = find_alike(self, view);

	if (alike != NULL) {
		gb_explainer_hand_over(alike->explainer, view->explainer);
		view->setup.sources = alike->setup.sources;
		alike->setup.sources = NULL;
		return GB_OK;
	}
	GB_TRY(view->setup.settings.path == NULL
	           ? gb_sources_new(&view->setup.sources, self->repo, &options)
	           : gb_doxygen_setup_open(&view->setup, &options));
	if (self->open_view != NULL)
		gb_sources_share_scans(view->setup.sources, self->open_view->setup.sources);
	return GB_OK;
}

static void close_others_if_large(gb_cause_finder *self)
{
	size_t size = 0;

	for (size_t i = 0; i < self->views.count; i++)
		size += gb_explainer_size(self->views.items[i]->explainer);
	for (size_t i = 0; size > MOST_NAMES && i < self->views.count; i++) {
		viewpoint *other = self->views.items[i];

		if (other == self->open_view)
			continue;
		gb_explainer_hand_over(other->explainer, NULL);
		gb_sources_free(other->setup.sources);
		other->setup.sources = NULL;
	}
}

/*
 * Many projects edit the Doxyfile for each release, and the questions about one graph pass through
 * several versions. So views share what they can, and stay open for the next graph.
 */
static int open_view(gb_cause_finder *self, viewpoint *view)
{
	if (self->open_view == view)
		return GB_OK;
	if (view->setup.sources == NULL)
		GB_TRY(open_sources(self, view));
	gb_sources_take_turn(view->setup.sources);
	self->open_view = view;
	close_others_if_large(self);
	return GB_OK;
}

/* An older revision may lack the Doxyfile that the user named, or have it elsewhere. */
static int choose_doxyfile(gb_doxygen_request *out, const gb_cause_finder *self,
                           gb_doxygen_setup *setup, gb_commit *docs, gb_error *err)
{
	int rc;

	*out = (gb_doxygen_request){.doxyfile = self->options.doxyfile};
	rc = gb_doxygen_setup_choose(out, setup, docs, "", err);
	if (rc != GB_ENOTFOUND)
		return rc;
	out->doxyfile = NULL;
	return gb_doxygen_setup_choose(out, setup, docs, "", err);
}

static int find_view(viewpoint **out, gb_cause_finder *self, gb_commit *docs, gb_commit *sources,
                     gb_error *err)
{
	gb_doxygen_setup setup = {0};
	commit_notes *notes;
	gb_doxygen_request request;
	gb_entry doxyfile = {0};
	int rc = GB_OK;

	GB_TRY(find_notes(&notes, self, docs));
	if (notes->view != NULL)
		goto done;
	GB_STEP(gb_doxygen_setup_start(&setup, self->repo, sources, err));
	GB_STEP(choose_doxyfile(&request, self, &setup, docs, err));
	if (request.home != NULL)
		GB_STEP(gb_tree_find(&doxyfile, gb_repo_reader(request.home->repo, 0), &request.home->tree,
		                     request.doxyfile, err));
	for (size_t i = 0; i < self->views.count; i++) {
		if (gb_oid_equal(&self->views.items[i]->doxyfile, &doxyfile.id))
			notes->view = self->views.items[i];
	}
	if (notes->view == NULL)
		rc = add_view(&notes->view, self, &setup, &request, docs, &doxyfile.id, err);
done:
	*out = notes->view;
	gb_doxygen_setup_release(&setup);
	return rc;
}

/* Whether --sources reaches the sources of `docs`, which are known. */
static int find_is_in_given(bool *out, gb_cause_finder *self, gb_commit *docs, gb_error *err)
{
	commit_notes *notes;

	GB_TRY(find_notes(&notes, self, docs));
	if (!notes->has_ancestry)
		GB_TRY(gb_is_ancestor(&notes->is_in_given, self->repo, notes->provenance.sources,
		                      self->options.sources, err));
	notes->has_ancestry = true;
	*out = notes->is_in_given;
	return GB_OK;
}

/* Its `new_sources` are NULL if nothing tells them. */
static int find_span(gb_source_span *out, bool *is_dated, gb_cause_finder *self,
                     const gb_cause_query *query, gb_error *err)
{
	gb_provenance before;
	gb_provenance after;
	bool is_in_given = true;

	GB_TRY(gb_cause_finder_sources(&after, self, query->new_docs, err));
	GB_TRY(gb_cause_finder_sources(&before, self, query->old_docs, err));
	if (self->options.sources != NULL && after.sources != NULL)
		GB_TRY(find_is_in_given(&is_in_given, self, query->new_docs, err));
	*out = (gb_source_span){.old_sources = before.sources,
	                        .new_sources = after.sources,
	                        .history = is_in_given ? NULL : self->options.sources};
	*is_dated = before.dated_on != NULL || after.dated_on != NULL;
	return GB_OK;
}

/*
 * Sources that were guessed by their date may be newer than those of a deploy. So an edge that came
 * shortly before them is taken for a real change, unless Doxygen or its settings changed.
 */
static int allow_for_lag(gb_causes *out, gb_cause_finder *finder, gb_explainer *explainer,
                         const gb_source_span *span, const gb_cause_query *query, gb_error *err)
{
	const size_t last = out->count - 1;
	const gb_commit *origin;
	viewpoint *old_view;
	viewpoint *new_view;

	if (query->removed || query->doxygen_changed)
		return GB_OK;
	GB_TRY(find_view(&new_view, finder, query->new_docs, span->new_sources, err));
	GB_TRY(find_view(&old_view, finder, query->old_docs, span->old_sources, err));
	if (old_view != new_view)
		return GB_OK;
	GB_TRY(gb_explain_from_history(out, explainer, span->new_sources, query->new_docs->time, query,
	                               err));
	origin = out->items[out->count - 1].include.commit;
	if (origin != NULL && origin->parent_count > 0 &&
	    origin->time > query->old_docs->time - LONGEST_LAG)
		out->items[last] = out->items[out->count - 1];
	out->count = last + 1;
	return GB_OK;
}

static int find_causes(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                       gb_error *err)
{
	const size_t known = out->count;
	gb_commit *given = finder->options.sources;
	gb_source_span span;
	viewpoint *view = &finder->classes;
	bool is_dated;

	GB_TRY(find_span(&span, &is_dated, finder, query, err));
	if (span.new_sources == NULL && given == NULL)
		return GB_OK;
	if (!gb_cause_query_is_of_classes(query)) {
		GB_TRY(find_view(&view, finder, query->new_docs,
		                 span.new_sources != NULL ? span.new_sources : given, err));
		GB_TRY(open_view(finder, view));
	}
	if (span.new_sources != NULL && (span.old_sources != NULL || query->old_docs == NULL))
		GB_TRY(gb_explain_between(out, view->explainer, &span, query, err));
	if (is_dated && out->count > known && out->items[known].was_there)
		GB_TRY(allow_for_lag(out, finder, view->explainer, &span, query, err));
	/* A deploy may lag behind its date, so the change may be older than the guessed sources. */
	if (out->count == known && (given != NULL || is_dated || span.old_sources == NULL))
		GB_TRY(gb_explain_from_history(out, view->explainer,
		                               given != NULL ? given : span.new_sources,
		                               query->new_docs->time, query, err));
	for (size_t i = known; i < out->count; i++)
		out->items[i].is_dated = is_dated;
	return GB_OK;
}

int gb_cause_find(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                  gb_error *err)
{
	gb_object_cache *outer;
	int rc;

	if (finder->has_given_up)
		return GB_OK;
	/* All views share one history of classes, which reads no blob twice. */
	finder->reads_more_than_classes |=
	    !gb_cause_query_is_of_classes(query) || finder->plain.includes.timeline != NULL;
	outer =
	    gb_repo_use_cache(finder->repo, finder->reads_more_than_classes ? finder->objects : NULL);
	rc = find_causes(out, finder, query, err);
	gb_repo_use_cache(finder->repo, outer);
	finder->has_given_up = rc < 0;
	return gb_explain_or_warn(rc, finder->repo, err);
}

typedef struct side_by_side {
	gb_cause_job job;
	gb_timeline *timeline;
	GB_ARRAY(gb_source_span) spans;
	bool has_failed; /* to read them */
} side_by_side;

/* Leaves out a span that is not known; one that cannot be found fails when it is asked about. */
static int add_class_span(side_by_side *both, gb_cause_finder *self, gb_range docs, gb_error *err)
{
	const gb_cause_query query = {.old_docs = docs.base, .new_docs = docs.tip};
	gb_source_span span;
	bool is_dated;

	GB_TRY(find_span(&span, &is_dated, self, &query, err));
	if (span.new_sources == NULL || gb_commit_is_pending(self->repo, span.new_sources))
		return GB_OK;
	if (self->plain.twin == NULL)
		GB_TRY(gb_repo_twin(&self->plain.twin, self->repo,
		                    gb_repo_runtime(self->repo)->jobs - both->job.is_long, err));
	GB_TRY(gb_plain_to_classes(&span, &self->plain, err));
	return GB_PUSH(&both->spans, span);
}

static int run_side(void *context, size_t index, unsigned worker, gb_error *err)
{
	side_by_side *both = context;

	(void)worker;
	if (index == 0)
		return both->job.run(both->job.context, err);
	both->has_failed =
	    gb_class_spans_read(both->timeline, both->spans.items, both->spans.count, err) < 0;
	return GB_OK;
}

int gb_cause_read_classes_during(gb_cause_finder *finder, const gb_range *docs, size_t count,
                                 gb_cause_job job, gb_error *err)
{
	gb_plain_history *classes = &finder->plain.classes;
	side_by_side both = {.job = job};
	int rc = GB_OK;

	if (gb_repo_runtime(finder->repo)->jobs == 1 || finder->has_given_up ||
	    (classes->sources != NULL && finder->plain.twin == NULL))
		return job.run(job.context, err);
	for (size_t i = 0; i < count && rc == GB_OK; i++)
		rc = add_class_span(&both, finder, docs[i], err);
	if (rc == GB_ENOMEM)
		goto done;
	if (both.spans.count > 0) {
		GB_STEP(gb_plain_history_open(classes, &finder->plain));
		gb_repo_use_cache(finder->plain.twin,
		                  finder->plain.includes.timeline != NULL ? finder->objects : NULL);
	}
	both.timeline = classes->timeline;
	rc = gb_parallel_for(both.spans.count > 0 ? 2 : 1, 1, 2, run_side, &both, err);
	if (both.has_failed && gb_plain_history_spoil(classes, &finder->plain) < 0)
		rc = GB_ENOMEM;
done:
	GB_RELEASE(&both.spans);
	return rc;
}

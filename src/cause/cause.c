#include "cause/cause.h"

#include "cause/explainer.h"
#include "cause/provenance.h"

/* The sources as one version of the Doxyfile sees them. */
typedef struct viewpoint {
	gb_oid doxyfile; /* zero if there is none */
	gb_doxygen_setup setup;
	gb_explainer *explainer;
} viewpoint;

/* What is known of one commit; each part is found when it is first needed. */
typedef struct commit_notes {
	bool has_sources;
	gb_commit *sources;
	bool has_ancestry;
	bool is_in_given; /* --sources reaches it */
	viewpoint *view;
} commit_notes;

struct gb_cause_finder {
	gb_repo *repo;
	gb_cause_options options;
	GB_ARRAY(commit_notes) notes; /* by the commit's index */
	GB_ARRAY(viewpoint *) views;
	viewpoint *open_view; /* only this one has its sources in memory */
	bool has_given_up;
};

int gb_cause_finder_new(gb_cause_finder **out, gb_repo *repo, const gb_cause_options *options)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->repo = repo;
	(*out)->options = *options;
	return GB_OK;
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
	GB_RELEASE(&finder->views);
	GB_RELEASE(&finder->notes);
	free(finder);
}

static int find_notes(commit_notes **out, gb_cause_finder *self, const gb_commit *commit)
{
	if (commit->index >= self->notes.count)
		GB_TRY(GB_RESIZE(&self->notes, (size_t)commit->index + 1));
	*out = &self->notes.items[commit->index];
	return GB_OK;
}

/*
 * The sources that the graphs of `docs` were generated from: the commit that the message of their
 * last regeneration names, else that commit itself if it holds sources. NULL if neither.
 */
static int sources_of_docs(gb_commit **out, gb_cause_finder *finder, gb_commit *docs, gb_error *err)
{
	commit_notes *notes;

	*out = NULL;
	if (docs == NULL)
		return GB_OK;
	GB_TRY(find_notes(&notes, finder, docs));
	if (!notes->has_sources) {
		gb_provenance provenance;
		gb_commit *regeneration;

		GB_TRY(gb_last_regeneration(&regeneration, finder->repo, docs, err));
		GB_TRY(gb_provenance_of(&provenance, finder->repo, regeneration, err));
		notes->sources = provenance.sources;
		notes->has_sources = true;
	}
	*out = notes->sources;
	return GB_OK;
}

/* Takes over the setup, which has been started. */
static int add_view(viewpoint **out, gb_cause_finder *self, gb_doxygen_setup *setup,
                    const char *doxyfile, gb_error *err)
{
	viewpoint *view;

	GB_TRY(GB_RESERVE(&self->views, self->views.count + 1));
	GB_TRY(GB_ALLOCATED(view = gb_calloc(1, sizeof *view)));
	self->views.items[self->views.count++] = view;
	view->setup = *setup;
	*setup = (gb_doxygen_setup){0};
	if (doxyfile != NULL)
		view->doxyfile = gb_listing_find(&view->setup.listing, doxyfile).id;
	GB_TRY(gb_doxygen_setup_read(&view->setup, &(gb_doxygen_request){.doxyfile = doxyfile}, err));
	gb_listing_release(&view->setup.listing);
	*out = view;
	return gb_explainer_new(&view->explainer, &view->setup);
}

static int open_view(gb_cause_finder *self, viewpoint *view)
{
	viewpoint *last = self->open_view;

	if (last == view)
		return GB_OK;
	if (last != NULL) {
		gb_explainer_hand_over(last->explainer, view->explainer);
		gb_sources_free(last->setup.sources);
		last->setup.sources = NULL;
	}
	self->open_view = view;
	if (view->setup.settings.path == NULL)
		return gb_sources_new(&view->setup.sources, self->repo, NULL);
	return gb_doxygen_setup_open(&view->setup, NULL);
}

/* An older revision may lack the Doxyfile that the user named, or have it elsewhere. */
static int choose_doxyfile(const char **out, const gb_cause_finder *self,
                           const gb_doxygen_setup *setup, gb_error *err)
{
	*out = self->options.doxyfile;
	if (*out != NULL && gb_listing_has(&setup->listing, *out))
		return GB_OK;
	return gb_doxygen_setup_find(out, setup, "", err);
}

static int find_view(viewpoint **out, gb_cause_finder *self, gb_commit *sources, gb_error *err)
{
	gb_doxygen_setup setup = {0};
	commit_notes *notes;
	const char *doxyfile;
	gb_oid id = {{0}};
	int rc = GB_OK;

	GB_TRY(find_notes(&notes, self, sources));
	if (notes->view != NULL)
		goto done;
	GB_STEP(gb_doxygen_setup_start(&setup, self->repo, sources, err));
	GB_STEP(choose_doxyfile(&doxyfile, self, &setup, err));
	if (doxyfile != NULL)
		id = gb_listing_find(&setup.listing, doxyfile).id;
	for (size_t i = 0; i < self->views.count; i++) {
		if (gb_oid_equal(&self->views.items[i]->doxyfile, &id))
			notes->view = self->views.items[i];
	}
	if (notes->view == NULL)
		rc = add_view(&notes->view, self, &setup, doxyfile, err);
done:
	*out = notes->view;
	gb_doxygen_setup_release(&setup);
	return rc;
}

/* The newest first-parent ancestor of --sources that is not later than `docs`; or NULL. */
static int sources_at_the_time(gb_commit **out, gb_cause_finder *self, gb_commit *docs,
                               gb_error *err)
{
	gb_commit *regeneration;

	*out = docs != NULL ? self->options.sources : NULL;
	GB_TRY(gb_last_regeneration(&regeneration, self->repo, docs, err));
	while (*out != NULL && (*out)->time > regeneration->time)
		GB_TRY(gb_commit_parent(out, *out, 0, self->repo, err));
	return GB_OK;
}

static int find_is_in_given(bool *out, gb_cause_finder *self, gb_commit *sources, gb_error *err)
{
	commit_notes *notes;

	GB_TRY(find_notes(&notes, self, sources));
	if (!notes->has_ancestry)
		GB_TRY(
		    gb_is_ancestor(&notes->is_in_given, self->repo, sources, self->options.sources, err));
	notes->has_ancestry = true;
	*out = notes->is_in_given;
	return GB_OK;
}

/* Its `new_sources` are NULL if nothing tells them. */
static int find_span(gb_source_span *out, gb_cause_finder *self, const gb_cause_query *query,
                     gb_error *err)
{
	gb_commit *given = self->options.sources;
	bool is_in_given = false;

	*out = (gb_source_span){0};
	GB_TRY(sources_of_docs(&out->new_sources, self, query->new_docs, err));
	GB_TRY(sources_of_docs(&out->old_sources, self, query->old_docs, err));
	if (given != NULL && out->new_sources != NULL)
		GB_TRY(find_is_in_given(&is_in_given, self, out->new_sources, err));
	out->history = out->new_sources != NULL && !is_in_given ? given : NULL;
	if (given != NULL && out->new_sources == NULL)
		GB_TRY(sources_at_the_time(&out->new_sources, self, query->new_docs, err));
	if (given != NULL && out->old_sources == NULL)
		GB_TRY(sources_at_the_time(&out->old_sources, self, query->old_docs, err));
	return GB_OK;
}

static int find_causes(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                       gb_error *err)
{
	const size_t known = out->count;
	gb_commit *given = finder->options.sources;
	gb_source_span span;
	viewpoint *view;

	GB_TRY(find_span(&span, finder, query, err));
	if (span.new_sources == NULL && given == NULL)
		return GB_OK;
	GB_TRY(find_view(&view, finder, span.new_sources != NULL ? span.new_sources : given, err));
	GB_TRY(open_view(finder, view));
	if (span.new_sources != NULL && (span.old_sources != NULL || query->old_docs == NULL))
		GB_TRY(gb_explain_between(out, view->explainer, &span, query, err));
	if (out->count > known || (given == NULL && span.old_sources != NULL))
		return GB_OK;
	return gb_explain_from_history(out, view->explainer, given != NULL ? given : span.new_sources,
	                               query->new_docs->time, query, err);
}

int gb_cause_find(gb_causes *out, gb_cause_finder *finder, const gb_cause_query *query,
                  gb_error *err)
{
	const int rc = finder->has_given_up ? GB_OK : find_causes(out, finder, query, err);

	finder->has_given_up = finder->has_given_up || rc < 0;
	return gb_explain_or_warn(rc, finder->repo, err);
}

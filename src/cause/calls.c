/*
 * A call is in a revision if a body of the caller names the callee, and the callee is declared.
 * Nothing resolves the types of objects, so where both revisions name the callee, the calls are
 * told apart by how they are written: `a.size()` is not `b.size()`.
 *
 * Names alone give no graph of a commit, so each call is credited on its own, as a gb_fact.
 */
#include "cause/calls.h"

#include "git/worktree.h"
#include "history/credit.h"
#include "util/path.h"

struct gb_call_explainer {
	const gb_doxygen_setup *setup;
	gb_function_index *index; /* made when it is needed */
	gb_table names;
	gb_landing range; /* the last one asked about */
	gb_found_functions found;
};

/* A mention of the callee. */
typedef struct call_site {
	gb_found_function caller;
	const gb_mention *mention;
} call_site;

typedef GB_ARRAY(call_site) call_sites;

typedef struct call_search {
	gb_call_explainer *explainer;
	gb_repo *repo;
	gb_plain_name names[2];
	gb_function_query caller;
	gb_function_query callee;
	gb_naming_fit least_fit;
	unsigned least_likelihood;
	bool needs_callee;  /* false if even the revision that has the call does not declare it */
	bool has_namesakes; /* the caller has several bodies */
	call_site only;     /* if it has a mention, no call that is written otherwise counts */
	call_sites sites;   /* of the commit that was last looked at */
	bool is_unknown;    /* there are none, but a file could not be read */
} call_search;

int gb_call_explainer_new(gb_call_explainer **out, const gb_doxygen_setup *setup)
{
	GB_TRY(GB_ALLOCATED(*out = gb_calloc(1, sizeof **out)));
	(*out)->setup = setup;
	return GB_OK;
}

void gb_call_explainer_free(gb_call_explainer *explainer)
{
	if (explainer == NULL)
		return;
	gb_function_index_free(explainer->index);
	gb_table_release(&explainer->names);
	gb_landing_release(&explainer->range);
	GB_RELEASE(&explainer->found.list);
	free(explainer);
}

static bool is_input(const void *inputs, const char *path)
{
	return gb_inputs_find(inputs, path) != GB_NONE;
}

int gb_function_index_of_inputs(gb_function_index **out, const gb_doxygen_setup *setup)
{
	return gb_function_index_new(out, setup->repo, is_input, &setup->settings.inputs);
}

/* The name before `.` or `->`; "" if there is none, or it is `this`. */
static const char *object_of(const call_site *site)
{
	const bool has_object = (site->mention->flags & GB_MENTION_MEMBER) != 0 &&
	                        site->mention > site->caller.names->mentions;

	return has_object && strcmp(site->mention[-1].name, "this") != 0 ? site->mention[-1].name : "";
}

/* A name that is not called may be a variable, and a call on an object may be of a namesake. */
static unsigned likelihood(const call_site *site)
{
	return (site->mention->flags & GB_MENTION_CALLED) == 0 ? 0 : *object_of(site) != '\0' ? 1 : 2;
}

static bool are_written_alike(const call_search *self, const call_site *a, const call_site *b)
{
	if (strcmp(a->mention->name, b->mention->name) != 0 ||
	    strcmp(object_of(a), object_of(b)) != 0 ||
	    ((a->mention->flags ^ b->mention->flags) & GB_MENTION_CALLED) != 0)
		return false;
	return !self->has_namesakes ||
	       (strcmp(a->caller.declaration->signature, b->caller.declaration->signature) == 0 &&
	        strcmp(gb_path_basename(a->caller.path), gb_path_basename(b->caller.path)) == 0);
}

static int add_sites(call_search *self, gb_found_function caller)
{
	const gb_mention *first = caller.names->mentions + caller.declaration->first_mention;

	for (uint32_t i = 0; i < caller.declaration->mention_count; i++) {
		const call_site site = {caller, first + i};

		if (gb_mention_fit(site.mention, self->callee.name) >= self->least_fit &&
		    likelihood(&site) >= self->least_likelihood &&
		    (self->only.mention == NULL || are_written_alike(self, &site, &self->only)))
			GB_TRY(GB_PUSH(&self->sites, site));
	}
	return GB_OK;
}

static int find(call_search *self, const gb_commit *commit, gb_function_query query, gb_error *err)
{
	return gb_function_index_find(&self->explainer->found, self->explainer->index, commit, query,
	                              err);
}

/* Looks only in the files that are known to have had the two functions. */
static int look_at(call_search *self, const gb_commit *commit, gb_error *err)
{
	const gb_found_functions *found = &self->explainer->found;

	self->sites.count = 0;
	GB_TRY(find(self, commit, self->caller, err));
	for (size_t i = 0; i < found->list.count; i++)
		GB_TRY(add_sites(self, found->list.items[i]));
	if (self->sites.count > 0 && self->needs_callee) {
		GB_TRY(find(self, commit, self->callee, err));
		self->sites.count = found->list.count > 0 ? self->sites.count : 0;
	}
	self->is_unknown = found->list.count == 0 && found->is_partial;
	return GB_OK;
}

static int look_everywhere(call_search *self, const gb_commit *commit, gb_error *err)
{
	GB_TRY(look_at(self, commit, err));
	if (self->sites.count > 0)
		return GB_OK;
	GB_TRY(gb_function_index_learn(self->explainer->index, commit, err));
	return look_at(self, commit, err);
}

static int holds(void *context, const gb_commit *commit, bool is_thorough, gb_error *err)
{
	call_search *self = context;

	GB_TRY(is_thorough ? look_everywhere(self, commit, err) : look_at(self, commit, err));
	return self->sites.count > 0 ? GB_PRESENT : self->is_unknown ? GB_UNKNOWABLE : GB_ABSENT;
}

static int may_differ(bool *out, void *context, gb_commit *commit, gb_error *err)
{
	const call_search *self = context;

	GB_TRY(gb_function_index_touches(out, self->explainer->index, commit, self->caller.name, err));
	if (*out || !self->needs_callee)
		return GB_OK;
	return gb_function_index_touches(out, self->explainer->index, commit, self->callee.name, err);
}

static int credit(gb_commit **out, call_search *self, gb_range range, bool removed, gb_error *err)
{
	const gb_fact call = {holds, may_differ, self};
	gb_landing *kept = &self->explainer->range;

	if (removed && (kept->range.base != range.base || kept->range.tip != range.tip)) {
		gb_landing_release(kept);
		*kept = (gb_landing){.repo = self->repo, .range = range};
	}
	GB_TRY(removed ? gb_credit_fact_removal(out, &call, kept, err)
	               : gb_credit_fact_origin(out, &call, range.tip, err));
	if (*out != NULL && gb_commit_is_pending(self->repo, *out))
		*out = NULL;
	return GB_OK;
}

/* Leaves *out alone unless the other history made the same change, by then or else later. */
static int credit_elsewhere(gb_commit **out, call_search *self, const gb_source_span *span,
                            bool removed, gb_error *err)
{
	gb_commit *tips[] = {span->history, span->history};
	gb_commit *base = span->history;
	gb_commit *found = NULL;

	GB_TRY(gb_commit_go_back(&tips[0], span->new_sources->time, err));
	GB_TRY(gb_commit_go_back(&base, INT64_MIN, err));
	for (size_t i = 0; i < GB_COUNT_OF(tips) && found == NULL; i++) {
		GB_TRY(look_everywhere(self, tips[i], err));
		if ((self->sites.count == 0) == removed)
			GB_TRY(credit(&found, self, (gb_range){.base = base, .tip = tips[i]}, removed, err));
	}
	*out = found != NULL ? found : *out;
	return GB_OK;
}

/* Asks of other revisions as much as the one that has the call fulfils, and looks at that one. */
static int fit_search(call_search *self, const gb_commit *calling, gb_error *err)
{
	const gb_found_functions *found = &self->explainer->found;

	GB_TRY(gb_function_index_learn(self->explainer->index, calling, err));
	GB_TRY(find(self, calling, self->caller, err));
	self->caller.needs_whole_name = found->has_whole_name;
	self->has_namesakes = found->list.count > 1;
	GB_TRY(find(self, calling, self->callee, err));
	self->callee.needs_whole_name = found->has_whole_name;
	self->needs_callee = found->list.count > 0;
	GB_TRY(look_at(self, calling, err));
	if (self->sites.count > 0)
		return GB_OK;
	self->least_fit = GB_NAMES_NAMESAKE;
	return look_at(self, calling, err);
}

/* Of added calls, the less likely ones then no longer count, so that line and commit agree. */
static call_site choose_likeliest(call_search *self, const call_sites *calls, bool is_removed)
{
	const call_site *best = &calls->items[0];
	unsigned least = likelihood(best);

	for (size_t i = 1; i < calls->count; i++) {
		least = GB_MIN(least, likelihood(&calls->items[i]));
		if (likelihood(&calls->items[i]) > likelihood(best))
			best = &calls->items[i];
	}
	self->least_likelihood = least < likelihood(best) && !is_removed ? likelihood(best) : 0;
	return *best;
}

/* Narrows the search to the first of the calls that the commit last looked at does not write. */
static void find_new_spelling(call_search *self, const call_sites *calls)
{
	enum {
		MOST_COMPARED = 256
	};

	for (size_t i = 0; i < GB_MIN(calls->count, MOST_COMPARED) && self->only.mention == NULL; i++) {
		size_t other = 0;

		while (other < self->sites.count &&
		       !are_written_alike(self, &calls->items[i], &self->sites.items[other]))
			other++;
		if (other == self->sites.count)
			self->only = calls->items[i];
	}
}

static int add_cause(gb_causes *out, call_search *self, const gb_source_span *span,
                     const gb_cause_query *query, call_site site, gb_error *err)
{
	gb_table *names = &self->explainer->names;
	gb_cause cause = {.include = {.line = site.mention->line,
	                              .conditional = site.mention->branch != GB_NONE,
	                              .kind = GB_KIND_CALL,
	                              .file = site.caller.path},
	                  .removed = query->removed,
	                  .was_there = self->sites.count > 0 && self->only.mention == NULL};

	GB_TRY(GB_ALLOCATED(cause.include.from = gb_table_intern(names, query->from)));
	GB_TRY(GB_ALLOCATED(cause.include.to = gb_table_intern(names, query->to)));
	if (!cause.was_there)
		GB_TRY(credit(&cause.include.commit, self,
		              (gb_range){.base = span->old_sources, .tip = span->new_sources},
		              query->removed, err));
	if (!cause.was_there && span->history != NULL)
		GB_TRY(credit_elsewhere(&cause.include.commit, self, span, query->removed, err));
	return GB_PUSH(out, cause);
}

/*
 * For a call that the sources lack, whether it shows where Doxygen got it from: it gives a function
 * the calls of its neighbours in the file, and takes a type in a declaration for a constructor.
 * Without that sign, the call may stand in a file that is not committed.
 */
static int find_is_spurious(bool *out, call_search *self, const gb_commit *drawn, gb_error *err)
{
	const gb_found_functions *found = &self->explainer->found;
	const gb_plain_name *callee = self->callee.name;
	bool has_body = false;
	bool is_near = false;

	*out = false;
	if (!gb_is_called_by_name(callee) || self->explainer->setup->settings.has_filter)
		return GB_OK;
	GB_TRY(find(
	    self, drawn,
	    (gb_function_query){self->caller.name, GB_SEEK_FUNCTIONS, self->caller.needs_whole_name},
	    err));
	for (size_t i = 0; i < found->list.count; i++) {
		const gb_found_function *caller = &found->list.items[i];
		bool lacks = true;

		if (caller->names->is_partial || found->is_partial) {
			*out = false;
			return GB_OK;
		}
		has_body |= (caller->declaration->flags & GB_DECLARED_DEFINITION) != 0;
		if (!is_near)
			GB_TRY(gb_function_index_lacks(&lacks, self->explainer->index, drawn, caller->path,
			                               callee, err));
		is_near |= !lacks;
		*out |= (has_body && is_near) || gb_function_mentions(caller, callee);
	}
	return GB_OK;
}

int gb_explain_call(gb_causes *out, gb_call_explainer *explainer, const gb_source_span *span,
                    const gb_cause_query *query, gb_error *err)
{
	const gb_commit *calling = query->removed ? span->old_sources : span->new_sources;
	const gb_commit *other = query->removed ? span->new_sources : span->old_sources;
	call_search self = {.explainer = explainer,
	                    .repo = explainer->setup->repo,
	                    .caller = {&self.names[0], GB_SEEK_BODIES, false},
	                    .callee = {&self.names[1], GB_SEEK_FUNCTIONS, false},
	                    .least_fit = GB_NAMES_IT};
	gb_cause spurious = {.include = {.from = query->from, .to = query->to},
	                     .removed = query->removed};
	call_sites calls = {0};
	int rc;

	if (calling == NULL)
		return GB_OK;
	if (explainer->index == NULL)
		GB_TRY(gb_function_index_of_inputs(&explainer->index, explainer->setup));
	GB_STEP(gb_plain_name_set(&self.names[0], query->from));
	GB_STEP(gb_plain_name_set(&self.names[1], query->to));
	GB_STEP(fit_search(&self, calling, err));
	calls = self.sites;
	self.sites = (call_sites){0};
	if (calls.count == 0 && (self.is_unknown || other == NULL || !query->asks_was_there))
		goto done;
	if (other != NULL)
		GB_STEP(look_everywhere(&self, other, err));
	if (calls.count == 0 && self.sites.count == 0 && !self.is_unknown)
		GB_STEP(find_is_spurious(&spurious.is_spurious, &self, calling, err));
	if (spurious.is_spurious)
		rc = GB_PUSH(out, spurious);
	if (calls.count == 0 || self.is_unknown)
		goto done;
	if (self.sites.count > 0)
		find_new_spelling(&self, &calls);
	rc = add_cause(out, &self, span, query,
	               self.only.mention != NULL ? self.only
	                                         : choose_likeliest(&self, &calls, query->removed),
	               err);
done:
	gb_buf_release(&self.names[0].text);
	gb_buf_release(&self.names[1].text);
	GB_RELEASE(&self.sites);
	GB_RELEASE(&calls);
	return rc;
}

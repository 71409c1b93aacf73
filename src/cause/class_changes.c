#include "cause/class_changes.h"

#include "cause/provenance.h"
#include "graph/class_names.h"
#include "history/credit.h"
#include "history/identity.h"

typedef struct search {
	gb_timeline *timeline;
	const gb_cause_query *query;
	gb_edge_kind kind;
	bool any_type;
	gb_commit *holder; /* the sources that should have the edge */
	gb_commit *other;  /* or NULL */

	/* The best edge so far. */
	unsigned score;
	uint32_t from;
	const gb_arc *arc;
} search;

static bool has_edge(const search *self, const gb_commit *commit, uint32_t from, uint32_t to)
{
	const gb_arc *arc = gb_version_find_arc(gb_timeline_version(self->timeline, commit, from), to);

	return gb_arc_is(arc, self->kind);
}

/* A template comes before its instances, however the nodes were numbered. */
static bool comes_first(const search *self, uint32_t node, const gb_arc *arc)
{
	const gb_timeline *timeline = self->timeline;
	const bool by_target = node == self->from;

	return strcmp(gb_timeline_name(timeline, by_target ? arc->to : node),
	              gb_timeline_name(timeline, by_target ? self->arc->to : self->from)) < 0;
}

/* Pictures may leave out scopes. Of edges that fit equally well, one that changed is meant. */
static void try_class(search *self, uint32_t node)
{
	const gb_name_fit fit =
	    gb_class_name_fit(self->query->from, gb_timeline_name(self->timeline, node));
	const gb_version *version =
	    fit != GB_FIT_NONE ? gb_timeline_version(self->timeline, self->holder, node) : NULL;

	for (uint32_t i = 0; version != NULL && i < version->arc_count; i++) {
		const gb_arc *arc = &version->arcs[i];
		const char *name = gb_timeline_name(self->timeline, arc->to);
		const gb_name_fit as_written =
		    gb_class_name_fit(self->query->to, gb_version_base_spelling(version, name));
		const gb_name_fit target = GB_MAX(as_written, gb_class_name_fit(self->query->to, name));
		const unsigned score = 2 * (fit + target) + !has_edge(self, self->other, node, arc->to);

		if (target != GB_FIT_NONE && (self->any_type || *name != GB_OTHER_TYPE_MARK) &&
		    gb_arc_is(arc, self->kind) &&
		    (self->arc == NULL || score > self->score ||
		     (score == self->score && comes_first(self, node, arc)))) {
			self->score = score;
			self->from = node;
			self->arc = arc;
		}
	}
}

/* Another instance of the same template shows nothing about the one that was asked for. */
static bool is_other_instance(const char *given, const char *name)
{
	return gb_class_name_fit(given, name) == GB_FIT_TEMPLATE && strchr(given, '<') != NULL &&
	       strchr(name, '<') != NULL;
}

static int find_renamed(const char **out, const search *self, gb_range range, gb_error *err)
{
	const bool forward = self->holder == range.base;
	gb_identity identity;
	uint32_t from;
	uint32_t to;

	GB_TRY(gb_identity_between(&identity, self->timeline, range.base, range.tip, err));
	from = gb_file_map_follow(&identity.files, self->from, forward);
	to = gb_file_map_follow(&identity.files, self->arc->to, forward);
	if (!has_edge(self, self->other, from, to))
		return GB_OK;
	if (from != self->from)
		*out = gb_timeline_name(self->timeline, forward ? from : self->from);
	else
		*out = gb_timeline_name(self->timeline, forward ? to : self->arc->to);
	return GB_OK;
}

/* Then whatever differs is that commit's work, renamed or not. */
static bool is_one_step(const gb_source_span *span)
{
	return span->history == NULL && span->new_sources->parent_count == 1 &&
	       span->new_sources->parents[0] == span->old_sources;
}

static int read_ends(gb_timeline *timeline, const gb_source_span *span, gb_error *err)
{
	gb_commit *const ends[] = {span->old_sources, span->new_sources};

	if (is_one_step(span))
		return gb_timeline_look_at(timeline, ends, 2, err);
	/* A visit reads the parents too. */
	if (ends[0] == NULL || ends[0] == gb_first_parent(ends[1]))
		return gb_timeline_visit(timeline, ends + 1, 1, true, err);
	return gb_timeline_visit(timeline, ends, 2, true, err);
}

int gb_class_spans_read(gb_timeline *timeline, const gb_source_span *spans, size_t count,
                        gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	if (count == 1 && is_one_step(spans))
		return read_ends(timeline, spans, err);
	for (size_t i = 0; i < count; i++) {
		const gb_range range = {.base = spans[i].old_sources, .tip = spans[i].new_sources};

		GB_STEP(GB_PUSH(&commits, range.tip));
		if (range.base == NULL)
			continue;
		GB_STEP(gb_range_commits(&commits, gb_timeline_repo(timeline), range, false, err));
		if (range.base != gb_first_parent(range.tip))
			GB_STEP(GB_PUSH(&commits, range.base));
	}
	rc = gb_timeline_visit(timeline, commits.items, commits.count, false, err);
done:
	GB_RELEASE(&commits);
	return rc;
}

static int credit(gb_class_change *out, const search *self, const gb_source_span *span,
                  gb_error *err)
{
	gb_dependency *edge = &out->cause.include;
	gb_range range = {.base = span->old_sources, .tip = span->new_sources};
	bool backwards = false;

	if (range.base != NULL && !is_one_step(span)) {
		GB_TRY(gb_is_ancestor(&backwards, gb_timeline_repo(self->timeline), range.tip, range.base,
		                      err));
		if (backwards)
			range = (gb_range){.base = range.tip, .tip = range.base};
		GB_TRY(find_renamed(&out->renamed, self, range, err));
	}
	return gb_credit_changes(&(gb_edge_list){&edge, 1, 1}, self->holder == range.base,
	                         self->timeline, range,
	                         &(gb_credit_options){.same_names = out->renamed != NULL}, err);
}

int gb_class_change_find(gb_class_change *out, gb_timeline *timeline, gb_ids *name_keys,
                         bool any_type, const gb_source_span *span, const gb_cause_query *query,
                         gb_error *err)
{
	gb_commit *ends[] = {span->new_sources, span->old_sources};
	search self = {.timeline = timeline,
	               .query = query,
	               .any_type = any_type,
	               .kind = query->kind == GB_CAUSE_OF_BASE ? GB_KIND_BASE : GB_KIND_MEMBER,
	               .holder = ends[query->removed],
	               .other = ends[!query->removed]};
	const uint32_t key = gb_class_name_key(query->from);
	gb_cause cause = {.removed = query->removed};

	*out = (gb_class_change){0};
	GB_TRY(read_ends(timeline, span, err));
	for (uint32_t node = (uint32_t)name_keys->count; node < gb_timeline_node_count(timeline);
	     node++)
		GB_TRY(GB_PUSH(name_keys, gb_class_name_key(gb_timeline_name(timeline, node))));
	for (uint32_t node = 0; node < name_keys->count; node++) {
		if (name_keys->items[node] == key)
			try_class(&self, node);
	}
	if (self.arc == NULL)
		return GB_OK;
	cause.include = gb_timeline_dependency(timeline, self.from, self.arc);
	cause.include.kind = self.kind;
	gb_version_locate(&cause.include, gb_timeline_version(timeline, self.holder, self.from));
	cause.was_there = has_edge(&self, self.other, self.from, self.arc->to);
	if (cause.was_there && is_other_instance(query->to, cause.include.to))
		return GB_OK;
	out->cause = cause;
	if (cause.was_there ||
	    gb_version_is_unknown(gb_timeline_version(timeline, self.other, self.from)))
		return GB_OK;
	return credit(out, &self, span, err);
}

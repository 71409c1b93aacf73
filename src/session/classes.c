#include "session/classes.h"

#include "graph/class_names.h"
#include "util/text.h"

enum {
	MOST_CANDIDATES = 8
};

typedef struct class_search {
	gb_session *session;
	const char *given;
	const char *as_path; /* or NULL */
	gb_name_fit fit;
	gb_strings candidates; /* that fit so well */
	const char *pattern;   /* whichever of the first two matches as a pattern */
} class_search;

static int offer(class_search *self, const char *name, const char *file)
{
	const gb_name_fit fit = gb_class_name_fit(self->given, name);

	if (gb_pattern_has_wildcard(self->given) && gb_pattern_matches(self->given, name))
		self->pattern = self->given;
	else if (self->pattern == NULL && file != NULL && self->as_path != NULL &&
	         gb_pattern_matches(self->as_path, file))
		self->pattern = self->as_path;
	/* A scope that the class does not have is a mistake. */
	if (fit == GB_FIT_NONE || fit < self->fit ||
	    (fit != GB_FIT_WHOLE && strcspn(name, "<") < strcspn(self->given, "<")))
		return GB_OK;
	if (fit > self->fit)
		self->candidates.count = 0;
	self->fit = fit;
	GB_TRY(GB_ALLOCATED(name = gb_arena_strdup(&self->session->arena, name)));
	return GB_PUSH(&self->candidates, name);
}

static bool is_found(const class_search *self)
{
	return self->candidates.count > 0 || self->pattern != NULL;
}

static int search_commit(class_search *self, gb_timeline *timeline, const gb_commit *commit,
                         gb_error *err)
{
	gb_graph *classes;
	int rc = GB_OK;

	if (commit == NULL || is_found(self))
		return GB_OK;
	GB_TRY(gb_sources_graph(&classes, gb_timeline_sources(timeline), commit, err));
	for (size_t i = 0; i < classes->nodes.count && rc == GB_OK; i++)
		rc = offer(self, classes->nodes.items[i].name, classes->nodes.items[i].file);
	gb_graph_free(classes);
	return rc;
}

static int search_history(class_search *self, gb_timeline *timeline, gb_range range, gb_error *err)
{
	gb_commits commits = {0};
	int rc;

	GB_STEP(gb_range_commits(&commits, self->session->repo, range, false, err));
	GB_STEP(gb_timeline_visit(timeline, commits.items, commits.count, false, err));
	for (uint32_t node = 0; node < gb_timeline_node_count(timeline); node++) {
		const char *name = gb_timeline_name(timeline, node);

		if (*name != '/')
			GB_STEP(offer(self, name, NULL));
		else if (self->as_path != NULL && gb_pattern_matches(self->as_path, name + 1))
			self->pattern = self->as_path;
	}
done:
	GB_RELEASE(&commits);
	return rc;
}

static int fail_ambiguous(class_search *self, gb_error *err)
{
	const size_t count = self->candidates.count;
	gb_buf list = {0};
	int rc;

	GB_SORT(&self->candidates, gb_compare_strings);
	for (size_t i = 0; i < GB_MIN(count, MOST_CANDIDATES); i++)
		gb_buf_printf(&list, "%s'%s'",
		              i == 0           ? ""
		              : i + 1 == count ? " or "
		                               : ", ",
		              self->candidates.items[i]);
	if (count > MOST_CANDIDATES)
		gb_buf_printf(&list, " or one of %zu more", count - MOST_CANDIDATES);
	rc = GB_FAIL(err, GB_EINVALID, "%zu classes are called '%s'; name %s", count, self->given,
	             gb_buf_text(&list));
	gb_buf_release(&list);
	return rc;
}

int gb_session_class(gb_pattern *out, gb_session *session, gb_timeline *timeline, gb_range range,
                     bool searches_history, const char *given, gb_error *err)
{
	class_search self = {.session = session};
	gb_pattern path;
	int rc;

	GB_TRY(gb_pattern_parse(out, given, err));
	self.given = gb_starts_with(out->plain, "::") ? out->plain + 2 : out->plain;
	if (gb_session_pattern(&path, session, given, err) == GB_OK)
		self.as_path = path.plain;
	GB_STEP(search_commit(&self, timeline, range.tip, err));
	GB_STEP(search_commit(&self, timeline, range.base, err));
	if (searches_history && !is_found(&self))
		GB_STEP(search_history(&self, timeline, range, err));
	if (!is_found(&self))
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND,
		                "no class, and no file with classes, matches '%s'; check the name, or try "
		                "a pattern such as '*%s*'",
		                given, self.given));
	if (self.candidates.count > 1)
		GB_STEP(fail_ambiguous(&self, err));
	out->plain = self.candidates.count > 0 ? self.candidates.items[0] : self.pattern;
done:
	GB_RELEASE(&self.candidates);
	return rc;
}

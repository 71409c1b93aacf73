/* The fresh rule. One wrong edge can make hundreds of committed graphs stale, and is one violation.
 */
#include "commands/check/checker.h"
#include "commands/verify/verify.h"
#include "source/sources.h"
#include "util/text.h"

/* What is wrong with a graph. `wording` stands before "FROM -> TO", or alone without an edge. */
typedef struct fault {
	const gb_stale_graph *graph;
	gb_dependency edge;
	const char *wording;
} fault;

typedef GB_ARRAY(fault) faults;

typedef struct freshness {
	gb_checker *checker;
	const gb_rule *rule;
	gb_table known;    /* faults, without their graph */
	gb_ids violations; /* for each of them; GB_NONE for the base's */
	gb_buf key;
	const char *dated_on; /* the branch, if any site's sources are guessed */
} freshness;

static bool has_edge(const gb_dependencies *edges, const gb_dependency *edge)
{
	for (size_t i = 0; i < edges->count; i++)
		if (gb_compare_dependencies(&edges->items[i], edge) == 0)
			return true;
	return false;
}

static int list_faults(faults *out, const gb_stale_graph *graph)
{
	const gb_dependency whole = {
	    .from = graph->subject, .to = graph->path, .commit = graph->commit};

	if (graph->staleness == GB_STALE_OBSOLETE)
		return GB_PUSH(out, (fault){graph, whole, "Doxygen would no longer write it"});
	if (graph->staleness == GB_STALE_ABSENT)
		return GB_PUSH(out, (fault){graph, whole, "Doxygen would write it, and it is missing"});
	for (size_t i = 0; i < graph->missing.count; i++) {
		const gb_dependency *edge = &graph->missing.items[i];

		GB_TRY(GB_PUSH(
		    out, (fault){graph, *edge,
		                 has_edge(&graph->extra, edge) ? "it has an old count for" : "it lacks"}));
	}
	for (size_t i = 0; i < graph->extra.count; i++) {
		gb_dependency edge = graph->extra.items[i];

		edge.line = 0;
		if (!has_edge(&graph->missing, &edge))
			GB_TRY(GB_PUSH(out, (fault){graph, edge, "it still draws"}));
	}
	return GB_OK;
}

/* It points at the #include where there is one, and else at the graph. */
static int add_violation(freshness *self, const fault *found)
{
	gb_arena *strings = &self->checker->result->strings;
	const gb_dependency *edge = &found->edge;
	const char *graph = found->graph->path;
	gb_violation *violation;

	GB_TRY(gb_checker_add_named(&violation, self->checker, self->rule, *edge));
	GB_TRY(GB_ALLOCATED(violation->file =
	                        gb_arena_strdup(strings, edge->line > 0 ? edge->from : graph)));
	if (edge->line > 0)
		violation->message =
		    gb_arena_printf(strings, "includes %s, which %s does not show yet", edge->to, graph);
	else if (found->graph->staleness != GB_STALE_EDGES)
		violation->message = gb_arena_printf(strings, "is stale: %s", found->wording);
	else
		violation->message =
		    gb_arena_printf(strings, "is stale: %s %s -> %s", found->wording, edge->from, edge->to);
	if (violation->message != NULL && self->dated_on != NULL)
		violation->message = gb_arena_printf(strings, "%s (sources guessed by date from %s)",
		                                     violation->message, self->dated_on);
	return GB_ALLOCATED(violation->message);
}

static int take_fault(freshness *self, const fault *found, bool in_base)
{
	gb_check_result *result = self->checker->result;
	const gb_dependency *edge = &found->edge;
	uint32_t id;

	if (!in_base && gb_checker_excuses(self->checker, self->rule, edge->from, edge->to))
		return GB_OK;
	gb_buf_truncate(&self->key, 0);
	gb_buf_printf(&self->key, "%s\n%s\n%s", edge->from, edge->to, found->wording);
	GB_TRY(gb_buf_status(&self->key));
	GB_TRY(gb_table_add_string(&id, &self->known, self->key.data));
	if (id == self->violations.count) {
		GB_TRY(GB_PUSH(&self->violations, in_base ? GB_NONE : (uint32_t)result->violations.count));
		return in_base ? GB_OK : add_violation(self, found);
	}
	if (self->violations.items[id] != GB_NONE)
		return gb_checker_add_also(self->checker, self->violations.items[id], found->graph->path);
	result->older_count += in_base ? 0 : 1;
	return GB_OK;
}

static int take_revision(freshness *self, gb_commit *commit, bool in_base, gb_error *err)
{
	const gb_doxygen_request *doxygen = &self->checker->result->rules->doxygen;
	const gb_verify_options options = {
	    .docs = commit,
	    .origin.doxyfile = self->rule->doxyfile != NULL ? self->rule->doxyfile : doxygen->doxyfile,
	    .working_directory = doxygen->working_directory,
	    .version = doxygen->version,
	    .paths = &self->rule->targets,
	    .source_options =
	        gb_sources_options(gb_timeline_sources(self->checker->comparison.timeline))};
	gb_verification verification = {0};
	faults found = {0};
	int rc;

	GB_STEP(gb_verify(&verification, self->checker->repo, &options, err));
	if (verification.checked == 0 && !in_base)
		GB_STEP(GB_FAIL(err, GB_ENOTFOUND, "it covers no include or directory graph"));
	if (verification.unreadable > 0 && !in_base)
		GB_STEP(gb_check_note(self->checker->result,
		                      "[rule \"%s\"]: %zu graph%s could not be compared and went unchecked",
		                      self->rule->name, verification.unreadable,
		                      gb_plural(verification.unreadable)));
	self->dated_on = NULL;
	for (size_t i = 0; i < verification.sites.count && self->dated_on == NULL; i++)
		self->dated_on = verification.sites.items[i].provenance.dated_on;
	for (size_t i = 0; i < verification.stale.count; i++)
		GB_STEP(list_faults(&found, &verification.stale.items[i]));
	for (size_t i = 0; i < found.count; i++)
		GB_STEP(take_fault(self, &found.items[i], in_base));
done:
	GB_RELEASE(&found);
	gb_verification_release(&verification);
	/* The branch may be the first to commit graphs. */
	return rc == GB_ENOTFOUND && in_base ? GB_OK : rc;
}

int gb_check_freshness(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	const gb_range range = checker->result->range;
	freshness self = {.checker = checker, .rule = rule};
	int rc;

	if (range.base != NULL)
		GB_STEP(take_revision(&self, range.base, true, err));
	rc = take_revision(&self, range.tip, false, err);
done:
	if (rc < 0 && rc != GB_ENOMEM)
		gb_error_prefix(err, "[rule \"%s\"]", rule->name);
	gb_table_release(&self.known);
	GB_RELEASE(&self.violations);
	gb_buf_release(&self.key);
	return rc;
}

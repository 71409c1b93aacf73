#include "commands/check/check.h"
#include "commands/check/checker.h"
#include "commands/check/unread.h"
#include "git/tree.h"
#include "graph/pattern.h"
#include "source/sources.h"
#include "util/text.h"

#include <string.h>

/* Warnings about whatever could let a rule pass by accident. */

/* An external header that nothing includes is no mistake: that is what a rule against it wants. */
static int warn_of_pattern(gb_checker *checker, const gb_rule *rule, const char *pattern)
{
	const char *kind = *pattern == '<'               ? "external header"
	                   : rule->kind == GB_RULE_FRESH ? "file"
	                                                 : "source file";
	gb_buf similar = {0};
	int rc = GB_OK;

	if (gb_pattern_suggest(&similar, pattern, checker->comparison.new_graph))
		rc = gb_check_warn(checker->result,
		                   "[rule \"%s\"]: '%s' matches no %s; %sdid you mean '%s'?", rule->name,
		                   pattern, kind,
		                   *pattern != '<' && *similar.data == '<'
		                       ? "a header outside the repository goes in angle brackets: "
		                       : "",
		                   similar.data);
	else if (*pattern != '<')
		rc = gb_check_warn(checker->result, "[rule \"%s\"]: '%s' matches no %s%s", rule->name,
		                   pattern, kind,
		                   strchr(pattern, ' ') != NULL ? "; part patterns with commas" : "");
	gb_buf_release(&similar);
	return rc;
}

static int check_list(gb_checker *checker, const gb_rule *rule, const gb_strings *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!gb_pattern_matches_a_node(patterns->items[i], checker->comparison.new_graph))
			GB_TRY(warn_of_pattern(checker, rule, patterns->items[i]));
	return GB_OK;
}

static int check_patterns(gb_checker *checker, const gb_rule *rule, const gb_pathspec *patterns)
{
	GB_TRY(check_list(checker, rule, &patterns->include));
	return check_list(checker, rule, &patterns->exclude);
}

typedef struct tree_search {
	const char *pattern;
	bool found;
} tree_search;

static bool may_enter(void *context, const char *directory)
{
	tree_search *search = context;
	const gb_pathspec spec = {.include = {&search->pattern, 1, 1}};

	return !search->found && gb_pathspec_may_match_below(&spec, directory);
}

static int note_match(void *context, const char *path, const gb_entry *before,
                      const gb_entry *after, gb_error *err)
{
	tree_search *search = context;

	(void)before, (void)after, (void)err;
	search->found = search->found || gb_pattern_matches(search->pattern, path);
	return GB_OK;
}

static int check_tree_patterns(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	for (size_t i = 0; i < rule->targets.include.count; i++) {
		tree_search search = {rule->targets.include.items[i], false};

		GB_TRY(gb_tree_diff(gb_repo_reader(checker->repo, 0), NULL,
		                    &checker->result->range.tip->tree,
		                    &(gb_tree_visitor){may_enter, note_match, &search}, err));
		if (!search.found)
			GB_TRY(warn_of_pattern(checker, rule, search.pattern));
	}
	return GB_OK;
}

static int check_ambiguous(gb_checker *checker, const gb_rule *rule, const gb_unresolved *include)
{
	for (size_t i = 0; i < include->candidate_count; i++) {
		const char *candidate = include->candidates[i];

		if (include->reason == GB_UNRESOLVED_GENERATED ||
		    (include->chosen != NULL && strcmp(candidate, include->chosen) == 0))
			continue;

		if (gb_rule_forbids(rule, include->file, candidate) &&
		    gb_checker_find_exception(checker, rule, include->file, candidate) == GB_NONE)
			return gb_check_warn(checker->result,
			                     "[rule \"%s\"]: %s:%u may mean %s, which is forbidden; settle it "
			                     "with -I or sources.includePath",
			                     rule->name, include->file, include->line, candidate);
	}
	return GB_OK;
}

/* Whether a rule about folders has two to tell apart, or any other rule a file to hold to it. */
static int has_subject(bool *out, const gb_rule *rule, const gb_graph *graph)
{
	const bool of_folders = rule->kind == GB_RULE_FOLDERS || rule->kind == GB_RULE_INDEPENDENT;
	gb_buf first = {0};
	gb_buf folder = {0};
	int rc;

	*out = false;
	for (uint32_t node = 0; node < gb_graph_size(graph) && !*out; node++) {
		const char *name = gb_graph_name(graph, node);

		if (!gb_patterns_select(&rule->from, name))
			continue;
		if (rule->kind == GB_RULE_BUDGET)
			*out = gb_budget_is_for_files(&rule->budget)
			           ? gb_has_budget(rule, graph, node)
			           : gb_graph_has_flag(graph, node, GB_NODE_UNIT);
		else if (!of_folders)
			*out = rule->kind == GB_RULE_ACYCLIC || rule->kind == GB_RULE_UNUSED ||
			       gb_rule_role_of(rule, name).subject;
		else if (gb_folder_of(first.size == 0 ? &first : &folder, &rule->folders, name))
			*out = folder.size > 0 && strcmp(gb_buf_text(&first), folder.data) != 0;
	}
	rc = GB_MIN(gb_buf_status(&first), gb_buf_status(&folder));
	gb_buf_release(&first);
	gb_buf_release(&folder);
	return rc;
}

static int warn_if_idle(gb_checker *checker, const gb_rule *rule)
{
	const gb_graph *graph = checker->comparison.new_graph;
	const char *why = "it applies to no file";
	bool applies;

	GB_TRY(has_subject(&applies, rule, graph));
	if (applies || gb_graph_size(graph) == 0)
		return GB_OK;
	if (rule->kind == GB_RULE_FOLDERS || rule->kind == GB_RULE_INDEPENDENT)
		why = "it finds fewer than two folders; DIR/* names each folder in DIR";
	else if (rule->kind == GB_RULE_BUDGET && !gb_budget_is_for_files(&rule->budget))
		why = "there is no translation unit to weigh";
	return gb_check_warn(checker->result, "[rule \"%s\"] checks nothing: %s", rule->name, why);
}

static int warn_of_rule(gb_checker *checker, const gb_rule *rule,
                        const gb_unresolved_list *unresolved, gb_error *err)
{
	const size_t warned = checker->result->warnings.count;

	if (rule->kind == GB_RULE_FRESH)
		return check_tree_patterns(checker, rule, err);
	GB_TRY(check_patterns(checker, rule, &rule->from));
	GB_TRY(check_patterns(checker, rule, &rule->targets));
	for (size_t i = 0; i < rule->layers.count; i++)
		GB_TRY(check_patterns(checker, rule, &rule->layers.items[i].files));
	GB_TRY(check_patterns(checker, rule, &rule->folders.patterns));
	if (checker->result->warnings.count == warned)
		GB_TRY(warn_if_idle(checker, rule));
	if (gb_rule_forbids_files(rule))
		for (size_t i = 0; i < unresolved->includes.count; i++)
			GB_TRY(check_ambiguous(checker, rule, &unresolved->includes.items[i]));
	if (rule->kind == GB_RULE_BUDGET && rule->budget.growth.limit != GB_NO_LIMIT &&
	    checker->result->range.base == NULL)
		return gb_check_warn(checker->result, "[rule \"%s\"]: maxGrowth " GB_NEEDS_A_BASE,
		                     rule->name);
	return GB_OK;
}

static int fail_exception(gb_checker *checker, const gb_exception *exception)
{
	const gb_config *config = checker->result->rules->config;
	gb_violation *violation;

	GB_TRY(gb_checker_add_named(
	    &violation, checker, exception->rule,
	    (gb_dependency){.from = config->committed ? GB_CONFIG_NAME : config->origin,
	                    .to = exception->name}));
	violation->of_exception = true;
	return GB_ALLOCATED(violation->message = gb_arena_printf(
	                        &checker->result->strings,
	                        "has [exception \"%s\"], which no longer matches anything; remove it",
	                        exception->name));
}

/* Without a base no growth is checked, so nothing shows that an exception to it is stale. */
static bool was_tried(const gb_check_result *result, const gb_rule *rule)
{
	return result->range.base != NULL || rule->kind != GB_RULE_BUDGET ||
	       (rule->budget.growth.limit & rule->budget.weight_growth.limit) == GB_NO_LIMIT;
}

static int check_exceptions(gb_checker *checker)
{
	gb_check_result *result = checker->result;

	for (size_t i = 0; i < result->rules->exceptions.count; i++) {
		const gb_exception *exception = &result->rules->exceptions.items[i];

		if (checker->exception_used[i])
			continue;
		GB_TRY(GB_PUSH(&result->unused_exceptions, exception));
		if (result->rules->fail_stale_exceptions && was_tried(result, exception->rule))
			GB_TRY(fail_exception(checker, exception));
		else
			GB_TRY(gb_check_warn(result, "[exception \"%s\"] no longer matches anything; remove it",
			                     exception->name));
	}
	return GB_OK;
}

static int warn_of_unread(gb_checker *checker)
{
	const gb_graph *graph = checker->comparison.new_graph;
	const char *first = NULL;
	size_t count = 0;

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		if (gb_graph_has_flag(graph, node, GB_NODE_UNKNOWN) && count++ == 0)
			first = gb_graph_name(graph, node);
	if (count == 0)
		return GB_OK;
	return gb_check_note(checker->result, "%zu file%s cannot be read and went unchecked: %s%s",
	                     count, gb_plural(count), first, count > 1 ? " and others" : "");
}

static bool has_macro_include(const gb_unresolved_list *list, const gb_unresolved *include)
{
	const gb_unresolved *items = list->includes.items;
	size_t i;

	GB_BISECT(i, list->includes.count, strcmp(items[i].file, include->file) < 0);
	for (; i < list->includes.count && strcmp(items[i].file, include->file) == 0; i++)
		if (items[i].reason == GB_UNRESOLVED_MACRO &&
		    strcmp(items[i].spelling, include->spelling) == 0)
			return true;
	return false;
}

/* `#include NAME` makes no edge, so no rule can object to it. */
static int note_macro_includes(gb_checker *checker, const gb_unresolved_list *base,
                               const gb_unresolved_list *tip)
{
	const gb_unresolved *first = NULL;
	size_t count = 0;

	for (size_t i = 0; i < tip->includes.count; i++) {
		const gb_unresolved *include = &tip->includes.items[i];

		if (include->reason == GB_UNRESOLVED_MACRO && !has_macro_include(base, include) &&
		    count++ == 0)
			first = include;
	}
	if (first == NULL)
		return GB_OK;
	return gb_check_note(checker->result,
	                     "%zu include%s named by a macro went unchecked: %s:%u%s; macros are "
	                     "followed with -D or --compile-commands",
	                     count, gb_plural(count), first->file, first->line,
	                     count > 1 ? " and others" : "");
}

static int find_blind_spots(gb_checker *checker, const gb_unresolved_list *old_unresolved,
                            const gb_unresolved_list *unresolved, gb_error *err)
{
	const gb_rules *rules = checker->result->rules;

	if (gb_graph_size(checker->comparison.new_graph) == 0)
		GB_TRY(gb_check_warn(checker->result, "there is no C or C++ file to check"));
	GB_TRY(warn_of_unread(checker));
	GB_TRY(note_macro_includes(checker, old_unresolved, unresolved));
	for (size_t i = 0; i < rules->rules.count; i++)
		GB_TRY(warn_of_rule(checker, &rules->rules.items[i], unresolved, err));
	return check_exceptions(checker);
}

/*
 * An ambiguous include leads to its <spelling>, and that it means a header outside the repository
 * is no more than a guess. Fills `out` with the commit's unresolved includes.
 */
static int mark_ambiguous(gb_unresolved_list *out, gb_graph *graph, gb_timeline *timeline,
                          const gb_commit *commit, gb_error *err)
{
	gb_buf name = {0};
	int rc;

	GB_STEP(gb_timeline_unresolved(out, timeline, commit, err));
	for (size_t i = 0; i < out->includes.count; i++) {
		const gb_unresolved *include = &out->includes.items[i];
		const gb_edge *edge;

		if (include->reason != GB_UNRESOLVED_AMBIGUOUS)
			continue;
		gb_buf_truncate(&name, 0);
		gb_buf_printf(&name, "<%s>", include->spelling);
		GB_STEP(gb_buf_status(&name));
		edge = gb_graph_find_edge(graph, gb_graph_find(graph, include->file),
		                          gb_graph_find(graph, name.data));
		if (edge != NULL)
			graph->edges.items[edge - graph->edges.items].flags |= GB_EDGE_GUESSED;
	}
done:
	gb_buf_release(&name);
	return rc;
}

static int check_rule(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	switch (rule->kind) {
	case GB_RULE_ACYCLIC:
		return gb_check_cycles(checker, rule, err);
	case GB_RULE_FOLDERS:
		return gb_check_folder_cycles(checker, rule, err);
	case GB_RULE_BUDGET:
		if (rule->budget.weight_growth.limit != GB_NO_LIMIT)
			GB_TRY(gb_check_weight_growth(checker, rule, err));
		return gb_budget_is_for_files(&rule->budget) ? gb_check_budget(checker, rule, err) : GB_OK;
	case GB_RULE_UNUSED:
		return gb_check_unused(checker, rule, err);
	case GB_RULE_FRESH:
		return gb_check_freshness(checker, rule, err);
	default:
		return gb_check_edges(checker, rule);
	}
}

static int check_rules(gb_checker *checker, gb_error *err)
{
	gb_check_result *result = checker->result;

	result->older_count = result->excused_count = 0;
	for (size_t i = 0; i < result->rules->rules.count; i++)
		GB_TRY(check_rule(checker, &result->rules->rules.items[i], err));
	return GB_OK;
}

static void release_violation(gb_violation *violation)
{
	GB_RELEASE(&violation->route);
	GB_RELEASE(&violation->also);
}

static bool is_among(const gb_violation *violation, const gb_violation *others, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (others[i].rule == violation->rule &&
		    gb_compare_dependencies(&others[i].edge, &violation->edge) == 0)
			return true;
	return false;
}

/* Adds the violations that are new only if the base's unreadable files differed from the tip's. */
static int add_doubtful(gb_checker *checker, gb_error *err)
{
	gb_check_result *result = checker->result;
	const size_t sure = result->violations.count;
	size_t kept = sure;

	GB_TRY(check_rules(checker, err));
	for (size_t i = sure; i < result->violations.count; i++) {
		gb_violation *violation = &result->violations.items[i];

		if (is_among(violation, result->violations.items, sure))
			release_violation(violation);
		else
			result->violations.items[kept++] = *violation;
	}
	result->violations.count = kept;
	for (size_t i = sure; i < kept; i++) {
		gb_violation *violation = &result->violations.items[i];
		const char *file;

		violation->edge.commit = NULL;
		GB_TRY(gb_unread_file_behind(&file, &checker->comparison, violation->edge.from));
		GB_TRY(GB_ALLOCATED(violation->unread = gb_arena_strdup(&result->strings, file)));
	}
	return GB_OK;
}

static int find_violations(gb_checker *checker, gb_error *err)
{
	const gb_comparison real = checker->comparison;
	gb_assumed_base assumed = {0};
	int rc;

	GB_STEP(gb_assume_base(&assumed, &real));
	if (assumed.graph != NULL) {
		checker->comparison.old_graph = assumed.graph;
		checker->comparison.diff.old_of_new = assumed.old_of_new;
		checker->comparison.diff.new_of_old = assumed.new_of_old;
	}
	GB_STEP(check_rules(checker, err));
	GB_STEP(gb_checker_credit(checker, err));
	checker->comparison = real;
	if (assumed.graph != NULL)
		rc = add_doubtful(checker, err);
done:
	checker->comparison = real;
	gb_assumed_base_release(&assumed);
	return rc;
}

static int compare_violations(const void *left, const void *right)
{
	const gb_violation *a = left;
	const gb_violation *b = right;
	int order = GB_COMPARE(a->rule, b->rule);

	order = order != 0 ? order : strcmp(a->file, b->file);
	order = order != 0 ? order : GB_COMPARE(a->edge.line, b->edge.line);
	order = order != 0 ? order : gb_compare_dependencies(&a->edge, &b->edge);
	return order != 0 ? order : strcmp(a->message, b->message);
}

static void finish(gb_check_result *result)
{
	GB_SORT(&result->violations, compare_violations);
	for (size_t i = 0; i < result->violations.count; i++) {
		gb_violation *violation = &result->violations.items[i];

		if (violation->route.count == 1)
			GB_RELEASE(&violation->route);
		GB_SORT(&violation->also, gb_compare_strings);
		result->error_count += gb_violation_is_warning(violation) ? 0 : 1;
	}
}

int gb_check(gb_check_result *out, gb_timeline *timeline, const gb_rules *rules, gb_range range,
             gb_error *err)
{
	gb_checker checker = {.result = out, .repo = gb_timeline_repo(timeline)};
	gb_unresolved_list old_unresolved = {0};
	gb_unresolved_list unresolved = {0};
	int rc;

	*out = (gb_check_result){.rules = rules, .range = range};
	checker.landing =
	    (gb_landing){.repo = checker.repo, .range = {.base = range.base, .tip = range.tip}};
	GB_STEP(
	    GB_ALLOCATED(checker.exception_used = gb_calloc(rules->exceptions.count, sizeof(bool))));
	GB_STEP(gb_compare(&checker.comparison, timeline, range.base, range.tip,
	                   gb_checker_has_history(&checker) && range.base != NULL ? GB_COMPARE_HISTORY
	                                                                          : GB_COMPARE_TREES,
	                   err));
	GB_STEP(mark_ambiguous(&unresolved, checker.comparison.new_graph, timeline, range.tip, err));
	if (range.base != NULL)
		GB_STEP(mark_ambiguous(&old_unresolved, checker.comparison.old_graph, timeline, range.base,
		                       err));
	if (rules->config->committed)
		GB_STEP(gb_check_note(out, "the rules are those of %s", rules->config->origin));
	GB_STEP(find_violations(&checker, err));
	GB_STEP(find_blind_spots(&checker, &old_unresolved, &unresolved, err));
	finish(out);
done:
	gb_unresolved_list_release(&old_unresolved);
	gb_unresolved_list_release(&unresolved);
	gb_comparison_release(&checker.comparison);
	free(checker.exception_used);
	GB_RELEASE(&checker.open_hops);
	GB_RELEASE(&checker.commits);
	gb_landing_release(&checker.landing);
	return rc;
}

void gb_check_result_release(gb_check_result *result)
{
	for (size_t i = 0; i < result->violations.count; i++)
		release_violation(&result->violations.items[i]);
	GB_RELEASE(&result->violations);
	GB_RELEASE(&result->unused_exceptions);
	GB_RELEASE(&result->warnings);
	GB_RELEASE(&result->notes);
	gb_arena_release(&result->strings);
}

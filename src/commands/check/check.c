#include "commands/check/check.h"
#include "commands/check/checker.h"
#include "git/tree.h"
#include "graph/pattern.h"
#include "source/sources.h"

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
		rc = gb_checker_warn(checker, "[rule \"%s\"]: '%s' matches no %s; %sdid you mean '%s'?",
		                     rule->name, pattern, kind,
		                     *pattern != '<' && *similar.data == '<'
		                         ? "a header outside the repository goes in angle brackets: "
		                         : "",
		                     similar.data);
	else if (*pattern != '<')
		rc = gb_checker_warn(checker, "[rule \"%s\"]: '%s' matches no %s%s", rule->name, pattern,
		                     kind,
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
			return gb_checker_warn(
			    checker,
			    "[rule \"%s\"]: %s:%u may mean %s, which is forbidden; settle it "
			    "with -I or sources.includePath",
			    rule->name, include->file, include->line, candidate);
	}
	return GB_OK;
}

static int warn_of_rule(gb_checker *checker, const gb_rule *rule,
                        const gb_unresolved_list *unresolved, gb_error *err)
{
	if (rule->kind == GB_RULE_FRESH)
		return check_tree_patterns(checker, rule, err);
	GB_TRY(check_patterns(checker, rule, &rule->from));
	GB_TRY(check_patterns(checker, rule, &rule->targets));
	for (size_t i = 0; i < rule->layers.count; i++)
		GB_TRY(check_patterns(checker, rule, &rule->layers.items[i].files));
	if (rule->kind == GB_RULE_FORBID || rule->kind == GB_RULE_LAYERS)
		for (size_t i = 0; i < unresolved->includes.count; i++)
			GB_TRY(check_ambiguous(checker, rule, &unresolved->includes.items[i]));
	if (rule->kind == GB_RULE_BUDGET && rule->budget.growth != GB_NO_LIMIT &&
	    checker->result->range.base == NULL)
		return gb_checker_warn(checker, "[rule \"%s\"]: maxGrowth is checked only for BASE...REV",
		                       rule->name);
	return GB_OK;
}

static int check_exceptions(gb_checker *checker)
{
	gb_check_result *result = checker->result;

	for (size_t i = 0; i < result->rules->exceptions.count; i++) {
		const gb_exception *exception = &result->rules->exceptions.items[i];

		if (checker->exception_used[i])
			continue;
		GB_TRY(GB_PUSH(&result->unused_exceptions, exception));
		GB_TRY(gb_checker_warn(checker, "[exception \"%s\"] no longer matches anything; remove it",
		                       exception->name));
	}
	return GB_OK;
}

static int find_blind_spots(gb_checker *checker, gb_error *err)
{
	const gb_rules *rules = checker->result->rules;
	gb_unresolved_list unresolved = {0};
	int rc;

	if (gb_graph_size(checker->comparison.new_graph) == 0)
		GB_STEP(gb_checker_warn(checker, "there is no C or C++ file to check"));
	GB_STEP(gb_sources_unresolved(&unresolved, gb_timeline_sources(checker->comparison.timeline),
	                              checker->result->range.tip, err));
	for (size_t i = 0; i < rules->rules.count; i++)
		GB_STEP(warn_of_rule(checker, &rules->rules.items[i], &unresolved, err));
	rc = check_exceptions(checker);
done:
	gb_unresolved_list_release(&unresolved);
	return rc;
}

static int check_rule(gb_checker *checker, const gb_rule *rule, gb_error *err)
{
	switch (rule->kind) {
	case GB_RULE_ACYCLIC:
		return gb_check_cycles(checker, rule, err);
	case GB_RULE_BUDGET:
		return gb_check_budget(checker, rule, err);
	case GB_RULE_FRESH:
		return gb_check_freshness(checker, rule, err);
	default:
		return gb_check_edges(checker, rule);
	}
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
		result->error_count += violation->rule->warning || violation->edge.guessed ? 0 : 1;
	}
}

int gb_check(gb_check_result *out, gb_timeline *timeline, const gb_rules *rules, gb_range range,
             gb_error *err)
{
	gb_checker checker = {.result = out, .repo = gb_timeline_repo(timeline)};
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
	for (size_t i = 0; i < rules->rules.count; i++)
		GB_STEP(check_rule(&checker, &rules->rules.items[i], err));
	GB_STEP(gb_checker_credit(&checker, err));
	GB_STEP(find_blind_spots(&checker, err));
	finish(out);
done:
	gb_comparison_release(&checker.comparison);
	free(checker.exception_used);
	GB_RELEASE(&checker.open_hops);
	gb_landing_release(&checker.landing);
	return rc;
}

void gb_check_result_release(gb_check_result *result)
{
	for (size_t i = 0; i < result->violations.count; i++) {
		GB_RELEASE(&result->violations.items[i].route);
		GB_RELEASE(&result->violations.items[i].also);
	}
	GB_RELEASE(&result->violations);
	GB_RELEASE(&result->unused_exceptions);
	GB_RELEASE(&result->warnings);
	gb_arena_release(&result->strings);
}

#include "commands/check/checker.h"
#include "graph/pattern.h"

#include <string.h>

uint32_t gb_checker_find_exception(const gb_checker *checker, const gb_rule *rule, const char *from,
                                   const char *to)
{
	const gb_rules *rules = checker->result->rules;

	for (uint32_t i = 0; i < rules->exceptions.count; i++) {
		const gb_exception *exception = &rules->exceptions.items[i];

		if (exception->rule == rule && gb_patterns_select(&exception->from, from) &&
		    (gb_pathspec_is_empty(&exception->to) || gb_patterns_select(&exception->to, to)))
			return i;
	}
	return GB_NONE;
}

bool gb_checker_excuses(gb_checker *checker, const gb_rule *rule, const char *from, const char *to)
{
	const uint32_t exception = gb_checker_find_exception(checker, rule, from, to);

	if (exception == GB_NONE)
		return false;
	checker->exception_used[exception] = true;
	checker->result->excused_count++;
	return true;
}

const gb_edge *gb_checker_old_edge(const gb_checker *checker, const gb_edge *edge)
{
	const uint32_t *old_of_new = checker->comparison.diff.old_of_new;

	return gb_graph_find_edge(checker->comparison.old_graph, old_of_new[edge->from],
	                          old_of_new[edge->to]);
}

int gb_checker_add_also(gb_checker *checker, size_t violation, const char *file)
{
	gb_check_result *result = checker->result;

	GB_TRY(GB_ALLOCATED(file = gb_arena_strdup(&result->strings, file)));
	return GB_PUSH(&result->violations.items[violation].also, file);
}

int gb_checker_warn(gb_checker *checker, const char *format, ...)
{
	gb_buf text = {0};
	const char *copy;
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	copy = gb_arena_take(&checker->result->strings, &text);
	GB_TRY(GB_ALLOCATED(copy));
	return GB_PUSH(&checker->result->warnings, copy);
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
		result->error_count += violation->rule->warning ? 0 : 1;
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
	GB_STEP(gb_check_blind_spots(&checker, err));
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

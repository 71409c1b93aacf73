/* What a rule means, and what it makes of a name. */
#include "commands/check/rules.h"

#include "output/writer.h"
#include "source/language.h"

#include <string.h>

const char *gb_rule_kind_summary(gb_rule_kind kind)
{
	static const char *const summaries[] = {
	    [GB_RULE_FORBID] = "Some files must not depend on certain others",
	    [GB_RULE_LAYERS] = "A layer may depend only on the layers below it",
	    [GB_RULE_ACYCLIC] = "Includes must not form a cycle",
	    [GB_RULE_EXTERNAL] = "Only the listed external headers may be included",
	    [GB_RULE_BUDGET] = "What a file pulls in must stay within its budget",
	    [GB_RULE_FRESH] = "Committed graphs must match the sources",
	    [GB_RULE_FOLDERS] = "Folders must not depend on each other in a cycle",
	    [GB_RULE_INDEPENDENT] = "Siblings must not depend on each other",
	    [GB_RULE_UNUSED] = "A change must not leave an include unused"};

	return summaries[kind];
}

bool gb_grew_too_much(gb_growth growth, uint64_t floor, uint64_t before, uint64_t after)
{
	if (growth.limit == GB_NO_LIMIT || after <= before || after - before <= floor)
		return false;
	return growth.is_share
	           ? (double)(after - before) * 10000 > (double)before * (double)growth.limit
	           : after - before > growth.limit;
}

static void put_amount(gb_buf *out, uint64_t amount, bool in_bytes)
{
	if (in_bytes)
		gb_buf_puts(out, gb_format_bytes(amount).text);
	else
		gb_buf_printf(out, "%llu", (unsigned long long)amount);
}

void gb_put_growth(gb_buf *out, gb_growth growth, uint64_t floor, bool in_bytes)
{
	gb_buf_puts(out, ", and may grow by ");
	if (growth.is_share)
		gb_buf_printf(out, "%.12g%%", (double)growth.limit / 100);
	else
		put_amount(out, growth.limit, in_bytes);
	if (floor > 0) {
		gb_buf_puts(out, " or ");
		put_amount(out, floor, in_bytes);
	}
}

/* Of several layers that match, the one with the longest pattern. */
static const gb_layer *find_layer(const gb_rule *rule, const char *name)
{
	const gb_layer *found = NULL;
	size_t longest = 0;

	for (size_t i = 0; i < rule->layers.count; i++) {
		const gb_pathspec *files = &rule->layers.items[i].files;

		for (size_t k = 0; k < files->include.count; k++) {
			const char *pattern = files->include.items[k];

			if (strlen(pattern) > longest && gb_node_pattern_matches(pattern, name) &&
			    !gb_node_patterns_match(&files->exclude, name)) {
				longest = strlen(pattern);
				found = &rule->layers.items[i];
			}
		}
	}
	return found;
}

static bool is_allowed_external(const gb_rule *rule, const char *name)
{
	if (gb_node_patterns_match(&rule->targets.exclude, name))
		return false;
	return gb_node_patterns_match(&rule->targets.include, name) ||
	       (rule->allows_standard && gb_is_standard_header(name + 1, strlen(name) - 2));
}

gb_rule_role gb_rule_role_of(const gb_rule *rule, const char *name)
{
	gb_rule_role out = {0};

	if (rule->kind == GB_RULE_LAYERS) {
		out.layer = find_layer(rule, name);
		out.subject = out.target = out.layer != NULL;
		return out;
	}
	if (rule->kind == GB_RULE_INDEPENDENT) {
		out.sibling = name;
		out.sibling_size = gb_named_folder_size(&rule->folders.patterns, name);
		out.subject = out.target = out.sibling_size > 0;
		return out;
	}
	out.target = rule->kind == GB_RULE_EXTERNAL ? *name == '<' && !is_allowed_external(rule, name)
	                                            : gb_patterns_select(&rule->targets, name);
	/* Unless `from` names them, the forbidden files may include each other. */
	out.subject =
	    gb_patterns_select(&rule->from, name) && (rule->from.include.count > 0 || !out.target);
	return out;
}

bool gb_rule_roles_clash(gb_rule_role from, gb_rule_role to)
{
	if (!from.subject || !to.target)
		return false;
	if (from.sibling != NULL && to.sibling != NULL)
		return from.sibling_size != to.sibling_size ||
		       memcmp(from.sibling, to.sibling, to.sibling_size) != 0;
	return from.layer == NULL || to.layer == NULL ||
	       (from.layer != to.layer && from.layer->level >= to.layer->level);
}

bool gb_rule_forbids_files(const gb_rule *rule)
{
	return rule->kind == GB_RULE_FORBID || rule->kind == GB_RULE_LAYERS ||
	       rule->kind == GB_RULE_INDEPENDENT;
}

bool gb_rule_forbids(const gb_rule *rule, const char *from, const char *to)
{
	return gb_rule_roles_clash(gb_rule_role_of(rule, from), gb_rule_role_of(rule, to));
}

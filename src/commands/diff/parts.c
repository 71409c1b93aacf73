#include "commands/diff/parts.h"

#include "util/text.h"

enum {
	LONGEST_FULL_LIST = 200
};

void gb_diff_put_totals(gb_buf *out, const gb_diff_result *difference)
{
	const gb_delta *delta = &difference->diff.delta;
	const size_t renamed = delta->renamed.count;
	const char *kind = difference->directories ? "directory " : "";

	if (!gb_diff_has_changes(difference))
		gb_buf_printf(out, "no %s%sdependency changed", delta->unknown.count > 0 ? "known " : "",
		              kind);
	else
		gb_buf_printf(out, "%s %s%s added, %s removed", gb_format_count(delta->added.count).text,
		              kind, delta->added.count == 1 ? "dependency" : "dependencies",
		              gb_format_count(delta->removed.count).text);
	if (difference->diff.recounted.count > 0)
		gb_buf_printf(out, ", %s with another count",
		              gb_format_count(difference->diff.recounted.count).text);
	if (renamed > 0 && difference->directories)
		gb_buf_printf(out, "; %s director%s renamed", gb_format_count(renamed).text,
		              renamed == 1 ? "y" : "ies");
	else if (renamed > 0)
		gb_buf_printf(out, "; %s file%s renamed", gb_format_count(renamed).text,
		              gb_plural(renamed));
}

const char *gb_diff_gap_note(const gb_diff_result *difference)
{
	static const char *const notes[] = {
	    [GB_GAP_DIVERGED] =
	        "An edge with no commit differs because of commits that only the old revision has.",
	    [GB_GAP_SHALLOW] = "An edge with no commit changed behind the shallow boundary; run git "
	                       "fetch --unshallow."};

	return notes[difference->gap];
}

bool gb_diff_is_digested(const gb_diff_view *view)
{
	const gb_delta *delta = &view->difference->diff.delta;

	return !view->all && !view->difference->directories &&
	       delta->added.count + delta->removed.count + delta->renamed.count > LONGEST_FULL_LIST;
}

static const char *find_counterpart(const void *context, const char *name, bool from_old_side)
{
	const gb_diff_result *difference = context;
	const gb_graph *graph = from_old_side ? difference->old_graph : difference->new_graph;
	const gb_graph *other = from_old_side ? difference->new_graph : difference->old_graph;
	const uint32_t *across =
	    from_old_side ? difference->diff.new_of_old : difference->diff.old_of_new;
	const uint32_t node = across[gb_graph_find(graph, name)];

	return node != GB_NONE ? gb_graph_name(other, node) : NULL;
}

int gb_diff_groups(gb_groups *out, const gb_diff_result *difference)
{
	return gb_groups_make(out, &difference->diff.delta,
	                      (gb_counterparts){find_counterpart, difference});
}

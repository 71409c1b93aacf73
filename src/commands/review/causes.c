#include "commands/review/internal.h"

/* Other settings, or files that are not committed, can change a count while includes only move. */
static bool point_the_same_way(const gb_review_change *change)
{
	const bool fell =
	    change->verdict == GB_VERDICT_REMOVED || change->edge.count < change->old_count;
	size_t agreeing = 0;

	for (size_t i = 0; i < change->causes.count; i++)
		agreeing += change->causes.items[i].removed == fell;
	return 2 * agreeing > change->causes.count;
}

static int find_cause(gb_review_change *change, gb_cause_finder *finder, gb_cause_query query,
                      gb_error *err)
{
	const gb_dependency *first;

	query.kind =
	    change->relation == GB_RELATION_INCLUDE ? GB_CAUSE_OF_INCLUDE : GB_CAUSE_OF_DIRECTORY;
	query.from = change->edge.from;
	query.to = change->edge.to;
	query.removed = change->verdict == GB_VERDICT_REMOVED;
	GB_TRY(gb_cause_find(&change->causes, finder, &query, err));
	if (change->relation == GB_RELATION_DIRECTORY && !point_the_same_way(change))
		change->causes.count = 0;
	if (change->causes.count != 1)
		return GB_OK;
	first = &change->causes.items[0].include;
	change->edge.commit = first->commit;
	change->edge.line = change->relation == GB_RELATION_INCLUDE ? first->line : 0;
	return GB_OK;
}

static bool may_hide_includes(const gb_review_graph *graph)
{
	return graph->is_partial && graph->status != GB_REVIEW_NOISE &&
	       gb_doxygen_graph_family(graph->kind) == GB_FAMILY_FILES &&
	       gb_site_count(graph->before.site) > 0 && gb_site_count(graph->after.site) > 0;
}

/* Whether a graph that differs would draw it next to its root, if it drew everything. */
static bool is_hidden(const gb_review *review, const gb_ids *maps, const gb_dependency *include)
{
	for (size_t i = 0; i < maps->count; i++) {
		const gb_review_graph *graph = &review->graphs.items[maps->items[i]];

		if (gb_names_path(graph->subject,
		                  graph->kind == GB_DOXYGEN_INCLUDES ? include->from : include->to))
			return true;
	}
	return false;
}

static bool is_reported(const gb_review *review, const gb_dependency *include)
{
	for (size_t i = 0; i < review->changes.count; i++) {
		const gb_review_change *change = &review->changes.items[i];

		for (size_t j = 0; change->relation == GB_RELATION_INCLUDE && j < change->causes.count; j++)
			if (gb_compare_dependencies(&change->causes.items[j].include, include) == 0)
				return true;
	}
	return false;
}

static int compare_edges(const void *left, const void *right)
{
	return gb_compare_dependencies(&((const gb_review_change *)left)->edge,
	                               &((const gb_review_change *)right)->edge);
}

/* A PNG site's maps only hint at a changed include; the sources say which it is. */
static int find_unseen(gb_review *review, gb_cause_finder *finder, gb_cause_query query,
                       gb_error *err)
{
	gb_causes causes = {0};
	gb_ids maps = {0};
	int rc = GB_OK;

	for (uint32_t i = 0; i < review->graphs.count; i++)
		if (may_hide_includes(&review->graphs.items[i]))
			GB_STEP(GB_PUSH(&maps, i));
	query.kind = GB_CAUSE_OF_ANYTHING;
	if (maps.count > 0)
		GB_STEP(gb_cause_find(&causes, finder, &query, err));
	for (size_t i = 0; i < causes.count; i++) {
		const gb_cause *cause = &causes.items[i];

		if (is_hidden(review, &maps, &cause->include) && !is_reported(review, &cause->include))
			GB_STEP(GB_PUSH(&review->unseen,
			                (gb_review_change){.edge = cause->include,
			                                   .relation = GB_RELATION_INCLUDE,
			                                   .verdict = cause->removed ? GB_VERDICT_REMOVED
			                                                             : GB_VERDICT_ADDED}));
	}
	GB_SORT(&review->unseen, compare_edges);
done:
	GB_RELEASE(&causes);
	GB_RELEASE(&maps);
	return rc;
}

int gb_review_find_causes(gb_review *review, gb_cause_finder *finder, gb_commit *before,
                          gb_commit *after, gb_error *err)
{
	const gb_cause_query query = {.old_docs = before, .new_docs = after};

	for (size_t i = 0; i < review->changes.count; i++) {
		gb_review_change *change = &review->changes.items[i];

		if (change->relation == GB_RELATION_INCLUDE || change->relation == GB_RELATION_DIRECTORY)
			GB_TRY(find_cause(change, finder, query, err));
	}
	return find_unseen(review, finder, query, err);
}

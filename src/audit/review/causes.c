#include "audit/review.h"

int gb_review_find_causes(gb_review *review, gb_cause_finder *finder, gb_commit *before,
                          gb_commit *after, gb_error *err)
{
	for (size_t i = 0; i < review->changes.count; i++) {
		gb_review_change *change = &review->changes.items[i];
		const gb_cause_query query = {.old_docs = before,
		                              .new_docs = after,
		                              .kind = change->relation == GB_RELATION_INCLUDE
		                                          ? GB_CAUSE_OF_INCLUDE
		                                          : GB_CAUSE_OF_DIRECTORY,
		                              .from = change->edge.from,
		                              .to = change->edge.to,
		                              .removed = change->verdict == GB_VERDICT_REMOVED};
		const gb_dependency *first;

		if (change->relation != GB_RELATION_INCLUDE && change->relation != GB_RELATION_DIRECTORY)
			continue;
		GB_TRY(gb_cause_find(&change->causes, finder, &query, err));
		if (change->causes.count != 1)
			continue;
		first = &change->causes.items[0].include;
		change->edge.commit = first->commit;
		change->edge.line = change->relation == GB_RELATION_INCLUDE ? first->line : 0;
	}
	return GB_OK;
}

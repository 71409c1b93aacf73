#include "commands/review/ranking.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

typedef struct ranked {
	const gb_review_change *change;
	size_t position;
	size_t turn; /* how many weightier rows its top-level directory has */
} ranked;

int64_t gb_review_growth(const gb_review_change *change)
{
	return change->verdict == GB_VERDICT_REMOVED ? -(int64_t)change->edge.count
	                                             : (int64_t)change->edge.count - change->old_count;
}

bool gb_review_is_sum_of_others(const gb_review *review, size_t index)
{
	const gb_review_change *parent = &review->changes.items[index];
	const char *counted = NULL;
	int64_t sum = 0;

	for (size_t i = index + 1; i < review->changes.count; i++) {
		const gb_review_change *child = &review->changes.items[i];

		if (child->relation != GB_RELATION_DIRECTORY ||
		    !gb_starts_with(child->edge.from, parent->edge.from))
			break;
		if (strcmp(child->edge.to, parent->edge.to) != 0 ||
		    strcmp(child->edge.from, parent->edge.from) == 0 ||
		    !gb_path_is_within(child->edge.from, parent->edge.from) ||
		    (counted != NULL && gb_path_is_within(child->edge.from, counted)))
			continue;
		counted = child->edge.from;
		sum += gb_review_growth(child);
	}
	return sum == gb_review_growth(parent);
}

static int compare_positions(const void *left, const void *right)
{
	return GB_COMPARE(((const ranked *)left)->position, ((const ranked *)right)->position);
}

/* What only came or went with its file or class says least. */
static int compare_weights(const void *left, const void *right)
{
	const gb_review_change *a = ((const ranked *)left)->change;
	const gb_review_change *b = ((const ranked *)right)->change;
	const int64_t sizes[] = {llabs(gb_review_growth(a)), llabs(gb_review_growth(b))};

	if (a->with_subject != b->with_subject)
		return GB_COMPARE(a->with_subject, b->with_subject);
	if (((const ranked *)left)->turn != ((const ranked *)right)->turn)
		return GB_COMPARE(((const ranked *)left)->turn, ((const ranked *)right)->turn);
	if (sizes[0] != sizes[1])
		return GB_COMPARE(sizes[1], sizes[0]);
	return a->graphs != b->graphs ? GB_COMPARE(b->graphs, a->graphs)
	                              : compare_positions(left, right);
}

/* The top-level directories take turns, or a busy tests/ would crowd out the library. */
static int deal_turns(ranked *rows, size_t count)
{
	gb_table tops = {0};
	gb_ids taken = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < count; i++) {
		const char *from = rows[i].change->edge.from;
		uint32_t id;

		if (rows[i].change->relation != GB_RELATION_DIRECTORY)
			continue;
		GB_STEP(gb_table_add(&id, &tops, from, strcspn(from, "/")));
		GB_STEP(GB_RESIZE(&taken, gb_table_count(&tops)));
		rows[i].turn = taken.items[id]++;
	}
done:
	gb_table_release(&tops);
	GB_RELEASE(&taken);
	return rc;
}

int gb_review_keep_weightiest(gb_review_section *section, size_t most)
{
	const size_t count = section->rows.count;
	ranked *rows;
	int rc;

	if (count <= most)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(rows = gb_calloc(count, sizeof *rows)));
	for (size_t i = 0; i < count; i++)
		rows[i] = (ranked){.change = section->rows.items[i], .position = i};
	gb_sort(rows, count, sizeof *rows, compare_weights);
	rc = deal_turns(rows, count);
	gb_sort(rows, count, sizeof *rows, compare_weights);
	gb_sort(rows, most, sizeof *rows, compare_positions);
	for (size_t i = 0; i < most; i++)
		section->rows.items[i] = rows[i].change;
	section->rows.count = most;
	free(rows);
	return rc;
}

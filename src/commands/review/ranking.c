#include "commands/review/ranking.h"

#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum {
	FEW_CHANGES = 30, /* up to so many, none is left out */
	SCREEN_ROWS = 24, /* shared among the sections */
	LONG_ROWS = 50,   /* otherwise a section has so many for each of its shares */
	COUNTS = GB_RELATIONS,
	UNSEEN
};

static const struct {
	size_t key; /* a relation, COUNTS or UNSEEN */
	const char *title;
	size_t shares; /* of the room */
} section_kinds[GB_REVIEW_SECTIONS] = {
    {GB_RELATION_INCLUDE, "Includes", 4},
    {UNSEEN, "Includes that the sources show and the maps cannot", 4},
    {GB_RELATION_DIRECTORY, "Directory dependencies", 2},
    {GB_RELATION_BASE, "Base classes", 1},
    {GB_RELATION_MEMBER, "Member types", 1},
    {GB_RELATION_TEMPLATE, "Template instances", 1},
    {GB_RELATION_CALL, "Calls", 1},
    {GB_RELATION_OTHER, "Edges of other graphs", 2},
    {COUNTS, "Includes between directories", 3}};

typedef struct ranked {
	const gb_review_change *change;
	size_t position;
	size_t turn; /* how many weightier rows its top-level directory has */
} ranked;

/* By how much a directory edge's count rose; negative if it fell. */
static int64_t growth(const gb_review_change *change)
{
	return change->verdict == GB_VERDICT_REMOVED ? -(int64_t)change->edge.count
	                                             : (int64_t)change->edge.count - change->old_count;
}

/* A directory's count takes in its subdirectories', so it may only repeat what theirs say. */
static bool is_sum_of_others(const gb_review *review, size_t index)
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
		sum += growth(child);
	}
	return sum == growth(parent);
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
	const int64_t sizes[] = {llabs(growth(a)), llabs(growth(b))};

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

int gb_review_section_lead(gb_review_section *section, size_t most)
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
	gb_sort(rows + most, count - most, sizeof *rows, compare_positions);
	for (size_t i = 0; i < count; i++)
		section->rows.items[i] = rows[i].change;
	free(rows);
	return rc;
}

static bool belongs_to(const gb_review_change *change, size_t key)
{
	return change->verdict == GB_VERDICT_COUNT ? key == COUNTS : key == change->relation;
}

static int fill_section(gb_review_section *section, const gb_review *review, size_t index, bool all)
{
	const size_t key = section_kinds[index].key;
	const gb_review_change *changes = key == UNSEEN ? review->unseen.items : review->changes.items;
	const size_t count = key == UNSEEN ? review->unseen.count : review->changes.count;

	section->title = section_kinds[index].title;
	section->of_counts = key == COUNTS;
	for (size_t i = 0; i < count; i++) {
		if (key != UNSEEN && !belongs_to(&changes[i], key))
			continue;
		if (changes[i].verdict == GB_VERDICT_REMOVED || growth(&changes[i]) < 0)
			section->down++;
		else
			section->up++;
		if (all || key != COUNTS || !is_sum_of_others(review, i))
			GB_TRY(GB_PUSH(&section->rows, &changes[i]));
	}
	return GB_OK;
}

/* Deals the rows in rounds, so that what a short section leaves goes to the others. */
static void share_screen(size_t room[GB_REVIEW_SECTIONS], const gb_review_section *sections)
{
	size_t dealt = 0;

	for (size_t round = 1; round <= SCREEN_ROWS && dealt < SCREEN_ROWS; round++) {
		dealt = 0;
		for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++) {
			room[i] = GB_MIN(sections[i].rows.count, round * section_kinds[i].shares);
			dealt += room[i];
		}
	}
}

static int shorten_sections(gb_review_section *sections, bool one_screen)
{
	size_t room[GB_REVIEW_SECTIONS];

	share_screen(room, sections);
	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++) {
		gb_review_section *section = &sections[i];
		const size_t shares = section_kinds[i].shares;
		const size_t most = one_screen   ? room[i]
		                    : shares > 1 ? shares * LONG_ROWS
		                                 : GB_REVIEW_SHORT_LIST;

		GB_TRY(gb_review_section_lead(section, most));
		section->rows.count = GB_MIN(section->rows.count, most);
	}
	return GB_OK;
}

int gb_review_sections_make(gb_review_section *out, const gb_review *review,
                            const gb_review_view *view)
{
	const bool whole = view->all || review->changes.count + review->unseen.count <= FEW_CHANGES;

	for (size_t i = 0; i < GB_REVIEW_SECTIONS; i++)
		GB_TRY(fill_section(&out[i], review, i, whole));
	return whole ? GB_OK : shorten_sections(out, view->one_screen);
}

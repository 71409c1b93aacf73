/*
 * A line came or went if one text has it more often than the other, spaces aside. That takes one
 * pass, where a diff of thousands of long pages would take most of a review's time.
 */
#include "commands/review/excerpt.h"

#include "util/table.h"

#include <string.h>

enum {
	WIDTH = 100,           /* of a shortened line, in bytes */
	LEAD = 30,             /* how much is kept before the change */
	MOST_CANDIDATES = 200, /* lines that are looked at for the excerpt */
	LEAST_TELLING = 4      /* a shorter line, such as a brace, is shown last */
};

typedef struct line {
	const char *text;
	uint32_t size;
	uint32_t id; /* the same for lines that differ only in spaces */
} line;

typedef GB_ARRAY(line) line_list;

typedef struct comparison {
	gb_buf squeezed[2];
	line_list all[2];
	line_list own[2]; /* that the other side lacks */
	gb_table ids;
	gb_ids uses;
} comparison;

static int squeeze(gb_buf *out, const gb_buf *text)
{
	if (!gb_buf_reserve(out, text->size))
		return GB_ENOMEM;
	for (size_t i = 0; i < text->size; i++) {
		out->data[out->size] = text->data[i];
		out->size += text->data[i] != ' ' && text->data[i] != '\n';
	}
	out->data[out->size] = '\0';
	return GB_OK;
}

static int split(comparison *self, size_t side, const gb_buf *text)
{
	const char *squeezed = self->squeezed[side].data;

	for (size_t at = 0; at < text->size; at++) {
		line next = {.text = text->data + at};
		size_t size = 0;

		for (; at < text->size && text->data[at] != '\n'; at++, next.size++)
			size += text->data[at] != ' ';
		GB_TRY(gb_table_add(&next.id, &self->ids, squeezed, size));
		GB_TRY(GB_PUSH(&self->all[side], next));
		squeezed += size;
	}
	return GB_OK;
}

/* Leaves out the lines with which both texts start and end. */
static void drop_shared_ends(comparison *self, size_t *first)
{
	line_list *a = &self->all[0];
	line_list *b = &self->all[1];

	for (*first = 0;
	     *first < GB_MIN(a->count, b->count) && a->items[*first].id == b->items[*first].id;)
		++*first;
	while (*first < GB_MIN(a->count, b->count) &&
	       a->items[a->count - 1].id == b->items[b->count - 1].id) {
		a->count--;
		b->count--;
	}
}

static int find_own_lines(comparison *self, size_t side, size_t first)
{
	const line_list *other = &self->all[1 - side];

	self->uses.count = 0;
	GB_TRY(GB_RESIZE(&self->uses, gb_table_count(&self->ids)));
	for (size_t i = first; i < other->count; i++)
		self->uses.items[other->items[i].id]++;
	for (size_t i = first; i < self->all[side].count; i++) {
		const line next = self->all[side].items[i];

		if (self->uses.items[next.id] > 0)
			self->uses.items[next.id]--;
		else
			GB_TRY(GB_PUSH(&self->own[side], next));
	}
	return GB_OK;
}

static size_t shared_start(line a, line b)
{
	size_t size = 0;

	while (size < GB_MIN(a.size, b.size) && a.text[size] == b.text[size])
		size++;
	return size;
}

static size_t shared_end(line a, line b)
{
	size_t size = 0;

	while (size < GB_MIN(a.size, b.size) && a.text[a.size - size - 1] == b.text[b.size - size - 1])
		size++;
	return size;
}

/* So that the first lines of an excerpt are one line before and after, where there is such a one.
 */
static void put_likest_first(line_list own[2])
{
	size_t best = 0;
	size_t best_size = 0;
	line likest;

	if (own[0].count == 0 || own[1].count == 0)
		return;
	for (size_t i = 0; i < GB_MIN(own[0].count, MOST_CANDIDATES); i++) {
		const size_t size = shared_start(own[0].items[i], own[1].items[0]) +
		                    shared_end(own[0].items[i], own[1].items[0]);

		if (size > best_size && 3 * size > own[1].items[0].size) {
			best = i;
			best_size = size;
		}
	}
	likest = own[0].items[best];
	memmove(own[0].items + 1, own[0].items, best * sizeof likest);
	own[0].items[0] = likest;
}

/* Where a line starts to differ from the one of `others` that starts most like it. */
static size_t start_of_change(line shown, const line_list *others)
{
	size_t longest = 0;

	for (size_t i = 0; i < GB_MIN(others->count, MOST_CANDIDATES); i++) {
		const size_t size = shared_start(shown, others->items[i]);

		longest = GB_MAX(longest, size);
	}
	return longest;
}

/* Moves a cut back to the start of its word if that is near, and else of its character. */
static size_t cut_at(line shown, size_t at)
{
	for (size_t back = 0; back < GB_MIN(at, LEAD); back++)
		if (shown.text[at - back - 1] == ' ')
			return at - back;
	while (at > 0 && ((uint8_t)shown.text[at] & 0xC0) == 0x80)
		at--;
	return at;
}

static const char *shorten(gb_arena *strings, line shown, const line_list *others)
{
	const size_t change = shown.size > WIDTH ? start_of_change(shown, others) : 0;
	const size_t start = change > WIDTH / 2 ? cut_at(shown, change - LEAD) : 0;
	const size_t end = shown.size - start > WIDTH + LEAD / 2
	                       ? cut_at(shown, start + WIDTH + LEAD / 2)
	                       : shown.size;

	return gb_arena_printf(strings, "%s%.*s%s", start > 0 ? "... " : "", (int)(end - start),
	                       shown.text + start, end < shown.size ? "..." : "");
}

static int choose_lines(gb_excerpt *out, gb_arena *strings, const comparison *self, size_t side)
{
	const line_list *own = &self->own[side];
	uint32_t ids[GB_EXCERPT_LINES];
	size_t count = 0;

	out->counts[side] = own->count;
	for (size_t pass = 0; pass < 2 && count == 0; pass++) {
		for (size_t i = 0; i < GB_MIN(own->count, MOST_CANDIDATES) && count < GB_EXCERPT_LINES;
		     i++) {
			bool is_wanted = pass > 0 || own->items[i].size >= LEAST_TELLING;

			for (size_t j = 0; j < count; j++)
				is_wanted &= ids[j] != own->items[i].id;
			if (!is_wanted)
				continue;
			ids[count] = own->items[i].id;
			GB_TRY(GB_ALLOCATED(out->lines[side][count++] =
			                        shorten(strings, own->items[i], &self->own[1 - side])));
		}
	}
	return GB_OK;
}

static int compare(gb_excerpt *out, gb_arena *strings, comparison *self,
                   const gb_buf *const texts[2])
{
	size_t first;

	for (size_t side = 0; side < 2; side++)
		GB_TRY(squeeze(&self->squeezed[side], texts[side]));
	if (strcmp(self->squeezed[0].data, self->squeezed[1].data) == 0)
		return GB_OK;
	for (size_t side = 0; side < 2; side++)
		GB_TRY(split(self, side, texts[side]));
	drop_shared_ends(self, &first);
	for (size_t side = 0; side < 2; side++)
		GB_TRY(find_own_lines(self, side, first));
	out->only_moved = self->own[0].count + self->own[1].count == 0;
	if (out->only_moved)
		return GB_ALLOCATED(out->lines[1][0] =
		                        shorten(strings, self->all[1].items[first], self->own));
	put_likest_first(self->own);
	for (size_t side = 0; side < 2; side++)
		GB_TRY(choose_lines(out, strings, self, side));
	return GB_OK;
}

int gb_excerpt_make(gb_excerpt *out, gb_arena *strings, const gb_buf *const texts[2])
{
	comparison self = {0};
	int rc;

	*out = (gb_excerpt){0};
	rc = compare(out, strings, &self, texts);
	for (size_t side = 0; side < 2; side++) {
		gb_buf_release(&self.squeezed[side]);
		GB_RELEASE(&self.all[side]);
		GB_RELEASE(&self.own[side]);
	}
	gb_table_release(&self.ids);
	GB_RELEASE(&self.uses);
	return rc;
}

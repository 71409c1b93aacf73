#include "git/blame/match.h"

#include "git/internal.h"
#include "util/lines.h"

enum {
	TAIL_BLOCK = 1024
};

/*
 * How much of the common end git keeps from its diff: whole blocks, less the part of a line that
 * they start with. It decides between equally short diffs of repetitive text.
 */
static size_t common_tail(const gb_object *a, const gb_object *b)
{
	const size_t shorter = GB_MIN(a->size, b->size);
	const char *a_end = a->data + a->size;
	const char *b_end = b->data + b->size;
	const char *newline;
	size_t tail = 0;

	while (tail + TAIL_BLOCK <= shorter &&
	       memcmp(a_end - tail - TAIL_BLOCK, b_end - tail - TAIL_BLOCK, TAIL_BLOCK) == 0)
		tail += TAIL_BLOCK;
	newline = memchr(a_end - tail, '\n', tail);
	return newline != NULL ? (size_t)(a_end - newline) - 1 : 0;
}

/* A side of a hunk that has no lines names the line before it. */
static uint32_t first_line(int start, int count)
{
	return (uint32_t)(count > 0 ? start - 1 : start);
}

/* Ends the open match at the hunk, and opens one after it. */
static int on_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *payload)
{
	gb_matches *matches = payload;
	gb_match *open = &matches->items[matches->count - 1];
	const uint32_t line = first_line(hunk->new_start, hunk->new_lines);
	const uint32_t old_line = first_line(hunk->old_start, hunk->old_lines);

	(void)delta;
	open->count = line - open->line;
	return GB_PUSH(matches, (gb_match){line + (uint32_t)hunk->new_lines,
	                                   old_line + (uint32_t)hunk->old_lines, INT32_MAX}) < 0
	           ? GIT_EUSER
	           : 0;
}

int gb_match_unchanged(gb_matches *out, const gb_text_pair *texts, gb_error *err)
{
	const size_t tail = common_tail(texts->old_text, texts->new_text);
	git_diff_options options;
	int status;

	git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
	options.context_lines = 0;
	options.flags = GIT_DIFF_INDENT_HEURISTIC | GIT_DIFF_FORCE_TEXT;
	if (texts->ignore_whitespace)
		options.flags |= GIT_DIFF_IGNORE_WHITESPACE;
	GB_TRY(GB_PUSH(out, (gb_match){0, 0, INT32_MAX}));
	status = git_diff_buffers(texts->old_text->data, texts->old_text->size - tail, NULL,
	                          texts->new_text->data, texts->new_text->size - tail, NULL, &options,
	                          NULL, NULL, on_hunk, NULL, out);
	if (status == GIT_EUSER)
		return GB_ENOMEM;
	return status < 0 ? GB_FAIL_GIT(err, "cannot compare two versions of a file") : GB_OK;
}

/*
 * Matching the lines that an ignored commit changed with the lines they were.
 *
 * Two lines are as alike as the number of pairs of neighbouring bytes that they share, case and
 * kind of whitespace aside. Within a change, each new line looks at the old lines near its own
 * relative place. The surest match is fixed first and uses up the pairs it shares; the lines above
 * and below it are then matched apart, so that order is kept while lines may split and join.
 * A line that finds nothing there gets the most similar line of the whole file, if that is similar
 * enough.
 */

enum {
	REACH = 10,         /* old lines to either side that a new line looks at */
	NEARNESS = 1000,    /* a likeness is scaled by this less the distance, to break ties */
	FAR_LIKENESS = 10,  /* the least for a match outside the change */
	NO_MATCH = -1,      /* as a certainty */
	NOT_YET_KNOWN = -2, /* likewise */
};

/* The sorted byte pairs of a line. */
typedef struct pair_list {
	uint16_t *pairs;
	uint32_t count;
} pair_list;

typedef struct paired_text {
	uint16_t *storage;
	pair_list *lines;
	uint32_t line_count;
} paired_text;

/* Lines [start, end) of the new text and [old_start, old_end) of the old. */
typedef struct block {
	int64_t start;
	int64_t end;
	int64_t old_start;
	int64_t old_end;
} block;

typedef struct guess {
	int64_t certainty;
	int64_t best;
	int64_t runner_up;
} guess;

typedef struct matcher {
	paired_text old_text;
	paired_text new_text;
	guess *guesses; /* by new line */
	block change;
	int64_t reach;
	GB_ARRAY(block) open; /* parts of the change that are still to be matched */
} matcher;

static int compare_pairs(const void *a, const void *b)
{
	return GB_COMPARE(*(const uint16_t *)a, *(const uint16_t *)b);
}

static uint8_t folded(char byte)
{
	if (byte == ' ' || byte == '\t' || byte == '\r')
		return 0;
	return (uint8_t)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

/* A line is read as if whitespace stood at both ends, so it has up to `size` + 1 pairs. */
static void pair_line(pair_list *out, const char *text, size_t size)
{
	uint8_t previous = 0;

	for (size_t i = 0; i <= size; i++) {
		const uint8_t next = i < size ? folded(text[i]) : 0;

		if (previous != 0 || next != 0)
			out->pairs[out->count++] = (uint16_t)(previous << 8 | next);
		previous = next;
	}
	gb_sort(out->pairs, out->count, sizeof *out->pairs, compare_pairs);
}

static int pair_text(paired_text *out, const gb_object *text)
{
	gb_lines lines = {0};
	int rc;

	GB_STEP(gb_lines_split(&lines, text->data, text->size));
	GB_STEP(GB_ALLOCATED(out->storage = gb_calloc(text->size + 1, sizeof *out->storage)));
	GB_STEP(GB_ALLOCATED(out->lines = gb_calloc(lines.count, sizeof *out->lines)));
	out->line_count = lines.count;
	for (uint32_t line = 0; line < lines.count; line++) {
		out->lines[line].pairs = out->storage + lines.starts[line];
		pair_line(&out->lines[line], gb_line_text(&lines, line), gb_line_size(&lines, line));
	}
done:
	gb_lines_release(&lines);
	return rc;
}

static int64_t likeness(const pair_list *a, const pair_list *b)
{
	int64_t shared = 0;

	for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
		const uint16_t left = a->pairs[i];
		const uint16_t right = b->pairs[j];

		shared += left == right;
		i += left <= right;
		j += right <= left;
	}
	return shared;
}

static void use_up(pair_list *from, const pair_list *used)
{
	uint32_t kept = 0;

	for (uint32_t i = 0, j = 0; i < from->count; i++) {
		while (j < used->count && used->pairs[j] < from->pairs[i])
			j++;
		if (j < used->count && used->pairs[j] == from->pairs[i])
			j++;
		else
			from->pairs[kept++] = from->pairs[i];
	}
	from->count = kept;
}

/* The old line that lies as far into the change as the middle of `line` does. */
static int64_t opposite(const block *change, int64_t line)
{
	return change->old_start + (2 * (line - change->start) + 1) *
	                               (change->old_end - change->old_start) /
	                               (2 * (change->end - change->start));
}

static guess guess_nearby(const matcher *match, const block *part, int64_t line)
{
	const int64_t centre = opposite(&match->change, line);
	const int64_t end = GB_MIN(centre + match->reach + 1, part->old_end);
	guess found = {.best = part->old_start, .runner_up = part->old_start};
	int64_t best = 0;
	int64_t runner_up = 0;

	for (int64_t old = GB_MAX(centre - match->reach, part->old_start); old < end; old++) {
		const int64_t score = likeness(&match->new_text.lines[line], &match->old_text.lines[old]) *
		                      (NEARNESS - llabs(old - centre));

		if (score > best) {
			runner_up = best;
			found.runner_up = found.best;
			best = score;
			found.best = old;
		} else if (score > runner_up) {
			runner_up = score;
			found.runner_up = old;
		}
	}
	/* A good match counts for more than the lack of a rival. */
	found.certainty = best > 0 ? 2 * best - runner_up : NO_MATCH;
	return found;
}

/* The first of the lines that are surest of their match, or NO_MATCH. */
static int64_t surest_line(matcher *match, const block *part)
{
	int64_t surest = NO_MATCH;
	int64_t certainty = NO_MATCH;

	for (int64_t line = part->start; line < part->end; line++) {
		if (match->guesses[line].certainty == NOT_YET_KNOWN)
			match->guesses[line] = guess_nearby(match, part, line);
		if (match->guesses[line].certainty > certainty) {
			certainty = match->guesses[line].certainty;
			surest = line;
		}
	}
	return surest;
}

/* Lines near `fixed` guess again if they chose its old line, or one that would now break the order.
 */
static void reconsider_around(matcher *match, const block *part, int64_t fixed)
{
	const block *change = &match->change;
	const int64_t old = match->guesses[fixed].best;
	const int64_t span = ((2 * match->reach + 1) * (change->end - change->start) - 1) /
	                     (change->old_end - change->old_start);
	const int64_t end = GB_MIN(fixed + span + 1, part->end);

	for (int64_t line = GB_MAX(fixed - span, part->start); line < end; line++) {
		guess *other = &match->guesses[line];
		const bool crosses = line < fixed ? GB_MAX(other->best, other->runner_up) >= old
		                                  : GB_MIN(other->best, other->runner_up) <= old;

		if (line != fixed && other->certainty >= 0 && crosses)
			other->certainty = NOT_YET_KNOWN;
	}
}

static int match_within_change(matcher *match)
{
	const int64_t old_count = match->change.old_end - match->change.old_start;

	for (int64_t line = match->change.start; line < match->change.end; line++)
		match->guesses[line].certainty = old_count > 0 ? NOT_YET_KNOWN : NO_MATCH;
	match->reach = GB_MIN(old_count - 1, (int64_t)REACH);
	GB_TRY(GB_PUSH(&match->open, match->change));
	while (match->open.count > 0) {
		const block part = match->open.items[--match->open.count];
		const int64_t line = surest_line(match, &part);
		int64_t old;

		if (line == NO_MATCH)
			continue;
		old = match->guesses[line].best;
		use_up(&match->old_text.lines[old], &match->new_text.lines[line]);
		reconsider_around(match, &part, line);
		/* The part above goes first. Both keep the old line, which may have been split. */
		GB_TRY(GB_PUSH(&match->open, (block){line + 1, part.end, old, part.old_end}));
		GB_TRY(GB_PUSH(&match->open, (block){part.start, line, part.old_start, old + 1}));
	}
	return GB_OK;
}

/* Of equally similar lines the nearest wins, and of two as near the later. */
static int64_t guess_anywhere(const matcher *match, int64_t line)
{
	const pair_list *pairs = &match->new_text.lines[line];
	int64_t best = FAR_LIKENESS;
	int64_t found = NO_MATCH;

	for (int64_t old = 0; old < match->old_text.line_count && pairs->count >= best; old++) {
		const pair_list *old_pairs = &match->old_text.lines[old];
		const int64_t score = old_pairs->count >= best ? likeness(pairs, old_pairs) : 0;

		if (score > best ||
		    (score == best && (found == NO_MATCH || llabs(old - line) <= llabs(found - line)))) {
			best = score;
			found = old;
		}
	}
	return found;
}

static int add_match(gb_matches *out, uint32_t line, uint32_t old_line)
{
	if (out->count > 0) {
		gb_match *last = &out->items[out->count - 1];

		if (last->line + last->count == line && last->old_line + last->count == old_line) {
			last->count++;
			return GB_OK;
		}
	}
	return GB_PUSH(out, (gb_match){line, old_line, 1});
}

int gb_match_alike(gb_matches *out, const gb_text_pair *texts, const gb_matches *unchanged,
                   bool (*is_wanted)(const void *context, uint32_t line), const void *context)
{
	matcher match = {0};
	int rc;

	GB_STEP(pair_text(&match.old_text, texts->old_text));
	GB_STEP(pair_text(&match.new_text, texts->new_text));
	GB_STEP(GB_ALLOCATED(match.guesses = gb_calloc(match.new_text.line_count, sizeof(guess))));
	for (size_t i = 1; i < unchanged->count; i++) {
		const gb_match above = unchanged->items[i - 1];
		const gb_match below = unchanged->items[i];

		match.change = (block){above.line + above.count, below.line, above.old_line + above.count,
		                       below.old_line};
		GB_STEP(match_within_change(&match));
		for (uint32_t line = above.line + above.count; line < below.line; line++) {
			int64_t old = match.guesses[line].best;

			if (match.guesses[line].certainty < 0)
				old = is_wanted(context, line) ? guess_anywhere(&match, line) : NO_MATCH;
			if (old != NO_MATCH)
				GB_STEP(add_match(out, line, (uint32_t)old));
		}
	}
done:
	free(match.old_text.storage);
	free(match.old_text.lines);
	free(match.new_text.storage);
	free(match.new_text.lines);
	free(match.guesses);
	GB_RELEASE(&match.open);
	return rc;
}

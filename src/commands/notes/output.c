/* The notes as a reader meets them: what breaks a build first, and of long lists only the top. */
#include "commands/notes/output.h"

#include "output/document.h"
#include "output/edge.h"
#include "output/weight.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum {
	LOSSES_SHOWN = 6,
	BULLETS_SHOWN = 5,
	FEW_BULLETS_SHOWN = 2,
	MANY_NAMES_SHOWN = 8,
	NAMES_SHOWN = 3,
	WEIGHTS_SHOWN = 3,
	NOTABLE_HEADER_PERCENT = 10,
	NOTABLE_PROJECT_PERCENT = 1
};

#define ADVICE "If your code relied on one of these, include it yourself."
/* The notes have no colours. */
#define SAY(self, ...) gb_doc_add(&(self)->doc, GB_STYLE_PLAIN, __VA_ARGS__)

typedef struct notes_writer {
	gb_document doc;
	const gb_notes *notes;
	bool all;
	int rc;
} notes_writer;

/* A section without bullets is dropped, with its advice. */
static void begin_section(notes_writer *self, const char *heading, const char *advice)
{
	gb_doc_section(&self->doc, 3, "%s", heading);
	if (advice == NULL)
		return;
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_PARAGRAPH, .optional = true});
	SAY(self, "%s", advice);
}

static void begin_bullet(notes_writer *self)
{
	gb_doc_begin(&self->doc, (gb_block){.kind = GB_BLOCK_BULLET});
}

/* How many of `count` items to show: `most`, unless all are wanted or just one would be left. */
static size_t limit(const notes_writer *self, size_t count, size_t most)
{
	return self->all || count <= most + 1 ? count : most;
}

/* "a, b and c", or "a, b and 5 more" if there are more than `most`; each less its first bytes. */
static void put_ends_of(notes_writer *self, const gb_strings *names, size_t skipped, size_t most)
{
	const size_t shown = limit(self, names->count, most);

	for (size_t i = 0; i < GB_MIN(shown, names->count); i++)
		SAY(self, "%s`%s`",
		    i == 0                  ? ""
		    : i + 1 == names->count ? " and "
		                            : ", ",
		    names->items[i] + skipped);
	if (shown < names->count)
		SAY(self, " and %zu more", names->count - shown);
}

static void put_names(notes_writer *self, const gb_strings *names, size_t most)
{
	put_ends_of(self, names, 0, most);
}

static void put_credit(notes_writer *self, gb_commit *commit)
{
	if (commit == NULL)
		return;
	SAY(self, " (");
	gb_doc_commit(&self->doc, commit, NULL, GB_COMMIT_AUTHOR);
	SAY(self, ")");
}

static void put_more(notes_writer *self, size_t count, size_t shown)
{
	if (count <= shown)
		return;
	begin_bullet(self);
	SAY(self, "and %zu more", count - shown);
}

/* The most included of the affected headers that the bullet has not named as a culprit. */
static const char *example_of(const gb_breakage *breakage)
{
	for (size_t i = 0; i < breakage->headers.count; i++) {
		size_t k = 0;

		while (k < breakage->culprits.count &&
		       breakage->culprits.items[k] != breakage->headers.items[i])
			k++;
		if (k == breakage->culprits.count)
			return breakage->headers.items[i];
	}
	return NULL;
}

static void put_affected(notes_writer *self, const gb_breakage *breakage)
{
	const char *example = example_of(breakage);

	if (example == NULL)
		return;
	SAY(self, " Affects ");
	if (self->all || breakage->headers.count == 1)
		put_names(self, &breakage->headers, 1);
	else
		SAY(self, "%zu public headers, such as `%s`", breakage->headers.count, example);
	SAY(self, ".");
}

/* An edge to the dropped header, and a guessed one if there is any. */
static gb_dependency dropped_edge(const notes_writer *self, const gb_breakage *breakage)
{
	const gb_notes *notes = self->notes;
	gb_dependency found = {0};

	for (size_t i = 0; i < notes->losses.count && !found.guessed; i++) {
		const gb_dependency *cause = &notes->losses.items[i].cause;

		if (cause->commit == breakage->commit &&
		    (strcmp(cause->to, breakage->dropped) == 0 ||
		     (notes->losses.items[i].direct &&
		      strcmp(notes->losses.items[i].include, breakage->dropped) == 0)))
			found = *cause;
	}
	return found;
}

/* Including the dropped header again mends all, so what came with it needs only a mention. */
static void put_lost_includes(notes_writer *self, const gb_breakage *breakage)
{
	const char *ending = breakage->culprits.count > 1 ? "" : "s";
	const gb_dependency edge = dropped_edge(self, breakage);
	const bool guarded = breakage->kind == GB_LOSS_NOW_CONDITIONAL;

	SAY(self, " %s %s%s ", guarded ? "now only conditionally" : "no longer",
	    breakage->dropped_is_lost ? gb_words_of(edge.kind)->noun : "provide", ending);
	if (!breakage->dropped_is_lost) {
		put_names(self, &breakage->includes, MANY_NAMES_SHOWN);
		SAY(self, ", which came with ");
	}
	SAY(self, "`%s`%s", breakage->dropped,
	    breakage->dropped_is_lost ? gb_guess_remark(&edge) : gb_edge_marks(&edge).text);
	if (breakage->dropped_is_lost && breakage->includes.count > 0) {
		SAY(self, ", which brought ");
		put_names(self, &breakage->includes, NAMES_SHOWN);
	}
}

static void put_breakage(notes_writer *self, const gb_breakage *breakage)
{
	begin_bullet(self);
	put_names(self, &breakage->culprits, 1);
	put_lost_includes(self, breakage);
	put_credit(self, breakage->commit);
	SAY(self, ".");
	put_affected(self, breakage);
	if (!breakage->dropped_is_lost && breakage->conditional.count > 0) {
		SAY(self, " In some configurations also ");
		put_names(self, &breakage->conditional, NAMES_SHOWN);
		SAY(self, ".");
	}
}

static void put_breakages(notes_writer *self, const gb_breakage *breakages, size_t count,
                          size_t most)
{
	const size_t shown = limit(self, count, most);

	for (size_t i = 0; i < shown; i++)
		put_breakage(self, &breakages[i]);
	put_more(self, count, shown);
}

static void put_losses(notes_writer *self, const gb_notes *notes)
{
	const gb_breakage *breakages = notes->breakages.items;
	size_t certain = 0;

	while (certain < notes->breakages.count && breakages[certain].kind == GB_LOSS_CERTAIN)
		certain++;
	begin_section(self, "Includes that public headers no longer provide", ADVICE);
	put_breakages(self, breakages, certain, LOSSES_SHOWN);
	begin_section(self, "Includes lost on some platforms or configurations only",
	              certain == 0 ? ADVICE : NULL);
	if (certain < notes->breakages.count)
		put_breakages(self, breakages + certain, notes->breakages.count - certain,
		              FEW_BULLETS_SHOWN);
}

static void put_start_of(notes_writer *self, const char *path, size_t size)
{
	const char *start = size > 0 ? gb_arena_copy(&self->doc.strings, path, size) : "./";

	if (start != NULL)
		SAY(self, "`%s`", start);
	else
		self->rc = GB_ENOMEM;
}

static void put_departure(notes_writer *self, const gb_moved_headers *departure)
{
	const gb_move *first = &departure->first;
	const bool alone = departure->headers.count == 1;
	const size_t kept = alone ? 0 : departure->kept_size;

	begin_bullet(self);
	if (first->to == NULL) {
		SAY(self, "Removed: ");
		put_names(self, &departure->headers, MANY_NAMES_SHOWN);
	} else {
		SAY(self, alone ? "Moved: " : "Moved from ");
		put_start_of(self, first->from, strlen(first->from) - kept);
		SAY(self, " to ");
		put_start_of(self, first->to, strlen(first->to) - kept);
		SAY(self, "%s%s", first->still_public ? "" : ", no longer public", alone ? "" : ": ");
		if (!alone)
			put_ends_of(self, &departure->headers, strlen(first->from) - kept, NAMES_SHOWN);
	}
	SAY(self, ".");
}

static void put_moved_headers(notes_writer *self, const gb_notes *notes)
{
	const size_t shown = limit(self, notes->moved_headers.count, BULLETS_SHOWN);
	size_t left = 0;

	begin_section(self, "Public headers removed or moved", NULL);
	for (size_t i = 0; i < notes->moved_headers.count; i++) {
		if (i < shown)
			put_departure(self, &notes->moved_headers.items[i]);
		else
			left += notes->moved_headers.items[i].headers.count;
	}
	put_more(self, left, 0);
}

static void put_exposures(notes_writer *self, const gb_notes *notes)
{
	size_t major = 0;
	size_t shown;

	while (major < notes->exposures.count && !notes->exposures.items[major].minor)
		major++;
	shown = limit(self, notes->exposures.count,
	              GB_MIN(GB_MAX(major, FEW_BULLETS_SHOWN), BULLETS_SHOWN));

	begin_section(self, "Public headers that now need a private one", NULL);
	for (size_t i = 0; i < shown; i++) {
		const gb_exposure *exposure = &notes->exposures.items[i];

		begin_bullet(self);
		put_names(self, &exposure->headers, 1);
		SAY(self, " need%s `%s`%s%s", exposure->headers.count == 1 ? "s" : "", exposure->include,
		    gb_edge_marks(&exposure->cause).text,
		    exposure->cause.conditional ? " in some configurations" : "");
		put_credit(self, exposure->cause.commit);
		SAY(self, ".");
	}
	put_more(self, notes->exposures.count, shown);
}

static bool share_cause(const gb_external *a, const gb_external *b)
{
	return a->edge.commit == b->edge.commit && a->edge.conditional == b->edge.conditional &&
	       a->edge.kind == b->edge.kind && a->is_public == b->is_public &&
	       strcmp(a->edge.from, b->edge.from) == 0;
}

static bool is_first_of_cause(const gb_external *externals, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (share_cause(&externals[i], &externals[index]))
			return false;
	return true;
}

/* Names `external`, and those from there to `end` that one edit of the same file brought or took.
 */
static void put_external(notes_writer *self, const gb_external *external, const gb_external *end,
                         const char *change)
{
	gb_strings names = {0};

	for (const gb_external *other = external; other < end; other++)
		if (share_cause(external, other) && GB_PUSH(&names, other->edge.to) < 0)
			self->rc = GB_ENOMEM;
	begin_bullet(self);
	SAY(self, "%s: ", change);
	put_names(self, &names, MANY_NAMES_SHOWN);
	GB_RELEASE(&names);
	SAY(self, "%s, %sin %s`%s`", gb_edge_marks(&external->edge).text,
	    external->edge.conditional ? "conditionally " : "",
	    external->is_public ? "public headers through " : "", external->edge.from);
	put_credit(self, external->edge.commit);
	SAY(self, ".");
}

static void put_name_list(notes_writer *self, const char *change, const char *which,
                          const gb_strings *names)
{
	if (names->count == 0)
		return;
	begin_bullet(self);
	SAY(self, "%s, %s: ", change, which);
	put_names(self, names, MANY_NAMES_SHOWN);
	SAY(self, ".");
}

/* A library that some build or user needs gets a bullet; optional and system headers share one. */
static void put_externals(notes_writer *self, const gb_added_or_removed *turnover,
                          const char *change)
{
	const gb_external *externals = turnover->externals.items;
	gb_strings optional = {0};
	gb_strings system = {0};
	size_t count = 0;
	size_t causes = 0;
	size_t shown;

	for (size_t i = 0; i < turnover->externals.count; i++) {
		const gb_external *external = &externals[i];
		gb_strings *list = external->is_system ? &system : &optional;

		if (self->all || (!external->minor && !external->is_system &&
		                  (external->is_public || !external->edge.conditional)))
			count++;
		else if (!external->minor && GB_PUSH(list, external->edge.to) < 0)
			self->rc = GB_ENOMEM;
	}
	for (size_t i = 0; i < count; i++)
		causes += is_first_of_cause(externals, i);
	shown = limit(self, causes, BULLETS_SHOWN);
	for (size_t i = 0, left = shown; left > 0; i++) {
		if (!is_first_of_cause(externals, i))
			continue;
		put_external(self, &externals[i], externals + count, change);
		left--;
	}
	put_more(self, causes, shown);
	put_name_list(self, change, "in some configurations", &optional);
	put_name_list(self, change, "of the standard and system headers", &system);
	GB_RELEASE(&optional);
	GB_RELEASE(&system);
}

static void put_cycles(notes_writer *self, const gb_added_or_removed *turnover, const char *change)
{
	const size_t shown = limit(self, turnover->cycles.count, FEW_BULLETS_SHOWN);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependencies *cycle = &turnover->cycles.items[i];

		begin_bullet(self);
		SAY(self, "%s: the cycle `%s`", change, cycle->items[0].from);
		for (size_t k = 0; k < cycle->count; k++)
			SAY(self, " -> `%s`%s", cycle->items[k].to, gb_edge_marks(&cycle->items[k]).text);
		put_credit(self, cycle->items[0].commit);
		SAY(self, ".");
	}
	put_more(self, turnover->cycles.count, shown);
}

/* Of a long list, a user of the library cares only for what leaves public headers. */
static void put_directories(notes_writer *self, const gb_added_or_removed *turnover,
                            const char *change)
{
	size_t shown = limit(self, turnover->directories.count, FEW_BULLETS_SHOWN);

	if (shown < turnover->directories.count)
		shown = GB_MIN(shown, turnover->public_directory_count);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependency *edge = &turnover->directories.items[i];

		begin_bullet(self);
		SAY(self, "%s: `%s` -> `%s`%s", change, edge->from, edge->to, gb_edge_marks(edge).text);
		put_credit(self, edge->commit);
		SAY(self, ".");
	}
	if (shown > 0) {
		put_more(self, turnover->directories.count, shown);
	} else if (turnover->directories.count > 0) {
		begin_bullet(self);
		SAY(self, "%s: %zu dependencies of private directories.", change,
		    turnover->directories.count);
	}
}

static bool is_notable(const gb_weight_change *change, unsigned percent, bool all)
{
	const uint64_t size = (uint64_t)imaxabs(gb_weight_growth(change));

	return size > 0 && (all || size * 100 >= GB_MIN(change->before, change->after) * percent);
}

/* Edits of code alone are no news about dependencies. */
static bool shows_project(const gb_notes *notes, bool all)
{
	return notes->is_rewired && notes->weight.unread == NULL &&
	       is_notable(&notes->weight, NOTABLE_PROJECT_PERCENT, all);
}

static void put_weight(notes_writer *self, const gb_weight_change *change)
{
	const int64_t growth = gb_weight_growth(change);
	const gb_number_text before = gb_format_bytes(change->before);
	const gb_number_text after = gb_format_bytes(change->after);

	SAY(self, " weighs %s, %s", after.text, growth > 0 ? "up" : "down");
	if (change->before > 0)
		SAY(self, " %s", gb_format_share(growth, change->before).text);
	if (strcmp(before.text, after.text) != 0)
		SAY(self, " from %s", before.text);
	gb_doc_weight_cause(&self->doc, change);
	put_credit(self, change->include.commit);
	SAY(self, gb_weight_is_doubtful(change) ? ". " : ".");
	gb_doc_weight_doubts(&self->doc, change);
}

static bool share_include(const gb_weight_change *a, const gb_weight_change *b)
{
	return b->include.from != NULL && (gb_weight_growth(a) > 0) == (gb_weight_growth(b) > 0) &&
	       gb_compare_dependencies(&a->include, &b->include) == 0;
}

/* Marks the later headers that changed by the same include, and lists them. */
static int take_alike(gb_strings *out, bool *taken, const gb_notes *notes, size_t first)
{
	const gb_header_weight *weights = notes->weights.items;

	for (size_t i = first + 1; i < notes->weights.count; i++) {
		if (!is_notable(&weights[i].change, NOTABLE_HEADER_PERCENT, false) ||
		    !share_include(&weights[first].change, &weights[i].change))
			continue;
		taken[i] = true;
		GB_TRY(GB_PUSH(out, weights[i].header));
	}
	return GB_OK;
}

/* One include that made a hundred headers heavier is one piece of news. */
static int put_header_weights(notes_writer *self, const gb_notes *notes)
{
	bool *taken = gb_calloc(notes->weights.count, sizeof *taken);
	gb_strings alike = {0};
	size_t shown = 0;
	size_t count = 0;
	int rc;

	GB_STEP(GB_ALLOCATED(taken));
	for (size_t i = 0; i < notes->weights.count; i++) {
		const gb_header_weight *weight = &notes->weights.items[i];

		if (taken[i] || !is_notable(&weight->change, NOTABLE_HEADER_PERCENT, self->all))
			continue;
		alike.count = 0;
		if (!self->all && weight->change.include.from != NULL)
			GB_STEP(take_alike(&alike, taken, notes, i));
		count++;
		if (!self->all && (shown == WEIGHTS_SHOWN || !weight->is_explained))
			continue;
		shown++;
		begin_bullet(self);
		SAY(self, "`%s`", weight->header);
		put_weight(self, &weight->change);
		if (alike.count == 0)
			continue;
		SAY(self, " Likewise ");
		put_names(self, &alike, 1);
		SAY(self, ".");
	}
	put_more(self, count, shown);
done:
	GB_RELEASE(&alike);
	free(taken);
	return rc;
}

static void put_weights(notes_writer *self, const gb_notes *notes)
{
	begin_section(self, "Largest changes in weight",
	              "Weight is an estimate of the bytes that the compiler gets after preprocessing.");
	if (shows_project(notes, self->all)) {
		begin_bullet(self);
		SAY(self, "The project");
		put_weight(self, &notes->weight);
	}
	if (put_header_weights(self, notes) < 0)
		self->rc = GB_ENOMEM;
}

int gb_write_notes(const gb_writer *writer, const gb_notes *notes, const gb_notes_layout *layout,
                   gb_error *err)
{
	notes_writer self = {
	    .doc = {.writer = writer, .format = layout->markdown ? GB_AS_MARKDOWN : GB_AS_TEXT},
	    .notes = notes,
	    .all = layout->all};

	if (layout->title != NULL)
		gb_doc_section(&self.doc, 2, layout->markdown ? "%s" : "== %s ==", layout->title);
	put_losses(&self, notes);
	put_moved_headers(&self, notes);
	put_exposures(&self, notes);
	begin_section(&self, "External dependencies", NULL);
	put_externals(&self, &notes->added, "New");
	put_externals(&self, &notes->removed, "Gone");
	begin_section(&self, "Directory dependencies and cycles", NULL);
	put_cycles(&self, &notes->added, "New");
	put_directories(&self, &notes->added, "New");
	put_cycles(&self, &notes->removed, "Gone");
	put_directories(&self, &notes->removed, "Gone");
	put_weights(&self, notes);
	return gb_doc_finish(&self.doc, self.rc, err);
}

static int note_turnover(gb_doubts *doubts, const gb_added_or_removed *turnover,
                         const gb_dependencies *files, const gb_commit *commit, bool all)
{
	for (size_t i = 0; i < turnover->externals.count; i++) {
		if (all || !turnover->externals.items[i].minor)
			GB_TRY(gb_doubts_note(doubts, &turnover->externals.items[i].edge, 1, commit));
	}
	for (size_t i = 0; i < turnover->cycles.count; i++)
		GB_TRY(gb_doubts_note(doubts, turnover->cycles.items[i].items,
		                      turnover->cycles.items[i].count, commit));
	return gb_doubts_note_behind(doubts, files, &turnover->directories, 0, commit);
}

static int note_cause(gb_doubts *doubts, const gb_weight_change *change, gb_range ends)
{
	if (!change->include.guessed)
		return GB_OK;
	return gb_doubts_note(doubts, &change->include, 1,
	                      gb_weight_growth(change) > 0 ? ends.tip : ends.base);
}

int gb_notes_note_doubts(gb_doubts *doubts, const gb_notes *notes, bool all)
{
	const gb_range ends = gb_comparison_range(&notes->comparison);
	const gb_delta *files = &notes->comparison.diff.delta;

	for (size_t i = 0; i < notes->exposures.count; i++)
		GB_TRY(gb_doubts_note(doubts, &notes->exposures.items[i].cause, 1, ends.tip));
	GB_TRY(note_turnover(doubts, &notes->added, &files->added, ends.tip, all));
	for (size_t i = 0; i < notes->losses.count; i++) {
		if (all || !notes->losses.items[i].minor)
			GB_TRY(gb_doubts_note(doubts, &notes->losses.items[i].cause, 1, ends.base));
	}
	for (size_t i = 0; i < notes->weights.count; i++) {
		if (is_notable(&notes->weights.items[i].change, NOTABLE_HEADER_PERCENT, all))
			GB_TRY(note_cause(doubts, &notes->weights.items[i].change, ends));
	}
	if (shows_project(notes, all))
		GB_TRY(note_cause(doubts, &notes->weight, ends));
	return note_turnover(doubts, &notes->removed, &files->removed, ends.base, all);
}

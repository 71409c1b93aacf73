/* The notes as a reader meets them: what breaks a build first, and of long lists only the top. */
#include "commands/notes/output.h"

#include "commands/notes/writer.h"
#include "output/edge.h"
#include "output/weight.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum {
	BULLETS_SHOWN = 5,
	FEW_BULLETS_SHOWN = 2,
	WEIGHTS_SHOWN = 3,
	NOTABLE_HEADER_PERCENT = 10,
	NOTABLE_PROJECT_PERCENT = 1
};

static void put_start_of(gb_notes_writer *self, const char *path, size_t size)
{
	const char *start = size > 0 ? gb_arena_copy(&self->doc.strings, path, size) : "./";

	if (start != NULL)
		SAY(self, "`%s`", start);
	else
		self->rc = GB_ENOMEM;
}

static void put_departure(gb_notes_writer *self, const gb_moved_headers *departure)
{
	const gb_move *first = &departure->first;
	const bool alone = departure->headers.count == 1;
	const size_t kept = alone ? 0 : departure->kept_size;

	gb_notes_begin_bullet(self);
	if (first->to == NULL) {
		SAY(self, "Removed: ");
		gb_notes_put_names(self, &departure->headers, MANY_NAMES_SHOWN);
	} else {
		SAY(self, alone ? "Moved: " : "Moved from ");
		put_start_of(self, first->from, strlen(first->from) - kept);
		SAY(self, " to ");
		put_start_of(self, first->to, strlen(first->to) - kept);
		SAY(self, "%s%s", first->still_public ? "" : ", no longer public", alone ? "" : ": ");
		if (!alone)
			gb_notes_put_ends_of(self, &departure->headers, strlen(first->from) - kept,
			                     NAMES_SHOWN);
	}
	SAY(self, ".");
}

static void put_moved_headers(gb_notes_writer *self, const gb_notes *notes)
{
	const size_t shown = gb_notes_limit(self, notes->moved_headers.count, BULLETS_SHOWN);
	size_t left = 0;

	gb_notes_begin_section(self, "Public headers removed or moved", NULL);
	for (size_t i = 0; i < notes->moved_headers.count; i++) {
		if (i < shown)
			put_departure(self, &notes->moved_headers.items[i]);
		else
			left += notes->moved_headers.items[i].headers.count;
	}
	gb_notes_put_more(self, left, 0);
}

static void put_exposures(gb_notes_writer *self, const gb_notes *notes)
{
	size_t major = 0;
	size_t shown;

	while (major < notes->exposures.count && !notes->exposures.items[major].minor)
		major++;
	shown = gb_notes_limit(self, notes->exposures.count,
	                       GB_MIN(GB_MAX(major, FEW_BULLETS_SHOWN), BULLETS_SHOWN));

	gb_notes_begin_section(self, "Public headers that now need a private one", NULL);
	for (size_t i = 0; i < shown; i++) {
		const gb_exposure *exposure = &notes->exposures.items[i];

		gb_notes_begin_bullet(self);
		gb_notes_put_names(self, &exposure->headers, 1);
		SAY(self, " need%s `%s`%s%s", exposure->headers.count == 1 ? "s" : "", exposure->include,
		    gb_edge_marks(&exposure->cause).text,
		    exposure->cause.conditional ? " in some configurations" : "");
		gb_notes_put_credit(self, exposure->cause.commit);
		SAY(self, ".");
	}
	gb_notes_put_more(self, notes->exposures.count, shown);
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
static void put_external(gb_notes_writer *self, const gb_external *external, const gb_external *end,
                         const char *change)
{
	gb_strings names = {0};

	for (const gb_external *other = external; other < end; other++)
		if (share_cause(external, other) && GB_PUSH(&names, other->edge.to) < 0)
			self->rc = GB_ENOMEM;
	gb_notes_begin_bullet(self);
	SAY(self, "%s: ", change);
	gb_notes_put_names(self, &names, MANY_NAMES_SHOWN);
	GB_RELEASE(&names);
	SAY(self, "%s, %sin %s`%s`", gb_edge_marks(&external->edge).text,
	    external->edge.conditional ? "conditionally " : "",
	    external->is_public ? "public headers through " : "", external->edge.from);
	gb_notes_put_credit(self, external->edge.commit);
	SAY(self, ".");
}

static void put_name_list(gb_notes_writer *self, const char *change, const char *which,
                          const gb_strings *names)
{
	if (names->count == 0)
		return;
	gb_notes_begin_bullet(self);
	SAY(self, "%s, %s: ", change, which);
	gb_notes_put_names(self, names, MANY_NAMES_SHOWN);
	SAY(self, ".");
}

/* A library that some build or user needs gets a bullet; optional and system headers share one. */
static void put_externals(gb_notes_writer *self, const gb_added_or_removed *turnover,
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
	shown = gb_notes_limit(self, causes, BULLETS_SHOWN);
	for (size_t i = 0, left = shown; left > 0; i++) {
		if (!is_first_of_cause(externals, i))
			continue;
		put_external(self, &externals[i], externals + count, change);
		left--;
	}
	gb_notes_put_more(self, causes, shown);
	put_name_list(self, change, "in some configurations", &optional);
	put_name_list(self, change, "of the standard and system headers", &system);
	GB_RELEASE(&optional);
	GB_RELEASE(&system);
}

static void put_cycles(gb_notes_writer *self, const gb_added_or_removed *turnover,
                       const char *change)
{
	const size_t shown = gb_notes_limit(self, turnover->cycles.count, FEW_BULLETS_SHOWN);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependencies *cycle = &turnover->cycles.items[i];

		gb_notes_begin_bullet(self);
		SAY(self, "%s: the cycle `%s`", change, cycle->items[0].from);
		for (size_t k = 0; k < cycle->count; k++)
			SAY(self, " -> `%s`%s", cycle->items[k].to, gb_edge_marks(&cycle->items[k]).text);
		gb_notes_put_credit(self, cycle->items[0].commit);
		SAY(self, ".");
	}
	gb_notes_put_more(self, turnover->cycles.count, shown);
}

/* Of a long list, a user of the library cares only for what leaves public headers. */
static void put_directories(gb_notes_writer *self, const gb_added_or_removed *turnover,
                            const char *change)
{
	size_t shown = gb_notes_limit(self, turnover->directories.count, FEW_BULLETS_SHOWN);

	if (shown < turnover->directories.count)
		shown = GB_MIN(shown, turnover->public_directory_count);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependency *edge = &turnover->directories.items[i];

		gb_notes_begin_bullet(self);
		SAY(self, "%s: `%s` -> `%s`%s", change, edge->from, edge->to, gb_edge_marks(edge).text);
		gb_notes_put_credit(self, edge->commit);
		SAY(self, ".");
	}
	if (shown > 0) {
		gb_notes_put_more(self, turnover->directories.count, shown);
	} else if (turnover->directories.count > 0) {
		gb_notes_begin_bullet(self);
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

static void put_weight(gb_notes_writer *self, const gb_weight_change *change)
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
	gb_notes_put_credit(self, change->include.commit);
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
static int put_header_weights(gb_notes_writer *self, const gb_notes *notes)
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
		gb_notes_begin_bullet(self);
		SAY(self, "`%s`", weight->header);
		put_weight(self, &weight->change);
		if (alike.count == 0)
			continue;
		SAY(self, " Likewise ");
		gb_notes_put_names(self, &alike, 1);
		SAY(self, ".");
	}
	gb_notes_put_more(self, count, shown);
done:
	GB_RELEASE(&alike);
	free(taken);
	return rc;
}

static void put_weights(gb_notes_writer *self, const gb_notes *notes)
{
	gb_notes_begin_section(
	    self, "Largest changes in weight",
	    "Weight is an estimate of the bytes that the compiler gets after preprocessing.");
	if (shows_project(notes, self->all)) {
		gb_notes_begin_bullet(self);
		SAY(self, "The project");
		put_weight(self, &notes->weight);
	}
	if (put_header_weights(self, notes) < 0)
		self->rc = GB_ENOMEM;
}

int gb_write_notes(const gb_writer *writer, const gb_notes *notes, const gb_notes_layout *layout,
                   gb_error *err)
{
	gb_notes_writer self = {
	    .doc = {.writer = writer, .format = layout->markdown ? GB_AS_MARKDOWN : GB_AS_TEXT},
	    .notes = notes,
	    .all = layout->all};

	if (layout->title != NULL)
		gb_doc_section(&self.doc, 2, layout->markdown ? "%s" : "== %s ==", layout->title);
	gb_notes_put_breaks(&self);
	put_moved_headers(&self, notes);
	put_exposures(&self, notes);
	gb_notes_put_lesser_losses(&self);
	gb_notes_begin_section(&self, "External dependencies", NULL);
	put_externals(&self, &notes->added, "New");
	put_externals(&self, &notes->removed, "Gone");
	gb_notes_begin_section(&self, "Directory dependencies and cycles", NULL);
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
		if (all ||
		    (!notes->losses.items[i].minor && notes->losses.items[i].kind == GB_LOSS_CERTAIN))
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

/* The sections on what no longer comes with a public header. */
#include "commands/notes/writer.h"

#include "output/edge.h"

#include <string.h>

enum {
	LEADING_LOSSES = 3,
	MOST_SOURCES_APART = 4,
	EXTERNAL_LOSSES_SHOWN = 6
};

static bool has(const gb_strings *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (names->items[i] == name)
			return true;
	return false;
}

/* The first losses of public headers name the most, since a reader looks for their own there. */
static size_t headers_shown(const gb_notes_writer *self, const gb_breakage *breakage)
{
	return breakage->loses_public && breakage - self->notes->breakages.items < LEADING_LOSSES
	           ? MANY_NAMES_SHOWN
	           : NAMES_SHOWN;
}

/* Names the most included of the affected headers that are no culprits. */
static void put_affected(gb_notes_writer *self, const gb_breakage *breakage)
{
	const gb_strings *headers = &breakage->headers;
	const char *items[MANY_NAMES_SHOWN];
	gb_strings examples = {.items = items};

	for (size_t i = 0; i < headers->count && examples.count < headers_shown(self, breakage); i++)
		if (!has(&breakage->culprits, headers->items[i]))
			items[examples.count++] = headers->items[i];
	if (examples.count == 0 || breakage->culprits.count == 0)
		return;
	SAY(self, " Affects ");
	if (!self->all && headers->count > 1)
		SAY(self, "%zu public headers, such as ", headers->count);
	gb_notes_put_names(self, self->all ? headers : &examples, MANY_NAMES_SHOWN);
	SAY(self, ".");
}

/* An edge to the dropped header, and a guessed one if there is any. */
static gb_dependency dropped_edge(const gb_notes_writer *self, const gb_breakage *breakage)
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
static void put_lost_includes(gb_notes_writer *self, const gb_breakage *breakage)
{
	const bool is_own = breakage->culprits.count > 0;
	const gb_strings *subjects = is_own ? &breakage->culprits : &breakage->headers;
	const gb_dependency edge = dropped_edge(self, breakage);
	const gb_strings brought = {.items = breakage->lost.items + 1,
	                            .count = breakage->lost.count - 1};
	const char *unless =
	    breakage->is_opt_in && breakage->kind != GB_LOSS_NOW_CONDITIONAL ? " by default" : "";

	gb_notes_put_names(self, subjects, headers_shown(self, breakage));
	SAY(self, " %s %s%s ",
	    breakage->kind == GB_LOSS_NOW_CONDITIONAL ? "now only conditionally" : "no longer",
	    breakage->dropped_is_lost && is_own ? gb_words_of(edge.kind)->noun : "provide",
	    subjects->count > 1 ? "" : "s");
	if (breakage->dropped_is_lost) {
		SAY(self, "`%s`%s%s", breakage->dropped, gb_guess_remark(&edge), unless);
		SAY(self, brought.count > 0 ? ", which brought " : "");
		gb_notes_put_names(self, &brought, NAMES_SHOWN);
	} else {
		gb_notes_put_names(self, &breakage->lost, headers_shown(self, breakage));
		SAY(self, "%s, which came with `%s`%s", unless, breakage->dropped,
		    gb_edge_marks(&edge).text);
	}
}

static void put_breakage(gb_notes_writer *self, const gb_breakage *breakage)
{
	gb_notes_begin_bullet(self);
	put_lost_includes(self, breakage);
	gb_notes_put_credit(self, breakage->commit);
	SAY(self, ".");
	if (breakage->culprits.count == 0)
		SAY(self, " The change is in `%s`.", breakage->through);
	put_affected(self, breakage);
	if (breakage->names.count == 0)
		return;
	SAY(self, " Look for uses of ");
	gb_notes_put_names(self, &breakage->names, NAMES_SHOWN);
	SAY(self, ".");
}

/* No loss of a public header is cut. */
static void put_breakages(gb_notes_writer *self, gb_loss_kind first, gb_loss_kind last)
{
	const gb_breakage *items = self->notes->breakages.items;
	size_t others = 0;
	size_t shown;

	for (size_t i = 0; i < self->notes->breakages.count; i++)
		others += items[i].kind >= first && items[i].kind <= last && !items[i].loses_public;
	shown = gb_notes_limit(self, others, EXTERNAL_LOSSES_SHOWN);
	for (size_t i = 0, left = shown; i < self->notes->breakages.count; i++) {
		if (items[i].kind < first || items[i].kind > last || (!items[i].loses_public && left == 0))
			continue;
		left -= !items[i].loses_public;
		put_breakage(self, &items[i]);
	}
	gb_notes_put_more(self, others, shown);
}

/* Lists the names that went where the first did, and their headers; with `all_sources` from any. */
static int list_moves(gb_strings *names, gb_strings *sources, const gb_moved_name *first,
                      const gb_moved_name *end, bool all_sources)
{
	names->count = sources->count = 0;
	for (const gb_moved_name *moved = first; moved < end; moved++) {
		if (moved->to != first->to || (!all_sources && moved->from != first->from))
			continue;
		GB_TRY(GB_PUSH(names, moved->name));
		if (!has(sources, moved->from))
			GB_TRY(GB_PUSH(sources, moved->from));
	}
	return GB_OK;
}

/* A header such as deprecated.h, which took names from many, gets one bullet. */
static int put_moved_names(gb_notes_writer *self)
{
	const gb_moved_name *items = self->notes->moved_names.items;
	const size_t count = self->notes->moved_names.count;
	gb_strings names = {0};
	gb_strings sources = {0};
	gb_strings finished = {0};
	int rc = GB_OK;

	gb_notes_begin_section(self, "Public names that moved",
	                       "The old header does not include the new one.");
	for (size_t i = 0; i < count; i++) {
		if ((i > 0 && items[i].from == items[i - 1].from && items[i].to == items[i - 1].to) ||
		    has(&finished, items[i].to))
			continue;
		GB_STEP(list_moves(&names, &sources, &items[i], items + count, true));
		if (!self->all && sources.count > MOST_SOURCES_APART)
			GB_STEP(GB_PUSH(&finished, items[i].to));
		else
			GB_STEP(list_moves(&names, &sources, &items[i], items + count, false));
		gb_notes_begin_bullet(self);
		gb_notes_put_names(self, &names, MANY_NAMES_SHOWN);
		SAY(self, " moved from ");
		gb_notes_put_names(self, &sources, NAMES_SHOWN);
		SAY(self, " to `%s`.", items[i].to);
	}
done:
	GB_RELEASE(&names);
	GB_RELEASE(&sources);
	GB_RELEASE(&finished);
	return rc;
}

void gb_notes_put_breaks(gb_notes_writer *self)
{
	gb_notes_begin_section(self, "Includes that public headers no longer provide",
	                       "If your code relied on one of these, include it yourself.");
	put_breakages(self, GB_LOSS_CERTAIN, GB_LOSS_CERTAIN);
	if (put_moved_names(self) < 0)
		self->rc = GB_ENOMEM;
}

/* One bullet names what was dropped, without where or by whom, unless a graver loss has it. */
static void put_summary(gb_notes_writer *self, gb_loss_kind first, gb_loss_kind last,
                        const char *text)
{
	gb_table seen = {0};
	gb_strings names = {0};

	for (size_t i = 0; i < self->notes->breakages.count; i++) {
		const gb_breakage *breakage = &self->notes->breakages.items[i];
		uint32_t id;
		int is_new;

		if (breakage->kind > last || !breakage->dropped_is_lost)
			continue;
		is_new = gb_table_add_string(&id, &seen, breakage->dropped);
		if (is_new < 0 ||
		    (is_new == 1 && breakage->kind >= first && GB_PUSH(&names, breakage->dropped) < 0))
			self->rc = GB_ENOMEM;
	}
	gb_table_release(&seen);
	if (names.count > 0) {
		gb_notes_begin_bullet(self);
		SAY(self, "%s: ", text);
		gb_notes_put_names(self, &names, MANY_NAMES_SHOWN);
		SAY(self, ".");
	}
	GB_RELEASE(&names);
}

void gb_notes_put_lesser_losses(gb_notes_writer *self)
{
	if (self->all) {
		gb_notes_begin_section(self, "Standard headers that still arrive through another",
		                       "Another standard library may not bring them.");
		put_breakages(self, GB_LOSS_STILL_ARRIVES, GB_LOSS_STILL_ARRIVES);
		gb_notes_begin_section(self, "Includes lost on some platforms or configurations only",
		                       NULL);
		put_breakages(self, GB_LOSS_WAS_CONDITIONAL, GB_LOSS_NOW_CONDITIONAL);
		return;
	}
	gb_notes_begin_section(self, "Lesser changes of public headers", NULL);
	put_summary(self, GB_LOSS_STILL_ARRIVES, GB_LOSS_STILL_ARRIVES,
	            "Dropped, but still arriving through another standard header");
	put_summary(self, GB_LOSS_WAS_CONDITIONAL, GB_LOSS_NOW_CONDITIONAL,
	            "Dropped on some platforms or configurations only");
}

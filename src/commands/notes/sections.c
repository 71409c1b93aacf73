/* The notes as a reader meets them: what breaks a build first, and of long lists only the top. */
#include "commands/notes/prose.h"
#include "util/text.h"

#include <string.h>

enum {
	LOSSES_SHOWN = 6,
	BULLETS_SHOWN = 5,
	FEW_BULLETS_SHOWN = 2,
	MANY_NAMES_SHOWN = 8,
	NAMES_SHOWN = 3,
	COSTS_SHOWN = 3,
	NOTABLE_COST_PERCENT = 10
};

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

static void put_affected(gb_prose *prose, const gb_breakage *breakage)
{
	const char *example = example_of(breakage);

	if (example == NULL)
		return;
	gb_prose_words(prose, " Affects ");
	if (prose->layout.all || breakage->headers.count == 1) {
		gb_prose_names(prose, &breakage->headers, 1);
	} else {
		gb_prose_words(prose, "%s public headers, such as ",
		               gb_format_count(breakage->headers.count).text);
		gb_prose_code(prose, example);
	}
	gb_prose_words(prose, ".");
}

/* Including the dropped header again mends all, so what came with it needs only a mention. */
static void put_lost_includes(gb_prose *prose, const gb_breakage *breakage)
{
	const char *ending = breakage->culprits.count > 1 ? "" : "s";
	const bool guarded = breakage->kind == GB_LOSS_NOW_CONDITIONAL;

	gb_prose_words(prose, " %s %s%s ", guarded ? "now only conditionally" : "no longer",
	               breakage->dropped_is_lost ? "include" : "provide", ending);
	if (!breakage->dropped_is_lost) {
		gb_prose_names(prose, &breakage->includes, MANY_NAMES_SHOWN);
		gb_prose_words(prose, ", which came with ");
	}
	gb_prose_code(prose, breakage->dropped);
	if (breakage->dropped_is_lost && breakage->includes.count > 0) {
		gb_prose_words(prose, ", which brought ");
		gb_prose_names(prose, &breakage->includes, NAMES_SHOWN);
	}
}

static void put_breakage(gb_prose *prose, const gb_breakage *breakage)
{
	gb_prose_names(prose, &breakage->culprits, 1);
	put_lost_includes(prose, breakage);
	gb_prose_credit(prose, breakage->commit);
	gb_prose_words(prose, ".");
	put_affected(prose, breakage);
	if (!breakage->dropped_is_lost && breakage->conditional.count > 0) {
		gb_prose_words(prose, " In some configurations also ");
		gb_prose_names(prose, &breakage->conditional, NAMES_SHOWN);
		gb_prose_words(prose, ".");
	}
	gb_prose_end_bullet(prose);
}

static void put_breakages(gb_prose *prose, const gb_breakage *breakages, size_t count, size_t most)
{
	const size_t shown = gb_prose_limit(prose, count, most);

	for (size_t i = 0; i < shown; i++)
		put_breakage(prose, &breakages[i]);
	gb_prose_more(prose, count, shown);
}

static void put_losses(gb_prose *prose, const gb_notes *notes)
{
	const gb_breakage *breakages = notes->breakages.items;
	size_t certain = 0;

	while (certain < notes->breakages.count && breakages[certain].kind == GB_LOSS_CERTAIN)
		certain++;
	gb_prose_section(prose, "Includes that public headers no longer provide",
	                 "If your code relied on one of these, include it yourself.");
	put_breakages(prose, breakages, certain, LOSSES_SHOWN);
	gb_prose_section(prose, "Includes lost on some platforms or configurations only",
	                 certain == 0 ? prose->advice : NULL);
	if (certain < notes->breakages.count)
		put_breakages(prose, breakages + certain, notes->breakages.count - certain,
		              FEW_BULLETS_SHOWN);
}

static void put_start_of(gb_prose *prose, const char *path, size_t size)
{
	gb_buf start = {0};

	gb_buf_add(&start, size > 0 ? path : "./", size > 0 ? size : strlen("./"));
	prose->bullet.failed |= start.failed;
	gb_prose_code(prose, gb_buf_text(&start));
	gb_buf_release(&start);
}

static void put_ends_of(gb_prose *prose, const gb_strings *paths, size_t start_size)
{
	gb_strings ends = {0};

	for (size_t i = 0; i < paths->count; i++)
		if (GB_PUSH(&ends, paths->items[i] + start_size) < 0)
			prose->rc = GB_ENOMEM;
	gb_prose_names(prose, &ends, NAMES_SHOWN);
	GB_RELEASE(&ends);
}

static void put_departure(gb_prose *prose, const gb_moved_headers *departure)
{
	const gb_move *first = &departure->first;
	const bool alone = departure->headers.count == 1;
	const size_t kept = alone ? 0 : departure->kept_size;

	if (first->to == NULL) {
		gb_prose_words(prose, "Removed: ");
		gb_prose_names(prose, &departure->headers, MANY_NAMES_SHOWN);
	} else {
		gb_prose_words(prose, alone ? "Moved: " : "Moved from ");
		put_start_of(prose, first->from, strlen(first->from) - kept);
		gb_prose_words(prose, " to ");
		put_start_of(prose, first->to, strlen(first->to) - kept);
		gb_prose_words(prose, "%s%s", first->still_public ? "" : ", no longer public",
		               alone ? "" : ": ");
		if (!alone)
			put_ends_of(prose, &departure->headers, strlen(first->from) - kept);
	}
	gb_prose_words(prose, ".");
	gb_prose_end_bullet(prose);
}

static void put_moved_headers(gb_prose *prose, const gb_notes *notes)
{
	const size_t shown = gb_prose_limit(prose, notes->moved_headers.count, BULLETS_SHOWN);
	size_t left = 0;

	gb_prose_section(prose, "Public headers removed or moved", NULL);
	for (size_t i = 0; i < notes->moved_headers.count; i++) {
		if (i < shown)
			put_departure(prose, &notes->moved_headers.items[i]);
		else
			left += notes->moved_headers.items[i].headers.count;
	}
	gb_prose_more(prose, left, 0);
}

static void put_exposures(gb_prose *prose, const gb_notes *notes)
{
	size_t major = 0;
	size_t shown;

	while (major < notes->exposures.count && !notes->exposures.items[major].minor)
		major++;
	shown = gb_prose_limit(prose, notes->exposures.count,
	                       GB_MIN(GB_MAX(major, FEW_BULLETS_SHOWN), BULLETS_SHOWN));

	gb_prose_section(prose, "Public headers that now need a private one", NULL);
	for (size_t i = 0; i < shown; i++) {
		const gb_exposure *exposure = &notes->exposures.items[i];

		gb_prose_names(prose, &exposure->headers, 1);
		gb_prose_words(prose, exposure->headers.count == 1 ? " needs " : " need ");
		gb_prose_code(prose, exposure->include);
		gb_prose_words(prose, "%s", exposure->cause.conditional ? " in some configurations" : "");
		gb_prose_credit(prose, exposure->cause.commit);
		gb_prose_words(prose, ".");
		gb_prose_end_bullet(prose);
	}
	gb_prose_more(prose, notes->exposures.count, shown);
}

static bool share_cause(const gb_external *a, const gb_external *b)
{
	return a->edge.commit == b->edge.commit && a->edge.conditional == b->edge.conditional &&
	       a->is_public == b->is_public && strcmp(a->edge.from, b->edge.from) == 0;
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
static void put_external(gb_prose *prose, const gb_external *external, const gb_external *end,
                         const char *change)
{
	gb_strings names = {0};

	for (const gb_external *other = external; other < end; other++)
		if (share_cause(external, other) && GB_PUSH(&names, other->edge.to) < 0)
			prose->rc = GB_ENOMEM;
	gb_prose_words(prose, "%s: ", change);
	gb_prose_names(prose, &names, MANY_NAMES_SHOWN);
	GB_RELEASE(&names);
	gb_prose_words(prose, ", %sin %s", external->edge.conditional ? "conditionally " : "",
	               external->is_public ? "public headers through " : "");
	gb_prose_code(prose, external->edge.from);
	gb_prose_credit(prose, external->edge.commit);
	gb_prose_words(prose, ".");
	gb_prose_end_bullet(prose);
}

static void put_name_list(gb_prose *prose, const char *change, const char *which,
                          const gb_strings *names)
{
	if (names->count == 0)
		return;
	gb_prose_words(prose, "%s, %s: ", change, which);
	gb_prose_names(prose, names, MANY_NAMES_SHOWN);
	gb_prose_words(prose, ".");
	gb_prose_end_bullet(prose);
}

/* A library that some build or user needs gets a bullet; optional and system headers share one. */
static void put_externals(gb_prose *prose, const gb_added_or_removed *turnover, const char *change)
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

		if (prose->layout.all || (!external->minor && !external->is_system &&
		                          (external->is_public || !external->edge.conditional)))
			count++;
		else if (!external->minor && GB_PUSH(list, external->edge.to) < 0)
			prose->rc = GB_ENOMEM;
	}
	for (size_t i = 0; i < count; i++)
		causes += is_first_of_cause(externals, i);
	shown = gb_prose_limit(prose, causes, BULLETS_SHOWN);
	for (size_t i = 0, left = shown; left > 0; i++) {
		if (!is_first_of_cause(externals, i))
			continue;
		put_external(prose, &externals[i], externals + count, change);
		left--;
	}
	gb_prose_more(prose, causes, shown);
	put_name_list(prose, change, "in some configurations", &optional);
	put_name_list(prose, change, "of the standard and system headers", &system);
	GB_RELEASE(&optional);
	GB_RELEASE(&system);
}

static void put_cycles(gb_prose *prose, const gb_added_or_removed *turnover, const char *change)
{
	const size_t shown = gb_prose_limit(prose, turnover->cycles.count, FEW_BULLETS_SHOWN);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependencies *cycle = &turnover->cycles.items[i];

		gb_prose_words(prose, "%s: the cycle ", change);
		gb_prose_code(prose, cycle->items[0].from);
		for (size_t k = 0; k < cycle->count; k++) {
			gb_prose_words(prose, prose->layout.markdown ? " → " : " -> ");
			gb_prose_code(prose, cycle->items[k].to);
		}
		gb_prose_credit(prose, cycle->items[0].commit);
		gb_prose_words(prose, ".");
		gb_prose_end_bullet(prose);
	}
	gb_prose_more(prose, turnover->cycles.count, shown);
}

/* Of a long list, a user of the library cares only for what leaves public headers. */
static void put_directories(gb_prose *prose, const gb_added_or_removed *turnover,
                            const char *change)
{
	size_t shown = gb_prose_limit(prose, turnover->directories.count, FEW_BULLETS_SHOWN);

	if (shown < turnover->directories.count)
		shown = GB_MIN(shown, turnover->public_directory_count);

	for (size_t i = 0; i < shown; i++) {
		const gb_dependency *edge = &turnover->directories.items[i];

		gb_prose_words(prose, "%s: ", change);
		gb_prose_code(prose, edge->from);
		gb_prose_words(prose, prose->layout.markdown ? " → " : " -> ");
		gb_prose_code(prose, edge->to);
		gb_prose_credit(prose, edge->commit);
		gb_prose_words(prose, ".");
		gb_prose_end_bullet(prose);
	}
	if (shown > 0)
		gb_prose_more(prose, turnover->directories.count, shown);
}

static bool is_notable(const gb_cost_change *cost)
{
	return GB_MAX(cost->old_bytes, cost->new_bytes) * 100 >=
	       GB_MIN(cost->old_bytes, cost->new_bytes) * (100 + NOTABLE_COST_PERCENT);
}

static void put_costs(gb_prose *prose, const gb_notes *notes)
{
	size_t count = 0;

	gb_prose_section(prose, "Largest changes in include cost", NULL);
	for (size_t i = 0; i < notes->costs.count; i++) {
		const gb_cost_change *cost = &notes->costs.items[i];

		if (!prose->layout.all && (!is_notable(cost) || count++ >= COSTS_SHOWN))
			continue;
		gb_prose_code(prose, cost->header);
		gb_prose_words(prose, " pulls in %s file%s (%s), %s from %s (%s).",
		               gb_format_count(cost->new_files).text, gb_plural(cost->new_files),
		               gb_format_bytes(cost->new_bytes).text,
		               cost->new_files > cost->old_files ? "up" : "down",
		               gb_format_count(cost->old_files).text,
		               gb_format_bytes(cost->old_bytes).text);
		gb_prose_end_bullet(prose);
	}
}

int gb_write_notes(const gb_writer *writer, const gb_notes *notes, const gb_notes_layout *layout,
                   gb_error *err)
{
	gb_prose prose = {.writer = writer, .layout = *layout, .err = err};

	put_losses(&prose, notes);
	put_moved_headers(&prose, notes);
	put_exposures(&prose, notes);
	gb_prose_section(&prose, "External dependencies", NULL);
	put_externals(&prose, &notes->added, "New");
	put_externals(&prose, &notes->removed, "Gone");
	gb_prose_section(&prose, "Directory dependencies and cycles", NULL);
	put_cycles(&prose, &notes->added, "New");
	put_directories(&prose, &notes->added, "New");
	put_cycles(&prose, &notes->removed, "Gone");
	put_directories(&prose, &notes->removed, "Gone");
	put_costs(&prose, notes);
	gb_buf_release(&prose.bullet);
	return prose.rc;
}

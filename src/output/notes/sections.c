/* The notes as a reader meets them: what breaks a build first, and of long lists only the top. */
#include "output/notes/prose.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

enum {
	LOSSES_SHOWN = 8,
	BULLETS_SHOWN = 5,
	FEW_BULLETS_SHOWN = 3,
	INCLUDES_SHOWN = 8,
	NAMES_SHOWN = 3,
	NOTABLE_COST_PERCENT = 10
};

/* Without the directory, which the sentence has given or which a reader can do without. */
static void put_base_names(gb_prose *prose, const gb_strings *paths, size_t most)
{
	gb_strings names = {0};

	for (size_t i = 0; i < paths->count; i++)
		if (GB_PUSH(&names, gb_path_basename(paths->items[i])) < 0)
			prose->rc = GB_ENOMEM;
	gb_prose_names(prose, &names, most);
	GB_RELEASE(&names);
}

static void put_affected(gb_prose *prose, const gb_breakage *breakage)
{
	gb_strings others = {0};

	if (prose->layout.all) {
		gb_prose_words(prose, " Affects ");
		gb_prose_names(prose, &breakage->headers, 0);
		gb_prose_words(prose, ".");
		return;
	}
	for (size_t i = 0; i < breakage->headers.count && others.count < 2; i++) {
		bool is_culprit = false;

		for (size_t k = 0; k < breakage->culprits.count; k++)
			is_culprit = is_culprit || breakage->culprits.items[k] == breakage->headers.items[i];
		if (!is_culprit && GB_PUSH(&others, breakage->headers.items[i]) < 0)
			prose->rc = GB_ENOMEM;
	}
	if (others.count > 0) {
		const bool complete = breakage->headers.count <= others.count + breakage->culprits.count &&
		                      breakage->headers.count <= 2;

		if (complete)
			gb_prose_words(prose, " Affects ");
		else
			gb_prose_words(prose, " Affects %s public headers, such as ",
			               gb_format_count(breakage->headers.count).text);
		gb_prose_names(prose, complete ? &breakage->headers : &others, 2);
		gb_prose_words(prose, ".");
	}
	GB_RELEASE(&others);
}

static void put_breakage(gb_prose *prose, const gb_breakage *breakage)
{
	const gb_strings *includes = &breakage->includes;
	const bool direct = includes->count == 1 && strcmp(includes->items[0], breakage->dropped) == 0;
	const bool many = breakage->culprits.count > 1;
	const bool guarded = breakage->kind == GB_LOSS_NOW_CONDITIONAL;

	gb_prose_names(prose, &breakage->culprits, 1);
	gb_prose_words(prose, " %s %s%s ", guarded ? "now" : "no longer",
	               direct ? "include" : "provide", many ? "" : "s");
	gb_prose_names(prose, includes, INCLUDES_SHOWN);
	if (guarded)
		gb_prose_words(prose, " only in some configurations");
	if (!direct) {
		gb_prose_words(prose, ", which came with ");
		gb_prose_code(prose, breakage->dropped);
	}
	gb_prose_credit(prose, breakage->commit);
	gb_prose_words(prose, ".");
	put_affected(prose, breakage);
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

static void put_directory(gb_prose *prose, const char *path)
{
	gb_buf directory = {0};

	gb_buf_add(&directory, path, gb_path_directory_size(path));
	gb_buf_puts(&directory, directory.size > 0 ? "/" : "./");
	prose->bullet.failed |= directory.failed;
	gb_prose_code(prose, gb_buf_text(&directory));
	gb_buf_release(&directory);
}

static void put_departure(gb_prose *prose, const gb_departure *departure)
{
	const char *first = departure->headers.items[0];

	if (departure->headers.count == 1) {
		gb_prose_code(prose, first);
		gb_prose_words(prose, departure->to == NULL ? " is removed" : " moved to ");
		if (departure->to != NULL)
			gb_prose_code(prose, departure->to);
	} else {
		gb_prose_words(prose, departure->to == NULL ? "Removed from " : "Moved from ");
		put_directory(prose, first);
		if (departure->to != NULL) {
			gb_prose_words(prose, " to ");
			put_directory(prose, departure->to);
		}
	}
	if (departure->to != NULL && !departure->still_public)
		gb_prose_words(prose, ", no longer public");
	if (departure->headers.count > 1) {
		gb_prose_words(prose, ": ");
		put_base_names(prose, &departure->headers, NAMES_SHOWN);
	}
	gb_prose_words(prose, ".");
	gb_prose_end_bullet(prose);
}

static void put_departures(gb_prose *prose, const gb_notes *notes)
{
	const size_t shown = gb_prose_limit(prose, notes->departures.count, LOSSES_SHOWN);
	size_t left = 0;

	gb_prose_section(prose, "Public headers removed or moved", NULL);
	for (size_t i = 0; i < notes->departures.count; i++) {
		if (i < shown)
			put_departure(prose, &notes->departures.items[i]);
		else
			left += notes->departures.items[i].headers.count;
	}
	gb_prose_more(prose, left, 0);
}

static void put_exposures(gb_prose *prose, const gb_notes *notes)
{
	const size_t shown = gb_prose_limit(prose, notes->exposures.count, BULLETS_SHOWN);

	gb_prose_section(prose, "Public headers that now need a private one", NULL);
	for (size_t i = 0; i < shown; i++) {
		const gb_exposure *exposure = &notes->exposures.items[i];

		gb_prose_names(prose, &exposure->headers, 1);
		gb_prose_words(prose, exposure->headers.count == 1 ? " needs " : " need ");
		gb_prose_code(prose, exposure->cause.to);
		gb_prose_words(prose, "%s", exposure->cause.conditional ? " in some configurations" : "");
		gb_prose_credit(prose, exposure->cause.commit);
		gb_prose_words(prose, ".");
		gb_prose_end_bullet(prose);
	}
	gb_prose_more(prose, notes->exposures.count, shown);
}

static void put_external(gb_prose *prose, const gb_external *external, const char *change)
{
	gb_prose_words(prose, "%s: ", change);
	gb_prose_code(prose, external->edge.to);
	gb_prose_words(prose, ", %sin %s", external->edge.conditional ? "conditionally " : "",
	               external->is_public ? "public headers through " : "");
	gb_prose_code(prose, external->edge.from);
	gb_prose_credit(prose, external->edge.commit);
	gb_prose_words(prose, ".");
	gb_prose_end_bullet(prose);
}

/* Other libraries get a bullet each; the headers of the language and the system share one. */
static void put_externals(gb_prose *prose, const gb_turnover *turnover, const char *change)
{
	const gb_external *externals = turnover->externals.items;
	gb_strings system = {0};
	size_t count = 0;
	size_t shown;

	for (size_t i = 0; i < turnover->externals.count; i++) {
		if (prose->layout.all || (!externals[i].minor && !externals[i].is_system))
			count++;
		else if (externals[i].is_system && GB_PUSH(&system, externals[i].edge.to) < 0)
			prose->rc = GB_ENOMEM;
	}
	shown = gb_prose_limit(prose, count, FEW_BULLETS_SHOWN);
	for (size_t i = 0; i < shown; i++)
		put_external(prose, &externals[i], change);
	gb_prose_more(prose, count, shown);
	if (system.count > 0) {
		gb_prose_words(prose, "%s, of the standard and system headers: ", change);
		gb_prose_names(prose, &system, INCLUDES_SHOWN);
		gb_prose_words(prose, ".");
		gb_prose_end_bullet(prose);
	}
	GB_RELEASE(&system);
}

static void put_cycles(gb_prose *prose, const gb_turnover *turnover, const char *change)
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

static void put_directories(gb_prose *prose, const gb_turnover *turnover, const char *change)
{
	const size_t shown = gb_prose_limit(prose, turnover->directories.count, FEW_BULLETS_SHOWN);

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

		if (!prose->layout.all && (!is_notable(cost) || count++ >= FEW_BULLETS_SHOWN))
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
	put_departures(&prose, notes);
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

/*
 * Most of a unit's walk goes through headers that it reads just as other units do. Such a part is
 * kept once, as a *shared walk*: the steps in one header, and links to the shared walks of what
 * that includes. A run that meets the header links to it and reads on.
 *
 *     a.c --> [x.h] --> [y.h]       An edit of x.h repeats [x.h] alone, and neither unit. [y.h]
 *     b.c ------^                   stops counting when nothing links to it any more.
 *
 * That is exact if it does not matter when the header is read. So it must hold for the header and
 * all that it reaches that
 *
 * - each has a guard or `#pragma once`, and none is in a cycle;
 * - each macro that they test is set by no file, and so is as the command line left it;
 * - each macro that they set is tested by no file, and set by no other. A guard's test is exempt.
 *
 * A shared walk serves the runs of its *context* (the same presets and kind of root) whose search
 * paths begin with the folders that it tried. All that it does to them is in its gb_walk_effects.
 *
 * Nothing is analysed beforehand. Each file is read as usual, and if its frame is still shareable
 * at its end, its steps are cut out of the run. What files set and test is known only as far as
 * they have been read, so a later run may break a rule. Then the shared walks that rested on it
 * are retired, and that run is repeated. Earlier runs did not break it, and keep their links.
 */
#include "source/live_graph/sharing.h"

#include "source/live_graph/counts.h"

enum {
	MOST_SHARED_WALKS = 32 /* of one file, since they are searched one by one */
};

#define MANY_FILES GB_NONE

/* What the files that were read so far do with a macro. */
typedef struct gb_macro_use {
	uint32_t setter;       /* 1 + the one file that sets it; 0, or MANY_FILES */
	uint32_t first_tester; /* 1 + a place in `testers`, or 0 */
	bool is_tested;
} macro_use;

/* A file that tested a macro while it was shareable. */
typedef struct gb_macro_tester {
	uint32_t file;
	uint32_t next;
} macro_tester;

int gb_sharing_retire(gb_walker *walker, uint32_t id)
{
	gb_ids *waiting = &walker->sharing.retiring;

	GB_TRY(GB_PUSH(waiting, id));
	while (waiting->count > 0) {
		const uint32_t next = waiting->items[--waiting->count];
		const gb_kept_walk *walk = gb_kept_walk_at(walker, next);

		if (!walk->is_listed)
			continue;
		gb_kept_walk_unlist(walker, next);
		walker->sharing.retirements++;
		for (size_t i = 0; i < walk->users.count; i++) {
			if (gb_visit_is_current(walker, walk->users.items[i]))
				GB_TRY(GB_PUSH(waiting, walk->users.items[i].walk));
		}
	}
	return GB_OK;
}

static int stop_sharing(gb_walker *walker, uint32_t node)
{
	gb_walked_file *file = &walker->files.items[node];

	file->is_shareable = false;
	while (file->shared.count > 0)
		GB_TRY(gb_sharing_retire(walker, file->shared.items[0].walk));
	return GB_OK;
}

int gb_sharing_forbid(gb_walker *walker, uint32_t node)
{
	walker->files.items[node].is_never_shared = true;
	return stop_sharing(walker, node);
}

static int find_use(macro_use **out, gb_walker *walker, uint32_t symbol)
{
	if (symbol >= walker->sharing.uses.count)
		GB_TRY(GB_RESIZE(&walker->sharing.uses, walker->macros.symbols.count));
	*out = &walker->sharing.uses.items[symbol];
	return GB_OK;
}

/* No walk passes through a file without a program, so what that once set may have a new setter. */
static int note_setting(gb_walker *walker, uint32_t symbol, uint32_t node)
{
	macro_use *use;

	GB_TRY(find_use(&use, walker, symbol));
	if (use->setter != 0 && use->setter != MANY_FILES && use->setter - 1 != node &&
	    walker->files.items[use->setter - 1].program.scan != NULL) {
		GB_TRY(stop_sharing(walker, use->setter - 1));
		use->setter = MANY_FILES;
	}
	if (use->setter != MANY_FILES)
		use->setter = node != GB_NONE ? node + 1 : MANY_FILES;
	while (use->first_tester > 0) {
		const macro_tester tester = walker->sharing.testers.items[use->first_tester - 1];

		GB_TRY(stop_sharing(walker, tester.file));
		use->first_tester = tester.next;
	}
	return node != GB_NONE && (use->setter == MANY_FILES || use->is_tested)
	           ? stop_sharing(walker, node)
	           : GB_OK;
}

int gb_sharing_note_program(gb_walker *walker, const gb_program *program, uint32_t node)
{
	walker->macros.consulted.count = 0;
	if (!walker->sharing.is_on)
		return GB_OK;
	if (node != GB_NONE)
		walker->files.items[node].is_shareable = !walker->files.items[node].is_never_shared &&
		                                         program->scan->obstacle == GB_OBSTACLE_NONE;
	for (size_t i = 0; i < program->omitted.count; i++)
		GB_TRY(note_setting(walker, program->omitted.items[i], node));
	for (size_t i = 0; i < program->instructions.count; i++) {
		if (gb_directive_sets_macro(program->instructions.items[i].kind))
			GB_TRY(note_setting(walker, program->instructions.items[i].symbol, node));
	}
	return GB_OK;
}

static int note_test(gb_walker *walker, uint32_t symbol)
{
	gb_frame *open = gb_frames_top(walker);
	gb_sharing *sharing = &walker->sharing;
	macro_use *use;

	GB_TRY(find_use(&use, walker, symbol));
	if (!use->is_tested && use->setter != 0 && use->setter != MANY_FILES)
		GB_TRY(stop_sharing(walker, use->setter - 1));
	use->is_tested = true;
	open->is_shareable &= use->setter == 0;
	if (!open->is_shareable ||
	    (use->first_tester > 0 && sharing->testers.items[use->first_tester - 1].file == open->file))
		return GB_OK;
	GB_TRY(GB_PUSH(&sharing->testers, (macro_tester){open->file, use->first_tester}));
	use->first_tester = (uint32_t)sharing->testers.count;
	return GB_OK;
}

int gb_sharing_note_tests(gb_walker *walker)
{
	gb_ids *consulted = &walker->macros.consulted;

	while (consulted->count > 0)
		GB_TRY(note_test(walker, consulted->items[--consulted->count]));
	return GB_OK;
}

/* `lacks_header` counts as the macro with the empty name. */
void gb_sharing_test_lack(gb_walker *walker)
{
	gb_macros_consult(&walker->macros, "", 0);
}

int gb_sharing_note_lack(gb_walker *walker)
{
	uint32_t symbol;

	GB_TRY(gb_macros_symbol(&symbol, &walker->macros, ""));
	return note_setting(walker, symbol, GB_NONE);
}

/* An unshareable frame's links go to the root, which needs each once. */
static int add_link(gb_walker *walker, gb_frame *from, uint32_t id)
{
	gb_kept_walk *walk = gb_kept_walk_at(walker, id);

	gb_walker_add_effects(walker, from, walk->effects);
	if (from->is_shareable)
		return GB_PUSH(&walker->links, id);
	if (walk->linked_in == walker->macros.run)
		return GB_OK;
	walk->linked_in = walker->macros.run;
	return GB_PUSH(&walker->links, id);
}

int gb_sharing_link(gb_walker *walker, uint32_t node)
{
	const gb_walked_file *file = &walker->files.items[node];

	for (size_t i = 0; i < file->shared.count; i++) {
		const gb_kept_walk *walk = gb_kept_walk_at(walker, file->shared.items[i].walk);

		if (file->shared.items[i].context == walker->sharing.context &&
		    gb_searches_agree(walk->search, walker->search, walk->effects.searched))
			return add_link(walker, gb_frames_top(walker), file->shared.items[i].walk) < 0
			           ? GB_ENOMEM
			           : 1;
	}
	return 0;
}

bool gb_sharing_is_possible(const gb_walker *walker)
{
	const gb_frame *open = gb_frames_top(walker);
	const gb_walked_file *file = &walker->files.items[open->file];

	return open->is_shareable && file->is_shareable &&
	       (file->state.once ||
	        (file->state.guard != GB_NONE && file->state.guard == file->program.guard &&
	         gb_macros_defined(&walker->macros, file->state.guard) == GB_TRUE));
}

static bool links_to_retired(const gb_walker *walker, const gb_frame *open)
{
	for (size_t i = open->first_link; i < walker->links.count; i++) {
		if (!gb_kept_walk_at(walker, walker->links.items[i])->is_listed)
			return true;
	}
	return false;
}

int gb_sharing_end_file(gb_walker *walker)
{
	gb_frame *open = gb_frames_top(walker);
	gb_walked_file *file = &walker->files.items[open->file];
	gb_kept_walk *walk;
	uint32_t id;

	if (!gb_sharing_is_possible(walker) || file->shared.count == MOST_SHARED_WALKS ||
	    links_to_retired(walker, open)) {
		open[-1].is_shareable = false;
		return GB_OK;
	}
	GB_TRY(gb_kept_walk_new(&id, walker, open->file, false));
	GB_TRY(gb_kept_walk_fill(walker, id, open->first_step, open->first_link));
	GB_TRY(GB_PUSH(&file->shared, (gb_listed_walk){walker->sharing.context, id}));
	walk = gb_kept_walk_at(walker, id);
	walk->is_listed = true;
	walk->effects = open->effects;
	walk->search = walker->search;
	walk->compilation = walker->compilation;
	walk->root = walker->root;
	walker->steps.count = open->first_step;
	walker->links.count = open->first_link;
	return add_link(walker, open - 1, id);
}

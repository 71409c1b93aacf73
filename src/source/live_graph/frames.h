/* The stack of files that a walk has open, and which files it may enter again. */
#ifndef GB_SOURCE_LIVE_GRAPH_FRAMES_H
#define GB_SOURCE_LIVE_GRAPH_FRAMES_H

#include "source/live_graph/walked_files.h"

/* A quick answer for most includes: this run has surely read the file, and its guard is up. */
static inline bool gb_frames_is_guarded(const gb_walker *self, uint32_t node)
{
	const gb_walked_file *file = &self->files.items[node];

	return file->state.run == self->macros.run && !file->state.doubted &&
	       (file->state.once || gb_macros_defined(&self->macros, file->program.guard) == GB_TRUE);
}

gb_file_run *gb_frame_state(const gb_walker *self, const gb_frame *open);
/* `next` has all but its instructions. Returns 1 if it was entered. */
int gb_frames_enter(gb_walker *self, gb_frame next, bool once, gb_error *err);
void gb_frames_leave(gb_walker *self);
/* Ends the doubt that has this mark, if there is one, and clears the mark. */
void gb_frames_end_doubt(gb_walker *self, size_t *mark);
/*
 * Counts what a file of the build includes as an include on the line of `origin`. The build's open
 * files remember it, since their guards will hide it from the next includer.
 */
int gb_frames_lend(gb_walker *self, gb_instruction *origin, gb_lent_include lent);
/* Warns with the file's name and then `text`, unless that was said before. */
int gb_frames_warn(gb_walker *self, const gb_frame *about, const char *text);

#endif

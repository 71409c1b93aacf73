#include "source/live_graph/frames.h"

#include "source/live_graph/sharing.h"

/* A run that passes one of the first two runs away. From then on the third holds, without
 * recursion. */
enum {
	DEEPEST_RECURSION = 200, /* gcc gives up there */
	MOST_REENTRIES = 100000,
	MOST_ENTRIES_AFTER = 64
};

gb_file_run *gb_frame_state(const gb_walker *self, const gb_frame *open)
{
	return open->built != NULL ? &open->built->state : &self->files.items[open->file].state;
}

int gb_frames_warn(gb_walker *self, const gb_frame *about, const char *text)
{
	gb_buf *message = &self->evaluator.name;
	uint32_t id;
	int rc;

	gb_buf_truncate(message, 0);
	gb_buf_printf(message, "'%s' %s",
	              about->built != NULL ? about->built->real
	                                   : gb_live_file_name(self->live, about->file),
	              text);
	GB_TRY(gb_buf_status(message));
	rc = gb_table_add_string(&id, &self->warnings, message->data);
	if (rc == 1)
		gb_warn(gb_repo_runtime(self->live->repo), "%s", message->data);
	return rc;
}

void gb_frames_end_doubt(gb_walker *self, size_t *mark)
{
	if (*mark != GB_NO_DOUBT)
		gb_macros_end_doubt(&self->macros, *mark);
	*mark = GB_NO_DOUBT;
}

static int prepare_built(gb_walker *self, const gb_frame *next)
{
	gb_build_file *file;

	GB_TRY(gb_build_files_load(&file, &self->build, next->built->real));
	file->lent.count = 0;
	self->lacks_header |= file->is_unreadable;
	if (file->is_unreadable)
		GB_TRY(gb_frames_warn(
		    self, next,
		    "cannot be read as text of at most 16 MiB, so its macros and includes are unknown"));
	if (file->program.scan != NULL && gb_program_is_complete(&file->program, &self->macros))
		return GB_OK;
	gb_program_release(&file->program);
	GB_TRY(gb_program_make(&file->program, file->scan, &self->macros));
	return gb_sharing_note_program(self, &file->program, GB_NONE);
}

static int prepare_node(gb_walker *self, gb_frame *next, bool once, gb_error *err)
{
	const gb_walked_file *file = &self->files.items[next->file];
	int is_new;

	GB_TRY(is_new = gb_walker_prepare(self, next->file, err));
	if (is_new == 1)
		GB_TRY(gb_sharing_note_program(self, &file->program, next->file));
	next->is_shareable = file->is_shareable && !once;
	next->first_step = self->steps.count;
	next->first_link = self->links.count;
	return GB_PUSH(&self->steps, (gb_walker_step){next->file, GB_NONE});
}

/* Returns 1 if a file that this run has seen is to be read again. */
static int admit_again(gb_walker *self, gb_frame *next, const gb_program *program, bool once)
{
	gb_file_run *state = gb_frame_state(self, next);

	/* If the unsure branch that first included it was not taken, it is read now. */
	if (state->doubted && self->macros.doubts == 0) {
		if (state->guard != GB_NONE)
			gb_macros_set(&self->macros, state->guard, NULL, false);
		state->doubted = false;
		return 1;
	}
	if (once || state->once || state->is_spent ||
	    gb_macros_defined(&self->macros, program->guard) == GB_TRUE)
		return 0;
	self->runs_away |= self->recursions >= DEEPEST_RECURSION || ++self->reentries > MOST_REENTRIES;
	if (!self->runs_away || (state->depth == 0 && state->entries < MOST_ENTRIES_AFTER))
		return 1;
	/* One last reading takes every branch that the skipped ones might have taken. */
	state->is_spent = next->blind = true;
	GB_TRY(gb_frames_warn(
	    self, next,
	    "is included without end, or past the limit; all its branches count as conditional"));
	return 1;
}

int gb_frames_enter(gb_walker *self, gb_frame next, bool once, gb_error *err)
{
	const gb_program *program =
	    next.built != NULL ? &next.built->program : &self->files.items[next.file].program;
	gb_file_run *state = gb_frame_state(self, &next);
	int admitted = 1;

	if (state->run == self->macros.run) {
		GB_TRY(admitted = admit_again(self, &next, program, once));
	} else {
		GB_TRY(next.built != NULL ? prepare_built(self, &next)
		                          : prepare_node(self, &next, once, err));
		*state = (gb_file_run){
		    .run = self->macros.run, .guard = GB_NONE, .doubted = self->macros.doubts > 0};
	}
	if (admitted == 0) {
		gb_frames_end_doubt(self, &next.doubt);
		return 0;
	}
	self->lacks_header |= program->scan->obstacle != GB_OBSTACLE_NONE;
	state->once = once;
	state->entries++;
	self->recursions += state->depth++ > 0;
	next.instructions = program->instructions.items;
	next.count = (uint32_t)program->instructions.count;
	return GB_PUSH(&self->frames, next) < 0 ? GB_ENOMEM : 1;
}

void gb_frames_leave(gb_walker *self)
{
	gb_frames_end_doubt(self, &gb_frames_top(self)->doubt);
	self->recursions -= --gb_frame_state(self, gb_frames_top(self))->depth > 0;
	self->frames.count--;
}

int gb_frames_lend(gb_walker *self, gb_instruction *origin, gb_lent_include lent)
{
	const uint32_t includer = gb_frames_top(self)->file;
	const gb_include include = {includer, lent.spelling, 0, NULL};
	const gb_found_include found = {
	    .resolution = {.node = lent.node, .file = GB_NONE, .key = GB_NONE}};
	const gb_frame *open = gb_frames_top(self);
	uint32_t resolved;

	for (; open->built != NULL; open--) {
		size_t at = 0;

		lent.unsure |= open->unsure;
		while (at < open->built->lent.count && open->built->lent.items[at].node != lent.node)
			at++;
		if (at == open->built->lent.count)
			GB_TRY(GB_PUSH(&open->built->lent, lent));
		open->built->lent.items[at].unsure &= lent.unsure;
	}
	if (origin == NULL || lent.node == includer)
		return GB_OK;
	GB_TRY(gb_walker_keep_answer(&resolved, self, origin, &include, &found));
	return GB_PUSH(&self->steps,
	               (gb_walker_step){includer, resolved * 2 + (lent.unsure || open->unsure)});
}

#include "source/live_graph/walked_files.h"

static const gb_scan *scan_of(const gb_walker *self, uint32_t file)
{
	return gb_live_file_at(self->live, file)->blob.scan;
}

int gb_walker_grow(gb_walker *walker)
{
	const size_t count = walker->live->files.count;

	return walker->files.count < count ? GB_RESIZE(&walker->files, count) : GB_OK;
}

/* The two programs have the same includes. The old one is left in `program`. */
static void swap_program(gb_walked_file *file, gb_program *program)
{
	const gb_program former = file->program;
	const gb_instruction *old = former.instructions.items;

	for (size_t i = 0; former.scan != NULL && i < program->instructions.count; i++) {
		gb_instruction *include = &program->instructions.items[i];

		if (include->kind != GB_DIRECTIVE_INCLUDE)
			continue;
		while (old->kind != GB_DIRECTIVE_INCLUDE)
			old++;
		include->next = old++->next;
		for (uint32_t resolved = include->next; resolved > 0;
		     resolved = file->resolutions.items[resolved - 1].next)
			file->resolutions.items[resolved - 1].directive = include->directive;
	}
	file->program = *program;
	*program = former;
}

int gb_walker_adopt_scan(gb_walker *walker, uint32_t node)
{
	gb_walked_file *file = &walker->files.items[node];
	gb_program program;
	int rc;

	GB_STEP(gb_program_make(&program, scan_of(walker, node), &walker->macros));
	rc = gb_programs_agree(&file->program, &program);
	if (rc == 1)
		swap_program(file, &program);
done:
	gb_program_release(&program);
	return rc;
}

int gb_walker_prepare(gb_walker *walker, uint32_t node, gb_error *err)
{
	gb_walked_file *file = &walker->files.items[node];
	gb_program program;
	int rc;

	if (file->program.scan != NULL && gb_program_is_complete(&file->program, &walker->macros))
		return GB_OK;
	GB_TRY(gb_live_files_load(walker->live, node, err));
	rc = gb_program_make(&program, scan_of(walker, node), &walker->macros);
	if (rc >= 0)
		swap_program(file, &program);
	gb_program_release(&program);
	return rc < 0 ? rc : 1;
}

static bool is_same_answer(const gb_resolved_include *resolved, const gb_include *include,
                           const gb_found_include *found)
{
	const gb_resolution *answer = &found->resolution;

	return resolved->resolution.node == answer->node && resolved->resolution.file == answer->file &&
	       resolved->resolution.ambiguous == answer->ambiguous &&
	       resolved->resolution.guessed == answer->guessed &&
	       resolved->resolution.generated == answer->generated &&
	       resolved->target.file == found->site.file &&
	       resolved->target.folder == found->site.folder &&
	       strcmp(resolved->include.spelling, include->spelling) == 0;
}

int gb_walker_keep_answer(uint32_t *out, gb_walker *walker, gb_instruction *instruction,
                          const gb_include *include, const gb_found_include *found)
{
	gb_walked_file *file;

	GB_TRY(gb_walker_grow(walker));
	file = &walker->files.items[include->includer];
	for (*out = instruction->next - 1; *out != GB_NONE;
	     *out = file->resolutions.items[*out].next - 1)
		if (is_same_answer(&file->resolutions.items[*out], include, found))
			return GB_OK;
	*out = (uint32_t)file->resolutions.count;
	GB_TRY(GB_PUSH(&file->resolutions, (gb_resolved_include){.directive = instruction->directive,
	                                                         .next = instruction->next,
	                                                         .include = *include,
	                                                         .resolution = found->resolution,
	                                                         .target = found->site}));
	instruction->next = *out + 1;
	return GB_OK;
}

int gb_walker_resolve(uint32_t *out, gb_walker *walker, gb_instruction *instruction,
                      const gb_include *include, const char *folder)
{
	gb_resolved_include *resolutions = walker->files.items[include->includer].resolutions.items;
	gb_found_include found = {.resolution = {.node = GB_NONE, .file = GB_NONE}};

	for (*out = instruction->next - 1; *out != GB_NONE; *out = resolutions[*out].next - 1) {
		const gb_include *known = &resolutions[*out].include;

		if (known->spelling == include->spelling && known->flags == include->flags &&
		    resolutions[*out].folder == folder &&
		    (known->search == include->search ||
		     gb_searches_agree(known->search, include->search,
		                       resolutions[*out].resolution.searched)))
			return GB_OK;
	}
	if ((include->flags & GB_INCLUDE_COMPUTED) == 0)
		GB_TRY(gb_build_files_resolve(&found, &walker->build, include,
		                              (gb_include_site){NULL, folder}));
	GB_TRY(gb_walker_keep_answer(out, walker, instruction, include, &found));
	resolutions = walker->files.items[include->includer].resolutions.items;
	resolutions[*out].include = *include;
	resolutions[*out].resolution.searched = found.resolution.searched;
	resolutions[*out].folder = folder;
	resolutions[*out].seems_generated = found.seems_generated;
	return GB_OK;
}

void gb_walked_file_forget(gb_walked_file *file)
{
	gb_program_release(&file->program);
	file->first_forced = 0;
	GB_RELEASE(&file->visits);
	GB_RELEASE(&file->resolutions);
}

void gb_kept_walk_release(gb_kept_walk *walk)
{
	free(walk->links);
	walk->links = NULL;
	GB_RELEASE(&walk->users);
}

/*
 * A walk preprocesses one root file as a compiler would, but over programs (preprocess/program.h)
 * in place of text. It keeps a stack of open files and a stack of open #ifs, and records as steps
 * each file that it enters and each include that it follows.
 *
 *     a.c:  #define FAST        h.h:  #ifdef FAST
 *           #include "h.h"            #include "fast.h"
 *                                     #elif __has_include(<zlib.h>)
 *     b.c:  #include "h.h"            #include "zip.h"
 *                                     #endif
 *
 * The walk of a.c enters h.h and follows "fast.h". That of b.c cannot know whether zlib is
 * installed, so it follows "zip.h" and marks the step unsure. An include that is only ever followed
 * in unsure branches becomes a conditional edge, and a macro set in one is unsure too.
 *
 * A file that the build has put on disk is entered too, but is no node: the repository files that
 * it includes count as includes of the repository file below it on the stack.
 *
 * Programs leave out the macros that nothing has tested so far. If a walk tests one of those, it
 * may have gone wrong, so it is repeated with programs that have it.
 */
#include "source/live_graph/walker.h"

#include "source/database.h"
#include "source/live_graph/branches.h"
#include "source/live_graph/frames.h"
#include "source/live_graph/presets.h"
#include "source/live_graph/sharing.h"
#include "util/path.h"
#include "util/text.h"

/* An #if being read. */
typedef struct gb_branching {
	gb_truth taken;
	bool outer_unsure;
	size_t doubt; /* the mark of its present branch, or GB_NO_DOUBT */
} branching;

static void note_unread(gb_walker *self, const gb_include *include, const gb_found_include *found)
{
	if (found->resolution.node == GB_NONE ||
	    (include->flags & (GB_INCLUDE_MODULE | GB_INCLUDE_EMBED)) != 0)
		return;
	gb_walker_add_effects(
	    self, gb_frames_top(self),
	    (gb_walk_effects){.lacks_header = found->seems_generated, .left_repository = true});
}

/* A member of a unity source is read once those before it have been. */
static void end_unity_source(gb_walker *self)
{
	while (self->branchings.count > 0)
		gb_frames_end_doubt(self, &self->branchings.items[--self->branchings.count].doubt);
	while (self->frames.count > 1)
		gb_frames_leave(self);
}

/* To Doxygen, included files only lend their macros to the root, and header units not even those.
 */
static bool is_worth_entering(const gb_walker *self, const gb_include *include)
{
	const gb_frame *root = self->frames.items;

	return !gb_walker_is_doxygens(self) ||
	       ((include->flags & GB_INCLUDE_MODULE) == 0 &&
	        root->at < self->files.items[root->file].program.tests_end);
}

/* Makes the step of an include, and says where it leads. */
static int take_step(gb_found_include *out, gb_walker *self, gb_instruction *instruction,
                     const gb_include *include, bool unsure)
{
	const gb_frame *present = gb_frames_top(self);
	const gb_resolved_include *known;
	uint32_t resolved;

	if (present->built != NULL) {
		*out = (gb_found_include){.resolution = {.node = GB_NONE, .file = GB_NONE}};
		if ((include->flags & GB_INCLUDE_COMPUTED) == 0)
			GB_TRY(gb_build_files_resolve(out, &self->build, include,
			                              (gb_include_site){present->built, present->folder}));
		GB_TRY(gb_walker_grow(self));
		if (out->resolution.file != GB_NONE)
			return gb_frames_lend(
			    self, present->origin,
			    (gb_lent_include){out->resolution.file,
			                      gb_live_file_name(self->live, out->resolution.file), unsure});
		return present->built->is_wrapper && out->resolution.node != GB_NONE
		           ? gb_frames_lend(self, present->origin,
		                            (gb_lent_include){out->resolution.node,
		                                              include->spelling[0] == '/'
		                                                  ? gb_path_basename(include->spelling)
		                                                  : include->spelling,
		                                              unsure})
		           : GB_OK;
	}
	GB_TRY(gb_walker_resolve(&resolved, self, instruction, include, present->folder));
	known = &self->files.items[include->includer].resolutions.items[resolved];
	*out = (gb_found_include){known->resolution, known->target, known->seems_generated};
	if ((gb_walker_is_doxygens(self) && self->frames.count > 1) ||
	    (known->target.file != NULL && known->target.file->is_wrapper))
		return GB_OK;
	return GB_PUSH(&self->steps,
	               (gb_walker_step){include->includer, resolved * 2 + (unsure || present->unsure)});
}

/* Returns 1 if the file needs no reading. */
static int pass_over(gb_walker *self, const gb_found_include *found)
{
	int linked;

	if (found->site.folder != NULL)
		GB_TRY(gb_sharing_forbid(self, found->resolution.file));
	GB_TRY(linked = gb_sharing_link(self, found->resolution.file));
	if (linked == 1 || !gb_frames_is_guarded(self, found->resolution.file))
		return linked;
	gb_frames_top(self)->is_shareable = false;
	return 1;
}

/* `unsure` is about its name. */
static int follow_include(gb_walker *self, gb_instruction *instruction, const gb_include *include,
                          bool unsure, gb_error *err)
{
	const bool once = gb_walker_is_doxygens(self) || (include->flags & GB_INCLUDE_IMPORT) != 0;
	gb_instruction *origin =
	    gb_frames_top(self)->built != NULL ? gb_frames_top(self)->origin : instruction;
	gb_found_include found;
	gb_frame next;
	int entered;
	int passed = 0;

	GB_TRY(take_step(&found, self, instruction, include, unsure));
	gb_walker_add_effects(self, gb_frames_top(self),
	                      (gb_walk_effects){.searched = found.resolution.searched});
	gb_frames_top(self)->is_shareable &= (include->flags & GB_INCLUDE_MODULE) == 0;
	if (origin == NULL && found.resolution.file == self->frames.items[0].file) {
		end_unity_source(self);
		return GB_OK;
	}
	if (found.site.file == NULL && found.resolution.file == GB_NONE) {
		/* A revision may well lack a member of today's unity source. */
		if (origin != NULL)
			note_unread(self, include, &found);
		return GB_OK;
	}
	if (found.site.file == NULL)
		GB_TRY(passed = pass_over(self, &found));
	if (passed == 1 || !is_worth_entering(self, include))
		return GB_OK;
	next = (gb_frame){.file = found.site.file != NULL ? include->includer : found.resolution.file,
	                  .built = found.site.file,
	                  .origin = origin,
	                  .folder = found.site.folder,
	                  .doubt = unsure ? gb_macros_start_doubt(&self->macros) : GB_NO_DOUBT};
	GB_TRY(entered = gb_frames_enter(self, next, once, err));
	gb_frames_top(self)->is_shareable &= entered == 1;
	for (size_t i = 0; entered == 0 && next.built != NULL && i < next.built->lent.count; i++)
		GB_TRY(gb_frames_lend(self, origin, next.built->lent.items[i]));
	return GB_OK;
}

/* Gives an include the name that its macros spell, if they spell one. */
static int expand_name(gb_include *include, gb_walker *self)
{
	gb_tokens *tokens = &self->evaluator.tokens;
	gb_buf *name = &self->evaluator.name;
	gb_arena pasted = {0};
	bool angled = false;
	int rc;

	tokens->count = 0;
	rc = gb_macros_expand(tokens, &self->macros, include->spelling, &pasted);
	if (rc >= 0 && gb_tokens_header_name(name, &angled, tokens->items, tokens->count) > 0) {
		include->flags ^= GB_INCLUDE_COMPUTED | (angled ? GB_INCLUDE_ANGLED : 0U);
		include->spelling = name->failed ? NULL : gb_table_intern(&self->texts, name->data);
		rc = GB_ALLOCATED(include->spelling);
	}
	gb_arena_release(&pasted);
	return rc == GB_ENOMEM ? rc : gb_sharing_note_tests(self);
}

static bool doxygen_skips_include(const gb_include *include)
{
	return (include->flags & GB_INCLUDE_NEXT) != 0 || gb_ends_with(include->spelling, ".tlb") ||
	       gb_ends_with(include->spelling, ".dll") || gb_ends_with(include->spelling, ".exe");
}

static int read_include(gb_walker *self, gb_instruction *instruction, gb_error *err)
{
	gb_include include = {gb_frames_top(self)->file, instruction->text,
	                      instruction->flags | self->exactness, self->search};
	int rc;

	if (gb_walker_is_doxygens(self) && doxygen_skips_include(&include))
		return GB_OK;
	if ((include.flags & GB_INCLUDE_COMPUTED) == 0 ||
	    (gb_walker_is_doxygens(self) && !self->live->options->doxygen.expands_macros))
		return follow_include(self, instruction, &include, false, err);
	GB_TRY(expand_name(&include, self));
	GB_TRY(gb_branch_report_limit(self));
	GB_TRY(follow_include(self, instruction, &include, false, err));
	if ((include.flags & GB_INCLUDE_COMPUTED) == 0)
		return GB_OK;
	/* The name is unknown, but the last of several unsure definitions gives one that it may be. */
	self->macros.hopeful = true;
	rc = expand_name(&include, self);
	self->macros.hopeful = self->macros.cut_short = false;
	return rc < 0 || (include.flags & GB_INCLUDE_COMPUTED) != 0
	           ? rc
	           : follow_include(self, instruction, &include, true, err);
}

static int read_branch(gb_walker *self, const gb_instruction *branch)
{
	branching *open;
	gb_truth truth = GB_FALSE;
	gb_truth entered;

	if (branch->kind == GB_DIRECTIVE_IF)
		GB_TRY(GB_PUSH(&self->branchings,
		               (branching){GB_FALSE, gb_frames_top(self)->unsure, GB_NO_DOUBT}));
	open = &self->branchings.items[self->branchings.count - 1];
	gb_frames_end_doubt(self, &open->doubt);
	if (open->taken != GB_TRUE)
		GB_TRY(gb_branch_test(&truth, self, branch));
	entered = gb_truth_and(truth, gb_truth_not(open->taken));
	open->taken = gb_truth_or(open->taken, truth);
	gb_frames_top(self)->unsure = open->outer_unsure || entered == GB_UNSURE;
	if (entered == GB_UNSURE)
		open->doubt = gb_macros_start_doubt(&self->macros);
	if (entered == GB_FALSE)
		gb_frames_top(self)->at = branch->next;
	return GB_OK;
}

/* Doxygen keeps a macro's first definition, and hides a header's guard from those who include it.
 */
static bool doxygen_skips_define(const gb_walker *self, const gb_instruction *define)
{
	return gb_macros_defined(&self->macros, define->symbol) == GB_TRUE ||
	       (self->frames.count > 1 && define->flags == GB_DEFINE_OF_GUARD);
}

static void read_define(gb_walker *self, const gb_instruction *define)
{
	if (gb_walker_is_doxygens(self) && doxygen_skips_define(self, define))
		return;
	if (define->flags == GB_DEFINE_OF_GUARD && !gb_frames_top(self)->unsure) {
		gb_frame_state(self, gb_frames_top(self))->guard = define->symbol;
		gb_macros_set_guard(&self->macros, define->symbol, define->text);
	} else {
		gb_macros_set(&self->macros, define->symbol, define->text, false);
	}
}

static int read_instruction(gb_walker *self, gb_error *err)
{
	gb_frame *present = gb_frames_top(self);
	gb_instruction *instruction = &present->instructions[present->at++];

	switch ((gb_directive_kind)instruction->kind) {
	case GB_DIRECTIVE_INCLUDE:
		return read_include(self, instruction, err);
	case GB_DIRECTIVE_IF:
	case GB_DIRECTIVE_ELIF:
		return read_branch(self, instruction);
	case GB_DIRECTIVE_ENDIF:
		present->unsure = self->branchings.items[--self->branchings.count].outer_unsure;
		gb_frames_end_doubt(self, &self->branchings.items[self->branchings.count].doubt);
		break;
	case GB_DIRECTIVE_DEFINE:
		read_define(self, instruction);
		break;
	case GB_DIRECTIVE_UNDEF:
		gb_macros_set(&self->macros, instruction->symbol, NULL, false);
		break;
	case GB_DIRECTIVE_PUSH_MACRO:
		gb_macros_push(&self->macros, instruction->symbol);
		break;
	case GB_DIRECTIVE_POP_MACRO:
		if (!gb_walker_is_doxygens(self))
			gb_macros_pop(&self->macros, instruction->symbol);
		break;
	case GB_DIRECTIVE_ONCE:
		gb_frame_state(self, present)->once = true;
		break;
	case GB_DIRECTIVE_CODE:
		break;
	}
	return GB_OK;
}

static int read_on(gb_walker *self, gb_error *err)
{
	if (gb_frames_top(self)->at < gb_frames_top(self)->count)
		return read_instruction(self, err);
	if (self->frames.count > 1)
		GB_TRY(gb_sharing_end_file(self));
	gb_frames_leave(self);
	return GB_OK;
}

/* Reads on until only `depth` files are open. */
static int read_files(gb_walker *self, size_t depth, gb_error *err)
{
	while (self->frames.count > depth)
		GB_TRY(read_on(self, err));
	return GB_OK;
}

static int force_include(gb_walker *self, uint32_t root, const char *spelling, gb_error *err)
{
	const gb_include include = {root, spelling, GB_INCLUDE_FORCED | self->exactness, self->search};
	gb_instruction forced = {.directive = GB_NONE, .next = self->files.items[root].first_forced};
	int rc = follow_include(self, &forced, &include, false, err);

	if (rc >= 0)
		rc = read_files(self, 1, err);
	self->files.items[root].first_forced = forced.next;
	return rc;
}

/* What the compiler reads before the root's first line. */
static int read_prelude(gb_walker *self, uint32_t root, const gb_compilation *compilation,
                        gb_error *err)
{
	gb_build_file *unity;

	for (size_t i = 0; i < compilation->flag_count; i++)
		if (compilation->flags[i].kind == GB_FLAG_FORCED_INCLUDE)
			GB_TRY(force_include(self, root, compilation->flags[i].value, err));
	if (compilation->unity == NULL)
		return GB_OK;
	GB_TRY(gb_build_files_load(&unity, &self->build, compilation->unity));
	return gb_frames_enter(
	    self,
	    (gb_frame){.file = root, .built = unity, .folder = unity->folder, .doubt = GB_NO_DOUBT},
	    false, err);
}

static int start_run(gb_walker *self, uint32_t root, const gb_compilation *compilation)
{
	const char *path = gb_live_file_name(self->live, root);
	gb_ids *context = &self->preset_starts;

	gb_macros_start_run(&self->macros);
	self->lacks_header = self->left_repository = self->runs_away = false;
	self->reentries = self->recursions = 0;
	self->root = root;
	self->compilation = compilation;
	self->search = compilation != NULL ? compilation->search : NULL;
	self->exactness =
	    compilation != NULL && strcmp(compilation->path, path) == 0 ? GB_INCLUDE_EXACT : 0U;
	GB_TRY(gb_presets_start_run(self, path, compilation));
	GB_TRY(GB_PUSH(context, self->exactness | self->kind));
	return gb_table_add(&self->sharing.context, &self->sharing.contexts, context->items,
	                    context->count * sizeof *context->items);
}

static int run_once(gb_walker *self, uint32_t root, const gb_compilation *compilation,
                    gb_error *err)
{
	GB_TRY(start_run(self, root, compilation));
	GB_TRY(gb_frames_enter(self, (gb_frame){.file = root, .doubt = GB_NO_DOUBT},
	                       gb_walker_is_doxygens(self), err));
	gb_frames_top(self)->is_shareable = false;
	if (compilation != NULL && self->exactness != 0)
		GB_TRY(read_prelude(self, root, compilation, err));
	GB_TRY(read_files(self, 0, err));
	return self->lacks_header ? gb_sharing_note_lack(self) : GB_OK;
}

int gb_walker_init(gb_walker *walker, gb_live_files *live)
{
	const gb_strings *options = &live->options->defines;

	walker->live = walker->build.live = live;
	walker->sharing.is_on = walker->macros.lists_consulted = !gb_walker_is_doxygens(walker) &&
	                                                         !live->options->is_default_build &&
	                                                         !live->options->shares_no_walks;
	walker->implied.texts = walker->language.texts = &walker->texts;
	for (size_t i = 0; i < options->count; i++) {
		const char *definition = gb_macro_from_option(&walker->arena, options->items[i]);

		GB_TRY(GB_ALLOCATED(definition));
		GB_TRY(GB_PUSH(&walker->definitions, (gb_flag){GB_FLAG_DEFINE, definition}));
	}
	return gb_predefine_from_definitions(&walker->implied, &walker->definitions);
}

static int run_compilations(gb_walker *walker, uint32_t root, gb_error *err)
{
	const gb_database *database =
	    gb_walker_is_doxygens(walker) ? NULL : walker->live->options->database;
	const char *path = gb_live_file_name(walker->live, root);
	const gb_compilation *entries;
	size_t count;

	if (database == NULL)
		return run_once(walker, root, NULL, err);
	count = gb_database_find(&entries, database, path);
	for (size_t i = 0; i < count; i++)
		GB_TRY(run_once(walker, root, &entries[i], err));
	return count > 0 ? (int)count
	                 : run_once(walker, root, gb_database_nearest(database, path), err);
}

/* Stops before the file's end, or as soon as a frame is unshareable. Returns 1 if none was. */
static int run_shared(gb_walker *walker, uint32_t id, gb_error *err)
{
	const gb_kept_walk walk = walker->walks.items[id];

	walker->kind = (gb_root_kind)walk.kind;
	GB_TRY(start_run(walker, walk.root, walk.compilation));
	GB_TRY(
	    gb_frames_enter(walker, (gb_frame){.file = walk.file, .doubt = GB_NO_DOUBT}, false, err));
	while (gb_frames_top(walker)->is_shareable &&
	       (walker->frames.count > 1 || walker->frames.items->at < walker->frames.items->count))
		GB_TRY(read_on(walker, err));
	if (walker->lacks_header)
		GB_TRY(gb_sharing_note_lack(walker));
	return gb_sharing_is_possible(walker);
}

/*
 * A run that finds an omitted macro to matter, or retires a shared walk, may have gone astray, even
 * into an error.
 */
static int run_until_sure(gb_walker *walker, int (*run)(gb_walker *, uint32_t, gb_error *),
                          uint32_t subject, gb_error *err)
{
	for (unsigned attempt = 1;;) {
		const uint64_t misses = walker->macros.misses;
		const uint64_t retirements = walker->sharing.retirements;
		int rc;

		walker->steps.count = walker->links.count = 0;
		walker->frames.count = walker->branchings.count = 0;
		rc = run(walker, subject, err);
		if (rc == GB_ENOMEM || walker->macros.failed)
			return GB_ENOMEM;
		if (walker->macros.misses != misses)
			gb_macros_count_attempt(&walker->macros, attempt++);
		else if (walker->sharing.retirements == retirements)
			return rc;
	}
}

int gb_walker_run(gb_walker *walker, uint32_t root, gb_error *err)
{
	return run_until_sure(walker, run_compilations, root, err);
}

int gb_walker_repeat(gb_walk_effects *out, gb_walker *walker, uint32_t id, gb_error *err)
{
	int rc;

	GB_TRY(rc = run_until_sure(walker, run_shared, id, err));
	*out = walker->frames.items->effects;
	return rc;
}

void gb_walker_release(gb_walker *walker)
{
	gb_ids *const lists[] = {&walker->links,         &walker->free_walks,      &walker->unlinked,
	                         &walker->stale,         &walker->filled,          &walker->found,
	                         &walker->preset_starts, &walker->sharing.retiring};

	for (size_t i = 0; i < walker->files.count; i++) {
		gb_walked_file_forget(&walker->files.items[i]);
		GB_RELEASE(&walker->files.items[i].shared);
	}
	for (size_t i = 0; i < walker->walks.count; i++)
		gb_kept_walk_release(&walker->walks.items[i]);
	for (size_t i = 0; i < GB_COUNT_OF(lists); i++)
		GB_RELEASE(lists[i]);
	GB_RELEASE(&walker->walks);
	gb_table_release(&walker->sharing.contexts);
	GB_RELEASE(&walker->sharing.uses);
	GB_RELEASE(&walker->sharing.testers);
	GB_RELEASE(&walker->files);
	GB_RELEASE(&walker->steps);
	GB_RELEASE(&walker->implied.flags);
	GB_RELEASE(&walker->language.flags);
	gb_build_files_release(&walker->build);
	gb_table_release(&walker->warnings);
	GB_RELEASE(&walker->definitions);
	GB_RELEASE(&walker->presets);
	gb_id_map_release(&walker->preset_lists);
	GB_RELEASE(&walker->frames);
	GB_RELEASE(&walker->branchings);
	gb_macros_release(&walker->macros);
	gb_evaluator_release(&walker->evaluator);
	gb_table_release(&walker->texts);
	gb_arena_release(&walker->arena);
}

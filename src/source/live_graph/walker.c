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
 * Programs leave out the macros that nothing has tested so far. If a walk tests one of those, it
 * may have gone wrong, so it is repeated with programs that have it.
 */
#include "source/live_graph/walker.h"

#include "source/database.h"
#include "source/flags.h"
#include "source/language.h"
#include "util/path.h"
#include "util/text.h"

enum {
	/* Bounds the work on files without a guard that include each other or themselves. */
	MOST_ENTRIES = 64
};

/* A file being read. */
typedef struct gb_walker_frame {
	gb_instruction *instructions;
	uint32_t count;
	uint32_t at;
	uint32_t file;
	bool unsure; /* of the present branch; each file starts sure */
} frame;

/* An #if being read. */
typedef struct gb_branching {
	gb_truth taken;
	bool outer_unsure;
} branching;

static const gb_source_options *options_of(const gb_walker *self)
{
	return self->live->options;
}

static bool is_doxygens(const gb_walker *self)
{
	return gb_source_options_are_doxygens(options_of(self));
}

static const gb_scan *scan_of(const gb_walker *self, uint32_t file)
{
	return gb_live_file_at(self->live, file)->blob.scan;
}

static frame *top(const gb_walker *self)
{
	return &self->frames.items[self->frames.count - 1];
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

static int prepare_program(gb_walker *self, uint32_t node, gb_error *err)
{
	gb_walked_file *file = &self->files.items[node];
	gb_program program;
	int rc;

	if (file->program.scan != NULL && gb_program_is_complete(&file->program, &self->macros))
		return GB_OK;
	GB_TRY(gb_live_files_load(self->live, node, err));
	rc = gb_program_make(&program, scan_of(self, node), &self->macros);
	if (rc >= 0)
		swap_program(file, &program);
	gb_program_release(&program);
	return rc;
}

static int enter_file(gb_walker *self, uint32_t node, bool once, gb_error *err)
{
	gb_walked_file *file = &self->files.items[node];

	if (file->run != self->macros.run) {
		GB_TRY(prepare_program(self, node, err));
		GB_TRY(GB_PUSH(&self->steps, (gb_walker_step){node, GB_NONE}));
		file->run = self->macros.run;
		file->entries = 0;
	} else if (once || file->once || file->entries == MOST_ENTRIES ||
	           gb_macros_defined(&self->macros, file->program.guard) == GB_TRUE) {
		return GB_OK;
	}
	file->once = once;
	file->entries++;
	return GB_PUSH(&self->frames, (frame){.file = node,
	                                      .instructions = file->program.instructions.items,
	                                      .count = (uint32_t)file->program.instructions.count});
}

static bool is_same_answer(const gb_resolved_include *resolved, const gb_include *include,
                           const gb_resolution *answer)
{
	return resolved->resolution.node == answer->node && resolved->resolution.file == answer->file &&
	       resolved->resolution.ambiguous == answer->ambiguous &&
	       resolved->resolution.guessed == answer->guessed &&
	       resolved->resolution.generated == answer->generated &&
	       strcmp(resolved->include.spelling, include->spelling) == 0;
}

static bool seems_generated(const gb_resolved_include *resolved)
{
	const char *spelling = resolved->include.spelling;

	if (resolved->resolution.file != GB_NONE || resolved->resolution.node == GB_NONE ||
	    (resolved->include.flags & (GB_INCLUDE_MODULE | GB_INCLUDE_EMBED)) != 0)
		return false;
	if ((resolved->include.flags & GB_INCLUDE_ANGLED) != 0 &&
	    strcasestr(gb_path_basename(spelling), "config") == NULL)
		return false;
	return !gb_is_system_header(spelling, strlen(spelling));
}

static int add_resolution(uint32_t *out, gb_walker *self, gb_instruction *instruction,
                          const gb_include *include)
{
	gb_resolved_include resolved = {.directive = instruction->directive,
	                                .next = instruction->next,
	                                .include = *include,
	                                .resolution = {.node = GB_NONE, .file = GB_NONE}};
	gb_walked_file *file;

	if ((include->flags & GB_INCLUDE_COMPUTED) == 0)
		GB_TRY(gb_live_files_resolve(&resolved.resolution, self->live, include));
	resolved.seems_generated = options_of(self)->database != NULL && seems_generated(&resolved);
	GB_TRY(gb_walker_grow(self));
	file = &self->files.items[include->includer];
	for (*out = resolved.next - 1; *out != GB_NONE; *out = file->resolutions.items[*out].next - 1) {
		if (is_same_answer(&file->resolutions.items[*out], include, &resolved.resolution)) {
			file->resolutions.items[*out].include = *include;
			file->resolutions.items[*out].seems_generated = resolved.seems_generated;
			return GB_OK;
		}
	}
	*out = (uint32_t)file->resolutions.count;
	GB_TRY(GB_PUSH(&file->resolutions, resolved));
	instruction->next = *out + 1;
	return GB_OK;
}

static int find_resolution(uint32_t *out, gb_walker *self, gb_instruction *instruction,
                           const gb_include *include)
{
	const gb_resolved_include *resolutions = self->files.items[include->includer].resolutions.items;

	for (*out = instruction->next - 1; *out != GB_NONE; *out = resolutions[*out].next - 1) {
		const gb_include *known = &resolutions[*out].include;

		if (known->search == include->search && known->spelling == include->spelling &&
		    known->flags == include->flags)
			return GB_OK;
	}
	return add_resolution(out, self, instruction, include);
}

/* To Doxygen, included files only lend their macros to the root. */
static bool is_worth_entering(const gb_walker *self)
{
	const frame *root = self->frames.items;

	return !is_doxygens(self) || root->at < self->files.items[root->file].program.tests_end;
}

static int follow_include(gb_walker *self, gb_instruction *instruction, const gb_include *include,
                          gb_error *err)
{
	const bool once = is_doxygens(self) || (include->flags & GB_INCLUDE_IMPORT) != 0;
	uint32_t resolved;
	uint32_t file;

	GB_TRY(find_resolution(&resolved, self, instruction, include));
	if (!is_doxygens(self) || self->frames.count == 1)
		GB_TRY(GB_PUSH(&self->steps,
		               (gb_walker_step){include->includer, resolved * 2 + top(self)->unsure}));
	file = self->files.items[include->includer].resolutions.items[resolved].resolution.file;
	self->lacks_header |=
	    self->files.items[include->includer].resolutions.items[resolved].seems_generated;
	return file != GB_NONE && is_worth_entering(self) ? enter_file(self, file, once, err) : GB_OK;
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
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static bool doxygen_skips_include(const gb_include *include)
{
	return (include->flags & GB_INCLUDE_NEXT) != 0 || gb_ends_with(include->spelling, ".tlb") ||
	       gb_ends_with(include->spelling, ".dll") || gb_ends_with(include->spelling, ".exe");
}

static int read_include(gb_walker *self, gb_instruction *instruction, gb_error *err)
{
	gb_include include = {top(self)->file, instruction->text, instruction->flags, self->search};

	if (is_doxygens(self) && doxygen_skips_include(&include))
		return GB_OK;
	if ((include.flags & GB_INCLUDE_COMPUTED) != 0 &&
	    (!is_doxygens(self) || options_of(self)->doxygen.expands_macros))
		GB_TRY(expand_name(&include, self));
	return follow_include(self, instruction, &include, err);
}

/* A <header> that the repository lacks may or may not be installed. */
static int has_include(gb_truth *out, void *context, const char *name, unsigned flags)
{
	gb_walker *self = context;
	const gb_include include = {top(self)->file, name, flags, self->search};
	gb_resolution resolution;

	GB_TRY(gb_live_files_resolve(&resolution, self->live, &include));
	if (resolution.exists || gb_is_standard_header(name, strlen(name)))
		*out = GB_TRUE;
	else
		*out = resolution.ambiguous || (flags & GB_INCLUDE_ANGLED) != 0 ? GB_UNSURE : GB_FALSE;
	return gb_walker_grow(self);
}

/* A generated header sets neither reserved names nor those that some command line sets. */
static bool may_be_generated(void *context, const char *name, size_t size)
{
	return name[0] != '_' && !gb_database_sets_macro(options_of(context)->database, name, size);
}

static int evaluate(gb_truth *out, gb_walker *self, const gb_instruction *branch)
{
	const bool is_guard = (branch->flags & GB_IF_GUARD) != 0;
	const gb_environment environment = {
	    .macros = &self->macros,
	    .has_include = is_doxygens(self) ? NULL : has_include,
	    .may_be_defined = self->lacks_header && !is_guard ? may_be_generated : NULL,
	    .context = self,
	    .calls_are_zero = is_doxygens(self),
	    .words_are_names = is_doxygens(self) && options_of(self)->doxygen.version < 10902};

	if (branch->flags == 0)
		return gb_evaluate(out, &self->evaluator, branch->text, &environment);
	*out = gb_is_defined(&environment, branch->text, strlen(branch->text));
	return GB_OK;
}

static int test(gb_truth *out, gb_walker *self, const gb_instruction *branch)
{
	if (branch->symbol != GB_NONE && (!self->lacks_header || (branch->flags & GB_IF_GUARD) != 0))
		*out = gb_macros_defined(&self->macros, branch->symbol);
	else if (branch->flags == 0 && strcmp(branch->text, "1") == 0)
		*out = GB_TRUE;
	else
		GB_TRY(evaluate(out, self, branch));
	if ((branch->flags & GB_IF_UNDEFINED) != 0)
		*out = gb_truth_not(*out);
	if (*out == GB_UNSURE && is_doxygens(self))
		*out = GB_FALSE;
	return GB_OK;
}

static int read_branch(gb_walker *self, const gb_instruction *branch)
{
	branching *open;
	gb_truth truth = GB_FALSE;
	gb_truth entered;

	if (branch->kind == GB_DIRECTIVE_IF)
		GB_TRY(GB_PUSH(&self->branchings, (branching){GB_FALSE, top(self)->unsure}));
	open = &self->branchings.items[self->branchings.count - 1];
	if (open->taken != GB_TRUE)
		GB_TRY(test(&truth, self, branch));
	entered = gb_truth_and(truth, gb_truth_not(open->taken));
	open->taken = gb_truth_or(open->taken, truth);
	top(self)->unsure = open->outer_unsure || entered == GB_UNSURE;
	if (entered == GB_FALSE)
		top(self)->at = branch->next;
	return GB_OK;
}

/* Doxygen keeps a macro's first definition, and hides a header's guard from those who include it.
 */
static bool doxygen_skips_define(const gb_walker *self, const gb_instruction *define)
{
	return gb_macros_defined(&self->macros, define->symbol) == GB_TRUE ||
	       (self->frames.count > 1 && define->flags == GB_DEFINE_OF_GUARD);
}

static int read_instruction(gb_walker *self, gb_error *err)
{
	frame *present = top(self);
	gb_instruction *instruction = &present->instructions[present->at++];

	switch ((gb_directive_kind)instruction->kind) {
	case GB_DIRECTIVE_INCLUDE:
		return read_include(self, instruction, err);
	case GB_DIRECTIVE_IF:
	case GB_DIRECTIVE_ELIF:
		return read_branch(self, instruction);
	case GB_DIRECTIVE_ENDIF:
		present->unsure = self->branchings.items[--self->branchings.count].outer_unsure;
		break;
	case GB_DIRECTIVE_DEFINE:
		if (!is_doxygens(self) || !doxygen_skips_define(self, instruction))
			gb_macros_set(&self->macros, instruction->symbol, instruction->text, present->unsure);
		break;
	case GB_DIRECTIVE_UNDEF:
		gb_macros_set(&self->macros, instruction->symbol, NULL, present->unsure);
		break;
	case GB_DIRECTIVE_PUSH_MACRO:
	case GB_DIRECTIVE_POP_MACRO:
		break;
	case GB_DIRECTIVE_ONCE:
		self->files.items[present->file].once = true;
		break;
	}
	return GB_OK;
}

/* Reads on until only `depth` files are open. */
static int read_files(gb_walker *self, size_t depth, gb_error *err)
{
	while (self->frames.count > depth) {
		if (top(self)->at < top(self)->count)
			GB_TRY(read_instruction(self, err));
		else
			self->frames.count--;
	}
	return GB_OK;
}

static int set_macro(gb_walker *self, const char *text, gb_truth defined)
{
	uint32_t symbol;

	GB_TRY(gb_macros_symbol(&symbol, &self->macros, text));
	gb_macros_set(&self->macros, symbol,
	              defined != GB_FALSE ? text + gb_identifier_size(text) : NULL,
	              defined == GB_UNSURE);
	return GB_OK;
}

static int define_all(gb_walker *self, const gb_strings *definitions)
{
	for (size_t i = 0; i < definitions->count; i++)
		GB_TRY(set_macro(self, definitions->items[i], GB_TRUE));
	return GB_OK;
}

/* Nothing says whether a .h that no translation unit reaches is C or C++. */
static int define_language(gb_walker *self, const char *path, const gb_compilation *compilation)
{
	const gb_file_type *type = gb_file_type_of(path);
	const bool is_open = type == NULL || (type->language == GB_LANGUAGE_C && !type->unit);
	const bool is_told = compilation != NULL && (is_open || strcmp(compilation->path, path) == 0);
	const gb_language language = is_told ? compilation->language
	                             : type  ? type->language
	                                     : GB_LANGUAGE_C;

	self->predefined.count = 0;
	GB_TRY(gb_predefine_language(&self->predefined, language,
	                             compilation != NULL ? compilation->standard : NULL));
	GB_TRY(define_all(self, &self->predefined));
	return is_open && !is_told ? set_macro(self, "__cplusplus", GB_UNSURE) : GB_OK;
}

static int force_include(gb_walker *self, uint32_t root, const char *spelling, gb_error *err)
{
	const gb_include include = {root, spelling, GB_INCLUDE_FORCED, self->search};
	gb_instruction forced = {.directive = GB_NONE, .next = self->files.items[root].first_forced};
	const int rc = follow_include(self, &forced, &include, err);

	self->files.items[root].first_forced = forced.next;
	return rc < 0 ? rc : read_files(self, 1, err);
}

static int run_once(gb_walker *self, uint32_t root, const gb_compilation *compilation,
                    gb_error *err)
{
	const char *path = gb_live_file_name(self->live, root);
	const size_t flag_count = compilation != NULL ? compilation->flag_count : 0;

	gb_macros_start_run(&self->macros);
	self->lacks_header = false;
	self->search = compilation != NULL ? compilation->search : NULL;
	if (!is_doxygens(self))
		GB_TRY(define_language(self, path, compilation));
	for (size_t i = 0; i < flag_count; i++)
		if (compilation->flags[i].kind != GB_FLAG_FORCED_INCLUDE)
			GB_TRY(set_macro(self, compilation->flags[i].value,
			                 gb_truth_of(compilation->flags[i].kind == GB_FLAG_DEFINE)));
	GB_TRY(define_all(self, &self->definitions));
	GB_TRY(enter_file(self, root, is_doxygens(self), err));
	for (size_t i = 0; i < flag_count; i++)
		if (compilation->flags[i].kind == GB_FLAG_FORCED_INCLUDE &&
		    strcmp(compilation->path, path) == 0)
			GB_TRY(force_include(self, root, compilation->flags[i].value, err));
	return read_files(self, 0, err);
}

int gb_walker_init(gb_walker *walker, gb_live_files *live)
{
	const gb_strings *options = &live->options->defines;

	walker->live = live;
	for (size_t i = 0; i < options->count; i++) {
		const char *definition = gb_macro_from_option(&walker->arena, options->items[i]);

		GB_TRY(GB_ALLOCATED(definition));
		GB_TRY(GB_PUSH(&walker->definitions, definition));
	}
	return GB_OK;
}

static int run_compilations(gb_walker *walker, uint32_t root, gb_error *err)
{
	const gb_database *database = is_doxygens(walker) ? NULL : options_of(walker)->database;
	const char *path = gb_live_file_name(walker->live, root);
	const gb_compilation *entries;
	size_t count;

	walker->steps.count = walker->frames.count = walker->branchings.count = 0;
	if (database == NULL)
		return run_once(walker, root, NULL, err);
	count = gb_database_find(&entries, database, path);
	for (size_t i = 0; i < count; i++)
		GB_TRY(run_once(walker, root, &entries[i], err));
	return count > 0 ? GB_OK : run_once(walker, root, gb_database_nearest(database, path), err);
}

/* A run that finds an omitted macro to matter may have gone astray, even into an error. */
int gb_walker_run(gb_walker *walker, uint32_t root, gb_error *err)
{
	for (unsigned attempt = 1;; attempt++) {
		const uint64_t misses = walker->macros.misses;
		const int rc = run_compilations(walker, root, err);

		if (rc == GB_ENOMEM || walker->macros.failed)
			return GB_ENOMEM;
		if (walker->macros.misses == misses)
			return rc;
		gb_macros_count_attempt(&walker->macros, attempt);
	}
}

void gb_walked_file_forget(gb_walked_file *file)
{
	gb_program_release(&file->program);
	file->first_forced = 0;
	GB_RELEASE(&file->visits);
	GB_RELEASE(&file->resolutions);
}

void gb_walker_release(gb_walker *walker)
{
	for (size_t i = 0; i < walker->files.count; i++) {
		gb_walked_file_forget(&walker->files.items[i]);
		GB_RELEASE(&walker->files.items[i].steps);
	}
	GB_RELEASE(&walker->files);
	GB_RELEASE(&walker->steps);
	GB_RELEASE(&walker->predefined);
	GB_RELEASE(&walker->definitions);
	GB_RELEASE(&walker->frames);
	GB_RELEASE(&walker->branchings);
	gb_macros_release(&walker->macros);
	gb_evaluator_release(&walker->evaluator);
	gb_table_release(&walker->texts);
	gb_arena_release(&walker->arena);
}

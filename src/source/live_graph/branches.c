#include "source/live_graph/branches.h"

#include "source/database.h"
#include "source/language.h"
#include "source/live_graph/frames.h"
#include "source/live_graph/sharing.h"
#include "source/macro_kinds.h"

#include <string.h>

int gb_branch_report_limit(gb_walker *self)
{
	if (!self->macros.cut_short)
		return GB_OK;
	self->macros.cut_short = false;
	return gb_frames_warn(self, gb_frames_top(self),
	                      "has macros that expand past the limit; what depends on them is unknown");
}

/* A <header> that the repository lacks may or may not be installed. */
static int has_include(gb_truth *out, void *context, const char *name, unsigned flags)
{
	gb_walker *self = context;
	const gb_include include = {gb_frames_top(self)->file, name, flags | self->exactness,
	                            self->search};
	gb_found_include found;

	GB_TRY(gb_build_files_resolve(
	    &found, &self->build, &include,
	    (gb_include_site){gb_frames_top(self)->built, gb_frames_top(self)->folder}));
	gb_walker_add_effects(self, gb_frames_top(self),
	                      (gb_walk_effects){.searched = found.resolution.searched});
	if (found.resolution.exists || gb_is_standard_header(name, strlen(name)))
		*out = GB_TRUE;
	else
		*out = found.resolution.ambiguous || found.resolution.generated ||
		               (flags & GB_INCLUDE_ANGLED) != 0
		           ? GB_UNSURE
		           : GB_FALSE;
	return gb_walker_grow(self);
}

/* Nobody else sets a macro that some command line sets, and a generated header no reserved one. */
static bool may_be_defined(void *context, uint32_t symbol)
{
	gb_walker *self = context;
	const gb_database *database = self->live->options->database;
	const char *name = gb_table_key(&self->macros.names, symbol);
	uint8_t kind = self->macros.symbols.items[symbol].kind;
	bool always;
	bool after_outside;

	if (kind == 0)
		kind = self->macros.symbols.items[symbol].kind = gb_macro_kind(name);
	if ((gb_macro_mark(kind) & self->settled_marks) != 0)
		return false;
	always = gb_macro_may_be_predefined(kind, &self->macros, false);
	after_outside = always || gb_macro_may_be_predefined(kind, &self->macros, true);
	if ((!after_outside && name[0] == '_') ||
	    (database != NULL && gb_database_sets_macro(database, name)))
		return false;
	if (!after_outside)
		gb_sharing_test_lack(self);
	gb_frames_top(self)->is_shareable &= always == after_outside;
	return (self->left_repository ? after_outside : always) ||
	       (self->lacks_header && name[0] != '_');
}

static bool has_open_macros(const gb_walker *self, const gb_instruction *branch)
{
	return !gb_walker_is_doxygens(self) && (branch->flags & GB_IF_GUARD) == 0;
}

static int evaluate(gb_truth *out, gb_walker *self, const gb_instruction *branch)
{

	const gb_environment environment = {
	    .macros = &self->macros,
	    .has_include = gb_walker_is_doxygens(self) ? NULL : has_include,
	    .may_be_defined = has_open_macros(self, branch) ? may_be_defined : NULL,
	    .context = self,
	    .calls_are_zero = gb_walker_is_doxygens(self),
	    .true_is_name = gb_walker_is_doxygens(self),
	    .words_are_names =
	        gb_walker_is_doxygens(self) && self->live->options->doxygen.version < 10903};

	if (branch->flags == 0)
		GB_TRY(gb_evaluate(out, &self->evaluator, branch->text, &environment));
	else
		*out = gb_is_defined(&environment, branch->text, strlen(branch->text));
	return gb_branch_report_limit(self);
}

static bool tests_own_guard(const gb_walker *self, const gb_instruction *branch)
{
	const gb_frame *open = gb_frames_top(self);

	return open->built == NULL && branch == open->instructions &&
	       branch->symbol == self->files.items[open->file].program.guard &&
	       branch[1].kind == GB_DIRECTIVE_DEFINE && branch[1].flags == GB_DEFINE_OF_GUARD;
}

int gb_branch_test(gb_truth *out, gb_walker *self, const gb_instruction *branch)
{
	if (self->sharing.is_on && branch->symbol != GB_NONE && !tests_own_guard(self, branch))
		GB_TRY(GB_PUSH(&self->macros.consulted, branch->symbol));
	if (branch->flags == 0 && strcmp(branch->text, "1") == 0)
		*out = GB_TRUE;
	else if (gb_frames_top(self)->blind)
		*out = GB_UNSURE;
	else if (gb_macros_mentioned(&self->macros, branch->symbol))
		*out = gb_macros_defined(&self->macros, branch->symbol);
	else if (branch->symbol != GB_NONE)
		*out = has_open_macros(self, branch) && may_be_defined(self, branch->symbol) ? GB_UNSURE
		                                                                             : GB_FALSE;
	else
		GB_TRY(evaluate(out, self, branch));
	if ((branch->flags & GB_IF_UNDEFINED) != 0)
		*out = gb_truth_not(*out);
	if (*out == GB_UNSURE && gb_walker_is_doxygens(self))
		*out = GB_FALSE;
	return gb_sharing_note_tests(self);
}

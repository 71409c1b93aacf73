#include "source/live_graph/presets.h"

#include "source/preprocess/lexer.h"
#include "source/standards.h"
#include "source/toolchain_macros.h"

#include <string.h>

/* A macro as a run starts with it. A list of them ends with the symbol GB_NONE. */
typedef struct gb_preset {
	uint32_t symbol;
	const char *definition;
	bool unsure;
} preset;

/* Runs start from few different lists, so each is looked up once. Returns 1 if `key` is new. */
static int find_presets(uint32_t *first, gb_walker *self, const void *key, size_t size)
{
	*first = gb_id_map_get(&self->preset_lists, key, size);
	if (*first != GB_NONE)
		return 0;
	*first = (uint32_t)self->presets.count;
	return gb_id_map_put(&self->preset_lists, key, size, *first) < 0 ? GB_ENOMEM : 1;
}

static int add_presets(gb_walker *self, const gb_flag *flags, size_t count)
{
	for (size_t i = 0; i < count && flags[i].kind != GB_FLAG_FORCED_INCLUDE; i++) {
		const char *text = flags[i].value;
		preset macro = {.definition = flags[i].kind != GB_FLAG_UNDEFINE
		                                  ? text + gb_identifier_size(text)
		                                  : NULL,
		                .unsure = flags[i].kind == GB_FLAG_MAY_DEFINE};

		GB_TRY(gb_macros_symbol(&macro.symbol, &self->macros, text));
		GB_TRY(GB_PUSH(&self->presets, macro));
	}
	return GB_PUSH(&self->presets, (preset){.symbol = GB_NONE});
}

static int set_presets(gb_walker *self, uint32_t first)
{
	for (const preset *macro = &self->presets.items[first]; macro->symbol != GB_NONE; macro++)
		gb_macros_set(&self->macros, macro->symbol, macro->definition, macro->unsure);
	return GB_PUSH(&self->preset_starts, first);
}

/* `flags` last as long as the walker. */
static int set_macros(gb_walker *self, const gb_flag *flags, size_t count)
{
	const uintptr_t key[] = {(uintptr_t)flags, count};
	uint32_t first;
	int is_new;

	GB_TRY(is_new = find_presets(&first, self, key, sizeof key));
	if (is_new == 1)
		GB_TRY(add_presets(self, flags, count));
	return set_presets(self, first);
}

/* Nothing says whether a .h that no translation unit reaches is C or C++. */
static gb_run_language language_of(const gb_source_options *options, const char *path,
                                   const gb_compilation *compilation)
{
	const gb_file_type *type = gb_file_type_of(path);
	const bool is_open = type == NULL || (type->language == GB_LANGUAGE_C && !type->unit);
	const bool is_told = compilation != NULL && (is_open || strcmp(compilation->path, path) == 0);
	static const gb_dialect silent = {0};

	if (is_open && !is_told && options->is_default_build)
		return (gb_run_language){options->headers_are_cxx ? GB_LANGUAGE_CXX : GB_LANGUAGE_C, false,
		                         &silent};
	return (gb_run_language){is_told ? compilation->language
	                         : type  ? type->language
	                                 : GB_LANGUAGE_C,
	                         is_open && !is_told,
	                         compilation != NULL ? &compilation->dialect : &silent};
}

static int define_language(gb_walker *self, gb_run_language run)
{
	const gb_dialect *said = run.dialect;
	const uintptr_t key[] = {run.language,        run.is_open,       (uintptr_t)said->standard,
	                         said->is_known,      said->microsoft,   said->defaults_to_cxx14,
	                         said->old_cplusplus, said->early_cxx23, said->extended,
	                         said->exceptions,    said->rtti};
	uint32_t first;
	int is_new;

	GB_TRY(is_new = find_presets(&first, self, key, sizeof key));
	if (is_new == 1) {
		gb_flags *flags = &self->language.flags;

		flags->count = 0;
		GB_TRY(gb_predefine_language(&self->language, run.language, run.dialect));
		if (run.is_open)
			GB_TRY(GB_PUSH(flags, (gb_flag){GB_FLAG_MAY_DEFINE, "__cplusplus"}));
		GB_TRY(add_presets(self, flags->items, flags->count));
	}
	return set_presets(self, first);
}

/* The list is long, so equal commands share it. A false preset before it holds its marks. */
static int define_profile(gb_walker *self, gb_run_language run)
{
	const gb_toolchain *toolchain = self->live->options->toolchain;
	const gb_dialect *said = run.dialect;
	const uintptr_t key[] = {run.language,
	                         run.is_open,
	                         (uintptr_t)said->standard,
	                         (uintptr_t)said->named_platform,
	                         (uintptr_t)said->switched,
	                         said->is_tuned,
	                         said->extended,
	                         said->exceptions,
	                         said->rtti};
	uint32_t first;
	int is_new;
	int marks;

	self->settled_marks = 0;
	if (toolchain == NULL || (toolchain->is_built_in && !self->live->options->is_default_build))
		return GB_OK;
	GB_TRY(is_new = find_presets(&first, self, key, sizeof key));
	if (is_new == 1) {
		self->language.flags.count = 0;
		GB_TRY(marks = gb_predefine_profile(&self->language, toolchain, run));
		GB_TRY(GB_PUSH(&self->presets, (preset){.symbol = (uint32_t)marks}));
		GB_TRY(add_presets(self, self->language.flags.items, self->language.flags.count));
	}
	self->settled_marks = (uint8_t)self->presets.items[first].symbol;
	return set_presets(self, first + 1);
}

/* A profile that fits takes the place of what is inferred about the compiler. */
static int predefine(gb_walker *self, const char *path, const gb_compilation *compilation)
{
	const gb_run_language run = language_of(self->live->options, path, compilation);
	const size_t inferred = run.dialect->predefined_count;

	GB_TRY(define_profile(self, run));
	if (self->settled_marks != 0)
		return compilation != NULL ? set_macros(self, compilation->flags + inferred,
		                                        compilation->flag_count - inferred)
		                           : GB_OK;
	GB_TRY(define_language(self, run));
	return compilation != NULL
	           ? set_macros(self, compilation->flags, compilation->flag_count)
	           : set_macros(self, self->implied.flags.items, self->implied.flags.count);
}

int gb_presets_start_run(gb_walker *self, const char *path, const gb_compilation *compilation)
{
	self->preset_starts.count = 0;
	if (!gb_source_options_are_doxygens(self->live->options))
		GB_TRY(predefine(self, path, compilation));
	return set_macros(self, self->definitions.items, self->definitions.count);
}

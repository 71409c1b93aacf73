#include "trim/effects.h"

#include "git/repo.h"
#include "source/macro_kinds.h"
#include "trim/macro_calls.h"
#include "util/path.h"
#include "util/text.h"

#include <string.h>

/* Functions that a library calls by name for the types that it is given. */
#define HOOKS                                                                                      \
	"swap begin end get hash_value qHash PrintTo to_json from_json format_as serialize "           \
	"tag_invoke "                                                                                  \
	"AbslHashValue AbslStringify Absl*Flag make_error_* intrusive_ptr_*"
#define CONFIGURING_HEADERS "*config* *stdafx* *pch.* *precomp*"

static void set_effect(gb_file_traits *traits, gb_trim_doubt effect, const char *name)
{
	if (traits->effect != GB_TRIM_SURE)
		return;
	traits->effect = effect;
	traits->effect_name = name;
}

static bool defines_type(const gb_symbols *self, uint32_t symbol, uint32_t file)
{
	const gb_symbol *found = &self->symbols.items[symbol];

	for (size_t i = 0; i < found->provisions.count; i++) {
		const gb_provision *one = &found->provisions.items[i];
		const gb_declaration *declaration =
		    &self->project->files[one->file].names->declarations[one->declaration];

		if ((file == GB_NONE || one->file == file) &&
		    (declaration->kind == GB_DECLARED_CLASS || declaration->kind == GB_DECLARED_ENUM) &&
		    (declaration->flags & (GB_DECLARED_DEFINITION | GB_DECLARED_SPECIALIZATION)) ==
		        GB_DECLARED_DEFINITION)
			return true;
	}
	return false;
}

/* Appends the classes and enums of the project that a text names. */
static int list_types(gb_ids *out, gb_symbols *self, const char *text)
{
	uint32_t id;
	int more;

	while ((more = gb_symbols_next_phrase(&id, self, &text)) > 0) {
		const gb_phrase *phrase = &self->phrases.items[id];

		for (uint32_t i = 0; i < phrase->count && !phrase->is_in_std; i++)
			if (self->symbols.items[gb_phrase_parts(self, phrase)[i]].is_type &&
			    defines_type(self, gb_phrase_parts(self, phrase)[i], GB_NONE))
				GB_TRY(GB_PUSH(out, gb_phrase_parts(self, phrase)[i]));
	}
	return more;
}

/* What is used without being named goes with the types that it is for; or else with everyone. */
static int index_operator(gb_symbols *self, gb_ids *types, uint32_t file, uint32_t index)
{
	const gb_declaration *declaration = &self->project->files[file].names->declarations[index];

	types->count = 0;
	GB_TRY(list_types(types, self, declaration->name));
	/* A plain member, or a function of a namespace, is needed only by those who name it. */
	if (gb_is_out_of_line(declaration) && !gb_starts_with(declaration->name, "std::") &&
	    (types->count == 0 ||
	     (declaration->type[0] != '\0' && strchr(declaration->name, '<') == NULL))) {
		size_t size;
		const char *word = gb_declared_word(&size, declaration);
		uint32_t symbol;

		GB_TRY(gb_symbols_add(&symbol, self, word, size));
		return gb_symbols_provide(self, symbol, file, index,
		                          types->count == 0 ? GB_PROVIDES_NAME : GB_PROVIDES_OPERATOR);
	}
	if (types->count == 0)
		GB_TRY(list_types(types, self, declaration->signature));
	for (size_t i = 0; i < types->count; i++)
		if (defines_type(self, types->items[i], file))
			return GB_OK;
	for (size_t i = 0; i < types->count; i++)
		GB_TRY(gb_symbols_provide(self, types->items[i], file, index, GB_PROVIDES_OPERATOR));
	if (types->count == 0 &&
	    (declaration->flags & (GB_DECLARED_OPERATOR | GB_DECLARED_SPECIALIZATION)) != 0 &&
	    strstr(declaration->name, "\"\"") == NULL)
		set_effect(&self->files[file], GB_TRIM_OPERATOR, NULL);
	return GB_OK;
}

/* Whether an object of a class of this name may have a constructor or a destructor to run. */
static bool runs_code(const gb_symbols *self, const gb_symbol *type)
{
	for (size_t i = 0; i < type->provisions.count; i++) {
		const gb_provision owner = type->provisions.items[i];
		const gb_names *names = self->project->files[owner.file].names;

		for (uint32_t at = owner.declaration + 1;
		     at < names->declaration_count &&
		     names->declarations[at].line <= names->declarations[owner.declaration].last_line;
		     at++) {
			const gb_declaration *member = &names->declarations[at];
			const uint32_t held = gb_table_find_string(&self->names, member->type);

			if (member->parent == owner.declaration &&
			    (member->kind == GB_DECLARED_BASE ||
			     (member->kind == GB_DECLARED_FUNCTION && member->type[0] == '\0') ||
			     (member->kind == GB_DECLARED_VARIABLE &&
			      !self->project->files[owner.file].is_read_as_c && held != GB_NONE &&
			      self->symbols.items[held].is_class)))
				return true;
		}
	}
	return false;
}

/* Of a type that names no class of the project: an outside library's, or an alias of a class. */
static bool may_be_class(const gb_symbols *self, const char *type)
{
	const char *word = type + (gb_starts_with(type, "const ") ? strlen("const ") : 0);
	const uint32_t id = gb_table_find(&self->names, word, gb_identifier_size(word));
	const gb_symbol *symbol = id != GB_NONE ? &self->symbols.items[id] : NULL;

	for (size_t i = 0; symbol != NULL && i < symbol->provisions.count; i++) {
		const gb_provision one = symbol->provisions.items[i];
		const char *meant =
		    self->project->files[one.file].names->declarations[one.declaration].type;
		const uint32_t other = gb_table_find(&self->names, meant, gb_identifier_size(meant));

		if (other != GB_NONE && strchr(meant, '*') == NULL &&
		    runs_code(self, &self->symbols.items[other]))
			return true;
	}
	return strstr(word, "::") != NULL && !gb_starts_with(word, "std::") &&
	       (symbol == NULL || symbol->provisions.count == 0);
}

/* A library that can also be compiled apart defines such a macro as nothing. */
static bool means_inline(const gb_symbols *self, const char *name)
{
	const uint32_t id =
	    strstr(name, "INLINE") != NULL ? gb_table_find_string(&self->names, name) : GB_NONE;

	return id != GB_NONE && !self->symbols.items[id].is_switch;
}

/* Whether a definition gives the linker something, or runs code when the program starts. */
static int has_effect(gb_symbols *self, gb_ids *types, const gb_trim_file *file,
                      const gb_declaration *declaration)
{
	const char *pointer = strrchr(declaration->type, '*');
	const gb_mention *mentions = &file->names->mentions[declaration->first_mention];
	const bool is_function = declaration->kind == GB_DECLARED_FUNCTION;
	bool is_shared = (declaration->flags & (GB_DECLARED_STATIC | GB_DECLARED_INLINE)) != 0;

	/* A full specialization has no parameters, and is a definition like any other. */
	if ((declaration->flags & GB_DECLARED_DEFINITION) == 0 ||
	    (declaration->flags & GB_DECLARED_CONSTEXPR) != 0 || declaration->parameters[0] != '\0')
		return false;
	if ((declaration->flags & GB_DECLARED_EXTERN) != 0 ||
	    (!is_function && !file->is_read_as_c && gb_list_fits("struct class", declaration->type)))
		return true;
	for (uint32_t i = 0; i < declaration->mention_count; i++) {
		const char *name = mentions[i].name;

		if ((mentions[i].flags & GB_MENTION_IN_ATTRIBUTE) != 0 &&
		    gb_list_fits("*structor* *section* used", name))
			return true;
		if (is_function ? mentions[i].line <= declaration->line &&
		                      gb_list_fits("CTOR *_CTOR *STRUCTOR", name)
		                : strcmp(name, "new") == 0)
			return true;
		if (mentions[i].line <= declaration->line && strstr(name, "CONSTEXPR") != NULL)
			return false;
		if (!is_function && (mentions[i].flags & GB_MENTION_CALLED) != 0 &&
		    !gb_list_fits("std::* *_cast [A-Z]*_C", name))
			return true;
		is_shared |= mentions[i].line <= declaration->line && means_inline(self, name);
	}
	if (is_function)
		return !is_shared;
	types->count = 0;
	if (pointer == NULL)
		GB_TRY(list_types(types, self, declaration->type));
	if (pointer == NULL && types->count == 0 && !file->is_read_as_c &&
	    may_be_class(self, declaration->type))
		return true;
	for (size_t i = 0; i < types->count; i++)
		if (runs_code(self, &self->symbols.items[types->items[i]]))
			return true;
	/* Only C++ keeps a constant to its unit. */
	return !is_shared && (file->is_read_as_c ||
	                      strstr(pointer != NULL ? pointer : declaration->type, "const") == NULL);
}

static void read_switches(gb_symbols *self, gb_file_traits *traits, const gb_preamble *preamble)
{
	for (const char *const *name = preamble->switches; name != NULL && *name != NULL; name++) {
		const uint32_t symbol = gb_table_find_string(&self->names, *name);

		if (gb_list_fits(
		        "_*_SOURCE _*_BITS __STDC_* _GLIBCXX_* _LIBCPP_* _CRT_* _USE_* _REENTRANT NDEBUG",
		        *name)) {
			traits->configures = true;
			set_effect(traits, GB_TRIM_EFFECT, *name);
		} else if (symbol == GB_NONE || !self->symbols.items[symbol].is_mentioned) {
			traits->loose_switch = *name;
		}
	}
}

static bool declares_something(const gb_trim_file *file)
{
	for (uint32_t i = 0; i < file->names->declaration_count; i++) {
		const gb_declaration *one = &file->names->declarations[i];

		if (one->kind != GB_DECLARED_NAMESPACE &&
		    (file->preamble.guard == NULL || strcmp(one->name, file->preamble.guard) != 0))
			return true;
	}
	return false;
}

static int find_effects(gb_symbols *self, gb_ids *types, uint32_t file)
{
	const gb_trim_file *read = &self->project->files[file];
	const gb_names *names = read->names;
	gb_file_traits *traits = &self->files[file];
	const char *macro = gb_find_hiding_macro(self, file);

	traits->configures =
	    (read->preamble.flags & GB_PREAMBLE_EFFECT) != 0 ||
	    gb_list_fits(CONFIGURING_HEADERS, gb_path_basename(gb_trim_name(self->project, file)));
	if ((read->preamble.flags & GB_PREAMBLE_ALWAYS_KEPT) != 0)
		set_effect(traits, GB_TRIM_MARKED, NULL);
	if ((read->preamble.flags & GB_PREAMBLE_EFFECT) != 0)
		set_effect(traits, GB_TRIM_EFFECT, "#pragma or #undef");
	read_switches(self, traits, &read->preamble);
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];
		const bool is_function = one->kind == GB_DECLARED_FUNCTION;
		int found = 0;

		if (one->kind == GB_DECLARED_VARIABLE && (one->flags & GB_DECLARED_INLINE) != 0 &&
		    !gb_is_top_level(names, one) && !gb_is_in_template(names, one))
			GB_TRY(found = has_effect(self, types, read, one));
		if (found > 0)
			set_effect(traits, GB_TRIM_EFFECT, one->name);
		if (!gb_is_top_level(names, one))
			continue;
		if ((one->flags & (GB_DECLARED_OPERATOR | GB_DECLARED_SPECIALIZATION)) != 0 ||
		    gb_is_out_of_line(one) || (is_function && gb_list_fits(HOOKS, one->name)))
			GB_TRY(index_operator(self, types, file, i));
		if (is_function || one->kind == GB_DECLARED_VARIABLE)
			GB_TRY(found = has_effect(self, types, read, one));
		if (found > 0 || one->kind == GB_DECLARED_USING_NAMESPACE)
			set_effect(traits, GB_TRIM_EFFECT, found > 0 ? one->name : "using namespace");
	}
	if (macro != NULL)
		set_effect(traits, GB_TRIM_EFFECT, macro);
	if (names->is_partial)
		set_effect(traits, GB_TRIM_UNREAD, NULL);
	/* Such a file is there for its checks or instantiations. */
	if ((read->preamble.flags & GB_PREAMBLE_ACTIVE) != 0 && !declares_something(read))
		set_effect(traits, GB_TRIM_EFFECT, NULL);
	return gb_index_macro_namespaces(self, file);
}

static int mark_computed(gb_symbols *self)
{
	const gb_trim_project *project = self->project;
	const uint32_t count = gb_graph_size(project->graph);
	gb_table named = {0};
	bool has_computed = false;
	int rc = GB_OK;

	for (uint32_t file = 0, id; file < count; file++) {
		const gb_preamble *preamble = &project->files[file].preamble;

		for (uint32_t i = 0; i < preamble->include_count; i++)
			has_computed |= (preamble->includes[i].flags & GB_INCLUDE_COMPUTED) != 0;
		for (const char *const *name = preamble->named_files; name != NULL && *name != NULL; name++)
			GB_STEP(gb_table_add(&id, &named, *name, strlen(*name)));
	}
	for (uint32_t file = 0; has_computed && file < count; file++)
		self->files[file].may_be_computed =
		    gb_table_find_string(&named, gb_path_basename(gb_trim_name(project, file))) != GB_NONE;
done:
	gb_table_release(&named);
	return rc;
}

int gb_effects_find(gb_symbols *self)
{
	const uint32_t count = gb_graph_size(self->project->graph);
	gb_ids types = {0};
	int rc = GB_OK;

	for (uint32_t file = 0; file < count && rc == GB_OK; file++)
		if (self->project->files[file].includers.count > 0)
			rc = find_effects(self, &types, file);
	GB_RELEASE(&types);
	GB_TRY(rc);
	GB_TRY(gb_index_std_aliases(self));
	return mark_computed(self);
}

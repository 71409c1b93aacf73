#include "trim/symbols.h"

#include "git/repo.h"
#include "source/language.h"
#include "source/macro_kinds.h"
#include "source/preprocess/token.h"
#include "util/text.h"

#include <string.h>

/* Patterns, for gb_list_fits(). */
#define BUILT_IN                                                                                   \
	"__*__ __builtin_* __has_* __is_* __sync_* __atomic_* __cplusplus __asm __typeof __attribute " \
	"__declspec __pragma __cdecl __stdcall __forceinline _Pragma _Generic _Static_assert _Atomic " \
	"_Align?? _Noreturn asm bool true false nullptr this new delete *_cast typeid decltype "       \
	"typeof "                                                                                      \
	"alignas alignof static_assert thread_local override final restrict concept co_* wchar_t "     \
	"char8_t char16_t char32_t and or not xor std NDEBUG"

int gb_symbols_add(uint32_t *out, gb_symbols *self, const char *text, size_t size)
{
	const int added = gb_table_add(out, &self->names, text, size);

	if (added <= 0)
		return added;
	return GB_PUSH(&self->symbols, (gb_symbol){0});
}

static int add_phrase(uint32_t *out, gb_symbols *self, const char *text, size_t size)
{
	const gb_standard_names *standard = &self->project->standard;
	const int added = gb_table_add(out, &self->spellings, text, size);
	gb_phrase phrase = {.first = (uint32_t)self->parts.count};

	if (added <= 0)
		return added;
	text = gb_table_key(&self->spellings, *out);
	text += strspn(text, ":");
	phrase.is_in_std = gb_starts_with(text, "std::");
	gb_buf_truncate(&self->text, 0);
	gb_buf_puts(&self->text, "std::");
	gb_buf_puts(&self->text, text);
	for (size_t more = 0; more < 2; more++) {
		phrase.standard[more] = gb_standard_name_find(standard, text, more);
		phrase.standard_if_used[more] =
		    gb_standard_name_find(standard, gb_buf_text(&self->text), more);
	}
	for (; *text != '\0'; text += strspn(text, ":"), phrase.count++) {
		const size_t word = strcspn(text, ":");
		uint32_t symbol;

		GB_TRY(gb_symbols_add(&symbol, self, text, word));
		GB_TRY(GB_PUSH(&self->parts, symbol));
		text += word;
	}
	return GB_PUSH(&self->phrases, phrase);
}

int gb_symbols_next_phrase(uint32_t *out, gb_symbols *symbols, const char **text)
{
	const char *start = *text;
	const char *end;

	while (*start != '\0' && (!gb_is_identifier_byte(*start) || gb_is_digit(*start)))
		start += GB_MAX(gb_identifier_size(start), 1U);
	for (end = start + gb_identifier_size(start);
	     gb_starts_with(end, "::") && gb_is_identifier_byte(end[2]);)
		end += 2 + gb_identifier_size(end + 2);
	*text = end;
	if (end == start)
		return 0;
	GB_TRY(add_phrase(out, symbols, start, (size_t)(end - start)));
	return 1;
}

int gb_symbols_phrases_of(const uint32_t **out, gb_symbols *symbols, gb_provision place)
{
	const gb_declaration *declaration = gb_provided(symbols, place);
	const char *texts[] = {declaration->type, declaration->signature, declaration->parameters};
	const size_t first = symbols->phrase_lists.count + 1;
	uint32_t *known;

	GB_TRY(GB_RESIZE(&symbols->first_phrase, symbols->declaration_count));
	known = &symbols->first_phrase.items[gb_number_of_provided(symbols, place)];
	for (size_t i = 0; *known == 0 && i < GB_COUNT_OF(texts);) {
		uint32_t id = GB_NONE;

		GB_TRY(gb_symbols_next_phrase(&id, symbols, &texts[i]));
		GB_TRY(GB_PUSH(&symbols->phrase_lists, id));
		i += id == GB_NONE;
	}
	*known = *known != 0 ? *known : (uint32_t)first;
	*out = &symbols->phrase_lists.items[*known - 1];
	return GB_OK;
}

uint32_t gb_symbol_named_by(const gb_symbols *symbols, uint32_t file, uint32_t declaration)
{
	const uint32_t *declared = symbols->files[file].declared;

	if (declared != NULL && declared[declaration] != GB_NONE)
		return declared[declaration];
	return gb_table_find_string(
	    &symbols->names, symbols->project->files[file].names->declarations[declaration].name);
}

static bool is_type(const gb_declaration *declaration)
{
	return declaration->kind == GB_DECLARED_CLASS || declaration->kind == GB_DECLARED_ENUM ||
	       declaration->kind == GB_DECLARED_ALIAS;
}

int gb_symbols_provide(gb_symbols *self, uint32_t symbol, uint32_t file, uint32_t declaration,
                       gb_provision_role role)
{
	gb_provision provision = {.file = file, .declaration = declaration, .role = (uint8_t)role};

	provision.is_macro = gb_provided(self, provision)->kind == GB_DECLARED_MACRO;
	return GB_PUSH(&self->symbols.items[symbol].provisions, provision);
}

static int index_declaration(gb_symbols *self, uint32_t file, uint32_t index)
{
	const gb_trim_file *read = &self->project->files[file];
	const gb_declaration *declaration = &read->names->declarations[index];
	const bool is_namespace = declaration->kind == GB_DECLARED_NAMESPACE;
	/* In C, the types and enumerators within a struct belong to the whole file. */
	const bool is_top =
	    (gb_is_top_level(read->names, declaration) && !gb_is_out_of_line(declaration)) ||
	    (!self->files[file].is_cxx &&
	     (is_type(declaration) || declaration->kind == GB_DECLARED_ENUMERATOR));
	const bool is_forward =
	    is_namespace || (is_type(declaration) && declaration->kind != GB_DECLARED_ALIAS &&
	                     (declaration->flags & GB_DECLARED_DEFINITION) == 0 &&
	                     strchr(declaration->parameters, '=') == NULL);
	size_t size;
	const char *word = gb_declared_word(&size, declaration);
	uint32_t id;
	gb_symbol *symbol;

	self->files[file].declared[index] = GB_NONE;
	if (size == 0)
		return GB_OK;
	GB_TRY(gb_symbols_add(&id, self, word, size));
	if (word == declaration->name && word[size] == '\0')
		self->files[file].declared[index] = id;
	symbol = &self->symbols.items[id];
	symbol->is_type |= is_type(declaration);
	symbol->is_namespace |= is_namespace;
	symbol->is_class |= is_type(declaration) && declaration->kind != GB_DECLARED_ALIAS;
	symbol->is_value |= is_top && (declaration->kind == GB_DECLARED_VARIABLE ||
	                               declaration->kind == GB_DECLARED_ENUMERATOR ||
	                               declaration->kind == GB_DECLARED_USING);
	symbol->is_macro |= declaration->kind == GB_DECLARED_MACRO;
	symbol->is_code |= declaration->kind != GB_DECLARED_MACRO && is_top && !is_namespace;
	symbol->is_in_std |= is_top && !is_namespace &&
	                     (declaration->flags & GB_DECLARED_SPECIALIZATION) == 0 &&
	                     gb_is_in_std(read->names, declaration);
	return gb_symbols_provide(self, id, file, index,
	                          !is_top      ? GB_PROVIDES_MEMBER
	                          : is_forward ? GB_PROVIDES_FORWARD
	                                       : GB_PROVIDES_NAME);
}

static bool shows_cxx(const gb_names *names)
{
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];

		if (one->branch == GB_NONE &&
		    (one->kind == GB_DECLARED_NAMESPACE || (one->flags & GB_DECLARED_TEMPLATE) != 0 ||
		     (one->kind == GB_DECLARED_CLASS &&
		      (one->flags & (GB_DECLARED_STRUCT | GB_DECLARED_UNION)) == 0)))
			return true;
	}
	for (uint32_t i = 0; i < names->mention_count; i++)
		if (names->mentions[i].branch == GB_NONE &&
		    (names->mentions[i].flags & GB_MENTION_IN_MACRO) == 0 &&
		    gb_starts_with(names->mentions[i].name, "std::"))
			return true;
	return false;
}

static int index_file(gb_symbols *self, uint32_t file)
{
	const gb_trim_file *read = &self->project->files[file];
	const gb_names *names = read->names;
	const gb_file_type *type = gb_file_type_of(gb_trim_name(self->project, file));
	gb_file_traits *traits = &self->files[file];

	traits->first_declaration = self->declaration_count;
	self->declaration_count += names->declaration_count;
	traits->is_cxx = !read->is_read_as_c &&
	                 (type == NULL || type->language != GB_LANGUAGE_C || shows_cxx(names));
	GB_TRY(GB_ALLOCATED(traits->mentions = gb_arena_alloc(&self->arena, names->mention_count,
	                                                      sizeof *traits->mentions)));
	for (uint32_t i = 0; i < names->mention_count; i++) {
		const char *name = names->mentions[i].name;
		const gb_phrase *phrase;

		GB_TRY(add_phrase(&traits->mentions[i], self, name, strlen(name)));
		phrase = &self->phrases.items[traits->mentions[i]];
		self->symbols.items[gb_phrase_parts(self, phrase)[0]].is_mentioned = true;
		traits->uses_std |= phrase->count == 1 && strcmp(name + strspn(name, ":"), "std") == 0;
	}
	for (const char *const *name = read->preamble.switches; name != NULL && *name != NULL; name++) {
		uint32_t id;

		GB_TRY(gb_symbols_add(&id, self, *name, strlen(*name)));
		self->symbols.items[id].is_switch = true;
	}
	if (read->includers.count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(traits->declared = gb_arena_alloc(&self->arena, names->declaration_count,
	                                                      sizeof *traits->declared)));
	for (uint32_t i = 0; i < names->declaration_count; i++)
		GB_TRY(index_declaration(self, file, i));
	return GB_OK;
}

int gb_symbols_index(gb_symbols *out, const gb_trim_project *project)
{
	const uint32_t count = gb_graph_size(project->graph);

	*out = (gb_symbols){.project = project};
	GB_TRY(GB_ALLOCATED(out->files = gb_calloc(count, sizeof *out->files)));
	for (uint32_t file = 0; file < count; file++) {
		gb_progress(gb_repo_runtime(project->repo), "indexing names", file, count);
		GB_TRY(index_file(out, file));
	}
	return GB_OK;
}

bool gb_stands_alone(const gb_symbols *symbols, uint32_t file)
{
	const gb_trim_file *read = &symbols->project->files[file];

	if (read->is_nested || (read->preamble.flags & GB_PREAMBLE_GUARDED) != 0)
		return !read->is_nested;
	/* It may be meant to be read again and again, or in one place. */
	return !read->is_placed && (read->preamble.flags & GB_PREAMBLE_UNDEFINES) == 0 &&
	       symbols->files[file].effect == GB_TRIM_SURE &&
	       gb_list_fits("*.h *.hh *.hpp *.hxx", gb_trim_name(symbols->project, file));
}

bool gb_is_built_in_word(const char *word)
{
	return gb_list_fits(BUILT_IN, word) &&
	       !gb_list_fits("__GLIBC* __UCLIBC* __BIONIC* __NEWLIB*", word);
}

void gb_symbols_release(gb_symbols *symbols)
{
	for (size_t i = 0; i < symbols->symbols.count; i++)
		GB_RELEASE(&symbols->symbols.items[i].provisions);
	gb_table_release(&symbols->names);
	GB_RELEASE(&symbols->symbols);
	gb_table_release(&symbols->spellings);
	GB_RELEASE(&symbols->phrases);
	GB_RELEASE(&symbols->parts);
	GB_RELEASE(&symbols->first_phrase);
	GB_RELEASE(&symbols->phrase_lists);
	free(symbols->files);
	gb_buf_release(&symbols->text);
	gb_arena_release(&symbols->arena);
}

#include "trim/macro_calls.h"

#include "source/macro_kinds.h"

/* Patterns, for gb_list_fits(). */
#define HARMLESS_MACROS "*NAMESPACE* *PRAGMA* *WARNING* *DIAGNOSTIC* *ASSERT* *DEPRECATED*"
#define HARMLESS_DECLARING_MACROS "Q_DECLARE_METATYPE Q_DECLARE_TYPEINFO Q_DECLARE_OPERATORS_*"
/* No use of these is recorded, so a macro of such a name may change any file. */
#define KEYWORDS                                                                                   \
	"private protected public class struct const volatile static inline extern register signed "   \
	"unsigned void char short int long float double for if return throw try catch noexcept "       \
	"constexpr explicit virtual typename"

/* Whether the body of some macro of this name has a name with one of the flags. */
static bool has_macro_with(const gb_symbols *self, const char *name, uint32_t flags)
{
	const uint32_t id = gb_table_find_string(&self->names, name);
	const gb_symbol *symbol = id != GB_NONE ? &self->symbols.items[id] : NULL;

	for (size_t i = 0; symbol != NULL && symbol->is_macro && i < symbol->provisions.count; i++) {
		const gb_names *names = self->project->files[symbol->provisions.items[i].file].names;
		const gb_declaration *macro = &names->declarations[symbol->provisions.items[i].declaration];

		for (uint32_t j = 0; macro->kind == GB_DECLARED_MACRO && j < macro->mention_count; j++)
			if ((names->mentions[macro->first_mention + j].flags & flags) != 0)
				return true;
	}
	return false;
}

/* Of a macro that stands where a declaration would. */
static bool may_declare(const gb_symbols *self, const gb_names *names, uint32_t index)
{
	const gb_mention *use = &names->mentions[index];

	if ((use->flags & GB_MENTION_CALLED) == 0)
		return has_macro_with(self, use->name, GB_MENTION_LOCAL | GB_MENTION_PASTED);
	if (gb_list_fits("*DECLARE* *DEFINE*", use->name))
		return !gb_list_fits(HARMLESS_DECLARING_MACROS, use->name);
	/* Its argument may be a declaration. */
	for (uint32_t i = index + 1; i < names->mention_count && names->mentions[i].line == use->line;
	     i++)
		if ((names->mentions[i].flags & (GB_MENTION_LOCAL | GB_MENTION_MAYBE_LOCAL)) != 0)
			return true;
	return !gb_list_fits(HARMLESS_MACROS, use->name);
}

/* Whether it changes words that are not followed, or is not named as it seems: `int NAME(a)();`. */
static bool hides_names(const gb_symbols *self, const gb_names *names,
                        const gb_declaration *declaration)
{
	if (declaration->kind == GB_DECLARED_MACRO)
		return *declaration->name >= 'a' && gb_list_fits(KEYWORDS, declaration->name);
	for (uint32_t i = 0;
	     declaration->kind == GB_DECLARED_FUNCTION && i < declaration->mention_count; i++) {
		const gb_mention *one = &names->mentions[declaration->first_mention + i];

		if (one->line > declaration->line || (one->flags & GB_MENTION_LOCAL) != 0)
			break;
		/* What seems to be its type may be a row of declarations. */
		if (one->line < declaration->line ? has_macro_with(self, one->name, GB_MENTION_LOCAL)
		                                  : (declaration->flags & GB_DECLARED_DEFINITION) == 0 &&
		                                        (one->flags & GB_MENTION_CALLED) != 0 &&
		                                        has_macro_with(self, one->name, GB_MENTION_PASTED))
			return true;
	}
	return has_macro_with(self, declaration->name, GB_MENTION_PASTED);
}

/* A macro that is called outside every class and function may declare or register anything. */
const char *gb_find_hiding_macro(const gb_symbols *self, uint32_t file)
{
	const gb_names *names = self->project->files[file].names;
	uint32_t next = 0;
	uint32_t covered = 0;

	for (uint32_t i = 0; i < names->mention_count; i++) {
		for (; next < names->declaration_count && names->declarations[next].first_mention < i;
		     next++)
			if (names->declarations[next].kind == GB_DECLARED_CLASS)
				covered = GB_MAX(covered, names->declarations[next].first_mention +
				                              names->declarations[next].mention_count);
		if ((names->mentions[i].flags & GB_MENTION_MAY_DECLARE) != 0 && i >= covered &&
		    may_declare(self, names, i))
			return names->mentions[i].name;
	}
	for (uint32_t i = 0; i < names->declaration_count; i++)
		if (gb_is_top_level(names, &names->declarations[i]) &&
		    hides_names(self, names, &names->declarations[i]))
			return names->declarations[i].name;
	return NULL;
}

static int provide_words_of(gb_symbols *self, gb_provision macro, gb_provision provision)
{
	const gb_names *names = self->project->files[macro.file].names;
	const gb_declaration *body = &names->declarations[macro.declaration];

	for (uint32_t i = 0; body->kind == GB_DECLARED_MACRO && i < body->mention_count; i++) {
		const gb_mention *word = &names->mentions[body->first_mention + i];
		const uint32_t id = gb_table_find_string(&self->names, word->name);
		gb_symbol *symbol = id != GB_NONE ? &self->symbols.items[id] : NULL;

		if (symbol == NULL || symbol->is_macro || symbol->is_code ||
		    (word->flags & (GB_MENTION_CALLED | GB_MENTION_IN_ATTRIBUTE)) != 0 ||
		    gb_is_in_signature(body, word->name))
			continue;
		symbol->is_namespace = true;
		GB_TRY(GB_PUSH(&symbol->provisions, provision));
	}
	return GB_OK;
}

int gb_index_macro_namespaces(gb_symbols *self, uint32_t file)
{
	const gb_names *names = self->project->files[file].names;
	/* The first thing that it declares stands in for the namespace. */
	gb_provision provision = {.file = file, .role = GB_PROVIDES_FORWARD};

	while (provision.declaration < names->declaration_count &&
	       names->declarations[provision.declaration].kind == GB_DECLARED_MACRO)
		provision.declaration++;
	for (uint32_t i = 0;
	     provision.declaration < names->declaration_count && i < names->mention_count; i++) {
		const gb_symbol *macro = &self->symbols.items[gb_phrase_parts(
		    self, &self->phrases.items[self->files[file].mentions[i]])[0]];

		if (!macro->is_macro ||
		    (names->mentions[i].flags & (GB_MENTION_IN_MACRO | GB_MENTION_IN_CONDITION)) != 0 ||
		    !gb_list_fits("*BEGIN *BEGIN_N* *OPEN_N* *NAMESPACE_OPEN", names->mentions[i].name))
			continue;
		for (size_t j = 0; j < macro->provisions.count; j++)
			GB_TRY(provide_words_of(self, macro->provisions.items[j], provision));
	}
	return GB_OK;
}

static int list_std_aliases(gb_table *out, const gb_names *names)
{
	for (uint32_t i = 0, id; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];
		const char *meant = one->kind == GB_DECLARED_MACRO && one->mention_count == 1
		                        ? names->mentions[one->first_mention].name
		                        : one->type;

		if (strcmp(meant + strspn(meant, ":"), "std") == 0)
			GB_TRY(gb_table_add(&id, out, one->name, strlen(one->name)));
	}
	return GB_OK;
}

int gb_index_std_aliases(gb_symbols *self)
{
	gb_table aliases = {0};
	int rc = GB_OK;

	for (uint32_t file = 0; file < gb_graph_size(self->project->graph); file++)
		GB_STEP(list_std_aliases(&aliases, self->project->files[file].names));
	for (uint32_t i = 0; gb_table_count(&aliases) > 0 && i < self->phrases.count; i++) {
		const char *text = gb_table_key(&self->spellings, i);
		const char *rest = strchr(text += strspn(text, ":"), ':');

		if (rest == NULL || gb_table_find(&aliases, text, (size_t)(rest - text)) == GB_NONE)
			continue;
		gb_buf_truncate(&self->text, 0);
		gb_buf_printf(&self->text, "std%s", rest);
		for (size_t more = 0; more < 2; more++)
			self->phrases.items[i].standard[more] =
			    gb_standard_name_find(&self->project->standard, gb_buf_text(&self->text), more);
	}
done:
	gb_table_release(&aliases);
	return rc;
}

#include "trim/declarations.h"

#include "source/macro_kinds.h"
#include "source/preprocess/token.h"
#include "util/text.h"

const char *gb_declared_word(size_t *size, const gb_declaration *declaration)
{
	const char *word = declaration->name;
	const char *quotes = strstr(word, "\"\"");
	int depth = 0;

	if ((declaration->flags & GB_DECLARED_OPERATOR) != 0) {
		word = quotes != NULL ? quotes + strspn(quotes, "\" ") : "";
	} else {
		for (const char *at = word; *at != '\0'; at++) {
			depth += (*at == '<') - (*at == '>');
			word = depth == 0 && *at == ':' ? at + 1 : word;
		}
	}
	*size = gb_identifier_size(word);
	return word;
}

bool gb_is_top_level(const gb_names *names, const gb_declaration *declaration)
{
	for (uint32_t at = declaration->parent; at != GB_NONE; at = names->declarations[at].parent) {
		const gb_declaration *parent = &names->declarations[at];
		const bool is_open =
		    parent->kind == GB_DECLARED_NAMESPACE ||
		    ((parent->flags & GB_DECLARED_UNION) != 0 && parent->name[0] == '\0') ||
		    (parent->kind == GB_DECLARED_ENUM && (parent->flags & GB_DECLARED_SCOPED) == 0);

		if (!is_open)
			return false;
	}
	return true;
}

bool gb_is_in_std(const gb_names *names, const gb_declaration *declaration)
{
	while (declaration->parent != GB_NONE)
		declaration = &names->declarations[declaration->parent];
	return declaration->kind == GB_DECLARED_NAMESPACE && strcmp(declaration->name, "std") == 0;
}

bool gb_is_in_mere_declaration(const gb_names *names, const gb_mention *mention)
{
	const uint32_t index = (uint32_t)(mention - names->mentions);
	bool found = false;

	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];

		if (index - one->first_mention < one->mention_count)
			found = one->kind == GB_DECLARED_FUNCTION && (one->flags & GB_DECLARED_DEFINITION) == 0;
	}
	return found;
}

bool gb_is_in_signature(const gb_declaration *declaration, const char *name)
{
	const size_t size = strlen(name);

	for (const char *at = declaration->signature; (at = strstr(at, name)) != NULL; at++)
		if (!gb_is_identifier_byte(at[-1]) && !gb_is_identifier_byte(at[size]))
			return true;
	return false;
}

bool gb_is_in_template(const gb_names *names, const gb_declaration *declaration)
{
	while ((declaration->flags & GB_DECLARED_TEMPLATE) == 0 && declaration->parent != GB_NONE)
		declaration = &names->declarations[declaration->parent];
	return (declaration->flags & GB_DECLARED_TEMPLATE) != 0;
}

bool gb_comes_with_class(const gb_declaration *member)
{
	if (member->kind == GB_DECLARED_FUNCTION)
		return member->type[0] == '\0' ||
		       (member->flags & (GB_DECLARED_OPERATOR | GB_DECLARED_FRIEND)) != 0 ||
		       gb_list_fits("begin end get", member->name);
	if (member->kind == GB_DECLARED_VARIABLE)
		return strpbrk(strrchr(member->type, '>') != NULL ? strrchr(member->type, '>')
		                                                  : member->type,
		               "*&") == NULL;
	return member->kind == GB_DECLARED_BASE || member->name[0] == '\0' ||
	       (member->kind == GB_DECLARED_ALIAS && (member->flags & GB_DECLARED_PRIVATE) == 0 &&
	        gb_list_fits("*type *iterator", member->name));
}

bool gb_may_be_of_c(const gb_mention *mention, bool is_own)
{
	const bool is_called = (mention->flags & GB_MENTION_CALLED) != 0;

	if (strchr(mention->name + strspn(mention->name, ":"), ':') != NULL)
		return false;
	if (mention->branch != GB_NONE || mention->name[0] == '_')
		return true;
	return is_own && (mention->flags & GB_MENTION_IN_MACRO) == 0 && mention->name[0] >= 'a' &&
	       (is_called || gb_ends_with(mention->name, "_t"));
}

bool gb_is_out_of_line(const gb_declaration *declaration)
{
	size_t size;

	return (declaration->kind == GB_DECLARED_FUNCTION ||
	        declaration->kind == GB_DECLARED_VARIABLE) &&
	       (declaration->flags & GB_DECLARED_OPERATOR) == 0 &&
	       gb_declared_word(&size, declaration) != declaration->name;
}

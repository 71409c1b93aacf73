/* The small pieces of grammar that statements of all kinds share, and the list of declarations. */
#include "source/names/internal.h"

#include "util/portable.h"

enum {
	DEEPEST_BRANCH_SEARCHED = 16
};

bool gb_looks_like_macro(const token *word)
{
	if (word->kind != T_NAME || word->size < 2)
		return false;
	if (word->text[0] == '_' && word->text[1] == '_')
		return true;
	for (uint32_t i = 0; i < word->size; i++)
		if (word->text[i] >= 'a' && word->text[i] <= 'z')
			return false;
	return true;
}

bool gb_word_contains(const token *word, const char *part)
{
	return memmem(word->text, word->size, part, strlen(part)) != NULL;
}

uint32_t gb_past_attributes(const token *code, uint32_t at)
{
	for (;;) {
		if (code[at].kind == T_ATTRIBUTE) {
			at += code[at + 1].kind == T_QUALIFIER && code[at + 2].kind == '(' ? 2 : 1;
			at = code[at].kind == '(' ? past(code, at) : at;
		} else if (code[at].kind == '[' && code[at + 1].kind == '[') {
			at = past(code, at);
		} else {
			return at;
		}
	}
}

static uint32_t past_operator(const token *code, uint32_t at)
{
	at += code[at + 1].kind == '(' && code[at + 2].kind == ')' ? 3 : 1;
	while (code[at].kind != '(' && code[at].kind != '{' && code[at].kind != T_OPERATOR &&
	       !ends_statement(&code[at]))
		at = past(code, at);
	return at;
}

uint32_t gb_past_name(uint32_t *own, const token *code, uint32_t at)
{
	uint32_t next = at + (code[at].kind == T_SCOPE);

	for (*own = at;; next = at + 1 + (code[at + 1].kind == T_TEMPLATE)) {
		const uint32_t word = next + (code[next].kind == '~');

		if (code[word].kind == T_OPERATOR) {
			*own = word;
			return past_operator(code, word);
		}
		if (code[word].kind != T_NAME)
			return at;
		*own = word;
		at = code[word + 1].kind == '<' && code[word + 1].last > word + 1 ? past(code, word + 1)
		                                                                  : word + 1;
		/* `API ::a::b` is two names, and so is `a ::b` on two lines. */
		if (code[at].kind != T_SCOPE ||
		    ((code[at].flags & SPACED) != 0 && (code[at + 1].flags & SPACED) == 0 &&
		     at == word + 1 && gb_looks_like_macro(&code[word])))
			return at;
	}
}

uint32_t gb_past_requires(const token *code, uint32_t at)
{
	uint32_t own;

	if (code[at].kind != T_REQUIRES)
		return at;
	do {
		at += code[at + 1].kind == '!' ? 2 : 1;
		if (code[at].kind == T_REQUIRES) {
			at = code[at + 1].kind == '(' ? past(code, at + 1) : at + 1;
			at = code[at].kind == '{' ? past(code, at) : at;
		} else {
			at = gb_past_name(&own, code, at);
			at = code[at].kind == '(' ? past(code, at) : at;
		}
	} while (code[at].kind == T_AND || code[at].kind == T_OR || is_word(&code[at], "and") ||
	         is_word(&code[at], "or"));
	return at;
}

uint32_t gb_find_end(const token *code, uint32_t at, bool at_comma)
{
	while (!ends_statement(&code[at]) && !(at_comma && code[at].kind == ','))
		at = past(code, at);
	return at;
}

bool gb_replaces(const gb_name_reader *reader, uint32_t at, uint32_t start)
{
	const token *code = reader->code.items;
	uint32_t branch = code[at].branch;

	if ((code[at].flags & STARTS_ALTERNATIVE) == 0 || at == start || code[start].branch == GB_NONE)
		return false;
	for (size_t i = 0; i < DEEPEST_BRANCH_SEARCHED && branch != GB_NONE; i++) {
		if (branch == code[start].branch)
			return false;
		branch = reader->branches.items[branch].outer;
	}
	return true;
}

void gb_spell(gb_name_reader *reader, const token *from, const token *to)
{
	gb_buf *text = &reader->text;

	for (; from < to; from++) {
		enter_token(reader, from);
		if (text->size > 0 && gb_is_identifier_byte(text->data[text->size - 1]) &&
		    gb_is_identifier_byte(from->text[0]))
			gb_buf_putc(text, ' ');
		gb_buf_add(text, from->text, from->size);
	}
}

const char *gb_take_text(gb_name_reader *reader)
{
	uint32_t id;
	const bool is_kept =
	    reader->text.size > 0 &&
	    gb_table_add(&id, &reader->texts, reader->text.data, reader->text.size) >= 0;

	reader->failed |= reader->text.failed || (reader->text.size > 0 && !is_kept);
	gb_buf_truncate(&reader->text, 0);
	return is_kept ? gb_table_key(&reader->texts, id) : "";
}

const char *gb_text_of(gb_name_reader *reader, uint32_t from, uint32_t to)
{
	gb_spell(reader, &reader->code.items[from], &reader->code.items[to]);
	return gb_take_text(reader);
}

void gb_flag_token(gb_name_reader *reader, uint32_t at, unsigned flags)
{
	if (reader->depth == GB_NAMES_OF_EVERYTHING)
		reader->tokens.items[reader->code.items[at].place].flags |= flags & 0xFFFFFU;
}

void gb_mark_partial(gb_name_reader *reader, uint32_t declaration)
{
	reader->is_partial = true;
	if (declaration != GB_NONE &&
	    reader->declarations.items[declaration].kind != GB_DECLARED_NAMESPACE)
		reader->declarations.items[declaration].flags |= GB_DECLARED_PARTIAL;
}

void gb_place_macros(gb_name_reader *reader, uint32_t place)
{
	for (; reader->placed_macros < reader->macros.count &&
	       reader->macros.items[reader->placed_macros].first_mention < place;
	     reader->placed_macros++)
		reader->declarations.items[reader->declarations.count++] =
		    reader->macros.items[reader->placed_macros];
}

gb_declaration *gb_declare(gb_name_reader *reader, const statement *within, gb_declared_kind kind,
                           uint32_t name, uint32_t name_end)
{
	const token *code = reader->code.items;
	gb_declaration *added;

	gb_place_macros(reader, code[name].place);
	added = &reader->declarations.items[reader->declarations.count++];
	*added = (gb_declaration){.name = gb_text_of(reader, name, name_end),
	                          .type = "",
	                          .parameters = within->parameters != NULL ? within->parameters : "",
	                          .signature = "",
	                          .kind = kind,
	                          .flags = within->flags,
	                          .parent = within->parent,
	                          .line = code[name].line,
	                          .branch = code[name].branch,
	                          .first_mention = code[within->start].place};
	if ((code[name].flags & HIDDEN) != 0)
		added->flags |= GB_DECLARED_HIDDEN;
	if ((code[within->start].flags & AFTER_DOCUMENTATION) != 0)
		added->flags |= GB_DECLARED_DOCUMENTED;
	if (name_end > name) {
		uint32_t own;

		if (gb_past_name(&own, code, name) > name_end && own >= name_end)
			own = name;
		added->line = code[own].line;
		if (code[own].kind == T_OPERATOR)
			added->flags |= GB_DECLARED_OPERATOR;
		if ((code[own].kind == T_NAME && own + 1 < name_end) ||
		    ((added->flags & GB_DECLARED_TEMPLATE) != 0 && added->parameters[0] == '\0'))
			added->flags |= GB_DECLARED_SPECIALIZATION;
		/* These refer to something that is declared elsewhere. */
		if ((added->flags & (GB_DECLARED_SPECIALIZATION | GB_DECLARED_FRIEND)) == 0 &&
		    kind != GB_DECLARED_USING &&
		    !(kind == GB_DECLARED_FUNCTION && gb_looks_like_macro(&code[own])))
			gb_flag_token(reader, own, UNMENTIONED);
	}
	gb_end_declaration(reader, added, name_end > name ? name_end - 1 : name);
	return added;
}

void gb_end_declaration(gb_name_reader *reader, gb_declaration *declaration, uint32_t last)
{
	const token *code = reader->code.items;

	declaration->last_line = GB_MAX(code[last].line, declaration->line);
	declaration->mention_count = code[last].place;
	if (((code[last].flags | code[last - 1].flags) & BEFORE_DOCUMENTATION) != 0 &&
	    (code[last - 1].place >= declaration->first_mention ||
	     (code[last].flags & BEFORE_DOCUMENTATION) != 0))
		declaration->flags |= GB_DECLARED_DOCUMENTED;
}

/*
 * Without the macros' definitions, `A b C(d);` could declare b or C. The reader goes by custom: a
 * word in capitals is a macro if the statement has a type and a name without it.
 */
#include "source/names/internal.h"

enum {
	LONGEST_OLD_PARAMETERS = 256, /* tokens between `f(a, b)` and its body */
	LONGEST_SHARED_TYPE = 1024    /* bytes that several declarators repeat */
};

/* Positions in the code; 0 is none. */
typedef struct declarator {
	uint32_t start;
	uint32_t operators; /* the first `*`, `&` or parenthesis */
	uint32_t name;
	uint32_t own; /* the last part of the name */
	uint32_t name_end;
	uint32_t parameters;
	uint32_t end;
	bool has_type; /* before the name; a word that may be a macro does not count */
	bool has_word; /* before the name; any will do */
	bool is_nested;
} declarator;

bool gb_read_specifier(statement *within, const token *word)
{
	switch (word->kind) {
	case T_STATIC:
		within->flags |= GB_DECLARED_STATIC;
		return true;
	case T_INLINE:
		within->flags |= GB_DECLARED_INLINE;
		return true;
	case T_VIRTUAL:
		within->flags |= GB_DECLARED_VIRTUAL;
		return true;
	case T_FRIEND:
		within->flags |= GB_DECLARED_FRIEND;
		return true;
	case T_TYPEDEF:
		within->is_typedef = true;
		return true;
	case T_EXTERN:
		within->is_extern = true;
		within->flags |= GB_DECLARED_EXTERN;
		return true;
	default:
		if (word->kind == T_SPECIFIER && gb_word_contains(word, "conste"))
			within->flags |= GB_DECLARED_CONSTEXPR;
		return word->kind == T_SPECIFIER;
	}
}

static bool is_pointer(const token *at)
{
	return at->kind == '*' || at->kind == '&' || at->kind == T_AND || at->kind == '^';
}

static bool is_macro(const token *code, uint32_t name, uint32_t end)
{
	return end == name + 1 && gb_looks_like_macro(&code[name]);
}

/* Whether the name so far is the declared one, so that a word in capitals after it is a macro. */
static bool is_settled(const declarator *found, const token *code)
{
	const token *word = &code[found->name];

	if (found->name == 0 || is_macro(code, found->name, found->name_end))
		return false;
	return found->has_type || (found->has_word && found->name_end == found->name + 1 &&
	                           word->text[0] >= 'a' && !gb_word_contains(word, "_t"));
}

static void make_name_a_type(declarator *found, const token *code)
{
	found->has_type |= found->name != 0 && !is_macro(code, found->name, found->name_end);
	found->has_word |= found->name != 0;
	found->name = 0;
}

static void set_name(declarator *found, const token *code, uint32_t name)
{
	make_name_a_type(found, code);
	found->name = name;
	found->name_end = gb_past_name(&found->own, code, name);
}

static bool is_constructor(const gb_name_reader *reader, const statement *within, uint32_t name,
                           uint32_t own)
{
	const token *word = &reader->code.items[own];
	const gb_declaration *parent =
	    within->parent != GB_NONE ? &reader->declarations.items[within->parent] : NULL;
	const char *class_name;

	if (own > name || word->kind == T_OPERATOR)
		return true;
	if (parent == NULL || parent->kind != GB_DECLARED_CLASS)
		return false;
	class_name = reader->scopes.items[reader->scopes.count - 1].own_name;
	return strncmp(class_name, word->text, word->size) == 0 &&
	       !gb_is_identifier_byte(class_name[word->size]);
}

/* Whether the parenthesis holds a declarator, as in `(*f)(int)`, rather than parameters. */
static bool holds_declarator(const token *code, uint32_t open)
{
	const unsigned after = code[past(code, open)].kind;
	uint32_t at = gb_past_attributes(code, open + 1);

	if (code[open].last == open)
		return false;
	if (after != '(' && after != '[')
		return code[at].kind == '*' &&
		       (code[at + 1].kind == T_NAME || code[at + 1].kind == T_QUALIFIER ||
		        code[at + 1].kind == '*' || code[at + 1].kind == '(');
	if (after == '[' && code[past(code, open) + 1].kind == '[')
		return false;
	while (at < code[open].last && code[at].kind != ',')
		at = past(code, at);
	return at > open + 1 && at == code[open].last;
}

/* Reads `(*name[2])(int)` or `(*name(int))(int)`. */
static uint32_t read_nested(declarator *found, const token *code, uint32_t open)
{
	bool is_pointed_to = false;
	uint32_t at = open + 1;

	make_name_a_type(found, code);
	found->operators = found->operators != 0 ? found->operators : open;
	found->is_nested = true;
	while (at < code[open].last && code[at].kind != ')' && code[at].kind != '[' &&
	       found->parameters == 0) {
		uint32_t own;
		const uint32_t end = gb_past_name(&own, code, at);

		if (end > at) {
			set_name(found, code, at);
			at = end;
		} else if (code[at].kind == '(' && found->name != 0 && code[at + 1].kind != '*') {
			found->parameters = at;
		} else if (code[at].kind == T_ATTRIBUTE) {
			at = gb_past_attributes(code, at);
		} else {
			is_pointed_to |= is_pointer(&code[at]);
			found->name = is_pointer(&code[at]) ? 0 : found->name;
			at++;
		}
	}
	at = past(code, open);
	if (!is_pointed_to && found->parameters == 0 && code[at].kind == '(')
		found->parameters = at;
	while (code[at].kind == '(' || code[at].kind == '[')
		at = past(code, at);
	found->has_type = true;
	return at;
}

/* Whether what follows a parenthesis shows that the declared name is still to come. */
static bool goes_on(const token *code, uint32_t at)
{
	while (code[at].kind == T_QUALIFIER)
		at++;
	at = gb_past_attributes(code, at);
	if (code[at].kind == T_NAME)
		return !gb_looks_like_macro(&code[at]) && !is_word(&code[at], "override") &&
		       !is_word(&code[at], "final") && code[at + 1].kind != '{';
	return code[at].kind == '*' ||
	       (code[at].kind == '&' && code[at + 1].kind == T_NAME &&
	        !gb_looks_like_macro(&code[at + 1]) && !is_word(&code[at + 1], "override")) ||
	       code[at].kind == '~' || code[at].kind == T_BUILT_IN_TYPE || code[at].kind == T_STATIC ||
	       code[at].kind == T_INLINE;
}

uint32_t gb_find_old_body(const token *code, uint32_t open)
{
	const uint32_t first = past(code, open);

	if (code[open + 1].kind != T_NAME ||
	    (code[open + 2].kind != ',' && code[open + 2].kind != ')') || code[first].kind < T_NAME)
		return 0;
	for (uint32_t at = first;
	     at < first + LONGEST_OLD_PARAMETERS && code[at].kind != T_END && code[at].kind != '}';
	     at = past(code, at))
		if (code[at].kind == '{')
			return code[at - 1].kind == ';' ? at : 0;
	return 0;
}

/* Whether `name(...)` is a macro within the declaration, rather than what is declared. */
static bool is_macro_call(const declarator *found, const token *code, uint32_t name, uint32_t open)
{
	const uint32_t next = past(code, open);
	const bool lacks_type = found->name == 0 && !found->has_type;

	if (code[next].kind == '{' ||
	    (gb_looks_like_macro(&code[next]) && code[next + 1].kind == '{') ||
	    gb_find_old_body(code, open) != 0)
		return false;
	if (!is_macro(code, name, open))
		return lacks_type && goes_on(code, next);
	if ((lacks_type && code[next].kind == T_NAME) || code[next].kind == T_SCOPE)
		return true;
	return goes_on(code, next) || (is_settled(found, code) &&
	                               (code[name].text[0] != '_' || code[open + 1].kind == T_LITERAL ||
	                                code[open + 2].kind == ')'));
}

static void find_declarator(declarator *found, gb_name_reader *reader, statement *within)
{
	const token *code = reader->code.items;
	uint32_t at = found->start;

	while (found->parameters == 0 && !found->is_nested && !gb_replaces(reader, at, within->start)) {
		uint32_t own;
		const uint32_t end = gb_past_name(&own, code, at);
		const unsigned kind = code[at].kind;

		if (end > at && code[end].kind == T_SCOPE && code[end + 1].kind == '*') {
			make_name_a_type(found, code);
			found->operators = found->operators != 0 ? found->operators : at;
			at = end + 1;
		} else if (end > at && code[end].kind == '(' &&
		           (code[own].kind == T_OPERATOR || !holds_declarator(code, end))) {
			if (is_constructor(reader, within, at, own) || !is_macro_call(found, code, at, end)) {
				set_name(found, code, at);
				found->parameters = end;
			} else {
				found->has_word |= found->name == 0;
			}
			at = past(code, end);
		} else if (end > at) {
			if (!is_macro(code, at, end) || !is_settled(found, code) || code[end].kind == '(')
				set_name(found, code, at);
			at = end;
		} else if (kind == '(' && holds_declarator(code, at)) {
			at = read_nested(found, code, at);
		} else if (kind == T_BUILT_IN_TYPE || kind == T_TYPEOF || is_pointer(&code[at])) {
			found->name = 0;
			found->has_type = true;
			if (is_pointer(&code[at]) && found->operators == 0)
				found->operators = at;
			at = kind == T_TYPEOF && code[at + 1].kind == '(' ? past(code, at + 1) : at + 1;
			if (kind == T_TYPEOF && code[at].kind == T_SCOPE)
				at = gb_past_name(&own, code, at);
		} else if (gb_past_attributes(code, at) > at) {
			at = gb_past_attributes(code, at);
		} else if (kind == T_STRUCT || kind == T_UNION || kind == T_ENUM || kind == T_CLASS) {
			if (found->has_type || (code[at + 1].kind != T_NAME && code[at + 1].kind != T_SCOPE))
				break;
			found->name = 0;
			found->has_type = true;
			at = gb_past_name(&own, code, at + 1);
		} else if (kind == T_SPECIFIER && code[at + 1].kind == '(') {
			at = past(code, at + 1);
		} else if (kind == T_QUALIFIER || kind == T_TYPENAME || kind == T_ELLIPSIS ||
		           gb_read_specifier(within, &code[at])) {
			at++;
		} else {
			break;
		}
	}
	found->end = at;
}

/* Appends the part of a type from `at` up to `end`. Macros stay only if nothing else is a type. */
static void spell_type(gb_name_reader *reader, uint32_t at, uint32_t end, bool needs_type)
{
	const token *code = reader->code.items;
	statement ignored = {0};
	uint32_t kept_macro = 0;
	uint32_t own;

	for (uint32_t i = at, next; needs_type && i < end; i = next) {
		next =
		    GB_MAX(gb_past_name(&own, code, i), GB_MAX(gb_past_attributes(code, i), past(code, i)));
		if (is_macro(code, i, next) &&
		    !(kept_macro != 0 && (gb_word_contains(&code[i], "API") ||
		                          gb_word_contains(&code[i], "CALL") || code[i].text[0] == '_')))
			kept_macro = i;
		else if (!is_macro(code, i, next) &&
		         (code[i].kind == T_NAME || code[i].kind == T_SCOPE ||
		          code[i].kind == T_BUILT_IN_TYPE || code[i].kind == T_TYPEOF))
			needs_type = false;
	}
	while (at < end) {
		uint32_t next = gb_past_attributes(code, at);

		if (next == at) {
			const uint32_t name_end = gb_past_name(&own, code, at);
			const bool is_dropped =
			    (is_macro(code, at, name_end) && !(needs_type && at == kept_macro) &&
			     code[at - 1].kind != T_STRUCT && code[at - 1].kind != T_UNION &&
			     code[at - 1].kind != T_ENUM && code[at - 1].kind != T_CLASS) ||
			    gb_read_specifier(&ignored, &code[at]);

			next = GB_MAX(name_end, at + 1);
			if (code[next].kind == '(' && (is_dropped || code[at].kind == T_TYPEOF) &&
			    past(code, next) <= end)
				next = past(code, next);
			if (!is_dropped)
				gb_spell(reader, &code[at], &code[GB_MIN(next, end)]);
		}
		at = next;
	}
}

static const char *type_of(gb_name_reader *reader, statement *within, const declarator *found,
                           bool is_function)
{
	const token *code = reader->code.items;
	const uint32_t operators =
	    found->operators != 0 && found->operators < found->name ? found->operators : found->name;
	uint32_t end = found->is_nested ? found->end : found->name_end;

	if (within->type == NULL) {
		spell_type(reader, found->start, operators, true);
		within->type = gb_take_text(reader);
	}
	gb_buf_puts(&reader->text, within->type);
	if (!is_function || !found->is_nested || found->parameters == found->name_end)
		spell_type(reader, operators, found->name, false);
	if (!is_function) {
		while (code[end].kind == '[' || (code[end].kind == '(' && within->is_typedef))
			end = past(code, end);
		gb_spell(reader, &code[found->name_end], &code[end]);
	} else if (found->is_nested && found->parameters == found->name_end) {
		gb_spell(reader, &code[GB_MIN(past(code, found->parameters), end)], &code[end]);
	}
	return gb_take_text(reader);
}

/* The brace that opens the body after a constructor's initializers, or the statement's end. */
static uint32_t skip_initializers(const token *code, uint32_t at)
{
	for (; !ends_statement(&code[at]); at = past(code, at)) {
		const unsigned after = code[past(code, at)].kind;
		const bool follows_member = code[at - 1].kind == T_NAME || code[at - 1].kind == '>';

		if (code[at].kind == '{' && (!follows_member || (gb_looks_like_macro(&code[at - 1]) &&
		                                                 after != ',' && after != '{')))
			break;
	}
	return at;
}

/* Moves over what may stand between a function's parameters and its body or semicolon. */
static uint32_t skip_function_tail(uint32_t *returned, gb_name_reader *reader, statement *within,
                                   uint32_t at)
{
	const token *code = reader->code.items;

	while (!gb_replaces(reader, at, within->start)) {
		const unsigned kind = code[at].kind;
		const uint32_t next = gb_past_requires(code, gb_past_attributes(code, at));

		if (next > at) {
			at = next;
		} else if (kind == ':') {
			return skip_initializers(code, at);
		} else if (kind == T_ARROW) {
			returned[0] = ++at;
			while (!ends_statement(&code[at]) && code[at].kind != '{' && code[at].kind != '=' &&
			       code[at].kind != T_REQUIRES && !is_word(&code[at], "override") &&
			       !is_word(&code[at], "final"))
				at = past(code, at);
			returned[1] = at;
		} else if (kind == T_QUALIFIER || kind == '&' || kind == T_AND || kind == T_TRY) {
			at++;
		} else if (kind == T_NOEXCEPT ||
		           (kind == T_NAME &&
		            ((code[at].flags & (STARTS_LINE | STARTS_ALTERNATIVE)) != STARTS_LINE ||
		             !goes_on(code, at) || code[at + 1].kind == ';'))) {
			if (is_word(&code[at], "override") || is_word(&code[at], "final"))
				within->flags |= GB_DECLARED_VIRTUAL;
			at = code[at + 1].kind == '(' ? past(code, at + 1) : at + 1;
		} else {
			break;
		}
	}
	return at;
}

static uint32_t past_body(const token *code, uint32_t at)
{
	at = past(code, at);
	while (code[at].kind == T_CATCH && code[at + 1].kind == '(' &&
	       code[past(code, at + 1)].kind == '{')
		at = past(code, past(code, at + 1));
	return at;
}

static bool has_gap(const token *code, uint32_t from, uint32_t to)
{
	for (; from <= to; from++)
		if ((code[from].flags & AFTER_GAP) != 0)
			return true;
	return false;
}

/* Returns the position past the body, or that of the `;` or `,` or whatever else stops it. */
static uint32_t read_function(bool *has_body, gb_name_reader *reader, statement *within,
                              const declarator *found)
{
	const token *code = reader->code.items;
	const uint32_t old_body = gb_find_old_body(code, found->parameters);
	uint32_t returned[2] = {0};
	uint32_t at =
	    old_body != 0 ? old_body : skip_function_tail(returned, reader, within, found->end);
	const uint32_t body = at;
	uint32_t signature_end = past(code, found->parameters);
	gb_declaration *function;

	*has_body = code[at].kind == '{';
	at = *has_body ? past_body(code, at) : code[at].kind == '=' ? gb_find_end(code, at, true) : at;
	if (has_gap(code, found->start + 1, body + *has_body))
		reader->is_partial = true;
	if (reader->depth == GB_NAMES_OF_TYPES)
		return at;
	function = gb_declare(reader, within, GB_DECLARED_FUNCTION, found->name, found->name_end);
	function->type = type_of(reader, within, found, true);
	if (returned[0] != 0)
		function->type = gb_text_of(reader, returned[0], returned[1]);
	while (code[signature_end].kind == T_QUALIFIER || code[signature_end].kind == '&' ||
	       code[signature_end].kind == T_AND)
		signature_end++;
	function->signature = gb_text_of(reader, found->parameters, signature_end);
	if (*has_body || (code[body].kind == '=' && code[body + 1].kind != T_LITERAL))
		function->flags |= GB_DECLARED_DEFINITION;
	gb_end_declaration(reader, function, code[at].kind == ';' && !*has_body ? at : at - 1);
	return at;
}

static uint32_t read_variable(gb_name_reader *reader, statement *within, const declarator *found)
{
	const token *code = reader->code.items;
	gb_declaration *variable;
	uint32_t at = found->end;
	bool is_initialized = found->parameters != 0;

	/* Whatever is no attribute or initializer belongs to the next statement. */
	for (; !ends_statement(&code[at]) && code[at].kind != ',' &&
	       !gb_replaces(reader, at, within->start);
	     at = past(code, at)) {
		const unsigned kind = code[at].kind;

		is_initialized |= kind == '=' || kind == '{' || kind == ':';
		if (!is_initialized && kind != '[' && kind != '(' && kind != T_NAME &&
		    kind != T_ATTRIBUTE && kind != T_QUALIFIER && kind != T_NOEXCEPT && kind != '&' &&
		    kind != T_AND)
			break;
		if (kind == '{' && code[at - 1].kind != '=' && code[past(code, at)].kind >= T_NAME &&
		    (code[past(code, at)].flags & STARTS_LINE) != 0) {
			at = past(code, at);
			break;
		}
	}
	variable =
	    gb_declare(reader, within, within->is_typedef ? GB_DECLARED_ALIAS : GB_DECLARED_VARIABLE,
	               found->name, found->name_end);
	if (within->is_typedef && within->defined != GB_NONE && found->operators == 0 &&
	    reader->declarations.items[within->defined].name[0] == '\0') {
		reader->declarations.items[within->defined].name = variable->name;
		gb_buf_printf(&reader->text, "%s %s", within->type, variable->name);
		within->type = gb_take_text(reader);
	}
	variable->type = type_of(reader, within, found, false);
	if (!within->is_extern || is_initialized)
		variable->flags |= GB_DECLARED_DEFINITION;
	gb_end_declaration(reader, variable,
	                   code[at].kind == ';' || code[at].kind == ',' ? at : at - 1);
	return at;
}

/* Whether the parenthesis holds values, as in `T a(1)`, rather than parameters. */
static bool holds_values(const token *code, uint32_t open)
{
	if (code[past(code, open)].kind != ';' && code[past(code, open)].kind != ',')
		return false;
	for (uint32_t at = open + 1; at < code[open].last && code[at].kind != '='; at = past(code, at))
		if (code[at].kind == T_LITERAL || code[at].kind == '{' ||
		    (code[at].kind == '&' && at == open + 1) || is_word(&code[at], "nullptr") ||
		    is_word(&code[at], "true") || is_word(&code[at], "false") ||
		    (is_word(&code[at], "new") && code[at + 1].kind >= T_NAME) ||
		    (code[at].kind == '(' && code[at - 1].kind == T_NAME &&
		     code[at + 1].kind == T_LITERAL &&
		     (code[at - 2].kind == '(' || code[at - 2].kind == T_SCOPE) &&
		     code[past(code, at)].kind < T_NAME))
			return true;
	return false;
}

/* Goes on at the next word that could start a statement, or else after this statement. */
static uint32_t give_up(gb_name_reader *reader, const statement *within, uint32_t start,
                        uint32_t at)
{
	const token *code = reader->code.items;

	if (at == start || code[at].kind < T_NAME || code[at].kind == T_STATEMENT) {
		while (!ends_statement(&code[at]) && code[at].kind != '{')
			at = past(code, at);
		at = code[at].kind == '{' ? past(code, at) : at;
	}
	gb_mark_partial(reader, within->parent);
	for (; start < at; start++)
		gb_flag_token(reader, start, GB_MENTION_UNREAD);
	return at;
}

uint32_t gb_read_declarators(gb_name_reader *reader, statement *within, uint32_t at)
{
	const token *code = reader->code.items;

	for (;; at++) {
		declarator found = {.start = at, .has_type = within->type != NULL};
		bool has_body = false;
		bool is_typed;

		find_declarator(&found, reader, within);
		is_typed = found.has_type || found.has_word;
		at = found.end;
		if (gb_replaces(reader, at, within->start) && found.parameters == 0 &&
		    !(is_typed && found.name != 0))
			return at;
		if ((found.name == 0) == is_typed && found.parameters == 0 && code[at].kind == ':' &&
		    within->parent != GB_NONE) {
			at = gb_find_end(code, at, true);
		} else if (found.name != 0 && found.parameters != 0 && !within->is_typedef &&
		           !(is_typed && holds_values(code, found.parameters))) {
			at = read_function(&has_body, reader, within, &found);
		} else if (found.name != 0 && is_typed) {
			at = read_variable(reader, within, &found);
		} else if (code[at].kind != ';') {
			return give_up(reader, within, found.start, at);
		} else if (found.name != 0) {
			gb_flag_token(reader, found.name, GB_MENTION_MAY_DECLARE);
		}
		if (has_body || code[at].kind == ';' || gb_replaces(reader, at, within->start))
			return at;
		if (code[at].kind != ',' ||
		    (within->type != NULL && strlen(within->type) > LONGEST_SHARED_TYPE))
			return give_up(reader, within, found.start, at);
		if (within->type == NULL) {
			spell_type(reader, found.start,
			           found.operators != 0 ? found.operators : GB_MAX(found.name, found.start),
			           true);
			within->type = gb_take_text(reader);
		}
	}
}

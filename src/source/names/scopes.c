#include "source/names/internal.h"

static scope *innermost(const gb_name_reader *reader)
{
	return &reader->scopes.items[reader->scopes.count - 1];
}

static uint32_t index_of(const gb_name_reader *reader, const gb_declaration *declaration)
{
	return (uint32_t)(declaration - reader->declarations.items);
}

/* Returns the position past the brace. */
static uint32_t open_scope(gb_name_reader *reader, const statement *outer, uint32_t brace,
                           uint32_t declaration)
{
	const scope opened = {.outer = *outer,
	                      .last = reader->code.items[brace].last,
	                      .declaration = declaration,
	                      .parent = declaration != GB_NONE ? declaration : outer->parent,
	                      .own_name = ""};

	reader->failed |= GB_PUSH(&reader->scopes, opened) < 0;
	return brace + 1;
}

static uint32_t close_scope(gb_name_reader *reader, uint32_t at)
{
	scope closed = reader->scopes.items[--reader->scopes.count];

	at = GB_MAX(at, closed.last + 1);
	for (uint32_t id = closed.declaration; id != GB_NONE && id != closed.outer.parent;
	     id = reader->declarations.items[id].parent)
		gb_end_declaration(reader, &reader->declarations.items[id], closed.last);
	if (closed.outer.defined == GB_NONE)
		return at;
	if (((reader->code.items[closed.last].flags) & (AFTER_INCLUDE | AFTER_GAP)) != 0)
		gb_mark_partial(reader, closed.declaration);
	return gb_read_declarators(reader, &closed.outer, at);
}

static uint32_t read_namespace(gb_name_reader *reader, const statement *within, uint32_t keyword)
{
	const token *code = reader->code.items;
	statement inner = *within;
	uint32_t end = keyword + 1;

	while (code[end].kind != '{' && code[end].kind != '=' && code[end].kind != T_NAMESPACE &&
	       !ends_statement(&code[end]))
		end = past(code, end);
	if (code[end].kind == '=') {
		gb_declaration *alias = gb_declare(reader, within, GB_DECLARED_ALIAS, keyword + 1, end);
		const uint32_t last = gb_find_end(code, end, false);

		alias->type = gb_text_of(reader, end + 1, last);
		gb_end_declaration(reader, alias, last);
		return last;
	}
	if (code[end].kind != '{')
		return end;
	inner.flags |= GB_DECLARED_DEFINITION;
	for (uint32_t at = gb_past_attributes(code, keyword + 1);; at += 2) {
		at += gb_read_specifier(&inner, &code[at]);
		inner.parent = index_of(reader, gb_declare(reader, &inner, GB_DECLARED_NAMESPACE, at,
		                                           at + (code[at].kind == T_NAME)));
		if (code[at].kind == T_NAME && gb_looks_like_macro(&code[at]))
			gb_flag_token(reader, at, GB_MENTION_MAY_DECLARE);
		if (at + 2 >= end || code[at + 1].kind != T_SCOPE)
			return open_scope(reader, within, end, inner.parent);
	}
}

static uint32_t read_using(gb_name_reader *reader, const statement *within, uint32_t at)
{
	const token *code = reader->code.items;
	const bool is_namespace = code[at + 1].kind == T_NAMESPACE;
	uint32_t end;

	at += is_namespace || code[at + 1].kind == T_ENUM ? 1 : 0;
	do {
		const uint32_t name = at + (code[at + 1].kind == T_TYPENAME ? 2 : 1);
		uint32_t own;
		const uint32_t name_end = gb_past_name(&own, code, name);
		uint32_t type = name_end;
		gb_declaration *added;

		end = gb_find_end(code, name_end, true);
		while (type < end && code[type].kind != '=')
			type = past(code, type);
		if (name_end == name) {
			gb_mark_partial(reader, within->parent);
			return end;
		}
		if (type < end) {
			added = gb_declare(reader, within, GB_DECLARED_ALIAS, name, name_end);
			added->flags |= GB_DECLARED_DEFINITION;
			added->type = gb_text_of(reader, type + 1, end);
		} else {
			added = is_namespace
			            ? gb_declare(reader, within, GB_DECLARED_USING_NAMESPACE, name, name)
			            : gb_declare(reader, within, GB_DECLARED_USING, own, name_end);
			added->type = gb_text_of(reader, name, name_end);
		}
		gb_end_declaration(reader, added, end);
		at = end;
	} while (code[end].kind == ',');
	return end;
}

static unsigned access_of(const token *word)
{
	return is_word(word, "private")     ? GB_DECLARED_PRIVATE
	       : is_word(word, "protected") ? GB_DECLARED_PROTECTED
	                                    : 0U;
}

static void read_bases(gb_name_reader *reader, uint32_t derived, unsigned default_access,
                       uint32_t at, uint32_t end)
{
	const token *code = reader->code.items;

	while (at < end) {
		statement base = {.start = at, .parent = derived};
		unsigned access = default_access;
		uint32_t own;
		uint32_t type_end;

		for (at = gb_past_attributes(code, at);
		     code[at].kind == T_ACCESS || code[at].kind == T_VIRTUAL; at++)
			if (!gb_read_specifier(&base, &code[at]))
				access = access_of(&code[at]);
		base.flags |= access;
		type_end = gb_past_name(&own, code, at);
		if (type_end == at && at < end && code[at].kind != ',' && code[at].kind != ':' &&
		    code[at].kind != T_ELLIPSIS)
			gb_mark_partial(reader, derived);
		if (type_end > at &&
		    (code[type_end].kind == '(' ||
		     (base.start == at && code[at - 1].kind != ',' && code[at - 1].kind != ':' &&
		      (code[at].flags & STARTS_ALTERNATIVE) == 0))) {
			gb_mark_partial(reader, derived);
		} else if (type_end > at) {
			gb_declaration *added = gb_declare(reader, &base, GB_DECLARED_BASE, at, at);

			added->type = gb_text_of(reader, at, type_end);
			gb_end_declaration(reader, added, type_end - 1);
		}
		at = type_end > at ? type_end : past(code, at);
	}
}

static void read_enumerators(gb_name_reader *reader, uint32_t parent, uint32_t brace)
{
	const token *code = reader->code.items;
	const uint32_t last = code[brace].last;

	for (uint32_t at = brace + 1; at <= last;) {
		const statement within = {.start = at, .parent = parent, .flags = GB_DECLARED_DEFINITION};
		uint32_t end = past(code, at);

		if ((code[at].flags & (AFTER_INCLUDE | AFTER_GAP)) != 0)
			gb_mark_partial(reader, parent);
		if (code[at].kind == T_NAME && code[end].kind == '(') {
			gb_flag_token(reader, at, GB_MENTION_MAY_DECLARE);
			end = past(code, end);
			if (code[end].kind == T_NAME) {
				at = end;
				continue;
			}
		}
		while (code[at].kind != ',' && end < last && code[end].kind != ',' &&
		       !gb_replaces(reader, end, at))
			end = past(code, end);
		if (code[at].kind == T_NAME && code[at + 1].kind != '(')
			gb_end_declaration(reader,
			                   gb_declare(reader, &within, GB_DECLARED_ENUMERATOR, at, at + 1),
			                   code[end].kind == ',' ? end : end - 1);
		at = end;
	}
}

/* What stands between `class` or `enum` and the bases, body or semicolon. */
typedef struct head {
	uint32_t name; /* 0 if it has none */
	uint32_t name_end;
	uint32_t end;
	uint32_t words;
	uint32_t plain_words; /* that do not look like macros */
	bool ends_in_call;
} head;

static head read_head(const token *code, uint32_t at)
{
	head found = {0};

	for (;;) {
		uint32_t own;
		const uint32_t name = gb_past_attributes(code, at);
		const uint32_t end = gb_past_name(&own, code, name);
		const bool is_macro = end == name + 1 && gb_looks_like_macro(&code[name]);

		found.end = name;
		if (end == name || code[own].kind == T_OPERATOR)
			return found;
		found.ends_in_call = code[end].kind == '(';
		at = found.ends_in_call ? past(code, end) : end;
		if (found.ends_in_call ||
		    (found.name != 0 && (is_word(&code[name], "final") || is_word(&code[name], "sealed") ||
		                         (is_macro && gb_word_contains(&code[name], "FINAL")))))
			continue;
		if (!is_macro || found.plain_words == 0) {
			found.name = name;
			found.name_end = end;
		}
		found.words++;
		found.plain_words += !is_macro;
	}
}

/* The brace after the head, or 0 if the statement only uses the type, as `struct a b{1};` does. */
static uint32_t find_body(gb_name_reader *reader, const statement *within, uint32_t key,
                          const head *found)
{
	const token *code = reader->code.items;
	uint32_t at = found->end;

	if (found->ends_in_call && found->words > 0)
		return 0;
	if (code[at].kind == ':')
		while (code[at].kind != '{' && !ends_statement(&code[at]) &&
		       !gb_replaces(reader, at, within->start))
			at = past(code, at);
	if (code[at].kind != '{')
		return 0;
	enter_token(reader, &code[at]);
	return at == found->end && found->plain_words > 1 && code[key].kind == T_STRUCT &&
	               code[code[at].last - 1].kind != ';' && code[code[at].last - 1].kind != '}'
	           ? 0
	           : at;
}

static bool is_forward(const token *code, uint32_t key, const head *found)
{
	if (found->name == 0 || found->ends_in_call)
		return false;
	if (code[found->end].kind == ':')
		return code[found->end + 1].kind != T_LITERAL &&
		       (found->words == 1 || code[key].kind == T_CLASS);
	return code[found->end].kind == ';' &&
	       (found->words == 1 ||
	        (found->plain_words < 2 &&
	         (code[key].kind == T_CLASS || gb_word_contains(&code[key + 1], "API") ||
	          gb_word_contains(&code[key + 1], "EXPORT"))));
}

/* Returns 0 if the statement neither declares nor defines the class or enum that it names. */
static uint32_t read_type(gb_name_reader *reader, statement *within, uint32_t key)
{
	const token *code = reader->code.items;
	const bool is_enum = code[key].kind == T_ENUM;
	const bool is_scoped =
	    is_enum && (code[key + 1].kind == T_CLASS || code[key + 1].kind == T_STRUCT);
	const head found = read_head(code, key + 1 + is_scoped);
	const uint32_t body = find_body(reader, within, key, &found);
	const unsigned access = code[key].kind == T_CLASS ? GB_DECLARED_PRIVATE : 0U;
	gb_declaration *added;
	uint32_t own;

	if (body == 0 && (within->is_typedef || !is_forward(code, key + is_scoped, &found)))
		return 0;
	added = gb_declare(reader, within, is_enum ? GB_DECLARED_ENUM : GB_DECLARED_CLASS,
	                   found.name != 0 ? found.name : key, found.name != 0 ? found.name_end : key);
	added->flags &= ~(unsigned)GB_DECLARED_STATIC;
	added->flags |= (code[key].kind == T_STRUCT  ? GB_DECLARED_STRUCT
	                 : code[key].kind == T_UNION ? GB_DECLARED_UNION
	                                             : 0U) |
	                (is_scoped ? GB_DECLARED_SCOPED : 0U) |
	                (body != 0 ? GB_DECLARED_DEFINITION : 0U);
	if (body == 0) {
		uint32_t end = found.end;

		while (!ends_statement(&code[end]) && !gb_replaces(reader, end, within->start))
			end = past(code, end);
		if (code[end].kind != ';')
			gb_mark_partial(reader, index_of(reader, added));
		gb_end_declaration(reader, added, code[end].kind == ';' ? end : end - 1);
		return end;
	}
	within->defined = index_of(reader, added);
	gb_spell(reader, &code[key], &code[key + 1]);
	gb_spell(reader, &code[found.name], &code[found.name_end]);
	within->type = gb_take_text(reader);
	if (is_enum) {
		read_enumerators(reader, within->defined, body);
		gb_end_declaration(reader, added, code[body].last);
		return gb_read_declarators(reader, within, past(code, body));
	}
	if (found.ends_in_call && code[key + 1].kind == T_NAME && !within->is_typedef)
		gb_mark_partial(reader, within->defined);
	read_bases(reader, within->defined, access, found.end, body);
	open_scope(reader, within, body, within->defined);
	innermost(reader)->access = access;
	gb_past_name(&own, code, found.name);
	innermost(reader)->own_name = gb_text_of(reader, own, own + 1);
	return body + 1;
}

/* The position past `public:`, `private slots:` or `signals:`; or 0. */
static uint32_t read_label(gb_name_reader *reader, uint32_t at)
{
	const token *code = reader->code.items;
	const uint32_t colon = at + (code[at].kind == T_ACCESS && code[at + 1].kind == T_NAME ? 2 : 1);

	if (code[colon].kind != ':' || code[colon + 1].kind == T_LITERAL ||
	    (code[at].kind != T_ACCESS && code[at].kind != T_NAME))
		return 0;
	innermost(reader)->access = access_of(&code[at]);
	return colon + 1;
}

static bool opens_statement(const token *at)
{
	switch (at->kind) {
	case T_NAMESPACE:
	case T_USING:
	case T_TEMPLATE:
	case T_ACCESS:
	case T_STATIC_ASSERT:
	case T_TYPEDEF:
	case T_EXTERN:
	case T_CLASS:
	case T_STRUCT:
	case T_UNION:
	case T_ENUM:
		return true;
	default:
		return ends_statement(at) ||
		       (at->flags & (STARTS_ALTERNATIVE | AFTER_DOCUMENTATION | AFTER_INCLUDE)) != 0 ||
		       is_word(at, "signals") || is_word(at, "Q_SIGNALS");
	}
}

/* The position past a macro that stands before the declaration or in place of one; or 0. */
static uint32_t past_macro(const gb_name_reader *reader, const statement *within, uint32_t at)
{
	const token *code = reader->code.items;
	const bool is_called = code[at + 1].kind == '(';
	const token *next = &code[is_called ? past(code, at + 1) : at + 1];
	const uint32_t end = (uint32_t)(next - code);
	const char *own_name = innermost(reader)->own_name;

	if (code[at].kind != T_NAME || (is_called && is_word(&code[at], own_name)) ||
	    (within->is_typedef && !opens_statement(next)))
		return 0;
	if (opens_statement(next))
		return is_called && (within->flags & GB_DECLARED_FRIEND) != 0 ? 0 : end;
	if (gb_looks_like_macro(&code[at]) && next->kind > T_STATIC_ASSERT &&
	    gb_read_specifier(&(statement){0}, next))
		return end;
	if (is_called && (next->kind == '=' || next->kind == '.'))
		return gb_find_end(code, end, false);
	if ((next->flags & STARTS_LINE) == 0 ||
	    (next->kind < T_NAME && next->kind != '~' && next->kind != T_SCOPE && next->kind != '['))
		return 0;
	if (is_called)
		return next->kind == T_TRY || gb_find_old_body(code, at + 1) != 0 ? 0 : end;
	/* A type in capitals may have a line of its own, but no empty line follows it. */
	return gb_looks_like_macro(&code[at]) &&
	               (next->line > code[at].line + 1 || next->kind > T_QUALIFIER ||
	                (gb_looks_like_macro(next) && (next[1].flags & STARTS_LINE) != 0) ||
	                gb_word_contains(&code[at], "Q_"))
	           ? end
	           : 0;
}

/* Moves over templates' parameters, attributes, specifiers and macros. */
static uint32_t read_prefix(gb_name_reader *reader, statement *within, uint32_t at)
{
	const token *code = reader->code.items;

	while (!gb_replaces(reader, at, within->start)) {
		uint32_t next = gb_past_requires(code, gb_past_attributes(code, at));

		if (next > at) {
			at = next;
		} else if (code[at].kind == T_TEMPLATE && code[at + 1].kind == '<' &&
		           code[at + 1].last > at + 1) {
			within->flags |= GB_DECLARED_TEMPLATE;
			within->parameters = gb_text_of(reader, at + 2, code[at + 1].last);
			at = past(code, at + 1);
		} else if (code[at].kind == T_EXTERN && code[at + 1].kind == T_LITERAL) {
			within->is_extern = true;
			at += 2;
		} else if (code[at + 1].kind != '(' && gb_read_specifier(within, &code[at])) {
			at++;
		} else if (code[at].kind == T_QUALIFIER &&
		           (code[at + 1].kind == T_STRUCT || code[at + 1].kind == T_UNION ||
		            code[at + 1].kind == T_ENUM)) {
			return at + 1;
		} else if ((next = past_macro(reader, within, at)) != 0) {
			const bool stands_alone =
			    ends_statement(&code[next]) || (code[next].flags & STARTS_LINE) != 0;

			gb_flag_token(reader, at, stands_alone ? GB_MENTION_MAY_DECLARE : 0U);
			if ((code[next].flags & (AFTER_DOCUMENTATION | STARTS_ALTERNATIVE)) != 0 ||
			    (stands_alone && at == within->start &&
			     (code[at].flags & AFTER_DOCUMENTATION) == 0))
				within->start = next;
			at = next;
		} else {
			break;
		}
	}
	return at;
}

static uint32_t read_statement(gb_name_reader *reader, uint32_t at)
{
	const token *code = reader->code.items;
	const scope *around = innermost(reader);
	statement within = {
	    .start = at, .parent = around->parent, .flags = around->access, .defined = GB_NONE};
	uint32_t next;

	if ((code[at].flags &
	     (around->outer.defined != GB_NONE ? AFTER_GAP | AFTER_INCLUDE : AFTER_GAP)) != 0)
		gb_mark_partial(reader, within.parent);
	at = read_prefix(reader, &within, at);
	if (ends_statement(&code[at]) || gb_replaces(reader, at, within.start))
		return at;
	if (around->outer.defined != GB_NONE && (next = read_label(reader, at)) != 0)
		return next;
	switch (code[at].kind) {
	case T_NAMESPACE:
		return read_namespace(reader, &within, at);
	case T_USING:
		return read_using(reader, &within, at);
	case T_TEMPLATE: /* an instantiation */
	case T_STATIC_ASSERT:
		if (code[at + 1].kind == '<')
			gb_mark_partial(reader, within.parent);
		for (; !ends_statement(&code[at]); at = past(code, at))
			if (code[at].kind == '{')
				return past(code, at);
		return at;
	case '{':
		if (code[at - 1].kind != T_LITERAL && code[at - 1].kind != T_SPECIFIER)
			break;
		return open_scope(reader, &within, at, GB_NONE);
	case T_CLASS:
	case T_STRUCT:
	case T_UNION:
	case T_ENUM:
		if ((next = read_type(reader, &within, at)) != 0)
			return next;
		at -= at > within.start && code[at - 1].kind == T_QUALIFIER;
		break;
	case T_NAME:
		next = code[at + 1].kind == '(' ? past(code, at + 1) : at + 1;
		if (code[next].kind == '{' && gb_word_contains(&code[at], "NAMESPACE"))
			return open_scope(reader, &within, next, GB_NONE);
		if ((is_word(&code[at], "import") || is_word(&code[at], "module")) &&
		    within.parent == GB_NONE && code[at + 1].kind != '(' && code[at + 1].kind != '*')
			return gb_find_end(code, at, false);
		break;
	default:
		break;
	}
	return gb_read_declarators(reader, &within, at);
}

int gb_read_scopes(gb_name_reader *reader)
{
	const token *code = reader->code.items;
	const scope file = {.outer.defined = GB_NONE,
	                    .last = GB_NONE,
	                    .declaration = GB_NONE,
	                    .parent = GB_NONE,
	                    .own_name = ""};
	uint32_t at = 1;

	/* Each declaration has a token of its own, so the list never moves. */
	GB_TRY(GB_RESERVE(&reader->declarations, reader->code.count + reader->macros.count));
	GB_TRY(GB_PUSH(&reader->scopes, file));
	while (!reader->failed && (code[at].kind != T_END || reader->scopes.count > 1)) {
		const uint32_t last = innermost(reader)->last;

		enter_token(reader, &code[at - 1]);
		if (at > last || (at == last && code[at].kind == '}') || code[at].kind == T_END)
			at = close_scope(reader, at);
		else if (ends_statement(&code[at]))
			at++;
		else {
			const uint32_t next = read_statement(reader, at);

			at = GB_MAX(next, at + 1);
		}
	}
	gb_place_macros(reader, GB_NONE);
	return GB_OK;
}

/*
 * Code needs more than it names. In `make()->run()`, the class that make() returns must be
 * complete, and a macro brings the names of its body. So each name leads to its declarations in the
 * files that are read, and each of those leads on:
 *
 *     a macro                     to its body, as if the file had written that
 *     a function or variable      to the types in its signature
 *     a class                     to its bases, the members that it holds by value, its operators,
 *                                 and the members whose names have come up
 *     a template, or `auto`       to all that it mentions
 *
 * Where tokens are pasted, any name counts that begins and ends with words that have come up.
 */
#include "trim/uses.h"

#include "source/macro_kinds.h"
#include "util/text.h"

#define NAMED_USE                                                                                  \
	(GB_USE_ALWAYS | GB_USE_SPELLED | GB_USE_MEMBER | GB_USE_TYPE | GB_USE_ANY | GB_USE_NAMED)
#define TEMPLATE_USE (GB_USE_MEMBER | GB_USE_TYPE | GB_USE_ANY)

enum {
	MOST_NAMESAKES = 8
};

/* A symbol to touch or, if that is GB_NONE, a declaration to follow. */
typedef struct gb_pending_use {
	uint32_t symbol;
	gb_provision declaration;
	uint32_t ways;
	uint32_t line;
} pending_use;

gb_symbol_use *gb_use_of(gb_uses *self, uint32_t symbol)
{
	gb_symbol_use *use = &self->of_symbol.items[symbol];

	if (use->epoch != self->epoch)
		*use = (gb_symbol_use){.epoch = self->epoch, .line = GB_NONE};
	return use;
}

static bool is_read(const gb_uses *self, uint32_t file)
{
	return file != self->file && self->reading->files.has.items[file];
}

static const gb_symbol_use *look_up(gb_uses *self, uint32_t symbol)
{
	const gb_symbol *found = &self->symbols->symbols.items[symbol];
	gb_symbol_use *use = gb_use_of(self, symbol);

	for (size_t i = 0; !use->is_looked_up && !use->is_read_top && i < found->provisions.count;
	     i++) {
		if (is_read(self, found->provisions.items[i].file)) {
			use->is_read = true;
			use->is_read_top = found->provisions.items[i].role <= GB_PROVIDES_FORWARD;
		}
	}
	use->is_looked_up = true;
	return use;
}

static int touch_later(gb_uses *self, uint32_t symbol, uint32_t ways, uint32_t line)
{
	return (ways & ~gb_use_of(self, symbol)->ways) == 0
	           ? GB_OK
	           : GB_PUSH(&self->pending,
	                     (pending_use){.symbol = symbol, .ways = ways, .line = line});
}

static int follow_later(gb_uses *self, gb_provision declaration, uint32_t ways, uint32_t line)
{
	return GB_PUSH(&self->pending, (pending_use){GB_NONE, declaration, ways, line});
}

static gb_need need_at(const gb_uses *self, gb_need_kind kind, const char *name, uint32_t line)
{
	return (gb_need){kind, GB_NONE, GB_NONE, GB_NONE, self->file, 0, line, line, name};
}

/* How the project itself explains a name: 0 not at all, 1 perhaps, 2 surely. */
static int explanation(gb_uses *self, const gb_phrase *phrase, uint32_t flags)
{
	const uint32_t *parts = gb_phrase_parts(self->symbols, phrase);

	for (uint32_t i = 0; i < phrase->count; i++) {
		const gb_symbol_use *use = look_up(self, parts[i]);

		if (use->is_local && (flags & GB_MENTION_CALLED) == 0 && i == 0)
			return 2;
		if (!use->is_own && !use->is_read && !use->is_local && !use->may_be_local)
			return 0;
		if (!self->symbols->symbols.items[parts[i]].is_namespace)
			break;
	}
	return 1;
}

static uint32_t standard_name(const gb_uses *self, const gb_phrase *phrase, uint32_t flags)
{
	const gb_standard_names *standard = &self->symbols->project->standard;
	const bool has_more = (flags & GB_MENTION_MORE_ARGUMENTS) != 0;
	const bool is_cxx = self->symbols->files[self->file].is_cxx;
	const uint32_t name = phrase->standard[has_more];

	/* Any header tells which library it belongs to. */
	if ((flags & GB_MENTION_IN_CONDITION) != 0 && name != GB_NONE &&
	    gb_list_fits("_LIBCPP* _GLIBCXX* __GLIBC*", gb_table_key(&standard->spellings, name)))
		return GB_NONE;
	if (name == GB_NONE)
		return is_cxx && (self->uses_std || (flags & GB_MENTION_CALLED) != 0)
		           ? phrase->standard_if_used[has_more]
		           : GB_NONE;
	return is_cxx && (standard->names.items[name].flags & GB_STANDARD_KEYWORD) != 0 ? GB_NONE
	                                                                                : name;
}

static bool is_built_in(gb_symbols *symbols, uint32_t phrase)
{
	int8_t *known = &symbols->phrases.items[phrase].is_built_in;

	if (*known == 0)
		*known = gb_is_built_in_word(gb_table_key(&symbols->spellings, phrase)) ? 1 : -1;
	return *known > 0;
}

/* `mention` is the file's own if `is_own`. */
static int note_outside_name(gb_uses *self, uint32_t id, const gb_mention *mention, uint32_t ways,
                             bool is_own)
{
	const gb_trim_project *project = self->symbols->project;
	const gb_phrase *phrase = &self->symbols->phrases.items[id];
	const bool is_named = (ways & GB_USE_NAMED) != 0;
	const bool is_tested = (ways & GB_USE_TESTED) != 0;
	const bool is_attribute = (mention->flags & GB_MENTION_IN_ATTRIBUTE) != 0;
	const int explained = phrase->is_in_std ? 0 : explanation(self, phrase, mention->flags);
	gb_need need =
	    need_at(self, is_tested ? GB_NEED_TESTED : GB_NEED_STANDARD, mention->name, mention->line);
	unsigned traits;

	need.standard = standard_name(self, phrase, mention->flags);
	need.flags = mention->branch != GB_NONE || (mention->flags & GB_MENTION_IN_MACRO) != 0
	                 ? GB_NEED_CONDITIONAL
	                 : 0U;
	if (explained == 2 ||
	    (strcmp(mention->name, "new") == 0 && (mention->flags & GB_MENTION_CALLED) == 0))
		return GB_OK;
	if (need.standard == GB_NONE) {
		if (explained > 0 || !is_named || is_attribute || is_built_in(self->symbols, id) ||
		    (phrase->is_in_std &&
		     look_up(self, gb_phrase_parts(self->symbols, phrase)[phrase->count - 1])->is_read_top))
			return GB_OK;
		need.kind = is_tested ? GB_NEED_TESTED : GB_NEED_OUTSIDE;
		need.flags = (gb_may_be_of_c(mention, is_own) ? GB_NEED_POSSIBLE : 0U) |
		             ((mention->flags & GB_MENTION_IN_MACRO) != 0 && is_own ? GB_NEED_UNNAMED : 0U);
		return GB_PUSH(&self->unexplained, need);
	}
	traits = project->standard.names.items[need.standard].flags;
	if (explained > 0 || is_attribute || (!is_named && (traits & GB_STANDARD_FORWARDED) == 0) ||
	    ((traits & GB_STANDARD_KEYWORD) != 0 && !project->files[self->file].is_read_as_c))
		need.flags |= GB_NEED_POSSIBLE;
	if (!is_named)
		need.flags |= GB_NEED_UNNAMED;
	else if (is_own && (traits & GB_STANDARD_FORWARDED) != 0 && phrase->count <= 2 &&
	         gb_is_in_mere_declaration(project->files[self->file].names, mention))
		need.flags |= GB_NEED_DECLARED;
	return GB_PUSH(&self->needs, need);
}

static int visit(gb_uses *self, uint32_t id, const gb_mention *mention, uint32_t ways, bool is_own)
{
	const gb_phrase phrase = self->symbols->phrases.items[id];
	const bool is_member = (mention->flags & GB_MENTION_MEMBER) != 0 && phrase.count == 1;
	const uint32_t as_member =
	    GB_USE_MEMBER | ((ways & GB_USE_SPELLED) != 0 ? GB_USE_SPELLED | GB_USE_SELECTED : 0U);
	bool is_within_class = false;

	if ((mention->flags & GB_MENTION_DEAD) != 0 && !is_own)
		return GB_OK;
	GB_TRY(GB_RESIZE(&self->of_symbol, self->symbols->symbols.count));
	self->pastes |=
	    (mention->flags & GB_MENTION_PASTED) != 0 && strcmp(mention->name, "__VA_ARGS__") != 0;
	if ((mention->flags & GB_MENTION_IN_CONDITION) != 0)
		ways = GB_USE_SPELLED | GB_USE_NAMED | GB_USE_TESTED;
	else if (is_member || (mention->flags & GB_MENTION_LOCAL) != 0)
		ways &= GB_USE_SPELLED;
	for (uint32_t i = 0; i < phrase.count; i++) {
		const uint32_t symbol = gb_phrase_parts(self->symbols, &phrase)[i];
		const gb_symbol *found = &self->symbols->symbols.items[symbol];

		/* A project's `string` is not std::string, unless it puts one there. */
		if (!phrase.is_in_std || found->is_in_std)
			GB_TRY(touch_later(self, symbol, is_within_class || is_member ? as_member : ways,
			                   mention->line));
		is_within_class |= found->is_class && !found->is_namespace;
	}
	if ((ways & (GB_USE_TYPE | GB_USE_TESTED)) == 0)
		return GB_OK;
	return note_outside_name(self, id, mention, ways, is_own);
}

static int visit_phrase(gb_uses *self, uint32_t id, uint32_t ways, uint32_t line)
{
	const gb_phrase *phrase = &self->symbols->phrases.items[id];
	gb_mention mention = {.line = line, .branch = GB_NONE};

	/* The names of parameters are in these texts too, and are no standard names. */
	if (phrase->count <= 1) {
		GB_TRY(GB_RESIZE(&self->of_symbol, self->symbols->symbols.count));
		return touch_later(self, gb_phrase_parts(self->symbols, phrase)[0], ways, line);
	}
	mention.name = gb_table_key(&self->symbols->spellings, id);
	return visit(self, id, &mention, ways, false);
}

static int visit_text(gb_uses *self, const char *text, uint32_t ways, uint32_t line)
{
	uint32_t id;
	int more;

	while ((more = gb_symbols_next_phrase(&id, self->symbols, &text)) > 0)
		GB_TRY(visit_phrase(self, id, ways, line));
	return more;
}

static void mark_locals(gb_uses *self, uint32_t file, uint32_t first, uint32_t count)
{
	const gb_mention *mentions = self->symbols->project->files[file].names->mentions;

	for (uint32_t i = first; i < first + count; i++) {
		const gb_phrase *phrase =
		    &self->symbols->phrases.items[self->symbols->files[file].mentions[i]];
		gb_symbol_use *use;

		if ((mentions[i].flags & (GB_MENTION_LOCAL | GB_MENTION_MAYBE_LOCAL)) == 0 ||
		    phrase->count > 1)
			continue;
		use = gb_use_of(self, gb_phrase_parts(self->symbols, phrase)[0]);
		use->is_local |= file == self->file && (mentions[i].flags & GB_MENTION_LOCAL) != 0;
		use->may_be_local = true;
	}
}

static int visit_mentions(gb_uses *self, gb_provision place, uint32_t ways, uint32_t line)
{
	const gb_declaration *declaration = gb_provided(self->symbols, place);
	const gb_mention *mentions = self->symbols->project->files[place.file].names->mentions;
	const bool is_macro = declaration->kind == GB_DECLARED_MACRO;

	if (is_macro)
		mark_locals(self, place.file, declaration->first_mention, declaration->mention_count);
	for (uint32_t i = declaration->first_mention;
	     i < declaration->first_mention + declaration->mention_count; i++) {
		gb_mention mention = mentions[i];

		mention.line = line;
		self->pastes |= (mention.flags & GB_MENTION_PASTED) != 0 && mention.name[0] != '_';
		if (((mention.flags & GB_MENTION_IN_CONDITION) == 0) &&
		    (!is_macro || !gb_is_in_signature(declaration, mention.name)))
			GB_TRY(
			    visit(self, self->symbols->files[place.file].mentions[i], &mention, ways, false));
	}
	return GB_OK;
}

static int follow_members(gb_uses *self, gb_provision place, uint32_t line)
{
	const gb_names *names = self->symbols->project->files[place.file].names;
	const gb_declaration *owner = &names->declarations[place.declaration];
	const bool is_generic = gb_is_in_template(names, owner);

	for (uint32_t i = place.declaration + 1;
	     i < names->declaration_count && names->declarations[i].line <= owner->last_line; i++) {
		const gb_declaration *member = &names->declarations[i];
		const uint32_t symbol = gb_symbol_named_by(self->symbols, place.file, i);

		if (member->parent == place.declaration &&
		    (gb_comes_with_class(member) ||
		     (is_generic && (member->flags & GB_DECLARED_VIRTUAL) != 0) ||
		     (symbol < self->of_symbol.count &&
		      (gb_use_of(self, symbol)->ways & GB_USE_MEMBER) != 0)))
			GB_TRY(
			    follow_later(self, (gb_provision){.file = place.file, .declaration = i}, 0, line));
	}
	/* A macro may declare members of any type. */
	for (uint32_t i = owner->first_mention; i < owner->first_mention + owner->mention_count; i++)
		if ((names->mentions[i].flags & GB_MENTION_MAY_DECLARE) != 0)
			return visit_mentions(self, place, GB_USE_TYPE, line);
	return GB_OK;
}

static int follow(gb_uses *self, pending_use next)
{
	const gb_names *names = self->symbols->project->files[next.declaration.file].names;
	const gb_declaration *declaration = gb_provided(self->symbols, next.declaration);
	const bool is_expanded =
	    declaration->kind == GB_DECLARED_MACRO && (next.ways & GB_USE_SPELLED) != 0;
	uint32_t *epoch = &(is_expanded ? &self->expanded : &self->entered)
	                       ->items[gb_number_of_provided(self->symbols, next.declaration)];
	const uint32_t *phrase;

	if (*epoch == self->epoch)
		return GB_OK;
	*epoch = self->epoch;
	if (declaration->kind == GB_DECLARED_MACRO)
		return visit_mentions(self, next.declaration,
		                      !is_expanded ? TEMPLATE_USE : NAMED_USE | (next.ways & GB_USE_TESTED),
		                      next.line);
	GB_TRY(gb_symbols_phrases_of(&phrase, self->symbols, next.declaration));
	for (size_t list = 0; list < 3; list++, phrase++)
		for (; *phrase != GB_NONE; phrase++)
			GB_TRY(visit_phrase(self, *phrase, GB_USE_TYPE | (list == 0 ? GB_USE_MEMBER : 0U),
			                    next.line));
	if (declaration->kind == GB_DECLARED_CLASS)
		return follow_members(self, next.declaration, next.line);
	if (declaration->kind == GB_DECLARED_ENUMERATOR && declaration->parent != GB_NONE)
		return visit_text(self, names->declarations[declaration->parent].name, GB_USE_TYPE,
		                  next.line);
	if (gb_is_in_template(names, declaration) || strstr(declaration->type, "auto") != NULL ||
	    strstr(declaration->type, "decltype") != NULL)
		return visit_mentions(self, next.declaration, TEMPLATE_USE, next.line);
	return GB_OK;
}

/* Sets what kind of need a declaration is for a symbol that is used in these ways; or is false. */
static bool is_needed(gb_need_kind *out, const gb_declaration *declaration, gb_provision_role role,
                      uint32_t ways)
{
	*out = (ways & GB_USE_PASTED) != 0 ? GB_NEED_PASTED : GB_NEED_NAMED;
	if (declaration->kind == GB_DECLARED_MACRO) {
		*out = (ways & GB_USE_TESTED) != 0 ? GB_NEED_TESTED : *out;
		return (ways & GB_USE_SPELLED) != 0;
	}
	if (role == GB_PROVIDES_MEMBER || role == GB_PROVIDES_FORWARD)
		return false;
	/* A member that is defined outside its class, perhaps in another file. */
	if ((ways & GB_USE_TYPE) == 0 &&
	    ((ways & GB_USE_MEMBER) == 0 || strstr(declaration->name, "::") == NULL))
		return false;
	if (role == GB_PROVIDES_OPERATOR)
		*out = GB_NEED_OPERATOR;
	else if ((ways & GB_USE_NAMED) == 0)
		*out = GB_NEED_IMPLIED;
	return role == GB_PROVIDES_OPERATOR || (ways & GB_USE_ANY) != 0 ||
	       (declaration->kind != GB_DECLARED_FUNCTION &&
	        declaration->kind != GB_DECLARED_VARIABLE &&
	        declaration->kind != GB_DECLARED_ENUMERATOR);
}

static bool is_owner_entered(const gb_uses *self, gb_provision member)
{
	const gb_names *names = self->symbols->project->files[member.file].names;

	do
		member.declaration = names->declarations[member.declaration].parent;
	while (member.declaration != GB_NONE &&
	       names->declarations[member.declaration].kind != GB_DECLARED_CLASS);
	return member.declaration != GB_NONE &&
	       self->entered.items[gb_number_of_provided(self->symbols, member)] == self->epoch;
}

static int touch(gb_uses *self, pending_use next)
{
	gb_symbol_use *use = gb_use_of(self, next.symbol);
	const gb_symbol *symbol = &self->symbols->symbols.items[next.symbol];
	/* A header that is not self-contained still uses what its includers declare for it. */
	const bool is_left_to_includers =
	    self->symbols->project->files[self->file].includers.count > 0 &&
	    symbol->provisions.count <= MOST_NAMESAKES &&
	    (next.ways & (GB_USE_TYPE | GB_USE_SELECTED)) != 0 && !use->is_own && !use->is_local &&
	    !use->may_be_local && !look_up(self, next.symbol)->is_read;

	if ((next.ways & ~use->ways) == 0)
		return GB_OK;
	if (use->ways == 0)
		GB_TRY(GB_PUSH(&self->touched, next.symbol));
	use->ways |= next.ways;
	if ((next.ways & GB_USE_SPELLED) != 0 && next.symbol < self->spelled.has.count)
		gb_node_set_add(&self->spelled, next.symbol);
	use->line = GB_MIN(use->line, next.line);
	for (size_t i = 0; i < symbol->provisions.count; i++) {
		const gb_provision provision = symbol->provisions.items[i];
		gb_need need = need_at(self, GB_NEED_NAMED,
		                       gb_table_key(&self->symbols->names, next.symbol), use->line);
		const gb_declaration *declaration;
		bool is_followed;

		if (!is_read(self, provision.file) &&
		    (provision.file == self->file || !is_left_to_includers))
			continue;
		declaration = gb_provided(self->symbols, provision);
		need.provider = provision.file;
		is_followed = is_needed(&need.kind, declaration, provision.role, next.ways);
		if (is_followed)
			GB_TRY(GB_PUSH(&self->needs, need));
		if (provision.role == GB_PROVIDES_MEMBER)
			is_followed = (next.ways & GB_USE_MEMBER) != 0 && is_owner_entered(self, provision);
		else if (provision.role == GB_PROVIDES_OPERATOR)
			is_followed &= (declaration->flags & GB_DECLARED_TEMPLATE) != 0;
		/* A macro that names a namespace stands for a word that nothing else declares. */
		if (declaration->kind == GB_DECLARED_MACRO && symbol->is_namespace)
			continue;
		if (is_followed ||
		    (declaration->kind == GB_DECLARED_MACRO && (next.ways & GB_USE_ANY) != 0))
			GB_TRY(follow_later(self, provision, next.ways, next.line));
	}
	return GB_OK;
}

static int drain(gb_uses *self)
{
	while (self->pending.count > 0) {
		const pending_use next = self->pending.items[--self->pending.count];

		GB_TRY(next.symbol != GB_NONE ? touch(self, next) : follow(self, next));
	}
	return GB_OK;
}

static int paste(gb_uses *self)
{
	const gb_standard_names *standard = &self->symbols->project->standard;
	const gb_ids *found = &self->pasting.found;

	GB_TRY(gb_pasting_start(&self->pasting, self->symbols, &self->reading->files));
	/* A pasted name may be a macro that pastes again. */
	for (size_t before = 0; before != self->touched.count;) {
		before = self->touched.count;
		GB_TRY(gb_pasting_find(&self->pasting, &self->spelled));
		for (size_t i = 0; i < found->count; i++)
			if ((gb_use_of(self, found->items[i])->ways & GB_USE_NAMED) == 0)
				GB_TRY(touch_later(self, found->items[i], NAMED_USE | GB_USE_PASTED, 0));
		GB_TRY(drain(self));
	}
	GB_TRY(gb_pasting_find_standard(&self->pasting, &self->spelled));
	for (size_t i = 0; i < found->count; i++) {
		gb_need need =
		    need_at(self, GB_NEED_STANDARD, gb_table_key(&standard->spellings, found->items[i]), 0);

		need.standard = gb_standard_name_find(standard, need.name, false);
		need.flags = GB_NEED_POSSIBLE | GB_NEED_UNNAMED;
		GB_TRY(GB_PUSH(&self->needs, need));
	}
	return GB_OK;
}

static void mark_own(gb_uses *self, const gb_names *names)
{
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *one = &names->declarations[i];
		size_t size;
		const char *word = gb_declared_word(&size, one);
		const uint32_t symbol = gb_table_find(&self->symbols->names, word, size);

		if (symbol == GB_NONE)
			continue;
		gb_use_of(self, symbol)->is_own = true;
		gb_use_of(self, symbol)->is_own_top |=
		    word == one->name &&
		    (gb_is_top_level(names, one) || (one->flags & GB_DECLARED_FRIEND) != 0);
	}
}

/* A definition needs its declaration, a member's body its class, and a specialization its template.
 */
static int visit_declared(gb_uses *self, const gb_names *names, const gb_declaration *declaration)
{
	const bool is_top =
	    gb_is_top_level(names, declaration) || (declaration->flags & GB_DECLARED_FRIEND) != 0;
	gb_buf name = {0};
	int rc;

	if (declaration->kind == GB_DECLARED_NAMESPACE || declaration->kind == GB_DECLARED_MACRO)
		return GB_OK;
	gb_buf_printf(&name, "%s%s", is_top && gb_is_in_std(names, declaration) ? "std::" : "",
	              declaration->name);
	GB_STEP(gb_buf_status(&name));
	GB_STEP(visit_text(self, gb_buf_text(&name), is_top ? NAMED_USE : GB_USE_SPELLED,
	                   declaration->line));
	rc = drain(self);
done:
	gb_buf_release(&name);
	return rc;
}

static int start(gb_uses *self, uint32_t file)
{
	const gb_symbols *symbols = self->symbols;
	const gb_node_set *read = &self->reading->files;

	self->file = file;
	self->epoch++;
	gb_node_set_clear(&self->spelled);
	GB_TRY(gb_node_set_reserve(&self->spelled, symbols->symbols.count));
	self->needs.count = self->unexplained.count = self->touched.count = 0;
	self->pastes = self->uses_std = false;
	for (uint32_t i = 0; i < read->count; i++)
		self->uses_std |= symbols->files[read->nodes.items[i]].uses_std;
	GB_TRY(GB_RESIZE(&self->of_symbol, symbols->symbols.count));
	GB_TRY(GB_RESIZE(&self->entered, symbols->declaration_count));
	return GB_RESIZE(&self->expanded, symbols->declaration_count);
}

/* A parameter hides a name in all its function. A block may end, which matters to values. */
static bool is_hidden(gb_uses *self, const gb_declaration *function, const gb_mention *mention,
                      const gb_phrase *phrase)
{
	const uint32_t symbol = gb_phrase_parts(self->symbols, phrase)[0];
	const gb_symbol *found = &self->symbols->symbols.items[symbol];
	gb_symbol_use *use = gb_use_of(self, symbol);

	if (phrase->count > 1 || mention->name[0] == ':' || mention->branch != function->branch ||
	    found->is_type)
		return false;
	if ((mention->flags & GB_MENTION_LOCAL) != 0 &&
	    (!found->is_value || gb_is_in_signature(function, mention->name)) &&
	    strrchr(function->signature, '(') == function->signature)
		use->hidden_in = function;
	return use->hidden_in == function && (mention->flags & GB_MENTION_CALLED) == 0;
}

/* `function` is the last that began before the mention, or NULL. */
static int visit_own(gb_uses *self, const gb_declaration *function, uint32_t index)
{
	const gb_mention *mention = &self->symbols->project->files[self->file].names->mentions[index];
	const uint32_t id = self->symbols->files[self->file].mentions[index];

	/* What __has_cpp_attribute() and the like ask about is no macro. */
	if ((mention->flags & GB_MENTION_IN_CONDITION) != 0 && index > 0 &&
	    mention[-1].line == mention->line && (mention[-1].flags & GB_MENTION_CALLED) != 0 &&
	    gb_list_fits("__has_*attribute __has_builtin __has_feature", mention[-1].name))
		return GB_OK;
	if (function != NULL && index - function->first_mention < function->mention_count &&
	    is_hidden(self, function, mention, &self->symbols->phrases.items[id]))
		return visit(self, id, mention, GB_USE_SPELLED, true);
	return visit(self, id, mention,
	             NAMED_USE & ~(mention->branch != GB_NONE ? (uint32_t)GB_USE_ALWAYS : 0U), true);
}

int gb_uses_find(gb_uses *self, uint32_t file)
{
	const gb_trim_project *project = self->symbols->project;
	const gb_names *names = project->files[file].names;
	const gb_declaration *macro = NULL;
	const gb_declaration *function = NULL;
	uint32_t next = 0;

	GB_TRY(start(self, file));
	mark_own(self, names);
	mark_locals(self, file, 0, names->mention_count);
	for (uint32_t i = 0; i <= names->mention_count; i++) {
		for (; next < names->declaration_count && names->declarations[next].first_mention <= i;
		     next++) {
			const gb_declaration *one = &names->declarations[next];

			macro = one->kind == GB_DECLARED_MACRO ? one : macro;
			function = one->kind == GB_DECLARED_FUNCTION ? one : function;
			GB_TRY(visit_declared(self, names, one));
		}
		if (i == names->mention_count)
			break;
		if (macro != NULL && i - macro->first_mention < macro->mention_count &&
		    gb_is_in_signature(macro, names->mentions[i].name))
			self->pastes |= (names->mentions[i].flags & GB_MENTION_PASTED) != 0;
		else
			GB_TRY(visit_own(self, function, i));
		GB_TRY(drain(self));
	}
	/* Which words a name can be pasted from is known only once all files are read. */
	self->is_incomplete = project->extent != GB_TRIM_ALL_FILES &&
	                      (self->pastes || !gb_trim_is_included(project, file));
	if (self->is_incomplete)
		self->unexplained.count = self->touched.count = 0;
	return self->pastes && !self->is_incomplete ? paste(self) : GB_OK;
}

void gb_uses_release(gb_uses *self)
{
	gb_pasting_release(&self->pasting);
	GB_RELEASE(&self->needs);
	GB_RELEASE(&self->unexplained);
	GB_RELEASE(&self->touched);
	GB_RELEASE(&self->of_symbol);
	gb_node_set_release(&self->spelled);
	GB_RELEASE(&self->entered);
	GB_RELEASE(&self->expanded);
	GB_RELEASE(&self->pending);
}

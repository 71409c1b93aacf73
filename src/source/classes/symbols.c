/* The table of symbols, and what a name means in a scope. */
#include "source/classes/internal.h"

#include "util/text.h"

enum {
	MOST_SCOPE_DEPTH = 64,
	MOST_LOOKUP_STEPS = 200 /* aliases and namespaces that one lookup follows */
};

const char *gb_model_text(gb_class_model *model, const char *text, size_t size)
{
	uint32_t id;

	if (gb_table_add(&id, &model->texts, text, size) >= 0)
		return gb_table_key(&model->texts, id);
	model->failed = true;
	return "";
}

const char *gb_model_spell(gb_class_model *model, const char *text, size_t size)
{
	gb_buf_truncate(&model->scratch, 0);
	gb_type_spell(&model->scratch, text, size);
	model->failed |= model->scratch.failed;
	return gb_model_text(model, gb_buf_text(&model->scratch), model->scratch.size);
}

const char *gb_model_take(gb_class_model *model, gb_buf *text)
{
	const char *kept = gb_model_spell(model, gb_buf_text(text), text->size);

	model->failed |= text->failed;
	gb_buf_release(text);
	return kept;
}

gb_class_symbol *gb_class_symbol_child(gb_class_model *model, gb_class_symbol *parent,
                                       const char *word)
{
	const void *key[] = {parent, word};
	uint32_t id = gb_table_find(&model->symbol_keys, (const void *)key, sizeof key);
	gb_class_symbol *symbol;

	if (id != GB_NONE)
		return model->symbols.items[id];
	if (parent->depth >= MOST_SCOPE_DEPTH)
		return parent;
	symbol = gb_arena_alloc(&model->arena, 1, sizeof *symbol);
	if (model->failed || symbol == NULL || GB_PUSH(&model->symbols, symbol) < 0 ||
	    gb_table_add(&id, &model->symbol_keys, (const void *)key, sizeof key) < 0) {
		model->failed = true;
		return &model->nowhere;
	}
	*symbol = (gb_class_symbol){.parent = parent, .word = word, .depth = parent->depth + 1};
	return symbol;
}

const char *gb_class_symbol_name(gb_class_model *model, gb_class_symbol *symbol)
{
	gb_buf name = {0};

	if (symbol->name != NULL)
		return symbol->name;
	if (symbol->depth <= 1)
		return symbol->word != NULL ? symbol->word : "";
	gb_buf_printf(&name, "%s::%s", gb_class_symbol_name(model, symbol->parent), symbol->word);
	symbol->name = gb_model_take(model, &name);
	return symbol->name;
}

void gb_class_symbol_make_due(gb_class_model *model, gb_class_symbol *symbol)
{
	if (!symbol->is_due)
		GB_MODEL_PUSH(model, &model->due, symbol);
	symbol->is_due = true;
}

void gb_class_symbol_changed(gb_class_model *model, gb_class_symbol *symbol)
{
	for (size_t i = 0; i < symbol->readers.count; i++)
		gb_class_symbol_make_due(model, symbol->readers.items[i]);
}

void gb_class_symbol_read(gb_class_model *model, gb_class_symbol *symbol)
{
	const void *key[] = {symbol, model->reader};
	uint32_t id;
	int is_new;

	if (symbol->readers.count > 0 &&
	    symbol->readers.items[symbol->readers.count - 1] == model->reader)
		return;
	is_new = gb_table_add(&id, &model->readings, (const void *)key, sizeof key);
	model->failed |= is_new < 0;
	if (is_new > 0)
		GB_MODEL_PUSH(model, &symbol->readers, model->reader);
}

bool gb_class_symbol_is_class(const gb_class_symbol *symbol)
{
	return symbol->entries.count > 0 &&
	       symbol->entries.items[0].declaration->kind == GB_DECLARED_CLASS;
}

static gb_class_symbol *own_member(gb_class_model *model, gb_class_symbol *scope, const char *word)
{
	gb_class_symbol *symbol = gb_class_symbol_child(model, scope, word);

	gb_class_symbol_read(model, symbol);
	return (symbol->entries.count > 0 || symbol->count > 0) && !symbol->is_busy ? symbol : NULL;
}

static const char *word_of(gb_class_model *model, gb_type_part part)
{
	const char *bracket = memchr(part.start, '<', part.size);

	return gb_model_text(model, part.start,
	                     bracket != NULL ? (size_t)(bracket - part.start) : part.size);
}

static gb_class_symbol *outer_scope(gb_class_model *model, gb_class_symbol *scope)
{
	return scope->parent != NULL || scope == &model->root ? scope->parent : &model->root;
}

/* The target of a directive is looked for without the help of other directives. */
static gb_class_symbol *find_namespace(gb_class_model *model, gb_class_symbol *scope,
                                       const char *name)
{
	for (; scope != NULL; scope = outer_scope(model, scope)) {
		gb_class_symbol *found = scope;
		const char *at = name;

		for (gb_type_part part; found != NULL && gb_type_next_part(&part, &at, "::");)
			found = part.size > 0 ? own_member(model, found, word_of(model, part)) : &model->root;
		if (found != NULL)
			return found;
	}
	return NULL;
}

void gb_directive_resolve(gb_class_model *model, gb_class_symbol *directive)
{
	const gb_class_symbol *before = directive->used;

	model->reader = directive;
	directive->used = find_namespace(model, directive->stands_in, directive->word);
	if (directive->used != before)
		gb_class_symbol_changed(model, directive->stands_in);
}

static gb_class_symbol *visible_member(gb_class_model *model, gb_class_symbol *scope,
                                       const char *word)
{
	gb_class_symbol *found = own_member(model, scope, word);

	scope->visit = model->visit;
	if (found != NULL || gb_class_symbol_is_class(scope))
		return found;
	gb_class_symbol_read(model, scope);
	for (size_t i = 0; i < scope->directives.count && found == NULL; i++) {
		const gb_class_symbol *directive = scope->directives.items[i];
		gb_class_symbol *used = directive->count > 0 ? directive->used : NULL;

		if (used != NULL && used->visit != model->visit && model->steps > 0) {
			model->steps--;
			found = visible_member(model, used, word);
		}
	}
	return found;
}

/* "const struct A*" gives "A". */
static const char *aliased_name(gb_class_model *model, const char *type)
{
	static const char *const prefixes[] = {"const ", "volatile ", "struct ", "union ", "class "};
	size_t size;

	for (size_t i = 0; i < GB_COUNT_OF(prefixes); i++)
		type += gb_starts_with(type, prefixes[i]) ? strlen(prefixes[i]) : 0;
	for (size = strlen(type); size > 0 && strchr("*& ", type[size - 1]) != NULL;)
		size--;
	return gb_model_text(model, type, size);
}

static gb_class_symbol *find(gb_class_model *model, gb_lookup_place place, const char *name);

/* What is behind aliases and using-declarations, or NULL. */
static gb_class_symbol *follow(gb_class_model *model, gb_class_symbol *symbol, bool *is_alias)
{
	const gb_class_symbol_entry *entry =
	    symbol != NULL && symbol->entries.count > 0 && symbol->count == 0
	        ? &symbol->entries.items[0]
	        : NULL;
	gb_class_symbol *target;

	if (entry == NULL || entry->declaration->kind == GB_DECLARED_CLASS)
		return symbol;
	if (entry->declaration->kind == GB_DECLARED_ENUM || model->steps == 0)
		return NULL;
	model->steps--;
	*is_alias |= entry->declaration->kind == GB_DECLARED_ALIAS;
	symbol->is_busy = true;
	target = find(model, (gb_lookup_place){symbol->parent, entry->file},
	              aliased_name(model, entry->declaration->type));
	target = follow(model, target, is_alias);
	symbol->is_busy = false;
	return target;
}

static gb_class_symbol *find_within(gb_class_model *model, gb_class_symbol *scope, const char *name)
{
	bool is_alias = false;

	for (gb_type_part part; scope != NULL && gb_type_next_part(&part, &name, "::");) {
		model->visit++;
		scope = part.size > 0 ? visible_member(model, scope, word_of(model, part)) : &model->root;
		if (*name != '\0')
			scope = follow(model, scope, &is_alias);
	}
	return scope;
}

/* Which headers a file includes is not known here, so as a last resort all of theirs count. */
static gb_class_symbol *find(gb_class_model *model, gb_lookup_place place, const char *name)
{
	gb_class_symbol *found = NULL;

	if (*name == '\0')
		return NULL;
	for (gb_class_symbol *scope = place.scope; scope != NULL && found == NULL;
	     scope = outer_scope(model, scope))
		found = find_within(model, scope, name);
	if (found == NULL)
		found = find_within(model, place.file->scope, name);
	return found != NULL ? found : find_within(model, &model->headers, name);
}

/* A name such as `size_t`, which nothing declares, would be sought in every scope in sight. */
static bool has_unknown_word(gb_class_model *model, const char *name)
{
	for (gb_type_part part; gb_type_next_part(&part, &name, "::");) {
		gb_class_symbol *word = gb_class_symbol_child(model, &model->words, word_of(model, part));

		if (part.size > 0 && word->count == 0) {
			gb_class_symbol_read(model, word);
			return true;
		}
	}
	return false;
}

gb_lookup_result gb_class_symbol_look_up(gb_class_model *model, gb_lookup_place place,
                                         const char *name)
{
	gb_lookup_result meaning = {0};

	if (has_unknown_word(model, name))
		return meaning;
	model->steps = MOST_LOOKUP_STEPS;
	meaning.named = find(model, place, name);
	meaning.target = follow(model, meaning.named, &meaning.is_alias);
	if (meaning.target != NULL && !gb_class_symbol_is_class(meaning.target))
		meaning.target = NULL;
	return meaning;
}

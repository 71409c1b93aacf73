/* Enters what a file declares into the symbols, in the #if branches that count. */
#include "source/classes/internal.h"

#include "source/language.h"
#include "util/path.h"

#include <fnmatch.h>
#include <xxhash.h>

static bool is_doxygens(const gb_class_model *model)
{
	return gb_source_options_are_doxygens(model->options);
}

gb_truth gb_class_file_has(const gb_class_model *model, const gb_class_file *file,
                           const gb_declaration *declaration)
{
	if ((declaration->flags & GB_DECLARED_HIDDEN) != 0 && is_doxygens(model))
		return GB_FALSE;
	return declaration->branch == GB_NONE ? GB_TRUE : file->branches[declaration->branch];
}

static void define(gb_class_model *model, const char *text)
{
	uint32_t symbol;

	if (gb_macros_symbol(&symbol, &model->macros, text) < 0)
		model->failed = true;
	else
		gb_macros_set(&model->macros, symbol, text + gb_identifier_size(text), false);
}

static bool may_be_defined(void *context, uint32_t symbol)
{
	(void)context;
	(void)symbol;
	return true;
}

typedef struct branch_state {
	uint8_t *taken;
	uint8_t *settled; /* this branch or one before it in its #if holds */
	uint32_t count;
} branch_state;

static void evaluate_up_to(gb_class_model *model, branch_state *state, const gb_names *names,
                           uint32_t end)
{
	const bool doxygen = is_doxygens(model);
	const gb_environment environment = {.macros = &model->macros,
	                                    .may_be_defined = doxygen ? NULL : may_be_defined,
	                                    .calls_are_zero = doxygen};

	for (; state->count < end; state->count++) {
		const gb_name_branch *branch = &names->branches[state->count];
		const gb_truth earlier =
		    branch->previous != GB_NONE ? state->settled[branch->previous] : GB_FALSE;
		gb_truth truth = GB_UNSURE;

		if (!model->options->doxygen.no_preprocessing)
			model->failed |=
			    gb_evaluate(&truth, &model->evaluator, branch->condition,
			                gb_source_options_evaluate(model->options) ? &environment : NULL) < 0;
		state->settled[state->count] = (uint8_t)gb_truth_or(earlier, truth);
		truth = gb_truth_and(truth, gb_truth_not(earlier));
		if (branch->outer != GB_NONE)
			truth = gb_truth_and(truth, state->taken[branch->outer]);
		state->taken[state->count] = (uint8_t)truth;
	}
}

/*
 * The macros are the given ones and the file's own. Only the order of a macro and a branch that has
 * declarations is known, so an empty branch is decided late.
 */
static void decide_branches(gb_class_model *model, gb_class_file *file)
{
	const gb_names *names = file->names;
	uint8_t *truths = gb_calloc(names->branch_count, 2);
	branch_state state = {truths, truths + names->branch_count, 0};

	if (truths == NULL) {
		model->failed = true;
		return;
	}
	gb_macros_start_run(&model->macros);
	for (size_t i = 0; i < model->defines.count; i++)
		define(model, model->defines.items[i]);
	for (uint32_t i = 0; i < names->declaration_count; i++) {
		const gb_declaration *macro = &names->declarations[i];
		gb_buf text = {0};

		if (macro->branch != GB_NONE)
			evaluate_up_to(model, &state, names, macro->branch + 1);
		if (macro->kind != GB_DECLARED_MACRO || *macro->signature != '\0' ||
		    (macro->branch != GB_NONE && truths[macro->branch] != GB_TRUE))
			continue;
		gb_buf_printf(&text, "%s %s", macro->name, *macro->type != '\0' ? macro->type : "1");
		define(model, gb_model_text(model, gb_buf_text(&text), text.size));
		model->failed |= text.failed;
		gb_buf_release(&text);
	}
	evaluate_up_to(model, &state, names, names->branch_count);
	file->branches = (const uint8_t *)gb_model_text(model, (char *)truths, names->branch_count);
	free(truths);
}

static int compare_entries(const gb_class_symbol_entry *a, const gb_class_symbol_entry *b)
{
	if (a->declaration->kind != b->declaration->kind)
		return GB_COMPARE(a->declaration->kind, b->declaration->kind);
	if (a->file->is_header != b->file->is_header)
		return a->file->is_header ? -1 : 1;
	return strcmp(a->file->path, b->file->path);
}

static void note_word(gb_class_model *model, const gb_class_symbol *symbol)
{
	gb_class_symbol *word = gb_class_symbol_child(model, &model->words, symbol->word);

	if (word->count == 0)
		gb_class_symbol_changed(model, word);
	word->count = 1;
}

static void add_entry(gb_class_model *model, gb_class_file *file, gb_class_symbol *symbol,
                      gb_class_symbol_entry entry)
{
	size_t at = symbol->entries.count;

	GB_MODEL_PUSH(model, &file->declared, symbol);
	if (GB_MODEL_PUSH(model, &symbol->entries, entry))
		return;
	for (; at > 0 && compare_entries(&symbol->entries.items[at - 1], &entry) > 0; at--)
		symbol->entries.items[at] = symbol->entries.items[at - 1];
	symbol->entries.items[at] = entry;
	if (entry.declaration->kind == GB_DECLARED_CLASS)
		gb_class_symbol_make_due(model, symbol);
}

static void remove_entries(gb_class_model *model, gb_class_file *file)
{
	for (size_t k = file->declared.count; k-- > 0;) {
		gb_class_symbol *symbol = file->declared.items[k];
		size_t kept = 0;

		if (gb_class_symbol_is_class(symbol))
			gb_class_symbol_make_due(model, symbol);
		for (size_t i = 0; i < symbol->entries.count; i++) {
			if (symbol->entries.items[i].file != file)
				symbol->entries.items[kept++] = symbol->entries.items[i];
		}
		symbol->entries.count = kept;
	}
}

static uint64_t outline_of(const gb_class_symbol *symbol)
{
	uint64_t digest = 0;

	for (size_t i = 0; i < symbol->entries.count; i++) {
		const gb_class_symbol_entry *entry = &symbol->entries.items[i];
		const gb_declaration *one = entry->declaration;
		const uint64_t parts[] = {digest,
		                          (uintptr_t)entry->file,
		                          one->kind,
		                          one->flags,
		                          XXH3_64bits(one->type, strlen(one->type)),
		                          XXH3_64bits(one->parameters, strlen(one->parameters))};

		digest = XXH3_64bits(parts, sizeof parts);
	}
	return digest;
}

/* Most edits of a header leave what its names mean, so those who use them need no new look. */
static void tell_readers(gb_class_model *model, gb_class_symbol *symbol)
{
	const uint64_t before = symbol->outline;

	symbol->outline = outline_of(symbol);
	if (symbol->outline == before && !symbol->has_instances)
		return;
	note_word(model, symbol);
	gb_class_symbol_changed(model, symbol);
}

/* A directive is a child of its scope's child "", and those who search the scope read the scope. */
static void count_changed(gb_class_model *model, gb_class_symbol *symbol)
{
	const bool is_directive = symbol->depth > 1 && *symbol->parent->word == '\0';

	gb_class_symbol_changed(model, is_directive ? symbol->parent->parent : symbol);
}

static void count(gb_class_model *model, gb_class_file *file, gb_class_symbol *symbol)
{
	GB_MODEL_PUSH(model, &file->counted, symbol);
	if (symbol->count++ > 0)
		return;
	note_word(model, symbol);
	count_changed(model, symbol);
}

static void add_directive(gb_class_model *model, gb_class_file *file, gb_class_symbol *scope,
                          const char *target)
{
	gb_class_symbol *directive = gb_class_symbol_child(
	    model, gb_class_symbol_child(model, scope, gb_model_text(model, "", 0)),
	    gb_model_text(model, target, strlen(target)));
	gb_class_symbols *list = &scope->directives;
	size_t at = 0;

	if (model->failed)
		return;
	count(model, file, directive);
	GB_BISECT(at, list->count, strcmp(list->items[at]->word, directive->word) < 0);
	if ((at < list->count && list->items[at] == directive) || GB_MODEL_PUSH(model, list, directive))
		return;
	for (size_t i = list->count - 1; i > at; i--)
		list->items[i] = list->items[i - 1];
	list->items[at] = directive;
	directive->stands_in = scope;
	gb_class_symbol_make_due(model, directive);
}

static bool is_excluded(gb_class_model *model, gb_class_symbol *symbol)
{
	const gb_strings *patterns = &model->options->doxygen.classes.excluded;

	for (size_t i = 0; i < patterns->count; i++) {
		if (fnmatch(patterns->items[i], symbol->word, 0) == 0 ||
		    fnmatch(patterns->items[i], gb_class_symbol_name(model, symbol), 0) == 0)
			return true;
	}
	return false;
}

static gb_class_symbol *open_namespace(gb_class_model *model, gb_class_file *file,
                                       gb_class_symbol *outer, const gb_declaration *declaration)
{
	const bool is_named = *declaration->name != '\0';
	gb_buf word = {0};
	gb_class_symbol *symbol;

	if (!is_named && !model->options->doxygen.classes.names_unnamed)
		return is_doxygens(model) ? NULL : outer;
	if (is_named)
		gb_buf_puts(&word, declaration->name);
	else
		gb_buf_printf(&word, "anonymous_namespace{%s}", gb_path_basename(file->path));
	symbol = gb_class_symbol_child(model, outer, gb_model_take(model, &word));
	if (model->failed || is_excluded(model, symbol))
		return NULL;
	count(model, file, symbol);
	if (!is_named || (declaration->flags & GB_DECLARED_INLINE) != 0)
		add_directive(model, file, outer, symbol->word);
	return symbol;
}

/* `class A<T>::B` is A's B, and `class B<int>` is a class of its own. */
static gb_class_symbol *symbol_of(gb_class_model *model, gb_class_symbol *scope, const char *name)
{
	for (gb_type_part part; gb_type_next_part(&part, &name, "::");) {
		const char *bracket = *name != '\0' ? memchr(part.start, '<', part.size) : NULL;

		if (bracket != NULL)
			part.size = (size_t)(bracket - part.start);
		scope = part.size > 0 ? gb_class_symbol_child(model, scope,
		                                              gb_model_spell(model, part.start, part.size))
		                      : &model->root;
	}
	return scope;
}

static void add_using(gb_class_model *model, gb_class_file *file, gb_class_symbol *scope,
                      const gb_declaration *declaration)
{
	if (declaration->kind == GB_DECLARED_USING_NAMESPACE)
		add_directive(model, file, scope, declaration->type);
	else if (*declaration->name != '\0')
		add_entry(model, file, symbol_of(model, scope, declaration->name),
		          (gb_class_symbol_entry){file, declaration});
}

/* With TYPEDEF_HIDES_STRUCT, `typedef struct a {...} b` defines b. */
static const char *name_of(const gb_class_model *model, const gb_names *names,
                           const gb_declaration *declaration)
{
	const gb_declaration *end = names->declarations + names->declaration_count;

	if (!model->options->doxygen.classes.typedef_hides_struct ||
	    declaration->kind != GB_DECLARED_CLASS)
		return declaration->name;
	for (const gb_declaration *next = declaration + 1;
	     next < end && next->line <= declaration->last_line; next++) {
		const char *tag = strchr(next->type, ' ');

		if (next->kind == GB_DECLARED_ALIAS && next->parent == declaration->parent &&
		    strcmp(tag != NULL ? tag + 1 : next->type, declaration->name) == 0)
			return next->name;
	}
	return declaration->name;
}

/* Returns the scope of the declarations within it, or NULL if they do not count. */
static gb_class_symbol *declare(gb_class_model *model, gb_class_file *file, gb_class_symbol *outer,
                                const gb_declaration *declaration)
{
	const gb_declared_kind kind = declaration->kind;
	gb_class_symbol *symbol;

	if (kind == GB_DECLARED_NAMESPACE)
		return open_namespace(model, file, outer, declaration);
	/* In a class, `using` names a base's members, such as its constructors. */
	if ((kind == GB_DECLARED_USING || kind == GB_DECLARED_USING_NAMESPACE) &&
	    (declaration->parent == GB_NONE ||
	     file->names->declarations[declaration->parent].kind != GB_DECLARED_CLASS)) {
		const bool is_global = outer == &model->root;

		add_using(model, file, is_global ? file->scope : outer, declaration);
		if (is_global && file->is_header)
			add_using(model, file, &model->headers, declaration);
	}
	if (kind == GB_DECLARED_CLASS && *declaration->name == '\0')
		return outer;
	if ((kind != GB_DECLARED_CLASS && kind != GB_DECLARED_ALIAS && kind != GB_DECLARED_ENUM) ||
	    (kind == GB_DECLARED_CLASS && (declaration->flags & GB_DECLARED_DEFINITION) == 0))
		return NULL;
	symbol = symbol_of(model, outer, name_of(model, file->names, declaration));
	if (model->failed || symbol == outer || symbol->depth == 0 || is_excluded(model, symbol))
		return NULL;
	add_entry(model, file, symbol, (gb_class_symbol_entry){file, declaration});
	return kind == GB_DECLARED_CLASS ? symbol : NULL;
}

static void declare_all(gb_class_model *model, gb_class_file *file)
{
	const gb_names *names = file->names;
	gb_class_symbol **scopes =
	    (gb_class_symbol **)gb_calloc(names->declaration_count, sizeof(gb_class_symbol *));

	model->failed |= scopes == NULL;
	if (names->branch_count > 0)
		decide_branches(model, file);
	for (uint32_t i = 0; scopes != NULL && i < names->declaration_count && !model->failed; i++) {
		const gb_declaration *declaration = &names->declarations[i];
		gb_class_symbol *outer =
		    declaration->parent != GB_NONE ? scopes[declaration->parent] : &model->root;

		if (outer != NULL && gb_class_file_has(model, file, declaration) != GB_FALSE)
			scopes[i] = declare(model, file, outer, declaration);
	}
	free((void *)scopes);
}

/* The old namespaces are closed last, so that one that stays is no change. */
void gb_class_file_declare(gb_class_model *model, gb_class_file *file, const gb_names *names)
{
	const size_t old_count = file->declared.count;
	gb_class_symbols before = file->counted;

	file->counted = (gb_class_symbols){0};
	file->names = names;
	file->is_header = gb_file_type_of(file->path) == NULL || !gb_file_type_of(file->path)->unit;
	remove_entries(model, file);
	if (names != NULL)
		declare_all(model, file);
	for (size_t i = 0; i < file->declared.count; i++) {
		tell_readers(model, file->declared.items[i]);
		if (i >= old_count)
			file->declared.items[i - old_count] = file->declared.items[i];
	}
	file->declared.count -= old_count;
	for (size_t i = 0; i < before.count; i++) {
		if (--before.items[i]->count == 0)
			count_changed(model, before.items[i]);
	}
	GB_RELEASE(&before);
}

/*
 * From a class's declarations to its edges. A member leads to the first class that its type names
 * outside template arguments. `B<int>` leads to an instance of B, which has B's bases and members
 * with the arguments put in.
 */
#include "source/classes/internal.h"

#include "graph/class_names.h"
#include "util/text.h"

/* Templates can instantiate themselves without end. */
enum {
	MOST_INSTANCES = 100,
	MOST_INSTANCE_DEPTH = 8,
	MOST_TYPE_SIZE = 2000
};

/* A class or an instance whose edges are wanted. */
typedef struct subject {
	uint32_t node;
	gb_class_symbol *symbol;
	const char *arguments; /* of an instance, with the brackets; else NULL */
	uint32_t depth;
} subject;

typedef struct relation {
	gb_edge edge;
	gb_class_edge_source source;
	gb_strings members;
} relation;

typedef struct resolver {
	gb_class_model *model;
	gb_lookup_place owner;
	GB_ARRAY(subject) subjects;
	subject subject; /* the present one, */
	gb_class value;  /* what is known of it, */
	GB_ARRAY(relation) relations;
	gb_lookup_place place;  /* and the definition that is being read */
	const char *parameters; /* of its template */
	const char *last_name;  /* that was looked up there, or NULL: most are asked for twice */
	gb_lookup_result last_meaning;
} resolver;

void gb_class_node_make_due(gb_class_model *model, uint32_t node)
{
	if (!model->nodes.items[node].is_due)
		GB_MODEL_PUSH(model, &model->due_nodes, node);
	model->nodes.items[node].is_due = true;
}

/* GB_NONE when out of memory. */
static uint32_t node_of(gb_class_model *model, const char *name)
{
	uint32_t node;

	if (GB_RESERVE(&model->nodes, model->nodes.count + 1) < 0 ||
	    gb_table_add_string(&node, &model->node_names, name) < 0) {
		model->failed = true;
		return GB_NONE;
	}
	if (node == model->nodes.count) {
		name = gb_table_key(&model->node_names, node);
		model->nodes.items[model->nodes.count++] =
		    (gb_class_node){.value = {.name = name, .label = name, .template_node = GB_NONE}};
	}
	return node;
}

static void yield(resolver *r, uint32_t node, gb_class value)
{
	gb_class_model *model = r->model;

	if (model->failed)
		return;
	value.name = gb_table_key(&model->node_names, node);
	value.label = value.label != NULL ? value.label : value.name;
	value.exists = true;
	GB_MODEL_PUSH(model, &model->nodes.items[node].yields, (gb_class_yield){r->owner.scope, value});
	GB_MODEL_PUSH(model, &r->owner.scope->yields, node);
	gb_class_node_make_due(model, node);
}

static uint32_t outside_node(resolver *r, const char *name)
{
	const uint32_t node = node_of(r->model, name);
	const bool is_hidden = r->model->options->doxygen.classes.hides_undocumented;

	yield(r, node,
	      (gb_class){.template_node = GB_NONE,
	                 .flags = GB_NODE_OUTSIDE_CLASS | GB_NODE_NO_PAGE |
	                          (is_hidden ? GB_NODE_UNLISTED : 0)});
	return node;
}

static uint32_t flags_of(const gb_class_model *model, const gb_class_symbol *symbol)
{
	const gb_class_settings *settings = &model->options->doxygen.classes;
	const gb_class_symbol_entry *entry = &symbol->entries.items[0];
	bool is_documented = false;

	if (entry->file->names == &model->standard)
		return GB_NODE_OUTSIDE_CLASS | GB_NODE_NO_PAGE;
	for (size_t i = 0; i < symbol->entries.count; i++)
		is_documented |=
		    (symbol->entries.items[i].declaration->flags & GB_DECLARED_DOCUMENTED) != 0;
	if ((settings->hides_private && (entry->declaration->flags & model->private_flags) != 0) ||
	    (settings->hides_undocumented && !is_documented))
		return GB_NODE_NO_PAGE | GB_NODE_UNLISTED;
	return settings->hides_local && !entry->file->is_header ? GB_NODE_NO_PAGE : 0;
}

/* Appends "<T,N>" for a template that is no specialization. */
static void put_parameters(gb_buf *out, const gb_class_symbol *symbol)
{
	const char *at = symbol->entries.items[0].declaration->parameters;
	char separator = '<';

	if (strchr(symbol->word, '<') != NULL)
		return;
	for (gb_type_part parameter; gb_type_next_part(&parameter, &at, ","); separator = ',') {
		gb_type_part name;
		gb_type_part fallback;

		gb_template_parameter_read(&name, &fallback, parameter);
		if (name.size == 0)
			name = (gb_type_part){parameter.start, gb_identifier_size(parameter.start)};
		gb_buf_putc(out, separator);
		gb_buf_add(out, name.start, name.size);
	}
	if (separator == ',')
		gb_buf_putc(out, '>');
}

static void put_label(gb_class_model *model, gb_buf *out, gb_class_symbol *symbol)
{
	if (symbol->depth > 1) {
		put_label(model, out, symbol->parent);
		gb_buf_puts(out, "::");
	}
	gb_class_symbol_read(model, symbol);
	gb_buf_puts(out, symbol->word);
	if (gb_class_symbol_is_class(symbol))
		put_parameters(out, symbol);
}

static bool parts_agree(gb_type_part a, gb_type_part b)
{
	return a.size == b.size && memcmp(a.start, b.start, a.size) == 0;
}

/* If `word` is a parameter, finds what stands for it in the subject: perhaps the word itself. */
static bool find_argument(gb_type_part *out, resolver *r, gb_type_part word)
{
	const char *parameters = r->parameters;
	const char *arguments = r->subject.arguments;

	if (word.size > 0 && memmem(parameters, strlen(parameters), word.start, word.size) == NULL)
		return false;
	arguments = arguments != NULL && strlen(arguments) > 2
	                ? gb_model_text(r->model, arguments + 1, strlen(arguments) - 2)
	                : "";
	for (gb_type_part parameter; gb_type_next_part(&parameter, &parameters, ",");) {
		const bool is_given = gb_type_next_part(out, &arguments, ",");
		gb_type_part name;
		gb_type_part fallback;

		gb_template_parameter_read(&name, &fallback, parameter);
		if (!parts_agree(name, word))
			continue;
		if (!is_given)
			*out = fallback.size > 0 ? fallback : word;
		else if (!gb_starts_with(parameter.start, "class") &&
		         !gb_starts_with(parameter.start, "typename") &&
		         !gb_starts_with(parameter.start, "template"))
			*out = word; /* Doxygen puts in types only. */
		return true;
	}
	return false;
}

typedef gb_type_part (*name_rewriter)(resolver *r, gb_type_part name);

static const char *rewrite(resolver *r, const char *type, const char *from, name_rewriter rewriter)
{
	gb_buf text = {0};

	for (gb_type_part name; gb_type_next_name(&name, &from) && text.size < MOST_TYPE_SIZE;
	     type = from) {
		gb_buf_add(&text, type, (size_t)(name.start - type));
		name = rewriter(r, name);
		gb_buf_add(&text, name.start, name.size);
	}
	gb_buf_puts(&text, type);
	return gb_model_take(r->model, &text);
}

static gb_type_part with_argument(resolver *r, gb_type_part name)
{
	gb_type_part argument;

	return find_argument(&argument, r, name) ? argument : name;
}

static const char *with_arguments(resolver *r, const char *type)
{
	return *r->parameters != '\0' ? rewrite(r, type, type, with_argument)
	                              : gb_model_spell(r->model, type, strlen(type));
}

static bool is_keyword(gb_type_part word)
{
	static const char *const keywords[] = {"bool",   "char",     "const", "constexpr", "double",
	                                       "float",  "int",      "long",  "short",     "static",
	                                       "struct", "unsigned", "void"};

	for (size_t i = 0; i < GB_COUNT_OF(keywords); i++) {
		if (*word.start == *keywords[i] &&
		    parts_agree(word, (gb_type_part){keywords[i], strlen(keywords[i])}))
			return true;
	}
	return false;
}

/* An instance's arguments were written where its owner stands. */
static gb_lookup_result look_up(resolver *r, gb_type_part name)
{
	gb_lookup_result meaning = {0};
	const char *text;

	if (is_keyword(name))
		return meaning;
	text = gb_model_text(r->model, name.start, name.size);
	if (text == r->last_name)
		return r->last_meaning;
	meaning = gb_class_symbol_look_up(r->model, r->place, text);
	if (meaning.named == NULL && r->subject.arguments != NULL)
		meaning = gb_class_symbol_look_up(r->model, r->owner, text);
	r->last_name = text;
	r->last_meaning = meaning;
	return meaning;
}

static gb_type_part qualified(resolver *r, gb_type_part name)
{
	gb_type_part argument;
	gb_class_symbol *target = find_argument(&argument, r, name) ? NULL : look_up(r, name).target;

	if (target != NULL && flags_of(r->model, target) == 0) {
		name.start = gb_class_symbol_name(r->model, target);
		name.size = strlen(name.start);
	}
	return name;
}

/* The specialization or the instance. GB_NONE if the arguments are the template's parameters. */
static uint32_t instance_node(resolver *r, gb_class_symbol *template, const char *arguments)
{
	gb_class_model *model = r->model;
	gb_buf text = {0};
	gb_class_symbol *special;
	uint32_t node;

	put_parameters(&text, template);
	if (gb_model_take(model, &text) == arguments)
		return GB_NONE;
	gb_buf_puts(&text, template->word);
	gb_buf_puts(&text, arguments);
	special = gb_class_symbol_child(model, template->parent, gb_model_take(model, &text));
	gb_class_symbol_read(model, special);
	node = node_of(model, gb_class_symbol_name(model, special));
	if (gb_class_symbol_is_class(special))
		return node;
	for (size_t i = 0; i < r->subjects.count; i++) {
		if (r->subjects.items[i].node == node)
			return node;
	}
	if (r->subjects.count > MOST_INSTANCES || r->subject.depth >= MOST_INSTANCE_DEPTH) {
		r->value.is_partial = true;
		return GB_NONE;
	}
	GB_MODEL_PUSH(model, &r->subjects, (subject){node, template, arguments, r->subject.depth + 1});
	return node;
}

static relation *relate(resolver *r, uint32_t target, const gb_declaration *declaration,
                        uint32_t flags)
{
	const bool is_sure = gb_class_file_has(r->model, r->place.file, declaration) == GB_TRUE;
	relation *found = NULL;

	for (size_t i = 0; i < r->relations.count && found == NULL; i++)
		found = r->relations.items[i].edge.to == target ? &r->relations.items[i] : NULL;
	if (found == NULL) {
		const gb_edge edge = {.from = r->subject.node,
		                      .to = target,
		                      .line = r->place.file->path == r->value.file && *r->value.file != '\0'
		                                  ? declaration->line
		                                  : 0,
		                      .flags = GB_EDGE_CONDITIONAL};

		if (GB_MODEL_PUSH(r->model, &r->relations,
		                  (relation){.edge = edge, .source.file = r->place.file->path}))
			return NULL;
		found = &r->relations.items[r->relations.count - 1];
	}
	if ((found->edge.flags & flags) == 0 && found->source.file == r->place.file->path)
		*(flags == GB_EDGE_MEMBER ? &found->source.member_line : &found->source.base_line) =
		    declaration->line;
	found->edge.flags |= flags;
	if (is_sure)
		found->edge.flags &= ~(uint32_t)GB_EDGE_CONDITIONAL;
	return found;
}

static void add_base(resolver *r, const gb_declaration *base)
{
	const char *type = with_arguments(r, base->type);
	const char *arguments = gb_type_last_arguments(type);
	const gb_type_part name = {type, (size_t)(arguments - type)};
	const gb_lookup_result meaning = look_up(r, name);
	uint32_t target = GB_NONE;
	relation *added;

	/* Doxygen takes `A<N> : A<N - 1>` for a circle. */
	if (meaning.target == r->subject.symbol || *type == '\0')
		return;
	if (meaning.target != NULL && *arguments != '\0' && !meaning.is_alias)
		target =
		    instance_node(r, meaning.target, gb_model_text(r->model, arguments, strlen(arguments)));
	if (target == GB_NONE)
		target = meaning.target != NULL
		             ? node_of(r->model, gb_class_symbol_name(r->model, meaning.target))
		             : outside_node(r, type + (gb_starts_with(type, "::") ? 2 : 0));
	if (target == r->subject.node)
		return;
	added =
	    relate(r, target, base,
	           GB_EDGE_BASE | ((base->flags & r->model->private_flags) != 0 ? GB_EDGE_PRIVATE : 0) |
	               ((base->flags & GB_DECLARED_PROTECTED) != 0 ? GB_EDGE_PROTECTED : 0));
	if (added != NULL && meaning.target != NULL && meaning.is_alias)
		added->source.alias = type;
}

/* Neither the size of an array nor the parameters of a function pointer count. */
static const char *without_declarator(resolver *r, const char *type)
{
	const char *end = type;

	while (*end != '\0' && *end != '[' && !gb_starts_with(end, ")("))
		end += GB_MAX(gb_type_arguments_size(end), 1);
	return *end != '\0' ? gb_model_text(r->model, type, (size_t)(end - type)) : type;
}

/* The type as Doxygen searches it: with qualified arguments, or what it is an alias of. */
static const char *member_type(resolver *r, const char *type)
{
	const char *bracket = strchr(type = without_declarator(r, type), '<');
	const char *end = type;
	gb_type_part name;

	if (bracket != NULL) {
		type = rewrite(r, type, bracket, qualified);
	} else if (gb_type_next_name(&name, &end) && name.size == strlen(type)) {
		const gb_class_symbol *named = look_up(r, name).named;

		if (named != NULL && named->entries.count > 0 &&
		    named->entries.items[0].declaration->kind == GB_DECLARED_ALIAS)
			type = named->entries.items[0].declaration->type;
	}
	return with_arguments(r, type);
}

static uint32_t first_class_in(resolver *r, const char *type)
{
	for (gb_type_part name; gb_type_next_name(&name, &type);) {
		const size_t size = gb_type_arguments_size(type);
		gb_class_symbol *target = look_up(r, name).target;
		uint32_t node = GB_NONE;

		if (size == 0 && target != NULL)
			node = node_of(r->model, gb_class_symbol_name(r->model, target));
		else if (target != NULL)
			node = instance_node(r, target, gb_model_text(r->model, type, size));
		if (node != GB_NONE)
			return node;
		type += size;
	}
	return GB_NONE;
}

static const char *other_type_name(gb_class_model *model, const char *type)
{
	if (gb_source_options_are_doxygens(model->options))
		return type;
	gb_buf_truncate(&model->scratch, 0);
	gb_buf_putc(&model->scratch, GB_OTHER_TYPE_MARK);
	gb_buf_puts(&model->scratch, type);
	model->failed |= model->scratch.failed;
	return gb_buf_text(&model->scratch);
}

static void add_member(resolver *r, const gb_declaration *member)
{
	const gb_class_settings *settings = &r->model->options->doxygen.classes;
	const char *type;
	uint32_t target;
	relation *added;

	/* A member that is not drawn still makes its instance. */
	type = member_type(r, member->type);
	target = first_class_in(r, type);
	if (settings->hides_private && (member->flags & r->model->private_flags) != 0)
		return;
	if (target == GB_NONE && settings->shows_any_type && *type != '\0')
		target = outside_node(r, other_type_name(r->model, type));
	added = target != GB_NONE ? relate(r, target, member, GB_EDGE_MEMBER) : NULL;
	if (added != NULL)
		GB_MODEL_PUSH(r->model, &added->members, member->name);
}

/* The members of an unnamed struct or union count as those of the class around it. */
static bool belongs_to(const gb_declaration *all, const gb_declaration *part, uint32_t whole)
{
	while (part->parent > whole && part->kind != GB_DECLARED_BASE &&
	       all[part->parent].kind == GB_DECLARED_CLASS && *all[part->parent].name == '\0')
		part = &all[part->parent];
	return part->parent == whole;
}

static void read_definition(resolver *r, const gb_class_symbol_entry *entry)
{
	const gb_names *names = entry->file->names;
	const uint32_t index = (uint32_t)(entry->declaration - names->declarations);

	r->place = (gb_lookup_place){r->subject.symbol, entry->file};
	r->parameters = entry->declaration->parameters;
	r->last_name = NULL;
	r->value.is_partial |= (entry->declaration->flags & GB_DECLARED_PARTIAL) != 0;
	r->value.is_merged |=
	    entry->declaration != r->value.declaration || entry->file->path != r->value.file;
	r->value.is_conditional |= entry->declaration->branch != GB_NONE;
	for (uint32_t i = index + 1; i < names->declaration_count; i++) {
		const gb_declaration *part = &names->declarations[i];

		if (part->kind == GB_DECLARED_MACRO)
			continue;
		if (part->parent == GB_NONE || part->parent < index)
			break;
		if ((part->kind != GB_DECLARED_BASE && part->kind != GB_DECLARED_VARIABLE) ||
		    !belongs_to(names->declarations, part, index))
			continue;
		r->value.is_conditional |= part->branch != GB_NONE;
		if (gb_class_file_has(r->model, entry->file, part) == GB_FALSE)
			continue;
		if (part->kind == GB_DECLARED_BASE)
			add_base(r, part);
		else
			add_member(r, part);
	}
}

static const char *join_members(gb_class_model *model, gb_strings *members)
{
	gb_buf text = {0};

	if (members->count == 0)
		return NULL;
	GB_SORT(members, gb_compare_strings);
	for (size_t i = 0; i < members->count; i++) {
		if (i > 0 && strcmp(members->items[i], members->items[i - 1]) == 0)
			continue;
		gb_buf_repeat(&text, ',', i > 0);
		gb_buf_puts(&text, members->items[i]);
	}
	GB_RELEASE(members);
	return gb_model_take(model, &text);
}

/* The lists are interned as bytes, so their padding stays zero. */
static void keep_relations(resolver *r)
{
	const size_t count = r->relations.count;
	gb_edge *edges = gb_calloc(count, sizeof *edges);
	gb_class_edge_source *sources = gb_calloc(count, sizeof *sources);
	relation *all = r->relations.items;

	r->model->failed |= edges == NULL || sources == NULL;
	for (size_t i = 0; i < count; i++) {
		relation next = all[i];
		size_t at = i;

		next.edge.spelling = join_members(r->model, &next.members);
		for (; at > 0 && all[at - 1].edge.line > next.edge.line; at--)
			all[at] = all[at - 1];
		all[at] = next;
	}
	for (size_t i = 0; edges != NULL && sources != NULL && i < count; i++) {
		edges[i].from = all[i].edge.from;
		edges[i].to = all[i].edge.to;
		edges[i].line = all[i].edge.line;
		edges[i].flags = all[i].edge.flags;
		edges[i].spelling = all[i].edge.spelling;
		sources[i] = all[i].source;
	}
	if (!r->model->failed && count > 0) {
		r->value.edges =
		    (const void *)gb_model_text(r->model, (char *)edges, count * sizeof *edges);
		r->value.sources =
		    (const void *)gb_model_text(r->model, (char *)sources, count * sizeof *sources);
		r->value.edge_count = count;
	}
	r->relations.count = 0;
	free(edges);
	free(sources);
}

static void resolve_subject(resolver *r)
{
	gb_class_symbol *symbol = r->subject.symbol;
	const gb_class_symbol_entry *first = &symbol->entries.items[0];
	gb_buf label = {0};

	r->value = (gb_class){.file = first->file->path,
	                      .declaration = first->declaration,
	                      .line = first->declaration->line,
	                      .template_node = GB_NONE,
	                      .flags = flags_of(r->model, symbol)};
	if (r->subject.arguments != NULL) {
		r->value.template_node = node_of(r->model, gb_class_symbol_name(r->model, symbol));
		r->value.flags |= GB_NODE_INSTANCE;
		symbol->has_instances = true;
	} else {
		put_label(r->model, &label, symbol);
		r->value.label = gb_model_take(r->model, &label);
	}
	for (size_t i = 0; i < symbol->entries.count; i++) {
		if (symbol->entries.items[i].declaration->kind == GB_DECLARED_CLASS)
			read_definition(r, &symbol->entries.items[i]);
	}
	keep_relations(r);
	if (r->value.is_partial)
		r->value.flags |= GB_NODE_UNKNOWN;
	if ((r->value.flags & GB_NODE_OUTSIDE_CLASS) != 0) {
		r->value.file = NULL;
		r->value.declaration = NULL;
	}
	yield(r, r->subject.node, r->value);
}

void gb_class_resolve(gb_class_model *model, gb_class_symbol *owner)
{
	resolver r = {.model = model, .owner = {owner, owner->entries.items[0].file}};

	model->reader = owner;
	GB_MODEL_PUSH(
	    model, &r.subjects,
	    (subject){.node = node_of(model, gb_class_symbol_name(model, owner)), .symbol = owner});
	for (size_t i = 0; i < r.subjects.count && !model->failed; i++) {
		r.subject = r.subjects.items[i];
		resolve_subject(&r);
	}
	GB_RELEASE(&r.subjects);
	GB_RELEASE(&r.relations);
}

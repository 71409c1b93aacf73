#include "source/classes/internal.h"

/* The commonest of the classes that BUILTIN_STL_SUPPORT stands for, with Doxygen's members. */
static int add_standard_classes(gb_class_model *model)
{
	static const char *const groups[][2] = {
	    {"template<class T> struct @ { T elements; };",
	     "deque forward_list list queue priority_queue stack valarray vector "},
	    {"template<class T> struct @ { T ptr; };",
	     "atomic auto_ptr shared_ptr unique_ptr weak_ptr "},
	    {"template<class K> struct @ { K keys; };",
	     "multiset set unordered_multiset unordered_set "},
	    {"template<class K, class T> struct @ { K keys; T elements; };",
	     "map multimap unordered_map unordered_multimap "},
	    {"template<class Char> struct @ {};", "basic_string "},
	    {"struct @ : basic_string<char> {};", "string "},
	    {"struct @ {};", "exception mutex thread "},
	    {"struct @ : exception {};", "logic_error runtime_error "}};
	gb_buf text = {0};
	int rc;

	gb_buf_puts(&text, "namespace std {");
	for (size_t i = 0; i < GB_COUNT_OF(groups); i++) {
		const char *place = strchr(groups[i][0], '@');

		for (const char *at = groups[i][1]; *at != '\0'; at += strcspn(at, " ") + 1)
			gb_buf_printf(&text, "%.*s%.*s%s", (int)(place - groups[i][0]), groups[i][0],
			              (int)strcspn(at, " "), at, place + 1);
	}
	gb_buf_putc(&text, '}');
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_name_reader_new(&model->standard_reader, GB_NAMES_OF_TYPES));
	GB_STEP(gb_names_read(&model->standard, model->standard_reader, text.data, text.size));
	rc = gb_class_model_put(model, "", &model->standard);
done:
	gb_buf_release(&text);
	return rc;
}

static int status_of(const gb_class_model *model)
{
	return model->failed || model->macros.failed ? GB_ENOMEM : GB_OK;
}

int gb_class_model_new(gb_class_model **out, const gb_source_options *options)
{
	gb_class_model *model = gb_calloc(1, sizeof *model);

	*out = NULL;
	GB_TRY(GB_ALLOCATED(model));
	model->options = options;
	model->private_flags = GB_DECLARED_PRIVATE;
	for (size_t i = 0; i < options->defines.count; i++) {
		const char *text = gb_macro_from_option(&model->arena, options->defines.items[i]);

		if (text == NULL || GB_PUSH(&model->defines, text) < 0) {
			gb_class_model_free(model);
			return GB_ENOMEM;
		}
		if (options->doxygen.expands_macros && strcmp(text, "protected private") == 0)
			model->private_flags |= GB_DECLARED_PROTECTED;
	}
	if (options->doxygen.classes.knows_std && add_standard_classes(model) < 0) {
		gb_class_model_free(model);
		return GB_ENOMEM;
	}
	*out = model;
	return GB_OK;
}

static void release_symbol(gb_class_symbol *symbol)
{
	GB_RELEASE(&symbol->entries);
	GB_RELEASE(&symbol->directives);
	GB_RELEASE(&symbol->readers);
	GB_RELEASE(&symbol->yields);
}

void gb_class_model_free(gb_class_model *model)
{
	if (model == NULL)
		return;
	for (size_t i = 0; i < model->files.count; i++) {
		release_symbol(model->files.items[i]->scope);
		GB_RELEASE(&model->files.items[i]->declared);
		GB_RELEASE(&model->files.items[i]->counted);
	}
	for (size_t i = 0; i < model->symbols.count; i++)
		release_symbol(model->symbols.items[i]);
	for (size_t i = 0; i < model->nodes.count; i++)
		GB_RELEASE(&model->nodes.items[i].yields);
	release_symbol(&model->root);
	release_symbol(&model->headers);
	release_symbol(&model->nowhere);
	GB_RELEASE(&model->files);
	GB_RELEASE(&model->defines);
	GB_RELEASE(&model->symbols);
	GB_RELEASE(&model->due);
	GB_RELEASE(&model->nodes);
	GB_RELEASE(&model->due_nodes);
	gb_table_release(&model->texts);
	gb_table_release(&model->paths);
	gb_table_release(&model->symbol_keys);
	gb_table_release(&model->readings);
	gb_table_release(&model->node_names);
	gb_id_map_release(&model->labels);
	gb_name_reader_free(model->standard_reader);
	gb_macros_release(&model->macros);
	gb_evaluator_release(&model->evaluator);
	gb_buf_release(&model->scratch);
	gb_arena_release(&model->arena);
	free(model);
}

static int add_file(uint32_t *id, gb_class_model *model, const char *path)
{
	gb_class_file *file = gb_arena_alloc(&model->arena, 1, sizeof *file);

	GB_TRY(GB_ALLOCATED(file));
	GB_TRY(GB_ALLOCATED(file->scope = gb_arena_alloc(&model->arena, 1, sizeof *file->scope)));
	GB_TRY(GB_RESERVE(&model->files, model->files.count + 1));
	GB_TRY(gb_table_add_string(id, &model->paths, path));
	file->path = gb_table_key(&model->paths, *id);
	return GB_PUSH(&model->files, file);
}

int gb_class_model_put(gb_class_model *model, const char *path, const gb_names *names)
{
	uint32_t id = gb_table_find_string(&model->paths, path);

	if (id == GB_NONE && names == NULL)
		return GB_OK;
	if (id == GB_NONE)
		GB_TRY(add_file(&id, model, path));
	if (model->files.items[id]->names != names)
		gb_class_file_declare(model, model->files.items[id], names);
	return status_of(model);
}

static void withdraw(gb_class_model *model, gb_class_symbol *owner)
{
	for (size_t i = 0; i < owner->yields.count; i++) {
		gb_class_node *node = &model->nodes.items[owner->yields.items[i]];

		for (size_t k = node->yields.count; k-- > 0;) {
			if (node->yields.items[k].owner == owner)
				node->yields.items[k] = node->yields.items[--node->yields.count];
		}
		gb_class_node_make_due(model, owner->yields.items[i]);
	}
	owner->yields.count = 0;
}

static int rank_of(const gb_class *value)
{
	return value->template_node != GB_NONE ? 1 : value->line == 0 ? 2 : 0;
}

static bool comes_first(const gb_class_yield *a, const gb_class_yield *b)
{
	if (rank_of(&a->value) != rank_of(&b->value))
		return rank_of(&a->value) < rank_of(&b->value);
	return strcmp(a->owner->name, b->owner->name) < 0;
}

static bool values_agree(const gb_class *a, const gb_class *b)
{
	return a->exists == b->exists && a->file == b->file && a->line == b->line &&
	       a->label == b->label && a->flags == b->flags && a->template_node == b->template_node &&
	       a->is_conditional == b->is_conditional && a->edges == b->edges &&
	       a->sources == b->sources;
}

static int publish(gb_ids *changed, gb_class_model *model, uint32_t id)
{
	gb_class_node *node = &model->nodes.items[id];
	const gb_class before = node->value;
	const gb_class_yield *best = NULL;

	for (size_t i = 0; i < node->yields.count; i++) {
		if (best == NULL || comes_first(&node->yields.items[i], best))
			best = &node->yields.items[i];
	}
	node->is_due = false;
	node->value =
	    best != NULL
	        ? best->value
	        : (gb_class){.name = before.name, .label = before.name, .template_node = GB_NONE};
	if (values_agree(&before, &node->value))
		return GB_OK;
	if (strcmp(node->value.label, node->value.name) != 0)
		GB_TRY(gb_id_map_put(&model->labels, node->value.label, strlen(node->value.label), id));
	return GB_PUSH(changed, id);
}

int gb_class_model_update(gb_ids *changed, gb_class_model *model)
{
	for (size_t i = 0; i < model->due.count; i++) {
		if (model->due.items[i]->stands_in != NULL)
			gb_directive_resolve(model, model->due.items[i]);
	}
	for (size_t i = 0; i < model->due.count; i++) {
		gb_class_symbol *owner = model->due.items[i];

		owner->is_due = false;
		withdraw(model, owner);
		owner->name = gb_class_symbol_name(model, owner);
		if (gb_class_symbol_is_class(owner))
			gb_class_resolve(model, owner);
	}
	model->due.count = 0;
	GB_TRY(status_of(model));
	for (size_t i = 0; i < model->due_nodes.count; i++)
		GB_TRY(publish(changed, model, model->due_nodes.items[i]));
	model->due_nodes.count = 0;
	return GB_OK;
}

uint32_t gb_class_model_size(const gb_class_model *model)
{
	return (uint32_t)model->nodes.count;
}

uint32_t gb_class_model_find(const gb_class_model *model, const char *name)
{
	const uint32_t node = gb_table_find_string(&model->node_names, name);
	const uint32_t labelled = gb_id_map_get(&model->labels, name, strlen(name));

	return labelled == GB_NONE || (node != GB_NONE && model->nodes.items[node].value.exists)
	           ? node
	           : labelled;
}

gb_class gb_class_model_get(const gb_class_model *model, uint32_t node)
{
	return model->nodes.items[node].value;
}

static int add_edges(gb_graph *graph, const gb_class_model *model, const gb_class *value,
                     bool instances)
{
	const uint32_t from = gb_graph_find(graph, value->name);

	for (size_t i = 0; i < value->edge_count; i++) {
		gb_edge edge = value->edges[i];

		edge.from = from;
		edge.to = gb_graph_find(graph, model->nodes.items[edge.to].value.name);
		GB_TRY(gb_graph_add_edge(graph, edge));
	}
	if (!instances || value->template_node == GB_NONE)
		return GB_OK;
	return gb_graph_add_edge(
	    graph,
	    (gb_edge){.from = from,
	              .to = gb_graph_find(graph, model->nodes.items[value->template_node].value.name),
	              .line = GB_NONE,
	              .flags = GB_EDGE_INSTANCE,
	              .spelling = gb_type_last_arguments(value->name)});
}

static int fill_graph(gb_graph *graph, const gb_class_model *model, bool instances)
{
	for (size_t i = 0; i < model->nodes.count; i++) {
		const gb_class *value = &model->nodes.items[i].value;
		uint32_t id;

		if (!value->exists)
			continue;
		GB_TRY(gb_graph_add_node(&id, graph, value->name, value->flags));
		GB_TRY(gb_graph_set_file(graph, id, value->file));
	}
	for (size_t i = 0; i < model->nodes.count; i++)
		GB_TRY(add_edges(graph, model, &model->nodes.items[i].value, instances));
	return GB_OK;
}

int gb_class_model_graph(gb_graph **out, const gb_class_model *model, bool instances)
{
	GB_TRY(gb_graph_new(out));
	return gb_graph_finish(out, fill_graph(*out, model, instances));
}

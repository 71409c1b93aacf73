#include "source/live_graph/classes.h"

#include "source/language.h"

#include <string.h>

void gb_live_classes_release(gb_live_classes *live)
{
	for (size_t i = 0; i < live->nodes.count; i++) {
		GB_RELEASE(&live->nodes.items[i].edges);
		GB_RELEASE(&live->nodes.items[i].defined);
	}
	gb_class_model_free(live->model);
	gb_table_release(&live->names);
	gb_table_release(&live->spellings);
	GB_RELEASE(&live->nodes);
	GB_RELEASE(&live->relations);
	GB_RELEASE(&live->pending);
	GB_RELEASE(&live->changed);
	gb_buf_release(&live->scratch);
}

bool gb_path_has_classes(const gb_source_options *options, const char *path)
{
	const gb_file_type *type = gb_file_type_of(path);
	const gb_doxygen_dialect *doxygen = &options->doxygen;

	if (gb_path_is_excluded(options, path) ||
	    (doxygen->is_input != NULL && !doxygen->is_input(doxygen->context, path)))
		return false;
	return type != NULL ? type->language != GB_LANGUAGE_ASSEMBLY
	                    : gb_path_is_in_database(options, path);
}

static int intern(uint32_t *node, gb_live_classes *live, const char *name)
{
	GB_TRY(gb_table_add_string(node, &live->names, name));
	if (*node < live->nodes.count)
		return GB_OK;
	return GB_PUSH(&live->nodes, (gb_live_class){.node.name = gb_table_key(&live->names, *node),
	                                             .path = GB_NONE});
}

int gb_live_classes_intern(uint32_t *node, gb_live_classes *live, const char *path)
{
	gb_buf_truncate(&live->scratch, 0);
	gb_buf_putc(&live->scratch, '/');
	gb_buf_puts(&live->scratch, path);
	GB_TRY(gb_buf_status(&live->scratch));
	return intern(node, live, live->scratch.data);
}

static const char *path_of(const gb_live_classes *live, uint32_t node)
{
	return live->nodes.items[node].node.name + 1;
}

int gb_live_classes_put(gb_live_classes *live, uint32_t node, const gb_entry *entry)
{
	gb_live_class *file = &live->nodes.items[node];

	file->entry = *entry;
	if (file->is_pending || !gb_path_has_classes(live->options, path_of(live, node)))
		return GB_OK;
	file->is_pending = true;
	return GB_PUSH(&live->pending, node);
}

/* The file's classes are taken again: their text may differ though the model sees no change. */
static int read_file(gb_live_classes *live, uint32_t node, gb_error *err)
{
	gb_live_class *file = &live->nodes.items[node];
	const gb_names *names = NULL;

	if (file->entry.kind == GB_ENTRY_FILE)
		GB_TRY(gb_name_store_get(&names, live->store, path_of(live, node), &file->entry.id, err));
	for (size_t i = 0; i < file->defined.count; i++) {
		gb_live_class *defined = &live->nodes.items[file->defined.items[i]];

		if (defined->path != node)
			continue;
		defined->path = GB_NONE;
		GB_TRY(GB_PUSH(&live->changed, defined->in_model));
	}
	file->defined.count = 0;
	file->is_pending = false;
	return gb_class_model_put(live->model, path_of(live, node), names);
}

static int note_source(gb_live_classes *live, const gb_class *known, const gb_edge *edge,
                       const gb_class_edge_source *source)
{
	gb_relation_place place = {live->nodes.items[edge->to].node.name, NULL, NULL, source->base_line,
	                           source->member_line};

	if (source->file == NULL ||
	    (source->alias == NULL && (edge->flags & GB_EDGE_RELATIONS) != GB_EDGE_RELATIONS &&
	     known->file != NULL && strcmp(source->file, known->file) == 0))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(place.file = gb_table_intern(&live->spellings, source->file)));
	if (source->alias != NULL)
		GB_TRY(GB_ALLOCATED(place.alias = gb_table_intern(&live->spellings, source->alias)));
	return GB_PUSH(&live->relations, place);
}

static int keep_sources(gb_live_classes *live, uint32_t node)
{
	uint32_t id;

	if (live->relations.count == 0)
		return GB_OK;
	GB_TRY(GB_PUSH(&live->relations, (gb_relation_place){0}));
	GB_TRY(gb_table_add(&id, &live->spellings, live->relations.items,
	                    live->relations.count * sizeof *live->relations.items));
	live->nodes.items[node].place.relations = (const void *)gb_table_key(&live->spellings, id);
	return GB_OK;
}

static int take_edges(gb_live_classes *live, uint32_t node, const gb_class *known)
{
	live->nodes.items[node].edges.count = live->relations.count = 0;
	for (size_t i = 0; known->exists && i < known->edge_count; i++) {
		gb_edge edge = known->edges[i];

		edge.from = node;
		GB_TRY(intern(&edge.to, live, gb_class_model_get(live->model, edge.to).name));
		if (edge.spelling != NULL)
			GB_TRY(GB_ALLOCATED(edge.spelling = gb_table_intern(&live->spellings, edge.spelling)));
		GB_TRY(GB_PUSH(&live->nodes.items[node].edges, edge));
		GB_TRY(note_source(live, known, &edge, &known->sources[i]));
	}
	return keep_sources(live, node);
}

static int take_class(uint32_t *node, gb_live_classes *live, uint32_t in_model)
{
	const gb_class known = gb_class_model_get(live->model, in_model);
	const bool has_text =
	    known.exists && known.declaration != NULL && known.template_node == GB_NONE;
	uint32_t path = GB_NONE;
	gb_live_class *item;

	GB_TRY(intern(node, live, known.name));
	if (known.exists && known.file != NULL)
		GB_TRY(gb_live_classes_intern(&path, live, known.file));
	item = &live->nodes.items[*node];
	if (path != GB_NONE && path != item->path)
		GB_TRY(GB_PUSH(&live->nodes.items[path].defined, *node));
	item->path = path;
	item->in_model = in_model;
	item->exists = known.exists;
	item->node.file = path != GB_NONE ? path_of(live, path) : NULL;
	item->node.flags = known.flags | (path == GB_NONE ? GB_NODE_EXTERNAL : 0) |
	                   (known.is_partial ? GB_NODE_UNKNOWN : 0);
	if (has_text && (known.declaration->flags & (GB_DECLARED_STRUCT | GB_DECLARED_UNION)) != 0)
		item->node.flags |=
		    (known.declaration->flags & GB_DECLARED_UNION) != 0 ? GB_NODE_UNION : GB_NODE_STRUCT;
	item->entry = has_text && path != GB_NONE ? live->nodes.items[path].entry : (gb_entry){0};
	item->place = (gb_class_place){.file = item->node.file,
	                               .first_line = has_text ? known.declaration->line : 0,
	                               .last_line = has_text ? known.declaration->last_line : 0};
	return take_edges(live, *node, &known);
}

int gb_live_classes_refresh(gb_ids *changed, gb_live_classes *live, gb_error *err)
{
	if (live->model == NULL)
		GB_TRY(gb_class_model_new(&live->model, live->options));
	for (size_t i = 0; i < live->pending.count; i++) {
		const gb_entry *entry = &live->nodes.items[live->pending.items[i]].entry;

		if (entry->kind == GB_ENTRY_FILE)
			GB_TRY(gb_name_store_announce(live->store, path_of(live, live->pending.items[i]),
			                              &entry->id));
	}
	GB_TRY(gb_name_store_read_ahead(live->store, err));
	live->changed.count = 0;
	for (size_t i = 0; i < live->pending.count; i++)
		GB_TRY(read_file(live, live->pending.items[i], err));
	if (live->pending.count > 0)
		GB_TRY(gb_class_model_update(&live->changed, live->model));
	live->pending.count = 0;
	for (size_t i = 0; i < live->changed.count; i++) {
		uint32_t node;

		GB_TRY(take_class(&node, live, live->changed.items[i]));
		GB_TRY(GB_PUSH(changed, node));
	}
	return GB_OK;
}

#include "session/doxygen_classes.h"

#include "source/live_graph/classes.h"

static int fill_model(gb_class_model *model, const gb_source_options *options, gb_name_store *store,
                      const gb_listing *listing, gb_error *err)
{
	gb_ids ids = {0};
	int rc;

	for (uint32_t id = 0; id < listing->entries.count; id++) {
		if (listing->entries.items[id].kind != GB_ENTRY_FILE ||
		    !gb_path_has_classes(options, gb_table_key(&listing->paths, id)))
			continue;
		GB_STEP(GB_PUSH(&ids, id));
		GB_STEP(gb_name_store_announce(store, gb_table_key(&listing->paths, id),
		                               &listing->entries.items[id].id));
	}
	GB_STEP(gb_name_store_read_ahead(store, err));
	for (size_t i = 0; i < ids.count; i++) {
		const char *path = gb_table_key(&listing->paths, ids.items[i]);
		const gb_names *names;

		GB_STEP(
		    gb_name_store_get(&names, store, path, &listing->entries.items[ids.items[i]].id, err));
		GB_STEP(gb_class_model_put(model, path, names));
	}
	rc = gb_class_model_update(&ids, model);
done:
	GB_RELEASE(&ids);
	return rc;
}

gb_class gb_doxygen_class(const gb_doxygen_classes *classes, uint32_t node)
{
	return gb_class_model_get(
	    classes->model,
	    gb_class_model_find(classes->model, gb_graph_name(classes->plan.graph, node)));
}

static uint32_t node_in_plan(const gb_doxygen_classes *classes, uint32_t in_model)
{
	return gb_graph_find(classes->plan.graph, gb_class_model_get(classes->model, in_model).name);
}

static const char *compound_of(const gb_declaration *declaration)
{
	if (declaration == NULL)
		return NULL;
	if ((declaration->flags & GB_DECLARED_UNION) != 0)
		return "union";
	return (declaration->flags & GB_DECLARED_STRUCT) != 0 ? "struct" : "class";
}

static void describe(gb_doxygen_classes *classes, uint32_t node)
{
	const gb_class known = gb_doxygen_class(classes, node);
	gb_class_plan *plan = &classes->plan;

	plan->classes[node] = (gb_plan_class){.label = known.label,
	                                      .compound = compound_of(known.declaration),
	                                      .origin = known.template_node != GB_NONE
	                                                    ? node_in_plan(classes, known.template_node)
	                                                    : node};
	for (size_t i = 0; i < known.edge_count; i++) {
		const gb_edge *edge =
		    gb_graph_find_edge(plan->graph, node, node_in_plan(classes, known.edges[i].to));

		plan->aliases[edge - plan->graph->edges.items] = known.sources[i].alias;
	}
}

int gb_doxygen_classes_read(gb_doxygen_classes *out, const gb_doxygen_setup *setup,
                            gb_name_store *store, const gb_listing *listing, gb_error *err)
{
	const gb_source_options *options = gb_sources_options(setup->sources);
	gb_class_plan *plan = &out->plan;

	*out = (gb_doxygen_classes){.plan.settings = &setup->settings};
	if (setup->settings.macro_expansion)
		gb_name_store_expand_classes(store);
	GB_TRY(gb_class_model_new(&out->model, options));
	GB_TRY(fill_model(out->model, options, store, listing, err));
	GB_TRY(gb_class_model_graph(&plan->graph, out->model, setup->settings.template_relations));
	plan->classes =
	    gb_arena_alloc(&plan->strings, gb_graph_size(plan->graph), sizeof *plan->classes);
	plan->aliases =
	    (const char **)gb_arena_alloc(&plan->strings, plan->graph->edges.count, sizeof(char *));
	GB_TRY(GB_ALLOCATED(plan->classes));
	GB_TRY(GB_ALLOCATED(plan->aliases));
	for (uint32_t node = 0; node < gb_graph_size(plan->graph); node++)
		describe(out, node);
	return gb_class_plan_make(plan);
}

void gb_doxygen_classes_release(gb_doxygen_classes *classes)
{
	gb_class_plan_release(&classes->plan);
	gb_class_model_free(classes->model);
	classes->model = NULL;
}

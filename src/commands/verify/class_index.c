#include "commands/verify/class_index.h"

#include "source/classes/spelling.h"
#include "source/preprocess/token.h"
#include "util/path.h"

gb_class_word gb_class_word_of(const char *name)
{
	gb_class_word word = {{0}};
	gb_type_part last = {name, 0};

	for (gb_type_part part; gb_type_next_part(&part, &name, "::");)
		last = part;
	memcpy(word.text, last.start, GB_MIN(gb_identifier_size(last.start), sizeof word.text - 1));
	return word;
}

typedef struct relation_key {
	uint32_t node;
	uint32_t flag;
	gb_class_word word;
} relation_key;

static const uint32_t relation_flags[] = {GB_EDGE_BASE, GB_EDGE_MEMBER};

static int add_relation(gb_class_index *index, const gb_edge *edge, const char *target)
{
	relation_key key = {.node = index->classes.plan.classes[edge->from].origin,
	                    .word = gb_class_word_of(target)};
	uint32_t id;

	for (size_t i = 0; i < GB_COUNT_OF(relation_flags); i++) {
		key.flag = relation_flags[i];
		if ((edge->flags & key.flag) != 0)
			GB_TRY(gb_table_add(&id, &index->relations, &key, sizeof key));
	}
	return GB_OK;
}

bool gb_class_index_relates(const gb_class_index *index, uint32_t node, uint32_t flags,
                            const gb_class_word *word)
{
	for (size_t i = 0; i < GB_COUNT_OF(relation_flags); i++) {
		const relation_key key = {node, relation_flags[i], *word};

		if ((flags & key.flag) != 0 &&
		    gb_table_find(&index->relations, &key, sizeof key) != GB_NONE)
			return true;
	}
	return false;
}

/* A key that two classes share stands for neither. */
static int add_key(gb_id_map *map, const char *key, uint32_t node)
{
	const uint32_t id = gb_table_find_string(&map->keys, key);

	if (id != GB_NONE && map->values.items[id] != node)
		map->values.items[id] = GB_NONE;
	return gb_id_map_put(map, key, strlen(key), node);
}

/* Without spaces. The `!` keeps it apart from the last words. */
static void put_name_key(gb_buf *out, const char *name)
{
	gb_buf_truncate(out, 0);
	gb_buf_putc(out, '!');
	for (; *name != '\0'; name++) {
		if (*name != ' ')
			gb_buf_putc(out, *name);
	}
}

/* Whether names fold their case depends on the machine that Doxygen ran on. */
static int add_class(gb_class_index *index, gb_buf *key, uint32_t node)
{
	const gb_class_plan *plan = &index->classes.plan;
	gb_naming naming = plan->settings->naming;

	naming.subdirectories = false;
	for (int fold = 0; fold < 2; fold++) {
		naming.fold_case = fold == 1;
		gb_buf_truncate(key, 0);
		gb_class_plan_put_name(key, plan, &naming, node, GB_PAGE_FILE);
		GB_TRY(add_key(&index->pages, gb_buf_text(key), node));
	}
	put_name_key(key, plan->classes[node].label);
	GB_TRY(add_key(&index->names, gb_buf_text(key), node));
	GB_TRY(add_key(&index->names, gb_class_word_of(plan->classes[node].label).text, node));
	return gb_buf_status(key);
}

int gb_class_index_fill(gb_class_index *index)
{
	const gb_class_plan *plan = &index->classes.plan;
	gb_buf key = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(plan->graph); node++) {
		if (!gb_graph_has_flag(plan->graph, node, GB_NODE_OUTSIDE_CLASS | GB_NODE_INSTANCE))
			GB_STEP(add_class(index, &key, node));
	}
	for (size_t i = 0; i < plan->graph->edges.count; i++) {
		const gb_edge *edge = &plan->graph->edges.items[i];

		GB_STEP(add_relation(index, edge, gb_graph_name(plan->graph, edge->to)));
		if (plan->aliases[i] != NULL)
			GB_STEP(add_relation(index, edge, plan->aliases[i]));
	}
done:
	gb_buf_release(&key);
	return rc;
}

void gb_class_index_release(gb_class_index *index)
{
	gb_doxygen_classes_release(&index->classes);
	gb_id_map_release(&index->pages);
	gb_id_map_release(&index->names);
	gb_table_release(&index->relations);
}

uint32_t gb_class_index_identify(const gb_class_index *index, const gb_doxygen_graph *generated,
                                 uint32_t node)
{
	const char *page = generated->nodes[node].page;
	const char *name = gb_graph_name(generated->graph, node);
	const gb_class_word word = gb_class_word_of(name);
	uint32_t found = gb_id_map_get(&index->pages, page, strlen(page));
	gb_buf key = {0};

	if (found != GB_NONE)
		return found;
	put_name_key(&key, name);
	found = gb_id_map_get(&index->names, gb_buf_text(&key), key.size);
	gb_buf_release(&key);
	/* HIDE_SCOPE_NAMES leaves a bare word, and a page of SHORT_NAMES does not give back the rest.
	 */
	if (found == GB_NONE && *page != '\0' && !gb_page_is_stable(page) &&
	    strstr(name, "::") == NULL && strchr(name, '.') == NULL)
		found = gb_id_map_get(&index->names, word.text, strlen(word.text));
	return found;
}

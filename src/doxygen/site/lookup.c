/* From a graph to the same graph of another site, and from its nodes and edges to their shapes. */
#include "doxygen/site/graphs.h"

#include <string.h>
#include <xxhash.h>

static gb_graph_key key_of(uint32_t graph, const gb_doxygen_graph *generated)
{
	const char *subject = generated->subject;

	return (gb_graph_key){graph, (uint32_t)XXH3_64bits(subject, strlen(subject)),
	                      (uint32_t)XXH3_64bits(generated->stem, strlen(generated->stem))};
}

static int list_keys(gb_site *site, gb_doxygen_graph_kind kind, gb_error *err)
{
	gb_graph_keys keys = {0};
	gb_ids graphs = {0};
	int rc;

	GB_STEP(gb_site_preload_kind(&graphs, site, kind, err));
	GB_STEP(GB_RESERVE(&keys, graphs.count + 1));
	for (size_t i = 0; i < graphs.count; i++) {
		const gb_doxygen_graph *generated;

		GB_STEP(gb_site_graph(&generated, site, graphs.items[i], err));
		GB_STEP(GB_PUSH(&keys, key_of(graphs.items[i], generated)));
	}
	site->keys[kind] = keys;
	keys = (gb_graph_keys){0};
done:
	GB_RELEASE(&keys);
	GB_RELEASE(&graphs);
	return rc;
}

/* A graph with a root can only pair with one of its subject or stem. */
static int find_by_subject(uint32_t *out, gb_site *site, const gb_doxygen_graph *generated,
                           gb_error *err)
{
	const gb_graph_keys *keys = &site->keys[generated->kind];
	const gb_graph_key wanted = key_of(GB_NONE, generated);
	uint64_t best = 0;

	if (keys->items == NULL)
		GB_TRY(list_keys(site, generated->kind, err));
	for (size_t i = 0; i < keys->count; i++) {
		const gb_graph_key key = keys->items[i];
		uint64_t score;

		if (generated->root != GB_NONE && key.subject != wanted.subject && key.stem != wanted.stem)
			continue;
		score = gb_doxygen_graph_pairing_score(generated, site->graphs.items[key.graph].generated);
		if (score > best) {
			best = score;
			*out = key.graph;
		}
	}
	return GB_OK;
}

int gb_site_counterpart(uint32_t *out, gb_site *site, const gb_doxygen_graph *generated,
                        gb_error *err)
{
	const uint32_t namesake = gb_site_find_stem(site, generated->stem);
	const gb_doxygen_graph *candidate;

	*out = namesake;
	if (namesake != GB_NONE) {
		GB_TRY(gb_site_graph(&candidate, site, namesake, err));
		if (!gb_doxygen_graph_is_read(candidate) || !gb_doxygen_graph_is_read(generated) ||
		    (candidate->kind == generated->kind &&
		     strcmp(candidate->subject, generated->subject) == 0 &&
		     (generated->leftover || generated->root == GB_NONE ||
		      (!candidate->leftover && strcmp(candidate->nodes[candidate->root].home,
		                                      generated->nodes[generated->root].home) == 0))))
			return GB_OK;
	}
	*out = GB_NONE;
	return gb_doxygen_graph_is_read(generated) ? find_by_subject(out, site, generated, err) : GB_OK;
}

static gb_shape_mark mark_of(const gb_shape *shape, uint32_t meaning)
{
	const bool is_edge = shape->type == GB_SHAPE_EDGE;

	return (gb_shape_mark){shape, is_edge ? GB_NONE : meaning, is_edge ? meaning : GB_NONE};
}

/* What a shape of `own`, a graph made from a sibling file, is in `generated`. */
static uint32_t meaning_by_name(const gb_doxygen_graph *generated, const gb_doxygen_graph *own,
                                size_t shape)
{
	const uint32_t meaning = own->meanings[shape];
	const gb_edge *edge;

	if (meaning == GB_NONE || own == generated)
		return meaning;
	if (own->file->shapes.items[shape].type != GB_SHAPE_EDGE)
		return gb_doxygen_graph_match_node(generated, own, meaning);
	edge = gb_doxygen_graph_match_edge(generated, own, meaning);
	return edge != NULL ? (uint32_t)(edge - generated->graph->edges.items) : GB_NONE;
}

static int mark_by_name(gb_shape_marks *out, const gb_doxygen_graph *generated,
                        const gb_doxygen_graph *own)
{
	for (size_t i = 0; i < own->file->shapes.count; i++)
		GB_TRY(
		    GB_PUSH(out, mark_of(&own->file->shapes.items[i], meaning_by_name(generated, own, i))));
	return GB_OK;
}

static int have_same_page(bool *out, const gb_shape *a, const gb_shape *b)
{
	gb_buf pages[2] = {{0}, {0}};
	int rc;

	gb_page_of_link(&pages[0], a->href);
	gb_page_of_link(&pages[1], b->href);
	*out = strcmp(gb_buf_text(&pages[0]), gb_buf_text(&pages[1])) == 0;
	rc = pages[0].failed || pages[1].failed ? GB_ENOMEM : GB_OK;
	gb_buf_release(&pages[0]);
	gb_buf_release(&pages[1]);
	return rc;
}

/*
 * An area has the id of its group in the SVG, with "-headlabel" after it for a count. Sets *joined
 * to false, and appends nothing, if the two files turn out to be from different runs.
 */
static int mark_by_id(gb_shape_marks *out, bool *joined, const gb_doxygen_graph *generated,
                      const gb_graph_file *map)
{
	const gb_shape *shapes = generated->file->shapes.items;
	const size_t first = out->count;
	gb_id_map ids = {0};
	int rc = GB_OK;

	for (uint32_t i = 0; i < generated->file->shapes.count; i++)
		GB_STEP(gb_id_map_put(&ids, shapes[i].id, strlen(shapes[i].id), i));
	*joined = true;
	for (size_t i = 0; *joined && i < map->shapes.count; i++) {
		const gb_shape *area = &map->shapes.items[i];
		const size_t size = area->type == GB_SHAPE_EDGE ? strcspn(area->id, "-") : strlen(area->id);
		const uint32_t twin = size > 0 ? gb_id_map_get(&ids, area->id, size) : GB_NONE;

		*joined = twin != GB_NONE && shapes[twin].type == area->type;
		if (*joined)
			GB_STEP(have_same_page(joined, area, &shapes[twin]));
		if (*joined)
			GB_STEP(GB_PUSH(out, mark_of(area, generated->meanings[twin])));
	}
	if (!*joined)
		out->count = first;
done:
	gb_id_map_release(&ids);
	return rc;
}

int gb_site_marks(gb_shape_marks *out, gb_site *site, uint32_t graph, gb_file_role role,
                  gb_error *err)
{
	const gb_doxygen_graph *generated;
	const gb_graph_file *parsed;
	gb_doxygen_graph *own;
	bool joined = false;
	int rc;

	GB_TRY(gb_site_graph(&generated, site, graph, err));
	GB_TRY(gb_site_graph_file(&parsed, site, graph, role, err));
	if (parsed == NULL || parsed->state != GB_GRAPH_FILE_READ)
		return GB_OK;
	if (parsed == generated->file)
		return mark_by_name(out, generated, generated);
	if (role == GB_FILE_MAP)
		GB_TRY(mark_by_id(out, &joined, generated, parsed));
	if (joined)
		return GB_OK;
	GB_TRY(gb_site_build_graph(&own, site, graph, parsed, err));
	rc = mark_by_name(out, generated, own);
	gb_doxygen_graph_free(own);
	return rc;
}

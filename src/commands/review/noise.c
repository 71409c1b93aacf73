/* Why the files of a graph differ although it means the same. */
#include "commands/review/internal.h"
#include "util/text.h"

#include <xxhash.h>

static bool have_same_nodes(const gb_doxygen_graph *a, const gb_doxygen_graph *b)
{
	for (uint32_t node = 0; node < gb_graph_size(a->graph); node++)
		if (strcmp(gb_graph_name(a->graph, node), gb_graph_name(b->graph, node)) != 0)
			return false;
	return true;
}

bool gb_pair_is_alike(const gb_pair *pair)
{
	const gb_doxygen_graph *a = pair->generated[GB_OLD];
	const gb_doxygen_graph *b = pair->generated[GB_NEW];

	if (a == NULL || b == NULL || !gb_doxygen_graph_is_read(a) || !gb_doxygen_graph_is_read(b) ||
	    a->nameless != b->nameless || gb_graph_size(a->graph) != gb_graph_size(b->graph) ||
	    a->graph->edges.count != b->graph->edges.count || !have_same_nodes(a, b))
		return false;
	for (size_t i = 0; i < a->graph->edges.count; i++) {
		const gb_edge *before = &a->graph->edges.items[i];
		const gb_edge *after = &b->graph->edges.items[i];

		if (before->from != after->from || before->to != after->to ||
		    before->count != after->count || a->edges[i].relations != b->edges[i].relations)
			return false;
	}
	return true;
}

/* Sums of hashes, so that the order of the shapes does not count. */
typedef struct digest {
	uint64_t labels;
	uint64_t tooltips;
	uint64_t numbers;
	uint64_t truncated;
	bool has_doxygens_ids;
} digest;

static uint64_t hash_text(const char *text)
{
	return text[0] != '\0' ? XXH3_64bits(text, strlen(text)) : 0;
}

static digest digest_of(const gb_doxygen_graph *generated)
{
	digest sums = {0};

	for (size_t i = 0; i < generated->drawing->shapes.count; i++) {
		const gb_shape *shape = &generated->drawing->shapes.items[i];

		if (shape->type != GB_SHAPE_EDGE) {
			sums.labels += hash_text(shape->label);
			sums.tooltips += hash_text(shape->tooltip);
		}
		sums.numbers = sums.numbers * 31 + hash_text(shape->id) + hash_text(shape->name) +
		               hash_text(shape->href);
		sums.has_doxygens_ids |= gb_starts_with(shape->id, "Node0");
	}
	for (size_t i = 0; i < generated->graph->edges.count; i++)
		sums.labels += hash_text(generated->edges[i].label);
	for (uint32_t node = 0;
	     generated->kind != GB_DOXYGEN_DIRECTORY && node < gb_graph_size(generated->graph); node++)
		sums.truncated += generated->nodes[node].red;
	return sums;
}

/* A directory map has its counts as the tooltips of its edges. */
static uint64_t digest_counts(const gb_graph_file *map)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < map->shapes.count; i++)
		if (map->shapes.items[i].type == GB_SHAPE_EDGE)
			sum = sum * 31 + hash_text(map->shapes.items[i].tooltip);
	return sum;
}

static bool shows_everything(const gb_doxygen_graph *generated)
{
	return generated->nameless == 0 &&
	       (generated->edges_known ||
	        (gb_graph_size(generated->graph) <= 2 && generated->kind != GB_DOXYGEN_DIRECTORY));
}

/* A map that hides something is only noise if the DOT text is the same, or nothing has moved. */
static int is_unmoved(bool *out, gb_site_review *self, const gb_pair *pair, gb_error *err)
{
	const gb_graph_file *maps[2];
	bool has_pictures = true;
	bool same_picture;

	GB_TRY(gb_same_file(out, self, pair, GB_FILE_MD5, err));
	if (*out && gb_site_path(self->sites[GB_NEW], pair->graphs[GB_NEW], GB_FILE_MD5) != NULL)
		return GB_OK;
	for (gb_side side = GB_OLD; side <= GB_NEW; side++) {
		GB_TRY(
		    gb_site_drawing(&maps[side], self->sites[side], pair->graphs[side], GB_FILE_MAP, err));
		has_pictures &=
		    gb_site_path(self->sites[side], pair->graphs[side], GB_FILE_PICTURE) != NULL;
	}
	GB_TRY(gb_same_file(&same_picture, self, pair, GB_FILE_PICTURE, err));
	*out = maps[GB_OLD] != NULL && maps[GB_NEW] != NULL &&
	       maps[GB_OLD]->layout == maps[GB_NEW]->layout && (same_picture || !has_pictures) &&
	       digest_counts(maps[GB_OLD]) == digest_counts(maps[GB_NEW]);
	return GB_OK;
}

static bool has_other_graphviz(const gb_graph_file *a, const gb_graph_file *b)
{
	return a->graphviz[0] != '\0' && b->graphviz[0] != '\0' &&
	       strcmp(a->graphviz, b->graphviz) != 0;
}

static gb_review_reason first_difference(const gb_site_review *self, const gb_doxygen_graph *a,
                                         const gb_doxygen_graph *b)
{
	const digest before = digest_of(a);
	const digest after = digest_of(b);
	const bool same_path = strcmp(a->stem, b->stem) == 0 && !self->folder_moved;

	if (a->drawing == b->drawing)
		return same_path ? GB_REASON_FORMATTING : GB_REASON_RENUMBERING;
	if (a->drawing->format != b->drawing->format)
		return GB_REASON_FORMATTING;
	if (before.truncated != after.truncated)
		return GB_REASON_TRUNCATED;
	if (self->doxygen_changed || has_other_graphviz(a->drawing, b->drawing) ||
	    before.has_doxygens_ids != after.has_doxygens_ids)
		return GB_REASON_TOOL;
	if (before.labels != after.labels)
		return GB_REASON_LABEL;
	if (before.tooltips != after.tooltips)
		return GB_REASON_TOOLTIP;
	if (a->drawing->layout != b->drawing->layout)
		return GB_REASON_LAYOUT;
	return before.numbers != after.numbers || !same_path ? GB_REASON_RENUMBERING
	                                                     : GB_REASON_FORMATTING;
}

int gb_explain_noise(gb_review_reason *out, gb_site_review *self, const gb_pair *pair,
                     gb_error *err)
{
	bool unmoved = true;

	if (!shows_everything(pair->generated[GB_OLD]) || !shows_everything(pair->generated[GB_NEW]))
		GB_TRY(is_unmoved(&unmoved, self, pair, err));
	*out = unmoved ? first_difference(self, pair->generated[GB_OLD], pair->generated[GB_NEW])
	               : GB_REASON_MAP_ONLY;
	return GB_OK;
}

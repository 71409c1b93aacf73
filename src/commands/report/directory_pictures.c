/* For each of the busiest directories, one layout of its parts that serves all releases. */
#include "commands/report/site.h"

#include "graph/rollup.h"
#include "util/path.h"

enum {
	MOST_PICTURES = 80,
	MOST_BOXES = 24,
	MOST_ARROWS = 60
};

typedef struct focus {
	const char *path;
	uint64_t weight;
} focus;

typedef GB_ARRAY(focus) focus_list;

static bool is_inside(const char *directory, const char *path)
{
	return strcmp(path, GB_ROOT_DIRECTORY) == 0 || gb_path_is_within(directory, path);
}

/* The directory up to its first component that is not the focus's, as in report-rollup.js. */
static void find_box(gb_buf *out, const char *directory, const char *path)
{
	uint32_t depth = 1;
	size_t at = 0;

	for (; directory[at] == path[at] && path[at] != '\0'; at++)
		depth += path[at] == '/';
	depth += path[at] == '\0' && directory[at] == '/';
	for (at = 0; directory[at] != '\0' && (directory[at] != '/' || --depth > 0);)
		at++;
	gb_buf_truncate(out, 0);
	gb_buf_add(out, directory, at);
}

static int group_into_boxes(gb_graph **out, const gb_graph *all, const char *path)
{
	uint32_t *box_of = gb_calloc(gb_graph_size(all), sizeof *box_of);
	gb_buf name = {0};
	int rc;

	GB_STEP(GB_ALLOCATED(box_of));
	GB_STEP(gb_graph_new(out));
	for (uint32_t node = 0; node < gb_graph_size(all); node++) {
		find_box(&name, gb_graph_name(all, node), path);
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_graph_add_node(&box_of[node], *out, gb_buf_text(&name), 0));
	}
	for (size_t i = 0; i < all->edges.count; i++) {
		const gb_edge *edge = &all->edges.items[i];
		const gb_edge boxed = {
		    .from = box_of[edge->from], .to = box_of[edge->to], .count = edge->count};

		if (boxed.from != boxed.to && (is_inside(gb_graph_name(all, edge->from), path) ||
		                               is_inside(gb_graph_name(all, edge->to), path)))
			GB_STEP(gb_graph_add_edge(*out, boxed));
	}
	rc = gb_graph_seal(*out);
done:
	free(box_of);
	gb_buf_release(&name);
	return rc;
}

static int compare_counts(const void *left, const void *right)
{
	const gb_edge *a = *(const gb_edge *const *)left;
	const gb_edge *b = *(const gb_edge *const *)right;

	return a->count != b->count ? GB_COMPARE(b->count, a->count) : GB_COMPARE(a, b);
}

typedef struct sketch {
	gb_layout_input picture;
	const gb_graph *boxes;
	const char *path;
	gb_ids places; /* by box: its index in the picture plus 1, or 0 */
} sketch;

static const char *label_of(sketch *self, const char *box)
{
	if (strcmp(box, GB_ROOT_DIRECTORY) == 0)
		return "(root files)";
	if (is_inside(self->path, box))
		return gb_arena_printf(&self->picture.strings, "%s/*", gb_path_basename(box));
	return is_inside(box, self->path) ? gb_path_basename(box) : box;
}

static int add_box(sketch *self, uint32_t box)
{
	gb_layout_node node = {.name = gb_graph_name(self->boxes, box), .role = GB_ROLE_DIRECTORY};
	uint32_t index;

	if (self->places.items[box] != 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(node.label = label_of(self, node.name)));
	GB_TRY(gb_layout_add_node(&index, &self->picture, node));
	self->places.items[box] = index + 1;
	return GB_OK;
}

static int add_arrow(sketch *self, const gb_edge *edge)
{
	const uint32_t *places = self->places.items;
	const size_t missing = (size_t)(places[edge->from] == 0) + (places[edge->to] == 0);

	if (self->picture.nodes.count + missing > MOST_BOXES ||
	    self->picture.edges.count == MOST_ARROWS)
		return GB_OK;
	GB_TRY(add_box(self, edge->from));
	GB_TRY(add_box(self, edge->to));
	return gb_layout_add_edge(&self->picture, places[edge->from] - 1, places[edge->to] - 1, edge);
}

static int draw_focus(gb_report_site *site, const gb_graph *all, const char *path, gb_error *err)
{
	sketch self = {.picture.title = "directories", .path = path};
	GB_ARRAY(const gb_edge *) edges = {0};
	gb_graph *boxes = NULL;
	int rc;

	GB_STEP(group_into_boxes(&boxes, all, path));
	self.boxes = boxes;
	GB_STEP(GB_RESIZE(&self.places, gb_graph_size(boxes)));
	for (size_t i = 0; i < boxes->edges.count; i++)
		GB_STEP(GB_PUSH(&edges, &boxes->edges.items[i]));
	GB_SORT(&edges, compare_counts);
	for (size_t i = 0; i < edges.count; i++)
		GB_STEP(add_arrow(&self, edges.items[i]));
	if (edges.count > 0)
		rc = gb_report_draw(site, &self.picture, "directories", path, err);
done:
	GB_RELEASE(&edges);
	GB_RELEASE(&self.places);
	gb_layout_release(&self.picture);
	gb_graph_free(boxes);
	return rc;
}

/* Adds to the directory and to each one above it. */
static int add_weight(focus_list *list, gb_table *paths, const char *directory, uint64_t weight)
{
	for (;;) {
		const size_t parent_size = gb_path_directory_size(directory);
		uint32_t index;

		GB_TRY(gb_table_add_string(&index, paths, directory));
		while (index >= list->count)
			GB_TRY(GB_PUSH(list, (focus){gb_table_key(paths, index), 0}));
		list->items[index].weight += weight;
		if (strcmp(directory, GB_ROOT_DIRECTORY) == 0)
			return GB_OK;
		if (parent_size == 0)
			directory = GB_ROOT_DIRECTORY;
		else
			GB_TRY(GB_ALLOCATED(directory = gb_arena_copy(&paths->keys, directory, parent_size)));
	}
}

static int compare_weights(const void *left, const void *right)
{
	const focus *a = left;
	const focus *b = right;

	return a->weight != b->weight ? GB_COMPARE(b->weight, a->weight) : strcmp(a->path, b->path);
}

int gb_report_draw_directories(gb_report_site *site, const gb_graph *all_stops, gb_error *err)
{
	focus_list list = {0};
	gb_table paths = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(all_stops); node++) {
		uint64_t weight = 0;

		for (uint32_t i = all_stops->out_start[node]; i < all_stops->out_start[node + 1]; i++)
			weight += all_stops->edges.items[i].count;
		for (uint32_t i = all_stops->in_start[node]; i < all_stops->in_start[node + 1]; i++)
			weight += all_stops->edges.items[all_stops->in_edges[i]].count;
		GB_STEP(add_weight(&list, &paths, gb_graph_name(all_stops, node), weight));
	}
	GB_SORT(&list, compare_weights);
	for (size_t i = 0; i < list.count && i < MOST_PICTURES; i++)
		GB_STEP(draw_focus(site, all_stops, list.items[i].path, err));
done:
	GB_RELEASE(&list);
	gb_table_release(&paths);
	return rc;
}

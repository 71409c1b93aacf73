/*
 * A directory gets one layout of its parts, which serves all releases, and a file gets one in each
 * direction. A folder holds those of the busiest directories and of the most notable files.
 * A server draws any, and on request whole.
 */
#include "commands/report/views.h"

#include "draw/layout_input.h"
#include "graph/rollup.h"
#include "util/escape.h"
#include "util/path.h"

enum {
	MOST_FILES = 100,
	MOST_FILE_BOXES = 16,
	/* Past these a layout of all arrows cannot be read, and the page draws a tree. */
	MOST_WHOLE_BOXES = 100,
	MOST_WHOLE_ARROWS = 300,
	LONGEST_LINE = 40,
	TIME_LIMIT = 20
};

static int submit(gb_report_site *site, const gb_layout_input *picture, const char *kind,
                  const char *subject, gb_error *err)
{
	gb_json *json = &site->json;
	json_t *sent = gb_json_append(json, site->sent_pictures, json_object());
	json_t *nodes = gb_json_set(json, sent, "nodes", json_array());

	gb_json_set(json, sent, "entry",
	            json_pack("{ss so sI}", "kind", kind, "subject", gb_report_name(site, subject),
	                      "number", (json_int_t)json_array_size(site->sent_pictures) - 1));
	for (size_t i = 0; i < picture->nodes.count; i++)
		gb_json_append(json, nodes,
		               json_pack("{so sb}", "name",
		                         gb_report_name(site, picture->nodes.items[i].name), "partial",
		                         picture->nodes.items[i].has_more));
	GB_TRY(json->rc);
	return gb_renderer_submit(site->renderer, picture, GB_IMAGE_BIT(GB_IMAGE_SVG), subject, err);
}

enum {
	MOST_DIRECTORIES = 80,
	MOST_DIRECTORY_BOXES = 24,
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
	bool is_whole;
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

	if (self->picture.nodes.count + missing >
	        (self->is_whole ? GB_MOST_SERVED_NODES : MOST_DIRECTORY_BOXES) ||
	    self->picture.edges.count == (self->is_whole ? GB_MOST_SERVED_EDGES : MOST_ARROWS))
		return GB_OK;
	GB_TRY(add_box(self, edge->from));
	GB_TRY(add_box(self, edge->to));
	return gb_layout_add_edge(&self->picture, places[edge->from] - 1, places[edge->to] - 1, edge);
}

static int draw_focus(gb_report_site *site, const gb_graph *all, const char *path, gb_error *err)
{
	sketch self = {.picture = {.title = "directories", .parts_opposites = true},
	               .path = path,
	               .is_whole = site->draws_whole};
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
		rc = submit(site, &self.picture, "directories", path, err);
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

static int draw_directories(gb_report_site *site, const gb_graph *all_stops, gb_error *err)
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
	for (size_t i = 0; i < list.count && i < MOST_DIRECTORIES; i++)
		GB_STEP(draw_focus(site, all_stops, list.items[i].path, err));
done:
	GB_RELEASE(&list);
	gb_table_release(&paths);
	return rc;
}

static int write_picture(void *context, const gb_rendering *rendering, gb_error *err)
{
	gb_report_site *site = context;
	const json_t *sent = json_array_get(site->sent_pictures, rendering->index);

	if (rendering->failure != NULL) {
		gb_warn(gb_repo_runtime(site->writer->repo), "'%s' gets a table but no picture: %s",
		        rendering->name, rendering->failure);
		return GB_OK;
	}
	gb_json_append(&site->json, site->pictures, json_incref(json_object_get(sent, "entry")));
	return gb_report_write_numbered(
	    site, "picture", rendering->index,
	    json_pack("{sO so}", "nodes", json_object_get(sent, "nodes"), "svg",
	              gb_json_text(gb_buf_text(&rendering->images[GB_IMAGE_SVG]))),
	    err);
}

/* The file's name, after as many directories as tell it from the other boxes. */
static const char *distinct_end(const gb_layout_input *picture, const char *path)
{
	const char *end = gb_path_basename(path);

	for (size_t i = 0; i < picture->nodes.count; i++) {
		const char *other = picture->nodes.items[i].name;

		while (other != path && end > path &&
		       gb_path_ends_with(other, strlen(other), end, strlen(end))) {
			for (end--; end > path && end[-1] != '/';)
				end--;
		}
	}
	return end;
}

static int draw_file(gb_report_site *site, gb_visible_part *view, uint32_t node, bool backward,
                     gb_error *err)
{
	const gb_visible_options options = {.backward = backward,
	                                    .no_external = true,
	                                    .max_nodes = site->draws_whole ? 0 : MOST_FILE_BOXES};
	const gb_graph *graph = site->report->drift->graph;
	gb_layout_input picture = {0};
	int rc;

	GB_STEP(gb_visible_fill(view, graph, &node, 1, &options));
	if (view->nodes.count < 2 || view->nodes.count > MOST_WHOLE_BOXES)
		goto done;
	GB_STEP(gb_layout_of_visible(&picture, view, GB_LABELS_PATHS));
	if (site->draws_whole && picture.edges.count > MOST_WHOLE_ARROWS)
		goto done;
	/* Wide fans fit a page better from left to right. */
	picture.sideways = picture.parts_opposites = true;
	picture.wrap_width = LONGEST_LINE;
	for (size_t i = 0; i < picture.nodes.count; i++)
		picture.nodes.items[i].label = distinct_end(&picture, picture.nodes.items[i].name);
	rc = submit(site, &picture, backward ? "included-by" : "includes", gb_graph_name(graph, node),
	            err);
done:
	gb_layout_release(&picture);
	return rc;
}

static int choose(gb_table *chosen, const gb_graph *graph, const char *name)
{
	const uint32_t node = gb_graph_find(graph, name);
	uint32_t index;

	if (node == GB_NONE || gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) ||
	    gb_table_count(chosen) == MOST_FILES)
		return GB_OK;
	return gb_table_add_string(&index, chosen, name);
}

static int choose_cause(gb_table *chosen, const gb_graph *graph, const gb_weight_change *change)
{
	const char *file = change->include.from != NULL ? change->include.from : change->edited;

	return file != NULL ? choose(chosen, graph, file) : GB_OK;
}

/* From the tops of the overview's lists in turn; a small project has room for all its files. */
static int choose_files(gb_table *chosen, const gb_drift *drift)
{
	const gb_graph *graph = drift->graph;
	const gb_step *steps = drift->steps.items;
	size_t entry = 0;

	for (size_t rank = 0; rank < MOST_FILES; rank++, entry++) {
		if (rank < drift->steps.count) {
			GB_TRY(choose_cause(chosen, graph, &steps[rank].change));
			GB_TRY(choose_cause(chosen, graph, &steps[drift->steps.count - 1 - rank].change));
		}
		while (entry < drift->costly.count && !gb_costly_edge_is_entry(&drift->costly.items[entry]))
			entry++;
		if (entry < drift->costly.count) {
			GB_TRY(choose(chosen, graph, drift->costly.items[entry].edge.from));
			GB_TRY(choose(chosen, graph, drift->costly.items[entry].edge.to));
		}
		if (rank < drift->rebuilds.count)
			GB_TRY(choose(chosen, graph, drift->rebuilds.items[rank].file));
		if (rank < drift->units.count)
			GB_TRY(choose(chosen, graph, drift->units.items[rank].file));
		if (rank < drift->cycles.count)
			GB_TRY(choose(chosen, graph, drift->cycles.items[rank].loop.items[0].from));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_TRY(choose(chosen, graph, gb_graph_name(graph, node)));
	return GB_OK;
}

static int start_drawing(gb_report_site *site)
{
	const gb_renderer_options options = {.jobs = gb_repo_runtime(site->writer->repo)->jobs,
	                                     .time_limit = TIME_LIMIT,
	                                     .deliver = write_picture,
	                                     .context = site};

	site->pictures = json_array();
	site->sent_pictures = json_array();
	return gb_renderer_new(&site->renderer, &options);
}

static int finish_drawing(gb_report_site *site, int rc, gb_error *err)
{
	GB_STEP(rc);
	GB_STEP(gb_renderer_finish(site->renderer, err));
	if (site->folder != NULL)
		rc = gb_report_write(site, "pictures", json_incref(site->pictures), err);
	else if (json_array_size(site->pictures) == 0)
		rc = gb_report_write(site, "picture", json_null(), err);
done:
	gb_renderer_free(site->renderer);
	json_decref(site->pictures);
	json_decref(site->sent_pictures);
	return rc;
}

int gb_report_write_pictures(gb_report_site *site, gb_report_slider *slider, gb_error *err)
{
	const gb_runtime *runtime = gb_repo_runtime(site->writer->repo);
	const gb_drift *drift = site->report->drift;
	gb_table chosen = {0};
	gb_visible_part view = {0};
	int rc;

	GB_TRY(gb_report_slider_join(slider, site, err));
	GB_STEP(start_drawing(site));
	GB_STEP(draw_directories(site, slider->joined, err));
	GB_STEP(choose_files(&chosen, drift));
	for (uint32_t i = 0; i < gb_table_count(&chosen); i++) {
		const uint32_t node = gb_graph_find(drift->graph, gb_table_key(&chosen, i));

		gb_progress(runtime, "drawing files", i, gb_table_count(&chosen));
		GB_STEP(draw_file(site, &view, node, false, err));
		GB_STEP(draw_file(site, &view, node, true, err));
	}
done:
	rc = finish_drawing(site, rc, err);
	gb_visible_release(&view);
	gb_table_release(&chosen);
	return rc;
}

/* Finds the node, or the directory above one, that the page calls `shown`. `out` is "" for none. */
static int find_shown(gb_buf *out, const gb_graph *graph, const char *shown)
{
	gb_buf text = {0};
	bool found = false;

	for (uint32_t node = 0; !found && node < gb_graph_size(graph); node++) {
		gb_buf_puts(out, gb_graph_name(graph, node));
		while (!found && out->size > 0) {
			gb_buf_truncate(&text, 0);
			gb_put_terminal(&text, out->data);
			found = strcmp(gb_buf_text(&text), shown) == 0;
			if (!found)
				gb_buf_truncate(out, gb_path_directory_size(out->data));
		}
	}
	out->failed |= text.failed;
	gb_buf_release(&text);
	return gb_buf_status(out);
}

int gb_report_write_directory_picture(gb_report_site *site, gb_report_slider *slider,
                                      const char *shown, gb_error *err)
{
	gb_buf path = {0};
	int rc;

	GB_TRY(gb_report_slider_join(slider, site, err));
	GB_STEP(start_drawing(site));
	GB_STEP(find_shown(&path, slider->joined, shown));
	if (path.size > 0 || strcmp(shown, GB_ROOT_DIRECTORY) == 0)
		rc = draw_focus(site, slider->joined, path.size > 0 ? path.data : shown, err);
done:
	rc = finish_drawing(site, rc, err);
	gb_buf_release(&path);
	return rc;
}

int gb_report_write_file_picture(gb_report_site *site, const char *shown, bool backward,
                                 gb_error *err)
{
	const gb_graph *graph = site->report->drift->graph;
	gb_visible_part view = {0};
	gb_buf path = {0};
	uint32_t node;
	int rc;

	GB_STEP(start_drawing(site));
	GB_STEP(find_shown(&path, graph, shown));
	node = gb_graph_find(graph, gb_buf_text(&path));
	if (node != GB_NONE)
		rc = draw_file(site, &view, node, backward, err);
done:
	rc = finish_drawing(site, rc, err);
	gb_visible_release(&view);
	gb_buf_release(&path);
	return rc;
}

/* The pictures that are drawn ahead of time, and the choice of the files that get one. */
#include "commands/report/site.h"

#include "draw/build.h"
#include "util/path.h"

enum {
	MOST_FILES = 100,
	MOST_BOXES = 16,
	TIME_LIMIT = 20
};

int gb_report_draw(gb_report_site *site, const gb_layout_input *picture, const char *kind,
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

static int draw_file(gb_report_site *site, gb_visible_part *view, uint32_t node, bool backward,
                     gb_error *err)
{
	const gb_visible_options options = {
	    .backward = backward, .no_external = true, .max_nodes = MOST_BOXES};
	const gb_graph *graph = site->report->drift->graph;
	gb_layout_input picture = {0};
	int rc;

	GB_STEP(gb_visible_fill(view, graph, &node, 1, &options));
	if (view->nodes.count < 2)
		goto done;
	GB_STEP(gb_layout_of_visible(&picture, view, GB_LABELS_PATHS));
	/* Wide fans fit a page better from left to right. */
	picture.sideways = true;
	for (size_t i = 0; i < picture.nodes.count; i++)
		picture.nodes.items[i].label = gb_path_basename(picture.nodes.items[i].name);
	rc = gb_report_draw(site, &picture, backward ? "included-by" : "includes",
	                    gb_graph_name(graph, node), err);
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

/* From the tops of the overview's lists in turn; a small project has room for all its files. */
static int choose_files(gb_table *chosen, const gb_drift *drift)
{
	const gb_graph *graph = drift->graph;

	for (size_t rank = 0; rank < MOST_FILES; rank++) {
		if (rank < drift->jumps.count)
			GB_TRY(choose(chosen, graph, drift->jumps.items[rank].reach.file));
		if (rank < drift->costly.count) {
			GB_TRY(choose(chosen, graph, drift->costly.items[rank].edge.from));
			GB_TRY(choose(chosen, graph, drift->costly.items[rank].edge.to));
		}
		if (rank < drift->headers.count)
			GB_TRY(choose(chosen, graph, drift->headers.items[rank].reach.file));
		if (rank < drift->cycles.count)
			GB_TRY(choose(chosen, graph, drift->cycles.items[rank].loop.items[0].from));
	}
	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		GB_TRY(choose(chosen, graph, gb_graph_name(graph, node)));
	return GB_OK;
}

int gb_report_write_pictures(gb_report_site *site, const gb_graph *all_stops, gb_error *err)
{
	const gb_runtime *runtime = gb_repo_runtime(site->writer->repo);
	const gb_renderer_options options = {
	    .jobs = runtime->jobs, .time_limit = TIME_LIMIT, .deliver = write_picture, .context = site};
	const gb_drift *drift = site->report->drift;
	gb_table chosen = {0};
	gb_visible_part view = {0};
	int rc;

	site->pictures = json_array();
	site->sent_pictures = json_array();
	GB_STEP(gb_renderer_new(&site->renderer, &options));
	GB_STEP(gb_report_draw_directories(site, all_stops, err));
	GB_STEP(choose_files(&chosen, drift));
	for (uint32_t i = 0; i < gb_table_count(&chosen); i++) {
		const uint32_t node = gb_graph_find(drift->graph, gb_table_key(&chosen, i));

		gb_progress(runtime, "drawing files", i, gb_table_count(&chosen));
		GB_STEP(draw_file(site, &view, node, false, err));
		GB_STEP(draw_file(site, &view, node, true, err));
	}
	GB_STEP(gb_renderer_finish(site->renderer, err));
	rc = gb_report_write(site, "pictures", json_incref(site->pictures), err);
done:
	gb_renderer_free(site->renderer);
	json_decref(site->pictures);
	json_decref(site->sent_pictures);
	gb_visible_release(&view);
	gb_table_release(&chosen);
	return rc;
}

/* The data of the directory view: a snapshot for each stop of its slider. */
#include "commands/report/views.h"

#include "graph/rollup.h"
#include "history/compare.h"
#include "source/sources.h"
#include "util/path.h"

enum {
	MOST_STOPS = 150,
	FEWEST_STOPS = 4,
	STOPS_WITHOUT_RELEASES = 12,
	EDGES_OF_ALL_STOPS = 2000000 /* a larger project gets fewer stops */
};

static int add_stop(gb_tags *stops, gb_tag stop)
{
	for (size_t i = 0; i < stops->count; i++) {
		if (stops->items[i].commit == stop.commit)
			return GB_OK;
	}
	return GB_PUSH(stops, stop);
}

static gb_tag stop_at(const gb_drift_point *point)
{
	if (point->release != NULL && point->release->placement == GB_PLACED_EXACTLY)
		return point->release->tag;
	return (gb_tag){.commit = point->commit};
}

/* Number `index` of `wanted` that are spread over `count`, the first and the last among them. */
static size_t spread(size_t index, size_t wanted, size_t count)
{
	return wanted > 1 ? index * (count - 1) / (wanted - 1) : 0;
}

/* Keeps `most` releases: pre-releases go first, then patch releases, each kind evenly thinned. */
static int thin_releases(gb_tags *out, const gb_releases *releases, size_t most,
                         const gb_runtime *runtime)
{
	size_t total[GB_RELEASE_PREVIEW + 1] = {0};
	size_t wanted[GB_RELEASE_PREVIEW + 1];
	size_t seen[GB_RELEASE_PREVIEW + 1] = {0};
	size_t taken[GB_RELEASE_PREVIEW + 1] = {0};
	gb_strings left_out = {0};
	int rc;

	for (size_t i = 0; i < releases->list.count; i++)
		total[releases->list.items[i].kind]++;
	for (size_t kind = 0; kind < GB_COUNT_OF(total); kind++) {
		wanted[kind] = GB_MIN(total[kind], most);
		most -= wanted[kind];
	}
	for (size_t i = 0; i < releases->list.count; i++) {
		const gb_release *release = &releases->list.items[i];
		const gb_release_kind kind = release->kind;
		const bool is_kept = taken[kind] < wanted[kind] &&
		                     seen[kind] == spread(taken[kind], wanted[kind], total[kind]);

		seen[kind]++;
		taken[kind] += is_kept;
		GB_STEP(is_kept ? GB_PUSH(out, release->tag) : GB_PUSH(&left_out, release->tag.name));
	}
	rc = gb_warn_left_out(runtime, &left_out, "as the report's slider is full");
done:
	GB_RELEASE(&left_out);
	return rc;
}

static int choose_stops(gb_tags *out, const gb_report_site *site)
{
	const gb_drift *drift = site->report->drift;
	const size_t affordable = EDGES_OF_ALL_STOPS / (drift->graph->edges.count + 1);
	const size_t most = GB_MAX(GB_MIN(affordable, (size_t)MOST_STOPS), (size_t)FEWEST_STOPS);
	const gb_drift_point *trend = drift->trend.items;
	gb_tags releases = {0};
	size_t wanted;
	int rc;

	if (out->count > 0)
		return GB_OK;
	GB_STEP(thin_releases(&releases, &drift->releases, gb_report_cap(site, most),
	                      gb_repo_runtime(site->writer->repo)));
	if (gb_drift_base(drift) != NULL || releases.count < 2)
		GB_STEP(add_stop(out, stop_at(&trend[0])));
	for (size_t i = 0; i < releases.count; i++)
		GB_STEP(add_stop(out, releases.items[i]));
	wanted = releases.count > 0 ? 0 : GB_MIN(most, (size_t)STOPS_WITHOUT_RELEASES);
	for (size_t i = 0; i < wanted; i++)
		GB_STEP(add_stop(out, stop_at(&trend[spread(i, wanted, drift->trend.count)])));
	rc = add_stop(out, stop_at(&trend[drift->trend.count - 1]));
done:
	GB_RELEASE(&releases);
	return rc;
}

static bool crosses_directories(const char *from, const char *to)
{
	const size_t size = gb_path_directory_size(from);

	return size != gb_path_directory_size(to) || strncmp(from, to, size) != 0;
}

static bool is_shown(const gb_graph *graph, const char *from, const char *to)
{
	return !gb_graph_has_flag(graph, gb_graph_find(graph, to), GB_NODE_EXTERNAL) &&
	       crosses_directories(from, to);
}

static void keep_shown(gb_dependencies *edges, const gb_graph *graph)
{
	size_t kept = 0;

	for (size_t i = 0; i < edges->count; i++) {
		if (is_shown(graph, edges->items[i].from, edges->items[i].to))
			edges->items[kept++] = edges->items[i];
	}
	edges->count = kept;
}

static int credit_changes(gb_comparison *comparison, gb_error *err)
{
	gb_delta *delta = &comparison->diff.delta;

	keep_shown(&delta->added, comparison->new_graph);
	keep_shown(&delta->removed, comparison->old_graph);

	return gb_credit_delta(delta, comparison->timeline, gb_comparison_range(comparison), NULL, err);
}

/* Fills an empty `out` with the includes between directories, and their origins. */
static int credit_includes(gb_dependencies *out, const gb_comparison *comparison, gb_error *err)
{
	const gb_graph *graph = comparison->new_graph;
	gb_edge_list edges = {0};
	int rc;

	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_dependency edge = gb_graph_dependency(graph, &graph->edges.items[i]);

		if (is_shown(graph, edge.from, edge.to))
			GB_STEP(GB_PUSH(out, edge));
	}
	GB_STEP(gb_edge_list_add(&edges, out->items, out->count));
	rc = gb_credit_origins(&edges, comparison->timeline, comparison->new_commit,
	                       &(const gb_credit_options){.stays_whole = true}, err);
done:
	GB_RELEASE(&edges);
	return rc;
}

static json_t *nodes_value(gb_report_site *site, const gb_graph *graph)
{
	json_t *names = json_array();

	for (uint32_t node = 0; node < gb_graph_size(graph); node++)
		gb_json_append(&site->json, names, gb_report_name(site, gb_graph_name(graph, node)));
	return names;
}

static json_t *snapshot_value(gb_report_site *site, const gb_comparison *comparison,
                              const gb_graph *directories, const gb_dependencies *includes)
{
	json_t *object = json_object();
	json_t *origins = gb_json_set(&site->json, object, "origins", json_array());
	json_t *list = gb_json_set(&site->json, object, "includes", json_array());

	gb_json_set(&site->json, object, "directories", nodes_value(site, directories));
	for (size_t i = 0; i < includes->count; i++) {
		gb_json_append(&site->json, list, gb_report_include(site, &includes->items[i]));
		gb_json_append(&site->json, origins, gb_report_commit(site, includes->items[i].commit));
	}
	gb_report_set_delta(site, object, &comparison->diff.delta);
	return object;
}

/* An edge's line is the number of its stop, so that sealing keeps the first stop that has it. */
static int add_to_union(gb_graph *all, const gb_graph *one, size_t stop)
{
	for (uint32_t node = 0; node < gb_graph_size(one); node++) {
		uint32_t from;

		GB_TRY(gb_graph_add_node(&from, all, gb_graph_name(one, node), 0));
		for (uint32_t i = one->out_start[node]; i < one->out_start[node + 1]; i++) {
			gb_edge edge = {
			    .from = from, .line = (uint32_t)stop, .count = one->edges.items[i].count};

			GB_TRY(gb_graph_add_node(&edge.to, all, gb_graph_name(one, one->edges.items[i].to), 0));
			GB_TRY(gb_graph_add_edge(all, edge));
		}
	}
	return GB_OK;
}

static int join_stop(gb_graph *all, gb_sources *sources, const gb_tags *stops, size_t index,
                     gb_error *err)
{
	gb_graph *files = NULL;
	gb_graph *directories = NULL;
	int rc;

	GB_STEP(gb_sources_graph(&files, sources, stops->items[index].commit, err));
	GB_STEP(gb_rollup(&directories, files, 0));
	rc = add_to_union(all, directories, index);
done:
	gb_graph_free(directories);
	gb_graph_free(files);
	return rc;
}

int gb_report_slider_join(gb_report_slider *slider, const gb_report_site *site, gb_error *err)
{
	gb_graph *all = NULL;
	int rc;

	if (slider->joined != NULL)
		return GB_OK;
	GB_STEP(choose_stops(&slider->stops, site));
	GB_STEP(gb_graph_new(&all));
	for (size_t i = 0; i < slider->stops.count; i++) {
		gb_progress(gb_repo_runtime(site->writer->repo), "reading releases", i,
		            slider->stops.count);
		GB_STEP(
		    join_stop(all, gb_timeline_sources(site->report->timeline), &slider->stops, i, err));
	}
	GB_STEP(gb_graph_seal(all));
	slider->joined = all;
	return GB_OK;
done:
	gb_graph_free(all);
	return rc;
}

void gb_report_slider_release(gb_report_slider *slider)
{
	GB_RELEASE(&slider->stops);
	gb_graph_free(slider->joined);
}

int gb_report_write_snapshot(gb_report_site *site, gb_report_slider *slider, size_t index,
                             gb_error *err)
{
	const gb_tags *stops = &slider->stops;
	gb_comparison comparison = {0};
	gb_graph *directories = NULL;
	gb_dependencies includes = {0};
	int rc;

	GB_TRY(choose_stops(&slider->stops, site));
	if (index >= stops->count)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no such release now; load the page again");
	GB_STEP(gb_compare(&comparison, site->report->timeline,
	                   stops->items[index - (index > 0)].commit, stops->items[index].commit,
	                   GB_COMPARE_HISTORY, err));
	GB_STEP(credit_changes(&comparison, err));
	GB_STEP(credit_includes(&includes, &comparison, err));
	GB_STEP(gb_rollup(&directories, comparison.new_graph, 0));
	rc = gb_report_write_numbered(site, "snapshot", index,
	                              snapshot_value(site, &comparison, directories, &includes), err);
done:
	GB_RELEASE(&includes);
	gb_graph_free(directories);
	gb_comparison_release(&comparison);
	return rc;
}

/* The deepest directory that holds all the others. */
static json_t *top_value(gb_report_site *site, const gb_graph *all_stops)
{
	gb_buf top = {0};
	json_t *value;

	if (gb_graph_size(all_stops) > 0)
		gb_buf_puts(&top, gb_graph_name(all_stops, 0));
	for (uint32_t node = 1; node < gb_graph_size(all_stops); node++) {
		while (top.size > 0 && !gb_path_is_within(gb_graph_name(all_stops, node), top.data))
			gb_buf_truncate(&top, gb_path_directory_size(top.data));
	}
	value = top.failed ? NULL : gb_report_name(site, top.size > 0 ? top.data : GB_ROOT_DIRECTORY);
	gb_buf_release(&top);
	return value;
}

static json_t *appearances_value(gb_report_site *site, const gb_graph *all_stops)
{
	json_t *list = json_array();

	for (size_t i = 0; i < all_stops->edges.count; i++) {
		const gb_edge *edge = &all_stops->edges.items[i];
		json_t *entry = gb_json_append(&site->json, list,
		                               gb_report_pair(site, gb_graph_name(all_stops, edge->from),
		                                              gb_graph_name(all_stops, edge->to)));

		gb_json_append(&site->json, entry, gb_json_count(edge->line));
	}
	return list;
}

static json_t *slider_value(gb_report_site *site, const gb_tags *stops, const gb_graph *all_stops)
{
	json_t *object = json_object();
	json_t *list = gb_json_set(&site->json, object, "stops", json_array());

	for (size_t i = 0; i < stops->count; i++) {
		const gb_tag *stop = &stops->items[i];
		const gb_oid_text id = gb_oid_short(&stop->commit->id);

		gb_json_append(&site->json, list,
		               json_pack("{so so sb}", "name",
		                         gb_report_text(stop->name != NULL ? stop->name : id.text),
		                         "commit", gb_report_commit(site, stop->commit), "isRelease",
		                         stop->name != NULL));
	}
	gb_json_set(&site->json, object, "releases",
	            gb_json_count(site->report->drift->releases.list.count));
	gb_json_set(&site->json, object, "top", top_value(site, all_stops));
	gb_json_set(&site->json, object, "all", nodes_value(site, all_stops));
	gb_json_set(&site->json, object, "appearances", appearances_value(site, all_stops));
	return object;
}

int gb_report_write_directories(gb_report_site *site, gb_report_slider *slider, gb_error *err)
{
	GB_TRY(gb_report_slider_join(slider, site, err));
	return gb_report_write(site, "directories", slider_value(site, &slider->stops, slider->joined),
	                       err);
}

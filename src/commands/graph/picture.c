/* A graph as a picture: its boxes, tooltips, links and colours. */
#include "commands/graph/output.h"

#include "doxygen/names.h"
#include "draw/age.h"
#include "draw/layout_input.h"
#include "git/worktree.h"
#include "graph/rollup.h"
#include "output/commit.h"
#include "output/picture.h"
#include "util/escape.h"
#include "util/path.h"

#include <string.h>

enum {
	MOST_COUNTS_AT_A_HEAD = 2,
	WIDE_LABEL = 40 /* sideways, a long label costs little */
};

#define UNCOMMITTED_COLOR "#1a7f37"

static const char *directory_id(gb_arena *strings, const char *path)
{
	return gb_arena_strdup(strings, gb_directory_page_name(path).text);
}

/* With many starts a picture grows sideways, and only paths tell its files apart. */
static void arrange_many_files(gb_layout_input *picture, const gb_subgraph *shown)
{
	const size_t skipped = shown->subject != NULL ? strlen(shown->subject) + 1 : 0;

	picture->sideways = true;
	picture->wrap_width = WIDE_LABEL;
	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *box = &picture->nodes.items[i];

		if (box->role != GB_ROLE_ROOT)
			continue;
		if (gb_graph_has_flag(shown->graph, gb_graph_find(shown->graph, box->name),
		                      GB_NODE_EXTERNAL))
			box->role = GB_ROLE_EXTERNAL;
		else if (shown->whole_project)
			box->role = GB_ROLE_FILE;
		else if (skipped > 1 && strlen(box->name) > skipped &&
		         gb_path_is_within(box->name, shown->subject))
			box->label = box->name + skipped;
	}
}

/* Each digit of a count makes its arrow stronger. */
static int arrange_all_directories(gb_layout_input *picture)
{
	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *box = &picture->nodes.items[i];

		box->role = GB_ROLE_SUBJECT_DIRECTORY;
		if (strcmp(box->name, GB_ROOT_DIRECTORY) == 0)
			box->label = "(top level)";
	}
	for (size_t i = 0; i < picture->edges.count; i++) {
		for (uint32_t count = picture->edges.items[i].edge->count; count > 0; count /= 10)
			picture->edges.items[i].emphasis++;
	}
	return gb_layout_order_by_weight(picture);
}

/* Doxygen puts each count at its arrow's head, where several become a blot. */
static bool has_crowded_heads(const gb_graph *graph)
{
	for (uint32_t node = 0; node < gb_graph_size(graph); node++) {
		if (graph->in_start[node + 1] - graph->in_start[node] > MOST_COUNTS_AT_A_HEAD)
			return true;
	}
	return false;
}

static int build_classes(gb_layout_input *picture, const gb_subgraph *shown)
{
	const gb_graph *graph = shown->graph;

	for (uint32_t node = 0, index; node < gb_graph_size(graph); node++) {
		const char *name = gb_graph_name(graph, node);

		GB_TRY(gb_layout_add_node(
		    &index, picture,
		    (gb_layout_node){
		        .name = name,
		        .label = name,
		        .role = gb_graph_has_flag(graph, node, GB_NODE_EXTERNAL) ? GB_ROLE_EXTERNAL
		                                                                 : GB_ROLE_FILE,
		        .has_more = gb_graph_has_flag(graph, node, GB_NODE_UNKNOWN | GB_NODE_CUT)}));
	}
	for (size_t i = 0; !shown->whole_project && i < shown->roots.count; i++)
		picture->nodes.items[shown->roots.items[i]].role = GB_ROLE_ROOT;
	for (size_t i = 0; i < graph->edges.count; i++) {
		const gb_edge *edge = &graph->edges.items[i];

		GB_TRY(gb_layout_add_edge(picture, edge->from, edge->to, edge));
	}
	picture->sideways = shown->whole_project || shown->roots.count > 1;
	return GB_OK;
}

static int build(gb_layout_input *picture, const gb_subgraph *shown, const gb_writer *writer)
{
	const bool many = shown->whole_project || shown->roots.count > 1;
	gb_visible_part view = {0};
	int rc;

	picture->counts =
	    many || has_crowded_heads(shown->graph) ? GB_COUNTS_MIDWAY : GB_COUNTS_NEAR_HEAD;
	if (shown->kind == GB_QUERY_DIRECTORIES && shown->subject != NULL)
		return gb_layout_of_directory(picture, shown->graph, shown->subject, directory_id);
	if (gb_query_is_of_classes(shown->kind)) {
		picture->title = shown->subject != NULL ? shown->subject : gb_repo_name(writer->repo);
		return build_classes(picture, shown);
	}
	GB_STEP(gb_subgraph_show_all(&view, shown));
	GB_STEP(gb_layout_of_visible(picture, &view, many ? GB_LABELS_PATHS : GB_LABELS_SPELLINGS));
	if (many)
		picture->title = shown->subject != NULL ? shown->subject : gb_repo_name(writer->repo);
	if (shown->kind == GB_QUERY_DIRECTORIES)
		rc = arrange_all_directories(picture);
	else if (many)
		arrange_many_files(picture, shown);
done:
	gb_visible_release(&view);
	return rc;
}

static int describe_node(gb_layout_node *box, gb_layout_input *picture, const gb_graph *graph,
                         const gb_graph_result *result, const gb_writer *writer)
{
	const gb_node *node = &graph->nodes.items[gb_graph_find(graph, box->name)];
	const char *path = node->file != NULL ? node->file : box->name;
	const uint32_t flags = node->flags;
	const bool is_root_directory = strcmp(box->name, GB_ROOT_DIRECTORY) == 0;

	box->anchor.tooltip = NULL;
	GB_TRY(gb_caption_add(&box->anchor.tooltip, picture, "%s", box->name));
	if (node->file != NULL)
		GB_TRY(gb_caption_add(&box->anchor.tooltip, picture, "in %s", node->file));
	if ((flags & GB_NODE_UNKNOWN) != 0)
		GB_TRY(gb_caption_add(&box->anchor.tooltip, picture, "not readable"));
	if ((flags & GB_NODE_CUT) != 0)
		GB_TRY(gb_caption_add(&box->anchor.tooltip, picture, "has edges that are not shown"));
	if ((flags & GB_NODE_EXTERNAL) != 0 || gb_commit_is_pending(writer->repo, result->commit))
		return GB_OK;
	return gb_caption_link(&box->anchor.url, picture, writer,
	                       (gb_link){.kind = GB_LINK_FILE,
	                                 .commit = &result->commit->id,
	                                 .path = is_root_directory ? "" : path});
}

static gb_commit *origin_of(const gb_graph_result *result, const gb_layout_input *picture,
                            size_t index)
{
	const gb_layout_edge *arrow = &picture->edges.items[index];

	return gb_result_origin(result, gb_arrow_from(picture, arrow), gb_arrow_to(picture, arrow));
}

int gb_layout_caption_origins(gb_layout_input *picture, const gb_graph_result *result,
                              const gb_writer *writer, gb_error *err)
{
	for (size_t i = 0; i < picture->edges.count; i++) {
		gb_layout_edge *arrow = &picture->edges.items[i];
		gb_commit *origin = origin_of(result, picture, i);

		if (arrow->mark == GB_MARK_ADDED || arrow->mark == GB_MARK_REMOVED)
			continue;
		GB_TRY(gb_caption_edge(arrow, picture));
		if (origin != NULL && gb_commit_is_pending(writer->repo, origin))
			GB_TRY(gb_caption_add(&arrow->anchor.tooltip, picture, GB_NOT_COMMITTED));
		else if (origin != NULL)
			GB_TRY(gb_caption_commit(&arrow->anchor, picture, writer, "since", origin, NULL, err));
		else
			GB_TRY(gb_caption_add(&arrow->anchor.tooltip, picture, "origin unknown"));
	}
	return GB_OK;
}

static int make_scale(gb_age_scale *scale, const gb_layout_input *picture,
                      const gb_graph_result *result, const gb_repo *repo)
{
	gb_date *dates = gb_calloc(picture->edges.count, sizeof *dates);
	size_t count = 0;

	GB_TRY(GB_ALLOCATED(dates));
	for (size_t i = 0; i < picture->edges.count; i++) {
		const gb_commit *origin = origin_of(result, picture, i);

		if (origin != NULL && !origin->boundary && !gb_commit_is_pending(repo, origin))
			dates[count++] = origin->details->author.date;
	}
	gb_age_scale_make(scale, dates, count);
	free(dates);
	return GB_OK;
}

int gb_layout_color_by_age(gb_layout_input *picture, const gb_graph_result *result,
                           const gb_repo *repo)
{
	gb_legend_entry pending = {.color = UNCOMMITTED_COLOR};
	gb_legend_entry undated = {.color = GB_UNKNOWN_AGE_COLOR};
	gb_age_scale scale;

	GB_TRY(make_scale(&scale, picture, result, repo));
	for (size_t i = 0; i < picture->edges.count; i++) {
		const gb_commit *origin = origin_of(result, picture, i);

		if (origin != NULL && gb_commit_is_pending(repo, origin)) {
			picture->edges.items[i].color = pending.color;
			pending.text = GB_NOT_COMMITTED;
			continue;
		}
		picture->edges.items[i].color = undated.color;
		if (origin == NULL)
			undated.text = undated.text != NULL ? undated.text : "unknown";
		else if (origin->boundary)
			undated.text = "shallow boundary or older";
		else
			picture->edges.items[i].color = gb_age_color(&scale, origin->details->author.date);
	}
	if (undated.text != NULL)
		GB_TRY(GB_PUSH(&picture->legend, undated));
	for (size_t i = 0; i < scale.count; i++) {
		gb_legend_entry entry = {.color = scale.bands[i].color};

		GB_TRY(GB_ALLOCATED(entry.text = gb_arena_strdup(&picture->strings, scale.bands[i].text)));
		GB_TRY(GB_PUSH(&picture->legend, entry));
	}
	return pending.text != NULL ? GB_PUSH(&picture->legend, pending) : GB_OK;
}

static bool is_cut_by_depth(const gb_subgraph *subgraph)
{
	for (uint32_t node = 0; subgraph->depth > 0 && node < gb_graph_size(subgraph->graph); node++) {
		if (gb_graph_has_flag(subgraph->graph, node, GB_NODE_CUT))
			return true;
	}
	return false;
}

int gb_layout_finish_legend(gb_layout_input *picture, const gb_graph_result *result)
{
	const size_t total = result->subgraph->graph->nodes.count;

	GB_TRY(gb_caption_relations(picture));

	if (picture->nodes.count < total)
		GB_TRY(gb_caption_legend(picture, "%zu of %s nodes; those with a red border have more",
		                         picture->nodes.count, gb_format_count(total).text));
	if (is_cut_by_depth(result->subgraph))
		GB_TRY(gb_caption_legend(picture, "cut at depth %u; nodes with a red border have more",
		                         result->subgraph->depth));
	if (result->subgraph->folded)
		GB_TRY(gb_caption_legend(picture, "smaller directories are folded into their parents"));
	return GB_OK;
}

int gb_layout_of_result(gb_layout_input *picture, const gb_subgraph *shown,
                        const gb_graph_result *result, const gb_writer *writer, gb_error *err)
{
	GB_TRY(build(picture, shown, writer));
	for (size_t i = 0; i < picture->nodes.count; i++)
		GB_TRY(describe_node(&picture->nodes.items[i], picture, shown->graph, result, writer));
	for (size_t i = 0; i < picture->edges.count; i++)
		picture->edges.items[i].anchor.tooltip = picture->edges.items[i].count;
	if (result->origins == NULL)
		return GB_OK;
	GB_TRY(gb_layout_caption_origins(picture, result, writer, err));
	return gb_layout_color_by_age(picture, result, writer->repo);
}

static int set_page(gb_anchor *anchor, gb_layout_input *picture, const char *page)
{
	gb_buf url = {0};

	anchor->map_only = true;
	gb_put_url_path(&url, page);
	anchor->url = url.failed ? NULL : gb_arena_printf(&picture->strings, "%s.html", url.data);
	gb_buf_release(&url);
	return GB_ALLOCATED(anchor->url);
}

static const char *compound_name(gb_arena *strings, const gb_node *node)
{
	const char *keyword = (node->flags & GB_NODE_STRUCT) != 0 ? "struct" : "class";

	return gb_arena_printf(strings, "%s%s", (node->flags & GB_NODE_UNION) != 0 ? "union" : keyword,
	                       node->name);
}

static int link_box(gb_layout_node *box, gb_layout_input *picture, const gb_graph *files,
                    const char *const *short_names)
{
	const uint32_t file = gb_graph_find(files, box->name);
	const char *name;
	gb_buf page = {0};
	int rc;

	if (file == GB_NONE)
		return set_page(&box->anchor, picture, gb_directory_page_name(box->name).text);
	if (gb_graph_has_flag(files, file, GB_NODE_EXTERNAL | GB_NODE_INSTANCE | GB_NODE_NO_PAGE))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(name = files->nodes.items[file].file != NULL
	                               ? compound_name(&picture->strings, &files->nodes.items[file])
	                               : short_names[file]));
	gb_page_name(&page, &(const gb_naming){0}, name, GB_PAGE_FILE);
	box->anchor.doxygen_page = true;
	rc = page.failed ? GB_ENOMEM : set_page(&box->anchor, picture, gb_buf_text(&page));
	gb_buf_release(&page);
	return rc;
}

int gb_layout_link_to_doxygen(gb_layout_input *picture, const gb_graph *files)
{
	const char **paths = gb_calloc(files->nodes.count, sizeof *paths);
	const char **short_names = gb_calloc(files->nodes.count, sizeof *short_names);
	int rc;

	GB_STEP(GB_ALLOCATED(paths));
	GB_STEP(GB_ALLOCATED(short_names));
	/* An external node's name ends in `>`, so it is no file's namesake. */
	for (uint32_t file = 0; file < gb_graph_size(files); file++)
		paths[file] = gb_graph_name(files, file);
	GB_STEP(gb_short_names(short_names, paths, files->nodes.count, &(const gb_naming){0}));
	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *box = &picture->nodes.items[i];

		if (box->anchor.url == NULL && box->mark != GB_MARK_REMOVED)
			GB_STEP(link_box(box, picture, files, short_names));
	}
done:
	free((void *)paths);
	free((void *)short_names);
	return rc;
}

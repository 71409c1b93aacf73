#include "commands/graph/page.h"

#include "commands/graph/edge_table.h"
#include "commands/graph/neighbours.h"
#include "commands/graph/selection.h"
#include "commands/graph/step_output.h"
#include "draw/render.h"
#include "output/commit.h"
#include "output/picture.h"
#include "session/classes.h"

#include <string.h>

enum {
	/* Unless the address gives a depth, it is the greatest at which the graph is this small. */
	READABLE_NODES = 30,
	READABLE_EDGES = 60,
	DEPTHS_OFFERED = 4,
	MORE_NODES = 150,
	MOST_SIDE_BY_SIDE = 6,
	SIDEWAYS_LABEL = 40,
	TIME_LIMIT = 10,
	MOST_CLASSES_OPEN = 12
};

typedef struct page_writer {
	const gb_writer *writer;
	const gb_graph_page *page;
	gb_graph_address here; /* without the step and the directory edge */
	const char *subject;   /* what the query's path points to */
	gb_graph_selection graph;
	gb_timeline *timeline;
	gb_commit *parent;
	bool is_drawn;
	/* Why the revision has no such graph, which is no failure if its commit removed it. */
	int absence;
	gb_error why_absent;
} page_writer;

static int choose_kind(gb_query_kind *out, const gb_graph_page *page, gb_error *err)
{
	const gb_graph_address *address = &page->address;

	if (address->kind != NULL)
		GB_TRY(gb_query_kind_parse(out, address->kind, err));
	else if (address->class_name != NULL)
		*out = GB_QUERY_INHERITANCE;
	else if (page->is_directory)
		*out = GB_QUERY_DIRECTORIES;
	else
		*out = address->path[0] == '<' ? GB_QUERY_INCLUDED_BY : GB_QUERY_INCLUDES;
	if (address->class_name != NULL && !gb_query_is_of_classes(*out))
		return GB_FAIL(err, GB_EINVALID,
		               "the kind of a class's graph is inheritance or collaboration");
	if (address->from != NULL && (address->to == NULL || *out != GB_QUERY_DIRECTORIES))
		return GB_FAIL(err, GB_EINVALID, "'from' and 'to' name an arrow of a directory graph");
	return GB_OK;
}

static bool has_inheritance(const gb_graph *classes, uint32_t node)
{
	for (size_t i = 0; i < classes->edges.count; i++) {
		const gb_edge *edge = &classes->edges.items[i];

		if ((edge->from == node || edge->to == node) && (edge->flags & GB_EDGE_BASE) != 0)
			return true;
	}
	return false;
}

static int find_class(page_writer *self, gb_error *err)
{
	const gb_range range = {.base = self->parent, .tip = self->page->commit};
	gb_pattern found = {.plain = self->here.class_name};
	uint32_t node;

	if (gb_graph_find(self->graph.files, found.plain) == GB_NONE)
		GB_TRY(gb_session_class(&found, self->page->classes, self->timeline, range, false,
		                        self->here.class_name, err));
	self->subject = self->here.class_name = found.plain;
	node = gb_graph_find(self->graph.files, self->subject);
	if (self->here.kind == NULL && node != GB_NONE && !has_inheritance(self->graph.files, node))
		self->graph.query.kind = GB_QUERY_COLLABORATION;
	return GB_OK;
}

static bool has_depths(const gb_query *query)
{
	return query->kind != GB_QUERY_DIRECTORIES || query->paths.include.count == 0;
}

static int is_readable(bool *out, const gb_graph_selection *graph, uint32_t depth)
{
	gb_query query = graph->query;
	gb_subgraph tried;
	int rc;

	query.depth = depth;
	rc = gb_subgraph_take(&tried, graph->files, &query);
	*out = rc == GB_OK && gb_graph_size(tried.graph) <= READABLE_NODES &&
	       tried.graph->edges.count <= READABLE_EDGES;
	gb_subgraph_release(&tried);
	return rc;
}

static int choose_depth(gb_graph_selection *graph, uint32_t asked)
{
	bool fits = true;

	if (!has_depths(&graph->query))
		return GB_OK;
	if (asked == GB_NONE)
		GB_TRY(is_readable(&fits, graph, 0));
	graph->query.depth = asked != GB_NONE ? asked : 0;
	for (uint32_t depth = DEPTHS_OFFERED; !fits && depth > 0; depth--) {
		graph->query.depth = depth;
		GB_TRY(is_readable(&fits, graph, depth));
	}
	return GB_OK;
}

static int select_graph(page_writer *self, gb_error *err)
{
	const gb_graph_page *page = self->page;
	gb_graph_selection *graph = &self->graph;

	GB_TRY(choose_kind(&graph->query.kind, page, err));
	graph->session = gb_query_is_of_classes(graph->query.kind) ? page->classes : page->files;
	GB_TRY(gb_commit_parent(&self->parent, page->commit, 0, self->writer->repo, err));
	GB_TRY(gb_graph_selection_read(graph, err));
	GB_TRY(gb_session_timeline(&self->timeline, graph->session, page->commit, err));
	if (self->here.class_name != NULL)
		GB_TRY(find_class(self, err));
	graph->query.paths.include.items = &self->subject;
	graph->query.paths.include.count = self->subject[0] != '\0';
	self->absence = gb_graph_selection_check_paths(graph, &self->why_absent);
	GB_TRY(choose_depth(graph, self->here.depth));
	return gb_graph_selection_take(graph, err);
}

/* The address with all that the page has chosen, so that another revision shows the same graph. */
static gb_graph_address settled_address(const page_writer *self)
{
	const gb_query *query = &self->graph.query;
	gb_graph_address address = self->here;

	address.kind = gb_query_kind_name(query->kind);
	address.depth = has_depths(query) ? query->depth : GB_NONE;
	return address;
}

static int take_step(gb_buf *moved_to, page_writer *self, gb_error *err)
{
	gb_neighbour found = {.strings = &self->graph.strings};
	gb_graph_address there = settled_address(self);
	gb_oid_text id;

	GB_TRY((strcmp(self->page->address.step, "next") == 0 ? gb_find_next_change
	                                                      : gb_find_previous_change)(
	    &found, self->timeline, self->page->commit, &self->graph.query, err));
	if (found.commit == NULL)
		return GB_OK;
	id = gb_oid_hex(&found.commit->id);
	there.revision = id.text;
	if (there.class_name != NULL)
		there.class_name = found.subject;
	else if (found.subject != NULL)
		there.path = found.subject;
	gb_put_graph_address(moved_to, &there);
	return gb_buf_status(moved_to);
}

static void write_kind(const page_writer *self, gb_graph_address address, gb_query_kind kind,
                       const char *label)
{
	const bool is_current =
	    kind == self->graph.query.kind && address.class_name == self->here.class_name;

	address.kind = gb_query_kind_name(kind);
	address.depth = address.nodes = GB_NONE;
	gb_html_graph_link(self->writer, &address, is_current ? " aria-current=\"page\"" : "", label);
}

static void write_kinds(const page_writer *self)
{
	const bool is_outside = self->here.path[0] == '<';

	gb_html(self->writer, "<nav class=\"tabs\" aria-label=\"Kind of graph\">");
	if (self->here.class_name == NULL) {
		if (self->page->is_directory)
			write_kind(self, self->here, GB_QUERY_DIRECTORIES, "Directories");
		if (!is_outside)
			write_kind(self, self->here, GB_QUERY_INCLUDES, "Includes");
		write_kind(self, self->here, GB_QUERY_INCLUDED_BY, "Included by");
		if (!self->page->is_directory && !is_outside)
			write_kind(self, self->here, GB_QUERY_DIRECTORIES, "Its directory");
	}
	if (self->page->is_directory || gb_query_is_of_classes(self->graph.query.kind)) {
		write_kind(self, self->here, GB_QUERY_INHERITANCE, "Inheritance");
		write_kind(self, self->here, GB_QUERY_COLLABORATION, "Member types");
	}
	gb_html(self->writer, "</nav>\n");
}

static void write_depths(const page_writer *self)
{
	gb_graph_address address = self->here;

	if (!has_depths(&self->graph.query))
		return;
	gb_html(self->writer,
	        "<nav class=\"tabs\" aria-label=\"Depth\"><span class=\"faint\">Depth</span>");
	for (uint32_t i = 1; i <= DEPTHS_OFFERED + 1; i++) {
		address.depth = i <= DEPTHS_OFFERED ? i : 0;
		gb_html_graph_link(self->writer, &address,
		                   address.depth == self->graph.query.depth ? " aria-current=\"true\"" : "",
		                   address.depth > 0 ? gb_format_count(i).text : "all");
	}
	gb_html(self->writer, "</nav>\n");
}

static void write_steps(const page_writer *self)
{
	const char *failed = self->page->address.step;
	gb_graph_address address = settled_address(self);

	gb_html(self->writer, "<nav class=\"tabs steps\" aria-label=\"Changes of this graph\">");
	address.step = "previous";
	gb_html_graph_link(self->writer, &address, " rel=\"nofollow\"", "\xE2\x86\x90 Previous change");
	address.step = "next";
	gb_html_graph_link(self->writer, &address, " rel=\"nofollow\"", "Next change \xE2\x86\x92");
	gb_html(self->writer, "</nav></div>\n");
	if (failed != NULL)
		gb_html(self->writer,
		        "<p class=\"note notice\" role=\"status\">No %s commit changed this graph%s.</p>\n",
		        strcmp(failed, "next") == 0 ? "later" : "earlier",
		        strcmp(failed, "next") != 0 && gb_repo_is_shallow(self->writer->repo)
		            ? " in this shallow clone"
		            : "");
}

static int write_byline(const page_writer *self, gb_error *err)
{
	const gb_writer *writer = self->writer;
	const gb_graph *files = self->graph.files;
	const uint32_t node = gb_graph_find(files, self->subject);
	const gb_commit_label label = {.commit = self->page->commit,
	                               .flags =
	                                   GB_COMMIT_IN_FULL | GB_COMMIT_DATED | GB_COMMIT_AS_PLACE};
	gb_link link = {.kind = GB_LINK_FILE, .commit = &label.commit->id, .path = self->subject};

	GB_TRY(gb_commit_label_load(label, writer->repo, err));
	gb_html(writer, "<p class=\"byline\">At ");
	gb_put_commit(writer, GB_AS_HTML, label);
	if (node != GB_NONE && !gb_graph_has_flag(files, node, GB_NODE_EXTERNAL)) {
		link.path =
		    files->nodes.items[node].file != NULL ? files->nodes.items[node].file : link.path;
		gb_html(writer, " <span class=\"nowrap\">");
		gb_html_link(writer, link, "[file]");
		gb_html(writer, " ");
		link.kind = GB_LINK_BLAME;
		gb_html_link(writer, link, "[blame]");
		if (self->here.class_name != NULL) {
			const gb_graph_address file =
			    gb_graph_address_of(&self->here, GB_QUERY_INCLUDES, link.path, NULL);

			gb_html(writer, " ");
			gb_html_graph_link(writer, &file, "", "[its file's includes]");
		}
		gb_html(writer, "</span>");
	}
	gb_html(writer, "</p>\n");
	return GB_OK;
}

static bool is_declared_in(const gb_node *node, const char *path)
{
	return node->file != NULL && strcmp(node->file, path) == 0 &&
	       (node->flags & GB_NODE_INSTANCE) == 0;
}

static void write_class_links(const page_writer *self, const gb_graph *classes)
{
	gb_graph_address address = {.revision = self->here.revision,
	                            .path = self->here.path,
	                            .depth = GB_NONE,
	                            .nodes = GB_NONE};
	size_t count = 0;

	for (size_t i = 0; i < classes->nodes.count; i++)
		count += is_declared_in(&classes->nodes.items[i], address.path);
	if (count == 0)
		return;
	if (count > MOST_CLASSES_OPEN)
		gb_html(self->writer, "<details class=\"classes\"><summary>Declares %zu classes</summary>",
		        count);
	else
		gb_html(self->writer, "<div class=\"classes\"><span class=\"faint\">Declares</span>");
	for (size_t i = 0; i < classes->nodes.count; i++) {
		address.class_name = classes->nodes.items[i].name;
		if (!is_declared_in(&classes->nodes.items[i], address.path))
			continue;
		gb_html(self->writer, " <code>");
		gb_html_graph_link(self->writer, &address, "", address.class_name);
		gb_html(self->writer, "</code>");
	}
	gb_buf_puts(self->writer->out, count > MOST_CLASSES_OPEN ? "</details>\n" : "</div>\n");
}

static int write_classes(const page_writer *self, gb_error *err)
{
	const uint32_t node = gb_graph_find(self->graph.files, self->subject);
	gb_sources *sources;
	gb_graph *classes;

	if (gb_query_is_of_classes(self->graph.query.kind) || node == GB_NONE ||
	    gb_graph_has_flag(self->graph.files, node, GB_NODE_EXTERNAL | GB_NODE_UNIT))
		return GB_OK;
	GB_TRY(gb_session_sources(&sources, self->page->classes, self->page->commit, err));
	GB_TRY(gb_sources_graph(&classes, sources, self->page->commit, err));
	write_class_links(self, classes);
	gb_graph_free(classes);
	return GB_OK;
}

static int link_to_graph(gb_anchor *anchor, gb_layout_input *picture, const page_writer *self,
                         const char *name)
{
	const gb_graph *files = self->graph.files;
	const uint32_t node = gb_graph_find(files, name);
	const gb_graph_address there =
	    gb_graph_address_of(&self->here, self->graph.query.kind, name,
	                        node != GB_NONE ? files->nodes.items[node].file : NULL);
	gb_buf url = {0};

	gb_put_graph_address(&url, &there);
	return GB_ALLOCATED(anchor->url = gb_arena_take(&picture->strings, &url));
}

/* A box leads to its own graph, but the subject's to its source. An arrow leads to its row. */
static int set_links(gb_layout_input *picture, const page_writer *self)
{
	const gb_dependencies *origins = &self->graph.origins;

	for (size_t i = 0; i < picture->nodes.count; i++) {
		gb_layout_node *box = &picture->nodes.items[i];

		if (box->mark != GB_MARK_REMOVED && strcmp(box->name, self->subject) != 0)
			GB_TRY(link_to_graph(&box->anchor, picture, self, box->name));
	}
	for (size_t i = 0; i < picture->clusters.count; i++) {
		gb_layout_cluster *frame = &picture->clusters.items[i];

		if (frame->name != NULL && strcmp(frame->name, self->subject) != 0)
			GB_TRY(link_to_graph(&frame->anchor, picture, self, frame->name));
	}
	for (size_t i = 0; i < picture->edges.count; i++) {
		gb_layout_edge *arrow = &picture->edges.items[i];
		const gb_dependency *row = gb_dependencies_find(origins, gb_arrow_from(picture, arrow),
		                                                gb_arrow_to(picture, arrow));

		if (row != NULL)
			GB_TRY(GB_ALLOCATED(arrow->anchor.url = gb_arena_printf(&picture->strings, "#edge-%td",
			                                                        row - origins->items)));
	}
	return GB_OK;
}

/* A long row of boxes is wider than any window; a column of them is not. */
static void turn_if_wide(gb_layout_input *picture, const gb_subgraph *shown)
{
	const gb_graph *graph = shown->graph;

	for (uint32_t node = 0; shown->kind != GB_QUERY_DIRECTORIES && node < gb_graph_size(graph);
	     node++) {
		if (GB_MAX(graph->out_start[node + 1] - graph->out_start[node],
		           graph->in_start[node + 1] - graph->in_start[node]) > MOST_SIDE_BY_SIDE) {
			picture->sideways = true;
			picture->wrap_width = SIDEWAYS_LABEL;
		}
	}
}

static int write_picture(const gb_writer *writer, const gb_layout_input *picture, bool has_marks)
{
	gb_layout_input bare = *picture;
	gb_error why = {"there are too many arrows to draw"};
	gb_buf svg = {0};
	const char *start;
	bool has_more = false;
	int rc = GB_EDRAW;

	bare.legend.count = 0;
	for (size_t i = 0; i < picture->nodes.count; i++)
		has_more |= picture->nodes.items[i].has_more;
	if (picture->nodes.count <= GB_MOST_SERVED_NODES &&
	    picture->edges.count <= GB_MOST_SERVED_EDGES)
		rc = gb_layout_render(&svg, &bare, GB_IMAGE_SVG, TIME_LIMIT, &why);
	start = strstr(gb_buf_text(&svg), "<svg");
	if (rc == GB_OK && start != NULL) {
		gb_html_begin_picture(writer, start, gb_svg_opening_part(start, has_marks));
		gb_buf_puts(writer->out, start);
		gb_html(writer, "<figcaption>");
		gb_html_legend(writer, has_marks ? "" : "Added in", picture->legend.items,
		               picture->legend.count);
		gb_html(writer,
		        "Choose an arrow to see who added it, or a box for its own graph.%s"
		        "</figcaption></figure>\n",
		        has_more ? " A box with a red border has more than is drawn." : "");
	} else {
		gb_html(writer, "<p class=\"note notice\">No picture: %s. The table has the graph.</p>\n",
		        gb_error_text(&why, rc));
	}
	gb_buf_release(&svg);
	return rc == GB_ENOMEM ? rc : GB_OK;
}

static void write_gaps(const page_writer *self, const gb_step_picture *drawn)
{
	const gb_writer *writer = self->writer;
	const size_t shown = gb_graph_size(drawn->shown.graph);
	const size_t total = gb_graph_size(drawn->result.subgraph->graph);
	const size_t macros = gb_result_count_unresolved(&self->graph.result, GB_UNRESOLVED_MACRO);
	gb_graph_address more = self->here;

	if (shown < total) {
		gb_html(writer, "<p class=\"note\">This page shows %zu of %zu boxes. ", shown, total);
		more.nodes = shown < MORE_NODES && total > MORE_NODES ? MORE_NODES : 0;
		gb_html_graph_link(writer, &more, "", more.nodes > 0 ? "Show more" : "Show all");
		gb_html(writer, "</p>\n");
	}
	if (macros > 0)
		gb_html(
		    writer,
		    "<p class=\"note notice\">%zu include%s named by a macro, and may lead anywhere.</p>\n",
		    macros, macros == 1 ? " is" : "s are");
}

static int write_graph(page_writer *self, const gb_series_step *step, gb_error *err)
{
	const gb_writer *writer = self->writer;
	const gb_graph_result *result = &self->graph.result;
	const uint32_t most = self->here.nodes != GB_NONE ? self->here.nodes : GB_DEFAULT_MAX_NODES;
	gb_step_picture drawn = {0};
	gb_layout_input *picture = &drawn.picture;
	int rc;

	self->is_drawn = true;
	GB_STEP(gb_step_picture_make(&drawn, step, most, step->station.commit, writer, err));
	GB_STEP(gb_graph_selection_find_origins(&self->graph, result->subgraph, picture, err));
	GB_STEP(gb_layout_caption_origins(picture, result, writer, err));
	if (step->before == NULL)
		GB_STEP(gb_layout_color_by_age(picture, result, writer->repo));
	GB_STEP(gb_caption_relations(picture));
	GB_STEP(set_links(picture, self));
	picture->parts_opposites = true;
	turn_if_wide(picture, &drawn.shown);
	write_gaps(self, &drawn);
	if (picture->edges.count > 0 || picture->nodes.count > 1)
		GB_STEP(write_picture(writer, picture, step->before != NULL));
	if (self->page->address.from != NULL)
		GB_STEP(
		    gb_write_includes_behind(writer, result, &self->page->address, self->timeline, err));
	if (result->origins->count > 0) {
		gb_html(writer, "<h2>Who added each arrow</h2>\n");
		rc = gb_write_edge_table(writer, result, &self->here, err);
	} else {
		gb_html(writer, "<p class=\"note\">%s</p>\n",
		        result->subgraph->roots.count > 0 ? "This graph has no arrows."
		                                          : "At this commit there is no such graph.");
	}
done:
	gb_step_picture_release(&drawn);
	return rc;
}

static int write_changed_graph(void *context, const gb_series_step *step, gb_error *err)
{
	page_writer *self = context;

	gb_html(self->writer, "<section class=\"changes\"><h2>What this commit changed</h2>\n");
	GB_TRY(gb_write_step_changes(self->writer, step, err));
	gb_html(self->writer, "</section>\n");
	return write_graph(self, step, err);
}

static int write_body(page_writer *self, gb_error *err)
{
	gb_commit *ends[] = {self->page->commit, self->parent};
	const gb_commits line = {.items = ends, .count = GB_COUNT_OF(ends)};
	const gb_series_query change = {
	    .line = &line, .query = &self->graph.query, .visit = write_changed_graph, .context = self};

	GB_TRY(write_byline(self, err));
	GB_TRY(write_classes(self, err));
	gb_html(self->writer, "<div class=\"controls\">");
	write_kinds(self);
	write_depths(self);
	write_steps(self);
	if (!ends[0]->boundary)
		GB_TRY(gb_series_walk(self->timeline, &change, err));
	if (self->is_drawn)
		return GB_OK;
	if (self->absence < 0)
		return GB_FAIL(err, self->absence, "%s", gb_error_text(&self->why_absent, self->absence));
	return write_graph(self,
	                   &(const gb_series_step){.station.commit = ends[0],
	                                           .files = self->graph.files,
	                                           .after = &self->graph.subgraph},
	                   err);
}

int gb_write_graph_page(const gb_writer *writer, gb_buf *moved_to, const gb_graph_page *page,
                        gb_error *err)
{
	static const gb_asset assets[] = {GB_PICTURE_ASSETS,
	                                  GB_TABLE_ASSETS,
	                                  {"graph.css", gb_asset_graph_css},
	                                  {"graph.js", gb_asset_graph_js},
	                                  {0}};
	page_writer self = {
	    .writer = writer,
	    .page = page,
	    .here = page->address,
	    .subject = page->address.path,
	    .graph = {.revision = page->address.revision, .result.commit = page->commit}};
	gb_page shell = {.trail = page->trail, .assets = assets, .wide = true};
	gb_buf title = {0};
	int rc;

	self.here.step = self.here.from = self.here.to = NULL;
	GB_STEP(select_graph(&self, err));
	if (page->address.step != NULL)
		GB_STEP(take_step(moved_to, &self, err));
	if (moved_to->size > 0)
		goto done;
	gb_put_graph_title(&title, &self.graph.query);
	GB_STEP(gb_buf_status(&title));
	shell.title = title.data;
	gb_html_begin(writer, &shell);
	gb_html(writer, "<h1>%s</h1>\n", shell.title);
	GB_STEP(write_body(&self, err));
	gb_html_end(writer, &shell);
done:
	gb_buf_release(&title);
	gb_graph_selection_release(&self.graph);
	return rc;
}

/*
 * Which files get pages and graphs, and where a graph is cut.
 *
 * A file has graphs if it is documented: by EXTRACT_ALL or by a \file comment. A graph is filled
 * breadth first until it has DOT_GRAPH_MAX_NODES nodes, so the order of the edges decides what is
 * cut. Includes come in the order of their lines. Includers come in the order in which Doxygen
 * finds them, and from 1.9.2 by path. The included-by graph of x.h, with a limit of 4:
 *
 *   x.h <- a.h <- c.c      c.c is the fourth node
 *              <- d.c      d.c is cut, and a.h gets a red border
 *       <- b.h
 *
 * With a limit of 2 there is no graph at all: the subject's own neighbours are never cut.
 */
#include "doxygen/plan.h"

#include "doxygen/plan/directories.h"
#include "util/path.h"
#include "util/table.h"
#include "util/text.h"

#include <ctype.h>
#include <strings.h>

enum {
	FILES_PER_BATCH = 32
};

typedef struct scan {
	const gb_plan *plan;
	const gb_plan_input *input;
	gb_file_comments *comments; /* by node */
} scan;

static int scan_file(void *context, size_t index, unsigned worker, gb_error *err)
{
	const scan *self = context;
	const char *path = gb_graph_name(self->plan->includes, (uint32_t)index);
	const gb_entry entry = gb_listing_find(self->input->listing, path);
	gb_file_comments *comments = &self->comments[index];
	gb_object blob = {0};
	int rc;

	if (self->plan->files[index].display == NULL || entry.kind != GB_ENTRY_FILE)
		return GB_OK;
	comments->javadoc_autobrief = self->plan->settings->javadoc_autobrief;
	comments->qt_autobrief = self->plan->settings->qt_autobrief;
	GB_TRY(gb_object_read(&blob, gb_repo_reader(self->input->repo, worker), &entry.id,
	                      GB_OBJECT_BLOB, path, err));
	rc = gb_file_comments_scan(comments, blob.data, blob.size);
	gb_object_release(&blob);
	return rc;
}

/* The only file whose path ends with `name`, or GB_NONE. */
static uint32_t find_by_end(const gb_plan *plan, const char *name)
{
	uint32_t found = GB_NONE;

	for (uint32_t node = 0; node < gb_graph_size(plan->includes); node++) {
		const char *path = gb_graph_name(plan->includes, node);

		if (!gb_ends_with(path, name) ||
		    strcmp(gb_path_basename(path), gb_path_basename(name)) != 0)
			continue;
		if (found != GB_NONE)
			return GB_NONE;
		found = node;
	}
	return found;
}

/* The file that a \file in `home` is about, or GB_NONE. */
static uint32_t find_named(gb_buf *scratch, const gb_plan *plan, uint32_t home, const char *name)
{
	const char *path = gb_graph_name(plan->includes, home);
	uint32_t beside = GB_NONE;

	if (*name == '\0' ||
	    (gb_ends_with(path, name) && strlen(name) >= strlen(gb_path_basename(path))))
		return home;
	if (gb_path_join(scratch, path, gb_path_directory_size(path), name))
		beside = gb_graph_find(plan->includes, gb_buf_text(scratch));
	return beside != GB_NONE ? beside : find_by_end(plan, name);
}

static int apply_comment(gb_plan *plan, gb_plan_file *file, const gb_file_comment *comment)
{
	if (file->display == NULL)
		return GB_OK;
	file->documented = true;
	if (comment->include_graph != GB_SWITCH_UNSET)
		file->include_graph = comment->include_graph;
	if (comment->included_by_graph != GB_SWITCH_UNSET)
		file->included_by_graph = comment->included_by_graph;
	if (*file->brief != '\0')
		return GB_OK;
	return GB_ALLOCATED(file->brief = gb_arena_strdup(&plan->strings, comment->brief));
}

static int keep_switch(gb_plan *plan, uint32_t home, const gb_file_comment *comment)
{
	const bool is_named = *comment->name != '\0';
	const char *name = is_named ? comment->name : gb_graph_name(plan->includes, home);
	size_t size = is_named ? strlen(name) : gb_path_directory_size(name);

	if (comment->directory_graph == GB_SWITCH_UNSET ||
	    plan->settings->version < GB_DOXYGEN(1, 9, 8))
		return GB_OK;
	size -= size > 0 && name[size - 1] == '/';
	GB_TRY(GB_ALLOCATED(
	    name = gb_arena_printf(&plan->strings, "%s%.*s", is_named ? "" : "/", (int)size, name)));
	return GB_PUSH(&plan->switches, (gb_plan_switch){name, comment->directory_graph});
}

static int apply_comments(gb_plan *plan, uint32_t home, const gb_file_comments *comments)
{
	gb_buf scratch = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < comments->found.count; i++) {
		const gb_file_comment *comment = &comments->found.items[i];
		const uint32_t node =
		    comment->is_directory ? GB_NONE : find_named(&scratch, plan, home, comment->name);

		if (comment->is_directory)
			GB_STEP(keep_switch(plan, home, comment));
		GB_STEP(gb_buf_status(&scratch));
		if (node != GB_NONE)
			GB_STEP(apply_comment(plan, &plan->files[node], comment));
	}
done:
	gb_buf_release(&scratch);
	return rc;
}

static int read_comments(gb_plan *plan, const gb_plan_input *input, gb_error *err)
{
	const uint32_t size = gb_graph_size(plan->includes);
	scan all = {plan, input, gb_calloc(size, sizeof *all.comments)};
	int rc;

	GB_TRY(GB_ALLOCATED(all.comments));
	rc = gb_parallel_for(size, FILES_PER_BATCH, gb_repo_runtime(input->repo)->jobs, scan_file, &all,
	                     err);
	for (uint32_t node = 0; node < size; node++) {
		if (rc == GB_OK)
			rc = apply_comments(plan, node, &all.comments[node]);
		gb_file_comments_release(&all.comments[node]);
	}
	free(all.comments);
	return rc;
}

static bool is_file(const gb_plan *plan, uint32_t node)
{
	return !gb_graph_has_flag(plan->includes, node, GB_NODE_EXTERNAL);
}

typedef struct found_file {
	uint32_t input; /* the INPUT entry that finds it */
	uint32_t node;
	const char *path;
} found_file;

static int compare_found(const void *left, const void *right)
{
	const found_file *a = left;
	const found_file *b = right;
	const int order =
	    a->input != b->input ? GB_COMPARE(a->input, b->input) : strcasecmp(a->path, b->path);

	return order != 0 ? order : GB_COMPARE(a->node, b->node);
}

static int find_files(gb_plan *plan)
{
	GB_ARRAY(found_file) files = {0};
	int rc = GB_OK;

	for (uint32_t node = 0; node < gb_graph_size(plan->includes); node++) {
		const char *path = gb_graph_name(plan->includes, node);

		if (is_file(plan, node))
			GB_STEP(GB_PUSH(
			    &files, (found_file){gb_inputs_find(&plan->settings->inputs, path), node, path}));
	}
	GB_SORT(&files, compare_found);
	for (size_t i = 0; i < files.count; i++)
		GB_STEP(GB_PUSH(&plan->found, files.items[i].node));
done:
	GB_RELEASE(&files);
	return rc;
}

static int name_files(gb_plan *plan)
{
	const gb_doxygen_settings *settings = plan->settings;
	const size_t count = plan->found.count;
	const char **paths = (const char **)gb_arena_alloc(&plan->strings, 2 * count, sizeof *paths);
	const char **short_names;

	GB_TRY(GB_ALLOCATED(paths));
	short_names = paths + count;
	for (size_t i = 0; i < count; i++)
		paths[i] = gb_graph_name(plan->includes, plan->found.items[i]);
	GB_TRY(gb_short_names(short_names, paths, count, &settings->naming));
	for (uint32_t i = 0; i < count; i++)
		plan->files[plan->found.items[i]] = (gb_plan_file){
		    .display = settings->full_path_names ? gb_strip_from_path(settings, paths[i])
		                                         : gb_path_basename(paths[i]),
		    .short_name = short_names[i],
		    .brief = "",
		    .rank = i,
		    .documented = settings->extract_all};
	return GB_OK;
}

static int respell(gb_plan *plan, gb_plan_file *file, const gb_plan_file *model)
{
	const char *own = gb_path_basename(file->short_name);
	const char *name = gb_path_basename(model->short_name);

	if (strcmp(own, name) == 0)
		return GB_OK;
	return GB_ALLOCATED(file->short_name =
	                        gb_arena_printf(&plan->strings, "%.*s%s", (int)(own - file->short_name),
	                                        file->short_name, name));
}

/* Namesakes that differ only in case all take the spelling of the one that is found first. */
static int unify_case(gb_plan *plan)
{
	gb_id_map firsts = {0};
	gb_buf folded = {0};
	int rc = GB_OK;

	for (size_t i = 0; i < plan->found.count; i++) {
		gb_plan_file *file = &plan->files[plan->found.items[i]];

		gb_buf_truncate(&folded, 0);
		for (const char *at = gb_path_basename(file->short_name); *at != '\0'; at++)
			gb_buf_putc(&folded, (char)tolower((unsigned char)*at));
		GB_STEP(gb_buf_status(&folded));
		GB_STEP(gb_id_map_put(&firsts, folded.data, folded.size, plan->found.items[i]));
		GB_STEP(
		    respell(plan, file, &plan->files[gb_id_map_get(&firsts, folded.data, folded.size)]));
	}
done:
	gb_id_map_release(&firsts);
	gb_buf_release(&folded);
	return rc;
}

static bool is_header_for_doxygen(const char *path)
{
	static const char *const extensions[] = {"h", "hh", "hxx", "hpp", "h++", "idl", "ddl", "pidl"};

	for (size_t i = 0; i < GB_COUNT_OF(extensions); i++) {
		if (strcasecmp(gb_path_extension(path), extensions[i]) == 0)
			return true;
	}
	return false;
}

static bool has_source_page(const gb_plan *plan, uint32_t node)
{
	const gb_doxygen_settings *settings = plan->settings;
	const char *path = gb_graph_name(plan->includes, node);
	const bool is_included = plan->includes->in_start[node + 1] > plan->includes->in_start[node];
	const bool is_header =
	    is_header_for_doxygen(path) || (is_included && settings->version >= GB_DOXYGEN(1, 9, 7));

	return !gb_is_documentation_path(path) &&
	       (settings->source_browser || (settings->verbatim_headers && is_header));
}

static int keep_page_name(const char **out, gb_plan *plan, uint32_t node, gb_page_kind kind)
{
	gb_buf name = {0};

	gb_page_name(&name, &plan->settings->naming, plan->files[node].short_name, kind);
	*out = gb_arena_take(&plan->strings, &name);
	return GB_ALLOCATED(*out);
}

static int link_files(gb_plan *plan)
{
	for (uint32_t node = 0; node < gb_graph_size(plan->includes); node++) {
		gb_plan_file *file = &plan->files[node];

		file->documented = file->documented && plan->settings->show_files;
		if (file->documented)
			GB_TRY(keep_page_name(&file->page, plan, node, GB_PAGE_FILE));
		else if (is_file(plan, node) && has_source_page(plan, node))
			GB_TRY(keep_page_name(&file->page, plan, node, GB_PAGE_SOURCE));
	}
	return GB_OK;
}

static bool is_drawn(const gb_plan *plan, uint32_t node)
{
	return !is_file(plan, node) || plan->files[node].page != NULL ||
	       !plan->settings->hide_undocumented;
}

static int make_drawn_graph(gb_plan *plan)
{
	const gb_graph *includes = plan->includes;
	uint32_t id;

	GB_TRY(gb_graph_new(&plan->drawn));
	for (uint32_t node = 0; node < gb_graph_size(includes); node++)
		GB_TRY(gb_graph_add_node(&id, plan->drawn, gb_graph_name(includes, node),
		                         includes->nodes.items[node].flags));
	for (size_t i = 0; i < includes->edges.count; i++) {
		const gb_edge *edge = &includes->edges.items[i];

		if (is_drawn(plan, edge->from) && is_drawn(plan, edge->to))
			GB_TRY(gb_graph_add_edge(plan->drawn, *edge));
	}
	return gb_graph_seal(plan->drawn);
}

typedef struct includer {
	const gb_plan *plan;
	uint32_t edge;
} includer;

static int compare_includers(const void *left, const void *right)
{
	const gb_plan *plan = ((const includer *)left)->plan;
	const uint32_t a = plan->drawn->edges.items[((const includer *)left)->edge].from;
	const uint32_t b = plan->drawn->edges.items[((const includer *)right)->edge].from;
	const int order = plan->settings->version >= GB_DOXYGEN(1, 9, 2)
	                      ? strcmp(plan->files[a].display, plan->files[b].display)
	                      : 0;

	return order != 0 ? order : GB_COMPARE(plan->files[a].rank, plan->files[b].rank);
}

/* The order decides which includers a full graph still shows. */
static int order_includers(gb_plan *plan)
{
	const gb_graph *drawn = plan->drawn;
	const size_t count = drawn->edges.count;
	includer *sorted;

	plan->ordered = *drawn;
	plan->ordered.in_edges = gb_arena_alloc(&plan->strings, count, sizeof *drawn->in_edges);
	GB_TRY(GB_ALLOCATED(plan->ordered.in_edges));
	GB_TRY(GB_ALLOCATED(sorted = gb_calloc(count, sizeof *sorted)));
	for (size_t i = 0; i < count; i++)
		sorted[i] = (includer){plan, drawn->in_edges[i]};
	for (uint32_t node = 0; node < gb_graph_size(drawn); node++)
		gb_sort(sorted + drawn->in_start[node], drawn->in_start[node + 1] - drawn->in_start[node],
		        sizeof *sorted, compare_includers);
	for (size_t i = 0; i < count; i++)
		plan->ordered.in_edges[i] = sorted[i].edge;
	free(sorted);
	return GB_OK;
}

static int add_file_graph(gb_plan *plan, uint32_t node, gb_doxygen_graph_kind kind)
{
	const gb_doxygen_settings *settings = plan->settings;
	const gb_plan_file *file = &plan->files[node];
	const bool forward = kind == GB_DOXYGEN_INCLUDES;
	const uint32_t *start = forward ? plan->drawn->out_start : plan->drawn->in_start;
	const uint32_t neighbours = start[node + 1] - start[node];
	const gb_graph_switch choice = forward ? file->include_graph : file->included_by_graph;
	bool wanted = forward ? settings->include_graphs : settings->included_by_graphs;
	gb_plan_graph graph = {.kind = kind, .subject = node};

	if (!file->documented || neighbours == 0)
		return GB_OK;
	if (choice != GB_SWITCH_UNSET && settings->version >= GB_DOXYGEN(1, 9, 8))
		wanted = choice == GB_SWITCH_SHOW;
	graph.switched_off = !wanted;
	graph.too_big = neighbours >= settings->max_nodes;
	GB_TRY(keep_page_name(&graph.name, plan, node,
	                      forward ? GB_PAGE_INCLUDE_GRAPH : GB_PAGE_INCLUDED_BY_GRAPH));
	return GB_PUSH(&plan->graphs, graph);
}

int gb_plan_make(gb_plan *out, const gb_plan_input *input, gb_error *err)
{
	const uint32_t size = gb_graph_size(input->includes);

	*out = (gb_plan){.settings = input->settings, .includes = input->includes};
	GB_TRY(GB_ALLOCATED(out->files = gb_arena_alloc(&out->strings, size, sizeof *out->files)));
	GB_TRY(find_files(out));
	GB_TRY(name_files(out));
	if (input->settings->naming.fold_case)
		GB_TRY(unify_case(out));
	if (input->needs_briefs || !input->settings->extract_all ||
	    input->settings->version >= GB_DOXYGEN(1, 9, 8))
		GB_TRY(read_comments(out, input, err));
	GB_TRY(link_files(out));
	GB_TRY(make_drawn_graph(out));
	GB_TRY(order_includers(out));
	for (uint32_t node = 0; node < size; node++) {
		GB_TRY(add_file_graph(out, node, GB_DOXYGEN_INCLUDES));
		GB_TRY(add_file_graph(out, node, GB_DOXYGEN_INCLUDED_BY));
	}
	return gb_plan_add_directories(out);
}

void gb_plan_release(gb_plan *plan)
{
	gb_graph_free(plan->drawn);
	gb_directories_free(plan->tree);
	GB_RELEASE(&plan->directories);
	GB_RELEASE(&plan->graphs);
	GB_RELEASE(&plan->pairs);
	GB_RELEASE(&plan->switches);
	GB_RELEASE(&plan->found);
	gb_arena_release(&plan->strings);
	*plan = (gb_plan){0};
}

int gb_plan_view(gb_visible_part *view, const gb_plan *plan, const gb_plan_graph *graph,
                 bool no_external)
{
	const gb_visible_options options = {.backward = graph->kind == GB_DOXYGEN_INCLUDED_BY,
	                                    .no_external = no_external,
	                                    .depth = plan->settings->max_depth,
	                                    .max_nodes = plan->settings->max_nodes,
	                                    .doxygen_depth = true};

	return gb_visible_fill(view, &plan->ordered, &graph->subject, 1, &options);
}

const char *gb_plan_subject_path(const gb_plan *plan, const gb_plan_graph *graph)
{
	if (graph->kind == GB_DOXYGEN_DIRECTORY)
		return plan->directories.items[graph->subject].path;
	return gb_graph_name(plan->includes, graph->subject);
}

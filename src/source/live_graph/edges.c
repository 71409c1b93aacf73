/* The second step of settling: make the edges of the dirty files, and see which guests are reached.
 */
#include "source/internal.h"

#include "source/walks.h"

enum {
	MOST_LINKS_SKIPPED = 8
};

/* An edit leaves most includes in their order, so the search goes on from the last one found. */
static bool recall(gb_counted_include *link, size_t *next, const gb_counted_includes *former)
{
	for (size_t i = *next; i < GB_MIN(*next + MOST_LINKS_SKIPPED, former->count); i++) {
		const gb_counted_include *known = &former->items[i];

		if (known->include.flags == link->include.flags &&
		    strcmp(known->include.spelling, link->include.spelling) == 0) {
			link->node = known->node;
			link->ambiguous = known->ambiguous;
			*next = i + 1;
			return true;
		}
	}
	return false;
}

static int resolve_link(gb_counted_include *link, gb_live_graph *project)
{
	gb_resolution resolution = {.node = GB_NONE};

	if ((link->include.flags & GB_INCLUDE_COMPUTED) == 0)
		GB_TRY(gb_live_graph_resolve(&resolution, project, &link->include));
	link->node = resolution.node;
	link->ambiguous = resolution.ambiguous;
	return GB_OK;
}

static int remember_links(gb_counted_includes *out, const gb_counted_includes *links)
{
	GB_RELEASE(out);
	if (links->count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(out->items = malloc(links->count * sizeof(gb_counted_include))));
	memcpy(out->items, links->items, links->count * sizeof(gb_counted_include));
	out->count = out->capacity = links->count;
	return GB_OK;
}

static int link_every_branch(gb_live_graph *project, uint32_t node)
{
	const gb_scan *scan = gb_live_file_at(project, node)->blob.scan;
	size_t next = 0;

	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		gb_counted_include link = {
		    .include = {node, gb_scan_text(scan, directive), directive->flags, NULL},
		    .line = directive->line,
		    .conditional = (directive->flags & GB_INCLUDE_CONDITIONAL) != 0};

		if (!recall(&link, &next, &gb_live_file_at(project, node)->links))
			GB_TRY(resolve_link(&link, project));
		GB_TRY(GB_PUSH(&project->links, link));
	}
	return remember_links(&gb_live_file_at(project, node)->links, &project->links);
}

int gb_live_graph_link(gb_live_graph *project, uint32_t node)
{
	project->links.count = 0;
	if (gb_live_file_at(project, node)->blob.scan == NULL)
		return GB_OK;
	return project->walks != NULL ? gb_walks_link(&project->links, project->walks, node)
	                              : link_every_branch(project, node);
}

/* One edge for each target: its first unconditional include or, failing that, its first. */
static int make_edges(gb_live_graph *project, uint32_t node)
{
	const uint64_t unconditional = ++project->marks;
	const uint64_t made = ++project->marks;
	const gb_counted_includes *links = &project->links;

	GB_TRY(gb_live_graph_link(project, node));
	gb_live_file_at(project, node)->doubtful = false;
	for (size_t i = 0; i < links->count; i++) {
		gb_live_file_at(project, node)->doubtful |= gb_include_is_doubtful(&links->items[i]);
		if (links->items[i].node != GB_NONE && !links->items[i].conditional)
			gb_live_file_at(project, links->items[i].node)->mark = unconditional;
	}
	for (size_t i = 0; i < links->count; i++) {
		const gb_counted_include *link = &links->items[i];
		uint64_t *mark = link->node != GB_NONE ? &gb_live_file_at(project, link->node)->mark : NULL;

		if (mark == NULL || *mark == made || (*mark == unconditional && link->conditional))
			continue;
		*mark = made;
		GB_TRY(GB_PUSH(&project->new_edges,
		               (gb_edge){.from = node,
		                         .to = link->node,
		                         .line = link->line,
		                         .flags = link->conditional ? GB_EDGE_CONDITIONAL : 0,
		                         .spelling = link->include.spelling}));
	}
	return GB_OK;
}

static int remember_past(gb_past_file **out, gb_live_graph *project, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(project, node);

	if (file->past == 0) {
		GB_TRY(GB_PUSH(&project->past, (gb_past_file){.node = node,
		                                              .member = file->member,
		                                              .flags = file->flags,
		                                              .size = file->size}));
		file->past = (uint32_t)project->past.count;
	}
	*out = &project->past.items[file->past - 1];
	return GB_OK;
}

int gb_live_graph_mark_resized(gb_live_graph *project, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(project, node);
	gb_past_file *past;

	GB_TRY(remember_past(&past, project, node));
	file->size = file->blob.size;
	return GB_OK;
}

static bool may_be_included_only(const gb_live_graph *project, uint32_t node)
{
	const gb_live_file *file = gb_live_file_at(project, node);

	return !file->wants_own && !gb_oid_is_zero(&file->content);
}

static int notice_included_only(gb_live_graph *project, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(project, node);

	if (file->listed_as_included_only) {
		project->included_only_changed = true;
	} else if (may_be_included_only(project, node)) {
		project->included_only_changed = file->listed_as_included_only = true;
		return GB_PUSH(&project->included_only, node);
	}
	return GB_OK;
}

/* `step` is 1 or -1. */
static int count_edges(gb_live_graph *project, uint32_t node, int step)
{
	const gb_live_file *file = gb_live_file_at(project, node);

	for (uint32_t i = 0; i < file->edge_count; i++) {
		gb_live_file *target = gb_live_file_at(project, file->edges[i].to);

		target->users += (uint32_t)step;
		target->own_users += file->own ? (uint32_t)step : 0;
		if (!target->wants_own)
			GB_TRY(notice_included_only(project, file->edges[i].to));
	}
	return GB_OK;
}

static int replace_edges(gb_live_graph *project, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(project, node);
	const size_t count = project->new_edges.count;
	gb_past_file *past;

	GB_TRY(remember_past(&past, project, node));
	GB_TRY(count_edges(project, node, -1));
	if (past->replaced) {
		free(file->edges);
	} else {
		past->replaced = true;
		past->edges = file->edges;
		past->edge_count = file->edge_count;
	}
	file->edges = NULL;
	file->edge_count = 0;
	file->own = file->wants_own;
	if (count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(file->edges = malloc(count * sizeof(gb_edge))));
	memcpy(file->edges, project->new_edges.items, count * sizeof(gb_edge));
	file->edge_count = (uint32_t)count;
	return count_edges(project, node, 1);
}

static int describe(gb_live_graph *project, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(project, node);
	gb_sources *sources = project->sources;
	const char *name = gb_live_graph_name(project, node);
	/* An input that Doxygen does not preprocess may still have been read for its macros. */
	const bool is_read =
	    file->member && file->blob.scan != NULL &&
	    (!gb_source_options_are_doxygens(&sources->options) || gb_sources_scans(sources, name));
	uint32_t id;
	int first;

	file->size = is_read ? file->blob.size : 0;
	file->flags = file->own && gb_sources_compiles(sources, name) ? GB_NODE_UNIT : 0;
	if (!is_read || (file->blob.scan->flags & GB_SCAN_BINARY) == 0)
		return GB_OK;
	file->flags |= GB_NODE_UNKNOWN;
	first = gb_table_add_string(&id, &sources->warned, name);
	if (first == 1)
		gb_warn(gb_repo_runtime(sources->repo),
		        "'%s' is binary, or UTF-16 without a byte order mark, so its includes are unknown",
		        name);
	return first;
}

static int refresh(gb_live_graph *project, uint32_t node, bool member, gb_error *err)
{
	project->new_edges.count = 0;
	if (member && !gb_live_file_at(project, node)->wants_own)
		GB_TRY(gb_live_graph_load(project, node, err));
	if (member)
		GB_TRY(make_edges(project, node));
	GB_TRY(replace_edges(project, node));
	gb_live_file_at(project, node)->member = member;
	return describe(project, node);
}

static int reach_included_only(gb_ids *reached, gb_live_graph *project, uint32_t node)
{
	if (gb_live_file_at(project, node)->reached || !may_be_included_only(project, node))
		return GB_OK;
	gb_live_file_at(project, node)->reached = true;
	return GB_PUSH(reached, node);
}

/* Guests can include each other in a circle, so counting their users would not do. */
static int reach_all_included_only(gb_ids *reached, gb_live_graph *project, gb_error *err)
{
	for (size_t i = 0; i < project->included_only.count; i++)
		if (gb_live_file_at(project, project->included_only.items[i])->own_users > 0)
			GB_TRY(reach_included_only(reached, project, project->included_only.items[i]));
	for (size_t i = 0; i < reached->count; i++) {
		const uint32_t node = reached->items[i];

		if (!gb_live_file_at(project, node)->member)
			GB_TRY(refresh(project, node, true, err));
		for (uint32_t edge = 0; edge < gb_live_file_at(project, node)->edge_count; edge++)
			GB_TRY(reach_included_only(reached, project,
			                           gb_live_file_at(project, node)->edges[edge].to));
	}
	return GB_OK;
}

static int review_included_only(gb_live_graph *project, gb_error *err)
{
	gb_ids reached = {0};
	gb_ids former;
	int rc;

	GB_STEP(reach_all_included_only(&reached, project, err));
	for (size_t i = 0; i < project->included_only.count; i++) {
		const gb_live_file *file = gb_live_file_at(project, project->included_only.items[i]);

		if (file->member && !file->own && !file->reached)
			GB_STEP(refresh(project, project->included_only.items[i], false, err));
	}
	for (size_t i = 0; i < project->included_only.count; i++) {
		gb_live_file *file = gb_live_file_at(project, project->included_only.items[i]);

		file->listed_as_included_only = file->reached;
		file->reached = false;
	}
	former = project->included_only;
	project->included_only = reached;
	reached = former;
	project->included_only_changed = false;
done:
	GB_RELEASE(&reached);
	return rc;
}

int gb_live_graph_refresh_edges(gb_live_graph *project, gb_error *err)
{
	for (size_t i = 0; i < project->dirty.count; i++) {
		const uint32_t node = project->dirty.items[i];
		gb_live_file *file = gb_live_file_at(project, node);

		file->dirty = false;
		file->staleness = GB_KEPT;
		if (!file->member && !file->wants_own)
			continue;
		/* A guest leaves, and comes back below if it is still reached. */
		GB_TRY(notice_included_only(project, node));
		GB_TRY(refresh(project, node, file->wants_own, err));
	}
	project->dirty.count = 0;
	return project->included_only_changed ? review_included_only(project, err) : GB_OK;
}

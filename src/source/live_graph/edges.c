/* The second step of settling: make the edges of the dirty files, and see which guests are reached.
 */
#include "source/internal.h"

#include "source/walks.h"

enum {
	MOST_LINKS_SKIPPED = 8
};

/* An edit leaves most includes in their order, so the search goes on from the last one found. */
static bool recall(gb_link *link, size_t *next, const gb_links_of_file *former)
{
	for (size_t i = *next; i < GB_MIN(*next + MOST_LINKS_SKIPPED, former->count); i++) {
		const gb_link *known = &former->items[i];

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

static int resolve_link(gb_link *link, gb_project *project)
{
	gb_resolution resolution = {.node = GB_NONE};

	if ((link->include.flags & GB_INCLUDE_COMPUTED) == 0)
		GB_TRY(gb_project_resolve(&resolution, project, &link->include));
	link->node = resolution.node;
	link->ambiguous = resolution.ambiguous;
	return GB_OK;
}

static int remember_links(gb_links_of_file *out, const gb_links_of_file *links)
{
	GB_RELEASE(out);
	if (links->count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(out->items = malloc(links->count * sizeof(gb_link))));
	memcpy(out->items, links->items, links->count * sizeof(gb_link));
	out->count = out->capacity = links->count;
	return GB_OK;
}

static int link_every_branch(gb_project *project, uint32_t node)
{
	const gb_scan *scan = gb_project_file_at(project, node)->blob.scan;
	size_t next = 0;

	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		gb_link link = {.include = {node, gb_scan_text(scan, directive), directive->flags, NULL},
		                .line = directive->line,
		                .conditional = (directive->flags & GB_INCLUDE_CONDITIONAL) != 0};

		if (!recall(&link, &next, &gb_project_file_at(project, node)->links))
			GB_TRY(resolve_link(&link, project));
		GB_TRY(GB_PUSH(&project->links, link));
	}
	return remember_links(&gb_project_file_at(project, node)->links, &project->links);
}

int gb_project_link(gb_project *project, uint32_t node)
{
	project->links.count = 0;
	if (gb_project_file_at(project, node)->blob.scan == NULL)
		return GB_OK;
	return project->walks != NULL ? gb_walks_link(&project->links, project->walks, node)
	                              : link_every_branch(project, node);
}

/* One edge for each target: its first unconditional include or, failing that, its first. */
static int make_edges(gb_project *project, uint32_t node)
{
	const uint64_t unconditional = ++project->marks;
	const uint64_t made = ++project->marks;
	const gb_links_of_file *links = &project->links;

	GB_TRY(gb_project_link(project, node));
	gb_project_file_at(project, node)->doubtful = false;
	for (size_t i = 0; i < links->count; i++) {
		gb_project_file_at(project, node)->doubtful |= gb_link_is_doubtful(&links->items[i]);
		if (links->items[i].node != GB_NONE && !links->items[i].conditional)
			gb_project_file_at(project, links->items[i].node)->mark = unconditional;
	}
	for (size_t i = 0; i < links->count; i++) {
		const gb_link *link = &links->items[i];
		uint64_t *mark =
		    link->node != GB_NONE ? &gb_project_file_at(project, link->node)->mark : NULL;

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

static int remember_past(gb_past_file **out, gb_project *project, uint32_t node)
{
	gb_project_file *file = gb_project_file_at(project, node);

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

int gb_project_mark_resized(gb_project *project, uint32_t node)
{
	gb_project_file *file = gb_project_file_at(project, node);
	gb_past_file *past;

	GB_TRY(remember_past(&past, project, node));
	file->size = file->blob.size;
	return GB_OK;
}

static bool may_be_guest(const gb_project *project, uint32_t node)
{
	const gb_project_file *file = gb_project_file_at(project, node);

	return !file->wants_own && !gb_oid_is_zero(&file->content);
}

static int notice_guest(gb_project *project, uint32_t node)
{
	gb_project_file *file = gb_project_file_at(project, node);

	if (file->listed_as_guest) {
		project->guests_changed = true;
	} else if (may_be_guest(project, node)) {
		project->guests_changed = file->listed_as_guest = true;
		return GB_PUSH(&project->guests, node);
	}
	return GB_OK;
}

/* `step` is 1 or -1. */
static int count_edges(gb_project *project, uint32_t node, int step)
{
	const gb_project_file *file = gb_project_file_at(project, node);

	for (uint32_t i = 0; i < file->edge_count; i++) {
		gb_project_file *target = gb_project_file_at(project, file->edges[i].to);

		target->users += (uint32_t)step;
		target->own_users += file->own ? (uint32_t)step : 0;
		if (!target->wants_own)
			GB_TRY(notice_guest(project, file->edges[i].to));
	}
	return GB_OK;
}

static int replace_edges(gb_project *project, uint32_t node)
{
	gb_project_file *file = gb_project_file_at(project, node);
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

static int describe(gb_project *project, uint32_t node)
{
	gb_project_file *file = gb_project_file_at(project, node);
	gb_sources *sources = project->sources;
	const char *name = gb_project_name(project, node);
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

static int refresh(gb_project *project, uint32_t node, bool member, gb_error *err)
{
	project->new_edges.count = 0;
	if (member && !gb_project_file_at(project, node)->wants_own)
		GB_TRY(gb_project_load(project, node, err));
	if (member)
		GB_TRY(make_edges(project, node));
	GB_TRY(replace_edges(project, node));
	gb_project_file_at(project, node)->member = member;
	return describe(project, node);
}

static int reach_guest(gb_ids *reached, gb_project *project, uint32_t node)
{
	if (gb_project_file_at(project, node)->reached || !may_be_guest(project, node))
		return GB_OK;
	gb_project_file_at(project, node)->reached = true;
	return GB_PUSH(reached, node);
}

/* Guests can include each other in a circle, so counting their users would not do. */
static int reach_guests(gb_ids *reached, gb_project *project, gb_error *err)
{
	for (size_t i = 0; i < project->guests.count; i++)
		if (gb_project_file_at(project, project->guests.items[i])->own_users > 0)
			GB_TRY(reach_guest(reached, project, project->guests.items[i]));
	for (size_t i = 0; i < reached->count; i++) {
		const uint32_t node = reached->items[i];

		if (!gb_project_file_at(project, node)->member)
			GB_TRY(refresh(project, node, true, err));
		for (uint32_t edge = 0; edge < gb_project_file_at(project, node)->edge_count; edge++)
			GB_TRY(
			    reach_guest(reached, project, gb_project_file_at(project, node)->edges[edge].to));
	}
	return GB_OK;
}

static int review_guests(gb_project *project, gb_error *err)
{
	gb_ids reached = {0};
	gb_ids former;
	int rc;

	GB_STEP(reach_guests(&reached, project, err));
	for (size_t i = 0; i < project->guests.count; i++) {
		const gb_project_file *file = gb_project_file_at(project, project->guests.items[i]);

		if (file->member && !file->own && !file->reached)
			GB_STEP(refresh(project, project->guests.items[i], false, err));
	}
	for (size_t i = 0; i < project->guests.count; i++) {
		gb_project_file *file = gb_project_file_at(project, project->guests.items[i]);

		file->listed_as_guest = file->reached;
		file->reached = false;
	}
	former = project->guests;
	project->guests = reached;
	reached = former;
	project->guests_changed = false;
done:
	GB_RELEASE(&reached);
	return rc;
}

int gb_project_refresh_edges(gb_project *project, gb_error *err)
{
	for (size_t i = 0; i < project->dirty.count; i++) {
		const uint32_t node = project->dirty.items[i];
		gb_project_file *file = gb_project_file_at(project, node);

		file->dirty = false;
		file->staleness = GB_KEPT;
		if (!file->member && !file->wants_own)
			continue;
		/* A guest leaves, and comes back below if it is still reached. */
		GB_TRY(notice_guest(project, node));
		GB_TRY(refresh(project, node, file->wants_own, err));
	}
	project->dirty.count = 0;
	return project->guests_changed ? review_guests(project, err) : GB_OK;
}

#include "source/live_graph/edges.h"

#include "source/language.h"

enum {
	MOST_SKIPPED = 8
};

static gb_live_file *file_at(const gb_edge_maker *self, uint32_t node)
{
	return gb_live_file_at(self->live, node);
}

/* An edit leaves most includes in their order, so the search goes on from the last one found. */
static bool reuse_resolution(gb_counted_include *counted, size_t *next,
                             const gb_counted_includes *former)
{
	for (size_t i = *next; i < GB_MIN(*next + MOST_SKIPPED, former->count); i++) {
		const gb_counted_include *known = &former->items[i];

		if (known->include.flags == counted->include.flags &&
		    (known->include.spelling == counted->include.spelling ||
		     strcmp(known->include.spelling, counted->include.spelling) == 0)) {
			const gb_counted_include moved = *counted;

			*counted = *known;
			counted->include = moved.include;
			counted->line = moved.line;
			*next = i + 1;
			return !known->is_stale;
		}
	}
	return false;
}

static int resolve(gb_counted_include *counted, gb_live_files *live)
{
	gb_resolution resolution = {.node = GB_NONE, .key = GB_NONE};

	if ((counted->include.flags & GB_INCLUDE_COMPUTED) == 0)
		GB_TRY(gb_live_files_resolve(&resolution, live, &counted->include));
	counted->node = resolution.node;
	counted->key = resolution.key;
	counted->wide_key = resolution.is_sheltered ? resolution.wide_key : GB_NONE;
	counted->watches_all = resolution.watches_all;
	counted->via_link = resolution.via_link;
	counted->is_stale = false;
	counted->ambiguous = resolution.ambiguous;
	counted->guessed = resolution.guessed;
	counted->generated = resolution.generated;
	return GB_OK;
}

static int copy_includes(gb_counted_includes *out, const gb_counted_includes *includes)
{
	if (includes->count != out->count)
		GB_RELEASE(out);
	if (includes->count == 0)
		return GB_OK;
	if (out->items == NULL)
		GB_TRY(GB_ALLOCATED(out->items = malloc(includes->count * sizeof(gb_counted_include))));
	memcpy(out->items, includes->items, includes->count * sizeof(gb_counted_include));
	out->count = out->capacity = includes->count;
	return GB_OK;
}

static int list_every_branch(gb_edge_maker *self, uint32_t node)
{
	const gb_scan *scan = file_at(self, node)->blob.scan;
	size_t next = 0;

	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		gb_counted_include counted = {
		    .include = {node, gb_scan_text(scan, directive), directive->flags, NULL},
		    .line = directive->line,
		    .conditional = (directive->flags & GB_INCLUDE_CONDITIONAL) != 0};

		if (!reuse_resolution(&counted, &next, &file_at(self, node)->includes))
			GB_TRY(resolve(&counted, self->live));
		GB_TRY(GB_PUSH(&self->includes, counted));
	}
	return copy_includes(&file_at(self, node)->includes, &self->includes);
}

int gb_edge_maker_list_includes(gb_edge_maker *self, uint32_t node)
{
	gb_counted_includes *includes = &self->includes;
	size_t kept = 0;

	includes->count = 0;
	if (file_at(self, node)->blob.scan == NULL)
		return GB_OK;
	GB_TRY(self->walker != NULL ? gb_walks_list_includes(includes, self->walker, node)
	                            : list_every_branch(self, node));
	for (size_t i = 0; i < includes->count; i++)
		if (includes->items[i].node != GB_NONE || includes->items[i].ambiguous ||
		    (includes->items[i].include.flags & GB_INCLUDE_MODULE) == 0)
			includes->items[kept++] = includes->items[i];
	includes->count = kept;
	return GB_OK;
}

static uint32_t edge_flags_of(const gb_counted_include *counted)
{
	return (counted->conditional ? GB_EDGE_CONDITIONAL : 0U) |
	       (counted->guessed ? GB_EDGE_GUESSED : 0U) |
	       ((counted->include.flags & GB_INCLUDE_MODULE) != 0 ? GB_EDGE_IMPORT : 0U) |
	       ((counted->include.flags & GB_INCLUDE_EMBED) != 0 ? GB_EDGE_EMBED : 0U) |
	       ((counted->include.flags & GB_INCLUDE_DEAD_IN_C) != 0 ? GB_EDGE_DEAD_IN_C : 0U) |
	       ((counted->include.flags & GB_INCLUDE_DEAD_IN_CXX) != 0 ? GB_EDGE_DEAD_IN_CXX : 0U);
}

static unsigned weakness_of(const gb_counted_include *counted)
{
	return ((counted->include.flags & GB_INCLUDE_EMBED) != 0 ? 4U : 0U) +
	       (counted->conditional ? 2U : 0U) + (counted->guessed ? 1U : 0U);
}

/* The first of the least weak includes of a target stands for all of them. */
static void choose_includes(gb_edge_maker *self)
{
	const gb_counted_include *includes = self->includes.items;

	for (uint32_t i = 0; i < self->includes.count; i++) {
		if (includes[i].node != GB_NONE) {
			file_at(self, includes[i].node)->best_include = i;
			file_at(self, includes[i].node)->common_flags = UINT32_MAX;
		}
	}
	for (uint32_t i = (uint32_t)self->includes.count; i-- > 0;) {
		gb_live_file *target = includes[i].node != GB_NONE ? file_at(self, includes[i].node) : NULL;

		if (target == NULL)
			continue;
		target->common_flags &= edge_flags_of(&includes[i]);
		if (weakness_of(&includes[i]) <= weakness_of(&includes[target->best_include]))
			target->best_include = i;
	}
}

/* One edge for each target. It is conditional or guessed only if all its includes are. */
static int make_edges(gb_edge_maker *self, uint32_t node)
{
	GB_TRY(gb_edge_maker_list_includes(self, node));
	choose_includes(self);
	for (size_t i = 0; i < self->includes.count; i++) {
		const gb_counted_include *counted = &self->includes.items[i];

		file_at(self, node)->doubtful |= gb_include_is_doubtful(counted);
		file_at(self, node)->lacks_import |= counted->node == GB_NONE && counted->ambiguous;
		if (counted->node == GB_NONE || file_at(self, counted->node)->best_include != i)
			continue;
		GB_TRY(GB_PUSH(
		    &self->new_edges,
		    (gb_edge){.from = node,
		              .to = counted->node,
		              .line = counted->line,
		              .flags = edge_flags_of(counted) &
		                       (file_at(self, counted->node)->common_flags | GB_EDGE_IMPORT),
		              .spelling = counted->include.spelling}));
	}
	return GB_OK;
}

static bool is_embed(const gb_edge *edge)
{
	return (edge->flags & GB_EDGE_EMBED) != 0;
}

static bool may_be_included_only(const gb_live_files *live, uint32_t node)
{
	const gb_live_file *file = gb_live_file_at(live, node);

	return !file->will_be_source && !gb_oid_is_zero(&file->content);
}

static int notice_included_only(gb_edge_maker *self, uint32_t node)
{
	gb_live_file *file = file_at(self, node);

	if (file->listed_as_included_only) {
		self->included_only_changed = true;
	} else if (may_be_included_only(self->live, node)) {
		self->included_only_changed = file->listed_as_included_only = true;
		return GB_PUSH(&self->included_only, node);
	}
	return GB_OK;
}

/* `step` is 1 or -1. */
static int count_edges(gb_edge_maker *self, uint32_t node, int step)
{
	const gb_live_file *file = file_at(self, node);

	for (uint32_t i = 0; i < file->edge_count; i++) {
		gb_live_file *target = file_at(self, file->edges[i].to);

		target->users += (uint32_t)step;
		target->source_users += file->is_source && !is_embed(&file->edges[i]) ? (uint32_t)step : 0;
		if (!target->will_be_source)
			GB_TRY(notice_included_only(self, file->edges[i].to));
	}
	return GB_OK;
}

static int replace_edges(gb_edge_maker *self, uint32_t node)
{
	gb_live_file *file = file_at(self, node);
	const size_t count = self->new_edges.count;
	gb_past_file *past;

	GB_TRY(gb_live_files_remember_past(&past, self->live, node));
	GB_TRY(count_edges(self, node, -1));
	if (past->replaced) {
		free(file->edges);
	} else {
		past->replaced = true;
		past->edges = file->edges;
		past->edge_count = file->edge_count;
	}
	file->edges = NULL;
	file->edge_count = 0;
	file->is_source = file->will_be_source;
	if (count == 0)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(file->edges = malloc(count * sizeof(gb_edge))));
	memcpy(file->edges, self->new_edges.items, count * sizeof(gb_edge));
	file->edge_count = (uint32_t)count;
	return count_edges(self, node, 1);
}

static uint32_t language_flag(const gb_source_options *options, const char *name, uint32_t flags)
{
	const gb_file_type *type = gb_file_type_of(name);

	if ((flags & GB_NODE_UNIT) != 0)
		return gb_path_may_use_modules(options, name) ? 0 : GB_NODE_PLAIN_C;
	return (type != NULL ? type->language == GB_LANGUAGE_C : flags == 0) ? GB_NODE_C_OR_CXX : 0;
}

static int describe(gb_live_files *live, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(live, node);
	const gb_source_options *options = live->options;
	const char *name = gb_live_file_name(live, node);
	/* An input that Doxygen does not preprocess may still have been read for its macros. */
	const bool is_read =
	    file->in_graph && file->blob.scan != NULL &&
	    (!gb_source_options_are_doxygens(options) || file->reading == GB_PATH_SCANNED);

	file->size = is_read ? file->blob.size : 0;
	file->flags = file->is_source && gb_path_is_unit(options, name) ? GB_NODE_UNIT : 0;
	if (file->is_source && file->flags == 0 && gb_path_may_be_bare_header(options, name))
		file->flags = GB_NODE_BARE_HEADER;
	if (options->weighs)
		file->flags |= language_flag(options, name, file->flags);
	if (file->lacks_import)
		file->flags |= GB_NODE_UNKNOWN;
	if (!is_read || file->blob.scan->obstacle == GB_OBSTACLE_NONE)
		return GB_OK;
	file->flags |= GB_NODE_UNKNOWN;
	return gb_scan_cache_warn(live->cache, name, (gb_obstacle)file->blob.scan->obstacle);
}

static int refresh(gb_edge_maker *self, uint32_t node, bool in_graph, gb_error *err)
{
	self->new_edges.count = 0;
	file_at(self, node)->doubtful = file_at(self, node)->is_data = false;
	file_at(self, node)->lacks_import = false;
	if (in_graph && !file_at(self, node)->will_be_source)
		GB_TRY(gb_live_files_load(self->live, node, err));
	if (in_graph)
		GB_TRY(make_edges(self, node));
	GB_TRY(replace_edges(self, node));
	file_at(self, node)->in_graph = in_graph;
	return describe(self->live, node);
}

/* Only its size is asked. A partial clone may lack the blob, which hides no edge. */
static int enter_as_data(gb_live_files *live, uint32_t node)
{
	gb_live_file *file = gb_live_file_at(live, node);
	gb_past_file *past;
	gb_error ignored;
	size_t size;
	const int rc =
	    gb_object_size(&size, gb_repo_reader(live->repo, 0), &file->content, NULL, &ignored);

	if (rc == GB_ENOMEM)
		return rc;
	GB_TRY(gb_live_files_remember_past(&past, live, node));
	file->in_graph = file->is_data = true;
	file->size = rc < 0 ? 0 : (uint32_t)GB_MIN(size, UINT32_MAX);
	return GB_OK;
}

static int reach_included_only(gb_ids *reached, gb_edge_maker *self, uint32_t node)
{
	if (file_at(self, node)->reached || !may_be_included_only(self->live, node))
		return GB_OK;
	file_at(self, node)->reached = true;
	return GB_PUSH(reached, node);
}

/* Included-only files can include each other in a circle, so counting their users would not do. */
static int reach_all_included_only(gb_ids *reached, gb_edge_maker *self, gb_error *err)
{
	for (size_t i = 0; i < self->included_only.count; i++)
		if (file_at(self, self->included_only.items[i])->source_users > 0)
			GB_TRY(reach_included_only(reached, self, self->included_only.items[i]));
	for (size_t i = 0; i < reached->count; i++) {
		const uint32_t node = reached->items[i];

		if (!file_at(self, node)->in_graph || file_at(self, node)->is_data)
			GB_TRY(refresh(self, node, true, err));
		for (uint32_t edge = 0; edge < file_at(self, node)->edge_count; edge++)
			if (!is_embed(&file_at(self, node)->edges[edge]))
				GB_TRY(reach_included_only(reached, self, file_at(self, node)->edges[edge].to));
	}
	return GB_OK;
}

/* Once the unreached files have lost their edges, all that still enters one of them is an embed. */
static int reach_data(gb_ids *reached, gb_edge_maker *self, gb_error *err)
{
	for (size_t i = 0; i < self->included_only.count; i++) {
		const uint32_t node = self->included_only.items[i];
		const gb_live_file *file = file_at(self, node);

		if (file->reached)
			continue;
		if (file->users > 0)
			GB_TRY(reach_included_only(reached, self, node));
		if (file->reached != file->is_data)
			GB_TRY(file->reached ? enter_as_data(self->live, node)
			                     : refresh(self, node, false, err));
	}
	return GB_OK;
}

static int review_included_only(gb_edge_maker *self, gb_error *err)
{
	gb_ids reached = {0};
	gb_ids former;
	int rc;

	GB_STEP(reach_all_included_only(&reached, self, err));
	for (size_t i = 0; i < self->included_only.count; i++) {
		const gb_live_file *file = file_at(self, self->included_only.items[i]);

		if (file->in_graph && !file->is_source && !file->is_data && !file->reached)
			GB_STEP(refresh(self, self->included_only.items[i], false, err));
	}
	GB_STEP(reach_data(&reached, self, err));
	for (size_t i = 0; i < self->included_only.count; i++) {
		gb_live_file *file = file_at(self, self->included_only.items[i]);

		file->listed_as_included_only = file->reached;
		file->reached = false;
	}
	former = self->included_only;
	self->included_only = reached;
	reached = former;
	self->included_only_changed = false;
done:
	GB_RELEASE(&reached);
	return rc;
}

int gb_edge_maker_run(gb_edge_maker *self, gb_error *err)
{
	for (size_t i = 0; i < self->live->dirty.count; i++) {
		const uint32_t node = self->live->dirty.items[i];
		gb_live_file *file = file_at(self, node);

		file->dirty = false;
		file->state = GB_KEPT;
		if (!file->in_graph && !file->will_be_source)
			continue;
		/* An included-only file leaves, and comes back below if it is still reached. */
		GB_TRY(notice_included_only(self, node));
		GB_TRY(refresh(self, node, file->will_be_source, err));
	}
	self->live->dirty.count = 0;
	return self->included_only_changed ? review_included_only(self, err) : GB_OK;
}

void gb_edge_maker_release(gb_edge_maker *self)
{
	GB_RELEASE(&self->included_only);
	GB_RELEASE(&self->includes);
	GB_RELEASE(&self->new_edges);
}

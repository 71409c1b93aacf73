#include "source/live_graph/modules.h"

#include <string.h>

/* The unreadable units are kept as the files of a module with this name. */
#define ANY_MODULE "?"

typedef struct gb_module {
	gb_ids files;
	gb_ids importers; /* none is ever removed */
	uint64_t edit;    /* the last whose new scan declared it */
} gb_module;

static int find_module(uint32_t *out, gb_modules *self, const char *name)
{
	const int added = gb_table_add_string(out, &self->names, name);

	return added == 1 ? GB_PUSH(&self->modules, (gb_module){0}) : added;
}

static int set_declared(gb_ids *displaced, gb_module *declared, uint32_t node, bool present)
{
	gb_ids *files = &declared->files;
	size_t at = 0;

	while (at < files->count && files->items[at] != node)
		at++;
	if (present == (at < files->count))
		return GB_OK;
	if (present)
		GB_TRY(GB_PUSH(files, node));
	else
		files->items[at] = files->items[--files->count];
	for (size_t i = 0; i < declared->importers.count; i++)
		GB_TRY(GB_PUSH(displaced, declared->importers.items[i]));
	return GB_OK;
}

static int review_declarations(gb_ids *displaced, gb_modules *self, uint32_t node,
                               const gb_scan *scan, bool is_new)
{
	if (scan == NULL || (scan->flags & GB_SCAN_DECLARING) == 0)
		return GB_OK;
	for (uint32_t i = 0; i < scan->count; i++) {
		const gb_directive *directive = &scan->directives[i];
		gb_module *declared;
		uint32_t id;

		if (directive->kind != GB_DIRECTIVE_INCLUDE ||
		    (directive->flags & GB_INCLUDE_DECLARED) == 0)
			continue;
		GB_TRY(find_module(&id, self, gb_scan_text(scan, directive)));
		declared = &self->modules.items[id];
		if (is_new)
			declared->edit = self->edits;
		GB_TRY(set_declared(displaced, declared, node, declared->edit == self->edits));
	}
	return GB_OK;
}

int gb_modules_update(gb_ids *displaced, gb_modules *self, uint32_t node, const gb_scan *before,
                      const gb_scan *after)
{
	self->edits++;
	GB_TRY(review_declarations(displaced, self, node, after, true));
	return review_declarations(displaced, self, node, before, false);
}

int gb_modules_set_unreadable(gb_ids *displaced, gb_modules *self, uint32_t node, bool unreadable)
{
	uint32_t id;

	GB_TRY(find_module(&id, self, ANY_MODULE));
	return set_declared(displaced, &self->modules.items[id], node, unreadable);
}

static int watch(gb_modules *self, uint32_t id, uint32_t importer)
{
	const uint32_t pair[] = {id, importer};
	uint32_t ignored;
	const int added = gb_table_add(&ignored, &self->watches, pair, sizeof pair);

	return added == 1 ? GB_PUSH(&self->modules.items[id].importers, importer) : added;
}

/* The files that the compilation database lists, if any, rule out the others. */
static int list_candidates(gb_resolver *resolver, const gb_ids *files)
{
	bool any_listed = false;

	resolver->candidates.count = 0;
	for (size_t i = 0; i < files->count; i++) {
		const bool listed = gb_path_is_in_database(resolver->options,
		                                           gb_index_name(resolver->index, files->items[i]));

		if (listed && !any_listed)
			resolver->candidates.count = 0;
		any_listed |= listed;
		if (listed == any_listed)
			GB_TRY(GB_PUSH(&resolver->candidates, files->items[i]));
	}
	return GB_OK;
}

/* The folders to go up from the importer count first, and then those to go down. */
static uint64_t distance(const char *importer, const char *path)
{
	uint64_t folders = 0;

	while (*path != '\0' && *path == *importer) {
		path++;
		importer++;
	}
	for (; *importer != '\0'; importer++)
		folders += *importer == '/' ? UINT64_C(1) << 32 : 0;
	for (; *path != '\0'; path++)
		folders += *path == '/';
	return folders;
}

static void choose_nearest(gb_resolution *out, const gb_resolver *resolver, uint32_t importer)
{
	const gb_ids *candidates = &resolver->candidates;
	uint64_t least = UINT64_MAX;

	for (size_t i = 0; i < candidates->count; i++) {
		const uint64_t away = distance(gb_index_name(resolver->index, importer),
		                               gb_index_name(resolver->index, candidates->items[i]));

		if (away <= least) {
			out->ambiguous = away == least;
			out->node = out->ambiguous ? GB_NONE : candidates->items[i];
			least = away;
		}
	}
	out->exists = candidates->count > 0;
	out->guessed = candidates->count > 1 && !out->ambiguous;
}

/* Any unreadable unit may declare a module that no other does, unless it is the standard's. */
static int look_among_unreadable(gb_resolution *out, gb_modules *self, gb_resolver *resolver,
                                 const gb_include *include)
{
	uint32_t id;

	if (strcmp(include->spelling, "std") == 0 || strcmp(include->spelling, "std.compat") == 0)
		return GB_OK;
	GB_TRY(find_module(&id, self, ANY_MODULE));
	GB_TRY(watch(self, id, include->includer));
	out->ambiguous = self->modules.items[id].files.count > 0;
	return list_candidates(resolver, &self->modules.items[id].files);
}

int gb_modules_resolve(gb_resolution *out, gb_modules *self, gb_resolver *resolver,
                       const gb_include *include)
{
	const gb_ids *files;
	uint32_t id;

	if ((include->flags & GB_INCLUDE_DECLARED) != 0)
		return GB_OK;
	GB_TRY(find_module(&id, self, include->spelling));
	GB_TRY(watch(self, id, include->includer));
	files = &self->modules.items[id].files;
	/* One file may be the interface in one branch, and the implementation in another. */
	for (size_t i = 0; i < files->count; i++)
		if (files->items[i] == include->includer)
			return GB_OK;
	GB_TRY(list_candidates(resolver, files));
	choose_nearest(out, resolver, include->includer);
	if (!out->exists)
		GB_TRY(look_among_unreadable(out, self, resolver, include));
	if (out->node != GB_NONE ||
	    (!out->exists && (out->ambiguous || (include->flags & GB_INCLUDE_TENTATIVE) != 0)))
		return GB_OK;
	gb_buf_truncate(&self->external, 0);
	gb_buf_printf(&self->external, "<%s>", include->spelling);
	GB_TRY(gb_buf_status(&self->external));
	return gb_index_intern(&out->node, resolver->index, self->external.data);
}

void gb_modules_release(gb_modules *self)
{
	for (size_t i = 0; i < self->modules.count; i++) {
		GB_RELEASE(&self->modules.items[i].files);
		GB_RELEASE(&self->modules.items[i].importers);
	}
	GB_RELEASE(&self->modules);
	gb_table_release(&self->names);
	gb_table_release(&self->watches);
	gb_buf_release(&self->external);
}

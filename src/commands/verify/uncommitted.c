/*
 * Doxygen reads a working tree, which may hold files that git does not: a generated config.h, an
 * ignored secrets.h. No regeneration would take them out of the graphs, so they are not stale.
 */
#include "commands/verify/internal.h"

#include "doxygen/display_paths.h"

/* Also true if that cannot be told. */
static bool was_committed(const void *context, const char *path)
{
	const gb_site_check *check = context;
	gb_error ignored = {0};
	gb_entry entry;

	return gb_tree_find(&entry, gb_repo_reader(check->setup.repo, 0), &check->generated_from->tree,
	                    path, &ignored) < 0 ||
	       entry.kind != GB_ENTRY_ABSENT;
}

/* The unresolved include that is spelled like an end of `name`, or GB_NONE. */
static uint32_t find_spelling(gb_buf *text, const gb_graph *drawn, const char *name)
{
	uint32_t found = GB_NONE;

	for (const char *end = name; found == GB_NONE && end != NULL; end = strchr(end, '/')) {
		end += *end == '/';
		gb_buf_truncate(text, 0);
		gb_buf_printf(text, "<%s>", end);
		found = gb_graph_find(drawn, gb_buf_text(text));
	}
	return found;
}

int gb_site_check_find_uncommitted(uint32_t *out, const gb_site_check *check,
                                   const gb_doxygen_graph *generated, uint32_t node)
{
	const char *name = gb_graph_name(generated->graph, node);
	gb_buf text = {0};
	int rc;

	*out = GB_NONE;
	if (generated->kind == GB_DOXYGEN_DIRECTORY || check->generated_from == NULL ||
	    gb_graph_has_flag(generated->graph, node, GB_NODE_EXTERNAL) ||
	    gb_site_check_has_path(check, name))
		return GB_OK;
	if (gb_path_of_display(&text, &check->setup.settings, name, was_committed, check) == NULL)
		*out = find_spelling(&text, check->plan.drawn, name);
	rc = gb_buf_status(&text);
	gb_buf_release(&text);
	return rc;
}

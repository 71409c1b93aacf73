#include "commands/graph/output.h"

#include "doxygen/names.h"
#include "util/escape.h"

static int set_page(gb_anchor *anchor, gb_layout_input *picture, const char *page)
{
	gb_buf url = {0};

	anchor->map_only = true;
	gb_put_url_path(&url, page);
	anchor->url = url.failed ? NULL : gb_arena_printf(&picture->strings, "%s.html", url.data);
	gb_buf_release(&url);
	return GB_ALLOCATED(anchor->url);
}

static int link_box(gb_layout_node *box, gb_layout_input *picture, const gb_graph *files,
                    const char *const *short_names)
{
	const uint32_t file = gb_graph_find(files, box->name);
	gb_buf page = {0};
	int rc;

	if (file == GB_NONE)
		return set_page(&box->anchor, picture, gb_directory_page_name(box->name).text);
	if (gb_graph_has_flag(files, file, GB_NODE_EXTERNAL))
		return GB_OK;
	gb_page_name(&page, &(const gb_naming){0}, short_names[file], GB_PAGE_FILE);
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

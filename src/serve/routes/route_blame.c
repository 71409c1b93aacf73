/* /+blame/REV/PATH: the blame page of any file, or with ?format=JSON its regions. */
#include "commands/blame/output.h"
#include "serve/routes/blaming.h"
#include "serve/routes/object_page.h"
#include "util/path.h"

#include <strings.h>

static int write_json(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const gb_kept_blame *kept;

	GB_TRY(gb_route_blame(&kept, call, place->commit, place->path, GB_BLAME_LINES, err));
	gb_response_set(call->response, "Content-Type", "application/json; charset=utf-8");
	return gb_write_blame_gitiles_json(&call->writer,
	                                   &(const gb_authorship){.lines = kept->blame.lines});
}

static int write_page(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	gb_blame_section section = {.anchor_prefix = ""};
	const gb_kept_blame *kept;

	GB_TRY(gb_route_blame(&kept, call, place->commit, place->path, GB_BLAME_EARLIER_LINES, err));
	section.blame = &kept->blame;
	section.earlier = &kept->earlier;
	GB_TRY(gb_find_other_views(&section.links, call, place, err));
	GB_TRY(gb_object_page_begin(call, place, "Blame", true));
	gb_write_path_heading(call, "Blame of", place);
	gb_html(&call->writer, "<p class=\"blob\">At ");
	GB_TRY(gb_write_commit_line(call, place->commit, err));
	gb_html(&call->writer, "</p>\n");
	if (kept->problem != NULL)
		gb_html(&call->writer, "<p class=\"note notice\">%s.</p>\n", kept->problem);
	if (gb_authorship_meanings(&kept->blame, 0) != NULL)
		gb_write_blame_switch(&call->writer);
	GB_TRY(gb_write_blame_section(&call->writer, &section, err));
	if (kept->blame.lines.files.items[0].lines.count == 0)
		gb_html(&call->writer, "<p class=\"note\">This file is empty.</p>\n");
	gb_object_page_end(call);
	return GB_OK;
}

/* The nodes of a bitmap are in the map beside it. */
static int write_link_to_map(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const char *path = gb_arena_printf(
	    &call->arena, "%.*smap",
	    (int)(strlen(place->path) - strlen(gb_path_extension(place->path))), place->path);
	gb_entry map;

	GB_TRY(GB_ALLOCATED(path));
	GB_TRY(
	    gb_tree_find(&map, gb_repo_reader(call->writer.repo, 0), &place->commit->tree, path, err));
	if (map.kind == GB_ENTRY_FILE && gb_is_doxygen_graph_path(path) &&
	    strcmp(path, place->path) != 0)
		gb_html(&call->writer, "<p>Its boxes are blamed in <a href=\"%s\">%s</a>.</p>\n",
		        gb_route_address(call, "/+blame/", place->revision, path), gb_path_basename(path));
	return GB_OK;
}

static int write_page_without_lines(gb_route_call *call, const gb_route_place *place,
                                    const gb_shown_file *file, gb_error *err)
{
	GB_TRY(gb_object_page_begin(call, place, "Blame", true));
	gb_write_path_heading(call, "Blame of", place);
	gb_html(&call->writer,
	        "<p class=\"blob\">No lines are blamed here. The log says who changed it:");
	GB_TRY(gb_write_views(call, place, "/+blame/", err));
	gb_html(&call->writer, "</p>\n");
	gb_write_obstacle(call, place, file);
	GB_TRY(write_link_to_map(call, place, err));
	gb_write_file_picture(call, place->path, file, NULL);
	gb_object_page_end(call);
	return GB_OK;
}

static int answer(gb_route_call *call, gb_error *err)
{
	const char *format = gb_request_value(call->request, "format");
	const bool as_json = format != NULL && strcasecmp(format, "json") == 0;
	gb_shown_file file = {0};
	gb_route_place place;
	int rc;

	if (format != NULL && !as_json && strcasecmp(format, "html") != 0)
		return GB_FAIL(err, GB_EINVALID, "unknown format '%s'; use JSON or HTML", format);
	GB_TRY(gb_route_locate(&place, call, err));
	if (place.is_change)
		return GB_FAIL(err, GB_ENOTFOUND, "blame takes one revision; leave out the ^!");
	GB_TRY(gb_route_place_require(&place, err));
	if (as_json && place.entry.kind != GB_ENTRY_FILE)
		return GB_FAIL(err, GB_ENOTFOUND, "'%s' is not a file in %s", place.path, place.revision);
	if (call->pool != GB_POOL_QUICK)
		return as_json ? write_json(call, &place, err) : write_page(call, &place, err);
	if (place.entry.kind == GB_ENTRY_TREE)
		return gb_route_redirect(call, gb_route_address(call, "/+/", place.revision, place.path));
	if (!as_json)
		GB_STEP(gb_shown_file_read(&file, call, place.path, &place.entry, err));
	rc = file.obstacle != NULL ? write_page_without_lines(call, &place, &file, err)
	                           : gb_route_pass(call, GB_POOL_BLAME);
done:
	gb_object_release(&file.content);
	return rc;
}

const gb_web_route gb_blame_route = {.prefix = "/+blame/", .answer = answer};

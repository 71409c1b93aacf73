#include "serve/routes/object_page.h"

#include "commands/blame/output.h"
#include "doxygen/site/file_names.h"
#include "output/picture.h"
#include "source/language.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

enum {
	MOST_BYTES = 10 << 20,
	MOST_LINES = 50000,
	MOST_LINKS = 4
};

static const gb_asset assets[] = {GB_PICTURE_ASSETS,
                                  {"blame.css", gb_asset_blame_css},
                                  {"object.css", gb_asset_object_css},
                                  {"blame.js", gb_asset_blame_js},
                                  {NULL, NULL}};

int gb_object_page_begin(gb_route_call *call, const gb_route_place *place, const char *verb,
                         bool wide)
{
	gb_page page = {.trail = gb_route_trail(call, place), .assets = assets, .wide = wide};

	page.title = gb_arena_printf(&call->arena, "%s - %s", verb,
	                             *place->path != '\0' ? place->path : place->revision);
	GB_TRY(GB_ALLOCATED(page.trail));
	GB_TRY(GB_ALLOCATED(page.title));
	gb_html_begin(&call->writer, &page);
	return GB_OK;
}

void gb_object_page_end(gb_route_call *call)
{
	gb_html_end(&call->writer, &(const gb_page){.assets = assets});
}

void gb_write_path_heading(gb_route_call *call, const char *words, const gb_route_place *place)
{
	gb_write_file_heading(&call->writer, words,
	                      *place->path != '\0' ? place->path : call->settings->title);
}

int gb_write_commit_line(gb_route_call *call, gb_commit *commit, gb_error *err)
{
	GB_TRY(gb_commit_describe(commit, call->writer.repo, err));
	gb_put_commit(&call->writer, GB_AS_HTML,
	              (gb_commit_label){
	                  commit, GB_COMMIT_IN_FULL | GB_COMMIT_DATED | GB_COMMIT_AS_PLACE, NULL, 0});
	return GB_OK;
}

/* Sets *out, unless it is set, to the path of FOLDER/NAME.EXTENSION if there is such a file. */
static int find_file(const char **out, gb_route_call *call, const gb_route_place *place,
                     size_t folder_size, const char *name, const char *extension, gb_error *err)
{
	const char *path = gb_arena_printf(&call->arena, "%.*s%s%s.%s", (int)folder_size, place->path,
	                                   folder_size > 0 ? "/" : "", name, extension);
	gb_entry entry;

	if (*out != NULL)
		return GB_OK;
	GB_TRY(GB_ALLOCATED(path));
	GB_TRY(gb_tree_find(&entry, gb_repo_reader(call->writer.repo, 0), &place->commit->tree, path,
	                    err));
	*out = entry.kind == GB_ENTRY_FILE ? path : NULL;
	return GB_OK;
}

static int find_page(const char **out, gb_route_call *call, const gb_route_place *place,
                     size_t folder_size, const char *name, gb_error *err)
{
	GB_TRY(find_file(out, call, place, folder_size, name, "html", err));
	return find_file(out, call, place, folder_size, name, "xhtml", err);
}

static int find_page_of_graph(const char **out, gb_route_call *call, const gb_route_place *place,
                              gb_error *err)
{
	gb_file_name name;
	gb_buf page = {0};
	const char *text;

	if (!gb_file_name_parse(&name, place->path))
		return GB_OK;
	GB_TRY(GB_ALLOCATED(text = gb_arena_copy(&call->arena, place->path + name.stem_start,
	                                         name.stem_end - name.stem_start)));
	gb_page_of_stem(&page, text);
	gb_buf_truncate(&page, strcspn(gb_buf_text(&page), "#"));
	GB_TRY(GB_ALLOCATED(text = gb_arena_take(&call->arena, &page)));
	return find_page(out, call, place, gb_path_directory_size(place->path), text, err);
}

/* The page itself, the one that shows a graph, or else the site's first. NULL outside a site. */
static int find_site_page(const char **out, gb_route_call *call, const gb_route_place *place,
                          gb_error *err)
{
	const bool is_folder = place->entry.kind == GB_ENTRY_TREE;
	const size_t folder_size = is_folder ? strlen(place->path) : gb_site_folder_size(place->path);
	const char *style = NULL;

	*out = NULL;
	GB_TRY(find_file(&style, call, place, folder_size, "doxygen", "css", err));
	if (!is_folder)
		GB_TRY(find_page_of_graph(out, call, place, err));
	if (style == NULL)
		return GB_OK;
	if (!is_folder && gb_is_page_path(place->path))
		*out = place->path;
	return find_page(out, call, place, folder_size, "index", err);
}

int gb_find_other_views(const gb_crumb **out, gb_route_call *call, const gb_route_place *place,
                        gb_error *err)
{
	const bool is_folder = place->entry.kind == GB_ENTRY_TREE;
	gb_crumb *link = gb_arena_alloc(&call->arena, MOST_LINKS, sizeof *link);
	const char *page;

	GB_TRY(GB_ALLOCATED(*out = link));
	if (place->entry.kind == GB_ENTRY_ABSENT)
		return GB_OK;
	GB_TRY(find_site_page(&page, call, place, err));
	if (page != NULL)
		*link++ = (gb_crumb){"[site]", gb_route_address(call, "/+site/", place->revision, page)};
	if (place->entry.kind == GB_ENTRY_FILE && gb_file_type_of(place->path) != NULL)
		*link++ =
		    (gb_crumb){"[graph]", gb_route_address(call, "/+graph/", place->revision, place->path)};
	if (call->settings->forge != NULL && !is_folder) {
		gb_buf url = {0};

		gb_put_link(&url, call->settings->forge,
		            (gb_link){GB_LINK_FILE, &place->commit->id, place->path, 0, NULL});
		link->label = "[forge]";
		GB_TRY(GB_ALLOCATED(link->href = gb_arena_take(&call->arena, &url)));
	}
	return GB_OK;
}

int gb_write_views(gb_route_call *call, const gb_route_place *place, const char *own_prefix,
                   gb_error *err)
{
	const gb_entry_kind kind = place->entry.kind;
	const struct {
		const char *prefix;
		const char *label;
		bool applies;
	} views[] = {{"/+/", kind == GB_ENTRY_TREE ? "[files]" : "[file]", kind != GB_ENTRY_ABSENT},
	             {"/+log/", "[log]", true},
	             {"/+blame/", "[blame]", kind == GB_ENTRY_FILE}};
	const gb_crumb *others;

	for (size_t i = 0; i < GB_COUNT_OF(views); i++) {
		if (views[i].applies && strcmp(views[i].prefix, own_prefix) != 0)
			gb_html(&call->writer, " <a href=\"%s\">%s</a>",
			        gb_route_address(call, views[i].prefix, place->revision, place->path),
			        views[i].label);
	}
	GB_TRY(gb_find_other_views(&others, call, place, err));
	gb_write_more_links(&call->writer, others);
	return GB_OK;
}

static int judge_text(gb_shown_file *file)
{
	gb_shown_text text;
	const int rc = gb_shown_text_read(&text, &file->content);

	if (rc == GB_OK && gb_looks_binary(text.lines.text, text.lines.starts[text.lines.count]))
		file->obstacle = "a binary file";
	else if (rc == GB_OK && text.lines.count > MOST_LINES)
		file->obstacle = "too long for a page, which shows 50,000 lines";
	gb_shown_text_release(&text);
	return rc;
}

int gb_shown_file_read(gb_shown_file *out, gb_route_call *call, const char *path,
                       const gb_entry *entry, gb_error *err)
{
	gb_reader *reader = gb_repo_reader(call->writer.repo, 0);

	*out = (gb_shown_file){0};
	if (entry->kind == GB_ENTRY_ABSENT)
		out->content.data = "";
	if (entry->kind == GB_ENTRY_TREE || entry->kind == GB_ENTRY_SUBMODULE)
		out->obstacle = entry->kind == GB_ENTRY_TREE ? "a folder" : "a submodule";
	if (entry->kind != GB_ENTRY_FILE && entry->kind != GB_ENTRY_SYMLINK)
		return GB_OK;
	GB_TRY(gb_object_size(&out->size, reader, &entry->id, path, err));
	if (out->size > MOST_BYTES) {
		out->obstacle = "too large for a page, which shows 10 MiB";
		return GB_OK;
	}
	GB_TRY(gb_object_read(&out->content, reader, &entry->id, GB_OBJECT_BLOB, path, err));
	if (entry->kind == GB_ENTRY_FILE)
		return judge_text(out);
	out->obstacle = "a symbolic link";
	return GB_OK;
}

static void write_link_target(gb_route_call *call, const gb_route_place *place, const char *target)
{
	gb_buf path = {0};

	if (*target != '/' &&
	    gb_path_join(&path, place->path, gb_path_directory_size(place->path), target))
		gb_html(&call->writer, " to <a href=\"%s\">%s</a>",
		        gb_route_address(call, "/+/", place->revision, gb_buf_text(&path)), target);
	else
		gb_html(&call->writer, " to %s, outside the repository", target);
	gb_buf_release(&path);
}

void gb_write_obstacle(gb_route_call *call, const gb_route_place *place, const gb_shown_file *file)
{
	const gb_writer *writer = &call->writer;

	if (file->obstacle == NULL)
		return;
	gb_html(writer, "<p class=\"note\">This is %s", file->obstacle);
	if (place->entry.kind == GB_ENTRY_SYMLINK && file->content.data != NULL)
		write_link_target(call, place, file->content.data);
	else if (place->entry.kind == GB_ENTRY_SUBMODULE)
		gb_html(writer, " at commit <code>%s</code>", gb_oid_hex(&place->entry.id).text);
	else if (file->size > 0)
		gb_html(writer, ". It has %s", gb_format_bytes(file->size).text);
	gb_html(writer, ".</p>\n");
}

void gb_write_file_picture(gb_route_call *call, const char *path, const gb_shown_file *file,
                           const char *caption)
{
	static const char *const extensions[] = {"svg", "png", "gif", "jpg", "jpeg", "webp", "ico"};

	for (size_t i = 0; i < GB_COUNT_OF(extensions) && file->content.size > 0; i++) {
		if (strcasecmp(gb_path_extension(path), extensions[i]) != 0)
			continue;
		gb_html(&call->writer, "<figure class=\"picture blamed%s\" tabindex=\"0\">",
		        gb_site_kind_of_path(path) == GB_DOXYGEN_OTHER ? " photo" : "");
		gb_html_inline_image(&call->writer, path, file->content.data, file->content.size, "");
		if (caption != NULL)
			gb_html(&call->writer, "<figcaption>%s</figcaption>", caption);
		gb_html(&call->writer, "</figure>\n");
	}
}

int gb_pager_start(gb_pager *out, const gb_route_call *call, size_t size, gb_error *err)
{
	const char *given = gb_request_value(call->request, "s");
	uint64_t start = 0;

	if (given != NULL && (!gb_parse_count(&start, given) || start > INT32_MAX))
		return GB_FAIL(err, GB_EINVALID, "s= takes how many items to pass over, not '%s'", given);
	*out = (gb_pager){.start = (size_t)start, .size = size};
	return GB_OK;
}

bool gb_pager_next(gb_pager *pager)
{
	return pager->count++ - pager->start < pager->size;
}

static void write_page_link(gb_route_call *call, size_t start, const char *relation,
                            const char *label)
{
	static const char *const kept[] = {"q", "renames"};

	gb_html(&call->writer, "<a rel=\"%s\" href=\"?s=%zu", relation, start);
	for (size_t i = 0; i < GB_COUNT_OF(kept); i++) {
		const char *value = gb_request_value(call->request, kept[i]);

		if (value == NULL)
			continue;
		gb_html(&call->writer, "&amp;%s=", kept[i]);
		gb_put_url_value(call->writer.out, value);
	}
	gb_html(&call->writer, "\">%s</a>", label);
}

void gb_write_pager(gb_route_call *call, const gb_pager *pager)
{
	const bool has_more = pager->count > pager->start + pager->size;
	const size_t start = GB_MIN(pager->start, pager->count);

	if (pager->start == 0 && !has_more)
		return;
	gb_html(&call->writer, "<nav class=\"tabs\" aria-label=\"Pages\">");
	if (pager->start > 0)
		write_page_link(call, start - GB_MIN(start, pager->size), "prev", "Previous");
	if (has_more)
		write_page_link(call, start + pager->size, "next", "Next");
	gb_html(&call->writer, "</nav>\n");
}

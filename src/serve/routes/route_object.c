/* /+/REV is a commit, /+/REV/PATH a folder or a file, and /+/REV^!/PATH what the commit did to it.
 */
#include "commands/blame/output.h"
#include "serve/routes/change_page.h"
#include "serve/routes/commit_page.h"
#include "serve/routes/object_page.h"
#include "source/language.h"
#include "util/text.h"

enum {
	PAGE_SIZE = 600,
	FEWEST_FILTERED = 40 /* entries, for a folder to offer a filter */
};

static int begin_page(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const bool is_folder = place->entry.kind == GB_ENTRY_TREE;

	GB_TRY(gb_object_page_begin(call, place, is_folder ? "Files" : "File", !is_folder));
	gb_write_path_heading(call, is_folder ? "Files in" : "File", place);
	gb_html(&call->writer, "<p class=\"blob\">At ");
	GB_TRY(gb_write_commit_line(call, place->commit, err));
	gb_html(&call->writer, "<br>");
	return gb_write_views(call, place, "/+/", err);
}

typedef struct listed_entry {
	const char *name;
	gb_entry_kind kind;
} listed_entry;

typedef struct listing {
	GB_ARRAY(listed_entry) entries; /* that pass the filter; folders first */
	size_t total;
	bool has_sources;
} listing;

static int compare_entries(const void *left, const void *right)
{
	const listed_entry *a = left;
	const listed_entry *b = right;
	const int order = GB_COMPARE(a->kind != GB_ENTRY_TREE, b->kind != GB_ENTRY_TREE);

	return order != 0 ? order : strcmp(a->name, b->name);
}

static int read_listing(listing *out, const gb_object *tree, const char *filter)
{
	gb_tree_cursor cursor = {.next = tree->data, .end = tree->data + tree->size};
	int found;

	for (; (found = gb_tree_next(&cursor)) > 0; out->total++) {
		out->has_sources = out->has_sources || gb_file_type_of(cursor.name) != NULL;
		if (strcasestr(cursor.name, filter) != NULL)
			GB_TRY(GB_PUSH(&out->entries, (listed_entry){cursor.name, cursor.entry.kind}));
	}
	GB_SORT(&out->entries, compare_entries);
	return found;
}

static int write_entry(gb_route_call *call, const gb_route_place *place, const listed_entry *entry)
{
	static const char *const notes[] = {
	    [GB_ENTRY_SYMLINK] = "link", [GB_ENTRY_SUBMODULE] = "submodule"};
	const char *path = gb_arena_printf(&call->arena, "%s%s%s", place->path,
	                                   *place->path != '\0' ? "/" : "", entry->name);

	GB_TRY(GB_ALLOCATED(path));
	gb_html(&call->writer, "<li class=\"%s\"><span><a href=\"%s\">%s%s</a>",
	        entry->kind == GB_ENTRY_TREE ? "folder" : "file",
	        gb_route_address(call, "/+/", place->revision, path), entry->name,
	        entry->kind == GB_ENTRY_TREE ? "/" : "");
	if (notes[entry->kind] != NULL)
		gb_html(&call->writer, " <span class=\"badge\">%s</span>", notes[entry->kind]);
	gb_html(&call->writer, "</span> <span class=\"aside\"><a href=\"%s\">[log]</a>",
	        gb_route_address(call, "/+log/", place->revision, path));
	if (entry->kind == GB_ENTRY_FILE)
		gb_html(&call->writer, " <a href=\"%s\">[blame]</a>",
		        gb_route_address(call, "/+blame/", place->revision, path));
	if (entry->kind == GB_ENTRY_FILE && gb_file_type_of(entry->name) != NULL)
		gb_html(&call->writer, " <a href=\"%s\">[graph]</a>",
		        gb_route_address(call, "/+graph/", place->revision, path));
	gb_html(&call->writer, "</span></li>\n");
	return GB_OK;
}

static int write_listing(gb_route_call *call, const gb_route_place *place, const listing *list,
                         const char *filter, gb_error *err)
{
	const gb_writer *writer = &call->writer;
	gb_pager pager;

	GB_TRY(gb_pager_start(&pager, call, PAGE_SIZE, err));
	GB_TRY(begin_page(call, place, err));
	if (list->has_sources)
		gb_html(writer, " <a href=\"%s\">[graph]</a>",
		        gb_route_address(call, "/+graph/", place->revision, place->path));
	gb_html(writer, "</p>\n");
	if (list->total >= FEWEST_FILTERED || *filter != '\0')
		gb_html(writer,
		        "<form><input id=\"filter\" type=\"search\" name=\"q\" value=\"%s\" "
		        "aria-label=\"Filter\" placeholder=\"Part of a name, then Enter\"> "
		        "<span class=\"faint nowrap\">%s name%s</span></form>\n",
		        filter, gb_format_count(list->entries.count).text, gb_plural(list->entries.count));
	gb_html(writer, "<ul class=\"entries\">\n");
	for (size_t i = 0; i < list->entries.count; i++) {
		if (gb_pager_next(&pager))
			GB_TRY(write_entry(call, place, &list->entries.items[i]));
	}
	gb_html(writer, "</ul>\n");
	gb_write_pager(call, &pager);
	gb_object_page_end(call);
	return GB_OK;
}

static int write_folder(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const char *given = gb_request_value(call->request, "q");
	const char *filter = given != NULL ? given : "";
	listing list = {0};
	gb_object tree;
	int rc;

	GB_TRY(gb_object_read(&tree, gb_repo_reader(call->writer.repo, 0), &place->entry.id,
	                      GB_OBJECT_TREE, place->path, err));
	rc = read_listing(&list, &tree, filter);
	if (rc == GB_EGIT)
		gb_error_format(err, "the tree %s is malformed", gb_oid_hex(&place->entry.id).text);
	if (rc == GB_OK)
		rc = write_listing(call, place, &list, filter, err);
	GB_RELEASE(&list.entries);
	gb_object_release(&tree);
	return rc;
}

static void write_lines(const gb_writer *writer, const gb_shown_text *text)
{
	if (text->lines.count == 0) {
		gb_html(writer, "<p class=\"note\">This file is empty.</p>\n");
		return;
	}
	gb_html(writer, "<table class=\"blame\" aria-label=\"Lines\">\n");
	for (uint32_t line = 1; line <= text->lines.count; line++) {
		gb_html(writer, "<tr id=\"%u\">", line);
		gb_write_line_cells(writer, "", text, line);
	}
	gb_html(writer, "</table>\n");
}

static int write_file(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	gb_shown_text text = {0};
	gb_shown_file file;
	int rc;

	GB_STEP(gb_shown_file_read(&file, call, place->path, &place->entry, err));
	GB_STEP(begin_page(call, place, err));
	gb_html(&call->writer, "</p>\n");
	gb_write_obstacle(call, place, &file);
	if (place->entry.kind == GB_ENTRY_FILE)
		gb_write_file_picture(call, place->path, &file, NULL);
	if (file.obstacle == NULL) {
		GB_STEP(gb_shown_text_read(&text, &file.content));
		write_lines(&call->writer, &text);
	}
	gb_object_page_end(call);
done:
	gb_shown_text_release(&text);
	gb_object_release(&file.content);
	return rc;
}

static int answer(gb_route_call *call, gb_error *err)
{
	gb_route_place place;

	GB_TRY(gb_route_locate(&place, call, err));
	if (*place.path == '\0' && (place.is_change || !gb_ends_with(call->rest, "/")))
		return gb_write_commit_page(call, &place, err);
	if (place.is_change)
		return gb_write_change_page(call, &place, err);
	GB_TRY(gb_route_place_require(&place, err));
	return place.entry.kind == GB_ENTRY_TREE ? write_folder(call, &place, err)
	                                         : write_file(call, &place, err);
}

const gb_web_route gb_object_route = {.prefix = "/+/", .answer = answer};

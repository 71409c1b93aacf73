#include "serve/routes/commit_page.h"

#include "doxygen/site.h"
#include "output/commit.h"
#include "serve/routes/changed_files.h"
#include "serve/routes/object_page.h"
#include "util/escape.h"
#include "util/text.h"

enum {
	PAGE_SIZE = 500,
	MOST_UNGROUPED = 100, /* of all changes; with more, a folder may take one row */
	FEWEST_IN_GROUP = 20,
	MOST_READ = 200 /* files, to find renames without being asked */
};

/* And at the same time. */
static bool is_same_person(const gb_person *a, const gb_person *b)
{
	return strcmp(a->name, b->name) == 0 && strcmp(a->email, b->email) == 0 &&
	       a->date.seconds == b->date.seconds;
}

static void write_person(const gb_writer *writer, const char *role, const gb_person *person)
{
	gb_html(writer,
	        "<dt>%s</dt><dd>%s <span class=\"faint\">&lt;%s&gt; <time class=\"nowrap\">%s</time>"
	        "</span></dd>\n",
	        role, person->name, person->email, gb_date_format(person->date, GB_DATE_GITILES).text);
}

/* Without the subject, which is the heading. */
static void write_message(const gb_writer *writer, const char *message)
{
	const char *line = strstr(message + strspn(message, "\r\n"), "\n\n");

	if (line == NULL)
		line = strstr(message, "\r\n\r\n");
	if (line == NULL || line[strspn(line, " \t\r\n")] == '\0')
		return;
	gb_html(writer, "<pre class=\"message\">");
	for (line += strspn(line, "\r\n"); *line != '\0'; line += *line == '\n') {
		const size_t size = strcspn(line, "\n");

		gb_escape(writer->out, GB_ESCAPE_XML, line, size - (size > 0 && line[size - 1] == '\r'));
		gb_buf_putc(writer->out, '\n');
		line += size;
	}
	gb_html(writer, "</pre>\n");
}

static void write_links(gb_route_call *call, const gb_route_place *place,
                        const gb_changed_files *list)
{
	const gb_writer *writer = &call->writer;
	bool has_graphs = false;

	for (size_t i = 0; i < list->files.count && !has_graphs; i++)
		has_graphs = gb_is_doxygen_graph_path(list->files.items[i].path);
	gb_html(writer, "<nav class=\"tabs\" aria-label=\"Views of this commit\">");
	if (has_graphs && !place->commit->boundary)
		gb_html(writer, "<a href=\"/+review/%s\">Review its graphs</a>",
		        gb_oid_hex(&place->commit->id).text);
	gb_html(writer, "<a href=\"%s\">Files</a><a href=\"%s\">Graph</a><a href=\"%s\">Log</a>",
	        gb_route_address(call, "/+/", place->revision, ""),
	        gb_route_address(call, "/+graph/", place->revision, ""),
	        gb_route_address(call, "/+log/", place->revision, ""));
	if (call->settings->forge != NULL)
		gb_html_link(&(const gb_writer){.out = writer->out, .links = call->settings->forge},
		             (gb_link){.kind = GB_LINK_COMMIT, .commit = &place->commit->id},
		             "On the forge");
	gb_html(writer, "</nav>\n");
}

static int write_details(const gb_writer *writer, gb_commit *commit, gb_error *err)
{
	const gb_commit_details *details = commit->details;

	gb_html(writer, "<h1>%s</h1>\n<dl class=\"facts\"><dt>Commit</dt><dd><code>%s</code></dd>\n",
	        *details->subject != '\0' ? details->subject : "(no message)",
	        gb_oid_hex(&commit->id).text);
	write_person(writer, "Author", &details->author);
	if (!is_same_person(&details->author, &details->committer))
		write_person(writer, "Committer", &details->committer);
	for (uint32_t i = 0; i < commit->parent_count; i++) {
		gb_html(writer, "<dt>Parent</dt><dd>");
		GB_TRY(gb_html_commit(writer, commit->parents[i], err));
		gb_html(writer, " %s</dd>\n", commit->parents[i]->details->subject);
	}
	if (commit->boundary)
		gb_html(writer, "<dt>Parent</dt><dd class=\"notice\">Unknown: this shallow clone ends "
		                "here, so every file seems new.</dd>\n");
	gb_html(writer, "</dl>\n");
	write_message(writer, details->message);
	return GB_OK;
}

static void write_change_link(const gb_writer *writer, const gb_route_place *place,
                              const char *path, const char *label)
{
	gb_html_link(
	    writer, (gb_link){.kind = GB_LINK_DIFF, .commit = &place->commit->id, .path = path}, label);
}

static void write_file(const gb_writer *writer, const gb_route_place *place,
                       const gb_changed_file *file, size_t prefix_size)
{
	const char *from = file->renamed_from;
	const char *what = from != NULL || file->renamed_to != NULL ? "renamed"
	                   : file->before.kind == GB_ENTRY_ABSENT   ? "added"
	                   : file->after.kind == GB_ENTRY_ABSENT    ? "removed"
	                                                            : "changed";

	gb_html(writer, "<li><span class=\"badge %s\">%s</span> <span>", what, what);
	write_change_link(writer, place, file->renamed_to != NULL ? file->renamed_to : file->path,
	                  file->path + prefix_size);
	if (from != NULL || file->renamed_to != NULL)
		gb_html(writer, " <small class=\"faint\">%s %s</small>", from != NULL ? "from" : "to",
		        from != NULL ? from : file->renamed_to);
	gb_html(writer, "</span></li>\n");
}

/* How many files from `first` on lie in its subfolder. `*size` is that of the subfolder's path. */
static size_t count_group(size_t *size, const gb_changed_files *list, size_t first,
                          size_t prefix_size)
{
	const char *path = list->files.items[first].path;
	size_t end = first + 1;

	*size = prefix_size + strcspn(path + prefix_size, "/");
	while (path[*size] == '/' && end < list->files.count &&
	       strncmp(list->files.items[end].path, path, *size + 1) == 0)
		end++;
	return end - first;
}

static int write_group(gb_route_call *call, const gb_route_place *place, const char *path,
                       size_t size, size_t count)
{
	const char *folder = gb_arena_copy(&call->arena, path, size);

	GB_TRY(GB_ALLOCATED(folder));
	gb_html(&call->writer, "<li class=\"folder\"><span class=\"badge\">folder</span> ");
	write_change_link(&call->writer, place, folder, folder);
	gb_html(&call->writer, " <span class=\"faint\">%s files</span></li>\n",
	        gb_format_count(count).text);
	return GB_OK;
}

static int write_changes(gb_route_call *call, const gb_route_place *place,
                         const gb_changed_files *list, gb_error *err)
{
	const size_t prefix_size = strlen(place->path) + (*place->path != '\0');
	const size_t count = list->files.count;
	gb_pager pager;

	GB_TRY(gb_pager_start(&pager, call, PAGE_SIZE, err));
	gb_html(&call->writer, "<h2>%s file%s changed%s%s%s</h2>\n", gb_format_count(count).text,
	        gb_plural(count), prefix_size > 0 ? " in " : "", place->path,
	        place->commit->parent_count > 1 ? ", against the first parent" : "");
	if (list->unread > 0)
		gb_html(&call->writer,
		        "<p class=\"blob\">A file that was renamed and edited is listed as removed and "
		        "added. <a href=\"?renames\">Compare %s files to pair them</a></p>\n",
		        gb_format_count(list->unread).text);
	gb_html(&call->writer, "<ul class=\"changes\">\n");
	for (size_t i = 0, size, together; i < count; i += together) {
		together = count_group(&size, list, i, prefix_size);
		if (count > MOST_UNGROUPED && together >= FEWEST_IN_GROUP) {
			if (gb_pager_next(&pager))
				GB_TRY(write_group(call, place, list->files.items[i].path, size, together));
			continue;
		}
		for (size_t k = i; k < i + together; k++) {
			if (gb_pager_next(&pager))
				write_file(&call->writer, place, &list->files.items[k], prefix_size);
		}
	}
	gb_html(&call->writer, "</ul>\n");
	gb_write_pager(call, &pager);
	return GB_OK;
}

int gb_write_commit_page(gb_route_call *call, const gb_route_place *place, gb_error *err)
{
	const bool wants_renames = gb_request_value(call->request, "renames") != NULL;
	gb_changed_files list = {0};
	int rc;

	if (wants_renames && call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	GB_STEP(gb_commit_describe(place->commit, call->writer.repo, err));
	GB_STEP(gb_changed_files_list(&list, place->commit, err));
	GB_STEP(gb_changed_files_narrow(&list, place->commit, place->path,
	                                wants_renames || list.unread <= MOST_READ, err));
	GB_STEP(gb_object_page_begin(call, place, "Commit", false));
	GB_STEP(write_details(&call->writer, place->commit, err));
	write_links(call, place, &list);
	GB_STEP(write_changes(call, place, &list, err));
	gb_object_page_end(call);
done:
	gb_changed_files_release(&list);
	return rc;
}

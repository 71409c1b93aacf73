/* /+log/REV/PATH: the commits that changed a file or folder, in pages. */
#include "git/file_log.h"
#include "output/commit.h"
#include "serve/routes/object_page.h"

enum {
	PAGE_SIZE = 100
};

static void write_links(const gb_writer *writer, const gb_path_version *version)
{
	gb_link link = {.kind = GB_LINK_DIFF, .commit = &version->commit->id, .path = version->path};

	if (*version->path == '\0')
		return;
	gb_html_link(writer, link, "[diff]");
	link.kind = GB_LINK_BLAME;
	gb_html(writer, " ");
	if (version->entry.kind == GB_ENTRY_FILE)
		gb_html_link(writer, link, "[blame]");
}

static int write_row(const gb_writer *writer, const gb_route_place *place,
                     const gb_path_version *version, gb_error *err)
{
	gb_commit *commit = version->commit;

	gb_html(writer, "<tr><td>");
	GB_TRY(gb_html_commit(writer, commit, err));
	gb_html(writer, "</td><td class=\"subject\">%s", commit->details->subject);
	if (version->entry.kind == GB_ENTRY_ABSENT)
		gb_html(writer, " <span class=\"badge removed\">removed</span>");
	if (strcmp(version->path, place->path) != 0)
		gb_html(writer, " <small class=\"notice\">as %s</small>", version->path);
	gb_html(writer,
	        "</td><td>%s</td><td class=\"nowrap\"><time title=\"%s\">%s</time></td><td "
	        "class=\"nowrap\">",
	        commit->details->author.name, gb_commit_date(commit, GB_DATE_GITILES).text,
	        gb_commit_date(commit, GB_DATE_DAY).text);
	write_links(writer, version);
	gb_html(writer, "</td></tr>\n");
	return GB_OK;
}

/* Reads one commit past the page, to know whether another page follows. */
static int write_rows(gb_route_call *call, const gb_route_place *place, gb_pager *pager,
                      gb_error *err)
{
	gb_path_version version = {place->commit, place->path, place->entry};
	gb_file_log log;
	int rc;

	GB_STEP(gb_file_log_start(&log, version));
	while (pager->count <= pager->start + pager->size) {
		GB_STEP(gb_file_log_next(&version, &log, err));
		if (version.commit == NULL)
			break;
		if (gb_pager_next(pager))
			GB_STEP(write_row(&call->writer, place, &version, err));
	}
done:
	gb_file_log_release(&log);
	return rc;
}

static int answer(gb_route_call *call, gb_error *err)
{
	gb_route_place place;
	gb_pager pager;

	GB_TRY(gb_route_locate(&place, call, err));
	GB_TRY(gb_pager_start(&pager, call, PAGE_SIZE, err));
	if (place.is_change)
		return GB_FAIL(err, GB_ENOTFOUND, "the log takes one revision; leave out the ^!");
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, GB_POOL_BLAME);
	GB_TRY(gb_object_page_begin(call, &place, "Log", false));
	gb_write_path_heading(call, "Log of", &place);
	gb_html(&call->writer, "<p class=\"blob\">The commits that changed it, newest first.<br>");
	GB_TRY(gb_write_views(call, &place, "/+log/", err));
	gb_html(&call->writer, "</p>\n<table class=\"data log\" aria-label=\"Commits\"><tbody>\n");
	GB_TRY(write_rows(call, &place, &pager, err));
	if (pager.count == 0)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no '%s' in %s or before it", place.path,
		               place.revision);
	gb_html(&call->writer, "</tbody></table>\n");
	gb_write_pager(call, &pager);
	gb_object_page_end(call);
	return GB_OK;
}

const gb_web_route gb_log_route = {.prefix = "/+log/", .answer = answer};

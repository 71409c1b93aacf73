/* The start page: the report's views, the documentation sites, and the branches and tags. */
#include "serve/routes/route.h"

#include "assets.h"
#include "commands/report/pages_branch.h"
#include "output/commit.h"
#include "serve/routes/listed_refs.h"
#include "serve/routes/site_search.h"
#include "util/escape.h"
#include "util/portable.h"
#include "util/text.h"

/* Limits of the first look, which must come at once. `?all` has the second kind. */
enum {
	MOST_ROWS = 12,
	MOST_SITES = 8, /* in one row */
	QUICK_BUDGET = 64 << 20
};
#define FULL_BUDGET (UINT64_C(4) << 30)

typedef struct home_page {
	gb_route_call *call;
	const gb_writer *writer;
	bool shows_all;
	gb_tags head; /* none on a branch without commits */
	gb_listed_refs refs;
	const char *pages; /* the ref of --docs, or else the branch of pages; or NULL */
	gb_site_search search;
	gb_found_sites sites;
	size_t site_rows;
	bool has_more_sites; /* or may have */
} home_page;

static const char *report_address(gb_route_call *call, const char *revision)
{
	gb_buf address = {0};
	const char *text;

	gb_buf_puts(&address, "/+report/?rev=");
	gb_put_url_value(&address, revision);
	text = gb_arena_take(&call->arena, &address);
	call->response->body.failed |= text == NULL;
	return text != NULL ? text : "";
}

static void write_card(const home_page *self, const char *address, const char *title,
                       const char *text)
{
	gb_html(self->writer, "<a class=\"card\" href=\"%s\"><strong>%s</strong>%s</a>\n", address,
	        title, text);
}

static void write_views(const home_page *self)
{
	gb_html(self->writer,
	        "<p class=\"lead\">Who made this depend on that, when, and what it costs.</p>\n"
	        "<nav class=\"cards\" aria-label=\"Views\">\n");
	write_card(self, "/+report/#/overview", "Overview",
	           "How heavy the build is, and who made it so");
	write_card(self, "/+report/#/directories", "Directories",
	           "Which folder depends on which, in any release");
	write_card(self, "/+report/#/files", "Files", "What each file includes, and what that costs");
	write_card(self, "/+graph/HEAD/", "Graphs", "Includes and classes, and who added each arrow");
	gb_html(self->writer, "</nav>\n");
}

static bool is_for_pages(const home_page *self, const gb_tag *ref)
{
	return self->pages != NULL && strcmp(ref->name, self->pages) == 0;
}

static void begin_site_table(const home_page *self, const gb_tag *first)
{
	/* The report finds a branch of pages by itself, and else looks in its own range. */
	const bool is_default = self->call->settings->docs != NULL ||
	                        strcmp(first->name, "HEAD") == 0 ||
	                        (self->head.count > 0 && is_for_pages(self, first));

	gb_html(self->writer,
	        "<p class=\"lead\">The Doxygen sites that were committed. In their graphs, point at a "
	        "box or an arrow to learn who caused it. Or see <a href=\"%s#/regenerations\">what "
	        "each regeneration changed</a>.</p>\n<table class=\"data refs\"><thead><tr>"
	        "<th>Revision</th><th>Date</th><th>Sites</th></tr></thead><tbody>\n",
	        is_default ? "/+report/" : report_address(self->call, first->name));
}

static void begin_row(const home_page *self, const gb_tag *ref)
{
	gb_html(self->writer, "<tr><th scope=\"row\">");
	gb_write_ref_names(self->writer, &self->refs, ref);
	gb_html(self->writer, "</th><td class=\"nowrap\">%s</td>",
	        gb_commit_date(ref->commit, GB_DATE_DAY).text);
}

static int write_site_row(home_page *self, const gb_tag *ref, gb_error *err)
{
	const gb_found_sites *sites = &self->sites;
	const size_t shown = self->shows_all ? sites->count : GB_MIN(sites->count, MOST_SITES);

	GB_TRY(gb_commit_describe(ref->commit, self->writer->repo, err));
	if (self->site_rows++ == 0)
		begin_site_table(self, ref);
	begin_row(self, ref);
	gb_html(self->writer, "<td>");
	for (size_t i = 0; i < shown; i++) {
		const gb_found_site *site = &sites->items[sites->count - 1 - i];
		const char *prefix = site->has_home_page ? "/+site/" : "/+/";

		gb_html(self->writer, "<a class=\"site\" href=\"%s%s\">%s%s</a> ",
		        gb_route_address(self->call, prefix, ref->name, site->folder),
		        *site->folder != '\0' ? "/" : "", *site->folder != '\0' ? site->folder : "Open",
		        site->has_home_page ? "" : " (graphs only)");
	}
	if (shown < sites->count)
		gb_html(self->writer, "<a class=\"nowrap\" href=\"/?all#sites\">and %zu more</a>",
		        sites->count - shown);
	gb_html(self->writer, "</td></tr>\n");
	return GB_OK;
}

static int search_refs(home_page *self, const gb_tags *refs, bool for_pages, gb_error *err)
{
	for (size_t i = refs->count; i-- > 0 && !self->has_more_sites;) {
		if (is_for_pages(self, &refs->items[i]) != for_pages)
			continue;
		GB_TRY(gb_site_search_run(&self->sites, &self->search, refs->items[i].commit, err));
		self->has_more_sites = self->search.budget == 0;
		if (self->sites.count > 0 && self->site_rows == MOST_ROWS && !self->shows_all)
			self->has_more_sites = true;
		else if (self->sites.count > 0)
			GB_TRY(write_site_row(self, &refs->items[i], err));
	}
	return GB_OK;
}

/* The likeliest refs come first, since the search may end early. */
static int write_sites(home_page *self, gb_error *err)
{
	const gb_tags *const kinds[] = {&self->head, &self->refs.tags, &self->refs.branches};

	gb_html(self->writer, "<h2 id=\"sites\">Documentation</h2>\n");
	for (size_t i = 0; i < GB_COUNT_OF(kinds); i++)
		GB_TRY(search_refs(self, kinds[i], true, err));
	for (size_t i = 0; i < GB_COUNT_OF(kinds); i++)
		GB_TRY(search_refs(self, kinds[i], false, err));
	if (self->site_rows > 0)
		gb_html(self->writer, "</tbody></table>\n");
	if (self->has_more_sites && self->shows_all)
		gb_html(self->writer, "<p class=\"note notice\">The older revisions were not searched: "
		                      "they hold too many folders.</p>\n");
	else if (self->has_more_sites)
		gb_html(self->writer, "<p>%s<a href=\"/?all#sites\">Search all branches and tags</a></p>\n",
		        self->site_rows == 0
		            ? "A quick look at the newest revisions found no Doxygen site. "
		            : "");
	else if (self->site_rows == 0)
		gb_html(self->writer, "<p>No branch or tag has a Doxygen site. None is needed: the views "
		                      "above read the sources.</p>\n");
	return GB_OK;
}

static int write_ref(const home_page *self, const gb_tag *ref, gb_error *err)
{
	gb_route_call *call = self->call;
	const gb_commit_label label = {
	    .commit = ref->commit, .flags = GB_COMMIT_IN_FULL | GB_COMMIT_BRIEF | GB_COMMIT_AS_PLACE};

	GB_TRY(gb_commit_describe(ref->commit, self->writer->repo, err));
	begin_row(self, ref);
	gb_html(self->writer,
	        "<td class=\"nowrap\">"
	        "<a href=\"%s\">files</a> <a href=\"%s\">graph</a> <a href=\"%s\">log</a> "
	        "<a href=\"%s\">report</a></td><td>",
	        gb_route_address(call, "/+/", ref->name, ""),
	        gb_route_address(call, "/+graph/", ref->name, ""),
	        gb_route_address(call, "/+log/", ref->name, ""), report_address(call, ref->name));
	gb_put_commit(self->writer, GB_AS_HTML, label);
	gb_html(self->writer, "</td></tr>\n");
	return GB_OK;
}

/* `first` has at most one ref, which stands before the others. */
static int write_refs(const home_page *self, const char *title, const gb_tags *first,
                      const gb_tags *refs, gb_error *err)
{
	const size_t shown = self->shows_all ? refs->count : GB_MIN(refs->count, MOST_ROWS);

	if (first->count + refs->count == 0)
		return GB_OK;
	gb_html(self->writer,
	        "<h2 id=\"%s\">%s</h2>\n<table class=\"data refs\"><thead><tr><th>Name</th><th>Date"
	        "</th><th>Browse</th><th>Commit</th></tr></thead><tbody>\n",
	        title, title);
	if (first->count > 0)
		GB_TRY(write_ref(self, &first->items[0], err));
	for (size_t i = 0; i < shown; i++)
		GB_TRY(write_ref(self, &refs->items[refs->count - 1 - i], err));
	gb_html(self->writer, "</tbody></table>\n");
	if (shown < refs->count)
		gb_html(self->writer, "<p><a href=\"/?all#%s\">Show all %s</a></p>\n", title,
		        gb_format_count(refs->count).text);
	return GB_OK;
}

static int list_refs(home_page *self, gb_error *err)
{
	gb_repo *repo = self->writer->repo;
	gb_tag head = {.name = "HEAD"};
	const int rc = gb_revision_resolve(&head.commit, repo, head.name, err);
	gb_tag pages = {.name = self->call->settings->docs};

	GB_TRY(rc == GB_OK ? GB_PUSH(&self->head, head) : rc == GB_ENOTFOUND ? GB_OK : rc);
	if (pages.name == NULL)
		GB_TRY(gb_report_find_pages_branch(&pages, repo, err));
	self->pages = pages.name;
	return gb_listed_refs_read(&self->refs, repo, err);
}

static int write_page(home_page *self, gb_error *err)
{
	static const gb_asset assets[] = {{"home.css", gb_asset_home_css}, {NULL, NULL}};
	const char *title = self->call->settings->title;
	const gb_crumb trail[] = {{title, "/"}, {NULL, NULL}};
	const gb_page page = {.title = title, .trail = trail, .assets = assets};

	GB_TRY(list_refs(self, err));
	gb_html_begin(self->writer, &page);
	gb_html(self->writer, "<h1>%s</h1>\n", title);
	if (self->head.count + self->refs.branches.count + self->refs.tags.count == 0) {
		gb_html(self->writer, "<p>This repository has no commits yet.</p>\n");
	} else {
		if (self->head.count > 0)
			write_views(self);
		GB_TRY(write_sites(self, err));
		GB_TRY(write_refs(self, "Branches", &self->head, &self->refs.branches, err));
		GB_TRY(write_refs(self, "Tags", &(const gb_tags){0}, &self->refs.tags, err));
	}
	gb_html_end(self->writer, &page);
	return GB_OK;
}

static int answer(gb_route_call *call, gb_error *err)
{
	const bool shows_all = gb_request_value(call->request, "all") != NULL;
	home_page self = {
	    .call = call,
	    .writer = &call->writer,
	    .shows_all = shows_all,
	    .search = {.repo = call->session->repo, .budget = shows_all ? FULL_BUDGET : QUICK_BUDGET}};
	int rc;

	/* Browsers ask for it unbidden, and log a failure. */
	if (strcmp(call->rest, "favicon.ico") == 0) {
		call->response->status = 204;
		return GB_OK;
	}
	if (*call->rest != '\0')
		return GB_FAIL(err, GB_ENOTFOUND, "there is no page '%s'", call->request->path);
	if (call->pool == GB_POOL_QUICK)
		return gb_route_pass(call, shows_all ? GB_POOL_BLAME : GB_POOL_START);
	rc = write_page(&self, err);
	GB_RELEASE(&self.head);
	gb_listed_refs_release(&self.refs);
	GB_RELEASE(&self.sites);
	gb_site_search_release(&self.search);
	return rc;
}

const gb_web_route gb_home_route = {.prefix = "/", .answer = answer};

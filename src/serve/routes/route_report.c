/*
 * The report's views. The page comes at once, and asks for its data below data/. Any of these
 * addresses may have `?rev=RANGE` in place of HEAD.
 */
#include "serve/routes/route.h"

#include "commands/report/live.h"
#include "commands/report/page.h"
#include "commands/report/pages_branch.h"
#include "serve/routes/site_search.h"
#include "util/text.h"

#define DATA_FOLDER "data/"

/* report-served.js knows a served page by this. */
static const char waiting[] =
    "<div id=\"waiting\" role=\"status\"><h1>Reading the history</h1>\n"
    "<p class=\"lead\">This takes a few seconds, or some minutes in a very large repository. "
    "The <a href=\"/\">other pages</a> work meanwhile.</p></div>\n"
    "<noscript><style>#waiting { display: none; }</style></noscript>\n";

static const char *value_of(const gb_route_call *call, const char *name, const char *otherwise)
{
	const char *value = gb_request_value(call->request, name);

	return value != NULL && *value != '\0' ? value : otherwise;
}

static void write_without_commits(const gb_writer *writer, const gb_page *page)
{
	gb_html_begin(writer, page);
	gb_html(writer, "<h1>Nothing to report yet</h1>\n<p>The current branch has no commits. Commit "
	                "some C or C++ sources and load this page again, or go to the "
	                "<a href=\"/\">start page</a>.</p>\n");
	gb_html_end(writer, page);
}

static int write_page(gb_route_call *call, const char *spelling, gb_error *err)
{
	const bool is_head = strcmp(spelling, "HEAD") == 0;
	const gb_crumb trail[] = {{call->settings->title, "/"},
	                          {"Report", "#/"},
	                          {is_head ? NULL : spelling, NULL},
	                          {NULL, NULL}};
	const gb_page page = {.title = call->settings->title, .trail = trail};
	gb_range range;
	const int rc = gb_range_parse(&range, call->session->repo, spelling, err);

	if (rc == GB_ENOTFOUND && is_head) {
		write_without_commits(&call->writer, &page);
		return GB_OK;
	}
	GB_TRY(rc);
	gb_write_report_page(&call->writer, page, waiting);
	return GB_OK;
}

typedef struct kept_report {
	gb_live_report *live;
	gb_live_report_options options;
	gb_site_search search; /* holds the names of the sites, and the spelling */
} kept_report;

static void release(void *state)
{
	kept_report *kept = state;

	if (kept == NULL)
		return;
	gb_live_report_free(kept->live);
	GB_RELEASE(&kept->options.sites);
	gb_site_search_release(&kept->search);
	free(kept);
}

static int take_docs(kept_report *kept, gb_range docs, gb_error *err)
{
	gb_found_sites sites = {0};
	int rc;

	kept->options.docs = docs;
	GB_STEP(gb_site_search_run(&sites, &kept->search, docs.tip, err));
	for (size_t i = sites.count; i-- > 0;)
		GB_STEP(GB_PUSH(&kept->options.sites, sites.items[i].folder));
done:
	GB_RELEASE(&sites);
	return rc;
}

/* Those of --docs, or of a pages branch that has a site, or else the range's own. */
static int choose_docs(kept_report *kept, const char *spelling, gb_repo *repo, gb_error *err)
{
	gb_range docs;
	gb_tag branch;

	if (spelling != NULL) {
		GB_TRY(gb_range_resolve(&docs, repo, spelling, err));
		return take_docs(kept, docs, err);
	}
	GB_TRY(gb_report_find_pages_branch(&branch, repo, err));
	if (branch.commit != NULL)
		GB_TRY(take_docs(kept, (gb_range){.tip = branch.commit}, err));
	return kept->options.sites.count > 0 ? GB_OK : take_docs(kept, kept->options.range, err);
}

/* One report is kept. That of another range shares the history which the session has read. */
static int open_report(gb_live_report **out, gb_route_call *call, const char *range, gb_error *err)
{
	gb_repo *repo = call->session->repo;
	kept_report *kept = *call->state;
	int rc = GB_OK;

	if (kept != NULL && strcmp(kept->options.spelling, range) == 0)
		goto done;
	release(kept);
	GB_TRY(GB_ALLOCATED(*call->state = kept = malloc(sizeof *kept)));
	*kept = (kept_report){.options.title = call->settings->title,
	                      .search = {.repo = repo, .budget = GB_SITE_SEARCH_BUDGET}};
	GB_STEP(GB_ALLOCATED(kept->options.spelling = gb_arena_strdup(&kept->search.paths, range)));
	GB_STEP(gb_range_resolve(&kept->options.range, repo, range, err));
	GB_STEP(choose_docs(kept, call->settings->docs, repo, err));
	rc = gb_live_report_open(&kept->live, call->session, &kept->options, err);
done:
	*out = kept->live;
	if (rc < 0) {
		release(kept);
		*call->state = NULL;
	}
	return rc;
}

static int write_data(gb_route_call *call, const char *range, gb_error *err)
{
	gb_report_part part = {.name = call->rest + strlen(DATA_FOLDER),
	                       .kind = value_of(call, "kind", ""),
	                       .subject = value_of(call, "subject", ""),
	                       .is_whole = value_of(call, "whole", NULL) != NULL};
	gb_live_report *live;
	uint64_t number;

	if (!gb_parse_count(&number, value_of(call, "number", "0")) || number > UINT32_MAX)
		return GB_FAIL(err, GB_EINVALID, "'number' must be a count, such as 0");
	part.number = (size_t)number;
	GB_TRY(open_report(&live, call, range, err));
	gb_response_set(call->response, "Content-Type", "application/json");
	return gb_live_report_write(&call->writer, live, &part, err);
}

static int write_figures(gb_route_call *call, const char *range, gb_error *err)
{
	gb_live_report *live;

	GB_TRY(open_report(&live, call, range, err));
	gb_response_set(call->response, "Content-Type", "text/csv; charset=utf-8");
	return gb_live_report_write_csv(&call->writer, live, err);
}

static int answer(gb_route_call *call, gb_error *err)
{
	const char *spelling = value_of(call, "rev", "HEAD");
	const bool is_data = gb_starts_with(call->rest, DATA_FOLDER);
	gb_range range;

	if (*call->rest == '\0')
		return write_page(call, spelling, err);
	if (!is_data && strcmp(call->rest, "drift.csv") != 0)
		return GB_FAIL(err, GB_ENOTFOUND, "there is no page '%s'", call->request->path);
	if (call->pool != GB_POOL_QUICK)
		return is_data ? write_data(call, spelling, err) : write_figures(call, spelling, err);
	GB_TRY(gb_range_parse(&range, call->session->repo, spelling, err));
	return gb_route_pass(call, GB_POOL_REPORT);
}

const gb_web_route gb_report_route = {.prefix = "/+report/",
                                      .answer = answer,
                                      .release = release,
                                      .preload = "/+report/" DATA_FOLDER "overview"};

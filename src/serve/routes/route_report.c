/*
 * The report's views. The page comes at once, and asks for its data below data/. Any of these
 * addresses may have `?rev=RANGE` in place of HEAD.
 */
#include "serve/routes/route.h"

#include "commands/report/live.h"
#include "commands/report/page.h"
#include "git/revision.h"
#include "util/text.h"

#define DATA_FOLDER "data/"

/* report-served.js knows a served page by this. */
static const char waiting[] =
    "<div id=\"waiting\" role=\"status\"><h1>Reading the history</h1>\n"
    "<p class=\"lead\">This takes a few seconds, or some minutes in a very large repository. "
    "The <a href=\"/\">other pages</a> work meanwhile.</p></div>\n";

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

static void release(void *state)
{
	gb_live_report_free(state);
}

/* One report is kept. That of another range shares the history which the session has read. */
static int open_report(gb_route_call *call, const char *range, gb_error *err)
{
	const gb_live_report_options options = {
	    .title = call->settings->title, .range = range, .docs = call->settings->docs};
	gb_live_report *live = *call->state;
	int rc;

	if (live != NULL && strcmp(gb_live_report_range(live), range) == 0)
		return GB_OK;
	gb_live_report_free(live);
	rc = gb_live_report_open(&live, call->session, &options, err);
	if (rc < 0)
		gb_live_report_free(live);
	*call->state = rc < 0 ? NULL : live;
	return rc;
}

static int write_data(gb_route_call *call, const char *range, gb_error *err)
{
	gb_report_part part = {.name = call->rest + strlen(DATA_FOLDER),
	                       .kind = value_of(call, "kind", ""),
	                       .subject = value_of(call, "subject", "")};
	uint64_t number;

	if (!gb_parse_count(&number, value_of(call, "number", "0")) || number > UINT32_MAX)
		return GB_FAIL(err, GB_EINVALID, "'number' must be a count, such as 0");
	part.number = (size_t)number;
	GB_TRY(open_report(call, range, err));
	gb_response_set(call->response, "Content-Type", "application/json");
	return gb_live_report_write(&call->writer, *call->state, &part, err);
}

static int write_figures(gb_route_call *call, const char *range, gb_error *err)
{
	GB_TRY(open_report(call, range, err));
	gb_response_set(call->response, "Content-Type", "text/csv; charset=utf-8");
	return gb_live_report_write_csv(&call->writer, *call->state, err);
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

const gb_route gb_report_route = {.prefix = "/+report/",
                                  .answer = answer,
                                  .release = release,
                                  .preload = "/+report/" DATA_FOLDER "overview"};

#include "cli/graph_range.h"

#include "cli/forge.h"
#include "cli/options.h"
#include "cli/source_options.h"
#include "commands/graph/series_output.h"
#include "util/text.h"

static int check_options(const cli_invocation *call, gb_error *err)
{
	if (call->output_path == NULL)
		return CLI_FAIL_USAGE(call, err, "%s gives many pictures and needs a folder: -o DIR",
		                      cli_flag(call, "tags") ? "--tags" : "a range");
	if (cli_given(call, "format") && !cli_is_choice("svg|map|png", call->format))
		return CLI_FAIL_USAGE(call, err, "a range is drawn as svg, map and png, not as %s",
		                      call->format);
	if (cli_flag(call, "blame") || cli_flag(call, "unresolved"))
		return CLI_FAIL_USAGE(call, err, "--%s takes one revision, not a range",
		                      cli_flag(call, "blame") ? "blame" : "unresolved");
	return gb_series_check_folder(call->output_path, err);
}

/* A path that the newest revision lacks may still have existed: `*complaint` waits for that. */
static int check_paths(int *verdict, gb_error *complaint, cli_invocation *call,
                       cli_graph_request *request, gb_sources *sources, const gb_commit *tip,
                       gb_error *err)
{
	gb_graph *files;

	GB_TRY(gb_sources_graph(&files, sources, tip, err));
	*verdict = cli_check_graph_paths(request, call, files, sources, tip, complaint);
	gb_graph_free(files);
	return GB_OK;
}

static int report_failures(const cli_invocation *call, const gb_series *series, gb_error *err)
{
	size_t failed = 0;

	for (size_t i = series->frames.count; i-- > 0;) {
		const gb_frame *frame = &series->frames.items[i];

		if (frame->failure == NULL)
			continue;
		gb_warn(&call->runtime, "%s: %s", frame->name != NULL ? frame->name : "start",
		        frame->failure);
		failed++;
	}
	if (failed == 0)
		return GB_OK;
	return GB_FAIL(err, GB_EDRAW,
	               "cannot draw %zu picture%s; the rest are written; try a lower --max-nodes",
	               failed, gb_plural(failed));
}

int cli_graph_range(cli_invocation *call, cli_graph_request *request, gb_range range, gb_error *err)
{
	gb_series_query evolution = {
	    .range = range, .by_tags = cli_flag(call, "tags"), .query = &request->query};
	gb_series series = {.writer = &call->writer,
	                    .range_name = request->revision,
	                    .max_nodes = request->max_nodes,
	                    .time_limit = request->time_limit,
	                    .png = cli_format_is(call, "png")};
	gb_sources *sources = NULL;
	gb_timeline *timeline = NULL;
	gb_folder folder = {0};
	gb_error complaint = {{0}};
	int verdict;
	int rc;

	GB_STEP(check_options(call, err));
	GB_STEP(cli_load_links(call, err));
	GB_STEP(cli_open_sources(&sources, call, range.tip, err));
	GB_STEP(check_paths(&verdict, &complaint, call, request, sources, range.tip, err));
	GB_STEP(gb_timeline_new(&timeline, sources));
	GB_STEP(gb_series_draw(&series, timeline, &evolution, err));
	if (verdict < 0 && series.frames.count == 1 && series.frames.items[0].nodes == 0) {
		*err = complaint;
		GB_STEP(verdict);
	}
	GB_STEP(gb_folder_open(&folder, call->output_path, err));
	GB_STEP(gb_series_write(&series, &request->query, &folder, err));
	GB_STEP(gb_write_series_text(&series, call->output_path, err));
	call->output_path = NULL;
	rc = report_failures(call, &series, err);
done:
	gb_folder_close(&folder);
	gb_series_release(&series);
	gb_timeline_free(timeline);
	gb_sources_free(sources);
	return rc;
}

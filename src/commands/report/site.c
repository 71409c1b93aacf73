#include "commands/report/site.h"

#include "assets.h"
#include "commands/drift/output.h"

/* In the order of loading. */
static const gb_asset assets[] = {{"report.css", gb_asset_report_css},
                                  {"report-data.js", gb_asset_report_data_js},
                                  {"report-dom.js", gb_asset_report_dom_js},
                                  {"report-parts.js", gb_asset_report_parts_js},
                                  {"report-chart.js", gb_asset_report_chart_js},
                                  {"report-picture.js", gb_asset_report_picture_js},
                                  {"report-sketch.js", gb_asset_report_sketch_js},
                                  {"report-overview.js", gb_asset_report_overview_js},
                                  {"report-commit.js", gb_asset_report_commit_js},
                                  {"report-search.js", gb_asset_report_search_js},
                                  {"report-file.js", gb_asset_report_file_js},
                                  {"report-rollup.js", gb_asset_report_rollup_js},
                                  {"report-directories.js", gb_asset_report_directories_js},
                                  {"report-generated.js", gb_asset_report_generated_js},
                                  {"report-main.js", gb_asset_report_main_js},
                                  {NULL, NULL}};

static int write_page_and_figures(const gb_report_site *site, gb_error *err)
{
	const gb_crumb trail[] = {{site->report->title, "#/"}, {NULL, NULL}};
	const gb_page page = {
	    .title = site->report->title, .trail = trail, .assets = assets, .asset_folder = "assets/"};
	gb_buf text = {0};
	const gb_writer writer = {.out = &text, .repo = site->writer->repo};
	int rc;

	GB_STEP(gb_write_drift_csv(&writer, site->report->drift,
	                           (gb_drift_view){.sections = GB_DRIFT_EVERYTHING}, err));
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_folder_write(site->folder, "drift.csv", text.data, text.size, err));
	gb_buf_truncate(&text, 0);
	gb_html_begin(&writer, &page);
	gb_buf_puts(&text, gb_asset_report_html);
	gb_html_end(&writer, &page);
	GB_STEP(gb_buf_status(&text));
	GB_STEP(gb_folder_write(site->folder, "index.html", text.data, text.size, err));
	rc = gb_html_write_assets(site->folder, page.asset_folder, assets, err);
done:
	gb_buf_release(&text);
	return rc;
}

int gb_write_report(const gb_writer *writer, const gb_report *report, const char *path,
                    gb_error *err)
{
	gb_report_draft draft;
	gb_report_site site = {.report = report, .writer = writer, .folder = &draft.folder};
	gb_graph *all_stops = NULL;
	int rc;

	GB_STEP(gb_report_draft_open(&draft, path, err));
	GB_STEP(gb_report_write_history(&site, err));
	GB_STEP(gb_report_write_files(&site, err));
	GB_STEP(gb_report_write_directories(&all_stops, &site, err));
	GB_STEP(gb_report_write_pictures(&site, all_stops, err));
	GB_STEP(gb_report_write_generated(&site, err));
	GB_STEP(gb_report_write_overview(&site, err));
	GB_STEP(gb_report_write_lists(&site, err));
	GB_STEP(write_page_and_figures(&site, err));
	rc = gb_report_draft_publish(&draft, err);
done:
	gb_report_draft_close(&draft);
	gb_graph_free(all_stops);
	gb_table_release(&site.names);
	gb_table_release(&site.commit_ids);
	GB_RELEASE(&site.commits);
	return rc;
}

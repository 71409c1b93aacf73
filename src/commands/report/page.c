#include "commands/report/page.h"

#include "assets.h"
#include "output/picture.h"

/* In the order of loading. */
const gb_asset gb_report_assets[] = {GB_PICTURE_ASSETS,
                                     {"table.css", gb_asset_table_css},
                                     {"report.css", gb_asset_report_css},
                                     {"report-dom.js", gb_asset_report_dom_js},
                                     {"report-served.js", gb_asset_report_served_js},
                                     {"report-data.js", gb_asset_report_data_js},
                                     {"report-address.js", gb_asset_report_address_js},
                                     {"report-lists.js", gb_asset_report_lists_js},
                                     {"report-parts.js", gb_asset_report_parts_js},
                                     {"report-weight.js", gb_asset_report_weight_js},
                                     {"report-chart.js", gb_asset_report_chart_js},
                                     {"report-picture.js", gb_asset_report_picture_js},
                                     {"report-sketch.js", gb_asset_report_sketch_js},
                                     {"report-verdict.js", gb_asset_report_verdict_js},
                                     {"report-overview.js", gb_asset_report_overview_js},
                                     {"report-commit.js", gb_asset_report_commit_js},
                                     {"report-search.js", gb_asset_report_search_js},
                                     {"report-file.js", gb_asset_report_file_js},
                                     {"report-rollup.js", gb_asset_report_rollup_js},
                                     {"report-directories.js", gb_asset_report_directories_js},
                                     {"report-generated.js", gb_asset_report_generated_js},
                                     {"report-main.js", gb_asset_report_main_js},
                                     {NULL, NULL}};

void gb_write_report_page(const gb_writer *writer, gb_page page, const char *notice)
{
	page.assets = gb_report_assets;
	gb_html_begin(writer, &page);
	gb_buf_puts(writer->out, gb_asset_report_html);
	gb_buf_puts(writer->out, notice);
	gb_html_end(writer, &page);
}

/* The one page that shows all of a report's views. */
#ifndef GB_COMMANDS_REPORT_PAGE_H
#define GB_COMMANDS_REPORT_PAGE_H

#include "output/html.h"

extern const gb_asset gb_report_assets[];

/* The assets are set for you. `notice` is markup that ends the page, or "". */
void gb_write_report_page(const gb_writer *writer, gb_page page, const char *notice);

#endif

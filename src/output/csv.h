/* Cells of comma-separated values, as RFC 4180 quotes them. */
#ifndef GB_OUTPUT_CSV_H
#define GB_OUTPUT_CSV_H

#include "util/buf.h"

/* Text that a spreadsheet would take for a formula gets an apostrophe before it. */
void gb_put_csv_cell(gb_buf *out, const char *text);

#endif

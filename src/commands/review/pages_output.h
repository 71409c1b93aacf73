/* The part of a review that is about pages and other files, in each format. */
#ifndef GB_COMMANDS_REVIEW_PAGES_OUTPUT_H
#define GB_COMMANDS_REVIEW_PAGES_OUTPUT_H

#include "commands/review/pages.h"
#include "output/document.h"
#include "output/json.h"

/* `most` is how many pages each list shows, or SIZE_MAX. Adds nothing if only graphs differ. */
int gb_doc_add_pages(gb_document *doc, const gb_page_review *review, size_t most);
/* Sets "pages" and "files". */
void gb_json_add_pages(gb_json *json, const gb_page_review *review);

#endif

/*
 * What one of Doxygen's HTML pages says, without what changes for no reason: its header and footer,
 * links and anchors, line numbers, tooltips, graphs and markup. Each step takes several times as
 * long as the one before, so a caller stops once two versions of a page are equal.
 *
 * The functions fail only with GB_ENOMEM, and any thread may call them.
 */
#ifndef GB_DOXYGEN_PAGE_TEXT_H
#define GB_DOXYGEN_PAGE_TEXT_H

#include "util/buf.h"

/* Start one at {0}. It can be used again for another page. */
typedef struct gb_page_text {
	const char *problem; /* what the file is, if it is no readable page; else NULL */
	char doxygen[16];    /* the version that wrote it, or "" */
	gb_buf title;        /* as HTML, without the project's name */
	const char *start;   /* of what lies between its header and its footer */
	const char *end;
	gb_buf decoded;

	gb_buf body;  /* as plainer HTML */
	gb_buf lines; /* in UTF-8, with single spaces; each ends in a line feed, and none is empty */
} gb_page_text;

/* Finds the parts of the page. Borrows `bytes`. */
int gb_page_text_open(gb_page_text *page, const char *bytes, size_t size);
/* Sets `body`. */
int gb_page_text_simplify(gb_page_text *page);
/*
 * The same for two versions of a page, but leaves out the rows, paragraphs and lines of listings
 * that both have, wherever they stand. Returns 1 if the pages are known to say the same.
 */
int gb_page_text_simplify_differences(gb_page_text pages[2]);
/*
 * Sets `lines` from `body`, and perhaps `problem`. With `any_version`, they also lack what one
 * version of Doxygen words or finds otherwise than another.
 */
int gb_page_text_parse(gb_page_text *page, bool any_version);
void gb_page_text_release(gb_page_text *page);

#endif

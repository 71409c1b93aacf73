/*
 * The shell that all pages share. Its look is assets/page.css, which lists the classes to use.
 * A page loads nothing from another site, and its content security policy holds it to that.
 */
#ifndef GB_OUTPUT_HTML_H
#define GB_OUTPUT_HTML_H

#include "output/links.h"
#include "output/writer.h"
#include "util/file.h"

/* A file of assets/: {"page.css", gb_asset_page_css}. A NULL name ends a list. */
typedef struct gb_asset {
	const char *name; /* ends in .css or .js */
	const char *text;
} gb_asset;

/* A step of the trail at the top of a page. A NULL label ends a list. */
typedef struct gb_crumb {
	const char *label;
	const char *href; /* a relative URL, or NULL */
} gb_crumb;

typedef struct gb_page {
	const char *title;
	const gb_crumb *trail;  /* or NULL */
	const gb_asset *assets; /* beside page.css; or NULL */
	/*
	 * NULL for a page that stands alone: it then holds its assets. Otherwise the URL of the folder
	 * that gb_html_write_assets() filled, such as "" or "../assets/".
	 */
	const char *asset_folder;
	bool wide; /* the whole window, not a column */
} gb_page;

/* Everything up to and including <main>, and everything from </main> on. Scripts run at the end. */
void gb_html_begin(const gb_writer *writer, const gb_page *page);
void gb_html_end(const gb_writer *writer, const gb_page *page);

/* Writes page.css and `assets` (or NULL) with `prefix`, such as "" or "assets/", before each name.
 */
int gb_html_write_assets(const gb_folder *folder, const char *prefix, const gb_asset *assets,
                         gb_error *err);

/*
 * printf for markup. Every %s is escaped as text or a quoted attribute; %u takes an unsigned and
 * %zu a size_t. There are no other conversions but %%.
 */
void gb_html(const gb_writer *writer, const char *format, ...) GB_PRINTF(2, 3);

/* `label` as a link to the forge, or as plain text if none is known. */
void gb_html_link(const gb_writer *writer, gb_link link, const char *label);
void gb_put_base64(gb_buf *out, const char *bytes, size_t size);
/* An <img> that holds the picture. In an <img>, no script of an SVG runs and nothing is loaded. */
void gb_html_inline_svg(const gb_writer *writer, const char *svg, size_t size,
                        const char *description);
/* The same for a file of any picture format. `attributes` is markup, or "". */
void gb_html_inline_image(const gb_writer *writer, const char *path, const char *bytes, size_t size,
                          const char *attributes);

#endif

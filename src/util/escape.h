/*
 * One escaper for each place that a repository's text can land in. Every one yields valid UTF-8
 * and shows control and text-direction characters as \xNN or \uNNNN instead of passing them on.
 */
#ifndef GB_UTIL_ESCAPE_H
#define GB_UTIL_ESCAPE_H

#include "util/buf.h"

#include <stdint.h>

typedef enum gb_escape_context {
	GB_ESCAPE_TERMINAL,      /* a name or message */
	GB_ESCAPE_TERMINAL_LINE, /* a line of a file: tabs stay */
	GB_ESCAPE_XML,           /* text or a quoted attribute in XML and HTML; tabs stay */
	GB_ESCAPE_MARKDOWN,      /* running text or a table cell; no mention or link can form */
	GB_ESCAPE_URL_PATH       /* percent-encoding that keeps `/` and `+` */
} gb_escape_context;

void gb_escape(gb_buf *out, gb_escape_context context, const char *bytes, size_t size);

/* Shorthands for NUL-terminated text. */
void gb_put_terminal(gb_buf *out, const char *text);
void gb_put_xml(gb_buf *out, const char *text);
void gb_put_markdown(gb_buf *out, const char *text);
void gb_put_url_path(gb_buf *out, const char *text);
/* For a value in a query, where a plus would be a space. */
void gb_put_url_value(gb_buf *out, const char *text);

/* A whole code span, backticks included. Not for table cells, where `|` would still split. */
void gb_put_markdown_code(gb_buf *out, const char *text);

/* Two texts as one path, quoted as git does if it has an unusual byte or, if asked, one past ASCII.
 */
void gb_put_git_path(gb_buf *out, const char *prefix, const char *path, bool quotes_high_bytes);

/* Whether a terminal or page could act on the character instead of showing it. */
bool gb_is_control(uint32_t character);

#endif

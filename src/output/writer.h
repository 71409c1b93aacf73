/* What every writer is given, and the pieces of terminal text that they share. */
#ifndef GB_OUTPUT_WRITER_H
#define GB_OUTPUT_WRITER_H

#include "git/commit.h"
#include "util/buf.h"

typedef struct gb_writer {
	gb_buf *out;
	gb_repo *repo;                /* to describe commits; NULL outside a repository */
	const struct gb_links *links; /* NULL if no forge is known */
	bool color;
	const struct gb_links *source_links; /* likewise, for commits of another repository */
} gb_writer;

typedef enum gb_text_format {
	GB_AS_TEXT,
	GB_AS_MARKDOWN,
	GB_AS_HTML
} gb_text_format;

/* Appends `text` so that it stays text in that format. */
void gb_put_escaped(gb_buf *out, gb_text_format format, const char *text);

typedef enum gb_style {
	GB_STYLE_PLAIN,
	GB_STYLE_HEADING,
	GB_STYLE_COMMIT,
	GB_STYLE_ADDED,
	GB_STYLE_REMOVED,
	GB_STYLE_NOTICE,
	GB_STYLE_FAINT
} gb_style;

/* Switches the colour, if colour is on. GB_STYLE_PLAIN ends it. */
void gb_write_style(const gb_writer *writer, gb_style style);
/* Formats, escapes the result for a terminal and colours it. So newlines go in separately. */
void gb_write(const gb_writer *writer, gb_style style, const char *format, ...) GB_PRINTF(3, 4);
/* The same, and ends the line. */
void gb_write_line(const gb_writer *writer, gb_style style, const char *format, ...)
    GB_PRINTF(3, 4);

typedef struct gb_number_text {
	char text[32];
} gb_number_text;

/* 12,345 */
gb_number_text gb_format_count(uint64_t count);
/* 1.2 MB */
gb_number_text gb_format_bytes(uint64_t bytes);

#endif

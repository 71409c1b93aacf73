/* What the writers of blame share. */
#ifndef GB_COMMANDS_BLAME_COMMON_H
#define GB_COMMANDS_BLAME_COMMON_H

#include "commands/blame/authorship.h"
#include "output/commit.h"
#include "util/buf.h"
#include "util/escape.h"

enum {
	GB_SHOWN_CAUSES = 3 /* of one change, where not all fit */
};

/* The regions by meaning if there are meanings, else by line. NULL for a file that was skipped. */
const gb_blame_regions *gb_shown_regions(const gb_authorship *blame, size_t file);

/* "was 219; since 871448e 2017-05-04", or as much of that as there is to say. Not escaped. */
void gb_put_meaning_history(gb_buf *out, const gb_meaning *meaning);
/* "+ a.h:12 -> b.h", without colour. */
void gb_put_cause(gb_buf *out, const gb_cause *cause);

/* A file's lines for reading: decoded, and without their line endings. */
typedef struct gb_shown_text {
	gb_buf decoded;
	gb_lines lines;
} gb_shown_text;

/* Release `out` also after a failure. */
int gb_shown_text_read(gb_shown_text *out, const gb_blame_file *file);
/* `line` counts from 1. */
void gb_put_shown_line(gb_buf *out, gb_escape_context context, const gb_shown_text *text,
                       uint32_t line);
void gb_shown_text_release(gb_shown_text *text);

#endif

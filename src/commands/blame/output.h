/* Writers of blame. With meanings, all but the page show those instead of the lines' commits. */
#ifndef GB_COMMANDS_BLAME_OUTPUT_H
#define GB_COMMANDS_BLAME_OUTPUT_H

#include "commands/blame/earlier_lines.h"
#include "output/commit.h"
#include "output/html.h"
#include "output/writer.h"
#include "util/buf.h"
#include "util/escape.h"

/* git's blame.markIgnoredLines and blame.markUnblamableLines: the region flags to mark. */
int gb_write_blame_text(const gb_writer *writer, const gb_authorship *blame, uint32_t marked_flags);
int gb_write_blame_json(const gb_writer *writer, const gb_authorship *blame, gb_error *err);
/* Of the first file. */
int gb_write_blame_gitiles_json(const gb_writer *writer, const gb_authorship *blame);

typedef struct gb_porcelain_options {
	bool every_line; /* --line-porcelain */
	bool escape;     /* for a terminal; otherwise the bytes are git's */
	bool show_root;  /* git's blame.showRoot */
	bool quote_path; /* git's core.quotePath */
	uint32_t marks;  /* as for the text */
} gb_porcelain_options;

int gb_write_blame_porcelain(const gb_writer *writer, const gb_authorship *blame,
                             const gb_porcelain_options *options);

/* One page that stands alone, with every file. */
int gb_write_blame_html(const gb_writer *writer, const gb_authorship *blame, gb_error *err);

/* The Gitiles blame page, in the pieces that `annotate` uses too. */

extern const gb_asset gb_blame_assets[];

typedef struct gb_blame_section {
	const gb_authorship *blame;
	size_t file;
	const char *anchor_prefix;  /* before a line's number in its anchor */
	const char *picture_href;   /* of a picture to show instead of the committed one; or NULL */
	const gb_buf *picture_copy; /* its text, if that is an SVG of another size; or NULL */
	const gb_crumb *links;      /* more for the line of links; or NULL */
	/* Of a served page, whose links keep the line and the view; else NULL. */
	const gb_earlier_lines *earlier;
} gb_blame_section;

/* `words` say which view of the path it is: "Blame of". */
void gb_write_file_heading(const gb_writer *writer, const char *words, const char *path);
/* The switch between the two attributions. It acts on the sections that follow it. */
void gb_write_blame_switch(const gb_writer *writer);
/* A file's links, picture and table. */
int gb_write_blame_section(const gb_writer *writer, const gb_blame_section *section, gb_error *err);

/* A link to a page of `serve` that opens at link.line, and by line if that is asked for. */
void gb_write_served_link(const gb_writer *writer, gb_link link, bool by_line, const char *label);
/* Each after a space. */
void gb_write_more_links(const gb_writer *writer, const gb_crumb *links);

/* What the writers share. */

enum {
	GB_SHOWN_CAUSES = 3 /* of one change, where not all fit */
};

/* The regions by meaning if there are meanings, else by line. NULL for a file that was skipped. */
const gb_blame_regions *gb_shown_regions(const gb_authorship *blame, size_t file);

/* "was 219; since 871448e 2017-05-04", or as much of that as there is to say. Not escaped. */
void gb_put_meaning_history(gb_buf *out, const gb_meaning *meaning);
#define GB_SOURCES_DATED " (sources guessed by date)"
/* "+ a.h:12 -> b.h", without colour. */
void gb_put_cause(gb_buf *out, const gb_cause *cause);
/* The same as markup, with a link to the line. `briefly` leaves out the folders. */
void gb_html_cause(const gb_writer *writer, const gb_cause *cause, bool briefly);

/* A file's lines for reading: decoded, and without their line endings. */
typedef struct gb_shown_text {
	gb_buf decoded;
	gb_lines lines;
} gb_shown_text;

/* Release `out` also after a failure. */
int gb_shown_text_read(gb_shown_text *out, const gb_object *content);
/* `line` counts from 1. */
void gb_put_shown_line(gb_buf *out, gb_escape_context context, const gb_shown_text *text,
                       uint32_t line);
/* The cells of a line's number and text, which end its row in a table.blame. */
void gb_write_line_cells(const gb_writer *writer, const char *anchor_prefix,
                         const gb_shown_text *text, uint32_t line);
void gb_shown_text_release(gb_shown_text *text);

#endif

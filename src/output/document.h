/*
 * A result for a reader, built once and rendered as terminal text, Markdown or HTML.
 *
 * A document is a flat list of blocks, and each block is a run of spans. An item is nested in the
 * nearest one before it that has a smaller indent. Only the renderers escape. So
 *
 *   gb_doc_heading(doc, 3, "Changes");
 *   gb_doc_item(doc, 0, GB_STYLE_PLAIN, "`%s`", "a.h");
 *   gb_doc_signed_item(doc, 2, '+');
 *   gb_doc_add(doc, GB_STYLE_ADDED, "`%s` -> `%s`", "a.h", "<map>");
 *
 * gives    Changes              and    ### Changes
 *          a.h
 *            + a.h -> <map>            - `a.h`
 *                                        - added `a.h` → `<map>`
 *
 * In a format, `backticks` enclose code and " -> " is an arrow. %s is text, in which neither means
 * anything; %u is a plain number, and %zu a count such as 12,345. There is no other conversion.
 * A style is a colour in text and a class in HTML; Markdown has none.
 *
 * A failure is remembered, so a writer adds freely and gets it from gb_doc_finish().
 */
#ifndef GB_OUTPUT_DOCUMENT_H
#define GB_OUTPUT_DOCUMENT_H

#include "output/commit.h"
#include "output/links.h"

typedef enum gb_block_kind {
	GB_BLOCK_HEADING,   /* in text, after an empty line */
	GB_BLOCK_PARAGRAPH, /* in text, one line */
	GB_BLOCK_GAP,       /* an empty line in text; elsewhere it only ends a list */
	GB_BLOCK_ITEM,      /* of a list; in text, an indented line */
	GB_BLOCK_BULLET,    /* an item of prose; in text, wrapped after a dash */
	GB_BLOCK_ROW        /* of a table; outside text, the first one is the head */
} gb_block_kind;

/* Whether a reader can hide the items under a heading or, in HTML, under an item. */
typedef enum gb_fold_state {
	GB_FOLD_NONE,
	GB_FOLD_OPEN,
	GB_FOLD_CLOSED
} gb_fold_state;

typedef struct gb_block {
	gb_block_kind kind;
	unsigned level; /* of a heading; else the indent, in columns */
	gb_fold_state fold;
	bool optional; /* dropped unless a list or table follows */
	size_t first_span;
} gb_block;

typedef enum gb_span_kind {
	GB_SPAN_TEXT,
	GB_SPAN_CODE,
	GB_SPAN_ARROW,
	GB_SPAN_SIGN,
	GB_SPAN_PADDING,
	GB_SPAN_CELL,
	GB_SPAN_COMMIT
} gb_span_kind;

typedef struct gb_span {
	gb_span_kind kind;
	gb_style style;
	int width; /* of padding or a cell */
	const char *text;
	const char *url; /* or NULL */
	gb_commit_label label;
} gb_span;

enum {
	GB_DOC_MOST_NESTING = 8
};

/* Start one as {.writer = writer, .format = format}. */
typedef struct gb_document {
	const gb_writer *writer;
	gb_text_format format;

	/* What is not rendered yet. */
	GB_ARRAY(gb_block) blocks;
	GB_ARRAY(gb_span) spans;
	gb_arena strings;

	/* What the renderer has opened and must close. */
	gb_block items[GB_DOC_MOST_NESTING];
	size_t depth;
	bool in_fold;
	bool in_table;

	int rc;
	gb_error err;
} gb_document;

/* Renders to the writer and releases the document. A failure in `rc` is passed on. */
int gb_doc_finish(gb_document *doc, int rc, gb_error *err);
/* Releases a document that was built only to be measured. */
void gb_doc_discard(gb_document *doc);
/* Renders the blocks so far, of which the last must be complete. */
void gb_doc_flush(gb_document *doc);

static inline bool gb_doc_is_text(const gb_document *doc)
{
	return doc->format == GB_AS_TEXT;
}

static inline bool gb_doc_line_is_empty(const gb_document *doc)
{
	return doc->blocks.count == 0 ||
	       doc->blocks.items[doc->blocks.count - 1].first_span == doc->spans.count;
}

/* These start a block. */
void gb_doc_begin(gb_document *doc, gb_block block);
void gb_doc_heading(gb_document *doc, unsigned level, const char *format, ...) GB_PRINTF(3, 4);
/* A heading that is dropped unless a list or table follows. */
void gb_doc_section(gb_document *doc, unsigned level, const char *format, ...) GB_PRINTF(3, 4);
void gb_doc_paragraph(gb_document *doc, gb_style style, const char *format, ...) GB_PRINTF(3, 4);
void gb_doc_gap(gb_document *doc);
void gb_doc_item(gb_document *doc, unsigned indent, gb_style style, const char *format, ...)
    GB_PRINTF(4, 5);
/* An item that starts with '+', '-', '~' or '?'. Outside text, the first two become words. */
void gb_doc_signed_item(gb_document *doc, unsigned indent, char sign);
/* The item "and 5 more", if `count` is above `shown`. Returns whether it is. */
bool gb_doc_more(gb_document *doc, unsigned indent, size_t count, size_t shown);

/* These add to the last block. */
void gb_doc_add(gb_document *doc, gb_style style, const char *format, ...) GB_PRINTF(3, 4);
/* Spaces that line up text, and are left out elsewhere. */
void gb_doc_pad(gb_document *doc, size_t columns);
/* `width` is as in printf: negative to align left, and the least that the cell takes in text. */
void gb_doc_cell(gb_document *doc, int width, gb_style style, const char *text);
/* The parts of a gb_commit_label. */
void gb_doc_commit(gb_document *doc, gb_commit *commit, gb_commit *merge, unsigned flags);
/* The commit behind what came before: after two spaces in text, else in brackets. NULL adds none.
 */
void gb_doc_credit(gb_document *doc, gb_commit *commit);
/* By how many columns the last block, as text, is too wide for a terminal. */
size_t gb_doc_excess(gb_document *doc);
/* Narrows it as far as it can: cuts its brief commit's subject, or else the start of its paths. */
void gb_doc_fit(gb_document *doc);
/* Makes a link of the last span; outside text, and to the forge only if one is known. */
void gb_doc_link(gb_document *doc, gb_link link);
void gb_doc_link_within(gb_document *doc, const char *prefix, unsigned number);

#endif

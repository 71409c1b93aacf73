/* The pieces that Markdown writers share. None ends its line unless it says so. */
#ifndef GB_OUTPUT_MARKDOWN_H
#define GB_OUTPUT_MARKDOWN_H

#include "graph/graph.h"
#include "output/writer.h"

/* Parts what follows from what came before with one empty line, unless nothing came before. */
void gb_markdown_break(const gb_writer *writer);
/* A whole heading with empty lines around it. The formatted text is escaped. */
void gb_markdown_heading(const gb_writer *writer, unsigned level, const char *format, ...)
    GB_PRINTF(3, 4);

/* " ([1a2b3c4d](link) by Author)", or nothing for NULL. Marks a shallow boundary. */
int gb_markdown_credit(const gb_writer *writer, gb_commit *commit, gb_error *err);

/* "`from` → `to`", then its count or "(conditional)" where they apply. Not for table cells. */
void gb_markdown_edge(const gb_writer *writer, const gb_dependency *edge);
/* A whole bullet for each of the first `most` edges, with its commit; then "and N more". */
int gb_markdown_edges(const gb_writer *writer, const gb_dependency *edges, size_t count,
                      size_t most, gb_error *err);
/* The whole bullet "- and N more", if `count` is above `shown`. */
void gb_markdown_more(const gb_writer *writer, size_t count, size_t shown);

/* A folded block. The formatted summary is escaped. */
void gb_markdown_details_start(const gb_writer *writer, const char *format, ...) GB_PRINTF(2, 3);
void gb_markdown_details_end(const gb_writer *writer);

#endif

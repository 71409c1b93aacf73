/* A review of committed graphs, in each format. */
#ifndef GB_COMMANDS_REVIEW_OUTPUT_H
#define GB_COMMANDS_REVIEW_OUTPUT_H

#include "commands/review/pages.h"
#include "commands/review/review.h"
#include "output/document.h"
#include "output/html.h"

typedef struct gb_review_view {
	const char *before; /* what the reader calls the two sides */
	const char *after;
	const char *repository;      /* what a page calls it; or NULL */
	bool all;                    /* every change */
	bool one_screen;             /* of very many changes, only the weightiest */
	bool one_graph;              /* it is a review of one graph, and has no summary */
	const char *hint;            /* the text's last line, about causes; or NULL */
	const gb_page_review *pages; /* or NULL */
	const char *contents;        /* of a page: markup that follows the summary; or NULL */
} gb_review_view;

int gb_write_review_text(const gb_writer *writer, const gb_review *review,
                         const gb_review_view *view, gb_error *err);
int gb_write_review_markdown(const gb_writer *writer, const gb_review *review,
                             const gb_review_view *view, gb_error *err);
int gb_write_review_json(const gb_writer *writer, const gb_review *review,
                         const gb_review_view *view, gb_error *err);

typedef struct gb_review_page {
	/* The trail starts with the repository. */
	gb_page page; /* `assets` is set for you; a shared asset folder must have gb_review_assets */
	gb_review_view view;
	size_t most_pictures; /* graphs shown before and after; the fewest that show the most changes */
	/*
	 * For a server: those are the graphs from number `first_picture` on. Each other one, and the
	 * pages if the view has none, get a link to the page that has them, which review.js follows in
	 * time.
	 */
	bool links_the_rest;
	size_t first_picture;
} gb_review_page;

extern const gb_asset gb_review_assets[];

int gb_write_review_html(const gb_writer *writer, const gb_review *review,
                         const gb_review_page *page, gb_error *err);

/*
 * A <section> with what the commit did to the graph that `path` is a file of: the changes with
 * their causes, or why it is noise, and the pictures before and after. Nothing if the file is no
 * graph's. `finder` may be NULL. The page needs GB_PICTURE_ASSETS.
 */
int gb_write_graph_file_change(const gb_writer *writer, gb_site_cache *cache,
                               gb_cause_finder *finder, gb_commit *commit, const char *path,
                               gb_error *err);

/* The parts of the page that text and Markdown have too. */

/* `shown_in` has, for each change, the graph whose picture to link to, or GB_NONE. It may be NULL.
 */
int gb_write_review(const gb_writer *writer, gb_text_format format, const gb_review *review,
                    const gb_review_view *view, const uint32_t *shown_in, gb_error *err);
/* The item "+ a.h -> b.h  line 12, in 2 graphs". */
void gb_review_add_edge(gb_document *doc, const gb_review_change *change, bool counts_graphs);

#endif

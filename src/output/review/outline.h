/* What a person is shown of a review, and in which order. Text, Markdown and HTML share it. */
#ifndef GB_OUTPUT_REVIEW_OUTLINE_H
#define GB_OUTPUT_REVIEW_OUTLINE_H

#include "output/review.h"

enum {
	GB_REVIEW_SECTIONS = GB_RELATIONS + 1, /* the counts have their own */
	GB_REVIEW_SHORT_LIST = 10              /* of renames and nodes */
};

#define GB_REVIEW_NODES_TITLE "Nodes that came or went"
#define GB_REVIEW_NAMELESS "an unlinked node"

typedef struct gb_review_section {
	const char *title;
	gb_buf totals; /* "2 added, 1 removed" */
	GB_ARRAY(const gb_review_change *) rows;
	gb_buf left_out; /* "54 more, of new or deleted classes"; empty if nothing is */
	size_t count;    /* rows, and what is left out */
} gb_review_section;

typedef struct gb_review_outline {
	gb_buf headline;
	gb_buf details[GB_REVIEW_STATUSES]; /* the reasons or kinds behind each total */
	gb_buf tools;                       /* empty unless a version changed */
	gb_buf footnote;                    /* about edges that were not counted; or empty */
	gb_review_section sections[GB_REVIEW_SECTIONS];
	size_t short_list;
} gb_review_outline;

/* Release it on failure too. */
int gb_review_outline_make(gb_review_outline *out, const gb_review *review,
                           const gb_review_view *view);
void gb_review_outline_release(gb_review_outline *outline);

/* '+', '-' or '~'. */
char gb_review_sign(const gb_review_change *change);
/* Appends what follows the edge: "219 to 212, in 2 graphs". */
void gb_review_put_facts(gb_buf *out, const gb_review_change *change);
/* Appends what follows the node: "entered the graph of a.h and 3 more". */
void gb_review_put_reach(gb_buf *out, const gb_review_reach *reach);
/* Why a graph is noise or unknown, in a few words. */
const char *gb_review_reason_text(gb_review_reason reason);
/* Why an edge that one side draws is no change, as the end of a sentence. */
const char *gb_review_doubt_text(const gb_review_doubt *doubt);

/* How many of a directory change's causes get a line each. An include's is its own line and commit.
 */
size_t gb_review_causes_shown(const gb_review_change *change, const gb_review_view *view);
/* Whether there are so many that gb_review_put_causes() stands for them. */
bool gb_review_sums_up_causes(const gb_review_change *change, const gb_review_view *view);
/* `path` as seen from `directory`, if it lies below it. */
const char *gb_review_short_path(const char *path, const char *directory);
/* Appends "12 includes added, 19 removed". */
void gb_review_put_causes(gb_buf *out, const gb_review_change *change);

#endif

/* What a person is shown of a review, and in which order. Text, Markdown and HTML share it. */
#ifndef GB_COMMANDS_REVIEW_OUTLINE_H
#define GB_COMMANDS_REVIEW_OUTLINE_H

#include "commands/review/output.h"

enum {
	GB_REVIEW_SECTIONS = GB_RELATIONS + 2, /* the counts and the unseen includes have their own */
	GB_REVIEW_SHORT_LIST = 10              /* of renames and nodes */
};

enum {
	GB_REVIEW_LIST_NODES,
	GB_REVIEW_LIST_GRAPHS,
	GB_REVIEW_LIST_UNKNOWN,
	GB_REVIEW_LIST_SKIPPED,
	GB_REVIEW_LISTS
};

/* A line about a node, a graph or a file. */
typedef struct gb_review_remark {
	char sign;           /* '+', '-' or '?' */
	const char *kind;    /* NULL unless it is about the graph of `name` */
	const char *name;    /* NULL for a node that a map does not name */
	const char *text;    /* or NULL */
	const char *subject; /* ends the text; or NULL */
	size_t others;       /* subjects besides that one */
} gb_review_remark;

typedef struct gb_review_list {
	const char *title;
	GB_ARRAY(gb_review_remark) rows;
	size_t count; /* rows, and what is left out */
} gb_review_list;

typedef struct gb_review_section {
	const char *title;
	gb_buf totals; /* "2 added, 1 removed" */
	GB_ARRAY(const gb_review_change *) rows;
	size_t count; /* rows, and what is left out */
} gb_review_section;

typedef struct gb_review_outline {
	const gb_review *review;
	const gb_review_view *view;
	gb_buf headline;
	gb_buf details[GB_REVIEW_STATUSES]; /* the reasons or kinds behind each total */
	gb_buf tools;                       /* empty unless a version changed */
	gb_buf footnote;                    /* about edges that were not counted; or empty */
	gb_review_section sections[GB_REVIEW_SECTIONS];
	gb_review_list lists[GB_REVIEW_LISTS];
	size_t short_list;
} gb_review_outline;

/* Release it on failure too. */
int gb_review_outline_make(gb_review_outline *out, const gb_review *review,
                           const gb_review_view *view);
void gb_review_outline_release(gb_review_outline *outline);
/* Makes the outline, has `write` write it, and releases it. */
int gb_review_outline_write(const gb_writer *writer, const gb_review *review,
                            const gb_review_view *view,
                            int (*write)(const gb_writer *, const gb_review_outline *, gb_error *),
                            gb_error *err);

/* '+', '-' or '~'. */
char gb_review_sign(const gb_review_change *change);
/* Appends what follows the edge: "219 to 212, in 2 graphs". */
void gb_review_put_facts(gb_buf *out, const gb_review_change *change);
/* Fills the outline's `lists`. */
int gb_review_list_remarks(gb_review_outline *outline, const gb_review *review, bool all);
/* "added " or "removed " where the rest of the line does not say so; else "". */
const char *gb_review_remark_verb(const gb_review_remark *remark);
/* Appends all but the sign; the two functions escape for the format. */
void gb_review_put_remark(gb_buf *out, const gb_review_remark *remark, const char *separator,
                          void (*put_name)(gb_buf *, const char *),
                          void (*put_text)(gb_buf *, const char *));
/* Why a graph is noise or unknown, in a few words. */
const char *gb_review_reason_text(gb_review_reason reason);
/* Why an edge that one side draws is no change, as the end of a sentence. */
const char *gb_review_doubt_text(const gb_review_doubt *doubt);

/* How many causes get a line each. An include has none: it is its own. */
size_t gb_review_causes_shown(const gb_review_change *change, const gb_review_view *view);
/* Appends " (12 includes added)" for a count with too many causes to list; else nothing. */
void gb_review_put_summary(gb_buf *out, const gb_review_change *change, const gb_review_view *view);
/* Appends "12 includes added, 19 removed". */
void gb_review_put_causes(gb_buf *out, const gb_review_change *change);

#endif

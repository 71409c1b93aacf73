/*
 * How a commit is named to a reader. With the author, the subject and a merge:
 *
 *   text      1a2b3c4d 2019-11-28 Ada: Split the parser, merged in 5e6f7a8b
 *   Markdown  [1a2b3c4d](URL) by Ada: Split the parser, merged in [5e6f7a8b](URL)
 *   HTML      as Markdown, and the id has the subject as its tooltip
 *
 * The commit at which a shallow clone ends may not be the one that did the work, and is marked so.
 */
#ifndef GB_OUTPUT_COMMIT_H
#define GB_OUTPUT_COMMIT_H

#include "output/writer.h"

/* Stands for the whole label of a pending commit. */
#define GB_NOT_COMMITTED "not committed yet"

enum {
	GB_COMMIT_AUTHOR = 1U << 0, /* in text, with the date */
	GB_COMMIT_SUBJECT = 1U << 1,
	GB_COMMIT_IN_FULL = GB_COMMIT_AUTHOR | GB_COMMIT_SUBJECT,
	GB_COMMIT_CARET = 1U << 2,   /* a shallow boundary gets git's ^ in place of words */
	GB_COMMIT_GITILES = 1U << 3, /* the id has seven digits, not eight */
	GB_COMMIT_DATED = 1U << 4,   /* the author comes with the date outside text too */
	GB_COMMIT_BRIEF = 1U << 5,   /* a long subject is cut, so that the label fits a line */
	GB_COMMIT_AS_PLACE = 1U << 6 /* it names a revision and credits no work, so is never marked */
};

typedef struct gb_commit_label {
	gb_commit *commit; /* that did the work */
	unsigned flags;    /* 0 for the id alone */
	gb_commit *merge;  /* that brought it in; not shown if it is NULL or the commit itself */
	size_t excess;     /* columns to take off a brief subject, as far as it has them to spare */
} gb_commit_label;

/* Reads what gb_put_commit() needs of the two commits. */
int gb_commit_label_load(gb_commit_label label, gb_repo *repo, gb_error *err);
/* For a label that is loaded, or whose commits are described. */
void gb_put_commit(const gb_writer *writer, gb_text_format format, gb_commit_label label);

/* Both steps at once, for the two commonest labels: text with the author, and HTML's bare id. */
int gb_write_commit(const gb_writer *writer, gb_commit *commit, bool with_subject, gb_error *err);
int gb_html_commit(const gb_writer *writer, gb_commit *commit, gb_error *err);

/* A writer whose links lead to the repository that the commit is from. */
gb_writer gb_writer_for_commit(const gb_writer *writer, const gb_commit *commit);

/* The seven digits that Gitiles shows. */
gb_oid_text gb_gitiles_id(const gb_commit *commit);
/* The author's date, of a described commit. */
gb_date_text gb_commit_date(const gb_commit *commit, gb_date_style style);

#endif

/* The result of a review: the graphs that differ, and lists in which each finding stands once. */
#ifndef GB_COMMANDS_REVIEW_FINDINGS_H
#define GB_COMMANDS_REVIEW_FINDINGS_H

#include "cause/cause.h"
#include "doxygen/site.h"

typedef enum gb_review_status {
	GB_REVIEW_NOISE,
	GB_REVIEW_CHANGED,
	GB_REVIEW_ADDED,
	GB_REVIEW_REMOVED,
	GB_REVIEW_UNKNOWN,
	GB_REVIEW_STATUSES
} gb_review_status;

/* Why a graph is noise or unknown; the first that applies. */
typedef enum gb_review_reason {
	GB_REASON_NONE,
	GB_REASON_REDRAWN, /* another part is drawn of the same dependencies */
	GB_REASON_TOOL,
	GB_REASON_LABEL,
	GB_REASON_TOOLTIP,
	GB_REASON_LAYOUT,
	GB_REASON_RENUMBERING, /* ids, links or file names */
	GB_REASON_FORMATTING,
	GB_REASON_LEFTOVER, /* of an earlier run */
	GB_REASON_UNREADABLE,
	GB_REASON_TRUNCATED,
	GB_REASON_NODE_LIMIT, /* the whole graph may have been dropped */
	GB_REASON_MAP_ONLY,
	GB_REASON_UNCONFIRMED,
	GB_REASONS
} gb_review_reason;

typedef struct gb_review_side {
	gb_site *site;
	uint32_t graph;   /* GB_NONE if this side lacks it */
	const char *path; /* the SVG's where there is one; NULL if this side lacks it */
} gb_review_side;

typedef struct gb_review_graph {
	gb_doxygen_graph_kind kind;
	const char *title;
	const char *subject;
	gb_review_side before;
	gb_review_side after;
	gb_review_status status;
	gb_review_reason reason;
	bool is_partial; /* on some side it is a map that lacks edges or names */
	gb_ids changes;  /* the indexes of those that show in it */
} gb_review_graph;

typedef enum gb_review_verdict {
	GB_VERDICT_ADDED,
	GB_VERDICT_REMOVED,
	GB_VERDICT_COUNT
} gb_review_verdict;

typedef struct gb_review_change {
	gb_dependency edge; /* a removed edge has its old names and count */
	gb_relation relation;
	gb_review_verdict verdict;
	uint32_t old_count;
	uint32_t graphs;        /* how many show it */
	bool with_subject;      /* `from` itself came or went with the edge */
	bool is_spurious;       /* it is among the `redrawn` because neither side's sources have it */
	gb_causes causes;       /* their strings live as long as the finder */
	gb_commit *line_commit; /* of an unseen one, as a cause has it */
} gb_review_change;

/* An edge that only one side draws, and that is not known to be a change. */
typedef struct gb_review_doubt {
	gb_dependency edge;
	gb_relation relation;
	bool removed; /* the old side draws it */
	gb_review_reason reason;
} gb_review_doubt;

typedef struct gb_review_rename {
	gb_family family;
	const char *from;
	const char *to;
} gb_review_rename;

/* A node that entered or left graphs, where no known edge accounts for that. */
typedef struct gb_review_reach {
	const char *node;    /* NULL for one that a map does not name */
	const char *subject; /* of the first such graph */
	bool removed;
	uint32_t graphs;
} gb_review_reach;

typedef struct gb_review_skipped {
	const char *path;
	const char *problem;
} gb_review_skipped;

/* Each "" if it is not known. */
typedef struct gb_review_versions {
	const char *before;
	const char *after;
} gb_review_versions;

/* They find the entries of the review's lists by content, across all its sites. */
typedef struct gb_finding_keys {
	gb_table changes;
	gb_table doubts;
	gb_table renames;
	gb_table reaches;
	gb_buf key;
} gb_finding_keys;

typedef struct gb_review {
	GB_ARRAY(gb_review_graph) graphs;   /* those whose files differ, by path */
	GB_ARRAY(gb_review_change) changes; /* by relation, then names */
	GB_ARRAY(gb_review_change) unseen;  /* includes that the sources show and a map cannot */
	GB_ARRAY(gb_review_change) redrawn; /* the sources agree in them; without causes */
	GB_ARRAY(gb_review_doubt) doubts;
	GB_ARRAY(gb_review_rename) renames;
	GB_ARRAY(gb_review_reach) reaches;
	GB_ARRAY(gb_review_skipped) skipped;
	size_t totals[GB_REVIEW_STATUSES];
	gb_review_versions doxygen;
	gb_review_versions graphviz;
	const char *new_folder;   /* one whose graphs have nothing to be compared with; or NULL */
	gb_commit *commit;        /* of the new side; or NULL */
	gb_provenance sources[2]; /* of the old and the new side, if they were needed */
	GB_ARRAY(gb_site *) sites;
	gb_finding_keys keys;
	gb_arena arena;
} gb_review;

/* One side of a review. */
typedef struct gb_review_input {
	gb_commit *commit;               /* NULL: on disk or, with a NULL folder too, nothing */
	const char *folder;              /* NULL: the whole commit */
	const gb_cause_options *options; /* where its sources are; may be NULL */
} gb_review_input;

void gb_review_free(gb_review *review);

/* Whether a change was found, or a graph differs that cannot be read. */
bool gb_review_has_findings(const gb_review *review);

/* The noise among the graphs that differ, in percent. It is 0 only for none, and 100 only for all.
 */
size_t gb_noise_percent(size_t noise, size_t differing);

/* As JSON has them: "noise", "layout", "added". */
const char *gb_review_status_name(gb_review_status status);
const char *gb_review_reason_name(gb_review_reason reason);
const char *gb_review_verdict_name(gb_review_verdict verdict);

/* Each copies the names, and adds nothing to a list that has the entry already. */
int gb_add_change(gb_review *review, gb_review_graph *graph, gb_review_change change);
int gb_add_doubt(gb_review *review, gb_review_doubt doubt);
int gb_add_rename(gb_review *review, gb_review_rename rename);
int gb_add_reach(gb_review *review, gb_review_reach reach);
/* Moves the changes in which the sources agree to `redrawn`. The graphs keep their status. */
int gb_set_redrawn_apart(gb_review *review);
/* Whether the new side draws less of it. */
bool gb_review_change_fell(const gb_review_change *change);
/* Sorts the lists and sets the totals. */
int gb_finish_findings(gb_review *review);

#endif

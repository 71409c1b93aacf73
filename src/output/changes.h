/* The changes that `diff` and `log` show: grouped by file, summed up if many, and listed. */
#ifndef GB_OUTPUT_CHANGES_H
#define GB_OUTPUT_CHANGES_H

#include "graph/diff.h"
#include "output/document.h"
#include "output/json.h"

typedef enum gb_fate {
	GB_FATE_KEPT,
	GB_FATE_NEW,
	GB_FATE_DELETED
} gb_fate;

/* The changed edges that leave one file or directory. Borrows from the delta. */
typedef struct gb_group {
	const char *name;     /* the new one, if there is one */
	const char *old_name; /* NULL unless it was renamed */
	gb_fate fate;
	const gb_dependency *added;
	size_t added_count;
	const gb_dependency *removed;
	size_t removed_count;
	uint64_t dependants; /* direct or not; only a digest counts them */
} gb_group;

typedef GB_ARRAY(gb_group) gb_groups;

/* Says what a node on one side of the change is called on the other; NULL if it is not there. */
typedef struct gb_counterparts {
	const char *(*find)(const void *context, const char *name, bool from_old_side);
	const void *context;
} gb_counterparts;

/* Replaces `out`: kept files, then new, then deleted ones, each by name. */
int gb_groups_make(gb_groups *out, const gb_delta *delta, gb_counterparts counterparts);

static inline size_t gb_group_size(const gb_group *group)
{
	return group->added_count + group->removed_count;
}

/* The additions come first. */
static inline const gb_dependency *gb_group_edge(const gb_group *group, size_t i)
{
	return i < group->added_count ? &group->added[i] : &group->removed[i - group->added_count];
}

/* A digest tells first what matters most in a change too large to read. It shows so many: */
enum {
	GB_DIGEST_FILES = 20,
	GB_DIGEST_EDGES = 8, /* of one file */
	GB_DIGEST_ROWS = 8
};

typedef struct gb_tally_row {
	const char *name;
	size_t files;
} gb_tally_row;

typedef struct gb_tally {
	GB_ARRAY(gb_tally_row) rows; /* most files first */
	size_t files;
	size_t edges;
	gb_table names;
} gb_tally;

typedef struct gb_digest {
	gb_groups kept;     /* those with the most dependants first */
	gb_tally gained;    /* by what the kept files began to include */
	gb_tally dropped;   /* and stopped including */
	gb_tally new_files; /* by directory */
	gb_tally deleted_files;
} gb_digest;

/* Without `new_graph` the kept files stay by name. Release `out` also after a failure. */
int gb_digest_make(gb_digest *out, const gb_groups *groups, const gb_graph *new_graph);
void gb_digest_release(gb_digest *digest);

/* Where a list of changes stands, and which commits it need not repeat. */
typedef struct gb_change_list {
	gb_document *doc;
	unsigned indent;
	const gb_commit *named; /* a commit that the reader has been given already; or NULL */
	const char *no_commit;  /* what to say of an edge without a commit; or NULL */
	const struct gb_weight_change *weight; /* whose include is marked; or NULL */
} gb_change_list;

/* An item for the file, and under it one for each of its first `most` edges. */
void gb_list_group(const gb_change_list *list, const gb_group *group, size_t most);
/* The count and the remarks, where the edge has any. */
void gb_doc_edge_remark(gb_document *doc, gb_style style, const gb_dependency *edge);
/* An item for each rename. Past `most` of them, files that moved together become one item with two
 * prefixes, such as "a/" and "b/c/", and only the largest `most` moves are shown. */
int gb_list_renames(const gb_change_list *list, const gb_renames *renames, size_t most);
/* An item for each file that could not be read. */
void gb_list_unknown(const gb_change_list *list, const gb_strings *unknown);

/* Sets "added", "removed" and "renamed" in `object`, and "unknown" if any file is. */
void gb_json_set_delta(gb_json *json, json_t *object, const gb_delta *delta);

#endif

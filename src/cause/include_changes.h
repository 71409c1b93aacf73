/*
 * The includes that differ between two revisions of the sources, as Doxygen's graphs feel them:
 * by name, so that one which only moved with its file is both removed and added.
 */
#ifndef GB_CAUSE_INCLUDE_CHANGES_H
#define GB_CAUSE_INCLUDE_CHANGES_H

#include "cause/query.h"
#include "doxygen/settings.h"
#include "history/timeline.h"

typedef struct gb_include_change {
	gb_cause cause;
	uint32_t twin; /* the same include on the other side of a move, or GB_NONE */
	bool counted;  /* its target is a documented file, so directory edges count it */
} gb_include_change;

/* Start one at {0}. */
typedef struct gb_include_changes {
	GB_ARRAY(gb_include_change) changes; /* the added ones first */
	gb_arena strings;
	gb_commit *uncredited; /* the new commit, if there is no old one */
} gb_include_changes;

/*
 * `old_commit` may be unrelated, or the later of the two. If it is NULL, every include is a change,
 * and only those that are given to gb_include_changes_credit() get their commits.
 */
int gb_include_changes_read(gb_include_changes *out, gb_timeline *timeline,
                            const gb_doxygen_settings *settings, gb_commit *old_commit,
                            gb_commit *new_commit, gb_error *err);
int gb_include_changes_credit(gb_include_changes *changes, const gb_ids *selected,
                              gb_timeline *timeline, gb_error *err);
void gb_include_changes_release(gb_include_changes *changes);

/* Appends the indexes of the changes that the query is about; its two commits are not looked at. */
int gb_include_changes_select(gb_ids *out, const gb_include_changes *changes,
                              const gb_doxygen_settings *settings, const gb_cause_query *query);

/*
 * Whether includes that both revisions have make the query's edge, or all of its count. The
 * timeline must not see the sources through the Doxyfile, which may be what changed.
 */
int gb_includes_were_there(bool *out, gb_timeline *timeline, const gb_doxygen_settings *settings,
                           const gb_source_span *span, const gb_cause_query *query, gb_error *err);

/* The directory above `path` that a graph calls `name`, kept in `names`; NULL when out of memory.
 */
const char *gb_named_directory(gb_arena *names, const gb_doxygen_settings *settings,
                               const char *path, const char *name);

#endif

/* The base or member behind an edge of a committed class graph. */
#ifndef GB_CAUSE_CLASS_CHANGES_H
#define GB_CAUSE_CLASS_CHANGES_H

#include "cause/query.h"
#include "history/timeline.h"

typedef struct gb_class_change {
	gb_cause cause;      /* borrows from the timeline; without names if the sources show none */
	const char *renamed; /* the new name of an end, if the edge only took that; else NULL */
} gb_class_change;

/* Reads what the changes within these spans need. One call for all is far quicker. */
int gb_class_spans_read(gb_timeline *timeline, const gb_source_span *spans, size_t count,
                        gb_error *err);

/*
 * The timeline is one of classes. Only with `any_type` may the edge lead to a type that is no
 * class, whose name then has its mark. `name_keys` starts empty, and is kept with the timeline from
 * one call to the next. The query's commits play no part, and only a span with a `history` is sure
 * to get `renamed`.
 */
int gb_class_change_find(gb_class_change *out, gb_timeline *timeline, gb_ids *name_keys,
                         bool any_type, const gb_source_span *span, const gb_cause_query *query,
                         gb_error *err);

#endif

/* One file followed back through the commits of a range, for history/identity.h. */
#ifndef GB_HISTORY_TRACE_H
#define GB_HISTORY_TRACE_H

#include "history/marked_range.h"

enum {
	GB_MOST_TRACE_ROUNDS = 32 /* below the range of two commits; then their content decides */
};

typedef enum gb_trace_end {
	GB_TRACE_GOES_ON,
	GB_TRACE_BORN,   /* the commit made the file */
	GB_TRACE_UNKNOWN /* at the end of a shallow clone, or at a subtree of a large host */
} gb_trace_end;

/* A file as it stands in a visited commit. */
typedef struct gb_trace {
	gb_commit *commit;
	uint32_t node;
	gb_trace_end end;
} gb_trace;

typedef GB_ARRAY(gb_trace) gb_traces;

/* Takes the trace back until it leaves the range or ends. */
int gb_trace_back(gb_trace *trace, gb_timeline *timeline, const gb_marked_range *range,
                  gb_error *err);

/* Takes it back to the history that it shares with `other`, and marks the way as the range. */
int gb_trace_towards(gb_trace *trace, gb_timeline *timeline, gb_marked_range *range,
                     gb_commit *other, gb_error *err);

/*
 * Joins the files of a pairing whose traces meet. The traces are numbered like the files. It reads
 * older commits as needed, and marks those as the range.
 */
int gb_traces_join(gb_pairing *pairing, const gb_traces *of_deleted, const gb_traces *of_added,
                   gb_timeline *timeline, gb_marked_range *range, gb_error *err);

#endif

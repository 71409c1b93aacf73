/*
 * The guessed and ambiguous includes that touch one answer, and the one line that tells of them:
 *
 *   12 includes in this answer are guessed and 3 ambiguous; -I arch/arm/include would settle 14
 *
 * A command notes the edges that it shows. An edge does not tell whether it is ambiguous, or how it
 * was spelled, so gb_doubts_resolve() then looks those up that may be in doubt, if there are any.
 */
#ifndef GB_OUTPUT_DOUBTS_H
#define GB_OUTPUT_DOUBTS_H

#include "git/range_iterator.h"
#include "graph/diff.h"
#include "history/timeline.h"
#include "output/document.h"
#include "source/live_graph/live_graph.h"
#include "util/table.h"

typedef struct gb_suspect_edge {
	const gb_commit *commit; /* that has it */
	bool guessed;
	bool open;  /* still to be looked up */
	bool found; /* in the revision in hand */
} gb_suspect_edge;

typedef struct gb_folder_votes {
	size_t settled;
	size_t chosen; /* of those, the guesses that already lead there */

} gb_folder_votes;

/* Start one at {0}. */
typedef struct gb_doubts {
	const char *subject; /* the path that was asked about, or NULL; a folder near it wins a tie */
	size_t guessed;
	size_t ambiguous;
	bool is_partial;  /* older edges were not looked up, so more may be ambiguous */
	gb_table folders; /* numbers `votes` */
	GB_ARRAY(gb_folder_votes) votes;
	gb_table edges; /* the two names, parted by a NUL; numbers `suspects` */
	GB_ARRAY(gb_suspect_edge) suspects;
	gb_buf scratch;
} gb_doubts;

void gb_doubts_release(gb_doubts *doubts);

/* Notes edges that `commit` has. */
int gb_doubts_note(gb_doubts *doubts, const gb_dependency *edges, size_t count,
                   const gb_commit *commit);
int gb_doubts_note_include(gb_doubts *doubts, const gb_unresolved *include,
                           const gb_commit *commit);
int gb_doubts_note_delta(gb_doubts *doubts, const gb_delta *delta, gb_range ends);
/* Notes the edges of `files` that stand behind one of `directories`, which are cut to `depth`. */
int gb_doubts_note_behind(gb_doubts *doubts, const gb_dependencies *files,
                          const gb_dependencies *directories, uint32_t depth,
                          const gb_commit *commit);
/* Notes the edges of all that the starts reach in `graph`, which is the commit's. */
int gb_doubts_note_reach(gb_doubts *doubts, const gb_graph *graph, const gb_ids *starts,
                         const gb_commit *commit);

/* Counts an include of a list that is at hand, if it is guessed or ambiguous. */
int gb_doubts_count(gb_doubts *doubts, const gb_unresolved *include);
/* Counts the noted edges that are in doubt. */
int gb_doubts_resolve(gb_doubts *doubts, gb_timeline *timeline, gb_error *err);

static inline bool gb_doubts_exist(const gb_doubts *doubts)
{
	return doubts->guessed + doubts->ambiguous > 0;
}

/* Adds the line as a paragraph. Unless `from_root`, the -I is spelled to hold in any folder. */
void gb_doc_doubts(gb_document *doc, const gb_doubts *doubts, bool from_root);
/* Sets `out` to the same as plain text, without a newline. */
int gb_doubts_text(gb_buf *out, const gb_doubts *doubts, bool from_root, gb_error *err);

#endif

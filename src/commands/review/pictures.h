/* The committed pictures of a graph before and after, with its changes marked. */
#ifndef GB_COMMANDS_REVIEW_PICTURES_H
#define GB_COMMANDS_REVIEW_PICTURES_H

#include "commands/review/output.h"

#define GB_MARKS_EXPLAINED                                                                         \
	"What was added is thick and green, what was removed is dotted and red, and a changed count "  \
	"is amber."

int gb_write_before_and_after(const gb_writer *writer, const gb_review *review,
                              const gb_review_graph *graph, const gb_review_view *view,
                              gb_error *err);

#endif

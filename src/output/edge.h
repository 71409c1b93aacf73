/* How every output words an edge: its kind, and what qualifies it. */
#ifndef GB_OUTPUT_EDGE_H
#define GB_OUTPUT_EDGE_H

#include "graph/graph.h"

#include <stddef.h>

typedef struct gb_edge_words {
	const char *noun;  /* "import"; as JSON's "relation" has it, and also the plain verb */
	const char *does;  /* "imports" */
	const char *doing; /* "importing" */
} gb_edge_words;

const gb_edge_words *gb_words_of(gb_edge_kind kind);
/* The noun of the kind that all these edges have, or else "edge". */
const char *gb_edges_noun(const gb_dependency *edges, size_t count);

/* "file", "files", "class" or "classes". */
const char *gb_nodes_noun(bool classes, size_t count);

typedef struct gb_remarks {
	char text[sizeof " (import) (conditional) (guessed)"];
} gb_remarks;

/* Whichever of " (import) (conditional) (guessed)" hold; empty for a plain include. */
gb_remarks gb_edge_remarks(const gb_dependency *edge);
/* The same without the condition, where that is said otherwise or is too much detail. */
gb_remarks gb_edge_marks(const gb_dependency *edge);
/* Only " (guessed)", for a sentence whose verb tells the kind. */
const char *gb_guess_remark(const gb_dependency *edge);

#endif

/* A question about a change in a committed graph, and its answers. */
#ifndef GB_CAUSE_QUERY_H
#define GB_CAUSE_QUERY_H

#include "doxygen/doxygen_graph.h"
#include "git/commit.h"
#include "graph/diff.h"

typedef enum gb_cause_kind {
	GB_CAUSE_OF_INCLUDE,   /* an edge of an include or included-by graph */
	GB_CAUSE_OF_DIRECTORY, /* a directory edge, or its count */
	GB_CAUSE_OF_BASE,      /* `from` derives from `to` */
	GB_CAUSE_OF_MEMBER,    /* `from` has a data member whose type names `to` */
	GB_CAUSE_OF_CALL,
	GB_CAUSE_OF_ANYTHING /* every include that came or went, moves apart; `from` and `to` are NULL
	                      */
} gb_cause_kind;

/* False for a relation that has no causes. */
bool gb_cause_kind_of(gb_cause_kind *out, gb_relation relation);

typedef struct gb_cause_query {
	gb_commit *old_docs; /* NULL if the graphs begin with `new_docs` */
	gb_commit *new_docs;
	gb_cause_kind kind;
	const char *from; /* as the graphs name them: a display path, a label, or <spelling> */
	const char *to;
	bool removed;      /* a directory edge gives both the includes that came and those that went */
	bool came_or_went; /* the directory edge did, not only its count */
	bool asks_was_there;  /* without this, an edge in which the revisions agree gets no cause */
	bool doxygen_changed; /* between the two commits */
} gb_cause_query;

static inline bool gb_cause_query_is_of_classes(const gb_cause_query *query)
{
	return query->kind == GB_CAUSE_OF_BASE || query->kind == GB_CAUSE_OF_MEMBER;
}

/* Two revisions of the sources, and where their changes are to be credited. */
typedef struct gb_source_span {
	gb_commit *old_sources; /* or NULL */
	gb_commit *new_sources;
	gb_commit *history; /* or NULL: the tip of another history, with the same changes in detail */
} gb_source_span;

/* Of a class or a function, `include` has the qualified names, the kind and the file. */
typedef struct gb_cause {
	gb_dependency include; /* repository paths, the line, and the commit (NULL if unknown) */
	const char *spelling;  /* as written, without quotes or brackets; or NULL */
	bool removed;          /* then `line` is where it last stood */
	/* Both sources have the edge, or neither. Such a cause is the only one, and has no commit. */
	bool was_there;
	bool is_spurious;
	bool is_dated;               /* found between sources that were guessed by their date */
	gb_commit *directory_commit; /* with `came_or_went`: credited with that edge; or NULL */
	gb_commit *line_commit;      /* in which the file has that path and line; or NULL */
} gb_cause;

typedef GB_ARRAY(gb_cause) gb_causes;

/* Whether the causes say that only the documentation changed. */
static inline bool gb_sources_agree(const gb_causes *causes)
{
	return causes->count > 0 && (causes->items[0].was_there || causes->items[0].is_spurious);
}

#endif

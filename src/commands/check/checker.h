/* What the kinds of rule share while a check runs. */
#ifndef GB_COMMANDS_CHECK_CHECKER_H
#define GB_COMMANDS_CHECK_CHECKER_H

#include "commands/check/rules.h"
#include "graph/routes.h"
#include "history/compare.h"
#include "util/buf.h"

typedef struct gb_violation {
	const gb_rule *rule;
	/* From the file at fault to what it must not depend on; the commit made it a violation. */
	gb_dependency edge;
	const char *file;      /* where `edge.line` is: `edge.from`, or a stale graph */
	const char *message;   /* plain text that reads on from the file's name */
	gb_dependencies route; /* the includes one by one; empty if `edge` says it all */
	gb_strings also;       /* other files that break the rule for the same cause */
	const char *unread;    /* a file that is unreadable in the base, and may hide it there */
	bool of_exception;     /* not the sources are at fault, but a stale exception to the rule */
} gb_violation;

/* Neither a guess nor what may be old fails a check. */
static inline bool gb_violation_is_warning(const gb_violation *violation)
{
	return (violation->rule->warning && !violation->of_exception) || violation->edge.guessed ||
	       violation->unread != NULL;
}

/* Borrows from the rules only. */
typedef struct gb_check_result {
	const gb_rules *rules;
	gb_range range;
	GB_ARRAY(gb_violation) violations; /* by rule, file and line */
	size_t error_count;                /* those that are no warnings */
	size_t older_count;                /* left out because the base has them too */
	size_t excused_count;
	GB_ARRAY(const gb_exception *) unused_exceptions;
	gb_strings warnings; /* about the rules themselves, unused exceptions included */
	gb_strings notes;    /* what a reader should know, though nothing is amiss */
	gb_arena strings;
} gb_check_result;

/* A hop of a violation whose origin is still to be found. */
typedef struct gb_open_hop {
	size_t violation;
	size_t position; /* in its route */
} gb_open_hop;

typedef struct gb_checker {
	gb_check_result *result;
	gb_repo *repo;
	gb_comparison comparison; /* without a base, the old graph is empty */
	bool *exception_used;
	GB_ARRAY(gb_open_hop) open_hops;
	gb_landing landing; /* of the range */
	gb_commits commits; /* likewise; listed at the first need */
} gb_checker;

/* The first exception to the rule that covers this pair, or GB_NONE. */
uint32_t gb_checker_find_exception(const gb_checker *checker, const gb_rule *rule, const char *from,
                                   const char *to);
/* The same for a violation of the tip: notes that the exception is in use. */
bool gb_checker_excuses(gb_checker *checker, const gb_rule *rule, const char *from, const char *to);

/* The same edge in the base, or NULL. */
const gb_edge *gb_checker_old_edge(const gb_checker *checker, const gb_edge *edge);

/* Whether what was a guess in the base is sure in the tip. */
static inline bool gb_edge_was_settled(const gb_edge *old, const gb_edge *edge)
{
	return (old->flags & ~edge->flags & GB_EDGE_GUESSED) != 0;
}

/* Adds a violation of the route's first file. The pointer holds until the next is added. */
int gb_checker_add(gb_violation **out, gb_checker *checker, const gb_rule *rule,
                   const gb_route *route);
/* The same for one that history is not asked about: it keeps the edge's commit. */
int gb_checker_add_named(gb_violation **out, gb_checker *checker, const gb_rule *rule,
                         gb_dependency edge);
/* Makes the edge's names the result's own. */
int gb_checker_keep_names(gb_dependency *edge, gb_checker *checker);
int gb_checker_add_also(gb_checker *checker, size_t violation, const char *file);
int gb_check_warn(gb_check_result *result, const char *format, ...) GB_PRINTF(2, 3);
int gb_check_note(gb_check_result *result, const char *format, ...) GB_PRINTF(2, 3);

/* Gives each violation the origin that landed last among those of its open hops. */
int gb_checker_credit(gb_checker *checker, gb_error *err);
/* With no include to blame: the commit that added most bytes to the files that were reached. */
int gb_checker_credit_growth(gb_violation *violation, gb_checker *checker, const gb_reach *files,
                             gb_error *err);
/* Whether history can name commits at all: not for uncommitted changes alone. */
bool gb_checker_has_history(const gb_checker *checker);

/* "a, b, c and 2 more" */
void gb_put_some(gb_buf *out, const gb_strings *names);
#define GB_CALIBRATE_ADVICE "'graphblame calibrate' weighs the headers that are installed"
#define GB_NEEDS_A_BASE                                                                            \
	"needs a base and was not checked; give BASE...REV, --staged or --worktree HEAD"

int gb_check_edges(gb_checker *checker, const gb_rule *rule);
int gb_check_cycles(gb_checker *checker, const gb_rule *rule, gb_error *err);
int gb_check_folder_cycles(gb_checker *checker, const gb_rule *rule, gb_error *err);
bool gb_has_budget(const gb_rule *rule, const gb_graph *graph, uint32_t node);
int gb_check_budget(gb_checker *checker, const gb_rule *rule, gb_error *err);
int gb_check_weight_growth(gb_checker *checker, const gb_rule *rule, gb_error *err);
int gb_check_unused(gb_checker *checker, const gb_rule *rule, gb_error *err);
int gb_check_freshness(gb_checker *checker, const gb_rule *rule, gb_error *err);
#endif

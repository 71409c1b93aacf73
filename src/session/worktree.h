/* The files on disk in place of a revision. */
#ifndef GB_SESSION_WORKTREE_H
#define GB_SESSION_WORKTREE_H

#include "graph/graph.h"
#include "session/session.h"

/* Gives a pending commit of what git tracks or does not ignore. Excluded sources are not read. */
int gb_session_worktree(gb_commit **out, gb_session *session, gb_error *err);

/*
 * Credit leaves no commit both where it is unknown and where there is none yet. If `tip` is
 * pending, this gives it the second kind of edges, which the writers then call not committed.
 */
void gb_credit_uncommitted(gb_dependencies *edges, const gb_timeline *timeline, gb_commit *tip);
bool gb_is_uncommitted(const gb_dependency *edge, const gb_timeline *timeline,
                       const gb_commit *tip);

#endif

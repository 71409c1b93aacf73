/* From paths as a user spells them to repository paths, and why one of them names nothing. */
#ifndef GB_SESSION_PATHS_H
#define GB_SESSION_PATHS_H

#include "git/revision.h"
#include "graph/pattern.h"
#include "session/session.h"

/*
 * `given` starts at the session's prefix, is absolute, or starts at the root after `:/`. The result
 * lives as long as the session. GB_EINVALID if it leads outside the repository.
 */
int gb_session_path(const char **out, gb_session *session, const char *given, gb_error *err);
/* The same for a path that starts at the root, as those in .graphblame do. */
int gb_session_root_path(const char **out, gb_session *session, const char *given, gb_error *err);
/* The same for a pattern, which may be negated or name an external header: see docs/sources.md. */
int gb_session_pattern(gb_pattern *out, gb_session *session, const char *given, gb_error *err);
/* Whether `given` looks like a negation or a <header>, but starts with a name that HEAD has. */
bool gb_session_has_odd_name(gb_session *session, const char *given);

/* Whether a word that names no revision is clearly meant as a path. */
bool gb_session_is_evident_path(gb_session *session, const char *word);
/* Whether `:/text` may ask for a commit's message, being neither a pattern nor a path of HEAD. */
bool gb_session_may_be_search(gb_session *session, const char *word);

/*
 * Refuses a path that matches no file at either end of the range and none that the timeline has
 * met: a typing error must not read as "nothing changed".
 */
int gb_require_paths_in_history(const gb_timeline *timeline, const gb_pathspec *paths,
                                gb_range range, gb_error *err);

/* Fails with the likely reason why `path` is not in `files`, the graph of `commit`. */
int gb_explain_absent_path(const char *path, const gb_graph *files, const gb_sources *sources,
                           const gb_commit *commit, const char *revision, gb_error *err);

#endif

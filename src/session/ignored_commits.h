/* The commits that blame looks past, found where git finds them. */
#ifndef GB_SESSION_IGNORED_COMMITS_H
#define GB_SESSION_IGNORED_COMMITS_H

#include "git/blame.h"
#include "session/session.h"

/*
 * Adds the commits of git's blame.ignoreRevsFile and then of the files in `lists` to
 * options->ignored. An empty name cancels the lists before it.
 */
int gb_session_ignore_lists(gb_blame_options *options, gb_session *session, const gb_blame *blame,
                            const gb_strings *lists, gb_error *err);

#endif

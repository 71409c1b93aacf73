/* From classes as a user spells them to their qualified names. */
#ifndef GB_SESSION_CLASSES_H
#define GB_SESSION_CLASSES_H

#include "git/revision.h"
#include "session/paths.h"

/*
 * `given` is a class, with as many scopes as tell it from others, or a pattern of classes or of
 * their files. It is looked for at the range's tip, then at its base, then, if `searches_history`,
 * between them. The result lives as long as the session.
 */
int gb_session_class(gb_pattern *out, gb_session *session, gb_timeline *timeline, gb_range range,
                     bool searches_history, const char *given, gb_error *err);

#endif

/* A first .graphblame, which the revision that it was made from passes without a warning. */
#ifndef GB_COMMANDS_CHECK_SUGGEST_H
#define GB_COMMANDS_CHECK_SUGGEST_H

#include "git/config.h"
#include "source/sources.h"
#include "util/buf.h"

/*
 * Appends the file's text. `settings` have no subsection and are written before the rules. The
 * sources must have been opened for weighing.
 */
int gb_suggest_rules(gb_buf *out, gb_sources *sources, const gb_commit *commit,
                     const gb_config *settings, gb_error *err);

#endif

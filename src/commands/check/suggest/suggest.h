/* A first .graphblame, which the revision that it was made from passes without a warning. */
#ifndef GB_COMMANDS_CHECK_SUGGEST_SUGGEST_H
#define GB_COMMANDS_CHECK_SUGGEST_SUGGEST_H

#include "git/config.h"
#include "source/sources.h"
#include "util/buf.h"

/*
 * Fills an empty `out` with patterns for the binary sources, of which every check would warn. It
 * gives none if they are many: those are encrypted, and the warnings are due.
 */
int gb_suggest_binaries(gb_strings *out, gb_arena *strings, gb_sources *sources,
                        const gb_commit *commit, gb_error *err);

/*
 * Appends the file's text. `settings` have no subsection and are written before the rules. The
 * sources must have been opened for weighing, and without the `binaries`.
 */
int gb_suggest_rules(gb_buf *out, gb_sources *sources, const gb_commit *commit,
                     const gb_config *settings, const gb_strings *binaries, gb_error *err);

#endif

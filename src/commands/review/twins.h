/* Which name of the old site is which of the new. A rename is no change of dependencies. */
#ifndef GB_COMMANDS_REVIEW_TWINS_H
#define GB_COMMANDS_REVIEW_TWINS_H

#include "commands/review/facts.h"

/* Sets every `twin`. */
int gb_facts_find_renames(gb_site_review *self, gb_facts *facts);
/* Whether the twin is a real rename, not another guess at the same name. */
bool gb_facts_is_renamed(const gb_facts *facts, gb_side side, uint32_t name);

/* Whether a graph's `name`, which may be stripped or absolute, can be the repository's `path`. */
bool gb_names_path(const char *name, const char *path);

#endif

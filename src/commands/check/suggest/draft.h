/* Writing names, lists and exceptions so that the rules' parser reads them back. */
#ifndef GB_COMMANDS_CHECK_SUGGEST_DRAFT_H
#define GB_COMMANDS_CHECK_SUGGEST_DRAFT_H

#include "git/config.h"
#include "graph/pattern.h"

/* Start one as {.out = out}. */
typedef struct gb_draft {
	gb_buf *out;
	size_t exceptions; /* how many the last rule got */
	gb_arena strings;
} gb_draft;

/*
 * A pattern for the path and then `ending`, with `?` for each byte that a pattern or the file's
 * syntax would misread. NULL when out of memory.
 */
const char *gb_draft_pattern(gb_draft *draft, const char *path, const char *ending);
/* Sorts the patterns, and takes folders in place of the deepest until there are `most` or few. */
int gb_draft_shorten(gb_strings *patterns, gb_draft *draft, size_t most);
int gb_draft_parse(gb_pathspec *out, gb_draft *draft, const gb_strings *patterns, gb_error *err);

/* Adds to the present line, or continues it on the next if it would grow too long. */
void gb_draft_item(gb_draft *draft, const char *separator, const char *item);
void gb_draft_list(gb_draft *draft, const char *key, const gb_strings *items);
void gb_draft_settings(gb_draft *draft, const gb_config *config);

/* An include that breaks a rule today, and the patterns that stand for its two ends. */
typedef struct gb_tolerated {
	gb_dependency include;
	const char *from;
	const char *to;
	bool covered;
} gb_tolerated;

typedef GB_ARRAY(gb_tolerated) gb_tolerated_list;

/* Writes about `most` exceptions that cover them all, and none that would match nothing. */
int gb_draft_exceptions(gb_draft *draft, const char *rule, gb_tolerated_list *list, size_t most,
                        gb_error *err);

#endif

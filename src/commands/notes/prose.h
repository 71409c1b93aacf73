/* Headings and bullets that come out as Markdown or as wrapped plain text. */
#ifndef GB_COMMANDS_NOTES_PROSE_H
#define GB_COMMANDS_NOTES_PROSE_H

#include "commands/notes/output.h"

/* A failure is remembered in `rc`, so a writer goes on freely. */
typedef struct gb_prose {
	const gb_writer *writer;
	gb_notes_layout layout;
	const char *heading; /* these two wait for the section's first bullet */
	const char *advice;  /* or NULL */
	gb_buf bullet;
	int rc;
	gb_error *err;
} gb_prose;

void gb_prose_section(gb_prose *prose, const char *heading, const char *advice);

/* These add to the present bullet. `format` is the writer's own wording; names go in as code. */
void gb_prose_words(gb_prose *prose, const char *format, ...) GB_PRINTF(2, 3);
void gb_prose_code(gb_prose *prose, const char *name);
/* "a, b and c", or "a, b and 5 more" if there are more than `most`. */
void gb_prose_names(gb_prose *prose, const gb_strings *names, size_t most);
/* " (commit by author)", or nothing for NULL. */
void gb_prose_credit(gb_prose *prose, gb_commit *commit);
void gb_prose_end_bullet(gb_prose *prose);

/* How many of `count` items to show: `most`, unless the layout wants all or just one is left. */
size_t gb_prose_limit(const gb_prose *prose, size_t count, size_t most);
/* A whole bullet that counts what was left out, if anything was. */
void gb_prose_more(gb_prose *prose, size_t count, size_t shown);

#endif

/* What the sections of the written notes share. */
#ifndef GB_COMMANDS_NOTES_WRITER_H
#define GB_COMMANDS_NOTES_WRITER_H

#include "commands/notes/notes.h"
#include "output/document.h"

enum {
	MANY_NAMES_SHOWN = 8,
	NAMES_SHOWN = 3
};

/* The notes have no colours. */
#define SAY(self, ...) gb_doc_add(&(self)->doc, GB_STYLE_PLAIN, __VA_ARGS__)

typedef struct gb_notes_writer {
	gb_document doc;
	const gb_notes *notes;
	bool all;
	int rc;
} gb_notes_writer;

/* A section without bullets is dropped, with its advice. */
void gb_notes_begin_section(gb_notes_writer *self, const char *heading, const char *advice);
void gb_notes_begin_bullet(gb_notes_writer *self);
/* How many of `count` items to show: `most`, unless all are wanted or just one would be left. */
size_t gb_notes_limit(const gb_notes_writer *self, size_t count, size_t most);
/* "a, b and c", or "a, b and 5 more" if there are more than `most`; each less its first bytes. */
void gb_notes_put_ends_of(gb_notes_writer *self, const gb_strings *names, size_t skipped,
                          size_t most);
void gb_notes_put_names(gb_notes_writer *self, const gb_strings *names, size_t most);
void gb_notes_put_credit(gb_notes_writer *self, gb_commit *commit);
void gb_notes_put_more(gb_notes_writer *self, size_t count, size_t shown);

/* The sections on includes and names that a default build lost, and those on lesser losses. */
void gb_notes_put_breaks(gb_notes_writer *self);
void gb_notes_put_lesser_losses(gb_notes_writer *self);

#endif

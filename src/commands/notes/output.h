/* The writers of `notes`. */
#ifndef GB_COMMANDS_NOTES_OUTPUT_H
#define GB_COMMANDS_NOTES_OUTPUT_H

#include "commands/notes/notes.h"
#include "output/doubts.h"
#include "output/json.h"

typedef struct gb_notes_layout {
	bool markdown;     /* else plain text */
	bool all;          /* no list is cut, and minor items stay */
	const char *title; /* of the release, or NULL */
} gb_notes_layout;

/* Writes nothing, not even the title, if there is nothing to tell. */
int gb_write_notes(const gb_writer *writer, const gb_notes *notes, const gb_notes_layout *layout,
                   gb_error *err);

/* Sets the keys of one release in `object`. */
void gb_json_set_notes(gb_json *json, json_t *object, const gb_notes *notes);

/* Notes the edges that the notes name; minor ones only with `all`. */
int gb_notes_note_doubts(gb_doubts *doubts, const gb_notes *notes, bool all);

#endif

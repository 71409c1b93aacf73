/* The names that a header declares for its users, read when they are first asked for. */
#ifndef GB_COMMANDS_NOTES_PUBLIC_NAMES_H
#define GB_COMMANDS_NOTES_PUBLIC_NAMES_H

#include "commands/notes/provision.h"
#include "source/names/store.h"

#include <string.h>

typedef struct gb_public_declaration {
	uint32_t name;
	uint32_t signature; /* tells overloads apart */
} gb_public_declaration;

typedef struct gb_file_names {
	GB_ARRAY(gb_public_declaration) declarations; /* by name */
	bool is_read;
} gb_file_names;

/* Set `store`, and start the rest at {0}. */
typedef struct gb_public_names {
	gb_name_store *store; /* owned */
	gb_table spellings;   /* with their namespaces, but for inline ones */
	gb_table signatures;
	GB_ARRAY(bool) is_macro;          /* by spelling */
	GB_ARRAY(gb_file_names) files[2]; /* by is_old, then by node */
	gb_id_map opened;                 /* for a macro, the spelling of the namespace that it opens */
	gb_buf text;
} gb_public_names;

void gb_public_names_release(gb_public_names *self);

int gb_public_names_announce(gb_public_names *self, const gb_release_side *side, uint32_t node);
/* All that the reader found. What is outside the repository or unreadable has nothing. */
int gb_public_names_raw(const gb_names **out, gb_public_names *self, const gb_release_side *side,
                        uint32_t node, gb_error *err);
/* *out lasts as long as `self`. This and the next use `side->reach`. */
int gb_public_names_of(const gb_file_names **out, gb_public_names *self, gb_release_side *side,
                       uint32_t node, gb_error *err);

/* Leaves in `names` those that no file of `reach` declares. */
int gb_public_names_drop_provided(gb_ids *names, gb_public_names *self, gb_release_side *side,
                                  const gb_reach *reach, gb_error *err);

/* How many declarations the file has of the name. */
size_t gb_file_names_count(const gb_file_names *file, uint32_t name);
/* Appends each of its names once. */
int gb_file_names_list(gb_ids *out, const gb_file_names *file);

static inline const char *gb_unqualified(const char *name)
{
	return strrchr(name, ':') != NULL ? strrchr(name, ':') + 1 : name;
}

/* What the parts of the notes that need names share. */
typedef struct gb_notes_readers {
	gb_header_provision old;
	gb_header_provision now;
	gb_public_names names;
	gb_standard_names standard;
} gb_notes_readers;

int gb_notes_find_losses(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                         gb_error *err);
int gb_notes_find_known_names(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                              gb_error *err);
int gb_notes_find_moved_names(gb_notes *notes, gb_release_pair *releases, gb_notes_readers *readers,
                              gb_error *err);

#endif

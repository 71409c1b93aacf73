/* Reads the names of source text. It knows nothing of git. */
#ifndef GB_SOURCE_NAMES_READER_H
#define GB_SOURCE_NAMES_READER_H

#include "source/names/names.h"
#include "util/arena.h"

/* Working memory for one thread. */
typedef struct gb_name_reader gb_name_reader;

int gb_name_reader_new(gb_name_reader **out, gb_names_depth depth);
void gb_name_reader_free(gb_name_reader *reader);

/* Any bytes will do. The lists last until the next call, and their texts as long as the reader. */
int gb_names_read(gb_names *out, gb_name_reader *reader, const char *bytes, size_t size);
/* Copies the lists into the arena. The texts stay the reader's. */
int gb_names_copy(const gb_names **out, gb_arena *arena, gb_names names);

#endif

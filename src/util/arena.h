/* Memory that is freed all at once. Start one at {0}. Every function returns NULL on failure. */
#ifndef GB_UTIL_ARENA_H
#define GB_UTIL_ARENA_H

#include "util/buf.h"
#include "util/error.h"

#include <stddef.h>

typedef struct gb_arena {
	struct gb_arena_block *newest;
} gb_arena;

/* Zero-filled, and aligned for pointers and 64-bit numbers. */
void *gb_arena_alloc(gb_arena *arena, size_t count, size_t item_size);
/* A copy followed by a NUL, aligned likewise. */
void *gb_arena_copy(gb_arena *arena, const void *bytes, size_t size);
char *gb_arena_strdup(gb_arena *arena, const char *text);
char *gb_arena_printf(gb_arena *arena, const char *format, ...) GB_PRINTF(2, 3);
/* Copies the text and releases it. NULL also if building it ran out of memory. */
char *gb_arena_take(gb_arena *arena, gb_buf *text);
void gb_arena_release(gb_arena *arena);

#endif

#include "util/arena.h"

#include "util/array.h"

#include <string.h>

enum {
	ALIGNMENT = 8,
	FIRST_BLOCK_SIZE = 1024,
	LARGEST_BLOCK_SIZE = 256 * 1024
};

struct gb_arena_block {
	struct gb_arena_block *older;
	size_t used;
	size_t size;
	_Alignas(ALIGNMENT) char bytes[];
};

static void *allocate(gb_arena *arena, size_t size)
{
	struct gb_arena_block *block = arena->newest;

	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (block == NULL || size > block->size - block->used) {
		const size_t usual = block ? GB_MIN(block->size * 2, LARGEST_BLOCK_SIZE) : FIRST_BLOCK_SIZE;

		block = malloc(sizeof *block + GB_MAX(size, usual));
		if (block == NULL)
			return NULL;
		block->older = arena->newest;
		block->used = 0;
		block->size = GB_MAX(size, usual);
		arena->newest = block;
	}
	block->used += size;
	return block->bytes + block->used - size;
}

void *gb_arena_alloc(gb_arena *arena, size_t count, size_t item_size)
{
	void *memory = count <= SIZE_MAX / item_size ? allocate(arena, count * item_size) : NULL;

	return memory != NULL ? memset(memory, 0, count * item_size) : NULL;
}

void *gb_arena_copy(gb_arena *arena, const void *bytes, size_t size)
{
	char *copy = size < SIZE_MAX ? allocate(arena, size + 1) : NULL;

	if (copy == NULL)
		return NULL;
	if (size > 0)
		memcpy(copy, bytes, size);
	copy[size] = '\0';
	return copy;
}

char *gb_arena_strdup(gb_arena *arena, const char *text)
{
	return gb_arena_copy(arena, text, strlen(text));
}

char *gb_arena_printf(gb_arena *arena, const char *format, ...)
{
	gb_buf text = {0};
	va_list arguments;

	va_start(arguments, format);
	gb_buf_vprintf(&text, format, arguments);
	va_end(arguments);
	return gb_arena_take(arena, &text);
}

char *gb_arena_take(gb_arena *arena, gb_buf *text)
{
	char *copy = text->failed ? NULL : gb_arena_copy(arena, text->data, text->size);

	gb_buf_release(text);
	return copy;
}

void gb_arena_release(gb_arena *arena)
{
	while (arena->newest != NULL) {
		struct gb_arena_block *older = arena->newest->older;

		free(arena->newest);
		arena->newest = older;
	}
}

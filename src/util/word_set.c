#include "util/word_set.h"

#include <stdbool.h>
#include <string.h>

static uint8_t fold(char byte)
{
	return (uint8_t)(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
}

static bool is_word(const struct gb_word *slot, const char *word, size_t size)
{
	if (slot->size != size)
		return false;
	while (size > 0 && (uint8_t)slot->text[size - 1] == fold(word[size - 1]))
		size--;
	return size == 0;
}

/* Where the word is, or would be. Three of its bytes spread these short lists well enough. */
static size_t slot_of(const gb_word_set *set, const char *word, size_t size)
{
	size_t at = size * 151 + (size_t)fold(word[0]) * 37 + (size_t)fold(word[size / 3]) * 11 +
	            (size_t)fold(word[size / 2]) * 223;

	for (at %= GB_WORD_SLOTS; set->slots[at].text != NULL && !is_word(&set->slots[at], word, size);)
		at = (at + 1) % GB_WORD_SLOTS;
	return at;
}

void gb_word_set_add(gb_word_set *set, const char *words, unsigned marks)
{
	for (size_t size; *(words += strspn(words, " ")) != '\0'; words += size) {
		struct gb_word *slot;

		size = strcspn(words, " ");
		slot = &set->slots[slot_of(set, words, size)];
		*slot = (struct gb_word){words, (uint16_t)size, (uint16_t)(slot->marks | marks)};
	}
}

unsigned gb_word_set_marks(const gb_word_set *set, const char *word, size_t size)
{
	return size > 0 ? set->slots[slot_of(set, word, size)].marks : 0;
}

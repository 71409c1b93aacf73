/* A fixed list of words that is asked often, without regard to ASCII case. */
#ifndef GB_UTIL_WORD_SET_H
#define GB_UTIL_WORD_SET_H

#include <stddef.h>
#include <stdint.h>

enum {
	GB_WORD_SLOTS = 1024 /* a set holds at most half as many words */
};

/* Start one at {0}. Once filled, many threads may read it. */
typedef struct gb_word_set {
	struct gb_word {
		const char *text;
		uint16_t size;
		uint16_t marks;
	} slots[GB_WORD_SLOTS];
} gb_word_set;

/* Borrows `words`, which are in lower case and parted by spaces. Each gains the bits of `marks`. */
void gb_word_set_add(gb_word_set *set, const char *words, unsigned marks);

/* 0 if it is no word of the set. */
unsigned gb_word_set_marks(const gb_word_set *set, const char *word, size_t size);

#endif

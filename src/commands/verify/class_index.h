/* The classes of one revision, found by what a committed graph calls them. */
#ifndef GB_COMMANDS_VERIFY_CLASS_INDEX_H
#define GB_COMMANDS_VERIFY_CLASS_INDEX_H

#include "session/doxygen_classes.h"

/* Start one at {0}, read its classes, and fill it. Without that it has no class. */
typedef struct gb_class_index {
	gb_doxygen_classes classes;
	gb_id_map pages;
	gb_id_map names; /* and last words */
	gb_table relations;
} gb_class_index;

int gb_class_index_fill(gb_class_index *index);
void gb_class_index_release(gb_class_index *index);

/* The project's class or template behind a drawn node; or GB_NONE. */
uint32_t gb_class_index_identify(const gb_class_index *index, const gb_doxygen_graph *generated,
                                 uint32_t node);

/*
 * Versions of Doxygen differ in the scopes and arguments that they draw, so the target of a
 * relation goes by its last word, as C in "a::B< int >::C< 2 >", or by that of an alias.
 */
typedef struct gb_class_word {
	char text[128];
} gb_class_word;

gb_class_word gb_class_word_of(const char *name);

/* Whether the class, or one of its instances, has an edge with one of these flags to the word. */
bool gb_class_index_relates(const gb_class_index *index, uint32_t node, uint32_t flags,
                            const gb_class_word *word);

#endif

/*
 * Where the tags and attributes of an XML text stand, for changing single bytes of it: a parser
 * writes every file back differently. It checks nothing and decodes nothing.
 */
#ifndef GB_DOXYGEN_MARKUP_H
#define GB_DOXYGEN_MARKUP_H

#include <stdbool.h>
#include <stddef.h>

typedef enum gb_tag_type {
	GB_TAG_START,
	GB_TAG_END,
	GB_TAG_EMPTY
} gb_tag_type;

typedef struct gb_markup_tag {
	gb_tag_type type;
	const char *start; /* its `<` */
	const char *name;
	const char *name_end;
	const char *attributes_end; /* past the last attribute, or else the name */
	const char *end;            /* past its `>` */
} gb_markup_tag;

typedef struct gb_markup_attribute {
	const char *start; /* of the space before it */
	const char *name;
	const char *name_end;
	const char *value;
	const char *value_end; /* its closing quote */
} gb_markup_attribute;

/* The first tag in [from, end), comments, CDATA and declarations aside. */
bool gb_markup_next_tag(gb_markup_tag *out, const char *from, const char *end);
/* The attribute that starts at `from`: the end of a tag's name, or just past a closing quote. */
bool gb_markup_next_attribute(gb_markup_attribute *out, const char *from, const char *end);
bool gb_markup_find_attribute(gb_markup_attribute *out, const gb_markup_tag *tag, const char *name);
bool gb_markup_tag_is(const gb_markup_tag *tag, const char *name);
bool gb_markup_attribute_is(const gb_markup_attribute *attribute, const char *name);

#endif

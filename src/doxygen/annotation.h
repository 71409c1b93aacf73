/*
 * How blame is stored inside an SVG, a map or a page. People commit such files, so these rules hold
 * for every version of the format, and any release can remove what any other has added:
 *
 *   data-blame="VERSION"         this attribute and all after it in the tag were added
 *   data-blame-was-NAME="..."    was the attribute NAME, a dot standing for a colon
 *   data-blame-added="element"   the element was added with all that it holds
 *   data-blame-added="wrapper"   only its start and end tags were added
 *
 * An XML parser writes every file back differently, so annotations are spliced in and out as bytes.
 * The gb_markup functions find the tags and attributes for that. They check and decode nothing.
 */
#ifndef GB_DOXYGEN_ANNOTATION_H
#define GB_DOXYGEN_ANNOTATION_H

#include "util/buf.h"

#define GB_ANNOTATION_VERSION "1"
#define GB_ANNOTATION_MARK "data-blame"
#define GB_ANNOTATION_WAS "data-blame-was-"
#define GB_ANNOTATION_ADDED "data-blame-added"

/*
 * Makes *text and *size describe the text as it was before it was annotated, with every line where
 * it is now. Only an annotated text is copied, into `storage`, which the caller releases.
 */
int gb_annotation_strip(const char **text, size_t *size, gb_buf *storage);
/* Replaces the content of `out` with the text of a file, decoded and stripped. */
int gb_annotation_original(gb_buf *out, const char *bytes, size_t size);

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

/* XML events from libxml2, each with its exact place in the text. */
#ifndef GB_DOXYGEN_READ_XML_H
#define GB_DOXYGEN_READ_XML_H

#include "doxygen/read/formats.h"

typedef struct gb_xml_tag {
	const char *name; /* without its prefix */
	uint32_t depth;   /* 0 for the root */
	uint32_t start;
	uint32_t tag_end;
	uint32_t line;
	uint32_t comment_line; /* of a comment that stands just before it, or 0 */
	const unsigned char **attributes;
	size_t attribute_count;
} gb_xml_tag;

typedef struct gb_xml_end {
	uint32_t depth;
	uint32_t offset; /* just past the element */
	uint32_t line;
} gb_xml_end;

/* A handler stops the parser by failing or by rejecting the graph file. The last two may be NULL.
 */
typedef struct gb_xml_handlers {
	int (*open)(void *context, const gb_xml_tag *tag);
	int (*close)(void *context, gb_xml_end end);
	int (*text)(void *context, gb_slice text);
	int (*comment)(void *context, const char *text);
} gb_xml_handlers;

/*
 * Rejects the graph file if the text is ill-formed. With `fragment`, the text is a list of
 * elements, which then stand at depth 1.
 */
int gb_xml_parse(gb_graph_file *file, gb_slice text, bool fragment, const gb_xml_handlers *handlers,
                 void *context);

/* The raw value of the attribute, whatever its prefix; empty if there is none. */
gb_slice gb_xml_attribute(const gb_xml_tag *tag, const char *name);
/* The same as text that lives as long as the graph file. */
int gb_xml_attribute_text(const char **out, gb_graph_file *file, const gb_xml_tag *tag,
                          const char *name);

#endif

/* Whether a name, as a user or a picture spells it, stands for a class. */
#ifndef GB_GRAPH_CLASS_NAMES_H
#define GB_GRAPH_CLASS_NAMES_H

#include <stdint.h>

/*
 * Outside Doxygen's dialect, this starts the name of a member's type that is no class. So one graph
 * can hold such edges too, and those between classes are the same as without them.
 */
#define GB_OTHER_TYPE_MARK ' '

/* Spaces never count, nor do the scopes within template arguments. The higher, the better. */
typedef enum gb_name_fit {
	GB_FIT_NONE,
	GB_FIT_TEMPLATE,    /* only without the template arguments */
	GB_FIT_UNQUALIFIED, /* one of the two lacks outer scopes */
	GB_FIT_WHOLE
} gb_name_fit;

gb_name_fit gb_class_name_fit(const char *given, const char *name);

/* A digest of the last part. Names that fit each other in any way have the same. */
uint32_t gb_class_name_key(const char *name);

#endif

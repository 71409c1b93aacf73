/* An include that is not used, and what taking it out entails. */
#ifndef GB_TRIM_REMOVAL_H
#define GB_TRIM_REMOVAL_H

#include "graph/graph.h"

/* Why an include that seems unused is left alone. */
typedef enum gb_trim_doubt {
	GB_TRIM_SURE,
	GB_TRIM_MARKED,     /* by an IWYU pragma */
	GB_TRIM_COMMENTED,  /* a comment on its line asks to keep it */
	GB_TRIM_UMBRELLA,   /* the file exists to include others */
	GB_TRIM_OWN_HEADER, /* it is the header of this source */
	GB_TRIM_FRAGMENT,   /* `file` is no header that stands alone */
	GB_TRIM_RELIED_ON,  /* `file`, which is not self-contained, needs `name` from it */
	GB_TRIM_EFFECT,     /* `file` does something by being read; `name` may say what */
	GB_TRIM_OPERATOR,   /* `file` has operators or specializations, perhaps for the type `name` */
	GB_TRIM_PASTED,     /* `file` may make `name` by pasting tokens */
	GB_TRIM_INCOMPLETE, /* `file` may need `name` to be complete, though it never names it */
	GB_TRIM_TESTED,     /* an #if in `file` tests the macro `name` */
	GB_TRIM_OUTSIDE, /* the names of the outside header `file` are not known; `name` may be one */
	GB_TRIM_CONDITIONAL, /* `file` needs `name`, which it gets in some configurations only */
	GB_TRIM_WRAPPED,     /* `file` is included in a setting that would not hold elsewhere */
	GB_TRIM_COMPUTED,    /* an include that a macro spells may mean `file` */
	GB_TRIM_GUESSED,     /* which file it means is not certain */
	GB_TRIM_CYCLE,       /* it is part of a cycle, where the order of reading matters */
	GB_TRIM_REPEATED,    /* the file includes it more than once */
	GB_TRIM_VENDORED,    /* the file belongs to another project */
	GB_TRIM_UNREAD,      /* some of `file` could not be read as C or C++ */
	GB_TRIM_UNPATCHABLE, /* `file` would change, and a patch cannot name its lines */
	GB_TRIM_NO_GAIN,     /* the includes that it takes cost about as much as it saves */
	GB_TRIM_DOUBTS
} gb_trim_doubt;

/*
 * An include that a file needs once another is gone. Lines are those of the file as it is. Unless
 * `is_beside`, any place outside every #if and between the two bounds will do.
 */
typedef struct gb_addition {
	gb_dependency edge;   /* once it is placed, its line is the one that it goes before */
	const char *spelling; /* once it is placed: with its quotes or brackets */
	const char *name;     /* one that the file needs it for; or NULL */
	bool is_precaution;   /* the file may need it, and never names what it declares */
	bool is_beside;       /* it must follow the carrier at once, under the same #if */
	/* The include through which the file got it; right after that is always a safe place. Or 0. */
	uint32_t carrier_line;
	uint32_t after_line;
	uint32_t before_line;
} gb_addition;

typedef GB_ARRAY(gb_addition) gb_additions;

typedef struct gb_removal {
	gb_dependency edge;
	gb_additions additions;
	int64_t weight;                 /* that it saves, net of the additions, as part of the patch */
	int64_t alone;                  /* likewise, if no other include goes */
	struct gb_commit *unused_since; /* or NULL; the edge's own commit if it was never used */
	bool is_public;                 /* `from` is a public header */
	gb_trim_doubt doubt;
	const char *doubt_file; /* or NULL */
	const char *doubt_name; /* or NULL */
} gb_removal;

#endif

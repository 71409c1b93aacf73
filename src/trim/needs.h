/* What each file needs from the files that it reads. */
#ifndef GB_TRIM_NEEDS_H
#define GB_TRIM_NEEDS_H

#include "trim/least_read.h"
#include "trim/symbols.h"

/* In the order in which they are met: an include added for one kind may serve the later ones. */
typedef enum gb_need_kind {
	GB_NEED_NAMED,
	GB_NEED_STANDARD,
	GB_NEED_IMPLIED, /* a type that its expressions may have, or what a template may call */
	GB_NEED_OPERATOR,
	GB_NEED_PASTED,
	GB_NEED_OUTSIDE, /* it has a name that nothing known declares */
	GB_NEED_TESTED
} gb_need_kind;

/* All but the last three are of a standard name. */
enum {
	GB_NEED_POSSIBLE = 1U << 0,    /* the word may mean something else */
	GB_NEED_CONDITIONAL = 1U << 1, /* it stands under an #if */
	GB_NEED_DECLARED = 1U << 2,    /* <iosfwd> will do */
	GB_NEED_UNNAMED = 1U << 3,     /* only what the file uses names it */
	GB_NEED_MET_SOMEHOW = 1U << 4, /* under an #if, the file also reads a header that has it */
	GB_NEED_AT_END =
	    1U << 5, /* it is not surely met in time, so a later include may be what counts */
	GB_NEED_PINNED = 1U << 6, /* of a header that was added; nothing else may meet it */
	GB_NEED_RENAMED = 1U << 7 /* no #if tests the macro, but it stands for a name of the file */
};

typedef struct gb_need {
	gb_need_kind kind;
	uint32_t provider; /* a file; GB_NONE where any header of the standard name will do */
	uint32_t standard; /* a name, or GB_NONE */
	uint32_t symbol;   /* of a need that is open; else GB_NONE */
	uint32_t origin;   /* the file that has the mention: this one, or a header that it reads */
	uint32_t flags;
	uint32_t line; /* before which it must be met */
	uint32_t origin_line;
	const char *name;
} gb_need;

typedef GB_ARRAY(gb_need) gb_need_list;

typedef struct gb_file_needs {
	gb_need_list met;  /* by kind, and then includers before what they include */
	gb_need_list open; /* that it leaves to the files that include it */
	gb_ids numbers;    /* of those; the same need has the same in every file */
	bool reads_foreign;
	bool is_known;
	bool is_incomplete; /* it may have more of its own once all files are read */
} gb_file_needs;

typedef struct gb_needs gb_needs;

/* Borrows the last two. */
int gb_needs_new(gb_needs **out, gb_symbols *symbols, const gb_least_read *least_read);
void gb_needs_free(gb_needs *needs);
/* For tests: every need is judged at each include that brings it. */
void gb_needs_take_no_shortcuts(gb_needs *needs);
/* As of the project before any change, and with what was pinned. *out lasts as long as `needs`. */
int gb_needs_of(const gb_file_needs **out, gb_needs *needs, uint32_t file);
/* Appends to the needs of a file that are known, or takes the last of them back. */
int gb_needs_pin(gb_needs *needs, uint32_t file, gb_need need);
void gb_needs_unpin(gb_needs *needs, uint32_t file);

#endif

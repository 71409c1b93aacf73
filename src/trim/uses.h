/* Follows what one file names to all that its code can touch. */
#ifndef GB_TRIM_USES_H
#define GB_TRIM_USES_H

#include "trim/needs.h"
#include "trim/pasting.h"

enum {
	GB_USE_SPELLED = 1U << 0, /* in the file's text or a macro's, so a macro of that name counts */
	GB_USE_MEMBER = 1U << 1,
	GB_USE_TYPE = 1U << 2,
	GB_USE_ANY = 1U << 3,
	GB_USE_NAMED = 1U << 4,
	GB_USE_TESTED = 1U << 5,
	GB_USE_PASTED = 1U << 6,
	GB_USE_ALWAYS = 1U << 7,  /* outside every #if */
	GB_USE_SELECTED = 1U << 8 /* spelled after `.`, `->` or a class */
};

/* What one file has to do with a symbol. */
typedef struct gb_symbol_use {
	uint32_t epoch;
	uint32_t ways;
	uint32_t line;
	const gb_declaration *hidden_in; /* the last function in which a local name hides it */
	bool is_own;                     /* the file declares it, if only as a member */
	bool is_own_top;                 /* and at the top level */
	bool is_local;
	bool may_be_local;
	bool is_looked_up; /* the next two are known */
	bool is_read;      /* a file that it reads declares it */
	bool is_read_top;
} gb_symbol_use;

/* Set `symbols` and `reading`, and start the rest at zero. One serves many files in turn. */
typedef struct gb_uses {
	gb_symbols *symbols;
	const gb_reading *reading; /* all that the file may read */

	/* The results. Lines may be early, and the same need may come twice. */
	gb_need_list needs;
	gb_need_list unexplained; /* the names that nothing known declares */
	gb_ids touched;           /* symbols */
	bool is_incomplete;       /* there are only some of the needs, and none of the other two */

	uint32_t file;
	uint32_t epoch;
	GB_ARRAY(gb_symbol_use) of_symbol;
	gb_node_set spelled; /* the symbols with GB_USE_SPELLED, packed for pasting's many questions */
	gb_ids entered;      /* by declaration: the epoch in which it was last followed */
	gb_ids expanded;
	GB_ARRAY(struct gb_pending_use) pending;
	gb_pasting pasting;
	bool uses_std;
	bool pastes;
} gb_uses;

int gb_uses_find(gb_uses *self, uint32_t file);
void gb_uses_release(gb_uses *self);

/* As of the last search. It lasts until the next call. */
gb_symbol_use *gb_use_of(gb_uses *self, uint32_t symbol);

#endif

/*
 * The directives of one file as someone who edits its includes must see them: where each include
 * stands, what IWYU pragmas say, and what the file does to those that are read after it.
 */
#ifndef GB_SOURCE_NAMES_PREAMBLE_H
#define GB_SOURCE_NAMES_PREAMBLE_H

#include "source/preprocess/scan.h"
#include "util/arena.h"

typedef struct gb_include_line {
	const char *spelling;
	uint32_t line;
	uint32_t last_line; /* where a splice or a comment continues it */
	uint32_t flags;     /* GB_INCLUDE_ */
	/* The includes, by their number, that stand within its innermost #if branch; else 0 to GB_NONE.
	 */
	uint32_t branch_begin;
	uint32_t branch_end;
	uint32_t size; /* from its `#` to the end of that line, with the line end */
	bool is_after_code;
	/* It stands in a block, after an #undef, or under a pragma or macro that is meant for it. */
	bool is_wrapped;
	bool is_kept;      /* by `IWYU pragma:` keep, export or associated */
	bool is_asked_for; /* by another comment on its line */
} gb_include_line;

enum {
	GB_PREAMBLE_GUARDED = 1U << 0,
	GB_PREAMBLE_PRIVATE = 1U << 1,     /* IWYU pragma: private */
	GB_PREAMBLE_ALWAYS_KEPT = 1U << 2, /* IWYU pragma: always_keep */
	GB_PREAMBLE_EFFECT = 1U << 3,      /* a #pragma or an #undef outlasts the file */
	GB_PREAMBLE_ODD_LINES = 1U << 4,   /* git sees other lines: it is UTF-16, or has a lone CR */
	GB_PREAMBLE_UNDEFINES = 1U << 5,
	GB_PREAMBLE_ACTIVE = 1U << 6 /* it has code, an #error or a #warning */
};

typedef struct gb_preamble {
	const gb_include_line *includes; /* by line; those in a plainly dead branch are left out */
	uint32_t include_count;
	uint32_t flags;
	/*
	 * The lines, ascending, after which a new include stands before all code and outside every #if
	 * but the guard. The first is the guard's, or else the opening comment's last, and may be 0.
	 */
	const uint32_t *free_lines;
	uint32_t free_line_count;
	/* Before the code and the last include, the last line that sets a macro or a pragma; or 0. */
	uint32_t setting_line;
	uint32_t
	    code_line; /* of the first token that is in no directive; past the end if there is none */
	const char *guard; /* the macro, or NULL */
	const char *const
	    *switches; /* the other macros that it defines as nothing, 0 or 1; then NULL */
	/* The last parts of the names in quotes or brackets that its macros stand for; then NULL. */
	const char *const *named_files;
} gb_preamble;

/* What `out` points to lies in `arena`. Fails as gb_scan_bytes() does. */
int gb_preamble_read(gb_preamble *out, gb_arena *arena, gb_scanner *scanner, const char *bytes,
                     size_t size, gb_error *err);

/* The first free line at or after `line`, or GB_NONE. */
uint32_t gb_preamble_free_line(const gb_preamble *preamble, uint32_t line);

/* The include on that line, or NULL. */
const gb_include_line *gb_preamble_include(const gb_preamble *preamble, uint32_t line);

#endif

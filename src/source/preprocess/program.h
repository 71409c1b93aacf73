/*
 * A program is the part of a scan that can affect an include. Most macros are never tested, so
 * their definitions are left out, and with them every #if that has nothing else inside. That makes
 * a run quick, and most edits of a header leave its program as it was.
 *
 * A macro matters once something has tested it (gb_macros_consult), so a program can become
 * incomplete and must then be made again.
 */
#ifndef GB_SOURCE_PREPROCESS_PROGRAM_H
#define GB_SOURCE_PREPROCESS_PROGRAM_H

#include "source/preprocess/macros.h"
#include "source/preprocess/scan.h"

enum {
	/* On a #define: it follows the file's opening #if of the same name, and is empty or 1. */
	GB_DEFINE_OF_GUARD = 1U << 0
};

typedef struct gb_instruction {
	uint16_t kind; /* of the directive */
	uint16_t flags;
	uint32_t directive; /* its place in the scan */
	uint32_t symbol;    /* that it defines, removes or tests by name alone; or GB_NONE */
	uint32_t
	    next; /* of #if and #elif: the next branch or the #endif; else 0, and free for the walker */
	const char *text; /* of a #define: what follows the name */
} gb_instruction;

/* Start one at {0}. */
typedef struct gb_program {
	const gb_scan *scan;
	GB_ARRAY(gb_instruction) instructions;
	gb_ids omitted;     /* the symbols whose definitions are left out */
	uint64_t misses;    /* those of the macros when it was last found complete */
	uint32_t guard;     /* a symbol which, once defined, makes it do nothing; or GB_NONE */
	uint32_t tests_end; /* no instruction from here on reads a macro */
} gb_program;

/* Release `out` also after a failure. */
int gb_program_make(gb_program *out, const gb_scan *scan, gb_macros *macros);
/* Whether it still has every definition that matters. */
bool gb_program_is_complete(gb_program *program, const gb_macros *macros);
bool gb_programs_agree(const gb_program *a, const gb_program *b);
void gb_program_release(gb_program *program);

#endif

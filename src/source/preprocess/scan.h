/*
 * The scanner: the bytes of a source file in, a record of its directives out. It knows nothing of
 * git or of other files. What stands in a plainly dead branch (#if 0) is left out.
 *
 * A record is one block without pointers, so it can be copied and compared as bytes:
 *
 *   | count, flags, obstacle | directive | directive | ... | text NUL text NUL ... |
 */
#ifndef GB_SOURCE_PREPROCESS_SCAN_H
#define GB_SOURCE_PREPROCESS_SCAN_H

#include "source/preprocess/obstacle.h"
#include "util/array.h"
#include "util/buf.h"

enum {
	GB_MAX_IF_DEPTH = 4096,
	GB_MAX_INCLUDE_SIZE = 4096 /* of the name in an #include */
};

/* {0} keeps the includes only. */
typedef struct gb_scan_options {
	bool everything;          /* also what evaluating conditions needs */
	bool keeps_code;          /* and the text between directives; it needs `plain_c` */
	bool plain_c;             /* it has no modules, which saves a search to the end of the file */
	unsigned doxygen_version; /* goes with `sections` */
	/* If set, it reads as Doxygen does, without named modules, embeds or what \cond hides, and
	 * these are the enabled sections. */
	const gb_strings *sections;
	/* Or NULL. It gets the size of the code; unless `everything`, includes are marked by it too. */
	struct gb_code_counter *counter;
} gb_scan_options;

typedef enum gb_directive_kind {
	GB_DIRECTIVE_INCLUDE, /* text: the name without delimiters, or the macro call */
	GB_DIRECTIVE_IF,      /* text: the expression, or the macro's name */
	GB_DIRECTIVE_ELIF,    /* #else is `#elif 1` */
	GB_DIRECTIVE_ENDIF,
	GB_DIRECTIVE_DEFINE, /* text: all from the name on */
	GB_DIRECTIVE_UNDEF,
	GB_DIRECTIVE_ONCE,
	GB_DIRECTIVE_PUSH_MACRO, /* text: its name */
	GB_DIRECTIVE_POP_MACRO,
	GB_DIRECTIVE_CODE /* text: as it is written, with comments */
} gb_directive_kind;

static inline bool gb_directive_sets_macro(unsigned kind)
{
	return kind == GB_DIRECTIVE_DEFINE || kind == GB_DIRECTIVE_UNDEF ||
	       kind == GB_DIRECTIVE_PUSH_MACRO || kind == GB_DIRECTIVE_POP_MACRO;
}

enum {
	GB_INCLUDE_ANGLED = 1U << 0,
	GB_INCLUDE_NEXT = 1U << 1,
	GB_INCLUDE_IMPORT = 1U << 2,
	GB_INCLUDE_COMPUTED = 1U << 3,    /* named by a macro */
	GB_INCLUDE_CONDITIONAL = 1U << 4, /* under a condition that is no include guard */
	GB_INCLUDE_FORCED = 1U << 5,      /* by a command line; never in a scan */
	GB_INCLUDE_MODULE = 1U << 6,      /* a C++ import of a module or a header unit */
	GB_INCLUDE_EMBED = 1U << 7,
	/* These come with GB_INCLUDE_MODULE. */
	GB_INCLUDE_NAMED = 1U << 8,     /* the text is a module's name; a partition's is in full */
	GB_INCLUDE_TENTATIVE = 1U << 9, /* it may as well declare a variable of a type `import` */
	GB_INCLUDE_DECLARED = 1U << 10, /* no import: the file is that module or partition */
	GB_INCLUDE_EXACT = 1U << 11,    /* met in a unit that a database lists; never in a scan */
	/* The counter's toolchain does not take it. */
	GB_INCLUDE_DEAD_IN_C = 1U << 12,
	GB_INCLUDE_DEAD_IN_CXX = 1U << 13
};

enum {
	GB_IF_DEFINED = 1U << 0,
	GB_IF_UNDEFINED = 1U << 1,
	GB_IF_GUARD = 1U << 2 /* the #ifndef of an include guard */
};

typedef struct gb_directive {
	uint16_t kind;
	uint16_t flags;
	uint32_t text; /* an offset into the texts */
	union {
		uint32_t line; /* of an include */
		uint32_t next; /* of #if and #elif: the index of the next branch, the #endif or the end */
	};
} gb_directive;

enum {
	GB_SCAN_INCLUDING = 1U << 0, /* it has an #include with quotes or brackets */
	GB_SCAN_DECLARING = 1U << 1, /* it has a GB_INCLUDE_DECLARED */
	GB_SCAN_LIKE_C = 1U << 2,    /* it reads like a header, and not like prose or a script */
	GB_SCAN_GUARDED = 1U << 3    /* by an include guard or #pragma once */
};

typedef struct gb_scan {
	uint32_t count;
	uint16_t flags;
	uint16_t obstacle; /* a gb_obstacle; with one, its includes are unknown */
	gb_directive directives[];
} gb_scan;

/* Working memory that one thread reuses from file to file. Start one at {0}. */
typedef struct gb_scanner {
	gb_buf record; /* the last scan */
	GB_ARRAY(gb_directive) directives;
	GB_ARRAY(struct gb_open_if) open_ifs;
	gb_buf texts;
	gb_buf text;
	gb_buf word;
	gb_buf guard_name;
	gb_buf module_name; /* of the module that the file belongs to */
	gb_buf decoded;
	struct gb_evaluator *evaluator;
} gb_scanner;

/* *out is `scanner->record`, and lasts until the next call. GB_ELIMIT past the limits above. */
int gb_scan_bytes(const gb_scan **out, gb_scanner *scanner, const char *bytes, size_t size,
                  gb_scan_options options, gb_error *err);
void gb_scanner_release(gb_scanner *scanner);

static inline const char *gb_scan_text(const gb_scan *scan, const gb_directive *directive)
{
	return (const char *)(scan->directives + scan->count) + directive->text;
}

/* Whether two scans differ in nothing but line numbers. */
bool gb_scans_agree(const gb_scan *a, const gb_scan *b);

#endif

/* What a compiler's command line says about preprocessing. */
#ifndef GB_SOURCE_FLAGS_H
#define GB_SOURCE_FLAGS_H

#include "source/language.h"
#include "util/arena.h"
#include "util/array.h"

typedef struct gb_search_path {
	const char *const *directories; /* repository paths */
	size_t count;
	size_t quote_count; /* the first so many serve only the quoted form */

	/* All its folders as real paths (build_folder.h), if the build is on this machine. */
	const struct gb_search_path *on_disk;
	/* What serves a standard header, which the toolchain has before -idirafter; NULL if the same.
	 */
	const struct gb_search_path *standard;
} gb_search_path;

typedef enum gb_flag_kind {
	GB_FLAG_QUOTE_DIRECTORY, /* the four kinds of directory are in the order of searching */
	GB_FLAG_DIRECTORY,
	GB_FLAG_SYSTEM_DIRECTORY,
	GB_FLAG_LATE_DIRECTORY,
	GB_FLAG_PREFIX,
	GB_FLAG_PREFIXED_DIRECTORY,
	GB_FLAG_PREFIXED_SYSTEM_DIRECTORY,
	GB_FLAG_SYSROOT,
	GB_FLAG_HEADER_SYSROOT, /* wins over the other */
	GB_FLAG_DEFINE,
	GB_FLAG_UNDEFINE,
	GB_FLAG_MAY_DEFINE, /* never on a command line */
	GB_FLAG_FORCED_MACROS,
	GB_FLAG_FORCED_INCLUDE,
	GB_FLAG_STANDARD,
	GB_FLAG_LANGUAGE,
	GB_FLAG_TARGET,
	GB_FLAG_ARCHITECTURE,
	GB_FLAG_IRRELEVANT,
	GB_FLAG_OTHER /* any other switch, whole */
} gb_flag_kind;

typedef struct gb_flag {
	gb_flag_kind kind;
	const char *value;
} gb_flag;

typedef GB_ARRAY(gb_flag) gb_flags;

/* Borrows its strings from the arguments. */
typedef struct gb_command_line {
	const char *compiler;
	bool microsoft;
	gb_flags flags;
} gb_command_line;

typedef enum gb_quoting {
	GB_QUOTING_SHELL,
	GB_QUOTING_GCC, /* of its response files: a backslash escapes anything, anywhere */
	GB_QUOTING_WINDOWS
} gb_quoting;

/* Appends the words of a command. */
int gb_command_split(gb_strings *out, gb_arena *arena, const char *command, gb_quoting quoting);
/* Replaces the content of `out`. Response files are the caller's to expand. */
int gb_command_parse(gb_command_line *out, gb_arena *arena, const gb_strings *arguments);
/* The last value of that kind, or NULL. */
const char *gb_command_value(const gb_command_line *command, gb_flag_kind kind);

/* The language that the command compiles `path` as. */
gb_language gb_command_language(const gb_command_line *command, const char *path);

#endif

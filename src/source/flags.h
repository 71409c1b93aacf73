/* What a compiler's command line says about preprocessing, and the macros that it implies. */
#ifndef GB_SOURCE_FLAGS_H
#define GB_SOURCE_FLAGS_H

#include "source/language.h"
#include "util/arena.h"
#include "util/array.h"

typedef struct gb_search_path {
	const char *const *directories; /* repository paths */
	size_t count;
	size_t quote_count; /* the first so many serve only the quoted form */
} gb_search_path;

typedef enum gb_flag_kind {
	GB_FLAG_QUOTE_DIRECTORY, /* the four kinds of directory are in the order of searching */
	GB_FLAG_DIRECTORY,
	GB_FLAG_SYSTEM_DIRECTORY,
	GB_FLAG_LATE_DIRECTORY,
	GB_FLAG_DEFINE,
	GB_FLAG_UNDEFINE,
	GB_FLAG_FORCED_INCLUDE,
	GB_FLAG_STANDARD,
	GB_FLAG_LANGUAGE,
	GB_FLAG_TARGET,
	GB_FLAG_RESPONSE_FILE,
	GB_FLAG_IRRELEVANT
} gb_flag_kind;

typedef struct gb_flag {
	gb_flag_kind kind;
	const char *value;
} gb_flag;

/* Borrows its strings from the arguments. */
typedef struct gb_command_line {
	const char *compiler;
	bool microsoft;
	GB_ARRAY(gb_flag) flags;
} gb_command_line;

/* Appends the words of a command, quoted as for a POSIX shell or for Windows. */
int gb_command_split(gb_strings *out, gb_arena *arena, const char *command, bool windows);
/* Replaces the content of `out`. */
int gb_command_parse(gb_command_line *out, const gb_strings *arguments);
/* The last value of that kind, or NULL. */
const char *gb_command_value(const gb_command_line *command, gb_flag_kind kind);

/* Both append the text of #define lines, which lasts for ever. */

/* `standard` is the value of -std, or NULL. */
int gb_predefine_language(gb_strings *out, gb_language language, const char *standard);
/* The compiler, system and processor. `directory` is where it ran, with forward slashes. */
int gb_predefine_platform(gb_strings *out, const gb_command_line *command, const char *directory);

/* The language that the command compiles `path` as. */
gb_language gb_command_language(const gb_command_line *command, const char *path);

#endif

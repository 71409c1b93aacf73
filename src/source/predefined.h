/* The macros that a compiler defines by itself, as far as they can be told without running it. */
#ifndef GB_SOURCE_PREDEFINED_H
#define GB_SOURCE_PREDEFINED_H

#include "source/flags.h"

/* Both append the text of #define lines, which lasts for ever. */

/* `standard` is the value of -std, or NULL. */
int gb_predefine_language(gb_strings *out, gb_language language, const char *standard);
/* The compiler, system and processor. `directory` is where it ran, with forward slashes. */
int gb_predefine_platform(gb_strings *out, const gb_command_line *command, const char *directory);

/* The language that the command compiles `path` as. */
gb_language gb_command_language(const gb_command_line *command, const char *path);

#endif

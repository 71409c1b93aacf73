/* Asking a compiler, in GCC's manner, what it defines and what a header brings. */
#ifndef GB_COMMANDS_CALIBRATE_COMPILER_H
#define GB_COMMANDS_CALIBRATE_COMPILER_H

#include "source/toolchain.h"

typedef struct gb_compiler {
	gb_toolchain facts;                       /* the name, standards and macros; no headers */
	gb_strings words[GB_WEIGHED_LANGUAGES];   /* the command for each language */
	gb_strings folders[GB_WEIGHED_LANGUAGES]; /* that it searches */
	gb_strings environment;
	const char *directory; /* the current one; like all paths here, without the first slash */
} gb_compiler;

/* `command` is split as a shell would. Release `out` also after a failure. */
int gb_compiler_open(gb_compiler *out, const char *command, gb_error *err);
void gb_compiler_release(gb_compiler *compiler);

typedef enum gb_header_outcome {
	GB_HEADER_MISSING,
	GB_HEADER_REFUSED, /* its name may not be given to a compiler */
	GB_HEADER_FAILS,
	GB_HEADER_MEASURED
} gb_header_outcome;

/* What one #include made the preprocessor put out. Start one at {0}. */
typedef struct gb_header_reading {
	gb_header_outcome outcome;
	gb_id_map files; /* each path with its non-blank bytes */
} gb_header_reading;

/*
 * Asks in one run which of the headers are not there, and sets their `is_absent`. It may miss some.
 */
int gb_compiler_find_absent(bool *is_absent, const gb_compiler *compiler, gb_weighed_as language,
                            const gb_strings *headers, gb_error *err);
/* Any thread may call it. */
int gb_compiler_read(gb_header_reading *out, const gb_compiler *compiler, gb_weighed_as language,
                     const char *header, gb_error *err);
/* The end of a path that names the file within its search folder. */
const char *gb_compiler_file_name(const gb_compiler *compiler, gb_weighed_as language,
                                  const char *path);

#endif

/* What the name of a file or header says about it. */
#ifndef GB_SOURCE_LANGUAGE_H
#define GB_SOURCE_LANGUAGE_H

#include "util/buf.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum gb_language {
	GB_LANGUAGE_C,
	GB_LANGUAGE_CXX,
	GB_LANGUAGE_OBJC,
	GB_LANGUAGE_OBJCXX,
	GB_LANGUAGE_CUDA,
	GB_LANGUAGE_ASSEMBLY
} gb_language;

typedef struct gb_file_type {
	const char *extension;
	gb_language language;
	bool unit;   /* a translation unit */
	bool shared; /* other languages use the extension too, so it takes an #include to be sure */
} gb_file_type;

/* NULL for a file that is read only if something includes it. */
const gb_file_type *gb_file_type_of(const char *path);

/* Whether the extension is one of a C, C++, Objective-C or CUDA header. */
bool gb_is_header_path(const char *path);

/* Whether it names a picture, an archive or a product of a build: nothing to include. */
bool gb_is_artifact_path(const char *path);

/*
 * Whether a build makes a source from it, as config.h from config.h.in or config.in.h. If so, and
 * `product` is not NULL, sets that to the source's path.
 */
bool gb_is_template_path(gb_buf *product, const char *path);

/* Such a template, or a grammar or the like, whose C code ends up in a generated source. */
bool gb_is_generator_input(const char *path);

enum {
	GB_INCLUDE_FOLDER_COUNT = 10
};

/* The names of folders that exist to be searched for headers. */
extern const char *const gb_include_folders[GB_INCLUDE_FOLDER_COUNT];

/* Its place among those, or -1. */
int gb_include_folder_number(const char *name, size_t size);

/* Whether Doxygen, left to its defaults, runs its preprocessor on an input of this name. */
bool gb_doxygen_preprocesses(const char *path);

/* The names behind the next two, parted by spaces: ISO's, and those of systems and compilers. */
extern const char *const gb_system_headers[2];
/* Of ISO C or ISO C++. */
bool gb_is_standard_header(const char *spelling, size_t size);
/* Those, and the headers of POSIX, the common operating systems and the compilers. */
bool gb_is_system_header(const char *spelling, size_t size);

#endif

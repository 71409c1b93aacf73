/* Which files Doxygen reads. */
#ifndef GB_DOXYGEN_INPUTS_H
#define GB_DOXYGEN_INPUTS_H

#include "doxygen/version.h"
#include "util/array.h"

/* Borrows its strings. */
typedef struct gb_inputs {
	gb_strings paths;            /* INPUT, as repository paths */
	gb_strings excluded_paths;   /* EXCLUDE, likewise */
	gb_strings patterns;         /* FILE_PATTERNS */
	gb_strings exclude_patterns; /* EXCLUDE_PATTERNS */
	gb_strings languages;        /* EXTENSION_MAPPING */
	bool recursive;
	bool fold_case;
} gb_inputs;

int gb_inputs_add_default_patterns(gb_inputs *inputs, gb_doxygen_version version);
void gb_inputs_release(gb_inputs *inputs);

/* The index in `paths` through which Doxygen finds the file, or GB_NONE if it is no input. */
uint32_t gb_inputs_find(const gb_inputs *inputs, const char *path);

/* The language that EXTENSION_MAPPING gives the file, or NULL. */
const char *gb_inputs_mapped_language(const gb_inputs *inputs, const char *path);

/* Whether it is prose, which belongs to no directory and has no source page. */
bool gb_is_documentation_path(const char *path);

#endif

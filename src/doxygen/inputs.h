/*
 * Which files Doxygen reads: the paths of a tree, where a Doxyfile's paths lie among them, and
 * which of them its INPUT and patterns select.
 */
#ifndef GB_DOXYGEN_INPUTS_H
#define GB_DOXYGEN_INPUTS_H

#include "doxygen/version.h"
#include "git/tree.h"
#include "util/buf.h"
#include "util/table.h"

/* Start one at {0}. */
typedef struct gb_listing {
	gb_table paths; /* in tree order, after "" */
	GB_ARRAY(gb_entry) entries;
} gb_listing;

int gb_listing_read(gb_listing *out, gb_reader *reader, const gb_oid *tree, gb_error *err);
/* Adds a path and the directories above it. */
int gb_listing_add(gb_listing *listing, const char *path, const gb_entry *entry);
void gb_listing_release(gb_listing *listing);

/* GB_ENTRY_ABSENT if there is no such path. A directory has no id. */
gb_entry gb_listing_find(const gb_listing *listing, const char *path);

static inline bool gb_listing_has(const gb_listing *listing, const char *path)
{
	return gb_listing_find(listing, path).kind != GB_ENTRY_ABSENT;
}

typedef struct gb_locator {
	const gb_listing *listing;
	const char *doxyfile;          /* its repository path */
	const char *working_directory; /* where Doxygen is started */
	const char *checkout; /* NULL, or the way from there to the root, if it is started outside */
	const char *root;     /* the repository's folder as an absolute path, or NULL */
} gb_locator;

typedef enum gb_location {
	GB_LOCATION_EXACT,   /* a relative path inside the repository; it need not exist */
	GB_LOCATION_GUESSED, /* an absolute path or a placeholder, whose end the repository has */
	GB_LOCATION_UNKNOWN
} gb_location;

/* Sets `out` unless the location is unknown. Check the buffer's status. */
gb_location gb_locate(gb_buf *out, const gb_locator *locator, const char *word);

/* The first @NAME@, ${NAME} or $(NAME) in `word`, or NULL. Sets *size to its length. */
const char *gb_find_placeholder(size_t *size, const char *word);

/* Whether the path lies in a folder that usually holds another project. */
bool gb_is_vendored_path(const char *path);

/* The likeliest Doxyfile for a site in `folder`, by its name and nearness; or NULL. */
const char *gb_locate_doxyfile(const gb_listing *listing, const char *folder);

/* Borrows its strings. */
typedef struct gb_inputs {
	gb_strings paths;            /* INPUT, as repository paths */
	gb_strings excluded_paths;   /* EXCLUDE, likewise */
	gb_strings patterns;         /* FILE_PATTERNS */
	gb_strings exclude_patterns; /* EXCLUDE_PATTERNS */
	gb_strings languages;        /* EXTENSION_MAPPING */
	const char *root;            /* as a locator has it */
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

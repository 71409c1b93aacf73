/* From the paths in a Doxyfile, written for someone's machine or for CMake, to repository paths. */
#ifndef GB_DOXYGEN_LOCATE_H
#define GB_DOXYGEN_LOCATE_H

#include "doxygen/listing.h"
#include "util/buf.h"

typedef struct gb_locator {
	const gb_listing *listing;
	const char *doxyfile;          /* its repository path */
	const char *working_directory; /* where Doxygen is started */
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

#endif

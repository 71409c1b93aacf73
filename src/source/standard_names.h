/*
 * Which names the headers of ISO C, ISO C++ and POSIX declare. A name goes with the headers that
 * the standard gives it, whatever else a toolchain lets through.
 *
 * Headers are spelled as nodes are, "<vector>". Names are "std::swap", "std::chrono::seconds",
 * "printf" or "EINVAL". What the language itself needs a header for has a name too: "typeid",
 * "new" for a placement new, "co_await", "<=>", and "{}" for a loop over a braced list.
 */
#ifndef GB_SOURCE_STANDARD_NAMES_H
#define GB_SOURCE_STANDARD_NAMES_H

#include "util/table.h"

typedef enum gb_header_origin {
	GB_HEADER_OF_C,   /* <stdio.h> */
	GB_HEADER_OF_CXX, /* <vector>, <cstdio> */
	GB_HEADER_OF_POSIX
} gb_header_origin;

typedef struct gb_standard_header {
	gb_header_origin origin;
	unsigned year;     /* of the standard that brought it, such as 1998 or 2017 */
	uint32_t twin;     /* <cstdio> of <stdio.h>, and the reverse; or GB_NONE */
	gb_ids includes;   /* the headers whose names the standard promises with it, directly or not */
	gb_ids best_known; /* of its names */
} gb_standard_header;

enum {
	GB_STANDARD_EXTENSION = 1U << 0,  /* only POSIX or glibc has it */
	GB_STANDARD_FORWARDED = 1U << 1,  /* <iosfwd> declares it; that is not among its headers */
	GB_STANDARD_OVERLOADED = 1U << 2, /* each of its headers has other overloads, as for std::abs */
	GB_STANDARD_NAMESPACE = 1U << 3,
	GB_STANDARD_KEYWORD = 1U << 4, /* only C needs a header for it, as for bool */
	GB_STANDARD_RECENT = 1U << 5   /* GCC 12 may lack it in C++23 or C23 */
};

typedef struct gb_standard_name {
	gb_ids headers; /* any of them declares it; the first is the one to include */
	unsigned flags;
} gb_standard_name;

typedef struct gb_standard_names {
	gb_table header_names; /* numbers `headers` */
	GB_ARRAY(gb_standard_header) headers;
	gb_table spellings; /* numbers `names` */
	GB_ARRAY(gb_standard_name) names;
} gb_standard_names;

/* Release `out` also after a failure. */
int gb_standard_names_load(gb_standard_names *out);
void gb_standard_names_release(gb_standard_names *names);

/*
 * The number of a name as it is mentioned, or GB_NONE. "std::string::npos" is std::string's, and
 * a member that is not listed is its namespace's if that has one header.
 * `has_more_arguments` tells the algorithms std::move and std::remove from their namesakes.
 */
uint32_t gb_standard_name_find(const gb_standard_names *names, const char *mention,
                               bool has_more_arguments);

/* Appends a few of the best-known names of a header, for a reader. */
int gb_well_known_names(gb_strings *out, const gb_standard_names *names, uint32_t header);

#endif

/* With how few outside headers each file is known to compile. */
#ifndef GB_TRIM_LEAST_READ_H
#define GB_TRIM_LEAST_READ_H

#include "trim/project.h"

/* The fewest outside headers that a unit has read at a file: all, and those not of C or POSIX. */
typedef struct gb_least_read {
	uint32_t at_start[2];
	uint32_t at_end[2];
} gb_least_read;

/* By file. The caller frees *out, also after a failure. */
int gb_least_read_count(gb_least_read **out, const gb_trim_project *project, unsigned jobs,
                        gb_error *err);

/* A header of C++ proper; C's headers and their twins let through none of its names. */
static inline bool gb_is_cxx_only(const gb_trim_project *project, uint32_t standard)
{
	const gb_standard_header *header = &project->standard.headers.items[standard];

	return header->origin == GB_HEADER_OF_CXX && header->twin == GB_NONE;
}

#endif

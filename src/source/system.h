/* The headers that come with a compiler or an operating system. Case is ignored. */
#ifndef GB_SOURCE_SYSTEM_H
#define GB_SOURCE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

/* Of ISO C or ISO C++. */
bool gb_is_standard_header(const char *spelling, size_t size);
/* Those, and the headers of POSIX, the common operating systems and the compilers. */
bool gb_is_system_header(const char *spelling, size_t size);

#endif

/* Stand-ins for what macOS or a BSD lacks, and the GB_HAVE_ macros of cmake/system.cmake. */
#ifndef GB_UTIL_PORTABLE_H
#define GB_UTIL_PORTABLE_H

#include "system.h"

#include <stddef.h>

#ifndef GB_HAVE_ST_MTIM
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* As memrchr(). */
const char *gb_find_last(const char *bytes, char byte, size_t size);

/* For a program to call first; it acts on the whole process. */
void gb_tune_allocator(void);
/* Gives freed memory back to the system, where the allocator would keep it for its threads. */
void gb_return_free_memory(void);

/* As strverscmp(): runs of digits compare as numbers, or with a leading zero as fractions. */
int gb_compare_numbered(const char *a, const char *b);

#endif

#include "util/portable.h"

#include <stdbool.h>
#include <string.h>

#if defined(GB_HAVE_MALLOC_TRIM) || defined(GB_HAVE_MALLOPT)
#include <malloc.h>
#endif

static const char digits[] = "0123456789";

const char *gb_find_last(const char *bytes, char byte, size_t size)
{
#ifdef GB_HAVE_MEMRCHR
	return memrchr(bytes, byte, size);
#else
	while (size > 0)
		if (bytes[--size] == byte)
			return bytes + size;
	return NULL;
#endif
}

void gb_tune_allocator(void)
{
#if defined(GB_HAVE_MALLOPT) && defined(M_MXFAST)
	/* libgit2 mixes tiny and large blocks, and each large one has the fast bins merged again. */
	mallopt(M_MXFAST, 0);
#endif
}

void gb_return_free_memory(void)
{
#ifdef GB_HAVE_MALLOC_TRIM
	malloc_trim(0);
#endif
}

int gb_compare_numbered(const char *a, const char *b)
{
	size_t number = 0; /* where the digits before `at` begin */
	size_t at = 0;
	size_t a_digits;
	size_t b_digits;

	for (; a[at] == b[at] && a[at] != '\0'; at++)
		number = strchr(digits, a[at]) != NULL ? number : at + 1;
	a_digits = strspn(a + number, digits);
	b_digits = strspn(b + number, digits);
	if (a_digits > 0 && b_digits > 0 && a_digits != b_digits) {
		const bool one_ends_here = a_digits == at - number || b_digits == at - number;

		if (a[number] != '0' && b[number] != '0')
			return a_digits < b_digits ? -1 : 1;
		if (one_ends_here && strspn(a + number, "0") >= at - number)
			return a_digits < b_digits ? 1 : -1;
	}
	return (unsigned char)a[at] - (unsigned char)b[at];
}

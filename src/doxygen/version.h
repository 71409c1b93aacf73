/* Doxygen's version as one number, since its names, rules and look all depend on it. */
#ifndef GB_DOXYGEN_VERSION_H
#define GB_DOXYGEN_VERSION_H

#include <stdbool.h>
#include <stdint.h>

/* 1.9.4 is 10904; 0 means unknown. */
typedef uint32_t gb_doxygen_version;

#define GB_DOXYGEN(major, minor, patch) ((major)*10000U + (minor)*100U + (patch))
/* The newest version whose rules are known. */
#define GB_DOXYGEN_NEWEST GB_DOXYGEN(1, 18, 0)

typedef struct gb_doxygen_version_text {
	char text[24];
} gb_doxygen_version_text;

/* Reads "1.9" or "1.9.4" and gives what follows it, or NULL if `text` does not start so. */
const char *gb_doxygen_version_parse(gb_doxygen_version *out, const char *text);
gb_doxygen_version_text gb_doxygen_version_format(gb_doxygen_version version);

#endif

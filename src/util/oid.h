/* A git object id. All zeros stands for "no object". */
#ifndef GB_UTIL_OID_H
#define GB_UTIL_OID_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
	GB_OID_SIZE = 20,
	GB_OID_HEX_SIZE = 40,
	GB_OID_SHORT_SIZE = 8
};

typedef struct gb_oid {
	uint8_t bytes[GB_OID_SIZE];
} gb_oid;

/* Returned by value, so that gb_oid_hex(&id).text can be an argument of printf. */
typedef struct gb_oid_text {
	char text[GB_OID_HEX_SIZE + 1];
} gb_oid_text;

gb_oid_text gb_oid_hex(const gb_oid *id);
gb_oid_text gb_oid_short(const gb_oid *id);

/* Reads 40 hex digits, stopping early at any other byte. */
bool gb_oid_parse(gb_oid *out, const char *hex);

static inline bool gb_oid_equal(const gb_oid *a, const gb_oid *b)
{
	return memcmp(a, b, sizeof *a) == 0;
}

static inline bool gb_oid_is_zero(const gb_oid *id)
{
	return gb_oid_equal(id, &(const gb_oid){{0}});
}

#endif

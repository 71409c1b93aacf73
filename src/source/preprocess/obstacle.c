#include "source/preprocess/obstacle.h"

#include "git/unknown.h"
#include "util/array.h"

#include <string.h>

#define FORMAT(start, name)                                                                        \
	{                                                                                              \
		start, sizeof(start) - 1, name                                                             \
	}

static const struct {
	const char *start;
	size_t size;
	const char *name;
} formats[] = {FORMAT("version https://git-lfs.github.com/spec/", "a Git LFS pointer"),
               FORMAT("version https://hawser.github.com/spec/", "a Git LFS pointer"),
               FORMAT(GB_UNKNOWN_CONVERTED, GB_UNKNOWN_CONVERTED_REASON),
               FORMAT(GB_UNKNOWN_UNREADABLE, GB_UNKNOWN_UNREADABLE_REASON),
               FORMAT("/annex/objects/", "a git-annex pointer"),
               FORMAT("\0GITCRYPT\0", "encrypted with git-crypt"),
               FORMAT("U2FsdGVkX1", "encrypted with transcrypt or OpenSSL"),
               FORMAT("Salted__", "encrypted with OpenSSL"),
               FORMAT("$ANSIBLE_VAULT;", "encrypted with Ansible Vault"),
               FORMAT("age-encryption.org/v", "encrypted with age"),
               FORMAT("-----BEGIN AGE ENCRYPTED FILE-----", "encrypted with age"),
               FORMAT("-----BEGIN PGP MESSAGE-----", "encrypted with PGP"),
               FORMAT("{\n\t\"data\": \"ENC[", "encrypted with SOPS")};

gb_obstacle gb_obstacle_of(const char *bytes, size_t size)
{
	for (size_t i = 0; i < GB_COUNT_OF(formats); i++)
		if (size >= formats[i].size && memcmp(bytes, formats[i].start, formats[i].size) == 0)
			return (gb_obstacle)(GB_OBSTACLE_SIGNED + i);
	return GB_OBSTACLE_NONE;
}

const char *gb_obstacle_name(gb_obstacle obstacle)
{
	if (obstacle == GB_OBSTACLE_ABSENT)
		return "absent from this partial clone (git fetch --refetch --no-filter brings it)";
	return obstacle >= GB_OBSTACLE_SIGNED ? formats[obstacle - GB_OBSTACLE_SIGNED].name
	                                      : "binary, or UTF-16 without a byte order mark";
}

/*
 * Debian's libgit2 has mbedTLS parse every certificate of the system at start-up, which takes a
 * fifth of a short run. The program never connects to anything, so it stands in for that one
 * function and trusts no certificate. With another TLS library, nothing calls this.
 */
#include "graphblame/export.h"

GB_API int mbedtls_x509_crt_parse_file(void *chain, const char *path);

int mbedtls_x509_crt_parse_file(void *chain, const char *path)
{
	(void)chain;
	(void)path;
	return 0;
}

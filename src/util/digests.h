/* MD5, SHA-1 and SHA-256 under libmd's names, which FreeBSD and NetBSD spell otherwise. */
#ifndef GB_UTIL_DIGESTS_H
#define GB_UTIL_DIGESTS_H

#include "util/portable.h"

#include <sys/types.h>

#include <md5.h>

#ifdef GB_HAVE_FREEBSD_DIGESTS
#include <sha.h>
#include <sha256.h>
#define SHA1Data SHA1_Data
#else
#include <sha1.h>
#include <sha2.h>
#endif

#if defined(GB_HAVE_FREEBSD_DIGESTS) || defined(GB_HAVE_NETBSD_DIGESTS)
#define SHA256Data SHA256_Data
#endif

#endif

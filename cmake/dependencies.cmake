# Finds the libraries and sets `dependencies` to their targets.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2>=1.5)
pkg_check_modules(XML2 REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

set(dependencies PkgConfig::GIT2 PkgConfig::XML2 PkgConfig::GRAPHVIZ PkgConfig::JANSSON
                 PkgConfig::XXHASH PkgConfig::UTF8PROC PkgConfig::ZLIB Threads::Threads m)

# The BSDs have libmd's functions in the base system, without a file for pkg-config.
include(CheckIncludeFiles)
include(CheckSymbolExists)
check_symbol_exists(SHA1Data "sys/types.h;sha1.h" GB_DIGESTS_IN_LIBC)
check_symbol_exists(SHA256_Data "sys/types.h;sha2.h" GB_HAVE_NETBSD_DIGESTS)
check_include_files("sys/types.h;md5.h;sha.h;sha256.h" GB_HAVE_FREEBSD_DIGESTS)
if(GB_HAVE_FREEBSD_DIGESTS)
  list(APPEND dependencies md)
elseif(NOT GB_DIGESTS_IN_LIBC)
  pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)
  list(APPEND dependencies PkgConfig::MD)
endif()

# iconv is part of glibc, but libraries from another prefix may bring GNU libiconv's header along.
find_library(ICONV_LIBRARY iconv HINTS ${XML2_LIBRARY_DIRS} ${GIT2_LIBRARY_DIRS})
if(ICONV_LIBRARY)
  list(APPEND dependencies ${ICONV_LIBRARY})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/graphviz.cmake)

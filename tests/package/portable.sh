#!/usr/bin/env bash
# The sources use only what macOS and the BSDs have too, or what cmake/system.cmake checks for.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

posix_headers=({assert,ctype,dirent,errno,fcntl,float,fnmatch,ftw,glob,iconv,inttypes,limits,locale,math}.h
	{poll,pthread,pwd,regex,sched,setjmp,signal,spawn,stdalign,stdarg,stdatomic,stdbool,stddef,stdint}.h
	{stdio,stdlib,string,strings,termios,time,unistd,wchar,wctype}.h arpa/inet.h netinet/in.h
	sys/{mman,resource,select,socket,stat,time,types,utsname,wait}.h)
# Beyond POSIX 2008, but on all of those systems.
common_headers=(sys/{file,ioctl,random}.h)
common_functions=(environ flock getentropy ioctl memmem mkostemp strcasestr strsep timegm)

# users PATTERN: the files of src/ whose code has it.
users() {
	(cd "$SOURCE_DIR/src" && { grep -rlE --include='*.c' "$1" . || true; } | sort | xargs)
}

test_each_function_of_the_c_library_is_portable() {
	nm -D -u "$GRAPHBLAME" "$BUILD_DIR/libgraphblame.so" | sed -n 's/.* \([a-z][a-z0-9_]*\)@GLIBC.*/\1/p' | sort -u >used
	[[ -s used ]] || skip 'the C library is not glibc'
	{
		printf '#include <%s>\n' "${posix_headers[@]}" | cc -std=c11 -D_XOPEN_SOURCE=700 -E -P - | grep -oE '\w+'
		printf '%s\n' "${common_functions[@]}"
		sed -n 's/^check_symbol_exists(\(\w*\) .*/\1/p' "$SOURCE_DIR/cmake/system.cmake"
	} | sort -u >allowed
	assert_equal '' "$(comm -23 used allowed)"
}

test_each_checked_function_has_one_user() {
	assert_equal ./git/compat/config_text.c "$(users '\bmemfd_create\(')"
	assert_equal ./util/portable.c "$(users '\b(memrchr|mallopt|malloc_trim)\(')"
	assert_equal ./util/child.c "$(users '\bprctl\(')"
	assert_equal ./util/runtime.c "$(users '\bsched_getaffinity\(')"
}

test_no_header_flag_or_path_is_of_linux_alone() {
	local file
	printf '%s\n' "${posix_headers[@]}" "${common_headers[@]}" sys/prctl.h emmintrin.h malloc.h \
		{git2,gvc,jansson,md5,microhttpd,sha,sha1,sha2,sha256,utf8proc,xxhash,zlib}.h >allowed
	assert_equal '' "$(grep -rhoP --include='*.[ch]' '^#include <\K(?!git2/|libxml/)[^>]*' "$SOURCE_DIR/src" | sort -u | comm -23 - <(sort allowed))"
	assert_equal '' "$(users '"/(proc|sys)/[a-z%]|[(|,] ?(O_PATH|O_TMPFILE|O_NOATIME|SOCK_CLOEXEC|MAP_POPULATE|AT_EMPTY_PATH)\b')"
	for file in $(users '\bst_[mc]tim\b'); do
		assert_contains '#include "util/portable.h"' "$(<"$SOURCE_DIR/src/$file")"
	done
}

run_tests

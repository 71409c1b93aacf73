#!/usr/bin/env bash
# Evaluated conditions: -D and compilation databases against gcc, a Doxyfile against Doxygen.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

write_configurable_project() {
	write src/m.cpp '#define FROM_UNIT' '#include <conf.h>' '#if AT_LEAST(2, 1)' '#include "new.h"' \
		'#elif defined LEGACY' '#include "legacy.h"' '#else' '#include "old.h"' '#endif' \
		'#include STR(BACKEND.h)' '#define PASS 1' '#include "x.def"' '#undef PASS' '#define PASS 2' \
		'#include "x.def"' '#include "once.h"' '#define LATE' '#include "once.h"'
	write inc/conf.h '#ifndef CONF_H' '#define CONF_H' '#include "conf.h"' '#ifndef LEVEL' '#define LEVEL 100' \
		'#endif' '#define AT_LEAST(a, b) (LEVEL >= (a) * 100 + (b))' '#define STR_(x) #x' \
		'#define STR(x) STR_(x)' '#ifndef FROM_UNIT' '#include "alone.h"' '#endif' \
		'#if __has_include("here.h") && !__has_include("gone.h") && __cplusplus >= 201103L' \
		'#include "here.h"' '#endif' '#endif'
	write src/x.def '#if PASS == 1' '#include "first.h"' '#elif PASS == 2' '#include "second.h"' '#endif'
	write src/once.h '#pragma once' '#ifdef LATE' '#include "late.h"' '#endif'
	touch_files src/{new,legacy,old,gl,vk,first,second,late,forced}.h inc/{alone,here}.h
}

# assert_reaches_as_gcc 'GCC FLAGS' OPTION...
assert_reaches_as_gcc() {
	local flags
	read -ra flags <<<"$1"
	run 0 graph --format json "${@:2}" -- src/m.cpp
	assert_equal "$(gcc -MM "${flags[@]}" src/m.cpp | grep -o '[a-z]*/[a-z.]*' | sort -u)" \
		"$(jq -r '.nodes[].name' <<<"$out" | sort)"
	assert_equal 0 "$(jq '[.edges[] | select(.conditional)] | length' <<<"$out")"
}

test_definitions_agree_with_gcc() {
	new_repo .
	write_configurable_project
	commit one
	assert_reaches_as_gcc '-Iinc -DBACKEND=gl' -Iinc -DBACKEND=gl
	assert_reaches_as_gcc '-Iinc -DBACKEND=vk -DLEGACY' -Iinc -DBACKEND=vk -DLEGACY
	assert_reaches_as_gcc '-Iinc -DBACKEND=vk -DLEVEL=201' -D BACKEND=vk -D LEVEL=201
}

# Definitions that nothing tests are left out, so these are found to matter only on the way.
test_macros_that_matter_late_agree_with_gcc() {
	local step
	new_repo .
	write src/m.cpp '#include "values.h"' '#include "steps.h"' '#include "pick.h"'
	write src/values.h '#define HAVE_GL 1' '#define S0 1' '#define JOIN(a, b) a##b' '#define ON(x) JOIN(HAVE_, x)'
	for ((step = 1; step <= 40; step++)); do
		printf '#if JOIN(S, %d)\n#define S%d 1\n#endif\n' $((step - 1)) "$step"
	done >src/steps.h
	write src/pick.h
	touch_files src/{gl,vk,far}.h
	commit one
	write src/pick.h '#if ON(GL)' '#include "gl.h"' '#elif ON(VK)' '#include "vk.h"' '#endif'
	commit two
	assert_reaches_as_gcc -DX -DX
	sed -i s/HAVE_GL/HAVE_VK/ src/values.h
	commit three
	printf '#if S40\n#include "far.h"\n#endif\n' >>src/pick.h
	commit four
	assert_reaches_as_gcc -DX -DX
	assert_json 'src/far.h src/vk.h src/gl.h' '[.changes[:3][].added[].to] | join(" ")' log -DX
}

test_database_agrees_with_gcc() {
	new_repo .
	write_configurable_project
	commit one
	local own='-DLEGACY -DLEVEL=300 -ULEVEL -D BACKEND=gl -std=c++98'
	write ../compile_commands.json '[{"directory": "/ci/work/build", "file": "../src/m.cpp",' \
		"\"command\": \"ccache g++ -isystem ../inc -include /ci/work/src/forced.h $own -c ../src/m.cpp\"}]"
	assert_reaches_as_gcc "-Iinc -include src/forced.h $own" --compile-commands ..
}

test_headers_count_for_every_unit_and_orphans_on_their_own() {
	new_repo .
	write a.c '#define A' '#include "h.h"'
	write b.c '#define B' '#include "h.h"'
	write h.h '#ifdef A' '#include <a>' '#elif defined B' '#include <b>' '#else' '#include <none>' '#endif'
	write orphan.h '#include "h.h"' '#if X' '#include <x>' '#endif' '#ifdef __cplusplus' '#include <new>' '#endif'
	commit one
	assert_equal "<a>? <b>? <none>?" "$(includes_of h.h)"
	assert_equal "<a> <b>" "$(includes_of h.h -DX)"
	assert_equal "h.h <x> <new>?" "$(includes_of orphan.h -DX)"
}

test_what_cannot_be_known_stays_conditional() {
	new_repo .
	write m.c '#if __has_include(<lib/x.h>)' '#define HAVE 1' '#include <lib/x.h>' '#else' '#define HAVE 0' \
		'#endif' '#if HAVE' '#include <with>' '#else' '#include <without>' '#endif' \
		'#if 0 && __has_feature(x)' '#include <never>' '#endif'
	commit one
	assert_equal "<lib/x.h>? <with>? <without>?" "$(includes_of m.c -DX)"
}

test_each_file_has_its_own_flags() {
	new_repo .
	write one/m.c '#include "p.h"' '#include <p.h>' '#include "../common.h"'
	write two/m.c '#include "p.h"' '#include "../common.h"' '#ifdef __linux__' '#include <unistd.h>' '#endif'
	write two/unlisted.c '#include <p.h>'
	write common.h '#include <p.h>' '#ifdef _WIN32' '#include <windows.h>' '#endif'
	touch_files quote/p.h 'my inc/p.h' sys/p.h
	commit one
	cat >../db.json <<-'EOF'
		[{"directory": "/b", "file": "/s/one/m.c", "command": "cc -isystem /s/sys '-I/s/my inc' -iquote/s/quote"},
		 {"directory": "/s/two", "file": "m.c", "arguments": ["cc", "-I/usr/include", "-I", "../sys"]},
		 {"directory": "/b", "file": "/b/generated.c", "command": "cc"}]
	EOF
	assert_equal "quote/p.h my inc/p.h common.h" "$(includes_of one/m.c --compile-commands ../db.json)"
	assert_equal "sys/p.h common.h <unistd.h>" "$(includes_of two/m.c --compile-commands ../db.json)"
	assert_equal "my inc/p.h sys/p.h" "$(includes_of common.h --compile-commands ../db.json)"
	assert_equal "sys/p.h" "$(includes_of two/unlisted.c --compile-commands ../db.json)"
}

test_database_from_windows() {
	new_repo .
	write src/m.cpp '#include <p.h>' '#if defined _MSC_VER && MODE == 2' '#include NAME' '#endif'
	touch_files 'my inc/p.h' other/p.h src/pch.h src/n.h
	write .graphblame '[sources]' 'compileCommands = build/db.json'
	commit one
	mkdir build
	cat >build/db.json <<-'EOF'
		[{"directory": "C:\\Work\\build", "file": "C:\\Work\\src\\m.cpp",
		  "command": "C:\\VS\\cl.exe /nologo /I\"c:\\work\\my inc\" /DMODE=2 -DNAME=\\\"n.h\\\" /FIpch.h /c m.cpp"}]
	EOF
	cd src
	assert_equal "src/pch.h my inc/p.h src/n.h" "$(includes_of src/m.cpp)"
}

test_generated_header_leaves_its_macros_open() {
	new_repo .
	write m.c '#ifdef EARLY' '#include <early>' '#endif' '#include "config.h"' '#include "g.h"' \
		'#if HAVE_SSL' '#include <ssl>' '#endif' '#if defined _WIN32 || defined OTHER' '#include <no>' '#endif'
	write g.h '#ifndef G_H' '#define G_H' '#include <sure>' '#endif'
	write n.c
	commit one
	write ../db.json '[{"directory": ".", "file": "m.c", "command": "cc"},' \
		'{"directory": ".", "file": "n.c", "command": "cc -DOTHER"}]'
	assert_equal "<config.h> g.h <ssl>?" "$(includes_of m.c --compile-commands ../db.json)"
	assert_equal "<sure>" "$(includes_of g.h --compile-commands ../db.json)"
}

test_bad_databases() {
	new_repo .
	write m.c
	commit one
	assert_refused "no compilation database 'db.json'" graph --compile-commands db.json
	write db.json '[{"file": '
	assert_refused "not valid JSON" graph --compile-commands db.json
	write db.json '{}'
	assert_refused "not a list of compile commands" graph --compile-commands db.json
	write db.json '[{"file": "m.c"}]'
	assert_refused "entry 1 has neither" graph --compile-commands db.json
	write db.json '[{"directory": "/x", "file": "other.c", "command": "cc"}]'
	assert_refused "is a file of this repository" graph --compile-commands db.json
	write db.json '[{"directory": "/x", "file": "m.c", "command": "cc @flags.rsp"}]'
	run 0 graph --compile-commands db.json
	assert_contains "@flags.rsp" "$err"
}

# "FROM TO" for each include in Doxygen's XML.
doxygens_edges() {
	awk -F'"' '/<compounddef /{ id = $2 } /<location file="[^"]*"\/>/{ path[id] = $2 }
		/<includes /{ from[++n] = id; split($NF, text, /[<>]/); to[n] = /refid=/ ? $2 : "<" text[2] ">" }
		END { for (i = 1; i <= n; i++) print path[from[i]], to[i] in path ? path[to[i]] : to[i] }' "$1"/*_8*.xml
}

test_doxyfile_agrees_with_doxygen() {
	new_repo .
	write src/m.c '#include <beside.h>' '#include "lib/root.h"' '#include <path.h>' '#include "far.h"' \
		'#include "oo//part.h"' '#include "twin.h"' '#include <string.h>' '#include "hidden.h"' \
		'#include_next <next.h>' '#include "link.h"' '#define NAME "named.h"' '#include NAME' \
		'#define SET 2' '#if SET == 1 && !UNKNOWN(1, 2) && !defined __cplusplus' '#include <first>' '#endif' \
		'/// @cond' '#include <secret>' '/// @endcond' '/** \cond SHOWN */' '#include <shown>' '/** \endcond */' \
		'/* @cond: no command */'
	local name
	for name in BESIDE ROOT PATH FAR HIDDEN; do
		printf '%s\n' "#ifdef $name" "#include <$name>" '#endif' >>src/m.c
	done
	write src/beside.h '#define BESIDE'
	write lib/root.h '#define ROOT'
	write inc/path.h '#define PATH'
	write lib/far.h '#define FAR' '#include <vector>'
	write src/hidden.h '#define HIDDEN'
	write src/k.cu '#include <cuda>'
	write src/i.inc '#include <inc>'
	touch_files lib/foo/part.h lib/a/twin.h lib/b/twin.h lib/string.h src/named.h
	ln -s ../lib/far.h src/link.h
	write Doxyfile 'INPUT = src lib inc' 'RECURSIVE = YES' 'EXCLUDE = src/hidden.h' 'INCLUDE_PATH = inc' \
		'FILE_PATTERNS = *.c *.h *.cu *.inc' 'PREDEFINED = SET' 'MACRO_EXPANSION = YES' 'ENABLED_SECTIONS = SHOWN' \
		'EXTRACT_ALL = YES' 'GENERATE_HTML = NO' 'GENERATE_LATEX = NO' 'GENERATE_XML = YES' 'HAVE_DOT = NO'
	sed -i "1i # Doxyfile $(doxygen --version | cut -d' ' -f1)" Doxyfile
	commit one
	doxygen >/dev/null 2>&1
	run 0 graph --format json --doxyfile Doxyfile
	assert_contains "src/m.c <first>" "$(doxygens_edges xml)"
	assert_equal "$(doxygens_edges xml | sort)" "$(jq -r '.edges[] | "\(.from) \(.to)"' <<<"$out" | sort)"
}

run_tests

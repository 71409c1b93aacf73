#!/usr/bin/env bash
# Toolchain profiles: calibrate against real compilers, the stored form, and the macros.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

SAMPLE=$SOURCE_DIR/tests/data/toolchain-1.json
BUILT_IN=$SOURCE_DIR/src/source/assets/toolchain.json
C_HEADERS=(stdio.h stdlib.h string.h math.h time.h signal.h pthread.h unistd.h fcntl.h sys/socket.h sys/stat.h wchar.h)
CXX_HEADERS=(string vector map algorithm memory functional iostream chrono cstdio cmath atomic tuple unistd.h)

# weight_in PROFILE LANGUAGE HEADER...: of the union.
weight_in() {
	jq --arg language "$2" '.[$language] as $it
		| [$it.headers[$ARGS.positional[]][1] | split(" ")[] | split("-") | map(tonumber) | range(.[0]; .[-1] + 1)]
		| unique | map($it.files[.][1]) | add // 0' "$1" --args -- "${@:3}"
}

# weight_by COMPILER LANGUAGE HEADER...
weight_by() {
	printf '#include <%s>\n' "${@:3}" | $1 -E -P -x "$2" - | tr -d '[:space:]' | wc -c
}

# assert_sets_agree PROFILE COMPILER LANGUAGE HEADER...: within 2%, on random sets of those.
assert_sets_agree() {
	local pool=("${@:4}") round headers ours theirs
	RANDOM=14
	for round in {1..8}; do
		headers=()
		while ((${#headers[@]} < round)); do headers+=("${pool[RANDOM % ${#pool[@]}]}"); done
		ours=$(weight_in "$1" "$3" "${headers[@]}")
		theirs=$(weight_by "$2" "$3" "${headers[@]}")
		((ours * 100 >= theirs * 98 && ours * 100 <= theirs * 102)) || fail "${headers[*]}: $ours, not $theirs"
	done
}

# A compiler that sees only the folder lib, which keeps calibrate quick.
bare() {
	mkdir -p "$TEST_TMP/lib"
	echo "g++ -nostdinc -isystem $TEST_TMP/lib $*"
}

# branches FILE CONDITION...: the file includes <N> under the Nth condition.
branches() {
	local file=$1 number=0 condition
	for condition in "${@:2}"; do
		printf '#if %s\n#include <%d>\n#endif\n' "$condition" $((++number))
	done >"$file"
}

# built FILE COMMAND: its includes, with that command and the profile p.json.
built() {
	jq -n --arg directory "$PWD" --arg file "$1" --arg command "$2 $1" '[{$directory, $file, $command}]' \
		>"$TEST_TMP/compile_commands.json"
	includes_of "$1" --compile-commands "$TEST_TMP" --toolchain p.json
}

test_gcc_agrees() {
	run 0 calibrate -o p.json
	assert_equal "" "$out$err"
	assert_sets_agree p.json c++ c "${C_HEADERS[@]}"
	assert_sets_agree p.json c++ c++ "${CXX_HEADERS[@]}"
	assert_lacks '"/' "$(<p.json)"
	# Fixes to the libraries move a few bytes, so the built-in profile is held to the same 2%.
	[[ $(jq .name p.json) == "$(jq .name "$BUILT_IN")" ]] || return 0
	assert_sets_agree "$BUILT_IN" g++ c "${C_HEADERS[@]}"
	assert_sets_agree "$BUILT_IN" g++ c++ "${CXX_HEADERS[@]}"
}

# It runs on a copy of the files that the test needs, as all of them would take much longer.
test_clang_agrees() {
	command -v clang++ >/dev/null || skip "there is no clang++"
	local command="clang++ -nostdinc" folder
	printf '#include <%s>\n' "${C_HEADERS[@]}" >all.c
	printf '#include <%s>\n' "${CXX_HEADERS[@]}" >all.cc
	{ clang -M all.c && clang++ -std=c++20 -M all.cc; } | tr -s '\\ ' '\n' | grep '^/' | xargs realpath -s |
		sort -u | xargs cp --parents -t .
	for folder in $(clang++ -E -v -x c++ /dev/null 2>&1 | sed -n '/^#include </,/^End/s/^ //p'); do
		folder=$PWD$(realpath -s "$folder")
		if [[ $folder == *c++* ]]; then command+=" -cxx-isystem $folder"; else command+=" -idirafter $folder"; fi
	done
	run 0 calibrate --compiler "$command -std=c++20" -o p.json
	assert_contains 'Clang' "$(jq .name p.json)"
	assert_equal c++20 "$(jq -r '.["c++"].standard' p.json)"
	assert_sets_agree p.json clang c "${C_HEADERS[@]}"
	assert_sets_agree p.json "clang++ -std=c++20" c++ "${CXX_HEADERS[@]}"

	run 0 calibrate --compiler "clang --target=arm-none-eabi -nostdinc -isystem $PWD/none" -o p.json
	assert_equal true "$(jq '.c.macros | any(. == "__arm__ 1") and all(. != "__linux__ 1")' p.json)"
}

test_a_library_is_measured() {
	local lib=$TEST_TMP/my\ lib
	write "$lib/kit/core.h" '#pragma once' '/* none */ int  core ;'
	write "$lib/kit/a.h" '#include "../kit/core.h"' '#line 9 "/elsewhere/a.y"' 'int a;' '#ifdef __cplusplus' 'class A;' '#endif'
	write "$lib/kit/b.hpp" '#include <kit/core.h>' '#pragma pack()'
	write "$lib/kit/later.h" 'int later;'
	write "$lib/kit/inner.h" '#error include a.h'
	write "$lib/kit/needy.h" '#include <gone.h>'
	new_repo .
	write m.cc '#include <kit/a.h>' '#include "kit/b.hpp"' '#include <kit/inner.h>' '#include <kit/needy.h>' \
		'#include <absent.h>' 'import mod;'
	write test/t.cc '#include <excluded.h>'
	commit one
	write n.cc '#include <kit/later.h>'
	commit two
	run 0 calibrate HEAD~ --exclude test --compiler "g++ -nostdinc -isystem '$lib'"
	assert_equal '{"files":[["kit/a.h",12],["kit/core.h",8],["kit/b.hpp",13]],"headers":{"kit/a.h":[20,"0-1"],"kit/b.hpp":[21,"1-2"]}}' \
		"$(jq -c '.["c++"] | {files, headers}' <<<"$out")"
	assert_equal '{"kit/a.h":[13,"0-1"]}' "$(jq -c .c.headers <<<"$out")"
	assert_contains "1 header stays unweighed, not found by the compiler: <absent.h>; " "$err"
	assert_contains "-I DIR" "$err"
	assert_contains "2 headers stay unweighed, failing when included alone: <kit/inner.h>, <kit/needy.h>; " "$err"
}

test_every_unweighed_header_is_named() {
	new_repo .
	printf '#include <a/rather/long/name/%d.h>\n' {1..60} >m.c
	commit one
	run 0 calibrate --compiler "$(bare)"
	assert_contains "60 headers stay unweighed" "$err"
	assert_equal 60 "$(grep -o '<[^>]*>' <<<"$err" | sort -u | wc -l)"
}

test_a_file_that_gives_more_in_one_context_is_counted_once() {
	write "$TEST_TMP/lib/types.h" 'int small;' '#ifndef ONLY_SMALL' "int $(printf 'x%.0s' {1..96});" '#endif'
	write "$TEST_TMP/lib/stdio.h" '#define ONLY_SMALL' '#include <types.h>'
	write "$TEST_TMP/lib/stddef.h" '#include <types.h>'
	run 0 calibrate --compiler "$(bare)" -o p.json
	assert_equal "9 109 109" "$(weight_in p.json c stdio.h) $(weight_in p.json c stddef.h) $(weight_in p.json c stdio.h stddef.h)"
}

test_the_profile_is_the_same_everywhere() {
	local name
	for name in stdio stdlib math time; do write "one/$name.h" '#include <base.h>' "int $name;"; done
	write one/base.h 'int base;'
	cp -r one two
	run 0 calibrate --compiler "g++ -nostdinc -I one -DHERE='\"$PWD/one\"'" --jobs 1 -o one.json
	run 0 calibrate --compiler "g++ -nostdinc -I $PWD/two -DHERE='\"$PWD/two\"'" --jobs 4
	assert_equal "$(<one.json)" "$out"
	assert_lacks "$PWD" "$out"
}

test_flags_go_to_their_language_and_write_nothing() {
	write "$TEST_TMP/lib/stdio.h" '#warning old' 'int a; /* a comment */'
	run 0 calibrate --compiler "$(bare -std=c++14 --std gnu99 -Werror -fno-rtti -c -o x.o -MD -MF x.d -P -C)"
	assert_equal '["gnu99","c++14",5]' "$(jq -c '[.c.standard, .["c++"].standard, .c.headers["stdio.h"][0]]' <<<"$out")"
	assert_contains "C99 and C++14" "$out"
	assert_equal "" "$(ls -A)"
}

test_odd_names_never_reach_the_compiler() {
	write "$TEST_TMP/beside.h" 'int beside;'
	write "$TEST_TMP/lib/fine..h" 'int fine;'
	write "$TEST_TMP/spy" '#!/bin/sh' "tee -a '$TEST_TMP/given' | \"\$@\""
	chmod +x "$TEST_TMP/spy"
	new_repo .
	write m.c "#include <$TEST_TMP/beside.h>" '#include <../beside.h>' '#include <x/../../beside.h>' \
		'#include "beside.h> x"' '#include <..\beside.h>' '#include <C:/beside.h>' '#include <fine..h>'
	commit one
	run 0 calibrate --compiler "$TEST_TMP/spy $(bare)"
	assert_equal '["fine..h"]' "$(jq -c '.c.headers | keys' <<<"$out")"
	assert_lacks beside "$(<"$TEST_TMP/given")"
	assert_contains "unweighed, not given to the compiler: <../beside.h>" "$err"
}

test_the_repository_lends_no_compiler_flag_or_header() {
	new_repo .
	write m.c '#include "untracked.h"'
	write g++ '#!/bin/sh' "touch '$TEST_TMP/ran'"
	chmod +x g++
	write .graphblame '[sources]' 'compileCommands = db.json' 'define = THEIRS' 'includePath = .' \
		'toolchain = p.json' '[calibrate]' 'compiler = ./g++'
	jq -n --arg directory "$PWD" '[{$directory, file: "m.c", command: "./g++ -DTHEIRS -I. m.c"}]' >db.json
	commit one
	write untracked.h 'int a;'
	write stdio.h 'int a;'
	PATH=.:$PATH CPATH=: C_INCLUDE_PATH=. CPLUS_INCLUDE_PATH=:/nowhere run 0 calibrate --compiler "$(bare)" -o p.json
	assert_equal '[{},{}]' "$(jq -c '[.c.headers, .["c++"].headers]' p.json)"
	assert_lacks THEIRS "$(<p.json)"
	[[ ! -e $TEST_TMP/ran ]]
}

test_compilers_that_cannot_serve() {
	write p.json kept
	assert_refused "there is no program 'no-such-compiler'" calibrate --compiler no-such-compiler -o p.json
	assert_refused "'cl.exe' takes Microsoft's options" calibrate --compiler 'cl.exe /EHsc' -o p.json
	assert_refused "'true' lists no macros" calibrate --compiler true -o p.json
	assert_refused "'g++' cannot preprocess C++" calibrate --compiler 'g++ -std=c++97' -o p.json
	assert_refused "does not start with a compiler" calibrate --compiler -std=c++20 -o p.json
	assert_refused "there is no repository here" calibrate HEAD
	assert_refused "calibrate reads no profile" calibrate --toolchain p.json
	assert_equal kept "$(<p.json)"
}

test_a_compiler_without_cxx_gives_c() {
	write "$TEST_TMP/lib/stdio.h" 'int a;'
	write cc '#!/bin/sh' "case \" \$* \" in *' c++ '*) echo \"cc: fatal error: cannot execute 'cc1plus'\" >&2; exit 1 ;; esac" \
		"exec $(bare) \"\$@\""
	chmod +x cc
	new_repo .
	run 0 calibrate --compiler ./cc -o p.json
	assert_contains "holds only C" "$err"
	assert_equal '["c","graphblame_toolchain","name"]' "$(jq -c keys p.json)"
	branches m.cc '__cplusplus >= 201703'
	commit one
	assert_equal "<1>" "$(includes_of m.cc -DX --toolchain p.json)"
}

test_damaged_profiles_are_refused() {
	new_repo .
	branches m.c 'defined __aarch64__'
	commit one
	refused() {
		cat >p.json
		assert_refused "cannot use the toolchain profile 'p.json': $1" graph --toolchain p.json
	}
	assert_refused "there is no toolchain profile 'p.json'" graph --toolchain p.json
	refused "it is empty" </dev/null
	jq '.graphblame_toolchain = 2 | .c = 0' "$SAMPLE" | refused "its format has version 2"
	jq '.graphblame_toolchain = "1"' "$SAMPLE" | refused 'it is damaged: "graphblame_toolchain" is no version'
	echo '[{"file": "m.c"}]' | refused "it is JSON of another kind"
	echo 'version https://git-lfs.github.com/spec/v1' | refused "it is a Git LFS pointer"
	sed '4i <<<<<<< HEAD' "$SAMPLE" | refused "it has the markers of a merge conflict"
	head -n 12 "$SAMPLE" | refused "it is damaged: it breaks off at line 13"
	sed '/"stddef.h": /p' "$SAMPLE" | refused "it is damaged: line 22 repeats a key"
	jq '.c.files |= [["new.h", 7]] + .' "$SAMPLE" | refused 'it is damaged: <stddef.h> in "c" does not fit'
	jq '.c.headers["stdio.h"][1] = "0 3"' "$SAMPLE" | refused 'it is damaged: <stdio.h> in "c" does not fit'
	jq '.c.files[1][1] = -1' "$SAMPLE" | refused 'it is damaged: file 1 of "c"'
	jq '.c.macros[0] = 1' "$SAMPLE" | refused 'it is damaged: macro 0 of "c"'
	jq 'del(.c.files)' "$SAMPLE" | refused 'it is damaged: "c" lacks'
	{ printf '\xef\xbb\xbf' && jq -S '.more = 1' "$SAMPLE" | sed 's/$/\r/'; } >p.json
	assert_equal "<1>" "$(includes_of m.c -DX --toolchain p.json)"
}

test_the_configured_profile_needs_no_checkout() {
	new_repo origin
	mkdir src
	branches src/m.c 'defined __aarch64__'
	commit one
	write .graphblame '[sources]' 'toolchain = ci/p.json' 'define = X'
	assert_refused ".graphblame: there is no toolchain profile 'ci/p.json'" graph
	mkdir ci && cp "$SAMPLE" ci/p.json
	assert_equal "<1>" "$(cd src && includes_of src/m.c)"
	commit two
	assert_equal "" "$(includes_of src/m.c --toolchain "$BUILT_IN")"
	assert_equal "<1>?" "$(includes_of src/m.c --toolchain '')"
	git clone -q --bare . ../bare
	git clone -q --sparse . ../sparse
	assert_equal "<1> <1> <1>" "$(cd ../bare && echo "$(includes_of src/m.c) $(includes_of src/m.c HEAD~) $(cd ../sparse && includes_of src/m.c)")"
}

test_macros_are_exact_once_conditions_are_evaluated() {
	new_repo .
	cp "$SAMPLE" p.json
	local conditions=('defined __linux__ && __clang__ && __aarch64__' 'defined __x86_64__ || defined _WIN32 || defined __GNUC__'
		'__cplusplus == 202002' '__STDC_VERSION__ == 201112' 'defined __ARM_NEON || defined _OPENMP' 'defined __GLIBC__')
	branches m.c "${conditions[@]}"
	branches m.cc "${conditions[@]}"
	branches alone.h "${conditions[@]}"
	commit one
	assert_equal "<1>? <2>? <3>? <4>? <5>? <6>?" "$(includes_of m.c --toolchain p.json)"
	assert_equal "<1> <4> <6>?" "$(includes_of m.c --toolchain p.json -DX)"
	assert_equal "<1> <3> <6>?" "$(includes_of m.cc --toolchain p.json -DX)"
	assert_equal "<1> <3>? <4>? <6>?" "$(includes_of alone.h --toolchain p.json -DX)"
	assert_equal "<2> <5> <6>?" "$(includes_of m.cc --toolchain p.json -D_WIN32 -D__clang__=0 -D__cplusplus=1 -D_OPENMP)"
}

test_a_command_wins_over_the_profile() {
	new_repo .
	run 0 calibrate --compiler "$(bare -std=gnu++17 -DMEASURED)" -o p.json
	branches m.cc 'defined MEASURED' '__cplusplus > 201703' 'defined __cpp_concepts' 'defined __cpp_exceptions' \
		'defined __OPTIMIZE__' 'defined linux' 'defined __clang__' 'defined _WIN32' '__GNUC_MINOR__ < 99'
	branches v.c 'defined __AVX__' 'defined __AVX512F__' 'defined __BMI2__'
	commit one
	assert_equal "<1> <4> <6> <9>" "$(built m.cc c++)"
	assert_equal "<1> <2> <3> <4> <9>" "$(built m.cc 'g++ -std=c++20')"
	assert_equal "<5> <6> <9>" "$(built m.cc 'g++ -O2 -fno-exceptions -UMEASURED')"
	assert_equal "<3>? <4> <6> <7> <9>" "$(built m.cc clang++)"
	assert_equal "<3>? <4> <7> <8> <9>" "$(built m.cc 'c++ --target=x86_64-w64-mingw32')"
	assert_equal "" "$(built v.c cc)"
	[[ $(uname -m) == x86_64 ]] || return 0
	assert_equal "<1> <3>?" "$(built v.c 'cc -mavx2')"
	assert_equal "<1>? <2>? <3>?" "$(built v.c 'cc -march=native')"
}

run_tests

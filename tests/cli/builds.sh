#!/usr/bin/env bash
# A compilation database with its build folder on disk, and the compiler's own macros, against gcc.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

# database FILE COMMAND [FILE COMMAND]...: the commands run in the present folder.
database() {
	jq -n --arg directory "$PWD" '[$ARGS.positional | range(0; length; 2) as $i
		| {$directory, file: .[$i], command: .[$i + 1]}]' --args -- "$@" >"$TEST_TMP/compile_commands.json"
}

# targets PATH [OPTION...]: includes_of, with that database.
targets() {
	includes_of "$1" --compile-commands "$TEST_TMP" "${@:2}"
}

# files_of DATABASE UNIT...: the repository files that the units reach.
files_of() {
	local unit
	for unit in "${@:2}"; do
		graphblame graph --format json --compile-commands "$1" -- "$unit"
	done | jq -r '.nodes[] | select(.external | not).name' | sort -u
}

# compiler_files FOLDER COMMAND: the repository files that the compiler reads. With -MM it would leave
# out those behind -isystem, and those of a precompiled header, which CMake marks as a system header.
compiler_files() {
	(cd "$1" && eval "${2/ -o * -c / } -M") | tr -s '\\ ' '\n' | grep -v -e ':$' -e '^/usr/' -e '^$' |
		(top=$PWD && cd "$1" && xargs realpath --relative-to="$top") | sort -u | grep -Fxf <(git ls-files)
}

# assert_as_gcc FILE FLAGS
assert_as_gcc() {
	database "$1" "gcc $2 $1"
	assert_equal "$(compiler_files . "gcc $2 $1")" "$(files_of "$TEST_TMP" "$1")"
}

# branches FILE CONDITION...: the file includes <N> under the Nth condition.
branches() {
	local file=$1 number=0 condition
	for condition in "${@:2}"; do
		printf '#if %s\n#include <%d>\n#endif\n' "$condition" $((++number))
	done >>"$file"
}

test_search_order() {
	new_repo .
	write m.c '#include "p.h"' '#include <q.h>' '#include <errno.h>'
	write a/p.h '#include_next <p.h>'
	touch_files {b,c}/p.h {a,b,c}/q.h c/errno.h root/usr/include/{errno,q}.h root/x/p.h
	commit one
	assert_as_gcc m.c '-Ia -Ib -isystem a'
	assert_as_gcc m.c '-Ia -Ia -I./a/ -Ib'
	assert_as_gcc m.c '-idirafter c -isystem a'
	assert_as_gcc m.c '-Ia -idirafter a -Ib'
	assert_as_gcc m.c '-iquote a -Ib'
	assert_as_gcc m.c '-iprefix ./ -iwithprefix a -iwithprefixbefore b'
	assert_as_gcc m.c '--sysroot=root -I=/x'
	assert_as_gcc m.c '--sysroot /nowhere -isysroot root -isystem =/x'
	assert_as_gcc m.c '-Wp,-I,a,-Ic -Ib'
}

test_pushed_macros_and_passed_flags() {
	new_repo .
	write m.c '#define X 1' '#pragma push_macro("X")' '#undef X' '#define X 2' '#pragma push_macro("X")' \
		'#pragma push_macro("Y")' '#define Y' '#undef X' '#pragma pop_macro("X")' '#if X == 2' '#include "two.h"' \
		'#endif' '#pragma pop_macro("X")' '#pragma pop_macro("X")' '#pragma pop_macro("Y")' \
		'#if X == 1 && !defined Y && A && B == 2' '#include "one.h"' '#endif'
	touch_files one.h two.h
	commit one
	assert_as_gcc m.c '-Wp,-DA,-UB,-DB=2 -DB=1'
	assert_equal "two.h one.h" "$(targets m.c)"
}

test_response_files() {
	new_repo .
	write m.c '#include <p.h>' '#include NAME'
	touch_files 'my inc/p.h' other/p.h n.h
	commit one
	write build/outer.rsp @build/inner.rsp -Iother
	write build/inner.rsp '-Imy\ inc' "'-DNAME=\\\"n.h\\\"'"
	database m.c 'gcc @build/outer.rsp'
	assert_equal "my inc/p.h n.h" "$(targets m.c)"
	printf '\xef\xbb\xbf/I".\\my inc"\r\n/DNAME=\\"n.h\\"' | iconv -f UTF-8 -t UTF-16LE >build/cl.rsp
	database m.c 'clang-cl @build/cl.rsp'
	assert_equal "my inc/p.h n.h" "$(targets m.c)"
	write build/self.rsp '@build/self.rsp @build/self.rsp'
	database m.c 'gcc @build/self.rsp'
	run 0 graph --compile-commands "$TEST_TMP"
	assert_contains "@build/self.rsp is left out: the limit for one command is 200 response files" "$err"
	mkfifo build/pipe.rsp
	local name
	for name in pipe absent; do
		database m.c "gcc @build/$name.rsp"
		run 0 graph --compile-commands "$TEST_TMP"
		assert_contains "@build/$name.rsp cannot be read" "$err"
	done
}

test_generated_header_lends_its_macros_and_includes() {
	new_repo .
	write m.c '#include "a.h"' '#include "b.h"' '#if HAVE_SSL' '#include <ssl>' '#elif HAVE_TLS' '#include <tls>' '#endif'
	write a.h '#include <config.h>'
	write b.h '' '#include <config.h>'
	touch_files late/config.h late/port.h
	commit one
	write build/config.h '#pragma once' '#include "more.h"' '#include <stdio.h>'
	write build/more.h '#define HAVE_TLS 1' '#include <port.h>'
	database m.c 'gcc -Ibuild -Ilate'
	assert_equal "a.h b.h <tls>" "$(targets m.c)"
	assert_json '[["<config.h>",2],["late/port.h",2]]' '[.edges[] | select(.from == "b.h") | [.to, .line]] | sort' \
		graph --compile-commands "$TEST_TMP"
	database m.c 'gcc -Ilate -Ibuild'
	assert_equal late/config.h "$(targets a.h)"
}

test_links_lead_to_the_revision_and_not_to_the_disk() {
	new_repo .
	write ui/view.c '#include <db/api.h>'
	write db/store.h '#include "peer.h"'
	touch_files net/peer.h
	commit one
	git rm -q db/store.h
	commit two
	write net/peer.h '#include <uncommitted>'
	mkdir -p ../out/db ../execroot
	ln -s "$PWD/db/store.h" ../out/db/api.h
	ln -s "$PWD/net/peer.h" ../out/db/peer.h
	ln -s "$PWD/ui" ../out ../execroot
	(cd ../execroot && database ui/view.c 'gcc -iquote . -Iout')
	assert_equal "<db/api.h>" "$(targets ui/view.c)"
	assert_equal db/store.h "$(targets ui/view.c HEAD~)"
	assert_equal net/peer.h "$(targets db/store.h HEAD~)"
	assert_equal "" "$(targets net/peer.h HEAD~)"
	assert_json '<db/api.h>' '.changes[0].added[].to' log --compile-commands "$TEST_TMP"
}

test_a_header_is_read_by_the_way_that_comes_first() {
	new_repo .
	write direct.c '#include "db/store.h"' '#include <db/api.h>'
	write linked.c '#include <db/api.h>' '#include "db/store.h"'
	write db/store.h '#pragma once' '#include "peer.h"'
	touch_files {db,net}/peer.h
	commit one
	mkdir -p out/db
	ln -s "$PWD/db/store.h" out/db/api.h
	ln -s "$PWD/net/peer.h" out/db/peer.h
	database direct.c 'gcc -Iout direct.c' linked.c 'gcc -Iout linked.c'
	assert_equal "$(compiler_files . 'gcc -Iout direct.c')" "$(files_of "$TEST_TMP" direct.c)"
	assert_equal "$(compiler_files . 'gcc -Iout linked.c')" "$(files_of "$TEST_TMP" linked.c)"
}

test_precompiled_header_and_unity_source() {
	new_repo .
	write a.cpp '#define FROM_A' '#include "h.h"'
	write b.cpp '#include "h.h"' '#if defined FROM_A && defined FROM_PCH' '#include "both.h"' '#endif'
	write h.h '#pragma once' '#include "deep.h"'
	write pch.h '#define FROM_PCH'
	write .gitignore build/
	touch_files both.h deep.h
	commit one
	write build/cmake_pch.hxx "#include \"$PWD/pch.h\"" '#include <vector>'
	write build/unity.cxx "#include \"$PWD/a.cpp\"" '#include "../b.cpp"'
	database build/unity.cxx "clang++ -Xclang -include-pch -Xclang x.pch -Xclang -include -Xclang $PWD/build/cmake_pch.hxx"
	assert_equal "<vector> pch.h h.h both.h" "$(targets b.cpp)"
	assert_equal "b.cpp both.h deep.h h.h pch.h" "$(files_of "$TEST_TMP" b.cpp | xargs)"
	git rm -q a.cpp
	commit two
	git mv pch.h renamed.h
	commit three
	git checkout -q HEAD~2
	assert_equal "<vector> pch.h h.h" "$(targets b.cpp main~)"
	assert_equal "<pch.h> <vector> h.h both.h?" "$(targets b.cpp main)"
}

test_absent_build_folder_is_one_warning() {
	new_repo .
	write m.c '#include "config.h"' '#if HAVE' '#include <with>' '#endif'
	commit one
	write ../db.json '[{"directory": "/ci/b", "file": "/ci/s/m.c", "command": "cc -I/ci/b/gen @a.rsp @b.rsp"}]'
	run 0 graph --compile-commands ../db.json
	assert_equal 1 "$(grep -c . <<<"$err")"
	assert_contains "build folder is not on this machine" "$err"
	assert_equal "<config.h> <with>?" "$(includes_of m.c --compile-commands ../db.json)"
}

# Every macro that the compiler has, and some that it may lack, is either right or unknown.
test_predefined_macros_never_contradict_the_compiler() {
	local compiler flags
	new_repo .
	for compiler in g++ clang++; do
		compiler=$(command -v "$compiler") || continue
		for flags in '' '-std=c++98 -fno-rtti' '-std=c++11 -Os -fno-exceptions' '-std=gnu++14 -ffreestanding -fPIC' \
			'-std=c++20 -O2 -fopenmp -pthread' '-std=c++2b -Ofast' '-x c -std=c89' '-x c -std=gnu11' '-x c -std=c2x' \
			-mavx2 '-march=x86-64-v2 -mno-sse4.2' -m32 --target={x86_64-pc-windows-msvc,x86_64-w64-mingw32} \
			--target={arm-none-eabi,aarch64-linux-android,arm64-apple-macos,riscv32-unknown-elf,avr,wasm32-wasi}; do
			# shellcheck disable=SC2086 # several words
			"$compiler" -x c++ $flags -dM -E - </dev/null >../macros 2>/dev/null || continue
			awk 'BEGIN { split("_OPENMP __AVX2__ __SSE4_2__ __linux__ _WIN32 _WIN64 __clang__ __GNUC__ __OPTIMIZE__ " \
				"__EXCEPTIONS __GXX_RTTI __cpp_concepts __cpp_constexpr __cpp_if_constexpr __LP64__ __unix__ __ELF__ " \
				"__STRICT_ANSI__ __STDC_VERSION__ __x86_64__ __ARM_NEON _MSC_VER", names); for (i in names) absent[names[i]] }
				$2 ~ /^_[A-Z_][A-Za-z0-9_]*$/ { delete absent[$2]
					print "#if !defined " $2 ($3 ~ /^[0-9]+L?$/ && NF == 3 ? " || " $2 " != " $3 : "") "\n#include <" $2 ">\n#endif" }
				END { for (name in absent) print "#ifdef " name "\n#include <" name ">\n#endif" }' ../macros >m.cpp
			commit "$compiler $flags"
			database m.cpp "$compiler $flags"
			assert_equal "$compiler $flags:" "$compiler $flags:$(targets m.cpp | sed -E 's/<[^>]*>\? ?//g')"
		done
	done
}

test_what_a_command_makes_known() {
	new_repo .
	branches m.cpp '__cpp_concepts >= 201907L' '_OPENMP' 'defined __AVX2__' '__cplusplus > 202302L' \
		'defined __linux__' '__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__' '_MSVC_LANG >= 201703L' \
		'__GNUC__ * 100 + __GNUC_MINOR__ >= 409' '__GNUC__ >= 11' 'defined __NEVER_HEARD_OF__'
	commit one
	database m.cpp 'g++ -std=c++20 -fopenmp -mavx512f'
	assert_equal "<1> <2> <3> <5> <6>? <8> <9>? <10>?" "$(targets m.cpp)"
	database m.cpp 'x86_64-linux-gnu-g++-13 -std=gnu++3a'
	assert_equal "<1> <4> <5> <6> <8> <9> <10>?" "$(targets m.cpp)"
	database m.cpp 'avr-g++ -std=c++11'
	assert_equal "<6> <8> <9>? <10>?" "$(targets m.cpp)"
	database m.cpp 'cl.exe /std:c++17 /arch:AVX2'
	assert_equal "<3> <6>? <7> <10>?" "$(targets m.cpp)"
}

test_macros_of_system_headers_are_unknown() {
	new_repo .
	branches m.c 'defined INT_MAX'
	echo '#include <limits.h>' >>m.c
	branches n.c 'defined __GLIBC__' 'defined _WIN32' 'defined __GNUC__' 'MINE_MAX' 'defined __cpp_lib_any'
	branches m.c 0 'INT_MAX > 32767' '_POSIX_VERSION' 'defined ENABLE_X'
	commit one
	assert_equal "<limits.h> <2>? <3>?" "$(includes_of m.c -DX)"
	assert_equal "<1>? <3>?" "$(includes_of n.c -D__linux__)"
}

test_header_of_an_unsure_branch_sets_unsure_macros() {
	new_repo .
	write m.c '#if __UNKNOWN__' '#include "one.h"' '#else' '#include "two.h"' '#endif' '#include NAME'
	branches m.c 'KIND == 1' 'KIND == 2'
	echo '#include "one.h"' >>m.c
	branches m.c 0 0 'KIND == 1' 'KIND == 2'
	write one.h '#ifndef ONE_H' '#define ONE_H' '#define KIND 1' '#endif'
	write two.h '#define KIND 2' '#define NAME <named>'
	commit one
	assert_equal "two.h? <named>? <1>? <2>? one.h <3>" "$(includes_of m.c -DX)"
}

test_limits_bite_only_on_runaways_and_say_so() {
	local step
	new_repo .
	printf '#include "x.def"\n%.0s' {1..500} >many.c
	printf '#define LAST\n#include "x.def"\n' >>many.c
	branches x.def 'defined LAST' 'defined NEVER'
	commit one
	run 0 graph -DX
	assert_equal "" "$err"
	assert_equal "<1>" "$(includes_of x.def -DX)"
	write loop.c '#include "loop.c"' '#include "loop.c"'
	branches loop.c 'defined NEVER'
	for ((step = 0; step < 30; step++)); do echo "#define M$step M$((step + 1)) + M$((step + 1))"; done >big.c
	branches big.c M0
	commit two
	run 0 graph -DX
	assert_contains "'loop.c' is included without end" "$err"
	assert_contains "'big.c' has macros that expand past the limit" "$err"
	assert_equal "loop.c <1>?" "$(includes_of loop.c -DX)"
	assert_equal "<1>?" "$(includes_of big.c -DX)"
}

# random_includes COUNT FIRST: includes of the headers from FIRST on, most of them under a condition.
random_includes() {
	local line name
	for ((line = 0; line < $1 && $2 < 12; line++)); do
		name=h$(($2 + RANDOM % (12 - $2))).h
		case $((RANDOM % 7)) in
		0) echo "#include \"$name\"" ;;
		1) echo "#include <$name>" ;;
		2) printf '#ifdef F%d\n#include <%s>\n#endif\n' $((RANDOM % 4)) "$name" ;;
		3) printf '#if LEVEL > %d\n#include "%s"\n#endif\n' $((RANDOM % 3)) "$name" ;;
		4) printf '#include <config.h>\n#if OPTION%d\n#include <%s>\n#endif\n' $((RANDOM % 2)) "$name" ;;
		5) printf '#ifndef F%d\n#include "%s"\n#endif\n' $((RANDOM % 4)) "$name" ;;
		6) printf '#undef F%d\n#define F%d 1\n' $((RANDOM % 4)) $((RANDOM % 4)) ;;
		esac
	done
}

random_target() {
	local target=$1 unit folders=(one two base)
	for unit in a b c; do random_includes 4 0 >"src/$target$unit.cpp"; done
	echo "add_library($target OBJECT src/$target""a.cpp src/$target""b.cpp src/$target""c.cpp)"
	echo "target_compile_definitions($target PRIVATE F$((RANDOM % 4)) LEVEL=$((RANDOM % 4)))"
	((RANDOM % 3)) || echo "target_include_directories($target SYSTEM PRIVATE ${folders[RANDOM % 2]})"
	((RANDOM % 3)) || echo "target_include_directories($target PRIVATE \${CMAKE_BINARY_DIR}/links)"
	echo "target_include_directories($target PRIVATE ${folders[RANDOM % 3]} \${CMAKE_BINARY_DIR}/made base)"
	((RANDOM % 3)) || echo "set_target_properties($target PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE $((RANDOM % 2 + 2)))"
	((RANDOM % 3)) || echo "target_precompile_headers($target PRIVATE base/h$((RANDOM % 12)).h)"
}

random_project() {
	local number folder target
	mkdir src one two base
	for ((number = 0; number < 12; number++)); do
		for folder in base one two src; do
			[[ $folder == base ]] || ((RANDOM % 3 == 0)) || continue
			{
				printf '#ifndef %s_%d\n#define %s_%d\n' "$folder" "$number" "$folder" "$number"
				((RANDOM % 2)) || echo '#endif'
			} >"$folder/h$number.h"
			target=$(tail -1 "$folder/h$number.h")
			random_includes 3 $((number + 1)) >>"$folder/h$number.h"
			[[ $target == '#endif' ]] || echo '#endif' >>"$folder/h$number.h"
		done
	done
	write config.h.in '#pragma once' '#cmakedefine01 OPTION0' '#cmakedefine01 OPTION1' "#include <h$((9 + RANDOM % 3)).h>"
	touch_files two/config.h
	{
		echo 'cmake_minimum_required(VERSION 3.16)'
		echo 'set(CMAKE_CXX_COMPILER_FORCED ON)'
		echo 'project(random CXX)'
		echo "set(OPTION$((RANDOM % 2)) ON)"
		echo "set(CMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES $((RANDOM % 2)))"
		echo 'configure_file(config.h.in made/config.h)'
		# shellcheck disable=SC2016 # CMake's variables
		printf 'file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/links)\nfile(CREATE_LINK ${CMAKE_SOURCE_DIR}/base/h11.h ${CMAKE_BINARY_DIR}/links/h%d.h SYMBOLIC)\n' $((RANDOM % 11))
		for target in x y z; do random_target "$target"; done
	} >CMakeLists.txt
}

test_random_cmake_projects_agree_with_gcc() {
	local seed build directory file command units
	for seed in ${BUILD_SEEDS:-1 2 3 4 5 6}; do
		new_repo "$TEST_TMP/work/$seed"
		cd "$TEST_TMP/work/$seed"
		RANDOM=$seed
		random_project
		commit one
		build=$PWD/build
		((seed % 2)) || build=$TEST_TMP/build$seed
		cmake -S . -B "$build" -G 'Unix Makefiles' -DCMAKE_CXX_COMPILER=g++ -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
		while read -r directory && read -r file && read -r command; do
			case $file in
			*/cmake_pch.*) continue ;;
			*/Unity/*) mapfile -t units < <(grep -o 'src/[a-z]*\.cpp' "$file") ;;
			*) units=("${file#"$PWD"/}") ;;
			esac
			assert_equal "seed $seed, ${units[*]}: $(compiler_files "$directory" "$command")" \
				"seed $seed, ${units[*]}: $(files_of "$build" "${units[@]}")"
		done < <(jq -r '.[] | .directory, .file, .command' "$build/compile_commands.json")
	done
}

test_unreserved_macros_never_contradict_the_compiler() {
	local target standard name
	command -v clang >/dev/null || skip 'needs clang'
	new_repo .
	for name in WIN32 WIN64 WINNT linux unix sun i386 sparc mips MIPSEL MIPSEB AVR MSP430; do
		printf '#ifdef %s\n#include <%s>\n#endif\n' "$name" "$name"
	done >m.c
	commit one
	for target in {x86_64,i686,aarch64}-w64-mingw32 {i686,mipsel}-linux-gnu sparc-solaris avr msp430 \
		x86_64-{windows-msvc,pc-cygwin,freebsd,netbsd,openbsd,apple-darwin} wasm32-emscripten; do
		for standard in gnu11 c11; do
			database m.c "clang --target=$target -std=$standard"
			clang --target="$target" -std="$standard" -dM -E -x c /dev/null 2>/dev/null |
				awk '$2 !~ /^_/ { print "<" $2 ">" }' | sort >../real
			targets m.c | tr ' ' '\n' | sed '/^$/d' >../ours
			assert_equal "$target $standard: $(sed -n 's/?$//p' ../ours | sort | comm -13 - ../real)" \
				"$target $standard: $(sed '/?$/d' ../ours | sort)"
		done
	done
	database m.c x86_64-w64-mingw32-gcc
	assert_equal '<WIN32> <WIN64> <WINNT>' "$(targets m.c)"
}

test_units_outside_the_repository_are_one_warning() {
	new_repo .
	touch_files m.c
	commit one
	touch_files build/v.c ../w.c build/cmake_pch.h.c
	write build/unity.c '#include "../m.c"'
	database build/unity.c cc build/cmake_pch.h.c cc
	run 0 graph --compile-commands "$TEST_TMP"
	assert_equal '' "$err"
	database m.c cc build/v.c cc build/v.c 'cc -DTWICE' ../w.c cc
	run 0 graph --compile-commands "$TEST_TMP"
	assert_equal 1 "$(grep -c . <<<"$err")"
	assert_contains '2 of its units lie outside the repository and are not counted (the first: build/v.c)' "$err"
}

run_tests

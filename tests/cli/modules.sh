#!/usr/bin/env bash
# C++20 imports and #embed as edges.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

make_project() {
	new_repo
	write lib/core.cppm 'module;' '#include "c.h"' 'export module lib.core;' 'export import :api;' \
		'import :detail;' 'export int f();'
	write lib/api.ixx 'export module lib.core:api;' 'export int g();'
	write lib/detail.cpp 'module lib.core:detail;' 'import :api;' 'import util;'
	write lib/core.cpp 'module lib.core;' 'import :detail;' 'int f() { return 1; }'
	write lib/c.h 'int c();'
	write util/util.mpp 'export module util;' 'export int u();'
	write main.cpp '#include "lib/c.h"' 'import lib.core;' '#ifdef UTIL' 'import util;' '#endif' \
		'int main() { return f(); }'
	commit 'Start'
}

test_imports_lead_to_the_files_that_declare_them() {
	make_project
	assert_equal 'lib/c.h lib/core.cppm util/util.mpp?' "$(includes_of main.cpp)"
	assert_equal 'lib/c.h lib/api.ixx lib/detail.cpp' "$(includes_of lib/core.cppm)"
	assert_equal 'lib/core.cppm lib/detail.cpp' "$(includes_of lib/core.cpp)"
	assert_equal 'lib/api.ixx util/util.mpp' "$(includes_of lib/detail.cpp)"
	assert_equal '' "$(includes_of lib/api.ixx)"
	assert_equal 'lib/c.h lib/core.cppm util/util.mpp' "$(includes_of main.cpp -D UTIL)"
	assert_equal 'lib/c.h lib/core.cppm' "$(includes_of main.cpp -D OTHER)"
	assert_json '[]' '.unresolved' graph --unresolved -D OTHER
}

# g++ names the modules that a file needs, and the one that it makes.
test_imports_are_those_of_gcc() {
	local file name rule expected
	local -A rules=() declarer=()
	make_project
	for file in $(git ls-files '*pp*' '*.ixx'); do
		g++ -std=c++20 -fmodules-ts -DUTIL -E -MD -MF ../rules -o ../text -x c++ "$file"
		rules[$file]=$(sed -e ':a' -e '/\\$/{N;s/\\\n//;ba' -e '}' ../rules)
		name=$(sed -n 's/.*\.PHONY: \([^ ]*\)\.c++-\?m.*/\1/p' <<<"${rules[$file]}")
		[[ -z $name ]] || declarer[$name]=$file
	done
	assert_equal 4 "${#declarer[@]}"
	for file in "${!rules[@]}"; do
		rule=$(sed -n 's/^CXX_IMPORTS +=//p' <<<"${rules[$file]}")
		expected=$(for name in $rule; do echo "${declarer[${name%.c++*}]}"; done | sort)
		assert_equal "$expected" "$(includes_of "$file" -D UTIL | tr ' ' '\n' | sed '/\.h$/d' | sort)"
	done
}

test_every_module_extension_counts() {
	local extension expected=()
	new_repo
	for extension in cppm ixx mpp mxx cxxm ccm c++m cpp cc; do
		write "m.$extension" "export module m${#expected[@]};"
		echo "import m${#expected[@]};" >>main.cpp
		expected+=("m.$extension")
	done
	commit 'Start'
	assert_equal "${expected[*]}" "$(includes_of main.cpp)"
}

test_header_units_and_outside_modules() {
	new_repo
	write src/main.cpp 'import std;' 'import <vector>;' 'export import "x.h";' 'import fmt.core;' \
		'#if FROM_X' '#include "y.h"' '#endif'
	write src/x.h '#define FROM_X 1'
	write src/y.h ''
	write std.h ''
	commit 'Start'
	assert_equal '<std> <vector> src/x.h <fmt.core> src/y.h' "$(includes_of src/main.cpp -D A)"
}

test_identifiers_make_no_edge() {
	new_repo
	write m.cppm 'export module m;'
	write a.c 'import m;' 'module m;' 'export module n;'
	write b.cpp 'struct module {};' 'module m;' 'struct import {};' 'import x;'
	write c.cpp '#include "c.h"' 'module instance;'
	write c.h 'struct s {' '	import first;' '	module m;' '};'
	write d.cpp 'int f();' 'import m;' 'import n;'
	write e.cpp '#include "c.h"' 'module m;'
	commit 'Start'
	assert_json 'c.cpp>c.h d.cpp>m.cppm e.cpp>c.h e.cpp>m.cppm' \
		'[.edges[] | .from + ">" + .to] | sort | join(" ")' graph
	assert_json '[]' '.unresolved' graph --unresolved
}

test_a_module_that_two_files_declare() {
	new_repo
	write a/m.cppm 'export module m;'
	write b/m.cppm 'export module m; // another'
	write a/user.cpp 'import m;'
	write main.cpp 'import m;'
	commit 'Start'
	assert_equal 'a/m.cppm' "$(includes_of a/user.cpp)"
	assert_equal '<m>' "$(includes_of main.cpp)"
	assert_json 'a/user.cpp guessed a/m.cppm b/m.cppm,main.cpp ambiguous a/m.cppm b/m.cppm' \
		'[.unresolved[] | [.file, .reason] + .candidates | join(" ")] | join(",")' graph --unresolved
	jq -n --arg root "$PWD" '["main.cpp", "b/m.cppm"]
		| map({directory: $root, file: ., command: "g++ -std=c++20 -c \(.)"})' >../compile_commands.json
	assert_equal 'b/m.cppm' "$(includes_of main.cpp --compile-commands ..)"
}

test_history_follows_modules() {
	make_project
	git mv util/util.mpp util/tools.mpp
	commit 'Move the file'
	sed -i 's/ util;/ tools;/' util/tools.mpp main.cpp lib/detail.cpp
	commit 'Rename the module'
	assert_json '0' '.added + .removed | length' diff HEAD~2 HEAD
	write lib/api.ixx 'export module lib.core:api;' 'import tools;'
	commit 'Use the tools'
	write util/tools.mpp 'export module other;'
	commit 'Take the name away'
	assert_json '<tools> <tools> <tools>' '[.added[].to] | join(" ")' diff HEAD~ HEAD
	run 0 log
	assert_contains 'Use the tools' "$out"
	assert_lacks 'Rename the module' "$out"
	run 0 why lib/api.ixx util/tools.mpp HEAD~
	assert_contains 'Use the tools' "$out"
}

test_an_edge_is_guessed_only_if_all_its_includes_are() {
	new_repo
	write a/m.cppm 'export module m;'
	write b/m.cppm 'export module m; // another'
	write a/guess.cpp 'import m;' 'import m;'
	write a/sure.cpp 'import m;' '#include "m.cppm"' 'import m;'
	commit 'Start'
	assert_json '[["a/guess.cpp",1,true,"import"],["a/sure.cpp",2,null,null]]' \
		'[.edges[] | [.from, .line, .guessed, .relation]]' graph
}

test_rules_hold_for_imports() {
	make_project
	write .graphblame '[rule "apart"]' 'from = lib/*' 'forbid = util/*'
	run 1 check
	assert_contains 'lib/detail.cpp:3: error:' "$out"
}

test_doxygens_dialect_has_neither() {
	make_project
	write main.cpp '#include "lib/c.h"' 'import lib.core;' '#embed "lib/core.cpp"'
	write Doxyfile 'RECURSIVE = YES'
	commit 'Document'
	assert_equal 'lib/c.h' "$(includes_of main.cpp --doxyfile Doxyfile)"
}

test_an_embedded_file_is_not_read() {
	local options
	new_repo
	write a.c '#embed "logo.png" limit(4) suffix(, 0)' '#embed <text.txt>' \
		'#if __has_embed("gone.bin" limit(1)) == __STDC_EMBED_FOUND__' '#embed "gone.bin"' '#endif' \
		'#include "a.h"'
	write a.h ''
	write data/text.txt '#include "a.h"'
	printf 'PNG\0\1\2' >logo.png
	commit 'Start'
	for options in --jobs=1 -DX; do
		assert_equal 'logo.png data/text.txt <gone.bin>? a.h' "$(includes_of a.c "$options")"
		assert_equal '' "$(includes_of data/text.txt "$options")"
		assert_json '[]' '[.nodes[] | select(.unknown)]' graph "$options"
		assert_equal '' "$err"
	done
	write .graphblame '[rule "small"]' 'from = a.c' 'maxBytes = 1'
	run 1 check
	assert_contains "$(cat a.c a.h data/text.txt logo.png | wc -c) " "$out"
	write b.c '#include "data/text.txt"'
	commit 'Include it too'
	assert_json 'b.c data/text.txt' '[.added[].from] | sort | join(" ")' diff HEAD~ HEAD
}

test_a_module_may_be_in_an_unreadable_unit() {
	local option
	new_repo
	write f.cppm 'export module feat;'
	write m.cc 'import feat;' 'import std;'
	write .graphblame '[rule "e"]' 'allowExternal = standard'
	commit 'Start'
	write f.cppm 'age-encryption.org/v1'
	commit 'Hide it'
	for option in -I. -DX; do
		assert_equal '<std>' "$(includes_of m.cc "$option")"
		assert_json '0 f.cppm m.cc' '[(.added + .removed | length), .unknown[]] | join(" ")' diff HEAD~ HEAD "$option"
		assert_json 'f.cppm' '.unresolved[].candidates[]' graph --unresolved "$option"
		run 0 check HEAD~...HEAD "$option"
	done
	git rm -q f.cppm
	commit 'Drop it'
	assert_equal '<feat> <std>' "$(includes_of m.cc)"
	assert_json 'f.cppm m.cc' '.unknown | join(" ")' diff HEAD~ HEAD
}

run_tests

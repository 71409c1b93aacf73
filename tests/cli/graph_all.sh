#!/usr/bin/env bash
# `graph --all`: Doxyfiles as people have them, the options, and what is refused.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

small_project() {
	new_repo .
	write src/main.c '#include "lib/Api.h"'
	write lib/Api.h '#include <stdio.h>'
	write tests/t.c '#include "lib/Api.h"'
}

# assert_graphs 'NAME...' ARGUMENT...: exactly these include graphs are written.
assert_graphs() {
	local expected=$1
	shift
	rm -rf out
	run 0 graph --all --kind includes -o out "$@"
	assert_equal "$expected" "$(find out -name '*.svg' -printf '%f\n' | LC_ALL=C sort | sed 's/__incl.svg//' | xargs)"
}

test_without_a_doxyfile_everything_is_drawn() {
	small_project
	commit Sources
	assert_output graph --all -o out <<<'Wrote 6 graphs to out, as Doxygen 1.18.0 would: 3 include, 1 included-by, 2 directory'
	assert_equal 12 "$(find out -type f | wc -l)"
	# shellcheck disable=SC2016 # Doxygen's maps have a dollar there
	assert_contains 'href="$Api_8h.html"' "$(<out/main_8c__incl.map)"
	xmllint --noout --nonet out/*
	run 0 graph --all --jobs 1 -o again
	diff -r out again
	assert_graphs 'main_8c' -- src
	assert_json 1 '.written["included-by"]' graph --all -o out
}

test_the_doxyfile_is_that_of_the_revision() {
	small_project
	write Doxyfile 'INPUT = src lib' 'EXTRACT_ALL = YES' 'CASE_SENSE_NAMES = NO'
	commit Old
	write Doxyfile 'INPUT = tests' 'EXTRACT_ALL = YES'
	commit New
	assert_graphs '_api_8h main_8c' --doxyfile Doxyfile HEAD~
	assert_graphs 't_8c' --doxyfile Doxyfile
	assert_graphs 'Api_8h main_8c t_8c'
	assert_contains 'add --doxyfile Doxyfile' "$err"
}

test_the_working_directory_is_worked_out() {
	small_project
	write docs/beside.cfg 'INPUT = ..\src ..\lib' 'EXTRACT_ALL = YES'
	write docs/root.cfg 'INPUT = ./src' 'EXTRACT_ALL = YES'
	write docs/blank.cfg 'RECURSIVE = YES' 'EXTRACT_ALL = YES'
	write build.cfg 'INPUT = ../lib' 'EXTRACT_ALL = YES'
	commit Sources
	assert_graphs 'Api_8h main_8c' --doxyfile docs/beside.cfg
	assert_graphs 'main_8c' --doxyfile docs/root.cfg
	assert_graphs 'Api_8h main_8c t_8c' --doxyfile docs/blank.cfg
	assert_graphs 'Api_8h' --doxyfile build.cfg
	assert_contains "STRIP_FROM_PATH: it does not cover 'lib'" "$err"
	assert_graphs 't_8c' --doxyfile docs/blank.cfg --doxygen-dir tests
	write .graphblame '[sources]' 'doxyfile = ./docs/blank.cfg' '[doxygen]' 'directory = lib/'
	assert_graphs 'Api_8h'
	assert_json '["lib/Api.h"]' '[.edges[].from]' graph
}

test_what_cannot_be_honoured_is_named() {
	local name
	small_project
	write "$TEST_TMP/outside/secret.h" '#include <secret>'
	write "$TEST_TMP/outside.cfg" 'INPUT = tests'
	write Doxyfile.in "INPUT = @PROJECT_SOURCE_DIR@/src C:\\Work\\project\\lib $TEST_TMP/outside ../outside" \
		'EXTRACT_ALL = YES' 'SHORT_NAMES = YES' 'INPUT_FILTER = "touch ran"' 'RECURSIVE = @DEEP@' \
		'INCLUDE_PATH = /usr/include' '@INCLUDE = ../outside.cfg'
	commit Sources
	assert_graphs 'Api_8h main_8c' --doxyfile Doxyfile.in
	for name in "INPUT: '@PROJECT_SOURCE_DIR@/src' has a placeholder; taking it as 'src'" \
		"'../outside' is outside the repository and is left out" SHORT_NAMES INPUT_FILTER RECURSIVE \
		INCLUDE_PATH @INCLUDE; do
		assert_contains "$name" "$err"
	done
	[[ ! -e ran ]]
}

test_the_version_picks_rule_and_look() {
	new_repo .
	write app/a.c '#include "core/c.h"' '#include "util/u.h"'
	write core/c.h '#include "util/u.h"'
	write util/u.h
	write Doxyfile '# Doxyfile 1.8.17' 'RECURSIVE = YES' 'EXTRACT_ALL = YES'
	commit Sources
	local app
	app=dir_$(printf app/ | md5sum | cut -c 1-32)_dep
	run 0 graph --all --doxyfile Doxyfile -o old
	assert_equal 3 "$(grep -c headlabel "old/$app.map")"
	assert_contains midnightblue "$(<old/a_8c__incl.svg)"
	run 0 graph --all --doxyfile Doxyfile --doxygen-version 1.9.5 -o new
	assert_equal 2 "$(grep -c headlabel "new/$app.map")"
	assert_lacks midnightblue "$(<new/a_8c__incl.svg)"

	write new/index.html '<meta name="generator" content="Doxygen 1.9.5"/>'
	rm -r old
	commit Documentation
	assert_json 1.9.5 .doxygen_version graph --all --doxyfile Doxyfile -o out
}

# The expected sets are those of Doxygen 1.9.1 and 1.9.4.
test_old_doxygen_has_no_operator_words() {
	local condition number=0 version
	new_repo .
	for condition in 'not defined(A)' 'Y and N' 'N or Y' 'Y && not defined(A)' '(Y and Y)' '!defined(A)'; do
		printf '#if %s\n#include <h%d>\n#endif\n' "$condition" $((++number))
	done >main.cpp
	write Doxyfile 'EXTRACT_ALL = YES' 'PREDEFINED = Y=1'
	commit Sources
	for version in '1.9.1 h2 h6' '1.9.4 h1 h3 h4 h5 h6'; do
		run 0 graph --all --doxyfile Doxyfile --doxygen-version "${version%% *}" -o out
		assert_equal "${version#* }" "$(grep -o '>h[0-9]<' out/main_8cpp__incl.svg | tr -d '<>' | sort | xargs)"
	done
}

test_switches_and_limits() {
	small_project
	write Doxyfile 'RECURSIVE = YES' 'EXTRACT_ALL = YES' 'INCLUDE_GRAPH = NO' 'DOT_GRAPH_MAX_NODES = 2'
	commit Sources
	assert_json '[3,1,0]' '[.switched_off, .too_big, .written.includes]' graph --all --doxyfile Doxyfile -o out
	assert_json '[0,1]' '[.too_big, .written["included-by"]]' graph --all --doxyfile Doxyfile --max-nodes 0 -o out
	run 0 graph --all --doxyfile Doxyfile --kind includes --format png -o pictures
	assert_equal PNG "$(head -c 4 pictures/main_8c__incl.png | tail -c 3)"
	[[ -s pictures/main_8c__incl.map ]]
}

test_refusals() {
	small_project
	write docs/Doxyfile 'INPUT = docs'
	write loop.cfg '@INCLUDE = loop.cfg'
	write README 'Not a Doxyfile.'
	commit Sources
	assert_refused '-o DIR' graph --all
	assert_refused 'try --doxyfile docs/Doxyfile' graph --all -o out --doxyfile Doxyfile
	assert_refused 'is not a setting' graph --all -o out --doxyfile docs/../README
	assert_refused 'includes itself' graph --all -o out --doxyfile loop.cfg
	assert_refused 'check INPUT' graph --all -o out --doxyfile docs/Doxyfile
	assert_refused 'such as 1.9.4' graph --all -o out --doxygen-version new
	assert_refused 'not dot' graph --all -o out --format dot
	[[ ! -e out ]]
}

run_tests

#!/usr/bin/env bash
# scripts/demo, with the program that is already built.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# demo STATUS ARGUMENT...: sets $out to both of its outputs.
demo() {
	local status=0
	out=$(GRAPHBLAME=$GRAPHBLAME DEMO_DIR=results "$SOURCE_DIR/scripts/demo" "${@:2}" 2>&1) || status=$?
	((status == $1)) || fail "scripts/demo ${*:2}: exit $status, not $1" "$out"
}

test_it_makes_a_repository_and_shows_the_main_job() {
	demo 0
	assert_contains '$ graphblame blame --semantic HEAD -- docs/html/' "$out"
	assert_contains '+ src/log.cpp -> <ctime>' "$out"
	assert_contains '+ include/sketch/polygon.h' "$out"
	assert_contains 'Di Debugger: Log every error' "$out"
	assert_contains 'Ada Author       └── Polygon' "$out"
	assert_contains '1.4 MB  include/sketch/shape.h:3 -> include/sketch/error.h' "$out"
	assert_contains ' calibrate -o ' "$out"
	assert_equal serve "${out##* }"
	assert_lacks 'warning' "$out"
	xmllint --noout --nonet results/graph.svg
	[[ -s results/blame.html && -s results/report/index.html ]]
}

test_it_finds_graphs_on_a_pages_branch_and_changes_nothing() {
	local before
	(
		new_repo 'my project'
		write 'lib/größe 2.h' '#include <map>'
		commit 'Add a header'
		write 'lib/größe 2.h' '#include <set>'
		commit 'Use a set' 'Bo Builder'
		git switch -q --orphan gh-pages
		write a_8h__incl.map '<map id="a.h" name="a.h">' '</map>'
		commit 'Publish'
		git switch -q main
	)
	before=$(find 'my project' -type f -exec cksum {} + | sort)
	demo 0 'my project/lib'
	assert_contains '$ graphblame blame gh-pages -- a_8h__incl.map' "$out"
	assert_contains 'Bo Builder       └── <set>' "$out"
	assert_contains '- <map>' "$out"
	assert_lacks inheritance "$out"
	assert_equal "$before" "$(find 'my project' -type f -exec cksum {} + | sort)"
}

test_it_says_what_a_repository_lacks() {
	(new_repo notes && write README 'No code here.' && commit 'Begin')
	demo 0 notes
	assert_contains 'No committed Doxygen graphs' "$out"
	assert_contains 'no C or C++ headers' "$out"
}

test_it_refuses_what_is_no_repository() {
	demo 2 absent
	assert_equal "scripts/demo: there is no folder 'absent'" "$out"
	mkdir plain
	demo 2 plain
	assert_contains "cannot read 'plain'" "$out"
	git init -q empty
	demo 2 empty
	assert_equal "scripts/demo: 'empty' has no commit yet" "$out"
}

run_tests

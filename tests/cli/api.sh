#!/usr/bin/env bash
# The C API gives the answers of the program's JSON.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

api() {
	"$BUILD_DIR/tests/agreement_api" "$@"
}

# Four routes lead from main.c to <stdio.h>, the first of which came with a merge.
make_project() {
	new_repo project
	write src/main.c '#include "a.h"' '#include <absent.h>' 'int main;'
	write src/a.h 'int a;'
	write src/macro.c '#include NAMED'
	commit 'Start'
	git switch -qc side
	write src/a.h '#include <stdio.h>' 'int a;'
	commit 'Print' 'Bo Builder'
	git switch -q main
	write src/other.c '#include <math.h>'
	commit 'Calculate'
	git merge -q --no-ff -m 'Merge' side
	for name in b c d; do
		write "src/$name.h" '#include "a.h"' "int $name;"
		echo "#include \"$name.h\"" >>src/main.c
		commit "Use $name"
	done
	echo 'int longer_by_an_edit;' >>src/a.h
	commit 'Edit'
	write src/other.c 'int other;'
	commit 'Save'
}

EDGE='def edge: {from, to, commit: (.commit | .id? // .)};'

test_why_is_that_of_the_program() {
	local ends filter="$EDGE"'{from, to, more_routes, unfollowed: (.unfollowed // 0), cut: [.cut[] | edge],
		since: (.since | .id? // .), completed_by: (.completed_by | .id? // .), routes: [.routes[] | map(edge)]}'
	make_project
	for ends in 'main.c <stdio.h>' 'src a.h' 'macro.c a.h' 'src/*.c <*>'; do
		assert_json "$(api why "${ends% *}" "${ends#* }" | jq -c "$filter")" "$filter" why "${ends% *}" "${ends#* }"
	done
	assert_equal "3 true $(git rev-parse HEAD~5 side | xargs)" \
		"$(api why main.c '<stdio.h>' | jq -r '"\(.routes | length) \(.more_routes) \(.since) \(.completed_by)"')"
}

test_weights_are_those_of_the_program() {
	local range filter="$EDGE"'{total: (.total // .trend[-1].weight), toolchain, unweighed, units: (.units | sort),
		edges: [.edges[] | select(.weight > 0) | {from, to, weight}] | sort,
		steps: [.steps[] | {weight, total, existing, edited, commit: (.commit | .id? // .), include: (.include | edge)}]}'
	make_project
	for range in HEAD HEAD~6..HEAD~1 side...HEAD; do
		assert_json "$(api weights "${range##*.}" "$range" | jq -c "$filter")" "$filter" drift "$range"
	done
	assert_equal '7 src/a.h <math.h> <absent.h>' "$(api weights HEAD HEAD |
		jq -r '"\(.steps | length) \(.steps[].edited // empty) \(.steps[-1].include.to) \(.unweighed[])"')"
}

run_tests

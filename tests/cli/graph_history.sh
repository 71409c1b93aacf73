#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

#   v1  Start        src/api.h -> src/old.h; lib/big.h -> <map>
#       Use big      src/api.h -> lib/big.h            (Bob)
#       Elsewhere    a change outside the graph
#   v2  Move         src -> include
#       Drop old     include/api.h -/-> include/old.h
small_history() {
	new_repo .
	write src/api.h '#pragma once' '#include "old.h"' 'int api(void);' 'int more_api(void);'
	write src/old.h 'int old;'
	write lib/big.h '#include <map>'
	commit 'Start'
	git tag v1
	echo '#include "lib/big.h"' >>src/api.h
	commit 'Use big' 'Bob Builder'
	used=$(git rev-parse HEAD)
	write tool.c '#include <stdio.h>'
	commit 'Elsewhere'
	git mv src include
	commit 'Move'
	git tag v2
	sed -i /old.h/d include/api.h
	commit 'Drop old'
	pictures=$TEST_TMP/pictures
}

svg_names() {
	(cd "$pictures" && echo *.svg)
}

test_blame_in_every_format() {
	small_history
	git remote add origin git@github.com:example/project.git
	assert_output graph --blame -- include/api.h <<END
                                     include/api.h
${used:0:8} 2024-01-03 Bob Builder      └── lib/big.h
$(short v1) 2024-01-02 Ada Author           └── <map>

2 files, 1 external header, 2 includes.
END
	assert_json 'Bob Builder' '.commits[.edges[0].commit].author' graph --blame -- include/api.h
	for format in svg map dot; do
		run 0 graph --blame --format "$format" -- include/api.h
		assert_contains "https://github.com/example/project/commit/$used" "$out"
		assert_contains 'Bob Builder: Use big' "$out"
	done
	run 0 graph --blame --format mermaid -- include/api.h
	assert_contains "n1 -->|\"${used:0:8} 2024-01-03 Bob Builder\"| n2" "$out"
	run 0 graph --blame --format svg -- include/api.h
	assert_equal 2 "$(grep -o '<path[^>]* stroke="#[0-9a-f]*"' <<<"$out" | sort -u | wc -l)"
	assert_contains '>2024&#45;01&#45;03' "$out"
}

test_a_directory_edge_outlives_its_first_include() {
	small_history
	write include/second.h '#include "lib/big.h"'
	commit 'Use big again'
	assert_json "[2,\"$used\"]" '.edges[] | [.count, .commit]' graph --kind dirs --blame
	sed -i /big.h/d include/api.h
	commit 'Drop the first use'
	assert_json "[1,\"$used\"]" '.edges[] | [.count, .commit]' graph --kind dirs --blame -- include
	write include/second.h
	commit 'Drop the last use'
	write include/third.h '#include "lib/big.h"'
	commit 'Begin again'
	assert_json "$(git rev-parse HEAD)" '.edges[].commit' graph --kind dirs --blame
}

test_a_shallow_boundary_is_marked_in_every_format() {
	small_history
	git clone -q --depth 3 "file://$PWD" "$TEST_TMP/shallow"
	cd "$TEST_TMP/shallow"
	for format in text svg map dot mermaid; do
		run 0 graph --blame --format "$format" -- include/api.h
		assert_contains 'shallow boundary' "$out"
		assert_contains 'git fetch --unshallow' "$err"
	done
	assert_json true '.commits[.edges[0].commit].boundary' graph --blame -- include/api.h
	run 0 graph --tags -o "$pictures" -- include/api.h
	assert_contains 'shallow boundary' "$out"
	assert_lacks 'badge added' "$(<"$pictures/index.html")"
	assert_contains 'or older' "$(<"$pictures/index.html")"
}

test_a_range_gives_a_picture_for_each_change() {
	small_history
	run 0 graph v1..HEAD -o "$pictures" -- include/api.h
	assert_contains '3 revisions in v1..HEAD changed this graph' "$out"
	assert_equal "001-${used:0:8}.svg 002-$(short v2).svg 003-$(short HEAD).svg" "$(svg_names)"
	xmllint --nonet --noout "$pictures"/*.svg "$pictures"/*.map
	assert_contains "lib/big.h&#10;added by ${used:0:8}" "$(cat "$pictures"/001*.svg)"
	assert_contains 'was src/api.h' "$(cat "$pictures"/002*.svg)"
	assert_lacks 'removed' "$(cat "$pictures"/002*.svg)"
	assert_contains 'stroke="#cf222e" stroke-dasharray' "$(cat "$pictures"/003*.svg)"
	assert_contains '1 existing include came into this graph' "$(<"$pictures/index.html")"
}

test_a_range_follows_either_name_and_gives_the_same_for_any_jobs() {
	small_history
	run 0 graph v1..HEAD --jobs 1 -o "$pictures" -- include/api.h
	run 0 graph v1..HEAD --jobs 3 -o "$TEST_TMP/other" -- src/api.h
	diff -r -x index.html "$pictures" "$TEST_TMP/other"
}

test_a_range_of_the_other_kinds() {
	small_history
	run 0 graph v1..HEAD --kind dirs -o "$pictures" -- include
	assert_contains '<code>src/api.h</code> &rarr; <code>lib/big.h</code>' "$(<"$pictures/index.html")"
	assert_equal "001-${used:0:8}.svg 002-$(short v2).svg" "$(svg_names)"
	assert_contains 'was src' "$(cat "$pictures"/002*.svg)"
	rm -r "$pictures"
	run 0 graph v1..HEAD --kind included-by -o "$pictures" -- '<map>'
	assert_equal "001-${used:0:8}.svg 002-$(short v2).svg" "$(svg_names)"
}

test_tags_step_by_release_and_still_name_the_commit() {
	small_history
	run 0 graph v1..HEAD --tags -o "$pictures" -- include/api.h
	assert_equal "001-v2.svg 002-$(short HEAD).svg" "$(svg_names)"
	assert_contains "added by ${used:0:8}" "$(cat "$pictures"/001*.svg)"
	assert_contains 'Bob Builder' "$(<"$pictures/index.html")"
}

test_a_change_beyond_the_node_limit_is_still_drawn() {
	new_repo .
	for i in 1 2 3 4 5 6; do
		write "h$i.h"
		echo "#include \"h$i.h\"" >>all.h
	done
	commit 'Start'
	write h6.h '#include <regex>'
	commit 'Use regex'
	run 0 graph HEAD~..HEAD --max-nodes 4 -o "$TEST_TMP/pictures" -- all.h
	assert_contains '>regex</text>' "$(cat "$TEST_TMP"/pictures/*.svg)"
	assert_contains '4 of 8 nodes' "$(cat "$TEST_TMP"/pictures/*.svg)"
}

test_a_range_refuses_what_it_cannot_do() {
	small_history
	assert_refused 'needs a folder' graph v1..HEAD -- include/api.h
	assert_refused 'not as json' graph v1..HEAD --format json -o "$pictures" -- include/api.h
	assert_refused "no file or directory 'none.h'" graph v1..HEAD -o "$pictures" -- none.h
	[[ ! -e $pictures ]] || fail 'a refused run made its folder'
	run 0 graph v1..HEAD -o "$pictures" -- lib/big.h
	assert_contains 'Nothing in v1..HEAD changed this graph' "$out"
	run 0 graph v1..HEAD -o "$pictures" -- include/api.h
	echo mine >"$pictures/index.html"
	assert_refused 'would be lost' graph v1..HEAD -o "$pictures" -- include/api.h
}

test_a_moved_file_makes_a_directory_edge_and_a_renamed_directory_does_not() {
	local moved
	new_repo .
	write src/core/a.h 'int a;'
	write src/core/b.h '#include "a.h"' 'int b;'
	write api/c.h 'int c;'
	commit 'Start'
	git mv src/core/b.h api/
	commit 'Publish b'
	moved=$(git rev-parse HEAD)
	git mv api include
	commit 'Rename api'
	git mv src lib
	commit 'Rename src'
	assert_json "$moved" '.changes[].added[].commit' log --kind dirs
	assert_json "$moved" '.edges[].commit' graph --kind dirs --blame
	assert_json "$moved" '.edges[].commit' graph --kind dirs --blame --depth 1
	assert_json "$moved" '.edges[].commit' graph --kind dirs --blame -- include
}

run_tests

#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

#   app/main.c -> core/shape.h -> core/config.h -> <stddef.h>
#        |             \-> util/log.h <-> util/sink.h
#        \-> util/log.h, <windows.h> under a condition
small_project() {
	new_repo .
	write app/main.c '#include "core/shape.h"' '#include "util/log.h"' \
		'#ifdef _WIN32' '#include <windows.h>' '#endif'
	write core/shape.h '#include "config.h"' '#include "util/log.h"'
	write core/config.h '#include <stddef.h>'
	write util/log.h '#include "sink.h"'
	write util/sink.h '#include "log.h"'
	write README.md 'Shapes'
	commit 'Start'
}

# A header that includes COUNT others, each of which includes base.h and <vector>.
wide_project() {
	new_repo .
	write base.h
	for ((i = 1; i <= $1; i++)); do
		write "lib/part$((i % 3))/d$i/h$i.h" '#include "base.h"' '#include <vector>'
		echo "#include \"lib/part$((i % 3))/d$i/h$i.h\"" >>all.h
	done
	commit 'Start'
}

# select_from XML XPATH
select_from() {
	xmllint --nonet --xpath "$2" - <<<"$1"
}

count_class() {
	select_from "$1" "count(//*[@class='$2'])"
}

texts_of() {
	select_from "$1" "//*[local-name()='${2:-text}']/text()"
}

test_the_tree_opens_each_file_once_nearest_to_the_root() {
	small_project
	assert_output graph -- app/main.c <<'END'
app/main.c
├── core/shape.h
│   ├── core/config.h
│   │   └── <stddef.h>
│   └── util/log.h (see below)
├── util/log.h
│   └── util/sink.h
│       └── util/log.h (cycle)
└── <windows.h> (conditional)

5 files, 2 external headers, 8 includes.
END
}

test_included_by_keeps_the_direction_of_edges() {
	small_project
	assert_json '[["app/main.c","core/shape.h"],["core/shape.h","core/config.h"]]' \
		'[.edges[] | [.from, .to]]' graph --kind included-by -- core/config.h
	cd util
	assert_json '["<stddef.h>","core/config.h"]' '[.nodes[].name]' \
		graph --kind included-by --depth 1 -- '<stddef.h>'
}

test_depth_and_no_external() {
	small_project
	assert_output graph --depth 1 --no-external -- app/main.c <<'END'
app/main.c
├── core/shape.h ...
└── util/log.h ...

3 files, 2 includes.
END
	assert_json '["core/shape.h","util/log.h"]' '[.nodes[] | select(.truncated) | .name]' \
		graph --depth 1 -- app/main.c
	assert_json '[5,6]' '[(.nodes, .edges) | length]' graph --no-external
}

test_a_directory_or_pattern_starts_from_all_its_files() {
	small_project
	assert_json '["util/log.h","util/sink.h"]' '[.nodes[].name]' graph -- util
	assert_json '["<stddef.h>","core/config.h"]' '[.nodes[].name]' graph -- 'core/*.h' ':!*shape*'
	assert_equal "$(graphblame graph)" "$(graphblame graph -- .)"
}

test_the_whole_project_includes_a_cycle_that_nothing_reaches() {
	new_repo .
	write a.h '#include "b.h"'
	write b.h '#include "a.h"'
	write lone.c
	commit 'Start'
	assert_output graph <<'END'
lone.c
a.h
└── b.h
    └── a.h (cycle)

3 files, 2 includes.
END
}

test_directory_graphs() {
	small_project
	write core/detail/grid.h '#include "util/sink.h"' '#include "core/config.h"' '#include "top.h"'
	write top.h
	commit 'Add a grid'
	assert_output graph --kind dirs -- core <<'END'
core
└── util (2)
core/detail
├── . (1)
└── util (1)

4 directories, 3 dependencies; each number counts includes.
END
	assert_equal "$out" "$(graphblame graph --kind dirs -- core/shape.h)"
	assert_json '["app core 1","app util 1","core . 1","core util 2"]' \
		'[.edges[] | "\(.from) \(.to) \(.count)"]' graph --kind dirs --depth 1
	run 0 graph --kind dirs --format svg -- core/detail
	assert_equal 1 "$(count_class "$out" cluster)"
	assert_equal 2 "$(select_from "$out" "count(//*[@class='edge']//*[local-name()='text'][.='1'])")"
}

test_large_graphs_are_condensed_as_text_and_whole_as_json() {
	wide_project 120
	run 0 graph -- all.h
	assert_contains '│   └── + base.h <vector>' "$out"
	run 0 graph --full -- all.h
	assert_equal 360 "$(grep -c '── ' <<<"$out")"
	run 0 graph
	assert_contains $'Files included most often\n    120  base.h' "$out"
	run 0 graph --kind dirs
	assert_contains $'lib/part1\n└── . (40)' "$out"
	assert_contains 'folded into their parents' "$out"
	assert_json 121 '.nodes | length' graph --kind dirs
	assert_json 360 '.edges | length' graph --max-nodes 5
}

test_pictures_stop_at_the_limit_and_mark_the_cut() {
	wide_project 60
	run 0 graph --format svg -- all.h
	assert_equal 50 "$(count_class "$out" node)"
	assert_contains 'shows 50 of 63 nodes' "$err"
	assert_equal 50 "$(select_from "$out" "count(//*[@class='node']//*[@stroke='red'])")"
	run 0 graph --format svg --max-nodes 0 -- all.h
	assert_equal 63 "$(count_class "$out" node)"
	assert_lacks 'stroke="red"' "$out"
	run 0 graph --format svg --max-nodes 3
	assert_contains '>base.h</text>' "$out"
	run 0 graph --kind dirs --format mermaid --max-nodes 4 -- lib/part1
	assert_contains '["lib/part1"]' "$out"
	assert_equal 4 "$(grep -c '\["' <<<"$out")"
}

test_the_suffix_picks_the_format() {
	small_project
	for suffix in svg map png dot mmd json; do
		run 0 graph -o "$TEST_TMP/out.$suffix" -- core/config.h
	done
	cd "$TEST_TMP"
	assert_equal PNG "$(head -c 4 out.png | tail -c 3)"
	assert_equal "\$config_8h.html" "$(select_from "$(<out.map)" 'string(//area/@href)')"
	assert_equal 2 "$(count_class "$(<out.svg)" node)"
	assert_lacks 'href=' "$(<out.svg)"
	assert_equal "$(grep -o 'points="[^"]*"' out.svg)" "$(dot -Tsvg out.dot | grep -o 'points="[^"]*"')"
	assert_contains 'n2["#60;stddef.h#62;"]:::external' "$(<out.mmd)"
	assert_equal 1 "$(jq '.edges[0].line' out.json)"
}

test_the_picture_is_the_one_that_doxygen_draws() {
	small_project
	write app/main.c '#include "core/shape.h"' '#include "util/log.h"'
	write core/a_header_with_a_rather_long_name.h '#include "core/config.h"'
	commit 'Add a long name'
	printf '%s\n' 'RECURSIVE=YES' 'EXTRACT_ALL=YES' 'HAVE_DOT=YES' 'DOT_IMAGE_FORMAT=svg' \
		'GENERATE_LATEX=NO' 'QUIET=YES' "OUTPUT_DIRECTORY=$TEST_TMP" | doxygen - 2>/dev/null
	local includes included_by
	includes=$(<"$TEST_TMP/html/main_8c__incl.svg")
	included_by=$(<"$TEST_TMP/html/config_8h__dep__incl.svg")
	run 0 graph --format svg -- app/main.c
	assert_equal "$(texts_of "$includes")" "$(texts_of "$out")"
	assert_equal "$(texts_of "$includes" title)" "$(texts_of "$out" title)"
	run 0 graph --format svg --kind included-by -- core/config.h
	assert_equal "$(texts_of "$included_by" | sort)" "$(texts_of "$out" | sort)"
}

test_names_stay_text() {
	new_repo .
	write $'größe <b>&foo; "\\N|{\e[31m.h' '#include <a&b;"]-->' '#include "x.h"'
	write x.h
	commit $'Subject </a> &bar; \e[2J' 'Eve <script'
	git remote add origin https://github.com/example/project
	for format in svg map; do
		run 0 graph --blame --format "$format"
		xmllint --nonet --noout - <<<"$out"
		assert_contains '&lt;/a&gt; &amp;bar;' "$out"
	done
	graphblame graph --blame --format dot | dot -Tsvg | xmllint --nonet --noout -
	for format in text mermaid dot json; do
		run 0 graph --blame --format "$format"
		assert_lacks $'\e' "$out"
		assert_contains größe "$out"
	done
}

test_unresolved_includes_are_counted_and_listed() {
	new_repo .
	write main.c '#include "twin.h"' '#include CONFIG'
	write a/twin.h
	write b/twin.h
	write other.c
	commit 'Start'
	run 0 graph -- main.c
	assert_contains '2 includes are ambiguous or named by a macro' "$out"
	run 0 graph --unresolved
	assert_contains $'main.c:1: twin.h is ambiguous\n    a/twin.h\n    b/twin.h\n' "$out"
	assert_contains 'main.c:2: CONFIG is a macro' "$out"
	assert_json '[]' .unresolved graph -- other.c
	assert_json '["ambiguous"]' '[.unresolved[].reason]' graph --kind included-by -- a/twin.h
	assert_refused 'as text or json' graph --unresolved --format svg
}

test_a_path_that_gives_nothing_is_explained() {
	small_project
	assert_refused "did you mean 'core/shape.h'?" graph -- Shape.h
	assert_refused "did you mean '<stddef.h>'?" graph -- stddef.h
	assert_refused "no file or directory 'nothing.h' in HEAD" graph -- nothing.h
	assert_refused "'README.md' is not read as C or C++" graph -- README.md
	assert_refused "'util/log.h' is excluded" graph --exclude 'util/*' -- util/log.h
	assert_refused "matches '*.cpp'" graph -- '*.cpp'
	assert_refused 'takes one directory' graph --kind dirs -- app core
	assert_refused 'takes a directory' graph --kind dirs -- 'co*'
	assert_refused 'cannot write' graph -o missing/out.svg -- app/main.c
}

test_a_long_chain_neither_recurses_nor_drifts_to_the_right() {
	new_repo .
	{
		echo 'commit refs/heads/main'
		echo 'committer Cy <cy@example.org> 1704103200 +0100'
		printf 'data 6\nChain\n'
		awk 'BEGIN { for (i = 0; i < 20000; i++)
			printf "M 100644 inline d%d/h%d.h\ndata <<E\n#include \"h%d.h\"\nE\n", i / 100, i, i + 1 }'
	} | git fast-import --quiet
	ulimit -s 512
	graphblame graph --full -- d0/h0.h >"$TEST_TMP/tree"
	assert_equal 20000 "$(grep -c '└── ' "$TEST_TMP/tree")"
	assert_equal 0 "$(awk 'length > 120' "$TEST_TMP/tree" | wc -l)"
}

run_tests

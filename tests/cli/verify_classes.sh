#!/usr/bin/env bash
# `verify` on the class graphs that real Doxygen draws.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# project [SETTING...]: a site with class graphs only.
project() {
	new_repo .
	write src/shape.h 'namespace geo {' 'struct Point {};' 'struct Named {};' 'struct Shape {' \
		'  Point centre;' '};' 'struct Circle : Shape {};' 'struct Square : Shape {};' '}'
	write Doxyfile 'INPUT = src' 'EXTRACT_ALL = YES' 'HAVE_DOT = YES' 'QUIET = YES' \
		'DOT_IMAGE_FORMAT = svg' {GENERATE_{LATEX,LEGEND},SEARCHENGINE}' = NO' \
		{INCLUDE,INCLUDED_BY,DIRECTORY}'_GRAPH = NO' "$@"
}

generate() {
	doxygen >/dev/null 2>&1
	commit Documentation
}

# assert_stale EXPECTED FILTER
assert_stale() {
	run 1 verify --format json
	assert_equal "$1" "$(jq -cr "$2" <<<"$out")"
}

test_changed_bases_and_members_name_their_commit() {
	project
	generate
	assert_json '[9,0,[]]' '[.checked, .unchecked, .stale]' verify
	sed -i 's/Circle : Shape/Circle : Shape, Named/; /centre/d' src/shape.h
	commit 'Name the circles'
	assert_stale '["collaboration","hierarchy","inheritance"]' '[.stale[].kind] | unique'
	assert_stale "geo::Circle base geo::Named src/shape.h:6 $(git rev-parse HEAD)" \
		'[.stale[].missing[] | "\(.from) \(.relation) \(.to) \(.file):\(.line) \(.commit)"] | unique[]'
	assert_stale "geo::Shape member geo::Point $(git rev-parse HEAD)" \
		'[.stale[].extra[] | "\(.from) \(.relation) \(.to) \(.commit)"] | unique[]'
	assert_stale 'geo::Named absent,geo::Shape obsolete' \
		'[.stale[] | select(.status != "differs") | "\(.title) \(.status)"] | sort | join(",")'
}

test_a_class_that_is_gone_on_a_png_site() {
	project 'DOT_IMAGE_FORMAT = png' 'COLLABORATION_GRAPH = NO' 'GRAPHICAL_HIERARCHY = NO'
	generate
	sed -i /Square/d src/shape.h
	commit 'Drop the squares'
	assert_stale 'geo::Shape differs,geo::Square obsolete' '[.stale[] | "\(.title) \(.status)"] | join(",")'
	generate
	assert_stale 'geo::Square is left over from an earlier run' '.stale[] | "\(.title) \(.reason)"'
}

test_what_cannot_be_read_is_not_stale() {
	project 'MACRO_EXPANSION = YES' 'COLLABORATION_GRAPH = NO' 'GRAPHICAL_HIERARCHY = NO'
	write src/macros.h '#define SHAPE(name) struct name##Shape : geo::Shape {};' '#define WIDE'
	write src/more.h '#include "macros.h"' 'SHAPE(Far)' '#ifdef WIDE' 'struct Wide : geo::Shape {};' '#endif' \
		'#define NEAR(name) struct name##Shape : geo::Shape {};' 'NEAR(Near)'
	write src/tool.py 'class Tool(Base):' '    pass'
	generate
	write README
	commit Unrelated
	assert_json '[4,3,[]]' '[.checked, .unchecked, .stale]' verify
	run 0 verify -- 'html/*Tool*'
	assert_contains 'nothing was checked' "$err"
}

test_a_class_that_doxygen_misnames_is_not_absent() {
	project
	write src/final.h 'struct Table {};' 'struct Row FINAL_CLASS : Table {};' 'struct Cell FINAL_CLASS : Table {};'
	generate
	assert_json '[]' .stale verify
}

test_many_directory_changes_do_not_defer_the_causes_of_classes() {
	project 'DIRECTORY_GRAPH = YES' 'RECURSIVE = YES' 'COLLABORATION_GRAPH = NO' 'GRAPHICAL_HIERARCHY = NO'
	for name in {a..d}/a {1..8}/a; do write "src/$name.h"; done
	generate
	for name in {a..d}; do printf '#include "../%s/a.h"\n' {1..8} >"src/$name/a.h"; done
	sed -i 's/Circle : Shape/Circle : Shape, Named/' src/shape.h
	generate
	assert_json '[["base",true],["directory",false]]' \
		'[.changes[] | [.relation, .commit != null]] | unique' review HEAD^ HEAD
}

run_tests

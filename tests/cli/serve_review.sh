#!/usr/bin/env bash
# shellcheck disable=SC2119
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

test_the_review_of_a_commit() {
	three_regenerations
	start_server
	get 200 /+review/HEAD~
	assert_contains "differ between $(short HEAD~2) and $(short HEAD~)" "$out"
	assert_contains "by Bo Builder, $(git log -1 --format=%as HEAD~): changed" "$out"
	assert_contains '<code>util/größe.h</code> → <code>core/config.h</code>' "$out"
	assert_contains 'data-focus=' "$out"
	get 200 /+review/HEAD~2
	assert_contains 'between nothing and' "$out"
	get 404 /+review/nowhere
	get 404 /+review/HEAD/docs
	assert_contains 'a whole commit' "$out"
	stop_server
}

test_a_large_review_leaves_pictures_and_pages_to_links() {
	new_repo repo
	mkdir docs
	for i in {1..301}; do echo "digraph g$i { a$i -> b$i }" >"docs/g$i.dot"; done
	commit first
	sed -i 's/-> b/-> c/' docs/*.dot
	commit second
	start_server
	get 200 /+review/HEAD
	assert_equal 40 "$(grep -c '<div class="side-by-side">' <<<"$out")"
	assert_equal 261 "$(grep -c '<p class="later"><a href="?pictures=' <<<"$out")"
	assert_contains 'href="?pages=1#pages"' "$out"
	get 200 '/+review/HEAD?pictures=280'
	assert_equal 21 "$(grep -c '<div class="side-by-side">' <<<"$out")"
	assert_equal 40 "$(grep -c 'href="?pictures=0#' <<<"$out")"
	get 400 '/+review/HEAD?pictures=last'
	get 200 '/+review/HEAD?pages=1'
	assert_contains 'No page differs' "$out"
	stop_server
}

test_the_change_of_one_graph() {
	local graph=docs/gr_xC3_xB6_xC3_x9Fe_8h__incl.svg
	three_regenerations
	start_server
	get 200 "/+/HEAD~^!/$graph"
	assert_contains '<code>util/größe.h</code> → <code>core/config.h</code>' "$out"
	assert_lacks '<code>core/Circle.h</code>' "$out"
	assert_equal 2 "$(grep -o 'alt="The graph [a-z]* the change' <<<"$out" | wc -l)"
	get 200 "/+/HEAD^!/$graph"
	assert_contains 'The difference is noise: tool version' "$out"
	get 200 /+review/HEAD
	assert_contains 'A graph is noise if' "$out"
	get 200 "/+/HEAD~2^!/$graph"
	assert_contains 'This commit added the graph' "$out"
	stop_server
}

test_a_png_gets_marks_and_a_dated_cause() {
	png_site
	start_server
	for address in /+review/HEAD '/+/HEAD^!/docs/main_8c__incl.map' '/+/HEAD^!/docs/main_8c__incl.png'; do
		get 200 "$address"
		assert_contains "by Bo Builder, $(git log -1 --format=%as); <a href=\"/+blame/$(git rev-parse HEAD)/src/main.c#2\">source" "$out"
		assert_equal 1 "$(grep -Eo '<(rect|polygon) class="(added|removed|count)"' <<<"$out" | wc -l)"
	done
	get 200 '/+/HEAD^!/src/main.c'
	assert_lacks 'class="graph-change"' "$out"
	stop_server
}

test_a_box_without_a_link_is_marked_by_its_size() {
	new_repo repo
	write src/main.c '#include <io.h>' '#include <gone_for_good.h>'
	generate INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO
	commit first
	write src/main.c '#include <io.h>' '#include <string.h>' '#include <a_long_name_here.h>'
	generate INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO
	commit second
	run 0 review --format html HEAD
	assert_equal 'removed added added' \
		"$(grep -Eo '<rect class="(added|removed)"' <<<"$out" | cut -d'"' -f2 | paste -sd' ')"
}

test_a_graph_that_only_doxygen_changed_has_its_pictures_where_there_is_no_limit() {
	new_repo repo
	write src/a.h 'class Base {};' 'class Kept : public Base {};'
	write src/b.h '#include "a.h"' 'class Hidden : public Base {};'
	generate DOT_IMAGE_FORMAT=svg
	commit first
	rm -r docs
	generate DOT_IMAGE_FORMAT=svg EXCLUDE=src/b.h
	commit second
	run 0 review --format html HEAD
	assert_lacks '<section class="graph"' "$out"
	run 0 review --all --format html HEAD
	assert_contains 'Doxygen draws it otherwise' "$out"
	assert_contains 'data-review="removed"' \
		"$(grep -o 'base64,[^"]*' <<<"$out" | cut -d, -f2 | while read -r svg; do base64 -d <<<"$svg"; done)"
}

run_tests

#!/usr/bin/env bash
# Blame by meaning, on real Doxygen and Graphviz output.
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"

CIRCLE=_circle_8h__incl
# Its include of core/config.h is new in v2.
NEW_EDGE='Circle.h -> config.h'
OLD_EDGE='Circle.h -> Shape.h'

# assert_credit EXPECTED MEANING ARGUMENT...: the subject of its commit, with "?" for "or older".
assert_credit() {
	# shellcheck disable=SC2016 # jq's variable
	local filter='. as $all | [.files[0].regions[] | select(.meaning.text == "'$2'")
		| $all.commits[.commit].subject + (if .or_older then "?" else "" end)] | unique | join(",")'
	assert_json "$1" "$filter" blame --semantic "${@:3}"
}

# draw PATH EDGES: an SVG from plain Graphviz.
draw() {
	dot -Tsvg <<<"digraph deps { $2 }" >"$1"
}

test_churn_takes_no_blame() {
	local file
	three_regenerations
	for file in "docs/$CIRCLE.svg" "docs/$CIRCLE.map"; do
		assert_credit changed "$NEW_EDGE" "$file"
		assert_credit first "$OLD_EDGE" "$file"
		assert_credit first config.h "$file"
		assert_credit first '(the graph)' "$file"
	done
	assert_json upgraded '.commits[.files[0].regions[1].commit].subject' blame "docs/$CIRCLE.map"
}

test_regions_cover_every_line_and_name_their_source() {
	local line
	three_regenerations
	assert_json "$(wc -l <"docs/$CIRCLE.svg")" '[.files[0].regions[].count] | add' \
		blame --semantic "docs/$CIRCLE.svg"
	line=$(jq '.files[0].regions[] | select(.meaning.text == "Shape.h").line' <<<"$out")
	assert_contains '>Shape.h<' "$(git show "HEAD~2:docs/$CIRCLE.svg" | sed -n "$line,$((line + 6))p")"
}

test_a_count_changes_and_the_edge_stays() {
	local file
	new_repo
	publish 1.9.4/v1
	commit first
	file=$(grep -l '<map id="app"' docs/dir_*.map)
	sed -i 's/>3</>4</; s/title="3"/title="4"/' "$file" "${file%.map}.svg"
	commit more 'Bo Builder'
	assert_credit more 'app -> core (4)' "$file"
	assert_credit first 'app -> util (2)' "$file"
	run 0 blame --semantic "$file"
	assert_contains "app -> core (4) was 3; since $(git rev-parse --short=7 HEAD~1) 2024-01-02 | <area" "$out"
	run 0 blame --semantic --line-porcelain "$file"
	assert_contains $'\nmeaning app -> core (4)\nsince '"$(git rev-parse HEAD~1)" "$out"
}

test_a_renamed_header_is_no_change() {
	three_regenerations
	assert_credit first 'Shape.h -> trace.h' "docs/$CIRCLE.svg"
	assert_credit first 'trace.h -> <cstdio>' docs/trace_8h__incl.svg
	assert_json docs/log_8h__incl.svg '.files[0].regions[0].path' blame --semantic docs/trace_8h__incl.svg
}

test_a_moved_folder_is_followed() {
	three_regenerations
	mkdir site
	git mv docs site/html
	commit moved
	assert_credit changed "$NEW_EDGE" "site/html/$CIRCLE.svg"
	assert_json "docs/$CIRCLE.svg" '.files[0].regions[0].path' blame --semantic "site/html/$CIRCLE.svg"
}

test_a_release_continues_the_one_before() {
	new_repo
	publish 1.9.4/v1 v1.9/html
	commit nine
	publish 1.9.4/v2 v1.10-rc1/html
	commit candidate
	publish 1.18.0/v2 v1.10/html
	commit ten
	publish 1.9.4/v2 v1.9.1/html
	commit backport
	publish 1.9.4/v2 latest/html
	publish 1.9.4/v2 unrelated/html
	commit copies
	assert_credit nine "$OLD_EDGE" "v1.10/html/$CIRCLE.svg"
	assert_credit candidate "$NEW_EDGE" "v1.10/html/$CIRCLE.svg"
	assert_credit backport "$NEW_EDGE" "v1.9.1/html/$CIRCLE.svg"
	assert_credit candidate "$NEW_EDGE" "latest/html/$CIRCLE.svg"
	assert_credit copies "$OLD_EDGE" "unrelated/html/$CIRCLE.svg"
}

test_merges_and_an_edge_that_returns() {
	new_repo
	draw deps.svg 'a -> b; a -> c'
	commit first
	git checkout -q -b side
	draw deps.svg 'a -> b; a -> c; b -> d'
	commit side
	git checkout -q main
	draw deps.svg 'a -> b'
	commit dropped
	draw deps.svg 'a -> c; a -> b'
	commit returned
	git merge -q --no-commit -s ours side 2>/dev/null
	draw deps.svg 'a -> c; a -> b; b -> d; c -> d'
	commit merged
	assert_credit first 'a -> b' deps.svg
	assert_credit returned 'a -> c' deps.svg
	assert_credit side 'b -> d' deps.svg
	assert_credit merged 'c -> d' deps.svg
	assert_credit merged 'b -> d' --first-parent deps.svg
}

test_a_broken_version_is_looked_through() {
	new_repo
	publish 1.9.4/v1
	commit first
	sed -i '$i <<<<<<< HEAD' "docs/$CIRCLE".{svg,map}
	commit conflict
	assert_refused 'ill-formed' blame --semantic "docs/$CIRCLE.svg"
	run 0 blame "docs/$CIRCLE.svg"
	assert_json "[\"docs/$CIRCLE.map\",\"docs/$CIRCLE.svg\"]" '[.skipped[].path]' blame --semantic docs
	assert_contains "'docs/$CIRCLE.svg'" "$err"
	publish 1.9.4/v2
	commit mended
	assert_credit first "$OLD_EDGE" "docs/$CIRCLE.svg"
	assert_credit 'mended?' "$NEW_EDGE" "docs/$CIRCLE.svg"
}

test_a_truncated_graph_dates_nothing_that_it_hides() {
	new_repo
	publish 1.9.4-truncated/v1
	commit truncated
	publish 1.9.4/v1
	commit whole
	assert_json '[true]' "[.files[0].regions[] | select(.commit == \"$(git rev-parse HEAD)\").or_older] | unique" \
		blame --semantic docs/main_8cpp__incl.svg
}

test_what_a_map_does_not_name_is_dated_by_its_line() {
	new_repo
	publish 1.9.4-png/v1
	commit first
	publish 1.9.4-png/v2
	commit changed
	assert_json '[true]' '[.files[0].regions[] | select(.meaning.type == "unnamed").or_older] | unique' \
		blame --semantic docs/main_8cpp__incl.map
}

test_a_minified_line_goes_to_its_newest_change() {
	three_regenerations
	tr -d '\n' <"docs/$CIRCLE.svg" >one-line
	mv one-line "docs/$CIRCLE.svg"
	commit minified
	assert_json changed '.commits[.files[0].regions[].commit].subject' blame --semantic "docs/$CIRCLE.svg"
}

# assert_cause EXPECTED ARGUMENT...
assert_cause() {
	# shellcheck disable=SC2016 # jq's variable
	assert_json "$1" '. as $all | .files[0].regions[] | select(.meaning.text == "'"$NEW_EDGE"'")
		| .causes[]? | [.change, .from, .line, .to, $all.commits[.commit].subject] | join(" ")' \
		blame --semantic "${@:2}" "docs/$CIRCLE.svg"
}

test_the_cause_is_the_include_and_its_commit() {
	local cause
	cause="added core/Circle.h $(grep -n config.h "$SAMPLES/src-v2/core/Circle.h" | cut -d: -f1) core/config.h edit"
	new_repo
	cp -r "$SAMPLES"/src-v1/* .
	commit sources
	publish 1.9.4/v1
	commit first
	rm -r app core util
	cp -r "$SAMPLES"/src-v2/* .
	commit edit 'Bo Builder'
	publish 1.9.4/v2
	commit changed
	assert_cause "$cause"
	assert_cause '' --no-causes
	run 0 blame --semantic "docs/$CIRCLE.svg"
	assert_contains "core/config.h  $(git rev-parse --short=7 HEAD~1) 2024-01-04 Bo Builder" "$out"

	git checkout -q --orphan pages
	git rm -qrf .
	publish 1.9.4/v1
	commit first
	publish 1.9.4/v2
	commit changed
	assert_cause "$cause"
	run 0 blame --semantic "docs/$CIRCLE.svg"
	assert_contains '(sources guessed by date)' "$out"
	assert_cause "$cause" --sources main
}

test_a_shallow_boundary_is_marked() {
	three_regenerations
	git clone -q --depth 2 "file://$PWD" ../shallow
	cd ../shallow
	assert_json true '.commits[.files[0].regions[0].commit].boundary' blame --semantic "docs/$CIRCLE.svg"
	run 0 blame --semantic "docs/$CIRCLE.svg"
	assert_contains "^$(git rev-parse --short=7 HEAD~1)" "$out"
}

test_any_number_of_jobs_gives_the_same_bytes() {
	local alone
	three_regenerations
	run 0 blame --semantic --format json --jobs 1 docs
	alone=$out
	run 0 blame --semantic --format json --jobs 5 docs
	assert_equal "$alone" "$out"
}

run_tests

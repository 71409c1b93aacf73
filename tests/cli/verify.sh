#!/usr/bin/env bash
# `verify`, and the cause that `review` and `blame --semantic` give, on real Doxygen output.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# project [SETTING...]: app -> core -> util, and one class graph.
project() {
	new_repo .
	write app/main.cpp '#include "core/shape.h"'
	write core/shape.h '#include "util/log.h"' '#include <vector>' 'struct Shape : Log {};'
	write util/log.h 'struct Log {};'
	write util/clock.h
	write Doxyfile 'INPUT = app core util' 'EXTRACT_ALL = YES' 'HAVE_DOT = YES' 'QUIET = YES' \
		'DOT_IMAGE_FORMAT = svg' 'GENERATE_LATEX = NO' 'SEARCHENGINE = NO' 'GENERATE_LEGEND = NO' \
		'COLLABORATION_GRAPH = NO' 'CLASS_GRAPH = NO' "$@"
	commit Sources
}

generate() {
	rm -rf html
	doxygen >/dev/null 2>&1
}

add_clock() {
	echo '#include "util/clock.h"' >>core/shape.h
	commit 'Time the shapes' 'Bo Builder'
	clock_commit=$(git rev-parse HEAD)
}

# publish MESSAGE [FOLDER]: commits Doxygen's output alone to the branch `pages`.
publish() {
	local tree parent
	generate
	tree=$(
		export GIT_INDEX_FILE=$TEST_TMP/index
		rm -f "$GIT_INDEX_FILE"
		git --work-tree=html add -A
		git write-tree
	)
	tree=$(printf '040000 tree %s\t%s\n' "$tree" "${2:-docs}" | git mktree)
	parent=$(git rev-parse -q --verify pages || true)
	tick 1
	git update-ref refs/heads/pages "$(git commit-tree ${parent:+-p "$parent"} -m "$1" "$tree")"
	rm -rf html
}

# assert_stale EXPECTED FILTER ARGUMENT...
assert_stale() {
	local expected=$1 filter=$2
	shift 2
	run 1 verify --format json "$@"
	assert_equal "$expected" "$(jq -cr "$filter" <<<"$out")"
}

test_stale_graphs_name_their_edges_and_commit() {
	project
	generate
	commit Documentation
	assert_json '[7,0,[]]' '[.checked, .unchecked, .stale]' verify
	add_clock
	sed -i /vector/d core/shape.h
	commit 'Drop the vector'
	local drop
	drop=$(git rev-parse HEAD)
	write README
	commit Unrelated

	assert_stale "[[\"core/shape.h\",\"util/clock.h\",3,\"$clock_commit\"],[\"core/shape.h\",\"<vector>\",null,\"$drop\"]]" \
		'.stale[] | select(.path == "html/main_8cpp__incl.svg") | [.missing[], .extra[] | [.from, .to, .line, .commit]]'
	assert_stale "[2,1,\"$clock_commit\",\"util/clock.h\"]" \
		'.stale[] | select(.title == "core") | [.missing[0].count, .extra[0].count, .commit, .causes[0].to]'
	assert_stale html/clock_8h__dep__incl.svg '.stale[] | select(.status == "absent").path'
	run 1 verify
	assert_contains 'Bo Builder' "$out"
	assert_contains '+ core/shape.h:3 -> util/clock.h' "$out"
	assert_contains 'count    core -> util is 2, drawn as 1' "$out"
	run 0 verify -- 'html/log_8h*'
	run 0 verify --sources HEAD~3

	generate
	commit Regenerate
	run 0 verify
	run 1 verify --sources HEAD~4
	assert_contains 'These sources are older' "$out"
	assert_contains 'Time the shapes' "$out"
	run 0 review --format json HEAD
	assert_equal "$clock_commit" "$(jq -r '.changes[] | select(.from == "core") | .causes[0].commit' <<<"$out")"
}

test_moved_and_deleted_files() {
	project
	generate
	commit Documentation
	git mv util/log.h core/log.h
	sed -i 's|util/log.h|log.h|' core/shape.h
	commit Move
	assert_stale "[[\"core\",\"obsolete\",\"$(git rev-parse HEAD)\"]]" '[.stale[] | [.title, .status, .commit]]'
	git rm -q app/main.cpp
	commit Delete
	assert_stale "obsolete $(git rev-parse HEAD)" \
		'.stale[] | select(.path == "html/main_8cpp__incl.svg") | .status + " " + .commit'
}

test_what_the_limits_hid_is_not_stale() {
	project 'MAX_DOT_GRAPH_DEPTH = 1'
	generate
	commit Documentation
	run 0 verify
	add_clock
	assert_stale html/shape_8h__incl.svg '.stale[] | select(.kind == "includes").path'
}

test_maps_alone_are_enough() {
	project 'DOT_IMAGE_FORMAT = png'
	generate
	commit Documentation
	run 0 verify
	add_clock
	assert_stale 'util/clock.h' '.stale[] | select(.path == "html/main_8cpp__incl.map").missing[].to'
}

test_sources_named_by_a_branch_of_pages() {
	project
	publish "deploy: $(git rev-parse HEAD)"
	add_clock
	assert_json "$(git rev-parse HEAD~)" '.sites[0].sources' verify pages
	assert_stale "$clock_commit" '[.stale[].commit] | unique[]' pages --sources main
	publish "Deploying from someone/project@$(git rev-parse --short HEAD)."
	run 0 verify pages
	run 0 review pages
	assert_contains 'shape.h:4' "$out"
	assert_contains "${clock_commit:0:8}" "$out"
	run 0 blame --semantic --format json pages -- docs/shape_8h__incl.svg
	assert_contains "$clock_commit" "$out"

	publish 'Update the documentation'
	git branch -f unnamed "$(git commit-tree -m Pages 'pages^{tree}')"
	assert_json "$clock_commit main" '.sites[0] | "\(.sources) \(.sources_guessed_from)"' verify unnamed
	git branch -f lost "$(git commit-tree -m "deploy: $(printf 'a%.0s' {1..40})" 'pages^{tree}')"
	assert_refused 'which this clone lacks' verify lost
	git tag v2.0
	publish 'Add a release' 2.0
	assert_json "$clock_commit" '.sites[0].sources' verify pages
}

test_stray_sources_among_the_pages_are_not_the_sources() {
	project
	generate
	git switch -q --orphan pages
	write theme/example.h '#include <string>'
	commit "deploy: $(printf 'a%.0s' {1..40})"
	assert_refused 'which this clone lacks' verify
}

test_other_versions_without_their_pages() {
	local samples=$SOURCE_DIR/tests/data/doxygen
	new_repo .
	cp -r "$samples/src-v1/." .
	mkdir docs old new
	{ echo '# Doxyfile 1.9.4' && cat "$samples/Doxyfile"; } >docs/doxyfig
	cp "$samples"/1.9.1/v1/* old
	cp "$samples"/1.18.0/v1/*.map new
	commit Documentation
	assert_json '[["new","1.9.4"],["old","1.9.2"]]' '[.sites[] | [.folder, .doxygen_version]]' verify --doxygen-dir .
	assert_equal '' "$err"
}

test_pages_that_name_no_sources_go_by_date() {
	project
	publish Pages
	add_clock
	publish 'More pages'
	sed -i /clock/d core/shape.h
	commit 'Stop timing'
	assert_json "[\"$clock_commit\"]" '[.changes[].causes[].commit] | unique' review pages
	assert_json "[\"$clock_commit\"]" '[.changes[].causes[].commit] | unique' review --sources main pages
}

test_sources_that_share_no_history() {
	local first second
	project
	generate
	git add -A
	first=$(git commit-tree -m 'Release one' "$(git write-tree)")
	git reset -q --hard
	add_clock
	git mv util/clock.h util/timer.h
	sed -i s/clock.h/timer.h/ core/shape.h
	commit 'Rename the clock'
	generate
	git add -A
	tick 1
	second=$(git commit-tree -p "$first" -m 'Release two' "$(git write-tree)")
	git reset -q --hard
	sed -i /timer/d core/shape.h
	commit 'Stop timing after the release'

	local cause='.changes[] | select(.from == "core") | .causes[] | [.to, .line, .commit] | join(" ")'
	assert_json "util/timer.h 4 $second" "$cause" review "$first" "$second"
	assert_json "util/timer.h 4 $clock_commit" "$cause" review --sources main "$first" "$second"
}

test_shallow_and_partial_clones_still_give_the_findings() {
	project
	generate
	commit Documentation
	add_clock
	git config uploadpack.allowFilter true
	git clone -q --depth 1 "file://$PWD" "$TEST_TMP/shallow"
	git clone -q --filter=blob:none "file://$PWD" "$TEST_TMP/partial"
	cd "$TEST_TMP/shallow"
	assert_stale '[null]' '[.stale[].commit] | unique'
	assert_contains 'git fetch --unshallow' "$err"
	cd "$TEST_TMP/partial"
	assert_stale '[null]' '[.stale[].commit] | unique'
	assert_contains 'partial clone' "$err"
}

test_without_a_doxyfile_or_with_broken_graphs() {
	project
	write tests/t.cpp '#include "util/log.h"'
	generate
	git rm -q Doxyfile
	commit Documentation
	run 0 verify
	assert_contains 'no Doxyfile' "$err"
	add_clock
	echo '<<<<<<< ours' | tee html/shape_8h__incl.{svg,map} >/dev/null
	commit Conflict
	assert_stale '[1,false]' '[.unreadable, any(.stale[]; .path == "html/shape_8h__incl.svg")]'
	assert_contains "'html/shape_8h__incl.svg' is not checked" "$err"
	assert_refused 'can be read' verify -- html/shape_8h__incl.svg
	assert_refused 'no generated graphs' verify HEAD~3
}

test_a_header_that_was_never_committed_is_not_stale() {
	local format
	for format in svg png; do
		mkdir $format && cd $format
		project "DOT_IMAGE_FORMAT = $format"
		write .gitignore local.h
		write util/local.h '#include "clock.h"' '#include <stdint.h>'
		write util/mine.h '#include <set>'
		write util/log.h '#include "local.h"' '#include "mine.h"' 'struct Log {};'
		write util/user.c '#include "clock.h"'
		generate
		commit Documentation
		assert_json '[]' .stale verify
		assert_contains "local_8h__incl.${format/png/map}' is not checked" "$err"
		git rm -q util/mine.h
		commit 'Lose a header'
		assert_stale true 'any(.stale[]; .path | test("mine_8h__incl"))'
		cd ..
	done
}

run_tests

#!/usr/bin/env bash
# Since when an include is unused, and what drift and check make of trim's verdicts.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# header FILE LINE...
header() {
	write "$1" '#pragma once' "${@:2}"
}

id_of() {
	git rev-parse "$1"
}

# user.c calls beep() and rest(), each from a header of its own.
using_project() {
	new_repo .
	header beep.h 'int beep(void);' 'int beep_twice(void);' 'int beep_for(int seconds);'
	header rest.h 'int rest(void);'
	write user.c '#include "beep.h"' '#include "rest.h"' 'int one(void) { return beep(); }' \
		'int two(void) { return rest(); }' 'int three(void) { return 3; }'
	commit Start
	git tag start
}

drop_last_use() {
	sed -i 's/return beep()/return 1/' user.c
}

# assert_history ADDED UNUSED_SINCE [ARGUMENT...]: of the only removal.
assert_history() {
	assert_json "$1 $2" '.removals[] | "\(.commit) \(.unused_since)"' trim "${@:3}"
}

test_last_use_through_renames() {
	using_project
	drop_last_use
	commit 'Fall silent' 'Bo Builder'
	echo 'int four(void) { return 4; }' >>user.c
	commit 'Add four'
	mkdir lib
	git mv beep.h lib/sound.h
	git mv user.c main.c
	sed -i 's|beep.h|lib/sound.h|' main.c
	commit Move
	assert_history "$(id_of start)" "$(id_of HEAD~2)"
	run 0 trim
	assert_contains "added        $(short start) " "$out"
	assert_contains "unused since $(short HEAD~2) 2024-01-03 Bo Builder: Fall silent" "$out"
}

test_the_latest_of_several_last_uses() {
	using_project
	drop_last_use
	commit Drop
	sed -i 's/return 3/return beep_twice()/' user.c
	commit 'Use it again'
	sed -i 's/return beep_twice()/return 3/' user.c
	commit 'Drop again'
	assert_history "$(id_of start)" "$(id_of HEAD)"
}

test_never_used() {
	using_project
	header idle.h 'int idle(void);'
	sed -i '1i #include "idle.h"' user.c
	echo 'int four(int idle_time) { /* idle() */ return idle_time; }' >>user.c
	commit Add
	sed -i '$d' user.c
	commit Edit
	assert_history "$(id_of HEAD~)" "$(id_of HEAD~)"
	run 0 trim
	assert_contains "added unused $(short HEAD~)" "$out"
}

test_name_moved_out_of_the_header() {
	using_project
	sed -i '/beep(void)/d' beep.h
	echo 'int beep(void);' >>rest.h
	commit 'Move beep'
	echo 'int four(void) { return 4; }' >>user.c
	commit Edit
	assert_history "$(id_of start)" "$(id_of HEAD~)"
}

test_last_use_on_a_branch() {
	using_project
	git checkout -q -b topic
	drop_last_use
	commit 'Fall silent'
	git checkout -q -
	echo 'int four(void) { return 4; }' >>user.c
	commit Edit
	git merge -q --no-ff -m Merge topic
	assert_history "$(id_of start)" "$(id_of topic)"
}

test_standard_header_and_umbrella() {
	new_repo .
	header part.h 'int part();' 'int whole();'
	header port.h '#include "part.h"'
	header other.h 'int other();'
	write a.cc '#include <vector>' '#include "other.h"' '#include "port.h"' 'std::vector<int> list;' \
		'int f() { return part() + other(); }'
	commit Start
	sed -i '/list;/d' a.cc
	commit 'Drop the list'
	sed -i '/part()/d' part.h
	echo 'int part();' >>other.h
	commit 'Move part'
	echo 'int g();' >>a.cc
	commit Edit
	assert_json "[[\"<vector>\",\"$(id_of HEAD~2)\"],[\"port.h\",\"$(id_of HEAD~)\"]]" \
		'[.removals[] | [.to, .unused_since]]' trim
}

test_uncommitted_edit() {
	using_project
	drop_last_use
	assert_history "$(id_of start)" null --worktree
	run 0 trim --worktree
	assert_contains 'unused since a change that is not committed yet' "$out"
}

test_shallow_and_partial_clones() {
	using_project
	drop_last_use
	commit 'Fall silent'
	echo 'int four(void) { return 4; }' >>user.c
	commit Edit
	git clone -q --depth 1 "file://$PWD" shallow
	(
		cd shallow
		assert_history "$(id_of HEAD)" null
		run 0 trim
		assert_contains '(or older: shallow boundary)' "$out"
		assert_contains 'unused since an unknown commit' "$out"
	)
	git config uploadpack.allowFilter true
	git clone -q --filter=blob:none "file://$PWD" partial
	cd partial
	assert_json 'beep.h null' '.removals[] | "\(.to) \(.unused_since)"' trim
	run 0 trim --format patch
	assert_equal '' "$err"
}

test_drift_says_what_can_go() {
	new_repo .
	header hub.h '#include <regex>' '#include <map>' '#include <iostream> // IWYU pragma: keep' \
		'std::map<int, int> table();'
	write a.cc '#include "hub.h"' 'int f() { return table().size(); }'
	write b.cc '#include "hub.h"' 'std::regex pattern;' 'int g() { return table().size(); }'
	commit Start
	local saves
	saves=$(graphblame trim --format json | jq '.removals[] | select(.to == "<regex>") | .alone')
	assert_json "[\"remove\",$saves,1]" '.edges[] | select(.to == "<regex>") | [.cure, .saves, .additions]' drift
	assert_json '["left-alone","marked"]' '.edges[] | select(.to == "<iostream>") | [.cure, .doubt]' drift
	assert_json '["used"]' '[.edges[] | select(.to == "hub.h") | .cure] | unique' drift
	run 0 drift --section edges --format csv
	assert_contains ",remove,$saves,1," "$out"
	assert_contains ',left-alone,,,marked' "$out"
	run 0 drift -n 0
	assert_contains 'net, with 1 include to add' "$out"
	assert_contains 'left alone: an IWYU pragma keeps <iostream>' "$out"
}

# Only trim reads an excluded file, which must go on compiling.
test_drift_without_names() {
	using_project
	write vendor/gone.c 'int gone;'
	commit Vendor
	rm -f ".git/objects/$(id_of HEAD:vendor/gone.c | sed 's|^..|&/|')"
	run 0 drift --exclude vendor --format json
	assert_equal '[null]' "$(jq -c '[.edges[].cure] | unique' <<<"$out")"
	assert_contains 'whether the costly includes can go is unknown' "$err"
}

test_drift_summary_fits_the_screen() {
	local deep=a-folder-with-a-long-name/and-another-one-below-it/and-a-third-one i
	new_repo .
	for i in 1 2 3 4 5 6; do
		header "$deep/header$i.h" '#include <vector>' "int header$i();"
		write "$deep/unit$i.cc" "#include \"header$i.h\""
		commit "A subject that goes on and on, far beyond what one line of a terminal has room for, $i"
	done
	run 0 drift
	assert_equal '' "$(awk 'length > 100 || NR > 42' <<<"$out")"
	assert_contains '.../and-a-third-one/unit6.cc:1' "$out"
	run 0 drift -n 1
	assert_contains "$deep/unit6.cc:1" "$out"
}

unused_rule() {
	write .graphblame '[rule "tidy"]' 'noUnusedIncludes = true' "$@"
}

test_check_added_and_left_unused() {
	using_project
	header idle.h 'int idle(void);'
	write old.c '#include "idle.h"' 'int old(void) { return 0; }'
	commit 'An old unused include'
	git tag base
	drop_last_use
	commit 'Fall silent'
	write new.c '#include "rest.h"' '#include "idle.h" // IWYU pragma: keep' 'int fresh(void) { return 0; }'
	commit 'Add a unit'
	git mv old.c older.c
	echo 'int five(void);' >>idle.h
	echo 'int six(void) { return 6; }' >>user.c
	commit Edit
	unused_rule
	run 1 check base...HEAD --format json
	assert_equal "new.c rest.h $(id_of HEAD~) user.c beep.h $(id_of HEAD~2)" \
		"$(jq -r '[.violations[] | .from, .to, .commit] | join(" ")' <<<"$out")"
	run 1 check base...HEAD
	assert_contains 'new.c:1: error: includes rest.h, but uses nothing of it [tidy]' "$out"
	assert_contains 'user.c:1: error: includes beep.h, but no longer uses anything of it' "$out"
	local format
	for format in markdown sarif github; do
		run 1 check base...HEAD --format $format
		assert_contains 'no longer uses anything' "$out"
	done
	unused_rule 'from = new.c' 'severity = warning'
	run 0 check base...HEAD
	assert_contains '1 new violation' "$out"
}

test_check_header_that_loses_a_name() {
	using_project
	sed -i '/beep(void)/d' beep.h
	echo 'int beep(void);' >>rest.h
	unused_rule
	run 1 check --worktree HEAD
	assert_contains 'user.c:1: error: includes beep.h, but no longer' "$out"
	write vendor/new.c '#include "../beep.h"'
	run 1 check --worktree --exclude vendor HEAD
	git add beep.h rest.h
	run 1 check --staged
}

test_check_names_the_include_to_use() {
	using_project
	header wrap.h '#include "rest.h"' 'static inline int wrap(void) { return rest(); }'
	write new.c '#include "wrap.h"' 'int fresh(void) { return rest(); }'
	commit Add
	unused_rule
	run 1 check start...HEAD
	assert_contains 'uses nothing of it; without it, new.c needs rest.h' "$out"
}

test_check_exceptions_and_no_base() {
	using_project
	drop_last_use
	commit 'Fall silent'
	write README
	commit Elsewhere
	unused_rule '[exception "beep"]' 'rule = tidy' 'to = beep.h' 'reason = soon needed again'
	run 0 check --fail-stale-exceptions start...HEAD
	assert_contains '1 excused' "$out"
	run 0 check --fail-stale-exceptions HEAD~...HEAD
	run 0 check --fail-stale-exceptions
	assert_contains 'noUnusedIncludes needs a base and was not checked' "$out"
	assert_equal '' "$err"
	write .graphblame '[rule "tidy"]' 'noUnusedIncludes = false'
	assert_refused 'to allow unused includes, remove the rule' check
}

test_suggest_loses_nothing() {
	using_project
	write .graphblame '[sources]' 'exclude = rest.h'
	run 0 check --suggest -o .graphblame
	assert_contains 'exclude = rest.h' "$(cat .graphblame)"
	unused_rule
	assert_refused 'would be lost' check --suggest -o .graphblame
	assert_contains noUnusedIncludes "$(cat .graphblame)"
	write .graphblame '# why' '[sources]' 'exclude = rest.h'
	assert_refused 'would be lost' check --suggest -o .graphblame
}

run_tests

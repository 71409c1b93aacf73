#!/usr/bin/env bash
# The causes of changes in call graphs, and `verify` of them, on real Doxygen output.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/support/regenerations.sh
. "$SOURCE_DIR/tests/support/regenerations.sh"

draw_calls() {
	generate CALL_GRAPH=YES DOT_IMAGE_FORMAT=svg INCLUDE_GRAPH=NO INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO \
		COLLABORATION_GRAPH=NO CLASS_GRAPH=NO GENERATE_LEGEND=NO SEARCHENGINE=NO "$@"
}

regenerate() {
	rm -rf docs
	draw_calls "$@"
	commit Documentation
}

# body FILE STATEMENT...: the statements of Job::run start on line 4.
body() {
	local file=$1
	shift
	write "$file" '#include "job.h"' 'void Job::run()' '{' "$@" '}'
}

project() {
	new_repo repo
	write src/job.h 'struct Job {' 'void run();' 'void load() {}' 'void save() {}' 'void stop() {}' '};'
	body src/job.cpp 'load();' 'stop();'
	regenerate "$@"
}

calls='[.changes[] | select(.relation == "call") | [.change, .to, .file, .line, .commit]] | sort'

test_a_call_is_traced_through_merges_and_moves() {
	local added removed
	project
	git tag before
	git checkout -q -b topic
	body src/job.cpp 'load();' 'save();' 'stop();'
	commit 'Save' 'Bo Builder'
	added=$(git rev-parse HEAD)
	git mv src/job.cpp src/for_a_while.cpp
	commit 'Move'
	body src/for_a_while.cpp 'load();' 'save();'
	commit 'Never stop'
	removed=$(git rev-parse HEAD)
	git checkout -q -
	git checkout -q -b idle
	write notes
	commit 'A branch that still has the call'
	git checkout -q -
	merge topic
	merge idle
	git rm -q src/for_a_while.cpp
	body src/run.cpp '' '' '  load(); this->save();'
	commit 'Move and reformat'
	regenerate

	assert_json "[[\"added\",\"Job::save\",\"src/run.cpp\",6,\"$added\"],[\"removed\",\"Job::stop\",\"src/job.cpp\",5,\"$removed\"]]" \
		"$calls" review before HEAD
	run 0 blame --semantic docs/*_cgraph.svg
	assert_contains "src/run.cpp:6 -> Job::save (call)  ${added:0:7}" "$out"
	run 0 annotate docs -o ../annotated
	assert_contains src/run.cpp "$(cat ../annotated/docs/*_cgraph.svg)"
	run 0 report -o ../report
	assert_contains src/run.cpp "$(cat ../report/reviews/*.html)"
}

test_a_namesake_of_the_callee_is_not_the_call() {
	local added
	project
	body src/job.cpp 'load();' 'stop();' 'std::ofstream file;' 'file.save();'
	regenerate
	git tag before
	body src/job.cpp 'load();' 'stop();' 'std::ofstream file;' 'file.save();' 'save();'
	commit 'Call it'
	added=$(git rev-parse HEAD)
	regenerate
	assert_json "[[\"added\",\"Job::save\",\"src/job.cpp\",8,\"$added\"]]" "$calls" review before HEAD
}

test_a_call_that_was_only_hidden_has_no_commit() {
	project EXCLUDE_SYMBOLS=stop
	regenerate
	run 0 review HEAD^ HEAD
	assert_contains 'Job::run -> Job::stop' "$out"
	assert_contains 'newly drawn' "${out,,}"
}

# Each Doxygen invents other calls, so these are drawn from edits that are then undone.
test_a_drawn_call_that_neither_side_makes() {
	project
	write src/far.c 'void far(void) {}'
	write src/user.c 'void user(void) {}'
	regenerate
	git tag before
	body src/job.cpp 'load();' 'stop();' 'save();'
	write src/user.c 'void user(void) { far(); }'
	draw_calls
	git checkout -q src
	commit Documentation
	assert_json '[[["far",null]],[["Job::save","new","not-in-sources"]]]' \
		'[[.changes[] | [.to, .commit]], [.not_counted[] | [.to, .drawn, .reason]]]' review before HEAD
	run 0 review HEAD before
	assert_contains $'the sources of neither make\n  - Job::run -> Job::save' "$out"
	echo 'INPUT_FILTER = cat' >>Doxyfile
	git commit -q -a --amend --no-edit
	assert_json '[]' .not_counted review before HEAD
}

test_verify_reports_a_dropped_call_and_a_function_that_is_gone() {
	local dropped
	project CALLER_GRAPH=YES
	assert_json '[3,0,[]]' '[.checked, .unchecked, .stale]' verify
	body src/job.cpp 'load();' 'save();' '#if 0' 'stop();' '#endif'
	commit 'Doxygen still draws this'
	assert_json '[]' .stale verify
	body src/job.cpp 'load(); // but no stop()'
	commit 'Never stop'
	dropped=$(git rev-parse HEAD)
	run 1 verify --format json
	assert_equal "[[\"call\",\"Job::run\",\"differs\",\"Job::stop\",\"$dropped\"],[\"caller\",\"Job::stop\",\"differs\",\"Job::stop\",\"$dropped\"]]" \
		"$(jq -c '[.stale[] | [.kind, .title, .status, .extra[].to, .commit]] | sort' <<<"$out")"
	sed -i /stop/d src/job.h
	commit 'Remove it'
	run 1 verify
	assert_contains 'Job::stop is gone' "$out"

	# Doxygen does not delete the graphs of an earlier run.
	draw_calls CALLER_GRAPH=YES
	commit Documentation
	run 1 verify --format json
	assert_equal '[["Job::stop","obsolete"]]' "$(jq -c '[.stale[] | [.title, .status]]' <<<"$out")"
}

test_verify_passes_what_it_cannot_read() {
	project
	write src/tool.py 'def helper():' '    pass' 'def main():' '    helper()'
	write src/main.c 'int main(void) { return 0; }'
	write src/made.c '#define MAKE(name) void name(void) {}' 'MAKE(made)' 'void user(void) { made(); }'
	write src/ignored.c 'void first(void) {}' 'void second(void) { first(); }'
	write src/odd.h 'INLINE(int) odd(int a)' '{' '	if (a) {' '		user();' '	}' '}'
	write .gitignore ignored.c
	regenerate MACRO_EXPANSION=YES
	assert_json '[[],true]' '[.stale, .unchecked > 0]' verify
	write src/job.cpp 'version https://git-lfs.github.com/spec/v1' 'oid sha256:0' 'size 1'
	commit 'Out of reach'
	assert_json '[]' .stale verify
}

run_tests

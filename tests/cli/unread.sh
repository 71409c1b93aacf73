#!/usr/bin/env bash
# What check and notes say of a file that only one of two revisions can read.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# include/a.h is a Git LFS pointer in v2 alone.
pointer_repo() {
	new_repo
	write include/a.h '#include "b.h"' '#include <vector>' '#include <map>' '#include "../src/p.h"'
	write include/b.h '#include <regex>'
	write include/top.h '#include <map>' '#include "a.h"'
	write src/p.h '#include "../include/a.h"'
	write m.cc '#include "a.h"'
	commit start
	git tag v1
	write include/a.h 'version https://git-lfs.github.com/spec/v1' "oid sha256:$(printf '%064d' 1)" 'size 12345'
	write include/top.h '#include "a.h"'
	commit pointer
	git tag v2
	git checkout -q v1 -- include/a.h
	commit back
	git tag v3
}

test_notes_leave_out_what_is_unknown() {
	pointer_repo
	run 0 notes --all v3 v3
	local nothing=$out pair
	for pair in 'v1 v2' 'v2 v3'; do
		# shellcheck disable=SC2086 # two arguments
		run 0 notes --all $pair
		assert_equal "$nothing" "$out"
		assert_equal "graphblame: warning: 'include/a.h' is a Git LFS pointer, so its includes are unknown" "$err"
	done
}

test_what_may_be_old_is_a_warning() {
	pointer_repo
	local rule
	for rule in $'from = m.cc\nforbid = <regex>\ntransitive = true' 'forbid = <vector>' 'acyclic = true' \
		$'from = m.cc\nmaxReach = 1' $'from = m.cc\nmaxGrowth = 0'; do
		write .graphblame '[rule "r"]' "$rule"
		run 0 check v2...v3
		assert_contains 'include/a.h cannot be read in the base' "$out"
		assert_contains '(1 perhaps not new)' "$out"
		assert_json '["warning","include/a.h",null]' '.violations[] | [.severity, .unread, .commit]' check v2...v3
	done
}

test_what_is_surely_new_still_fails() {
	pointer_repo
	write n.cc '#include "a.h"'
	commit another
	write .graphblame '[rule "r"]' 'from = *.cc' 'forbid = <regex>' 'transitive = true'
	run 1 check v2...HEAD
	assert_contains 'm.cc:1: warning:' "$out"
	assert_contains 'n.cc:1: error:' "$out"
	assert_contains '2 new violations' "$out"
}

test_content_on_disk_for_a_pointer_in_git_does_not_fail() {
	pointer_repo
	git checkout -q v2
	git show v1:include/a.h >include/a.h
	run 0 check --worktree HEAD
	assert_contains 'include/a.h cannot be read in the base' "$out"
}

run_tests

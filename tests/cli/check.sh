#!/usr/bin/env bash
# The kinds of rule, and what a range counts as new.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# rule NAME LINE...
rule() {
	local name=$1
	shift
	printf '%s\n' "[rule \"$name\"]" "$@" >>.graphblame
}

# assert_violations EXPECTED ARGUMENT...: "from>to:subject" of each, joined by spaces.
assert_violations() {
	local expected=$1
	shift
	run $((${#expected} > 0)) check --format json "$@"
	assert_equal "$expected" "$(jq -r '.commits as $commits | [.violations[] |
		"\(.from)>\(.to):\($commits[.commit // ""].subject // "-")"] | join(" ")' <<<"$out")"
}

leaky_repo() {
	new_repo .
	rule public 'from = include/*' 'forbid = src/*' 'reason = src/ is not installed'
	write include/old.h '#include "src/a.h"'
	write include/api.h 'int api;'
	write src/a.h 'int a;'
	write src/b.h 'int b;'
	commit start
}

test_a_range_reports_only_what_is_new() {
	leaky_repo
	write include/api.h 'int api;' '#include "src/b.h"'
	commit leak 'Bo Builder'
	commit later
	run 1 check HEAD~2...HEAD
	assert_equal "include/api.h:2: error: must not include src/b.h [public]
    since $(git rev-parse --short=8 HEAD^) 2024-01-03 Bo Builder: leak
    reason: src/ is not installed
1 new violation since $(git rev-parse --short=8 HEAD~2) (1 older)" "$out"
	assert_violations 'include/api.h>src/b.h:leak include/old.h>src/a.h:start'
	assert_violations '' HEAD^...HEAD
}

test_the_merge_base_counts_not_the_tip_of_the_base() {
	leaky_repo
	git branch topic
	write include/old.h 'int mended;'
	commit mend
	git checkout -q topic
	write include/api.h '#include "src/b.h"'
	commit leak
	assert_violations 'include/api.h>src/b.h:leak' main...topic
	assert_violations 'include/api.h>src/b.h:leak' main..topic
	git checkout -q main
	merge topic
	assert_violations 'include/api.h>src/b.h:leak' HEAD^...HEAD
}

test_a_move_is_credited_only_if_it_makes_the_violation() {
	leaky_repo
	write src/widget.h '#include "src/b.h"' 'int widget;'
	commit widget
	git mv src/widget.h include/widget.h
	commit publish
	git mv include/old.h include/older.h
	git mv include/widget.h include/gadget.h
	commit rename
	assert_violations 'include/gadget.h>src/b.h:publish' HEAD~2...HEAD
	assert_contains 'this file moved from src/widget.h' "$out"
	assert_violations '' HEAD^...HEAD
	assert_violations 'include/gadget.h>src/b.h:publish include/older.h>src/a.h:start'
}

test_transitive_rules_give_the_route_and_the_commit_that_completed_it() {
	new_repo .
	rule quiet 'from = include/' 'forbid = <iostream>' 'transitive = true'
	write include/api.h '#include "util/log.h"'
	write include/all.h '#include "api.h"'
	write util/log.h 'int log;'
	commit start
	write util/log.h 'int log;' '#include <iostream>'
	commit noisy
	assert_violations 'include/api.h><iostream>:noisy' HEAD^...HEAD
	assert_equal '[["include/api.h",1,"util/log.h",2],["include/all.h"]]' \
		"$(jq -c '.violations[] | [[.route[] | .from, .line], .also]' <<<"$out")"
	write include/late.h '#include "api.h"'
	commit late
	assert_violations 'include/late.h><iostream>:late' HEAD^...HEAD
	sed -i /transitive/d .graphblame
	assert_violations ''
}

test_an_exception_covers_routes_through_its_file_and_no_other() {
	new_repo .
	rule quiet 'from = include/' 'forbid = <iostream>' 'transitive = true' \
		'[exception "printing"]' 'rule = quiet' 'from = include/print.h' 'reason = it prints'
	write include/print.h '#include <iostream>'
	write include/user.h '#include "print.h"'
	write include/both.h '#include "print.h"' '#include "util/a.h"'
	write util/a.h '#include "b.h"'
	write util/b.h '#include <iostream>'
	commit start
	assert_violations 'include/both.h><iostream>:start'
	assert_equal '[1,[]]' "$(jq -c '[.excused, .unused_exceptions]' <<<"$out")"
	write include/print.h 'int print;'
	write util/b.h 'int b;'
	commit mend
	assert_violations ''
	assert_equal '["printing"]' "$(jq -c .unused_exceptions <<<"$out")"
	assert_contains '[exception "printing"] no longer matches' "$err"
}

test_without_from_the_forbidden_files_may_include_each_other() {
	new_repo .
	rule hidden 'forbid = db/, !db/api.h'
	write db/api.h 'int api;'
	write db/a.h '#include "b.h"'
	write db/b.h 'int b;'
	write main.c '#include "db/api.h"' '#include "db/b.h"'
	commit start
	assert_violations 'main.c>db/b.h:start'
}

test_layers() {
	new_repo .
	rule layers 'layer = src' 'layer = src/git | src/draw' 'layer = src/util, src/base'
	write src/main.h '#include "git/git.h"' '#include "util/util.h"'
	write src/git/git.h '#include "../draw/draw.h"' '#include "../util/util.h"'
	write src/draw/draw.h '#include "other/free.h"'
	write src/util/util.h '#include "../base/base.h"'
	write src/base/base.h '#include "../util/util.h"' '#include "../git/git.h"'
	write other/free.h '#include "src/main.h"'
	commit start
	assert_violations 'src/base/base.h>src/git/git.h:start src/git/git.h>src/draw/draw.h:start'
	assert_contains 'layer src/git is above src/util, src/base' "$out"
	assert_contains 'layer src/draw is beside src/git' "$out"
	echo 'transitive = yes' >>.graphblame
	run 1 check
	assert_contains 'src/draw/draw.h:1: error: reaches src/main.h' "$out"
}

test_with_no_rules_a_cycle_is_blamed_on_the_include_that_closed_it() {
	new_repo .
	write a.h 'int a;'
	write b.h '#include "c.h"'
	write c.h '#include "a.h"'
	commit start
	write a.h '#include "b.h"'
	commit close
	write x.h '#include "y.h"'
	write y.h '#include "x.h"' '#include "y.h"'
	commit another
	assert_violations 'y.h>x.h:another' HEAD^...HEAD
	assert_violations 'a.h>b.h:close y.h>x.h:another'
	assert_equal '["a.h","b.h","c.h"]' "$(jq -c '[.violations[0].route[].from]' <<<"$out")"
	git mv c.h d.h
	sed -i s/c.h/d.h/ b.h
	commit rename
	assert_output check HEAD^...HEAD <<<"No new include cycles since $(git rev-parse --short=8 HEAD^) (2 older)"
}

test_companions_may_include_their_header_back() {
	new_repo .
	rule cycles acyclic 'companion = .inl, -inl.h'
	write vec.h '#include "detail/vec.inl"' '#include "vec-inl.h"' '#include "vec.h.inl"' \
		'#include "other.inl"'
	write detail/vec.inl '#include "../vec.h"'
	write vec-inl.h '#include "vec.h"'
	write vec.h.inl '#include "vec.h"'
	write other.inl 'int other;'
	commit start
	assert_violations ''
	write other.inl '#include "vec.h"'
	commit stranger
	assert_violations 'other.inl>vec.h:stranger'
	printf '%s\n' '[exception "x"]' 'rule = cycles' 'to = other.inl' 'reason = r' >>.graphblame
	assert_violations ''
}

test_allowed_external_headers() {
	new_repo .
	rule externals 'from = include' 'allowExternal = standard, !<iostream>' 'allowExternal = <zlib/>'
	write include/a.h '#include <vector>' '#include <zlib/z.h>' '#include <unistd.h>' \
		'#include <iostream>'
	write src/a.c '#include <boost/any.hpp>'
	commit start
	assert_violations 'include/a.h><unistd.h>:start include/a.h><iostream>:start'
}

budget_repo() {
	new_repo .
	write top.h '#include "api.h"'
	write api.h '#include "small.h"'
	write small.h 'int small;'
	write big.h '#include "big1.h"' '#include "big2.h"'
	write big1.h 'int big1;'
	write big2.h 'int big2;'
	commit start
	write api.h '#include "small.h"' '#include "big.h"'
	commit grow
}

test_a_budget_is_broken_once_for_each_new_include() {
	budget_repo
	rule slim 'maxReach = 3'
	assert_violations 'api.h>big.h:grow' HEAD^...HEAD
	assert_equal '[2,["top.h"]]' "$(jq -c '.violations[] | [.line, .also]' <<<"$out")"
	assert_contains 'reaches 4 files, up from 1, and its budget is 3' "$out"
	assert_violations 'api.h>big.h:grow top.h>api.h:start'
	echo 'int more;' >>big.h
	commit comment
	assert_violations '' HEAD^...HEAD
}

test_growth() {
	budget_repo
	rule steady 'from = top.h' 'maxGrowth = 150%'
	assert_violations '' HEAD^...HEAD
	sed -i s/150/149/ .graphblame
	assert_violations 'top.h>big.h:grow' HEAD^...HEAD
	sed -i s/149%/3/ .graphblame
	assert_violations '' HEAD^...HEAD
	sed -i s/3/2/ .graphblame
	assert_violations 'top.h>big.h:grow' HEAD^...HEAD
	assert_violations ''
	assert_contains 'maxGrowth is checked only for BASE...REV' "$err"
}

test_bytes_that_no_include_brought_go_to_the_commit_that_wrote_them() {
	budget_repo
	rule light 'from = top.h' 'maxBytes = 1 kB'
	assert_violations ''
	seq -f 'int n%g;' 200 >>small.h
	commit bloat
	echo 'int more;' >>big.h
	commit trifle
	assert_violations 'top.h>top.h:bloat' HEAD~2...HEAD
}

test_fresh_graphs() {
	new_repo .
	rule docs 'fresh = html'
	write Doxyfile 'INPUT = src' 'HAVE_DOT = YES' 'DOT_IMAGE_FORMAT = svg' 'EXTRACT_ALL = YES' \
		'GENERATE_LATEX = NO' 'QUIET = YES' 'SEARCHENGINE = NO'
	write src/a.h '#include "b.h"'
	write src/b.h 'int b;'
	write src/c.h '#include "b.h"'
	commit sources
	assert_refused '[rule "docs"]' check
	doxygen 2>/dev/null
	commit docs
	assert_violations '' HEAD^...HEAD
	write src/a.h '#include "b.h"' '#include <vector>'
	commit stale
	assert_violations 'src/a.h><vector>:stale' HEAD^...HEAD
	assert_contains 'which html/a_8h__incl.svg does not show' "$out"
	commit later
	assert_violations '' HEAD^...HEAD
	write src/c.h '#include <map>'
	git add src
	assert_violations 'src/c.h>src/b.h:- src/c.h><map>:-' --staged
}

test_staged_sees_the_index_only() {
	leaky_repo
	write include/api.h '#include "src/b.h"'
	assert_violations '' --staged
	git add include/api.h
	write include/api.h 'int mended_but_not_staged;'
	assert_violations 'include/api.h>src/b.h:-' --staged
	assert_refused 'takes no revision' check --staged HEAD
}

test_staged_as_the_hook_of_a_first_commit() {
	new_repo .
	mkdir .git/hooks
	printf '#!/bin/sh\nexec "%s" check --staged\n' "$GRAPHBLAME" >.git/hooks/pre-commit
	chmod +x .git/hooks/pre-commit
	write a.h '#include "b.h"'
	write b.h '#include "a.h"'
	commit cycle 2>refusal && fail 'the hook let a cycle in'
	assert_contains 'closes a cycle' "$(<refusal)"
	write b.h 'int b;'
	commit sound 2>/dev/null
	write b.h '#include "a.h"'
	git commit -qam cycle 2>/dev/null && fail 'the hook did not see what -a stages'
	assert_equal 1 "$(git rev-list --count HEAD)"
}

test_a_warning_does_not_fail() {
	leaky_repo
	echo 'severity = warning' >>.graphblame
	run 0 check
	assert_contains 'include/old.h:1: warning: must not include src/a.h' "$out"
}

test_a_cycle_needs_one_unit_that_takes_all_of_it() {
	new_repo
	write a.h '#pragma once' '#ifdef A' '#include "b.h"' '#endif'
	write b.h '#pragma once' '#ifdef B' '#include "a.h"' '#endif'
	write x.c '#include "a.h"'
	write y.c '#include "b.h"'
	write z.c '#include "b.h"'
	commit start
	local entry='{"directory": "%s", "file": "%s.c", "command": "cc %s -c %s.c"}'
	# shellcheck disable=SC2059 # one format for each entry
	printf "[$entry, $entry, $entry]" "$PWD" x -DA x "$PWD" y -DB y "$PWD" z -DB z >db.json
	run 0 check --compile-commands db.json
	assert_equal 'No include cycles' "$out"
	sed -i.old 's/-DB -c z/-DA -DB -c z/' db.json
	run 1 check --compile-commands db.json
}

run_tests

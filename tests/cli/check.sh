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
	assert_contains 'maxGrowth needs a base and was not checked; give BASE...REV, --staged or --worktree HEAD' "$err"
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

	head -c 400 html/a_8h__incl.svg >start.svg && mv start.svg html/a_8h__incl.svg
	rm html/a_8h__incl.map
	commit damaged
	run 1 check --format json
	assert_contains '[rule "docs"]: 1 graph could not be compared' "$(jq -r '.notes[]' <<<"$out")"
}

test_an_include_that_a_macro_names_is_noted() {
	new_repo .
	rule public 'from = include/' 'forbid = src/'
	write src/private.h 'int p;'
	write include/api.h '#include OLD'
	commit base
	write include/api.h '#include OLD' '#define NEW "../src/private.h"' '#include NEW'
	commit leak
	run 0 check
	assert_contains '2 includes named by a macro went unchecked: include/api.h:1 and others' "$out"
	run 0 check HEAD^...HEAD
	assert_contains '1 include named by a macro went unchecked: include/api.h:3;' "$out"
	run 1 check -D ANY HEAD^...HEAD
	assert_contains 'must not include src/private.h' "$out"
	assert_lacks 'macro' "$out"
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

folder_repo() {
	new_repo .
	write src/a/a.h '#include "src/b/b.h"'
	write src/a/low.h 'int low;'
	write src/b/b.h 'int b;'
	write src/b/deep/more.h 'int more;'
	write src/c/c.h '#include "src/a/low.h"'
	commit start
	write src/b/deep/more.h 'int more;' '#include "src/c/c.h"'
	commit close
}

test_a_cycle_of_folders_is_blamed_on_the_edge_that_closed_it() {
	folder_repo
	write src/b/another.h '#include "src/c/c.h"'
	commit follow
	local value format
	for value in 2 'src/*' 'src/*/' 'src/a/, src/b, src/c'; do
		write .graphblame '[rule "tidy"]' "acyclicFolders = $value"
		assert_violations 'src/b/deep/more.h>src/c/c.h:close'
		assert_equal '[["src/b/deep/more.h","src/c/c.h","src/a/a.h"],["src/b/another.h"]]' \
			"$(jq -c '.violations[] | [[.route[].from], .also]' <<<"$out")"
		assert_violations 'src/b/deep/more.h>src/c/c.h:close' HEAD~2...HEAD
		assert_violations '' HEAD^...HEAD
	done
	for format in text markdown sarif github; do
		run 1 check --format "$format"
		assert_contains 'closes a cycle of 3 folders' "$out"
		assert_contains src/a/low.h "$out"
	done
	run 0 report -o ../site
	grep -rq 'closes a cycle of 3 folders' ../site
	write .graphblame '[rule "tidy"]' acyclicFolders
	assert_violations 'src/b/another.h>src/c/c.h:follow'
	write .graphblame '[rule "tidy"]' 'acyclicFolders = src/*, !src/c'
	assert_violations ''
}

test_a_folder_edge_outlives_its_first_include_and_a_rename() {
	folder_repo
	git mv src/c src/z
	write src/b/deep/more.h 'int more;' '#include "src/z/c.h"'
	commit rename
	write src/b/b.h 'int b;' '#include "src/z/c.h"'
	write src/b/deep/more.h 'int more;'
	commit swap
	local value
	for value in 2 'src/*'; do
		write .graphblame '[rule "tidy"]' "acyclicFolders = $value"
		assert_violations '' HEAD~2...HEAD
		assert_violations 'src/b/b.h>src/z/c.h:close'
	done
}

test_exceptions_moves_and_edits_in_cycles_of_folders() {
	folder_repo
	rule tidy 'acyclicFolders = src/*' '[exception "e"]' 'rule = tidy' 'from = src/b/deep' 'reason = r'
	assert_violations ''
	assert_equal '' "$err"
	write src/b/b.h 'int b;' '#include "src/c/c.h"'
	assert_violations 'src/b/b.h>src/c/c.h:-' --worktree HEAD
	commit again
	assert_violations 'src/b/b.h>src/c/c.h:again'
	write src/b/b.h 'int b;'
	write src/c/user.h '#include "src/a/low.h"' 'int user;'
	commit mend
	git mv src/c/user.h src/b/user.h
	commit move
	assert_violations 'src/b/user.h>src/a/low.h:move' HEAD~2...HEAD
}

test_a_guessed_cycle_of_folders_only_warns() {
	new_repo .
	rule tidy 'acyclicFolders = 1'
	write app/main.h '#include "conf.h"'
	write lib/conf.h '#include "app/other.h"'
	write app/other.h 'int other;'
	write zzz/far/away/conf.h 'int conf;'
	commit start
	assert_json '[["warning",true]]' '[.violations[] | [.severity, .guessed]]' check
	run 1 check -I lib
}

test_independent_siblings() {
	new_repo .
	rule alone 'independent = plugins/*, !plugins/common'
	write plugins/api.h '#include "plugins/png/png.h"'
	write plugins/common/c.h 'int c;'
	write plugins/png/png.h '#include "plugins/png/sub/own.h"' '#include "plugins/common/c.h"'
	write plugins/png/sub/own.h 'int own;'
	write plugins/png2/p.h '#include "plugins/api.h"'
	commit start
	assert_violations ''
	write plugins/new/n.h '#include "plugins/png/sub/own.h"'
	commit reach
	assert_violations 'plugins/new/n.h>plugins/png/sub/own.h:reach' HEAD^...HEAD
	assert_contains 'but plugins/new must be independent of plugins/png' "$out"
	echo transitive >>.graphblame
	assert_violations 'plugins/new/n.h>plugins/png/sub/own.h:reach plugins/png2/p.h>plugins/png/png.h:start'
}

test_a_floor_under_growth() {
	budget_repo
	rule steady 'growthFloor = 3' 'maxGrowth = 0.5%'
	assert_violations '' HEAD^...HEAD
	sed -i s/3/2/ .graphblame
	assert_violations 'api.h>big.h:grow' HEAD^...HEAD
	assert_contains 'may grow by 0.5% or 2' "$out"
}

weighed_repo() {
	new_repo .
	write api.h '#include <string>' '#include "small.h"'
	write small.h 'int small;'
	write a.cc '#include "api.h"'
	write b.cc '#include "api.h"'
	commit start
}

test_the_growth_of_the_projects_weight() {
	weighed_repo
	rule light 'maxWeightGrowth = 2%'
	write small.h 'int small;' '#include <cstddef>' '#include <regex>'
	assert_violations 'small.h><regex>:-' --worktree HEAD
	git add .
	assert_violations 'small.h><regex>:-' --staged
	commit regex
	commit later
	assert_violations 'small.h><regex>:regex' HEAD~2...HEAD
	assert_violations ''
	assert_contains 'maxWeightGrowth needs a base' "$(jq -r '.notes[]' <<<"$out")"
	echo 'growthFloor = 50 MB' >>.graphblame
	assert_violations '' HEAD~2...HEAD
	write .graphblame '[rule "light"]' 'maxWeightGrowth = 1 kB'
	seq -f 'int n%g;' 200 >>api.h
	commit bloat
	commit later
	assert_violations 'api.h>api.h:bloat' HEAD~2...HEAD
	write c.cc '#include "api.h"'
	commit unit
	run 1 check HEAD^...HEAD
	assert_contains 'c.cc' "$out"
	assert_contains '1 of its units is new' "$out"
}

test_the_weight_of_a_header() {
	weighed_repo
	rule light 'maxWeight = 600 kB'
	assert_violations ''
	write small.h 'int small;' '#include <cstddef>' '#include <regex>'
	commit regex
	assert_violations 'small.h><regex>:regex' HEAD^...HEAD
	assert_equal '[3,["api.h"]]' "$(jq -c '.violations[] | [.line, .also]' <<<"$out")"
	echo 'int more;' >>small.h
	commit trifle
	assert_violations '' HEAD^...HEAD
	echo '#include <future>' >>api.h
	commit future
	assert_violations 'api.h><future>:future' HEAD^...HEAD
}

test_unweighed_headers_are_named() {
	weighed_repo
	rule light 'maxWeight = 50 MB' 'maxWeightGrowth = 2%'
	echo '#include <vendor/huge.hpp>' >>api.h
	commit huge
	run 0 check HEAD^...HEAD
	assert_contains 'more units read the unweighed <vendor/huge.hpp>' "$err"
	assert_contains 'may be too heavy, as they read the unweighed <vendor/huge.hpp>' "$out"
	sed -i 's|vendor/huge.hpp|regex|' api.h
	commit swap
	run 1 check HEAD^...HEAD
	assert_contains 'fewer units read the unweighed <vendor/huge.hpp>' "$out"
}

run_tests

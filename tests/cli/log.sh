#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_log ARGUMENT... <<EOF: a line for each entry, with its subject and changes.
assert_log() {
	# shellcheck disable=SC2016 # jq's variable
	assert_json "$(cat)" '.commits as $commits | .changes[] | [$commits[.commit].subject + ":",
		(.added[] | "+\(.from)>\(.to)"), (.removed[] | "-\(.from)>\(.to)"),
		(.renamed[] | "\(.from)=\(.to)")] | join(" ")' log "$@"
}

# header PATH [LINE...]: with enough text of its own to be known after an edit.
header() {
	write "$@" 'struct the_first_thing { int one; };' 'struct the_second_thing { int two; };'
}

# Five commits, a day apart from 2024-01-02.
small_history() {
	new_repo .
	header lib/a.h '#include <vector>'
	write app/main.c '#include "lib/a.h"'
	commit start
	header lib/a.h '#include <vector>' '#include <boost/any.hpp>'
	commit boost 'Bo Builder'
	echo 'int unrelated;' >>app/main.c
	commit unrelated
	git mv lib core
	write app/main.c '#include "core/a.h"'
	commit move
	header core/a.h '#include <boost/any.hpp>'
	write app/main.c '#include "core/a.h"' '#ifdef DEBUG' '#include <stdio.h>' '#endif'
	commit tidy
}

test_text() {
	small_history
	assert_output log HEAD~4.. <<-EOF
		$(short HEAD) 2024-01-06 Ada Author: tidy
		    app/main.c
		      + <stdio.h> (conditional)
		    core/a.h
		      - <vector>

		$(short HEAD~) 2024-01-05 Ada Author: move
		    renamed lib/a.h => core/a.h

		$(short HEAD~3) 2024-01-03 Bo Builder: boost
		    lib/a.h
		      + <boost/any.hpp>
	EOF
}

test_paths_follow_renames() {
	small_history
	cd core
	assert_log -- a.h <<-'EOF'
		tidy: -core/a.h><vector>
		move: lib/a.h=core/a.h
		boost: +lib/a.h><boost/any.hpp>
		start: +lib/a.h><vector>
	EOF
	assert_log --author '^bo' . <<<'boost: +lib/a.h><boost/any.hpp>'
	assert_log -n 1 -- ../lib <<<'move: lib/a.h=core/a.h'
	assert_log -n 1 -- :/ ':!../core' <<<'tidy: +app/main.c><stdio.h>'
}

test_target_patterns() {
	small_history
	local pattern
	for pattern in boost 'boost/*' '<boost/*>' '*boost*' '<boost/any.hpp>' any.hpp; do
		assert_log --to "$pattern" <<<'boost: +lib/a.h><boost/any.hpp>'
	done
	assert_log --to a.h --to stdio.h <<-'EOF'
		tidy: +app/main.c><stdio.h>
		start: +app/main.c>lib/a.h
	EOF
	assert_log --to core/a.h <<<'start: +app/main.c>lib/a.h'
	assert_log --to '<a.h>' --to boo </dev/null
}

test_dates_and_counts() {
	small_history
	export TZ=UTC
	assert_log --since 2024-01-03 --until 2024-01-05 <<-'EOF'
		move: lib/a.h=core/a.h
		boost: +lib/a.h><boost/any.hpp>
	EOF
	assert_json 3 '.changes | length' log -n 3
	assert_json 0 '.changes | length' log -n 0
}

test_a_new_header_captures_an_unchanged_include() {
	new_repo .
	header config.h
	write src/a.c '#include "config.h"'
	commit start
	write src/config.h 'int nearer;'
	commit capture
	git rm -q config.h src/config.h
	commit vanish
	assert_log HEAD~2.. <<-'EOF'
		vanish: +src/a.c><config.h> -src/a.c>src/config.h
		capture: +src/a.c>src/config.h -src/a.c>config.h
	EOF
}

# The host's first blob is gone, so reading its history would be an error.
test_a_subtree_merge_does_not_read_the_hosts_history() {
	local number lost
	new_repo
	write main.c '#include <lost.h>'
	commit start
	lost=$(git rev-parse HEAD:main.c)
	write main.c '#include <stdio.h>'
	commit stdio
	for number in {1..1000}; do
		printf 'commit refs/heads/main\ncommitter A <a@example.com> 1704500000 +0000\ndata 0\n'
		if ((number == 1)); then echo 'from refs/heads/main^0'; fi
	done | git fast-import --quiet
	git checkout -q --orphan upstream
	git rm -qrf .
	write z.h '#include "conf.h"' 'int inflate(void);'
	write conf.h 'int conf;'
	write util.h 'int util;'
	commit 'start z'
	git checkout -q main
	git merge -q --no-commit -s ours --allow-unrelated-histories upstream
	git read-tree -u --prefix=lib/z upstream
	commit import
	git checkout -q upstream
	write z.h '#include "conf.h"' '#include "util.h"' 'int inflate(void);'
	commit 'use util'
	git checkout -q main
	git merge -q -X subtree=lib/z -m update upstream
	rm -f ".git/objects/${lost:0:2}/${lost:2}"
	assert_json '["start z","use util"]' '[.commits[.added[].commit].subject]' diff HEAD~2 HEAD
	assert_json '["use util"]' '[.commits[.changes[].added[].commit].subject]' log --first-parent HEAD~..HEAD
}

test_merges() {
	new_repo .
	header a.h '#include <old>'
	write b.c
	commit start
	git checkout -qb side
	header a.h '#include <old>' '#include <side>'
	commit side
	git checkout -q main
	git mv a.h moved.h
	commit move
	merge --no-commit side 2>/dev/null
	header moved.h '#include <side>'
	write b.c '#include <evil>'
	commit merge
	assert_log HEAD~2.. <<-'EOF'
		merge: +b.c><evil> -moved.h><old>
		move: a.h=moved.h
		side: +a.h><side>
	EOF
	assert_log --first-parent -n 1 <<<'merge: +b.c><evil> +moved.h><side> -moved.h><old>'
}

test_cycles() {
	new_repo .
	write a.h '#include "b.h"'
	write b.h '#include "c.h"'
	write c.h '#include "c.h"'
	commit start
	write c.h '#include "a.h"'
	commit close
	write b.h
	commit open
	assert_json '[["removed","b.h","c.h","a.h"],["added","c.h","a.h","b.h"],[]]' \
		'.changes | map([.cycles[]? | .change, .nodes[]])' log
	run 0 log
	assert_contains 'makes a cycle: c.h -> a.h -> b.h -> c.h' "$out"
	assert_contains 'breaks a cycle: b.h -> c.h -> a.h -> b.h' "$out"
}

test_directories() {
	small_history
	write app/second.c '#include "core/a.h"'
	commit 'same directories'
	header app/ui/view.h
	header core/a.h '#include "app/ui/view.h"'
	commit back
	assert_log --kind dirs <<-'EOF'
		back: +core>app/ui
		move: lib=core
		start: +app>lib
	EOF
	assert_json '["core","app"]' '.changes[0].cycles[0].nodes' log --kind dirs --depth 1
}

test_definitions_decide_what_counts() {
	small_history
	assert_log -n 1 -D RELEASE <<<'tidy: -core/a.h><vector>'
	assert_log -n 1 -D DEBUG <<<'tidy: +app/main.c><stdio.h> -core/a.h><vector>'
}

test_a_doxyfile_and_a_database_decide_how_includes_resolve() {
	new_repo .
	write one/x.h 'int one;'
	write two/x.h 'int two;'
	write Doxyfile 'RECURSIVE = YES' 'INCLUDE_PATH = two'
	write app/main.c
	commit start
	write app/main.c '#include "x.h"'
	commit use
	write ../database.json "[{\"directory\": \"$PWD\", \"file\": \"app/main.c\"," \
		'"command": "cc -Ione -c app/main.c"}]'
	assert_log --compile-commands ../database.json <<<'use: +app/main.c>one/x.h'
	assert_log --doxyfile Doxyfile <<<'use: +app/main.c>two/x.h'
}

test_a_large_commit_is_cut_unless_all_is_asked_for() {
	new_repo .
	for i in {10..49}; do write "f$i.c" '#include <a.h>'; done
	commit many
	for i in {10..49}; do write "f$i.c" '#include <b.h>'; done
	commit sweep
	run 0 log
	assert_contains 'and 32 added, 0 removed in 32 more files (--all lists them)' "$out"
	assert_contains 'in all, 40 files: + <b.h>' "$out"
	run 0 log --all
	assert_contains f49.c "$out"
}

test_many_renames_are_folded() {
	new_repo .
	for i in {10..29}; do write "old/f$i.c" "int f$i;"; done
	commit start
	git mv old new
	commit move
	assert_output log -n 1 <<-EOF
		$(short HEAD) 2024-01-03 Ada Author: move
		    renamed old/* => new/* (20)
	EOF
}

test_a_shallow_boundary_adds_nothing() {
	small_history
	git clone -q --depth 2 "file://$PWD" ../shallow
	cd ../shallow
	assert_json '[true,[],true]' \
		'[(.changes[1] | .boundary, .added), .commits[.changes[1].commit].boundary]' log
	run 0 log --author nobody
	assert_contains 'this and older changes are unknown' "$out"
	assert_contains unshallow "$err"
}

test_an_unreadable_file_loses_no_edges() {
	small_history
	printf '\0\1\2' >core/a.h
	commit damage
	assert_json '[[],["core/a.h"]]' '.changes[0] | [.removed, .unknown]' log
}

test_any_number_of_jobs_gives_the_same_bytes() {
	small_history
	run 0 log --format json -j 1
	assert_output log --format json -j 7 <<<"$out"
}

test_names_cannot_control_the_terminal() {
	new_repo .
	write $'é \e[31m.c' $'#include <\e[2J>'
	commit $'subject \e[0m'
	run 0 log
	assert_lacks $'\e' "$out"
	assert_contains 'é ' "$out"
}

test_bad_input() {
	small_history
	assert_refused "matches 'nowhere.h'" log -- nowhere.h
	assert_refused 'unknown revision' log v9..
	assert_refused '--since takes a date' log --since soon
	assert_refused 'no regular expression' log --author '\('
	assert_refused '--depth goes with --kind dirs' log --depth 1
}

test_ranges_hold_the_commits_that_git_lists() {
	local range words
	small_history
	git checkout -q -b topic HEAD~2
	for range in topic main topic; do
		git checkout -q "$range"
		write "$range$clock.c" "#include <$clock.h>"
		commit "on $range"
	done
	git branch base main~
	for range in 'main...base' 'topic ^main' '^main topic'; do
		read -ra words <<<"$range"
		assert_json "$(git rev-list "${words[@]}")" '.changes[].commit' log "${words[@]}"
	done
	assert_json "$(git rev-list -3 main...topic)" '.changes[].commit' log -3 main...topic
	assert_json "$(git rev-list topic ^main)" '.changes[].commit' log topic ^main -- 'topic*'
	assert_refused 'a range is OLD..NEW' log main topic
	assert_refused 'a range is OLD..NEW' drift main topic
}

test_a_long_line_says_where_it_stops_reading_branches() {
	local first
	new_repo .
	write a.c 'int a;'
	commit start
	for i in {1..27}; do
		git switch -qC topic
		write "h$i.h" '#include <map>'
		if ((i == 2)); then git mv a.c moved.c; fi
		commit "work $i"
		first=${first:-$(short HEAD)}
		git switch -q main
		git merge -q --no-ff -m "merge $i" topic
	done
	run 0 log --first-parent
	assert_contains "$(short HEAD^2)" "$out"
	assert_equal 1 "$(grep -c '^From here on, merges do not name' <<<"$out")"
	assert_contains 'a.c => moved.c' "${out#*From here on}"
	assert_lacks "$first" "$out"
	for options in --all 'HEAD~27..HEAD' '--format=json'; do
		run 0 log --first-parent "$options"
		assert_contains "$first" "$out"
		assert_lacks 'From here on' "$out"
	done
}

run_tests

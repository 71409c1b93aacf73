#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_diff ARGUMENT... <<EOF: a line for each change, with the subject of its commit.
assert_diff() {
	# shellcheck disable=SC2016 # jq's variable
	assert_json "$(cat)" '.commits as $commits |
		def edge: "\(.from) \(.to) \($commits[.commit // ""].subject)";
		(.added[] | "+ " + edge), (.removed[] | "- " + edge), (.renamed[] | "\(.from) = \(.to)")' \
		diff "$@"
}

# code NAME: lines that no other file has.
code() {
	printf "int $1_variable_%s;\n" 1 2 3 4 5 6
}

licence() {
	printf '/*\n'
	printf ' * Clause %s of a licence that is far longer than the code below it.\n' {1..20}
	printf ' */\n'
}

two_releases() {
	new_repo .
	write lib/a.h '#include <stdarg.h>' "$(code a)"
	write lib/gone.h '#include <map>' "$(code gone)"
	write app/main.c '#include "lib/a.h"'
	commit start
	git tag v1
	git mv lib/a.h lib/b.h
	write app/main.c '#include "../lib/b.h"'
	commit rename
	write lib/b.h '#include <array>' "$(code a)"
	commit swap 'Bo Builder'
	git rm -q lib/gone.h
	write util/new.c '#include "lib/b.h"' "$(code new)"
	commit files
	git tag v2
}

test_text() {
	two_releases
	assert_output diff v1 v2 <<-EOF
		v1..v2: 2 dependencies added, 2 removed; 1 file renamed
		The project's weight rose 165 B (122%) to 300 B; util/new.c:1 now includes lib/b.h (58% of it).

		lib/b.h (was lib/a.h)
		  + <array>     $(short v2~) 2024-01-04 Bo Builder
		  - <stdarg.h>  $(short v2~) 2024-01-04 Bo Builder

		util/new.c (new)
		  + lib/b.h  $(short v2) 2024-01-05 Ada Author  (adds most weight)

		lib/gone.h (deleted)
		  - <map>  $(short v2) 2024-01-05 Ada Author

		renamed lib/a.h => lib/b.h
	EOF
}

test_a_sole_commit_is_named_once() {
	two_releases
	assert_output diff 'v2~^!' <<-EOF
		v2~^!: 1 dependency added, 1 removed
		all by $(short v2~) 2024-01-04 Bo Builder: swap
		The project's weight fell 39 B (29%) to 96 B; lib/b.h:1 no longer includes <stdarg.h>. More files now read the unweighed <array>.

		lib/b.h
		  + <array>
		  - <stdarg.h>  (saves most weight)
	EOF
}

test_markdown() {
	two_releases
	git remote add origin https://github.com/example/project
	local link
	link="[$(short v2~)](https://github.com/example/project/commit/$(git rev-parse v2~))"
	assert_output diff --format markdown v1..v2 --to '<array>' <<-EOF
		## Dependency changes

		\`v1..v2\`: 1 dependency added, 0 removed.

		The project's weight rose 165 B (122%) to 300 B; \`util/new.c:1\` now includes \`lib/b.h\` (58% of it).

		### Added

		- \`lib/b.h\` → \`<array>\` ($link by Bo Builder)
	EOF
}

test_svg() {
	two_releases
	run 0 diff -o change.svg v1 v2
	xmllint --noout --nonet change.svg
	assert_contains stdarg.h "$(<change.svg)"
	assert_contains array "$(<change.svg)"
	run 0 diff -o none.svg v2 v2
	xmllint --noout --nonet none.svg
}

test_a_path_selects_a_file_under_both_names() {
	two_releases
	local path
	for path in lib/a.h lib/b.h; do
		assert_diff v1 v2 -- "$path" <<-'EOF'
			+ lib/b.h <array> swap
			- lib/a.h <stdarg.h> swap
			lib/a.h = lib/b.h
		EOF
	done
}

test_exit_code_ignores_renames() {
	two_releases
	run 1 diff --exit-code v1 v2
	assert_output diff --exit-code v1 v1 <<<'v1..v1: no dependency changed'
	run 0 diff --exit-code 'v2~2^!'
	assert_contains renamed "$out"
}

test_working_tree_and_staged_files() {
	two_releases
	write lib/b.h '#include <staged>' "$(code a)"
	git add lib
	write untracked.c '#include <set>'
	mv util/new.c util/moved.c
	assert_diff <<-'EOF'
		+ lib/b.h <staged> null
		+ untracked.c <set> null
		- lib/b.h <array> null
		util/new.c = util/moved.c
	EOF
	assert_diff --staged v2~2 -- lib/b.h <<-'EOF'
		+ lib/b.h <staged> null
		- lib/b.h <stdarg.h> swap
	EOF
	assert_json null .new diff
	run 0 diff v1
	assert_contains 'not committed yet' "$out"
}

test_branches() {
	new_repo .
	write a.c '#include <old>'
	write b.c
	commit start
	git checkout -qb side
	write a.c '#include <side>'
	commit side
	git checkout -q main
	write b.c '#include <trunk>'
	commit trunk
	assert_diff main...side <<<$'+ a.c <side> side\n- a.c <old> side'
	assert_diff main side <<<$'+ a.c <side> side\n- a.c <old> side\n- b.c <trunk> null'
	run 0 diff main side
	assert_contains 'only the old revision has' "$out"
	merge side
	assert_diff HEAD~ HEAD <<<$'+ a.c <side> side\n- a.c <old> side'
}

test_the_last_removal_is_credited() {
	new_repo .
	write a.c '#include <x>'
	commit start
	write a.c
	commit 'first removal'
	write a.c '#include <x>'
	commit back
	git checkout -qb side
	commit empty
	git checkout -q main
	merge --no-commit side 2>/dev/null
	write a.c
	commit merge
	assert_diff HEAD~3 HEAD <<<'- a.c <x> merge'
}

test_history_follows_a_file_that_was_moved_and_then_rewritten() {
	new_repo .
	write old.h '#include <x>' "$(code before)"
	commit start
	git mv old.h new.h
	commit move
	write new.h '#include <x>' "$(code after)"
	commit rewrite
	assert_diff HEAD~2 HEAD <<<'old.h = new.h'
	assert_diff --no-blame HEAD~2 HEAD <<<$'+ new.h <x> null\n- old.h <x> null'
}

test_a_licence_neither_makes_nor_hides_a_rename() {
	new_repo .
	write parser.h "$(licence)" '#pragma once' 'int parse(void);'
	write kept.h "$(licence)" "$(code kept)"
	commit start
	rm parser.h kept.h
	write window.h "$(licence)" '#pragma once' 'void open_window(int width);'
	write other.h '// SPDX-License-Identifier: MIT' "$(code kept)"
	commit replace
	assert_contains $'parser.h\twindow.h' "$(git diff --name-status HEAD~)"
	assert_diff HEAD~ HEAD <<<'kept.h = other.h'
}

test_a_directory_move_takes_twins_and_rewritten_files_along() {
	new_repo .
	write old/x/same.h 'int same;'
	write old/y/same.h 'int same;'
	write old/tiny.h '#define OLD_TINY_H'
	commit start
	git mv old new
	write new/tiny.h '#define NEW_TINY_H'
	write new/a/same.h 'int same;'
	commit move
	assert_diff HEAD~ HEAD <<-'EOF'
		old/tiny.h = new/tiny.h
		old/x/same.h = new/x/same.h
		old/y/same.h = new/y/same.h
	EOF
}

test_each_of_many_alike_files_finds_its_own() {
	new_repo .
	for i in {100..399}; do write "one$i.h" 'namespace a {' '}' "int "{first,second,third}"_$i;"; done
	commit start
	rm one*.h
	for i in {100..399}; do
		write "two$((499 - i)).h" 'namespace b {' '}' "int "{first,second,third}"_$i;"
	done
	commit move
	assert_json '[300,[499]]' \
		'.renamed | [length, (map([.from[3:6], .to[3:6] | tonumber] | add) | unique)]' diff 'HEAD^!'
}

test_directories() {
	two_releases
	write app/second.c '#include "lib/b.h"'
	commit second
	assert_output diff --kind dirs v1 HEAD <<-EOF
		v1..HEAD: 1 directory dependency added, 0 removed, 1 with another count
		The project's weight rose 261 B (193%) to 396 B; app/second.c:1 now includes lib/b.h, like 1 more file (74% of it).

		util (new)
		  + lib (1)  $(short v2) 2024-01-05 Ada Author

		app
		  ~ lib (1 => 2)
	EOF
	assert_json '[{"from":"app","to":"lib","count":2,"old_count":1}]' .recounted \
		diff --kind dirs v1 HEAD
	write lib/stays.h
	commit stays
	git mv lib/b.h app
	write app/main.c '#include "b.h"'
	write app/second.c '#include "b.h"'
	write util/new.c '#include "app/b.h"' "$(code new)"
	commit move
	commit later
	assert_diff --kind dirs v2 HEAD <<<$'+ util app move\n- app lib move\n- util lib move'
}

test_directories_that_fuse_are_not_renamed() {
	new_repo .
	for name in one two three; do write "$name/$name.h" "$(code "$name")"; done
	commit start
	mkdir both
	git mv one/one.h two/two.h both
	git mv three third
	commit move
	assert_diff --kind dirs 'HEAD^!' <<<'three = third'
}

test_a_large_change_is_a_digest() {
	new_repo .
	write z/core.h '#include <stdarg.h>'
	for i in {100..349}; do write "f$i.c" '#include "z/core.h"'; done
	commit start
	write z/core.h
	for i in {100..349}; do write "f$i.c" '#include "z/core.h"' '#include <set>'; done
	commit sweep
	run 0 diff HEAD~ HEAD
	assert_contains $'first:\n  z/core.h (reached by 250 files)\n    - <stdarg.h>' "$out"
	assert_contains '250  <set>' "$out"
	assert_lacks f349.c "$out"
	run 0 diff --format markdown HEAD~ HEAD
	assert_contains 'and 231 more' "$out"
	run 0 diff --all HEAD~ HEAD
	assert_contains f349.c "$out"
	assert_json 250 '.added | length' diff HEAD~ HEAD
}

test_an_unreadable_file_loses_no_edges() {
	two_releases
	printf '\0\1\2' >lib/b.h
	assert_json '[[],["lib/b.h"]]' '[.removed, .unknown]' diff
	run 0 diff
	assert_contains 'lib/b.h: not all of it could be read' "$out"
	commit damage
	write lib/b.h '#include <array>' '#include <set>' "$(code a)"
	commit repair
	assert_diff v2 HEAD <<<'+ lib/b.h <set> null'
}

test_a_shallow_boundary_is_marked() {
	two_releases
	git clone -q --depth 1 "file://$PWD" ../shallow
	cd ../shallow
	git fetch -q --depth 1 origin tag v1
	assert_json true '.commits[.added[0].commit].boundary' diff v1 HEAD
	assert_json '[null,null,true]' '[.removed[].commit, .boundary]' diff v1 HEAD
	run 0 diff v1 HEAD
	assert_contains 'or older: shallow boundary' "$out"
	assert_contains 'no commit changed behind the shallow boundary' "$out"
}

test_bad_input() {
	two_releases
	assert_refused 'unknown revision' diff v1 v9 --
	assert_refused "matches 'nowhere'" diff v1 v2 -- nowhere
	assert_refused 'one revision at most' diff --staged v1 v2
	git clone -q --bare . ../bare
	assert_refused 'no working tree' -C ../bare diff v1
}

test_a_cut_picture_keeps_the_most_widely_included_file() {
	new_repo .
	write a.c '#include "z.h"'
	write z.h 'int z;'
	commit start
	write a.c '#include "z.h"' '#include <minor.h>'
	write z.h 'int z;' '#include <major.h>'
	commit change
	run 0 diff --format svg --max-nodes 2 HEAD~ HEAD
	assert_contains major.h "$out"
	assert_lacks minor.h "$out"
}

test_a_header_that_moves_and_later_leaves_a_forwarder_has_moved() {
	new_repo .
	write core.h '#include <map>' 'struct the_whole_library { int one; };'
	write user.c '#include "core.h"'
	commit start
	git mv core.h base.h
	write user.c '#include "base.h"'
	commit move
	write core.h '#include "base.h"'
	commit forward
	assert_json '[[],["core.h base.h"],["core.h base.h"]]' \
		'[.removed, .added, .renamed | map("\(.from) \(.to)")]' diff HEAD~2 HEAD
	assert_json "$(git rev-parse HEAD)" '.added[].commit' diff HEAD~2 HEAD
	assert_json '[]' .added diff HEAD~2 HEAD -- base.h
}

test_a_file_that_a_revert_brought_back_is_the_same_file() {
	new_repo .
	write b.h 'struct kept { int one; };'
	write x.h '#include "b.h"'
	commit start
	git rm -q b.h
	write x.h 'int x;'
	commit delete
	git revert --no-edit HEAD >/dev/null
	git mv b.h e.h
	write x.h '#include "e.h"'
	commit rename
	assert_json '[0,0,1]' '[.added, .removed, .renamed | length]' diff HEAD~3 HEAD
}

test_a_file_that_a_branch_keeps_under_another_name_is_followed_there() {
	local code=('struct process { int one; };' 'int process_name(struct process *);')
	new_repo .
	write z.h 'int z;'
	commit start
	git switch -qc upstream
	write proc.c '#include <a.h>' "${code[@]}"
	commit add
	git switch -q main
	write os.c '#include <a.h>' "${code[@]}"
	commit port
	git merge -q -s ours -m first upstream
	git switch -q upstream
	write proc.c '#include <a.h>' '#include <b.h>' "${code[@]}"
	commit work
	git switch -q main
	git merge -q -m second upstream
	assert_json "$(git rev-parse upstream)" '.added[].commit' diff HEAD~ HEAD
}

test_a_directory_that_a_merge_kept_is_not_renamed() {
	new_repo .
	write use/m.c 'int m;'
	write a/p.h 'int p;'
	commit start
	git switch -qc topic
	git mv a d
	commit move
	git switch -q main
	write a/n.h 'int n;'
	write use/m.c '#include "a/n.h"'
	commit use
	git -c merge.directoryRenames=false merge -q -m merge topic
	run 0 diff --kind dirs --exit-code HEAD~ HEAD
}

test_the_log_shows_a_removal_that_a_merge_into_the_branch_made() {
	new_repo .
	write p.h 'int p;'
	commit start
	git switch -qc topic
	write y.h 'int y;'
	commit other
	git switch -q main
	write p.h '#include <map>'
	commit add
	git tag v1
	git switch -q topic
	git merge -q -s ours -m back main
	git switch -q main
	git merge -q --no-ff -m land topic
	assert_json "$(git rev-parse HEAD)" '.removed[].commit' diff v1 main
	assert_json "$(git rev-parse HEAD)" '.changes[].removed[].commit' log v1..main
}

test_an_unchanged_path_says_what_was_compared() {
	new_repo .
	write a.h 'int a;'
	commit start
	write b.c '#include "a.h"'
	commit use
	run 0 diff HEAD~ HEAD -- a.h
	assert_contains '--to PATH picks includes of them' "$out"
	assert_json b.c '.added[].from' diff --to a.h HEAD~ HEAD
}

run_tests

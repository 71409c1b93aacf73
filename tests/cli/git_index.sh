#!/usr/bin/env bash
# The index in all its forms, and working trees that git calls clean.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

project() {
	new_repo "$(mktemp -d "$TEST_TMP/XXXXXX")/project"
	write app/main.c '#include "../lib/a.h"' "/* \$Id\$ */"
	write lib/a.h '#include "deep/b.h"'
	write lib/deep/b.h '#include <map>'
	write .graphblame '[rule "r"]' 'from = app' 'forbid = <regex>'
	commit start
}

# assert_changes EXPECTED [ARGUMENT...]: the edges of diff, and no warning.
assert_changes() {
	assert_json "$1" '[(.added[] | "+\(.from) \(.to)"), (.removed[] | "-\(.from) \(.to)")] | join(", ")' diff "${@:2}"
	assert_equal '' "$err"
}

assert_clean() {
	assert_changes ''
	assert_changes '' --staged
	assert_equal "$(graphblame graph --format json | jq -c '[.nodes, .edges]')" \
		"$(graphblame graph --worktree --format json | jq -c '[.nodes, .edges]')"
	assert_equal '' "$(git --no-optional-locks status --short)"
}

# So that the index vouches for no file, and each is read.
touch_all() {
	find . -name .git -prune -o -type f -exec touch -t 202001010000 {} +
}

check_out_afresh() {
	rm -rf app lib
	git checkout -q -- .
}

snapshot() {
	find "$(git rev-parse --git-common-dir)" -type f -exec cksum {} + | sort
}

# with_each_index FUNCTION
with_each_index() {
	local setup
	for setup in 'config feature.manyFiles true' 'update-index --index-version 4' 'update-index --split-index' \
		'sparse-checkout set --cone app' 'sparse-checkout set --cone --sparse-index app' \
		'sparse-checkout set --no-cone /app/ /.graphblame' 'worktree add -q ../linked'; do
		project
		# shellcheck disable=SC2086 # a command and its arguments
		git $setup
		[[ ! -d ../linked ]] || cd ../linked
		"$1"
	done
}

reads_the_index() {
	local before
	assert_clean
	echo '#include <set>' >>app/main.c
	git add app/main.c
	echo '#include <list>' >>app/main.c
	write app/later.c '#include <deque>'
	git add -N app/later.c
	before=$(snapshot)
	assert_changes '+app/main.c <set>' --staged
	assert_changes '+app/later.c <deque>, +app/main.c <list>, +app/main.c <set>'
	assert_equal "$before" "$(snapshot)"
}

test_every_form_of_index_is_read_and_left_alone() {
	with_each_index reads_the_index
}

guards_commits() {
	local hooks how
	hooks=$(git rev-parse --git-common-dir)/hooks
	write "$hooks/pre-commit" '#!/bin/sh' "exec '$GRAPHBLAME' check --staged"
	chmod +x "$hooks/pre-commit"
	write app/other.c 'int other;'
	git add app/other.c
	git commit -qm sound 2>/dev/null
	echo '#include <regex>' >>app/main.c
	for how in -a app/main.c; do
		git commit -qm bad $how 2>"$TEST_TMP/refusal" && fail "git commit $how passed"
		assert_contains 'must not include <regex>' "$(<"$TEST_TMP/refusal")"
	done
	git add app/main.c
	git commit -qm bad 2>/dev/null && fail 'git commit passed'
	write app/other.c 'int changed;'
	git commit -qm 'only the other' app/other.c 2>/dev/null
}

test_the_hook_works_with_every_form_of_index() {
	with_each_index guards_commits
}

test_an_index_without_a_checksum() {
	project
	truncate -s -20 .git/index
	truncate -s +20 .git/index
	assert_clean
}

test_a_relative_index_file_counts_from_the_top() {
	project
	cp .git/index .git/other
	echo '#include <set>' >>app/main.c
	export GIT_INDEX_FILE=.git/other
	git add app
	cd lib
	assert_changes '+app/main.c <set>' --staged
}

test_an_index_that_git_would_fold_or_unfold_writes_no_tree() {
	local sparse before
	for sparse in true false; do
		project
		git sparse-checkout set --cone "$([[ $sparse == true ]] && echo --no-sparse-index || echo --sparse-index)" app
		echo '#include <set>' >>app/main.c
		git add app
		git config --worktree index.sparse $sparse
		write lib/new.h '#include <list>'
		before=$(snapshot)
		assert_changes '+app/main.c <set>, +lib/new.h <list>'
		assert_equal "$before" "$(snapshot)"
	done
}

test_a_file_put_outside_the_cone_is_read() {
	project
	git sparse-checkout set --cone --sparse-index app
	write lib/deep/b.h '#include <set>'
	assert_changes '+lib/deep/b.h <set>, -lib/deep/b.h <map>'
}

test_a_partial_clone_fetches_nothing() {
	local before
	project
	write app/.gitignore '*.o'
	write app/.gitattributes '*.c text'
	commit more
	git config uploadpack.allowFilter true
	git clone -q --no-checkout --filter=blob:none "file://$PWD" ../partial
	cd ../partial
	git sparse-checkout set --no-cone '*.c' '*.h' .graphblame
	git checkout -q
	echo '#include <set>' >>app/main.c
	before=$(snapshot)
	run 0 why --worktree app/main.c '<set>'
	assert_equal "$before" "$(snapshot)"
}

test_conflicts() {
	project
	git checkout -qb topic
	write lib/deep/b.h '#include <set>'
	commit topic
	git checkout -q main
	write lib/deep/b.h '#include <list>'
	commit main
	git merge -q topic >/dev/null && fail 'no conflict'
	assert_refused "'lib/deep/b.h' has a merge conflict" check --staged
	assert_changes '+lib/deep/b.h <set>'
}

test_files_that_git_is_told_to_overlook() {
	project
	git update-index --skip-worktree lib/a.h
	git update-index --assume-unchanged lib/deep/b.h
	write lib/a.h '#include <set>'
	write lib/deep/b.h '#include <set>'
	assert_clean
	rm -r lib
	assert_clean
}

test_an_edit_that_keeps_size_and_time() {
	project
	touch_all
	git update-index -q --refresh
	sleep 0.02
	write lib/deep/b.h '#include <set>'
	touch_all
	assert_changes '+lib/deep/b.h <set>, -lib/deep/b.h <map>'
}

test_links_as_plain_files() {
	project
	ln -s deep/b.h lib/link.h
	write app/user.c '#include "../lib/link.h"'
	commit link
	git config core.symlinks false
	check_out_afresh
	touch_all
	assert_clean
	printf a.h >lib/link.h
	assert_changes '+app/user.c lib/a.h, -app/user.c lib/deep/b.h'
}

test_a_link_in_place_of_a_folder() {
	project
	mv lib/deep ../elsewhere
	ln -s ../../elsewhere lib/deep
	assert_json '[]' '[.nodes[].name | select(. == "lib/deep/b.h")]' graph --worktree
}

test_what_is_ignored_is_what_git_ignores() {
	local name
	project
	write .gitignore '*.gen.h' '!keep.*' 'out/*' '!out/src/' 'UPPER.h'
	write lib/.gitignore '!*.gen.h' 'keep.h'
	write .git/info/exclude 'local*' '!global_too.h'
	write "$TEST_TMP/excludes" 'global*'
	git config core.excludesFile "$TEST_TMP/excludes"
	git config core.ignoreCase true
	for name in {.,lib,out,out/src}/{x.gen,keep,local,global,global_too,upper}.h; do
		write "$name" '#include <set>'
	done
	assert_json "$(git ls-files -o --exclude-standard '*.h' | LC_ALL=C sort)" '[.added[].from] | sort[]' diff
	assert_contains lib/x.gen.h "$out"
}

test_submodules_and_nested_repositories() {
	project
	(new_repo module && write m.h '#include <set>' && commit inner)
	git -c advice.addEmbeddedRepo=false add module 2>/dev/null
	commit module
	assert_clean
	write module/m.h '#include <list>'
	(new_repo nested && write n.h '#include <set>')
	assert_changes ''
	rm -rf module
	assert_changes ''
}

# A rename of a file this short is only seen if the bytes are the same.
test_conversions_are_undone() {
	local attributes
	for attributes in '' 'text eol=crlf' 'text=auto eol=crlf' ident 'working-tree-encoding=UTF-16' \
		'working-tree-encoding=UTF-16LE eol=crlf ident' 'working-tree-encoding=UTF-16LE-BOM' filter=unconfigured; do
		project
		[[ $attributes ]] || git config core.autocrlf true
		write .git/info/attributes "*.[ch] $attributes"
		check_out_afresh
		touch_all
		assert_clean
		cp lib/deep/b.h app/main.c
		assert_changes '+app/main.c <map>, -app/main.c lib/a.h'
		graphblame graph --worktree --format json >"$TEST_TMP/on_disk"
		commit next 2>/dev/null
		assert_output graph --format json <"$TEST_TMP/on_disk"
	done
}

test_a_filter_is_never_run_and_an_edit_behind_it_is_unknown() {
	local rot="touch '$TEST_TMP/ran'; tr a-zA-Z n-za-mN-ZA-M"
	project
	git config filter.rot.clean "$rot"
	git config filter.rot.smudge "$rot"
	write .gitattributes 'secret.h filter=rot'
	write secret.h '#include <set>'
	touch_all
	commit secret
	rm "$TEST_TMP/ran"
	write "$TEST_TMP/hooks/post-index-change" '#!/bin/sh' "touch '$TEST_TMP/ran'"
	chmod +x "$TEST_TMP/hooks/post-index-change"
	git config core.hooksPath "$TEST_TMP/hooks"
	git config core.fsmonitor "$TEST_TMP/hooks/post-index-change"
	assert_changes ''
	echo '#include <list>' >>secret.h
	run 0 diff --exit-code
	assert_contains "'secret.h' is perhaps edited, behind a git filter" "$err"
	run 0 graph --worktree
	assert_contains "'secret.h' is perhaps edited" "$err"
	[[ ! -e $TEST_TMP/ran ]] || fail 'a program of the repository ran'
}

test_a_huge_file_matters_only_if_it_is_a_source() {
	project
	truncate -s 300M core
	assert_changes ''
	truncate -s 300M lib/deep/b.h
	assert_json '[]' .removed diff
	assert_contains "'lib/deep/b.h' is unreadable or too large on disk" "$err"
}

test_without_git_or_a_sound_index() {
	project
	out=$(PATH=$TEST_TMP/none "$GRAPHBLAME" check --staged 2>&1) && fail 'it passed without git'
	assert_contains 'needs git, which is not on the PATH' "$out"
	echo broken >.git/index
	assert_refused 'git cannot list the index: ' diff
	rm .git/index
	run 0 diff --staged
	assert_contains 'there is no index' "$err"
}

run_tests

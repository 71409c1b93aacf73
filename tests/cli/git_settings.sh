#!/usr/bin/env bash
# Every place that git takes its configuration from, with and without git on the PATH.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The setting under test is mailmap.file: the file NAME in $maps renames the only author to NAME.
make_project() {
	local name
	maps=$TEST_TMP/$'odd "#; \\\n folder\\'
	mkdir "$maps"
	for name in System Global Local Worktree Counted Command Included; do
		echo "$name <ada@example.org>" >"$maps/$name"
	done
	new_repo project
	write src/a.h '#include <string>'
	commit Start
}

# map FILE NAME
map() {
	git config -f "$1" mailmap.file "$maps/$2"
}

assert_author() {
	assert_equal "$1" "$(git log -1 --format=%aN)"
	assert_equal "$1" "$(graphblame log --format json | jq -r '.commits[].author')"
}

assert_author_without_git_too() {
	assert_author "$1"
	assert_equal "$1" "$(PATH=/nowhere graphblame log --format json | jq -r '.commits[].author')"
}

test_each_scope_goes_before_the_last() {
	make_project
	export GIT_CONFIG_SYSTEM=$TEST_TMP/system GIT_CONFIG_GLOBAL=$TEST_TMP/global
	map "$GIT_CONFIG_SYSTEM" System
	map "$TEST_TMP/.gitconfig" Included
	assert_author_without_git_too 'Ada Author'
	export GIT_CONFIG_NOSYSTEM=0
	assert_author_without_git_too System
	map "$GIT_CONFIG_GLOBAL" Global
	assert_author_without_git_too Global
	map .git/config Local
	map .git/config.worktree Worktree
	assert_author_without_git_too Local
	git config extensions.worktreeConfig true
	assert_author_without_git_too Worktree
	git worktree add -q --no-checkout ../linked
	map .git/worktrees/linked/config.worktree Included
	(cd ../linked && assert_author_without_git_too Included)
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=mailMap.File GIT_CONFIG_VALUE_0=$maps/Counted
	assert_author_without_git_too Counted
	assert_contains Command "$(git -c mailmap.file="$maps/Command" -c alias.gb="!'$GRAPHBLAME'" gb log)"
}

test_every_kind_of_conditional_include() {
	local condition
	make_project
	unset GIT_CONFIG_GLOBAL
	git remote add origin https://example.org/team/project.git
	map "$TEST_TMP/included" Included
	for condition in gitdir:project/ 'gitdir:~/work/' gitdir/i:PROJECT/ 'onbranch:ma*' \
		'hasconfig:remote.*.url:https://example.org/team/**'; do
		write "$TEST_TMP/.gitconfig" "[includeIf \"$condition\"]" 'path = included'
		assert_author Included
		write "$TEST_TMP/.gitconfig" "[includeIf \"${condition/:/:x}x\"]" 'path = included'
		assert_author 'Ada Author'
	done
}

test_other_readers_of_the_configuration_see_the_same() {
	make_project
	write out/made.c '#include <set>'
	write "$TEST_TMP/ignored" out/
	export GIT_CONFIG_COUNT=3 GIT_CONFIG_KEY_0=blame.ignoreRevsFile GIT_CONFIG_VALUE_0=absent \
		GIT_CONFIG_KEY_1=core.excludesFile GIT_CONFIG_VALUE_1=$TEST_TMP/ignored \
		GIT_CONFIG_KEY_2=remote.origin.url GIT_CONFIG_VALUE_2=https://github.com/team/project
	assert_json '[]' .added diff HEAD
	assert_refused absent blame src/a.h
	: >absent
	assert_contains github.com/team/project/commit "$(graphblame blame --format html src/a.h)"
}

test_a_broken_configuration_is_an_error() {
	make_project
	GIT_CONFIG_COUNT=1 assert_refused "git's configuration" log
	GIT_CONFIG_COUNT=1 PATH=/nowhere assert_refused GIT_CONFIG_COUNT log
	echo '[core' >>.git/config
	assert_refused .git/config log
}

# Only root can give a folder away.
if ((EUID == 0)); then
	# trust VALUE...
	trust() {
		local value
		: >"$GIT_CONFIG_GLOBAL"
		for value in "$@"; do
			git config --global --add safe.directory "$value"
		done
	}

	# assert_status STATUS: with git on the PATH and without.
	assert_status() {
		local path status
		for path in "$PATH" /nowhere; do
			status=0
			PATH=$path "$GRAPHBLAME" log >"$TEST_TMP/output" 2>&1 || status=$?
			((status == $1)) || fail "exit $status, not $1, with:" "$(cat "$GIT_CONFIG_GLOBAL" "$TEST_TMP/output")"
		done
	}

	test_another_users_repository_is_refused_until_trusted() {
		local value top=$PWD/project
		make_project
		export GIT_CONFIG_GLOBAL=$TEST_TMP/global
		git config safe.directory '*'
		chown -R 54321 .
		unset SUDO_UID
		ln -s work "$TEST_TMP/link"
		cd src
		assert_refused "safe.directory '$top'" log
		for value in '*' '/*' "$top" "$top/" "$TEST_TMP/*" "$TEST_TMP/link/*" "$TEST_TMP/link/project" \~/work/project; do
			trust /gone "$value"
			assert_status 0
			trust "$value" ''
			assert_status 2
		done
		for value in "$top/*" "$TEST_TMP/work" "$TEST_TMP/wo*" "$TEST_TMP/wor/*" "$top/src" .. .; do
			trust "$value"
			assert_status 2
		done
		(cd .. && assert_status 0)
		trust "%(prefix)/$top"
		run 0 log
		trust
		SUDO_UID=54321 assert_status 0
		SUDO_UID=54322 assert_status 2
		GIT_DIR=$top/.git assert_status 0
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*' assert_status 0
		git -c safe.directory='*' -c alias.gb="!'$GRAPHBLAME'" gb log >/dev/null
		chown 0 "$top"
		assert_status 2
	}
fi

run_tests

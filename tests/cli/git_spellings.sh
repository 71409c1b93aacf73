#!/usr/bin/env bash
# Revisions and dates, against what git makes of them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# add NAME [SUBJECT]: a commit that adds one include.
add() {
	write "$1.h" "#include <$1>"
	commit "${2:-Add $1}"
}

# assert_commits_like_git ARGUMENT...
assert_commits_like_git() {
	assert_equal "$*: $(git rev-list "$@")" \
		"$*: $(graphblame log --format json "$@" | jq -r '.changes[].commit')"
}

make_clone() {
	new_repo upstream
	add one
	git tag -a -m First v1.0
	add two 'Wait... for two'
	git branch pushed
	add three
	git clone -q . ../clone
	cd ../clone
	git config remote.origin.push refs/heads/main:refs/heads/pushed
	git checkout -q -b side HEAD~
	add four 'Fix (four): ^2'
	git checkout -q main
	add five
	add six
}

test_revisions() {
	local spelling
	make_clone
	git update-ref refs/worktree/mine HEAD~
	for spelling in '@{push}' '@{u}' '@{UPSTREAM}' 'main@{push}~' '@{push}..' '@{u}...side' '@{-1}' \
		'@{-1}^' '@{1}' 'HEAD@{3}' '@{yesterday}' 'main@{2.weeks.ago}' '@{last friday}' \
		"main@{$(git log -1 --format=%ci HEAD~)}" ':/four' ':/Add (one|three)' ':/!-Add' ':/t... for' \
		':/Fix.*r' ':/three..main' 'HEAD^{/two}' 'HEAD^{/t... for}~1' 'HEAD^{/two}..side' 'v1.0^{}' \
		'v1.0^{commit}' "$(git describe)" "$(git describe --long side)~" '@^{/five}^!' origin \
		refs/worktree/mine; do
		assert_commits_like_git "$spelling"
	done
	assert_commits_like_git ':/\^2' --
	assert_json '["<five>","<six>"]' '[.added[].to]' diff '@{u}' @
	assert_json four.h '.nodes[].name | select(. == "four.h")' graph ':/four'
	add seven 'Mention one.h'
	assert_json '<one>' '.changes[].added[].to' log :/one.h
}

test_a_revision_that_names_nothing_says_why_and_writes_nothing() {
	local before
	make_clone
	before=$(find .git -type f | sort)
	assert_refused 'no upstream' log 'side@{u}' --
	assert_refused 'only has' log '@{99}' --
	assert_refused 'no commit' log ':/seven' --
	assert_refused 'unknown revision' log 'v1.0@{1}' --
	PATH=/nowhere assert_refused 'unknown revision' log 'v1.0@{1}' --
	assert_equal "$before" "$(find .git -type f | sort)"
	assert_equal "$(graphblame log '@{u}..@{1}')" "$(PATH=/nowhere graphblame log '@{u}..@{1}')"
}

# Commits a minute to either side of git's reading tell whether ours is the same.
test_dates() {
	local date at offset number=0
	local dates=('last week' 'last month' 'last year' 'last friday' 'last Sunday 10:30' yesterday
		'yesterday 5pm' 'yesterday midnight' midnight 2.weeks.ago 'three days ago' '2 tuesdays ago'
		'1 year 2 months ago' '90 minutes ago' '2_days_ago' @1700000000 '1700000000 +0200'
		'Thu, 07 Apr 2005 22:13:13 +0200' 'Thu, 7 Apr 2005 22:13:13 GMT' '7 Apr 2005 22:13 EST'
		'Thu Apr 7 22:13:13 2005 -0700' 2005-04-07T22:13:13 2005-04-07T22:13:13.019Z
		'2005-04-07 22:13:13 +05:30' 20050407T221313 '04/07/2005 10:00' '07.04.2005 10:00'
		'April 7th, 2005 3:15 pm' 'Jan 1 noon')
	# A zone in which it is afternoon: before noon, versions of git differ.
	export TZ=ZONE$((10#$(date -u +%H) - 15))
	dates+=('yesterday noon' noon)
	new_repo dated
	for date in "${dates[@]}"; do
		at=$(git rev-parse --since="$date")
		number=$((number + 1))
		for offset in -60 60; do
			printf 'commit refs/heads/b%d\ncommitter A <a@x> %d +0000\ndata 0\n' "$number" $((${at#*=} + offset))
			printf 'M 644 inline a.h\ndata <<END\n#include <%s>\nEND\n' "$offset"
		done
	done >../stream
	git fast-import --quiet <../stream
	for date in "${dates[@]}"; do
		number=$((number % ${#dates[@]} + 1))
		assert_equal "$date: <60>" \
			"$date: $(graphblame log --format json --since="$date" "b$number" | jq -r '.changes[].added[].to')"
	done
	assert_commits_like_git --until='last week' b1
}

run_tests

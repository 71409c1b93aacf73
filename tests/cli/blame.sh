#!/usr/bin/env bash
# Line blame: its formats, git's options against real git, and bad input.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_like_git ARGUMENT...: both porcelain formats are git's, byte for byte.
assert_like_git() {
	local format
	for format in --porcelain --line-porcelain; do
		git blame "$format" "$@" >"$TEST_TMP/expected"
		graphblame blame "$format" "$@" >"$TEST_TMP/actual"
		diff "$TEST_TMP/expected" "$TEST_TMP/actual" >&2 || fail "unlike git: $format $*"
	done
}

short() {
	git rev-parse --short=7 "$1"
}

# A file is added, then renamed with one line changed, then added to.
small_history() {
	new_repo .
	write old.txt one two three four five
	commit 'Add the file'
	git mv old.txt new.txt
	write new.txt one two THREE four five
	commit 'Rename it' 'Bo Builder'
	write new.txt one two THREE four five six
	commit 'Add a line'
}

test_text_names_each_region_once() {
	small_history
	assert_output blame new.txt <<EOF
Ada Author $(short HEAD~2) 2024-01-02 11:00:00 +0100 old.txt  1 one
                                                      2 two
Bo Builder $(short HEAD~1) 2024-01-03 11:00:00 +0100          3 THREE
Ada Author $(short HEAD~2) 2024-01-02 11:00:00 +0100 old.txt  4 four
                                                      5 five
Ada Author $(short HEAD) 2024-01-04 11:00:00 +0100          6 six
EOF
}

test_long_origin_paths_become_notes() {
	local long=a/rather/long/way/down/to/a/file/with/a/long/name.txt
	new_repo
	write "$long" text
	commit 'Add'
	git mv "$long" short.txt
	commit 'Move'
	assert_output blame short.txt <<EOF
Ada Author $(short HEAD~1) 2024-01-02 11:00:00 +0100 [1]  1 text
[1] $long
EOF
}

test_json() {
	small_history
	assert_json '[[1,2,"old.txt",1],[3,1,"new.txt",3],[4,2,"old.txt",4],[6,1,"new.txt",6]]' \
		'[.files[0].regions[] | [.start, .count, .path, .line]]' blame new.txt
	assert_json 'Bo Builder' '.commits[.files[0].regions[1].commit].author' blame new.txt
}

test_gitiles_json() {
	small_history
	run 0 blame --format gitiles-json new.txt
	assert_equal ")]}'" "${out%%$'\n'*}"
	assert_equal '{"start":3,"count":1,"path":"new.txt","commit":"'"$(git rev-parse HEAD~1)"'","author":{"name":"Bo Builder","email":"bo@example.org","time":"2024-01-03 11:00:00 +0100"}}' \
		"$(jq -c '.regions[1]' <<<"${out#*$'\n'}")"
	write other.txt text
	commit 'Add another'
	assert_refused 'one file' blame --format gitiles-json new.txt other.txt
}

test_html_has_no_dead_link() {
	local first second third site=https://example.org/p
	small_history
	first=$(git rev-parse HEAD~2) second=$(git rev-parse HEAD~1) third=$(git rev-parse HEAD)
	write .graphblame '[links]' 'style = gitiles' "url = $site/"
	run 0 blame --format html new.txt
	assert_contains '<title>Blame - new.txt</title>' "$out"
	assert_contains '<a href="#6">6</a>' "$out"
	assert_contains "\"$site/+/$first%5E%21/old.txt\">[diff]" "$out"
	assert_contains "\"$site/+blame/$first/old.txt\">[blame]" "$out"
	assert_contains "\"$site/+blame/$second%5E/old.txt\">[blame^]" "$out"
	assert_contains "\"$site/+blame/$third%5E/new.txt\">[blame^]" "$out"
	assert_lacks "+blame/$first%5E" "$out"
}

test_links_come_from_the_remote_without_credentials() {
	small_history
	git remote add origin 'https://user:s3cret@github.com/owner/project.git'
	run 0 blame --format html new.txt
	assert_contains "\"https://github.com/owner/project/blame/$(git rev-parse HEAD~2)/old.txt\"" "$out"
	assert_lacks s3cret "$out"
	write .graphblame '[links]' 'style = sourceforge'
	assert_refused "unknown links.style 'sourceforge'" blame --format html new.txt
}

test_every_form_of_range() {
	local range
	new_repo
	write a.c '#include "a.h"' '' 'int first(void)' '{' '	return second(1/2);' '}' '' \
		'int second(int x)' '{' '	return x;' '}'
	commit 'Add'
	sed -i 's/return x/return -x/' a.c
	commit 'Change'
	for range in 3,5 5,3 4 '4,' ,4 ',' 3,+2 3,+1 5,-2 5,-1 2,-9 9,99 ,+3 /first/ '/first/,/}/' \
		'/1\/2/,+2' '4,/int/' '/^int s.*)$/,-3' :first :second '^:sec' ':int [fs]'; do
		assert_like_git -L "$range" HEAD -- a.c
	done
	assert_like_git -L 1,2 -L 2,4 -L 9,+1 -L 5,5 HEAD -- a.c
	assert_like_git -L /int/,+1 -L /int/,+1 -L '^/inc/,+1' HEAD -- a.c
	assert_like_git -L :int -L :int HEAD -- a.c
	for range in 0,1 12 1,+0 1,-0 x 1,2,3 /none/ '/\(/' /open : :none :return -3 1,^/int/; do
		! git blame -L "$range" HEAD -- a.c &>/dev/null || fail "git accepts -L $range"
		assert_refused "-L '$range' in 'a.c'" blame -L "$range" a.c
	done
}

test_porcelain_marks_each_ignored_and_unblamable_line() {
	local format
	new_repo
	write a.c 'first(argument);' 'second(argument);' 'other();'
	commit 'Add'
	write a.c 'first( argument );' 'second( argument );' 'other();' '@@' '%%'
	commit 'Format'
	write a.c 'first( argument );' 'second( argument );' 'other();' '@@ ' '%%'
	commit 'Format again'
	git config blame.markUnblamableLines true
	assert_lacks $'\nignored' "$(graphblame blame --porcelain --ignore-rev HEAD~ a.c)"
	git config blame.markIgnoredLines true
	for format in --porcelain --line-porcelain; do
		run 0 blame $format --ignore-rev HEAD --ignore-rev HEAD~ a.c
		assert_equal 'ignored first( argument ); ignored second( argument ); other(); unblamable ignored @@ unblamable %%' \
			"$(grep -E $'^(ignored|unblamable|\t)' <<<"$out" | xargs)"
	done
	# git has these lines since 2.50.
	if [[ $(git blame --porcelain --ignore-rev HEAD~ a.c) == *unblamable* ]]; then
		assert_like_git --ignore-rev HEAD --ignore-rev HEAD~ HEAD -- a.c
	fi
}

test_ignored_commits() {
	new_repo
	write a.c 'call(first_argument, second_argument);' 'other();'
	commit 'Add'
	write a.c 'call(first_argument,' '     second_argument);' '@@' 'other();'
	commit 'Format' 'Bo Builder'
	git tag -a -m tag formatted
	assert_like_git --ignore-rev formatted HEAD -- a.c
	write list '# Formatting' '' "$(git rev-parse formatted)  # a tag" "$(printf '1%.0s' {1..40})"
	git config blame.ignoreRevsFile list
	assert_like_git HEAD -- a.c
	assert_json '[[1,true,null],[2,true,null],[3,null,true],[4,null,null]]' \
		'[.files[0].regions[] | [.start, .ignored, .unblamable]]' blame a.c
	assert_json '[null]' '[.files[0].regions[].ignored] | unique' blame --ignore-revs-file= a.c

	git config blame.markIgnoredLines true
	git config blame.markUnblamableLines true
	run 0 blame a.c
	assert_contains "?$(short HEAD~1)" "$out"
	assert_contains "*$(short HEAD)" "$out"

	mkdir below
	run 0 -C below blame ../a.c
	assert_contains '?' "$out"
	commit 'Add the list'
	git clone -q --bare . bare.git
	run 0 -C bare.git blame --ignore-revs-file list --format json a.c
	assert_contains '"ignored"' "$out"

	write list abc123
	assert_refused 'list: line 1 is not a commit id' blame a.c
	rm list
	assert_refused "cannot find 'list'" blame a.c
	assert_refused nonesuch blame --ignore-revs-file= --ignore-rev nonesuch a.c
}

test_odd_files_and_commits_are_as_in_git() {
	local name='größe "1".txt'
	new_repo
	printf 'one\r\ntwo\rstill two\nlast' >"$name"
	write empty
	ln -s target link
	commit $'First line\nsecond line\n\nBody'
	printf ' no more\n' >>"$name"
	write .mailmap 'Ada Mapped <mapped@example.org> <ada@example.org>'
	git add -A
	git commit -q --allow-empty-message -m ''
	assert_like_git HEAD -- "$name"
	assert_like_git HEAD -- empty
	assert_like_git HEAD -- link
	git config core.quotePath false
	git config blame.showRoot true
	assert_like_git HEAD -- "$name"
}

test_equally_like_sources_are_chosen_as_in_git() {
	local i
	new_repo
	for i in 1 2 3 4 5 6 7; do
		write "s$i" "only in $i" "$(seq $((i == 3 || i == 6 || i == 7 ? 40 : 20 + i)))"
	done
	commit 'Add'
	git rm -q s?
	write target 'only in t' "$(seq 40)"
	commit 'Replace'
	assert_like_git HEAD -- target
	assert_json s6 '.files[0].regions[1].path' blame target
}

test_folders_patterns_and_relative_paths() {
	new_repo
	write docs/a.svg a
	write docs/sub/b.map b
	write docs/c.dot c
	write docs/page.html page
	printf 'a\0b' >docs/binary.map
	commit 'Add'
	git branch docs
	assert_json '["docs/a.svg","docs/c.dot","docs/sub/b.map"]' '[.files[].path]' blame docs
	assert_contains "left out 1 binary file, such as 'docs/binary.map'" "$err"
	assert_json '["docs/page.html"]' '[.files[].path]' blame '*.html'
	cd docs
	assert_json '["docs/a.svg","docs/page.html"]' '[.files[].path]' \
		blame -- . page.html a.svg ':!sub' ':!*.dot'
}

test_utf16_is_text() {
	new_repo
	printf 'one\ntwö\n' | iconv -f UTF-8 -t UTF-16 >wide.txt
	commit 'Add'
	assert_like_git HEAD -- wide.txt
	run 0 blame wide.txt
	assert_contains '2 twö' "$out"
}

test_shallow_boundary_is_marked_in_every_format() {
	small_history
	git clone -q --depth 2 "file://$PWD" shallow
	cd shallow
	assert_like_git HEAD -- new.txt
	run 0 blame new.txt
	assert_contains "^$(short HEAD~1)" "$out"
	assert_contains 'git fetch --unshallow' "$err"
	assert_json true '.commits[.files[0].regions[0].commit].boundary' blame new.txt
	run 0 blame --format gitiles-json new.txt
	assert_contains '"boundary": true' "$out"
	run 0 blame --format html new.txt
	assert_contains 'shallow boundary' "$out"
}

test_an_absent_blob_is_no_answer() {
	small_history
	git config uploadpack.allowFilter true
	git clone -q --filter=blob:none "file://$PWD" partial
	assert_refused 'partial clone' -C partial blame new.txt
}

test_text_from_the_repository_stays_text() {
	new_repo
	write '<b>.txt' $'<script>\e[31m'
	commit $'<i>subject\e[2J' $'Eve\e[5m & "co"'
	run 0 blame '<b>.txt'
	assert_lacks $'\e' "$out"
	run 0 blame --format html '<b>.txt'
	assert_contains '&lt;script&gt;\x1b[31m' "$out"
	assert_lacks '<b>' "$out"
	assert_lacks '<i>' "$out"
}

test_bad_input() {
	new_repo
	assert_refused 'commit' blame -- a.txt
	write src/a.txt text
	printf 'a\0b' >binary
	commit 'Add'
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),module"
	git commit -q -m 'Add a submodule'
	assert_refused 'needs a file' blame
	assert_refused 'needs a file' blame HEAD --
	assert_refused "no file or folder 'nope'" blame -- nope
	assert_refused "no file matches '*.h'" blame '*.h'
	assert_refused "no graph files (.map, .svg, .dot) under 'src'" blame src
	assert_refused "'binary' is a binary file" blame binary src/a.txt
	assert_refused 'submodule' blame -- module
	assert_refused 'v9' blame v9 -- src/a.txt
	assert_refused '--sources needs --semantic' blame --sources HEAD src/a.txt
	assert_refused 'exclude each other' blame --porcelain --format json src/a.txt
	assert_refused 'no/such/out.html' blame -o no/such/out.html src/a.txt
}

run_tests

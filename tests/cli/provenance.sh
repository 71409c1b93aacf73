#!/usr/bin/env bash
# Which sources and which Doxyfile made a site: guessed by date, or in another repository.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

CAUSES='[.changes[].causes[]?.commit] | unique[]'
SOURCES='.sites[0] | "\(.sources) \(.sources_guessed_from)"'

# doxyfile SETTING...
doxyfile() {
	write Doxyfile 'EXTRACT_ALL = YES' 'HAVE_DOT = YES' 'QUIET = YES' 'DOT_IMAGE_FORMAT = svg' \
		'GENERATE_LATEX = NO' 'SEARCHENGINE = NO' 'GENERATE_LEGEND = NO' 'RECURSIVE = YES' "$@"
}

sources() {
	write src/app/main.c '#include "../util/log.h"'
	write src/util/log.h 'void log_line(void);'
	write src/util/clock.h 'int now(void);'
	commit Sources
}

add_clock() {
	echo '#include "clock.h"' >>src/util/log.h
	commit 'Time the log' 'Bo Builder'
	culprit=$(git rev-parse HEAD)
}

regenerate() {
	rm -rf html
	doxygen >/dev/null 2>&1
}

# deploy [STRAY_FILE]: commits Doxygen's output to the branch `pages`, and names no sources.
deploy() {
	local tree parent
	regenerate
	if [ $# -gt 0 ]; then write "html/$1" 'int main(void);'; fi
	tree=$(
		export GIT_INDEX_FILE=$TEST_TMP/index
		rm -f "$GIT_INDEX_FILE"
		git --work-tree=html add -A
		git write-tree
	)
	parent=$(git rev-parse -q --verify pages || true)
	tick 1
	git update-ref refs/heads/pages "$(git commit-tree ${parent:+-p "$parent"} -m Deploy "$tree")"
	rm -rf html
}

# two_repositories SETTING...: site/ has a Doxyfile and two regenerations of lib/. Ends in site/.
two_repositories() {
	new_repo "$TEST_TMP/lib"
	sources
	new_repo "$TEST_TMP/site"
	doxyfile 'INPUT = ../lib/src README.md' "$@"
	write README.md '# Manual'
	regenerate
	commit 'Generate'
	cd ../lib
	add_clock
	cd ../site
	regenerate
	commit 'Generate again'
}

test_the_default_branch_at_the_date_is_a_guess_that_every_format_names() {
	local format
	new_repo project
	doxyfile 'INPUT = src'
	sources
	deploy
	add_clock
	# Written before the deploy, but merged after it.
	git switch -q -c topic
	git rm -q src/app/main.c && commit 'Drop the program'
	git switch -q main
	deploy
	tick 1
	git merge -q --no-ff -m Merge topic
	assert_json "$culprit" "$CAUSES" review pages
	assert_json "$culprit main" '.sources | "\(.new) \(.new_guessed_from)"' review pages
	for format in text markdown html; do
		run 0 review --format "$format" pages
		assert_contains 'The sources are a guess' "$out"
	done
	run 0 verify pages
	assert_contains 'The sources are a guess: main' "$out"
	run 1 verify pages --sources main
	assert_lacks 'a guess' "$out"

	git clone -q --bare . ../mirror.git
	cd ../mirror.git
	git branch -m main stable
	assert_json "$culprit stable" "$SOURCES" verify pages
	git clone -q --branch pages . ../clone
	cd ../clone
	assert_json "$culprit origin/stable" "$SOURCES" verify
}

test_a_guess_fails_a_gate_only_in_so_many_words() {
	new_repo project
	doxyfile 'INPUT = src'
	sources
	write src/app/draft.c '#include "../util/log.h"'
	deploy
	rm src/app/draft.c
	run 1 verify pages
	assert_contains 'draft_8c__incl.svg' "$out"
	assert_lacks 'delete them' "$out"
	write "$TEST_TMP/rules" '[rule "docs"]' 'fresh = .'
	run 1 check --config "$TEST_TMP/rules" pages
	assert_contains 'guessed by date' "$out"
}

test_stray_sources_do_not_hide_the_real_ones_when_names_are_numbers() {
	new_repo project
	doxyfile 'INPUT = src' 'SHORT_NAMES = YES'
	write src/one.h && write src/two.h
	sources
	deploy examples/demo.c
	add_clock
	deploy examples/demo.c
	assert_json "$culprit" '.sources.new' review pages
}

test_pages_that_end_in_xhtml_say_what_the_site_is_about() {
	new_repo project
	doxyfile 'INPUT = src' 'HTML_FILE_EXTENSION = .xhtml' 'INCLUDE_GRAPH = NO' 'INCLUDED_BY_GRAPH = NO'
	write src/util/log.h 'void log_line(void);'
	write src/util/clock.h 'int now(void);'
	write src/app/main.c '#include "../util/log.h"'
	commit Sources
	deploy examples/demo.c
	echo '#include "../util/clock.h"' >>src/app/main.c
	commit 'Use the clock'
	deploy examples/demo.c
	assert_json "$(git rev-parse HEAD)" '.sources.new' review pages
}

test_renames_are_followed_in_guessed_sources() {
	new_repo project
	doxyfile 'INPUT = src'
	sources
	deploy
	git mv src/util/log.h src/util/journal.h
	sed -i s/log.h/journal.h/ src/app/main.c
	commit 'Rename the log'
	deploy
	assert_json 'src/util/journal.h 0' '"\(.renamed[].to) \(.changes | length)"' review pages
}

test_folders_of_one_commit_go_by_their_releases() {
	new_repo project
	doxyfile 'INPUT = src'
	sources
	git tag v1.0
	regenerate && mv html ../1.0
	git mv src/util/log.h src/util/journal.h
	sed -i s/log.h/journal.h/ src/app/main.c
	commit 'Rename the log'
	git tag v2.0
	regenerate && mv html ../2.0
	git switch -q --orphan pages
	mv ../1.0 ../2.0 .
	commit Deploy
	run 0 review pages:1.0 pages:2.0
	assert_contains 'src/util/log.h => src/util/journal.h' "$out"
	assert_lacks 'a guess' "$out"
}

test_causes_links_and_names_come_from_the_other_repository() {
	two_repositories 'FULL_PATH_NAMES = NO'
	git remote add origin https://github.com/example/site.git
	git -C ../lib remote add origin https://github.com/example/lib.git
	write ../lib/.mailmap "Robert Builder <$(git -C ../lib log -1 --format=%ae)>"
	run 0 review
	assert_contains '--sources-repo DIR' "$out"
	assert_json "$culprit" "$CAUSES" review --sources-repo ../lib
	run 0 review --sources-repo ../lib --format markdown
	assert_contains "example/lib/commit/$culprit) by Robert Builder" "$out"
	run 0 blame --semantic --sources-repo ../lib --format html html/log_8h__incl.svg html/main_8c__incl.svg
	assert_contains "example/lib/commit/$culprit" "$out"
	assert_contains "example/site/commit/$(git rev-parse HEAD)" "$out"
	run 0 annotate --sources-repo ../lib -o ../blamed html
	assert_contains "${culprit:0:7}" "$(cat ../blamed/html/main_8c__incl.svg)"

	assert_json "$culprit $(git rev-parse --short=8 HEAD):Doxyfile" \
		'.sites[0] | "\(.sources) \(.doxyfile)"' verify --sources-repo ../lib
	run 1 verify HEAD~ --sources-repo ../lib --sources main
	assert_contains "${culprit:0:8}" "$out"
	git -C ../lib tag v1.1
	git commit -q --amend -m 'Generate 1.1'
	assert_json "$culprit null" "$SOURCES" verify --sources-repo ../lib
	assert_refused 'no git repository' verify --sources-repo ../nowhere
	assert_refused 'belongs to the repository of the pages' verify --sources-repo html
}

test_a_sibling_checkout_with_full_paths() {
	local strip
	for strip in .. ../lib/src; do
		rm -rf lib site
		two_repositories "STRIP_FROM_PATH = $strip"
		assert_json "$culprit" "$CAUSES" review --sources-repo ../lib
		assert_json '0 0' '"\(.stale | length) \(.unreadable)"' verify --sources-repo ../lib
		cd "$TEST_TMP"
	done
}

test_sources_that_are_not_found_never_make_graphs_leftovers() {
	two_repositories 'FULL_PATH_NAMES = NO'
	assert_refused '--sources-repo DIR' verify
	assert_refused '--sources-repo DIR' verify --sources main
	git fetch -q ../lib main:lib
	run 0 verify --sources lib
	run 0 verify --sources lib --doxyfile Doxyfile
	run 0 verify --sources lib --doxyfile main~:Doxyfile
	run 0 graph lib --doxyfile main:Doxyfile -- src/app/main.c
	assert_contains clock.h "$out"
	assert_refused 'that revision lacks the path' verify --sources lib --doxyfile main:Doxyfil
	assert_refused 'the revision is unknown' review --sources lib --doxyfile mian:Doxyfile

	# Some of the input is here, and the rest is not.
	write own/tool.c '#include <stdio.h>'
	echo 'INPUT += own' >>Doxyfile
	regenerate
	commit 'Document the tool too'
	run 0 verify --sources main
	assert_contains 'outside the repository' "$err"
}

test_a_submodule_names_the_sources() {
	new_repo "$TEST_TMP/lib"
	sources
	add_clock
	new_repo "$TEST_TMP/site"
	git clone -q ../lib lib
	git -C lib checkout -q HEAD~
	doxyfile 'INPUT = lib/src' 'FULL_PATH_NAMES = NO'
	regenerate
	commit Generate 2>/dev/null
	assert_json "$(git -C lib rev-parse HEAD) null" "$SOURCES" verify --sources-repo lib
}

test_most_sources_are_in_submodules() {
	new_repo repo
	doxyfile 'INPUT = src lib'
	for name in a b c d e f g h i j k; do write "lib/$name.h" 'int f(void);'; done
	write .gitignore /lib
	sources
	regenerate
	git add html
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib"
	git commit -q -m Documentation
	assert_json "[\"$(git rev-parse HEAD)\",[]]" '[.sites[0].sources, .stale]' verify
}

test_the_doxyfile_of_a_bundled_library_is_not_the_sites() {
	new_repo repo
	doxyfile 'INPUT = src'
	write .gitignore /Doxyfile
	write json/Doxyfile 'EXTRACT_ALL = YES'
	write json/reader.h '#include "value.h"'
	write json/value.h 'int value;'
	sources
	regenerate
	commit Documentation
	run 0 verify
	assert_contains "'json/Doxyfile' is not used" "$err"
	run 1 verify --doxyfile json/Doxyfile
	add_clock
	regenerate
	commit Documentation
	assert_json "[\"$culprit\"]" "[$CAUSES]" review HEAD^ HEAD
}

test_an_absolute_path_means_one_directory() {
	new_repo repo
	doxyfile 'INPUT = .' 'STRIP_FROM_PATH = /nowhere'
	write include/a.h 'int a;'
	write lib/include/b.h 'int b;'
	write src/a.c
	write lib/src/b.c
	regenerate
	commit First
	write src/a.c '#include "../include/a.h"'
	write lib/src/b.c '#include "../include/b.h"'
	regenerate
	commit Second
	assert_json '[["lib/src/b.c"],["src/a.c"]]' \
		'[.changes[] | select(.relation == "directory") | [.causes[].from]] | unique' review HEAD^ HEAD
}

test_a_move_into_the_input_is_not_the_cause() {
	new_repo repo
	doxyfile 'INPUT = src'
	sources
	regenerate
	commit Documentation
	git tag before
	add_clock
	git mv src code
	doxyfile 'INPUT = code'
	commit Move
	regenerate
	commit Documentation
	assert_json "[\"$culprit\"]" '[.changes[] | select(.relation == "include") | .commit]' review before HEAD

	git checkout -q HEAD^
	git rm -q -r html
	commit 'Start afresh'
	regenerate
	commit Documentation
	assert_json "[\"$culprit\"]" '[.. | .causes?[]?.commit] | unique' blame --semantic html/log_8h__incl.svg
}

run_tests

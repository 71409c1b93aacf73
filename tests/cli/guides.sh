#!/usr/bin/env bash
# The README and the guides show true output, and the manual's links lead somewhere.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

sketch=$(mktemp -d)
trap 'rm -rf "$sketch"' EXIT
"$SOURCE_DIR/testrepos/sketch.sh" "$sketch" || exit

# Commit ids depend on the bytes of Doxygen's output, and so on its version and the fonts.
without_ids() {
	sed -E 's/\b[0-9a-f]{7,40}\b/ID/g'
}

# In shown output, `...` stands for any part of a line or, alone, for any lines.
as_regex() {
	sed -E -e 's/[][\\.*^$+?(){}|]/\\&/g' -e 's/^ *(\\\.){3}$/@LINES@/' -e 's/(\\\.){3}/[^\n]*/g' |
		sed -z 's/@LINES@\n/(.*\n)?/g'
}

# try_command PAGE COMMAND SHOWN: `echo $?` after it sees its status, as in a user's shell.
try_command() {
	local actual pattern
	[[ $2 == 'echo $?' ]] || ((last_status == 0)) || fail "$1: the command before '$2' failed"
	if actual=$(bash -o pipefail -c "(exit $last_status); $2" 2>&1); then last_status=0; else last_status=$?; fi
	pattern=$(printf %s "$3" | without_ids | as_regex && echo '$')
	[[ $(without_ids <<<"$actual")${actual:+$'\n'} =~ ^$pattern ]] ||
		fail "$1: $2" "$(diff -u --label shown --label actual <(printf %s "$3") <(echo "$actual"))"
}

# follow PAGE: runs the commands of its console blocks, in order, in a fresh copy of the sketch.
follow() {
	local lines line command='' shown='' count=0 last_status=0
	cd "$(mktemp -d "$TEST_TMP/XXXXXX")"
	mkdir bin
	ln -s "$GRAPHBLAME" bin/graphblame
	PATH=$PWD/bin:$PATH
	cp -a "$sketch" sketch
	cd sketch
	# shellcheck disable=SC2016 # Markdown's backticks
	mapfile -t lines < <(sed -n '/^```console$/,/^```$/p' "$SOURCE_DIR/$1")
	for line in "${lines[@]}"; do
		if [[ $line != '$ '* && $line != '```'* ]]; then
			shown+=$line$'\n'
			continue
		fi
		if [[ -n $command ]]; then
			try_command "$1" "$command" "$shown"
			count=$((count + 1))
		fi
		command='' shown=''
		if [[ $line == '$ '* ]]; then command=${line#'$ '}; fi
	done
	((count > 0 && last_status == 0)) || fail "$1 has no command, or its last one failed"
}

test_readme() {
	follow README.md
}

test_guide_to_drift() {
	follow docs/guide-drift.md
	[[ -s ../report/index.html && -s ../steps/index.html && -s ../steps.csv ]]
}

test_guide_to_review() {
	follow docs/guide-review.md
	[[ -s ../review.html && -s ../blamed/index.html ]]
}

test_guide_to_releases() {
	follow docs/guide-release.md
}

test_examples_of_reference_pages() {
	local page
	for page in doxygen releases; do (follow "docs/$page.md"); done
	follow docs/history.md
	assert_equal "$(graphblame textconv canvas.svg)" "$(graphblame textconv "$SOURCE_DIR/docs/canvas.svg")"
}

test_json_example_and_keys() {
	local command words section keys key
	follow docs/programming.md
	for command in 'blame --semantic docs/html' 'review v1.0 v2.1' 'graph --blame' 'diff v1.0 v2.1' \
		'diff --kind dirs v1.0 v2.1' log 'why canvas.h log.h' drift verify check 'notes v1.0 v2.1'; do
		read -r -a words <<<"$command"
		section=$(awk -v name="\`${words[0]}\`" '/^##+ / { other = $2 != name && $2 != "JSON" && $2 != "Shared" } !other' \
			"$SOURCE_DIR/docs/programming.md")
		out=$(graphblame "${words[@]}" --format json 2>/dev/null) || (($? == 1))
		keys=$(jq -er '.commits |= [.[]] | [.. | objects | keys[]] | unique[]' <<<"$out")
		for key in $keys; do
			[[ $section =~ [\`\".]${key}[\`\"[] ]] || fail "docs/programming.md lacks $key of $command"
		done
	done
}

# The anchors that a forge gives to the headings of a page.
anchors() {
	sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_relative_links_resolve() {
	local page link file count=0
	for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
		while read -r link; do
			file=${page%/*}/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			[[ -e $file ]] || fail "$page links to $link, which does not exist"
			[[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <(anchors "$file") ||
				fail "$page links to $link, which is no heading"
			count=$((count + 1))
		done < <({ grep -oE '\]\([^):]+\)' "$page" || true; } | sed -E 's/^..(.*).$/\1/')
	done
	((count > 0))
}

test_every_page_is_in_the_readmes_table() {
	local page
	for page in "$SOURCE_DIR"/docs/*.md; do
		grep -qE "^\| \[.*\]\(docs/${page##*/}\) \|" "$SOURCE_DIR/README.md" ||
			fail "README.md's table lacks docs/${page##*/}"
	done
}

test_every_key_of_the_configuration_is_described() {
	local keys key
	keys=$(graphblame help --format markdown | sed -nE 's/.*\(config: (.*)\)$/\1/p' | sort -u)
	[[ -n $keys ]]
	for key in $keys; do
		grep -qF "\`$key\`" "$SOURCE_DIR/docs/sources.md" || fail "docs/sources.md lacks $key"
	done
}

run_tests

#!/usr/bin/env bash
# /+site/: what each kind of client gets, the headers of the sandbox, and the pieces of the frame.
# shellcheck disable=SC2119 # the server needs no option here
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

CIRCLE=docs/_circle_8h__incl
WINDOW=(-H 'Sec-Fetch-Dest: document')
FRAME=(-H 'Sec-Fetch-Dest: iframe')

header() {
	sed -n "s/^$1: //ip" <<<"$headers"
}

# find_content PATH: sets $content, the address below which that page's frame loads the site.
find_content() {
	get 200 "$1" "${WINDOW[@]}"
	content=$(grep -oP 'data-content="\K[^"]*' <<<"$out")
}

# card KEY: that card of the last answer, on one line.
card() {
	tr -d '\n' <<<"$out" | grep -oP "<article data-key=\"$1\">.*?</article>"
}

test_a_plain_client_gets_blame_and_no_scripts() {
	three_regenerations
	write docs/broken__incl.svg '<svg><g'
	commit broken
	run 0 annotate -o ../out "$CIRCLE.svg"
	start_server
	get 200 "/+site/HEAD/$CIRCLE.svg"
	cmp "../out/$CIRCLE.svg" "$TEST_TMP/body"
	assert_contains "sandbox; default-src 'none'" "$(header Content-Security-Policy)"
	assert_equal same-origin "$(header Cross-Origin-Resource-Policy)"
	get 200 /+site/HEAD/docs/broken__incl.svg
	assert_equal '<svg><g' "$out"
	stop_server
}

test_only_the_key_opens_a_site_to_other_origins() {
	three_regenerations
	write docs/menu.js 'var menu;'
	write docs/index.html '<!DOCTYPE html><html><head><script src="menu.js"></script>'
	write private/secret.js 'var secret;'
	commit page
	start_server
	find_content /+site/HEAD/docs/index.html
	assert_equal "frame-src $server$content" "$(header Content-Security-Policy)"
	get 200 "${content}docs/index.html" "${FRAME[@]}"
	assert_contains "<head><script src=\"$content?inside\"></script><script src=\"menu.js\">" "$out"
	assert_contains "sandbox allow-scripts; default-src 'none'; connect-src 'none'" "$(header Content-Security-Policy)"
	get 200 "${content}docs/menu.js"
	assert_equal cross-origin "$(header Cross-Origin-Resource-Policy)"
	get 200 /+site/HEAD/docs/menu.js -H 'Sec-Fetch-Dest: script'
	assert_equal same-origin "$(header Cross-Origin-Resource-Policy)"
	get 404 "$(sed -E 's|/\.[0-9a-f]|/.x|' <<<"$content")docs/menu.js"
	get 404 "${content}private/secret.js"
	get 404 "${content}docs/../private/secret.js" -L
	get 404 /+site/HEAD/private/secret.js
	get 302 "${content}docs/index.html" "${WINDOW[@]}"
	assert_equal "/+site/$(git rev-parse HEAD)/docs/index.html" "$(header Location)"
	stop_server
}

test_folders_and_symbolic_links() {
	local path
	three_regenerations
	write docs/index.xhtml '<html/>'
	write ../outside.html outside
	ln -s docs latest
	ln -s ../../outside.html docs/up.html
	ln -s "$TEST_TMP/outside.html" docs/absolute.html
	ln -s circle.html docs/circle.html
	commit links
	start_server
	for path in docs docs/ latest/ latest/index.xhtml docs/./index.xhtml; do
		get 302 "/+site/HEAD/$path"
		assert_equal /+site/HEAD/docs/index.xhtml "$(header Location)"
	done
	get 302 /+site/HEAD/docs/index.html "${WINDOW[@]}"
	assert_equal /+site/HEAD/docs/index.xhtml "$(header Location)"
	get 302 /+site/HEAD/
	assert_equal /+site/HEAD/docs/ "$(header Location)"
	for path in docs/up.html docs/absolute.html docs/circle.html ../outside.html; do
		get 404 "/+site/HEAD/$path"
		assert_contains 'leads out of the repository, or in a circle' "$out"
	done
	get 404 /+site/HEAD/docs/index.xhtml/more
	get 404 /+site/nowhere/docs/
	get 404 '/+site/HEAD~1/docs/%3Cb%3E.html' "${WINDOW[@]}"
	assert_contains 'has no <code>docs/&lt;b&gt;.html</code>' "$out"
	stop_server
}

test_the_switch_has_neighbours_and_refs_with_the_site() {
	three_regenerations
	git tag v2 HEAD~1
	git branch without "$(git commit-tree -m empty "$(git mktree </dev/null)")"
	write README unrelated
	commit unrelated
	start_server
	get 200 /+site-switch/v2/docs
	assert_contains "/+site/$(git rev-parse v2~1)/docs/\" class=\"step\" rel=\"prev\"" "$out"
	assert_contains "/+site/$(git rev-parse HEAD~1)/docs/\" class=\"step\" rel=\"next\"" "$out"
	assert_equal $'v2\nmain' "$(grep -oP '<span>\K[^<]*' <<<"$out")"
	# A newer branch goes another way, but the way leads to HEAD, as a graph's does.
	git switch -qc other v2
	write docs/other.html ''
	commit other
	git switch -q main
	get 200 /+site-switch/v2/docs
	assert_contains "/+site/$(git rev-parse HEAD~1)/docs/\" class=\"step\" rel=\"next\"" "$out"
	get 200 /+site-switch/HEAD/docs
	assert_equal "$(git rev-parse v2)" "$(grep -oP '[0-9a-f]{40}(?=/docs/" class="step")' <<<"$out")"
	git rm -qr docs
	commit 'drop the site'
	get 200 /+site-switch/v2/docs
	assert_contains "/+site/$(git rev-parse HEAD~2)/docs/\" class=\"step\" rel=\"next\"" "$out"
	stop_server
}

test_short_names_are_followed_by_their_subject() {
	local options=(SHORT_NAMES=YES HAVE_DOT=NO) old new
	new_repo repo
	write src/m.h 'class Middle { int m; };'
	generate "${options[@]}"
	commit first
	old=$(grep -l '"title">Middle Class' docs/a0*.html)
	write src/a.h 'class Ahead { int a; };'
	rm -r docs
	generate "${options[@]}" HTML_FILE_EXTENSION=.xhtml
	commit second
	new=$(grep -l '"title">Middle Class' docs/a0*.xhtml)
	[[ ${old%.*} != "${new%.*}" ]] || fail "the page kept its number"
	start_server
	get 302 "/+site/HEAD/$old?like=HEAD~1/$old"
	assert_equal "/+site/HEAD/$new" "$(header Location)"
	get 302 "/+site/HEAD~1/$new?like=HEAD/$new"
	assert_equal "/+site/HEAD~1/$old" "$(header Location)"
	new=$(grep -l '"title">Ahead Class' docs/a0*.xhtml)
	get 404 "/+site/HEAD~1/$new?like=HEAD/$new"
	assert_contains 'has no page on the subject' "$out"
	stop_server
}

test_a_box_that_the_map_does_not_name_has_no_cause() {
	local area='<area shape="rect" title=" " alt="" coords="5,80,90,107"/>'
	new_repo repo
	write docs/a_8c__incl.map '<map id="a.c" name="a.c">' \
		'<area shape="rect" title=" " alt="" coords="5,5,90,32"/>' "$area" '</map>'
	write docs/a_8c.html '<img src="a_8c__incl.png" usemap="#a"/><map name="a" id="a">' \
		'<area shape="rect" title=" " alt="" coords="5,5,90,32"/>' "$area" '</map>'
	write docs/a_8c__incl.png
	commit publish
	start_server
	get 200 '/+site-cards/HEAD/docs/a_8c__incl.png?page=docs/a_8c.html'
	assert_contains 'Last redrawn in' "$(card 5,80,90,107)"
	assert_contains 'does not name' "$(card 5,80,90,107)"
	stop_server
}

test_a_map_beside_its_dot_file_credits_arrows_to_the_sources() {
	local arrows
	png_site DOT_IMAGE_FORMAT=png DOT_CLEANUP=NO
	write src/a.h '#include "b.h"'
	commit third 'Cat Coder'
	generate INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO DOT_IMAGE_FORMAT=png DOT_CLEANUP=NO
	# As before Doxygen 1.9.7.
	sed -i '/<area shape="poly"/d' docs/main_8c{.html,__incl.map}
	commit regenerate 'Doc Bot'
	start_server
	get 200 '/+site-cards/HEAD/docs/main_8c__incl.png?page=docs/main_8c.html'
	arrows=$(sed -n '/<h2>b.h/,$p' <<<"$out" | grep -m1 -oP 'data-arrows="\K[^"]*')
	get 200 "$arrows"
	assert_equal $'Bo Builder\nCat Coder' "$(grep -oP '<b>\K[^<]*' <<<"$out" | sort)"
	stop_server
}

test_a_png_site_with_and_without_maps() {
	local box arrows
	png_site DOT_IMAGE_FORMAT=png
	git rm -q docs/*.map
	commit 'no maps'
	box=$(grep -oP '<area [^>]*href="b_8h.html"[^>]*coords="\K[^"]*' docs/main_8c.html)
	start_server
	get 200 /+site/HEAD~1/docs/main_8c.html
	assert_contains 'data-blame-semantic-author="Bo Builder"' "$(grep '<area .*b_8h.html' <<<"$out")"
	get 200 '/+site-cards/HEAD~1/docs/main_8c__incl.png?page=docs/main_8c.html'
	assert_contains '<h3>Caused by</h3><ul class="items"><li><p class="credit"><b>Bo Builder</b>' "$(card "$box")"
	# Only a Doxygen before 1.9.7 leaves the arrows out of its maps.
	if arrows=$(grep -m1 -oP 'data-arrows="\K[^"]*' <<<"$out"); then
		get 200 "$arrows"
		assert_equal $'main.c:1\nmain.c:2' "$(grep -oP 'main.c:\d' <<<"$out" | sort)"
	fi
	get 404 '/+site-cards/HEAD~1/docs/main_8c__incl.map?arrows=99'
	get 404 '/+site-cards/HEAD~1/docs/main_8c__incl.png?page=docs/index.html'
	get 200 /+site/HEAD/docs/main_8c.html
	cmp docs/main_8c.html "$TEST_TMP/body"
	get 200 '/+site-cards/HEAD/docs/main_8c__incl.png?page=docs/main_8c.html'
	assert_contains 'Last redrawn in</h3><p class="credit"><b>Bo Builder</b>' "$(card "$box")"
	assert_contains "main_8c.html#$(grep -n '<area .*b_8h.html' docs/main_8c.html | cut -d: -f1)\"" "$(card "$box")"
	stop_server
}

run_tests

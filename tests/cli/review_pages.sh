#!/usr/bin/env bash
# What review says about the pages and other files of sites that Doxygen writes.
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"

# site SETTING...: writes docs/ anew, without graphs unless a setting asks for them.
site() {
	rm -rf docs
	generate HAVE_DOT=NO CLASS_GRAPH=NO SOURCE_BROWSER=YES INLINE_SOURCES=YES "$@"
}

# shapes SETTING...: enters a new repo/ with a first site.
shapes() {
	new_repo repo
	write src/shape.h '/** A shape. */' 'struct Shape {' '  /** Its área. */' '  int area() { return 1; }' '};' \
		'enum Error { Bad, Worse };'
	write src/main.cpp '#include "shape.h"' 'int main() {' '  Shape s;' '  int a = 1;' '  int b = 2;' \
		'  return s.area();' '}'
	site "$@"
	commit first
}

LISTS='.pages | [.changed, .added, .removed, .unknown] | map(map(ltrimstr("docs/")))'

test_a_version_a_date_line_numbers_and_maps_are_noise() {
	shapes PROJECT_NUMBER=1.0
	sed -i '1s/^/\n\n/' src/shape.h
	site PROJECT_NUMBER=2.0 HTML_TIMESTAMP=YES TIMESTAMP=YES
	sed -i 's,<div class="contents">,&<map><area title="x"/></map>,' docs/*.html
	commit second
	assert_json '[[],[],[],[]]' "$LISTS" review HEAD
	assert_json "$(git diff --name-only HEAD^ HEAD -- 'docs/*.html' ':!docs/search' | wc -l)" .pages.noise review HEAD
	run 0 review --exit-code HEAD
	assert_contains 'pages differ: only noise' "$out"
}

test_changed_text_has_an_excerpt_in_every_format() {
	local format
	shapes
	sed -i 's/Its área/Its größe \\<b\\> in m²/' src/shape.h
	site PROJECT_NUMBER=2.0
	commit second
	assert_json '[["structShape.html"],[],[],[]]' "$LISTS" review HEAD
	assert_json '["Shape Struct Reference","Its área.","Its größe <b> in m²."]' \
		'.pages.details[0] | [.title, .removed[0], .added[0]]' review HEAD
	for format in text markdown; do
		run 0 review --exit-code --format "$format" HEAD
		assert_contains 'Its größe <b> in m².' "$out"
	done
	run 0 review --format html HEAD
	assert_contains 'Its größe &lt;b&gt; in m².' "$out"
	assert_json '[]' .pages.changed review HEAD -- ':!docs/struct*'
	assert_json false 'has("pages")' review --no-pages HEAD
}

test_every_file_is_counted_and_folders_agree_with_commits() {
	local expected excerpts='[.pages.noise, .pages.details[].added] | sort'
	shapes
	cp -R docs ../old
	sed -i 's/Worse/Worse, Worst/' src/shape.h
	git mv src/main.cpp src/tool.cpp
	site
	echo 'p {}' >>docs/doxygen.css
	commit second
	assert_json "$(git diff --no-renames --name-only HEAD^ HEAD | wc -l)" '[.files[]] | add' review HEAD
	assert_json '[1,3]' '[.files.styles, .files.outside]' review HEAD
	assert_json '[["tool_8cpp.html","tool_8cpp_source.html"],["main_8cpp.html","main_8cpp_source.html"]]' \
		"$LISTS | .[1:3]" review HEAD
	run 0 review HEAD
	assert_contains '1 style sheet, 3 files outside the site.' "$out"
	assert_contains '+ enum Error { Bad, Worse, Worst };' "$out"
	expected=$(graphblame review --format json HEAD | jq -c "$excerpts")
	assert_json "$expected" "$excerpts" review ../old docs
	assert_json "$expected" "$excerpts" review -j1 HEAD^:docs docs
}

test_lines_in_another_order_are_a_change() {
	shapes
	sed -i '4{h;d};5G' src/main.cpp
	site
	commit second
	assert_json '[true,true]' '[.pages.details[].reordered]' review HEAD
}

test_renumbered_pages_are_noise_with_or_without_leftovers() {
	local titles='[.pages.details[] | select(.title | test("Reference|Source")) | select(.title | test("Directory") | not) | .status + " " + .title] | sort'
	local expected='["added Axis Struct Reference","added src/axis.h File Reference","added src/axis.h Source File"]'
	shapes SHORT_NAMES=YES
	write src/axis.h 'struct Axis { int x; };'
	site SHORT_NAMES=YES
	commit clean
	assert_json "$expected" "$titles" review HEAD
	git checkout -q HEAD^ -- docs
	generate HAVE_DOT=NO CLASS_GRAPH=NO SOURCE_BROWSER=YES INLINE_SOURCES=YES SHORT_NAMES=YES
	commit 'with leftovers'
	assert_json "$expected" "$titles" review HEAD~2 HEAD
}

test_pages_that_only_share_a_title_are_not_paired() {
	shapes
	sed -i 's/struct Shape/struct Form/' src/shape.h
	site
	mv docs/globals_enum.html docs/globals_x.html
	commit second
	assert_json '[["globals_x.html","structForm-members.html","structForm.html"],["globals_enum.html","structShape-members.html","structShape.html"]]' \
		"$LISTS | .[1:3]" review HEAD
}

test_a_moved_site_is_noise() {
	shapes
	git mv docs html
	commit moved
	assert_json '[[],[],[],[]]' "$LISTS" review HEAD
}

test_a_page_that_cannot_be_read_is_unknown() {
	shapes
	write docs/files.html 'version https://git-lfs.github.com/spec/v1'
	truncate -s 2500 docs/structShape.html
	sed -i '3i<<<<<<< HEAD' docs/index.html
	sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' docs/main_8cpp.html
	iconv -f UTF-8 -t UTF-16 docs/shape_8h.html >../wide && mv ../wide docs/shape_8h.html
	commit damaged
	assert_json '[[],[],[],["files.html","index.html","structShape.html"]]' "$LISTS" review HEAD
	run 0 review --exit-code HEAD
	assert_contains 'docs/files.html: a Git LFS pointer' "$out"
}

test_what_a_new_doxygen_words_otherwise_is_noise() {
	shapes REFERENCES_RELATION=YES
	sed -i 's/<!-- Generated by Doxygen [0-9.]*/&.1/; /<p class="reference">/d; s/Its área\./Its área/; s/A shape/A form/' \
		docs/main_8cpp.html docs/structShape.html
	commit upgraded
	assert_json '[["A shape"],["A form"]]' '[.pages.details[] | .removed, .added]' review HEAD
}

run_tests

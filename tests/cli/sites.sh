#!/usr/bin/env bash
# Sites as people publish them, made by real Doxygen. DOXYGEN names another version.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

changes='[.changes[] | "\(.change) \(.from) \(.to)"] | join(", ")'
statuses='[.graphs[] | .reason // .status] | unique | join(" ")'

configure() {
	write Doxyfile QUIET=YES EXTRACT_ALL=YES RECURSIVE=YES HAVE_DOT=YES GENERATE_LATEX=NO \
		SEARCHENGINE=NO INPUT=src DOT_IMAGE_FORMAT=svg "$@"
}

# deploy SUBJECT: writes the site over the old one, and commits.
deploy() {
	"${DOXYGEN:-doxygen}" >/dev/null 2>&1
	commit "$1"
}

test_short_names_with_leftovers() {
	new_repo .
	configure SHORT_NAMES=YES
	write src/base.h 'int base(void);'
	write src/key.h '#include "base.h"' '#include <stddef.h>'
	deploy First
	write src/a.c '#include <stdio.h>'
	commit 'Add a.c'
	deploy 'Keep the old files'
	assert_json 'added src/a.c <stdio.h>' "$changes" review
	assert_json 'Add a.c' '.commits[.changes[0].causes[0].commit].subject' review
	run 1 verify --format json
	assert_equal 'obsolete src/base.h, obsolete src/key.h' \
		"$(jq -r '[.stale[] | "\(.status) \(.title)"] | sort | join(", ")' <<<"$out")"
	rm -r html
	deploy 'Clean up'
	assert_json leftover "$statuses" review --exit-code
	run 0 verify
}

test_short_names_in_maps_of_another_language() {
	new_repo .
	configure SHORT_NAMES=YES DOT_IMAGE_FORMAT=png OUTPUT_LANGUAGE=German FULL_PATH_NAMES=NO \
		DIRECTORY_GRAPH=NO GRAPHICAL_HIERARCHY=NO
	write src/one/util.h 'struct Base {};'
	write src/two/util.h '#include "../one/util.h"' 'struct Leaf : Base {};'
	deploy First
	assert_json 'collaboration Leaf, included-by src/one/util.h, includes src/two/util.h, inheritance Base, inheritance Leaf' \
		'[.graphs[] | "\(.kind) \(.subject)"] | sort | join(", ")' review
	run 0 verify
	write src/a.h
	deploy 'Shift the numbers'
	assert_json '[[],["noise"]]' '[.changes, ([.graphs[].status] | unique)]' review
}

test_each_program_has_its_own_main() {
	new_repo .
	configure SHORT_NAMES=YES CALL_GRAPH=YES INCLUDE_GRAPH=NO INCLUDED_BY_GRAPH=NO
	write src/lib.h 'void load(void) {}' 'void save(void) {}'
	write src/b.c '#include "lib.h"' 'int main(void) { load(); }'
	write src/c.c '#include "lib.h"' 'int main(void) { save(); }'
	deploy First
	write src/a.h
	deploy 'Shift the numbers'
	assert_json '' "$changes" review --exit-code
	write src/b.c '#include "lib.h"' 'int main(void) { load(); save(); }'
	deploy 'Save too'
	assert_json 'added main save' "$changes" review
}

test_a_class_tree_that_stays_behind() {
	new_repo .
	configure COLLABORATION_GRAPH=NO CLASS_GRAPH=NO
	write src/a.h 'struct A {};' 'struct B {};' 'struct C : B {};' 'struct D : B {};'
	deploy First
	write src/a.h 'struct B {};' 'struct D : B {};'
	deploy 'Drop two classes'
	assert_json 'removed C B' "$changes" review
}

# uml_box LABEL_AND_FIGURES: a class graph whose base is drawn so.
uml_box() {
	write classLeaf__inherit__graph.svg '<svg><g class="graph"><title>Leaf</title>' \
		'<g class="node"><title>Node1</title><polygon fill="#999999"/><text>Leaf</text></g>' \
		"<g class=\"node\"><title>Node2</title><polygon points=\"0,0 0,-90 50,-90\"/>$1</g>" \
		'<g class="edge"><title>Node2->Node1</title></g></g></svg>'
	run 0 textconv classLeaf__inherit__graph.svg
	assert_contains 'Leaf -> a::Base (base)' "$out"
}

test_a_uml_box_is_named_without_its_members() {
	local name='<text y="-80">a::</text><text y="-70">Base</text>' member='<text y="-40">+ x</text>'
	uml_box "$name<polyline points=\"0,-60 50,-60\"/>$member"
	uml_box '<text>{a::</text><text>Base</text><text>|+ x</text><text>|}</text>'
	uml_box "$name$member<polygon points=\"0,-60 50,-60\"/><polygon points=\"0,-30 50,-30\"/>"
	new_repo site
	configure UML_LOOK=YES SHORT_NAMES=YES DOT_CLEANUP=NO
	write src/a.h 'struct Part {};' 'struct Base { Part part; };' 'struct Leaf : Base { int a; };'
	deploy First
	sed -i 's/Part part;/& void draw();/' src/a.h
	deploy 'Add a method'
	assert_json '' "$changes" review --exit-code
	rm html/a0*.svg
	commit 'Keep the DOT text'
	assert_json '' "$changes" review --exit-code
}

test_folders_of_one_name_without_full_paths() {
	local format
	for format in png svg; do
		new_repo "$TEST_TMP/work/$format"
		configure FULL_PATH_NAMES=NO DOT_IMAGE_FORMAT=$format INCLUDE_GRAPH=NO INCLUDED_BY_GRAPH=NO
		write src/io/led.h
		write src/sim/sdk/sdk.h
		write src/sim/io/fake.c '#include "sdk.h"'
		deploy First
		write src/sim/io/fake.c '#include "led.h"' '#include "sdk.h"'
		deploy 'Use the LED'
		run 0 verify
		assert_json 'added src/sim src/io, added src/sim/io src/io' "$changes" review
		assert_json 1 '.changes[0].causes | length' review
	done
	rm html/*.html
	commit 'Keep only the graphs'
	run 0 verify
}

test_a_diagram_that_cannot_be_read_is_unknown() {
	local folder
	for folder in old new; do
		write $folder/model.svg "<svg><?plantuml 1?><text>$folder</text></svg>"
		write $folder/badge.svg "<svg><path d=\"M0,0\"/><text>$folder</text></svg>"
		write $folder/html/a_8h__incl.png $folder
		write $folder/html/index.html
		write $folder/rtf/a_8h__incl.png $folder
	done
	run 1 review --exit-code --format json old new
	assert_equal 'new/html/a_8h__incl.png unreadable, new/model.svg unreadable' \
		"$(jq -r '[.graphs[] | "\(.new_path) \(.reason)"] | join(", ")' <<<"$out")"
	run 0 review --exit-code old new -- '*badge.svg'
}

test_the_report_has_the_noise_share_of_review() {
	local samples=$SOURCE_DIR/tests/data/doxygen/1.9.4 version
	new_repo .
	write a.c '#include <x>'
	for version in v1 v2; do
		rm -rf html
		cp -r "$samples/$version" html
		commit $version
	done
	run 0 review
	assert_contains ': 18% noise' "$out"
	run 0 report -o ../report
	assert_contains '"noise_percent":18' "$(grep -rh noise_percent ../report --include='generated*')"
}

test_header_units_and_switches_for_directories() {
	new_repo .
	configure
	write src/lib/a.h '#define FROM_A'
	write src/top.c '#include "lib/a.h"'
	write src/app/main.cpp 'import "a.h";' '#ifdef FROM_A' '#include <never>' '#endif' \
		'/** \dir' '\hidedirectorygraph */'
	write src/app/notes.dox '/** @dir lib/' '@hidedirectorygraph */'
	commit Sources
	run 0 graph --all --doxyfile Doxyfile --doxygen-version 1.9.8 -o ../new
	run 0 textconv ../new/main_8cpp__incl.svg
	assert_equal $'includes graph of src/app/main.cpp\nsrc/app/main.cpp -> a.h' "$out"
	assert_lacks '<title>src/' "$(cat ../new/dir_*.svg)"
	run 0 graph --all --doxyfile Doxyfile --doxygen-version 1.9.7 -o ../old
	assert_contains '<title>src/app<' "$(cat ../old/dir_*.svg)"
	[[ ! -e ../old/main_8cpp__incl.svg ]]
}

test_patterns_that_name_the_folder_of_the_project() {
	new_repo test/project
	write src/old/gone.c '#include <x>'
	write src/kept.c '#include <x>'
	configure 'EXCLUDE_PATTERNS = */project/src/old/* */test/* */project/*'
	commit Sources
	run 0 graph --all --doxyfile Doxyfile -o ../out
	assert_equal ../out/kept_8c__incl.svg "$(echo ../out/*incl.svg)"
}

test_settings_are_inferred_without_a_doxyfile() {
	new_repo .
	configure FULL_PATH_NAMES=NO EXTRACT_ALL=NO 'FILE_PATTERNS = *.h *.ino' EXTENSION_MAPPING=ino=C++
	write src/lib/api.h '/** @file */' '#include "../inner/plain.h"'
	write src/inner/plain.h '#include <vector>'
	write src/demo/blink.ino '/** @file */' '#include "api.h"'
	echo Doxyfile >.gitignore
	deploy First
	assert_json '[[],0]' '[.stale, .unreadable]' verify
}

test_what_doxygen_read_outside_the_commit_is_not_stale() {
	new_repo src/vendor
	write io.h '#include "deep.h"'
	write deep.h '#include <stddef.h>'
	commit Library
	cd ../..
	new_repo .
	configure
	write src/app/main.c '#include "../vendor/io.h"'
	write src/notes/untracked.h
	echo notes >.gitignore
	deploy First 2>/dev/null
	run 0 verify
	assert_contains 'in a submodule' "$err"
}

run_tests

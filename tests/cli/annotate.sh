#!/usr/bin/env bash
# Annotated copies: what they hold, that nothing else changes, and what is never overwritten.
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"

CIRCLE=docs/_circle_8h__incl

# attribute FILE MEANING NAME
attribute() {
	xmllint --nonet --xpath "string(//*[@data-blame-meaning='$2']/@$3)" "$1"
}

# grep_graphs FOLDER ARGUMENT...
grep_graphs() {
	(cd "$1" && grep -r --include='*.map' --include='*.svg' "${@:2}" docs | sort)
}

# Each pair of a colour and a name that some legend in ../out has.
swatches() {
	grep -rhoE --include='*.svg' 'stroke="#[0-9a-f]{6}"/><text x="22" y="[0-9]+">[^<]*' ../out |
		sed 's/^stroke="//; s/".*>/ /' | sort -u
}

test_shapes_carry_both_attributions() {
	local file edge='Circle.h -> config.h'
	three_regenerations
	run 0 annotate -o ../out docs
	for file in "../out/$CIRCLE".{svg,map}; do
		assert_equal "$(git rev-parse HEAD~1)" "$(attribute "$file" "$edge" data-blame-semantic-commit)"
		assert_equal 'Bo Builder' "$(attribute "$file" "$edge" data-blame-semantic-author)"
		assert_equal 2024-01-03T11:00:00+01:00 "$(attribute "$file" "$edge" data-blame-semantic-date)"
		assert_equal 'Cat Upgrader' "$(attribute "$file" "$edge" data-blame-line-author)"
		assert_equal 1 "$(xmllint --nonet --xpath 'string(/*/@data-blame)' "$file")"
		assert_contains "href=\"$CIRCLE.${file##*.}.html\"" "$(<../out/index.html)"
		assert_contains '<table class="blame both">' "$(<"$file.html")"
	done
	assert_contains "$edge: $(git rev-parse --short=7 HEAD~1) 2024-01-03 Bo Builder: changed" \
		"$(attribute "../out/$CIRCLE.map" "$edge" title)"
}

test_copies_replace_the_originals_and_do_not_stack() {
	local sample
	for sample in 1.9.1 1.18.0 1.13.2-interactive 1.9.4-png; do
		new_repo "$TEST_TMP/$sample"
		publish "$sample/v1"
		commit first
		run 0 annotate --color-by age -o ../once docs
		rm ../once/docs/*.html
		xmllint --nonet --noout ../once/docs/*
		assert_equal "$(grep_graphs . -c '')" "$(grep_graphs ../once -c '')"
		assert_equal "$(grep_graphs . -no 'href="[^"]*"')" "$(grep_graphs ../once -no 'href="[^"]*"')"

		cp ../once/docs/* docs
		commit annotated
		assert_json '["noise"]' '[.graphs[].status] | unique' review HEAD
		run 0 annotate -o ../twice docs
		assert_equal "$(grep_graphs ../once -no ' data-blame="1"')" "$(grep_graphs ../twice -no ' data-blame="1"')"
		assert_equal '' "$(grep_graphs ../twice -l graphblame-legend)"
		rm -r ../once ../twice
	done
}

test_a_file_of_format_1_still_reads() {
	local file original
	for file in "$SOURCE_DIR"/tests/data/annotated-1/*; do
		run 0 textconv "$SAMPLES/1.9.4/v2/${file##*/}"
		original=$out
		run 0 textconv "$file"
		assert_equal "$original" "$out"
	done
}

test_colours_have_a_legend() {
	three_regenerations
	run 0 annotate --color-by author -o ../out "$CIRCLE.svg"
	assert_equal $'Last changed by\nAda Author\nBo Builder' \
		"$(xmllint --nonet --xpath '//*[@class="graphblame-legend"]/*[local-name()="text"]/text()' "../out/$CIRCLE.svg")"
	assert_equal 1 "$(attribute "../out/$CIRCLE.svg" 'Circle.h -> config.h' data-blame-color)"
	assert_equal 0 "$(attribute "../out/$CIRCLE.svg" 'Circle.h -> Shape.h' data-blame-color)"
}

test_an_author_has_one_colour_in_every_picture() {
	three_regenerations
	publish 1.18.0/v2 more
	commit copied 'Dee Copier'
	run 0 annotate --color-by author -o ../out docs more
	assert_equal $'Ada Author\nBo Builder\nCat Upgrader\nDee Copier' "$(swatches | cut -d' ' -f2- | sort)"
	assert_equal 4 "$(swatches | cut -d' ' -f1 | sort -u | wc -l)"
}

test_encodings_and_line_endings_are_kept() {
	new_repo repo
	publish 1.18.0/v1
	sed 's/UTF-8/UTF-16/' "$SAMPLES/1.18.0/v1/${CIRCLE#*/}.svg" | iconv -f UTF-8 -t UTF-16 >"$CIRCLE.svg"
	sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' "$CIRCLE.map"
	commit first 'Jörg "<&>" Müller'
	run 0 annotate -o ../out docs
	cmp -n 2 "$CIRCLE.svg" "../out/$CIRCLE.svg"
	cmp -n 3 "$CIRCLE.map" "../out/$CIRCLE.map"
	assert_equal "$(grep -c $'\r$' "$CIRCLE.map")" "$(grep -c $'\r$' "../out/$CIRCLE.map")"
	assert_equal "$(git log -1 --format=%an)" "$(attribute "../out/$CIRCLE.svg" Shape.h data-blame-line-author)"
}

test_what_is_no_graph_is_copied_and_blamed_by_line() {
	three_regenerations
	write docs/firmware.map 'Linker script and memory map' '.text 0x0'
	commit linker
	run 0 annotate -o ../out docs
	assert_contains 'copied 1 unchanged' "$out"
	assert_contains "'docs/firmware.map'" "$err"
	cmp docs/firmware.map ../out/docs/firmware.map
	assert_contains 'Blamed by line only' "$(<../out/docs/firmware.map.html)"
}

test_only_an_earlier_output_is_overwritten() {
	three_regenerations
	ln -s repo ../link
	assert_refused 'overwrite its input' annotate -o . docs
	assert_refused 'overwrite its input' annotate -o ../link docs
	write ../site/index.html 'mine'
	assert_refused 'which it did not write' annotate -o ../site docs
	run 0 annotate -o ../out docs
	run 0 annotate -o ../out docs
	cp ../out/index.html .
	assert_refused 'overwrite its input' annotate -o . docs
	assert_equal '?? index.html' "$(git status --porcelain)"
	assert_refused '-o DIR' annotate docs
	assert_refused 'index.html/below' annotate -o index.html/below docs
}

test_the_maps_in_pages_are_annotated_reversibly_and_once() {
	local page
	png_site CREATE_SUBDIRS=YES
	page=$(find docs -name main_8c.html)
	sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' "$page"
	commit 'saved on Windows'
	run 0 annotate -o ../once docs
	assert_contains 'and the maps in 1 page' "$out"
	assert_contains 'data-blame-since-author="Bo Builder"' "$(grep '<area.*b_8h' "../once/$page")"
	assert_contains 'data-blame-since-author="Ada Author"' "$(grep '<area.*a_8h' "../once/$page")"
	sed 's/ data-blame="1".*"//; s/data-blame-was-//' "../once/$page" | cmp - "$page"

	cp -R ../once/. .
	commit annotated 'Cat Copier'
	run 0 annotate -o ../twice docs
	cmp "../once/$page" "../twice/$page"
	assert_contains 'twice/index.html' "$out"
}

test_a_box_of_a_map_without_edges_names_its_include() {
	png_site
	run 0 annotate docs -o ../out
	assert_contains '+ src/main.c:2 -&gt; src/b.h' "$(grep 'href="b_8h.html"' ../out/docs/main_8c.html | grep '<area')"
}

test_an_area_that_the_map_lacks_gets_no_author() {
	png_site
	sed -i '/<area/s/b_8h/other_8h/' docs/main_8c.html
	commit edited
	run 0 annotate -o ../out docs
	assert_lacks data-blame "$(grep '<area.*other_8h' ../out/docs/main_8c.html)"
	assert_contains data-blame "$(grep '<area.*a_8h' ../out/docs/main_8c.html)"
}

test_a_home_page_is_never_replaced() {
	three_regenerations
	run 0 annotate -o ../out docs
	write index.html '<p>Welcome</p>'
	commit home
	run 0 annotate -o ../out docs
	assert_contains 'Open ../out/graphblame-index.html' "$out"
	assert_contains 'href="../graphblame-index.html"' "$(<"../out/$CIRCLE.svg.html")"
	run 0 annotate -o ../out docs
	cp -R ../out/. .
	assert_equal '<p>Welcome</p>' "$(<index.html)"
}

run_tests

#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

samples=$SOURCE_DIR/tests/data/doxygen
circle=$samples/1.18.0/v1/_circle_8h__incl

test_edges_run_from_the_dependant_in_every_kind() {
	assert_output textconv "$circle.svg" <<-'END'
		includes graph of core/Circle.h
		Shape.h -> core/config.h
		Shape.h -> log.h
		core/Circle.h -> Shape.h
		core/config.h -> <cstddef>
		log.h -> <cstdio>
	END
	assert_output textconv "$samples/1.9.1/v1/_circle_8h__dep__incl.svg" <<-'END'
		included-by graph of core/Circle.h
		app/main.cpp -> core/Circle.h
	END
	assert_output textconv "$samples/1.9.4/v1/class_circle__coll__graph.svg" <<-'END'
		collaboration graph of Circle
		Circle -> Shape (base)
		Shape -> Point (member)
	END
	assert_output textconv "$samples/1.18.0/v1/class_shape__inherit__graph.map" <<-'END'
		inheritance graph of Shape
		Circle -> Shape (base)
	END
	assert_output textconv "$samples"/1.9.4/v1/log_8h_a*_icgraph.svg <<-'END'
		caller graph of log_value
		main -> report
		report -> log_value
	END
	assert_output textconv "$samples"/1.9.4/v1/dir_4b52*_dep.svg <<-'END'
		directory graph of core/graph
		core/graph -> core/graph/detail (1)
	END
}

test_versions_and_interactive_forms_give_one_text() {
	local name version
	for name in main_8cpp__incl core_2config_8h__dep__incl class_circle__coll__graph; do
		for version in 1.9.1 1.18.0 1.13.2-interactive; do
			assert_equal "$(graphblame textconv "$samples/1.9.4/v1/$name.svg")" \
				"$(graphblame textconv "$samples/$version/v1/$name.svg")"
		done
	done
}

test_truncated_nodes_are_marked() {
	run 0 textconv "$samples/1.9.4-truncated/v1/main_8cpp__incl.svg"
	assert_contains $'\nCircle.h (truncated)\n' "$out"
}

test_resaved_files_read_like_the_clean_one() {
	local extension variant name
	for extension in svg map; do
		name=_circle_8h__incl.$extension
		mkdir -p bom crlf utf16 indented minified
		{ printf '\xef\xbb\xbf' && cat "$circle.$extension"; } >"bom/$name"
		sed 's/$/\r/' "$circle.$extension" >"crlf/$name"
		sed 's/UTF-8/UTF-16/' "$circle.$extension" | iconv -f UTF-8 -t UTF-16 >"utf16/$name"
		sed -E 's/^/    /; s,>([^<]+)</(text|title)>,>\n      \1\n    </\2>,' "$circle.$extension" >"indented/$name"
		tr '\n' ' ' <"$circle.$extension" | sed 's/> *</></g' >"minified/$name"
		for variant in bom crlf utf16 indented minified; do
			assert_equal "$(graphblame textconv "$circle.$extension")" "$(graphblame textconv "$variant/$name")"
		done
	done
}

test_dot_text_reads_as_graphviz_draws_it() {
	cat >tool.dot <<-'END'
		/* A foreign graph. */
		digraph "my " + "tool" {
			node0 [label="lib\"core\""]; node1 [label=<<b>app</b>>]
			node1:e -> node0 -> { "a->b" "c:d" }
			subgraph cluster_x { label = X; alone }
			"a->b" -> end [label=go, dir=forward]
		}
	END
	assert_output textconv tool.dot <<-'END'
		graph my tool
		a->b -> end (go)
		alone
		app -> lib"core"
		lib"core" -> a->b
		lib"core" -> c:d
	END
	local expected=$out
	dot -Tsvg tool.dot >tool.svg
	run 0 textconv tool.svg
	assert_equal "$expected" "$out"
}

# assert_passes FILE [WARNING]
assert_passes() {
	graphblame textconv "$1" 2>warning | cmp - "$1"
	if (($# > 1)); then assert_contains "$2" "$(<warning)"; else assert_equal "" "$(<warning)"; fi
}

test_other_files_pass_through() {
	printf 'a\0b\033' >data.bin
	write icon.svg '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0"/></svg>'
	write app.js.map '{"version":3,"mappings":""}'
	write empty.map
	for file in data.bin icon.svg app.js.map empty.map; do assert_passes "$file"; done
	head -c 900 "$circle.svg" >cut.svg
	assert_passes cut.svg 'cut off'
	assert_refused 'missing.svg' textconv missing.svg
	assert_refused 'one file' textconv
}

test_limits_are_named() {
	{ echo '<svg>' && printf '<g>%.0s' {1..300}; } >deep.svg
	assert_passes deep.svg 'limit of 200'
	{ echo 'digraph' && printf '{%.0s' {1..300}; } >deep.dot
	assert_passes deep.dot 'limit of 200'
	echo "<svg $(printf 'a%d="" ' {1..1100})/>" >crowded.svg
	assert_passes crowded.svg 'limit of 1000 attributes'
	echo "digraph { { $(echo a{1..1100}) } -> { $(echo b{1..1100}) } }" >dense.dot
	assert_passes dense.dot 'limit of 1000000'
}

test_no_dtd_or_entity_is_loaded() {
	write outside.txt 'outside'
	write outside.dtd '<!ENTITY name "outside">'
	write entity.map '<!DOCTYPE map [<!ENTITY name SYSTEM "outside.txt">]>' '<map id="a">&name;</map>'
	write dtd.map '<!DOCTYPE map SYSTEM "outside.dtd">' '<map id="&name;"/>'
	assert_passes entity.map 'entity'
	assert_passes dtd.map 'entity'
}

test_git_diff_shows_only_real_changes() {
	new_repo .
	printf '%s diff=graphblame\n' '*.svg' '*.map' '*.dot' >.gitattributes
	git config diff.graphblame.textconv "'$GRAPHBLAME' textconv"
	cp "$samples"/1.9.4/v1/{_circle_8h__incl,class_circle__coll__graph,dir_d42*}.svg .
	commit 'Generate'
	cp "$samples"/1.18.0/v1/{_circle_8h__incl,class_circle__coll__graph,dir_d42*}.svg .
	assert_contains '3 files changed' "$(git diff --shortstat)"
	assert_equal "" "$(git diff)"
	echo '' >>_circle_8h__incl.svg
	sed -i 's/>cstdio</>cstdlib</' _circle_8h__incl.svg
	commit 'Regenerate'
	assert_equal $'-log.h -> <cstdio>\n+log.h -> <cstdlib>' "$(git log -p -1 | grep '^[-+][^-+]')"
}

run_tests

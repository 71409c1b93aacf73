#!/usr/bin/env bash
# Each translation unit reaches what its own flags bring in, in every command.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# heavy.cc gets impl.h through lib.h. light.cc reads lib.h too, and does not.
make_project() {
	new_repo .
	write lib.h '#ifdef INLINE_ALL' '#include "impl.h"' '#endif'
	write impl.h '#include <regex>' "// $(printf '%01000d' 0)"
	write light.cc '#include "lib.h"'
	write heavy.cc '#include "lib.h"'
	commit start
	cat >"$TEST_TMP/compile_commands.json" <<-EOF
		[{"directory": "$PWD", "file": "light.cc", "command": "g++ -c light.cc"},
		 {"directory": "$PWD", "file": "heavy.cc", "command": "g++ -DINLINE_ALL -c heavy.cc"}]
	EOF
	built=(--compile-commands "$TEST_TMP")
}

test_a_graph_has_only_its_units_edges() {
	make_project
	assert_json '["lib.h"]' '[.edges[].to]' graph "${built[@]}" -- light.cc
	assert_json '["<regex>","impl.h","lib.h"]' '[.edges[].to] | sort' graph "${built[@]}" -- heavy.cc
	assert_json '["heavy.cc","lib.h"]' '[.edges[].from] | sort' graph --kind included-by \
		"${built[@]}" -- impl.h
	assert_json 4 '.edges | length' graph "${built[@]}"
}

test_a_route_is_the_units_own() {
	make_project
	assert_json false .reachable why light.cc impl.h "${built[@]}"
	assert_json '["heavy.cc"]' '[.routes[][0].from]' why '*.cc' impl.h "${built[@]}"
	write light.cc '#define INLINE_ALL' '#include "lib.h"'
	commit inline
	assert_json "$(git rev-parse HEAD)" .since why light.cc impl.h "${built[@]}"
	assert_json "$(git rev-parse HEAD~)" .since why heavy.cc impl.h "${built[@]}"
}

test_a_unit_skips_edges_all_along_a_chain() {
	local i
	make_project
	write lib.h '#pragma once' '#include "0.h"'
	for ((i = 0; i < 600; i++)); do
		printf '#pragma once\n#include "%d.h"\n#ifdef INLINE_ALL\n#include "impl.h"\n#endif\n' $((i + 1)) >$i.h
	done
	write impl.h '#pragma once'
	write 600.h '#pragma once'
	commit chain
	write 600.h '#pragma once' '#ifdef INLINE_ALL' '#include "impl.h"' '#endif'
	commit longer
	write 600.h '#pragma once' '#include "impl.h"'
	commit always
	assert_json false .reachable why light.cc impl.h HEAD~ "${built[@]}"
	assert_json "$(git rev-parse HEAD)" .since why light.cc impl.h "${built[@]}"
}

test_rules_hold_each_unit_to_its_own_reach() {
	make_project
	write .graphblame '[rule "no-regex"]' 'from = *.cc' 'forbid = <regex>' 'transitive = true' \
		'[rule "small"]' 'from = *.cc' 'maxReach = 1'
	commit rules
	run 1 check "${built[@]}"
	assert_contains heavy.cc "$out"
	assert_lacks light.cc "$out"
}

# Every point of the trend must be what the compiler reads at that commit.
test_costs_are_those_of_the_compiler_through_history() {
	local step file expected=() files=(a.h b.h c.h d.h light.cc heavy.cc)
	make_project
	RANDOM=7
	for ((step = 0; step < 40; step++)); do
		for file in "${files[@]}"; do
			((step == 0 || RANDOM % 5 == 0)) || continue
			write "$file" '#pragma once' "$( ((RANDOM % 4)) || echo '#define LOCAL')" \
				"#include \"${files[RANDOM % 4]}\"" '#ifdef INLINE_ALL' \
				"#include \"${files[RANDOM % 4]}\"" '#elif defined LOCAL' '#include "impl.h"' '#endif' \
				"// $file $step $(printf '%0*d' $((RANDOM % 90 + 1)) 0)"
		done
		write step.txt "$step"
		commit "step $step"
		expected+=("$(git rev-parse HEAD) $({
			g++ -w -MM light.cc | tr ' ' '\n' | sort -u
			g++ -w -MM -DINLINE_ALL heavy.cc | tr ' ' '\n' | sort -u
		} | grep -E '\.(h|cc)$' | xargs cat | wc -c)")
	done
	run 0 drift --format json "${built[@]}" HEAD~40..HEAD
	out=$(jq -r '.trend[1:][] | "\(.commit) \(.bytes)"' <<<"$out")
	(($(wc -l <<<"$out") > 20)) || fail "too few points: $out"
	assert_equal '' "$(grep -vxFf <(printf '%s\n' "${expected[@]}") <<<"$out" || true)"
}

test_only_the_units_of_the_database_count() {
	make_project
	write part.cc 'int part;'
	write light.cc '#include "part.cc"'
	commit part
	assert_json 2 '.trend[-1].sources' drift "${built[@]}"
}

test_a_jump_counts_the_units_that_take_it() {
	local lists='[.jumps[], .headers[] | "\(.file) \(.after - .before) \(.sources)"]'
	make_project
	write top.h '#include "lib.h"'
	write light.cc '#include "top.h"' '#include "more.h"'
	write heavy.cc '#include "top.h"'
	write more.h 'int more;'
	commit top
	write lib.h '#ifdef INLINE_ALL' '#include "impl.h"' '#include "more.h"' '#endif'
	commit more
	assert_json '["lib.h 1 1","lib.h 1 1","top.h 1 1"]' "$lists" drift "${built[@]}" HEAD~..HEAD
	git mv top.h roof.h
	sed -i.old s/top.h/roof.h/ light.cc heavy.cc
	rm ./*.old
	commit rename
	assert_json '["lib.h 1 1","lib.h 1 1","roof.h 1 1"]' "$lists" drift "${built[@]}" HEAD~2..HEAD
	write lib.h 'int lib;'
	commit less
	assert_json '["lib.h -2 1","lib.h -2 1","roof.h -2 1"]' "$lists" drift "${built[@]}" HEAD~..HEAD
}

test_a_macro_makes_a_unit_jump() {
	local jumps='[.jumps[] | "\(.file) \(.cost) \(.change) \(.include.to)"]'
	make_project
	write light.cc '#define INLINE_ALL' '#include "lib.h"'
	commit on
	write light.cc '#include "lib.h"'
	commit off
	assert_json '["light.cc 1 kept lib.h","light.cc -1 kept lib.h"]' "$jumps" drift "${built[@]}"
}

test_an_import_brings_what_the_modules_own_flags_do() {
	make_project
	write inner.cppm 'module;' '#include "lib.h"' 'export module inner;'
	write outer.cppm 'export module outer;' 'export import inner;'
	write light.cc 'import outer;'
	commit modules
	jq '. + [.[0] | (.file = ("inner.cppm", "outer.cppm")) | .command = "g++ -c " + .file]' \
		"$TEST_TMP/compile_commands.json" >"$TEST_TMP/more.json"
	mv "$TEST_TMP/more.json" "$TEST_TMP/compile_commands.json"
	assert_json false .reachable why light.cc impl.h "${built[@]}"
	write light.cc '#include "lib.h"' 'import outer;'
	commit both
	write inner.cppm 'module;' '#define INLINE_ALL' '#include "lib.h"' 'export module inner;'
	commit inline
	write notes.txt later
	commit later
	assert_json "$(git rev-parse HEAD~)" .since why light.cc impl.h "${built[@]}"
	git revert --no-edit HEAD~ >/dev/null
	assert_json '[-1,-1,-1,1,1,1]' '[.jumps[].cost] | sort' drift "${built[@]}" HEAD~3..HEAD
}

test_each_tree_has_its_roots_own_edges() {
	local expected
	make_project
	write top.h '#include "lib.h"' '#include "same.h"'
	write same.h '#include <vector>'
	write light.cc '#include "top.h"'
	write heavy.cc '#include "top.h"'
	commit top
	expected='heavy.cc top.h lib.h impl.h <regex> same.h <vector> light.cc top.h lib.h same.h above'
	run 0 graph "${built[@]}" -- heavy.cc light.cc
	assert_equal "$expected" "$(grep -oE '[a-z]+\.(h|cc)|<[a-z]+>|above' <<<"$out" | xargs)"
	run 0 graph "${built[@]}"
	assert_equal "$expected" "$(grep -oE '[a-z]+\.(h|cc)|<[a-z]+>|above' <<<"$out" | xargs)"
}

run_tests

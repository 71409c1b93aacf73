#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Four units read common.h.
small_project() {
	new_repo .
	write common.h '#pragma once' 'int common;'
	write tiny.h 'int tiny;'
	for unit in a b c d; do write "$unit.cc" '#include "common.h"' "int $unit;"; done
	commit Start
	git tag base
}

# The built-in profile is GCC 12's.
use_this_compiler() {
	[[ $(g++ -dumpversion) != 12* ]] || return 0
	run 0 calibrate --compiler g++ -o toolchain.json
	git config -f .graphblame sources.toolchain toolchain.json
}

random_source() {
	local name=$1 first_header=$2 line
	local outside=(string vector map memory algorithm cstdint cstdio functional mutex sstream chrono unistd.h)
	for ((line = RANDOM % 40; line >= 0; line--)); do
		case $((RANDOM % 12)) in
		0) echo "#include <${outside[RANDOM % ${#outside[@]}]}>" ;;
		1 | 2) ((first_header >= 20)) || echo "#include \"h$((first_header + RANDOM % (20 - first_header))).h\"" ;;
		3) printf '/* a comment\n   of two lines */ int %s_%s; // and one more\n' "$name" "$line" ;;
		4) printf '#ifdef _WIN32\n#include <regex>\nint windows;\n#else\nint %s_%s;\n#endif\n' "$name" "$line" ;;
		5) printf '#define %s_%s(x) \\\n\t((x) + 1) /* never\n used */\n' "${name^^}" "$line" ;;
		*) echo "const char *${name}_$line(int count, char mark = '\"') { return \"a /* b */ c\"; }" ;;
		esac
	done
}

test_weights_agree_with_the_compiler_on_random_projects() {
	local seed number
	for seed in 1 2 3; do
		RANDOM=$seed
		new_repo "$TEST_TMP/project$seed"
		for number in {0..19}; do
			echo '#pragma once' >"h$number.h"
			random_source "h$number" $((number + 1)) >>"h$number.h"
		done
		for number in {0..7}; do random_source "u$number" 0 >"u$number.cc"; done
		use_this_compiler
		commit Start
		out=$(GRAPHBLAME=$GRAPHBLAME "$SOURCE_DIR/scripts/compare-compiler" . 'cc$')
		jq -e '.units == 8 and .worst_percent < 2 and (.total_percent | fabs) < 1' <<<"$out" >/dev/null ||
			fail "seed $seed: $out"
	done
}

test_own_code_is_counted_to_the_byte_in_each_language() {
	new_repo .
	write both.h '#ifndef BOTH_H' '#define BOTH_H' '#ifdef __cplusplus' 'extern "C" {' '#endif' \
		'int /* no */ both; // no' '#if 0' 'int dead;' '#elif defined __APPLE__' 'int apple;' '#else' \
		'int alive;' '#endif' '#ifdef __cplusplus' '}' '#endif' '#endif'
	write a.c '#include "both.h"' "#define SPLICED \\" '	value' 'char *s = "// not a comment";'
	printf '#include "both.h"\r\nauto r = R"(\r\n#include <map>\r\n)"; int n = 1'\''000; /* x */' >b.cc
	commit Start
	assert_json "$(gcc -E -P a.c | tr -d '[:space:]' | wc -c) $(g++ -E -P b.cc | tr -d '[:space:]' | wc -c)" \
		'.units | sort_by(.file) | map(.weight) | join(" ")' drift
}

test_an_outside_header_is_the_heaviest_step() {
	small_project
	echo '#include <regex>' >>common.h
	commit Costly
	echo '#include "tiny.h"' >>a.cc
	commit Harmless
	assert_json "[\"$(git rev-parse HEAD~)\",\"common.h\",3,\"<regex>\",true] [8,\"tiny.h\"]" \
		'[(.steps[0] | [.commit, .include.from, .include.line, .include.to, .weight == .existing]),
			(.steps[1] | [.weight, .include.to])] | map(tojson) | join(" ")' drift
	assert_json '["<regex>",0,true]' '.edges | map(select(.from == "common.h"))[0] | [.to, .bytes, .weight > 4 * 500000]' drift
	run 0 drift --section jumps
	assert_equal Costly "$(grep -Eo 'Harmless|Costly' <<<"$out" | head -n 1)"
}

test_what_units_read_already_is_no_step() {
	small_project
	write heavy.h '#pragma once' '#include <string>'
	sed -i '1i #include "heavy.h"' ./?.cc
	commit Heavy
	echo '#include "heavy.h"' >>common.h
	commit 'Another route'
	echo '// only a comment' >>common.h
	commit Comment
	git mv common.h renamed.h
	sed -i s/common.h/renamed.h/ ./?.cc
	commit Rename
	assert_json '[]' .steps drift HEAD~3..
}

test_steps_add_up_and_tell_new_units_from_old() {
	small_project
	write e.cc '#include <vector>' 'int e;'
	echo 'int more;' >>common.h
	commit 'A new unit'
	git rm -q a.cc
	commit 'One unit fewer'
	assert_json true '(.steps | map(.weight) | add) == .trend[-1].weight - .trend[0].weight and
		(.units | map(.weight) | add) == .trend[-1].weight' drift
	assert_equal '[32,1,"<vector>"] [-23,0,1]' "$(jq -r '[(.steps[0] | [.existing, .units_added, .include.to]),
		(.steps[1] | [.weight, .existing, .units_removed])] | map(tojson) | join(" ")' <<<"$out")"
}

test_growth_of_code_names_the_file_and_no_include() {
	small_project
	seq 100 | sed 's/.*/int value&;/' >>common.h
	echo '#include "tiny.h"' >>a.cc
	commit Grow
	assert_json '[null,"common.h"]' '.steps[0] | [.include, .edited]' drift
	run 0 drift
	assert_contains 'all on existing units; common.h grew' "$out"
}

test_a_swap_for_an_unweighed_header_is_told() {
	small_project
	echo '#include <regex>' >>common.h
	commit Standard
	sed -i 's|<regex>|<elsewhere/regex.hpp>|' common.h
	commit Swap
	assert_json '[["<elsewhere/regex.hpp>"],["<elsewhere/regex.hpp>"],"<regex>"]' \
		'[.unweighed, .steps[-1].unweighed_gained, .steps[-1].include.to]' drift
	run 0 drift
	assert_contains 'More files now read the unweighed <elsewhere/regex.hpp>.' "$out"
	assert_contains 'Unweighed: <elsewhere/regex.hpp>' "$out"
	run 0 diff HEAD HEAD~
	assert_contains 'Fewer files now read the unweighed <elsewhere/regex.hpp>.' "$out"
}

test_an_unreadable_file_is_not_said_to_lose_an_include() {
	small_project
	echo '#include <regex>' >>common.h
	commit Standard
	printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 12\n' 1 >common.h
	commit Pointer
	assert_json '[null,null,"common.h"]' '.steps[0] | [.include, .edited, .unknown]' drift 'HEAD^!'
	run 0 diff HEAD HEAD~
	assert_contains 'common.h cannot be read on one side' "$out"
	assert_lacks 'now includes' "$out"
	git revert -n HEAD
	write .graphblame '[rule "light"]' 'maxWeightGrowth = 2%'
	run 0 check --staged
	assert_contains "common.h: warning: adds most to the project's weight" "$out"
}

test_fewer_readers_of_an_unweighed_header_are_no_removal() {
	small_project
	echo '#include <elsewhere.h>' >>common.h
	write gone.cc '#include "common.h"'
	commit Elsewhere
	echo '#include <regex>' >>common.h
	rm gone.cc
	commit Heavier
	run 0 drift 'HEAD^!'
	assert_contains 'Fewer files now read the unweighed <elsewhere.h>.' "$out"
	git revert -n HEAD
	commit Lighter
	run 0 drift 'HEAD^!'
	assert_contains 'Commits that saved most (shares are of the weight at the end)' "$out"
	write new.cc '#include <map>'
	commit New
	run 0 drift 'HEAD^!'
	assert_contains 'none on existing units, 1 unit added; new.cc:1' "$out"
}

test_a_chain_is_one_entry() {
	small_project
	echo '#include "first.h"' >>common.h
	write first.h '#include "second.h"' 'int first;'
	write second.h '#include <map>' 'int second;'
	write e.cc '#include <map>'
	commit Chain
	run 0 drift --section edges --top 0
	assert_contains 'common.h:3 -> first.h:1 -> second.h:1 -> <map>' "$out"
	assert_equal 1 "$(grep -c 'second.h:1 ->' <<<"$out")"
	assert_json '["first.h","second.h"]' '[.edges[] | select(.continues_chain).from]' drift
}

test_the_summary_of_a_range_reads_no_older_history() {
	small_project
	echo '#include <map>' >>common.h
	write gone.h 'int gone;'
	commit Old
	git rm -q gone.h
	commit Gone
	commit Base
	echo '#include <regex>' >>a.cc
	commit New
	rm -f ".git/objects/$(git rev-parse HEAD~3:gone.h | sed 's|..|&/|')"
	run 0 drift HEAD~..
	assert_contains 'in 4 units, since before this range' "$out"
	assert_contains "in 1 unit, since $(short HEAD)" "$out"
}

test_an_include_weighs_what_removing_it_saves() {
	small_project
	printf '#include <string>\n#include <algorithm>\n' >>common.h
	commit Both
	run 0 drift --format json
	local cost
	cost=$(jq '.edges[] | select(.to == "<algorithm>").weight' <<<"$out")
	sed -i /algorithm/d common.h
	assert_json "$cost" '.weight.old - .weight.new' diff
	run 0 diff
	assert_contains "The project's weight fell " "$out"
	assert_contains 'common.h:4 no longer includes <algorithm>.' "$out"
	assert_contains '- <algorithm>  (saves most weight)' "$out"
	# shellcheck disable=SC2016
	{ run 0 diff --format markdown && assert_contains '`common.h:4` no longer includes `<algorithm>`' "$out"; }
	assert_contains '(saves most weight)' "$out"
}

test_rebuild_cost_follows_a_header_through_its_rename() {
	small_project
	echo '// one' >>common.h
	commit One
	git mv common.h base.h
	sed -i s/common.h/base.h/ ./?.cc
	commit Rename
	echo 'int x;' >>base.h
	echo '// unused' >>tiny.h
	commit Two
	assert_json '[{"file":"base.h","changes":2,"weight":140},{"file":"tiny.h","changes":1,"weight":0}]' .rebuilds drift
}

test_included_by_ends_with_what_a_change_rebuilds() {
	small_project
	write middle.h '#include "tiny.h"'
	echo '#include "middle.h"' | tee -a a.cc >>c.cc
	commit Middle
	run 0 graph --kind included-by --depth 1 -- tiny.h
	assert_equal 'A change would rebuild 2 units of 4, with a weight of 46 B (61%); --units lists them.' "${out##*$'\n'}"
	assert_output graph --kind included-by --units -- tiny.h <<<$'a.cc\nc.cc'
	assert_json '[46,["a.cc","c.cc"]]' '[.weight, [.units[].file]]' graph --units -- tiny.h
	assert_refused --units graph --units
	assert_refused --units graph --units --format dot -- tiny.h
}

test_paths_pick_units_or_else_headers() {
	small_project
	echo 'int more;' >>common.h
	commit More
	assert_json '[["a.cc"],8]' '[[.units[].file], .steps[0].weight]' drift -- a.cc
	assert_json '[["common.h"],8,true]' '[[.units[].file], .steps[0].weight, .weighs_headers]' drift -- common.h
}

test_dates_cut_the_line_and_the_verdict_covers_a_year() {
	small_project
	local year
	for year in 2025 2026 2027; do
		echo "int y$year;" >>common.h
		git add -A
		GIT_AUTHOR_DATE=$year-06-01T12:00:00Z GIT_COMMITTER_DATE=$year-06-01T12:00:00Z \
			git -c user.name=Ada -c user.email=ada@example.org commit -qm "In $year"
	done
	run 0 drift
	assert_equal 'In the year to 2027-06-01, the weight rose 36 B (27%) to 168 B.' "${out%%$'\n'*}"
	assert_json "[\"$(git rev-parse HEAD~2)\",\"$(git rev-parse HEAD~)\",1]" '[.base, .tip, (.steps | length)]' \
		drift --since 2026-01-01 --until 2026-12-31
	assert_json '[1,[]]' '[(.trend | length), .steps]' drift --since 2030
	run 0 drift --since 2030
	assert_contains 'The range holds no commit, so the weight stayed at 168 B.' "$out"
	assert_refused 'as old as' drift --until 1999
	assert_refused 'takes a date' drift --since someday
}

test_the_text_fits_a_screen() {
	small_project
	local header previous=none
	for header in regex map set list deque thread random future locale bitset; do
		write "$header.h" "#include <$header>" "#include <other/$header.h>" '#include "common.h"'
		sed -i "/$previous.h/d" common.h
		echo "#include \"$header.h\"" >>common.h
		commit "A subject that goes on and on, as subjects do when they say all about $header at once"
		previous=$header
	done
	run 0 drift
	(($(wc -l <<<"$out") <= 42 && $(wc -L <<<"$out") <= 110)) || fail "$out"
}

run_tests

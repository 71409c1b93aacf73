#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# hub.h, which two units include, gains heavy.h and its two parts; later a cycle is closed.
growing_project() {
	new_repo .
	write a.c '#include "lib/hub.h"'
	write b.c '#include "lib/hub.h"' '#include <stdio.h>'
	write c.c '#include "lib/heavy.h"'
	write lib/hub.h '#include "small.h"' 'int the_hub_of_it_all(void);' 'int and_a_second_one(void);'
	write lib/small.h 'int small;'
	write lib/other.h 'int other;'
	write lib/heavy.h '#pragma once' '#include "one.h"' '#include "two.h"'
	write lib/one.h 'int one;'
	write lib/two.h 'int two;'
	commit Start
	git tag v1
	printf '#include "other.h"\n#include "heavy.h"\n' >>lib/hub.h
	commit 'Grow the hub' 'Bo Builder'
	write README
	commit 'Change no source'
	echo '#include "heavy.h"' >>lib/two.h
	commit 'Close a cycle' 'Di Dev'
	git tag v2
	write c.c '#include "lib/one.h"'
	commit 'Slim c'
}

id_of() {
	git rev-parse "$1"
}

test_text() {
	growing_project
	assert_output drift -n 1 <<EOT
From 2024-01-02 to 2024-01-06, the weight rose 39 B (0.4%) to 10.5 kB.
The mean weight of a unit rose 13 B (0.4%) to 3.5 kB; 3 units.

Commits that added most (shares are of the weight at the end)
     +46 B    0.4%  6b284ef1 2024-01-03 Bo Builder: Grow the hub
            all on existing units; lib/hub.h:5 now includes lib/heavy.h (61% of it)

Commits that saved most
      -7 B   0.07%  b16b71e7 2024-01-06 Ada Author: Slim c
            all on existing units; c.c:1 no longer includes lib/heavy.h

Costliest includes now, 1 of 9 (weight that comes only through each)
   10.3 kB     98%  b.c:2 -> <stdio.h>
            in 1 unit, since 81a15bc8 2024-01-02 Ada Author: Start
            can go: saves 10.3 kB

Costliest headers to change, 1 of 2 (weight that their changes had recompiled)
   10.5 kB  lib/two.h, in 1 change

Heaviest units, 1 of 3
   10.4 kB  b.c

Headers that reach more files, 1 of 2 (than at the start, or when they were added)
        +4  lib/hub.h (1 -> 5, in 2 units)

Cycles now
  2 files, closed by ac808990 2024-01-05 Di Dev: Close a cycle
    lib/two.h:2 -> lib/heavy.h
    lib/heavy.h:3 -> lib/two.h

Trend, 2 of 4
  commit   date          files    units    edges   cycles   weight
  81a15bc8 2024-01-02        9        3        7        0  10.4 kB  v1
  b16b71e7 2024-01-06        9        3       10        1  10.5 kB

Weight is the preprocessed bytes, estimated for GCC 12.2.0, x86_64-linux-gnu, C17 and C++17.
EOT
}

test_jumps_are_ranked_by_growth_times_units() {
	growing_project
	assert_json '["lib/hub.h",1,5,2,"added","lib/heavy.h",5]
["lib/two.h",0,2,3,"added","lib/heavy.h",2]
["c.c",3,1,1,"removed","lib/heavy.h",1]' \
		'.jumps[] | [.file, .before, .after, .sources, .change, .include.to, .include.line]' drift
	assert_equal "$(id_of HEAD~3)" "$(jq -r '.jumps[0].commit' <<<"$out")"
}

test_bytes_and_reach_agree_with_gcc() {
	growing_project
	local read_files
	mapfile -t read_files < <(for unit in *.c; do gcc -MM "$unit" | tr ' ' '\n' | grep '\.[ch]$' | sort -u; done)
	assert_json "$(cat "${read_files[@]}" | wc -c)" '.trend[-1].bytes' drift
	assert_equal "$(gcc -MM a.c | grep -o '\.h' | tail -n +2 | wc -l)" \
		"$(jq '.headers[] | select(.file == "lib/hub.h") | .after' <<<"$out")"
}

test_an_edge_costs_what_removing_it_saves() {
	growing_project
	run 0 drift --format json
	local before cost
	before=$(jq '.trend[-1].bytes' <<<"$out")
	cost=$(jq '.edges[] | select(.from == "lib/hub.h" and .to == "lib/heavy.h") | .bytes' <<<"$out")
	sed -i 's|#include "heavy.h"|//nclude "heavy.h"|' lib/hub.h
	commit 'Drop it, keeping the size'
	assert_json "$((before - cost))" '.trend[-1].bytes' drift
}

test_a_range_starts_from_its_base_and_cycles_keep_their_older_commit() {
	growing_project
	assert_json "[\"$(id_of v2)\",2,[\"c.c\"],[],\"$(id_of v2)\"]" \
		'[.base, (.trend | length), [.jumps[].file], .headers, .cycles[0].commit]' drift v2..
	assert_json '[1,[]]' '[(.trend | length), .jumps]' drift HEAD..HEAD
	run 0 drift v2..
	assert_contains 'No cycle was closed in this range (1 older;' "$out"
	run 0 drift v1..
	assert_contains "Cycles closed in this range
  2 files, closed by $(short v2)" "$out"
}

test_a_move_is_no_jump_and_a_path_follows_its_file() {
	growing_project
	git mv lib core
	sed -i 's|lib/|core/|' ./*.c
	commit Move
	assert_json '[]' '.jumps' drift HEAD~1..
	assert_json '[["lib/hub.h"],[["core/hub.h",1,5]],1]' \
		'[[.jumps[].file], [.headers[] | [.file, .before, .after]], .trend[0].files]' drift -- core/hub.h
}

test_a_merge_carries_the_jump_and_the_branch_closed_the_cycle() {
	new_repo .
	write main.c '#include "a.h"'
	write a.h
	write b.h '#include "a.h"' 'int b;'
	commit Start
	git switch -qc topic
	write a.h '#include "b.h"'
	commit Close
	git switch -q main
	merge topic
	assert_json "[\"$(id_of HEAD)\",\"$(id_of topic)\",\"$(id_of topic)\",\"a.h\"]" \
		'[.jumps[0].commit, .jumps[0].include.commit, .cycles[0].commit, .cycles[0].loop[0].from]' drift
	run 0 drift
	assert_contains "merged in $(git rev-parse --short=8 HEAD)" "$out"
}

test_growth_through_a_kept_include_is_said_to_be_so() {
	growing_project
	echo '#include <stdlib.h>' >>c.c
	echo '#include "small.h"' >>lib/one.h
	commit Both
	assert_json '["kept","lib/one.h"]' '.jumps[] | select(.file == "c.c") | [.change, .include.to]' drift HEAD~1..
}

test_a_release_on_a_branch_stands_at_its_fork() {
	growing_project
	git switch -qc stable v1
	git merge -q --ff-only main~2
	commit Fix
	git tag v1.1
	git switch -q main
	assert_json '["v1","v2"]' '[.trend[].release | values]' drift
	commit Later
	assert_json "v1 exact $(id_of v1)
v1.1 fork $(id_of main~3)
v2 exact $(id_of v2)" '.trend[] | select(.release) | "\(.release) \(.placement) \(.commit)"' drift
}

test_a_release_from_an_older_commit_keeps_its_version_order() {
	new_repo .
	write a.c
	commit First
	git tag v1.0.0
	commit Second
	git tag v1.0.1
	git switch -qc stable v1.0.0
	commit Fix
	git tag v1.0.2
	git switch -q main
	commit Third
	assert_json '["v1.0.0","v1.0.1","v1.0.2"]' '[.trend[].release | values]' drift
}

test_releases_of_another_history_stand_at_their_dates() {
	new_repo .
	write a.c
	commit First
	git switch -q --orphan exports
	write a.c
	commit Export
	git tag v1
	git switch -q --orphan website
	write index.html
	commit 'Another project'
	git tag w
	git switch -q main
	commit Between
	commit Second
	assert_json "[\"v1\",\"date\",\"$(id_of main~2)\"]" \
		'.trend[] | select(.release) | [.release, .placement, .commit]' drift
}

test_a_thinned_trend_keeps_its_releases() {
	growing_project
	git tag v3
	for size in {1..6}; do
		echo "int more$size;" >>a.c
		commit More
	done
	run 0 drift --section trend --top 3
	assert_contains 'Trend, 6 of 10' "$out"
	assert_equal 6 "$(grep -cE '^  [0-9a-f]{8} ' <<<"$out")"
	assert_equal 'v1 v2 v3' "$(grep -o 'v[0-9]$' <<<"$out" | xargs)"
}

test_csv_cells_are_not_formulas() {
	new_repo .
	write main.c '#include "=1+1.h"'
	write '=1+1.h'
	write '@a,b.h'
	commit Start
	write '=1+1.h' '#include "@a,b.h"'
	commit '-2+3 "quoted"' '+Eve'
	assert_output drift --format csv --section jumps <<EOT
section,rank,commit,date,author,subject,boundary,file,line,include,change,origin,before,after,sources,relation,guessed
jumps,1,$(id_of HEAD),2024-01-03T11:00:00+01:00,'+Eve,"'-2+3 ""quoted""",,'=1+1.h,1,"'@a,b.h",added,$(id_of HEAD),0,1,1,,
EOT
}

test_csv_has_what_json_has() {
	growing_project
	run 0 drift -o all.csv
	assert_json "$(($(wc -l <all.csv) - 1))" '[.trend, .jumps, .headers, .edges, .cycles[].loop, .steps, .rebuilds, .units] | map(length) | add' drift
	assert_equal 30 "$(awk -F, '{ print NF }' all.csv | sort -u)"
}

test_a_shallow_boundary_is_a_start_and_no_jump() {
	growing_project
	git clone -q --depth 2 "file://$PWD" "$TEST_TMP/shallow"
	cd "$TEST_TMP/shallow" || return
	assert_json '[["c.c"],true]' '[[.jumps[].file], .commits[.cycles[0].commit].boundary]' drift
	run 0 drift
	assert_contains 'closed by' "$(grep 'or older' <<<"$out")"
	run 0 drift --format csv --section cycles
	assert_contains ',true,' "$out"
}

test_no_sources_and_bad_input() {
	new_repo .
	write README
	commit Start
	run 0 drift
	assert_contains 'No C or C++ files' "$out"
	assert_refused "'missing'" drift -- missing
	assert_refused nonsense drift nonsense..HEAD
	assert_refused many drift --top many
	assert_refused other drift --section other
}

test_a_backward_range_is_pointed_out() {
	growing_project
	run 0 drift v2..v1
	assert_contains 'the older revision goes first' "$err"
	run 0 drift v1..v2
	assert_equal '' "$err"
}

test_a_section_alone_says_what_all_say() {
	local range section all words
	"$SOURCE_DIR/testrepos/monorepo.sh" . 60 120
	# One commit far later makes the verdict that of a year.
	git update-ref HEAD "$(GIT_COMMITTER_DATE='1331630000 +0000' git commit-tree -p HEAD -m Late 'HEAD~9^{tree}')"
	for range in HEAD v5..v15 'v10..v20 --compile-commands compile_commands.json' 'HEAD -- area1'; do
		read -r -a words <<<"$range"
		all=$(graphblame drift --format json "${words[@]}")
		for section in steps edges rebuilds units cycles; do
			assert_json "$(jq -c "[.base, .$section, .unweighed]" <<<"$all")" "[.base, .$section, .unweighed]" \
				drift --section "$section" "${words[@]}"
		done
		assert_equal "$(graphblame drift --section trend "${words[@]}" | sed -n 1,2p)" \
			"$(graphblame drift --section units "${words[@]}" | sed -n 1,2p)"
	done
}

test_a_section_reads_only_what_it_shows() {
	new_repo .
	write a.h 'int a;'
	write main.cc '#include "a.h"'
	commit Start
	write gone.h 'int gone;'
	commit Add
	git rm -q gone.h
	commit Remove
	write main.cc '#include "a.h"' 'int b;'
	commit Edit
	rm -f ".git/objects/$(id_of HEAD~2:gone.h | sed 's|^..|&/|')"
	assert_json '[5,10]' '[.trend[].weight]' drift HEAD~1..HEAD --section trend
	assert_json '[10]' '[.units[].weight]' drift --section units
	run 0 drift --section units --section cycles
	assert_contains 'rose 5 B' "$out"
}

# A long line is read in one tour with all its branches, a short one merge by merge.
test_a_long_line_has_the_answers_of_a_short_one() {
	local seed short_line tip
	for seed in 1 2; do
		node "$SOURCE_DIR/tests/agreement/history.js" "$seed" "$seed" >/dev/null
		run 0 -C "$seed" drift --format json
		(($(git -C "$seed" rev-list --count --first-parent HEAD) < 100))
		assert_equal true "$(jq '.steps | length > 5' <<<"$out")"
		short_line=$(jq '.steps, .jumps, .edges, .cycles' <<<"$out")
		tip=HEAD
		for _ in {1..100}; do tip=$(git -C "$seed" commit-tree -m idle -p "$tip" 'HEAD^{tree}'); done
		run 0 -C "$seed" drift --format json "$tip"
		assert_equal "$short_line" "$(jq '.steps, .jumps, .edges, .cycles' <<<"$out")"
	done
}

run_tests

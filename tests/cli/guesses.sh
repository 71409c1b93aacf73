#!/usr/bin/env bash
# How guessed edges, imports and embeds are shown, and the line that tells of guesses.
# shellcheck disable=SC2016 # backticks are Markdown
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

ONE_GUESS='1 include in this answer is guessed; -I lib would settle 1 (graph --unresolved lists it)'

# The second commit has app/main.c include conf.h, which is lib's more likely than the deeper one.
guessed_repo() {
	new_repo
	write lib/conf.h '#include "base.h"'
	write lib/base.h 'int base;'
	write aaa/old/conf.h 'int old;'
	write app/main.c 'int main(void);'
	write app/sure.c '#include "lib/base.h"'
	commit start
	write app/main.c '#include "conf.h"' 'int main(void);'
	commit guess
}

# assert_told LINE: it is all that the last run said on standard error.
assert_told() {
	assert_equal "graphblame: warning: $1" "$err"
}

test_a_guess_is_marked_in_json() {
	guessed_repo
	local guesses='[.. | objects | select(.guessed) | "\(.from) \(.to)"] | unique | .[]'
	local words
	for words in graph 'why main.c base.h' 'diff HEAD~ HEAD' log drift; do
		# shellcheck disable=SC2086 # several arguments
		assert_json 'app/main.c lib/conf.h' "$guesses" $words
		assert_told "$ONE_GUESS"
		# shellcheck disable=SC2086
		assert_json '' "$guesses" $words -I lib
		assert_equal '' "$err"
	done
}

test_a_directory_edge_is_guessed_if_all_its_includes_are() {
	guessed_repo
	assert_json '[null]' '[.edges[].guessed]' graph --kind dirs
	git rm -q app/sure.c
	commit 'only the guess is left'
	assert_json '[true]' '[.edges[].guessed]' graph --kind dirs
	write app/main.c 'int main(void);'
	commit none
	assert_json '[true]' '[.changes[0].removed[].guessed]' log --kind dirs
}

test_a_guess_is_marked_in_text() {
	guessed_repo
	run 0 graph -- app/main.c
	assert_contains '└── lib/conf.h (guessed)' "$out"
	assert_lacks settle "$out"
	run 0 why main.c base.h
	assert_contains "app/main.c:1  $(short HEAD) 2024-01-03 Ada Author (guessed)" "$out"
	run 0 log -n 1
	assert_contains '+ lib/conf.h (guessed)' "$out"
	run 0 drift
	assert_contains 'now includes lib/conf.h (guessed)' "$out"
	assert_contains 'app/main.c:1 -> lib/conf.h:1 (guessed)' "$out"
	run 0 drift --format csv --section jumps
	assert_equal $'guessed\ntrue' "$(awk -F, '{ print $NF }' <<<"$out")"
}

test_markdown_tells_in_the_page() {
	guessed_repo
	run 0 diff --format markdown HEAD~ HEAD
	assert_contains '`lib/conf.h` (guessed)' "$out"
	assert_contains $'\n\n1 include in this answer is guessed; `-I lib` would settle 1' "$out"
	assert_equal '' "$err"
}

test_a_guess_is_marked_in_pictures() {
	guessed_repo
	run 0 graph --format dot -- app/main.c
	assert_contains 'arrowhead="onormal", style="dashed", tooltip="app/main.c -> lib/conf.h (guessed)"' "$out"
	assert_contains '<td>guessed' "$out"
	run 0 graph --format dot --kind included-by -- lib/conf.h
	assert_contains 'arrowtail="onormal"' "$out"
	run 0 graph --format mermaid -- app/main.c
	assert_contains 'n1 -.->|"guessed"| n2' "$out"
	run 0 graph --format svg --blame -- app/main.c
	assert_contains 'lib/conf.h (guessed)&#10;since' "$out"
	run 0 diff --format svg HEAD HEAD~
	assert_contains 'lib/conf.h (guessed)&#10;removed' "$out"
	run 0 graph HEAD~..HEAD -o steps -- app/main.c
	assert_contains '<code>lib/conf.h</code> (guessed)' "$(<steps/index.html)"
	assert_contains '>-I lib</code>' "$(<steps/index.html)"
	assert_contains 'lib/conf.h (guessed)' "$(cat steps/*.svg)"
}

test_unresolved_lists_choices_and_templates() {
	guessed_repo
	write app/version.h.in
	write app/main.c '#include "conf.h"' '#include "version.h"'
	commit generated
	assert_output graph --unresolved <<EOT
app/main.c:1: conf.h is guessed to be lib/conf.h
    or aaa/old/conf.h
app/main.c:2: version.h is generated
    from app/version.h.in

-I DIR, --exclude GLOB or --compile-commands FILE settles what is guessed.
EOT
	assert_json '[["guessed","lib/conf.h",["aaa/old/conf.h","lib/conf.h"]],["generated",null,["app/version.h.in"]]]' \
		'[.unresolved[] | [.reason, .chosen, .candidates]]' graph
	assert_told "$ONE_GUESS"
}

test_a_long_list_of_candidates_is_cut() {
	new_repo
	for board in {10..29}; do write "b$board/pins.h"; done
	write src/main.c '#include "pins.h"'
	commit start
	run 0 graph --unresolved
	assert_contains $'    b17/pins.h\n    and 12 more; --full lists all' "$out"
	run 0 graph --unresolved --full
	assert_contains b29/pins.h "$out"
	assert_json 20 '.unresolved[0].candidates | length' graph
}

test_only_what_touches_the_answer_counts() {
	guessed_repo
	write app/top.c '#include "main.c"'
	write .graphblame '[rule "no-cycles"]' acyclic
	commit top
	local words
	for words in 'graph -- app/sure.c' 'graph --depth 1 -- app/top.c' 'why sure.c base.h' 'why sure.c <map>' \
		'diff HEAD~ HEAD' 'log -n 1' 'drift -- app/sure.c' 'graph --kind included-by -- app/main.c' check; do
		# shellcheck disable=SC2086 # several arguments
		run 0 $words
		assert_equal "$words: " "$words: $err"
	done
	for words in 'why top.c <map>' 'graph --kind included-by -- aaa/old/conf.h' 'diff HEAD HEAD~2' \
		'diff --no-blame HEAD~2 HEAD' 'diff --kind dirs HEAD~2 HEAD' 'graph --kind dirs' 'report -o site'; do
		# shellcheck disable=SC2086
		run 0 $words
		assert_told "$ONE_GUESS"
	done
}

test_the_folder_that_settles_most_is_named() {
	guessed_repo
	write aaa/old/io.h
	write zzz/new/io.h
	write app/main.c '#include "conf.h"' '#include "io.h"'
	commit ambiguous
	local line='1 include in this answer is guessed and 1 ambiguous; -I aaa/old would settle 2 (graph --unresolved lists them)'
	run 0 graph
	assert_told "$line"
	run 0 log
	assert_told "$line"
	run 0 graph -I aaa/old
	assert_equal '' "$err"
	write app/main.c
	commit gone
	run 0 log -n 1
	assert_told "$line"
}

test_of_equal_folders_the_nearest_is_named() {
	new_repo
	write arch/arc/include/asm/io.h
	write arch/arm/include/asm/io.h
	write include/bus.h '#include <asm/io.h>'
	write arch/arm/cpu.c '#include <bus.h>'
	commit start
	run 0 graph -- arch/arm/cpu.c
	assert_contains 'is ambiguous; -I arch/arm/include would settle 1' "$err"
	run 0 why cpu.c '<map>'
	assert_contains 'is ambiguous; -I arch/arm/include would settle 1' "$err"
}

test_the_named_folder_can_be_pasted() {
	new_repo
	write "it's \$(x)/conf.h"
	write zzz/old/conf.h
	write app/main.c '#include "conf.h"'
	commit start
	local folder option
	for folder in . app; do
		run 0 -C $folder graph
		option=${err#*; }
		eval "run 0 -C $folder graph ${option% would*}"
		assert_equal '' "$err"
		assert_contains "it's \$(x)/conf.h" "$out"
	done
}

test_notes_mark_a_guess() {
	new_repo
	write lib/conf.h
	write aaa/old/conf.h
	write api/api.h 'int api;'
	commit start
	write api/api.h '#include "conf.h"' 'int api;'
	commit guess
	run 0 notes --public api HEAD~ HEAD
	assert_contains 'needs `lib/conf.h` (guessed)' "$out"
	assert_contains '`-I lib` would settle 1' "$out"
	run 0 notes --public api --format text HEAD~ HEAD
	assert_told "$ONE_GUESS"
}

test_a_guessed_violation_is_a_warning() {
	guessed_repo
	write .graphblame '[rule "r"]' 'from = app/main.c' 'forbid = lib/conf.h'
	run 0 check
	assert_contains 'app/main.c:1: warning: must not include lib/conf.h (guessed) [r]' "$out"
	assert_contains 'so it does not fail; settle it with -I' "$out"
	assert_contains '1 violation (1 guessed)' "$out"
	assert_contains "$ONE_GUESS" "$err"
	assert_json '["warning",true]' '.violations[] | [.severity, .guessed]' check
	run 0 check --format sarif
	assert_equal '["warning",true]' "$(jq -c '.runs[0].results[] | [.level, .properties.guessed]' <<<"$out")"
	run 0 check --format github
	assert_contains '::warning file=app/main.c,line=1,title=r::app/main.c must not include lib/conf.h (guessed)' "$out"
	run 0 check --format markdown
	assert_contains 'Warning: this rests on a guessed include' "$out"
	run 1 check -I lib
}

test_a_guess_in_the_base_hides_no_sure_violation() {
	guessed_repo
	write lib/base.h '#include "../app/main.c"'
	commit loop
	write app/main.c '#include "../lib/conf.h"' 'int main(void);'
	commit sure
	write app/other.c
	commit later
	local rule
	for rule in 'forbid = lib/conf.h' $'forbid = lib/base.h\ntransitive = true' 'maxReach = 1' \
		$'from = lib\nacyclic = true'; do
		write .graphblame '[rule "r"]' 'from = app/main.c' "$rule"
		run 0 check HEAD~2
		run 1 check HEAD~2...HEAD
		assert_contains 'app/main.c:1: error:' "$out"
		assert_contains "$(short HEAD~) " "$out"
		run 0 check HEAD~...HEAD
	done
}

test_a_guess_does_not_renew_an_old_excess() {
	guessed_repo
	write app/sure.c '#include "lib/base.h"' '#include "conf.h"'
	commit more
	write .graphblame '[rule "r"]' 'from = app/sure.c' 'maxReach = 0'
	assert_json '["warning",true]' '.violations[] | [.severity, .guessed]' check HEAD~...HEAD
}

test_an_ambiguous_include_is_no_sure_external_header() {
	new_repo
	write app/m.c '#include "u.h"'
	write liba/u.h
	commit start
	write libb/u.h
	commit ambiguous
	git rm -q liba/u.h libb/u.h
	commit external
	local rule
	for rule in 'allowExternal = standard' 'forbid = <u.h>'; do
		write .graphblame '[rule "r"]' 'from = app' "$rule"
		run 0 check HEAD~2...HEAD~
		assert_contains 'app/m.c:1: warning:' "$out"
		assert_contains 'is ambiguous; -I liba' "$err"
		run 0 check HEAD~
		run 1 check HEAD~...HEAD
	done
}

test_imports_and_embeds_are_named() {
	new_repo
	write m.cppm 'export module m;'
	write logo.bin 'pixels'
	write main.cpp 'int main();'
	commit start
	write main.cpp 'import m;' 'char logo[] = {' '#embed "logo.bin"' '};' 'int main();'
	commit use
	assert_output graph -- main.cpp <<EOT
main.cpp
├── m.cppm (import)
└── logo.bin (embed)

3 files, 1 import, 1 embed.
EOT
	assert_json '["import","embed"]' '[.edges[].relation]' graph
	assert_json '["embed","import"]' '[.changes[0].added[].relation]' log
	run 0 why main.cpp m.cppm
	assert_contains 'Route 1, 1 import:' "$out"
	assert_contains 'remove this import:' "$out"
	run 0 graph --format dot
	assert_contains 'arrowhead="diamond", tooltip="main.cpp -> m.cppm (import)"' "$out"
	assert_contains 'arrowhead="box"' "$out"
	run 0 graph --format mermaid
	assert_contains '-->|"embed"|' "$out"
	run 0 diff --format svg HEAD HEAD~
	assert_contains 'm.cppm (import)&#10;removed' "$out"
	write main.cpp 'char logo[] = {' '#embed "logo.bin"' '};' 'int main();'
	commit 'no import'
	run 0 drift --format csv --section jumps HEAD~..HEAD
	assert_contains ',import,' "$out"
}

test_a_cut_picture_says_so() {
	new_repo
	write a.h '#include "b.h"'
	write b.h '#include "c.h"'
	write c.h
	for number in 1 2 3; do write "old$number.h" "int a_declaration_of_its_own_$number;"; done
	commit start
	run 0 graph --format dot --depth 1 -- a.h
	assert_contains 'cut at depth 1' "$out"
	run 0 graph --format mermaid --max-nodes 2 -- a.h
	assert_contains '%% 2 of 3 nodes' "$out"
	for number in 1 2 3; do git mv "old$number.h" "new$number.h"; done
	commit rename
	run 0 diff --format svg --max-nodes 1 HEAD~ HEAD
	assert_contains '2 more renamed' "$out"
}

run_tests

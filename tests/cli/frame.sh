#!/usr/bin/env bash
# What all commands share: options, the config, output, help and completion.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

make_project() {
	new_repo project
	write 'my lib/größe.h' '#include <string>'
	write main.c '#include "my lib/größe.h"'
	commit 'Start'
}

commands() {
	graphblame --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'
}

test_bad_input_is_one_line_with_the_cause() {
	assert_refused 'no git repository' graph
	assert_refused "unknown command 'grph'" grph
	assert_refused "cannot enter the folder 'absent'" -C absent graph
	git init -q empty
	assert_refused 'no commits yet' -C empty graph
	assert_refused 'no commits yet' -C empty blame a.map
	make_project
	assert_refused "unknown option '--dept'" graph --dept 1
	assert_refused '--depth takes a whole number' graph --depth -1
	assert_refused '--format needs a value' graph --format
	assert_refused "not 'yaml'" graph --format yaml
	assert_refused 'cannot write pdf' graph -o out.pdf
	assert_refused "unknown revision 'v9'" graph v9 --
	assert_refused "unknown revision or path 'v9'" log v9
	assert_refused 'outside the repository' graph -- ../x.h
	assert_refused "'a\\x1b[2J'" graph $'a\e[2J' --
	assert_equal 1 "$(wc -l <<<"$err")"
}

test_paths_are_seen_from_the_current_folder() {
	local path
	make_project
	cd 'my lib'
	for path in größe.h './größe.h' ':/my lib/größe.h' "$PWD/größe.h"; do
		assert_json 'my lib/größe.h' '.files[0].path' blame "$path"
	done
	assert_json main.c '.files[0].path' blame ../main.c
}

test_a_path_can_be_negated_in_every_spelling() {
	local path
	new_repo
	write lib/a.c '#include <a>'
	write lib/b.c '#include <b>'
	commit 'Start'
	cd lib
	for path in '!a.c' ':!a.c' ':^a.c' ':(exclude)a.c' ':(top,exclude)lib/a.c' ':/!lib/a.c' ':!/lib/a.c'; do
		assert_json lib/b.c '.changes[].added[].from' log "$path"
		assert_json lib/b.c '.edges[].from' graph -- . "$path"
	done
	run 1 why --exit-code '!a.c' '<b>'
	run 0 why --exit-code '!b.c' '<b>'
	assert_refused 'magic' log -- ':(glob)*.c'
	assert_refused 'magic' log --to ':(icase)a'
	assert_refused 'is a negation' graph --exclude ':!a.c'
	write '!a.c' '#include <c>'
	commit 'Add an odd name'
	assert_json 'lib/!a.c' '.changes[].added[].from' log -- '!a.c'
	git rm -q '!a.c'
	commit 'Remove it'
	assert_json 'lib/!a.c' '.files[].path' blame HEAD~ -- '!a.c'
}

# base---main---merge, and each of the four adds an include of its name.
#     \_ side _/
make_merge() {
	new_repo
	write base.c '#include <base>'
	commit base
	git switch -qc side
	write side.c '#include <side>'
	commit side
	git switch -q main
	write main.c '#include <main>'
	commit main
	git merge -q --no-commit side 2>/dev/null
	write merge.c '#include <merge>'
	commit merge
}

test_log_lists_the_commits_that_git_rev_list_does() {
	local range
	make_merge
	for range in 'HEAD^!' 'HEAD^@' 'HEAD^-' 'HEAD^-2' 'side^@' 'HEAD~2^!' 'HEAD~2^@' 'HEAD^...side'; do
		assert_json "$(git rev-list --date-order "$range")" '.changes[].commit' log "$range"
	done
	assert_json "$(git rev-list --date-order -1 'HEAD^@')" '.changes[].commit' log -1 'HEAD^@'
	assert_json '' '.changes[].commit' log -n 0 'HEAD^!'
	assert_refused 'no such parent' log 'HEAD^-3'
}

test_a_command_with_two_ends_reads_a_range_as_git_diff_does() {
	local range command
	make_merge
	for range in 'HEAD^-' 'HEAD^-2' 'side^!' 'side^@' 'HEAD^...side' 'HEAD^..side'; do
		assert_json "$(git diff --name-only --diff-filter=A "$range")" '.added[].from' diff "$range"
	done
	assert_json $'merge.c\nside.c' '.added[].from' diff 'HEAD^!'
	assert_contains 'compared with its first parent' "$err"
	for command in diff check notes review drift graph report; do
		assert_refused 'names 2 parents' "$command" 'HEAD^@' -o ../out
	done
	assert_refused 'no parent to compare with' notes 'HEAD~2^!'
	assert_refused 'is a range' diff 'HEAD^!' HEAD
	assert_refused 'is a range' blame 'HEAD^-2' -- base.c
	assert_refused 'is a range' why base.c '<base>' 'HEAD^!'
	assert_refused 'is a range' graph --all -o ../out 'HEAD^!'
}

test_help_completion_and_errors_name_the_same_formats() {
	local command formats
	make_project
	# shellcheck source=/dev/null
	. <(graphblame help --format bash)
	for command in blame check diff drift graph help log notes review verify why; do
		formats=$(graphblame "$command" --help | sed -n 's/^  --format \([^ ]*\).*/\1/p')
		assert_equal "${formats//|/ }" "$(completed "$command" --format '')"
		assert_refused "--format takes $formats, not 'yaml'" "$command" --format yaml
		assert_refused "its formats are $formats" "$command" -o out.pdf
	done
}

test_a_failed_write_leaves_nothing_behind() {
	make_project
	assert_refused "cannot write 'absent/out.json'" graph -o absent/out.json
	assert_refused 'No space left' graph -o /dev/full
	graphblame graph >/dev/full 2>../message && fail 'a full disk passed'
	assert_contains 'No space left' "$(<../message)"
	mkdir out
	echo before >out/manual.1
	(ulimit -f 1 && assert_refused 'File too large' help --format man -o out/manual.1)
	assert_equal 'manual.1 before' "$(ls -A out) $(<out/manual.1)"
}

test_a_closed_pipe_is_silent() {
	local status=0
	new_repo
	seq 20000 >long.txt
	commit 'Count'
	graphblame blame long.txt 2>message | head -n 1 >/dev/null || status=$?
	assert_equal '2 ' "$status $(<message)"
}

test_the_config_gives_defaults_and_options_override_them() {
	make_project
	write .graphblame '[output]' 'format = json' '[Sources]' 'EXCLUDE = my lib/*'
	run 0 graph
	assert_equal '["main.c"]' "$(jq -c '[.nodes[] | select(.external | not) | .name]' <<<"$out")"
	run 0 graph --format text --config /dev/null
	assert_contains '<string>' "$out"
	commit 'Configure'
	git clone -q --bare . ../bare
	assert_equal "$(graphblame graph)" "$(graphblame -C ../bare graph)"
}

test_the_config_reads_alike_in_any_encoding_and_line_ending() {
	local encoding ending
	make_project
	for encoding in UTF-8 UTF-16; do
		for ending in $'\r\n' $'\r'; do
			printf "%s$ending" '# note' '[sources]' 'exclude = main.c' | iconv -t "$encoding" >.graphblame
			assert_json 'my lib/größe.h' '.edges[].from' graph
		done
	done
}

test_a_faulty_config_is_named() {
	make_project
	write .graphblame '[sources]' 'includePaht = x'
	run 0 graph
	assert_contains "warning: .graphblame: unknown key 'sources.includepaht'" "$err"
	write .graphblame '[sources]' 'exclude = a' '[broken'
	assert_refused 'line 3' graph
	write .graphblame '[output]' 'color = blue'
	assert_refused "output.color takes auto|always|never, not 'blue'" graph
	write .graphblame '[include]' 'path = ../other'
	assert_refused '[include] is not followed' graph
	assert_refused "cannot read 'absent'" graph --config absent
}

test_a_terminal_sees_that_slow_work_goes_on() {
	local runner
	make_project
	mkfifo ../flags
	script -fqec "'$GRAPHBLAME' log --config ../flags >../result" ../screen >/dev/null </dev/null &
	runner=$!
	until grep -qs 'working: 1 s' ../screen || ! kill -0 $runner 2>/dev/null; do sleep 0.1; done
	timeout 60 tee ../flags >/dev/null <<<'[sources]'
	wait $runner
	assert_contains $'\rworking: 1 s\e[K' "$(<../screen)"
	assert_contains $'\r\e[K' "$(<../screen)"
	assert_contains Start "$(<../result)"
	assert_lacks working "$(<../result)"
}

test_a_terminal_gets_colour_and_gits_pager() {
	make_project
	git config core.pager 'sed s/^/paged:/'
	unset GIT_PAGER NO_COLOR
	export TERM=xterm
	out=$(script -qec "'$GRAPHBLAME' log" /dev/null)
	assert_contains $'paged:\e[' "$out"
	out=$(NO_COLOR=1 script -qec "'$GRAPHBLAME' --no-pager log" /dev/null)
	assert_contains 'Start' "$out"
	assert_lacks 'paged:' "$out"
	assert_lacks $'\e[3' "$out"
	run 0 log --color
	assert_contains $'\e[' "$out"
}

test_help_manual_and_completion_name_every_option() {
	local command option manual
	graphblame help --format man -o graphblame.1
	assert_equal '' "$(groff -man -ww -z graphblame.1 2>&1)"
	manual=$(groff -man -Tascii -P-cbou graphblame.1)
	# shellcheck source=/dev/null
	. <(graphblame help --format bash)
	for command in $(commands); do
		run 0 "$command" --help
		assert_contains $'Examples:\n  graphblame ' "$out"
		assert_equal "$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$out" | xargs)" \
			"$(completed "$command" --)"
		for option in $(completed "$command" --); do assert_contains "$option" "$manual"; done
	done
	assert_equal "$(graphblame help --format markdown)" "$(<"$SOURCE_DIR/docs/commands.md")"
}

# completed WORD...: what bash offers for the last word.
completed() {
	COMP_WORDS=(graphblame "$@") COMP_CWORD=$#
	_graphblame
	echo "${COMPREPLY[*]}"
}

test_bash_completes_commands_choices_and_revisions() {
	make_project
	git tag v1
	# shellcheck source=/dev/null
	. <(graphblame help --format bash)
	assert_equal 'diff drift' "$(completed d)"
	assert_equal 'includes included-by' "$(completed -C . graph --kind inc)"
	assert_equal 'json' "$(completed log --format = j)"
	assert_equal 'v1..main' "$(completed log v1..m)"
}

test_zsh_completes_commands_options_and_choices() {
	graphblame help --format zsh -o _graphblame
	cat >drive.zsh <<-'EOF'
		zmodload zsh/zpty
		zpty shell zsh -f -i
		zpty -w shell 'graphblame() { print -r "got $* end" }'
		zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; print rea""dy'
		zpty -r shell line '*ready*'
		zpty -w shell $'graphblame gra\t--kin\tdi\t'
		zpty -w shell exit
		zpty -r shell
	EOF
	assert_contains 'got graph --kind=dirs end' "$(TERM=dumb timeout 30 zsh -f drive.zsh)"
}

run_tests

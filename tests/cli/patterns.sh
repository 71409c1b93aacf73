#!/usr/bin/env bash
# A pattern means the same to paths, --to, why, --public and rules.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

project() {
	new_repo .
	commit Empty
	git tag v0
	write lib/api.h '#include <boost/any.hpp>' '#include "internal/x.h"' '#include <map>'
	write lib/internal/x.h '#include <boost/core/ref.hpp>' '#include <set>'
	write app/main.c '#include "../lib/api.h"'
	commit Start
	git tag v1
}

# assert_added 'NAME...' END ARGUMENT...: that end of the edges that diff selects.
assert_added() {
	assert_json "$1" "[.added[].$2] | unique | join(\" \")" diff v0 HEAD "${@:3}"
}

rule() {
	printf '%s\n' '[rule "r"]' "$@" >.graphblame
}

test_a_folder_of_external_headers() {
	project
	for pattern in '<boost/>' '<boost/*>' '<b*t/>'; do
		assert_added '<boost/any.hpp> <boost/core/ref.hpp>' to --to "$pattern"
		run 1 why --exit-code app "$pattern"
		(cd app && run 0 graph --kind included-by -- "$pattern" '!<boost/any.hpp>' &&
			assert_contains ref.hpp "$out" && assert_lacks any.hpp "$out")
		rule "forbid = $pattern"
		run 1 check
		assert_contains '2 violations' "$out$err"
	done
	assert_added '<boost/any.hpp> <boost/core/ref.hpp>' to --to '<boost>'
	run 1 why --exit-code app '<boost>'
}

test_every_negation_works_everywhere() {
	project
	write lib/api.h
	write lib/internal/x.h
	commit Empty
	git tag v2
	git reset -q --hard v1
	for mark in '!' ':!' ':^' ':(exclude)' ':(top,exclude)' ':(exclude,top)' ':/!' ':!/' ':!:/'; do
		local not=${mark}lib/internal
		assert_added 'app/main.c lib/api.h' from -- "$not"
		assert_added lib/api.h from -- lib "$not"
		assert_added lib/api.h to --to lib --to "$not"
		assert_added '<map> <set> lib/api.h' to --to "$not" --to "$mark<boost/>"
		run 1 why --exit-code "$not" '<map>'
		run 0 why --exit-code lib/internal "$mark<*>"
		assert_json lib/api.h '[.lost[].headers[]] | unique | join(" ")' \
			notes v1 v2 --public lib --public "$not"
		rule "from = lib, $not" 'forbid = <*>'
		run 1 check
		assert_lacks 'x.h:' "$out"
		printf '[sources]\npublic = %s\n' "$not" >.graphblame
		assert_json lib/api.h '[.lost[].headers[]] | unique | join(" ")' notes v1 v2
		rm .graphblame
	done
	assert_added 'app/main.c lib/api.h' from -- ":!$PWD/lib/internal"
}

test_a_file_may_look_like_a_negation() {
	project
	write '!x.h' '#include <map>'
	write app/main.c '#include "../!x.h"'
	commit Odd
	for name in '!x.h' './!x.h' '\!x.h' ':/!x.h'; do
		assert_added '!x.h' from -- "$name"
		assert_json '!x.h' '.routes[0][0].from' why "$name" '<map>'
	done
	assert_added '!x.h' to --to '!x.h'
	assert_added 'app/main.c' from -- '!!x.h' '!lib'
	rule 'forbid = ./!x.h'
	run 1 check
	assert_refused '!lib' blame -- '!lib'
}

test_other_magic_is_refused() {
	project
	assert_refused 'not supported' log -- ':(icase)LIB'
	assert_refused 'not supported' log --to ':(top,glob)lib'
	rule 'forbid = :(glob)lib'
	assert_refused 'not supported' check
}

test_a_near_miss_names_the_spelling_that_matches() {
	project
	for pair in '<boost> <boost/>' 'boost <boost/>' 'map <map>' '<MAP> <map>' \
		'internal lib/internal' '<internal/x.h> lib/internal/x.h'; do
		rule "forbid = ${pair% *}"
		run 0 check
		assert_contains "did you mean '${pair#* }'?" "$out$err"
	done
	rule 'forbid = <iostream>, <api.h>'
	run 0 check
	assert_lacks 'matches no' "$out$err"
}

# git's wildcards must match a whole path, so git also gets each pattern with /* behind it.
test_paths_select_what_git_ls_files_does() {
	local folders=('' a/ a/b/ a/b/c/ ab/ b/ b/a/ 'c d/') names=(a.h b.h ab.c '[a].h' '^b.h')
	local marks=('' '' '' ':!' ':^' ':(exclude)' ':/' ':(top)' ':(top,exclude)' ':/!' ':!/')
	local words=(a b a/ a/b ab '*.h' '*/b' 'a*' '?/a.h' '[ab].h' '*/[!a]*' b.h '*' 'a/*/c' '\[a].h')
	new_repo .
	commit Empty
	git tag v0
	for folder in "${folders[@]}"; do
		for name in "${names[@]}"; do
			write "$folder$name" '#include <map>'
		done
	done
	commit Files
	local top=$PWD compared=0
	export LC_ALL=C
	RANDOM=11
	for _ in {1..150}; do
		local ours=() gits=() has_positive=
		cd "$top/${folders[RANDOM % 3]}"
		for ((i = RANDOM % 3; i >= 0; i--)); do
			local mark=${marks[RANDOM % ${#marks[@]}]} word=${words[RANDOM % ${#words[@]}]}
			if [[ $mark != *[\!^x]* ]]; then
				# We refuse a path that matches nothing.
				[[ -n $(git ls-files -- "$mark$word" "$mark${word%/}/*") ]] || continue
				has_positive=yes
			fi
			ours+=("$mark$word")
			gits+=("$mark$word" "$mark${word%/}/*")
		done
		((${#ours[@]} > 0)) || continue
		[[ -n $has_positive ]] || gits+=(:/)
		assert_json "$(git ls-files --full-name -- "${gits[@]}")" \
			'[.added[].from] | unique[]' diff v0 HEAD -- "${ours[@]}"
		compared=$((compared + 1))
	done
	((compared > 100))
}

run_tests

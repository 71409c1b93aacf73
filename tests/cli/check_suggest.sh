#!/usr/bin/env bash
# check --suggest: the sources pass what it prints, and a change for the worse does not.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# adopt ARGUMENT...: the suggestion must pass without a warning, and have no stale exception.
adopt() {
	run 0 check --suggest "$@"
	echo "$out" >.graphblame
	assert_json '[[],[]]' '[.violations, .warnings]' check --fail-stale-exceptions
	assert_equal '' "$err"
}

# breaks RULE FILE TARGET: that include would break the rule.
breaks() {
	cp -- "$2" ../saved
	echo "#include \"$3\"" >>"$2"
	run 1 check --worktree --format json
	assert_contains " $1 " " $(jq -r '[.violations[].rule] | join(" ")' <<<"$out") "
	cp ../saved "./$2"
}

test_a_small_project() {
	new_repo .
	write main.c '#include "net/net.h"' '#include "db/db.h"'
	write net/net.h '#include "include/api.h"'
	write db/db.h '#include "include/api.h"' '#include "log/log.h"' '#include "db/row.h"'
	write db/row.h 'int row;'
	write log/log.h '#include "db/row.h"'
	write include/api.h 'int api;'
	commit start
	adopt
	assert_equal '	layer = *, !*/
	layer = db/, log/ | net/
	layer = include/' "$(grep 'layer =' .graphblame)"
	breaks layers net/net.h db/row.h
	breaks public-headers include/api.h db/row.h
	breaks no-cycles db/row.h db/db.h
	echo '#include <stdio.h>' >>include/api.h
	run 0 check --worktree HEAD
}

test_public_headers_are_protected_within_a_tangle() {
	new_repo .
	write include/lib/a.h '#include "port/old.h"'
	write include/lib/b.h '#include "twin.h"'
	write port/old.h '#include "db/db.h"'
	write port/new.h 'int new;'
	write port/x/twin.h 'int one;'
	write util/x/twin.h 'int two;'
	write db/db.h '#include "include/lib/b.h"' '#include "blob.h"'
	printf 'a\0b' >db/blob.h
	write db/db.cc '#include "include/lib/b.h"' '#include <string>'
	commit start
	adopt
	breaks public-headers include/lib/a.h port/new.h
	breaks public-headers include/lib/b.h port/old.h
}

test_the_budget_stops_a_heavy_include() {
	new_repo .
	write api.h 'int api;'
	write a.cc '#include "api.h"'
	commit start
	adopt
	echo '#include <regex>' >>api.h
	run 1 check --worktree HEAD
	assert_contains '[build-weight]' "$out"
}

test_settings_and_options_are_carried_over() {
	new_repo .
	write inc/a.h 'int a;'
	write src/a.c '#include <a.h>'
	write vendor/v.h '#include "src/a.c"'
	write .graphblame '[links]' 'style = github' 'url = https://example.org/x' '[sources]' 'define = OLD' \
		'[rule "malformed"]' 'nonsense = 1'
	commit start
	run 0 -C src check --suggest -I ../inc --exclude ../vendor -D 'TEXT="a;b\c"'
	echo "$out" >.graphblame
	assert_equal 'sources.includepath inc
sources.define OLD
sources.define TEXT="a;b\c"
sources.exclude vendor
links.style github
links.url https://example.org/x' "$(git config -f .graphblame --get-regexp '^(sources|links)')"
	run 0 check
	assert_equal '' "$err"
	assert_refused 'not a range' check --suggest HEAD...HEAD
	assert_refused 'no other format' check --suggest --format json
	assert_refused 'no C or C++ file' check --suggest --exclude '*.[ch]'
}

test_odd_folder_names() {
	new_repo .
	local name last=base count=0
	write base/f0.h
	for name in 'a,b' 'a|b' axb 'x,y' '!bang' ':(top)' '#hash;' ' two  spaces ' '[x]' 'st*r' true 12 'é' \
		$'tab\there' $'\xff' 'x<y>' 'q"uote' 'back\slash' $'new\nline'; do
		count=$((count + 1))
		write "$name/f$count.h" "#include \"f$((count - 1)).h\"" '#include "base/f0.h"'
		write "$name/sub/g$count.h" "#include \"../f$count.h\""
		last=$name
	done
	commit start
	adopt
	breaks layers base/f0.h 'x,y/f4.h'
	echo "#include \"g$count.h\"" >>"$last/f$count.h"
	echo '#include "f8.h"' >>base/f0.h
	commit cycles
	adopt
}

# Folders of a lower number never include those of a higher group, and each group is a tangle.
random_project() {
	local folders=$1 i k target paths=(.)
	for ((i = 1; i < folders; i++)); do
		target=${paths[RANDOM % i]}
		((RANDOM % 2)) && target=.
		paths+=("$target/d$i")
	done
	names=()
	for ((i = 0; i < folders * 2; i++)); do
		target=${paths[i / 2]}/f$i.h
		names+=("${target#./}")
	done
	mkdir -p "${paths[@]}"
	for ((i = 0; i < folders * 2; i++)); do
		for ((k = RANDOM % 4; k >= 0; k--)); do
			target=$((RANDOM % (i / 6 * 6 + 6) % (folders * 2)))
			echo "#include \"${names[target]}\""
		done >"${names[i]}"
	done
}

test_random_projects() {
	local seed names folder files above count=0
	for seed in 1 2 3 4 5 6 7 8; do
		RANDOM=$seed
		new_repo "$TEST_TMP/work/$seed"
		random_project $((seed * seed + 3))
		write app/main.c "#include \"${names[0]}\""
		commit start
		adopt -I .
		(($(wc -l <.graphblame) < 200)) || fail "seed $seed: too long"
		# A file from the first folder of each layer, top first.
		above=
		while read -r folder; do
			files=("${folder%\*}"*.[ch])
			[[ -z $above ]] || breaks layers "${files[0]}" "$above"
			above=${files[0]} count=$((count + 1))
		done < <(sed -nE 's/^\tlayer = ([^ ,]+).*/\1/p' .graphblame)
	done
	((count >= 16)) || fail "only $count layers"
}

run_tests

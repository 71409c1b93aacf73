#!/usr/bin/env bash
# `why` and `check` on seeded random histories, against what gcc finds at each commit.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

FILES=6 COMMITS=14

# Each step toggles an include or moves a file. Includes go by base name, so a move changes none.
random_step() {
	local from=$((RANDOM % FILES)) to=$((RANDOM % FILES)) path line
	path=$(git ls-files "*/h$from.h")
	line="#include \"h$to.h\""
	if ((from == to)); then
		git mv "$path" "$(tr ab ba <<<"${path%/*}")/"
	elif grep -qF "$line" "$path"; then
		sed -i "/h$to.h/d" "$path"
	else
		echo "$line" >>"$path"
	fi
}

# The headers that h0.h reaches, by base name.
reach_by_gcc() {
	gcc -MM -Ia -Ib -x c ./*/h0.h | xargs
}

random_history() {
	local file step
	for ((file = 0; file < FILES; file++)); do
		write "a/h$file.h" '#pragma once' "$(seq -f "int name_${file}_%g;" 20)"
	done
	write a/keep a
	write b/keep b
	commit 0
	reached=('')
	for ((step = 1; step <= COMMITS; step++)); do
		random_step && git add -A && random_step
		commit "$step"
		reached+=("$(reach_by_gcc)")
	done
}

check_since() {
	local target=$1 since=null step
	for ((step = COMMITS; step > 0; step--)); do
		[[ ${reached[step]} == *$target* ]] || break
		since=$step
	done
	assert_json "$since" '.commits[.since // ""].subject' why h0.h "$target"
}

# A transitive rule against one header is newly broken exactly when that header comes into reach.
check_gate() {
	local target=$1 step new
	write ../rules '[rule "r"]' 'from = */h0.h' "forbid = */$target" transitive
	for ((step = 1; step <= COMMITS; step++)); do
		[[ ${reached[step - 1]} != *$target* ]] || continue
		new=0
		[[ ${reached[step]} != *$target* ]] || new=1
		run "$new" check --config ../rules "HEAD~$((COMMITS - step))^!"
	done
}

test_random_histories() {
	local seed reached target found=0
	for seed in 1 2; do
		RANDOM=$seed
		new_repo "$TEST_TMP/work/$seed"
		random_history
		for target in h{1..5}.h; do check_since "$target"; done
		check_gate h1.h
		found=$((found + $(wc -w <<<"${reached[COMMITS]}") - 2))
	done
	((found > 2)) || fail 'the histories reach too little to test anything'
}

run_tests

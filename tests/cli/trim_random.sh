#!/usr/bin/env bash
# TRIM_SEEDS='20 21 22' chooses other seeds.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

compiles() {
	local feature
	for feature in -UFEATURE -DFEATURE; do
		git ls-files '*.c' '*.cc' | xargs gcc -fsyntax-only -Iinclude "$feature" -Werror=implicit-function-declaration ||
			return 1
	done
}

test_random_projects_compile_after_the_patch() {
	local seed removed=0 added=0
	for seed in ${TRIM_SEEDS:-1 2 41 76 206 211 222 226}; do
		new_repo "$TEST_TMP/project$seed"
		node "$SOURCE_DIR/tests/support/random_project.js" "$seed" .
		commit Start
		run 0 trim --format patch -o ../patch
		git apply --whitespace=nowarn ../patch
		compiles || fail "seed $seed does not compile after the patch$(git stash -q && compiles || echo ', nor before')"
		removed=$((removed + $(grep -c '^-.*#.*include' ../patch)))
		added=$((added + $(grep -c '^+.*#.*include' ../patch || true)))
	done
	((removed > 100 && added > 10)) || fail "the patches removed only $removed includes and added $added"
}

# For one header, drift reads the units only if it must. For all files, it soon must.
test_verdicts_do_not_depend_on_what_is_read() {
	local seed file all alone verdicts='.edges[] | [.from, .to, .cure, .doubt, .saves] | @tsv'
	for seed in ${TRIM_SEEDS:-2 41 76}; do
		new_repo "$TEST_TMP/project$seed"
		node "$SOURCE_DIR/tests/support/random_project.js" "$seed" .
		commit Start
		all=$(graphblame drift --section edges --format json | jq -r "$verdicts" | grep $'^[^\t]*\.h\t' | sort)
		alone=$(for file in $(cut -f 1 <<<"$all" | uniq); do
			graphblame drift --section edges --format json -- "$file"
		done | jq -r "$verdicts" | sort)
		assert_contains $'\tused' "$all"
		assert_equal "$all" "$alone"
		assert_equal '' "$(graphblame trim --all --format json | jq -r '.removals[], .doubtful[] | [.from, .to, "used"] | @tsv' |
			grep -Ff - <(echo "$alone") || true)"
	done
}

run_tests

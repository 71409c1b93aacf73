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

run_tests

#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"

test_the_page_of_a_review() {
	cp -R "$SOURCE_DIR"/tests/data/doxygen/1.13.2-interactive/v{1,2} .
	sed -i 's,>cstddef<,>\&lt;img src=x onerror=alert(1)\&gt;<,' v2/_shape_8h__incl*.svg
	run 0 review --format html -o review.html v1 v2
	browse review.js
}

run_tests

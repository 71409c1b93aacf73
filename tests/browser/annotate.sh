#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"
# shellcheck source=tests/support/regenerations.sh
. "$SOURCE_DIR/tests/support/regenerations.sh"

test_annotated_pictures() {
	new_repo svg
	publish 1.9.4/v2
	commit first
	run 0 annotate -o ../vector docs/_circle_8h__incl.svg
	cd ..
	png_site DOT_IMAGE_FORMAT=png
	run 0 annotate -o ../out docs
	cp -R ../out/. .
	browse annotate.js
}

run_tests

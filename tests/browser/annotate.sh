#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"
# shellcheck source=tests/support/regenerations.sh
. "$SOURCE_DIR/tests/support/regenerations.sh"

test_an_annotated_png_site() {
	png_site DOT_IMAGE_FORMAT=png
	run 0 annotate -o ../out docs
	cp -R ../out/. .
	browse annotate.js
}

run_tests

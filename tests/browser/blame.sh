#!/usr/bin/env bash
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"

test_pages_and_annotated_pictures() {
	three_regenerations
	sed -i 's/<svg /<svg onload="alert(1)" /' docs/_shape_8h__incl.svg
	write 'docs/<img src=x onerror=alert(2)> #1.map' '</td><script>alert(3)</script>'
	commit '"><script>alert(4)</script>' 'Eve" onmouseover="alert(5)'
	run 0 annotate -o ../plain docs
	run 0 annotate --color-by age -o ../coloured docs
	cd ..
	browse blame.js
}

run_tests

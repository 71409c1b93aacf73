#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"

test_the_index_of_a_range() {
	new_repo project
	write 'a <i>.h' '#include <vector>'
	commit 'Start'
	git tag start
	write 'a <i>.h' '#include <vector>' '#include <regex>'
	commit '<img src=x onerror=alert(1)> Use regex'
	git tag 'v1/"#odd'
	write 'a <i>.h' '#include <regex>'
	commit 'Drop vector'
	run 0 graph start..HEAD --tags -o ../steps -- 'a <i>.h'
	cd ..
	browse graph_series.js
}

run_tests

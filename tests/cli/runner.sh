#!/usr/bin/env bash
# tests/lib.sh itself: a test that did not run never looks like one that passed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# outcome FILTER EXCEPT: what a script with four tests prints, and its status.
outcome() {
	local status=0
	write script.sh ". '$SOURCE_DIR/tests/lib.sh'" 'test_a_passes() { true; }' \
		'test_a_skips() { skip why; false; }' 'test_b_skips() { skip why; }' \
		'test_b_stops() { false; true; }' run_tests
	TEST_FILTER=$1 TEST_EXCEPT=$2 bash script.sh 2>/dev/null || status=$?
	echo "$status"
}

test_a_skip_is_shown_and_hides_no_failure() {
	assert_equal $'ok test_a_passes\nSKIPPED test_a_skips: why\n77' "$(outcome test_a '')"
	assert_equal $'ok test_a_passes\n0' "$(outcome test_a test_a_skips)"
	assert_equal $'SKIPPED test_b_skips: why\nFAILED test_b_stops\n1' "$(outcome test_b '')"
	assert_equal 1 "$(outcome no_such_test '')"
}

run_tests

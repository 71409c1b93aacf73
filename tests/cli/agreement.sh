#!/usr/bin/env bash
# tests/agreement/main.js says how to choose seeds and commands.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_every_command_credits_the_same_commit() {
	node "$SOURCE_DIR/tests/agreement/main.js" "$GRAPHBLAME" "$BUILD_DIR/tests/agreement_api"
}

run_tests

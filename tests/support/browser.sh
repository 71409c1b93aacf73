# shellcheck shell=bash
# tests/lib.sh for the tests that drive a browser.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# browse SCRIPT [ARGUMENT...]: runs tests/browser/SCRIPT in the current folder.
browse() {
	[[ -d $SOURCE_DIR/node_modules/playwright-core ]] ||
		fail "playwright-core is missing; run 'npm ci' in $SOURCE_DIR"
	node "$SOURCE_DIR/tests/browser/$1" "${@:2}"
}

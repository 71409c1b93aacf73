# shellcheck shell=bash
# tests/lib.sh for the tests that blame committed graphs.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

SAMPLES=$SOURCE_DIR/tests/data/doxygen

# publish SAMPLE [FOLDER]: makes the sample, such as 1.9.4/v1, the content of docs/ or of FOLDER.
publish() {
	local folder=${2:-docs}
	rm -rf "$folder"
	mkdir -p "$folder"
	cp "$SAMPLES/$1"/* "$folder"
}

# Enters a new repo/ with the first graphs, a real change, and an upgrade that rewrites every line.
three_regenerations() {
	new_repo repo
	publish 1.9.4/v1
	commit first
	publish 1.9.4/v2
	commit changed 'Bo Builder'
	publish 1.18.0/v2
	commit upgraded 'Cat Upgrader'
}

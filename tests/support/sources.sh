# shellcheck shell=bash
# Helpers for the tests of how sources are read.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# touch_files PATH...: each gets a content of its own.
touch_files() {
	local path
	for path; do write "$path" "// $path"; done
}

# includes_of PATH [OPTION...]: its edges' targets by line; a conditional one ends in ?.
includes_of() {
	graphblame graph --format json "${@:2}" 2>/dev/null | jq -r --arg from "$1" '
		[.edges[] | select(.from == $from)] | sort_by(.line)
		| map(.to + if .conditional then "?" else "" end) | join(" ")'
}

files_in_graph() {
	graphblame graph --format json | jq -r '[.nodes[] | select(.external | not).name] | join(" ")'
}

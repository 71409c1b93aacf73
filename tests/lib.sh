# shellcheck shell=bash
# Source this, define functions named test_*, and end with run_tests. Each runs in an empty folder
# of its own and stops at the first command that fails. TEST_FILTER picks tests by a part of the name,
# and TEST_EXCEPT leaves one out. The status is 77 if none failed but one was skipped.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD_DIR=${GRAPHBLAME_BUILD_DIR:-$SOURCE_DIR/build}
GRAPHBLAME=${GRAPHBLAME:-$BUILD_DIR/graphblame}
# shellcheck source=testrepos/lib.sh
. "$SOURCE_DIR/testrepos/lib.sh"
# A current git would tidy the repository in the background while a test looks at it.
export GIT_CONFIG_PARAMETERS=$'\'maintenance.auto=false\''

graphblame() {
	"$GRAPHBLAME" "$@"
}

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# skip REASON: ends a test that cannot run here. Name such a test in tests/CMakeLists.txt.
skip() {
	echo "$1" >"$TEST_TMP/skipped"
	exit 0
}

# short REV: its id as most text output abbreviates it.
short() {
	git rev-parse --short=8 "$1"
}

# assert_equal EXPECTED ACTUAL
assert_equal() {
	[[ $1 == "$2" ]] || fail "$(diff -u --label expected --label actual <(echo "$1") <(echo "$2"))"
}

# assert_contains PART TEXT
assert_contains() {
	[[ $2 == *"$1"* ]] || fail "expected to find: $1" "in: $2"
}

# assert_lacks PART TEXT
assert_lacks() {
	[[ $2 != *"$1"* ]] || fail "did not expect: $1" "in: $2"
}

# run STATUS ARGUMENT...: graphblame must exit with STATUS. Sets $out and $err.
run() {
	local expected=$1 status=0
	shift
	out=$(graphblame "$@" 2>"$TEST_TMP/stderr") || status=$?
	err=$(<"$TEST_TMP/stderr")
	((status == expected)) || fail "graphblame $*: exit $status, not $expected" "$out" "$err"
}

# assert_output ARGUMENT... <<EOF: graphblame must succeed and print exactly this.
assert_output() {
	local expected
	expected=$(cat)
	run 0 "$@"
	assert_equal "$expected" "$out"
}

# assert_json EXPECTED FILTER COMMAND ARGUMENT...: what jq -cr makes of the JSON output.
assert_json() {
	local expected=$1 filter=$2 command=$3
	shift 3
	run 0 "$command" --format json "$@"
	assert_equal "$expected" "$(jq -cr "$filter" <<<"$out")"
}

# assert_refused PART ARGUMENT...: exit 2, no output, and a last line of stderr that has PART.
assert_refused() {
	local part=$1
	shift
	run 2 "$@"
	assert_equal "" "$out"
	assert_contains "$part" "${err##*$'\n'}"
}

run_tests() {
	local name status failed=0 passed=0 skipped=0
	for name in $(compgen -A function test_); do
		[[ $name == *"${TEST_FILTER:-}"* && $name != "${TEST_EXCEPT:-}" ]] || continue
		TEST_TMP=$(cd "$(mktemp -d)" && pwd -P)
		mkdir "$TEST_TMP/work"
		(
			set -eEuo pipefail
			shopt -s inherit_errexit
			trap 'echo "line $LINENO: $BASH_COMMAND" >&2' ERR
			export HOME=$TEST_TMP XDG_CONFIG_HOME=$TEST_TMP GIT_CEILING_DIRECTORIES=$TEST_TMP
			cd "$TEST_TMP/work"
			"$name"
		) </dev/null
		status=$?
		if [[ $status == 0 && -e $TEST_TMP/skipped ]]; then
			echo "SKIPPED $name: $(<"$TEST_TMP/skipped")"
			skipped=$((skipped + 1))
		elif ((status == 0)); then
			echo "ok $name"
			passed=$((passed + 1))
		else
			echo "FAILED $name"
			failed=$((failed + 1))
		fi
		rm -rf "$TEST_TMP"
	done
	((failed == 0 && passed + skipped > 0)) || return 1
	((skipped == 0)) || return 77
}

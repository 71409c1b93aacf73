# shellcheck shell=bash
# Runs `graphblame serve` for a test. Source it after tests/lib.sh or tests/support/browser.sh.

# start_server [ARGUMENT...]: serves the current folder. Sets $server, its address without a last
# slash, and $server_pid.
start_server() {
	rm -f "$TEST_TMP/server.out"
	mkfifo "$TEST_TMP/server.out"
	"$GRAPHBLAME" serve --port 0 "$@" >"$TEST_TMP/server.out" 2>"$TEST_TMP/server.err" &
	server_pid=$!
	trap 'kill "$server_pid" 2>/dev/null || true' EXIT
	read -r server <"$TEST_TMP/server.out" || fail "the server did not start" "$(<"$TEST_TMP/server.err")"
}

# stop_server: it must end cleanly, and no sanitizer may have spoken in any of its processes.
stop_server() {
	kill -INT "$server_pid"
	wait "$server_pid" || fail "the server ended with $?" "$(<"$TEST_TMP/server.err")"
	trap - EXIT
	! grep -Eq 'Sanitizer|runtime error' "$TEST_TMP/server.err" || fail "$(<"$TEST_TMP/server.err")"
}

# get STATUS PATH [CURL_ARGUMENT...]: the answer must have STATUS. Sets $out and $headers, and leaves
# the bytes in $TEST_TMP/body.
# shellcheck disable=SC2034
get() {
	local status
	: >"$TEST_TMP/body"
	status=$(curl -sS --max-time 120 --noproxy '*' --globoff --path-as-is -o "$TEST_TMP/body" -D "$TEST_TMP/headers" \
		-w '%{http_code}' "${@:3}" "$server$2")
	out=$(tr -d '\0' <"$TEST_TMP/body")
	headers=$(tr -d '\r' <"$TEST_TMP/headers")
	[[ $status == "$1" ]] || fail "$2: status $status, not $1" "${out##*<main}" "$(<"$TEST_TMP/server.err")"
}

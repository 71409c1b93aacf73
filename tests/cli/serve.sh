#!/usr/bin/env bash
# The server itself and its start page. Each route has a script of its own.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

small_project() {
	new_repo project
	write src/a.c '#include "a.h"'
	write src/a.h 'int a;'
	commit "Start"
}

write_site() {
	write "$1/index.html" '<html></html>'
	write "$1/doxygen.css" 'body {}'
}

# The links to sites on the page that was fetched last.
site_links() {
	grep -o 'class="site" href="[^"]*"' <<<"$out" | cut -d'"' -f4
}

clients() {
	node "$SOURCE_DIR/tests/support/clients.js" "$server" "$@"
}

descendants() {
	local child
	for child in $(pgrep -P "$1" || true); do
		echo "$child"
		descendants "$child"
	done
}

test_the_start_page_lists_refs_and_their_sites() {
	small_project
	write_site docs/html
	commit "Document"
	git tag v1.0
	git checkout -q --orphan gh-pages
	git rm -qrf .
	write_site v1.9
	write_site v1.10
	write graphs/a_8c__incl.map '<map></map>'
	write other/index.html '<html></html>'
	commit "Publish"
	git checkout -q main
	git rm -qr docs
	commit "Move the pages out"
	start_server
	[[ $server =~ ^http://127\.0\.0\.1:[0-9]+$ ]] || fail "$server"
	get 200 /
	assert_equal "/+site/gh-pages/v1.10/
/+site/gh-pages/v1.9/
/+/gh-pages/graphs/
/+site/v1.0/docs/html/" "$(site_links)"
	assert_contains 'href="/+graph/main/"' "$out"
	assert_contains 'Move the pages out' "$out"
	assert_lacks 'Search all' "$out"
	stop_server
}

test_regenerations_are_offered_where_the_site_is() {
	small_project
	start_server
	get 200 /
	assert_lacks '#/regenerations' "$out"
	git switch -qc site
	write_site docs
	commit "Document"
	get 200 /
	assert_contains '"/+report/#/regenerations"' "$out"
	git switch -q main
	get 200 /
	assert_contains '"/+report/?rev=site#/regenerations"' "$out"
	stop_server
}

test_the_start_page_and_the_report_mean_one_branch_of_pages() {
	small_project
	git switch -qc pages
	write_site docs
	commit "Document"
	git switch -qc fix-man-pages
	write man.1 text
	commit "Fix the manual"
	git switch -q main
	start_server
	get 200 /
	assert_equal $'/+site/pages/docs/\n/+site/fix-man-pages/docs/' "$(site_links)"
	assert_contains '"/+report/#/regenerations"' "$out"
	stop_server
	run 0 report -o ../report
	assert_contains '--docs pages' "$out"
	git update-ref refs/remotes/origin/gh-pages pages
	run 0 report -o ../report
	assert_contains '--docs origin/gh-pages' "$out"
}

test_releases_have_one_row_and_the_order_of_their_versions() {
	small_project
	write_site docs
	commit "Document"
	git tag v1.9
	git tag nightly
	write src/a.h 'int b;'
	commit "Go on"
	git tag v1.10
	git switch -qd v1.9
	write src/a.h 'int c;'
	commit "Mend the old release"
	git tag v1.9.1
	git switch -q main
	write src/a.h 'int d;'
	commit "Go further"
	start_server
	get 200 /
	assert_equal 'v1.10 v1.9.1 v1.9' "$(site_links | cut -d/ -f3 | grep -v 'HEAD\|main' | xargs)"
	assert_contains 'v1.9 <small class="faint">also nightly</small>' "$out"
	get 200 /+site-switch/HEAD/docs
	assert_equal 'v1.10 v1.9.1 v1.9 main' "$(grep -oP '<span>\K[^<]*' <<<"$out" | xargs)"
	stop_server
}

test_the_end_of_a_shallow_clone_is_a_revision_like_any() {
	small_project
	write docs/a_8c__incl.map '<map></map>'
	commit "Document"
	git clone -q --depth 1 "file://$PWD" ../shallow
	cd ../shallow
	start_server
	get 200 /
	assert_lacks 'or older' "$out"
	get 200 /+/HEAD
	assert_lacks '/+review/' "$out"
	stop_server
}

test_long_lists_of_refs_are_cut_until_asked_for() {
	small_project
	write_site docs
	commit "Document"
	for minor in {1..20}; do git tag "v1.$minor" "$(git commit-tree -m "$minor" 'HEAD^{tree}')"; done
	start_server
	get 200 /
	assert_equal 12 "$(site_links | wc -l)"
	assert_contains 'Show all 20' "$out"
	assert_contains 'Search all branches and tags' "$out"
	get 200 '/?all'
	assert_equal 22 "$(site_links | wc -l)"
	stop_server
}

test_a_repository_without_commits_has_a_start_page() {
	new_repo empty
	start_server
	get 200 /
	assert_contains 'no commits yet' "$out"
	stop_server
}

test_new_commits_show_without_a_restart() {
	small_project
	start_server
	get 200 /
	get 200 /+blame/HEAD/src/a.h
	write src/a.h 'int b;'
	commit "Rename the variable" "Bo Builder"
	get 200 /
	assert_contains 'Rename the variable' "$out"
	write src/a.h 'int c;'
	commit "Rename it again" "Di Debugger"
	git gc -q --prune=now
	get 200 /+blame/HEAD/src/a.h
	assert_contains 'Di Debugger' "$out"
	stop_server
}

test_names_stay_text() {
	small_project
	write_site '<img src=x>"'
	commit '<script>alert(1)</script>' '"onx=Eve'
	git branch '<b>&"x'
	start_server --title '<i>'
	get 200 /
	assert_contains '/+site/%3Cb%3E%26%22x/%3Cimg%20src%3Dx%3E%22/' "$out"
	for markup in '<img' '<script>alert' '<b>&' '<i>' '"onx'; do assert_lacks "$markup" "$out"; done
	get 404 '/%3Cscript%3Ex'
	assert_contains "&lt;script&gt;x" "$out"
	stop_server
}

test_a_revision_may_hold_slashes() {
	small_project
	git update-ref refs/remotes/origin/main HEAD
	git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
	write a.h 'int top;'
	commit "Add one at the top" "Bo Builder"
	git update-ref refs/remotes/origin/src HEAD
	start_server
	get 200 /+blame/origin/src/a.h
	assert_contains 'int top;' "$out"
	get 200 /+blame/origin/src%5E/src/a.h
	assert_contains 'int a;' "$out"
	stop_server
}

test_a_bad_revision_or_path_says_so() {
	small_project
	write ../secret.h 'int secret;'
	write untracked.h 'int secret;'
	start_server
	for route in +blame +site +graph + +log; do
		get 404 "/$route/nowhere/src/a.h"
		assert_contains "unknown revision &#39;nowhere&#39;" "$out"
		for path in src/b.h untracked.h ../secret.h %2E%2E/secret.h src/../../secret.h; do
			get 404 "/$route/main/$path"
			assert_lacks 'int secret' "$out"
		done
	done
	get 404 /+blame/main/src/gone/b.h
	assert_contains '<a href="/+/main/src">Files in src</a><a href="/+log/main/src/gone/b.h">' "$out"
	get 404 /+blame/
	get 404 /+blame/--all/src/a.h
	get 404 /+blame/:src/a.h
	get 404 /../secret.h
	get 400 /+blame/main/src/a.h%00.txt
	stop_server
}

test_only_get_and_head_for_its_own_host_are_answered() {
	small_project
	start_server
	get 200 / --head
	assert_contains 'Cross-Origin-Resource-Policy: same-origin' "$headers"
	assert_contains 'X-Content-Type-Options: nosniff' "$headers"
	get 200 / -H "Host: localhost:${server##*:}"
	for host in example.org "example.org:${server##*:}" 127.0.0.1 127.0.0.1:1 ''; do
		get 403 / -H "Host: $host"
		assert_lacks project "$out"
	done
	for method in POST PUT DELETE OPTIONS; do
		get 405 / -X "$method"
		assert_contains 'Allow: GET, HEAD' "$headers"
	done
	get 400 / -X GET --data body
	stop_server
}

test_it_listens_on_loopback_alone() {
	small_project
	start_server
	assert_equal 0100007F "$(awk -v port="$(printf ':%04X' "${server##*:}")" \
		'$4 == "0A" && substr($2, length($2) - 4) == port { sub(/:.*/, "", $2); print $2 }' /proc/net/tcp*)"
	stop_server
}

test_a_request_has_a_size_limit() {
	small_project
	start_server
	get 404 "/$(printf '%08000d' 0)"
	get 414 "/$(printf '%040000d' 0)"
	get 431 / -H "X-Long: $(printf '%040000d' 0)"
	get 200 /
	stop_server
}

test_bad_options_are_refused() {
	small_project
	start_server
	assert_refused "port ${server##*:} is in use" serve --port "${server##*:}"
	assert_refused "up to 65535" serve --port 65536
	assert_refused "takes no revision" serve main
	assert_refused "unknown revision 'pages'" serve --docs pages
	stop_server
}

test_sixteen_clients_dropped_connections_and_odd_addresses_do_no_harm() {
	"$SOURCE_DIR/testrepos/sketch.sh" project >/dev/null
	cd project
	start_server
	clients together / /+/HEAD /+/HEAD/src /+log/HEAD/src/log.cpp /+graph/HEAD/src/log.cpp \
		/+graph/v1.0/src /+blame/HEAD/src/log.cpp /+blame/HEAD/docs/html/log_8cpp__incl.svg \
		/+site/HEAD/docs/html/log_8cpp__incl.svg /+site/HEAD/docs/html/index.html /+review/v2.1 \
		/+report/ /+blame/nowhere/a.h
	clients mixtures 600
	stop_server
}

test_connections_past_the_limit_wait_for_their_turn() {
	small_project
	start_server
	clients past-limit 128
	stop_server
}

test_a_worker_that_dies_is_replaced() {
	small_project
	start_server
	get 200 /+graph/HEAD/src/a.c
	descendants "$server_pid" | xargs kill -KILL 2>/dev/null || true
	get 200 /+graph/HEAD/src/a.h
	stop_server
}

test_a_worker_that_dies_at_work_fails_only_its_own_request() {
	small_project
	start_server
	get 200 /+/HEAD
	mapfile -t stopped < <(descendants "$server_pid")
	kill -STOP "${stopped[@]}"
	clients killing "${stopped[@]}"
	get 200 /+/HEAD
	stop_server
}

test_ctrl_c_leaves_nothing_behind() {
	small_project
	mkdir ../temporary
	before=$(find . ../temporary -printf '%p %T@\n')
	TMPDIR=$PWD/../temporary start_server
	get 200 /+graph/HEAD/src/a.c
	mapfile -t workers < <(descendants "$server_pid")
	((${#workers[@]} > 0))
	stop_server
	for pid in "${workers[@]}"; do
		[[ $(ps -o stat= -p "$pid" || true) != [^Z]* ]] || fail "process $pid is left"
	done
	assert_equal "$before" "$(find . ../temporary -printf '%p %T@\n')"
}

run_tests

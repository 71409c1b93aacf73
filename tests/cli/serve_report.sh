#!/usr/bin/env bash
# The report's page and data under `serve`.
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/serve.sh
. "$(dirname "$0")/../support/serve.sh"

# part NAME[?QUERY] FILTER: what jq -cr makes of its value, with each name and commit id in place.
part() {
	get 200 "/+report/data/$1"
	jq -cr '. as $part | .value | walk(if type != "object" then . elif has("$n") then $part.names[.["$n"]]
		elif has("$c") then $part.commits[.["$c"]][0] else . end) | '"$2" <<<"$out"
}

make_project() {
	new_repo project
	write app/main.c '#include "lib/a.h"'
	write lib/a.h 'int a;'
	commit Start
	git tag v1
	write lib/b.h 'int b;'
	write $'odd\e/c.h' '#include "lib/b.h"'
	write lib/a.h '#include "b.h"' 'int a;'
	commit 'Use b' 'Bo Builder'
	git tag v2
}

# many_commits COUNT: each changes a graph and has a tag; the first adds 501 units.
many_commits() {
	local number unit
	for ((number = 1; number <= $1; number++)); do
		printf 'commit refs/heads/main\ncommitter A <a@example.org> %d +0000\ndata 0\n' $((1700000000 + number))
		printf 'M 644 inline docs/a_8h__incl.dot\ndata <<END\ndigraph "a.h" {}\n// %d\nEND\n' "$number"
		for ((unit = 0; number == 1 && unit < 501; unit++)); do
			printf 'M 644 inline src/u%d.c\ndata <<END\n#include "a.h"\nEND\n' "$unit"
		done
		printf 'M 644 inline src/a.h\ndata 6\nint a;\nreset refs/tags/v%d\nfrom refs/heads/main\n\n' "$number"
	done | git fast-import --quiet
}

test_the_page_and_its_data_are_only_for_their_own_origin() {
	make_project
	start_server
	get 200 /+report/
	assert_contains 'Reading the history' "$out"
	assert_contains '<a href="/">project</a>' "$out"
	get 200 /+report/data/overview
	assert_contains 'Content-Type: application/json' "$headers"
	assert_contains 'Cross-Origin-Resource-Policy: same-origin' "$headers"
	assert_lacks Access-Control "$headers"
	get 200 /+report/drift.csv
	assert_equal "$(graphblame drift --format csv)" "$(<"$TEST_TMP/body")"
	stop_server
}

test_a_part_is_the_same_whatever_was_asked_before() {
	local first name
	make_project
	start_server
	get 200 '/+report/data/snapshot?number=1'
	first=$out
	stop_server
	start_server
	for name in history files directories 'picture?kind=includes&subject=app/main.c' 'snapshot?number=1'; do
		get 200 "/+report/data/$name"
	done
	assert_equal "$first" "$out"
	assert_equal "lib/a.h lib/b.h $(git rev-parse v2)" "$(part history '.[0].added[0] | "\(.[0]) \(.[1]) \(.[3])"')"
	assert_equal "$(graphblame drift --format json | jq -c '[.steps[] | {commit, weight}]')" \
		"$(part overview '[.steps[] | {commit, weight}]')"
	stop_server
}

test_any_file_or_directory_is_drawn() {
	local odd
	make_project
	start_server
	assert_equal 'app/main.c lib/a.h lib/b.h' "$(part 'picture?kind=includes&subject=app/main.c' '[.nodes[].name] | join(" ")')"
	assert_contains '<svg' "$(part 'picture?kind=directories&subject=.' .svg)"
	odd=$(part directories '.all[] | select(startswith("odd")) | @uri')
	assert_equal 2 "$(part "picture?kind=directories&subject=$odd" '.nodes | length')"
	assert_equal 2 "$(part "picture?kind=includes&subject=$odd/c.h" '.nodes | length')"
	assert_equal null "$(part 'picture?kind=included-by&subject=app/main.c' .)"
	assert_equal null "$(part 'picture?kind=includes&subject=absent.h' .)"
	assert_equal null "$(part 'picture?kind=directories&subject=absent' .)"
	stop_server
}

test_nothing_is_capped_and_regenerations_come_in_pieces() {
	new_repo project
	many_commits 160
	start_server
	assert_equal 501 "$(part overview '.units | length')"
	assert_equal 160 "$(part directories '.stops | length')"
	assert_equal 2 "$(part 'picture?kind=includes&subject=src/u99.c' '.nodes | length')"
	assert_equal '25 160 docs' "$(part 'generated?number=1' '"\(.regenerations | length) \(.total) \(.sites.folders[])"')"
	assert_equal 50 "$(part 'generated?number=26' '.regenerations | length')"
	assert_equal "$(git rev-list main)" "$(part 'generated?number=999' '.regenerations[].commit')"
	stop_server
}

test_new_commits_and_tags_show_and_change_the_version() {
	local versions=()
	make_project
	start_server
	note_version() {
		get 200 /+report/data/files
		versions+=("$(jq -r .version <<<"$out")")
	}
	note_version
	git branch unrelated v1
	note_version
	assert_equal "${versions[0]}" "${versions[1]}"
	write app/new.c '#include "lib/b.h"'
	commit New
	note_version
	assert_contains app/new.c "$(part files '.files[].name')"
	git tag v3
	note_version
	assert_equal 'v1 v2 v3' "$(part directories '[.stops[].name] | join(" ")')"
	assert_equal 3 "$(printf '%s\n' "${versions[@]}" | sort -u | wc -l)"
	stop_server
}

test_another_revision_can_be_chosen() {
	make_project
	start_server
	assert_equal 'app/main.c lib/a.h' "$(part 'files?rev=v1' '[.files[].name] | join(" ")')"
	assert_equal 'v1..v2 1' "$(part 'overview?rev=v1..v2' '"\(.range) \(.length)"')"
	assert_equal 'HEAD 2' "$(part overview '"\(.range) \(.length)"')"
	git branch 'a+b&c' v1
	get 200 /
	get 200 "$(grep -o '/+report/?rev=a[^"]*' <<<"$out")"
	assert_contains '<li>a+b&amp;c</li>' "$out"
	get 404 '/+report/?rev=%3Cb%3E'
	assert_contains '&lt;b&gt;' "$out"
	stop_server
}

test_graphs_come_from_docs_or_a_pages_branch_that_has_some() {
	local sites='"\(.sites.commit) \(.sites.folders[]) \(.total)"'
	three_regenerations
	git switch -q --orphan gh-pages
	write index.html
	write logo.svg '<svg/>'
	commit 'No graphs'
	git switch -q main
	start_server
	assert_equal "$(git rev-parse main) docs 3" "$(part generated "$sites")"
	git switch -q gh-pages
	publish 1.9.4/v1 html
	commit Publish
	git switch -q main
	assert_equal "$(git rev-parse gh-pages) html 1" "$(part generated "$sites")"
	stop_server
	start_server --docs main~
	assert_equal "$(git rev-parse main~) docs 2" "$(part generated "$sites")"
	stop_server
}

test_bad_addresses_and_bare_beginnings() {
	new_repo project
	start_server
	get 200 /+report/
	assert_contains 'no commits' "$out"
	write README 'No sources.'
	commit Start
	assert_equal 'false false' "$(part overview '"\(.hasSources) \(.hasGraphs)"')"
	assert_equal null "$(part 'picture?kind=directories&subject=.' .)"
	get 404 /+report/absent
	get 404 /+report/data/absent
	get 404 '/+report/data/snapshot?number=1'
	get 404 '/+report/data/picture?kind=absent'
	get 400 '/+report/data/snapshot?number=-1'
	stop_server
}

run_tests

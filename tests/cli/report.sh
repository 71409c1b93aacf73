#!/usr/bin/env bash
# What `report` does to its folder. tests/browser/report.sh tries the site itself.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

small_project() {
	new_repo repo
	write src/main.c '#include "lib/a.h"'
	write lib/a.h
	commit Start
	git tag v1
	write lib/a.h '#include "b.h"'
	write lib/b.h
	commit Grow
}

test_the_same_bytes_for_any_jobs() {
	small_project
	run 0 report -o ../one --jobs 1
	assert_contains ../one/index.html "$out"
	run 0 report -o ../four --jobs 4
	diff -r ../one ../four
	run 0 drift --format csv
	assert_equal "$out" "$(<../one/drift.csv)"
}

# The second release has the same include as the first, but by another commit.
test_an_include_that_went_and_came_back_has_its_new_origin() {
	small_project
	write src/main.c
	commit Drop
	write src/main.c '#include "lib/a.h"'
	commit Restore
	git tag v2
	run 0 report -o ../site
	local origins='
		const parts = {}, receive = (name, value) => (parts[name] = value);
		for (const name of ["commits", "snapshot-0", "snapshot-1"])
			eval(fs.readFileSync("../site/data/" + name + ".js", "utf8"));
		[0, 1].map((stop) => parts.commits[parts["snapshot-" + stop].origins[0]][3]).join()'
	assert_equal Start,Restore "$(node -p "$origins")"
}

test_a_folder_of_other_things_is_refused_and_left_alone() {
	small_project
	write ../site/index.html mine
	assert_refused 'not an earlier report' report -o ../site
	assert_equal index.html "$(ls -A ../site)"
	assert_equal mine "$(<../site/index.html)"
	assert_refused 'Not a directory' report -o ../site/index.html
}

test_an_earlier_report_is_replaced_and_its_neighbours_stay() {
	small_project
	mkdir ../site
	run 0 report -o ../site
	write ../site/data/left-over.js
	write ../site/CNAME example.org
	write ../elsewhere/precious
	ln -s ../elsewhere ../site/blame
	run 0 report v1 -o ../site
	run 0 report v1 -o ../fresh
	assert_equal 'Only in ../site: CNAME' "$(diff -r ../fresh ../site || true)"
	[[ -f ../elsewhere/precious ]]
}

test_a_failed_write_leaves_the_earlier_report() {
	small_project
	run 0 report v1 -o ../site
	cp -a ../site ../copy
	(
		trap '' XFSZ
		ulimit -f 4
		assert_refused 'cannot write' report -o ../site
	)
	diff -r ../copy ../site
}

test_a_pages_branch_is_suggested() {
	small_project
	git branch gh-pages v1
	run 0 report -o ../site
	assert_contains '--docs gh-pages' "$out"
}

test_published_graphs_outside_the_dates_are_no_failure() {
	small_project
	git switch -q --orphan gh-pages
	cp -r "$SOURCE_DIR/tests/data/doxygen/1.9.4/v1" html
	git add -A
	GIT_COMMITTER_DATE=2025-01-01T12:00:00Z git commit -qm Publish
	git switch -q main
	run 0 report --docs gh-pages --until 2024-06-01 -o ../site
	assert_contains "'gh-pages' has no commit until 2024-06-01" "$err"
	assert_contains '"hasGraphs":false' "$(<../site/data/overview.js)"
	run 0 report --docs gh-pages --since 2025-06-01 -o ../site
	assert_contains "'gh-pages' has no commit since 2025-06-01" "$err"
	assert_contains '"regenerations":[]' "$(<../site/data/generated.js)"
	[[ -f ../site/blame/index.html ]]
	run 0 report --docs gh-pages --since 2024-06-01 -o ../site
	assert_equal '' "$err"
	assert_refused 'as old as --until' report --docs gh-pages --until 2020-01-01 -o ../site
}

test_graphs_that_were_deleted_or_excluded_still_have_their_regenerations() {
	small_project
	cp -r "$SOURCE_DIR/tests/data/doxygen/1.9.4/v1" html
	commit Publish
	git rm -rq html
	commit Withdraw
	run 0 report --exclude html -o ../site
	[[ -f ../site/reviews/$(git rev-parse HEAD~1).html ]]
	run 0 report HEAD~1..HEAD -o ../site
	[[ -f ../site/reviews/$(git rev-parse HEAD).html ]]
}

test_bad_input() {
	small_project
	assert_refused '-o DIR' report
	assert_refused nonsense report nonsense..HEAD -o ../site
	assert_refused nowhere report --docs nowhere -o ../site
	assert_refused 'no paths' report -o ../site -- lib
	[[ ! -e ../site ]]
}

run_tests

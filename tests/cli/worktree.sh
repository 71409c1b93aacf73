#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# On disk, main.c also includes an untracked header, which includes <regex>.
edited_repo() {
	new_repo
	write app/main.c '#include "lib/old.h"'
	write lib/old.h '#include <stdio.h>' 'int old_and_long_enough_to_be_known_again;'
	write .gitignore ignored.c
	commit start
	write app/main.c '#include "lib/old.h"' '#include "lib/new.h"'
	write lib/new.h '#include <regex>'
	write ignored.c '#include <math.h>'
}

test_graph_reads_the_disk_and_writes_nothing() {
	edited_repo
	local before
	before=$(find .git -type f -exec cksum {} + | sort)
	assert_json '["<regex>","<stdio.h>","app/main.c","lib/new.h","lib/old.h"]' '[.nodes[].name]' graph --worktree
	assert_json '["<stdio.h>","app/main.c","lib/old.h"]' '[.nodes[].name]' graph
	assert_equal "$before" "$(find .git -type f -exec cksum {} + | sort)"
	rm lib/old.h
	(cd lib && assert_json '["<regex>"]' '[.edges[].to]' graph --worktree new.h)
	assert_refused "no file or directory 'lib/old.h' in the working tree" graph --worktree -- lib/old.h
}

test_graph_equals_that_of_the_commit_to_come() {
	edited_repo
	local format on_disk
	for format in text json dot mermaid; do
		graphblame graph --worktree --format $format >"$TEST_TMP/$format"
	done
	on_disk=$(graphblame graph --worktree --kind dirs)
	commit next
	for format in text json dot mermaid; do
		assert_output graph --format $format <"$TEST_TMP/$format"
	done
	assert_output graph --kind dirs <<<"$on_disk"
}

test_blame_tells_committed_from_not() {
	edited_repo
	assert_output graph --worktree --blame -- app/main.c <<EOT
                                     app/main.c
$(short HEAD) 2024-01-02 Ada Author       ├── lib/old.h
$(short HEAD) 2024-01-02 Ada Author       │   └── <stdio.h>
(not committed yet)                  └── lib/new.h
(not committed yet)                      └── <regex>

3 files, 2 external headers, 4 includes.
EOT
	assert_json '[[[true,null],[false,true],[false,true],[true,null]],1]' \
		'[[.edges[] | [has("commit"), .uncommitted]], (.commits | length)]' graph --worktree --blame
	for format in svg dot mermaid; do
		run 0 graph --worktree --blame --format $format
		assert_contains 'not committed yet' "$out"
		assert_lacks unknown "$out"
	done
}

test_an_uncommitted_rename_keeps_the_origin() {
	edited_repo
	mv lib/old.h lib/moved.h
	write app/main.c '#include "lib/moved.h"'
	assert_json '["start","start"]' '[.commits[.edges[].commit].subject]' graph --worktree --blame -- app/main.c
}

test_what_an_unreadable_file_hides_stays_unknown() {
	new_repo
	printf '\0\1\2' >a.h
	commit binary
	write a.h '#include <stdio.h>'
	run 0 graph --worktree --blame
	assert_contains '(unknown)' "$out"
}

test_a_picture_links_to_no_commit_that_does_not_exist() {
	edited_repo
	write .graphblame '[links]' 'style = github' 'url = https://example.org/p'
	run 0 graph --worktree --blame --format svg
	assert_equal "https://example.org/p/commit/$(git rev-parse HEAD)" "$(grep -o 'https://example.org[^"]*' <<<"$out" | sort -u)"
}

test_a_new_folder_is_an_include_path() {
	edited_repo
	write fresh/conf.h
	write other/conf.h
	write app/main.c '#include <conf.h>'
	assert_json fresh/conf.h '.edges[].to' graph --worktree -I fresh -- app/main.c
	assert_equal '' "$err"
}

test_why() {
	edited_repo
	assert_output why --worktree main.c '<regex>' <<EOT
app/main.c reaches <regex>
since a change that is not committed yet

Route 1, 2 includes:
     app/main.c:2  not committed yet
  -> lib/new.h:1   not committed yet
  -> <regex>

To cut every route, remove this include:
     lib/new.h:1  not committed yet
  -> <regex>
EOT
	assert_json '[null,null,true,{}]' '[.since, .completed_by, .uncommitted, .commits]' why --worktree main.c '<regex>'
	assert_json '["start",null]' '[.commits[.since].subject, .uncommitted]' why --worktree main.c '<stdio.h>'
	write lib/old.h
	run 0 why --worktree --exit-code main.c '<stdio.h>'
	run 1 why --exit-code main.c '<stdio.h>'
}

test_check() {
	edited_repo
	write .graphblame '[rule "r"]' 'from = lib' 'forbid = <stdio.h>, <regex>, <map>'
	git checkout -qb topic
	write lib/branch.h '#include <map>'
	git add lib/branch.h
	git commit -qm branch
	git checkout -q main
	git commit -q --allow-empty -m later
	git checkout -q topic
	local base
	run 1 check --worktree --format json
	assert_equal '[null,null,"<map>","<regex>","<stdio.h>"]' "$(jq -c '[.base, .revision, .violations[].to]' <<<"$out")"
	for base in main main... main..; do
		run 1 check --worktree --format json $base
		assert_equal "$(git rev-parse main~) <map> <regex>" "$(jq -r '[.base, .violations[].to] | join(" ")' <<<"$out")"
	done
	assert_equal '["branch",null]' "$(jq -c '[.commits[.violations[] | .commit // ""].subject]' <<<"$out")"
	run 1 check --worktree HEAD
	assert_contains '1 new violation' "$out"
	rm lib/new.h lib/branch.h
	run 0 check --worktree main
}

test_before_the_first_commit() {
	new_repo
	write a.h '#include "b.h"'
	write b.h '#include "a.h"'
	run 0 graph --worktree --blame
	assert_contains 'not committed yet' "$out"
	run 0 why --worktree a.h b.h
	assert_contains 'since a change that is not committed yet' "$out"
	run 1 check --worktree
}

test_refusals() {
	edited_repo
	assert_refused "give it or 'HEAD', not both" graph --worktree HEAD
	assert_refused "give it or 'HEAD..HEAD', not both" graph --worktree HEAD..HEAD -o steps
	assert_refused 'does not go with --worktree' graph --worktree --tags -o steps
	assert_refused "give it or 'HEAD', not both" why --worktree main.c old.h HEAD
	assert_refused 'give only BASE or BASE...' check --worktree main...HEAD
	assert_refused 'not both' check --worktree --staged
	git clone -q --bare . ../bare.git
	cd ../bare.git
	assert_refused 'a bare repository has no working tree' graph --worktree
	assert_refused 'a bare repository has no working tree' why --worktree main.c old.h
	assert_refused 'a bare repository has no working tree' check --worktree
	assert_refused 'a bare repository has no working tree' check --worktree main
}

run_tests

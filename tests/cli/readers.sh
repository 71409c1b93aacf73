#!/usr/bin/env bash
# Output that its reader accepts: forges, Mermaid, CI runners, special files and shared folders.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

small_project() {
	new_repo project
	write a.h '#include <map>'
	write main.c '#include "a.h"'
	commit Start
}

# repeat COUNT TEXT
repeat() {
	local spaces
	printf -v spaces '%*s' "$1" ''
	echo "${spaces// /$2}"
}

# includes COUNT PREFIX: as many includes of external headers.
includes() {
	seq -f "#include <$2%.0f>" "$1"
}

# rule NAME FORBIDDEN [LINE...]
rule() {
	printf '%s\n' "[rule \"$1\"]" "forbid = $2" "${@:3}" >>.graphblame
}

assert_fits_a_comment() {
	(($(wc -c <<<"$out") <= 65000)) || fail "$(wc -c <<<"$out") bytes"
	assert_contains 'Shortened to fit a comment' "$out"
	assert_contains 'shortened to fit a comment' "$err"
}

test_a_comment_names_every_rule_with_errors_first_and_counts_the_rest() {
	local name
	small_project
	rule mild '<mild*>' 'severity = warning'
	for name in r1 r2 r3 r4 r5 mild; do
		[[ $name == mild ]] || rule $name "<$name*>"
		includes 40 "$name$(repeat 600 é)" >$name.h
	done
	commit Many
	run 1 check --format markdown
	assert_fits_a_comment
	assert_equal 'r1 r2 r3 r4 r5 mild' "$(awk '/^#### / { print $2 }' <<<"$out" | xargs)"
	assert_equal 240 "$(awk '/^- and / { n += $3; next } /^- / { n++ } END { print n }' <<<"$out")"
}

test_a_comment_of_very_many_rules_drops_the_last() {
	local i
	small_project
	for i in {1..300}; do
		rule "r$i" '<map>' "reason = $(repeat 300 x)"
	done
	commit Rules
	run 1 check --format markdown
	assert_fits_a_comment
	assert_contains "$((300 - $(grep -c '^#### ' <<<"$out"))) more sections are left out" "$out"
	assert_equal "$(grep -c '^#### ' <<<"$out")" "$(grep -c '^- ' <<<"$out")"
}

test_a_comment_shortens_huge_names_unless_all_is_asked_for() {
	small_project
	includes 30 "$(repeat 1000 é)" >>a.h
	GIT_AUTHOR_NAME=$(repeat 5000 x) git commit -qam Long
	run 0 diff --format markdown HEAD~ HEAD
	assert_fits_a_comment
	assert_contains 'é…é' "$out"
	assert_contains '--all' "${out##*$'\n'}"
	iconv -f UTF-8 -t UTF-8 <<<"$out" >/dev/null
	run 0 diff --all --format markdown HEAD~ HEAD
	assert_equal 30 "$(grep -c "$(repeat 1000 é)" <<<"$out")"
}

test_notes_keep_the_newest_releases_whole() {
	local i
	small_project
	git tag v0
	for i in {1..16}; do
		includes 3 "v$i$(repeat 1000 x)" >"include$i.h"
		echo "#include <$(repeat 1000 y)$i>" >"other$i.h"
		echo "#include <$(repeat 1000 z)$i>" >"third$i.h"
		commit "Release $i"
		git tag "v$i"
	done
	run 0 notes --tags
	assert_fits_a_comment
	assert_equal '## v16' "${out%%$'\n'*}"
	assert_lacks '- and ' "$out"
	assert_contains "$((16 - $(grep -c '^## ' <<<"$out"))) more sections" "$out"
}

test_sarif_doubles_braces_and_keeps_to_lengths() {
	small_project
	rule "$(repeat 300 n)" '<map>' "reason = use {0} $(repeat 900 '{')"
	commit Rule
	run 1 check --format sarif
	assert_equal '[true,true,true,true,true]' "$(jq -c '.runs[0] | .tool.driver.rules[0] as $rule | [
		($rule.id | length <= 255), $rule.id == .results[0].ruleId,
		($rule.fullDescription.text | length <= 1000 and test("^use [{]{2}0}} ([{]{2})+[.]{3}$")),
		($rule.help.text | contains("{{0}}")), (.results[0].message.text | contains("{{0}}"))]' <<<"$out")"
}

test_sarif_keeps_the_errors_of_too_many_results() {
	local i
	small_project
	rule mild '<x*>' 'severity = warning'
	rule strict '<map>'
	for i in {1..50}; do
		includes 501 x >"f$i.h"
	done
	commit Many
	run 1 check -o ../out.sarif
	assert_contains '51 of 25,051 violations are left out' "$err"
	assert_equal '[25000,"strict",1,"51 of"]' "$(jq -c '.runs[0] | [(.results | length),
		.results[0].ruleId, .results[0].ruleIndex,
		.invocations[0].toolExecutionNotifications[0].message.text[:5]]' ../out.sarif)"
}

test_annotations_show_each_rule_among_the_first() {
	small_project
	rule mild '<x1>' 'severity = warning'
	rule common '<x*>'
	rule rare '<map>'
	includes 12 x >many.h
	commit Many
	run 1 check --format github
	assert_equal 'common rare common' "$(sed -n '1,3s/.*title=\([a-z]*\)::.*/\1/p' <<<"$out" | xargs)"
	assert_equal '13 ::error 1 ::warning 1 ::notice' "$(grep -o '^::[a-z]*' <<<"$out" | uniq -c | xargs)"
	assert_contains 'shows 10 of 13 errors and leaves out 3' "$out"
}

test_mermaid_stays_within_its_renderers_limits() {
	local i
	small_project
	for i in {1..30}; do
		includes 19 x >"h$i.h"
		echo "#include \"h$i.h\"" >>dense.c
	done
	includes 300 "$(repeat 200 x)" >long.c
	commit Many
	run 0 graph --format mermaid -- dense.c
	assert_equal 500 "$(grep -c -e '-->' <<<"$out")"
	assert_equal 30 "$(grep -c ' n1 -->' <<<"$out")"
	assert_contains '["100 of 600 edges and 0 of 50 nodes are left out' "$out"
	run 0 graph --blame --format mermaid -- dense.c
	((${#out} <= 50000))
	assert_equal "$(grep -c -e '-->' <<<"$out")" "$(awk '/linkStyle/ { n = $2 + 1 } END { print n }' <<<"$out")"
	run 0 graph --max-nodes 0 --format mermaid -- long.c
	((${#out} <= 50000))
	assert_contains "$((300 - $(grep -c -e '-->' <<<"$out"))) of 300 edges" "$err"
}

test_no_name_is_a_command_to_a_ci_runner() {
	local command name='::warning::##[error]##vso[task.complete]'
	small_project
	git tag v1
	write "$name.h" '#include <##[error]x>' "#include \"a.h\" // $name" 'int weighs;'
	write $'\xc2\xa0 ::error::b.h' "#include \"$name.h\""
	write "$name/c.c" "#include \"../$name.h\""
	rule "$name" '<*>' "reason = $name"
	git add -A
	GIT_AUTHOR_NAME="x $name" git commit -qm "$name"
	for command in log drift 'drift --format csv' 'diff v1 HEAD' 'notes v1' 'notes v1 --format text' \
		'diff v1 HEAD --format '{json,markdown,svg} 'check --format '{text,json,markdown,sarif} \
		'graph --blame --format '{text,dot,svg,map,mermaid} 'graph --kind dirs' "why ./$name.h a.h" \
		"blame --format "{text,html,json,gitiles-json}" -- ./$name.h" "graph -- ./$name.absent"; do
		# shellcheck disable=SC2086
		out=$(set -f && graphblame $command 2>&1) || true
		assert_contains 'warning' "$out"
		assert_equal '' "$(grep -aE $'^([ \t]|\xc2\xa0)*::|##(vso)?\\[' <<<"$out" || true)"
	done
	run 1 check --format github
	assert_contains '::error file=' "$out"
	assert_lacks '##[' "$out"
	assert_json "$name" '.commits[.new].subject' diff v1 HEAD
	assert_equal "$(git blame --porcelain -- "./$name.h")" "$(graphblame blame --porcelain -- "./$name.h")"
	printf '%s\n' "$name" >../plain.svg
	assert_output textconv ../plain.svg <<<"$name"
}

test_output_goes_through_descriptors_pipes_and_links() {
	local expected target
	small_project
	expected=$(graphblame log)
	ln -s /dev/stdout ../link
	for target in /dev/stdout /dev/fd/3 ../link; do
		{ echo before && graphblame log -o $target 3>&1 && echo after; } >../job.log
		assert_equal "before"$'\n'"$expected"$'\n'"after" "$(<../job.log)"
	done
	assert_refused "cannot write '/dev/fd/77'" log -o /dev/fd/77
	mkfifo ../fifo
	graphblame log -o ../fifo &
	assert_equal "$expected" "$(<../fifo)"
	wait $!
	ln -s new ../dangling
	graphblame log -o ../dangling
	[[ -L ../dangling ]]
	assert_equal "$expected" "$(<../new)"
	chmod 640 ../new
	graphblame log -o ../dangling
	assert_equal 640 "$(stat -c %a ../new)"
	ln -s loop ../loop
	assert_refused 'symbolic links' log -o ../loop
}

test_a_second_run_into_a_folder_is_refused() {
	local before
	small_project
	write x__incl.map '<map id="a.h" name="a.h">' '</map>'
	commit Map
	run 0 report -o ../site
	before=$(ls -AR ../site)
	mkdir ../empty
	exec 8<../site 9<../empty
	flock 8
	flock 9
	assert_refused 'another run is writing' report -o ../site
	assert_refused 'another run is writing' graph --all -o ../empty
	assert_refused 'another run is writing' graph HEAD~..HEAD -o ../empty -- a.h
	assert_refused 'another run is writing' annotate -o ../empty x__incl.map
	assert_equal "$before" "$(ls -AR ../site)"
	exec 8<&- 9<&-
	run 0 report -o ../site
}

test_a_report_that_was_killed_while_moving_in_is_put_back() {
	small_project
	run 0 report -o ../site
	cp -R ../site ../before
	mkdir -p ../site/.graphblame-earlier ../site/.graphblame-draft/data
	mv ../site/assets ../site/data ../site/.graphblame-earlier
	mkdir ../site/assets
	(ulimit -f 4 && ! graphblame report -o ../site >/dev/null 2>&1)
	diff -r ../before ../site
}

run_tests

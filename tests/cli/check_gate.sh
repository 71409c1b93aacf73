#!/usr/bin/env bash
# What keeps `check` from passing by accident, and its formats.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

small_repo() {
	new_repo "$@"
	write include/api.h '#include "mid/m.h"'
	write mid/m.h 'int m;' '#include "src/a.h"' '#include <boost/any.hpp>'
	write src/a.h 'int a;'
	write .graphblame '[rule "public"]' 'from = include/*' 'forbid = src/*' transitive
	commit start
}

# refuses PART LINE...: a config of these lines is exit 2.
refuses() {
	local part=$1
	shift
	write .graphblame "$@"
	assert_refused "$part" check
}

test_malformed_rules() {
	small_repo
	refuses "[rule \"r\"]: unknown key 'forbids'" '[rule "r"]' 'forbids = src'
	refuses 'rules' '[rules "r"]' 'forbid = src'
	refuses 'includepaths' '[sources]' 'includePaths = include'
	refuses '[rule] needs a name' '[rule]' 'forbid = src'
	refuses 'checks nothing' '[rule "r"]' 'from = src'
	refuses 'expected patterns' '[rule "r"]' forbid
	refuses 'a pattern is empty' '[rule "r"]' 'forbid ='
	refuses 'neither a path nor one <header>' '[rule "r"]' 'forbid = <a> <b>'
	refuses 'make it a rule of its own' '[rule "r"]' 'forbid = src' 'maxReach = 3'
	refuses "'companion' does not go with 'forbid'" '[rule "r"]' 'forbid = src' 'companion = .inl'
	refuses 'one layer orders nothing' '[rule "r"]' 'layer = src'
	refuses "list 'src' twice" '[rule "r"]' 'layer = src' 'layer = mid | src'
	refuses 'maxReach = 1,000: expected a number' '[rule "r"]' 'maxReach = 1,000'
	refuses 'expected a whole number' '[rule "r"]' 'maxBytes = 1.5 MB'
	refuses 'given twice' '[rule "r"]' 'maxReach = 1' '[rule "r"]' 'maxReach = 2'
	refuses 'expected true or false' '[rule "r"]' 'forbid = src' 'transitive = perhaps'
	refuses "expected 'standard' or a <header>" '[rule "r"]' 'allowExternal = vector'
	refuses 'remove the rule' '[rule "r"]' 'acyclic = false'
	refuses 'expected true, a depth' '[rule "r"]' 'acyclicFolders = 0'
	refuses 'a depth or patterns, not both' '[rule "r"]' 'acyclicFolders = 1' 'acyclicFolders = src/*'
	refuses 'expected patterns' '[rule "r"]' independent
	refuses 'needs the siblings' '[rule "r"]' 'independent = !src'
	refuses 'in percent' '[rule "r"]' 'maxGrowth = 3' 'growthFloor = 2'
	refuses 'expected a number of files' '[rule "r"]' 'maxGrowth = 3%' 'growthFloor = 2 kB'
	refuses 'expected a share or a size' '[rule "r"]' 'maxWeightGrowth = 1.234%'
	refuses 'for the whole project' '[rule "r"]' 'maxWeightGrowth = 2%' 'from = src'
}

test_malformed_exceptions() {
	small_repo
	local rule=('[rule "r"]' 'forbid = src' '[exception "e"]')
	refuses 'gives no reason' "${rule[@]}" 'rule = r' 'from = mid'
	refuses 'names no rule' "${rule[@]}" 'from = mid' 'reason = x'
	refuses 'there is no [rule "s"]' "${rule[@]}" 'rule = s' 'from = mid' 'reason = x'
	refuses 'excuse everything' "${rule[@]}" 'rule = r' 'reason = x'
	refuses "unknown key 'file'" "${rule[@]}" 'rule = r' 'file = mid' 'reason = x'
}

test_patterns_that_match_nothing_are_warnings() {
	small_repo
	write .graphblame '[rule "r"]' 'from = includes/*' 'forbid = boost/*, <regex>, ./src/, a b'
	run 0 check
	assert_contains "'includes/*' matches no source file" "$err"
	assert_contains "'boost/*' matches no source file; a header outside" "$err"
	assert_contains "'a b' matches no source file; part patterns with commas" "$err"
	assert_equal 3 "$(wc -l <<<"$err")"
}

test_an_ambiguous_include_that_may_be_forbidden_is_a_warning() {
	small_repo
	write include/api.h '#include "twin.h"'
	write src/x/twin.h 'int one;'
	write mid/x/twin.h 'int two;'
	commit twins
	run 0 check
	assert_contains 'include/api.h:1 may mean src/x/twin.h' "$err"
}

test_a_missing_base() {
	small_repo origin
	git branch base
	commit second
	git checkout -q --orphan stranger
	commit unrelated
	assert_refused 'mian' check main...mian
	assert_refused 'names no base' check ...HEAD
	run 2 check main...stranger
	run 2 check main..stranger
	git checkout -q main
	git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
	cd ../shallow
	assert_refused 'git fetch' check origin/base...HEAD
}

test_every_format_marks_a_shallow_boundary() {
	small_repo origin
	commit second
	git clone -q --depth 1 "file://$PWD" ../shallow
	cd ../shallow
	for format in text json markdown sarif github; do
		run 1 check --format "$format"
		assert_contains boundary "$out"
	done
}

test_markdown() {
	small_repo
	git remote add origin https://github.com/example/project.git
	local id site=https://github.com/example/project
	id=$(git rev-parse HEAD)
	run 1 check --format markdown
	assert_equal "### 1 violation

#### public

- [\`include/api.h:1\`]($site/blob/$id/include/api.h#L1) must not reach src/a.h ([${id:0:8}]($site/commit/$id) by Ada Author)
  - Route: [\`include/api.h:1\`]($site/blob/$id/include/api.h#L1) → [\`mid/m.h:2\`]($site/blob/$id/mid/m.h#L2) → \`src/a.h\`" "$out"
}

test_sarif() {
	small_repo
	run 1 check -o out.sarif
	assert_equal '["2.1.0","public","public","error","include/api.h",1,["include/api.h","mid/m.h"]]' \
		"$(jq -c '[.version] + (.runs[0] | [.tool.driver.rules[0].id] + (.results[0] | [.ruleId, .level,
			(.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine),
			[.codeFlows[0].threadFlows[0].locations[].location.physicalLocation.artifactLocation.uri]
		]))' out.sarif)"
	write .graphblame
	assert_json '[]' '.runs[0].results' check --format sarif
}

test_names_stay_text() {
	small_repo
	write $'include/a,b:c 100%\n::stop-commands::x.h' '#include "src/a.h"'
	write include/api.h
	commit $'[x](y) \e[31m<b>'
	run 1 check --format github
	assert_equal "::error file=include/a%2Cb%3Ac 100%25\\x0a%3A%3Astop-commands%3A%3Ax.h,line=1,title=public" \
		"${out%%::include*}"
	assert_equal 2 "$(wc -l <<<"$out")"
	run 1 check --format sarif
	assert_contains '"uri": "include/a%2Cb%3Ac%20100%25%0A' "$out"
	assert_contains '\[x\](y)' "$(jq -r '.runs[0].results[0].message.text' <<<"$out")"
	run 1 check
	assert_lacks $'\e' "$out"
}

test_a_section_without_keys_is_malformed() {
	small_repo
	refuses '[rule "r"]: it checks nothing' '[rule "r"]'
	refuses '[rule "r"]: it checks nothing' '[rule "r"]' '# forbid = src' '[rule "s"]' acyclic
	refuses '[rule "r"]: it checks nothing' '[rule "s"]' acyclic '  [rule "r"] ; later'
	refuses '[exception "e"]: it names no rule' '[exception "e"]'
	refuses '[rule] needs a name' '[rule]'
	write .graphblame '[sources]' '[rule "r"] acyclic' "reason = see \\" '[the manual]'
	run 0 check
}

test_committed_rules_apply_where_they_are_not_on_disk() {
	small_repo origin
	git clone -q --no-checkout . ../empty
	git clone -q --bare . ../bare
	git sparse-checkout set --no-cone '/*.h'
	local place format
	for place in . ../empty ../bare; do
		for format in text json markdown sarif github; do
			run 1 -C "$place" check --format "$format"
			assert_contains 'the rules are those of HEAD' "$out"
			assert_equal '' "$err"
		done
	done
	git -C ../bare symbolic-ref HEAD refs/heads/unborn
	run 1 -C ../bare check main
	assert_contains "the rules are those of $(short HEAD):.graphblame" "$out"
}

test_committed_rules_behind_a_link() {
	small_repo origin
	git mv .graphblame mid/rules
	ln -s mid/rules .graphblame
	commit link
	git clone -q --no-checkout . ../empty
	run 1 -C ../empty check
}

test_dropping_the_rules_is_no_silent_way_to_pass() {
	small_repo
	git rm -q .graphblame
	write include/new.h '#include "src/a.h"'
	commit drop
	run 1 check HEAD^...HEAD
	assert_contains "the rules are those of $(short HEAD^):.graphblame" "$out"
	run 0 check
	assert_contains 'there is no .graphblame, so only include cycles are checked' "$err"
	write .graphblame
	run 0 check
	assert_contains '.graphblame has no rule' "$err"
	write .graphblame '[rule "other"]' acyclic
	run 0 check HEAD^...HEAD
	assert_contains '[rule "public"] of the base is not in .graphblame' "$err"
	write mid/.graphblame '[rule "r"]' 'forbid = src'
	run 0 -C mid check
	assert_contains 'mid/.graphblame is not read' "$err"
}

test_edits_on_disk_are_named_when_head_is_checked() {
	small_repo
	commit second
	write notes.txt 'no source'
	run 1 check
	assert_equal '' "$err"
	echo 'int more;' >>src/a.h
	write src/new.c
	run 0 check HEAD^...HEAD
	assert_contains 'uncommitted changes to 2 source files (src/a.h and others); --worktree' "$err"
	run 1 check --exclude 'src/new.c' --format markdown
	assert_contains 'uncommitted changes to 1 source file' "$out"
	run 1 check HEAD^
	assert_equal '' "$err"
	run 1 check --worktree
	assert_equal '' "$err"
}

test_having_nothing_to_check_is_said() {
	small_repo
	run 0 check --format github HEAD...HEAD
	assert_contains 'holds no commit' "$out"
	run 0 check --staged
	assert_contains 'nothing is staged' "$err"
	write .graphblame '[rule "a"]' 'from = mid, !mid/m.h' 'forbid = src' '[rule "b"]' 'independent = mid' \
		'[rule "c"]' 'maxWeightGrowth = 1%'
	run 0 check
	assert_contains '[rule "a"] checks nothing: it applies to no file' "$err"
	assert_contains '[rule "b"] checks nothing: it finds fewer than two folders' "$err"
	assert_contains '[rule "c"] checks nothing: there is no translation unit' "$err"
	printf 'a\0b' >src/a.h
	commit binary
	run 0 check
	assert_contains 'note: 1 file cannot be read and went unchecked: src/a.h' "$out"
}

test_stale_exceptions_can_fail() {
	small_repo
	write .graphblame '[rule "r"]' 'forbid = <map>' 'severity = warning' \
		'[exception "gone"]' 'rule = r' 'from = mid' 'reason = x'
	run 0 check
	local format
	for format in text json markdown sarif github; do
		run 1 check --fail-stale-exceptions --format "$format"
		assert_contains 'no longer matches anything' "$out"
	done
	printf '[check]\nfailStaleExceptions\n' >>.graphblame
	run 1 check
	assert_equal '.graphblame: error: has [exception "gone"], which no longer matches anything; remove it [r]
1 violation' "$out"
}

run_tests

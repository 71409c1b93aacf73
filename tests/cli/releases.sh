#!/usr/bin/env bash
# Which tags are releases, what they are called and in what order, for every command that asks.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# change NAME: a commit that gives api.h one more include.
change() {
	echo "#include <$1>" >>api.h
	commit "$1"
}

start() {
	new_repo .
	change start
}

# on_branch FROM TAG...: a release branch with a commit for each tag.
on_branch() {
	git switch -q --detach "$1"
	shift
	for tag; do
		change "$tag"
		git tag "$tag"
	done
	git switch -q main
}

# assert_sections 'TAG...' ARGUMENT...: the sections of notes --tags, oldest first.
assert_sections() {
	assert_json "$1" '[.releases[] | .tag // "-"] | reverse | join(" ")' notes --tags "${@:2}"
}

# assert_order TAG...: all fork from one commit, and are made last first, so only names can tell.
assert_order() {
	rm -rf .git api.h
	start
	for ((i = $#; i > 0; i--)); do
		on_branch main "${!i}"
	done
	change later
	assert_json "$*" '[.trend[].release | values] | join(" ")' drift
}

test_version_order() {
	assert_order v1.8.2-rc1 v1.8.2 v1.8.3 1.9.0-alpha v1.9.0-beta.2 v1.9.0-RC2 v1.9.0-rc10 v1.9 v1.10.0
	assert_order 20230802.rc2 20230802.0 20230802.1 20240116.rc1 20240116.0
	assert_order curl-7_9-pre3 curl-7_9 curl_7_9_1 curl-7_10
	assert_order OpenSSL_1_1_1-pre9 OpenSSL_1_1_1 OpenSSL_1_1_1a OpenSSL_1_1_1b openssl-3.0.0
	assert_order bzip2-1.0.8 2.8.fb rocksdb-3.9 release/3.9.1 v3.10a1 v3.10b1 go3.10 v10.0
	assert_order 2023-12-31 2024-01-02
}

test_history_orders_what_versions_cannot() {
	start
	for tag in 2019.1 2020.1 v99 v1.0 codename py-0.1 v1.1; do
		change "$tag"
		git tag "$tag"
	done
	assert_sections '2020.1 v99 v1.0 codename py-0.1 v1.1'
}

# The history at the top of src/history/releases.c.
branches() {
	start
	git tag v1.0
	on_branch main v1.0.1
	change c
	change d
	on_branch main v1.1
	on_branch main~1 v1.1.1
	on_branch v1.0.1 v1.0.2
	change e
}

test_every_command_has_the_releases_of_branches() {
	branches
	assert_sections 'v1.0.1 v1.0.2 v1.1 v1.1.1 -'
	assert_equal '' "$err"
	assert_json "$(git rev-parse v1.1.1)" .old notes
	assert_json 'v1.0 v1.0.1 v1.0.2 v1.1 v1.1.1' '[.trend[].release | values] | join(" ")' drift
	run 0 graph v1.0..main --tags -o "$TEST_TMP/series" -- api.h
	assert_equal '001-v1.0.1 002-v1.0.2 003-v1.1 004-v1.1.1' \
		"$(cd "$TEST_TMP/series" && printf '%s\n' *-v*.svg | sed 's/.svg$//' | xargs)"
	run 0 report -o "$TEST_TMP/report"
	assert_equal 'v1.0 v1.0.1 v1.0.2 v1.1 v1.1.1' \
		"$(grep -rhoE '"name": ?"v[0-9.]+"' "$TEST_TMP/report" | cut -d'"' -f4 | xargs)"
}

test_a_release_follows_one_that_existed() {
	branches
	assert_json "$(git rev-parse v1.0.1)" '.releases[] | select(.tag == "v1.1").old' notes --tags
}

test_the_ends_of_a_range_may_be_on_branches() {
	branches
	assert_sections 'v1.1' v1.0.1 v1.1
	assert_contains 'later than the end of the range: v1.0.2, v1.1.1' "$err"
	assert_sections 'v1.0.1 v1.0.2' v1.0 v1.0.2
	assert_sections 'v1.1 v1.1.1 -' v1.0.2 main
}

test_another_branch_does_not_start_from_the_later_releases_of_main() {
	branches
	git switch -qc stable v1.0.2
	change fix
	assert_json "$(git rev-parse v1.0.2)" .old notes
	assert_contains '2 tags are left out, as later than the end of the range: v1.1, v1.1.1' "$err"
}

test_the_newest_release_may_be_younger_than_head() {
	branches
	on_branch main~1 v1.2
	assert_json "$(git rev-parse v1.2)" .old notes
}

test_a_merged_release_counts() {
	start
	git tag v1
	on_branch main v2
	commit other
	git merge -q --no-ff -m merge v2
	git tag v3
	assert_sections 'v2 v3'
	assert_json 'v1 v2 v3' '[.trend[].release | values] | join(" ")' drift
}

test_a_commit_has_one_name() {
	start
	git tag v1.0.0
	change two
	for tag in new v2 2.0-b1 lib-2.0.0 v2.0.0; do
		git tag "$tag"
	done
	assert_json '[["v2.0.0","lib-2.0.0","v2","2.0-b1","new"]]' '[.releases[] | [.tag] + .aliases]' notes --tags
	assert_json v2.0.0 '.trend[-1].release' drift
	run 0 graph v1.0.0.. --tags -o "$TEST_TMP/series" -- api.h
	test -f "$TEST_TMP/series/001-v2.0.0.svg"
}

test_a_full_slider_keeps_the_main_releases_and_names_the_rest() {
	start
	for minor in {1..51}; do
		for patch in 0-rc1 0 1; do
			commit "$minor.$patch"
			git tag "v1.$minor.$patch"
		done
	done
	run 0 report -o "$TEST_TMP/report"
	assert_contains "3 tags are left out, as the report's slider is full" "$err"
	assert_equal 102 "$(grep -oE '"name":"v[0-9.]+"' "$TEST_TMP/report/data/directories.js" | wc -l)"
}

test_a_tag_that_is_left_out_is_named() {
	start
	git tag v1
	on_branch main backup
	git switch -q --orphan website
	write index.html
	commit website
	git tag site-1
	git switch -q main
	change later
	on_branch main v2
	for command in notes 'drift --section trend'; do
		# shellcheck disable=SC2086 # several arguments
		run 0 $command
		assert_contains 'without a version: backup' "$err"
		assert_contains 'unrelated to this history: site-1' "$err"
		assert_contains 'later than the end of the range: v2' "$err"
	done
	assert_json "$(git rev-parse backup)" .old notes --match 'b*'
}

run_tests

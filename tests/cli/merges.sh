#!/usr/bin/env bash
# Small histories in which files and edges must be followed through hard merges.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# snapshot TAG 'PARENT...' 'PATH CODE [INCLUDE...]'...: a commit with just these files. Two files are
# alike if they have one CODE, and have nothing in common otherwise.
snapshot() {
	local tag=$1 parents=() parent file path code includes include
	[[ -d .git ]] || new_repo .
	for parent in $2; do parents+=(-p "$parent"); done
	shift 2
	rm -rf ./*
	for file; do
		read -r path code includes <<<"$file"
		write "$path"
		for include in $includes; do
			[[ $include == '<'* ]] || include=\"$include\"
			echo "#include $include"
		done >"$path"
		printf "int ${code}_%s_$code;\n" {1..12} >>"$path"
	done
	tick 1
	git add -A
	git tag "$tag" "$(git commit-tree -m "$tag" "${parents[@]}" "$(git write-tree)")"
}

# assert_diff ARGUMENT... <<EOF: a line for each change, with the tag of its commit.
assert_diff() {
	# shellcheck disable=SC2016 # jq's variable
	assert_json "$(cat)" '.commits as $commits |
		def edge: "\(.from) \(.to) \($commits[.commit // ""].subject)";
		(.added[] | "+ " + edge), (.removed[] | "- " + edge), (.renamed[] | "\(.from) = \(.to)")' \
		diff "$@"
}

# assert_origins TAGS REV PATH: of the edges of one file, which a focused timeline finds.
assert_origins() {
	assert_json "$1" '[.commits[.edges[].commit].subject] | join(" ")' \
		graph --blame --depth 1 "$2" -- "$3"
}

# The trace of c.h leaves old..merge at `fork`, which that of d.h passes by.
test_a_file_that_two_branches_renamed_is_one_file() {
	snapshot start '' 'a.h one <map>'
	snapshot other start 'a.h two <map>'
	snapshot fork start 'b.h one <map>'
	snapshot moved other 'd.h two <map>'
	snapshot old 'fork moved' 'd.h two <map>'
	snapshot topic fork 'c.h one <map>'
	snapshot merge 'old topic' 'c.h one <map>'
	assert_diff old merge <<<'d.h = c.h'
	assert_origins start merge c.h
}

test_a_directory_that_two_branches_renamed_is_one_directory() {
	snapshot start '' 'app/m.c m lib/a.h' 'lib/a.h a' 'lib/b.h b' 'lib/c.h c' 'x/x.h x'
	snapshot old start 'app/m.c m one/a.h' 'one/a.h a' 'one/b.h b' 'one/c.h c' 'x/x.h x'
	snapshot topic start 'app/m.c m two/a.h' 'two/a.h a' 'two/b.h b' 'two/c.h c' 'x/x.h x'
	snapshot spread topic 'app/m.c m two/a.h' 'two/a.h a' 'x/b.h b' 'x/c.h c' 'x/x.h x'
	snapshot merge 'old spread' 'app/m.c m two/a.h' 'two/a.h a' 'x/b.h b' 'x/c.h c' 'x/x.h x'
	assert_diff --kind dirs old merge <<<'one = two'
}

# Only the parent that still has the file under its first name has it as the merge does.
test_a_merge_moves_a_file_away_from_its_forwarder() {
	snapshot start '' 'a.h one <map>'
	snapshot move start 'lib/a.h one <map>'
	snapshot forward move 'a.h short lib/a.h' 'lib/a.h one <map>'
	snapshot rewrite start 'a.h two <map>'
	snapshot merge 'forward rewrite' 'a.h short src/a.h' 'src/a.h two <map>'
	assert_diff forward merge <<<'lib/a.h = src/a.h'
	assert_origins forward merge a.h
}

test_a_merge_of_three_moves_a_file_whose_name_one_branch_has_used_again() {
	snapshot start '' 'a.h one <map>'
	snapshot rewrite start 'a.h two <map>'
	snapshot move start 'b.h one <map>'
	snapshot reuse move 'a.h other <set>' 'b.h one <map>'
	snapshot away start 'c.h one <map>'
	snapshot merge 'rewrite reuse away' 'a.h other <set>' 'd.h two <map> <list>'
	assert_diff rewrite merge <<-EOF
		+ a.h <set> reuse
		+ d.h <list> merge
		a.h = d.h
	EOF
}

test_a_merge_moves_a_new_file_into_the_place_of_its_namesake() {
	snapshot start '' 'm.c m net/a.h' 'net/a.h a <map>'
	snapshot old start 'm.c m web/a.h' 'web/a.h a <map>'
	snapshot move start 'm.c m app/a.h' 'app/a.h a <map>'
	snapshot reuse move 'm.c m app/a.h net/a.h' 'app/a.h a <map>' 'net/a.h other <map>'
	snapshot merge 'old reuse' 'm.c m app/a.h web/a.h' 'app/a.h a <map>' 'web/a.h other <map>'
	snapshot later merge 'm.c m app/a.h web/a.h' 'app/a.h a <map>' 'web/a.h other <map>' 'z.h z'
	assert_diff old later <<-EOF
		+ m.c web/a.h reuse
		+ web/a.h <map> reuse
		web/a.h = app/a.h
	EOF
	assert_origins reuse later web/a.h
}

test_a_merge_moves_a_file_and_gives_its_name_to_another() {
	snapshot start '' 'lib/a.h a <map>'
	snapshot move start 'app/b.h a <map>'
	snapshot old move 'app/b.h a <map>' 'lib/a.h forwarder app/b.h'
	snapshot folders start 'src/a.h a <map>'
	snapshot rewrite folders 'src/a.h new <map>'
	snapshot merge 'old rewrite' 'bin/b.h new <map>' 'src/a.h forwarder bin/b.h'
	assert_diff old merge <<-EOF
		app/b.h = bin/b.h
		lib/a.h = src/a.h
	EOF
}

# lib/part.h is like the first parent's a.h, but it is the second parent's own file.
test_a_file_that_a_merge_moves_comes_from_the_parent_that_it_is_most_like() {
	snapshot start '' 'a.h a <map> <set>' 'core/x.h x'
	snapshot old start 'a.h a <map> <set>' 'lib/x.h x'
	snapshot split start 'a.h rest <map>' 'core/part.h a <set>' 'core/x.h x'
	snapshot move split 'z.h rest <map>' 'core/part.h a <set>' 'core/x.h x'
	snapshot merge 'old move' 'z.h rest <map>' 'lib/part.h a <set>' 'lib/x.h x'
	assert_diff old merge <<-EOF
		+ lib/part.h <set> split
		- a.h <set> split
		a.h = z.h
	EOF
}

test_a_file_that_a_branch_deleted_under_another_name_is_not_its_copy() {
	snapshot start '' 'a.h a <map>'
	snapshot old start 'b.h a <map>'
	snapshot copy start 'a.h a <map>' 'c.h a <map>'
	snapshot delete copy 'c.h a <map>'
	snapshot merge 'old delete' 'c.h a <map>'
	assert_diff old merge <<-EOF
		+ c.h <map> copy
		- b.h <map> delete
	EOF
}

test_a_file_that_a_merge_renamed_and_a_commit_deleted_is_not_its_copy() {
	snapshot start '' 'a.h a <map>'
	snapshot old start 'b.h a <map>'
	snapshot topic start 'c.h a <map>'
	snapshot merge 'topic old' 'c.h a <map>'
	snapshot copy merge 'c.h a <map>' 'd.h a <map>'
	snapshot delete copy 'd.h a <map>'
	assert_diff old delete <<-EOF
		+ d.h <map> copy
		- b.h <map> delete
	EOF
}

test_the_way_back_has_the_renames_of_the_way_there() {
	snapshot old '' 'a.h a' 'x.h x'
	snapshot copy old 'a.h a' 'b.h a' 'y.h x'
	snapshot new copy 'b.h a' 'y.h x'
	assert_diff old new <<<'x.h = y.h'
	assert_diff new old <<<'y.h = x.h'
}

test_a_removal_along_first_parents_counts_if_the_file_came_there_under_another_name() {
	snapshot start '' 'm.c m'
	snapshot add start 'm.c m a.h' 'a.h a'
	snapshot old add 'm.c m a.h' 'a.h a' 'z.h z'
	snapshot move add 'm.c m b.h' 'b.h a'
	snapshot first 'start move' 'm.c m b.h' 'b.h a'
	snapshot drop first 'm.c m' 'b.h a'
	snapshot again old 'm.c m' 'a.h a' 'z.h z'
	snapshot merge 'drop again' 'm.c m' 'b.h a' 'z.h z'
	assert_diff old merge <<-EOF
		- m.c a.h drop
		a.h = b.h
	EOF
}

# The merge 'join' brings an older merge base beside the newest one, which stays the same.
test_a_removal_counts_if_the_file_came_with_a_second_merge_base() {
	snapshot start '' 'm.c m'
	snapshot create start 'm.c m a.h' 'a.h a'
	snapshot other start 'm.c m' 'o.c o'
	snapshot base 'create other' 'm.c m a.h' 'a.h a' 'o.c o'
	snapshot move create 'm.c m b.h' 'b.h a'
	snapshot join 'other move' 'm.c m b.h' 'b.h a' 'o.c o'
	snapshot delete join 'm.c m' 'o.c o'
	snapshot update 'delete base' 'm.c m' 'o.c o'
	snapshot merge 'base update' 'm.c m' 'o.c o'
	assert_diff base merge <<<'- m.c a.h delete'
}

test_a_series_tells_a_file_that_moved_out_of_its_graph_from_the_next_of_that_name() {
	snapshot start '' 'm.c m a.h' 'a.h one'
	snapshot move start 'm.c m' 'b.h one'
	snapshot reuse move 'm.c m a.h' 'a.h two' 'b.h one'
	git tag -d move >/dev/null
	run 0 graph --tags start..reuse -o "$TEST_TMP/series" -- m.c
	assert_equal 'added removed' \
		"$(sed 's/<[^>]*>//g' "$TEST_TMP/series/index.html" | grep -oP '^\w+(?= m.c &rarr; a.h)' | xargs)"
}

test_a_namesake_on_the_first_parents_is_not_the_file_of_a_branch() {
	snapshot start '' 'z.h z'
	snapshot old start 'z.h z' 'a.h a <map>'
	snapshot namesake start 'z.h z' 'a.h other <map>'
	snapshot delete namesake 'z.h z'
	snapshot drop old 'z.h z' 'a.h a'
	snapshot merge 'delete drop' 'z.h z' 'a.h a'
	assert_diff old merge <<<'- a.h <map> drop'
}

test_a_file_that_two_lines_made_loses_its_edge_on_the_first_parents() {
	snapshot start '' 'z.h z'
	snapshot old start 'z.h z' 'a.h a <map>'
	snapshot pick start 'z.h z' 'a.h a <map> <set>'
	snapshot drop pick 'z.h z' 'a.h a <set>'
	assert_diff old drop <<-EOF
		+ a.h <set> pick
		- a.h <map> drop
	EOF
}

test_a_removal_that_was_undone_before_the_merge_base_does_not_count() {
	snapshot start '' 'a.h a <map>'
	snapshot drop start 'a.h a'
	snapshot restore drop 'a.h a <map>'
	snapshot delete drop 'z.h z'
	snapshot back 'delete restore' 'z.h z'
	snapshot merge 'restore back' 'z.h z'
	assert_diff restore merge <<<'- a.h <map> merge'
}

test_a_cycle_breaks_at_an_edge_that_a_namesake_has_again() {
	snapshot v1 '' 'a.h a b.h' 'b.h b a.h'
	snapshot drop v1 'a.h a' 'b.h b a.h'
	snapshot delete drop 'b.h b'
	snapshot v2 delete 'a.h other b.h' 'b.h b'
	assert_json drop '.commits[.removed.cycles[0][0].commit].subject' notes --all v1 v2
}

test_a_cycle_has_one_closer_wherever_the_range_starts() {
	local closer='.commits[.violations[0].commit].subject'
	snapshot start '' 'a.h a' 'b.h b'
	snapshot topic start 'a.h a b.h' 'b.h b'
	snapshot trunk start 'a.h a' 'b.h b a.h'
	snapshot merge 'topic trunk' 'a.h a b.h' 'b.h b a.h'
	for range in merge start...merge topic...merge trunk...merge; do
		run 1 check --format json "$range"
		assert_equal trunk "$(jq -r "$closer" <<<"$out")"
	done
	assert_json trunk '.commits[.added.cycles[0][0].commit].subject' notes --all trunk merge
}

test_an_edge_to_a_forwarder_is_not_the_edge_that_a_branch_has_to_its_name() {
	snapshot start '' 'm.c m a.h' 'a.h a' 'z.h z'
	snapshot move start 'm.c m b.h' 'b.h a' 'z.h z'
	snapshot forward move 'm.c m b.h' 'b.h a' 'a.h forwarder b.h' 'z.h z'
	snapshot topic start 'm.c m a.h' 'a.h a' 'z.h z <map>'
	snapshot merge 'forward topic' 'm.c m a.h b.h' 'b.h a' 'a.h forwarder b.h' 'z.h z <map>'
	assert_origins 'merge start' merge m.c
	assert_diff forward merge <<-EOF
		+ m.c a.h merge
		+ z.h <map> topic
	EOF
}

test_a_branch_keeps_its_edge_to_a_file_that_both_lines_made() {
	snapshot start '' 'm.c m'
	snapshot trunk start 'm.c m' 'a.h one'
	snapshot topic start 'm.c m a.h' 'a.h two'
	snapshot merge 'trunk topic' 'm.c m a.h' 'a.h one'
	assert_origins topic merge m.c
	assert_diff trunk merge <<<'+ m.c a.h topic'
}

test_a_merge_may_rewrite_a_file_that_it_takes_into_a_moved_directory() {
	snapshot start '' 'old/a.h a' 'old/b.h b'
	snapshot move start 'new/a.h a' 'new/b.h b <set>'
	snapshot topic start 'old/a.h a' 'old/b.h b' 'old/c.h c <map>'
	snapshot merge 'move topic' 'new/a.h a' 'new/b.h b <set>' 'new/c.h rewritten <map>'
	assert_origins topic merge new/c.h
}

test_a_merge_may_move_a_file_whose_name_it_gives_to_a_forwarder() {
	snapshot start '' 'm.c m x/a.h' 'x/a.h one'
	snapshot move start 'm.c m y/a.h' 'y/a.h one'
	snapshot forward move 'm.c m y/a.h' 'y/a.h one' 'x/a.h forwarder y/a.h'
	snapshot topic start 'm.c m x/a.h' 'x/a.h two <map>'
	snapshot merge 'forward topic' 'm.c m z/a.h' 'z/a.h two <map> <set>' 'x/a.h forwarder z/a.h'
	assert_origins 'topic merge' merge z/a.h
}

test_a_lookalike_on_the_first_parents_does_not_take_the_removal() {
	snapshot start '' 'm.c m' 'z.h z'
	snapshot fork start 'm.c m' 'z.h z <set>'
	snapshot old fork 'm.c m a.h' 'a.h part' 'z.h z <set>'
	snapshot split start 'm.c m b.h' 'b.h part' 'z.h z'
	snapshot early 'split fork' 'm.c m b.h' 'b.h part' 'z.h z <set>'
	snapshot other early 'm.c m' 'b.h part' 'z.h z <set>'
	snapshot late 'other old' 'm.c m a.h' 'a.h part' 'b.h part' 'z.h z <set>'
	snapshot drop late 'm.c m' 'a.h part' 'b.h part' 'z.h z <set>'
	assert_diff old drop <<<'- m.c a.h drop'
}

run_tests

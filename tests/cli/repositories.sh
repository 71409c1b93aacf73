#!/usr/bin/env bash
# Repositories as people have them. Most must give the answers of a plain clone.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# plain/: three commits, each by another author, each adding an include to src/main.c.
make_plain() {
	new_repo plain
	git config uploadpack.allowFilter true
	write lib/a.h '#include <string>'
	write src/main.c '#include "lib/a.h"'
	commit 'Use a'
	git tag v1
	write lib/b.h '#include <vector>'
	echo '#include "lib/b.h"' >>src/main.c
	commit 'Use b' 'Bo Builder'
	echo '#include <map>' >>src/main.c
	commit 'Use map' 'Di Debugger'
	cd ..
}

clone() {
	git clone -q "${@:2}" "file://$PWD/plain" "$1"
}

answers() {
	graphblame "$@" blame --format json -- :/src/main.c
	graphblame "$@" graph --blame --format json
	graphblame "$@" diff --format json v1 HEAD
	graphblame "$@" log --format json
}

# assert_like_plain GLOBAL_OPTION...
assert_like_plain() {
	local expected actual
	expected=$(unset GIT_DIR GIT_WORK_TREE && answers -C "$TEST_TMP/work/plain")
	actual=$(answers "$@")
	assert_contains 'Bo Builder' "$expected"
	assert_equal "$expected" "$actual"
}

# assert_blame_equals_gits DIR
assert_blame_equals_gits() {
	assert_equal "$(git -C "$1" blame --line-porcelain HEAD -- src/main.c)" \
		"$(graphblame -C "$1" blame --line-porcelain -- src/main.c)"
}

test_bare_with_and_without_a_config_file() {
	make_plain
	clone bare --bare
	assert_like_plain -C bare
	rm bare/config
	assert_like_plain -C bare
	assert_refused 'bare repository' -C bare diff v1
}

test_linked_worktree() {
	make_plain
	git -C plain worktree add -q --detach ../linked
	assert_like_plain -C linked/src
	echo '#include <set>' >>linked/lib/a.h
	cd linked
	assert_json '<set>' '.added[].to' diff HEAD
}

test_alternates_and_packs() {
	make_plain
	git clone -q --shared plain borrower
	assert_like_plain -C borrower
	clone packed
	git -C packed repack -q -a -d --write-midx
	git -C packed commit-graph write --reachable --split
	assert_like_plain -C packed
}

test_git_dir_and_work_tree_variables() {
	make_plain
	mkdir elsewhere
	clone other
	mv other/.git store
	echo '#include <set>' >>other/lib/a.h
	export GIT_DIR=$PWD/store
	assert_like_plain -C elsewhere
	cd other
	assert_json '<set>' '.added[].to' diff HEAD
	cd lib
	GIT_WORK_TREE=$TEST_TMP/work/other assert_json '<set>' '.added[].to' diff HEAD -- a.h
	GIT_DIR=$PWD/nowhere assert_refused 'GIT_DIR' graph
}

test_sparse_checkout_and_split_index() {
	local index
	make_plain
	for index in --no-sparse-index --sparse-index; do
		clone "sparse$index"
		git -C "sparse$index" sparse-checkout set --cone "$index" src
		assert_like_plain -C "sparse$index"
		echo '#include <set>' >>"sparse$index/src/main.c"
		(cd "./sparse$index" && assert_json '[["<set>"],[]]' '[[.added[].to], .removed]' diff HEAD)
	done
	clone split
	cd split
	git update-index --split-index
	rm lib/b.h
	assert_json '["<vector>","lib/b.h"]' '[.removed[].to] | sort' diff HEAD
}

test_the_working_tree_has_untracked_files_but_not_ignored_ones() {
	make_plain
	cd plain
	write .gitignore 'out/'
	write out/generated.c '#include <set>'
	write 'new dir/größe.c' '#include <list>'
	(new_repo nested && write inner.c '#include <deque>')
	assert_json '["new dir/größe.c"]' '[.added[].from]' diff HEAD
}

test_submodule_entries_and_symlinked_headers() {
	make_plain
	cd plain
	ln -s ../lib/a.h src/link.h
	echo '#include "link.h"' >src/user.c
	git add -A
	git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,module.h
	git commit -q -m 'Link'
	assert_json true .reachable why src/user.c '<string>'
	assert_json '[]' '[.nodes[].name | select(. == "module.h")]' graph
	assert_json 4 '.changes | length' log
}

test_replace_refs_and_grafts() {
	local name
	make_plain
	clone replaced
	git -C replaced replace --graft HEAD v1
	clone grafted
	git -C grafted config advice.graftFileDeprecated false
	write grafted/.git/info/grafts "$(git -C grafted rev-parse HEAD v1 | xargs)"
	for name in grafted replaced; do
		cd "$TEST_TMP/work/$name"
		assert_blame_equals_gits .
		assert_json 'Use map,Use a' '[.commits[.changes[].commit].subject] | join(",")' log
		assert_json 3 '.added | length' diff HEAD^ HEAD
	done
	GIT_NO_REPLACE_OBJECTS=1 assert_json 3 '.changes | length' log
}

test_an_octopus_merge_of_branches_with_wrong_clocks() {
	local name
	make_plain
	cd plain
	for name in one two three; do
		git checkout -q -b "$name" main
		write "src/$name.c" "#include <$name>"
		tick -400
		commit "Add $name" "$name Author"
	done
	git checkout -q main
	merge one two three
	assert_json 'one Author,three Author,two Author' \
		'[.commits[.added[].commit].author] | join(",")' diff HEAD^ HEAD
	assert_json '[6,"Use a"]' '[(.changes | length), .commits[.changes[-1].commit].subject]' log
	assert_json 3 '.changes[0].added | length' log --first-parent
}

test_authors_in_other_encodings_or_empty() {
	local author number=0
	make_plain
	cd plain
	for author in $'J\xf6rg <j@example.org> 1710000000 +0530\nencoding ISO-8859-1' \
		$'J\xf6rg <j@example.org> 1710000000 -0800' ' <> 1710000000 +0000' 'Nobody'; do
		echo "#include <n$((number += 1))>" >>src/main.c
		git add -A
		write ../object "tree $(git write-tree)" "parent $(git rev-parse HEAD)" \
			'committer C <c@example.org> 1710000000 +0000' "author $author" ''
		git hash-object -t commit -w --literally ../object >.git/refs/heads/main
	done
	assert_json '["Nobody","","J�rg","Jörg"]' '[.commits[.changes[].commit].author]' log -n 4
	assert_json '2024-03-09T21:30:00+05:30' '.commits[.changes[3].commit].date' log
	run 0 blame src/main.c
	assert_contains 'Jörg' "$out"
}

test_a_shallow_clone_marks_its_boundary_and_says_how_to_deepen() {
	local command words
	make_plain
	clone shallow --depth 2
	cd shallow
	assert_blame_equals_gits .
	assert_json '[["Bo Builder",true],["Di Debugger",null]]' \
		'[.commits[] | [.author, .boundary]] | sort' blame src/main.c
	for command in 'blame src/main.c --format '{json,html} 'blame --porcelain src/main.c' \
		'graph --blame --format '{text,json,svg,map,dot,mermaid} 'log --format '{text,json} \
		'why src/main.c lib/a.h --format '{text,json} 'drift --format '{text,json,csv}; do
		read -r -a words <<<"$command"
		run 0 "${words[@]}"
		[[ $out == *boundary* ]] || fail "$command does not mark the boundary: $out"
		assert_contains 'git fetch --unshallow' "$err"
	done
	run 0 blame src/main.c
	assert_contains "^$(git rev-parse --short=7 HEAD^)" "$out"
	assert_json '["<map>"]' '[.changes[].added[].to]' log
	assert_refused 'git fetch --unshallow' diff HEAD~2 HEAD
	assert_refused 'git fetch --unshallow' diff v1 HEAD
}

test_a_partial_clone_answers_from_what_is_present_and_names_the_cure() {
	local filter cure
	make_plain
	for filter in blob:none tree:0; do
		clone "$filter" "--filter=$filter"
		assert_equal "$(graphblame -C plain graph)" "$(graphblame -C "$filter" graph)"
		assert_refused 'partial clone' -C "$filter" blame src/main.c
		assert_refused 'partial clone' -C "$filter" diff v1 HEAD
		assert_refused 'partial clone' -C "$filter" log
		read -r -a cure <<<"${err##*: git }"
		git -C "$filter" "${cure[@]}" -q
		assert_like_plain -C "$filter"
	done
}

test_a_source_too_large_for_the_clone_is_unknown() {
	new_repo plain
	git config uploadpack.allowFilter true
	write a.c '#include "big.h"'
	write big.h '#include <map>'
	commit start
	write big.h '#include <map>' "// $(printf '%05000d' 0)"
	commit grow
	git mv big.h huge.h
	echo '// more' >>huge.h
	write b.c '#include <set>'
	commit move
	cd ..
	clone small --bare --filter=blob:limit=4k
	cd small
	assert_json '[["<big.h>","<set>"],[]]' '.changes[0] | [[.added[].to], .renamed]' log
	assert_contains "'big.h' is absent from this partial clone" "$err"
	assert_json '[[],["big.h"]]' '[.removed, .unknown]' diff HEAD~2 HEAD~
}

test_corrupt_and_missing_objects_are_refused() {
	local name id file
	make_plain
	for name in v1:src/main.c v1:src v1; do
		rm -rf broken && cp -r plain broken
		id=$(git -C plain rev-parse "$name")
		file=broken/.git/objects/${id:0:2}/${id:2}
		chmod u+w "$file"
		printf 'damage' | dd of="$file" bs=1 seek=12 conv=notrunc status=none
		assert_refused "$id is corrupt" -C broken log
		assert_refused "$id is corrupt" -C broken blame src/main.c
		head -c 20 "plain/.git/objects/${id:0:2}/${id:2}" >"$file"
		assert_refused "$id is corrupt" -C broken log
		rm "$file"
		assert_refused "$id is missing" -C broken log
	done
}

test_unsupported_formats_are_refused_by_name() {
	git init -q --object-format=sha256 sha256
	assert_refused 'SHA-256' -C sha256 graph
	git init -q future
	git -C future config core.repositoryFormatVersion 1
	git config -f future/.git/config extensions.timeTravel true
	assert_refused 'extensions.timetravel' -C future graph
	git config -f future/.git/config --unset extensions.timeTravel
	git config -f future/.git/config extensions.refStorage reftable
	PATH=/nowhere assert_refused 'reftable' -C future graph
}

# An older git cannot make one.
if git init -h | grep -q ref-format; then
	test_reftable() {
		make_plain
		clone table --ref-format=reftable
		git -C table worktree add -q ../linked
		git clone -q --bare --ref-format=reftable plain bare
		for name in table linked bare; do
			assert_like_plain -C "$name"
		done
		cd table
		assert_equal "$(graphblame -C ../plain drift --format csv)" "$(graphblame drift --format csv)"
		echo '#include <set>' >>lib/a.h
		assert_json '<set>' '.added[].to' diff HEAD
		git replace --graft HEAD v1
		assert_blame_equals_gits .
		assert_refused "unknown revision 'v2'" graph v2 --
		write ../plain/.mailmap 'Bo Mapped <bo@example.org>'
		(cd ../plain && commit Map && git push -q ../bare main)
		assert_blame_equals_gits ../bare
	}
fi

test_relative_worktrees_move_with_their_repository() {
	make_plain
	mkdir before
	clone before/main
	if git worktree -h | grep -q relative-paths; then
		git -C before/main worktree add -q --relative-paths ../linked
	else
		git -C before/main worktree add -q ../linked
		echo 'gitdir: ../main/.git/worktrees/linked' >before/linked/.git
		echo ../../../../linked/.git >before/main/.git/worktrees/linked/gitdir
		git -C before/main config core.repositoryFormatVersion 1
		git config -f before/main/.git/config extensions.relativeWorktrees true
	fi
	mv before after
	assert_like_plain -C after/main
	assert_like_plain -C after/linked/src
	git config -f after/main/.git/config mailmap.file "$PWD/map"
	write map 'Bo Mapped <bo@example.org>'
	run 0 -C after/linked blame src/main.c
	assert_contains 'Bo Mapped' "$out"
}

test_working_trees_apart_from_their_git_folder() {
	local name
	make_plain
	clone separate --separate-git-dir store
	clone bare --bare
	git -C bare worktree add -q ../of-bare
	git init -q outer
	git -C outer -c protocol.file.allow=always submodule -q add ../plain inner
	mkdir separate/src/.git
	for name in separate of-bare outer/inner; do
		echo '#include <set>' >>"$name/lib/a.h"
		(cd "$name/src" && assert_json lib/a.h '.added[].from' diff HEAD)
	done
	cd store
	assert_like_plain
}

test_objects_that_variables_or_a_chain_of_alternates_name() {
	make_plain
	git clone -q --shared plain second
	git clone -q --shared second third
	echo ../../../plain/.git/objects >second/.git/objects/info/alternates
	assert_like_plain -C third
	git clone -q plain apart
	mv apart/.git/objects 'a:ö'
	mkdir apart/.git/objects empty
	assert_equal "$(answers -C plain)" "$(GIT_OBJECT_DIRECTORY=$PWD/a:ö answers -C apart)"
	assert_equal "$(answers -C plain)" \
		"$(GIT_ALTERNATE_OBJECT_DIRECTORIES="/gone:$PWD/empty:\"$PWD/a:\\303\\266\"" answers -C apart)"
}

test_more_packs_than_file_descriptors() {
	local i jobs expected
	new_repo packs
	for ((i = 1; i <= 150; i++)); do
		printf 'commit refs/heads/main\ncommitter A <a@x> %d +0000\ndata 1\nc\n' $((1600000000 + i))
		printf 'M 644 inline f%d.h\ndata <<END\n#include <h%d>\nEND\ncheckpoint\n' "$i" "$i"
	done | git -c fastimport.unpackLimit=0 -c core.fsync=none fast-import --quiet
	expected=$(graphblame log)
	assert_contains '<h150>' "$expected"
	for jobs in 1 8; do
		assert_equal "$expected" "$(ulimit -n 48 && graphblame log -j "$jobs")"
	done
	git multi-pack-index write
	assert_equal "$expected" "$(ulimit -n 48 && graphblame log -j 8)"
}

test_git_dir_goes_before_the_repository_of_the_current_folder() {
	local name
	for name in there here; do
		git init -q "$name"
		(cd "$name" && write "$name.c" '#include <a>' && commit Start)
	done
	GIT_DIR=$PWD/there/.git assert_json there.c '.edges[].from' graph
	cd here || return
	GIT_DIR=../there/.git assert_json there.c '.edges[].from' graph
}

run_tests

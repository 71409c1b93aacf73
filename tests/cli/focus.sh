#!/usr/bin/env bash
# A question about a few files reads few files. tests/unit/focus.c compares it with the whole tour.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# remove_blob REV:PATH
remove_blob() {
	local id
	id=$(git rev-parse "$1")
	rm -f ".git/objects/${id:0:2}/${id:2}"
}

# assert_origin SUBJECT FROM TO [OPTION...]
assert_origin() {
	assert_json "$1" ".commits[.edges[] | select(.to == \"$3\").commit].subject" \
		graph --blame --depth 1 "${@:4}" -- "$2"
}

test_unrelated_old_blobs_are_not_needed() {
	new_repo
	write a.h 'int a;'
	write m.c '#include "a.h"' 'int one;' 'int two;' 'int three;'
	write other.c '#include "a.h"'
	write old.h 'int old;'
	commit start
	git rm -q old.h
	write new.h 'int fresh;'
	write a.h 'long a;'
	write other.c 'int other;'
	commit unrelated
	git mv m.c main.c
	commit move
	remove_blob HEAD~2:old.h
	remove_blob HEAD~2:other.c
	assert_origin start main.c a.h -DUNUSED
	remove_blob HEAD~2:a.h
	assert_origin start main.c a.h
	assert_json start '.commits[.since].subject' why main.c a.h
}

test_a_namesake_that_came_and_went_breaks_the_edge() {
	new_repo
	write lib/log.h 'int lib;'
	write app/m.c '#include "log.h"'
	commit start
	write app/log.h 'int app;'
	commit comes
	git rm -q app/log.h
	commit goes
	assert_origin goes app/m.c lib/log.h
	assert_json goes '.commits[.since].subject' why app/m.c lib/log.h
}

test_a_name_that_a_branch_used_again_is_another_file() {
	new_repo
	write a.h 'int one;' 'int two;'
	write m.c '#include "a.h"'
	commit start
	git checkout -qb topic
	git rm -q a.h
	commit gone
	write a.h 'struct unrelated;'
	write m.c '#include "a.h"' '#include <stdio.h>'
	commit again
	git checkout -q -
	git merge -q --no-ff -m merge topic
	assert_origin again m.c a.h
}

# The subtree's side lacks m.c, which does not make the files of that merge worth pairing.
test_a_subtree_on_a_branch_is_not_read_for_the_hosts_files() {
	new_repo
	git checkout -q --orphan upstream
	write z.h 'int one;' 'int two;'
	commit 'start z'
	git checkout -q --orphan host
	git rm -qrf .
	write a.h 'int a;'
	write m.c '#include "a.h"'
	git read-tree -u --prefix=lib/z upstream
	commit start
	git checkout -q upstream
	write z.h 'int one;' 'int two;' 'int three;'
	commit 'update z'
	git checkout -qb topic host
	git merge -q --no-commit -s ours --allow-unrelated-histories upstream >/dev/null 2>&1
	git show upstream:z.h >lib/z/z.h
	commit import
	write m.c '#include "a.h"' '#include <stdio.h>'
	commit stdio
	git checkout -q host
	git merge -q --no-ff -m merge topic
	remove_blob HEAD^:lib/z/z.h
	assert_origin start m.c a.h
}

test_a_name_that_a_merge_gave_to_another_file_is_that_file() {
	new_repo
	write a.h 'int a;'
	write b.c 'int one;' 'int two;' 'int three;' 'int four;'
	commit start
	git checkout -qb topic
	sed -i '1i #include "a.h"' b.c
	commit 'b uses a'
	git checkout -q -
	write m.c '#include "a.h"' 'struct unrelated;'
	commit 'm uses a'
	git merge -q --no-commit topic >/dev/null 2>&1
	git mv -f b.c m.c
	echo 'int five;' >>m.c
	commit merge
	assert_origin 'b uses a' m.c a.h
}

test_a_header_that_was_a_template_for_a_while_is_new() {
	new_repo
	write a.h 'int one;' 'int two;' 'int three;'
	write m.c '#include "a.h"'
	commit start
	git checkout -qb topic
	git mv a.h a.h.in
	commit template
	git mv a.h.in a.h
	echo 'int four;' >>a.h
	write b.h 'int b;'
	commit back
	git checkout -q -
	git merge -q --no-ff -m merge topic
	assert_origin back m.c a.h
}

test_a_header_has_what_any_unit_takes() {
	new_repo
	write b.h 'int b;'
	write a.h '#ifdef WIDE' '#include "b.h"' '#endif'
	write plain.c '#include "a.h"'
	commit start
	write first.c '#define WIDE' '#include "a.h"'
	commit first
	git rm -q first.c
	write second.c 'int second;' '#define WIDE 2' '#include <a.h>'
	commit second
	assert_origin first a.h b.h -DUNUSED
}

test_a_module_is_followed_on_the_whole_tree() {
	new_repo
	write m.cpp 'import shapes;'
	write shapes.cppm 'export module draft;'
	commit start
	write shapes.cppm 'export module shapes;'
	commit declared
	assert_origin declared m.cpp shapes.cppm
}

run_tests

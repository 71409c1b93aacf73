#!/usr/bin/env bash
# The manual's pre-receive hook, run by real pushes.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# make_server INIT_OPTION...: and a project with an old violation. The colon makes git quote paths.
make_server() {
	server=$PWD/ser:ver
	git init -q -b main "$@" "$server"
	git -C "$server" config receive.denyCurrentBranch ignore
	git -C "$server" config receive.autogc false
	hook=$(git -C "$server" rev-parse --absolute-git-dir)/hooks/pre-receive
	mkdir -p "${hook%/*}" bin
	awk '/^### A pre-receive hook/ { found = 1 } copying && /^```/ { exit } copying
		found && /^```sh/ { copying = 1 }' "$SOURCE_DIR/docs/releases.md" >"$hook"
	chmod +x "$hook"
	ln -s "$GRAPHBLAME" bin/graphblame
	PATH=$PWD/bin:$PATH
	new_repo project
	git remote add origin "$server"
	write ui/view.h ''
	write core/old.c '#include "../ui/view.h"'
	commit Start
	accepted main
	write .graphblame '[rule "core-alone"]' 'from = core/' 'forbid = ui/'
	commit Rules
	accepted main
}

accepted() {
	git push -q origin "$@" 2>"$TEST_TMP/said" || fail "refused: $*" "$(<"$TEST_TMP/said")"
}

# refused PART REFSPEC...
refused() {
	! git push -q origin "${@:2}" 2>"$TEST_TMP/said" || fail "accepted: ${*:2}"
	assert_contains "$1" "$(<"$TEST_TMP/said")"
}

violate() {
	write core/new.c '#include "../ui/view.h"'
	commit Violate
}

test_updates_new_branches_deletions_and_several_refs() {
	make_server --bare
	write core/fine.c '#include <stdio.h>'
	commit Fine
	git tag v1
	accepted main main:topic v1
	violate
	refused core/new.c main
	assert_lacks core/old.c "$(<"$TEST_TMP/said")"
	refused core/new.c main:refs/heads/new
	refused core/new.c main:refs/heads/a v1:refs/heads/z :topic
	git -C "$server" config receive.unpackLimit 1
	refused core/new.c main:topic
	accepted :topic v1:refs/heads/z
	accepted +v1~:refs/heads/z
	git checkout -q --orphan unrelated
	commit Unrelated
	refused core/old.c unrelated
}

test_a_push_cannot_switch_its_rules_off() {
	make_server --bare
	write .graphblame '[sources]' 'exclude = core'
	violate
	refused core/new.c main
	refused core/new.c main:refs/heads/new
	git reset -q --hard origin/main
	echo 'forbidd = x' >>.graphblame
	commit Break
	refused 'valid .graphblame' main
	git rm -q .graphblame
	commit Remove
	refused 'valid .graphblame' main
	violate
	git -C "$server" symbolic-ref HEAD refs/heads/unborn
	refused core/new.c main
}

test_a_server_with_a_working_tree() {
	make_server
	violate
	refused core/new.c main
}

run_tests

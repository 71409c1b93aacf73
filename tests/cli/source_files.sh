#!/usr/bin/env bash
# Files whose names mislead: headers without a suffix, and sources that hold no text.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

test_headers_without_a_suffix() {
	new_repo
	write Eigen/Dense '// A licence' '' '#include "Core"'
	write Eigen/Core '#ifndef CORE' '#define CORE' '#error no' '#endif'
	write include/QtFoo/QFoo '#include "qfoo.h"'
	write include/lib/fwd '/* Declarations */' 'namespace lib { class a; }'
	write lib/vector '#pragma once' '#include <memory>'
	write include/README 'Write this:' '#include <QtFoo/QFoo>'
	write include/LICENSE '#include <nothing>'
	write include/Makefile '#include "rules.mk"'
	write include/Kconfig '# if you like' 'config A'
	write include/Usage '# How to use it' '#include <QtFoo/QFoo>'
	write include/generate '#!/bin/sh' 'cat <<END' '#include <a.h>' 'END'
	write include/rules '# include the others' 'all:'
	write include/empty
	printf '\0\1\2' >include/Blob
	write lib/snippet '#include <a.h>'
	write tests/Input '#include <a.h>'
	write Notes '#include <a.h>'
	commit 'Start'
	assert_equal 'Eigen/Core Eigen/Dense include/QtFoo/QFoo include/lib/fwd lib/vector' "$(files_in_graph)"
	assert_equal 'Eigen/Core' "$(includes_of Eigen/Dense -D A)"
	run 0 graph
	assert_equal '' "$err"
	write Eigen/Dense '#include "Core"' '#include <vector>'
	commit 'Need more'
	assert_json 'Eigen/Dense <vector>' '.added[] | .from + " " + .to' diff HEAD~ HEAD
}

test_a_missing_blob_without_a_suffix_is_no_error() {
	local blob
	new_repo
	write include/a.h ''
	write include/Firmware 'large'
	write a.c '#embed "include/Firmware"'
	commit 'Start'
	blob=$(git rev-parse HEAD:include/Firmware)
	rm -f ".git/objects/${blob:0:2}/${blob:2}"
	assert_equal 'a.c include/Firmware include/a.h' "$(files_in_graph)"
	run 0 log
}

test_pointers_and_ciphertext_are_unknown() {
	local content cause
	new_repo
	write a.h '#include "b.h"'
	write b.h ''
	commit 'Start'
	while IFS='|' read -r content cause; do
		printf '%b' "$content" >a.h
		commit 'Hide it'
		assert_json 'a.h' '.nodes[] | select(.unknown).name' graph
		assert_contains "'a.h' is $cause, so its includes are unknown" "$err"
		assert_json '0' '.removed | length' diff "$(git rev-list --max-parents=0 HEAD)" HEAD
	done <<-'EOF'
		version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 15\n|a Git LFS pointer
		\0GITCRYPT\0x\n#if y\n|encrypted with git-crypt
		U2FsdGVkX19hYmNkZWZnaA==\n|encrypted with transcrypt or OpenSSL
		$ANSIBLE_VAULT;1.1;AES256\n6231\n|encrypted with Ansible Vault
		age-encryption.org/v1\n-> X25519 a\n|encrypted with age
		-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n|encrypted with age
		-----BEGIN PGP MESSAGE-----\r\n\r\nhQEM\r\n|encrypted with PGP
	EOF
}

test_macros_of_an_unreadable_header_are_unknown() {
	new_repo
	write m.c '#if EARLY' '#include <early>' '#endif' '#include "a.h"' '#if F' '#include <with>' \
		'#else' '#include <without>' '#endif'
	write a.h ''
	commit 'Start'
	write a.h 'age-encryption.org/v1'
	commit 'Hide it'
	assert_equal 'a.h <with>? <without>?' "$(includes_of m.c -D X)"
	assert_equal 'a.h <with>' "$(includes_of m.c -D F)"
	assert_json '<with> true' '.added[] | "\(.to) \(.conditional)"' diff HEAD~ HEAD -D X
	write a.h '#define F 1'
	commit 'Show it'
	assert_json '0' '.added | length' diff HEAD~ HEAD -D X
}

test_log_keeps_the_files_behind_an_unreadable_one() {
	local changes='.changes[0] | [(.added + .removed)[] | .from] + ["/"] + .unknown | join(" ")'
	new_repo
	write a.h '#include "t.tab"' '#include "gone.tab"'
	write t.tab '#include "u.tab"'
	write u.tab '#include <map>'
	write gone.tab '#include <set>'
	commit 'Start'
	write a.h 'age-encryption.org/v1'
	git rm -q gone.tab
	commit 'Hide it'
	assert_json 'gone.tab / a.h t.tab u.tab' "$changes" log -1
	write a.h '#include "t.tab"'
	commit 'Show it'
	assert_json '/ a.h t.tab u.tab' "$changes" log -1
}

run_tests

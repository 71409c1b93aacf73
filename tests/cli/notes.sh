#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

release() {
	commit "$@"
	git tag "$1"
}

# assert_lost EXPECTED ARGUMENT...: "include:culprit:headers" of each loss, joined by spaces.
assert_lost() {
	local expected=$1
	shift
	assert_json "$expected" \
		'[.lost[] | "\(.include):\(.cause.from):\(.headers | sort | join(","))"] | join(" ")' notes "$@"
}

library() {
	new_repo "$@"
	write include/error.h '#pragma once' '#include <stdarg.h>' 'void fail(void);'
	write include/types.h '#pragma once' '#include "error.h"' '#include "size.h"'
	write include/size.h '#pragma once' '#include "../src/support.h"' 'int area(void);'
	write src/support.h '#pragma once' '#include <assert.h>' '#include "../include/point.h"'
	write include/point.h '#pragma once' 'struct point { int x, y; };'
	release v1
	sed -i /stdarg/d include/error.h
	commit 'Drop stdarg' 'Bo Builder'
	sed -i /support/d include/size.h
	release v2
}

compiles() {
	gcc -std=c11 -Werror -fsyntax-only -I. -x c - 2>/dev/null
}

test_each_reported_loss_breaks_a_program_and_its_fix_mends_it() {
	library
	local -A use=(['<stdarg.h>']='va_list arguments;' ['<assert.h>']='static_assert(1, "");'
		[include/point.h]='struct point origin;')
	local include header program tried=0
	run 0 notes --format json v1 v2
	while read -r include header; do
		program=$(printf '%s\n' "#include <$header>" "${use[$include]}")
		git checkout -q v1
		compiles <<<"$program" || fail "$header did not provide $include in v1"
		git checkout -q v2
		compiles <<<"$program" && fail "$header still provides $include"
		compiles <<<"#include <${include//[<>]/}>"$'\n'"$program" || fail "$include does not mend it"
		tried=$((tried + 1))
	done < <(jq -r '.lost[] | select(.minor | not) | "\(.include) \(.headers[])"' <<<"$out")
	assert_equal 6 "$tried"
}

test_markdown_has_one_bullet_for_each_cause() {
	library
	git remote add origin git@github.com:example/project.git
	local first second site=https://github.com/example/project/commit
	first=$(git rev-parse v2^) second=$(git rev-parse v2)
	run 0 notes v1 v2
	assert_equal "### Includes that public headers no longer provide

If your code relied on one of these, include it yourself.

- \`include/error.h\` no longer includes \`<stdarg.h>\` ([${first:0:8}]($site/$first) by Bo Builder). Affects 2 public headers, such as \`include/types.h\`.
- \`include/size.h\` no longer provides \`<assert.h>\` and \`include/point.h\`, which came with \`src/support.h\` ([${second:0:8}]($site/$second) by Ada Author). Affects 2 public headers, such as \`include/types.h\`." \
		"${out%%$'\n\n###'*}"
	run 0 notes --format text v1 v2
	assert_lacks '`' "$out"
	assert_contains 'include/error.h no longer includes <stdarg.h>' "$out"
}

test_nothing_is_printed_if_no_dependency_changed() {
	library
	echo '/* a remark */' >>include/point.h
	sed -i 's|"error.h"|"../include/error.h"|' include/types.h
	git mv src/support.h src/helpers.h
	commit cosmetics
	assert_output notes </dev/null
}

test_what_is_still_provided_is_not_lost() {
	new_repo
	write include/a.h '#include <vector>' '#include "b.h"' '#include "moved.h"' '#include <zlib.h>'
	write include/b.h 'int b;'
	write include/moved.h 'int moved;'
	release v1
	write include/a.h '#include "b.h"' '#include "sub/moved.h"' '#include <zlib.h>'
	write include/b.h 'int b;' '#include <vector>'
	git rm -q include/moved.h
	write include/sub/moved.h 'long rewritten;'
	write vendor/zlib.h 'int zlib;'
	release v2
	assert_json '[[],[],[{"from":"include/moved.h","to":"include/sub/moved.h","public":true}],[]]' \
		'[.lost, .removed_headers, .moved_headers, .removed.externals]' notes v1 v2
}

test_the_cause_is_the_edge_that_matters() {
	new_repo
	write include/top.h '#include "base.h"' '#include "mid.h"'
	write include/mid.h '#include "base.h"'
	write include/base.h '#include <map>'
	release v1
	write include/top.h '#include "mid.h"'
	write include/base.h 'int base;'
	release v2
	assert_lost '<map>:include/base.h:include/base.h,include/mid.h,include/top.h' v1 v2
}

test_conditional_losses_are_kept_apart() {
	new_repo
	write include/a.h '#ifndef A_H' '#define A_H' '#include <map>' '#include <thread>' \
		'#ifdef _WIN32' '#include <windows.h>' '#endif' '#endif'
	release v1
	write include/a.h '#ifndef A_H' '#define A_H' '#if THREADS' '#include <thread>' '#endif' '#endif'
	commit guard
	release v2
	local by
	by=\"$(git rev-parse v2^)\"
	assert_json "[[\"<map>\",null,null,$by],[\"<windows.h>\",true,null,$by],[\"<thread>\",true,true,$by]]" \
		'[.lost[] | [.include, .conditional, .still_conditional, .cause.commit]]' \
		notes v1 v2
	run 0 notes v1 v2
	assert_lacks windows.h "${out%%on some platforms*}"
	assert_contains "no longer includes \`<windows.h>\`" "${out#*on some platforms}"
}

test_minor_losses_need_all() {
	new_repo
	write include/a.h '#include <stdint.h>' '#include "src/private.h"'
	write src/private.h 'int secret;'
	release v1
	write include/a.h '#include <cstdint>'
	release v2
	run 0 notes v1 v2
	assert_lacks 'no longer' "$out"
	run 0 notes --all v1 v2
	assert_contains "no longer includes \`<stdint.h>\`" "$out"
	assert_contains "no longer includes \`src/private.h\`" "$out"
}

test_an_include_that_became_ambiguous_is_not_lost() {
	new_repo
	write include/a.h '#include "util.h"'
	write lib/x/util.h '#include <map>'
	release v1
	write lib/y/util.h 'int other;'
	release v2
	assert_json '[[],[]]' '[.lost, .added.externals]' notes v1 v2
}

test_removed_moved_and_private() {
	new_repo
	for name in gone one two hidden; do write "include/$name.h" "int $name;"; done
	write include/user.h '#include "hidden.h"'
	write include/all.h '#include "user.h"'
	release v1
	mkdir include/lib src
	git rm -q include/gone.h
	git mv include/one.h include/two.h include/lib/
	git mv include/hidden.h src/
	release v2
	assert_output notes --format text v1 v2 <<-EOF
		Public headers removed or moved
		- Removed: include/gone.h.
		- Moved from include/ to include/lib/: one.h and two.h.
		- Moved: include/hidden.h to src/hidden.h, no longer public.

		Public headers that now need a private one
		- include/user.h and include/all.h need src/hidden.h ($(git rev-parse --short=8 v2) 2024-01-03 Ada Author).
	EOF
	assert_json '["include/gone.h","include/hidden.h"]' .removed_headers notes v1 v2
	assert_json '[false,true,true]' '[.moved_headers[].public]' notes v1 v2
}

test_a_cycle_that_a_new_file_took_over_is_no_news() {
	local counts='[(.added.cycles | length), (.removed.cycles | length)]'
	new_repo
	write common.h '#include "error.h"' 'int common;'
	write error.h '#include "common.h"' 'int error;'
	write other.h 'int other;'
	release v1
	write common.h '#include "util.h"' 'int common;'
	write util.h '#include "error.h"'
	write error.h '#include "util.h"' 'int error;'
	release v2
	write error.h '#include "other.h"' 'int error;'
	write other.h '#include "error.h"' 'int other;'
	release v3
	assert_json '[0,0]' "$counts" notes v1 v2
	assert_json '[1,1]' "$counts" notes v2 v3
}

test_externals_directories_cycles_and_costs() {
	new_repo
	write include/a.h '#include <zlib.h>'
	write include/b.h '#include "a.h"'
	write src/x.c '#include <boost/any.hpp>'
	write util/u.h 'int u;'
	release v1
	write include/a.h '#include "b.h"' '#include <png.h>'
	write src/x.c '#include <boost/optional.hpp>' '#include <stdio.h>' '#include "util/u.h"'
	release v2
	local by
	by="($(git rev-parse --short=8 v2) by Ada Author)"
	run 0 notes v1 v2
	assert_equal "

- New: \`<png.h>\`, in public headers through \`include/a.h\` $by.
- New, of the standard and system headers: \`<stdio.h>\`.
- Gone: \`<zlib.h>\`, in public headers through \`include/a.h\` $by.

### Directory dependencies and cycles

- New: the cycle \`include/a.h\` → \`include/b.h\` → \`include/a.h\` $by.
- New: \`src\` → \`util\` $by." "$(sed '/^### Largest/,$d' <<<"${out#*External dependencies}")"
	assert_json '[{"header":"include/a.h","old_files":0,"new_files":1,"old_bytes":18,"new_bytes":47}]' \
		.costs notes v1 v2
	assert_json '[1,1]' '[.removed.cycles, .removed.directories] | map(length)' notes v2 v1
}

heavier_library() {
	new_repo
	write include/slice.h '#include <string>' 'int slice;'
	for name in db env table; do write "include/$name.h" '#include "slice.h"' "int $name;"; done
	write include/wide.h '#include <cstddef>'
	write include/text.h 'int text;'
	write src/db.cpp '#include "db.h"'
	write src/env.cpp '#include "env.h"'
	release v1
	echo '#include <regex>' >>include/slice.h
	commit 'Match slices' 'Bo Builder'
	for number in {1..9}; do
		write "include/part$number.h" "int a_name_that_is_long_enough_to_count_for_something_$number;"
		echo "#include \"part$number.h\"" >>include/wide.h
	done
	echo 'int much, more, text;' >>include/text.h
	release v2
}

test_a_standard_header_is_news_and_is_ranked_by_its_weight() {
	heavier_library
	local cause size='[0-9.]+ [kM]B' bullets
	cause="\`include/slice.h:3\` now includes \`<regex>\` \\($(git rev-parse --short=8 v2^) by Bo Builder\\)"
	run 0 notes v1 v2
	mapfile -t bullets < <(grep '^- ' <<<"${out#*changes in weight}")
	assert_equal 3 "${#bullets[@]}"
	[[ ${bullets[0]} =~ ^-\ The\ project\ weighs\ .*$cause ]] || fail "${bullets[0]}"
	[[ ${bullets[1]} =~ ^-\ .include/slice.h.\ weighs\ $size,\ up\ [0-9]+%\ from\ $size\;\ $cause ]] ||
		fail "${bullets[1]}"
	assert_contains "Likewise \`include/db.h\` and 2 more." "${bullets[1]}"
	assert_contains "- \`include/wide.h\` weighs" "${bullets[2]}"
	run 0 notes --all v1 v2
	assert_equal 6 "$(grep -c weighs <<<"$out")"
	run 0 notes v2 v1
	assert_contains "\`include/slice.h:3\` no longer includes \`<regex>\`" "${out#*changes in weight}"
}

test_weights_agree_with_diff_and_drift() {
	heavier_library
	run 0 diff --format json v1 v2
	assert_json "$(jq -c '[.weight, .weight_change]' <<<"$out")" '[.weight, .weight_change]' notes v1 v2
	run 0 drift --format json v1..v2 -- include/db.h
	assert_json "$(jq -c '.trend | {old: first.weight, new: last.weight}' <<<"$out")" \
		'.weights[] | select(.header == "include/db.h") | .weight' notes v1 v2
	assert_json '["include/wide.h"]' '[.costs[].header]' notes v1 v2
}

test_a_header_is_not_blamed_for_what_it_included_all_along() {
	new_repo
	write include/a.h 'int a;'
	write include/heavy.h '#include <regex>'
	write src/a.cpp '#include "a.h"'
	release v1
	write include/a.h '#include "heavy.h"' 'int a;'
	release v2
	assert_json '[["include/a.h","include/a.h","include/heavy.h"]]' \
		'[.weights[] | [.header, (.weight_change.include | .from, .to)]]' notes v1 v2
}

test_a_swap_for_an_unweighed_header_is_no_plain_saving() {
	new_repo
	write include/a.hpp '#include <regex>'
	release v1
	write include/a.hpp '#include <pcre9.h>'
	release v2
	run 0 notes v1 v2
	assert_contains "More files now read the unweighed \`<pcre9.h>\`." "$out"
	assert_lacks 'The project' "$out"
}

test_long_lists_are_cut_unless_all() {
	new_repo
	for number in {10..29}; do write "h$number.h" "#include <lib$number>"; done
	release v1
	for number in {10..29}; do write "h$number.h" "int h$number;"; done
	release v2
	run 0 notes v1 v2
	assert_equal 6 "$(grep -c 'no longer includes' <<<"$out")"
	assert_contains '- and 14 more' "$out"
	run 0 notes --all v1 v2
	assert_equal 20 "$(grep -c 'no longer includes' <<<"$out")"
}

test_which_headers_are_public() {
	library
	assert_lost '<stdarg.h>:include/error.h:include/error.h' --public include/error.h v1 v2
	write .graphblame '[sources]' 'public = src/'
	assert_lost '' v1 v2
	run 0 notes --public inlcude v1 v2
	assert_contains "'inlcude' matches no header" "$err"
}

test_revisions_and_tags() {
	library
	local both='.old, .new'
	run 0 notes
	assert_equal '' "$out"
	assert_contains 'graphblame notes v1 HEAD' "$err"
	git rm -q include/types.h
	commit later
	git tag nightly v2^
	assert_json "$(git rev-parse v2 HEAD)" "$both" notes
	assert_json "$(git rev-parse v1 HEAD)" "$both" notes v1
	assert_json "$(git rev-parse v1 v2)" "$both" notes v1..v2
	assert_json '[null,"v2","nightly"]' '[.releases[].tag]' notes --tags
	assert_json "[[\"v2\",\"$(git rev-parse v1)\"]]" '[.releases[] | [.tag, .old]]' \
		notes --tags --match 'v*' v1 v2
	run 0 notes --tags --match 'v*'
	assert_equal $'## Unreleased\n## v2' "$(grep '^## ' <<<"$out")"
	assert_refused 'no matching tag' notes --match 'x*'
	assert_refused 'two revisions at most' notes v1 v2 include
}

test_a_shallow_boundary_is_never_blamed_silently() {
	library origin
	git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
	cd ../shallow
	git fetch -q --depth 1 origin tag v1
	assert_json true '[.commits[.lost[].cause.commit // empty].boundary] | all' notes v1 v2
	assert_contains '<stdarg.h>' "$out"
}

test_names_stay_text() {
	new_repo
	write 'a`b|*x*.h' '#include <map>'
	release v1
	write 'a`b|*x*.h' 'int a;'
	release v2 '@team <img'
	run 0 notes v1 v2
	assert_contains "\`\` a\`b|*x*.h \`\` no longer" "$out"
	assert_lacks '@team' "$out"
}

test_libraries_that_one_edit_brought_share_a_bullet() {
	new_repo
	write include/qt.h 'int q;'
	write include/db.h 'int d;'
	release v1
	write include/qt.h '#include <QObject>' '#include <QTextEdit>' 'int q;'
	write include/db.h '#include <QSqlQuery>' 'int d;'
	release v2
	run 0 notes --format text v1 v2
	assert_contains '- New: <QObject> and <QTextEdit>, in public headers through include/qt.h' "$out"
	assert_equal 2 "$(grep -c '^- New' <<<"$out")"
}

run_tests

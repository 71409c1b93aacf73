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

- \`include/size.h\` no longer provides \`include/point.h\` and \`<assert.h>\`, which came with \`src/support.h\` ([${second:0:8}]($site/$second) by Ada Author). Affects 2 public headers, such as \`include/types.h\`. Look for uses of \`point\`.
- \`include/error.h\` no longer includes \`<stdarg.h>\` ([${first:0:8}]($site/$first) by Bo Builder). Affects 2 public headers, such as \`include/types.h\`. Look for uses of \`va_start\` and \`va_list\`." \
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

test_losses_are_those_of_a_default_build() {
	new_repo
	write include/a.hpp '#ifndef A_H' '#define A_H' '#ifndef AS_MODULE' '#include <map>' '#endif' \
		'#include <thread>' '#include <zlib.h>' '#include <set>' \
		'#ifdef _WIN32' '#include <windows.h>' '#endif' '#endif'
	write test/a.cpp '#define THREADS 1' '#include "a.hpp"'
	release v1
	write include/a.hpp '#ifndef A_H' '#define A_H' '#if THREADS' '#include <thread>' '#endif' \
		'#if __has_include(<zlib.h>)' '#include <zlib.h>' '#endif' \
		'#ifndef NO_SETS' '#include <set>' '#endif' '#endif'
	commit guard
	release v2
	assert_json '[["<map>",null,null,null],["<thread>",null,true,null],["<windows.h>",true,null,true],["<zlib.h>",true,true,true]]' \
		'[.lost[] | [.include, .conditional, .still_conditional, .minor]]' notes v1 v2
	assert_json "$(git rev-parse v2^)" '[.lost[].cause.commit] | unique[]' notes v1 v2
	run 0 notes v1 v2
	assert_contains "no longer includes \`<thread>\` by default" "$out"
	assert_lacks windows.h "${out%%Lesser*}"
	assert_contains "configurations only: \`<windows.h>\` and \`<zlib.h>\`." "$out"
	run 0 notes --all v1 v2
	assert_contains "no longer includes \`<windows.h>\`" "${out#*on some platforms}"
	local shown='[.lost[] | select(.minor | not) | .include]'
	assert_json '["<map>","<thread>"]' "$shown" notes -D OTHER v1 v2
	assert_json '[]' "$shown" notes -D THREADS -D AS_MODULE v1 v2
}

test_each_header_is_judged_with_the_macros_that_it_sets() {
	new_repo
	write include/options.h '#define WITH_LISTS 1'
	write include/base.h '#include "options.h"' '#if WITH_LISTS || defined FULL' '#include "list.h"' '#endif'
	write include/full.h '#define FULL' '#include "base.h"'
	write include/named.h '#include "list.h"'
	write include/list.h 'struct list {};'
	release v1
	write include/options.h '#define WITH_LISTS 0'
	write include/named.h '#define LIST "list.h"' '#ifndef NONE' '#include LIST' '#include "options.h"' '#endif'
	release v2
	assert_lost 'include/list.h:include/base.h:include/base.h' v1 v2
	assert_json null '.lost[0].cause.commit' notes v1 v2
}

test_what_gcc_still_brings_is_a_lesser_note() {
	new_repo
	write include/a.hpp '#include <string>' '#include <new>' '#include <climits>' '#include <set>'
	write include/b.hpp '#include <iostream>' '#include <ostream>'
	write include/c.hpp '#include <new>'
	write include/d.hpp '#include <iterator>' '#include <string>'
	release v1
	write include/a.hpp '#include <string>' '#include <pthread.h>'
	write include/b.hpp '#include <iostream>'
	write include/c.hpp 'int c;'
	write include/d.hpp '#include <iterator>'
	release v2
	assert_json '[["<new>","include/a.hpp"],["<ostream>","include/b.hpp"],["<string>","include/d.hpp"]]' \
		'[.lost[] | select(.still_arrives and .minor) | [.include, .headers[]]]' notes v1 v2
	run 0 notes v1 v2
	assert_contains "still arriving through another standard header: \`<ostream>\` and \`<string>\`." "$out"
	assert_equal 'v1 to v2: 3 real, 0 not; 0 could not be preprocessed' \
		"$(GRAPHBLAME=$GRAPHBLAME "$SOURCE_DIR/scripts/compare-notes" . v1 v2)"
}

test_lost_public_headers_lead_and_are_never_cut() {
	new_repo
	write include/base.h '#include <stdarg.h>'
	for number in {10..29}; do
		write "include/lib$number.h" "int lib$number(void);"
		write "include/h$number.h" '#include "base.h"' "#include \"lib$number.h\""
	done
	release v1
	sed -i '/lib[0-9]*\.h\|stdarg/d' include/h*.h include/base.h
	release v2
	run 0 notes v1 v2
	out=${out%%External*}
	assert_equal 21 "$(grep -c 'no longer includes' <<<"$out")"
	assert_contains stdarg "$(grep 'no longer includes' <<<"$out" | tail -n 1)"
}

test_the_names_of_a_lost_header_are_its_most_used() {
	new_repo
	write include/str_cat.h '#ifndef STR_CAT_H' '#define STR_CAT_H' 'namespace lib {' \
		'namespace detail { int helper(); }' 'class Later;' 'int Aaa(), Abb(), Kept(), Used(), StrCat();' \
		'}' '#endif'
	write include/status.h '#include "str_cat.h"'
	write src/a.cpp '#include "str_cat.h"' 'int a = lib::Used() + lib::Kept() + lib::detail::helper();'
	release v1
	write include/status.h 'namespace lib { int Kept(); }'
	release v2
	run 0 notes v1 v2
	assert_contains "Look for uses of \`lib::StrCat\`, \`lib::Used\` and \`lib::Aaa\`." "$out"
}

test_names_that_moved_out_of_reach() {
	new_repo
	write include/base.h '#define LIB_BEGIN_NAMESPACE namespace lib { inline namespace v1 {' \
		'#define LIB_END_NAMESPACE } }'
	header() {
		write "include/$1" '#include "base.h"' "$2" LIB_BEGIN_NAMESPACE "${@:3}" LIB_END_NAMESPACE
	}
	header format.h '' 'int join(int a);' 'int near();' 'int gone();' 'struct view {};' \
		'namespace detail { int help(); }'
	header ranges.h '' 'int join(char a);'
	header wide.h '' 'int join(long a);'
	header detail/io.h '' 'int print();'
	header io.h '#include "detail/io.h"'
	write include/board_a.h '#pragma once' 'int a;' '#define RAM 1'
	write include/board_b.h '#pragma once' 'int b;' '#define RAM 2'
	write src/a.cpp '#include "wide.h"'
	release v1
	header format.h '#include "near.h"' 'struct view;'
	header near.h '' 'int near();'
	header ranges.h '' 'int join(int a);' 'struct view {};' 'namespace detail { int help(); }'
	header wide.h '' 'int join(long a);' 'int join(short a);' 'int print();'
	header detail/io.h '' 'int scan();'
	write include/board_b.h '#pragma once' 'int b;'
	write include/board_c.h '#pragma once' 'long c;' '#define RAM 3'
	release v2
	assert_json '[["lib::join","include/format.h","include/ranges.h"],["lib::view","include/format.h","include/ranges.h"],["lib::print","include/io.h","include/wide.h"]]' \
		'[.moved_names[] | [.name, .from, .to]]' notes v1 v2
	run 0 notes v1 v2
	assert_contains "- \`lib::join\` and \`lib::view\` moved from \`include/format.h\` to \`include/ranges.h\`." "$out"
}

test_a_header_that_took_names_from_many_gets_one_bullet() {
	new_repo
	for number in {1..5}; do
		write "include/h$number.h" "int old$number(void);" "#ifndef SIZE$number" "#define SIZE$number 1" '#endif'
	done
	release v1
	cat include/h?.h >include/deprecated.h
	for number in {1..5}; do write "include/h$number.h" "int new$number(void);"; done
	release v2
	run 0 notes v1 v2
	assert_contains "\`old4\` and \`old5\` moved from \`include/h1.h\`, \`include/h2.h\`, \`include/h3.h\` and 2 more to" "$out"
	run 0 notes --all v1 v2
	assert_equal 5 "$(grep -c 'moved from' <<<"$out")"
}

test_internal_headers_are_not_public_but_what_they_lose_counts() {
	local name hidden=(lib/detail/a.h lib/internal/b.h lib/map_impl.h lib/marked.h tests/t.h)
	new_repo
	for name in "${hidden[@]}" lib/implode.h; do write "$name" '#include <map>'; done
	echo '// IWYU pragma: private, include "lib/Core"' >>lib/marked.h
	write lib/Core '#pragma once' '#include "detail/a.h"' '#include "marked.h"' '#include "internal/b.h"'
	release v1
	sed -i /map/d "${hidden[@]}" lib/implode.h
	sed -i 's|internal/b.h|detail/new.h|' lib/Core
	write lib/detail/new.h 'int fresh;'
	git rm -qf lib/map_impl.h
	release v2
	local affected='[.lost[] | select(.minor | not) | .headers[]] | sort | join(" ")'
	assert_json 'lib/Core lib/implode.h' "$affected" notes v1 v2
	assert_json '[[],[]]' '[.needs_private, .removed_headers]' notes --public lib v1 v2
	assert_json 'lib/detail/a.h lib/marked.h' "$affected" notes --public lib/detail --public lib/marked.h v1 v2
	run 0 notes --public lib/Core v1 v2
	assert_contains "- \`lib/Core\` no longer provides \`<map>\`" "$out"
	assert_contains "The change is in \`lib/detail/a.h\`." "$out"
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

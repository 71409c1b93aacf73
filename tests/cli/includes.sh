#!/usr/bin/env bash
# How includes resolve, and which files are in the graph.
# shellcheck source=tests/support/sources.sh
. "$(dirname "$0")/../support/sources.sh"

test_order_of_places() {
	new_repo .
	write src/m.c '#include "a.h"' '#include <a.h>' '#include "b.h"' '#include "c.h"' '#include "x/d.h"'
	touch_files src/a.h inc/a.h a.h inc/b.h b.h c.h src/deep/c.h lib/x/d.h lib/ax/d.h
	commit one
	assert_equal "src/a.h inc/a.h inc/b.h c.h lib/x/d.h" "$(includes_of src/m.c -I inc)"
	assert_equal "src/a.h a.h b.h c.h lib/x/d.h" "$(includes_of src/m.c)"
}

test_suffix_prefers_the_nearest() {
	new_repo .
	write app/src/m.c '#include "a.h"' '#include "b.h"' '#include "c.h"' '#include "../gen/d.h"'
	write deps/one/n.c '#include "c.h"'
	touch_files app/inc/a.h lib/a.h include/api/b.h lib/core/b.h deps/two/c.h lib/util/c.h lib/gen/d.h
	commit one
	assert_equal "app/inc/a.h lib/core/b.h lib/util/c.h lib/gen/d.h" "$(includes_of app/src/m.c)"
	assert_equal "lib/util/c.h" "$(includes_of deps/one/n.c)"
}

test_suffix_leaves_system_headers_and_the_includer() {
	new_repo .
	write src/m.c '#include <string.h>' '#include <sys/types.h>' '#include <Windows.h>' \
		'#include <version>' '#include "time.h"' '#include <mine.h>'
	write wrap/zlib.h '#include <zlib.h>'
	touch_files x/string.h x/sys/types.h x/Windows.h VERSION x/time.h x/mine.h
	commit one
	assert_equal "<string.h> <sys/types.h> <Windows.h> <version> x/time.h x/mine.h" "$(includes_of src/m.c)"
	assert_equal "<zlib.h>" "$(includes_of wrap/zlib.h)"
	assert_contains "x/string.h x/sys/types.h" "$(includes_of src/m.c -I x)"
}

test_unresolved_includes_are_listed() {
	new_repo .
	write src/m.c '#include "conf.h"' '#include PLATFORM_H' '#if 0' '#include DEAD' '#endif'
	touch_files a/conf.h b/conf.h
	commit one
	assert_equal "<conf.h>" "$(includes_of src/m.c)"
	run 0 graph --unresolved
	assert_contains $'src/m.c:1: conf.h is ambiguous\n    a/conf.h\n    b/conf.h' "$out"
	assert_contains "src/m.c:2: PLATFORM_H is a macro" "$out"
	assert_lacks DEAD "$out"
	assert_equal "b/conf.h" "$(includes_of src/m.c --exclude a)"
	assert_equal "<conf.h> a/conf.h" "$(includes_of src/m.c -D 'PLATFORM_H=<a/conf.h>')"
}

test_include_next() {
	new_repo .
	write one/a.h '#include_next <a.h>'
	write two/a.h '#include_next "a.h"'
	write three/stdio.h '#include_next <stdio.h>'
	touch_files three/a.h
	commit one
	assert_equal "two/a.h" "$(includes_of one/a.h -I one -I two -I three)"
	assert_equal "three/a.h" "$(includes_of two/a.h -I one -I two -I three)"
	assert_equal "<stdio.h>" "$(includes_of three/stdio.h -I three)"
}

test_windows_spellings() {
	new_repo .
	write src/m.c '#include "..\inc\A.h"' '#include "Lib\b.H"' '#include "c.h"' '#include <gen\x.h>' \
		'#include <Python.h>'
	touch_files inc/a.h x/lib/b.h src/C.h far/c.h x/python.h
	commit one
	assert_equal "inc/a.h x/lib/b.h far/c.h <gen/x.h> <Python.h>" "$(includes_of src/m.c)"
}

test_symbolic_links() {
	new_repo .
	write m.c '#include <alias.h>' '#include <proj/b.h>' '#include "loop.h"' '#include "away.h"'
	touch_files src/a.h src/b.h
	mkdir include
	ln -s ../src/a.h include/alias.h
	ln -s ../src include/proj
	ln -s loop.h loop.h
	ln -s ../elsewhere.h away.h
	commit one
	assert_equal "src/a.h src/b.h <loop.h> <away.h>" "$(includes_of m.c)"
	assert_equal "src/a.h src/b.h <loop.h> <away.h>" "$(includes_of m.c -I include)"
	assert_equal "m.c src/a.h src/b.h" "$(files_in_graph)"
}

test_submodules() {
	new_repo .
	write src/m.c '#include "../ext/fmt/core.h"' '#include "ext/fmt/os.h"'
	touch_files old/ext/fmt/os.h
	git add -A
	git update-index --add --cacheinfo "160000,$(printf '%040d' 1),ext/fmt" \
		--cacheinfo "160000,$(printf '%040d' 1),odd.h"
	git commit -qm one
	assert_equal "<ext/fmt/core.h> <ext/fmt/os.h>" "$(includes_of src/m.c)"
	assert_equal "old/ext/fmt/os.h src/m.c" "$(files_in_graph)"
}

test_files_with_other_extensions() {
	new_repo .
	write m.cpp '#include "ops.def"' '#include <Eigen/Core>'
	write ops.def 'OP(add)'
	write lib/Eigen/Core '#include "table.txt"'
	write lib/Eigen/table.txt '#include <vector>'
	write kernel.cl '#include "ops.def"'
	write exports.def EXPORTS
	write plot.m 'x = 1;'
	write notes.txt '#include <map>'
	commit one
	assert_equal "kernel.cl lib/Eigen/Core lib/Eigen/table.txt m.cpp ops.def" "$(files_in_graph)"
	assert_equal "<vector>" "$(includes_of lib/Eigen/table.txt)"
}

test_excluded_files_are_never_read() {
	new_repo .
	write src/m.c '#include "gen/big.h"'
	write src/gen/big.h '#include <vector>'
	touch_files other/gen/big.h
	commit one
	rm -f ".git/objects/$(git rev-parse HEAD:src/gen/big.h | sed 's|..|&/|')"
	assert_refused src/gen/big.h graph
	assert_equal "<gen/big.h>" "$(includes_of src/m.c --exclude 'src/gen/*')"
	assert_equal "<gen/big.h>" "$(includes_of src/m.c --exclude src/gen/ -D X)"
}

test_settings_in_the_config() {
	new_repo .
	write src/m.c '#include <a.h>' '#include <b.h>' '#if V == 1' '#include <one>' '#endif'
	touch_files x/a.h y/a.h z/b.h
	write .graphblame '[sources]' 'includePath = ./y/' 'exclude = z/*' 'define = V=1'
	commit one
	assert_equal "y/a.h <b.h> <one>" "$(includes_of src/m.c)"
	cd src
	assert_equal "x/a.h <b.h>" "$(includes_of src/m.c -I ../x -DV=2)"
}

test_bad_settings() {
	new_repo .
	write m.c '#include <a.h>'
	commit one
	run 0 graph -I nowhere -I /usr/include
	assert_contains "'nowhere' is no folder" "$err"
	assert_contains "ignoring -I /usr/include" "$err"
	assert_refused "cannot define '1x'" graph -D 1x
	assert_refused "cannot exclude" graph --exclude .
}

test_unreadable_sources() {
	new_repo .
	printf '\0\1\2' >blob.h
	commit binary
	run 0 graph
	assert_contains "'blob.h' is binary" "$err"
	seq 5000 | sed 's/^/#if X/' >deep.h
	commit deep
	assert_refused "cannot scan 'deep.h': line 4097" graph
	run 0 graph --exclude deep.h
}

test_long_chain() {
	new_repo .
	{
		printf 'commit refs/heads/main\ncommitter C <c@example.org> 1 +0000\ndata 0\n'
		printf 'M 644 inline m.c\ndata <<E\n#include "1"\nE\n'
		seq 20000 | awk '{ printf "M 644 inline %d/%d\ndata <<E\n#include \"%d\"\nE\n", $1 % 100, $1, $1 + 1 }'
	} | git fast-import --quiet
	assert_json 20001 '.edges | length' graph
	assert_json 20001 '.edges | length' graph -D X
}

test_examples_and_tests_lend_their_headers_last() {
	new_repo .
	write fuzzers/f.c '#include "a.h"' '#include "b.h"' '#include "only.h"'
	write examples/net/e.c '#include "a.h"'
	touch_files examples/a.h src/lib/a.h tests/b.h src/lib/b.h src/cli/b.h tests/only.h
	commit one
	assert_equal "src/lib/a.h <b.h> tests/only.h" "$(includes_of fuzzers/f.c)"
	assert_equal "examples/a.h" "$(includes_of examples/net/e.c)"
}

test_a_quoted_standard_header_is_not_a_vendored_one() {
	new_repo .
	write src/m.c '#include "assert.h"' '#include "pool.h"'
	write deps/alloc/src/a.c '#include "assert.h"'
	touch_files deps/alloc/inc/assert.h deps/alloc/inc/pool.h
	commit one
	assert_equal "<assert.h> deps/alloc/inc/pool.h" "$(includes_of src/m.c)"
	assert_equal "deps/alloc/inc/assert.h" "$(includes_of deps/alloc/src/a.c)"
}

test_a_leading_star_excludes_the_same_from_any_folder() {
	new_repo .
	touch_files src/m.c src/test/t.c lib/test/u.c
	commit one
	cd src
	assert_json '["src/m.c"]' '[.nodes[].name]' graph --exclude '*/test/*'
	assert_json '["lib/test/u.c","src/m.c"]' '[.nodes[].name]' graph --exclude 'test/*'
}

# doubts [OPTION...]: each include that --unresolved lists, as FILE:SPELLING:REASON.
doubts() {
	graphblame graph --unresolved --format json "$@" 2>/dev/null |
		jq -r '[.unresolved[] | "\(.file):\(.include):\(.reason)"] | join(" ")'
}

test_include_folders_are_searched_nearest_first() {
	new_repo .
	write arch/x86/cpu/a.c '#include <init.h>' '#include <errno.h>' '#include <asm/io.h>' \
		'#include "log.h"' '#include <stdio.h>'
	write Core/Src/main.c '#include "log.h"'
	write include/errno.h '#include <errno.h>'
	touch_files include/{init,log}.h include/asm/io.h arch/{arm,x86}/include/asm/io.h Core/Inc/log.h \
		arch/arm/mach-a/init.h arch/x86/cpu/old/log.h arch/x86/init.h tools/include/stdio.h
	commit one
	assert_equal "include/init.h include/errno.h arch/x86/include/asm/io.h include/log.h <stdio.h>" \
		"$(includes_of arch/x86/cpu/a.c)"
	assert_equal "Core/Inc/log.h" "$(includes_of Core/Src/main.c)"
	assert_equal "<errno.h>" "$(includes_of include/errno.h)"
	assert_equal "" "$(doubts)"
}

test_sharing_a_top_folder_wins_nothing() {
	new_repo .
	write drivers/net/a.c '#include "a.h"' '#include "b.h"' '#include "c.h"'
	write tests/unit/t.c '#include "d.h"'
	write tests/net/t.c '#include "e.h"'
	write arch/x86/a.c '#include <pm.h>'
	touch_files drivers/usb/{a,b,c}.h core/include/a.h common/b.h fs/fat/c.h tests/fixtures/d.h \
		src/core/d.h src/{net,cli}/e.h arch/arm/pm.h
	commit one
	assert_equal "core/include/a.h common/b.h <c.h>" "$(includes_of drivers/net/a.c)"
	assert_equal "src/core/d.h" "$(includes_of tests/unit/t.c)"
	assert_equal "src/net/e.h" "$(includes_of tests/net/t.c)"
	assert_equal "<pm.h>" "$(includes_of arch/x86/a.c)"
}

test_only_a_choice_is_a_guess() {
	new_repo .
	write app/m.c '#include "one.h"' '#include "two.h"'
	write app/n.c '#include "two.h"'
	touch_files lib/one.h lib/two.h lib/old/two.h
	commit one
	assert_equal "lib/one.h lib/two.h" "$(includes_of app/m.c)"
	assert_equal "app/m.c:two.h:guessed app/n.c:two.h:guessed" "$(doubts)"
	assert_json '[["lib/old/two.h","lib/two.h"]]' '[.unresolved[].candidates] | unique' graph --unresolved
	assert_equal "" "$(doubts -I lib)"
	assert_equal "" "$(doubts --exclude lib/old)"
}

test_a_template_stands_for_a_generated_header() {
	local template
	for template in src/config.h.in src/config.h.cmake.in src/config.in.h src/config.hin config.h.meson \
		cmake/config.h.cmake include/config.h.tmpl src/net/config.h.generic src/config-cmake.h.in; do
		new_repo "${template//\//_}"
		write src/net/m.c '#include "config.h"'
		touch_files "$template" tests/fixture/config.h tools/config.h
		commit one
		assert_equal "<config.h>" "$(includes_of src/net/m.c)"
		assert_json "[[\"generated\",\"$template\"]]" '[.unresolved[] | [.reason] + .candidates]' \
			graph --unresolved
		cd ..
	done
}

test_templates_yield_to_files_that_are_as_near() {
	new_repo .
	write lib/net/a.c '#include "a.h"' '#include "b.h"' '#include "c.h"' '#include "d.h.in"' \
		'#include "proj/version.h"' '#include <stdint.h>'
	touch_files lib/net/a.h{,.in} lib/b.h b.h.in lib/c.h.in include/c.h gen/d.h.in cmake/version.h.in \
		cmake/stdint.h.in
	commit one
	assert_equal "lib/net/a.h lib/b.h <c.h> gen/d.h.in <proj/version.h> <stdint.h>" "$(includes_of lib/net/a.c)"
	assert_equal "lib/net/a.c:c.h:generated lib/net/a.c:proj/version.h:generated" "$(doubts)"
	assert_contains "include/c.h" "$(includes_of lib/net/a.c -I include)"
}

test_the_root_captures_no_standard_header() {
	new_repo .
	write src/m.cpp '#include <version>' '#include "string"' '#include <time.h>' '#include <vector>'
	touch_files version string time.h docs/vector
	commit one
	assert_equal "<version> <string> <time.h> <vector>" "$(includes_of src/m.cpp)"
}

test_a_vendored_project_keeps_to_itself() {
	new_repo .
	write deps/re/src/a.c '#include "config.h"' '#include "util.h"' '#include "private.h"' \
		'#include "public.h"' '#include "re_config.h"'
	write deps/zip/a.c '#include "config.h"'
	touch_files deps/re/common/util.h deps/zip/config.h.in include/{util,public}.h \
		src/{config,private,re_config}.h
	commit one
	assert_equal "<config.h> deps/re/common/util.h <private.h> include/public.h src/re_config.h" \
		"$(includes_of deps/re/src/a.c)"
	assert_equal "<config.h>" "$(includes_of deps/zip/a.c -I src)"
}

test_what_each_application_supplies_is_ambiguous() {
	new_repo .
	write drivers/a.c '#include <asm/io.h>' '#include "FreeRTOSConfig.h"' '#include "lwipopts.h"' \
		'#include "board.h"' '#include <zlib.h>'
	write examples/bare/m.c '#include "lwipopts.h"'
	write boot/src/m.c '#include "FreeRTOSConfig.h"'
	touch_files {arch/arm,arch/x86,tools}/include/asm/io.h {boot/os,meter/rtos/deep}/FreeRTOSConfig.h \
		examples/echo/lwipopts.h boards/{a,st/b}/board.h tests/mocks/zlib.h
	commit one
	assert_equal "<asm/io.h> <FreeRTOSConfig.h> <lwipopts.h> <board.h> <zlib.h>" "$(includes_of drivers/a.c)"
	assert_json 5 '[.unresolved[] | select(.file == "drivers/a.c" and .reason == "ambiguous")] | length' \
		graph --unresolved
	assert_equal "<lwipopts.h>" "$(includes_of examples/bare/m.c)"
	assert_equal "boot/os/FreeRTOSConfig.h" "$(includes_of boot/src/m.c)"
}

test_a_namesake_out_of_sight_changes_no_edge() {
	new_repo .
	write arch/x86/cpu.c '#include <init.h>' '#include <zlib.h>' '#include "log.h"'
	touch_files include/init.h lib/log.h
	commit one
	touch_files arch/arm/{init,zlib,log}.h tests/{init,zlib,log}.h
	commit namesakes
	assert_json '[]' '.added + .removed' diff HEAD~ HEAD
	touch_files arch/x86/include/init.h
	commit nearer
	assert_json '["arch/x86/include/init.h"]' '[.added[].to]' diff HEAD~ HEAD
}

# database COMMAND: lists src/m.c, as built in /r.
database() {
	jq -n --arg command "$1 -c src/m.c" '[{directory: "/r", file: "src/m.c", $command}]' >../db.json
}

test_a_listed_file_is_resolved_without_guessing() {
	new_repo repo
	write src/m.c '#include "a.h"' '#include "b.h"' '#include "c.h"' '#include "D.h"' '#include "gen.h"'
	write src/unlisted.c '#include "a.h"'
	touch_files include/a.h b.h lib/c.h api/d.h src/gen.h.in
	write api/d.h '#include "a.h"'
	commit one
	database 'gcc -Iapi'
	assert_equal "<a.h> <b.h> <c.h> <D.h> <gen.h>" "$(includes_of src/m.c --compile-commands ../db.json)"
	assert_equal "src/m.c:gen.h:generated" "$(doubts --compile-commands ../db.json)"
	assert_contains "lib/c.h" "$(includes_of src/m.c --compile-commands ../db.json -I lib)"
	assert_equal "include/a.h" "$(includes_of src/unlisted.c --compile-commands ../db.json)"
	database 'x86_64-w64-mingw32-gcc -Iapi'
	assert_equal "<a.h> <b.h> <c.h> api/d.h <gen.h>" "$(includes_of src/m.c --compile-commands ../db.json)"
	assert_equal "<a.h>" "$(includes_of api/d.h --compile-commands ../db.json)"
}

run_tests

#!/usr/bin/env bash
# The installed program and library, the packages, and a build from a clone.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

make_project() {
	(
		new_repo project
		write a.h '#include <string>'
		write main.c '#include "a.h"'
		write graph.map '<map id="a" name="a">' '</map>'
		commit 'Start'
		write b.h '#include <stdio.h>'
		write main.c '#include "a.h"' '#include "b.h"'
		commit 'Use b' 'Bo Builder'
		git mv a.h c.h
		write main.c '#include "c.h"' '#include "b.h"'
		commit 'Rename a' 'Di Debugger'
	)
}

# assert_main_job_runs PREFIX
assert_main_job_runs() {
	make_project
	export PATH=$1/bin:$PATH
	assert_contains 'Ada Author' "$(git -C project graphblame blame graph.map)"
	assert_contains '>b.h</text>' "$(command graphblame -C project graph --format svg -- main.c)"
	assert_equal 'b.h main.c' \
		"$(command graphblame -C project diff --format json HEAD~2 HEAD | jq -r '[.added[].from] | join(" ")')"
}

install_here() {
	cmake --install "$BUILD_DIR" --prefix "$PWD/prefix" >/dev/null
	library_dir=$(dirname "$(find "$PWD/prefix" -name libgraphblame.so)")
}

assert_example_works() {
	make_project
	assert_equal "c.h, written by Di Debugger
b.h, written by Bo Builder
HEAD~2..HEAD: 2 added, 0 removed, 1 renamed
Rename a: 0 added, 0 removed, 1 renamed
Use b: 2 added, 0 removed, 0 renamed
Use b added most: $(graphblame -C project drift --format json HEAD~2.. | jq '.steps[0].weight') bytes
main.c reaches b.h since: Use b" "$("$1" project HEAD~2 HEAD main.c)"
	assert_contains "unknown revision 'v9'" "$("$1" project HEAD v9 main.c 2>&1)"
}

test_the_example_builds_with_pkg_config() {
	local flags
	install_here
	read -r -a flags < <(PKG_CONFIG_PATH=$library_dir/pkgconfig pkg-config --cflags --libs graphblame)
	cc -std=c11 -Wall -Werror -o example "$SOURCE_DIR/examples/includes.c" "${flags[@]}" "-Wl,-rpath,$library_dir"
	assert_example_works ./example
	write use.cpp '#include <graphblame/graphblame.h>' 'int main() { return !gb_version_string(); }'
	g++ -o use use.cpp "${flags[@]}" "-Wl,-rpath,$library_dir"
	./use
}

test_the_example_builds_with_cmake() {
	install_here
	write user/CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(user C)' \
		'find_package(graphblame 0.1 REQUIRED)' \
		"add_executable(example \"$SOURCE_DIR/examples/includes.c\")" \
		'target_link_libraries(example graphblame::graphblame)'
	cmake -S user -B user/build "-DCMAKE_PREFIX_PATH=$PWD/prefix" >/dev/null
	cmake --build user/build >/dev/null
	assert_example_works user/build/example
}

test_the_library_exports_its_headers_and_nothing_else() {
	install_here
	assert_equal "$(cat prefix/include/graphblame/*.h | tr '\n' ' ' | grep -oE 'GB_API [^;(#]*\(' |
		grep -oE 'gb_\w+\($' | tr -d '(' | sort)" \
		"$(nm -D --defined-only "$library_dir/libgraphblame.so" | cut -d' ' -f3 | sort)"
}

test_zsh_completion_lands_where_the_prefix_needs_it() {
	DESTDIR=$PWD cmake --install "$BUILD_DIR" --prefix /usr >/dev/null
	DESTDIR=$PWD cmake --install "$BUILD_DIR" --prefix /usr/local >/dev/null
	assert_equal 'usr/local/share/zsh/site-functions/_graphblame
usr/share/zsh/vendor-completions/_graphblame' "$(find usr -name _graphblame | sort)"
}

unpack_tarball() {
	cpack --config "$BUILD_DIR/CPackConfig.cmake" -G TGZ -B . >/dev/null
	tar xzf graphblame-*.tar.gz --strip-components=1 --one-top-level=tarball
}

test_the_tarball_holds_a_working_program() {
	local file
	unpack_tarball
	for file in bin/git-graphblame share/man/man1/{git-,}graphblame.1 include/graphblame/graphblame.h \
		share/bash-completion/completions/graphblame share/zsh/site-functions/_graphblame; do
		[[ -s tarball/$file ]] || fail "the tarball lacks $file"
	done
	assert_main_job_runs "$PWD/tarball"
}

test_the_deb_holds_a_working_program() {
	local file depends
	command -v dpkg-shlibdeps >/dev/null || skip 'dpkg-shlibdeps is missing'
	unpack_tarball
	cpack --config "$BUILD_DIR/CPackConfig.cmake" -G DEB -B . >/dev/null
	depends=$(dpkg-deb --field graphblame_*.deb Depends)
	for file in libgit2 libxml2 libjansson graphviz; do assert_contains "$file" "$depends"; done
	dpkg-deb --extract graphblame_*.deb deb
	assert_equal "$(cd tarball && find . | sed s/site-functions/vendor-completions/ | sort)" "$(cd deb/usr && find . | sort)"
	assert_main_job_runs "$PWD/deb/usr"
}

test_a_clone_builds_and_installs_without_the_tests() {
	# Committed afresh, so that this also holds in an export or with uncommitted work.
	git init -q --bare --template= origin
	git --git-dir=origin --work-tree="$SOURCE_DIR" add -A
	git --git-dir=origin --work-tree="$SOURCE_DIR" commit -q -m Sources
	git clone -q "file://$PWD/origin" clone
	cmake -S clone -B clone/build -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None >/dev/null
	cmake --build clone/build --parallel "$(nproc)" >/dev/null
	cmake --install clone/build --prefix "$PWD/prefix" >/dev/null
	rm -rf clone
	assert_main_job_runs "$PWD/prefix"
}

run_tests

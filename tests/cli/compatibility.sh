#!/usr/bin/env bash
# What was released keeps working: tests/data/released/README.md describes the lists.
# Each broken_* function reads a list and prints the promises in it that do not hold.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

RELEASED=$SOURCE_DIR/tests/data/released
SAMPLES=$SOURCE_DIR/tests/data/doxygen

# Sources with their committed graphs.
make_site() (
	local version
	new_repo site
	for version in v1 v2; do
		rm -rf app core util docs maps
		cp -r "$SAMPLES/src-$version"/* "$SAMPLES/Doxyfile" .
		cp -r "$SAMPLES/1.9.4/$version" docs
		mkdir maps
		cp "$SAMPLES/1.9.1/$version"/*.map maps
		write docs/index.html "<meta name=\"generator\" content=\"Doxygen 1.9.4\"/>$version"
		write docs/broken__incl.svg "<svg $version"
		commit "$version"
		git tag "$version"
	done
	git rm -q util/win_compat.h
	echo '#include "../util/trace.h"' >>core/Circle.h
	commit stale
	git tag stale
	cp -r "$SAMPLES/1.9.4-truncated/v2" truncated
	sed -i -E 's/(<text[^>]*>)[1-9]</\19</' docs/dir_*.svg
	commit more
	git tag more
	write ../compile_commands.json "[{\"directory\": \"$PWD\", \"file\": \"app/main.cpp\", \"command\": \"c++ app/main.cpp\"}]"
)

# A history with one of everything that JSON can tell, and a shallow clone of it.
make_code() (
	new_repo code
	write include/a.h '#include "b.h"' '#include <zlib.h>' '#include <map>' '#include <stdint.h>' \
		'#ifdef X' '#include <png.h>' '#endif' '#include "../old/o.h"' 'int a;'
	write include/b.h 'int b;'
	write include/user.h '#include "a.h"'
	write include/gone.h 'int gone;'
	write include/hidden.h 'int hidden;'
	write old/o.h 'int o;'
	write src/private.h '#include <set>'
	write src/main.c '#include "../include/a.h"' '#include "twin.h"' '#include NAMED'
	write x/twin.h 'int x;'
	write y/twin.h 'int y;'
	commit one
	git tag v1
	write include/a.h '#include "b.h"' '#if Y' '#include <map>' '#include <curl/curl.h>' \
		'#include "../src/private.h"' '#endif' '#include <cstdint>' 'int a;'
	write include/b.h '#include "a.h"' 'int b;'
	echo '#include "../include/b.h"' >>src/main.c
	git rm -q include/gone.h
	git mv include/hidden.h src
	commit two
	git tag v2
	write include/b.h 'int b;'
	git mv old new
	printf 'x\0y' >x/twin.h
	commit three
	git tag v3
	echo '#include "a.h"' >>include/b.h
	commit four
	git clone -q --depth 2 "file://$PWD" ../shallow
	git -C ../shallow fetch -q --depth 1 origin tag v1
	write ../misspelt '[sources]' 'includePaht = x'
	write ../rules '[rule "r"]' 'from = include/' 'forbid = <set>, <unknown>' 'transitive = true' \
		'[rule "s"]' 'forbid = nowhere/' '[exception "e"]' 'rule = r' 'from = x/' 'reason = none'
)

broken_options() {
	local command option letter values spellings spelling
	while read -r command option letter values; do
		spellings=("$option")
		[[ -z $values ]] || read -r -a spellings <<<"$option=${values//|/ $option=}"
		[[ $letter == - ]] || spellings+=("$letter$values")
		# The help comes only after all options were accepted.
		for spelling in "${spellings[@]}"; do
			[[ $(graphblame "$command" "$spelling" --help 2>&1) == usage:* ]] || echo "$command $spelling"
		done
		[[ $letter == - || $(graphblame help "$command") == *" $letter, $option"[$' \n']* ]] ||
			echo "$command $letter is not $option"
	done
}

# An unknown key or value is an error for `check`.
broken_settings() {
	local settings setting status
	while read -r -a settings; do
		: >config
		for setting in "${settings[@]}"; do git config -f config --add "${setting%%=*}" "${setting#*=}"; done
		status=0
		graphblame -C site check v1...v2 --config ../config --format markdown >/dev/null 2>message || status=$?
		((status < 2)) || echo "${settings[*]}: $(<message)"
	done
}

# Also leaves the keys of all JSON that the calls print in the file `keys`.
broken_calls() {
	local words status
	while read -r -a words; do
		status=0
		graphblame -C "${words[@]:1}" >output 2>message || status=$?
		((status == words[0])) || echo "${words[*]}: exit $status $(<message)"
		case "${words[*]} " in
		*'--format json '*) list_keys "${words[2]}" <output >>keys ;;
		*'--format gitiles-json '*) tail -n +2 output | list_keys gitiles >>keys ;;
		esac
	done
}

# list_keys PREFIX: a line such as "PREFIX .added[].line number" for each value.
list_keys() {
	jq -r --arg prefix "$1" 'paths as $path | getpath($path) as $value | $path
		| map(if type == "number" then "[]" else "." + sub("^[0-9a-f]{40}$"; "ID") end)
		| "\($prefix) \(add) \($value | type)"' | sort -u
}

broken_keys() {
	awk 'FILENAME == "-" { released[$0]; known[$1, $2]; next }
		!seen[$0]++ && ($1, $2) in known && !($0 in released) { print "new type: " $0 }
		END { for (line in released) if (!(line in seen)) print "missing: " line }' - keys | sort
}

# A function is used before its released declaration, which the compiler then compares with today's.
program_from_declarations() {
	local header declaration
	while read -r header declaration; do
		echo "#include <graphblame/$header>"
		if [[ $declaration != typedef* && $declaration =~ (gb_[a-z_]+)\( ]]; then
			echo "void (*use_${BASH_REMATCH[1]})(void) = (void (*)(void))${BASH_REMATCH[1]};"
		elif [[ $declaration =~ (gb_[a-z_]+)[\;\)] ]]; then
			echo "${BASH_REMATCH[1]} *use_${BASH_REMATCH[1]};"
		fi
		echo "$declaration"
	done
}

program_from_constants() {
	awk '{ printf "#include <graphblame/%s>\n_Static_assert(%s == %s, \"%s\");\n", $1, $2, $3, $2 }'
}

# Reads C. The library may need a sanitizer's symbols, which this program does not bring.
broken_program() {
	{ cat && echo 'int main(void) { return 0; }'; } >program.c
	LC_ALL=C cc -std=c11 -pedantic-errors -I "$SOURCE_DIR/include" program.c \
		"$BUILD_DIR/libgraphblame.so.0" -Wl,--allow-shlib-undefined 2>&1 || echo 'no program'
}

test_commands_and_options() {
	assert_equal '' "$(broken_options <"$RELEASED/options.txt")"
}

test_settings() {
	make_site
	assert_equal '' "$(broken_settings <"$RELEASED/settings.txt")"
}

test_exit_statuses_formats_and_json_keys() {
	make_site
	make_code
	assert_equal '' "$(broken_calls <"$RELEASED/calls.txt")"
	if [[ $record ]]; then LC_ALL=C sort -u keys "$RELEASED/json.txt" -o "$RELEASED/json.txt"; fi
	assert_equal '' "$(broken_keys <"$RELEASED/json.txt")"
}

test_the_library() {
	local header
	# Header by header, since a program may include just one.
	while read -r header; do
		assert_equal '' "$({
			sed -n "/^$header /p" "$RELEASED/declarations.txt" | program_from_declarations
			sed -n "/^$header /p" "$RELEASED/constants.txt" | program_from_constants
		} | broken_program)"
	done < <(cut -d' ' -f1 "$RELEASED"/{declarations,constants}.txt | sort -u)
	assert_equal '' "$(sed 's/^[^ ]*/graphblame.h/' "$RELEASED/declarations.txt" |
		program_from_declarations | broken_program)"
}

test_a_broken_promise_is_noticed() {
	make_site
	assert_equal $'gone --all\nlog --gone\nlog --format=gone\nlog -Z\nlog -Z is not --all' \
		"$(printf '%s\n' 'gone --all -' 'log --gone -' 'log --format - json|gone' 'log --all -Z' | broken_options)"
	assert_contains 'log --since' "$(broken_options <<<'log --since -')"
	assert_contains 'log --all=VALUE' "$(broken_options <<<'log --all - VALUE')"
	assert_contains sources.gone "$(broken_settings <<<'sources.gone=1')"
	assert_contains rule.r.gone "$(broken_settings <<<'rule.r.acyclic=true rule.r.gone=1')"
	assert_contains links.style "$(broken_settings <<<'links.url=https://example.org links.style=gone')"
	assert_contains 'exit 0' "$(broken_calls <<<'1 site diff v1 v2 --format json')"
	assert_equal $'missing: diff .added[].line string\nmissing: diff .gone array\nnew type: diff .added[].line number' \
		"$(printf '%s\n' 'diff .added array' 'diff .gone array' 'diff .added[].line string' | broken_keys)"
	assert_contains 'conflicting types' \
		"$(program_from_declarations <<<'repository.h int gb_commit_time(const gb_commit *);' | broken_program)"
	assert_contains undeclared "$(program_from_declarations <<<'error.h int gb_gone(void);' | broken_program)"
	assert_contains 'undefined reference' "$(broken_program <<<'int gb_gone(void), (*use)(void) = gb_gone;')"
	assert_contains GB_EIO "$(program_from_constants <<<'error.h GB_EIO 5' | broken_program)"
}

record=''
if [[ ${1:-} == --record ]]; then record=yes; fi
run_tests

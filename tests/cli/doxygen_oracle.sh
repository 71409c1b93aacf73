#!/usr/bin/env bash
# `graph --all` against real Doxygen. DOXYGEN names another version; SEEDS gives other projects.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_as_doxygen DOXYFILE [FOLDER]: HEAD's graphs have Doxygen's names, nodes, edges and counts,
# and verify finds no fault in Doxygen's own. Sets $report.
assert_as_doxygen() {
	rm -rf "$TEST_TMP/kept"
	report=$(GRAPHBLAME=$GRAPHBLAME "$SOURCE_DIR/scripts/compare-doxygen" -k "$TEST_TMP/kept" \
		-w "${2:-.}" . HEAD "$1" 2>&1) || fail "$report" "$(<"$1")"
	mv "$TEST_TMP/kept/doxygen" .html
	commit Documentation
	assert_json 0 .unreadable verify
}

# Sets $number below BOUND, and $choice to one of the arguments. The same on every bash.
roll() {
	state=$(((state * 1103515245 + 12345) % 2147483648))
	number=$((state / 65536 % $1))
}

choose() {
	roll $#
	shift "$number"
	choice=$1
}

write_random_include() {
	local target
	choose "${files[@]}"
	target=$choice
	choose "$target" "$target" "$target" "${target##*/}" "${target##*/}" "${target#*/}" vector gone.h
	target=$choice
	choose '' '' '' '' '' '#ifdef ON' '#ifndef ON' '#if LEVEL > 1' '#if defined(OFF) || 0'
	[[ -z $choice ]] || echo "$choice"
	roll 3
	if ((number == 0)); then echo "#include <$target>"; else echo "#include \"$target\""; fi
	[[ -z $choice ]] || echo '#endif'
}

write_random_project() {
	local folder file count
	files=()
	for ((count = 0; count < 14; count++)); do
		choose . app core core/io core/io/net core/Util lib lib/io lib/io/deep apple
		folder=$choice
		choose a.h b.h Types.h types_x.h c.hpp d.hpp "f$count.h" "g$count.h" "m$count.c" "n$count.cpp"
		file=$folder/$choice
		files+=("${file#./}")
	done
	for file in "${files[@]}"; do
		choose '/** @file */' $'/// \\file\n/// \\brief Does a thing.' '/** @file */' '// plain'
		write "$file" "$choice"
		roll 4
		for ((count = number + 1; count > 0; count--)); do write_random_include; done >>"$file"
	done
}

write_random_doxyfile() {
	local choices
	printf '%s\n' 'RECURSIVE = YES' 'PREDEFINED = ON LEVEL=2'
	for choices in 'EXTRACT_ALL|YES|YES|NO' 'CASE_SENSE_NAMES|YES|NO' 'CREATE_SUBDIRS|NO|NO|NO|YES' \
		'DOT_GRAPH_MAX_NODES|50|8|4' 'MAX_DOT_GRAPH_DEPTH|0|0|2' 'FULL_PATH_NAMES|YES|YES|YES|NO' \
		'STRIP_FROM_PATH||.|. core|. core/io lib' 'INCLUDE_PATH||core lib' 'EXCLUDE||lib/io' \
		'SOURCE_BROWSER|NO|YES' 'HIDE_UNDOC_RELATIONS|YES|NO' 'VERBATIM_HEADERS|YES|YES|NO' \
		'DIR_GRAPH_MAX_DEPTH|1|1|2|3' 'EXCLUDE_PATTERNS||*/Util/* b.*'; do
		IFS='|' read -ra values <<<"${choices#*|}"
		choose "${values[@]}"
		echo "${choices%%|*} = $choice"
	done
}

test_random_projects() {
	local seed
	for seed in ${SEEDS:-4 27 32}; do
		state=$seed
		new_repo "$TEST_TMP/work/$seed"
		write_random_project
		write_random_doxyfile >Doxyfile
		commit "Seed $seed"
		(assert_as_doxygen Doxyfile) || fail "seed $seed"
	done
}

# Each class derives only from earlier ones, and has members of any.
write_random_class() {
	local number_of=$1 line count bases='' taken=' '
	choose class struct
	line="$choice C$number_of"
	roll 3
	for ((count = number_of > 0 ? number : 0; count > 0; count--)); do
		roll "$number_of"
		[[ $taken != *" $number "* ]] || continue
		taken+="$number "
		choose "${types[number]}" "${types[number]}" "${types[number]}" "Box<${types[number]}>" "Far$number"
		bases+=", @ $choice"
		choose public public protected private
		bases=${bases/@/$choice}
	done
	echo "/** A class. */ $line${bases/#,/ :} {"
	roll 4
	for ((count = number; count > 0; count--)); do
		choose public public protected private
		echo "$choice:"
		choose "${types[@]}"
		choose "$choice" "const $choice *" "$choice &" "std::list<$choice>" "Box<$choice>" int Handle
		echo "$choice m$count;"
	done
	echo '};'
}

write_random_classes() {
	local types=() index scope
	for ((index = 0; index < 9; index++)); do
		choose '' a:: a::in:: b::
		types+=("${choice}C$index")
	done
	write box.h '/** A box. */ struct Lid {};' '/** A box. */ template <typename T> struct Box : Lid { T held; };' \
		'typedef Lid *Handle;' 'namespace { struct Local : Lid {}; }' '#ifdef OFF' 'struct Off : Lid {};' '#endif'
	for ((index = 0; index < 9; index++)); do
		scope=${types[index]%C*}
		{
			[[ -z $scope ]] || echo "namespace ${scope%::} {"
			write_random_class "$index"
			[[ -z $scope ]] || echo '}'
		} >"c$index.h"
	done
}

test_random_classes() {
	local seed setting
	for seed in ${SEEDS:-1 2}; do
		state=$seed
		new_repo "$TEST_TMP/work/$seed"
		write_random_classes
		for setting in EXTRACT_ALL EXTRACT_PRIVATE TEMPLATE_RELATIONS HIDE_SCOPE_NAMES CASE_SENSE_NAMES; do
			choose YES NO
			echo "$setting = $choice"
		done >Doxyfile
		commit "Seed $seed"
		(assert_as_doxygen Doxyfile && assert_json 0 .unchecked verify) || fail "seed $seed"
	done
}

test_awkward_names_and_the_look() {
	local long
	long=$(printf 'Long%.0s' {1..26}).h
	new_repo .
	write 'src/a b+c.h' '/** @file' ' *  @brief Says "x" & y. */' "#include \"$long\"" '#include "größe.h"'
	write "src/$long" '#include <string>' '#include "../lib/CompressedAdjacencyMatrix-Storage.hpp"'
	write src/größe.h '#include "größe.h"' '#include "a b+c.h"'
	write lib/CompressedAdjacencyMatrix-Storage.hpp '#include "detail/x.h"'
	write lib/detail/x.h '#include <vector>'
	write src/X.h '#include <list>'
	write lib/other/a.h '#include "../detail/x.h"'
	write lib/notes/readme.md 'Only prose here.'
	write lib/.hidden/y.h '#include "x.h"'
	write Doxyfile 'INPUT = src lib' 'RECURSIVE = YES' 'EXTRACT_ALL = YES' 'CASE_SENSE_NAMES = NO' \
		'HTML_FILE_EXTENSION = .xhtml'
	commit Sources
	assert_as_doxygen Doxyfile
	[[ $report =~ :\ ([0-9]+)\ graphs.*\ ([0-9]+)\ with\ the\ same\ look ]]
	assert_equal "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
}

test_doxyfile_in_a_folder_of_its_own() {
	new_repo .
	write include/lib/api.h '#include "lib/types.h"' '#ifdef WIDE' '#include <wchar.h>' '#endif'
	write include/lib/types.h '/** \cond INNER */' '#include <stddef.h>' '/** \endcond */' \
		'/** \cond OTHER */' '#include <hidden.h>' '/** \endcond */'
	write src/core/api.c '#include <lib/api.h>' '#include "kernel.cl"'
	write src/core/kernel.cl '#include "lib/types.h"'
	write src/skipped/old.c '#include "lib/api.h"'
	write docs/common.cfg 'RECURSIVE = YES' 'FILE_PATTERNS = *.h, *.c' 'EXTRACT_ALL = YES'
	write docs/Doxyfile '@INCLUDE = common.cfg' "INPUT = ../include \\" '  "../src"' \
		'FILE_PATTERNS += *.cl' 'EXTENSION_MAPPING = cl=C' 'EXCLUDE = ../src/skipped/' \
		'STRIP_FROM_PATH = ../include ../src' 'PREDEFINED = WIDE' 'ENABLED_SECTIONS = INNER'
	commit Sources
	assert_as_doxygen docs/Doxyfile docs
}

test_booleans_and_directives_as_doxygen_reads_them() {
	new_repo .
	write a.c '#if 0' '#elifdef ON' '#include <elifdef>' '#else if 0' '#include <else_if>' \
		'#else if 1' '#include <second_else_if>' '#endif' \
		'#ifdef(ON)' '#include <ifdef>' '#endif' '#cmakedefine CM' '#ifdef CM' '#include <cm>' '#endif' \
		'#if true' '#include <true>' '#endif' '#if (true)' '#include <bracketed>' '#endif' \
		'#define T true' '#if T' '#include <macro>' '#endif' \
		'%:include <digraph>' '#include /* why */ <comment>' "#include \\" '<splice>' '#include < b.h >'
	write b.h
	write below/c.c '#include <x>'
	write Doxyfile 'PREDEFINED = ON' 'EXTRACT_ALL = all' 'RECURSIVE = ON' 'INCLUDE_GRAPH = NO YES' \
		'INCLUDED_BY_GRAPH = none'
	commit Sources
	assert_as_doxygen Doxyfile
}

run_tests

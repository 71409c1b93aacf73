#!/usr/bin/env bash
# shellcheck disable=SC2119
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

# The rows of the tables in $out as "FROM TO LINE AUTHOR".
rows() {
	grep '^<tr' <<<"$out" | sed -E 's/<td class="(short nowrap|subject)"[^>]*>([^<]|<[^/]|<\/[^t])*//g; s/<td[^>]*>/ /g; s/<[^>]*>//g; s/^ //; s/&lt;/</g; s/&gt;/>/g'
}

# assert_step REV PATH ADDRESS: asking for PATH at REV leads to ADDRESS.
assert_step() {
	get 302 "/+graph/$1/$2"
	assert_equal "/+graph/$3" "$(sed -n 's/^Location: //p' <<<"$headers")"
}

id() {
	git rev-parse "$1"
}

project() {
	new_repo repo
	write app/main.cpp '#include "../lib/shape.h"'
	write lib/shape.h '#include <vector>' 'struct Point {};' 'struct Shape {};'
	commit 'Start' 'Ada Author'
	git tag start
	write lib/shape.h '#include <vector>' '#include "size.h"' 'struct Point {};' 'struct Shape { Size size; };'
	write lib/size.h 'struct Size {};'
	commit 'Give shapes a size' 'Bo Builder'
	git tag sized
	write README 'Shapes'
	commit 'Explain'
	git mv lib/shape.h lib/form.h
	write app/main.cpp '#include "../lib/form.h"' '#include "../lib/size.h"' 'struct Circle : Shape {};'
	commit 'Rename' 'Cat Coder'
	git tag renamed
	write README 'Forms'
	commit 'Explain again'
}

test_each_kind_with_its_origins() {
	project
	start_server
	get 200 /+graph/HEAD/app/main.cpp
	assert_equal "$(printf '%s\n' 'app/main.cpp lib/form.h 1 Ada Author' 'app/main.cpp lib/size.h 2 Cat Coder' \
		'lib/form.h <vector> 1 Ada Author' 'lib/form.h lib/size.h 2 Bo Builder')" "$(rows)"
	assert_contains "href=\"/+blame/$(id HEAD)/lib/form.h#2\"" "$out"
	assert_contains "href=\"/+/$(id sized)\"" "$out"
	assert_contains 'xlink:href="/+graph/HEAD/lib/form.h"' "$out"
	assert_lacks 'What this commit changed' "$out"
	get 200 '/+graph/HEAD/app/main.cpp?depth=1'
	assert_equal 2 "$(rows | wc -l)"
	get 200 '/+graph/HEAD/app/main.cpp?nodes=2'
	assert_contains 'shows 2 of 4 boxes' "$out"
	get 200 '/+graph/sized/lib/size.h?kind=included-by'
	assert_equal $'lib/shape.h lib/size.h 2 Bo Builder\napp/main.cpp lib/shape.h 1 Ada Author' "$(rows)"
	assert_contains 'What this commit changed' "$out"
	get 200 '/+graph/HEAD/%3Cvector%3E?depth=1'
	assert_equal 'lib/form.h <vector> 1 Ada Author' "$(rows)"

	for path in '' app 'app/main.cpp?kind=dirs'; do
		get 200 "/+graph/HEAD/$path"
		assert_equal 'app lib 2 Ada Author' "$(rows)"
	done
	get 200 '/+graph/HEAD/app?from=app&to=lib'
	assert_contains $'app/main.cpp lib/form.h 1 Ada Author\napp/main.cpp lib/size.h 2 Cat Coder\napp lib' "$(rows)"

	get 200 /+graph/HEAD/lib/form.h
	assert_contains 'href="/+graph/HEAD/lib/form.h?class=Shape"' "$out"
	assert_lacks 'class=Size' "$out"
	get 200 '/+graph/HEAD/lib/form.h?class=Shape'
	assert_equal 'Circle Shape (base) 3 Cat Coder' "$(rows)"
	get 200 '/+graph/HEAD/?class=Shape&kind=collaboration'
	assert_equal 'Shape Size (member) 4 Bo Builder' "$(rows)"
	stop_server
}

test_steps_follow_a_rename() {
	project
	git branch abandoned "$(GIT_COMMITTER_DATE=2001-01-01T00:00:00Z git commit-tree -p sized -m Abandoned 'sized^{tree}')"
	start_server
	local query='?kind=includes&depth=0'
	assert_step HEAD 'lib/form.h?step=previous' "$(id renamed)/lib/form.h$query"
	assert_step renamed 'lib/form.h?step=previous' "$(id sized)/lib/shape.h$query"
	assert_step sized 'lib/shape.h?step=previous' "$(id start)/lib/shape.h$query"
	assert_step start 'lib/shape.h?step=next' "$(id sized)/lib/shape.h$query"
	assert_step sized 'lib/shape.h?step=next' "$(id renamed)/lib/form.h$query"
	assert_step sized '?class=Shape&kind=inheritance&step=next' "$(id renamed)/?class=Shape&kind=inheritance&depth=0"
	get 200 '/+graph/start/lib/shape.h?step=previous'
	assert_contains 'No earlier commit changed this graph' "$out"
	get 200 '/+graph/renamed/lib/form.h?step=next'
	assert_contains 'No later commit changed this graph' "$out"
	stop_server
}

test_steps_go_far_and_onto_a_branch() {
	new_repo repo
	write a.c '#include <a.h>'
	commit 'Start'
	git checkout -q -b side
	write a.c '#include <b.h>'
	commit 'Change'
	git tag changed
	for _ in {1..20}; do git commit -q --allow-empty -m 'Nothing'; done
	write b.c
	git rm -q a.c
	commit 'Remove'
	git checkout -q -
	start_server
	assert_step changed 'a.c?step=next' "$(id side)/a.c?kind=includes&depth=0"
	assert_step side 'a.c?step=previous' "$(id changed)/a.c?kind=includes&depth=0"
	get 200 /+graph/side/a.c
	assert_contains 'badge removed' "$out"
	assert_contains 'At this commit there is no such graph' "$out"
	stop_server
}

test_a_guess_is_marked_and_a_large_graph_is_a_table() {
	new_repo repo
	write lib/config.h
	write zzz/far/away/config.h
	write app/a.c '#include "config.h"'
	write big.c "$(printf '#include <%s.h>\n' {1..301})"
	commit 'Start'
	start_server
	get 200 /+graph/HEAD/app/a.c
	assert_contains 'app/a.c lib/config.h guessed 1' "$(rows)"
	get 200 '/+graph/HEAD/big.c?nodes=0'
	assert_contains 'No picture' "$out"
	assert_equal 301 "$(rows | wc -l)"
	stop_server
}

test_bad_addresses() {
	project
	start_server
	while read -r status address words; do
		get "$status" "/+graph/$address"
		assert_contains "$words" "$out"
	done <<-'END'
		404 nowhere/app nowhere
		404 HEAD/lib/shape.h lib/shape.h
		404 HEAD/%3Cmap%3E external header
		404 HEAD/?class=Square no class
		404 HEAD/app?from=lib&to=app no arrow
		400 HEAD/README is not read as C or C++
		400 HEAD/app?kind=calls there is no kind
		400 HEAD/app?depth=-1 takes a number
		400 HEAD/app?nodes=99999999999 takes a number
		400 HEAD/app?step=up previous or next
		400 HEAD/app?from=app name an arrow
		400 HEAD/?class=Shape&kind=dirs inheritance or collaboration
	END
	stop_server
}

run_tests

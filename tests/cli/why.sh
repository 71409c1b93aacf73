#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_since SUBJECT FROM TO [REV]
assert_since() {
	local subject=$1
	shift
	assert_json "$subject" '.commits[.since].subject' why "$@"
}

# The route of today is younger than the dependency.
rerouted_repo() {
	new_repo "$@"
	write app/main.h 'int main_h;'
	write lib/old.h '#include <iostream>'
	commit start
	write app/main.h '#include "lib/old.h"' 'int main_h;'
	commit first 'Bo Builder'
	write lib/new.h 'int fresh;' '#ifdef LOUD' '#include <iostream>' '#endif'
	write app/main.h '#include "lib/new.h"' 'int main_h;'
	commit reroute
}

test_text() {
	rerouted_repo
	assert_output why main.h iostream <<-EOF
		app/main.h reaches <iostream>
		since $(short HEAD^) 2024-01-03 Bo Builder: first

		Route 1, 2 includes:
		     app/main.h:1  $(short HEAD) 2024-01-04 Ada Author
		  -> lib/new.h:3   $(short HEAD) 2024-01-04 Ada Author (conditional)
		  -> <iostream>

		To cut every route, remove this include:
		     lib/new.h:3  $(short HEAD) 2024-01-04 Ada Author (conditional)
		  -> <iostream>
	EOF
}

test_since_follows_renames_and_stops_at_a_break() {
	rerouted_repo
	git mv app/main.h app/entry.h
	commit rename
	assert_since first entry.h '<iostream>'
	write app/entry.h 'int main_h;'
	commit break
	assert_json '[false,null,[]]' '[.reachable, .since, .routes]' why entry.h '<iostream>'
	write app/entry.h '#include "lib/old.h"' 'int main_h;'
	commit again
	assert_since again entry.h '<iostream>'
	assert_since first main.h '<iostream>' HEAD~3
	assert_since start old.h '<iostream>'
}

test_since_goes_along_first_parents_and_origins_into_branches() {
	new_repo
	write a.h 'int a;'
	write b.h 'int b;'
	commit start
	git checkout -qb topic
	write a.h '#include "b.h"'
	commit topic
	git checkout -q main
	merge topic
	assert_json '["Merge topic","topic"]' '[.commits[.since, .routes[0][0].commit].subject]' why a.h b.h
}

test_directories() {
	rerouted_repo
	write app/other.h '#include "lib/old.h"'
	git rm -q app/main.h
	commit replace
	assert_since first app lib/
	mkdir src
	git mv app src/program
	commit move
	assert_since first program lib
	assert_json '["src/program","lib"]' '[.from, .to]' why program lib
	assert_json 'lib/old.h' '.routes[0][0].to' why other.h .
	assert_json '<iostream>' '.routes[0][-1].to' why program '<*stream>'
	cd src
	assert_since first program ../lib
}

test_routes_and_the_cut() {
	new_repo
	write top.h '#include "a.h"' '#include "b.h"' '#include "c.h"' '#include "end.h"'
	write a.h '#include "neck.h"'
	write b.h '#include "neck.h"'
	write c.h '#include "a.h"'
	write neck.h '#include "end.h"'
	write end.h 'int end;'
	commit start
	assert_json '[[1,3,3],true]' '[[.routes[] | length], .more_routes]' why top.h end.h
	assert_json '[[1,3,3,4],false]' '[[.routes[] | length], .more_routes]' why -n 9 top.h end.h
	assert_json '["neck.h","top.h"]' '[.cut[].from]' why top.h end.h
	run 1 why --exit-code top.h end.h
	assert_output why --exit-code end.h top.h <<-EOF
		end.h does not reach top.h
		There is a route the other way round.
	EOF
}

test_names() {
	new_repo
	write include/lib/api.h '#include "x/util.h"' '#include NAME'
	write x/util.h 'int x;'
	write y/util.h 'int y;'
	commit start
	assert_refused "'util.h' is ambiguous; give one of x/util.h, y/util.h" why api.h util.h
	assert_refused "is called 'til.h'" why api.h til.h
	assert_refused 'two different ends' why api.h include/lib/api.h
	assert_refused 'FROM, TO' why api.h
	assert_refused nowhere why api.h x nowhere
	assert_json true .reachable why '<lib/api.h>' x/util.h
	assert_json '[false,1]' '[.reachable, .unfollowed]' why api.h '<regex>'
}

test_a_shallow_boundary_is_marked() {
	rerouted_repo origin
	git clone -q --depth 2 "file://$PWD" ../shallow
	cd ../shallow
	assert_json true '.commits[.since].boundary' why main.h '<iostream>'
	run 0 why main.h '<iostream>'
	assert_contains 'shallow boundary' "$out"
}

test_an_unreadable_file_hides_the_since() {
	new_repo
	write a.h '#include "b.h"'
	printf '\0\1\2' >b.h
	commit start
	write b.h '#include <vector>'
	commit readable
	assert_json '[true,null]' '[.reachable, .since]' why a.h '<vector>'
}

run_tests

#!/usr/bin/env bash
# Class graphs of any revision, their history, and the causes of changes in committed ones.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

edges='map("\(.from) \(.relation) \(.to) \(.file):\(.line)") | join(", ")'

shapes() {
	new_repo .
	write src/point.h 'namespace geo {' 'struct Point { int x; int y; };' '}'
	write src/shape.h 'namespace geo {' 'class Shape {' 'public:' '  Point origin;' \
		'  virtual double area() const;' '  virtual double perimeter() const;' '};' '}'
	write src/circle.h 'namespace geo {' 'class Circle {' '  double radius;' '};' '}'
	commit 'Start'
	write src/circle.h 'namespace geo {' 'class Circle : public Shape {' '  double radius;' '};' '}'
	commit 'Make circles shapes' 'Bo Builder'
	write src/ring.h 'namespace geo {' 'class Ring : public Circle, public std::exception {' \
		'public:' '  Circle hole;' '};' '}'
	commit 'Add rings'
}

test_an_inheritance_graph_goes_both_ways() {
	shapes
	assert_output graph --kind inheritance -- Circle <<-'END'
		Base classes:
		geo::Circle
		└── geo::Shape

		Derived classes:
		geo::Circle
		└── geo::Ring

		3 classes, 2 bases.
	END
	assert_json 'geo::Circle base geo::Shape src/circle.h:2' ".edges | $edges" \
		graph --kind inheritance HEAD~ Shape
	assert_json 'geo::Circle geo::Ring' '[.nodes[].name] | join(" ")' \
		graph --kind inheritance --no-external --depth 1 -- src/ring.h
}

test_a_collaboration_graph_credits_each_relation() {
	shapes
	sed -i 's/double radius/Shape *outline/' src/circle.h
	commit 'Outline circles'
	# shellcheck disable=SC2016 # jq's variable
	assert_json 'base Make circles shapes, member Outline circles, member Start' \
		'.commits as $c | [.edges[] | "\(.relation) \($c[.commit].subject)"] | join(", ")' \
		graph --kind collaboration --blame -- Circle
	assert_json 'geo::Shape geo::Shape' '[.edges[].to] | join(" ")' \
		graph --kind collaboration --depth 1 -- Circle
	assert_json 'geo::Circle member geo::Shape src/circle.h:3' ".added | $edges" \
		diff --kind classes HEAD~ HEAD
}

test_every_format_draws_classes() {
	local format
	shapes
	for format in svg dot mermaid map; do
		run 0 graph --kind collaboration --blame --format "$format" -- Ring
		assert_contains 'Bo Builder' "$out"
	done
	run 0 graph --kind inheritance --max-nodes 2 --format dot -- Circle
	assert_contains 'shows 2 of 3 nodes' "$err"
	run 0 diff --kind classes --format svg HEAD~2 HEAD
	assert_contains 'geo::Ring' "$out"
	run 0 graph --kind collaboration --format map -- Shape
	assert_contains 'structgeo_1_1Point.html' "$out"
}

test_an_unchanged_instance_is_not_marked_as_changed() {
	new_repo .
	write a.h 'template <class T> struct Box {};' 'struct A : Box<int>, std::exception {};'
	commit 'Start'
	write b.h 'struct B : A {};'
	commit 'Derive'
	run 0 graph --kind inheritance HEAD~..HEAD -o ../steps -- A
	assert_lacks 'removed' "$(cat ../steps/*.map)"
	assert_lacks 'was ' "$(cat ../steps/*.map)"
}

test_a_class_may_be_unqualified_if_it_is_the_only_one() {
	shapes
	write src/other.h 'namespace art { class Circle {}; }'
	commit 'Add a namesake'
	assert_refused "name 'art::Circle' or 'geo::Circle'" graph --kind inheritance -- Circle
	assert_refused "no class" graph --kind inheritance -- art::Ring
	assert_refused "no class" log --kind classes -- Square
	assert_refused "unknown revision" diff --kind classes v1.0 HEAD
	(cd src && assert_json geo::Circle .path graph --kind inheritance -- geo::Circle)
}

test_the_working_tree_has_classes_too() {
	shapes
	sed -i 's/struct Point/struct Point : Tag/' src/point.h
	assert_json 'geo::Point base Tag src/point.h:2' ".added | $edges" diff --kind classes
	assert_json true '.edges[0].uncommitted' graph --kind inheritance --worktree --blame -- Point
	sed -i 's/double radius/Shape *outline/' src/circle.h
	assert_json '[null,true]' '[.edges[0, 1].uncommitted]' \
		graph --kind collaboration --worktree --blame -- Circle
}

test_a_renamed_class_is_followed_and_a_moved_file_is_no_change() {
	shapes
	git mv src lib
	commit 'Move the files'
	sed -i 's/Shape/Figure/' lib/*.h
	commit 'Rename shapes'
	sed -i 's/geo/plane/' lib/*.h
	commit 'Rename the namespace'
	assert_json '[[],[],4]' '[.added, .removed, (.renamed | length)]' diff --kind classes HEAD~3 HEAD
	assert_json '[]' .changes log --kind classes HEAD~3..HEAD~2
	assert_json 'Make circles shapes' '.commits[.edges[0].commit].subject' \
		graph --kind inheritance --blame --depth 1 -- Figure
	assert_json 'Start' '.commits[.changes[-1].commit].subject' log --kind classes -- Figure
	assert_json 'Start' '.commits[.changes[-1].commit].subject' log --kind classes -- Shape
	assert_json 'Make circles shapes' '.commits[.changes[0].commit].subject' \
		log --kind classes --to Figure
	run 0 graph --kind inheritance HEAD~5..HEAD -o ../steps -- Figure
	assert_equal 4 "$(find ../steps -name '*.svg' | wc -l)"
}

test_credit_agrees_with_a_plain_search() {
	assert_equal 'base, create, delete, drop, member, merge, move, nested merge, rename, rescope' \
		"$(node "$SOURCE_DIR/tests/agreement/classes.js" "$GRAPHBLAME" . 1 2 3 4 5 6)"
}

# regenerate MESSAGE [SETTING...]: commits a Doxyfile and its graphs.
regenerate() {
	write Doxyfile QUIET=YES WARNINGS=NO EXTRACT_ALL=YES RECURSIVE=YES HAVE_DOT=YES INPUT=src \
		GENERATE_LATEX=NO SEARCHENGINE=NO DOT_IMAGE_FORMAT=svg GRAPHICAL_HIERARCHY=NO "${@:2}"
	rm -rf html
	doxygen >/dev/null 2>&1
	commit "$1"
}

# shellcheck disable=SC2016 # jq's variable
causes='.commits as $c | [.changes[].causes[0] |
	"\(.change) \(.relation) \(.file):\(.line) \($c[.commit].subject)"] | join(", ")'

test_a_class_change_has_its_line_and_commit() {
	shapes
	regenerate 'Document' HIDE_SCOPE_NAMES=YES
	sed -i 's/struct Point {/struct Tag {};\nstruct Point : Tag {/' src/point.h
	commit 'Tag points' 'Bo Builder'
	sed -i '/hole/d' src/ring.h
	commit 'Fill rings'
	regenerate 'Document again' HIDE_SCOPE_NAMES=YES
	assert_json 'added base src/point.h:3 Tag points, removed member src/ring.h:4 Fill rings' \
		"$causes" review
	run 0 review
	assert_contains "+ src/point.h:3 -> geo::Tag (base)  $(short HEAD~2)" "$out"
	run 0 blame --semantic html/classgeo_1_1Circle__coll__graph.svg
	assert_contains '+ src/point.h:3 -> geo::Tag (base)' "$out"
	assert_contains '+ src/shape.h:4 -> geo::Point (member)' "$out"
}

test_a_box_of_an_inheritance_graph_has_the_cause_that_joins_it_to_the_subject() {
	local causes='[.files[0].regions[] | select(.meaning.type == "node") |
		"\(.meaning.name):\([.causes[]? | "\(.from)>\(.to)"] | join(" "))"] | sort | join(", ")'
	new_repo .
	# In neither direction do the names follow the alphabet.
	write src/line.h 'class B {};' 'class E : public B {};' 'class C : public E {};' \
		'class A : public C {};' 'class D : public A {};'
	commit 'Start'
	regenerate 'Document' GRAPHICAL_HIERARCHY=YES
	assert_json 'A:A>C, B:E>B, C:, D:D>A, E:C>E' "$causes" blame --semantic html/classC__inherit__graph.svg
	assert_json 'A:A>C, B:E>B, C:C>E, D:D>A, E:E>B' "$causes" blame --semantic html/inherit_graph_0.svg
}

test_a_member_of_any_type_has_a_cause() {
	shapes
	regenerate 'Document' HIDE_UNDOC_RELATIONS=NO
	sed -i 's/Circle hole;/&\n  void *owner;/' src/ring.h
	commit 'Give rings an owner'
	regenerate 'Document again' HIDE_UNDOC_RELATIONS=NO
	assert_json 'added member src/ring.h:5 Give rings an owner' "$causes" review
}

# Each release has its own Doxyfile: the second only renumbers, and the third defines a macro.
test_a_folder_has_the_causes_that_its_files_have_alone() {
	local file each=''
	# shellcheck disable=SC2016 # jq's variable
	local all='.commits as $c | .files[] | .path as $path | .regions[].causes[]? |
		"\($path) \(.from) \(.to) \($c[.commit].subject)"'
	new_repo
	write src/a.h 'struct A {};'
	write src/b.h '#include "a.h"' 'template <class T> struct B : A {};'
	write src/c.h '#include "b.h"' '#ifdef WITH_D' '#include "d.h"' '#endif' 'struct C : B<int> {};'
	write src/d.h 'struct D {};'
	regenerate 'One' PROJECT_NUMBER=1 INCLUDED_BY_GRAPH=NO
	write src/e.h '#include "c.h"' 'struct E { C c; };'
	regenerate 'Two' PROJECT_NUMBER=2 INCLUDED_BY_GRAPH=NO
	regenerate 'Three' PROJECT_NUMBER=3 INCLUDED_BY_GRAPH=NO PREDEFINED=WITH_D
	for file in $(git ls-files 'html/*_incl.svg' 'html/*_graph.svg'); do
		each+=$("$GRAPHBLAME" blame --semantic --format json "$file" | jq -r "$all")$'\n'
	done
	assert_contains 'src/b.h src/a.h One' "$each"
	assert_contains 'src/c.h src/d.h One' "$each"
	assert_contains 'E C Two' "$each"
	run 0 blame --semantic --format json -- 'html/*_incl.svg' 'html/*_graph.svg'
	assert_equal "$(grep . <<<"$each" | sort)" "$(jq -r "$all" <<<"$out" | sort)"
}

test_a_release_is_traced_into_another_history() {
	shapes
	git switch -q --orphan releases
	git checkout -q main~ -- src
	regenerate 'Release 1'
	git checkout -q main -- src
	sed -i 's/, public std::exception//; s/Circle hole/Point center/' src/ring.h
	regenerate 'Release 2'
	assert_json 'added base src/ring.h:2 Add rings, added member src/ring.h:4 Release 2' \
		"$causes" review --sources main
}

test_a_change_of_the_documentation_is_no_change_of_the_code() {
	local format reasons='[.changes[], .not_counted[] | "\(.relation) \(.reason)"] | unique | join(", ")'
	new_repo .
	write src/api/api.h 'class Base {};'
	write src/api/api.cpp '#include "api.h"'
	write src/impl/kept.h 'int kept;'
	write src/impl/impl.h '#include "../api/api.h"' 'class Impl : public Base { public: Base *next; };'
	regenerate 'Document'
	regenerate 'Hide the internals' EXCLUDE=src/impl/impl.h
	assert_json "$(printf '%s no-longer-documented, ' base directory include member | head -c -2)" \
		"$reasons" review
	for format in text markdown html; do
		run 0 review --format "$format"
		assert_contains 'No longer documented' "$out"
		assert_lacks 'Base classes' "$out"
	done
	regenerate 'Show them again'
	assert_json "$(printf '%s newly-drawn, ' base directory include member | head -c -2)" \
		"$reasons" review
}

run_tests

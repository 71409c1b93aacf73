#!/usr/bin/env bash
# The served pages of blame, commits, folders, files, changes and logs.
# shellcheck disable=SC2119 # the server needs no option here
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

# link LINE VIEW LABEL: the address of that link in the cell of class VIEW (l or m) of a row of $out.
link() {
	grep "^<tr id=\"$1\"" <<<"$out" | grep -oP "<td class=\"$2 links\">.*?</td>" |
		grep -oP "href=\"\\K[^\"]*(?=\">\\Q$3\\E)"
}

# logged: the commits in the table of $out.
logged() {
	grep -oP '^<tr><td>.*?href="/\+/\K[0-9a-f]{40}' <<<"$out"
}

# first_line_of LABEL: the line of the comment before that node, in the SVG on stdin.
first_line_of() {
	awk -v text=">$1<" '/^<!-- Node/ { line = NR } index($0, text) && !found++ { print line }'
}

# A file is added, then renamed with a changed line below two new ones, then added to.
renamed_history() {
	new_repo repo
	write src/old.c 'int one;' 'int two;' 'int three = compute(3);' 'int four;' 'int five;' 'int six;'
	commit first
	git mv src/old.c src/new.c
	write src/new.c '// a' '// b' 'int one;' 'int two;' '/* */' 'int three = compute(4);' 'int four;' 'int five;' 'int six;'
	commit second 'Bo Builder'
	sed -i '1i // top' src/new.c
	commit third 'Cat Upgrader'
	first=$(git rev-parse HEAD~2) second=$(git rev-parse HEAD~1)
}

test_links_keep_the_line_across_a_rename() {
	renamed_history
	start_server
	get 200 /+blame/HEAD/src/new.c
	assert_equal "/+/$second%5E%21/src/new.c#5" "$(link 6 l '[diff]')"
	assert_equal "/+blame/$second/src/new.c#5" "$(link 6 l '[blame]')"
	assert_equal "/+blame/$second%5E/src/old.c#3" "$(link 6 l '[blame^]')"
	assert_contains '<tr id="7" class="l1 m0"><td class="l" colspan="4" data-was="3">' "$out"
	assert_equal "/+blame/$first/src/old.c#4" "$(link 8 l '[blame]')"
	assert_lacks "$first%5E/" "$out"
	assert_contains 'href="/+graph/HEAD/src/new.c"' "$out"
	assert_lacks /+site/ "$out"

	get 200 "/+/$second%5E%21/src/new.c"
	assert_contains 'Renamed from <b>src/old.c</b>' "$out"
	assert_equal '1 2 5 6' "$(grep -oP '<tr id="\K\d+(?=" class="added")' <<<"$out" | xargs)"
	assert_contains '4 added' "$out"
	assert_contains '1 removed' "$out"
	get 200 "/+/$second%5E%21/src/old.c"
	assert_contains '6 removed' "$out"
	get 200 "/+/$first%5E%21/src/old.c"
	assert_contains 'Added in' "$out"
	get 200 /+log/HEAD/src/new.c
	assert_equal "$(git log --follow --format=%H src/new.c)" "$(logged)"

	get 200 '/+blame/HEAD/src/new.c?format=JSON'
	assert_contains 'Content-Type: application/json' "$headers"
	assert_equal "$(graphblame blame --format gitiles-json src/new.c)" "$out"
	stop_server
}

test_a_commit_lists_a_rename_once() {
	renamed_history
	mkdir lib
	git mv src/new.c lib/new.c
	write src/other.c 'int other;'
	commit fourth
	start_server
	listed() { sed -n '/^<li><span class="badge/s/<[^>]*>//gp' <<<"$out"; }
	get 200 "/+/$second"
	assert_equal 'renamed src/new.c from src/old.c' "$(listed)"
	assert_contains '1 file changed' "$out"
	get 200 '/+/HEAD%5E%21/lib'
	assert_equal 'renamed new.c from src/new.c' "$(listed)"
	get 200 '/+/HEAD%5E%21/src'
	assert_equal $'renamed new.c to lib/new.c\nadded other.c' "$(listed)"
	assert_contains '%5E%21/lib/new.c">new.c' "$out"

	# Among many, only those without an edit come unasked.
	git mv lib/new.c lib/edited.c
	git mv src/other.c lib/same.c
	echo '// end' >>lib/edited.c
	mkdir many
	touch many/{1..200}
	commit fifth
	get 200 /+/HEAD
	assert_equal $'added lib/edited.c\nremoved lib/new.c\nrenamed lib/same.c from src/other.c' "$(listed | grep lib/)"
	assert_contains 'href="?renames">Compare 203 files' "$out"
	get 200 '/+/HEAD?renames'
	assert_equal $'renamed lib/edited.c from lib/new.c\nrenamed lib/same.c from src/other.c' "$(listed | grep lib/)"
	assert_lacks '?renames' "$out"
	stop_server
}

test_the_end_of_a_shallow_clone_adds_nothing() {
	renamed_history
	git clone -q --depth 2 "file://$PWD" ../shallow
	cd ../shallow
	start_server
	get 200 /+blame/HEAD/src/new.c
	assert_contains 'shallow boundary' "$out"
	assert_lacks "$second%5E/" "$out"
	get 200 "/+/$second%5E%21/src/new.c"
	assert_lacks 'Added in' "$out"
	get 200 "/+/$second"
	assert_contains 'this shallow clone ends here' "$out"
	stop_server
}

test_ignored_commits_are_looked_past() {
	renamed_history
	echo "$second" >.ignored
	git config blame.ignoreRevsFile .ignored
	start_server
	get 200 '/+blame/HEAD/src/new.c?format=JSON'
	assert_equal "$first" "$(tail -n +2 <<<"$out" | jq -r '.regions[] | select(.start <= 7 and 7 < .start + .count).commit')"
	stop_server
}

test_a_graph_keeps_the_view_and_follows_its_node() {
	local file=docs/_circle_8h__incl.svg changed line before
	three_regenerations
	changed=$(git rev-parse HEAD~1)
	start_server
	get 200 "/+blame/HEAD/$file"
	line=$(first_line_of Shape.h <"$file")
	assert_contains "<a href=\"#$line\" data-lines=" "$out"
	# The upgrade renamed every id, on the line after the node's comment.
	before=$(git show "$changed:$file" | first_line_of Shape.h)
	assert_equal "/+blame/$(git rev-parse HEAD)%5E/$file?by=line#$((before + 1))" "$(link $((line + 1)) l '[blame^]')"
	assert_equal "/+blame/$(git rev-parse HEAD~2)/$file#$(git show "HEAD~2:$file" | first_line_of Shape.h)" \
		"$(link "$line" m '[blame]')"
	get 200 "/+blame/HEAD/$file?format=JSON"
	assert_equal "$(graphblame blame --format gitiles-json "$file")" "$out"
	get 200 "/+/$changed"
	assert_contains "href=\"/+review/$changed\"" "$out"
	stop_server
}

test_unreadable_sources_leave_the_page() {
	local blob
	png_site DOT_IMAGE_FORMAT=png
	start_server
	get 200 /+blame/HEAD/docs/main_8c__incl.map
	assert_contains "href=\"/+/$(git rev-parse HEAD)/src/main.c#2\">src/main.c:2</a> -&gt; src/b.h" "$out"
	assert_contains 'href="/+site/HEAD/docs/main_8c.html"' "$out"
	assert_contains "href=\"#$(grep -n b_8h docs/main_8c__incl.map | cut -d: -f1)\" alt=\"b.h\"" "$out"
	get 200 /+blame/HEAD/docs/main_8c__incl.png
	assert_contains 'href="/+blame/HEAD/docs/main_8c__incl.map"' "$out"
	stop_server
	blob=$(git rev-parse HEAD:src/main.c)
	rm -f ".git/objects/${blob:0:2}/${blob:2}"
	start_server
	get 200 /+blame/HEAD/docs/main_8c__incl.map
	assert_contains 'Causes are missing' "$out"
	assert_contains 'Bo Builder' "$out"
	get 200 '/+/HEAD%5E%21/docs/main_8c__incl.map'
	assert_contains 'class="added"' "$out"
	stop_server
}

# The include moves two lines down when the commit that wrote it is merged.
test_a_cause_leads_to_where_its_line_number_holds() {
	local page=docs/_circle_8h__incl.svg address line
	new_repo repo
	cp -r "$SAMPLES"/src-v1/* .
	commit sources
	git checkout -qb side
	cp "$SAMPLES"/src-v2/core/{Circle,config}.h core
	commit edit 'Bo Builder'
	git checkout -q main
	sed -i '1i // one\n// two' core/Circle.h
	commit shift
	merge side
	git checkout -q --orphan pages
	git rm -qrf .
	tick 1000
	publish 1.9.4/v1
	commit first
	publish 1.9.4/v2
	commit changed
	start_server
	get 200 "/+blame/pages/$page"
	address=$(grep -m 1 -oP 'href="\K[^"]*(?=">core/Circle.h:\d+</a> -&gt; core/config.h.*Bo Builder)' <<<"$out")
	line=${address##*#}
	get 200 "${address%#*}"
	assert_contains config.h "$(grep "^<tr id=\"$line\"" <<<"$out")"
	stop_server
}

test_what_has_no_lines_gets_a_fitting_page() {
	local route
	new_repo repo
	printf 'a\0b' >binary
	seq 50001 >long
	: >empty
	write 'dir/*.txt' star
	write dir/other.txt other
	ln -s dir/other.txt link
	git add -A
	git update-index --add --cacheinfo "160000,$(printf '1%.0s' {1..40}),module"
	git commit -qm all
	start_server
	for route in +blame + ; do
		get 200 "/$route/HEAD/binary" && assert_contains 'a binary file. It has 3 B' "$out"
		get 200 "/$route/HEAD/long" && assert_contains '50,000 lines' "$out"
		get 200 "/$route/HEAD/empty" && assert_contains 'is empty' "$out"
		get 200 "/$route/HEAD/link" && assert_contains 'link to <a href="/+/HEAD/dir/other.txt">' "$out"
		get 200 "/$route/HEAD/module" && assert_contains 'a submodule at commit <code>1111' "$out"
		get 200 "/$route/HEAD/dir/%2A.txt" && assert_lacks ">other<" "$out"
	done
	for route in binary long empty link module dir; do
		get 200 "/+/HEAD%5E%21/$route"
	done
	get 302 /+blame/HEAD/dir
	assert_contains 'Location: /+/HEAD/dir' "$headers"
	for route in +blame/HEAD + +log/HEAD +/HEAD +/HEAD%5E%21; do
		get 404 "/$route/nothing"
		assert_contains nothing "$out"
	done
	get 404 '/+blame/HEAD/dir?format=JSON'
	get 400 '/+blame/HEAD/binary?format=JSON'
	get 400 '/+blame/HEAD/empty?format=xml'
	get 400 '/+log/HEAD/?s=-1'
	stop_server
}

test_long_lists_come_in_pages() {
	local i
	new_repo repo
	mkdir many
	touch many/f{1000..1700}
	commit many
	for i in {1..104}; do
		printf 'commit refs/heads/long\ncommitter A <a@example.org> %d +0000\ndata 1\nc\n' $((1800000000 + i))
		printf 'M 644 inline file\ndata <<END\n%d\nEND\n\n' "$i"
	done | git fast-import --quiet
	start_server
	get 200 /+log/long/file
	assert_equal "$(git rev-list -100 long)" "$(logged)"
	assert_contains 'rel="next" href="?s=100"' "$out"
	get 200 '/+log/long/file?s=100'
	assert_equal "$(git rev-list --skip=100 long)" "$(logged)"
	assert_lacks 'rel="next"' "$out"
	get 200 '/+/HEAD/many?s=600'
	assert_equal 101 "$(grep -c '<li class="file">' <<<"$out")"
	get 200 '/+/HEAD/many?q=F169'
	assert_equal 10 "$(grep -c '<li class="file">' <<<"$out")"
	get 200 /+/HEAD
	assert_contains '%5E%21/many">many</a> <span class="faint">701 files' "$out"
	assert_lacks /+review/ "$out"
	get 200 '/+/HEAD%5E%21/many?s=500'
	assert_equal 201 "$(grep -c 'badge added' <<<"$out")"
	stop_server
}

test_the_log_passes_merges_as_git_does() {
	local path
	new_repo repo
	write a 1 2 3 4 5 6 7 8
	write d/gone x
	commit base
	git checkout -qb side
	sed -i 1s/.*/side/ a
	git rm -q d/gone
	commit side
	git checkout -q -
	sed -i 8s/.*/trunk/ a
	write d/b b
	commit trunk
	merge side
	git remote add origin https://github.com/owner/project.git
	start_server
	for path in a d d/b d/gone; do
		get 200 "/+log/HEAD/$path"
		assert_equal "$(git log --format=%H -- "$path")" "$(logged)"
	done
	get 200 /+/HEAD
	assert_equal 2 "$(grep -c '<dt>Parent' <<<"$out")"
	assert_contains "href=\"https://github.com/owner/project/commit/$(git rev-parse HEAD)\"" "$out"
	stop_server
}

run_tests

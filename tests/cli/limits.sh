#!/usr/bin/env bash
# Limits and faults: large and hostile input, little memory, a full disk and Ctrl-C.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Sanitizers reserve terabytes of address space, and need more stack.
is_sanitized() {
	grep -qaE '__(asan|tsan)_init' "$GRAPHBLAME"
}

# cap MEGABYTES: from here on graphblame has so much memory, a small stack and a minute.
cap() {
	megabytes=$1
	is_sanitized && megabytes=''
	graphblame() (
		[[ -z $megabytes ]] || ulimit -v $((megabytes * 1024)) -s 256
		MALLOC_ARENA_MAX=1 timeout 60 "$GRAPHBLAME" "$@"
	)
}

# repeat COUNT LINE
repeat() {
	awk -v count="$1" -v line="$2" 'BEGIN { while (count-- > 0) print line }'
}

synthetic() {
	"$SOURCE_DIR/testrepos/synthetic.sh" . "$@"
}

edges='[.edges[] | "\(.to):\(.line)"] | join(" ")'

test_an_amalgamated_source_is_ordinary() {
	new_repo
	{
		echo '#include <first.h>'
		repeat 100000 '#ifdef FEATURE\n#define TEXT "#include <no.h>" /* a comment */\nstatic int call(int value);\n#endif /* FEATURE */'
		echo '#include <last.h>'
	} >all.c
	(($(wc -c <all.c) > 10000000))
	commit 'Amalgamate'
	cap 400
	assert_json '<first.h>:1 <last.h>:400002' "$edges" graph
	assert_json '<first.h>:1 <last.h>:400002' "$edges" graph -D FEATURE
	assert_json 400002 '.files[0].regions[0].count' blame all.c
}

test_a_line_may_have_any_length() {
	new_repo
	printf '#define LONG %*s1\n#if LONG\n#include <yes.h>\n#endif\n' 5000000 '' >long.c
	commit 'Add a long line'
	cap 400
	assert_json '<yes.h>:3' "$edges" graph -D OTHER
}

test_the_name_in_an_include_is_limited() {
	new_repo
	printf '#include <%04096d>\n' 0 >name.c
	commit 'Reach the limit'
	cap 400
	assert_json 1 '.edges | length' graph
	printf '#include <%04097d>\n' 0 >name.c
	commit 'Pass it'
	assert_refused "'name.c': line 1: the name in an #include is longer than 4096" graph
}

test_the_nesting_of_conditions_is_limited() {
	new_repo
	{ repeat 4096 '#ifndef A' && echo '#include <deep.h>'; } >deep.c
	commit 'Reach the limit'
	cap 400
	assert_json '<deep.h>:4097' "$edges" graph -D B
	repeat 1000000 '#ifndef A' >deep.c
	write other.c '#include <other.h>'
	commit 'Pass it'
	assert_refused "'deep.c': line 4097: #if nesting is deeper than the limit of 4096" graph
	assert_refused "'deep.c'" log
	assert_json '<other.h>:1' "$edges" graph --exclude deep.c
}

test_the_size_of_a_file_is_limited() {
	new_repo
	commit 'Start'
	truncate -s 257M huge.c
	git -c core.compression=1 add huge.c
	cap 200
	assert_refused "huge.c' is larger than the limit of 256 MiB" diff HEAD
	git commit -qm 'Add a huge file'
	assert_refused "'huge.c' is larger than the limit of 256 MiB" graph
	assert_refused "'huge.c' is larger than the limit of 256 MiB" blame huge.c
}

test_the_depth_of_xml_is_limited() {
	new_repo
	commit 'Start'
	mkdir docs
	{ echo '<svg xmlns="http://www.w3.org/2000/svg">' && repeat 200000 '<g>'; } >docs/a_8h__incl.svg
	commit 'Add a deep picture'
	cap 400
	assert_json unknown '.graphs[].status' review HEAD~1 HEAD
	assert_contains a_8h__incl.svg "$err"
	assert_contains 'limit of 200' "$err"
}

test_a_long_chain_needs_no_stack() {
	"$SOURCE_DIR/testrepos/chain.sh" . 10000
	cap 400
	assert_json 10003 '.edges | length' graph --blame
	assert_json 10003 '.edges | length' graph -D NAME
	assert_json 10001 '.routes[0] | length' why main.c '<stdio.h>'
	assert_json '<string.h> 10000' '.lost[] | "\(.include) \(.headers | length)"' notes old HEAD
	assert_json '5000 5002' '.jumps[] | select(.file == "include/d49/h4999.h") | "\(.before - 1) \(.after)"' drift old..
	assert_contains 'whether 1 costly include can go is unknown' "$err"
	run 1 check old...HEAD --format json
	assert_equal 'budget budget private' "$(jq -r '[.violations[].rule] | sort | join(" ")' <<<"$out")"
}

# Each header includes the next two, and then a commit ties the last to the first.
test_a_long_ladder_has_routes_and_one_cycle() {
	local h
	new_repo
	for ((h = 0; h < 300; h++)); do write "h$h.h" "#include \"h$((h + 1)).h\"" "#include \"h$((h + 2)).h\""; done
	write h300.h
	commit 'Make the ladder'
	assert_json '150 151 151' '[.routes[:3][] | length] | join(" ")' why h0.h h300.h
	write h300.h '#include "h0.h"'
	commit 'Close it'
	write h10.h '#include "h11.h"' '#include "h12.h"' '#include "h9.h"'
	commit 'Add a shorter loop'
	assert_json "1 h300.h $(git rev-parse HEAD~1)" \
		'"\(.cycles | length) \(.cycles[0].loop[0] | "\(.from) \(.commit)")"' drift
}

test_a_long_history_needs_no_stack() {
	synthetic 3000 50
	cap 400
	assert_json "$(git rev-list --max-parents=0 HEAD)" '.changes[-1].commit' log
	assert_json "$(git blame -l -L 1,1 HEAD -- m0/file1.h | cut -c 2-40)" \
		'.files[0].regions[0].commit[:39]' blame m0/file1.h
	assert_json true 'all(.edges[]; .commit != null)' graph --blame
	assert_json true '.jumps | length > 100' drift
}

test_running_out_of_memory_is_an_error() {
	local size status refusals=0
	if is_sanitized; then skip 'a sanitizer cannot start with little memory'; fi
	"$SOURCE_DIR/testrepos/chain.sh" . 10000
	for ((size = 20; size < 400; size += 4)); do
		cap "$size"
		graphblame --version >/dev/null 2>&1 || continue
		status=0
		graphblame notes old HEAD -o ../notes 2>../message || status=$?
		((status != 0)) || break
		assert_equal 2 "$status"
		assert_contains 'out of memory' "$(<../message)"
		[[ ! -e ../notes ]]
		refusals=$((refusals + 1))
	done
	((refusals > 0 && status == 0))
	assert_equal "$("$GRAPHBLAME" notes old HEAD)" "$(<../notes)"
}

# same_for_any_jobs ARGUMENT...
same_for_any_jobs() {
	local jobs status
	for jobs in 1 7; do
		status=0
		rm -rf "../with-$jobs"
		graphblame "$1" --jobs "$jobs" "${@:2}" >../output 2>&1 || status=$?
		((status < 2)) || fail "graphblame $*" "$(<../output)"
		mkdir -p ../folder
		mv ../output ../folder
		mv ../folder "../with-$jobs"
	done
	diff -r ../with-1 ../with-7
}

test_any_number_of_jobs_gives_the_same_bytes() {
	synthetic 200 200
	same_for_any_jobs blame docs
	same_for_any_jobs blame --semantic docs
	same_for_any_jobs annotate -o ../folder docs
	same_for_any_jobs review --format json HEAD~100 HEAD
	same_for_any_jobs verify --format json
	same_for_any_jobs graph --format json --blame
	same_for_any_jobs graph -o ../folder HEAD~20..HEAD -- m0/file20.h
	same_for_any_jobs diff --format json HEAD~100 HEAD
	same_for_any_jobs log --format json
	same_for_any_jobs log --format json -D NAME
	same_for_any_jobs why --format json m3/file199.c '<stddef.h>'
	same_for_any_jobs drift --format json
	same_for_any_jobs notes --format json HEAD~100 HEAD
	printf '[rule "r"]\nmaxGrowth = 0\n' >../rules
	same_for_any_jobs check --format json --config ../rules HEAD~100...HEAD
}

# tree_of MODE NAME ID...: a tree with these entries, whatever git thinks of their names.
tree_of() {
	while (($# > 0)); do
		# shellcheck disable=SC2001 # each pair of digits gets a prefix
		printf '%s %s\0%b' "$1" "$2" "$(sed 's/../\\x&/g' <<<"$3")"
		shift 3
	done | git hash-object -t tree -w --literally --stdin
}

test_tree_entries_cannot_lead_outside_the_folder() {
	local source map files name words status
	mkdir -p a/b/c
	new_repo a/b/c/repo
	source=$(echo '#include <stdio.h>' | git hash-object -w --stdin)
	map=$(printf '<map id="x.h" name="x.h">\n<area shape="rect" id="node1" title=" " alt="" coords="5,5,90,32"/>\n</map>\n' |
		git hash-object -w --stdin)
	files=$(tree_of 100644 x.h "$source" 100644 x_8h__incl.map "$map")
	for name in .. ../.. docs/../../.. "$TEST_TMP/work/a"; do
		tick
		git update-ref HEAD "$(git commit-tree -m 'Point outside' "$(tree_of 40000 "$name" "$files")")"
		for words in 'annotate .' report 'graph --all' 'graph HEAD^!'; do
			status=0
			# shellcheck disable=SC2086 # a command and its arguments
			graphblame $words -o ../out >/dev/null 2>&1 || status=$?
			((status == 0 || status == 2))
			rm -rf ../out
			assert_equal '' "$(find "$TEST_TMP" -name .git -prune -o -type f -print)"
		done
	done
}

test_a_full_disk_leaves_only_whole_files() {
	local words file
	synthetic 20 50
	for words in 'annotate docs' 'graph --all'; do
		rm -rf ../whole ../cut
		# shellcheck disable=SC2086 # a command and its arguments
		{
			run 0 $words -o ../whole
			(ulimit -f 2 && assert_refused 'File too large' $words -o ../cut)
		}
		while IFS= read -r file; do
			cmp "../cut/$file" "../whole/$file"
		done < <(cd ../cut && find . -type f)
	done
}

# interrupt PATTERN ARGUMENT...: sends Ctrl-C to graphblame alone, once a path matches PATTERN.
# Its workers inherit a pipe, which ends with the last of them.
interrupt() {
	local pattern=$1 pid reader status=0
	shift
	rm -f ../alive
	mkfifo ../alive
	timeout 60 cat ../alive &
	reader=$!
	set -m
	"$GRAPHBLAME" "$@" >/dev/null 9>../alive &
	pid=$!
	set +m
	until compgen -G "$pattern" >/dev/null; do
		kill -0 "$pid"
		sleep 0.01
	done
	kill -INT "$pid"
	wait "$pid" || status=$?
	assert_equal 130 "$status"
	wait "$reader" || fail 'a process is left'
}

test_ctrl_c_leaves_only_whole_files_and_no_process() {
	synthetic 20 1000
	interrupt '../graphs/*.svg' graph --all -o ../graphs
	assert_equal '' "$(find ../graphs -name '.*')"
	assert_equal '' "$(grep -L '</svg>' ../graphs/*.svg)"
	interrupt '../site/.graphblame-draft/data' report -o ../site
	assert_equal '' "$(ls -A ../site)"
}

run_tests

#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# header NAME LINE...
header() {
	local name=$1
	shift
	write "$name" '#pragma once' "$@"
}

# assert_removals EXPECTED [ARGUMENT...]: each as FROM>TO, followed by +FROM>TO for what it adds.
assert_removals() {
	local expected=$1
	shift
	assert_json "$expected" '[.removals[] | "\(.from)>\(.to)", (.add[] | "+\(.from)>\(.to)")] | join(" ")' trim "$@"
}

# assert_left_alone DOUBT FROM TO: it is not removed, and --all says why.
assert_left_alone() {
	local edge="select(.from == \"$2\" and .to == \"$3\")"
	assert_json "[[],[\"$1\"]]" "[[.removals[] | $edge], [.doubtful[] | $edge | .doubt]]" trim --all
}

preprocessed() {
	g++ -Iinclude -E -P "$@" | tr -d '[:space:]' | wc -c
}

status_project() {
	new_repo .
	header include/lib/status.h '#include <algorithm>' '#include <string>' \
		'struct Status { std::string text; void trade(Status &other) { std::swap(text, other.text); } };'
	write src/plain.cc '#include "lib/status.h"' 'Status plain;'
	write src/sorter.cc '#include <cstdio>' '' '#include "lib/status.h"' \
		'void order(Status, int *a) { std::sort(a, a + 2); std::puts(""); }'
	commit Start
}

test_a_standard_name_gets_its_own_header_and_others_what_they_relied_on() {
	local before stated
	status_project
	assert_removals 'include/lib/status.h><algorithm> +include/lib/status.h><utility> +src/sorter.cc><algorithm>'
	assert_json '[true,"std::swap","<utility>"]' '.removals[0] | [.public, .add[0].name, .add[0].spelling]' trim
	run 0 trim
	assert_contains '1 include can go, if 2 are added' "$out"
	assert_contains 'public header' "$out"
	assert_contains 'src/sorter.cc then needs <algorithm> (for std::sort)' "$out"
	assert_equal '' "$(git status --porcelain)"

	before=$(preprocessed src/*.cc)
	stated=$(graphblame trim --format json | jq '.weight.old - .weight.new')
	graphblame trim --format patch | git apply
	g++ -Iinclude -fsyntax-only src/*.cc
	assert_equal $'#include <algorithm>\n#include <cstdio>' "$(head -n 2 src/sorter.cc)"
	[[ $(g++ -dumpversion) != 12* ]] || jq -en "($before - $(preprocessed src/*.cc)) / $stated | . > 0.9 and . < 1.1" >/dev/null
	assert_removals '' --worktree
	assert_output trim --worktree --format patch </dev/null
}

test_savings_are_those_of_the_whole_patch() {
	new_repo .
	header a.h '#include <regex>' 'int a();'
	header b.h '#include <regex>' 'int b();'
	write main.cc '#include "a.h"' '#include "b.h"' '#include <stdio.h>' 'int main() { return a() + b(); }'
	write other.cc '#include <math.h>' 'int other;'
	commit Start
	assert_json true '([.removals[].weight] | add) == .weight.old - .weight.new and .weight.new < 100' trim
	assert_json true '[.removals[].weight] | . == (sort | reverse)' trim
	assert_json true '.removals[0] | .to == "<regex>" and .alone == 0 and .weight > 500000' trim
	assert_removals 'other.cc><math.h>' -n 1
	assert_removals 'a.h><regex>' -- a.h
	assert_refused 'absent.h' trim -- absent.h
}

# assert_saving_is_measured PERCENT [FLAG...]: of main.cc, which both programs get the flags for.
assert_saving_is_measured() {
	local percent=$1 before stated measured
	shift
	before=$(preprocessed "$@" main.cc)
	stated=$(graphblame trim "$@" --format json | jq '[.removals[].weight] | add')
	graphblame trim "$@" --format patch | git apply
	measured=$((before - $(preprocessed "$@" main.cc)))
	git checkout -q .
	((measured > 0 && (stated > measured ? stated - measured : measured - stated) * 100 <= measured * percent)) ||
		fail "stated $stated, measured $measured"
}

test_a_saving_counts_what_macros_expand_to() {
	new_repo .
	header marks.h '#ifdef _WIN32' '#define API __declspec(dllexport)' '#elif defined(SHARED)' \
		'#define API __attribute__((visibility("default")))' '#else' '#define API' '#endif' \
		'#ifndef GUARDED_BY' '#define GUARDED_BY(lock) /* nothing */' '#endif'
	header lock.h '#include "marks.h"' 'struct API Lock { // API' 'int held GUARDED_BY(' 'this); const char *name = "API"; };'
	write main.cc '#include "lock.h"' 'int main() {}'
	commit Start
	assert_saving_is_measured 0
	assert_saving_is_measured 0 -DSHARED

	header lock.h '#define KINDS X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h)' \
		'#define X(name) name##_with_a_long_name = sizeof #name,' 'enum class Kind { KINDS };'
	commit 'Declare many'
	assert_saving_is_measured 0
	assert_json true '([.removals[].weight] | add) == .weight.old - .weight.new and .weight.new >= 0' trim

	header lock.h '#include <cassert>' 'inline void lock(int times) { assert(times > 0 && times < 100); }'
	write main.cc '#include <cassert>' '#include "lock.h"' 'int main(int count, char **) { assert(count); }'
	commit Assert
	assert_saving_is_measured 20
	assert_saving_is_measured 20 -DNDEBUG
}

test_what_is_used_without_its_name_stays() {
	new_repo .
	header widget.h 'struct Widget { int size(); };'
	header factory.h 'struct Widget;' 'Widget *make();'
	write complete.cc '#include "factory.h"' '#include "widget.h"' 'int f() { return make()->size(); }'
	header print.h 'struct Widget;' 'int operator<<(int, const Widget &);'
	write operator.cc '#include "print.h"' '#include "widget.h"' 'int g(Widget w) { return 1 << w; }'
	header traits.h 'template <class T> struct Traits { enum { v }; };'
	header special.h '#include "traits.h"' 'template <> struct Traits<int> { enum { v = 1 }; };'
	write special.cc '#include "special.h"' '#include "traits.h"' 'int h = Traits<int>::v;'
	header handlers.h 'int on_open();'
	write pasted.cc '#include "handlers.h"' '#define HANDLE(what) on_##what()' 'int i = HANDLE(open);'
	header options.h '#define USE_CACHE 2'
	header cache.h '#ifdef USE_CACHE' 'int cached();' '#endif' 'int plain();'
	write tested.cc '#include "options.h"' '#include "cache.h"' 'int j = plain();'
	header leaning.h 'inline int size_of(Widget w) { return w.size(); }'
	write leaning.cc '#include "widget.h"' '#include "leaning.h"' 'auto k = &size_of;'
	commit Start
	assert_left_alone unnamed complete.cc widget.h
	assert_left_alone operator operator.cc print.h
	assert_left_alone pasted pasted.cc handlers.h
	assert_left_alone tested tested.cc options.h
	assert_left_alone relied-on leaning.cc widget.h
	assert_removals ''
}

test_what_is_included_on_purpose_stays() {
	new_repo .
	for name in a b c own kept; do header "$name.h" "struct ${name^^} {};"; done
	header all_fwd.h '#include "a.h"' '#include "b.h"' '#define DECLARE(x) struct x' 'struct Later;'
	header plugin.h 'int enroll();' 'static int enrolled = enroll();'
	header packed.h '#pragma pack(1)'
	write rows.def 'ROW(1)'
	write own.cc '#include "own.h"' '#include "kept.h" // IWYU pragma: keep' '#include "plugin.h"' \
		'#include "packed.h"' '#include <library/x.h>' '#include "c.h"' '#ifdef AGAIN' '#include "c.h"' '#endif' \
		'#define ROW(x) x' 'int rows[] = {' '#include "rows.def"' '};'
	write third_party/x/x.cc '#include <vector>'
	commit Start
	assert_left_alone umbrella all_fwd.h a.h
	assert_left_alone own-header own.cc own.h
	assert_left_alone marked own.cc kept.h
	assert_left_alone effect own.cc plugin.h
	assert_left_alone effect own.cc packed.h
	assert_left_alone outside own.cc '<library/x.h>'
	assert_left_alone repeated own.cc c.h
	assert_left_alone fragment own.cc rows.def
	assert_left_alone vendored third_party/x/x.cc '<vector>'
	run 0 trim --all
	assert_contains 'No include can surely go.' "$out"
	assert_contains 'plugin.h may be included for its effect: enrolled' "$out"
}

test_a_header_without_a_guard_can_go_and_is_never_read_twice() {
	new_repo .
	write point.h 'struct Point { int x; };'
	write api.h '#include "point.h"' 'int api(void);'
	write main.c '#include "api.h"' 'int f(struct Point p) { return api() + p.x; }'
	write other.c '#include "api.h"' 'int g(void) { return api(); }'
	write idle.c '#include "point.h"' 'int h;'
	commit Start
	assert_removals 'idle.c>point.h' -- idle.c
	assert_removals 'api.h>point.h +main.c>point.h' -- api.h
	header shape.h '#include "api.h"' 'struct Shape { struct Point corner; };'
	commit 'A header needs it'
	assert_removals '' -- api.h
}

test_what_changes_the_meaning_of_other_files_stays() {
	new_repo .
	header open.h '#define private public'
	header checks.h 'static_assert(sizeof(int) == 4);'
	header rename.h '#define find find64'
	header find.h 'int find();' 'inline int search() { return find(); }'
	header sizes.h '#define SLOTS 8'
	header slots.h '#ifndef SLOTS' '#define SLOTS 4' '#endif' 'struct Slots { int all[SLOTS]; };'
	header macros.h '#define NAME(x) x##_impl' '#define PROTOTYPES int first(); int second();'
	header pasted.h '#include "macros.h"' 'int NAME(run)();'
	header listed.h '#include "macros.h"' 'PROTOTYPES' 'int third();'
	header guard.h 'struct Guard { ~Guard(); };' 'static Guard guard;'
	header member.h 'int start();' 'struct Plugin { static inline int started = start(); };'
	header plain.h 'int plain();'
	header bodies.h '#define LIB_INLINE' 'LIB_INLINE int body() { return 1; }'
	header hook.h 'struct Hook { Hook(); };' 'using Alias = Hook;' 'static Alias hook;'
	header full.h 'template <class T> int as();' 'template <> int as<struct Own>() { return 1; }' 'struct Own {};'
	header text.h 'const char *text = "";'
	for name in open checks rename find sizes slots pasted listed guard member bodies hook full text; do
		echo "#include \"$name.h\""
	done >main.cc
	printf '%s\n' '#include "plain.h" // Do not remove.' 'Slots slots = {search() + run_impl() + first()};' >>main.cc
	commit Start
	assert_json 'bodies.h:effect checks.h:effect full.h:effect guard.h:effect hook.h:effect listed.h:effect member.h:effect open.h:effect pasted.h:effect plain.h:commented rename.h:relied-on sizes.h:tested text.h:effect' \
		'[.doubtful[] | "\(.to):\(.doubt)"] | sort | join(" ")' trim --all
	assert_removals ''
}

test_an_include_stays_where_its_place_matters() {
	new_repo .
	header c.h 'int c();'
	header linkage.h 'extern "C" {' '#include "c.h"' '}' 'int a();'
	header record.h 'struct Record { char tag; int value; };'
	header packed.h '#pragma pack(push, 1)' '#include "record.h"' '#pragma pack(pop)' 'int b();'
	header checked.h '#undef NDEBUG' '#include <assert.h>' 'int d();'
	header named.h '#include <stdio.h>' 'int e();'
	write main.cc '#include "linkage.h"' '#include "packed.h"' '#include "checked.h"' \
		'void f() { assert(a() + b() + c() + d() + sizeof(Record)); }'
	write computed.c '#define NAMED "named.h"' '#include NAMED' 'int g(void) { return puts("") + e(); }'
	header library.h '#include <cstdio>' 'inline int say() { return std::puts(""); }'
	write early.cc '#include <cstdio>' 'namespace own {' '#include "library.h"' '}' 'int i = own::say();'
	write direct.c '#include "named.h"' 'int h(void) { return e(); }'
	commit Start
	assert_json 'checked.h:wrapped early.cc:wrapped linkage.h:wrapped named.h:computed packed.h:wrapped' \
		'[.doubtful[] | "\(.from):\(.doubt)"] | sort | join(" ")' trim --all
	assert_removals ''
}

test_rare_declarations_count_and_local_names_do_not() {
	new_repo .
	header union.h 'static union { int whole; float part; };'
	header default.h 'template <class T = int> struct Box;'
	header box.h 'template <class T> struct Box {};'
	header begin.h '#define LIB_BEGIN namespace lib {' '#define LIB_END }'
	header lib.h '#include "begin.h"' 'LIB_BEGIN' '' 'struct Thing {};' '' 'LIB_END'
	header count.h 'extern int count;' 'int total();'
	write used.cc '#include <initializer_list>' '#include "union.h"' '#include "default.h"' '#include "box.h"' \
		'#include "lib.h"' '#include "count.h"' 'using namespace lib;' 'Box<> box;' \
		'int f() { auto list = {whole}; { int count; } return count; }'
	write library.c '#include <stdlib.h>' '#ifdef __GLIBC__' 'int glibc;' '#endif'
	write macro.cc '#include <limits>' '#define LIB_STD std' 'using LIB_STD::numeric_limits;'
	write alias.cc '#include <limits>' 'namespace s = std;' 'using s::numeric_limits;'
	write local.cc '#include "count.h"' 'int g(int count) { int total = count; return total; }'
	commit Start
	assert_removals 'local.cc>count.h'
}

test_a_small_umbrella_is_known_by_its_use() {
	new_repo .
	for name in a b c; do header "$name.h" "struct ${name^^} {};"; done
	header shapes.h '#include "a.h"' '#include "b.h"' '#include "c.h"' 'int version();'
	write main.cc '#include "shapes.h"' 'A a;'
	commit Start
	assert_left_alone umbrella shapes.h b.h
}

test_the_patch_minds_comments_default_values_and_mixed_line_ends() {
	new_repo .
	header api.h '#include <stdio.h>' 'int api(void);'
	printf '/* a\n # b */ #include <math.h>\r\n#include "api.h"\n#include <ctype.h>\r\nint f(void) { return isalpha(puts("")) + api(); }\n' >mixed.c
	write limit.h '#ifndef LIMIT' '#define LIMIT 3' '#endif' 'static inline int g(void) { return puts(""); }'
	write limit.c '#define LIMIT 4' '#include "api.h"' '#include "limit.h"' 'int h(void) { return g() + api(); }'
	write idle.c '#include "api.h"' 'int i(void) { return api(); }'
	commit Start
	graphblame trim --format patch | git apply --whitespace=nowarn
	assert_contains $'#include <stdio.h>\r\n' "$(cat mixed.c)"
	assert_removals '' --worktree
	gcc -Werror=implicit-function-declaration -fsyntax-only ./*.c
}

test_every_branch_and_every_file_counts_whatever_the_options() {
	new_repo .
	header types.h 'struct Handle { int id; };'
	header api.h '#include "types.h"' 'int api(void);'
	write windows.c '#include "types.h"' '#ifdef _WIN32' 'struct Handle handle;' '#endif'
	write main.c '#include "api.h"' 'int main(void) { return api(); }'
	write tests/test.c '#include "../api.h"' 'int test(struct Handle h) { return api() + h.id; }'
	commit Start
	assert_removals 'api.h>types.h +tests/test.c>types.h'
	assert_removals 'api.h>types.h +tests/test.c>types.h' -D LINUX --exclude tests
	sed -i '1i // Edited.' tests/test.c
	graphblame trim --worktree --exclude tests --format patch | git apply
	assert_contains '#include "../types.h"' "$(cat tests/test.c)"
}

test_a_grammar_that_relies_on_an_include_keeps_it() {
	new_repo .
	header node.h 'struct Node { int kind; };'
	header parser.h '#include "node.h"' 'int parse(void);'
	write grammar.y '%{' '#include "parser.h"' '%}' '%%' 'start: { struct Node node = {parse()}; };'
	commit Start
	assert_left_alone unread parser.h node.h
}

test_a_definition_for_other_units_is_an_effect() {
	new_repo .
	header constant.h 'extern const int limit = 3;'
	header object.h 'struct Starter { Starter(); };' 'static struct { Starter starter; } unnamed;'
	write main.cc '#include "constant.h"' '#include "object.h"' 'int main() {}'
	commit Start
	assert_left_alone effect main.cc constant.h
	assert_left_alone effect main.cc object.h
}

test_a_file_gets_the_header_that_chooses_among_platforms() {
	new_repo .
	header posix.h 'struct Lock { int descriptor; };'
	header windows.h 'struct Lock { void *handle; };'
	header port.h '#ifdef _WIN32' '#include "windows.h"' '#else' '#include "posix.h"' '#endif'
	header api.h '#include "port.h"' 'int api(void);'
	write user.c '#ifndef LITE' '#  include "api.h"' 'struct Lock lock = {api};' '#endif'
	commit Start
	graphblame trim --format patch | git apply
	assert_equal $'#ifndef LITE\n#  include "api.h"\n#  include "port.h"' "$(head -n 3 user.c)"
}

test_the_patch_keeps_each_files_ways() {
	new_repo .
	header include/lib/size.h 'typedef int Size;'
	header include/lib/api.h '#include <lib/size.h>' 'int api(void);'
	header include/lib/zone.h 'int zone(void);'
	printf '\xEF\xBB\xBF#include <math.h>\r\n#include <lib/api.h>\r\n#include <lib/zone.h>\r\n\r\nSize f(void) { return api() + zone(); }' >'é "x".c'
	printf '/* Licence */\n\n#include "lib/api.h"\nSize g(void) { return api(); }\n' >'with space.c'
	printf '#include <math.h>\nint h;\n' | iconv -t UTF-16 >wide.c
	commit Start
	assert_left_alone unpatchable wide.c '<math.h>'
	graphblame trim --format patch | git apply --whitespace=nowarn
	printf '\xEF\xBB\xBF#include <lib/api.h>\r\n#include <lib/size.h>\r\n#include <lib/zone.h>\r\n\r\nSize f(void) { return api() + zone(); }' | cmp - 'é "x".c'
	printf '/* Licence */\n\n#include "lib/api.h"\n#include "lib/size.h"\nSize g(void) { return api(); }\n' | cmp - 'with space.c'
}

test_a_new_include_follows_what_configures_the_system() {
	new_repo .
	header setup.h '#define _GNU_SOURCE' 'int setup(void);'
	header api.h '#include <string.h>' 'int api(void);'
	write user.c '#include "setup.h"' '#include "api.h"' 'char *f(void) { return strchrnul("", api() + setup()); }'
	commit Start
	graphblame trim --format patch | git apply
	assert_contains '<string.h>' "$(cat user.c)"
	gcc -Werror=implicit-function-declaration -fsyntax-only user.c
}

run_tests

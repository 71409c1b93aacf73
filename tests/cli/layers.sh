#!/usr/bin/env bash
# The project keeps its own rules, and scripts/check-layers notices each way to break them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
export GRAPHBLAME

test_the_sources_keep_the_rules() {
	"$SOURCE_DIR/scripts/check-layers" >/dev/null
}

# The compiler notices two types of one name only in a file that includes both.
test_no_two_types_share_a_name() {
	grep -rhoP --include='*.[ch]' '^(typedef )?(struct|enum|union) \Kgb_\w+(?= \{)|^typedef GB_ARRAY\(.*\) \Kgb_\w+' \
		"$SOURCE_DIR/src" | sort >types
	grep -qx gb_timeline types
	assert_equal '' "$(uniq -d types)"
}

test_each_breach_in_an_uncommitted_file_is_found() {
	local status=0 header
	cp -r "$SOURCE_DIR"/{.graphblame,src,include,scripts} .
	for header in cli/x.h draw/x.h commands/{log,report}/x.h unlisted/x.h history/x/internal.h util/internal.h; do
		write "src/$header"
	done
	write src/util/up.c '#include "cli/x.h"'
	write src/git/beside.c '#include "../draw/x.h"'
	write src/commands/diff/beside.c '#include "commands/log/x.h"'
	write src/commands/check/up.c '#include "commands/report/x.h"'
	write src/commands/report/allowed.c '#include "commands/log/x.h"'
	write src/cli/unlisted.c '#include "unlisted/x.h"'
	write src/cli/private.c '#include "history/x/internal.h"' '#include "util/internal.h"'
	write src/cli/libraries.c '#include <git2/sys/odb.h>' '#include <libxml/tree.h>' '#include <gvc.h>'
	write src/util/ring_a.h '#include "util/ring_b.h"'
	write src/util/ring_b.h '#include "util/ring_a.h"'
	scripts/check-layers --format json >found || status=$?
	assert_equal 1 "$status"
	assert_equal 'graphviz-in-draw src/cli/libraries.c
history-internals src/cli/private.c
layers src/cli/unlisted.c
layers src/commands/check/up.c
layers src/commands/diff/beside.c
layers src/git/beside.c
layers src/util/up.c
libgit2-in-git src/cli/libraries.c
libxml2-in-doxygen src/cli/libraries.c
no-cycles src/util/ring
other-internals src/cli/private.c' \
		"$(jq -r '[.violations[] | "\(.rule) \(.from | sub("_[ab].h$"; ""))"] | sort[]' found)"
}

run_tests

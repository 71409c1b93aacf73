#!/usr/bin/env bash
# shellcheck disable=SC2119 # the server needs no option here
# shellcheck source=tests/support/regenerations.sh
. "$(dirname "$0")/../support/regenerations.sh"
# shellcheck source=tests/support/browser.sh
. "$SOURCE_DIR/tests/support/browser.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

# The arrow from app to lib counts one include and then three. A new arrow comes before it.
test_moving_through_history() {
	local settings=(RECURSIVE=YES INCLUDED_BY_GRAPH=NO INCLUDE_GRAPH=NO DOT_IMAGE_FORMAT=svg DOT_CLEANUP=NO)
	local hostile='<img src=x onerror=alert(1)> "#?%'
	new_repo repo
	write src/lib/a.h 'int a;'
	write src/app/main.c '#include "../lib/a.h"' 'int one = 1;' 'int two = 2;'
	generate "${settings[@]}"
	commit first
	write src/lib/b.h 'int b;'
	write src/lib/c.h 'int c;'
	write src/base/d.h 'int d;'
	write src/app/main.c '#include "../base/d.h"' '#include "../lib/'{a,b,c}'.h"' 'int one = 10;' 'int two = 20;'
	generate "${settings[@]}"
	commit second 'Bo Builder'
	write "$hostile/$hostile.svg" '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(2)"/>' \
		'<!-- </td><script>alert(3)</script> -->'
	commit $'"><script>alert(4)</script>\n\n</pre><script>alert(5)</script>' 'Eve" onmouseover="alert(6)'
	start_server
	browse serve_blame.js "$server" "$(grep -l 'id="src/app"' docs/dir_*_dep.map)" "$hostile"
	stop_server
}

run_tests

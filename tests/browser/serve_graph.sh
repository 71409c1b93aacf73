#!/usr/bin/env bash
# shellcheck disable=SC2119
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

test_the_page_of_a_graph() {
	local odd='c++ <img src=x onerror=alert(1)> #?&%'
	new_repo project
	write "$odd/a.h" '#include "../lib/b.h"' 'struct Base {};' 'struct Leaf : Base {};'
	write lib/b.h 'int b;'
	write wide.c "$(printf '#include <header_%s.h>\n' {10..44})"
	commit 'Start' 'Ada Author'
	write lib/b.h "#include \"../$odd/a.h\""
	write wide.c "$(printf '#include <header_%s.h>\n' {10..45})"
	commit '</svg><script>alert(1)</script>' 'Bo Builder'
	write README
	commit 'Explain'
	start_server
	browse serve_graph.js "$server" "$odd"
	stop_server
}

run_tests

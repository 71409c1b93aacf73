#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"
# shellcheck source=tests/support/serve.sh
. "$(dirname "$0")/../support/serve.sh"

# Seven releases and 30 regenerations. A folder, a file and a subject are markup.
test_served_report() {
	local hostile='<img src=x onerror=alert(1)>'
	new_repo project
	write app/main.c '#include "lib/a.h"'
	write lib/a.h 'int a;'
	commit Start
	git tag v1
	for number in {1..30}; do
		write docs/a_8h__incl.dot 'digraph "a.h" {}' "// $number"
		commit "Regenerate $number"
		((number % 6 != 0)) || git tag "v1.$number"
	done
	write "$hostile/&#?%.h" 'int odd;'
	write lib/a.h "#include \"$hostile/&#?%.h\"" 'int a;'
	for number in {1..25}; do write "many/part$number/p.h" '#include "../base/b.h"'; done
	write many/base/b.h
	commit "</script>$hostile" 'Bo Builder'
	git tag v2
	start_server --title project
	browse serve_report.js "$server"
	stop_server
}

run_tests

#!/usr/bin/env bash
# shellcheck disable=SC2119 # the server needs no option here
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"
# shellcheck source=tests/support/regenerations.sh
. "$SOURCE_DIR/tests/support/regenerations.sh"
# shellcheck source=tests/support/serve.sh
. "$SOURCE_DIR/tests/support/serve.sh"

HOSTILE='<img src=x onerror=alert(1)>'

generate_sites() {
	local shared=(RECURSIVE=YES INCLUDED_BY_GRAPH=NO COLLABORATION_GRAPH=NO GRAPHICAL_HIERARCHY=NO GENERATE_LEGEND=NO)
	generate "${shared[@]}" HTML_OUTPUT=bitmap DOT_IMAGE_FORMAT=png DIRECTORY_GRAPH=NO CLASS_GRAPH=NO
	generate "${shared[@]}" DOT_IMAGE_FORMAT=svg INTERACTIVE_SVG=YES GENERATE_TREEVIEW=YES HTML_FILE_EXTENSION=.xhtml
}

test_committed_sites() {
	new_repo repo
	write src/core/base.h 'class Base {};'
	write src/core/util.h 'int util;'
	write src/app/main.cpp '#include "../core/base.h"'
	# Only a wide picture becomes interactive.
	printf '#include <a_header_with_a_long_name_%s.h>\n' 1 2 3 4 5 >src/app/wide.c
	generate_sites
	commit first
	git tag v1
	write src/app/main.cpp '#include "../core/base.h"' '#include "../core/util.h"' 'class Derived : public Base {};'
	commit "Use $HOSTILE" 'Bo Builder'
	generate_sites
	cp -R bitmap "odd #?%;'\"<b> name"
	cp "$SOURCE_DIR"/tests/data/hostile-site/* docs
	write private/secret.js 'parent.postMessage("leak: script", "*");'
	commit regenerate 'Doc Bot'
	git tag 'v2<i>'
	start_server
	browse serve_site.js "$server"
	stop_server
}

run_tests

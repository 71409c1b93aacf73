#!/usr/bin/env bash
# shellcheck source=tests/support/browser.sh
. "$(dirname "$0")/../support/browser.sh"

# Three releases: app -> util goes and core -> util comes in v2; a file moves and a cycle closes in
# v3. The last commit is by someone whose name, subject, tag and file are markup.
make_project() {
	local hostile='<img src=x onerror=alert(1)>'
	new_repo project
	write app/main.c '#include "core/engine.h"' '#include "util/text.h"'
	write app/tool.c '#include "core/engine.h"'
	write core/engine.h '#include <stdio.h>' 'int start_the_engine(void);' 'int stop_the_engine(void);'
	write util/text.h '#include "bytes.h"' 'int text_length(const char *text);' 'int text_width(int);'
	write util/bytes.h 'int bytes;'
	for number in {100..220}; do write "wide/part$number.h" '#include "zbase.h"'; done
	write wide/zbase.h
	write .graphblame '[rule "core-stands-alone"]' 'from = core' 'forbid = util' \
		'[links]' 'style = github' 'url = https://example.org/project'
	cp -r "$SOURCE_DIR/tests/data/doxygen/1.9.4/v1" docs
	commit Start
	git tag v1
	sed -i '/text.h/d' app/main.c
	echo '#include "util/text.h"' >>core/engine.h
	commit 'Let the engine print' 'Bo Builder'
	rm -r docs
	cp -r "$SOURCE_DIR/tests/data/doxygen/1.9.4/v2" docs
	commit 'Regenerate the graphs'
	git tag v2
	git mv core/engine.h core/motor.h
	sed -i s/engine.h/motor.h/ app/*.c
	commit 'Rename the engine'
	echo '#include "text.h"' >>util/bytes.h
	commit 'Close a cycle' 'Di Dev'
	git tag v3
	write "$hostile/$hostile&#?%.h"
	echo "#include \"$hostile/$hostile&#?%.h\"" >>core/motor.h
	commit "</script><script>alert(2)</script> $hostile" "Eve &amp; \"onload=alert(3)\" $(printf '\342\200\256')x"
	git tag '<b>v4</b>'
	cd ..
}

test_report() {
	make_project
	run 0 -C project report -o "$PWD/site"
	git clone -q --depth 2 "file://$PWD/project" shallow
	run 0 -C shallow report -o "$PWD/shallow-site"
	new_repo pages
	cp -r "$SOURCE_DIR/tests/data/doxygen/1.9.4/v1" html
	commit Publish
	cd ..
	run 0 -C pages report -o "$PWD/pages-site"
	new_repo guessing
	write lib/conf.h 'int conf;'
	write aaa/old/conf.h
	write app/main.c
	write .graphblame '[rule "r"]' 'from = app' 'forbid = lib'
	commit Start
	write app/main.c '#include "conf.h"'
	commit Guess
	cd ..
	run 0 -C guessing report -o "$PWD/guessing-site"
	browse report.js
}

run_tests

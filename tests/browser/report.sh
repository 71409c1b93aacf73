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

# grow DAY SUBJECT: commits on that day.
grow() {
	git add -A
	GIT_AUTHOR_DATE="$1T12:00:00Z" GIT_COMMITTER_DATE="$1T12:00:00Z" git commit -qm "$2"
}

# The commit that reaches most new files adds least, and one that takes a file away adds most.
make_heavy_project() {
	new_repo heavy
	write base.h '#include "old.h"'
	write old.h 'int old;'
	for name in a b c; do write "$name.cpp" '#include "base.h"' "int $name;"; done
	grow 2020-01-01 Start
	for number in {1..20}; do
		write "tiny$number.h" "int tiny$number;"
		echo "#include \"tiny$number.h\"" >>a.cpp
	done
	grow 2020-06-01 'Many tiny headers'
	echo '#include <vector>' >>b.cpp
	grow 2021-01-01 'Use a vector'
	write base.h '#include <regex>'
	grow 2021-06-01 'Match patterns'
	# All on one pixel of the chart, with the large step in their middle.
	for number in {1..8}; do
		echo "int more$number;" >>c.cpp
		((number != 4)) || write d.cpp '#include "outer.h"'
		((number != 4)) || write outer.h '#include "inner.h"'
		((number != 4)) || write inner.h '#include <iostream>' 'int inner();'
		grow 2022-01-01 "Busy day $number"
	done
	write base.h '#include <pcre9.h>'
	grow 2022-09-01 'Use a library'
	git switch -qc topic
	echo '#include <map>' >>base.h
	grow 2023-01-01 'Keep a map'
	git switch -q -
	git merge -q --no-ff --no-commit topic 2>/dev/null
	grow 2023-02-01 'Merge the topic'
	run 0 drift
	echo "$out" >../heavy.txt
	run 0 drift --format json
	echo "$out" >../heavy.json
	run 0 report -o ../heavy-site
	TZ=UTC run 0 report --since 2021-03-01 --until 2022-06-01 -o ../dated-site
	run 0 report --since 2023-06-01 -o ../idle-site
	run 0 report --exclude '*.cpp' -o ../headers-site
	cd ..
}

# A row of directories, of which each release gives one a new dependency.
make_broad_project() {
	new_repo broad
	for number in {1..9}; do write "directory-part-$number/part.c" '#include "lib/a.h"'; done
	write lib/a.h
	write extra/b.h
	commit Start
	git tag start
	echo '#include "extra/b.h"' >>directory-part-9/part.c
	commit East
	git tag east
	echo '#include "extra/b.h"' >>directory-part-1/part.c
	commit West
	git tag west
	git mv extra spare
	sed -i s/extra/spare/ ./*/part.c
	commit Move
	git tag moved
	run 0 report -o ../broad-site
	cd ..
}

test_report() {
	make_broad_project
	make_heavy_project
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
	write .graphblame '[rule "r"]' 'from = app' 'forbid = lib'
	commit Start
	write app/main.c '#include "conf.h"'
	commit Guess
	cd ..
	run 0 -C guessing report -o "$PWD/guessing-site"
	browse report.js
}

run_tests

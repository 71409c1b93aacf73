# shellcheck shell=bash
# tests/lib.sh for the tests that blame committed graphs.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

SAMPLES=$SOURCE_DIR/tests/data/doxygen

# publish SAMPLE [FOLDER]: makes the sample, such as 1.9.4/v1, the content of docs/ or of FOLDER.
publish() {
	local folder=${2:-docs}
	rm -rf "$folder"
	mkdir -p "$folder"
	cp "$SAMPLES/$1"/* "$folder"
}

# Enters a new repo/ with the first graphs, a real change, and an upgrade that rewrites every line.
three_regenerations() {
	new_repo repo
	publish 1.9.4/v1
	commit first
	publish 1.9.4/v2
	commit changed 'Bo Builder'
	publish 1.18.0/v2
	commit upgraded 'Cat Upgrader'
}

# generate SETTING...: runs Doxygen on src/, into docs/ unless a setting says otherwise.
generate() {
	printf '%s\n' QUIET=YES WARNINGS=NO WARN_IF_DOC_ERROR=NO EXTRACT_ALL=YES HAVE_DOT=YES GENERATE_LATEX=NO \
		INPUT=src HTML_OUTPUT=docs "$@" >Doxyfile
	doxygen >/dev/null 2>&1
}

# png_site SETTING...: enters a new repo/ with a PNG site, in which Bo Builder made main.c include b.h.
png_site() {
	new_repo repo
	write src/a.h 'int a;'
	write src/main.c '#include "a.h"'
	generate INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO "$@"
	commit first
	write src/b.h 'int b;'
	write src/main.c '#include "a.h"' '#include "b.h"'
	generate INCLUDED_BY_GRAPH=NO DIRECTORY_GRAPH=NO "$@"
	commit second 'Bo Builder'
}

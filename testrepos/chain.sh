#!/usr/bin/env bash
# testrepos/chain.sh DIR HEADERS: a bare repository in which main.c heads one chain of includes,
# from include/d0/h0.h on. After the tag `old`, the last header trades <string.h> for <stdio.h> and
# a new private header, and the middle one gains a header of its own. Its rules object to all that.
set -euo pipefail
git init -q --bare -b main --template= "$1"

awk -v headers="$2" '
function name(h) { return sprintf("d%d/h%d.h", h / 100, h) }
function put(path, text) { printf "M 644 inline %s\ndata %d\n%s\n", path, length(text), text }
function include(spelling) { return "#include <" spelling ">\n" }
function put_header(h, text) { put("include/" name(h), "#pragma once\n" text) }
function commit(subject) {
	printf "commit refs/heads/main\ncommitter Author <a@example.org> %d +0000\n", 1500000000 + 3600 * commits++
	printf "data <<END\n%s\nEND\n", subject
}

BEGIN {
	last = headers - 1
	middle = int(last / 2)
	commit("Make the chain")
	put("main.c", include(name(0)))
	put(".graphblame", "[rule \"private\"]\nfrom = include/*\nforbid = src/*\ntransitive = true\n" \
		"[rule \"budget\"]\nmaxGrowth = 0\n")
	for (h = 0; h < last; h++) put_header(h, include(name(h + 1)))
	put_header(last, include("string.h"))
	print "reset refs/tags/old\nfrom refs/heads/main\n"
	commit("Change its end")
	put("src/private.h", "#pragma once\n")
	put_header(last, include("stdio.h") include("src/private.h"))
	commit("Change its middle")
	put("include/extra.h", "#pragma once\nint extra;\n")
	put_header(middle, include(name(middle + 1)) include("extra.h"))
}' | git -C "$1" fast-import --quiet

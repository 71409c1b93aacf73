#!/usr/bin/env bash
# testrepos/synthetic.sh DIR COMMITS FILES: a bare repository of any size, the same on every run.
# Modules of 50 files include their own earlier headers and those of five base modules. Each commit
# edits three files, and ten regenerations, the last at HEAD, rewrite a map for every tenth file.
# The first commit has the tag `old`.
set -euo pipefail
git init -q --bare -b main --template= "$1"

awk -v commits="$2" -v files="$3" '
function random(bound) { seed = seed * 16807 % 2147483647; return seed % bound }
function path(f) { return sprintf("m%d/file%d.%s", f / 50, f, f % 50 < 30 ? "h" : "c") }
function put(name, text) { printf "M 644 inline %s\ndata %d\n%s\n", name, length(text), text }

function pick_include(f,    module, own) {
	module = int(f / 50)
	own = f % 50 < 30 ? f % 50 : 30
	if (own > 0 && random(3) > 0) return module * 50 + random(own)
	return module > 0 ? random(module < 5 ? module : 5) * 50 + random(30) : -1
}

function put_source(f, commit,    text, i) {
	text = "#pragma once\n"
	for (i = 0; i < 4; i++)
		text = text (target[f, i] < 0 ? "#include <stddef.h>\n" : "#include \"" path(target[f, i]) "\"\n")
	for (i = 0; i < 40; i++) text = text sprintf("int function_%d_%d(int value); /* step %d */\n", f, i, i)
	put(path(f), text "/* revision " commit " */\n")
}

function put_map(f,    text, i, to, left) {
	text = sprintf("<map id=\"%s\" name=\"%s\">\n", path(f), path(f))
	text = text "<area shape=\"rect\" id=\"node1\" title=\" \" alt=\"\" coords=\"5,5,90,32\"/>\n"
	for (i = 0; i < 4; i++) {
		if ((to = target[f, i]) < 0) continue
		left = 100 * i + random(2)
		text = text sprintf("<area shape=\"rect\" id=\"node%d\" href=\"$file%d_8h.html\" title=\" \" alt=\"\" coords=\"%d,80,%d,107\"/>\n", i + 2, to, left, left + 90)
	}
	put(sprintf("docs/file%d_8%s__incl.map", f, f % 50 < 30 ? "h" : "c"), text "</map>\n")
}

BEGIN {
	seed = 1
	for (commit = 1; commit <= commits; commit++) {
		printf "commit refs/heads/main\ncommitter Author %d <a@example.org> %d +0000\n", random(20), 1500000000 + commit * 3600
		printf "data <<END\nChange %d\nEND\n", commit
		for (f = 0; commit == 1 && f < files; f++) {
			for (i = 0; i < 4; i++) target[f, i] = pick_include(f)
			put_source(f, commit)
		}
		for (edit = 0; commit > 1 && edit < 3; edit++) {
			f = random(files)
			if (edit == 0) target[f, random(4)] = pick_include(f)
			put_source(f, commit)
		}
		for (f = 0; commit * 10 % commits < 10 && f < files; f += 10) put_map(f)
		if (commit == 1) print "reset refs/tags/old\nfrom refs/heads/main\n"
	}
}' | git -C "$1" fast-import --quiet
git -C "$1" repack -q -a -d -f

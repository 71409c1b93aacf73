#!/usr/bin/env bash
# testrepos/monorepo.sh DIR COMMITS FILES: a bare repository with what makes large ones hard, the same
# on every run, and its DIR/compile_commands.json.
#
# A package has 20 headers and 20 units. Four of its headers have names that every package uses, and
# its units spell them without a folder. It includes older packages, most often the oldest. One
# include in five stands under a macro, and each package is compiled with one of those macros. Half
# of the packages are in the first commit, and the others arrive evenly. A commit edits up to three
# files of a package; one edit in ten changes an include, and one in 200 renames a unit.
#
# The tags v1 to v20 are spread evenly. main.cc includes the newest package, and so leads to
# <stddef.h>.
set -euo pipefail
git init -q --bare -b main --template= "$1"

awk -v commits="$2" -v packages=$(($3 / 40)) -v database="$1/compile_commands.json" '
function fraction() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
function random(bound) { return int(fraction() * bound) }
function folder(p) { return sprintf("area%d/group%d/package%d", p % 12, int(p / 12) % 14, p) }
function header(p, i) { return i < 4 ? namesakes[i + 1] : sprintf("p%d_part%d.h", p, i) }
function put(name, text) { printf "M 644 inline %s\ndata %d\n%s\n", name, length(text), text }
function is_unit(f) { return f % 40 >= 20 }

function pick_include(f,    p, own, choice, older) {
	p = int(f / 40)
	own = is_unit(f) ? 20 : f % 40
	choice = fraction()
	if (choice < 0.25) return "<" standard[random(8) + 1] ">"
	if (own > 0 && choice < (is_unit(f) ? 0.6 : 0.8)) return "\"" header(p, random(own)) "\""
	if (p == 0) return "<stddef.h>"
	older = int(p * fraction() ^ (is_unit(f) ? 3 : 6))
	return "\"" folder(older) "/include/" header(older, random(is_unit(f) ? 20 : 10)) "\""
}

function put_source(f, commit,    text, i, line) {
	text = is_unit(f) ? "" : "#pragma once\n"
	for (i = 0; i < count[f]; i++) {
		line = "#include " target[f, i] "\n"
		text = text (i % 5 < 4 ? line : "#ifdef OPTION_" int(f / 40) % 7 "\n" line "#endif\n")
	}
	if (f % 40 == 0) text = text "#include <stddef.h>\n"
	for (i = 0; i < 8; i++) text = text sprintf("int function_%d_%d(int first, int second);\n", f, i)
	put(path[f], text "// revision " commit "\n")
}

function add_package(p, commit,    f, i) {
	for (f = p * 40; f < p * 40 + 40; f++) {
		path[f] = folder(p) (is_unit(f) ? "/src/unit" f % 40 ".cc" : "/include/" header(p, f % 40))
		count[f] = is_unit(f) ? 5 + random(8) : 1 + random(5)
		for (i = 0; i < count[f]; i++) target[f, i] = pick_include(f)
		put_source(f, commit)
	}
}

function edit(f, commit,    choice, i) {
	choice = fraction()
	if (choice < 0.06) {
		target[f, count[f]] = pick_include(f)
		count[f]++
	} else if (choice < 0.1 && count[f] > 0) {
		count[f]--
		for (i = random(count[f] + 1); i < count[f]; i++) target[f, i] = target[f, i + 1]
	} else if (choice < 0.105 && is_unit(f)) {
		print "D " path[f]
		path[f] = sprintf("%s/src/unit%d_%d.cc", folder(int(f / 40)), f % 40, commit)
	}
	put_source(f, commit)
}

function put_command(file, flags) {
	printf "%s{\"directory\": \"/source/build\", \"file\": \"/source/%s\", \"command\": \"c++ -I/source %s -c /source/%s\"}",
		separator, file, flags, file >database
	separator = ",\n"
}

BEGIN {
	seed = 20240229
	split("config.h types.h util.h internal.h", namesakes)
	split("algorithm map memory string vector stdint.h stdio.h stdlib.h", standard)
	for (commit = 1; commit <= commits; commit++) {
		printf "commit refs/heads/main\ncommitter Author %d <a@example.org> %d +0000\n", commit % 300, 1300000000 + commit * 3000
		printf "data <<END\nChange %d\nEND\n", commit
		for (before = made; made < int((packages + 1) / 2 + int(packages / 2) * commit / commits); made++)
			add_package(made + 0, commit)
		if (made > before) put("main.cc", "#include \"" folder(made - 1) "/include/config.h\"\n")
		first = random(made) * 40
		at = random(40)
		for (left = commit > 1 ? 1 + random(3) : 0; left > 0; left--) edit(first + (at + left * 13) % 40, commit)
		if (commit * 20 % commits < 20) printf "reset refs/tags/v%d\nfrom refs/heads/main\n\n", commit * 20 / commits
	}
	separator = "[\n"
	put_command("main.cc", "")
	for (f = 0; f < made * 40; f++)
		if (is_unit(f)) put_command(path[f], "-I/source/" folder(int(f / 40)) "/include -DOPTION_" int(f / 40) % 7)
	print "\n]" >database
}' | git -C "$1" fast-import --quiet

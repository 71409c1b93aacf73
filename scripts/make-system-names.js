#!/usr/bin/env node
// Makes src/source/assets/system_names.txt again, with this machine"s clang and C library.
// A header has the names of its own file, and of the files that it reaches without passing another
// header of standard_names.txt.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const assets = path.join(path.dirname(process.argv[1]), "../src/source/assets");
const written = fs.readFileSync(path.join(assets, "standard_names.txt"), "utf8");
const origins = new Map([...written.matchAll(/^<(\S+)> (\S+)/gm)].map((m) => [m[1], m[2]]));
// These are the compiler"s or too new, and ISO C lists all that they have.
const complete = /^(std(def|arg|atomic|bool|align|noreturn|bit|ckdint)|float|iso646|tgmath)\.h$/;
const reserved = /^_(?!(SC|PC|CS|POSIX2?|XOPEN|NL|PATH)_|IO(R|W|WR|C)?$|NSIG$|(set|long)jmp$)/;
const ofRareFloatType = /(f|_F)(16|32|64|128)[xX]?(_l)?$|^(SNAN|CMPLX)F\d|^f(32|64)x?[a-z]+f\d/;

function expand(word) {
  const braces = /\{([^}]*)\}/.exec(word);
  if (!braces) return [word];
  return braces[1].split(",").flatMap((choice) => expand(word.replace(braces[0], choice)));
}

function namesOfIsoC() {
  const names = new Set();
  let origin;
  for (const line of written.split("\n")) {
    if (line.startsWith("<")) origin = line.split(" ")[1];
    if (origin === "c" && line.startsWith("\t") && !line.includes("posix:"))
      for (const name of line.trim().split(" ").flatMap(expand)) names.add(name);
  }
  return names;
}

function clang(input, ...flags) {
  const all = ["-xc", "-std=gnu2x", "-w", ...flags, "-"];
  return execFileSync("clang", all, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

function declaredIn(node) {
  const holdsMore = /^(TranslationUnit|Enum|Record)Decl$/.test(node.kind);
  const inner = holdsMore ? (node.inner ?? []).flatMap(declaredIn) : [];
  const isNamed = node.name && !node.isImplicit && node.kind !== "FieldDecl";
  const isOnlyMentioned = node.kind === "RecordDecl" && !node.completeDefinition;
  return isNamed && !isOnlyMentioned ? [node, ...inner] : inner;
}

function namesOf(header) {
  const text = clang(`#include <${header}>\n`, "-D_GNU_SOURCE", "-E", "-dD", "-dI");
  const fileOfName = new Map();
  const includes = [];
  const fileAt = [];
  let code = "";
  let file = "";
  for (const line of text.split("\n")) {
    const [, directive, word] = /^#(\w*) [\d ]*["<]?([^\s">(]+)/.exec(line) ?? [];
    if (directive === "") file = word.replace(/^.*\/include\/(\w+-linux-\w+\/)?/, "");
    else if (directive === "define") fileOfName.set(word, file);
    else if (directive === "undef") fileOfName.delete(word);
    else if (directive === "include") includes.push([file, word]);
    else if (directive === undefined) code += `${line}\n`;
    while (fileAt.length < code.length) fileAt.push(file);
  }
  const tree = JSON.parse(clang(code, "-fsyntax-only", "-Xclang", "-ast-dump=json"));
  const declared = declaredIn(tree).map((node) => [node.name, fileAt[node.loc.offset]]);
  const own = new Set([header]);
  for (const reached of own)
    for (const [from, to] of includes) if (from === reached && !origins.has(to)) own.add(to);
  return [...fileOfName, ...declared].filter(([, at]) => own.has(at)).map(([name]) => name);
}

const iso = namesOfIsoC();
let out = "# What POSIX and glibc add to standard_names.txt. Made by scripts/make-system-names.js.\n";
for (const [header, origin] of origins) {
  if (origin === "c++" || complete.test(header)) continue;
  const names = [...new Set(namesOf(header))].sort();
  const kept = names.filter((n) => !iso.has(n) && !reserved.test(n) && !ofRareFloatType.test(n));
  // <fcntl.h> has the structure, but not the function of the same name.
  const words = kept.filter((n) => header === "sys/stat.h" || !/^stat(64)?$/.test(n)).join(" ");
  if (words) out += `<${header}>\n${words.replace(/(.{1,96})( |$)/g, "\t$1\n")}`;
}
fs.writeFileSync(path.join(assets, "system_names.txt"), out);

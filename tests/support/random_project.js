// node tests/support/random_project.js SEED DIR: writes a project that compiles, with and without
// -DFEATURE, given -Iinclude. An even seed gives C++, an odd one C. Its files include at random and
// use whatever they happen to get, in ways that name it and in ways that do not. Any change that
// would otherwise be silent, such as a lost macro or specialization, is made an error.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { randomSource } from "../agreement/history.js";

const HEADERS = 28;
const UNITS = 5;
const seed = Number(process.argv[2]);
const isCxx = seed % 2 === 0;
const random = randomSource(seed);

// A use is an expression, or a `check` among the directives, with the headers that it needs.
const uses = [
  { text: '(int)strlen("a")', needs: ["<string.h>"] },
  { text: "(int)sizeof(size_t)", needs: ["<stdio.h>"] },
  { text: "(int)sizeof(uint32_t)", needs: ["<inttypes.h>"] },
  { text: "(int)sizeof(ssize_t)", needs: ["<unistd.h>"] },
  { check: '#ifndef INT_MAX\n#error "lost"\n#endif', needs: ["<limits.h>"] },
  ...(isCxx
    ? [
        { text: "std::make_pair(1, 2).first", needs: ["<array>"] },
        { text: "std::max(1, 2)", needs: ["<array>"] },
        { text: "(int)std::is_void<int>::value", needs: ["<utility>"] },
        { text: "(int)sizeof(std::size_t)", needs: ["<new>"] },
        { text: "(int)sizeof(typeid(int).name())", needs: ["<typeinfo>"] },
      ]
    : [{ text: "(int)sizeof(bool)", needs: ["<stdbool.h>"] }]),
];
const outside = [...new Set(uses.flatMap((use) => use.needs))];
const headers = new Map(outside.map((name) => [name, { reads: new Set([name]), leans: [] }]));
const known = { structs: [], functions: [], traits: [], derived: [], templates: [] };
const visible = (list, reads) => list.filter((one) => one.needs.every((name) => reads.has(name)));

/** Each gives a declaration, and notes how it can be used; or nothing, if it lacks an ingredient. */
function declarations(id, path, reads) {
  const offer = (text, ...others) =>
    uses.push({ text, needs: [path, ...others.flatMap((one) => one.needs)] });
  const note = (list, extra) => list.push({ id, needs: [path], ...extra });
  const any = (list, make) => (list.length > 0 ? make(random.pick(list)) : "");
  const ofC = [
    () => (note(known.functions), offer(`f_${id}(1)`), `int f_${id}(int);`),
    () => (note(known.structs), offer(`(int)sizeof(struct S${id})`), `struct S${id} { int v; };`),
    () => (offer(`(int)RED_${id}`), `enum Color${id} { RED_${id} };`),
    () =>
      any(known.structs, (s) => {
        offer(`(int)sizeof(T${id})`, s);
        return `typedef struct S${s.id} T${id};`;
      }),
    () =>
      any(known.structs, (s) => {
        offer(`make_${id}()->v`, s);
        return `struct S${s.id};\nstruct S${s.id} *make_${id}(void);`;
      }),
    () =>
      any(known.structs, (s) => {
        offer(`holder_${id}.held->v`, s);
        return `struct S${s.id};\nstruct H${id} { struct S${s.id} *held; };\nextern struct H${id} holder_${id};`;
      }),
    () =>
      any(
        uses.filter((use) => use.text),
        (use) => (offer(`CALL_${id}()`, use), `#define CALL_${id}() (${use.text})`),
      ),
    () =>
      any(known.functions, (f) => {
        offer(`PASTE_${id}(${f.id})`, f);
        return `#define PASTE_${id}(x) f_##x(1)`;
      }),
    () => {
      uses.push({ check: `#if OPTION_${id} != 3\n#error "lost"\n#endif`, needs: [path] });
      return `#define OPTION_${id} 3`;
    },
  ];
  const ofCxx = [
    () => (offer(`space::g_${id}()`), `namespace space {\nint g_${id}();\n}`),
    () => (note(known.traits), `template <class T> struct Traits${id} { enum { v = -1 }; };`),
    () =>
      any(visible(known.traits, reads), (t) => {
        offer(`(int)sizeof(char[Traits${t.id}<char[${id}]>::v])`, t);
        return `template <> struct Traits${t.id}<char[${id}]> { enum { v = 1 }; };`;
      }),
    () =>
      any(known.structs, (s) => {
        offer(`(S${s.id}() + (char(*)[${id}])0)`, s);
        return `struct S${s.id};\nint operator+(const S${s.id} &, char (*)[${id}]);`;
      }),
    () =>
      any(visible(known.structs, reads), (s) => {
        note(known.derived, { base: s.id });
        return `struct D${id} : S${s.id} {};`;
      }),
    () =>
      any(known.derived, (d) => {
        offer(`take_${id}(give_${id}())`, d);
        return `struct S${d.base};\nstruct D${d.id};\nD${d.id} *give_${id}();\nint take_${id}(S${d.base} *);`;
      }),
    () => (note(known.templates), `template <class T> int call_${id}(T *t) { return hook_${id}(t); }`),
    () =>
      any(known.templates, (t) => {
        offer(`call_${t.id}((Hooked${id} *)0)`, t);
        return `struct Hooked${id};\nint hook_${t.id}(Hooked${id} *);`;
      }),
  ];
  return isCxx ? [...ofC, ...ofCxx] : ofC;
}

function includeLine(path, name, indent) {
  if (name.startsWith("<")) return `#${indent}include ${name}`;
  const isPublic = name.startsWith("include/") && random.chance(0.8);
  const spelling = isPublic ? name.slice("include/".length) : relative(dirname(path), name);
  return `#${indent}include "${spelling}"`;
}

/** A header may lean on its includer for what an included header leans on; a unit provides it. */
function include(file, name, indent = "") {
  const header = headers.get(name);
  for (const other of header.leans.filter((one) => !file.reads.has(one))) {
    if (file.leans && indent === "" && random.chance(0.3)) lean(file, other);
    else include(file, other, indent);
  }
  if (file.included.has(name)) return;
  file.included.add(name);
  file.lines.push(includeLine(file.path, name, indent));
  for (const read of header.reads) file.reads.add(read);
}

function lean(file, name) {
  file.leans.push(name);
  file.leaned.add(name);
  file.reads.add(name);
}

function body(file, name, count) {
  const chosen = Array.from({ length: count }, () => random.pick(visible(uses, file.reads)) ?? {});
  const sum = chosen.flatMap((use) => use.text ?? []).join(" + ") || "0";
  return [...chosen.flatMap((use) => use.check ?? []), `static inline int ${name}(void) { return ${sum}; }`];
}

let ids = 0;
function makeFile(path, isHeader) {
  const file = { path, lines: [], reads: new Set(), included: new Set(), leaned: new Set() };
  const names = [...headers.keys()];
  const own = [];
  if (isHeader) file.leans = [];
  if (isHeader && random.chance(0.15)) lean(file, random.pick(names));
  for (let count = random.below(isHeader ? 4 : 9); count > 0; count--)
    include(file, random.pick(names));
  if (random.chance(0.25)) {
    const inner = { ...file, reads: new Set(file.reads), included: new Set(file.included) };
    file.lines.push("#ifdef FEATURE");
    include(inner, random.pick(names), "  ");
    file.lines.push("#endif");
    own.push("#ifdef FEATURE", ...body(inner, `featured_${++ids}`, 2), "#endif");
  }
  own.push(...body(file, `body_${++ids}`, random.below(isHeader ? 3 : 7)));
  for (let count = isHeader ? 2 : 0; count > 0; count--)
    own.push(random.pick(declarations(++ids, path, file.reads))());
  if (isHeader) {
    const reads = new Set([path, ...[...file.reads].filter((name) => !file.leaned.has(name))]);
    headers.set(path, { reads, leans: file.leans });
  }
  const guard = `GUARD_${++ids}`;
  const lines = [...file.lines, "", ...own];
  if (!isHeader) return lines;
  return random.chance(0.5) ? ["#pragma once", ...lines] : [`#ifndef ${guard}`, `#define ${guard}`, ...lines, "#endif"];
}

for (let number = 0; number < HEADERS + UNITS; number++) {
  const isHeader = number < HEADERS;
  const folder = random.pick(isHeader ? ["include/lib", "src", "src/part"] : ["src", "tools"]);
  const path = `${folder}/${isHeader ? `h${number}.h` : `u${number}.${isCxx ? "cc" : "c"}`}`;
  const end = random.chance(0.2) ? "\r\n" : "\n";
  const opening = !isHeader && random.chance(0.3) ? "\uFEFF" : random.pick(["", "// A file.\n\n"]);
  const text = opening + makeFile(path, isHeader).join("\n") + (random.chance(0.9) ? "\n" : "");
  mkdirSync(`${process.argv[3]}/${folder}`, { recursive: true });
  writeFileSync(`${process.argv[3]}/${path}`, text.replaceAll("\n", end));
}

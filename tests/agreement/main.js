// On random histories, every command must credit a fact to the commit that the oracle names.
//
//   AGREEMENT_SEEDS=3,20-29      these seeds, each with all the chosen commands
//   AGREEMENT_COMMANDS=diff,log  only these of COMMANDS
//   AGREEMENT_SHOW=50            how many wrong facts to print for each seed
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { COMMANDS } from "./commands.js";
import { EVENTS, firstParentLine, inventHistory, randomSource, writeHistory } from "./history.js";
import { Ledger, isWrong } from "./ledger.js";

/** @typedef {import("./history.js").Commit} Commit */
/** @typedef {import("./ledger.js").Fact} Fact */

const DEFAULT_SEEDS = "1-12";
/** Drawing takes most of the time, so by default these commands stop after this seed. */
const LAST_SEED = { review: 1, series: 3, report: 3 };

const [graphblame, apiProgram] = process.argv.slice(2);
const { AGREEMENT_SEEDS, AGREEMENT_COMMANDS, AGREEMENT_SHOW } = process.env;

/** @param {string} list */
function parseSeeds(list) {
  return list.split(",").flatMap((item) => {
    const [, first, last = first] = item.match(/^(\d+)(?:-(\d+))?$/) ?? [];
    if (!first || +last < +first) throw new Error(`'${item}' is no seed or range of seeds`);
    return Array.from({ length: last - first + 1 }, (_, index) => +first + index);
  });
}

/**
 * The whole history, its second half, a release, and two spans that start and end anywhere.
 * @type {(history: import("./history.js").History, seed: number) => Commit[][]}
 */
function chooseSpans({ commits, tip, tags }, seed) {
  const { pick } = randomSource(seed);
  const line = firstParentLine(tip);
  const later = pick(commits.slice(commits.length >> 1));
  return [
    [commits[0], tip],
    [line[line.length >> 1], tip],
    [...tags.values(), tip].slice(-3, -1),
    [pick(commits.slice(0, -1)), tip],
    [pick(firstParentLine(later).slice(1)), later],
  ];
}

/** @type {(seed: number, commands: string[]) => Ledger} */
function examine(seed, commands) {
  const history = inventHistory(seed);
  const ledger = new Ledger(history);
  const scratch = resolve(`seed${seed}`);
  const repository = `${scratch}/repository`;
  /** @type {(program: string, args: string[]) => string} */
  function execute(program, args) {
    const words = args.map((word) =>
      word.includes("<") ? `'${word}'` : word.replace(`${scratch}/`, ""),
    );
    ledger.call = [basename(program), ...words].join(" ");
    const result = spawnSync(program, args, {
      cwd: repository,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    if (result.status === 0 || (result.status === 1 && args[0] === "check")) return result.stdout;
    throw result.error ?? new Error(`exit ${result.status ?? result.signal}: ${result.stderr}`);
  }
  /** @type {import("./commands.js").Trial} */
  const trial = {
    ledger,
    tip: history.tip,
    spans: chooseSpans(history, seed),
    repository,
    scratch,
    run: (...args) => execute(graphblame, args),
    json: (...args) => JSON.parse(execute(graphblame, [...args, "--format", "json"])),
    api: (...args) =>
      execute(apiProgram, args)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };

  mkdirSync(scratch);
  writeHistory(history, repository);
  for (ledger.command of commands) {
    try {
      COMMANDS[ledger.command](trial);
    } catch (error) {
      ledger.note(ledger.command, `whether ${ledger.command} answers`, ["yes"], error.stack);
    }
  }
  return ledger;
}

/** @type {(seed: number, fact: Fact) => void} */
function printFact(seed, fact) {
  console.log(`\nseed ${seed}: ${fact.title}`);
  console.log(`        ${fact.allowed.join(" or ").padEnd(13)} the oracle`);
  // One line for each thing that a command says, however often it says it.
  const distinct = new Map(fact.answers.map((answer) => [answer.command + answer.said, answer]));
  for (const answer of distinct.values())
    console.log(
      `  ${isWrong(fact, answer) ? "WRONG" : "     "} ${answer.said.padEnd(13)} ${answer.call}`,
    );
}

const commands = AGREEMENT_COMMANDS?.split(",") ?? Object.keys(COMMANDS);
const tally = new Map(commands.map((name) => [name, { answers: 0, wrong: 0, seeds: new Set() }]));
const missingEvents = new Set(AGREEMENT_SEEDS ? [] : EVENTS);

for (const name of commands)
  if (!(name in COMMANDS)) throw new Error(`'${name}' is none of ${Object.keys(COMMANDS)}`);

for (const seed of parseSeeds(AGREEMENT_SEEDS ?? DEFAULT_SEEDS)) {
  const ledger = examine(
    seed,
    commands.filter((name) => AGREEMENT_SEEDS || seed <= (LAST_SEED[name] ?? seed)),
  );
  const facts = [...ledger.facts.values()];
  const wrong = facts.filter((fact) => fact.answers.some((answer) => isWrong(fact, answer)));

  for (const event of ledger.history.events) missingEvents.delete(event);
  for (const fact of facts) {
    for (const answer of fact.answers) {
      const counts = tally.get(answer.command);
      counts.answers++;
      if (!isWrong(fact, answer)) continue;
      counts.wrong++;
      counts.seeds.add(seed);
    }
  }
  if (wrong.length === 0) continue;
  for (const fact of wrong.slice(0, Number(AGREEMENT_SHOW ?? 3))) printFact(seed, fact);
  console.log(
    `\nseed ${seed}: ${wrong.length} of ${facts.length} facts have a wrong answer. To build its repository:`,
  );
  console.log(`  node ${fileURLToPath(new URL("history.js", import.meta.url))} ${seed} DIR\n`);
}

for (const [name, { answers, wrong, seeds }] of tally) {
  console.log(
    `${name.padEnd(7)} ${answers} answers, ${wrong} wrong${wrong > 0 ? `, in seeds ${[...seeds]}` : ""}`,
  );
  if (wrong > 0 || answers === 0) process.exitCode = 1;
}
if (missingEvents.size > 0) throw new Error(`no history has: ${[...missingEvents].join(", ")}`);

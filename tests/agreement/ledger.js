// Collects what the commands say about one history, fact by fact, beside what the oracle says.
import { breakers, closer, graphOf, has, losses, origin, removals } from "./oracle.js";

/** @typedef {import("./history.js").Commit} Commit */
/** @typedef {import("./oracle.js").Kind} Kind */
/** @typedef {{from: string, to: string, commit?: string | null}} Edge as a command names it */
/** @typedef {{command: string, call: string, said: string}} Answer */
/**
 * `allowed` is what the oracle accepts. Of several, all commands must say the same.
 * @typedef {{title: string, allowed: string[], answers: Answer[]}} Fact
 */

/** @type {(commit: Commit) => string} */
const label = (commit) => `${commit.id.slice(0, 8)} c${commit.number}`;

/** @type {(fact: Fact, answer: Answer) => boolean} */
export const isWrong = ({ allowed, answers }, { said }) =>
  !allowed.includes(said) || (allowed.length > 1 && answers.some((other) => other.said !== said));

export class Ledger {
  /** @type {Map<string, Fact>} */
  facts = new Map();
  /** Who is answering: the name of the command, and its last command line. */
  command = "";
  call = "";

  /** @param {import("./history.js").History} history */
  constructor(history) {
    this.history = history;
  }

  /** @param {string | null | undefined} id whole or abbreviated */
  commit(id) {
    return id ? this.history.commits.find((commit) => commit.id.startsWith(id)) : undefined;
  }

  /** @type {(key: string, title: string, allowed: string[], said: string) => void} */
  note(key, title, allowed, said) {
    if (!this.facts.has(key)) this.facts.set(key, { title, allowed, answers: [] });
    this.facts.get(key).answers.push({ command: this.command, call: this.call, said });
  }

  /** @type {(title: string, truth: boolean, said: boolean) => void} */
  claim(title, truth, said) {
    this.note(title, `whether ${title}`, [truth ? "yes" : "no"], said ? "yes" : "no");
  }

  /**
   * Where `allowed` leaves the answer open, it must be one of `possible`.
   * @type {(key: string, title: string, allowed: (Commit | undefined)[], id?: string | null, possible?: () => Commit[]) => void}
   */
  credit(key, title, allowed, id, possible) {
    const isOpen = allowed.includes(undefined);
    const labels = [...new Set((isOpen ? possible() : allowed).map(label))];
    const named = this.commit(id);
    this.note(
      `${key} ${isOpen ? title : labels}`,
      title,
      labels,
      named ? label(named) : (id ?? "no commit"),
    );
  }

  /** @type {(at: Commit, kind: Kind, edge: Edge) => string} */
  identify(at, kind, edge) {
    const { ids } = graphOf(at, kind);
    return `${ids.get(edge.from)} ${ids.get(edge.to)}`;
  }

  /** @type {(at: Commit, kind: Kind, edge: string) => Edge} */
  name(at, kind, edge) {
    const [from, to] = edge.split(" ").map((id) => graphOf(at, kind).names.get(id));
    return { from, to };
  }

  /** @type {(verb: string, old: Commit | undefined, at: Commit, edge: Edge) => string} */
  #change(verb, old, at, edge) {
    return `${edge.from} -> ${edge.to} is ${verb} from ${old ? label(old) : "nothing"} to ${label(at)}`;
  }

  /**
   * A command says that `edge` is in `at` and not in `old`, and credits it.
   * @type {(old: Commit | undefined, at: Commit, kind: Kind, edge: Edge) => void}
   */
  added(old, at, kind, edge) {
    const id = this.identify(at, kind, edge);
    if (!has(at, kind, id) || has(old, kind, id))
      return this.claim(this.#change("added", old, at, edge), false, true);
    const title = `who added ${edge.from} -> ${edge.to}, as in ${label(at)}`;
    this.credit(`+${id}`, title, [origin(at, kind, id)], edge.commit);
  }

  /** @type {(at: Commit, kind: Kind, edge: Edge) => void} */
  present(at, kind, edge) {
    this.added(undefined, at, kind, edge);
  }

  /** @type {(old: Commit, at: Commit, kind: Kind, edge: Edge) => void} under the old names */
  removed(old, at, kind, edge) {
    const id = this.identify(old, kind, edge);
    if (!has(old, kind, id) || has(at, kind, id))
      return this.claim(this.#change("removed", old, at, edge), false, true);
    const title = `who removed ${edge.from} -> ${edge.to} between ${label(old)} and ${label(at)}`;
    const allowed = removals(at, kind, id, old);
    this.credit(`-${id}`, title, allowed, edge.commit, () => losses(at, kind, [id]));
  }

  /**
   * Like added() or removed() for a list that must hold exactly the `expected` edges.
   * @type {(verb: "added" | "removed", old: Commit | undefined, at: Commit, kind: Kind, edges: Edge[], expected: string[]) => void}
   */
  exactly(verb, old, at, kind, edges, expected) {
    const side = verb === "added" ? at : old;
    const listed = edges.map((edge) => this.identify(side, kind, edge));
    edges.forEach((edge, index) => {
      if (expected.includes(listed[index])) this[verb](old, at, kind, edge);
      else this.claim(this.#change(verb, old, at, edge), false, true);
    });
    for (const id of expected.filter((one) => !listed.includes(one)))
      this.claim(this.#change(verb, old, at, this.name(side, kind, id)), true, false);
  }

  /** @type {(old: Commit, at: Commit, kind: Kind, renames: Edge[]) => void} all of them */
  renamed(old, at, kind, renames) {
    const { names } = graphOf(at, kind);
    const listed = renames.map(({ from, to }) => `${from} becomes ${to}`);
    const expected = [...graphOf(old, kind).names]
      .filter(([id, name]) => names.has(id) && names.get(id) !== name)
      .map(([id, name]) => `${name} becomes ${names.get(id)}`);
    for (const one of new Set([...listed, ...expected]))
      this.claim(
        `${one} from ${label(old)} to ${label(at)}`,
        expected.includes(one),
        listed.includes(one),
      );
  }

  /** @type {(at: Commit, kind: Kind, loop: Edge[], id?: string | null) => void} */
  closed(at, kind, loop, id) {
    const edges = loop.map((edge) => this.identify(at, kind, edge));
    const cycle = `the cycle ${loop.map((edge) => edge.from).join(" -> ")}`;
    if (!edges.every((edge) => has(at, kind, edge)))
      return this.claim(`${label(at)} has ${cycle}`, false, true);
    const title = `who closed ${cycle}, as in ${label(at)}`;
    this.credit(`+(${edges.sort()})`, title, [closer(at, kind, edges)], id);
  }

  /** @type {(old: Commit, at: Commit, kind: Kind, loop: Edge[], id?: string | null) => void} */
  broken(old, at, kind, loop, id) {
    const edges = loop.map((edge) => this.identify(old, kind, edge));
    const cycle = `the cycle ${loop.map((edge) => edge.from).join(" -> ")}`;
    const span = `between ${label(old)} and ${label(at)}`;
    const isIn = (/** @type {Commit} */ commit) => edges.every((edge) => has(commit, kind, edge));
    if (!isIn(old) || isIn(at)) return this.claim(`${cycle} breaks ${span}`, false, true);
    const [title, allowed] = [`who broke ${cycle} ${span}`, breakers(at, kind, edges, old)];
    this.credit(`-(${edges.sort()})`, title, allowed, id, () => losses(at, kind, edges));
  }
}

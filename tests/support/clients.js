// Clients of a `graphblame serve` on loopback: clients.js ADDRESS SCENARIO [ARGUMENT...]
import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";

const [address, scenario, ...parameters] = process.argv.slice(2);
const { hostname, port, host } = new URL(address);

function ask(path) {
  return new Promise((resolve, reject) => {
    get({ hostname, port, path, agent: false }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, body });
    }).on("error", reject);
  });
}

async function open() {
  const socket = connect(port, hostname).on("error", () => {});
  await once(socket, "connect");
  return socket;
}

const requestFor = (path) => `GET ${path} HTTP/1.1\r\nHost: ${host}\r\n\r\n`;

/** Leaves within the request, or right after it, by a reset or a close. */
async function dropOut(path, way) {
  const socket = await open();
  const request = requestFor(`${path}?dropped=${way}`);
  await new Promise((resolve) => socket.write(way % 3 ? request : request.slice(0, 20), resolve));
  if (way % 2) socket.resetAndDestroy();
  else socket.destroy();
}

async function together(paths) {
  const answers = await Promise.all(
    Array.from({ length: 16 }, async (_, client) => {
      const seen = [];
      for (let i = 0; i < paths.length; i++) {
        const path = paths[(i + client) % paths.length];
        if (i === 1) await dropOut(path, client);
        seen.push([path, await ask(path)]);
      }
      return seen;
    }),
  );
  for (const path of paths) {
    // The query keeps it from being a remembered answer.
    const alone = await ask(`${path}?alone`);
    assert.equal(alone.status, path.includes("nowhere") ? 404 : 200, path);
    for (const [asked, answer] of answers.flat())
      if (asked === path) assert.deepEqual(answer, alone, path);
  }
}

async function pastLimit([limit]) {
  const held = [];
  for (let i = 0; i < Number(limit); i++) {
    const socket = await open();
    socket.write(requestFor("/favicon.ico"));
    await once(socket, "data");
    held.push(socket);
  }
  let isAnswered = false;
  const waiting = ask("/favicon.ico").finally(() => (isAnswered = true));
  for (const socket of held.slice(0, 20)) {
    socket.write(requestFor("/favicon.ico"));
    await once(socket, "data");
  }
  assert(!isAnswered);
  held.pop().destroy();
  assert.equal((await waiting).status, 204);
  held.forEach((socket) => socket.destroy());
}

/** The workers with these ids are stopped, so the first request stays with one of them. */
async function killing(pids) {
  const socket = await open();
  await new Promise((resolve) => socket.write(requestFor("/+/HEAD"), resolve));
  const others = Array.from({ length: 3 }, () => ask("/favicon.ico"));
  assert.equal((await Promise.any(others)).status, 204);
  pids.forEach((pid) => process.kill(Number(pid), "SIGKILL"));
  const [answer] = await once(socket, "data");
  assert.match(answer.toString(), /^HTTP\/1.1 500/);
  socket.destroy();
  await Promise.all(others);
}

/** Seeded mixtures of good and bad parts. None may be the server's failure. */
async function mixtures([count]) {
  const parts = [
    ["/+/", "/+blame/", "/+log/", "/+site/", "/+graph/", "/+review/", "/+report/", "/+report/data/"],
    ["HEAD", "HEAD", "v1.0", "v2.0^!", "v1.0~9", "HEAD^{tree}", "v1.0..v2.0", "", ":/x", "%FF"],
    ["", "/", "/src", "/src/log.cpp", "/docs/html/", "/docs/html/log_8cpp__incl.svg", "//", "/%0A"],
    ["", "", "", "", "/", "/x", "%22%3E", ".js", "/..", "%C3"],
    ["", "?", "?format=JSON", "?format=", "?kind=x", "?depth=-1", "?depth=99999999999", "?class="],
    ["", "&kind=inheritance", "&class=%3C", "&=", "&step=next", "&step=previous", "&from=1e9", "&n"],
  ];
  let state = 1;
  const pick = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
  for (let i = 0; i < Number(count); i++) {
    const path = parts.map(pick).join("");
    const { status, body } = await ask(path);
    assert([200, 302, 400, 404].includes(status), `${path}: ${status} ${body.slice(-300)}`);
  }
}

await { together, "past-limit": pastLimit, killing, mixtures }[scenario](parameters);

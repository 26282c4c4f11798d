// The packed package, installed in a new project outside the checkout, with the examples of its manual.
import assert from "node:assert/strict";
import { cpSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { launchBrowser } from "./browser.js";
import { makeFolder, run, ZOMBIE } from "./support.js";

// The manual gives the size in kilobytes, and must not understate it.
const MANUAL = readFileSync("docs/javascript.md", "utf8");
const STATED_KILOBYTES = Number(MANUAL.match(/`skulk\.js` and `skulk\.wasm` are under (\d+) KB gzipped/)[1]);

const TOOLS = realpathSync("build/js/node_modules");
const { version } = JSON.parse(readFileSync(`${TOOLS}/skulk/package.json`, "utf8"));

const project = makeFolder();
const write = (name, text) => writeFileSync(`${project}/${name}`, text);

write("package.json", '{ "type": "module" }');
run(
  "npm",
  ["install", "--offline", "--no-audit", "--no-fund", realpathSync(`build/skulk-${version}.tgz`)],
  project,
);
cpSync(`${project}/node_modules/skulk/scripts/zombie.lua`, `${project}/zombie.lua`);
symlinkSync(`${TOOLS}/phaser`, `${project}/node_modules/phaser`);

// An example starts with its file's name. What it prints may follow it.
const outputs = new Map();
for (const [, code, name, output] of MANUAL.matchAll(
  /```[jt]s\n(\/\/ (\S+)\n.*?)```\n(?:\n```text\n(.*?)```)?/gs,
)) {
  write(name, code);
  outputs.set(name, output);
}

const browser = await launchBrowser();
after(() => browser.close());

async function openPage(address) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on(
    "console",
    (message) => message.type() === "error" && !message.text().includes("404") && errors.push(message.text()),
  );
  await page.goto(address);
  return { page, errors };
}

test("it is as small as the manual says", (context) => {
  const sizeOf = (name) => gzipSync(readFileSync(`${project}/node_modules/skulk/${name}`)).length / 1000;
  const size = sizeOf("skulk.js") + sizeOf("skulk.wasm");
  context.diagnostic(`${size.toFixed(0)} KB gzipped; the baker is ${sizeOf("baker.wasm").toFixed(0)} KB`);
  assert.ok(size < STATED_KILOBYTES);
});

test("the manual's examples print what it says, in Node", () => {
  const names = [...outputs.keys()].filter((name) => name.endsWith(".js") && outputs.get(name));
  assert.ok(names.length >= 4);
  for (const name of names) assert.equal(run("node", [name], project), outputs.get(name), name);
});

test("the type checker passes the manual's example, and refuses mistakes", () => {
  write(
    "mistakes.ts",
    `import { load } from "skulk/baker";
    using world = (await load()).world({ level: "a.glb" });
    const agent = world.spawn({ at: [1, 2] });
    // @ts-expect-error
    world.step("fast");
    // @ts-expect-error
    agent.setDestinaton([1, 2]);
    // @ts-expect-error
    agent.position = agent.velocity;
    // @ts-expect-error
    world.spawn({ at: [1, 2], speed: "fast" });
    // @ts-expect-error
    world.path([1, 2], [3, 4], { raduis: 1 });
    // @ts-expect-error
    world.events().map((event) => event.kind === "log" && event.action);`,
  );
  run(
    `${TOOLS}/.bin/tsc`,
    ["--strict", "--module", "nodenext", "--target", "es2022", "types.ts", "mistakes.ts"],
    project,
  );
  assert.equal(run("node", ["types.js"], project), outputs.get("types.ts"));
});

const FIRST_STEP = `
  const skulk = await load();
  const world = skulk.world({ level: { floors: [skulk.box(0, 0, 50, 40)] }, scripts: { zombie: ${JSON.stringify(ZOMBIE)} } });
  const zombie = world.spawn({ at: [26, 30], behaviour: "zombie" });
  world.step(1 / 60);
  const answer = [zombie.state, zombie.position.x, world.events().length, world.hash()].join(" ");`;

test("it gives one answer in a worker of Node's, and with no bundler in a worker of a browser's", async () => {
  write(
    "thread.js",
    `import { parentPort } from "node:worker_threads"; import { load } from "skulk"; ${FIRST_STEP} parentPort.postMessage(answer);`,
  );
  write(
    "parent.js",
    'import { Worker } from "node:worker_threads"; new Worker("./thread.js").on("message", console.log);',
  );
  const inNode = run("node", ["parent.js"], project).trim();
  assert.match(inNode, /^Idle 26 2 \w{16}$/);

  // This server knows no type for WebAssembly.
  const pages = {
    "/": ["text/html", ""],
    "/worker.js": [
      "text/javascript",
      `import { load } from "./skulk.js"; ${FIRST_STEP} postMessage(answer);`,
    ],
    "/skulk.js": ["text/javascript", readFileSync(`${project}/node_modules/skulk/skulk.js`)],
    "/skulk.wasm": ["application/octet-stream", readFileSync(`${project}/node_modules/skulk/skulk.wasm`)],
  };
  const server = createServer(({ url }, response) => {
    const [type, body] = pages[url] ?? ["text/plain"];
    response
      .writeHead(body === undefined ? 404 : 200, { "Content-Type": type, Connection: "close" })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  after(() => server.close());

  const { page } = await openPage(`http://127.0.0.1:${server.address().port}/`);
  const inBrowser = await page.evaluate(() => {
    const worker = new Worker("worker.js", { type: "module" });
    return new Promise(
      (resolve) => (worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message)),
    );
  });
  assert.equal(inBrowser, inNode);

  const failure = await page.evaluate(async () =>
    (await import("./skulk.js")).load({ wasm: "lost.wasm" }).catch(String),
  );
  assert.match(failure, /cannot load lost\.wasm.*404/);
  await page.close();
});

// The manual's game, which shows its sprites to the test.
write("game.js", `${readFileSync(`${project}/game.js`, "utf8")}globalThis.sprites = sprites;`);
write("index.html", '<body style="margin: 0"><script type="module" src="game.js"></script>');
const VITE = {
  root: project,
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0 },
  preview: { host: "127.0.0.1", port: 0 },
};

const [BLUE, RED] = [0x5aa9f5, 0xf0645a];
const waitForZombie = (page, colour) =>
  page.waitForFunction(
    (wanted) => [...(globalThis.sprites?.values() ?? [])].some(({ fillColor }) => fillColor === wanted),
    colour,
  );

test("in the Phaser game that Vite has built, the hero walks round the wall and is attacked", async () => {
  await vite.build({ ...VITE, build: { minify: false } });
  const server = await vite.preview(VITE);
  after(() => server.close());

  const { page, errors } = await openPage(server.resolvedUrls.local[0]);
  await waitForZombie(page, BLUE);
  await page.mouse.click(420, 200);
  await waitForZombie(page, RED);

  assert.ok((await page.evaluate(() => globalThis.sprites.get(1).x)) > 17 * 20);
  assert.deepEqual(errors, []);
  await page.close();
});

test("under Vite's server, saving the zombie's file changes it in the running game", async () => {
  const server = await (await vite.createServer(VITE)).listen();
  after(() => server.close());

  const { page, errors } = await openPage(server.resolvedUrls.local[0]);
  await waitForZombie(page, BLUE);
  await page.evaluate(() => (globalThis.isSamePage = true));

  write(
    "zombie.lua",
    ZOMBIE.replace("notice = 10", "notice = 99")
      .replace("lose = 15", "lose = 99")
      .replace("speed = 3", "speed = 20"),
  );
  await waitForZombie(page, RED);
  assert.deepEqual([await page.evaluate(() => globalThis.isSamePage), errors], [true, []]);
  await page.close();
});

// Gathers what the page shows from the rest of the project: the shipped scripts, and the words of the Lua API.
import { readdirSync, readFileSync } from "node:fs";
import { load } from "skulk";

const FIRST_ENEMY = "zombie";

// A scene is looked at for long enough that its first wave appears. One with a crowd has everybody there at once.
const [LOOKS, SECONDS_BETWEEN_LOOKS, CROWD] = [4, 2, 100];

function readScripts() {
  const paths = readdirSync("scripts", { recursive: true }).filter((path) => path.endsWith(".lua"));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(`scripts/${path}`, "utf8")]));
}

/** Each action takes half a second at most. */
function play(world, seconds) {
  for (let played = 0; played < seconds; played += 0.5) {
    for (const action of world.openActions()) world.finish(action);
    world.step(0.5);
  }
}

/** Plays the start of a scene, and gives the behaviours of the bodies that stay: a grenade is no enemy. */
function castOf(skulk, scene, files) {
  const world = skulk.scene(scene, { files });
  const size = world.find().length;
  const isEnemy = (agent) => agent.behaviour && agent.position && agent.tag !== "Player";

  const cast = new Set();
  for (let look = 0; look < (size > CROWD ? 1 : LOOKS); look++) {
    world.step(0);
    const enemies = world.find().filter(isEnemy);
    if (size <= CROWD) play(world, SECONDS_BETWEEN_LOOKS);
    for (const agent of enemies) if (agent.exists) cast.add(agent.behaviour);
  }

  world.close();
  return { scene, title: files[scene].match(/title = "(.*)"/)?.[1] ?? scene, size, cast };
}

/** Gives each enemy with the scene that shows it, which is the first in rank of those that have it. */
async function listEnemies(files) {
  const skulk = await load();
  const scenes = Object.keys(files).filter((path) => path.startsWith("scenes/"));
  const casts = scenes.map((scene) => castOf(skulk, scene, files));

  // The first enemy's scenes come first, then those with the most enemies, and the crowded ones last.
  const rank = ({ cast, size }) => (size > CROWD ? size : cast.has(FIRST_ENEMY) ? -Infinity : -cast.size);
  const enemies = new Map();
  for (const { scene, title, cast } of casts.sort((a, b) => rank(a) - rank(b))) {
    for (const name of cast) if (!enemies.has(name)) enemies.set(name, { name, scene, title });
  }
  return [...enemies.values()];
}

/** The functions of the annotations, by what comes before their names: "Agent:", "when." and so on. */
function listWords() {
  const annotations = readFileSync("bindings/lua/lib/annotations.lua", "utf8");
  const words = {};
  for (const [, comment, owner, label, detail] of annotations.matchAll(
    /((?:^---.*\n)*)function (\w+[.:])(\w+)(\(.*\))/gm,
  )) {
    const info = [...comment.matchAll(/^---([^@].*)/gm)].map((line) => line[1]).join(" ");
    if (!/^For (the )?host/.test(info)) (words[owner] ??= []).push({ label, detail, info });
  }
  return words;
}

export async function makeCatalogue() {
  const files = readScripts();
  return { files, enemies: await listEnemies(files), words: listWords() };
}

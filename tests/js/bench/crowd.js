// 5,000 agents cross an open field, and each frame reads where they are. It prints the median frame in
// milliseconds, the hash, and a sum of all that it has read. tests/dotnet/bench/crowd.c does the same from C.
import { load } from "skulk";

const [AGENTS, WARM_UP, FRAMES] = [5000, 60, 300];

const skulk = await load();
const world = skulk.world({ level: { floors: [skulk.box(0, 0, 300, 300)] } });
for (let i = 0; i < AGENTS; i++)
  world.spawn({ at: world.randomPoint(0.5) }).setDestination(world.randomPoint(0.5));

let sum = 0;
function playFrame() {
  const start = performance.now();
  world.step(1 / 60);
  for (const event of world.events()) sum += event.time;

  const positions = world.positions();
  for (let i = 0; i < positions.length; i += 4) sum += positions[i + 1] + positions[i];
  return performance.now() - start;
}

const times = Array.from({ length: WARM_UP + FRAMES }, playFrame).slice(WARM_UP);
console.log(times.sort((a, b) => a - b)[FRAMES / 2], world.hash(), sum.toFixed(0));

// Starts the playground, on the enemy and the script that the page's address names.
import { load } from "skulk";
import { unpackWasm } from "./catalogue.js";
import { find } from "./dom.js";
import { readFragment } from "./link.js";
import { Playground } from "./playground.js";
import { connectToolbar, fillMenu } from "./toolbar.js";

function run(playground: Playground): void {
  let last: number | undefined;
  function frame(now: number): void {
    requestAnimationFrame(frame);
    try {
      playground.frame((now - (last ?? now)) / 1000);
    } catch (error) {
      playground.report.complain(`The scene has stopped; reload the page. ${String(error)}`);
    }
    last = now;
  }
  requestAnimationFrame(frame);
}

async function start(): Promise<void> {
  fillMenu();
  const skulk = await load({ wasm: await unpackWasm() });
  const first = await readFragment(location.hash);

  const playground = new Playground(skulk, first.enemy, first.text);
  if (first.complaint) playground.report.complain(first.complaint);
  connectToolbar(playground);
  run(playground);

  async function followLink(): Promise<void> {
    const { enemy, text, complaint } = await readFragment(location.hash);
    playground.open(enemy, text);
    if (complaint) playground.report.complain(complaint);
  }
  addEventListener("hashchange", () => void followLink());
}

start().catch((error: unknown) => {
  find("#status").classList.add("wrong");
  find("#status").textContent = `The playground cannot start in this browser. ${String(error)}`;
});

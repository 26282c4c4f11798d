// Films an edit taking effect in the playground, for the README: one PNG for each tenth of a second.
//
//   node demo/playground/film.js PAGE FOLDER
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../../tests/js/browser.js";

const FRAME_MILLISECONDS = 100;
const [file, folder] = process.argv.slice(2);

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1100, height: 640 } });

// The page's time passes only when it is told to, however long a screenshot takes.
await page.clock.install({ time: 0 });
await page.goto(pathToFileURL(file).href);
await page.waitForSelector("#legend li");
await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 500);

let frame = 0;
async function film(count) {
  for (let left = count; left > 0; left--) {
    await page.clock.runFor(FRAME_MILLISECONDS);
    await page.screenshot({ path: `${folder}/${String(frame++).padStart(3, "0")}.png`, caret: "initial" });
  }
}

async function press(keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await film(2);
  }
}

// `notice = 10` becomes `notice = 40`, and the whole keep wakes.
await page.locator(".cm-line", { hasText: "notice = 10" }).first().click();
await page.keyboard.press("End");
await film(8);
await press(["ArrowLeft", "ArrowLeft", "Shift+ArrowLeft"]);
await film(4);
await press(["4"]);
await film(40);

await browser.close();

// Uses the playground in Chromium as a visitor does, and looks only at what a visitor sees.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { deflateSync } from "node:zlib";
import { launchBrowser } from "../js/browser.js";

const ZOMBIE = readFileSync("scripts/zombie.lua", "utf8");
const DESKTOP = {
  viewport: { width: 1280, height: 760 },
  permissions: ["clipboard-read", "clipboard-write"],
};
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

const server = spawn("node", ["demo/playground/serve.js", "build/playground/index.html", "0"]);
after(() => server.kill());
const [ADDRESS] = String(await once(server.stdout, "data")).match(/http:\S+/);

const browser = await launchBrowser();
after(() => browser.close());

// No test may raise an error in the page, or make it ask for anything but itself.
const surprises = [];
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(surprises.splice(0), []);
});

async function open(device, address = ADDRESS) {
  const page = await (await browser.newContext(device)).newPage();
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("console", (message) => message.type() === "error" && surprises.push(message.text()));
  page.on("request", (request) => request.url() !== ADDRESS && surprises.push(request.url()));
  await page.goto(address);
  await page.waitForSelector("#legend li");
  return page;
}

const linkTo = (script) => `${ADDRESS}#enemy=zombie&script=${deflateSync(script).toString("base64url")}`;
const shows = (page, selector, pattern) =>
  page.locator(selector).filter({ hasText: pattern }).first().waitFor();

async function typeAfter(page, lineText, text) {
  await page.locator(".cm-line", { hasText: lineText }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

/** Waits until the hero's white covers the canvas round a point of the page. */
function waitForHero(page, point) {
  return page.waitForFunction(
    ({ x, y }) => {
      const canvas = document.querySelector("canvas");
      const { left, top, width } = canvas.getBoundingClientRect();
      const scale = canvas.width / width;
      const { data } = canvas
        .getContext("2d")
        .getImageData((x - left - 12) * scale, (y - top - 12) * scale, 24 * scale, 24 * scale);
      return (
        data.filter((red, i) => i % 4 === 0 && red === 0xf1 && data[i + 2] === 0xfa).length >
        50 * scale * scale
      );
    },
    point,
    { polling: 100 },
  );
}

async function pointOnStage(page, across, down) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return { x: x + across * width, y: y + down * height };
}

test("the hero follows the mouse, and the zombie's diagram and lines show what it does about that", async () => {
  const page = await open(DESKTOP);
  const [code, stage] = [
    await page.locator("#editor").boundingBox(),
    await page.locator("canvas").boundingBox(),
  ];
  assert.ok(code.x + code.width <= stage.x);
  assert.deepEqual(await page.locator("#diagram text:not(.anywhere)").allTextContents(), [
    "Idle",
    "Hunt",
    "Chase",
    "Rage",
    "Attack",
    "Dead",
  ]);

  const point = await pointOnStage(page, 0.45, 0.25);
  await page.mouse.move(point.x, point.y);
  await waitForHero(page, point);

  await shows(page, "#diagram .current", "Attack");
  await shows(page, "#verdicts", /reaches.*→ Chase/);
  await page.locator(".cm-scroller").evaluate((scroller) => (scroller.scrollTop = 700));
  await shows(page, ".cm-line.wait", "wait(self.cooldown)");

  await page.locator("#diagram .state", { hasText: "Dead" }).click();
  await shows(page, "#legend", "Dead");
});

test("a range is a ring in the colour of the state that it leads to, until rings are switched off", async () => {
  const script = ZOMBIE.replace("notice = 10,", 'notice = 6, colours = { Chase = "#ff00ff" },').replace(
    '"Player"',
    '"Nobody"',
  );
  const page = await open(DESKTOP, linkTo(script));

  // Nobody chases, so only a ring and its label can have that colour.
  const waitForRing = (isWanted) =>
    page.waitForFunction(
      (wanted) => {
        const canvas = document.querySelector("canvas");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        let count = 0;
        for (let i = 0; i < data.length; i += 4)
          count += data[i] > data[i + 1] + 80 && data[i + 2] > data[i + 1] + 80;
        return wanted ? count > 300 : count === 0;
      },
      isWanted,
      { polling: 200 },
    );

  await waitForRing(true);
  await page.click("[data-layer=rings]");
  await waitForRing(false);
});

test("an edit applies as it is typed, and an error shows at its line while the old code plays on", async () => {
  const page = await open(DESKTOP);
  await shows(page, "#legend", "Idle");
  await typeAfter(page, "decay = 2,", " notice = 99, lose = 99, speed = 0.1, patience = 99,");
  await page.locator("#legend", { hasNotText: "Idle" }).waitFor();

  await typeAfter(page, "health = 30,", " = ");
  await shows(page, "#status", /old code plays on\. Line 10: unexpected symbol/);
  await shows(page, ".cm-line.problem", "health = 30");
  const before = await page.textContent("#verdicts");
  await page.waitForFunction((old) => document.querySelector("#verdicts").textContent !== old, before);
  await shows(page, "#verdicts", /<= 99/);

  await page.click("#revert");
  await shows(page, "#status", "Applied");
  assert.equal(await page.locator(".problem, .problem-message").count(), 0);
});

test("a link carries the script, also one that is not ASCII", async () => {
  const page = await open(DESKTOP);
  await page.selectOption("#enemy", "guard");
  await typeAfter(page, 'require "skulk"', " print 'Zoë 敵'");
  await page.click("#share");
  await shows(page, "#share", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.close();

  const other = await open(DESKTOP, link);
  await shows(other, "#log", "Zoë 敵");
  assert.equal(await other.textContent("#file"), "guard.lua");
});

test("a shared script runs under the guards, and what it says is only text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await open(
    DESKTOP,
    linkTo(
      `print(io, os and os.exit, debug and debug.sethook, "${markup}")\n${ZOMBIE.replaceAll('"Idle"', `"${markup}"`).replace("Idle =", `["${markup}"] =`)}`,
    ),
  );
  await shows(page, "#log", /nil\s+nil\s+nil\s+<img/);
  await shows(page, "#legend", markup);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);

  const cases = [
    [linkTo("\nwhile true do end"), /old code plays on\. Line 2/],
    [linkTo(ZOMBIE.replace("self:follow(self.target)", "while true do end")), /stopped an agent.*Line 37/],
    [linkTo("\x1bLuaT\0"), /old code plays on/],
    [linkTo(" ".repeat(1 << 20)), /damaged or too long/],
    [linkTo(ZOMBIE), /Edit the script/],
    [`${ADDRESS}#script=%%%`, /damaged or too long/],
  ];
  for (const [link, status] of cases) {
    await page.goto(link);
    await shows(page, "#status", status);
    await shows(page, "#legend", "Idle");
  }
});

test("each enemy of the menu plays its shipped script", async () => {
  const page = await open(DESKTOP);
  const names = await page
    .locator("#enemy option")
    .evaluateAll((options) => options.map(({ value }) => value));
  for (const wanted of ["zombie", "guard", "boss", "soldier", "raptor", "goblin"])
    assert.ok(names.includes(wanted), wanted);

  for (const name of names) {
    await page.selectOption("#enemy", name);
    await shows(page, "#chosen", `${name} #`);
    assert.equal(
      await page.locator(".cm-line").first().textContent(),
      readFileSync(`scripts/${name}.lua`, "utf8").split("\n")[0],
    );
    assert.match(await page.textContent("#status"), /^Edit the script/, name);
  }
});

test("on a phone it fits the screen, and a finger walks, attacks and edits", async () => {
  const page = await open(PHONE, linkTo(ZOMBIE.replace("notice = 10", "notice = 0")));
  for (const element of await page
    .locator("header > :visible, canvas, #abilities button, #tabs button, #editor, #status")
    .all()) {
    const { x, y, width, height } = await element.boundingBox();
    assert.ok(
      x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height + 1,
    );
  }

  // The view stands still while the hero stays near its middle.
  await page.tap("#pause");
  await page.tap("#restart");
  const point = await pointOnStage(page, 0.4, 0.55);
  await page.touchscreen.tap(point.x, point.y);
  await page.tap("#pause");
  await waitForHero(page, point);

  await page.locator(".cm-line", { hasText: "speed = 3," }).tap({ position: { x: 250, y: 8 } });
  await page.keyboard.type(" --");
  await page.tap("#revert");
  await page.tap("#tabs [data-tab=states]");
  await shows(page, "#diagram .current", "Attack");
  for (let blow = 0; blow < 40 && !(await page.textContent("#legend")).includes("Dead"); blow++) {
    await page.tap("#abilities button");
    await page.waitForTimeout(250);
  }
  assert.match(await page.textContent("#legend"), /Dead/);
});

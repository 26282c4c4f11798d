// The menu, the buttons and the tabs.
import { enemies, type Enemy, shippedText } from "./catalogue.js";
import { find, html } from "./dom.js";
import type { Playground } from "./playground.js";
import type { Layers } from "./stage.js";

const MILLISECONDS_OF_CONFIRMATION = 1500;

function onClick(selector: string, act: (button: HTMLElement) => unknown): void {
  for (const button of document.querySelectorAll<HTMLElement>(selector))
    button.addEventListener("click", () => act(button));
}

function toggle(button: HTMLElement): boolean {
  const isPressed = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", String(isPressed));
  return isPressed;
}

/** The enemies, under the titles of their scenes. */
export function fillMenu(): void {
  const optionOf = ({ name }: Enemy) =>
    html("option", { value: name }, name.charAt(0).toUpperCase() + name.slice(1));
  for (const title of new Set(enemies.map((enemy) => enemy.title))) {
    const options = enemies.filter((enemy) => enemy.title === title).map(optionOf);
    find("#enemy").append(html("optgroup", { label: title }, ...options));
  }
}

function connectMenu(playground: Playground): void {
  // An enemy keeps its edits while another is shown.
  const drafts = new Map<Enemy, string>();
  const menu = find<HTMLSelectElement>("#enemy");

  menu.addEventListener("change", () => {
    const enemy = enemies.find(({ name }) => name === menu.value) ?? enemies[0];
    drafts.set(playground.enemy, playground.editor.text);
    playground.open(enemy, drafts.get(enemy) ?? shippedText(enemy));
    void playground.updateLink();
  });
}

async function share(playground: Playground, button: HTMLElement): Promise<void> {
  const link = await playground.updateLink();
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), MILLISECONDS_OF_CONFIRMATION);
  } catch {
    // A page that comes over plain HTTP has no clipboard.
    prompt("This link carries your script:", link);
  }
}

function showTab(tab: string): void {
  document.body.dataset.tab = tab;
  for (const button of document.querySelectorAll<HTMLElement>("#tabs button")) {
    button.setAttribute("aria-pressed", String(button.dataset.tab === tab));
  }
}

export function connectToolbar(playground: Playground): void {
  connectMenu(playground);
  onClick("#pause", (button) => (playground.isPaused = toggle(button)));
  onClick("#restart", () => playground.restart());
  onClick("#revert", () => playground.editor.replace(shippedText(playground.enemy)));
  onClick("#share", (button) => share(playground, button));
  onClick(
    "#layers button",
    (button) => (playground.layers[button.dataset.layer as keyof Layers] = toggle(button)),
  );
  onClick("#tabs button", (button) => showTab(button.dataset.tab ?? ""));
}

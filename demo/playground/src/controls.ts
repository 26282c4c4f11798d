// The mouse or a finger as the player, and the buttons and keys for the hero's abilities.
import type { Place } from "./cast.js";
import { find, html } from "./dom.js";

export interface Controlled {
  /** The pointer is at this pixel of the canvas; or, for undefined, it has left. */
  point(pixel: Place | undefined): void;
  /** A click or a tap. */
  press(pixel: Place): void;
  /** Uses the ability of that index, toward a pixel or else toward the chosen enemy. */
  use(ability: number, pixel: Place | undefined): void;
}

// As in the sandbox. The first is for the attack.
const KEYS = ["Space", "Q", "E", "T", "G"];

export class Controls {
  /** Where the mouse, or a finger that is down, is. The level may move under it. */
  pixel: Place | undefined;

  readonly #hint = find("#hint");

  constructor(
    canvas: HTMLCanvasElement,
    private readonly controlled: Controlled,
  ) {
    const isTouch = matchMedia("(pointer: coarse)").matches;
    this.#hint.textContent = isTouch ? "Touch to move." : "Point to move. Click to attack.";

    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerdown", (event) => {
      this.#move(event);
      controlled.press({ x: event.offsetX, y: event.offsetY });
      if (event.pointerType === "mouse") controlled.use(0, this.pixel);
      this.#hint.textContent = "";
    });

    // A lifted finger leaves the hero on its way. The mouse hands it back to its script.
    canvas.addEventListener("pointerleave", () => (this.pixel = undefined));
    find("#stage").addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") controlled.point(undefined);
    });
    addEventListener("keydown", (event) => this.#takeKey(event));
  }

  showAbilities(abilities: string[]): void {
    const buttons = abilities.slice(0, KEYS.length).map((name, i) => {
      const button = html("button", {}, html("kbd", {}, KEYS[i] ?? ""), name);
      button.addEventListener("click", () => this.controlled.use(i, undefined));
      return button;
    });
    find("#abilities").replaceChildren(...buttons);
  }

  #move(event: PointerEvent): void {
    this.pixel = { x: event.offsetX, y: event.offsetY };
    this.controlled.point(this.pixel);
  }

  // Keys belong to the editor while that has the focus, and to a button or the menu unless the mouse is on the stage.
  #takeKey(event: KeyboardEvent): void {
    const isTyping = event.target instanceof HTMLElement && event.target.isContentEditable;
    const isPlaying = !isTyping && (this.pixel !== undefined || event.target === document.body);
    const ability = KEYS.indexOf(event.key === " " ? "Space" : event.key.toUpperCase());
    if (!isPlaying || ability < 0 || event.ctrlKey || event.metaKey || event.altKey) return;

    event.preventDefault();
    this.controlled.use(ability, this.pixel);
  }
}

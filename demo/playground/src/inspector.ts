// The panel about the chosen enemy, and the legend of all of them.
import type { Agent, Diagram, Verdict } from "skulk";
import { distance, nearest } from "./cast.js";
import { DiagramView } from "./diagram.js";
import { coloured, find, html } from "./dom.js";
import type { Game, StateChange } from "./game.js";

// Another enemy is chosen only when it is this much nearer to the player, so that the choice does not flicker.
const NEARER_SHARE = 0.6;

const MOST_VERDICTS = 30;
const MOST_IN_LEGEND = 8;

function clockOf(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;
}

export class Inspector {
  chosen: Agent | undefined;
  #isPinned = false;
  #view: DiagramView | undefined;

  constructor(private readonly game: Game) {}

  /** Stays on this enemy, and not on whichever is nearest. */
  pin(agent: Agent): void {
    this.chosen = agent;
    this.#isPinned = true;
  }

  choose(): void {
    const { cast, enemy, player } = this.game;
    const living = cast.living(enemy.name);
    const current = living.find(({ agent }) => agent === this.chosen);
    if (!current) this.#isPinned = false;
    if (this.#isPinned) return;

    const place = player.agent.position;
    const best = nearest(living, place);
    if (best && (!current || distance(best, place) < NEARER_SHARE * distance(current, place)))
      this.chosen = best.agent;
    if (!this.chosen?.exists) this.chosen = undefined;
  }

  /** Gives the verdicts that it shows. */
  show(): Verdict[] {
    const { chosen, game } = this;
    const verdicts = chosen?.explain().slice(0, MOST_VERDICTS) ?? [];

    find("#chosen").textContent = chosen ? String(chosen) : `No ${game.enemy.name} is here`;
    find("#chosen").style.setProperty("--colour", game.cast.lookOf(chosen)?.colour ?? null);
    find("#chosen-hint").textContent = this.#isPinned
      ? "the one that you picked"
      : "the nearest to you; click another to pick it";
    find("#verdicts").replaceChildren(...verdicts.map((verdict) => this.#rowOfVerdict(verdict)));
    find("#changes").replaceChildren(
      ...(chosen ? game.changesOf(chosen) : []).map((change) => this.#rowOfChange(change)),
    );

    this.#showDiagram();
    this.#showLegend();
    return verdicts;
  }

  #colourOf(state: string): string {
    const { palette, enemy } = this.game;
    return this.chosen
      ? palette.colour(this.chosen, state)
      : (palette.scheme(enemy.name).colours.get(state) ?? "");
  }

  #rowOfVerdict({ text, why, go, holds }: Verdict): HTMLElement {
    const target = go ? html("b", coloured(this.#colourOf(go)), `→ ${go}`) : "";
    return html("li", { class: holds ? "holds" : "" }, html("code", {}, text), target, html("span", {}, why));
  }

  #rowOfChange({ time, from, to, message }: StateChange): HTMLElement {
    return html(
      "li",
      {},
      html("time", {}, clockOf(time)),
      html("b", {}, `${from ?? "start"} → ${to}`),
      html("span", {}, from ? (message ?? "") : ""),
    );
  }

  #showDiagram(): void {
    const { diagram } = this.game.palette.scheme(this.game.enemy.name);

    // An enemy's own colours are known only once there is one.
    const view = this.#view?.diagram === diagram ? this.#view : this.#drawDiagram(diagram);
    view.show(this.chosen?.state);
    this.#view = this.chosen && view;
  }

  #drawDiagram(diagram: Diagram): DiagramView {
    const go = (state: string) => {
      if (!this.chosen?.exists) return;
      this.pin(this.chosen);
      this.chosen.go(state);
    };
    return new DiagramView(find<SVGElement>("#diagram"), diagram, (state) => this.#colourOf(state), go);
  }

  #showLegend(): void {
    const counts = new Map<string, { colour: string; count: number }>();
    for (const { behaviour, label, colour } of this.game.cast.looks) {
      if (behaviour === this.game.enemy.name)
        counts.set(label, { colour, count: (counts.get(label)?.count ?? 0) + 1 });
    }

    const sorted = [...counts].sort(([a], [b]) => a.localeCompare(b)).slice(0, MOST_IN_LEGEND);
    find("#legend").replaceChildren(
      ...sorted.map(([label, { colour, count }]) => html("li", coloured(colour), `${label} ${count}`)),
    );
  }
}

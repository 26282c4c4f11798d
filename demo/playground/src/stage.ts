// Paints a frame of the scene.
import type { Agent, Part } from "skulk";
import { labelBody, paintBody, paintEffect, pixelsOf } from "./bodies.js";
import { Camera } from "./camera.js";
import { distance, type Look } from "./cast.js";
import type { Game } from "./game.js";
import { paintFigures, paintRings, PATH_PARTS, SENSE_PARTS, SKETCH_PARTS } from "./overlays.js";
import { Pen } from "./pen.js";
import { Scenery } from "./scenery.js";

export type Layers = Record<"rings" | "senses" | "paths" | "labels" | "mesh", boolean>;

// In a larger crowd, only the chosen enemy and the player have labels and overlays.
const MOST_WITH_DETAIL = 60;
const MOST_FAINT_RINGS = 3;

// A phone may have more, which would cost it frames.
const MOST_PIXEL_RATIO = 2;

export class Stage {
  readonly camera: Camera;
  #scenery: Scenery;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly game: Game,
  ) {
    this.camera = new Camera(...game.world.bounds(), game.player.agent.radius);
    this.#scenery = new Scenery(game.world);
  }

  #begin(dt: number): Pen {
    const { canvas, camera, game } = this;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [Math.round(canvas.clientWidth * ratio), Math.round(canvas.clientHeight * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    camera.update(canvas.clientWidth, canvas.clientHeight, game.player.agent.position, dt);

    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);

    const pen = new Pen(context, camera);
    for (const element of document.querySelectorAll<HTMLElement>("#stage > :not(canvas)")) pen.avoid(element);
    return pen;
  }

  paint(layers: Layers, chosenAgent: Agent | undefined, dt: number): void {
    const { game, camera } = this;
    const pen = this.#begin(dt);
    if (this.#scenery.version !== game.world.levelVersion) this.#scenery = new Scenery(game.world);
    this.#scenery.paint(pen, layers.mesh);

    const chosen = game.cast.lookOf(chosenAgent);
    const isKey = (look: Look) => look === chosen || look.isPlayer;
    const shown = game.cast.looks.filter((look) => camera.shows(camera.toScreen(look), pixelsOf(pen, look)));
    const isCrowd = game.cast.looks.length > MOST_WITH_DETAIL;
    const detailed = (isCrowd ? shown.filter(isKey) : shown).sort(
      (a, b) => Number(isKey(b)) - Number(isKey(a)),
    );

    // Under the bodies.
    const agents = isCrowd ? detailed.map(({ agent }) => agent) : undefined;
    const parts: Part[] = [...(layers.senses ? SENSE_PARTS : []), ...(layers.paths ? PATH_PARTS : [])];
    paintFigures(pen, game, game.world.draw({ parts, agents }), chosenAgent);
    const labelRings = layers.rings && chosen ? this.#paintRings(pen, chosen, detailed) : undefined;

    for (const look of shown) paintBody(pen, look, look === chosen, shown.length <= 10 * MOST_WITH_DETAIL);
    for (const look of detailed) pen.reserve(camera.toScreen(look), pixelsOf(pen, look));

    // Over them, with the labels that matter most first.
    const effects = game.effects.showing(game.world.time);
    for (const effect of effects) if (effect.action !== undefined) paintEffect(pen, game, effect);
    paintFigures(pen, game, game.world.draw({ parts: SKETCH_PARTS, agents }), chosenAgent);
    const labelled = layers.labels ? detailed.filter(({ label }) => label) : [];
    for (const look of labelled.filter(isKey)) labelBody(pen, look);
    labelRings?.();
    for (const look of labelled.filter((look) => !isKey(look))) labelBody(pen, look);
    for (const effect of effects) if (effect.action === undefined) paintEffect(pen, game, effect);
  }

  /** Those of the chosen enemy, and faintly those of the few of its kind that are nearest to the player. */
  #paintRings(pen: Pen, chosen: Look, looks: Look[]): () => void {
    const player = this.game.player.agent.position;
    const others = looks.filter(
      (look) => look !== chosen && look.behaviour === chosen.behaviour && look.label !== chosen.label,
    );
    others.sort((a, b) => distance(a, player) - distance(b, player));

    for (const look of others.slice(0, MOST_FAINT_RINGS)) paintRings(pen, this.game, look, false);
    return paintRings(pen, this.game, chosen, true);
  }
}

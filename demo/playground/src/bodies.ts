// The bodies, their labels, and their effects.
import { Agent } from "skulk";
import type { Look, Place } from "./cast.js";
import type { Effect } from "./effects.js";
import type { Game } from "./game.js";
import { COLOURS, VOID } from "./palette.js";
import type { Pen } from "./pen.js";

// In pixels.
const [SMALLEST_BODY, LARGEST_BODY, SMALLEST_WITH_EYES] = [2, 5000, 4];
const DAMAGE_RISE = 22;

const EYE_ANGLE = 0.55;

export function pixelsOf(pen: Pen, look: Look): number {
  return Math.min(LARGEST_BODY, Math.max(SMALLEST_BODY, look.radius * pen.camera.scale));
}

function paintHealth(pen: Pen, { health, mostHealth }: Look, { x, y }: Place, radius: number): void {
  if (health === undefined || health >= mostHealth || health <= 0) return;

  const half = Math.max(radius, 8);
  const left = { x: x - half, y: y - radius - 6 };
  pen.line(left, { ...left, x: x + half }, VOID, 4);
  pen.line(left, { ...left, x: left.x + (2 * half * health) / mostHealth }, COLOURS.red, 2.4);
}

export function paintBody(pen: Pen, look: Look, isChosen: boolean, hasDetail: boolean): void {
  const centre = pen.camera.toScreen(look);
  const radius = pixelsOf(pen, look);
  if (hasDetail) pen.disc(centre, radius + 1.2, VOID);
  pen.disc(centre, radius, look.colour + (look.isFinished ? "90" : ""));
  if (isChosen) pen.ring(centre, radius + 3.5, COLOURS.white, 1.5);
  if (!hasDetail && !look.isPlayer) return;

  if (look.behaviour && radius >= SMALLEST_WITH_EYES) {
    for (const angle of [look.heading - EYE_ANGLE, look.heading + EYE_ANGLE]) {
      const eye = {
        x: centre.x + 0.6 * radius * Math.cos(angle),
        y: centre.y + 0.6 * radius * Math.sin(angle),
      };
      pen.disc(eye, 0.2 * radius, VOID);
    }
  }
  if (!look.isPlayer) paintHealth(pen, look, centre, radius);
}

export function labelBody(pen: Pen, look: Look): void {
  const { x, y } = pen.camera.toScreen(look);
  const gap = pixelsOf(pen, look) + 5;
  pen.label(look.label, look.label === "error" ? COLOURS.red : look.colour, (halfWidth, halfHeight) => [
    { x, y: y + gap + halfHeight },
    { x: x + gap + halfWidth, y },
    { x: x - gap - halfWidth, y },
    { x, y: y - gap - halfHeight - 4 },
  ]);
}

export function paintEffect(pen: Pen, game: Game, effect: Effect): void {
  const { camera, context } = pen;
  const { aim, radius, text, colour } = effect;
  const done = Math.min(1, Math.max(0, (game.world.time - effect.start) / (effect.end - effect.start)));
  const isAction = effect.action !== undefined;

  const actor = game.cast.lookOf(effect.actor);
  const from = camera.toScreen(actor ?? effect.from);
  const target = aim instanceof Agent ? game.cast.lookOf(aim) : aim;
  const to = target && camera.toScreen(target);

  // An action warns of what is coming, so it builds up. Anything else fades.
  context.globalAlpha = isAction ? 0.5 + done / 2 : 1 - done * done;
  if (radius) {
    const pixels = Math.min(LARGEST_BODY, radius * camera.scale);
    pen.disc(to ?? from, pixels * Math.sqrt(done), `${colour}28`);
    pen.ring(to ?? from, isAction ? pixels : pixels * Math.sqrt(done), colour, 1.4);
  } else if (to) {
    pen.line(from, to, colour, isAction ? 1.2 : 2.4, isAction ? [3, 5] : []);
  }

  const top = from.y - (actor ? pixelsOf(pen, actor) : 0) - 16;
  if (text && isAction) pen.label(text, colour, () => [{ x: from.x, y: top }]);
  else if (text) pen.text({ x: from.x, y: top - DAMAGE_RISE * done }, text, colour);
  context.globalAlpha = 1;
}

// What shows for a moment: shots, blasts, swings, the names of actions, and damage.
import { Agent, Vector, type WorldEvent } from "skulk";
import type { Look, Place } from "./cast.js";
import { COLOURS } from "./palette.js";

export interface Effect {
  start: number;
  end: number;
  /** Whom it follows, while that exists. */
  actor: Agent;
  from: Place;
  /** The far end of a line; or, with a radius, the centre of a ring. */
  aim?: Agent | Place;
  radius?: number;
  text?: string;
  colour: string;
  action?: number;
}

const MOST_EFFECTS = 60;
const [EMIT_SECONDS, DAMAGE_SECONDS] = [0.35, 0.8];

// In the body's radii, as in the hero's script.
const SWING_REACH = 4;

/** How long an action lasts, if its data says. */
export function secondsOf(data: unknown): number | undefined {
  const seconds = (data as { seconds?: unknown } | undefined)?.seconds;
  return typeof seconds === "number" ? seconds : undefined;
}

export class Effects {
  #effects: Effect[] = [];

  #add(effect: Effect): void {
    if (this.#effects.push(effect) > MOST_EFFECTS) this.#effects.shift();
  }

  /** An event's data may have an `at`, a `radius` and `seconds`, as in the sandbox. */
  note(event: WorldEvent): void {
    if (event.kind === "cancelled")
      this.#effects = this.#effects.filter(({ action }) => action !== event.action);
    if ((event.kind !== "emit" && event.kind !== "action") || !event.position) return;

    const { at, radius } = (event.data ?? {}) as { at?: unknown; radius?: unknown };
    const effect: Effect = {
      start: event.time,
      end: event.time + EMIT_SECONDS,
      actor: event.agent,
      from: event.position,
      colour: COLOURS.orange,
    };
    if (at instanceof Agent || at instanceof Vector) effect.aim = at;
    if (typeof radius === "number" && radius > 0 && Number.isFinite(radius)) effect.radius = radius;

    if (event.name === "swing" && event.agent.exists) {
      effect.radius = SWING_REACH * event.agent.radius;
      effect.colour = COLOURS.white;
    }
    if (event.kind === "action") {
      effect.action = event.action;
      effect.text = event.name;
      effect.end = event.time + (secondsOf(event.data) ?? EMIT_SECONDS);
    }
    if (effect.aim ?? effect.radius ?? effect.text) this.#add(effect);
  }

  noteDamage({ agent, x, y, isPlayer }: Look, amount: number, time: number): void {
    const text = `−${Number(amount.toPrecision(3))}`;
    this.#add({
      start: time,
      end: time + DAMAGE_SECONDS,
      actor: agent,
      from: { x, y },
      text,
      colour: isPlayer ? COLOURS.red : COLOURS.white,
    });
  }

  showing(time: number): Effect[] {
    this.#effects = this.#effects.filter(({ end }) => end > time);
    return this.#effects;
  }
}

// How each body looks. Positions are read in bulk in every frame, and the rest of a crowd's looks in turns.
import type { Agent, World } from "skulk";
import type { Effects } from "./effects.js";
import { COLOURS, type Palette } from "./palette.js";

export interface Look {
  readonly agent: Agent;
  readonly behaviour: string | undefined;
  x: number;
  y: number;
  radius: number;
  /** The angle that it faces. */
  heading: number;
  colour: string;
  /** Its state, or else its tag. */
  label: string;
  isPlayer: boolean;
  isFinished: boolean;
  health: number | undefined;
  mostHealth: number;
}

const MOST_READ_IN_A_FRAME = 250;

function read(look: Look, palette: Palette, effects: Effects): void {
  const { agent } = look;
  const { facing, state, tag, fault, health } = agent;
  look.radius = agent.radius;
  look.heading = Math.atan2(facing.y, facing.x);
  look.isPlayer = tag === "Player";
  look.isFinished = palette.isFinished(agent);
  look.colour = fault ? COLOURS.grey : palette.colour(agent, state);
  look.label = fault ? "error" : look.isPlayer ? "You" : (state ?? tag ?? "");

  if (typeof health !== "number") return;
  if (look.health !== undefined && health < look.health)
    effects.noteDamage(look, look.health - health, agent.world.time);
  look.health = health;
  look.mostHealth = Math.max(look.mostHealth, health);
}

function blankLook(agent: Agent): Look {
  return {
    agent,
    behaviour: agent.behaviour,
    x: 0,
    y: 0,
    radius: 0,
    heading: 0,
    colour: "",
    label: "",
    isPlayer: false,
    isFinished: false,
    health: undefined,
    mostHealth: 0,
  };
}

export class Cast {
  looks: Look[] = [];
  #byId = new Map<number, Look>();
  #turn = 0;

  constructor(private readonly world: World) {}

  update(palette: Palette, effects: Effects): void {
    // Reading an agent may make Skulk's memory grow, which would empty the array itself.
    const positions = this.world.positions().slice();
    const byId = new Map<number, Look>();

    for (let i = 0; i < positions.length; i += 4) {
      const [id = 0, x = 0, y = 0] = [positions[i], positions[i + 1], positions[i + 2]];
      const known = this.#byId.get(id);
      const look = known ?? blankLook(this.world.agent(id) as Agent);
      look.x = x;
      look.y = y;
      if (!known) read(look, palette, effects);
      byId.set(id, look);
    }
    this.#byId = byId;
    this.looks = [...byId.values()];

    for (let i = 0; i < Math.min(this.looks.length, MOST_READ_IN_A_FRAME); i++) {
      this.#turn = (this.#turn + 1) % this.looks.length;
      read(this.looks[this.#turn] as Look, palette, effects);
    }
  }

  lookOf(agent: Agent | undefined): Look | undefined {
    return agent && this.#byId.get(agent.id);
  }

  living(behaviour: string): Look[] {
    return this.looks.filter((look) => look.behaviour === behaviour && !look.isFinished);
  }
}

export interface Place {
  x: number;
  y: number;
}

export function distance(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function nearest(looks: Look[], place: Place): Look | undefined {
  return looks.reduce<Look | undefined>(
    (best, look) => (best && distance(best, place) <= distance(look, place) ? best : look),
    undefined,
  );
}

// The level and its agents as lines and triangles, for any renderer.
import type { Agent } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import type { Address } from "./memory.js";
import { type AgentId, copyId } from "./roster.js";
import { type Point, type Vector, writePoint } from "./vector.js";

// In the order of the bits of skulk_part.
// prettier-ignore
const PARTS = [
  "floor", "area", "pit", "obstacle", "mesh", "wall", "link", "sight", "range", "path", "claim", "velocity", "body",
  "slot", "queue", "awareness", "memory", "noise", "point", "weighed", "outline", "sketch", "text",
] as const;

/** What a figure stands for. */
export type Part = (typeof PARTS)[number];

export interface DrawOptions {
  /** All of them by default. */
  parts?: readonly Part[];
  /** Draws only these agents. */
  agents?: readonly Agent[];
  /** Leaves out what misses the box between these two corners. A corner of two numbers takes in every height. */
  low?: Point;
  high?: Point;
  /** Draws the floor that the centre of a body of this radius can be on; 0 by default. */
  radius?: number;
}

/** A line or a triangle. A "text" is the `name` of a line of no length. */
export interface Figure {
  part: Part;
  /** Two, or three. */
  points: Vector[];
  /** A suggestion, as "#rrggbbaa". */
  colour: string;
  agent: Agent | undefined;
  /** Of the area, the link, the state, the sense or the slot. */
  name: string | undefined;
}

function newDrawOptions(context: Context, options: unknown): C.skulk_draw_options {
  const given = check.options(options, "the options of draw", ["parts", "agents", "low", "high", "radius"]);
  const { api, memory } = context.runtime;
  const out = memory.newStruct(C.skulk_draw_options);
  api.skulk_draw_options_init(out.address);
  out.line = api.address_of_draw_line();
  out.triangle = api.address_of_draw_triangle();

  out.radius = check.optional(check.size, given.radius, '"radius"') ?? 0;
  if (given.low != null) writePoint(context, out.low, given.low, '"low"', out.low.z);
  if (given.high != null) writePoint(context, out.high, given.high, '"high"', out.high.z);
  if (given.parts != null) {
    const bits = check.list(given.parts, '"parts"').map((part) => 1 << check.choice(part, "a part", PARTS));
    out.parts = bits.reduce((all, bit) => all | bit, 0);
  }

  if (given.agents != null) {
    const agents = check.list(given.agents, '"agents"');
    out.agents = memory.newArray(C.skulk_agent, agents, (id, agent) =>
      context.writeAgent(id, agent, 'one of "agents"'),
    );
    out.agent_count = agents.length;
  }
  return out;
}

/** @internal */
export function draw(context: Context, options: unknown): Figure[] {
  const drawn: [Figure, AgentId][] = [];
  function add(corners: Address, count: number, mark: C.skulk_mark): void {
    const figure: Figure = {
      part: PARTS[Math.log2(mark.part)] as Part,
      points: context.memory.list(C.skulk_vec, corners, count, (corner) => context.vector(corner)),
      colour: `#${mark.colour.toString(16).padStart(8, "0")}`,
      agent: undefined,
      name: mark.name,
    };
    drawn.push([figure, copyId(mark.agent)]);
  }

  return context.call((api, world) => {
    const chosen = newDrawOptions(context, options);
    context.runtime.call({ ...context.hooks, draw: add }, () =>
      context.check(api.skulk_world_draw(world, chosen.address)),
    );

    // An agent cannot be held while the world draws.
    for (const [figure, id] of drawn) figure.agent = context.agents.find(id);
    return drawn.map(([figure]) => figure);
  });
}

// The colour of each state, chosen as the sandbox does.
import type { Agent, Diagram, World } from "skulk";

export const COLOURS = {
  blue: "#5aa9f5",
  yellow: "#f2cb57",
  red: "#f0645a",
  green: "#62ce8b",
  orange: "#f59a4a",
  purple: "#b48ef0",
  grey: "#7c869b",
  white: "#f1f4fa",
};
export const VOID = "#12151c";

const { blue, yellow, red, green, orange, purple, grey, white } = COLOURS;

const BY_NAME = new Map(Object.entries({ ...COLOURS, gray: grey }));
const WELL_KNOWN = new Map(
  Object.entries({
    idle: blue,
    patrol: blue,
    chase: yellow,
    attack: red,
    rage: orange,
    search: purple,
    heal: green,
  }),
);
const SPARE = [blue, yellow, green, purple, orange, "#4fd0d0", "#f08cc0", red, "#b5d56a", "#c9a98a"];

interface Scheme {
  diagram: Diagram;
  colours: Map<string, string>;
  finals: Set<string>;
}

function makeScheme(diagram: Diagram): Scheme {
  const colours = new Map<string, string>();
  const uses = new Map(SPARE.map((colour) => [colour, 0]));
  function give(state: string, colour: string): void {
    colours.set(state, colour);
    uses.set(colour, (uses.get(colour) ?? 0) + 1);
  }

  for (const { name, start, isFinal } of diagram.states) {
    const usual = isFinal || start !== undefined ? grey : WELL_KNOWN.get(name.toLowerCase());
    if (usual) give(name, usual);
  }

  // Each state that is left gets the spare colour that has been used least.
  const rarer = (a: string, b: string) => ((uses.get(b) ?? 0) < (uses.get(a) ?? 0) ? b : a);
  for (const { name } of diagram.states) if (!colours.has(name)) give(name, SPARE.reduce(rarer));

  const finals = new Set(diagram.states.filter(({ isFinal }) => isFinal).map(({ name }) => name));
  return { diagram, colours, finals };
}

/** What the field `colours` gives: one colour, or one for each state. */
function ownColour(agent: Agent, state: string): string | undefined {
  const given = agent.get("colours");
  const colour = typeof given === "object" ? (given as Record<string, unknown>)[state] : given;
  if (typeof colour !== "string") return undefined;
  return /^#[0-9a-f]{6}$/i.test(colour) ? colour : BY_NAME.get(colour.toLowerCase());
}

/** It is good until the world's scripts change. */
export class Palette {
  readonly #schemes = new Map<string, Scheme>();

  constructor(private readonly world: World) {}

  scheme(behaviour: string): Scheme {
    const scheme = this.#schemes.get(behaviour) ?? makeScheme(this.world.diagram(behaviour));
    this.#schemes.set(behaviour, scheme);
    return scheme;
  }

  isFinished({ behaviour, state }: Agent): boolean {
    return behaviour !== undefined && this.scheme(behaviour).finals.has(state ?? "");
  }

  colour(agent: Agent, state = agent.state ?? ""): string {
    const own = ownColour(agent, state);
    if (own) return own;

    const { behaviour, tag } = agent;
    if (tag === "Player" && !this.isFinished(agent)) return white;
    return (behaviour && this.scheme(behaviour).colours.get(state)) || green;
  }
}

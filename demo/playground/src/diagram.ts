// The state diagram: a row for each state, with the ways down on the right and the ways up on the left.
import type { Diagram, StateView } from "skulk";
import { coloured, svg } from "./dom.js";

// In pixels.
const [ROW, BOX_HEIGHT, BOX_WIDTH, INDENT] = [30, 24, 132, 12];
const [LANE, FIRST_LANE, BEND, ARROW] = [7, 14, 5, 5];

// An arrow arrives this far to one side of a box's middle, and leaves as far to the other.
const PORT = 4;

const SMALLEST_SCALE = 0.75;

// A script may have thousands.
const MOST_ROWS = 60;
const MOST_LETTERS = 14;

interface Way {
  from: number;
  to: number;
  labels: string[];
  lane: number;
}

/** One for each pair of states that has an edge. The shorter ones get the inner lanes. */
function findWays({ edges }: Diagram, states: StateView[]): Way[] {
  const rowOf = (name: string | undefined) => states.findIndex((state) => state.name === name);
  const byEnds = new Map<string, Way>();
  for (const edge of edges) {
    const [from, to] = [rowOf(edge.from), rowOf(edge.to)];
    if (from < 0 || to < 0 || from === to) continue;

    const way = byEnds.get(`${from} ${to}`) ?? { from, to, labels: [], lane: 0 };
    byEnds.set(`${from} ${to}`, way);
    way.labels.push(edge.label);
  }

  const ways = [...byEnds.values()].sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  ways.forEach((way, i) => {
    const taken = new Set(
      ways
        .slice(0, i)
        .filter((other) => cross(way, other))
        .map(({ lane }) => lane),
    );
    while (taken.has(way.lane)) way.lane++;
  });
  return ways;
}

/** Two ways on one side may share a lane if they lead to one state, or do not pass each other. */
function cross(a: Way, b: Way): boolean {
  if (a.to > a.from !== b.to > b.from || a.to === b.to) return false;
  return Math.min(a.from, a.to) < Math.max(b.from, b.to) && Math.min(b.from, b.to) < Math.max(a.from, a.to);
}

function leftOf(state: StateView | undefined): number {
  return INDENT * Math.min(3, Math.max(0, (state?.depth ?? 0) - 1));
}

function drawWay(way: Way, states: StateView[]): SVGElement {
  // Down and to the right are both 1.
  const side = way.to > way.from ? 1 : -1;
  const edgeOf = (row: number) => (side > 0 ? BOX_WIDTH : leftOf(states[row]));
  const x = (side > 0 ? BOX_WIDTH : 0) + side * (FIRST_LANE + LANE * way.lane);
  const start = way.from * ROW + BOX_HEIGHT / 2 + side * PORT;
  const end = way.to * ROW + BOX_HEIGHT / 2 - side * PORT;

  const [bend, tip] = [side * BEND, edgeOf(way.to)];
  const d = `M${edgeOf(way.from)} ${start}H${x - bend}q${bend} 0 ${bend} ${bend}V${end - bend}q0 ${bend} ${-bend} ${bend}H${tip + side * ARROW}`;
  const points = `${tip + side},${end} ${tip + side * (ARROW + 2)},${end - 3.5} ${tip + side * (ARROW + 2)},${end + 3.5}`;
  return svg(
    "g",
    { class: "edge" },
    svg("title", {}, way.labels.join("\n")),
    svg("path", { d }),
    svg("polygon", { points }),
  );
}

/** A way from every state has no arrow. Its label stands in the box that it leads to, if there is room. */
function labelFromAnywhere({ edges }: Diagram, state: StateView): string {
  const label = edges.find(({ from, to }) => from === undefined && to === state.name)?.label ?? "";
  return label.length + state.name.length <= MOST_LETTERS + 1 ? label : "";
}

function drawState(state: StateView, row: number, colour: string, anywhere: string): SVGElement {
  const [x, y, middle] = [leftOf(state), row * ROW, row * ROW + BOX_HEIGHT / 2];
  const isParent = state.start !== undefined;
  const name = state.name.length > MOST_LETTERS ? `${state.name.slice(0, MOST_LETTERS - 1)}…` : state.name;

  return svg(
    "g",
    { class: "state", role: "button", tabindex: 0, "aria-label": state.name, ...coloured(colour) },
    svg("rect", { x, y, width: BOX_WIDTH - x, height: BOX_HEIGHT, rx: state.isFinal ? BOX_HEIGHT / 2 : 5 }),
    isParent ? "" : svg("circle", { cx: x + 12, cy: middle, r: 3.5 }),
    svg("text", { x: x + (isParent ? 9 : 22), y: middle }, name),
    svg("text", { class: "anywhere", x: BOX_WIDTH - 9, y: middle }, anywhere),
  );
}

export class DiagramView {
  readonly #states: StateView[];
  readonly #boxes: SVGElement[];
  readonly #arrows: { from: number; element: SVGElement }[];

  constructor(
    private readonly root: SVGElement,
    readonly diagram: Diagram,
    colourOf: (state: string) => string,
    go: (state: string) => void,
  ) {
    // The root is a state to show only if it has no others.
    const states = diagram.states.slice(diagram.states.length > 1 ? 1 : 0, MOST_ROWS);
    const ways = findWays(diagram, states);
    this.#states = states;
    this.#arrows = ways.map((way) => ({ from: way.from, element: drawWay(way, states) }));

    this.#boxes = states.map((state, row) => {
      const box = drawState(state, row, colourOf(state.name), labelFromAnywhere(diagram, state));
      box.addEventListener("click", () => go(state.name));
      box.addEventListener("keydown", (event) => event.key === "Enter" && go(state.name));
      return box;
    });

    const margin = FIRST_LANE + LANE * Math.max(0, ...ways.map(({ lane }) => lane)) + 2;
    const [width, height] = [BOX_WIDTH + 2 * margin, states.length * ROW];
    root.setAttribute("viewBox", `${-margin} -2 ${width} ${height}`);
    root.setAttribute("width", String(width));
    root.style.minHeight = `${SMALLEST_SCALE * height}px`;
    root.replaceChildren(...this.#arrows.map(({ element }) => element), ...this.#boxes);
  }

  /** Lights the state, those around it, and the ways out of them. */
  show(current: string | undefined): void {
    const active = new Set<string | undefined>();
    for (
      let name = current;
      name && !active.has(name);
      name = this.#states.find((state) => state.name === name)?.parent
    )
      active.add(name);

    this.#states.forEach(({ name }, row) => {
      this.#boxes[row]?.classList.toggle("current", name === current);
      this.#boxes[row]?.classList.toggle("outer", name !== current && active.has(name));
    });
    for (const { from, element } of this.#arrows) {
      const isLive = active.has(this.#states[from]?.name);
      element.classList.toggle("live", isLive);

      // It goes over those that share its lane.
      if (isLive) this.root.insertBefore(element, this.#boxes[0] ?? null);
    }
  }
}

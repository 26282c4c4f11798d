// The level's floors, pits, areas and walls.
import type { Figure, Part, World } from "skulk";
import type { Place } from "./cast.js";
import type { Pen } from "./pen.js";

const FILLS: Partial<Record<Part, string>> = {
  floor: "#2b3242",
  area: "#3b4438",
  pit: "#14293f",
  obstacle: "#6b5238",
};

// The grid on the floor has its lines at least this many pixels apart.
const LEAST_GRID_PIXELS = 12;

export function addFigure(path: Path2D, { points }: Figure): void {
  points.forEach(({ x, y }, i) => (i === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
}

/** The middle of the largest triangle of each name. */
function placeNames(areas: Figure[]): Map<string, Place> {
  const largest = new Map<string, Place & { size: number }>();
  for (const { name, points } of areas) {
    const [a, b, c] = points;
    if (!name || !a || !b || !c) continue;

    const size = Math.abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    if (size > (largest.get(name)?.size ?? 0))
      largest.set(name, { x: (a.x + b.x + c.x) / 3, y: (a.y + b.y + c.y) / 3, size });
  }
  return largest;
}

/** It is good for one `levelVersion`. */
export class Scenery {
  readonly version: bigint;
  readonly #paths = new Map<Part, Path2D>();
  readonly #names: Map<string, Place>;

  constructor(world: World) {
    this.version = world.levelVersion;
    const figures = world.draw({ parts: ["floor", "area", "pit", "obstacle", "mesh", "wall", "link"] });
    for (const figure of figures) addFigure(this.#pathOf(figure.part), figure);
    this.#names = placeNames(figures.filter(({ part }) => part === "area"));
  }

  #pathOf(part: Part): Path2D {
    const path = this.#paths.get(part) ?? new Path2D();
    this.#paths.set(part, path);
    return path;
  }

  paint(pen: Pen, showsMesh: boolean): void {
    for (const [part, fillStyle] of Object.entries(FILLS)) {
      pen.inLevel({ fillStyle }, (context) => context.fill(this.#pathOf(part as Part)));
    }

    if (showsMesh)
      pen.inLevel({ strokeStyle: "#4fd0d050" }, (context) => context.stroke(this.#pathOf("mesh")));
    else paintGrid(pen);
    pen.inLevel({ strokeStyle: "#66738f", lineWidth: 1.6 }, (context) =>
      context.stroke(this.#pathOf("wall")),
    );
    pen.inLevel({ strokeStyle: "#b48ef0", lineWidth: 1.6 }, (context) =>
      context.stroke(this.#pathOf("link")),
    );

    for (const [name, place] of this.#names) pen.text(pen.camera.toScreen(place), name, "#a0aabe80");
  }
}

function paintGrid({ camera, context }: Pen): void {
  const spacing = camera.scale * 2 ** Math.ceil(Math.log2(LEAST_GRID_PIXELS / camera.scale));
  const origin = camera.toScreen({ x: 0, y: 0 });

  // It shows only where there is floor.
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = "#12151c20";
  for (let x = origin.x % spacing; x < camera.width; x += spacing)
    context.fillRect(x - 0.5, 0, 1, camera.height);
  for (let y = origin.y % spacing; y < camera.height; y += spacing)
    context.fillRect(0, y - 0.5, camera.width, 1);
  context.globalCompositeOperation = "source-over";
}

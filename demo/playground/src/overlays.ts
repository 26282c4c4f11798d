// What agents sense and mean to do: their rings, their cones of sight, their paths, and their scripts' sketches.
import type { Agent, Figure, Part } from "skulk";
import type { Look } from "./cast.js";
import type { Game } from "./game.js";
import { COLOURS } from "./palette.js";
import type { Pen } from "./pen.js";
import { addFigure } from "./scenery.js";

export const SENSE_PARTS: Part[] = ["sight", "awareness", "memory", "noise"];
export const PATH_PARTS: Part[] = ["path", "slot", "queue", "point"];
export const SKETCH_PARTS: Part[] = ["sketch", "text"];

// A ring's label tries these directions in turn, in degrees clockwise from the right.
const LABEL_ANGLES = [-90, 90, -45, -135, 45, 135, 0, 180, -22, -158, 22, 158];

// A ring that is larger than this many pixels is out of view, and would take long to cut into dashes.
const LARGEST_RING = 5000;

function styleOf(game: Game, { part, agent, colour }: Figure, chosen: Agent | undefined): [string, number] {
  const own = game.cast.lookOf(agent)?.colour ?? COLOURS.grey;
  if (part === "sight") return [own + (agent === chosen ? "24" : "0b"), 0];
  if (part === "path") return agent === chosen ? [own, 2] : [`${own}60`, 1.2];
  return [colour, part === "awareness" ? 2 : 1.2];
}

/** Figures that look alike are joined, so that a fan of triangles shows no seams. */
export function paintFigures(pen: Pen, game: Game, figures: Figure[], chosen: Agent | undefined): void {
  const groups = new Map<string, { path: Path2D; colour: string; lineWidth: number }>();
  for (const figure of figures) {
    const [start] = figure.points;
    if (figure.part === "text" && start) {
      const { x, y } = pen.camera.toScreen(start);
      pen.label(figure.name ?? "", figure.colour, (_, half) =>
        [2, 4, 6].map((row) => ({ x, y: y - row * (half + 1) })),
      );
      continue;
    }

    const [colour, lineWidth] = styleOf(game, figure, chosen);
    const key = `${figure.part} ${colour} ${lineWidth}`;
    const group = groups.get(key) ?? { path: new Path2D(), colour, lineWidth };
    groups.set(key, group);
    addFigure(group.path, figure);
  }

  for (const { path, colour, lineWidth } of groups.values()) {
    pen.inLevel({ fillStyle: colour, strokeStyle: colour, lineWidth }, (context) =>
      lineWidth > 0 ? context.stroke(path) : context.fill(path),
    );
  }
}

/** Each live range is a ring in the colour of the state that it leads to. Gives a function that labels them. */
export function paintRings(pen: Pen, game: Game, look: Look, isChosen: boolean): () => void {
  const centre = pen.camera.toScreen(look);
  const rings = look.agent.inspect().ranges.flatMap((range) => {
    const pixels = range.radius * pen.camera.scale;
    const colour = range.go ? game.palette.colour(look.agent, range.go) : COLOURS.white;
    return pixels > 0 && pixels < LARGEST_RING ? [{ ...range, pixels, colour }] : [];
  });

  for (const { kind, pixels, colour } of rings) {
    if (isChosen && kind !== "beyond" && kind !== "sees") pen.disc(centre, pixels, `${colour}0c`);
    pen.ring(
      centre,
      pixels,
      colour + (isChosen ? "c0" : "20"),
      isChosen ? 1.4 : 1,
      kind === "beyond" ? [9, 8] : [],
    );
  }

  return () => {
    for (const { kind, field, radius, go, pixels, colour } of rings) {
      const text = `${field ?? kind} ${Number(radius.toPrecision(3))}${go ? ` → ${go}` : ""}`;
      pen.label(text, colour, (halfWidth, halfHeight) =>
        LABEL_ANGLES.map((degrees) => (degrees * Math.PI) / 180).map((angle) => ({
          x: centre.x + Math.cos(angle) * (pixels + halfWidth),
          y: centre.y + Math.sin(angle) * (pixels + halfHeight + 2),
        })),
      );
    }
  };
}

// Makes a skulk_level from its description: shapes, a file, or triangles.
import * as C from "./api.js";
import type { Hooks } from "./callbacks.js";
import * as check from "./check.js";
import { invalid } from "./errors.js";
import { bytesOf, type FileContents, type FileSource } from "./files.js";
import type { Address } from "./memory.js";
import type { Runtime } from "./runtime.js";
import { type Area, type Link, newArea, newLink, newShape, type Shape, writeBox } from "./shapes.js";
import type { Point, Space } from "./vector.js";

/** A file's name, the bytes of a baked level, or a description. */
export type Level = string | Uint8Array | ArrayBuffer | LevelDescription;

/** Shapes, which may lie on top of a `file` or of `triangles`. */
export interface LevelDescription {
  floors?: readonly Shape[];
  walls?: readonly Shape[];
  pits?: readonly Shape[];
  areas?: readonly Area[];
  links?: readonly Link[];
  /** A row for each y from 0, with a letter for each cell: "." floor, "#" wall, "o" pit. */
  grid?: readonly string[];
  /** The room that edits may fill. With it, a level needs no floor. */
  bounds?: Shape;
  /** The axis of height: z by default, but y for 3D geometry. */
  up?: "y" | "z";

  /** Its extension names the format: .tmj, .json, .tmx, .ldtk, .map, .mesh, .skulk; with the baker .glb, .gltf, .obj. */
  file?: string;
  /** The contents of `file`, or its parsed JSON. Without this, it is looked for among the world's `files`. */
  data?: FileContents | object;
  /** For the baker: points, or their x, y, z in one flat list. Without `indices`, three make a triangle. */
  triangles?: readonly Point[] | ArrayLike<number>;
  indices?: ArrayLike<number>;

  wallLayers?: readonly string[];
  /** Layers, entities, nodes or objects to leave out. */
  ignoreLayers?: readonly string[];
  /** The one level or world of an LDtk project, or the scene of a glTF file, to read. */
  part?: string;
  areasByMaterial?: Record<string, { name?: string; cost?: number | false }>;
  /** Ledges up to this high get links named "drop". */
  maxDrop?: number;
  /** Gaps up to this wide get links named "jump". */
  maxJump?: number;
  /** The least headroom to keep. Each body's `height` then decides where it fits. */
  lowestAgent?: number;
  /** Only the floor in this box is baked, right up to its sides. */
  clip?: Shape;
  cellSize?: number;
  agentHeight?: number;
  maxClimb?: number;
  maxSlope?: number;

  /** Gets the share of a long bake that is done, from 0 to 1. */
  onProgress?: (done: number) => void;
  /** Gets what the reader has to say about the file, a line at a time. */
  onNote?: (message: string, kind: "warning" | "detail") => void;
}

/** @internal What a level is read for. */
export interface LevelSetting {
  runtime: Runtime;
  files: FileSource;
  edition: number;
  /** The axis of a level that names none. */
  up?: "y" | "z";
}

const NUMBER_OPTIONS = {
  cellSize: "cell_size",
  agentHeight: "agent_height",
  maxClimb: "max_climb",
  maxSlope: "max_slope",
  maxDrop: "max_drop",
  maxJump: "max_jump",
  lowestAgent: "lowest_agent",
} as const;

// prettier-ignore
const KEYS = [
  "floors", "walls", "pits", "areas", "links", "grid", "bounds", "up", "file", "data", "triangles", "indices",
  "wallLayers", "ignoreLayers", "part", "areasByMaterial", "clip", "onProgress", "onNote",
  ...Object.keys(NUMBER_OPTIONS),
];

// In the orders of skulk_up and skulk_cell.
const AXES = ["z", "y"];
const CELL_LETTERS = "#.o";

// The level's start: from a file, from triangles, or empty.

function writeMaterials({ memory }: Runtime, out: C.skulk_read_options, materials: unknown): void {
  const byName = check.object(materials, '"areasByMaterial"');
  const names = Object.keys(byName).sort();

  out.material_count = names.length;
  out.areas_by_material = memory.newArray(C.skulk_material_area, names, (area, material) => {
    const what = `areasByMaterial.${material}`;
    const { name, cost } = check.options(byName[material], what, ["name", "cost"]);
    area.material = check.text(material, "a material");
    area.name = check.optional(check.text, name, `${what}.name`);
    area.cost = check.optional(check.cost, cost, `${what}.cost`) ?? 1;
  });
}

function newNames({ memory }: Runtime, names: unknown, key: string): [Address, number] {
  if (names == null) return [0, 0];
  const texts = check.list(names, `"${key}"`).map((name) => check.text(name, `a name in "${key}"`));
  return [memory.newTexts(texts), texts.length];
}

function newReadOptions({ runtime, edition }: LevelSetting, given: check.Unchecked): C.skulk_read_options {
  const { api, memory } = runtime;
  const out = memory.newStruct(C.skulk_read_options);
  api.skulk_read_options_init_sized(out.address, C.skulk_read_options.SIZE);
  out.files.read = api.address_of_read_file();
  out.progress = api.address_of_progress();
  out.note = api.address_of_note();
  out.edition = edition;

  if (given.up != null) out.up = out.flat_up = check.choice(given.up, '"up"', AXES);
  [out.wall_layers, out.wall_layer_count] = newNames(runtime, given.wallLayers, "wallLayers");
  [out.ignore_layers, out.ignore_layer_count] = newNames(runtime, given.ignoreLayers, "ignoreLayers");
  out.part = check.optional(check.text, given.part, '"part"');
  if (given.areasByMaterial != null) writeMaterials(runtime, out, given.areasByMaterial);
  for (const [key, member] of Object.entries(NUMBER_OPTIONS)) {
    out[member] = check.optional(check.size, given[key], `"${key}"`) ?? out[member];
  }

  out.has_clip = given.clip != null;
  if (out.has_clip) writeBox(spaceOf(runtime, out.up), out.clip_low, out.clip_high, given.clip, '"clip"');
  return out;
}

function spaceOf(runtime: Runtime, up: C.skulk_up): Space {
  return { runtime, isYUp: up === C.skulk_up.UP_Y };
}

function newVertices(space: Space, triangles: unknown): [Address, number] {
  if (!check.isList(triangles) || typeof triangles[0] !== "number") {
    const { points, count } = newShape(space, triangles, '"triangles"');
    return [points, count];
  }

  if (triangles.length % 3 !== 0)
    throw invalid(`"triangles" has ${triangles.length} numbers; expected three for each point`);
  const numbers = Float64Array.from(triangles, (number) => check.number(number, 'a number in "triangles"'));
  return [space.runtime.memory.newBytes(new Uint8Array(numbers.buffer)), triangles.length / 3];
}

function newFaces(space: Space, { triangles, indices }: check.Unchecked): C.skulk_faces {
  const { memory } = space.runtime;
  const faces = memory.newStruct(C.skulk_faces);
  [faces.vertices, faces.vertex_count] = newVertices(space, triangles);

  if (indices != null && !check.isList(indices)) check.refuse('"indices"', indices, "an array");
  const corners = indices
    ? Uint32Array.from(indices, (index) => check.whole(index, "an index", 0, faces.vertex_count - 1))
    : Uint32Array.from({ length: faces.vertex_count }, (_, i) => i);
  if (corners.length % 3 !== 0)
    throw invalid(`the triangles have ${corners.length} corners; expected three for each`);

  faces.indices = memory.newBytes(new Uint8Array(corners.buffer));
  faces.face_count = corners.length / 3;
  return faces;
}

function startLevel(
  setting: LevelSetting,
  given: check.Unchecked,
  out: Address,
  error: Address,
): C.skulk_status {
  const { api, memory } = setting.runtime;
  const options = newReadOptions(setting, given);

  if (given.file != null || given.data != null) {
    const name = memory.newText(check.text(given.file, "the level's file"));
    if (given.data == null) return api.skulk_level_read(name, options.address, out, error);

    const data = bytesOf(
      check.isPlain(given.data) ? JSON.stringify(given.data) : given.data,
      "the level's data",
    );
    return api.skulk_level_read_memory(name, memory.newBytes(data), data.length, options.address, out, error);
  }

  if (given.triangles != null) {
    const faces = newFaces(spaceOf(setting.runtime, options.up), given);
    return api.skulk_level_read_geometry(faces.address, options.address, out, error);
  }

  const empty = memory.newStruct(C.skulk_level_options);
  api.skulk_level_options_init(empty.address);
  empty.up = options.flat_up;
  if (given.maxClimb != null) empty.max_climb = options.max_climb;
  return api.skulk_level_create(empty.address, out, error);
}

// Its shapes.

function newGrid({ memory }: Runtime, rows: unknown): C.skulk_grid {
  const texts = check.list(rows, '"grid"').map((row, y) => check.text(row, `grid[${y}]`));
  const grid = memory.newStruct(C.skulk_grid);
  grid.width = texts[0]?.length ?? 0;
  grid.depth = texts.length;
  grid.cell_width = grid.cell_depth = 1;
  grid.cells = memory.newBlock(grid.width * grid.depth);

  texts.forEach((row, y) => {
    if (row.length !== grid.width)
      throw invalid(`grid[${y}] has ${row.length} cells, and grid[0] has ${grid.width}`);
    for (let x = 0; x < row.length; x++) {
      const cell = CELL_LETTERS.indexOf(row.charAt(x));
      if (cell < 0) check.refuse(`grid[${y}][${x}]`, row[x], '"." (floor), "#" (wall) or "o" (pit)');
      memory.bytes[grid.cells + y * row.length + x] = cell;
    }
  });
  return grid;
}

// The order is that of the Lua host, so that both make the same level.
function addShapes(runtime: Runtime, level: Address, given: check.Unchecked): void {
  const { api, memory } = runtime;
  const space = spaceOf(runtime, api.skulk_level_up(level));

  if (given.bounds != null) {
    const [low, high] = [memory.newStruct(C.skulk_vec), memory.newStruct(C.skulk_vec)];
    writeBox(space, low, high, given.bounds, '"bounds"');
    runtime.attempt(
      (error) => api.skulk_level_set_bounds(level, low.address, high.address, error),
      "bounds: ",
    );
  }
  if (given.grid != null) {
    runtime.attempt(
      (error) => api.skulk_level_add_grid(level, newGrid(runtime, given.grid).address, error),
      "grid: ",
    );
  }

  function addEach(key: string, add: (item: unknown, what: string, error: Address) => C.skulk_status): void {
    check.list(given[key] ?? [], `"${key}"`).forEach((item, i) => {
      runtime.attempt((error) => add(item, `${key}[${i}]`, error), `${key}[${i}]: `);
    });
  }
  addEach("floors", (item, what, error) =>
    api.skulk_level_add_floor(level, newShape(space, item, what).address, error),
  );
  addEach("walls", (item, what, error) =>
    api.skulk_level_add_wall(level, newShape(space, item, what).address, error),
  );
  addEach("pits", (item, what, error) =>
    api.skulk_level_add_pit(level, newShape(space, item, what).address, error),
  );
  addEach("areas", (item, what, error) =>
    api.skulk_level_add_area(level, ...newArea(space, item, what), error),
  );
  addEach("links", (item, what, error) =>
    api.skulk_level_add_link(level, newLink(space, item, what).address, error),
  );
}

function descriptionOf(level: unknown): check.Unchecked {
  if (typeof level === "string") return { file: level };
  if (check.isBytes(level)) return { file: "level.skulk", data: level };
  if (level == null) check.refuse('"level"', level, "a file's name, or an object with floors");
  return check.options(level, "the level", KEYS);
}

function hooksOf(files: FileSource, given: check.Unchecked): Hooks {
  const progress = check.optional(check.callback, given.onProgress, '"onProgress"');
  const note = check.optional(check.callback, given.onNote, '"onNote"');
  return {
    files,
    progress: (done) => progress?.(done),
    note: (kind, message) => note?.(message, kind === C.skulk_note_kind.NOTE_WARNING ? "warning" : "detail"),
  };
}

/** @internal Makes the level, hands it to `use`, and destroys it. */
export function withLevel<T>(setting: LevelSetting, level: unknown, use: (level: Address) => T): T {
  const { runtime } = setting;
  const description = descriptionOf(level);
  const given = { ...description, up: description.up ?? setting.up };

  let made: Address = 0;
  try {
    runtime.call(hooksOf(setting.files, given), () => {
      const out = runtime.memory.newResult();
      runtime.attempt((error) => startLevel(setting, given, out, error));
      made = runtime.memory.addressAt(out);
      addShapes(runtime, made, given);
    });
    return use(made);
  } finally {
    if (!runtime.hasCrashed) runtime.api.skulk_level_destroy(made);
  }
}

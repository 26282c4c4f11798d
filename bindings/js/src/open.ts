// Makes worlds: from a description, or from a scene's file.
import * as C from "./api.js";
import type { Hooks } from "./callbacks.js";
import * as check from "./check.js";
import { Context, Holdings } from "./context.js";
import { type Files, sourceOf, sourceWithin } from "./files.js";
import { Host, type HostFunction, type HostMethod } from "./host.js";
import { type Level, withLevel } from "./level.js";
import type { Address } from "./memory.js";
import { Piece } from "./piece.js";
import { NO_HOOKS, type Runtime } from "./runtime.js";
import { openScripts, SCRIPT_KEYS, type ScriptOptions } from "./scripts.js";
import type { Spawn } from "./spawn.js";
import type { Vector } from "./vector.js";
import type { World } from "./world.js";

/** What the game gives to a world and to its scripts. */
export interface HostOptions {
  /** Levels, tilesets, scenes and scripts, by path. In Node, the default is the disk. */
  files?: Files;
  /** What scripts call as `skulk.host.name(...)`. */
  host?: Record<string, HostFunction>;
  /** The methods of the game's own objects, by type. */
  types?: Record<string, Record<string, HostMethod>>;
  /** Gives a piece that a save names. */
  pieces?: (name: string) => Level | Piece | undefined;
  /** Equal seeds and equal input give equal runs. */
  seed?: number | bigint;
  /** 2 by default; but that of a scene's file is its own. */
  edition?: 1 | 2;
}

export interface WorldOptions extends HostOptions, ScriptOptions {
  level: Level;
  /** They are spawned after the level's own, which come only if there are `scripts`. */
  agents?: readonly Spawn[];
  /** The game's own ray cast, from eye to eye: true if nothing is between. It must not call the world. */
  sight?: (from: Vector, to: Vector) => boolean;
}

/** These take the place of the scene's own. */
export interface SceneOptions extends HostOptions, Pick<ScriptOptions, "watch" | "keepTracks"> {}

type Unchecked<Options> = { [Key in keyof Options]?: unknown };

/** @internal */
export const LATEST_EDITION = 2;

const HOST_KEYS = ["files", "host", "types", "pieces", "seed", "edition"] as const;

function checkEdition(edition: unknown): number {
  return check.choice(edition, '"edition"', [1, 2]) + 1;
}

function addPieceSource(context: Context, pieces: unknown): void {
  const find = check.callback(pieces, '"pieces"');

  // This keeps the piece from the collector while the library takes it.
  let last: Piece | undefined;
  context.hooks.findPiece = (name) => {
    const level = find(name);
    last =
      level instanceof Piece
        ? level
        : level == null
          ? undefined
          : new Piece(context.levelSetting, level, name);
    return last?.addressIn(context.runtime) ?? 0;
  };
  context.run((api, world) => api.skulk_world_set_piece_source(world, api.address_of_find_piece(), 0));
}

function connectHost(context: Context, given: Unchecked<HostOptions>): void {
  const host = new Host(context);
  context.hooks.callHost = (call) => host.answer(call);
  host.addFunctions(given.host);
  host.addTypes(given.types);

  if (given.pieces != null) addPieceSource(context, given.pieces);
  context.run((api) => api.skulk_scripts_set_stamps(context.holdings.scripts, api.address_of_stamp_file()));
}

/** Finishes a new world, or closes it if that fails. */
function complete(context: Context, finish: () => void): World {
  try {
    finish();
    return context.world;
  } catch (error) {
    context.close();
    throw error;
  }
}

function createWorld(
  runtime: Runtime,
  level: Address,
  edition: number,
  given: Unchecked<WorldOptions>,
): Address {
  const { api, memory } = runtime;
  return runtime.call(NO_HOOKS, () => {
    const options = memory.newStruct(C.skulk_world_options);
    api.skulk_world_options_init_sized(options.address, C.skulk_world_options.SIZE);
    options.edition = edition;
    options.seed = check.serial(given.seed ?? 0, '"seed"');
    if (given.sight != null) options.sight = api.address_of_sight();

    const out = memory.newResult();
    runtime.attempt((error) => api.skulk_world_create(level, options.address, out, error));
    return memory.addressAt(out);
  });
}

/** @internal */
export function openWorld(runtime: Runtime, options: unknown): World {
  const given = check.options(options, "the world", [
    "level",
    "agents",
    "sight",
    ...SCRIPT_KEYS,
    ...HOST_KEYS,
  ]);
  const edition = checkEdition(given.edition ?? LATEST_EDITION);
  const sight = check.optional(check.callback, given.sight, '"sight"');
  const files = sourceOf(given.files);

  return withLevel({ runtime, files, edition }, given.level, (level) => {
    const holdings = new Holdings(runtime.api, createWorld(runtime, level, edition, given), 0);
    const context = new Context(runtime, holdings, { files }, files);
    if (sight) context.hooks.sight = (from, to) => Boolean(sight(context.vector(from), context.vector(to)));

    // The level's own agents may need the host's functions, so those come first.
    return complete(context, () => {
      openScripts(context, given);
      connectHost(context, given);

      // Without scripts, a level's own enemies could not run. Whoever opens it so wants only its paths.
      if (given.scripts != null) context.run((api, world) => api.skulk_world_populate(world, level));
      for (const spawn of check.list(given.agents ?? [], '"agents"')) context.world.spawn(spawn as Spawn);
    });
  });
}

function openSceneFile(
  runtime: Runtime,
  hooks: Hooks,
  path: string,
  given: Unchecked<SceneOptions>,
): Address {
  const { api, memory } = runtime;
  return runtime.call(hooks, () => {
    const options = memory.newStruct(C.skulk_scene_options);
    api.skulk_scene_options_init_sized(options.address, C.skulk_scene_options.SIZE);
    options.files.read = api.address_of_read_file();
    options.threads = 1;
    options.level_only = true;

    options.has_seed = given.seed != null;
    options.seed = check.serial(given.seed ?? 0, '"seed"');
    if (given.edition != null) options.edition = checkEdition(given.edition);
    if (given.watch != null) options.watch = Number(check.boolean(given.watch, '"watch"'));
    if (given.keepTracks != null)
      options.keep_tracks = Number(check.boolean(given.keepTracks, '"keepTracks"'));

    const out = memory.newResult();
    runtime.attempt((error) => api.skulk_scene_open(memory.newText(path), options.address, out, error));
    return memory.addressAt(out);
  });
}

/** @internal */
export function openScene(runtime: Runtime, path: string, options: unknown): World {
  const given = check.options(options, "the scene's options", ["watch", "keepTracks", ...HOST_KEYS]);
  const files = sourceOf(given.files);
  const hooks = { files };
  const scene = openSceneFile(runtime, hooks, check.text(path, "the scene's file"), given);

  const holdings = new Holdings(runtime.api, runtime.api.skulk_scene_world(scene), scene);
  holdings.scripts = runtime.api.skulk_scene_scripts(scene);
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const context = new Context(runtime, holdings, hooks, sourceWithin(files, folder));

  return complete(context, () => {
    connectHost(context, given);
    context.call((api, world) => {
      context.check(api.skulk_world_populate(world, api.skulk_scene_level(scene)));
      for (let i = 0; i < api.skulk_scene_spawn_count(scene); i++) {
        context.check(api.skulk_agent_spawn(world, api.skulk_scene_spawn(scene, i), 0));
      }
    });
  });
}

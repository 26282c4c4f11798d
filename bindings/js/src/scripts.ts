// Opens a world's scripts, and gives them their text.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";

/** The Lua of behaviours and modules, by name: `{ zombie: text }`. */
export type Sources = Record<string, string>;

export interface ScriptOptions {
  /** The scripts' text; or the name of their folder, among `files` or on Node's disk. */
  scripts?: Sources | string;
  /** Steps reload changed files unasked. */
  watch?: boolean;
  /** Tracks outlive reloads and saves. The default is true in edition 2. */
  keepTracks?: boolean;
  /** Gives scripts `debug`, `os` and bytecode, and with them the power to stop the module. */
  trusted?: boolean;
  /** Bytes, for all of the world's Lua, which never gets more than 1 GiB. */
  memoryLimit?: number;
  /** Lua instructions that one agent may run in a step before it is faulted. */
  agentBudget?: number;
  /** The same for all agents together; the rest then wait for the next step. */
  stepBudget?: number;
}

/** @internal */
export const SCRIPT_KEYS = [
  "scripts",
  "watch",
  "keepTracks",
  "trusted",
  "memoryLimit",
  "agentBudget",
  "stepBudget",
] as const;

// Where addresses have 32 bits, the library allows no more.
const MOST_LUA_BYTES = 2 ** 30 - 1;

/** @internal */
export function addSources(context: Context, sources: unknown): void {
  const checked = Object.entries(check.object(sources, '"scripts"')).map(([name, text]) => {
    if (name.endsWith(".lua")) check.refuse('a name in "scripts"', name, 'one without ".lua"');
    return [check.text(name, 'a name in "scripts"'), check.text(text, `scripts.${name}`)];
  });

  const { memory, holdings } = context;
  for (const [name, text] of checked) {
    context.run((api) =>
      api.skulk_scripts_add_source(holdings.scripts, memory.newText(name), memory.newText(text)),
    );
  }
}

/** @internal */
export function openScripts(context: Context, given: { [Key in keyof ScriptOptions]?: unknown }): void {
  const { memory, holdings } = context;
  const folder = typeof given.scripts === "string" ? check.text(given.scripts, '"scripts"') : undefined;

  context.call((api, world) => {
    const options = memory.newStruct(C.skulk_scripts_options);
    api.skulk_scripts_options_init_sized(options.address, C.skulk_scripts_options.SIZE);
    options.files.read = api.address_of_read_file();
    options.watch = check.optional(check.boolean, given.watch, '"watch"') ?? false;
    options.trusted = check.optional(check.boolean, given.trusted, '"trusted"') ?? false;
    if (given.keepTracks != null)
      options.keep_tracks = Number(check.boolean(given.keepTracks, '"keepTracks"'));
    const memoryLimit = check.whole(given.memoryLimit ?? options.memory_limit, '"memoryLimit"');
    options.memory_limit = Math.min(memoryLimit, MOST_LUA_BYTES);
    if (given.agentBudget != null) options.agent_budget = check.serial(given.agentBudget, '"agentBudget"');
    if (given.stepBudget != null) options.step_budget = check.serial(given.stepBudget, '"stepBudget"');

    const out = memory.newResult();
    context.check(api.skulk_scripts_open(world, memory.newText(folder), options.address, out));
    holdings.scripts = memory.addressAt(out);
  });

  if (folder === undefined) addSources(context, given.scripts ?? {});
}

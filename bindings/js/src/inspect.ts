// What an inspector shows of an agent, and of a behaviour.
import * as C from "./api.js";
import type { Context } from "./context.js";
import type { Address, Struct, StructClass } from "./memory.js";
import { readValue } from "./values.js";

export interface FieldView {
  name: string;
  value: unknown;
  origin: "own" | "spawn" | "params" | "default";
}

export interface TrackView {
  /** The state that it belongs to. */
  state: string;
  /** "file:line", or "". */
  where: string;
  /** What it waits for, such as `0.4 s` or `follow #1`. */
  what: string;
  /** How many races it is inside. */
  depth: number;
}

export interface RangeView {
  kind: "near" | "sees" | "within" | "beyond" | "reaches";
  radius: number;
  /** The field that the radius comes from. */
  field: string | undefined;
  /** The rule's state; undefined for a track's wait. */
  go: string | undefined;
}

export interface SenseView {
  name: string;
  sight: number;
  fov: number;
  /** Of the one that it is most aware of, or 0. */
  awareness: number;
}

export interface AgentView {
  fields: FieldView[];
  tracks: TrackView[];
  ranges: RangeView[];
  senses: SenseView[];
}

export interface StateView {
  name: string;
  /** Undefined for the root, which has the behaviour's name. */
  parent: string | undefined;
  /** Undefined unless it has states of its own. */
  start: string | undefined;
  where: string;
  depth: number;
  isFinal: boolean;
}

export interface EdgeView {
  /** Undefined for the root. */
  from: string | undefined;
  /** Undefined for the agent's `previous`. */
  to: string | undefined;
  /** A rule's condition, or the track or handler that names the state. */
  label: string;
  where: string;
  isRule: boolean;
}

/** A behaviour's state diagram. Each state comes before its children. */
export interface Diagram {
  states: StateView[];
  edges: EdgeView[];
}

const ORIGINS = {
  [C.skulk_origin.FROM_OWN]: "own",
  [C.skulk_origin.FROM_SPAWN]: "spawn",
  [C.skulk_origin.FROM_PARAMS]: "params",
  [C.skulk_origin.FROM_DEFAULT]: "default",
} as const;

const RANGE_KINDS: Partial<Record<C.skulk_when, RangeView["kind"]>> = {
  [C.skulk_when.WHEN_SEES]: "sees",
  [C.skulk_when.WHEN_WITHIN]: "within",
  [C.skulk_when.WHEN_BEYOND]: "beyond",
  [C.skulk_when.WHEN_REACHES]: "reaches",
};

type Inspection = (world: Address, subject: Address, visit: Address, user: Address) => C.skulk_status;

/** Copies each item that one of the calls of inspect.h shows. */
function collect<View extends Struct, Item>(
  context: Context,
  inspect: Inspection,
  subject: Address,
  Class: StructClass<View>,
  read: (view: View) => Item,
): Item[] {
  const { runtime, memory, holdings } = context;
  const items: Item[] = [];
  const hooks = { ...context.hooks, visit: (item: Address) => items.push(read(new Class(memory, item))) };
  runtime.call(hooks, () =>
    context.check(inspect(holdings.world, subject, runtime.api.address_of_visit(), 0)),
  );
  return items;
}

/** @internal */
export function inspectAgent(context: Context, id: Address): AgentView {
  const { api } = context.runtime;
  return {
    fields: collect(
      context,
      api.skulk_inspect_fields,
      id,
      C.skulk_field_view,
      ({ name = "", value, origin }) => {
        return { name, value: readValue(context, value), origin: ORIGINS[origin] };
      },
    ),
    tracks: collect(context, api.skulk_inspect_tracks, id, C.skulk_track_view, (track) => {
      const { state = "", where = "", what = "", depth } = track;
      return { state, where, what, depth };
    }),
    ranges: collect(
      context,
      api.skulk_inspect_ranges,
      id,
      C.skulk_range_view,
      ({ kind, radius, field, go }) => {
        return { kind: RANGE_KINDS[kind] ?? "near", radius, field, go };
      },
    ),
    senses: collect(context, api.skulk_inspect_senses, id, C.skulk_sense_view, (sense) => {
      const { name = "", sight, fov, awareness } = sense;
      return { name, sight, fov, awareness };
    }),
  };
}

/** @internal */
export function inspectBehaviour(context: Context, name: Address): Diagram {
  const { api } = context.runtime;
  return {
    states: collect(context, api.skulk_inspect_states, name, C.skulk_state_view, (state) => {
      const { name = "", parent, start, where = "", depth } = state;
      return { name, parent, start, where, depth, isFinal: state.is_final };
    }),
    edges: collect(context, api.skulk_inspect_edges, name, C.skulk_edge_view, (edge) => {
      const { from, to, label = "", where = "" } = edge;
      return { from, to, label, where, isRule: edge.is_rule };
    }),
  };
}

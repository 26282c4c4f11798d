// The package `skulk`.
export { Agent, type Amount, type CoreFields, type Costs, type MoveOptions, type Place } from "./agent.js";
export type { SketchOptions, Verdict } from "./debugging.js";
export type { DrawOptions, Figure, Part } from "./drawing.js";
export { Edit } from "./edit.js";
export { type ErrorCode, SkulkError } from "./errors.js";
export type { ArrivalReason, WorldEvent } from "./events.js";
export type { FileContents, Files } from "./files.js";
export type { HostFunction, HostMethod, Results } from "./host.js";
export type {
  AgentView,
  Diagram,
  EdgeView,
  FieldView,
  RangeView,
  SenseView,
  StateView,
  TrackView,
} from "./inspect.js";
export type { Level, LevelDescription } from "./level.js";
export type { ListenOptions, Relayed } from "./listening.js";
export { load, type LoadOptions } from "./load.js";
export { Obstacle, type ObstacleOptions } from "./obstacle.js";
export type { HostOptions, SceneOptions, WorldOptions } from "./open.js";
export { type Path, type PathOptions, PathRequest } from "./paths.js";
export { Piece } from "./piece.js";
export type { RandomPointOptions } from "./points.js";
export type { RecordOptions } from "./recording.js";
export type { ScriptOptions, Sources } from "./scripts.js";
export type { Heard, NoiseOptions, SenseMemory, Tags } from "./senses.js";
export type { Area, Link, Shape } from "./shapes.js";
export type { Skulk } from "./skulk.js";
export type { Spawn } from "./spawn.js";
export { Handle, type Value } from "./values.js";
export { type Point, Vector } from "./vector.js";
export { type Cell, type Radius, World } from "./world.js";

// What a world tells its host.
import type { Agent } from "./agent.js";
import * as C from "./api.js";
import type { Context } from "./context.js";
import type { Obstacle } from "./obstacle.js";
import { readValue } from "./values.js";
import type { Vector } from "./vector.js";

interface AnyEvent {
  time: number;
  agent?: Agent;
  /** The agent's, at that moment. */
  tag?: string;
  position?: Vector;
}

interface AgentEvent extends AnyEvent {
  agent: Agent;
}

/** Its `kind` says what else an event has. */
export type WorldEvent =
  /** `message` says which rule or code led there. */
  | (AgentEvent & { kind: "state"; from?: string; to: string; message?: string })
  /** A script's `emit`. */
  | (AgentEvent & { kind: "emit"; name: string; data?: unknown })
  /** Play `name`, and then pass `action` to `world.finish`. */
  | (AgentEvent & { kind: "action"; name: string; data?: unknown; action: number })
  /** Stop playing that action. */
  | (AgentEvent & { kind: "cancelled"; action: number })
  /** What a script has sent to `agent`, which has no behaviour. */
  | (AgentEvent & { kind: "message"; name: string; data?: unknown; from?: Agent })
  | (AgentEvent & { kind: "spawned" | "removed" | "trapped" | "ungrounded" })
  /** A walk has ended. If that is short of its goal, `reason` says why. */
  | (AgentEvent & { kind: "arrived"; complete: boolean; reason?: ArrivalReason; obstacle?: Obstacle })
  | (AnyEvent & { kind: "log" | "reload"; message: string })
  /** A fault in `state`, or a file that would not reload. */
  | (AnyEvent & { kind: "error"; message: string; state?: string });

export type ArrivalReason = "unreachable" | "blocked" | "wall" | "body" | "obstacle" | "ungrounded";

/** @internal An event lacks the members that do not apply to it. */
export function readEvent(context: Context, event: C.skulk_event): WorldEvent {
  const kind = context.memory.text(context.runtime.api.skulk_event_kind_name(event.kind));
  const copy: Record<string, unknown> = { kind, time: event.time };
  function add(name: string, value: unknown): void {
    if (value !== undefined) copy[name] = value;
  }

  add("agent", context.agents.find(event.agent));
  add("tag", event.tag);
  if (event.has_position) add("position", context.vector(event.position));
  add(kind === "error" ? "state" : "from", context.agents.find(event.sender) ?? event.from);
  add("to", event.to);
  add("name", event.name);
  if (event.action !== 0n) add("action", Number(event.action));

  // An arrival has a message only if it fell short, and data only if an obstacle was in the way.
  const data = readValue(context, event.data);
  if (kind === "arrived") {
    add("complete", event.message === undefined);
    add("reason", event.message);
    if (typeof data === "number") add("obstacle", context.world.obstacle(data));
  } else {
    add("data", data);
    add("message", event.message);
  }
  return copy as unknown as WorldEvent;
}

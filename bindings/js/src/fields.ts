// The names of agents' fields. Scripts own those, so only the core's own have a spelling for JavaScript.

const LUA_NAMES = new Map([
  ["stateTime", "state_time"],
  ["lastSeen", "last_seen"],
  ["desiredVelocity", "desired_velocity"],
  ["currentPace", "current_pace"],
  ["isFlying", "is_flying"],
  ["turnRate", "turn_rate"],
  ["stopDistance", "stop_distance"],
  ["swarmRange", "swarm_range"],
]);

export function fieldName(name: string): string {
  return LUA_NAMES.get(name) ?? name;
}

interface HasFields {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
}

/** A prototype that turns each property which an object lacks into a call of its `get` or its `set`. */
export const FIELD_ACCESS = new Proxy(
  {},
  {
    get(plain, name, agent: HasFields): unknown {
      // `await` looks for a `then` in any value.
      const isField = typeof name === "string" && !(name in plain) && name !== "then";
      return isField ? agent.get(name) : Reflect.get(plain, name, agent);
    },
    set(plain, name, value, agent: HasFields): boolean {
      if (typeof name === "symbol") return Reflect.set(plain, name, value, agent);
      agent.set(name, value);
      return true;
    },
  },
);

// Keeps one object for each agent, so that agents can be compared with `===` and serve as keys.
import { Agent } from "./agent.js";
import * as C from "./api.js";
import type { Context } from "./context.js";
import type { Address } from "./memory.js";
import { WeakValues } from "./weak-values.js";

/** A copy of a skulk_agent. */
export interface AgentId {
  serial: bigint;
  slot: number;
  world: number;
}

const FEWEST_TO_SWEEP = 64;

// A list of agents is first asked for with room for this many.
const FIRST_LIST_CAPACITY = 64;

export function copyId({ serial, slot, world }: AgentId): AgentId {
  return { serial, slot, world };
}

/**
 * An object holds its agent, whose last values therefore stay readable after its removal. It is kept for as long as
 * the agent exists, and from then on only while the host refers to it.
 */
export class Roster {
  readonly #context: Context;
  readonly #kept = new Map<number, Agent>();
  readonly #removed = new WeakValues<number, Agent>();
  readonly #collector = new FinalizationRegistry<AgentId>((id) => this.#letGo(id));
  #sizeToSweep = FEWEST_TO_SWEEP;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Undefined for a zeroed id. */
  find(id: AgentId): Agent | undefined {
    const serial = Number(id.serial);
    if (serial === 0) return undefined;

    // After a load, the serial may be another agent's.
    const known = this.#kept.get(serial) ?? this.#removed.get(serial);
    return known && this.#isSame(Agent.idOf(known), id) ? known : this.#add(copyId(id));
  }

  /** For an id that is not zeroed. */
  get(id: AgentId): Agent {
    return this.find(id) as Agent;
  }

  /** Runs a query that fills an array of ids. It counts all that it finds, so a second try always fits. */
  list(query: (ids: Address, capacity: number, count: Address) => void): Agent[] {
    const { memory } = this.#context;
    const count = memory.newResult();
    for (let capacity = FIRST_LIST_CAPACITY; ; capacity = memory.addressAt(count)) {
      const ids = memory.newBlock(capacity * C.skulk_agent.SIZE);
      query(ids, capacity, count);
      if (memory.addressAt(count) <= capacity)
        return memory.list(C.skulk_agent, ids, memory.addressAt(count), (id) => this.get(id));
    }
  }

  /** Drops the agents that are gone, once there may be enough of them to pay for looking. */
  sweep(): void {
    if (this.#kept.size < this.#sizeToSweep) return;

    for (const [serial, agent] of this.#kept) {
      if (agent.exists) continue;
      this.#kept.delete(serial);
      this.#removed.set(serial, agent);
    }
    this.#sizeToSweep = 2 * this.#kept.size + FEWEST_TO_SWEEP;
  }

  #isSame(a: AgentId, b: AgentId): boolean {
    if (a.slot === b.slot && a.world === b.world) return true;
    const context = this.#context;
    return context.call((api, world) => api.skulk_agent_is(world, context.newId(a), context.newId(b)) !== 0);
  }

  #add(id: AgentId): Agent {
    const context = this.#context;
    const agent = new Agent(context, id);
    this.#kept.set(agent.id, agent);

    const status = context.call((api, world) => api.skulk_agent_hold(world, context.newId(id)));
    if (status === C.skulk_status.OK) this.#collector.register(agent, id);
    return agent;
  }

  #letGo(id: AgentId): void {
    const context = this.#context;
    if (context.isOpen) context.call((api, world) => api.skulk_agent_let_go(world, context.newId(id)));
  }
}

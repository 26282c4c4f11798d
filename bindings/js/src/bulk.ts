// Reads and moves many bodies at once, through flat arrays of numbers.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { invalid } from "./errors.js";
import type { Address } from "./memory.js";

const NUMBERS_PER_POSITION = 4;
const NUMBERS_PER_VECTOR = 3;

// As wasm/positions.c lays them out.
const BYTES_PER_BODY =
  NUMBERS_PER_POSITION * Float64Array.BYTES_PER_ELEMENT + C.skulk_agent.SIZE + C.skulk_vec.SIZE;

/** The block of the module's memory that `world.positions` fills and shows. */
export class PositionBuffer {
  #capacity = 0;
  #view = new Float64Array();

  fill(context: Context, tag: unknown): Float64Array {
    const { memory, holdings } = context;
    const count = context.call((api, world) => {
      const name = memory.newText(check.optional(check.text, tag, "the tag"));
      const found = memory.newResult();
      for (;;) {
        context.check(api.pack_positions(world, name, holdings.positions, this.#capacity, found));
        if (memory.addressAt(found) <= this.#capacity) return memory.addressAt(found);
        this.#enlarge(context, 2 * memory.addressAt(found));
      }
    });

    // A view that the memory's growth has emptied has neither a length nor an offset.
    const length = count * NUMBERS_PER_POSITION;
    if (this.#view.length !== length || this.#view.byteOffset !== holdings.positions) {
      this.#view = new Float64Array(memory.view.buffer as ArrayBuffer, holdings.positions, length);
    }
    return this.#view;
  }

  #enlarge({ memory, holdings }: Context, capacity: number): void {
    const block = memory.allocate(capacity * BYTES_PER_BODY);
    memory.free(holdings.positions);
    holdings.positions = block;
    this.#capacity = capacity;
  }
}

function newAgents(context: Context, agents: unknown): [Address, number] {
  const list = check.list(agents, '"agents"');
  const array = context.memory.newArray(C.skulk_agent, list, (id, agent) =>
    context.writeAgent(id, agent, 'one of "agents"'),
  );
  return [array, list.length];
}

function newVectors({ memory }: Context, numbers: unknown, count: number, what: string): Address {
  if (!check.isList(numbers)) check.refuse(what, numbers, "an array of numbers");
  if (numbers.length !== count * NUMBERS_PER_VECTOR) {
    throw invalid(`${what} has ${numbers.length} numbers; expected x, y and z for each of ${count} agents`);
  }

  const whatNumber = `a number in ${what}`;
  const copy = new Float64Array(numbers.length);
  for (let i = 0; i < copy.length; i++) copy[i] = check.number(numbers[i], whatNumber);
  return memory.newBytes(new Uint8Array(copy.buffer));
}

export function setPositions(
  context: Context,
  agents: unknown,
  positions: unknown,
  velocities: unknown,
  facings: unknown,
): void {
  context.run((api, world) => {
    const [ids, count] = newAgents(context, agents);
    return api.skulk_world_set_positions(
      world,
      ids,
      count,
      newVectors(context, positions, count, '"positions"'),
      velocities == null ? 0 : newVectors(context, velocities, count, '"velocities"'),
      facings == null ? 0 : newVectors(context, facings, count, '"facings"'),
    );
  });
}

/** Copies numbers into the start of the host's array, or into a new one. */
export function copyInto<Into extends Float32Array | Float64Array>(
  numbers: Float64Array,
  into: Into | undefined,
): Into | Float64Array {
  if (into == null) return numbers.slice();
  if (!(into instanceof Float64Array || into instanceof Float32Array))
    check.refuse('"into"', into, "a Float64Array or a Float32Array");
  if (into.length < numbers.length)
    throw invalid(`"into" has room for ${into.length} numbers; expected ${numbers.length}`);

  into.set(numbers);
  return into.length === numbers.length ? into : (into.subarray(0, numbers.length) as Into);
}

export function desiredVelocities<Into extends Float32Array | Float64Array>(
  context: Context,
  agents: unknown,
  into: Into | undefined,
): Into | Float64Array {
  return context.call((api, world) => {
    const [ids, count] = newAgents(context, agents);
    const velocities = context.memory.newBlock(count * C.skulk_vec.SIZE);
    context.check(api.skulk_world_desired_velocities(world, ids, count, velocities));
    return copyInto(
      new Float64Array(context.memory.view.buffer, velocities, count * NUMBERS_PER_VECTOR),
      into,
    );
  });
}

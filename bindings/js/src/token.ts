// The id of an obstacle, an edit or a request, which are alike: a serial, and the world that gave it out.
import * as C from "./api.js";
import type { Context } from "./context.js";
import { SkulkError } from "./errors.js";
import type { Address, StructClass } from "./memory.js";
import type { Exports } from "./runtime.js";

type Id = C.skulk_obstacle | C.skulk_edit | C.skulk_request;
type Call<T> = (api: Exports, world: Address, id: Address) => T;

export class Token {
  readonly serial: number;
  readonly #world: number;

  constructor(
    readonly context: Context,
    private readonly kind: string,
    private readonly Class: StructClass<Id>,
    id: Id,
  ) {
    this.serial = Number(id.serial);
    this.#world = id.world;
  }

  /** After a load, the serial alone may be another's. */
  get key(): string {
    return `${this.serial} ${this.#world}`;
  }

  call<T>(body: Call<T>): T {
    return this.context.call((api, world) => {
      const id = this.context.memory.newStruct(this.Class);
      id.serial = BigInt(this.serial);
      id.world = this.#world;
      return body(api, world, id.address);
    });
  }

  /** Gives false if it is gone. */
  attempt(body: Call<C.skulk_status>): boolean {
    return this.call((api, world, id) => this.context.checkUnlessGone(body(api, world, id)));
  }

  /** Throws if it is gone. */
  command(body: Call<C.skulk_status>): true {
    if (!this.attempt(body)) throw new SkulkError("gone", `${this.toString()} has been removed`);
    return true;
  }

  toString(): string {
    return `${this.kind} #${this.serial}`;
  }
}

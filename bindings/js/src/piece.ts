// Levels that have been made ready to be added to worlds.
/// <reference lib="esnext.disposable" preserve="true" />
import { invalid, SkulkError } from "./errors.js";
import { type LevelSetting, withLevel } from "./level.js";
import type { Address } from "./memory.js";
import { NO_HOOKS, type Runtime } from "./runtime.js";

/** A level for `world.addPiece`, which can add it any number of times. */
export class Piece implements Disposable {
  readonly #runtime: Runtime;
  #address: Address;

  /** @internal */
  constructor(setting: LevelSetting, level: unknown, name: string | undefined) {
    const { runtime } = setting;
    const { api, memory } = runtime;
    this.#runtime = runtime;
    this.#address = withLevel(setting, level, (made) =>
      runtime.call(NO_HOOKS, () => {
        const out = memory.newResult();
        runtime.attempt((error) => api.skulk_piece_create(made, memory.newText(name), out, error));
        return memory.addressAt(out);
      }),
    );
    runtime.collector.register(this, api.skulk_piece_destroy.bind(null, this.#address), this);
  }

  /** @internal */
  addressIn(runtime: Runtime): Address {
    if (this.#address === 0) throw new SkulkError("closed", "the piece has been closed");
    if (runtime !== this.#runtime) throw invalid("the piece comes from another call of load()");
    return this.#address;
  }

  /** Frees it now, and not when it is collected. The worlds that it has been added to keep it. */
  close(): void {
    this.#runtime.collector.unregister(this);
    if (!this.#runtime.hasCrashed) this.#runtime.api.skulk_piece_destroy(this.#address);
    this.#address = 0;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

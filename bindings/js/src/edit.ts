// Edits of the level.
import * as C from "./api.js";
import type { Context } from "./context.js";
import { newShape, type Shape } from "./shapes.js";
import { Token } from "./token.js";
import type { Point } from "./vector.js";

/** A floor, a pit, an area, a link or a piece that has been added during play. */
export class Edit {
  readonly id: number;
  readonly #token: Token;

  private constructor(token: Token) {
    this.id = token.serial;
    this.#token = token;
  }

  /** @internal One edit has one object. */
  static of(context: Context, id: C.skulk_edit): Edit {
    const token = new Token(context, "edit", C.skulk_edit, id);
    return context.edits.get(token.key) ?? context.edits.set(token.key, new Edit(token));
  }

  /**
   * Takes a piece's offset, and carries those who stand on it; a link's two ends; or any other edit's shape. Throws
   * if it has been removed.
   */
  move(place: Shape | Point, to?: Point): true {
    const { context } = this.#token;
    return this.#token.command((api, world, id) => {
      const out = context.memory.newResult();
      const status = api.skulk_edit_get_kind(world, id, out);
      if (status !== C.skulk_status.OK) return status;

      const kind: C.skulk_edit_kind = context.memory.addressAt(out);
      if (kind === C.skulk_edit_kind.EDIT_PIECE) {
        return api.skulk_edit_move_piece(world, id, context.newPoint(place, "the piece's offset"));
      }
      if (kind === C.skulk_edit_kind.EDIT_LINK) {
        return api.skulk_edit_move_link(
          world,
          id,
          context.newPoint(place, "the link's start"),
          context.newPoint(to, "the link's end"),
        );
      }
      return api.skulk_edit_move(world, id, newShape(context, place, "the edit's shape").address);
    });
  }

  /** False if it had been removed already. */
  remove(): boolean {
    return this.#token.attempt((api, world, id) => api.skulk_edit_remove(world, id));
  }

  toString(): string {
    return this.#token.toString();
  }
}

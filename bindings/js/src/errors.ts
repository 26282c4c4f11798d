// What Skulk throws.

/**
 * Why a call failed. "invalid" is a wrong argument, "gone" a removed agent, "closed" a closed world, "busy" a
 * call that a host function may not make, and "crashed" a module that must be loaded again.
 */
export type ErrorCode =
  | "invalid"
  | "gone"
  | "notFound"
  | "badData"
  | "limit"
  | "noMemory"
  | "busy"
  | "unsupported"
  | "io"
  | "closed"
  | "crashed";

/** Every failure of Skulk's. The call that throws it has changed nothing. */
export class SkulkError extends Error {
  override readonly name = "SkulkError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause: unknown },
  ) {
    super(message, options);
  }
}

// In the order of skulk_status, after SKULK_OK.
const CODES: ErrorCode[] = [
  "invalid",
  "gone",
  "notFound",
  "badData",
  "limit",
  "noMemory",
  "busy",
  "unsupported",
  "io",
];

/** @internal */
export function errorOf(status: number, message: string): SkulkError {
  return new SkulkError(CODES[status - 1] ?? "invalid", message);
}

/** @internal */
export function invalid(message: string): SkulkError {
  return new SkulkError("invalid", message);
}
